"""Tiles: reads the grid, and notes which cells have changed."""

cimport cython

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.grid.storage._storage cimport begin_read, end_read
from pathfind.grid.storage._terrain cimport LINKED, WALL, Terrain, at, tile_box

import numpy as np

from pathfind.core.errors import InvalidValueError

MARKS = {"one_way": PLATFORM, "ladders": LADDER, "hazards": HAZARD}


@cython.final
cdef class Tiles:
    def __cinit__(self, Storage storage not None, bint flipped, marks):
        self.storage, self.flipped, self.marks, self.version = storage, flipped, marks, -1
        self.width, self.height = storage.columns, storage.rows
        cells = np.full((self.height + 2, self.width + 2), SOLID, np.uint8)
        cells[self.height + 1] = BARRIER
        self.cells = cells.ravel()
        self.runs = <Run*>allocate_zeroed(2 * cells.size, sizeof(Run))
        if self.runs == NULL:
            out_of_memory()
        for y in range(-1, self.height + 1):
            find_runs(self, y)

    def __dealloc__(self):
        release(self.runs)
        release(self.changed.items)

    cdef int read(self, bint everywhere) except -1:
        """Look at the grid's tiles that have been edited, or after a change of `marks` at all of them."""
        cdef Terrain terrain = begin_read(self.storage)
        cdef Py_ssize_t tile
        cdef Box box
        try:
            if terrain.passage_count:
                raise InvalidValueError(
                    "This grid has passages, and a Platformer knows only whole cells. Use one_way for platforms."
                )
            for tile in range(terrain.tile_versions.shape[0]):
                if everywhere or terrain.tile_versions[tile] > self.version:
                    reserve(&self.changed.items, &self.changed.capacity, self.changed.count + 1, sizeof(Box))
                    box = copy_cells(self, terrain, tile_box(terrain, tile))
                    self.changed.items[self.changed.count] = box
                    self.changed.count += box.x0 <= box.x1
            self.version = terrain.version
        finally:
            end_read(self.storage)
        cdef uint8_t[::1] stale = np.zeros(self.height, np.uint8)
        for box in self.changed.items[:self.changed.count]:
            stale[box.y0:box.y1 + 1] = True
        for tile in range(self.height):
            if stale[tile]:
                find_runs(self, tile)
        return 0


cdef Box copy_cells(Tiles tiles, Terrain terrain, Box box) noexcept:
    """Returns the bounds of those that differ."""
    cdef Box differ = Box(tiles.width, tiles.height, -1, -1)
    cdef int x, y, row, flags, bits
    for y in range(box.y0, box.y1 + 1):
        row = row_of(tiles, y)
        for x in range(box.x0, box.x1 + 1):
            flags, bits = terrain.flags[at(terrain, x, y)], tiles.marks[y, x]
            if flags & WALL:
                bits = SOLID | bits & HAZARD
            elif bits & LADDER and not (row and tiles.marks[row_of(tiles, row - 1), x] & LADDER):
                bits |= PLATFORM  # the top of a ladder
            if flags & LINKED:
                bits |= LINK_END
            if bits != cell_at(tiles, x, row):
                tiles.cells[index_of(tiles, x, row)] = bits
                differ = Box(min(differ.x0, x), min(differ.y0, row), max(differ.x1, x), max(differ.y1, row))
    return differ


cdef void find_runs(Tiles tiles, int y) noexcept:
    cdef int with_platforms, closed, first, x, each
    for with_platforms in range(2):
        closed, first = BARRIER | PLATFORM * with_platforms, -1
        for x in range(tiles.width + 2):
            if x > tiles.width or (cell_at(tiles, x, y) & closed == 0) != (cell_at(tiles, first, y) & closed == 0):
                for each in range(first, x):
                    tiles.runs[2 * index_of(tiles, each, y) + with_platforms] = Run(first, x - 1)
                first = x
