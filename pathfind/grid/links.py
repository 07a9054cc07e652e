"""Links: teleporters and stairs, for grids of either kind."""

from threading import RLock
from typing import Any, Protocol

from ..core import saves
from ..core.types import Cell, Pair
from .storage._editor import Editor


class LinkTable:
    """The part of a grid that adds and removes links, and knows which `Link` handles are still good.

    Two linked cells have a serial number until their last link goes. A handle with another number is stale,
    so it cannot remove a newer link between the same cells.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._serials: dict[tuple[Cell, Cell], int] = {}
        self._next_serial = 0
        self._lock = RLock()

    def add(self, start: Pair, end: Pair, cost: float, two_way: bool) -> tuple[Cell, Cell, int]:
        """Returns the ends as cells, and their serial number."""
        with self._lock:
            a, b = self._editor.add_link(start, end, cost, two_way)
            self._next_serial += 1
            return a, b, self._serials.setdefault(_pair(a, b), self._next_serial - 1)

    def remove(self, start: Cell, end: Cell, cost: float, two_way: bool, serial: int) -> None:
        with self._lock:
            if self._serials.get(_pair(start, end)) == serial:
                self._removed(*self._editor.remove_link(start, end, cost, two_way))

    def remove_all(self, start: Pair, end: Pair) -> None:
        with self._lock:
            self._removed(*self._editor.remove_link(start, end))

    def _removed(self, a: Cell, b: Cell, any_left: bool) -> None:
        if not any_left:
            self._serials.pop(_pair(a, b), None)

    def record(self) -> dict[str, Any]:
        with self._lock:
            return {"link_serials": dict(self._serials), "next_link_serial": self._next_serial}

    def restore(self, record: dict[str, Any]) -> None:
        self._serials, self._next_serial = record["link_serials"], record["next_link_serial"]


def _pair(a: Cell, b: Cell) -> tuple[Cell, Cell]:
    return (a, b) if a <= b else (b, a)


class _Grid(Protocol):
    @property
    def _link_table(self) -> LinkTable: ...


class Link:
    """A way from `start` to `end` for `cost`, and back if `two_way`. `grid.add_link` makes one."""

    __slots__ = ("__dict__", "__weakref__", "_cost", "_end", "_grid", "_serial", "_start", "_two_way")

    def __init__(self, grid: _Grid, start: Pair, end: Pair, cost: float, two_way: bool) -> None:
        self._start, self._end, self._serial = grid._link_table.add(start, end, cost, two_way)
        self._cost, self._two_way = cost, two_way
        self._grid: _Grid | None = grid

    @property
    def start(self) -> Cell:
        """The cell that it leads from."""
        return self._start

    @property
    def end(self) -> Cell:
        """The cell that it leads to."""
        return self._end

    @property
    def cost(self) -> float:
        """The whole cost of taking it."""
        return self._cost

    @property
    def two_way(self) -> bool:
        """Whether it also leads back."""
        return self._two_way

    def remove(self) -> None:
        """Take it off the grid. A second call does nothing."""
        grid, self._grid = self._grid, None
        if grid is not None:
            grid._link_table.remove(self._start, self._end, self._cost, self._two_way, self._serial)

    def __reduce__(self) -> tuple[Any, ...]:
        record = {
            "grid": self._grid,
            "start": self._start,
            "end": self._end,
            "cost": self._cost,
            "two_way": self._two_way,
            "serial": self._serial,
            "attributes": vars(self),
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        self._grid, self._start, self._end = record["grid"], record["start"], record["end"]
        self._cost, self._two_way, self._serial = record["cost"], record["two_way"], record["serial"]
        vars(self).update(record["attributes"])
