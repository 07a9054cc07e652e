"""Makes a graph of a level's lines and linked objects."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist, floor
from typing import Any

import numpy as np

from ..core.types import Point
from ..graph import Graph
from .model import LevelObject

LINES = ("polyline", "polygon")


class Junctions:
    """Adds nodes to a graph. A corner that is near a node is that node."""

    def __init__(self, graph: Graph, tolerance: float) -> None:
        self.graph, self.tolerance, self.side = graph, tolerance, max(tolerance, 1e-9)
        self.buckets: dict[tuple[int, int], list[tuple[Point, Any]]] = {}

    def add(self, node: Any, at: Point) -> Any:
        self.graph.add_node(node, at)
        self.buckets.setdefault((floor(at[0] / self.side), floor(at[1] / self.side)), []).append((at, node))
        return node

    def corner(self, at: Point) -> Any:
        x, y = floor(at[0] / self.side), floor(at[1] / self.side)
        near = (each for i in (-1, 0, 1) for j in (-1, 0, 1) for each in self.buckets.get((x + i, y + j), ()))
        best = min(near, key=lambda each: dist(each[0], at), default=None)
        return best[1] if best and dist(best[0], at) <= self.tolerance else self.add(at, at)


def graph_of(objects: list[LevelObject], tolerance: float, links: list[str], one_way: str | None) -> Graph:
    graph = Graph()
    junctions, places = Junctions(graph, tolerance), [each for each in objects if each.shape not in LINES]
    names = [each.name for each in places]
    counts = dict(zip(*(each.tolist() for each in np.unique(names, return_counts=True)), strict=True))
    nodes = {}
    for each in places:
        node = each.name if each.name and counts[each.name] == 1 else each.id
        nodes[each.id] = junctions.add(each.position if node in graph else node, each.position)
    edges = []
    for each in objects:
        two_way = not each.properties.get(one_way or "")
        if each.shape in LINES:
            corners = [junctions.corner(at) for at in each.points]
            edges += [
                (*ends, two_way, True) for ends in pairwise(corners + corners[: each.shape == "polygon"])
            ]
            continue
        for name, value in each.properties.items():
            others = [nodes[key] for key in _references(value, name in links) if key in nodes]
            edges += [(nodes[each.id], other, two_way, False) for other in others]
            if name in links:
                stops = [nodes[each.id], *map(junctions.corner, _points(value))]
                edges += [(*ends, two_way, True) for ends in pairwise(stops)]
    known, points = graph.nodes, graph.points
    for a, b, two_way, is_line in edges:
        between = _on_segment(points, graph.point(a), graph.point(b), tolerance) if is_line else []
        for tail, head in pairwise(dict.fromkeys([a, *(known[i] for i in between if known[i] != b), b])):
            graph.add_edge(tail, head, two_way=two_way)
    return graph


def _references(value: Any, by_number: bool) -> Iterator[Any]:
    """LDtk marks its references. Tiled's are bare ids, so they count only in the named properties."""
    if isinstance(value, dict) and "entityIid" in value:
        yield value["entityIid"]
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _references(each, by_number)
    elif by_number and type(value) in (int, str):
        yield value


def _points(value: Any) -> list[Point]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, tuple)]


def _on_segment(points: Any, a: Any, b: Any, tolerance: float) -> list[int]:
    """The points that lie on a segment, in order from its start, so that a side road can end on it."""
    way, offsets = np.subtract(b, a), points - a
    ahead, length = offsets @ way, dist(a, b)
    aside = np.abs(offsets @ (-way[1], way[0]))
    chosen = np.flatnonzero((ahead > 0) & (ahead < length * length) & (aside <= tolerance * length))
    order: list[int] = chosen[np.argsort(ahead[chosen], kind="stable")].tolist()
    return order
