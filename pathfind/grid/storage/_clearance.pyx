"""ClearanceMap: the terrain eroded by one size of body, so that a search can treat the body as one cell."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._frame cimport is_one_cell
from pathfind.grid.storage._regions cimport new_regions
from pathfind.grid.storage._steps cimport CLEAR, EAST, SOUTH, cuts_corners
from pathfind.grid.storage._terrain cimport (
    BLOCKED, LINK_END, OTHER_COST, PASSAGE, TILE_SIDE, WALL, at, grown, has_thin_wall, new_terrain, tile_box, whole,
)


cdef ClearanceMap new_clearance_map(Terrain source, Size size, bint solid):
    """A solid body never cuts corners, and is said to be on its middle cell; a unit is on its first."""
    cdef ClearanceMap clearance = ClearanceMap.__new__(ClearanceMap)
    cdef bint stricter = solid and cuts_corners(source.tiling)
    clearance.source = clearance.terrain = source
    clearance.size, clearance.shift = size, Cell(size.width // 2, size.height // 2) if solid else Cell(0, 0)
    if stricter or not is_one_cell(size):
        clearance.terrain = new_terrain(
            source.width, source.height, CLEAR if stricter else source.tiling, source.diagonal_cost, source
        )
    clearance.regions = new_regions(clearance.terrain)
    return clearance


@cython.final
cdef class ClearanceMap:
    cdef int build(self, int rows) except -1:
        """Do the first `refresh`'s work for so many rows from the top. Hold the write lock."""
        rows = min(rows, self.source.height)
        if self.terrain is self.source or rows <= self.built:
            return 0
        if not self.built:
            self.eroded_version = self.source.version
        self.terrain.base_cost = self.source.base_cost
        erode(self, Box(0, self.built, self.source.width - 1, rows - 1))
        self.built = rows
        return self.regions.refresh()

    cdef int refresh(self) except -1:
        """Catch up with the source's edits. Hold the write lock."""
        cdef Py_ssize_t tile, stale = 0, tiles = self.source.tile_versions.shape[0]
        cdef int side = max(self.size.width, self.size.height)
        if self.terrain is not self.source:
            self.build(self.source.height)
            self.terrain.base_cost = self.source.base_cost
            for tile in range(tiles):
                stale += self.source.tile_versions[tile] > self.eroded_version
            if stale * (TILE_SIDE + 2 * side) ** 2 > tiles * TILE_SIDE * TILE_SIDE:
                erode(self, whole(self.source))
            else:
                for tile in range(tiles):
                    if self.source.tile_versions[tile] > self.eroded_version:
                        erode(self, grown(self.source, tile_box(self.source, tile), side - 1))
            self.terrain.least_cost = self.source.least_cost
        self.regions.refresh()
        self.version = self.eroded_version = self.source.version
        return 0


cdef inline void merge_row(uint8_t* into, const uint8_t* row, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        into[i] |= row[i]


cdef inline void block_row(uint8_t* marks, const uint8_t* source, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        marks[i] = source[i] & (OTHER_COST | LINK_END) | BLOCKED


cdef inline void open_row(uint8_t* marks, const uint8_t* blocks, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        marks[i] ^= 0 if blocks[i] & WALL else <uint8_t>BLOCKED


cdef void erode(ClearanceMap clearance, Box box) noexcept:
    """Block each cell of a box at which the mover would overlap a wall, and merge its cells' passages."""
    cdef Terrain source = clearance.source, terrain = clearance.terrain
    cdef Size size = clearance.size
    cdef Cell shift = clearance.shift
    cdef int x0 = max(box.x0, shift.x), x1 = min(box.x1, source.width - size.width + shift.x)
    cdef int count = x1 - x0 + 1, x, y, i
    cdef uint8_t* columns = &terrain.band[0]
    cdef uint8_t* blocks = columns + source.stride
    cdef Py_ssize_t index
    for y in range(box.y0, box.y1 + 1):
        index = at(source, box.x0, y)
        block_row(&terrain.marks[index], &source.marks[index], box.x1 - box.x0 + 1)
        memset(&terrain.closed[index], 0, box.x1 - box.x0 + 1)
        if count <= 0 or not shift.y <= y <= source.height - size.height + shift.y:
            continue
        memset(columns, 0, 2 * source.stride)
        for i in range(size.height):
            merge_row(columns, &source.flags[at(source, x0 - shift.x, y - shift.y + i)], count + size.width - 1)
        for i in range(size.width):
            merge_row(blocks, columns + i, count)
        index = at(source, x0, y)
        for x in range(count if source.passage_count else 0):
            if blocks[x] & (WALL | PASSAGE) == PASSAGE:
                if merge_passages(source, x0 + x - shift.x, y - shift.y, size, &terrain.closed[index + x]):
                    blocks[x] |= WALL
        open_row(&terrain.marks[index], blocks, count)
    terrain.update(box)


cdef bint merge_passages(Terrain source, int left, int top, Size size, uint8_t* closed) noexcept nogil:
    """Every cell of a mover must be able to take its step. Returns whether a thin wall runs through it."""
    cdef int x, y
    cdef Py_ssize_t index
    for y in range(size.height):
        for x in range(size.width):
            index = at(source, left + x, top + y)
            closed[0] |= source.closed[index]
            if x < size.width - 1 and has_thin_wall(source, index, EAST):
                return True
            if y < size.height - 1 and has_thin_wall(source, index, SOUTH):
                return True
    return False
