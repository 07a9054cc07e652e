"""What Grid and HexGrid share in Python: other ways to make one, links, and printing."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core import notebook
from ..core._read import read_amount, read_whole
from ..core.errors import InvalidValueError
from ..core.types import Cell, Pair
from ._cell_map import CellMap
from .links import Link
from .storage.costs import check_size, read_table
from .storage.text import costs_from_text, text_from_costs


def read_length(value: object, name: str) -> float:
    """A size in world units, or a factor."""
    length = read_amount(value, name)
    if length < 1e-15:
        raise InvalidValueError(f"{name} must be above 0, not {length}.")
    return length


class BaseGrid(CellMap):
    def __init__(self, costs: ArrayLike, **options: Any) -> None:
        raise NotImplementedError

    @classmethod
    def empty(cls, width: int, height: int, **options: Any) -> Self:
        """A grid of open cells of cost 1."""
        width, height = read_whole(width, "width", 1, 2**53), read_whole(height, "height", 1, 2**53)
        check_size(width, height)
        return cls(
            np.ones((width, height) if str(options.get("axes")) == "xy" else (height, width), bool), **options
        )

    @classmethod
    def from_walls(cls, mask: ArrayLike, **options: Any) -> Self:
        """A grid from a 2-D array in which true or non-zero is a wall."""
        return cls(read_table(mask, "mask") == 0, **options)

    @classmethod
    def from_text(
        cls, text: str | Iterable[str], legend: Mapping[str, float] | None = None, **options: Any
    ) -> Self:
        """A grid from rows of characters: `#` is a wall, `.` costs 1, and `legend` gives others a cost."""
        return cls(costs_from_text(text, legend), **options)

    def add_link(self, start: Pair, end: Pair, *, cost: float = 1.0, two_way: bool = True) -> Link:
        """Join two cells by a jump whose whole cost is `cost`. It is out of use while either is blocked.

        A path lists the places where it takes one in `path.jumps`.
        """
        cost, two_way = read_amount(cost, "cost"), bool(two_way)
        return Link(self, *self._add_link(start, end, cost, two_way), cost, two_way)

    def remove_link(self, start: Pair, end: Pair) -> None:
        """Remove every link between two cells, in both directions."""
        ends = self._remove_link(start, end)
        vars(self).setdefault("_removals", {})[min(ends), max(ends)] = self._times_removed(*ends) + 1

    def _times_removed(self, *ends: Cell) -> int:
        """How often `remove_link` was called on two cells. It tells a Link that is gone from a newer one."""
        return int(vars(self).get("_removals", {}).get((min(ends), max(ends)), 0))

    def _repr_png_(self) -> bytes | None:
        return notebook.png(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.width}x{self.height}>"

    def __str__(self) -> str:
        return text_from_costs(self.costs)
