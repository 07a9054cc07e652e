"""Links: teleporters and stairs, for grids of either kind."""

from math import inf
from threading import RLock
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ..core import saves
from ..core.types import Cell, Pair
from .storage._editor import Editor


class Crossing(NamedTuple):
    """What it takes to cross a link."""

    cost: float
    duration: float
    kind: Any


_NO_LINK = (Crossing(inf, 0.0, None),)


class LinkTable:
    """The part of a grid that adds and removes links, and knows which `Link` handles are still good.

    Two linked cells have a serial number until their last link goes. A handle with another number is stale,
    so it cannot remove a newer link between the same cells.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._serials: dict[tuple[Cell, Cell], int] = {}
        self._next_serial = 0
        self._crossings: dict[
            tuple[Cell, Cell], tuple[Crossing, ...]
        ] = {}  # by start and end; cheapest first
        self._lock = RLock()

    def crossing(self, start: Cell, end: Cell) -> Crossing:
        """That of the link in use from one cell to another: the cheapest, and of equals the oldest.

        Without a link, the cost is `inf` and the duration 0. It takes no lock, so any may be held.
        """
        return self._crossings.get((start, end), _NO_LINK)[0]

    def add(self, start: Pair, end: Pair, crossing: Crossing, two_way: bool) -> tuple[Cell, Cell, int]:
        """Returns the ends as cells, and their serial number."""
        with self._lock:
            a, b = self._editor.add_link(start, end, crossing.cost, two_way)
            for ends in _directions(a, b, two_way):
                crossings = *self._crossings.get(ends, ()), crossing
                self._crossings[ends] = tuple(sorted(crossings, key=lambda each: each.cost))
            self._next_serial += 1
            return a, b, self._serials.setdefault(_pair(a, b), self._next_serial - 1)

    def remove(self, start: Cell, end: Cell, crossing: Crossing, two_way: bool, serial: int) -> None:
        with self._lock:
            if self._serials.get(_pair(start, end)) == serial:
                self._removed(*self._editor.remove_link(start, end, crossing.cost, two_way))
                for ends in _directions(start, end, two_way):
                    self._forget(ends, crossing)

    def remove_all(self, start: Pair, end: Pair) -> None:
        with self._lock:
            self._removed(*self._editor.remove_link(start, end))

    def _removed(self, a: Cell, b: Cell, any_left: bool) -> None:
        if not any_left:
            self._serials.pop(_pair(a, b), None)
            for ends in _directions(a, b, True):
                self._crossings.pop(ends, None)

    def _forget(self, ends: tuple[Cell, Cell], crossing: Crossing) -> None:
        """The editor has removed a link of this cost, if any. Of several, it is the one most alike."""
        crossings = self._crossings.get(ends, ())
        alike = [i for i, each in enumerate(crossings) if each.cost == crossing.cost]
        if alike and len(crossings) == 1:
            del self._crossings[ends]
        elif alike:
            gone = min(alike, key=lambda i: crossings[i] != crossing)
            self._crossings[ends] = crossings[:gone] + crossings[gone + 1 :]

    def record(self) -> dict[str, Any]:
        with self._lock:
            return {
                "link_serials": dict(self._serials),
                "next_link_serial": self._next_serial,
                "link_crossings": {
                    ends: [tuple(each) for each in crossings] for ends, crossings in self._crossings.items()
                },
            }

    def restore(self, record: dict[str, Any]) -> None:
        self._serials, self._next_serial = record["link_serials"], record["next_link_serial"]
        self._crossings = {
            ends: tuple(map(Crossing._make, saved))
            for ends, saved in record["link_crossings"].items()
            if saved
        }


def _directions(a: Cell, b: Cell, two_way: bool) -> list[tuple[Cell, Cell]]:
    return [(a, b), (b, a)] if two_way else [(a, b)]


def _pair(a: Cell, b: Cell) -> tuple[Cell, Cell]:
    return (a, b) if a <= b else (b, a)


End = TypeVar("End")


class _Grid(Protocol):
    @property
    def _link_table(self) -> LinkTable: ...


class BaseLink(Generic[End]):
    """What the links of grids and meshes have in common."""

    __slots__ = ("__dict__", "__weakref__", "_crossing", "_end", "_serial", "_start", "_two_way")
    _start: End
    _end: End
    _crossing: Crossing
    _two_way: bool

    @property
    def start(self) -> End:
        """The cell or point that it leads from."""
        return self._start

    @property
    def end(self) -> End:
        """The cell or point that it leads to."""
        return self._end

    @property
    def cost(self) -> float:
        """The whole cost of taking it."""
        return self._crossing.cost

    @property
    def duration(self) -> float:
        """The seconds that agents and walkers take to cross it."""
        return self._crossing.duration

    @property
    def kind(self) -> Any:
        """What the game calls it, such as "ladder"."""
        return self._crossing.kind

    @property
    def two_way(self) -> bool:
        """Whether it also leads back."""
        return self._two_way


class Link(BaseLink[Cell]):
    """A way from `start` to `end` for `cost`, and back if `two_way`. `grid.add_link` makes one."""

    __slots__ = ("_grid",)

    def __init__(self, grid: _Grid, start: Pair, end: Pair, crossing: Crossing, two_way: bool) -> None:
        self._start, self._end, self._serial = grid._link_table.add(start, end, crossing, two_way)
        self._crossing, self._two_way = crossing, two_way
        self._grid: _Grid | None = grid

    def remove(self) -> None:
        """Take it off the grid. A second call does nothing."""
        grid, self._grid = self._grid, None
        if grid is not None:
            grid._link_table.remove(self._start, self._end, self._crossing, self._two_way, self._serial)

    def __reduce__(self) -> tuple[Any, ...]:
        record = {
            "grid": self._grid,
            "start": self._start,
            "end": self._end,
            **self._crossing._asdict(),
            "two_way": self._two_way,
            "serial": self._serial,
            "attributes": vars(self),
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        self._grid, self._start, self._end = record["grid"], record["start"], record["end"]
        self._crossing = Crossing(record["cost"], record["duration"], record["kind"])
        self._two_way, self._serial = record["two_way"], record["serial"]
        vars(self).update(record["attributes"])
