"""The drawer's palette, and colours for costs and distances."""

from reprlib import repr as brief
from typing import Any

import numpy as np

from ..core._read import read_whole
from ..core.errors import InvalidTypeError, InvalidValueError, unknown_name
from ..geometry.rings import Floats
from .canvas import Color, Pixels

NAMED: dict[str, Color] = {
    "red": (222, 56, 56, 255),
    "orange": (240, 134, 28, 255),
    "yellow": (250, 208, 60, 255),
    "green": (34, 160, 90, 255),
    "cyan": (24, 170, 190, 255),
    "blue": (40, 104, 224, 255),
    "purple": (150, 72, 208, 255),
    "gray": (128, 134, 146, 255),
    "black": (20, 22, 28, 255),
    "white": (255, 255, 255, 255),
}
WALL: Color = (44, 49, 63, 255)
FLOOR: Color = (238, 235, 226, 255)
CHEAP: Color = (186, 222, 240, 255)
DEAR: Color = (150, 104, 58, 255)
SEAM: Color = (150, 150, 150, 255)
MESH: Color = (186, 228, 210, 235)
MESH_EDGE: Color = (30, 110, 100, 255)
PORTAL: Color = (110, 190, 200, 255)
SEEN: Color = (255, 214, 70, 130)
MARKED: Color = (70, 140, 240, 110)
EXPLORED: Color = (240, 134, 28, 130)
ARROW: Color = (60, 64, 84, 255)
STATES = {"idle": NAMED["gray"], "moving": NAMED["blue"], "arrived": NAMED["green"], "blocked": NAMED["red"]}
NEAR_TO_FAR = np.array(
    [(255, 236, 130, 210), (116, 206, 160, 210), (84, 150, 206, 210), (130, 104, 190, 210)]
)


def read_color(color: Any, default: Color) -> Color:
    """A name or RGB takes the opacity of the default, so that marked cells stay see-through."""
    if color is None:
        return default
    if isinstance(color, str):
        if color not in NAMED:
            raise InvalidValueError(unknown_name("color", color, NAMED))
        color = NAMED[color][:3]
    if not hasattr(color, "__len__") or len(color) not in (3, 4):
        raise InvalidTypeError(f"color must be a name, or RGB or RGBA from 0 to 255, not {brief(color)}.")
    red, green, blue, alpha, *_ = (
        read_whole(part, "A color's part", 0, 255) for part in (*color, default[3])
    )
    return red, green, blue, alpha


def _ramp(stops: Any, count: int) -> Pixels:
    places, shares = np.linspace(0, 1, len(stops)), np.linspace(0, 1, count)
    return (
        np.stack([np.interp(shares, places, part) for part in np.transpose(stops)], -1).round().astype("u1")
    )


_COST_TABLE = np.vstack([_ramp([CHEAP, FLOOR], 17)[:-1], _ramp([FLOOR, DEAR], 65), np.array([WALL], "u1")])
_DISTANCE_TABLE = np.vstack([_ramp(NEAR_TO_FAR, 255), np.zeros((1, 4), "u1")])


def cost_colors(costs: Floats) -> Pixels:
    """The scale is fixed, from 1/2 to 16, so that an edit never changes the colour of other cells."""
    rows = np.log2(np.clip(costs, 0.5, 16)) * 16 + 16.5
    return _COST_TABLE.take(np.where(costs > 0, rows, -1).astype(np.intp), axis=0)


def distance_colors(distances: Floats, farthest: float) -> Pixels:
    """Cells with no way to a goal are left clear."""
    rows = np.where(np.isfinite(distances), distances / (farthest or 1) * 254, -1)
    return _DISTANCE_TABLE.take(rows.astype(np.intp), axis=0)
