# How near a cell is to the place that a partial path should end at.

from libc.math cimport fabs

from pathfind.grid._steps cimport EAST, NORTH, ODD_COLUMNS, ODD_ROWS, SOUTH, WEST, hex_shift
from pathfind.grid._terrain cimport Terrain, at


cdef struct Aim:
    double x, y  # with whole numbers at the centres of cells
    bint roams  # whether the mover may also stand off the centres: on its way to the next cell, or
    double slack  # this far from a centre


cdef inline double squared_gap(Terrain terrain, const Aim* aim, int x, int y) noexcept nogil:
    """The square of the straight distance from an open cell to an aim."""
    cdef double dx = aim.x - x, dy = aim.y - y
    if terrain.tiling >= ODD_COLUMNS:
        dy += 0.5 * (hex_shift(terrain.tiling, <int>aim.x) - hex_shift(terrain.tiling, x))
        return 0.75 * dx * dx + dy * dy
    if terrain.tiling >= ODD_ROWS:
        dx += 0.5 * (hex_shift(terrain.tiling, <int>aim.y) - hex_shift(terrain.tiling, y))
        return dx * dx + 0.75 * dy * dy
    if not aim.roams:
        return dx * dx + dy * dy
    cdef int steps = terrain.steps[at(terrain, x, y)]
    cdef double across = 0.5 if steps >> (EAST if dx > 0 else WEST) & 1 else aim.slack
    cdef double down = 0.5 if steps >> (SOUTH if dy > 0 else NORTH) & 1 else aim.slack
    return min(beyond(dx, across) + beyond(dy, aim.slack), beyond(dx, aim.slack) + beyond(dy, down))


cdef inline double beyond(double offset, double slack) noexcept nogil:
    cdef double rest = max(fabs(offset) - slack, 0.0)
    return rest * rest
