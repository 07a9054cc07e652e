"""The only place where a mesh reads a grid. It holds the lock just long enough to copy what changed."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from pathfind.core._read cimport Point
from pathfind.grid.storage._frame cimport to_cells
from pathfind.grid.storage._storage cimport begin_read, end_read
from pathfind.grid.storage._terrain cimport UNEVEN, WALL, Box, Terrain, at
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
                check_rules(terrain)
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
                check_rules(terrain)
                copy_costs(terrain, cells, before, known)
            version = terrain.version
            copy_cells(terrain, cells, before, known)
        finally:
            end_read(self.storage)
        self.latest[None] = (version, cells)
        return cells


cdef bint is_blank_grid(object grid) except -1:
    return isinstance(grid, Grid) and grid._cell_storage.blank


cdef int check_rules(Terrain terrain) except -1:
    if terrain.passage_count:
        raise InvalidValueError(
            "This grid has passages, which a NavMesh cannot follow. Use grid.path, which honours them, or "
            "NavMesh(grid, walls_only=True) to ignore them."
        )
    return 0


cdef inline Box tile_box(Terrain terrain, int left, int top) noexcept:
    return Box(left, top, min(left + TILE, terrain.width) - 1, min(top + TILE, terrain.height) - 1)


cdef bytes costs_in(Terrain terrain, Box box):
    """A tile's costs, with the usual one under walls. None if no open cell has another."""
    cdef double costs[TILE * TILE]
    cdef bint varies = False
    cdef int x, y
    for x in range(TILE * TILE):
        costs[x] = terrain.base_cost
    for y in range(box.y0, box.y1 + 1):
        for x in range(box.x0, box.x1 + 1):
            if terrain.flags[at(terrain, x, y)] & UNEVEN:
                costs[(y - box.y0) * TILE + x - box.x0], varies = terrain.costs[at(terrain, x, y)], True
    return (<char*>costs)[:sizeof(costs)] if varies else None


cdef int copy_costs(Terrain terrain, OpenCells cells, OpenCells before, int64_t known) except -1:
    cdef bint anew = before is None or before.usual_cost != terrain.base_cost
    cdef int left, top
    cells.usual_cost = terrain.base_cost
    if not terrain.uneven_count:
        return 0
    if not anew:
        cells.costs = before.costs.copy()
    for top in range(0, terrain.height, TILE):
        for left in range(0, terrain.width, TILE):
            if anew or terrain.changed_since(known, tile_box(terrain, left, top)):
                key = left // TILE, top // TILE
                cells.costs[key] = costs_in(terrain, tile_box(terrain, left, top))
                if cells.costs[key] is None:
                    del cells.costs[key]
    return 0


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
