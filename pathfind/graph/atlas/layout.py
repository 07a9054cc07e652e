"""Layout: where the grids of an atlas lie, and which of them touch."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ...core import InvalidValueError
from ...core.types import Point
from ...grid import Grid
from ...mesh import NavMesh
from .._graph import Graph

AtlasMap: TypeAlias = Grid | NavMesh | Graph

ROUNDING = 1e-6  # of a cell


class Entry(NamedTuple):
    """A map in an atlas."""

    nav: AtlasMap
    at: Point | None  # where its own (0, 0) lies in its plane
    plane: Hashable


Group: TypeAlias = dict[Any, Entry]  # by name: grids that touch, or one map. Nothing edits it.


class Placement(NamedTuple):
    """The rectangle that a grid covers in its plane."""

    left: float
    top: float
    right: float
    bottom: float


def grid_of(entry: Entry) -> Grid:
    assert isinstance(entry.nav, Grid)
    return entry.nav


def placement_of(entry: Entry) -> Placement:
    grid, (x, y) = grid_of(entry), entry.at or (0, 0)
    (left, top), size = grid.origin, grid.cell_size
    return Placement(x + left, y + top, x + left + grid.width * size, y + top + grid.height * size)


def rules_of(grid: Grid) -> tuple[float, str, float]:
    return grid.cell_size, grid.diagonal, grid.diagonal_cost


def line_up(a: Sequence[float], b: Sequence[float], cell_size: float) -> bool:
    """Whether two points are a whole number of cells apart."""
    shifts = (a[0] - b[0]) / cell_size, (a[1] - b[1]) / cell_size
    return all(abs(each - round(each)) <= ROUNDING for each in shifts)


class Layout:
    """It is kept up to date as maps come and go, so that none of them has all pairs compared again."""

    def __init__(self, entries: Mapping[Any, Entry]) -> None:
        self._entries: dict[Any, Entry] = {}
        self._planes: dict[Hashable, dict[Any, Placement]] = {}
        self._touching: dict[Any, dict[Any, None]] = {}
        self._groups: list[Group] | None = None
        self.grids: list[Any] = []
        self.other_maps: list[Any] = []
        for name, entry in entries.items():
            self.add(name, entry)

    def add(self, name: Any, entry: Entry) -> None:
        touching = {}
        if entry.at is not None:
            here = placement_of(entry)
            touching = dict.fromkeys(self._neighbors(name, entry, here))
            self._planes.setdefault(entry.plane, {})[name] = here
        for other in touching:
            self._touching[other][name] = None
        self._entries[name], self._touching[name], self._groups = entry, touching, None
        self._list_of(entry).append(entry.nav)

    def _list_of(self, entry: Entry) -> list[Any]:
        return self.grids if isinstance(entry.nav, Grid) else self.other_maps

    def _neighbors(self, name: Any, entry: Entry, here: Placement) -> list[Any]:
        """The grids that a new one touches. It is refused if it cannot lie in their plane."""
        plane, grid = self._planes.get(entry.plane, {}), grid_of(entry)
        slack = ROUNDING * grid.cell_size
        if not plane:
            return []
        near, first = _reaching(plane, here, slack), next(iter(plane))
        if overlapping := _reaching(near, here, -slack):
            other, reason = next(iter(overlapping)), "they overlap"
        elif rules_of(grid) != rules_of(grid_of(self._entries[first])):
            other, reason = first, "their cell sizes or diagonal rules differ"
        elif not line_up(here, plane[first], grid.cell_size):
            other, reason = first, "their cells do not line up"
        else:
            return list(near)
        raise InvalidValueError(
            f"{name!r} and {other!r} cannot share a plane: {reason}. Use another, and add_link."
        )

    def remove(self, name: Any) -> None:
        entry, self._groups = self._entries.pop(name), None
        self._list_of(entry).remove(entry.nav)
        for other in self._touching.pop(name):
            del self._touching[other][name]
        if entry.at is not None:
            del self._planes[entry.plane][name]
            if not self._planes[entry.plane]:
                del self._planes[entry.plane]

    @property
    def groups(self) -> list[Group]:
        """The same list until a map comes or goes. Its order, and each group's, is that of adding."""
        if self._groups is None:
            found: dict[Any, Group] = {}
            self._groups = []
            for name, entry in self._entries.items():
                if name not in found:
                    self._groups.append({})
                    found |= dict.fromkeys(self._joined_to(name), self._groups[-1])
                found[name][name] = entry
        return self._groups

    def _joined_to(self, name: Any) -> set[Any]:
        seen, stack = {name}, [name]
        while stack:
            fresh = self._touching[stack.pop()].keys() - seen
            seen |= fresh
            stack += fresh
        return seen


def _reaching(placements: dict[Any, Placement], here: Placement, margin: float) -> dict[Any, Placement]:
    left, top, right, bottom = (
        here.left - margin,
        here.top - margin,
        here.right + margin,
        here.bottom + margin,
    )
    return {
        name: box
        for name, box in placements.items()
        if box[0] <= right and box[2] >= left and box[1] <= bottom and box[3] >= top
    }


def forerunners(groups: Sequence[Group], former: Iterable[Iterable[Any]]) -> dict[int, int]:
    """Match groups with the former ones that they share most names with, one to one. Both go by number.

    So where a group splits the larger part carries on, and where two merge the larger takes in the other.
    """
    numbers = {name: number for number, group in enumerate(groups) for name in group}
    shared = Counter(
        (numbers[name], old) for old, names in enumerate(former) for name in names if name in numbers
    )
    matches: dict[int, int] = {}
    taken = set()
    for new, old in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if new not in matches and old not in taken:
            matches[new] = old
            taken.add(old)
    return matches
