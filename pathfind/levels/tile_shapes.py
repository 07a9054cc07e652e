"""Where a tile's image, and so its collision shapes, lie when Tiled draws it."""

from typing import NamedTuple

from ..core.types import Point
from ..geometry.polygons import Outline
from ._affine import Affine
from .projection import Hexagonal, Projection

FLIP_BITS = 4
_TURN_120, _DIAGONAL, _VERTICAL, _HORIZONTAL = 1, 2, 4, 8


class TileShapes(NamedTuple):
    """A tile's collision shapes, with what its tileset says about drawing it."""

    size: Point  # of its image
    outlines: list[Outline]  # in pixels from the image's top-left corner
    offset: Point
    fills_cell: bool
    keeps_aspect: bool

    def in_layer(self, projection: Projection, flips: int) -> list[Outline]:
        """The shapes in pixels from the tile's foot."""
        size = projection.tile if self.fills_cell else self.size
        drawn = self.drawing(flips, size, isinstance(projection, Hexagonal)).moved(0, -size[1])
        return [drawn.each(outline) for outline in self.outlines]

    def drawing(self, flips: int, size: Point, hexagonal: bool) -> Affine:
        """The map from the image to pixels from the top-left corner of the box that it is drawn in."""
        scale_x, scale_y = size[0] / (self.size[0] or 1), size[1] / (self.size[1] or 1)
        if self.keeps_aspect:
            scale_x = scale_y = min(scale_x, scale_y)
        x, y = size[0] / 2 + self.offset[0] * scale_x, size[1] / 2 + self.offset[1] * scale_y
        drawn = Affine(dx=-self.size[0] / 2, dy=-self.size[1] / 2).then(Affine(xx=scale_x, yy=scale_y))
        if flips & _DIAGONAL and not hexagonal:
            drawn = drawn.then(Affine(0, 1, 1, 0))
            overhang = (size[1] - size[0]) / 2  # the bottom-left corner stays where it is
            x, y = x + overhang, y + overhang
        drawn = drawn.then(Affine(xx=-1 if flips & _HORIZONTAL else 1, yy=-1 if flips & _VERTICAL else 1))
        if hexagonal:
            drawn = drawn.turned(60 * bool(flips & _DIAGONAL) + 120 * bool(flips & _TURN_120))
        return drawn.moved(x, y)
