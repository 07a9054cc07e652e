# What each cell is to a body under gravity. It is a copy of the grid's walls, so an edit can be found by comparing.

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t

from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._storage cimport Storage


cdef enum:  # the bits of a cell
    SOLID = 1
    HAZARD = 2
    PLATFORM = 4  # one-way: only a body that comes from above lands on it
    LADDER = 8
    LINK_END = 16
    BARRIER = SOLID | HAZARD
    FLOOR = SOLID | PLATFORM


cdef struct Run:  # the cells in a row round one cell that are all open, or all closed
    int16_t first, last


cdef struct BoxList:
    Box* items
    Py_ssize_t count, capacity


@cython.final
cdef class Tiles:
    cdef Storage storage
    cdef int width, height
    cdef bint flipped  # row 0 here is the grid's last
    cdef int64_t version  # of the grid, as last read
    cdef uint8_t[:, ::1] marks  # what the game has said of each cell
    # These have a border, which is solid. Below the last row it is a hazard too.
    cdef uint8_t[::1] cells
    cdef Run* runs  # for each cell: between barriers, and then between barriers and platforms
    cdef BoxList changed  # until the caller empties it

    cdef int read(self, bint everywhere) except -1


cdef inline Py_ssize_t index_of(Tiles tiles, int x, int y) noexcept nogil:
    return <Py_ssize_t>(y + 1) * (tiles.width + 2) + x + 1


cdef inline int cell_at(Tiles tiles, int x, int y) noexcept nogil:
    """x and y may each be one outside the grid."""
    return tiles.cells[index_of(tiles, x, y)]


cdef inline int cells_in(Tiles tiles, int left, int top, int right, int bottom) noexcept nogil:
    """The bits of all the cells in a block."""
    cdef int x, y, bits = 0
    for y in range(max(top, -1), min(bottom, tiles.height) + 1):
        for x in range(max(left, -1), min(right, tiles.width) + 1):
            bits |= cell_at(tiles, x, y)
    return bits


cdef inline int row_of(Tiles tiles, int y) noexcept nogil:
    """From the grid's row to the one here, or back."""
    return tiles.height - 1 - y if tiles.flipped else y
