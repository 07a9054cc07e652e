from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Endpoint, Scratch
from pathfind.mesh.storage._surface cimport Surface


cdef struct Pricing:
    # What the rest of a way costs at least, where costs are unequal.
    double usual, least  # per length
    double saving  # the most that all cheap ground can take off the usual cost


cdef struct Search:
    const Surface* surface
    const Endpoint* goal
    bint has_goal  # false for a visibility query: the turns that one root sees are all that is wanted
    # The turn whose cones are being spread.
    int32_t root
    Point eye
    double cost
    # The best way to the goal so far.
    int32_t last_turn
    double best
    # For _weighted.pyx; otherwise 1 and NULL.
    double weight  # the cost per length round the root
    const Pricing* pricing


cdef int shortest_path(const Surface* surface, Scratch scratch, double most) except -1 nogil
cdef int path_towards(const Surface* surface, Scratch scratch, Point goal) except -1 nogil
cdef int path_to_frontier(const Surface* surface, Scratch scratch, double usual_cost) except -1 nogil
cdef int look_from_end(
    const Surface* surface, Scratch scratch, const Endpoint* end, const Endpoint* goal
) except -1 nogil
cdef int look_from_corner(const Surface* surface, Scratch scratch, int32_t corner) except -1 nogil

# The steps of the search, for _weighted.pyx.
cdef int expand_polygon(Search* search, Scratch scratch, int32_t polygon) except -1 nogil
cdef int expand_queued(Search* search, Scratch scratch, int32_t item) except -1 nogil
cdef int queue_new_cones(Search* search, Scratch scratch, Py_ssize_t first) except -1 nogil


cdef inline void use_root(Search* search, Scratch scratch, int32_t root) noexcept nogil:
    search.root, search.eye, search.cost = root, scratch.turns[root].at, scratch.turns[root].cost


cdef inline double estimate(const Pricing* pricing, double length) noexcept nogil:
    """The least cost of getting so much nearer to a place."""
    return max(pricing.least * length, pricing.usual * length - pricing.saving)
