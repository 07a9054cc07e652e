"""Takes shapes from world units to a canvas, and drops what cannot be seen."""

import numpy as np
from numpy.typing import NDArray

from ..geometry.clipping import clip_polygon, clip_segments
from ..geometry.polygons import Box
from ..geometry.rings import Floats
from .canvas import FONT_SIZE, Canvas, Color, Pixels

MARGIN = 16  # round the view, for thick lines and dots whose middles are just outside
HUGE = 4096  # a wider polygon is clipped, or a library would fill its rows off the screen too


class Pen:
    """A canvas seen through `point * scale + offset`, for the length of one call to a drawer."""

    def __init__(self, canvas: Canvas, scale: Floats, offset: Floats) -> None:
        self.canvas, self.scale, self.offset = canvas, scale, offset
        view = canvas.view
        self.view: Floats | None = None  # in world units
        self.limits: Box | None = None
        if view is not None:
            self.view = np.sort((np.reshape(view, (2, 2)) - offset) / scale, axis=0)
            self.limits = view[0] - MARGIN, view[1] - MARGIN, view[2] + MARGIN, view[3] + MARGIN

    def place(self, points: Floats) -> Floats:
        return points * self.scale + self.offset

    def sees(self, low: Floats, high: Floats) -> NDArray[np.intp]:
        """The indices of the boxes, in world units, that are in view."""
        if self.view is None:
            return np.arange(len(low))
        return np.flatnonzero(((high >= self.view[0]) & (low <= self.view[1])).all(axis=1))

    def image(self, pixels: Pixels, box: Floats) -> None:
        if pixels.size:
            (x0, y0), (x1, y1) = np.sort(self.place(box), axis=0).tolist()
            across, down = (1 if each > 0 else -1 for each in self.scale)
            self.canvas.image(pixels[::down, ::across], (x0, y0, x1, y1))

    def polygons(self, corners: Floats, colors: Pixels) -> None:
        shown = self.sees(corners.min(axis=1), corners.max(axis=1))
        corners, colors = self.place(corners[shown]), colors[shown]
        if self.limits is not None:
            huge = np.ptp(corners, axis=1).max(axis=1) > HUGE
            for polygon, color in zip(corners[huge], colors[huge], strict=True):
                if len(part := clip_polygon(polygon, self.limits)) >= 3:
                    self.canvas.polygons(part[None], color[None])
            corners, colors = corners[~huge], colors[~huge]
        if len(corners):
            self.canvas.polygons(corners, colors)

    def lines(self, segments: Floats, color: Color, width: float) -> None:
        segments = self.place(segments)
        if self.limits is not None:  # graphics libraries are slow, or wrong, far off the screen
            segments = clip_segments(segments, self.limits)
        if len(segments):
            self.canvas.lines(segments, color, width)

    def discs(self, centers: Floats, radii: Floats, color: Color) -> None:
        shown = self.sees(centers - radii[:, None], centers + radii[:, None])
        if len(shown):
            self.canvas.discs(self.place(centers[shown]), radii[shown] * abs(self.scale[0]), color)

    def text(self, point: Floats, text: str, color: Color, clearance: float = 0.0) -> None:
        if len(self.sees(point[None], point[None])):
            x, y = self.place(point).tolist()
            y += clearance * abs(self.scale[1]) * (1 if self.canvas.y_up else -1)
            if self.limits is not None and not self.canvas.y_up:
                y = max(y, self.limits[1] + MARGIN + 1.5 * FONT_SIZE)  # not cut off by the top
            self.canvas.text((x, y), "".join(each if each.isprintable() else " " for each in text), color)
