# The heuristic: a bound below the cost from a cell to the nearest goal.
#
# It is the distance to the nearest of a few anchors, each with the least that remains to pay from there.
# Goals are anchors, and so are the links that shorten the way. Landmarks, if any, raise the bound.

from libc.math cimport sqrt
from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from pathfind.core._path cimport Cell
from pathfind.grid._steps cimport Tiling, is_hex, steps_apart


cdef enum:
    GOAL_ANCHORS = 8
    LINK_ANCHORS = 8
    COLUMNS = 32  # landmark distances per cell: one cache line


cdef enum Heuristic:  # after TIGHTEST, in the order of `heuristics.NAMES`
    TIGHTEST, MANHATTAN, EUCLIDEAN, OCTILE, CHEBYSHEV, ZERO


cdef struct Anchor:
    Cell cell
    double rest


cdef struct Estimate:
    double major, minor  # the price of each cell of the longer and of the shorter axis
    bint simple  # one goal on square cells, priced by `major` and `minor`
    bint euclidean
    Tiling tiling
    int count
    double ceiling  # stands in for the links that are not anchors
    Anchor anchors[GOAL_ANCHORS + LINK_ANCHORS]
    const int16_t* table  # or NULL
    double quantum
    int16_t low[COLUMNS]  # a cell whose column lies outside low..high is at least that far from the goals
    int16_t high[COLUMNS]


cdef inline double axis_bound(const Estimate* estimate, Cell a, Cell b) noexcept nogil:
    cdef int dx = abs(a.x - b.x), dy = abs(a.y - b.y)
    return estimate.major * max(dx, dy) + estimate.minor * min(dx, dy)


cdef inline double distance_bound(const Estimate* estimate, Cell a, Cell b) noexcept nogil:
    cdef double dx = a.x - b.x, dy = a.y - b.y
    if is_hex(estimate.tiling):
        return estimate.major * steps_apart(estimate.tiling, a, b)
    if estimate.euclidean:
        return estimate.major * sqrt(dx * dx + dy * dy)
    return axis_bound(estimate, a, b)


cdef inline double anchor_bound(const Estimate* estimate, Cell cell) noexcept nogil:
    cdef double least = estimate.ceiling
    cdef int i
    for i in range(estimate.count):
        least = min(least, distance_bound(estimate, cell, estimate.anchors[i].cell) + estimate.anchors[i].rest)
    return max(least, 0.0)


cdef inline double landmark_bound(const Estimate* estimate, Py_ssize_t index) noexcept nogil:
    cdef const int16_t* columns = estimate.table + index * COLUMNS
    cdef int16_t most = 0, above, below
    cdef int i
    for i in range(COLUMNS):
        above, below = columns[i] - estimate.high[i], estimate.low[i] - columns[i]
        above = above if above > below else below
        most = above if above > most else most
    return most * estimate.quantum


cdef inline double remaining(const Estimate* estimate, Cell cell, Py_ssize_t index) noexcept nogil:
    cdef double bound
    if estimate.simple:
        bound = axis_bound(estimate, cell, estimate.anchors[0].cell)
    else:
        bound = anchor_bound(estimate, cell)
    if estimate.table != NULL:
        bound = max(bound, landmark_bound(estimate, index))
    return bound
