"""Area: the grids of an atlas that touch, as the one grid on which their walkers make way for each other."""

from math import dist
from typing import Any, TypeAlias

from ...core import Path
from ...core.types import Cell
from ...graph.atlas.layout import Entry, Group
from ...graph.atlas.mosaic import Mosaic

Spot: TypeAlias = tuple[Any, Cell]  # a map's name, and one of its own cells


class Area:
    """Its mosaic is not the atlas's, so that it changes only between steps, and is saved as it stands.

    When maps come and go there is a new area, which may have the same mosaic.
    """

    def __init__(self, entries: Group, mosaic: Mosaic | None) -> None:
        self.entries, self.mosaic = entries, mosaic
        self.grids: dict[Any, Any] = {name: entry.nav for name, entry in entries.items()}
        corners = self.mosaic.corners if self.mosaic else [(0, 0)]
        self.corners = {name: (x, y) for name, (x, y) in zip(entries, corners, strict=True)}
        self._boxes = [
            (name, x, y, x + self.grids[name].width, y + self.grids[name].height)
            for name, (x, y) in self.corners.items()
        ]

    @property
    def grid(self) -> Any:
        return self.mosaic.nav if self.mosaic else next(iter(self.grids.values()))

    def refresh(self) -> None:
        if self.mosaic:
            self.mosaic.refresh()

    def cell_of(self, name: Any, cell: Cell) -> Cell:
        """One beyond the edge counts as on it, as a link may end on the very rim."""
        grid, (x, y) = self.grids[name], self.corners[name]
        return x + min(max(cell[0], 0), grid.width - 1), y + min(max(cell[1], 0), grid.height - 1)

    def cell_under(self, name: Any, point: Any) -> Cell:
        return self.cell_of(name, self.grids[name].cell_at(point))

    def spot_of(self, cell: Cell, likely: Any = None) -> Spot:
        """A walker who leaves a wall may pass through a gap between grids. That goes to the nearest."""
        x, y = cell
        if likely in self.grids and self.grids[likely].in_bounds(own := self._own(likely, cell)):
            return likely, own
        for name, left, top, right, bottom in self._boxes:
            if left <= x < right and top <= y < bottom:
                return name, (x - left, y - top)
        name = min(self.grids, key=lambda name: dist(cell, self.cell_of(name, self._own(name, cell))))
        return name, self._own(name, cell)

    def _own(self, name: Any, cell: Cell) -> Cell:
        return cell[0] - self.corners[name][0], cell[1] - self.corners[name][1]

    def part_on(self, name: Any, path: Path[Cell], index: int) -> tuple[range, Path[Cell]]:
        """The stretch of a path round an index that lies on one map, in that map's cells."""
        grid, cells = self.grids[name], [self._own(name, cell) for cell in path]
        index = min(max(index, 0), len(cells) - 1)
        if not grid.in_bounds(cells[index]):  # it is stepping off the map
            index = max(index - 1, 0)
        outside = [i for i, cell in enumerate(cells) if not grid.in_bounds(cell)]
        first = max((i + 1 for i in outside if i <= index), default=0)
        end = min((i for i in outside if i > index), default=len(cells))
        part, jumps = cells[first:end], [i - first for i in path.jumps]
        cost = sum(map(grid.step_cost, part, part[1:])) if outside else path.cost
        return range(first, end), Path(part, path.status, cost, jumps=jumps, of_cells=True)

    def save(self) -> dict[str, Any]:
        return {"maps": self.entries, "mosaic": self.mosaic and (self.mosaic.nav, self.mosaic.versions)}

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "Area":
        group = {name: Entry(*entry) for name, entry in saved["maps"].items()}
        return cls(group, saved["mosaic"] and Mosaic.restored(group, *saved["mosaic"]))


def shifted(cell: Cell, by: Cell) -> Cell:
    return cell[0] + by[0], cell[1] + by[1]
