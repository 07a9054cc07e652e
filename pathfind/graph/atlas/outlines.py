"""Outlines: the rectangle that a mosaic covers, and how that follows a window of grids that slides.

It starts with no spare room. When a grid does not fit, or most of the room is unused, it is centred on the
grids, with margins. After that it slides by fixed strides, so that the next outline can be foreseen. Margins
and strides grow with its size, so on average a grid is copied only a few times.
"""

from contextlib import suppress
from math import ceil
from typing import Any, NamedTuple

from ...core import InvalidValueError
from ...core.types import Cell, Point
from ...grid.storage.costs import check_size
from .layout import Group, grid_of, line_up, placement_of, rules_of

MARGIN = 1 / 4  # of the grids' span, on each side
STRIDE = 1 / 4  # of the outline's length
MOST_ROOM = 1.5  # times the span with its margins
AXES = 0, 1


class Outline(NamedTuple):
    """All that a mosaic keeps of its past. It changes paths only by rounding, and between equal ones."""

    origin: Point
    size: Cell
    rules: tuple[float, str, float]


class Survey:
    """The rectangle that a group covers. One that is too large for a grid is refused."""

    def __init__(self, group: Group) -> None:
        self.group, self.rules = group, rules_of(grid_of(next(iter(group.values()))))
        self.cell_size, self.placements = self.rules[0], [placement_of(entry) for entry in group.values()]
        self.grids: list[Any] = [entry.nav for entry in group.values()]
        lefts, tops, rights, bottoms = zip(*self.placements, strict=True)
        self.origin = min(lefts), min(tops)
        self.size = self._cells(max(rights) - self.origin[0]), self._cells(max(bottoms) - self.origin[1])
        self.sides: Cell = min([each.width for each in self.grids]), min([each.height for each in self.grids])
        try:
            check_size(*self.size)
        except InvalidValueError as error:
            name = next(iter(group))
            raise InvalidValueError(f"The grids that touch {name!r} span too much. {error}") from None

    def _cells(self, length: float) -> int:
        return round(length / self.cell_size)

    def corners(self, origin: Point) -> list[Cell]:
        (x, y), size = origin, self.cell_size
        return [(round((box[0] - x) / size), round((box[1] - y) / size)) for box in self.placements]

    def outline(self, former: Outline | None) -> Outline:
        """That of its mosaic, which is the former one for as long as that will do."""
        tight = Outline(self.origin, self.size, self.rules)
        if not (
            former and former.rules == self.rules and line_up(former.origin, self.origin, self.cell_size)
        ):
            return tight
        if self._suits(former):
            return former
        if ahead := self.outline_ahead(former):
            return ahead
        # A row of grids that has never moved sideways is unlikely to.
        across, down = (
            self._margin(axis) if self.size[axis] > self.sides[axis] or any(self._room(former, axis)) else 0
            for axis in AXES
        )
        with suppress(InvalidValueError):
            check_size(*(size := (self.size[0] + 2 * across, self.size[1] + 2 * down)))
            return former._replace(origin=self._moved(self.origin, -across, -down), size=size)
        return tight

    def outline_ahead(self, former: Outline) -> Outline | None:
        """A stride on, towards each edge that has no room for another grid. None if that will not do."""
        strides = []
        for axis in AXES:
            (before, after), side = self._room(former, axis), self.sides[axis]
            way = (after < side) - (before < side) if before + after >= side else 0
            strides.append(way * self._whole(STRIDE * former.size[axis], axis))
        ahead = former._replace(origin=self._moved(former.origin, *strides))
        return ahead if any(strides) and self._suits(ahead) else None

    def _suits(self, outline: Outline) -> bool:
        return all(
            min(self._room(outline, axis)) >= 0
            and outline.size[axis] <= MOST_ROOM * (self.size[axis] + 2 * self._margin(axis))
            for axis in AXES
        )

    def _room(self, outline: Outline, axis: int) -> tuple[int, int]:
        """The cells of an outline before the group, and after it."""
        before = self._cells(self.origin[axis] - outline.origin[axis])
        return before, outline.size[axis] - before - self.size[axis]

    def _margin(self, axis: int) -> int:
        return self._whole(MARGIN * self.size[axis], axis)

    def _whole(self, cells: float, axis: int) -> int:
        """Rounded up to whole grids."""
        return self.sides[axis] * ceil(cells / self.sides[axis])

    def _moved(self, point: Point, across: int, down: int) -> Point:
        return point[0] + across * self.cell_size, point[1] + down * self.cell_size


def survey_of(group: Group) -> Survey | None:
    """None if it is too large."""
    with suppress(InvalidValueError):
        return Survey(group)
    return None
