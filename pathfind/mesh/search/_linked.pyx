"""Polyanya through links, on ground of one cost. The end of a link that a root sees is a turn that looks all round.

The heuristic is the length of the way if there were no walls inside a region. Such a way heads for the goal or for
a shortcut: a link that beats the straight line, or leads to another region. Dijkstra's search backwards from the goal
lists those targets, only as far as the main search has got.

A link's cost is kept as a length. The turn at its end has the complement of the link for its `edge`.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._heap cimport heap_pop, heap_push
from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport distance, squared_distance
from pathfind.mesh.search._polyanya cimport (
    Search, by_targets, covers, expand_polygon, expand_queued, nearest_turn, queue_new_cones, use_root,
)
from pathfind.mesh.search._scratch cimport (
    ARRIVED, GAVE_UP, IN_LINKED, NOT_PAUSED, PAUSED, Cone, Endpoint, Mark, Shortcuts, Target, Turn, add_point,
    add_target, add_turn, place_endpoint, reverse_points, sole_region,
)
from pathfind.mesh.storage._links cimport LinkStart, PlacedLink, may_join
from pathfind.mesh.storage._locate cimport Location, in_sight, walk_straight
from pathfind.mesh.storage._surface cimport NONE

cdef double LEAST_SAVING = 1e-13  # of a link's length; any less is rounding


cdef inline bint is_shortcut(const PlacedLink* link, double length) noexcept nogil:
    return (
        length * length < (1 - 2 * LEAST_SAVING) * squared_distance(link.start, link.end)
        or link.start_region != link.end_region
        or link.start_region == NONE
    )


cdef int find_shortcuts(PlacedLinks links, double rate, Shortcuts* found) except -1 nogil:
    cdef Py_ssize_t size = links.count, count = 0, i
    cdef const PlacedLink* link
    reserve(&found.block, &found.capacity, 6 * size, sizeof(double))
    found.x, found.y, found.region = found.block, found.block + size, found.block + 2 * size
    found.length, found.rest = found.block + 3 * size, found.block + 4 * size
    found.link = <int32_t*>(found.block + 5 * size)
    for i in range(size):
        link = &links.items[i]
        if is_shortcut(link, link.cost / rate):
            found.x[count], found.y[count], found.region[count] = link.end.x, link.end.y, link.end_region
            found.length[count], found.rest[count], found.link[count] = link.cost / rate, INFINITY, <int32_t>i
            count += 1
    found.count = count
    return 0


cdef int relax(Scratch scratch, Target target) except -1 nogil:
    """List a target, and offer every shortcut the way to it."""
    cdef Shortcuts left = scratch.shortcuts
    cdef double own = target.region, elsewhere = 0 if target.region == NONE else INFINITY, rest, barrier
    cdef Py_ssize_t i
    for i in range(left.count):
        barrier = elsewhere if left.region[i] != own else 0
        barrier = barrier if left.region[i] != <double>NONE else 0
        rest = target.rest + left.length[i] + distance(Point(left.x[i], left.y[i]), target.at) + barrier
        left.rest[i] = min(left.rest[i], rest)
    return add_target(&scratch.targets, target)


cdef void find_nearest(Scratch scratch) noexcept nogil:
    cdef const double* rest = scratch.shortcuts.rest
    cdef Py_ssize_t count = scratch.shortcuts.count, i, nearest = 0
    cdef double a = INFINITY, b = INFINITY, c = INFINITY, d = INFINITY  # four at a time, so that none waits for another
    for i in range(0, count - 3, 4):
        a, b, c, d = min(a, rest[i]), min(b, rest[i + 1]), min(c, rest[i + 2]), min(d, rest[i + 3])
    for i in range(count & ~3, count):
        a = min(a, rest[i])
    a = min(min(a, b), min(c, d))
    while nearest < count and rest[nearest] != a:
        nearest += 1
    scratch.targets.radius, scratch.shortcuts.nearest = a, nearest


cdef int settle_nearest(PlacedLinks links, Scratch scratch) except -1 nogil:
    """One step of the backward search. A shortcut is no target if it is as good to walk past it."""
    cdef Shortcuts* left = &scratch.shortcuts
    cdef Py_ssize_t i = left.nearest, last = left.count - 1
    cdef const PlacedLink* link = &links.items[left.link[i]]
    left.x[i], left.y[i], left.region[i] = left.x[last], left.y[last], left.region[last]
    left.length[i], left.rest[i], left.link[i] = left.length[last], left.rest[last], left.link[last]
    left.count = last
    cdef double rest = scratch.targets.radius
    if link.start_region == NONE or by_targets(&scratch.targets, link.start, link.start_region) >= rest:
        relax(scratch, Target(link.start, rest, link.start_region))
    find_nearest(scratch)
    return 0


cdef double estimate_start(const Surface* surface, PlacedLinks links, Scratch scratch) except -1 nogil:
    """Search backwards until the heuristic is known at the start."""
    cdef int32_t region = sole_region(surface, &scratch.start)
    cdef double least = INFINITY
    cdef Target target
    scratch.targets.count = 0
    relax(scratch, Target(scratch.goal.at, 0, sole_region(surface, &scratch.goal)))
    find_nearest(scratch)
    while True:
        target = scratch.targets.items[scratch.targets.count - 1]
        if may_join(region, target.region):
            least = min(least, target.rest + distance(scratch.start.at, target.at))
        if scratch.targets.radius >= least:
            return least
        settle_nearest(links, scratch)


cdef int take_links(Search* search, PlacedLinks links, double rate, Scratch scratch, const Cone* cone) except -1 nogil:
    """Queue the ends of the links that start in a view of a polygon."""
    cdef int32_t polygon = search.surface.edges[cone.edge].polygon
    cdef int32_t index = links.index.buckets[polygon & links.index.mask]
    cdef const PlacedLink* link
    cdef LinkStart start
    cdef Mark* mark
    cdef double cost
    while index != NONE:
        start = links.index.starts[index]
        index, link = start.next, &links.items[start.link]
        if start.polygon != polygon or not covers(search, cone, link.start):
            continue
        cost = search.cost + distance(search.eye, link.start) + link.cost / rate
        mark = &scratch.marks[search.surface.edge_count + start.link]
        if mark.stamp == scratch.stamp:
            if cost >= mark.cost - search.surface.epsilon:
                continue
            scratch.turns[mark.turn].dominated = True
        mark[0] = Mark(
            cost, scratch.stamp, add_turn(scratch, Turn(link.end, cost, search.root, ~start.link, False, False))
        )
        heap_push(&scratch.heap, cost + by_targets(search.targets, link.end, link.end_region), ~mark.turn)
    return 0


cdef int expand(Search* search, PlacedLinks links, double rate, Scratch scratch, int32_t item) except -1 nogil:
    cdef Py_ssize_t first = scratch.cone_count, i
    cdef Endpoint* end = &scratch.start
    use_root(search, scratch, scratch.cones[item].root if item >= 0 else ~item)
    cdef Turn turn = scratch.turns[search.root]
    if turn.dominated:
        return 0
    if item >= 0 or turn.edge >= 0:
        expand_queued(search, scratch, item)
    else:
        if turn.parent != NONE:
            scratch.expanded += 2
            end = &scratch.link_end
            place_endpoint(search.surface, end, turn.at, links.items[~turn.edge].end_polygon)
        for i in range(end.count):
            expand_polygon(search, scratch, end.polygons[i])
    queue_new_cones(search, scratch, first)
    for i in range(scratch.hit_count):
        take_links(search, links, rate, scratch, &scratch.hits[i])
    scratch.hit_count = 0
    return 0


cdef int trace(PlacedLinks links, Scratch scratch, int32_t last, Point end) except -1 nogil:
    """Write the way to a turn and on to a point. Each walk has both its ends, even if it has no length."""
    cdef Turn turn = scratch.turns[last]
    cdef Py_ssize_t i, count = 0
    scratch.path.count, scratch.link_cost = 0, 0
    add_point(&scratch.path, end)
    add_point(&scratch.path, turn.at)
    while turn.parent != NONE:
        if turn.edge < 0:
            reserve(&scratch.jumps, &scratch.jump_capacity, count + 1, sizeof(int32_t))
            scratch.jumps[count] = <int32_t>scratch.path.count
            scratch.link_cost += links.items[~turn.edge].cost
            add_point(&scratch.path, links.items[~turn.edge].start)
            count += 1
        turn = scratch.turns[turn.parent]
        add_point(&scratch.path, turn.at)
    reverse_points(&scratch.path, 0)
    for i in range((count + 1) // 2):
        scratch.jumps[i], scratch.jumps[count - 1 - i] = (
            <int32_t>scratch.path.count - scratch.jumps[count - 1 - i], <int32_t>scratch.path.count - scratch.jumps[i]
        )
    scratch.jump_count = count
    return 0


cdef int begin(Search* search, PlacedLinks links, double rate, Scratch scratch) except -1 nogil:
    cdef const Surface* surface = search.surface
    cdef double straight = distance(scratch.start.at, scratch.goal.at)
    scratch.reset(surface.edge_count + links.count)
    scratch.hit_count = 0
    add_turn(scratch, Turn(scratch.start.at, 0, NONE, NONE, False, False))
    find_shortcuts(links, rate, &scratch.shortcuts)
    cdef double least = estimate_start(surface, links, scratch)
    if in_sight(surface, Location(scratch.start.at, scratch.start.polygons[0]), scratch.goal.at):
        search.best, search.last_turn = straight, 0
    return heap_push(&scratch.heap, least, ~0)


cdef int linked_path(const Surface* surface, PlacedLinks links, double rate, Scratch scratch) except -1 nogil:
    cdef Search search = Search(
        surface, &scratch.goal, True, 0, scratch.start.at, 0, NONE, INFINITY, 1, NULL, &scratch.targets, &links.index
    )
    if scratch.paused == IN_LINKED:
        search.last_turn, search.best = scratch.last_turn, scratch.best
    else:
        begin(&search, links, rate, scratch)
    scratch.paused = NOT_PAUSED
    while scratch.heap.size and scratch.heap.entries[0].key < search.best - surface.epsilon:
        if scratch.expanded >= scratch.limit:
            return GAVE_UP
        if scratch.expanded >= scratch.pause_at:
            scratch.paused, scratch.last_turn, scratch.best = IN_LINKED, search.last_turn, search.best
            return PAUSED
        while scratch.targets.radius < scratch.heap.entries[0].key:
            settle_nearest(links, scratch)
        expand(&search, links, rate, scratch, heap_pop(&scratch.heap).item)
    if search.last_turn == NONE:
        return GAVE_UP
    trace(links, scratch, search.last_turn, scratch.goal.at)
    scratch.cost = rate * search.best
    return ARRIVED


cdef int linked_towards(const Surface* surface, PlacedLinks links, Scratch scratch, Point goal) except -1 nogil:
    cdef int32_t last = nearest_turn(scratch, goal)
    cdef Turn turn = scratch.turns[last]
    cdef Location location = Location(turn.at, scratch.start.polygons[0])
    if last:
        location.polygon = surface.edges[turn.edge].polygon if turn.edge >= 0 else links.items[~turn.edge].end_polygon
    walk_straight(surface, &location, goal)
    return trace(links, scratch, last, location.at)
