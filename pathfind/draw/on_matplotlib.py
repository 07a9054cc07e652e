"""The canvas for matplotlib Axes, whose limits grow to hold what is drawn."""

from typing import Any

import numpy as np

from ..core.errors import import_extra
from ..core.types import Point
from ..geometry.polygons import Box
from ..geometry.rings import Floats
from .canvas import FONT_SIZE, LEAST_RADIUS, Canvas, Color, Pixels

collections = import_extra("matplotlib.collections", "matplotlib", "Drawing on Axes")
POINTS_PER_PIXEL = 0.75


class MatplotlibCanvas(Canvas):
    def __init__(self, axes: Any) -> None:
        self.axes, self.layers = axes, 0
        if not axes.has_data():
            axes.set_aspect("equal")
            axes.yaxis.set_inverted(True)

    @property
    def y_up(self) -> bool:  # type: ignore[override]
        return not self.axes.yaxis_inverted()

    def _on_top(self) -> float:
        """matplotlib would otherwise stack by kind, not in the order of drawing."""
        self.layers += 1
        return 1 + self.layers / 1e6

    def _add(self, collection: Any) -> None:
        collection.set_zorder(self._on_top())
        self.axes.add_collection(collection)
        self.axes.autoscale_view()

    def image(self, pixels: Pixels, box: Box) -> None:
        x0, y0, x1, y1 = box
        rows, extent = ("lower", (x0, x1, y0, y1)) if self.y_up else ("upper", (x0, x1, y1, y0))
        self.axes.imshow(pixels, extent=extent, origin=rows, interpolation="nearest", zorder=self._on_top())

    def polygons(self, corners: Floats, colors: Pixels) -> None:
        self._add(
            collections.PolyCollection(corners, facecolors=colors / 255, linewidths=0, antialiased=False)
        )

    def lines(self, segments: Floats, color: Color, width: float) -> None:
        style = {"colors": [np.divide(color, 255)], "linewidths": width * POINTS_PER_PIXEL}
        self._add(collections.LineCollection(segments, capstyle="round", **style))

    def discs(self, centers: Floats, radii: Floats, color: Color) -> None:
        tint, place = [np.divide(color, 255)], {"offsets": centers, "offset_transform": self.axes.transData}
        self._add(
            collections.EllipseCollection(2 * radii, 2 * radii, 0, units="xy", facecolors=tint, **place)
        )
        area = (2 * LEAST_RADIUS * POINTS_PER_PIXEL) ** 2
        self.axes.scatter(*centers.T, s=area, c=tint, linewidths=0, zorder=self._on_top())

    def text(self, point: Point, text: str, color: Color) -> None:
        self.axes.annotate(
            text,
            point,
            xytext=(0, 3),
            textcoords="offset points",
            color=np.divide(color, 255),
            fontsize=FONT_SIZE * POINTS_PER_PIXEL,
            ha="center",
            va="bottom",
            bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
            parse_math=False,
            usetex=False,
        )
