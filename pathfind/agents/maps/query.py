"""What an agent asks a map to search for."""

from typing import NamedTuple, TypedDict

from ...core.types import Point

NO_LIMIT = 2**53  # as a number of nodes


class Footprint(TypedDict):
    """The struct of `geometry/_footprint.pxd`, as Cython converts it."""

    x: float
    y: float
    is_box: bool


class Query(NamedTuple):
    start: Point
    goal: Point
    radius: float
    size: Point | None  # a box, in place of the radius
    solid: bool  # it cannot slip between walls that meet at a corner
    smooth: bool
    partial: bool
    max_nodes: int | None
