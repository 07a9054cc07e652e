"""Sets up a search's heuristic for its goals and the map's links."""

from libc.math cimport INFINITY

from pathfind.grid._estimate cimport (
    EUCLIDEAN, GOAL_ANCHORS, LINK_ANCHORS, MANHATTAN, OCTILE, TIGHTEST, ZERO, Anchor, anchor_bound,
    distance_bound,
)
from pathfind.grid._steps cimport NEVER, is_hex
from pathfind.grid._terrain cimport Link, LinkList, link_works


cdef bint aim_estimate(
    Quest* quest, Terrain terrain, Heuristic heuristic, double scale, double diagonal
) noexcept nogil:
    """Returns whether the estimate is a true bound. `scale` is the least cost of a cell."""
    cdef Estimate* estimate = &quest.estimate
    cdef double straight = 1 if terrain.tiling == NEVER else min(diagonal, 1.0)
    cdef double across = 2 if terrain.tiling == NEVER else min(diagonal, 2.0)
    cdef double major = 1, both = 1  # the price of a straight and of a diagonal step
    if heuristic == TIGHTEST:
        major, both = straight, across
    elif heuristic == MANHATTAN:
        both = 2
    elif heuristic == EUCLIDEAN or heuristic == OCTILE:
        both = 1.4142135623730951
    elif heuristic == ZERO:
        major = both = 0
    scale *= 1 + 1e-9  # of equal totals, the one nearer the goal goes first
    estimate.major, estimate.minor = major * scale, (both - major) * scale
    estimate.euclidean, estimate.tiling = heuristic == EUCLIDEAN, terrain.tiling
    estimate.table = NULL
    estimate.ceiling = INFINITY
    anchor_goals(estimate, &quest.goals)
    if terrain.links.leaving.count:
        anchor_links(estimate, terrain)
    estimate.simple = (
        estimate.count == 1 and estimate.anchors[0].rest == 0 and estimate.ceiling == INFINITY
        and not estimate.euclidean and not is_hex(terrain.tiling)
    )
    return is_hex(terrain.tiling) or (major <= straight and both <= across)


cdef inline void anchor_goals(Estimate* estimate, const CellList* goals) noexcept nogil:
    cdef Py_ssize_t i
    cdef double spread = 0
    if goals.count == 0:
        estimate.count = 0
        estimate.ceiling = 0
    elif goals.count <= GOAL_ANCHORS:
        estimate.count = <int>goals.count
        for i in range(goals.count):
            estimate.anchors[i] = Anchor(goals.items[i], 0)
    else:
        for i in range(goals.count):
            spread = max(spread, distance_bound(estimate, goals.items[0], goals.items[i]))
        estimate.count = 1
        estimate.anchors[0] = Anchor(goals.items[0], -spread)


cdef void anchor_links(Estimate* estimate, Terrain terrain) noexcept nogil:
    """Dijkstra's algorithm over the links, back from the goals, for as long as anchors last."""
    cdef const LinkList* links = &terrain.links.leaving
    cdef int room = LINK_ANCHORS if links.count <= 128 else 1
    cdef const Link* link
    cdef Anchor best
    cdef double rest
    cdef Py_ssize_t i
    while True:
        best = Anchor(Cell(0, 0), INFINITY)
        for i in range(links.count):
            link = links.items + i
            rest = link.cost + anchor_bound(estimate, link.far)
            if rest < best.rest and rest < anchor_bound(estimate, link.near) and link_works(terrain, link):
                best = Anchor(link.near, rest)
        if best.rest == INFINITY:
            return
        if not room:
            estimate.ceiling = best.rest
            return
        estimate.anchors[estimate.count] = best
        estimate.count += 1
        room -= 1
