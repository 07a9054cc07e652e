from ..core.types import Pair, Point
from ._move_graph import MoveGraph
from ._route import PlatformMove, PlatformRoute

def route_between(graph: MoveGraph, start: Pair, goal: Pair, partial: bool) -> PlatformRoute:
    """Between two centres in the world."""

def list_surfaces(graph: MoveGraph) -> list[tuple[Point, Point]]: ...
def list_flights(graph: MoveGraph) -> list[PlatformMove]: ...
def build(graph: MoveGraph) -> None: ...
