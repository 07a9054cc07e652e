"""Sets up a search's heuristic for its goals and the map's links."""

from libc.math cimport INFINITY

from pathfind.grid.search._heuristic cimport (
    EUCLIDEAN, GOAL_ANCHORS, LINK_ANCHORS, TIGHTEST, ZERO, Anchor, anchor_bound, diagonal_length, distance_bound,
)
from pathfind.grid.storage._seams cimport WRAP_X, WRAP_Y
from pathfind.grid.storage._steps cimport NEVER, is_hex
from pathfind.grid.storage._terrain cimport Link, LinkList, link_works

cdef enum:
    MANY_LINKS = 128  # with more, choosing several anchors takes longer than they save


cdef void list_directions() noexcept:
    cdef int steps, direction
    for steps in range(256):
        COUNTS[steps] = 0
        for direction in range(8):
            if steps >> direction & 1:
                LISTED[steps][COUNTS[steps]] = direction
                COUNTS[steps] += 1


list_directions()


cdef bint set_heuristic(
    SearchState* state, Terrain terrain, Metric metric, double scale, double diagonal
) noexcept nogil:
    """Returns whether the heuristic is a true bound. `scale` is the least cost of a cell."""
    cdef Heuristic* heuristic = &state.heuristic
    cdef double straight = 1 if terrain.tiling == NEVER else min(diagonal, 1.0)
    cdef double across = 2 if terrain.tiling == NEVER else min(diagonal, 2.0)
    cdef double major = 1, both = 1  # the price of a straight and of a diagonal step
    if metric == TIGHTEST:
        major, both = straight, across
    elif metric == ZERO:
        major = both = 0
    else:
        both = diagonal_length(metric)
    scale *= 1 + 1e-9  # of equal totals, the one nearer the goal goes first
    heuristic.major, heuristic.minor = major * scale, (both - major) * scale
    heuristic.euclidean, heuristic.tiling = metric == EUCLIDEAN, terrain.tiling
    heuristic.table, heuristic.blocks.corners = NULL, NULL
    heuristic.ceiling = INFINITY
    anchor_goals(heuristic, &state.goals, GOAL_ANCHORS >> (terrain.wrap & WRAP_X != 0) >> (terrain.wrap & WRAP_Y != 0))
    if terrain.wrap:
        anchor_images(heuristic, terrain)
    if terrain.links.leaving.count > terrain.seam_link_count:
        anchor_links(heuristic, terrain)
    heuristic.simple = (
        heuristic.count == 1 and heuristic.anchors[0].rest == 0 and heuristic.ceiling == INFINITY
        and not heuristic.euclidean and not is_hex(terrain.tiling)
    )
    return is_hex(terrain.tiling) or (major <= straight and both <= across)


cdef inline void anchor_goals(Heuristic* heuristic, const CellList* goals, int room) noexcept nogil:
    cdef Py_ssize_t i
    cdef double spread = 0
    if goals.count == 0:
        heuristic.count = 0
        heuristic.ceiling = 0
    elif goals.count <= room:
        heuristic.count = <int>goals.count
        for i in range(goals.count):
            heuristic.anchors[i] = Anchor(goals.items[i], 0)
    else:
        for i in range(goals.count):
            spread = max(spread, distance_bound(heuristic, goals.items[0], goals.items[i]))
        heuristic.count = 1
        heuristic.anchors[0] = Anchor(goals.items[0], -spread)


cdef void anchor_images(Heuristic* heuristic, Terrain terrain) noexcept nogil:
    """Copy each anchor to beyond its farther seam, as if the map were repeated. No step over a seam beats that."""
    cdef Anchor image
    cdef int i, axis
    for axis in range(WRAP_X, WRAP_Y + 1):
        for i in range(heuristic.count if terrain.wrap & axis else 0):
            image = heuristic.anchors[i]
            if axis == WRAP_X:
                image.cell.x += terrain.width if 2 * image.cell.x < terrain.width else -terrain.width
            else:
                image.cell.y += terrain.height if 2 * image.cell.y < terrain.height else -terrain.height
            heuristic.anchors[heuristic.count] = image
            heuristic.count += 1


cdef void anchor_links(Heuristic* heuristic, Terrain terrain) noexcept nogil:
    """Dijkstra's algorithm over the links, back from the goals, for as long as anchors last."""
    cdef const LinkList* links = &terrain.links.leaving
    cdef int room = LINK_ANCHORS if links.count <= MANY_LINKS else 1
    cdef const Link* link
    cdef Anchor best
    cdef double rest
    cdef Py_ssize_t i
    while True:
        best = Anchor(Cell(0, 0), INFINITY)
        for i in range(links.count):
            link = links.items + i
            rest = link.cost + anchor_bound(heuristic, link.end)
            if rest < best.rest and rest < anchor_bound(heuristic, link.start) and link_works(terrain, link):
                best = Anchor(link.start, rest)
        if best.rest == INFINITY:
            return
        if not room:
            heuristic.ceiling = best.rest
            return
        heuristic.anchors[heuristic.count] = best
        heuristic.count += 1
        room -= 1
