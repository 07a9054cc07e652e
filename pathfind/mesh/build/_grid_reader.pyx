"""The only place where a mesh reads a grid. It holds the lock just long enough to copy what changed."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from pathfind.core._read cimport Point
from pathfind.grid.storage._frame cimport to_cells
from pathfind.grid.storage._storage cimport begin_read, end_read
from pathfind.grid.storage._terrain cimport WALL, Box, Terrain, at, is_open
from pathfind.mesh.build._lattice cimport new_cells, row_of
from pathfind.mesh.storage._surface cimport TILE

from pathfind.core.errors import InvalidTypeError, InvalidValueError
from pathfind.grid import Grid, HexGrid


@cython.final
cdef class GridReader:
    def __init__(self, grid, bint walls_only):
        if isinstance(grid, HexGrid):
            raise InvalidTypeError("A HexGrid has no NavMesh. Use its cell_path, or a Grid of squares.")
        if not isinstance(grid, Grid):
            raise InvalidTypeError(
                f"NavMesh takes a Grid, not {type(grid).__name__}. Use NavMesh(Grid(costs)) for an array, "
                "or NavMesh.from_polygons for shapes."
            )
        self.grid, self.walls_only, self.latest = grid, walls_only, {}
        self.storage = grid._cell_storage

    cdef int check(self) except -1:
        """Refuse a grid with rules that a mesh cannot follow."""
        cdef Terrain terrain = begin_read(self.storage)
        try:
            if not self.walls_only:
                check_rules(terrain, 0, 0)
        finally:
            end_read(self.storage)
        return 0

    cdef int64_t version(self) noexcept:
        return self.storage.terrain.version

    cdef bint changed_since(self, int64_t version, WorldBox box) noexcept:
        """It takes no lock: a stamp that another thread is writing counts at the next version."""
        cdef Point low = to_cells(&self.storage.frame, Point(box.x0, box.y0))
        cdef Point high = to_cells(&self.storage.frame, Point(box.x1, box.y1))
        cdef double width = self.storage.columns, height = self.storage.rows
        return self.storage.terrain.changed_since(version, Box(
            <int>min(max(low.x, 0.0), width - 1), <int>min(max(low.y, 0.0), height - 1),
            <int>min(max(high.x, 0.0), width - 1), <int>min(max(high.y, 0.0), height - 1),
        ))

    cdef int64_t links_version(self) noexcept:
        return 0 if self.walls_only else self.storage.terrain.links.version

    cdef list links(self):
        """The start, end and crossing of each of the grid's links, in world units."""
        cdef list rows = []
        for start, end, cost in [] if self.walls_only else self.grid.links:
            crossing = self.grid._link_table.crossing(start, end)._replace(cost=cost * self.storage.frame.cell_size)
            rows.append((self.grid.cell_center(start), self.grid.cell_center(end), crossing))
        return rows

    cdef OpenCells blank(self, OpenCells like):
        cdef Storage storage = self.storage
        return new_cells(storage.columns, storage.rows, storage.frame.origin, storage.frame.cell_size, like)

    cdef OpenCells read(self):
        cdef int64_t known, version
        cdef OpenCells before, cells
        known, before = self.latest.get(None, (0, None))
        if before is not None and known == self.version():
            return before
        cells = self.blank(before)
        cdef Terrain terrain = begin_read(self.storage)
        try:
            if not self.walls_only:
                cells.cost = check_rules(terrain, 0 if before is None else before.cost, known)
            version = terrain.version
            copy_cells(terrain, cells, before, known)
        finally:
            end_read(self.storage)
        self.latest[None] = (version, cells)
        return cells


cdef bint is_blank_grid(object grid) except -1:
    return isinstance(grid, Grid) and grid._cell_storage.blank


cdef double check_rules(Terrain terrain, double cost, int64_t known) except -1:
    """Returns the cost that all open cells have, or 0 if that is plain. `cost` was that at version `known`."""
    cdef str rule = "unequal costs"
    if terrain.passage_count:
        rule = "passages"
    elif not terrain.uneven_count:
        return 0
    elif terrain.uneven_count == terrain.open_count:
        cost = (cost and common_cost(terrain, cost, known)) or common_cost(terrain, 0, 0)
        if cost:
            return cost
    raise InvalidValueError(
        f"This grid has {rule}, and a NavMesh knows only walls. Use grid.path, which honours them, or "
        "NavMesh(grid, walls_only=True) to ignore them."
    )


cdef inline Box tile_box(Terrain terrain, int left, int top) noexcept:
    return Box(left, top, min(left + TILE, terrain.width) - 1, min(top + TILE, terrain.height) - 1)


cdef double common_cost(Terrain terrain, double cost, int64_t known) noexcept:
    """0 if costs differ. Given a cost, it looks only at the tiles that have changed since."""
    cdef bint everywhere = cost == 0
    cdef int left, top, x, y
    cdef Box box
    for top in range(0, terrain.height, TILE):
        for left in range(0, terrain.width, TILE):
            box = tile_box(terrain, left, top)
            if not (everywhere or terrain.changed_since(known, box)):
                continue
            for y in range(top, box.y1 + 1):
                for x in range(left, box.x1 + 1):
                    if is_open(terrain, x, y):
                        if cost != 0 and terrain.costs[at(terrain, x, y)] != cost:
                            return 0
                        cost = terrain.costs[at(terrain, x, y)]
    return cost


cdef inline uint64_t open_bits(const uint8_t* flags, int count) noexcept:
    cdef uint64_t word = 0
    cdef int i
    for i in range(count):
        word |= <uint64_t>(not flags[i] & WALL) << i
    return word


cdef int copy_cells(Terrain terrain, OpenCells cells, OpenCells before, int64_t known) except -1:
    cdef int left, top, y
    cdef Box box
    for top in range(0, terrain.height, TILE):
        if not (before is None or terrain.changed_since(known, Box(0, top, terrain.width, top + TILE - 1))):
            continue
        cells.own_band(top // TILE)
        for left in range(0, terrain.width, TILE):
            box = tile_box(terrain, left, top)
            if before is None or terrain.changed_since(known, box):
                for y in range(top, box.y1 + 1):
                    row_of(cells, y)[left // TILE] = open_bits(
                        &terrain.flags[at(terrain, left, y)], box.x1 + 1 - left
                    )
    return 0
