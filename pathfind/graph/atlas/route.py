"""Route, the result of a search over several maps, and AtlasLink, which leads from one map to another."""

from dataclasses import dataclass
from math import inf
from typing import Any, TypeAlias

from ...core import InvalidTypeError, Path, Status, saves
from ...core.types import Point

Place: TypeAlias = tuple[Any, Point]  # a map's name, and a point in that map's own coordinates
Leg: TypeAlias = tuple[Any, Path[Point]]


class AtlasLink:
    """A way from one place to another. `atlas.add_link` makes one."""

    __slots__ = ("__dict__", "__weakref__", "_atlas", "_record")
    _atlas: Any
    _record: dict[str, Any]

    def __init__(self, *arguments: object, **options: object) -> None:
        raise InvalidTypeError("Use atlas.add_link(start, end) to make an AtlasLink.")

    @property
    def start(self) -> Place:
        """The `(name, point)` that it leads from."""
        start: Place = self._record["start"]
        return start

    @property
    def end(self) -> Place:
        """The `(name, point)` that it leads to."""
        end: Place = self._record["end"]
        return end

    @property
    def cost(self) -> float:
        """The whole cost of taking it, in world units."""
        return float(self._record["cost"])

    @property
    def two_way(self) -> bool:
        """Whether it also leads back."""
        return bool(self._record["two_way"])

    @property
    def duration(self) -> float:
        """The seconds that an agent takes to cross it."""
        return float(self._record["duration"])

    @property
    def kind(self) -> Any:
        """What the game calls it. An agent's "link" event carries this."""
        return self._record["kind"]

    def remove(self) -> None:
        """Take it out of the atlas. A second call does nothing."""
        if self._atlas is not None:
            self._atlas.remove_link(self)

    def __repr__(self) -> str:
        return f"<AtlasLink {self.start} {'<->' if self.two_way else '->'} {self.end}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce(self, self._record | {"atlas": self._atlas, "attributes": vars(self)})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        vars(self).update(record.pop("attributes"))
        self._atlas, self._record = record.pop("atlas"), record


def new_link(atlas: object, **record: Any) -> AtlasLink:
    link = AtlasLink.__new__(AtlasLink)
    link._atlas, link._record = atlas, record
    return link


@dataclass(frozen=True, slots=True)
class Route:
    """A way over the maps of an atlas; falsy if there is none. `atlas.path` returns one."""

    status: Status
    """How the search ended: "found", "unreachable", "start_blocked" or "goal_blocked"."""
    cost: float = inf
    """The sum of the costs of its legs and links, in world units."""
    legs: tuple[Leg, ...] = ()
    """A `(name, Path)` pair for each stay on a map, in that map's own coordinates."""
    links: tuple[AtlasLink | None, ...] = ()
    """What leads from each leg to the next: a link, or None where two grids touch."""

    @property
    def found(self) -> bool:
        """Whether it reaches the goal."""
        return self.status == Status.FOUND

    def __bool__(self) -> bool:
        return self.found

    def __reduce__(self) -> tuple[Any, ...]:
        record = {"status": self.status, "cost": self.cost, "legs": self.legs, "links": self.links}
        return saves.reduce_value(self, record)
