"""The only place where a mesh reads a grid. It holds the lock just long enough to copy what changed."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from pathfind.grid._store cimport begin_look, end_read
from pathfind.grid._terrain cimport WALL, Box, Terrain, at, is_open
from pathfind.mesh._lattice cimport TILE, blank_cells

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
        cdef Terrain terrain = begin_look(self.grid)
        try:
            if not walls_only:
                check_rules(terrain)
        finally:
            end_read(self.grid)

    cdef int64_t version(self) noexcept:
        return self.grid.terrain.version

    cdef Cells blank(self):
        cdef Store grid = self.grid
        return blank_cells(grid.columns, grid.rows, grid.frame.origin, grid.frame.cell_size)

    cdef Cells read(self):
        cdef int64_t known, version
        cdef Cells before, cells
        known, before = self.latest.get(None, (0, None))
        if before is not None and known == self.version():
            return before
        cells = self.blank()
        cdef Terrain terrain = begin_look(self.grid)
        try:
            if not self.walls_only:
                check_rules(terrain)
            version = terrain.version
            copy_cells(terrain, cells, before, known)
        finally:
            end_read(self.grid)
        self.latest[None] = (version, cells)
        return cells


cdef int check_rules(Terrain terrain) except -1:
    cdef str rule
    if terrain.gated_count:
        rule = "passages"
    elif terrain.links.leaving.count:
        rule = "links"
    elif terrain.uneven_count and not (terrain.uneven_count == terrain.open_count and costs_agree(terrain)):
        rule = "unequal costs"
    else:
        return 0
    raise InvalidValueError(
        f"This grid has {rule}, and a NavMesh knows only walls. Use grid.path, which honours them, or "
        "NavMesh(grid, walls_only=True) to ignore them."
    )


cdef bint costs_agree(Terrain terrain) noexcept:
    cdef double cost = 0
    cdef int x, y
    for y in range(terrain.height):
        for x in range(terrain.width):
            if is_open(terrain, x, y):
                if cost != 0 and terrain.costs[at(terrain, x, y)] != cost:
                    return False
                cost = terrain.costs[at(terrain, x, y)]
    return True


cdef inline uint64_t open_bits(const uint8_t* flags, int count) noexcept:
    cdef uint64_t word = 0
    cdef int i
    for i in range(count):
        word |= <uint64_t>(not flags[i] & WALL) << i
    return word


cdef void copy_cells(Terrain terrain, Cells cells, Cells before, int64_t known) noexcept:
    cdef int row, column, left, top, y
    cdef Box box
    if before is not None:
        memcpy(cells.words, before.words, cells.stride * cells.height * sizeof(uint64_t))
    for row in range((terrain.height + TILE - 1) // TILE):
        for column in range(cells.stride):
            left, top = column * TILE, row * TILE
            box = Box(left, top, min(left + TILE, terrain.width) - 1, min(top + TILE, terrain.height) - 1)
            if before is None or terrain.changed_since(known, box):
                for y in range(top, box.y1 + 1):
                    cells.words[y * cells.stride + column] = open_bits(
                        &terrain.flags[at(terrain, left, y)], box.x1 + 1 - left
                    )
