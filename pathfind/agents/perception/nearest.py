"""Nearest: a target that stands for whoever is nearest, and the rule by which an agent changes its mind."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import inf
from reprlib import repr as brief
from typing import Any

from ...core import saves
from ...core.errors import InvalidTypeError
from ...core.types import Point
from ...geometry.polygons import distance_between
from ..body._body import Body
from ._neighbors import Neighbors
from .vision import read_range

SWITCH_SHARE = 0.8  # of the present target's distance, which another must be within to replace it


@dataclass(frozen=True, slots=True)
class Nearest:
    """A target that is whichever agent of a `group` is nearest; without a group, any agent or walker.

    An agent keeps its choice until another is clearly nearer, or that one is removed, leaves the group, or
    gets a quarter beyond `max_distance`. Distances are in a straight line.
    """

    group: Hashable = None
    max_distance: float | None = None

    def __post_init__(self) -> None:
        try:
            hash(self.group)
        except TypeError:
            raise InvalidTypeError(f"group must be one name, not {brief(self.group)}.") from None
        limit = read_range(self.max_distance, "max_distance")
        object.__setattr__(self, "max_distance", None if limit == inf else limit)

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"group": self.group, "max_distance": self.max_distance})


def nearest_to(body: Body, wanted: Nearest, neighbors: Neighbors) -> Any:
    return neighbors.nearest(body.position, wanted.max_distance, wanted.group, body.owner)


@dataclass(slots=True)
class Seeking:
    """An order's `Nearest`, and what it remembers of its choice."""

    wanted: Nearest
    # Where the agent came closest to its choice. Others have to beat the distance from there, or a way round
    # a wall, which leads away at first, could swap two targets for ever.
    closest: Point

    def choose(self, body: Body, chosen: Any, neighbors: Neighbors) -> Any:
        """The member to go for, given the one that is `chosen` so far. Either may be None."""
        here, nearest = body.position, nearest_to(body, self.wanted, neighbors)
        if (there := self._locate(chosen, body, neighbors)) is not None:
            if distance_between(here, there) <= distance_between(self.closest, there):
                self.closest = here
            bar, limit = SWITCH_SHARE * distance_between(self.closest, there), self.wanted.max_distance
            rival = None if nearest is None else neighbors.position_of(nearest, body)
            beaten = rival is not None and distance_between(here, rival) + body.radius < bar
            if not beaten and (limit is None or bar <= limit):
                return chosen
        self.closest = here
        return nearest

    def _locate(self, member: Any, body: Body, neighbors: Neighbors) -> Point | None:
        """None for one that can no longer be chosen."""
        if member is None or member.world is None:
            return None
        in_group = self.wanted.group is None or member.group == self.wanted.group
        return neighbors.position_of(member, body) if in_group else None
