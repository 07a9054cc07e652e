# One search in progress: what A* and jump point search have in common.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from pathfind.core._path cimport Cell, Route
from pathfind.core._queue cimport Queue, queue_make_exact, queue_push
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
    MOST_FALL = 32  # and so it does if slack makes a key fall this many steps below the first bucket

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
    double slack  # the share by which the answer may cost more than the cheapest
    int64_t expanded, reopened
    int64_t max_nodes
    bint charges_scans  # to the budget of its slices, though not to `max_nodes`
    int64_t charged  # for them, in nodes
    Queue queue


cdef bint set_heuristic(
    SearchState* state, Terrain terrain, Metric metric, double scale, double diagonal
) noexcept nogil


cdef inline int note_link_parent(CellList* parents, const Link* link) except -1 nogil:
    """Write down that a link's end was reached from its start, for `step_back`."""
    add_cell(parents, link.end.x, link.end.y)
    return add_cell(parents, link.start.x, link.start.y)


cdef inline void reverse_links(Route* route) noexcept nogil:
    cdef Py_ssize_t i, last = route.link_count - 1
    for i in range(route.link_count >> 1):
        route.links[i], route.links[last - i] = route.links[last - i], route.links[i]


cdef inline bint must_pause(const SearchState* state, int nodes, int64_t stop) noexcept nogil:
    """A slice ends before the queue is touched, so that where slices end never changes a path."""
    return state.expanded + nodes > stop and stop < state.max_nodes


cdef inline int enqueue(SearchState* state, double cost, double rest, bint reopened, int32_t item) except -1 nogil:
    """Queue a node. Slack weights the estimate, as in weighted A*.

    No key is above 1 + slack times a bound on the routes through its node, so the answer keeps its promise.
    A reopened node gets that greatest key, so that it is seldom expanded again, and so does every node once a route
    is known. Until then, up to a tenth of slack is kept for the second half of the way (Chen and Sturtevant's
    pwXD), where a little saves the most nodes.
    """
    cdef double key = cost + rest
    if state.slack:
        if reopened or state.best < INFINITY:
            key += state.slack * key
        else:
            key += state.slack * rest + min(state.slack, 0.1) * min(cost, rest)
        if not state.queue.exact and key < state.queue.floor - MOST_FALL * state.heuristic.major:
            queue_make_exact(&state.queue)
    return queue_push(&state.queue, key, item)


cdef inline int note_reopening(SearchState* state) except -1 nogil:
    """Costs that differ by much less than a bucket can reopen nodes without end; sort exactly then."""
    state.reopened += 1
    if state.reopened > FREE_REOPENINGS + (state.expanded >> 1) and not state.queue.exact:
        queue_make_exact(&state.queue)
    return 0
