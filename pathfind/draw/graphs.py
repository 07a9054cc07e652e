"""How graphs, their fields and their paths look."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import InvalidValueError, Path
from ..geometry.rings import Floats
from ..graph import Graph, NodeField, NodePath
from . import colors
from .colors import NAMED
from .layout import arrow_heads
from .pen import Pen

MOST_LABELS, MOST_NODES_SHOWN = 40, 2_500
SHADES = 16


class GraphShapes(NamedTuple):
    nodes: list[Any]
    points: Floats
    blocked: NDArray[np.bool_]
    open_edges: Floats
    blocked_edges: Floats
    one_way: Floats  # from the tail to where the arrow goes


def graph_shapes(graph: Graph) -> GraphShapes:
    arrays = graph._graph_arrays
    points, ends, blocked = arrays["points"], arrays["edges"].astype(np.int64), arrays["blocked_edges"]
    segments = points[ends]
    placed = ~np.isnan(segments).any(axis=(1, 2))
    forth, back = ends @ (len(points), 1), ends @ (1, len(points))
    usable, returns = placed & ~blocked, np.isin(back, forth[~blocked])
    one_way = segments[usable & ~returns]
    one_way[:, 1] += 0.4 * (one_way[:, 0] - one_way[:, 1])
    open_edges = segments[usable & (~returns | (forth < back))]
    closed = segments[placed & blocked & ~returns]
    return GraphShapes(arrays["nodes"], points, arrays["blocked_nodes"], open_edges, closed, one_way)


def draw_graph(pen: Pen, shapes: GraphShapes, labels: bool | None, pixel: float) -> None:
    """`pixel` is its side in world units, or 0 on a canvas that has none."""
    dot = _dot(shapes.points, pixel)
    pen.lines(np.concatenate([shapes.open_edges, arrow_heads(shapes.one_way, 2 * dot)]), NAMED["gray"], 1.5)
    pen.lines(shapes.blocked_edges, NAMED["red"], 1.5)
    shown = _in_view(pen, shapes.points)
    if len(shown) <= MOST_NODES_SHOWN:
        for chosen, color in (
            (shown[~shapes.blocked[shown]], "black"),
            (shown[shapes.blocked[shown]], "red"),
        ):
            pen.discs(shapes.points[chosen], np.full(len(chosen), dot), NAMED[color])
    if len(shown) <= MOST_LABELS if labels is None else labels:
        for index in shown:
            pen.text(shapes.points[index], str(shapes.nodes[index]), NAMED["black"], dot)


def draw_node_field(pen: Pen, field: NodeField, arrows: bool | None, pixel: float) -> None:
    points, aheads, costs = field._arrows
    dot, shown = _dot(points, pixel), _in_view(pen, points)
    shown = shown[np.isfinite(costs[shown])]
    points, aheads, costs = points[shown], aheads[shown], costs[shown]
    if len(shown) <= MOST_NODES_SHOWN if arrows is None else arrows:
        shafts = np.stack([points, (points + aheads) / 2], axis=1)[np.hypot(*(aheads - points).T) > 0]
        pen.lines(np.concatenate([shafts, arrow_heads(shafts, 2 * dot)]), colors.ARROW, 1)
    shades = (costs / (costs.max(initial=0) or 1) * SHADES).round()
    for shade, color in enumerate(colors.distance_colors(np.arange(SHADES + 1.0)[None], SHADES)[0].tolist()):
        chosen = points[shades == shade]
        pen.discs(chosen, np.full(len(chosen), 1.6 * dot), tuple(color))


def points_of(path: NodePath[Any]) -> Path:
    if path.points is None:
        raise InvalidValueError("This path cannot be drawn, since some of its nodes have no point.")
    return path.points


def points_in(thing: Graph | NodeField | NodePath[Any]) -> Floats:
    """The points that a picture of it should frame."""
    if isinstance(thing, NodePath):
        return np.asarray(points_of(thing), float)
    points = thing.points if isinstance(thing, Graph) else thing._arrows[0]
    placed: Floats = points[~np.isnan(points[:, 0])]
    return placed


def _in_view(pen: Pen, points: Floats) -> NDArray[np.intp]:
    shown = pen.sees(points, points)
    placed: NDArray[np.intp] = shown[~np.isnan(points[shown, 0])]
    return placed


def _dot(points: Floats, pixel: float) -> float:
    """A node's radius."""
    placed = points[~np.isnan(points[:, 0])]
    return 3 * pixel or (float(np.ptp(placed, axis=0).max()) / 200 if len(placed) else 1.0)
