from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t

from pathfind.core._plane cimport cross, minus, squared_distance
from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Cone, Endpoint, Scratch, Target, Targets
from pathfind.mesh.storage._links cimport LinkIndex, may_join
from pathfind.mesh.storage._surface cimport NONE, Surface, l1_norm


cdef enum:
    CLOSED = -2  # as the `turn` of a mark or sample: the place takes no other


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
    # For that and _linked.pyx; otherwise NULL.
    const Targets* targets
    const LinkIndex* links


cdef int shortest_path(const Surface* surface, Scratch scratch, double most) except -1 nogil
cdef int32_t nearest_turn(Scratch scratch, Point goal) noexcept nogil
cdef int path_towards(const Surface* surface, Scratch scratch, Point goal) except -1 nogil
cdef int path_to_frontier(const Surface* surface, Scratch scratch, double usual_cost) except -1 nogil
cdef int look_from_end(
    const Surface* surface, Scratch scratch, const Endpoint* end, const Endpoint* goal
) except -1 nogil
cdef int look_from_corner(const Surface* surface, Scratch scratch, int32_t corner) except -1 nogil
cdef int cones_from_corner(const Surface* surface, Scratch scratch, int32_t corner, bint leftwards) except -1 nogil

# The steps of the search, for _weighted.pyx and _linked.pyx.
cdef int expand_polygon(Search* search, Scratch scratch, int32_t polygon) except -1 nogil
cdef int expand_queued(Search* search, Scratch scratch, int32_t item) except -1 nogil
cdef int queue_new_cones(Search* search, Scratch scratch, Py_ssize_t first) except -1 nogil


cdef inline void use_root(Search* search, Scratch scratch, int32_t root) noexcept nogil:
    search.root, search.eye, search.cost = root, scratch.turns[root].at, scratch.turns[root].cost


cdef inline bint covers(const Search* search, const Cone* cone, Point point) noexcept nogil:
    """Whether a point lies between the sides of one of the root's cones."""
    cdef Point ray = minus(point, search.eye)
    return (
        cross(cone.right, ray) >= -search.surface.epsilon * l1_norm(cone.right)
        and cross(ray, cone.left) >= -search.surface.epsilon * l1_norm(cone.left)
    )


cdef inline double estimate(const Pricing* pricing, double length) noexcept nogil:
    """The least cost of getting so much nearer to a place."""
    return max(pricing.least * length, pricing.usual * length - pricing.saving)


cdef inline double by_targets(const Targets* targets, Point point, int32_t region) noexcept nogil:
    """The least length from a point to the goal."""
    cdef double least = targets.radius, slack, squared
    cdef const Target* target
    cdef Py_ssize_t i
    for i in range(targets.count - 1, -1, -1):  # the later are the nearer, and rule out more of the others
        target = &targets.items[i]
        slack, squared = least - target.rest, squared_distance(point, target.at)
        if squared < slack * fabs(slack) and may_join(region, target.region):
            least = target.rest + sqrt(squared)
    return least


cdef inline double estimate_past_patches(const Pricing* pricing, double length, double outside) noexcept nogil:
    """The same as `estimate`, given too how much of the way must lie outside cheap ground."""
    return max(estimate(pricing, length), pricing.least * length + (pricing.usual - pricing.least) * outside)


cdef inline double estimate_from(const Search* search, Point point) noexcept nogil:
    """The least cost from a point to the goal, where costs are unequal."""
    cdef double outside = 0 if search.targets == NULL else by_targets(search.targets, point, NONE)
    return estimate_past_patches(search.pricing, sqrt(squared_distance(point, search.goal.at)), outside)
