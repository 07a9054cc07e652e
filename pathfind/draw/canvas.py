"""The five things that a drawer asks of a graphics library."""

from abc import ABC, abstractmethod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.types import Point
from ..geometry.polygons import Box
from ..geometry.rings import Floats

Color: TypeAlias = tuple[int, int, int, int]
Pixels: TypeAlias = NDArray[np.uint8]

LEAST_RADIUS = 2.5  # pixels
FONT_SIZE = 12


class Canvas(ABC):
    """What a `Drawer` draws on. Subclass it for a graphics library that has no adapter.

    Coordinates are the canvas's own. A box is `(x0, y0, x1, y1)`, and a colour is RGBA from 0 to 255.
    """

    y_up: bool = False
    """Whether y grows upwards on the screen."""

    @property
    def view(self) -> Box | None:
        """The box that can be seen, outside which the drawer does no work. `None` draws everything."""
        return None

    @abstractmethod
    def image(self, pixels: Pixels, box: Box) -> None:
        """Stretch a `[y, x, 4]` array over a box, unsmoothed, with its first row at `y0`."""

    @abstractmethod
    def polygons(self, corners: Floats, colors: Pixels) -> None:
        """Fill an `(n, k, 2)` array of convex polygons, with a row of `colors` each."""

    @abstractmethod
    def lines(self, segments: Floats, color: Color, width: float) -> None:
        """Draw an `(n, 2, 2)` array of segments, `width` pixels wide."""

    @abstractmethod
    def discs(self, centers: Floats, radii: Floats, color: Color) -> None:
        """Fill circles. One too small to see is drawn as a dot."""

    @abstractmethod
    def text(self, point: Point, text: str, color: Color) -> None:
        """Write a line of text, centred above a point."""


def stretch(pixels: Pixels, box: Box, size: tuple[int, int]) -> tuple[Pixels, tuple[int, int]]:
    """The part of a stretched image that falls on a screen of `size`, and where its corner goes."""
    picks, corner = [], []
    for low, high, length, count in zip(box[:2], box[2:], size, pixels.shape[1::-1], strict=True):
        first, last = (int(np.clip(np.ceil(edge - 0.5), 0, length)) for edge in (low, high))
        shares = (np.arange(first, last) + 0.5 - low) / (high - low)
        picks.append(np.minimum((shares * count).astype(np.intp), count - 1))
        corner.append(first)
    words = np.ascontiguousarray(pixels).view(np.uint32)
    return words.take(picks[0], axis=1).take(picks[1], axis=0).view(np.uint8), (corner[0], corner[1])
