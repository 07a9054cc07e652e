"""How a Platformer's surfaces and arcs look."""

from math import dist

import numpy as np

from ..core.types import Point
from ..geometry.rings import Floats
from ..platformer import Platformer, PlatformMove
from ..platformer.platformer import Mark
from .canvas import Color
from .colors import NAMED
from .layout import arrow_heads, strokes
from .pen import Pen

MARK_COLORS: dict[Mark, Color] = {
    "one_way": (150, 104, 58, 90),
    "ladders": (250, 208, 60, 150),
    "hazards": (222, 56, 56, 170),
}


def platformer_shapes(nav: Platformer) -> dict[str, Floats]:
    """Segments by colour, at the body's feet. Only the quickest flight joins two surfaces."""
    surfaces = nav.surfaces
    rows: dict[float, list[float]] = {}
    for (x, y), _ in surfaces:
        rows.setdefault(y, []).append(x)

    def surface_of(point: Point) -> tuple[float, int]:
        return point[1], sum(x <= point[0] for x in rows.get(point[1], ()))

    quickest: dict[object, PlatformMove] = {}
    for move in sorted(nav.flights, key=lambda each: (each.duration, dist(each.start, each.end))):
        quickest.setdefault((surface_of(move.start), surface_of(move.end)), move)
    shapes = {name: [np.empty((0, 2, 2))] for name in ("orange", "cyan")}
    for move in quickest.values():
        arc = strokes(np.array(move.points), ())
        shapes["orange" if move.kind == "jump" else "cyan"] += (
            arc,
            arrow_heads(arc[-1:], nav.grid.cell_size / 6),
        )
    shapes["green"] = [np.reshape(surfaces, (-1, 2, 2))]
    to_feet = 0, nav.size[1] / (-2 if nav.physics["y_up"] else 2)
    return {name: np.concatenate(parts) + to_feet for name, parts in shapes.items()}


def draw_platformer(pen: Pen, shapes: dict[str, Floats], arcs: bool) -> None:
    for name in ("orange", "cyan") if arcs else ():
        pen.lines(shapes[name], NAMED[name], 1)
    pen.lines(shapes["green"], NAMED["green"], 3)
