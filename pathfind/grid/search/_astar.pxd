cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from pathfind.core._path cimport Cell, Route
from pathfind.grid.search._dead_ends cimport DeadEnds
from pathfind.grid.search._state cimport BETTER, SearchState
from pathfind.grid.storage._regions cimport CellList
from pathfind.grid.storage._steps cimport DX, DY
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:  # the parts of a visit's tag
    ARRIVAL = 15
    QUEUED = 16
    EXPANDED = 32
    GOAL = 64
    BACKWARD = GOAL  # in a bidirectional search: reached from the goals
    HAS_EXTRA = 128
    NEAR_EXTRA = 256
    GENERATION_SHIFT = 9


cdef packed struct Visit:
    double cost
    uint32_t tag  # the generation above GENERATION_SHIFT, state bits, and the arrival in the low four


cdef struct ExtraCost:  # a cost added to one cell for one query
    int32_t cell  # packed
    double cost


cdef struct ExtraCosts:  # sorted by cell
    ExtraCost* items
    Py_ssize_t count, capacity


cdef class StepRule:
    cdef bint prices  # whether it replaces costs, or only forbids steps
    cdef double price(self, Cell start, Cell end, double cost, bint by_link) except -1 nogil


@cython.final
cdef class AStar:
    cdef Terrain terrain
    cdef DeadEnds dead_ends
    cdef Visit* visits
    cdef uint32_t generation
    cdef ExtraCosts extras
    cdef StepRule rule  # or None
    cdef bint prunes, runs_ahead, reopens, tracks_nearest, lists_cells
    cdef CellList link_parents  # pairs: a cell that was reached through a link, and the link's other end
    cdef CellList listed
    cdef Cell end  # the goal that was reached, or else the nearest cell so far
    cdef double end_gap
    cdef int begin(self, SearchState* state, bint exact) except -1 nogil
    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil
    cdef int goals_are_enclosed(self, const SearchState* state) except -1 nogil
    cdef bint was_seen(self, Cell cell) noexcept nogil
    cdef int trace(self, Route* route) except -1 nogil
    cdef double cost_of(self, const Route* route) noexcept nogil
    cdef int list_seen(self, CellList* cells) except -1 nogil


cdef double extra_at(const ExtraCosts* extras, Cell cell) noexcept nogil
cdef int new_generation(AStar search) except -1 nogil


cdef inline bint mostly_irregular(Terrain terrain) noexcept nogil:
    return 2 * terrain.irregular_count > terrain.open_count


cdef inline bint is_current(AStar search, uint32_t tag) noexcept nogil:
    return tag >= search.generation


cdef inline int improving_steps(AStar search, Py_ssize_t index, double paid, int first) noexcept nogil:
    """Which of four neighbours a step could improve. It has no branches, as they could not be predicted."""
    cdef const double* costs = &search.terrain.costs[0]
    cdef double length = search.terrain.lengths[first]
    cdef Py_ssize_t other, stride = search.terrain.stride
    cdef int steps = 0, direction
    for direction in range(first, first + 4):
        other = index + DY[direction] * stride + DX[direction]
        steps |= (
            (not is_current(search, search.visits[other].tag))
            | (paid + length * costs[other] < search.visits[other].cost)
        ) << direction
    return steps


cdef inline int dominated_diagonals(AStar search, Py_ssize_t index, double paid) noexcept nogil:
    """The diagonal steps to cells that a straight step from a side cell will reach for less.

    Most improvements of a queued cell are of this kind, so this nearly halves the queue's work.
    """
    cdef const double* costs = &search.terrain.costs[0]
    cdef const Visit* side
    cdef Py_ssize_t stride = search.terrain.stride
    cdef double surplus = (search.terrain.diagonal_cost - 1) * BETTER, bar
    cdef int steps = 0, direction
    paid *= BETTER
    for direction in range(4, 8):
        bar = paid + surplus * costs[index + DY[direction] * stride + DX[direction]]
        side = search.visits + index + DX[direction]
        steps |= (is_current(search, side.tag) & (side.cost < bar)) << direction
        side = search.visits + index + DY[direction] * stride
        steps |= (is_current(search, side.tag) & (side.cost < bar)) << direction
    return steps
