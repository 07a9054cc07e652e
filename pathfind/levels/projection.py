"""How a map's tiles lie on the screen, and the flat space in which they are square.

There are three spaces. *Pixels* are the editor's picture, y down. The *plane* is that picture undistorted, so
that each tile is an upright square (hexagons stay as they are). The *world* is the plane at the game's
scale, upside down if its y points up. Readers and painters work in the plane.
"""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.types import Point
from ._affine import Affine

Orientation: TypeAlias = Literal["orthogonal", "isometric", "oblique", "staggered", "hexagonal"]


class Patch(NamedTuple):
    """An array of values laid out in the plane."""

    values: NDArray[Any]
    origin: Point
    cell: Point


class Projection:
    """Tiles in rows and columns: orthogonal, isometric or oblique."""

    def __init__(
        self,
        orientation: Orientation,
        size: tuple[int, int],
        tile: tuple[float, float],
        y_up: bool,
        skew: Point = (0, 0),
    ) -> None:
        (columns, rows), (width, height) = size, tile
        self.orientation, self.tile, self.y_up = orientation, tile, y_up
        if orientation == "isometric":
            self.cell = (height, height)
            self.to_pixels = _diamonds(tile, rows * width // 2)
            pixel_height = (columns + rows) * height / 2
        else:
            self.cell = (width, width)
            self.to_pixels = Affine(1, skew[0] / width, skew[1] / width, height / width)
            pixel_height = rows * height
        self.set_heights(rows * self.cell[1], pixel_height)

    def set_heights(self, plane_height: float, pixel_height: float) -> None:
        """Derive the other maps from `to_pixels` and the heights about which y is turned over."""
        to_world = Affine(yy=-1, dy=plane_height) if self.y_up else Affine()
        upright = Affine(yy=-1, dy=pixel_height) if self.y_up else Affine()
        self.set_maps(self.to_pixels, to_world, to_world.then(self.to_pixels).then(upright))

    def magnify(self, scale: float) -> None:
        """Make the world and the screen so many times larger."""
        larger = Affine(xx=scale, yy=scale)
        self.set_maps(
            self.to_pixels, self.to_world.then(larger), larger.inverse().then(self.to_screen).then(larger)
        )

    @property
    def scale(self) -> float:
        """World units for each unit of the plane."""
        return self.to_world.xx

    def set_maps(self, to_pixels: Affine, to_world: Affine, to_screen: Affine) -> None:
        self.to_pixels, self.from_pixels = to_pixels, to_pixels.inverse()
        self.to_world = to_world
        self.to_screen, self.from_screen = to_screen, to_screen.inverse()

    def object_space(self) -> Affine:
        """The map from the coordinates in which Tiled saves objects to pixels."""
        if self.orientation == "oblique":
            return Affine(yy=self.tile[0] / self.tile[1]).then(self.to_pixels)
        return self.to_pixels if self.orientation == "isometric" else Affine()

    def tile_foot(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The pixel at which the bottom-left corner of a tile's image is drawn."""
        left, bottom = self.to_pixels(x * self.cell[0], (y + 1) * self.cell[1])
        return left, (bottom + self.tile[1] / 2 if self.orientation == "isometric" else bottom)

    def tile_position(self, point: Point) -> Point:
        """A point of the plane in the editor's tile coordinates."""
        return point[0] / self.cell[0], point[1] / self.cell[1]

    def tile_center(self, x: int, y: int) -> Point:
        (left, top), _, _ = self.span(x, y, 1, 1)
        return left + self.cell[0] / 2, top + self.cell[1] / 2

    def span(self, left: int, top: int, columns: int, rows: int) -> tuple[Point, int, int]:
        """The origin, width and height of the patch that `spread` makes of a block of tiles."""
        return (left * self.cell[0], top * self.cell[1]), columns, rows

    def spread(self, values: NDArray[Any], left: int, top: int) -> Patch:
        """Lay a block of values, one for each tile, out in the plane."""
        return Patch(values, self.span(left, top, *values.shape[::-1])[0], self.cell)


class Staggered(Projection):
    """Diamonds in zigzag rows. In the plane they are squares, and the whole map is a diamond."""

    def __init__(
        self, size: tuple[int, int], tile: tuple[int, int], y_up: bool, axis: str, index: str, side: int = 0
    ) -> None:
        self.by_columns, self.even, self.side, self.y_up = axis == "x", index == "even", side, y_up
        sides = (side, 0) if self.by_columns else (0, side)
        # Tiled keeps the slanted parts to whole pixels, which can take a pixel off an odd size.
        self.slant = ((tile[0] - sides[0]) // 2, (tile[1] - sides[1]) // 2)
        self.step = (self.slant[0] + sides[0], self.slant[1] + sides[1])
        self.tile = (self.step[0] + self.slant[0], self.step[1] + self.slant[1])
        if min(self.step) < 1 or min(self.slant) < 0:
            raise ValueError(f"tiles of {tile[0]}x{tile[1]} pixels with a side of {side} cannot interlock.")
        self._lay_out(size[1])

    def _lay_out(self, rows: int) -> None:
        self.orientation, self.cell = "staggered", (self.tile[1], self.tile[1])
        self.to_pixels = _diamonds(self.tile, 0 if self.even else self.step[0])
        self.set_heights(rows * self.cell[1], self.pixel_height(rows))

    def pixel_height(self, rows: int) -> float:
        return (2 * rows + 1) * self.step[1] if self.by_columns else rows * self.step[1] + self.slant[1]

    def steps(self, x: Any, y: Any) -> tuple[Any, Any]:
        """A tile's top-left corner, counted in `step`s."""
        if self.by_columns:
            return x, 2 * y + ((x + self.even) & 1)
        return 2 * x + ((y + self.even) & 1), y

    def tile_foot(self, x: Any, y: Any) -> tuple[Any, Any]:
        across, down = self.steps(x, y)
        return across * self.step[0], down * self.step[1] + self.tile[1]

    def tile_position(self, point: Point) -> Point:
        x, y = self.to_pixels(*point)
        across, down = x / self.step[0], y / self.step[1]
        return (across, down / 2) if self.by_columns else (across / 2, down)

    def _squares(self, x: Any, y: Any) -> tuple[Any, Any]:
        across, down = self.steps(x, y)
        return (down + across + self.even) // 2, (down - across - self.even) // 2

    def span(self, left: int, top: int, columns: int, rows: int) -> tuple[Point, int, int]:
        xs, ys = self._squares(left + np.array([[0, columns - 1]]), top + np.array([[0], [rows - 1]]))
        origin = int(xs.min()) * self.cell[0], int(ys.min()) * self.cell[1]
        return origin, int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1

    def spread(self, values: NDArray[Any], left: int, top: int) -> Patch:
        rows, columns = values.shape
        origin, width, height = self.span(left, top, columns, rows)
        xs, ys = self._squares(left + np.arange(columns), top + np.arange(rows)[:, None])
        spread = np.zeros((height, width), values.dtype)
        spread[ys - ys.min(), xs - xs.min()] = values
        return Patch(spread, origin, self.cell)


class Hexagonal(Staggered):
    """Hexagons. The plane treats them as bricks of the same centre and area, each of two half-bricks."""

    def _lay_out(self, rows: int) -> None:
        self.orientation, self.cell, self.to_pixels = "hexagonal", self.step, Affine()
        self.inset = (self.slant[0] / 2, 0.0) if self.by_columns else (0.0, self.slant[1] / 2)
        self.set_heights(self.pixel_height(rows), self.pixel_height(rows))

    def tile_center(self, x: int, y: int) -> Point:
        left, bottom = self.tile_foot(x, y)
        return left + self.tile[0] / 2, bottom - self.tile[1] / 2

    def span(self, left: int, top: int, columns: int, rows: int) -> tuple[Point, int, int]:
        across, down = (left, 2 * top) if self.by_columns else (2 * left, top)
        origin = across * self.step[0] + self.inset[0], down * self.step[1] + self.inset[1]
        return (origin, columns, 2 * rows + 1) if self.by_columns else (origin, 2 * columns + 1, rows)

    def spread(self, values: NDArray[Any], left: int, top: int) -> Patch:
        origin, width, height = self.span(left, top, *values.shape[::-1])
        spread = np.zeros((height, width), values.dtype)
        for tiles, first, second in self._halves(values, spread, left, top):
            first[:] = second[:] = tiles
        return Patch(spread, origin, self.cell)

    def gather(self, spread: NDArray[Any], left: int, top: int) -> NDArray[Any]:
        """The reverse of `spread`: each hexagon takes the greater of its halves."""
        height, width = spread.shape
        values = np.empty((height // 2, width) if self.by_columns else (height, width // 2), spread.dtype)
        for tiles, first, second in self._halves(values, spread, left, top):
            np.maximum(first, second, out=tiles)
        return values

    def _halves(
        self, values: NDArray[Any], spread: NDArray[Any], left: int, top: int
    ) -> list[tuple[NDArray[Any], NDArray[Any], NDArray[Any]]]:
        """Views of the plain and of the shifted lines of hexagons, each beside views of their halves."""
        if self.by_columns:
            values, spread, top = values.T, spread.T, left
        plain = (top + self.even) & 1
        shifted = 1 - plain
        return [
            (values[plain::2], spread[plain::2, :-1:2], spread[plain::2, 1::2]),
            (values[shifted::2], spread[shifted::2, 1::2], spread[shifted::2, 2::2]),
        ]

    def grid_options(self, left: int, top: int, rows: int, origin: Point) -> dict[str, Any]:
        """The `HexGrid` options for a block of tiles whose patch starts at `origin`."""
        x, y = origin[0] - self.inset[0], origin[1] - self.inset[1]
        even = self.even + (left if self.by_columns else top)
        if self.y_up:
            even += 1 if self.by_columns else rows - 1
            y += self.pixel_height(rows)
        layout = f"{'even' if even & 1 else 'odd'}-{'q' if self.by_columns else 'r'}"
        size, side = (self.tile[0] * self.scale, self.tile[1] * self.scale), self.side * self.scale
        return {"layout": layout, "cell_size": size, "side": side, "origin": self.to_world(x, y)}


def _diamonds(tile: tuple[float, float], top_corner: float) -> Affine:
    """The map from squares as high as a tile to diamonds."""
    stretch = tile[0] / tile[1] / 2
    return Affine(stretch, -stretch, 0.5, 0.5, top_corner)
