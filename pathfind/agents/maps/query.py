"""What an agent asks a map to search for."""

from typing import NamedTuple

from ...core.types import Point


class Query(NamedTuple):
    start: Point
    goal: Point
    radius: float
    solid: bool  # it cannot slip between walls that meet at a corner
    smooth: bool
    partial: bool
    max_nodes: int | None
