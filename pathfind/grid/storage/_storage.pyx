"""Storage: the part of a grid that owns its terrain, its place in the world and its lock."""

cimport cython

from pathfind.core._lock cimport lock_write
from pathfind.grid.storage._frame cimport hex_at, hex_center
from pathfind.grid.storage._nearest cimport TIE, Destination, cell_destination, squared_distance_to
from pathfind.grid.storage._rings cimport Rings, next_cell, rings_round
from pathfind.grid.storage._seams cimport without_seams
from pathfind.grid.storage._steps cimport (
    ALWAYS, CLEAR, EVEN_COLUMNS, EVEN_ROWS, NEVER, ODD_COLUMNS, ODD_ROWS, ONE_SIDE, is_hex, pack,
)
from pathfind.grid.storage._terrain cimport OPAQUE, WALL, Link, at

from numbers import Real

import numpy as np

from pathfind.core.errors import InvalidTypeError, InvalidValueError, OutOfBoundsError, StateError

DIAGONALS = {"never": NEVER, "clear": CLEAR, "one_side": ONE_SIDE, "always": ALWAYS}
LAYOUTS = {"odd-r": ODD_ROWS, "even-r": EVEN_ROWS, "odd-q": ODD_COLUMNS, "even-q": EVEN_COLUMNS}
cdef dict TILING_NAMES = {tiling: name for name, tiling in (DIAGONALS | LAYOUTS).items()}


@cython.final
cdef class Storage:
    """It is blank until its grid has been initialised or restored."""

    cdef int adopt(self, Terrain terrain, double cell_size, object origin) except -1:
        if self.terrain is not None:
            raise StateError("This grid already has its cells. Make a new one.")
        read_point(origin, "origin", &self.frame.origin)
        self.frame.cell_size = cell_size
        self.terrain, self.columns, self.rows = terrain, terrain.width, terrain.height
        return 0

    cdef int begin_edit(self) except -1:
        """Take the write lock; release it with `unlock_write`."""
        if self.terrain is None:
            refuse_blank()
        lock_write(&self.lock)
        return 0

    cdef Point locate(self, Point point) noexcept:
        """The cell that holds a point. It may lie far outside, so it is not narrowed to ints."""
        cdef double x = point.x - self.frame.origin.x, y = point.y - self.frame.origin.y
        if is_hex(self.terrain.tiling):
            return hex_at(&self.hexagon, self.terrain.tiling, x, y)
        return Point(floor(x / self.frame.cell_size), floor(y / self.frame.cell_size))

    cdef Point center_of(self, Cell cell) noexcept:
        cdef Point center = Point((cell.x + 0.5) * self.frame.cell_size, (cell.y + 0.5) * self.frame.cell_size)
        if is_hex(self.terrain.tiling):
            center = hex_center(&self.hexagon, self.terrain.tiling, cell)
        return Point(self.frame.origin.x + center.x, self.frame.origin.y + center.y)

    cdef int refuse_cell(self, Point point, str name) except -1:
        if self.terrain is None:
            refuse_blank()
        if point.x != floor(point.x) or point.y != floor(point.y):
            raise InvalidValueError(
                f"{name} is a cell, which is whole numbers, not ({point.x}, {point.y}). "
                "Use cell_at(point) to find the cell of a point."
            )
        raise OutOfBoundsError(
            f"{name} ({int(point.x)}, {int(point.y)}) is outside the {self.columns}x{self.rows} grid. "
            "Cells are (x, y)."
        )

    cdef Cell nearest_free_cell(self, Cell home, double radius) except *:
        """Returns (-1, -1) if there is none within the radius."""
        cdef double least = radius * radius + 2 * TIE, gap
        cdef Destination destination = cell_destination(home.x, home.y)
        cdef Cell best = Cell(-1, -1)
        cdef Rings rings = rings_round(home, self.columns, self.rows)
        cdef Terrain terrain = begin_read(self)
        # Rows of hexagons are 0.866 apart, so no cell of a ring is nearer than this.
        while terrain.open_count and next_cell(&rings) and 0.7 * rings.ring * (rings.ring - 1) <= least:
            if not terrain.flags[at(terrain, rings.x, rings.y)] & WALL:
                gap = squared_distance_to(terrain, &destination, rings.x, rings.y)
                if gap < least - TIE:
                    best, least = Cell(rings.x, rings.y), gap
        end_read(self)
        return best

    @property
    def blank(self):
        """Whether the grid has no cells yet, as in a cycle that is being restored. See `saves.when_restored`."""
        return self.terrain is None

    @property
    def version(self):
        """It grows with each edit that changes the map."""
        version = begin_read(self).version
        end_read(self)
        return version

    @property
    def tiling(self):
        """The name of the diagonal rule, or of the layout of hexagons."""
        return TILING_NAMES[terrain_of(self).tiling]

    @property
    def costs(self):
        """A read-only `[y, x]` copy of the costs, with 0 where a cell is blocked."""
        cdef Terrain terrain = begin_read(self)
        try:
            cache = self.costs_cache
            if cache is None or cache[0] != terrain.version:
                costs = open_costs(terrain, ...)
                costs.flags.writeable = False
                self.costs_cache = cache = terrain.version, costs
            return cache[1].view()
        finally:
            end_read(self)

    def costs_in(self, window):
        """`costs[window]`, in time that does not grow with the rest of the map."""
        cdef Terrain terrain = begin_read(self)
        try:
            return open_costs(terrain, window)
        finally:
            end_read(self)

    def free_cell_near(self, cell, double reach):
        """The nearest open cell on this side of any seam, or None."""
        cdef Cell best = self.nearest_free_cell(Cell(cell[0], cell[1]), reach)
        return None if best.x < 0 else (best.x, best.y)

    @property
    def opaque(self):
        """Whether each cell blocks sight."""
        cdef Terrain terrain = begin_read(self)
        try:
            return cells_of(terrain, terrain.flags) & OPAQUE != 0
        finally:
            end_read(self)

    @property
    def closed_sides(self):
        """Each cell's closed sides: bits 0-3 for leaving by E, S, W, N, and bits 4-7 for entering.

        The array is empty if no open cell has any.
        """
        cdef Terrain terrain = begin_read(self)
        try:
            return cells_of(terrain, terrain.closed)[:None if terrain.passage_count else 0].copy()
        finally:
            end_read(self)


cdef int refuse_blank() except -1:
    raise StateError("This grid has no cells: its __init__ must call the base class's.")


cdef object cells_of(Terrain terrain, object plane):
    """A view of one of the terrain's arrays as `[y, x]`, without the border."""
    rows = np.asarray(plane)[:terrain.costs.shape[0]].reshape(terrain.height + 2, terrain.stride)
    return rows[1:terrain.height + 1, 1:terrain.width + 1]


cdef object open_costs(Terrain terrain, window):
    return cells_of(terrain, terrain.costs)[window] * (cells_of(terrain, terrain.flags)[window] & WALL == 0)


cdef list list_links(Terrain terrain):
    cdef Link link
    links = [
        ((link.start.x, link.start.y), (link.end.x, link.end.y), link.cost)
        for link in terrain.links.leaving.items[:terrain.links.leaving.count]
    ]
    return without_seams(terrain, links) if terrain.wrap else links


cdef list read_cells(Storage storage, object cells, str name):
    """One cell or an iterable of cells, each packed into an int."""
    cdef Cell cell
    cdef list result = []
    try:
        cells = list(cells)
    except TypeError:
        raise InvalidTypeError(f"{name} must be a cell or a collection of cells, not {cells!r}.") from None
    for pair in [cells] if cells and isinstance(cells[0], Real) else cells:
        read_cell(storage, pair, name, &cell)
        result.append(pack(cell.x, cell.y))
    return result
