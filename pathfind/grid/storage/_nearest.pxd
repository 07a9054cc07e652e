# How near a cell is to the place that a partial path should end at.

from libc.math cimport fabs

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.grid.storage._seams cimport unwrapped
from pathfind.grid.storage._steps cimport EAST, NORTH, ODD_COLUMNS, ODD_ROWS, SOUTH, WEST, hex_shift
from pathfind.grid.storage._terrain cimport Terrain, at


cdef extern from *:
    const double TIE "1e-9"  # squared distances that differ by less are equal


cdef struct Destination:
    double x, y  # with whole numbers at the centres of cells
    bint off_center  # whether the mover may also stand off the centres: on its way to the next cell, or
    Point slack  # this far from a centre


cdef inline Destination cell_destination(int x, int y) noexcept nogil:
    return Destination(x, y, False, Point(0, 0))


cdef inline double squared_distance_to(Terrain terrain, const Destination* destination, int x, int y) noexcept nogil:
    """The square of the straight distance from an open cell to a destination."""
    cdef Cell cell
    if terrain.wrap:
        cell = unwrapped(terrain, Cell(x, y), Cell(<int>destination.x, <int>destination.y))
        x, y = cell.x, cell.y
    cdef double dx = destination.x - x, dy = destination.y - y
    if terrain.tiling >= ODD_COLUMNS:
        dy += 0.5 * (hex_shift(terrain.tiling, <int>destination.x) - hex_shift(terrain.tiling, x))
        return 0.75 * dx * dx + dy * dy
    if terrain.tiling >= ODD_ROWS:
        dx += 0.5 * (hex_shift(terrain.tiling, <int>destination.y) - hex_shift(terrain.tiling, y))
        return dx * dx + 0.75 * dy * dy
    if not destination.off_center:
        return dx * dx + dy * dy
    cdef int steps = terrain.steps[at(terrain, x, y)]
    cdef Point slack = destination.slack
    cdef double across = 0.5 if steps >> (EAST if dx > 0 else WEST) & 1 else slack.x
    cdef double down = 0.5 if steps >> (SOUTH if dy > 0 else NORTH) & 1 else slack.y
    return min(beyond(dx, across) + beyond(dy, slack.y), beyond(dx, slack.x) + beyond(dy, down))


cdef inline double beyond(double offset, double slack) noexcept nogil:
    cdef double rest = max(fabs(offset) - slack, 0.0)
    return rest * rest
