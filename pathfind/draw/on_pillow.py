"""The canvas for image files. It draws larger than it shows, since Pillow does not smooth edges."""

from typing import Any

import numpy as np

from ..core.errors import import_extra
from ..core.types import Point
from ..geometry.polygons import Box
from ..geometry.rings import Floats
from .canvas import FONT_SIZE, LEAST_RADIUS, Canvas, Color, Pixels, stretch

FINE = 2  # samples across a pixel


class PillowCanvas(Canvas):
    def __init__(self, size: tuple[int, int], background: Color) -> None:
        self.images, sketches, fonts = (
            import_extra(f"PIL.{name}", "pillow", "Making a picture")
            for name in ("Image", "ImageDraw", "ImageFont")
        )
        self.size = size
        self.sheet = self.images.new("RGB", (size[0] * FINE, size[1] * FINE), background[:3])
        self.sketch = sketches.Draw(self.sheet, "RGBA")
        self.font = fonts.load_default(FONT_SIZE * FINE)

    def finished(self) -> Any:
        return self.sheet.reduce(FINE)

    @property
    def view(self) -> Box:
        return 0, 0, *self.size

    def image(self, pixels: Pixels, box: Box) -> None:
        x0, y0, x1, y1 = (edge * FINE for edge in box)
        stretched, corner = stretch(pixels, (x0, y0, x1, y1), self.sheet.size)
        if stretched.size:
            layer = self.images.fromarray(stretched)
            self.sheet.paste(layer, corner, layer)

    def polygons(self, corners: Floats, colors: Pixels) -> None:
        # Neighbours share their edge pixels, which must be blended only once.
        layer = self.images.new("RGBA", self.sheet.size)
        sketch = type(self.sketch)(layer)
        for polygon, color in zip((corners * FINE).reshape(len(corners), -1), colors.tolist(), strict=True):
            sketch.polygon(polygon.tolist(), tuple(color))
        self.sheet.paste(layer, (0, 0), layer)

    def lines(self, segments: Floats, color: Color, width: float) -> None:
        for segment in (segments * FINE).reshape(-1, 4).tolist():
            self.sketch.line(segment, color, max(round(width * FINE), 1))
        if width > 2:
            self._ellipses(segments[:, 1], np.full(len(segments), width / 2 - 0.25), color)

    def discs(self, centers: Floats, radii: Floats, color: Color) -> None:
        self._ellipses(centers, np.clip(radii, LEAST_RADIUS, 4 * sum(self.size)), color)

    def _ellipses(self, centers: Floats, radii: Floats, color: Color) -> None:
        for box in (np.hstack([centers - radii[:, None], centers + radii[:, None]]) * FINE).tolist():
            self.sketch.ellipse(box, color)

    def text(self, point: Point, text: str, color: Color) -> None:
        place = point[0] * FINE, (point[1] - 2) * FINE
        self.sketch.text(place, text, color, self.font, "md", stroke_width=2 * FINE, stroke_fill="white")
