# The heuristic: a bound below the cost from a cell to the nearest goal.
#
# It is the distance to the nearest of a few cells, the anchors, plus the least cost from there.
# Goals are anchors, and so are the links that shorten the way. Landmarks or blocks, if any, raise the bound.

from libc.math cimport M_SQRT2, sqrt
from libc.stdint cimport int16_t, uint32_t
from libc.stdlib cimport abs

from pathfind.core._path cimport Cell
from pathfind.grid.storage._steps cimport Tiling, is_hex, steps_apart


cdef enum:
    GOAL_ANCHORS = 8
    LINK_ANCHORS = 8
    COLUMNS = 32  # landmark distances per cell: one cache line
    BLOCK_SHIFT = 2
    BLOCK = 1 << BLOCK_SHIFT  # steps along a block's side


cdef enum Metric:  # TIGHTEST is whichever bounds the map's own steps most closely
    TIGHTEST, MANHATTAN, EUCLIDEAN, OCTILE, CHEBYSHEV, ZERO


cdef struct Anchor:
    Cell cell
    double rest


cdef packed struct Corner:  # the north-west one of a block
    double distance  # a bound below the cost to the goal
    double cost  # of the block's cheapest open cell, or inf; 0 outside the map
    uint32_t stamp  # the search that `distance` belongs to


cdef struct Blocks:  # what `_abstract_search` has found
    const Corner* corners  # or NULL
    Py_ssize_t stride
    uint32_t generation
    double horizon  # no route from the start through a corner that it did not reach is cheaper
    Cell start


cdef struct Heuristic:
    double major, minor  # the price of each cell of the longer and of the shorter axis
    bint simple  # one goal on square cells, priced by `major` and `minor`
    bint euclidean
    Tiling tiling
    int count
    double ceiling  # stands in for the links that are not anchors
    Anchor anchors[GOAL_ANCHORS + LINK_ANCHORS]
    Blocks blocks
    const int16_t* table  # or NULL
    double quantum
    int16_t low[COLUMNS]  # a cell whose column lies outside low..high is at least that far from the goals
    int16_t high[COLUMNS]


cdef inline double diagonal_length(Metric metric) noexcept nogil:
    """What a named metric other than ZERO counts for a diagonal step."""
    return 2 if metric == MANHATTAN else 1 if metric == CHEBYSHEV else M_SQRT2


cdef inline double axis_bound(const Heuristic* heuristic, Cell a, Cell b) noexcept nogil:
    cdef int dx = abs(a.x - b.x), dy = abs(a.y - b.y)
    return heuristic.major * max(dx, dy) + heuristic.minor * min(dx, dy)


cdef inline double distance_bound(const Heuristic* heuristic, Cell a, Cell b) noexcept nogil:
    cdef double dx = a.x - b.x, dy = a.y - b.y
    if is_hex(heuristic.tiling):
        return heuristic.major * steps_apart(heuristic.tiling, a, b)
    if heuristic.euclidean:
        return heuristic.major * sqrt(dx * dx + dy * dy)
    return axis_bound(heuristic, a, b)


cdef inline double anchor_bound(const Heuristic* heuristic, Cell cell) noexcept nogil:
    cdef double least = heuristic.ceiling
    cdef int i
    for i in range(heuristic.count):
        least = min(least, distance_bound(heuristic, cell, heuristic.anchors[i].cell) + heuristic.anchors[i].rest)
    return max(least, 0.0)


cdef inline double landmark_bound(const Heuristic* heuristic, Py_ssize_t index) noexcept nogil:
    cdef const int16_t* columns = heuristic.table + index * COLUMNS
    cdef int16_t most = 0, above, below
    cdef int i
    for i in range(COLUMNS):
        above, below = columns[i] - heuristic.high[i], heuristic.low[i] - columns[i]
        above = above if above > below else below
        most = above if above > most else most
    return most * heuristic.quantum


cdef inline double corner_bound(const Heuristic* heuristic, int column, int row) noexcept nogil:
    cdef const Corner* corner = heuristic.blocks.corners + row * heuristic.blocks.stride + column
    if corner.stamp == heuristic.blocks.generation:
        return corner.distance
    return heuristic.blocks.horizon - axis_bound(heuristic, Cell(column * BLOCK, row * BLOCK), heuristic.blocks.start)


cdef inline double block_bound(const Heuristic* heuristic, Cell cell) noexcept nogil:
    """Interpolate a block's corners over two triangles, with whichever diagonal between them gives less."""
    cdef int column = cell.x >> BLOCK_SHIFT, row = cell.y >> BLOCK_SHIFT
    cdef int x = cell.x & (BLOCK - 1), y = cell.y & (BLOCK - 1)
    cdef double first = corner_bound(heuristic, column, row), east = corner_bound(heuristic, column + 1, row) - first
    cdef double south = corner_bound(heuristic, column, row + 1) - first
    cdef double twist = corner_bound(heuristic, column + 1, row + 1) - first - east - south
    return first + (x * east + y * south + min(twist * min(x, y), twist * max(x + y - BLOCK, 0))) * (1.0 / BLOCK)


cdef inline double remaining(const Heuristic* heuristic, Cell cell, Py_ssize_t index) noexcept nogil:
    cdef double bound
    if heuristic.simple:
        bound = axis_bound(heuristic, cell, heuristic.anchors[0].cell)
    else:
        bound = anchor_bound(heuristic, cell)
    if heuristic.table != NULL:
        bound = max(bound, landmark_bound(heuristic, index))
    elif heuristic.blocks.corners != NULL:
        bound = max(bound, block_bound(heuristic, cell))
    return bound
