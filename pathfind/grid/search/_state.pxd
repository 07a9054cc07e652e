# One search in progress: what A* and jump point search have in common.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from pathfind.core._path cimport Cell
from pathfind.core._queue cimport Queue, queue_make_exact
from pathfind.grid.search._heuristic cimport Heuristic, Metric
from pathfind.grid.storage._nearest cimport Destination
from pathfind.grid.storage._regions cimport CellList, add_cell
from pathfind.grid.storage._terrain cimport Link, Terrain


cdef extern from *:
    # A cost counts as better only when it is below this share of another. Sums of the same steps in another
    # order differ by rounding, and would otherwise be expanded again.
    const double BETTER "(1 - 1e-12)"


cdef enum:
    WAVE = 32  # a wave is the nodes of one bucket that are expanded together; this is the most
    FREE_REOPENINGS = 1024  # beyond these and half the expansions, the open list becomes a heap

# For each set of steps: its directions, a byte each, and how many there are.
cdef uint8_t LISTED[256][8]
cdef uint8_t COUNTS[256]


cdef inline int list_steps(uint8_t* offers, int place, int steps) noexcept nogil:
    """Write `8 * place + direction` for each step, with no branch, and return how many. It writes 8 bytes."""
    cdef uint64_t listed
    memcpy(&listed, LISTED[steps], 8)
    listed += <uint64_t>0x0808080808080808 * place
    memcpy(offers, &listed, 8)
    return COUNTS[steps]


cdef struct SearchState:
    Cell start
    CellList goals
    Destination destination
    Heuristic heuristic
    double best  # the cost of the best route so far; nothing dearer is expanded
    int64_t expanded, reopened
    int64_t max_nodes
    Queue queue


cdef bint set_heuristic(
    SearchState* state, Terrain terrain, Metric metric, double scale, double diagonal
) noexcept nogil


cdef inline int note_link_parent(CellList* parents, const Link* link) except -1 nogil:
    """Write down that a link's end was reached from its start, for `step_back`."""
    add_cell(parents, link.end.x, link.end.y)
    return add_cell(parents, link.start.x, link.start.y)


cdef inline bint must_pause(const SearchState* state, int nodes, int64_t stop) noexcept nogil:
    """A slice ends before the queue is touched, so that where slices end never changes a path."""
    return state.expanded + nodes > stop and stop < state.max_nodes


cdef inline int note_reopening(SearchState* state) except -1 nogil:
    """Costs that differ by much less than a bucket can reopen nodes without end; sort exactly then."""
    state.reopened += 1
    if state.reopened > FREE_REOPENINGS + (state.expanded >> 1) and not state.queue.exact:
        queue_make_exact(&state.queue)
    return 0
