"""ClearanceMap: the terrain eroded by one size of body, so that a search can treat the body as one cell.

It is made tile by tile, as searches ask for areas of it.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

from pathfind.grid.storage._frame cimport is_one_cell
from pathfind.grid.storage._regions cimport new_regions
from pathfind.grid.storage._steps cimport CLEAR, EAST, SOUTH, cuts_corners
from pathfind.grid.storage._terrain cimport (
    BLOCKED, LINK_END, OPAQUE, OTHER_COST, PASSAGE, TILE_SIDE, WALL, Link, LinkList, at, has_thin_wall, new_terrain,
    tile_box, whole,
)

import numpy as np

cdef Py_ssize_t CHUNK = 1 << 14  # flags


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
        clearance.missing = source.tile_versions.shape[0]
        clearance.made = np.zeros(clearance.missing, np.uint8)
        clearance.walled = np.zeros(source.flags.shape[0] // CHUNK + 1, np.uint8)
    clearance.regions = new_regions(clearance.terrain)
    return clearance


@cython.final
cdef class ClearanceMap:
    cdef int refresh(self, Box area) except -1:
        """Catch up with the source's edits, and erode what is missing of an area. Hold the write lock."""
        if self.terrain is not self.source:
            self.terrain.base_cost = self.source.base_cost
            follow_edits(self)
            add_tiles(self, grown(self.source, area, 0) if is_large(self.source) else whole(self.source))
            wall_links(self)
            copy_totals(self.terrain, self.source)
        self.regions.refresh()
        self.version = self.source.version
        return 0


cdef void follow_edits(ClearanceMap clearance) noexcept:
    cdef Terrain source = clearance.source
    cdef Py_ssize_t tile, stale = 0, tiles = source.tile_versions.shape[0]
    cdef int side = max(clearance.size.width, clearance.size.height)
    for tile in range(tiles):
        stale += source.tile_versions[tile] > clearance.version
    if stale * (TILE_SIDE + 2 * side) ** 2 > (tiles - clearance.missing) * TILE_SIDE * TILE_SIDE:
        memset(&clearance.made[0], 0, tiles)  # it is quicker to start again
        clearance.missing = tiles
        return
    for tile in range(tiles):
        if source.tile_versions[tile] > clearance.version:
            erode(clearance, grown(source, tile_box(source, tile), side - 1))


cdef void add_tiles(ClearanceMap clearance, Box area) noexcept:
    """Erode each run of missing tiles in a row."""
    cdef Py_ssize_t row, first, tile, stop
    cdef Box left, right
    for row in range(area.y0 >> TILE_SHIFT, (area.y1 >> TILE_SHIFT) + 1 if clearance.missing else 0):
        first = tile = row * clearance.source.tiles_across + (area.x0 >> TILE_SHIFT)
        stop = row * clearance.source.tiles_across + (area.x1 >> TILE_SHIFT) + 1
        while first < stop:
            while tile < stop and not clearance.made[tile]:
                clearance.made[tile] = True
                tile += 1
            if tile > first:
                left, right = tile_box(clearance.source, first), tile_box(clearance.source, tile - 1)
                erode(clearance, Box(left.x0, left.y0, right.x1, right.y1))
                clearance.missing -= tile - first
            first = tile = tile + 1


cdef void copy_totals(Terrain terrain, Terrain source) noexcept:
    """Searches choose their methods by these, so they must not depend on how much has been eroded.

    The count of jump points stays the terrain's own, as erosion can change it greatly. Short queries do not use it.
    """
    terrain.least_cost, terrain.open_count = source.least_cost, source.open_count
    terrain.uneven_count, terrain.passage_count = source.uneven_count, source.passage_count
    terrain.irregular_count, terrain.spare_count = source.irregular_count, source.spare_count


cdef void make_walls(ClearanceMap clearance, Py_ssize_t first, Py_ssize_t last) noexcept:
    """Make walls of the untouched cells in a range of indices. Until then they would read as open."""
    cdef Py_ssize_t chunk, size = clearance.terrain.flags.shape[0]
    for chunk in range(first // CHUNK, last // CHUNK + 1):
        if not clearance.walled[chunk]:
            clearance.walled[chunk] = True
            memset(&clearance.terrain.flags[chunk * CHUNK], WALL | OPAQUE, min(size - chunk * CHUNK, CHUNK))


cdef void wall_links(ClearanceMap clearance) noexcept:
    cdef const LinkList* links = &clearance.source.links.leaving
    cdef Link link
    cdef Py_ssize_t index
    for link in links.items[:links.count if clearance.missing else 0]:
        for index in at(clearance.source, link.start.x, link.start.y), at(clearance.source, link.end.x, link.end.y):
            make_walls(clearance, index, index)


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
    cdef Box rows = grown(source, box, 2 * TILE_SIDE)  # masks and regions read those beside it, and past their ends
    make_walls(clearance, at(source, -1, rows.y0 - 1), at(source, source.width, rows.y1 + 1) + 64)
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
