# The six headings of a hexagon, numbered in order round it. Unlike steps, they go straight from line to line.
#
# Jump point search takes odd headings first, as it takes diagonals on squares, and scans along even ones.

from pathfind.core._path cimport Cell
from pathfind.grid.storage._steps cimport ODD_COLUMNS, Tiling, from_axial, hex_shift, to_axial


cdef extern from * nogil:
    """
    static const int PF_HEX_STEPS[2][2][6] = {
        {{0, 1, 5, 2, 6, 3}, {0, 4, 1, 2, 3, 7}}, {{1, 0, 7, 3, 6, 2}, {1, 4, 0, 3, 2, 5}}
    };
    """
    const int HEX_STEPS "PF_HEX_STEPS" [2][2][6]  # by whether the lines are columns, the line's shift, and heading


cdef inline const int* steps_by_heading(Tiling tiling, Cell cell) noexcept nogil:
    """The step that each heading takes from a cell."""
    cdef bint columns = tiling >= ODD_COLUMNS
    return HEX_STEPS[columns][hex_shift(tiling, cell.x if columns else cell.y)]


cdef inline Cell hex_ahead(Tiling tiling, Cell cell, int heading, int distance) noexcept nogil:
    cdef int dq = (heading == 0 or heading == 5) - (2 <= heading <= 3), dr = (1 <= heading <= 2) - (heading >= 4)
    cell = to_axial(tiling, cell)
    return from_axial(tiling, Cell(cell.x + distance * dq, cell.y + distance * dr))


cdef inline int headings_of(Tiling tiling, Cell cell, int steps) noexcept nogil:
    """A cell's set of steps as a set of headings."""
    cdef const int* directions = steps_by_heading(tiling, cell)
    cdef int heading, headings = 0
    for heading in range(6):
        headings |= (steps >> directions[heading] & 1) << heading
    return headings


cdef inline int turns_from(int allowed, int heading) noexcept nogil:
    """The allowed headings beside one that are worth taking: after an even one, only those round a wall."""
    cdef int ring = (allowed | allowed << 6) >> heading
    if not heading & 1:
        ring &= ~(ring >> 1 & 2 | ring << 1 & 32)
    ring = (ring & 34) << heading
    return (ring | ring >> 6) & 63


cdef inline Cell scan_place(Tiling tiling, Cell cell, int heading, int length) noexcept nogil:
    """A cell's bit and line among the lines that run along an even heading. The border counts.

    `length` is that of the grid's own lines, border included. Slanting lines wrap round, so as to take no more room.
    """
    cdef Cell axial = to_axial(tiling, cell)
    if heading == 0:
        return Cell((cell.y if tiling >= ODD_COLUMNS else cell.x) + 1, axial.y + 1)
    return Cell(axial.y + 1, <unsigned>(axial.x + (axial.y if heading == 2 else 0) + (length << 15)) % length)
