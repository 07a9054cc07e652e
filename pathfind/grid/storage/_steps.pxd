# The eight steps between cells, and the geometry of square and hexagonal cells.
#
# A set of steps is a byte with bit `d` for direction `d`. Diagonal `4 + i` lies between the straight
# directions `i` and `(i + 1) % 4`, and the opposite of any `d` is `d ^ 2`.
#
# Hexagons are stored in offset coordinates, where their six neighbours are six of these eight.

from libc.stdint cimport int32_t
from libc.stdlib cimport abs

from pathfind.core._path cimport Cell


cdef extern from * nogil:
    """
    static const int PF_DX[8] = {1, 0, -1, 0, 1, -1, -1, 1};
    static const int PF_DY[8] = {0, 1, 0, -1, 1, 1, -1, -1};
    static const int PF_DIRECTIONS[3][3] = {{6, 3, 7}, {2, 8, 0}, {5, 1, 4}};
    """
    const int DX "PF_DX" [8]
    const int DY "PF_DY" [8]
    const int DIRECTIONS "PF_DIRECTIONS" [3][3]


cdef enum:
    EAST, SOUTH, WEST, NORTH, SOUTH_EAST, SOUTH_WEST, NORTH_WEST, NORTH_EAST
    NO_STEP  # where a search starts
    BY_LINK


cdef enum Tiling:  # which steps exist: the four diagonal rules, then the hexagonal layouts
    NEVER, CLEAR, ONE_SIDE, ALWAYS, ODD_ROWS, EVEN_ROWS, ODD_COLUMNS, EVEN_COLUMNS


cdef inline int sign(int value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline int direction_of(int dx, int dy) noexcept nogil:
    """The direction whose signs are those of (dx, dy), or NO_STEP for (0, 0)."""
    return DIRECTIONS[sign(dy) + 1][sign(dx) + 1]


cdef inline int32_t pack(int x, int y) noexcept nogil:
    """A cell as one queue item, from which x and y come back without a division."""
    return y << 16 | x


cdef inline Cell unpack(int32_t item) noexcept nogil:
    return Cell(item & 0xFFFF, item >> 16)


cdef inline bint same_cell(Cell a, Cell b) noexcept nogil:
    return a.x == b.x and a.y == b.y


cdef inline int step_back(Cell* cell, int arrival, const Cell* link_parents, Py_ssize_t parent_count) noexcept nogil:
    """Undo an arrival, and return it. `link_parents` holds pairs: a cell reached by link, and where from."""
    cdef Py_ssize_t i = parent_count - 2
    if arrival < NO_STEP:
        cell[0] = Cell(cell.x - DX[arrival], cell.y - DY[arrival])
    elif arrival == BY_LINK:
        while i >= 0 and not same_cell(link_parents[i], cell[0]):
            i -= 2
        if i < 0:  # memory ran out before the link's start was written down
            return NO_STEP
        cell[0] = link_parents[i + 1]
    return arrival


cdef inline bint is_hex(Tiling tiling) noexcept nogil:
    return tiling >= ODD_ROWS


cdef inline bint cuts_corners(Tiling tiling) noexcept nogil:
    return tiling == ONE_SIDE or tiling == ALWAYS


cdef inline int hex_shift(Tiling tiling, int line) noexcept nogil:
    """1 if this row (or column) of hexagons is pushed along by half a cell, else 0."""
    return (line ^ <int>tiling) & 1


cdef inline Cell to_axial(Tiling tiling, Cell cell) noexcept nogil:
    """Coordinates in which straight lines of hexagons are straight: (along the line, the line)."""
    if tiling >= ODD_COLUMNS:
        cell = Cell(cell.y, cell.x)
    return Cell(cell.x - ((cell.y + 1 - hex_shift(tiling, cell.y)) >> 1), cell.y)


cdef inline Cell from_axial(Tiling tiling, Cell axial) noexcept nogil:
    cdef int along = axial.x + ((axial.y + 1 - hex_shift(tiling, axial.y)) >> 1)
    return Cell(axial.y, along) if tiling >= ODD_COLUMNS else Cell(along, axial.y)


cdef inline int steps_apart(Tiling tiling, Cell a, Cell b) noexcept nogil:
    """The fewest steps between two cells on open ground."""
    if is_hex(tiling):
        a, b = to_axial(tiling, a), to_axial(tiling, b)
        return (abs(a.x - b.x) + abs(a.y - b.y) + abs(a.x - b.x + a.y - b.y)) >> 1
    if tiling == NEVER:
        return abs(a.x - b.x) + abs(a.y - b.y)
    return max(abs(a.x - b.x), abs(a.y - b.y))
