"""The canvas for a pygame Surface."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..core.errors import import_extra
from ..core.types import Point
from ..geometry.polygons import Box
from ..geometry.rings import Floats
from .canvas import FONT_SIZE, LEAST_RADIUS, Canvas, Color, Pixels, stretch

pygame = import_extra("pygame", "pygame-ce", "Drawing on a Surface")


class PygameCanvas(Canvas):
    def __init__(self, surface: Any) -> None:
        self.surface, self.words = surface, lru_cache(256)(_words)

    @property
    def view(self) -> Box:
        return 0, 0, self.surface.get_width(), self.surface.get_height()

    def image(self, pixels: Pixels, box: Box) -> None:
        stretched, corner = stretch(pixels, box, self.surface.get_size())
        if stretched.size:
            layout = "RGBX" if pixels[..., 3].min() == 255 else "RGBA"  # blending takes longer
            self.surface.blit(pygame.image.frombuffer(stretched, stretched.shape[1::-1], layout), corner)

    def polygons(self, corners: Floats, colors: Pixels) -> None:
        # pygame.draw does not blend, so the polygons go on a clear sheet first.
        size = self.surface.get_size()
        low = np.clip(np.floor(corners.min(axis=(0, 1))), 0, size)
        high = np.clip(np.ceil(corners.max(axis=(0, 1))), 0, size)
        sheet = pygame.Surface((high - low).tolist(), pygame.SRCALPHA)
        for polygon, color in zip((corners - low).tolist(), colors.tolist(), strict=True):
            pygame.draw.polygon(sheet, color, polygon)
        self.surface.blit(sheet, low.tolist())

    def lines(self, segments: Floats, color: Color, width: float) -> None:
        pixels = max(round(width), 1)
        for start, end in segments.tolist():
            pygame.draw.line(self.surface, color, start, end, pixels)

    def discs(self, centers: Floats, radii: Floats, color: Color) -> None:
        radii = np.clip(radii.round(), LEAST_RADIUS, 4 * sum(self.surface.get_size()))
        for center, radius in zip(centers.tolist(), radii.tolist(), strict=True):
            pygame.draw.circle(self.surface, color, center, radius)

    def text(self, point: Point, text: str, color: Color) -> None:
        words = self.words(text, color)
        self.surface.blit(words, words.get_rect(midbottom=(point[0], point[1] - 3)))


def _words(text: str, color: Color) -> Any:
    pygame.font.init()
    font = pygame.font.Font(None, FONT_SIZE * 3 // 2)  # one that is kept would not survive pygame.quit()
    return font.render(f" {text} ", True, color, "white")
