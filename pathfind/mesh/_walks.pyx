"""Picks the search for a walk, and logs the walks of a query that may pause."""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport distance
from pathfind.mesh.prepared._indexed_search cimport indexed_path
from pathfind.mesh.search._corridor cimport corridor_path, corridor_towards
from pathfind.mesh.search._linked cimport linked_path, linked_towards
from pathfind.mesh.search._polyanya cimport path_to_frontier, path_towards, shortest_path
from pathfind.mesh.search._refraction cimport refract
from pathfind.mesh.search._scratch cimport (
    ARRIVED, GAVE_UP, IN_CORRIDOR, IN_WEIGHTED, NOT_PAUSED, PAUSED, LoggedWalk, Points, WalkLog, add_point,
)
from pathfind.mesh.search._weighted cimport cheapest_path, may_be_cheaper
from pathfind.mesh.storage._locate cimport Location, cost_of_walk, in_sight, location_near, next_containing
from pathfind.mesh.storage._surface cimport NONE

# A way through sample points may cost this much more than it will once they are in their best places.
cdef double BEFORE_REFRACTION = 1.03
cdef double MOST_SLACK = 4  # with more, a search over costs gains little on the shortest way, and may still be long
cdef int BISECTIONS = 6


cdef double length_of(const Points* path) noexcept nogil:
    cdef double length = 0
    cdef Py_ssize_t i
    for i in range(1, path.count):
        length += distance(path.items[i - 1], path.items[i])
    return length


cdef double cost_between(Layer layer, Point a, Point b) noexcept nogil:
    if layer.costs is None:
        return layer.usual_cost * distance(a, b)
    cdef Location start = location_near(layer.costs.open, a), location = start
    if start.polygon == NONE:
        return layer.usual_cost * distance(a, b)
    cdef double cost = cost_of_walk(layer.costs.open, &location, b)
    if cost == INFINITY:  # an end is off the surface by rounding, or at a point where walls meet
        b, start.polygon = location_near(layer.costs.open, b).at, NONE
    while cost == INFINITY:
        start.polygon = next_containing(layer.costs.open, start.at, start.polygon)
        if start.polygon == NONE:
            return cost_by_halves(layer, a, b, BISECTIONS)
        location = start
        cost = cost_of_walk(layer.costs.open, &location, b)
    return cost


cdef double cost_by_halves(Layer layer, Point a, Point b, int depth) noexcept nogil:
    """For a segment that grazes or crosses a wall. What is in the wall costs as the ground nearest to it does."""
    cdef Location location = location_near(layer.costs.open, a)
    cdef double nearest = layer.costs.open.polygons[location.polygon].cost
    cdef double cost = cost_of_walk(layer.costs.open, &location, b)
    cdef Point middle = Point((a.x + b.x) / 2, (a.y + b.y) / 2)
    if cost < INFINITY or depth == 0:
        return cost if cost < INFINITY else nearest * distance(a, b)
    return cost_by_halves(layer, a, middle, depth - 1) + cost_by_halves(layer, middle, b, depth - 1)


cdef double cost_of(Layer layer, const Points* path) noexcept nogil:
    cdef double cost = 0
    cdef Py_ssize_t i
    if layer.costs is None:
        return layer.usual_cost * length_of(path)
    for i in range(1, path.count):
        cost += cost_between(layer, path.items[i - 1], path.items[i])
    return cost


cdef int search(Layer layer, Scratch scratch, Method method, double most) except -1 nogil:
    """The shortest way is the cheapest too, unless it meets dear ground or could gain from cheap ground."""
    cdef int progress
    if takes_links(layer, method):
        return linked_path(layer.surface, layer.links, layer.usual_cost, scratch)
    if scratch.paused != IN_WEIGHTED:
        progress = search_shortest(layer, scratch, method, most)
        if progress != ARRIVED:
            return progress
        scratch.cost = cost_of(layer, &scratch.path)
        if layer.costs is None or scratch.slack > MOST_SLACK:
            return ARRIVED
        if not may_be_cheaper(layer.costs, scratch, length_of(&scratch.path)):
            return ARRIVED
        scratch.path, scratch.shortest, scratch.shortest_cost = scratch.shortest, scratch.path, scratch.cost
    # Slack raises the keys by up to its share, so the bound on them must rise too.
    most = BEFORE_REFRACTION * (1 + scratch.slack) * min(scratch.shortest_cost, most)
    progress = cheapest_path(layer.costs, scratch, most)
    if progress == PAUSED:
        return PAUSED
    scratch.path, scratch.shortest, scratch.cost = scratch.shortest, scratch.path, scratch.shortest_cost
    if progress == GAVE_UP and scratch.expanded >= scratch.limit:
        scratch.turn_count = 0  # so that the shortest way stands as the best known
        return GAVE_UP
    cdef double cost = refract(layer.costs, scratch) if progress == ARRIVED else INFINITY
    if cost < scratch.cost:
        scratch.cost = cost
        take_bends(scratch)
    return ARRIVED


cdef int first_walk(Layer layer, Scratch scratch) except -1 nogil:
    if layer.costs is None:
        if search_shortest(layer, scratch, EXACT, INFINITY) == GAVE_UP:
            path_to_frontier(layer.surface, scratch, 1)
    elif cheapest_path(layer.costs, scratch, INFINITY) == GAVE_UP:
        path_to_frontier(&layer.costs.walled, scratch, layer.usual_cost)
    else:
        refract(layer.costs, scratch)
        take_bends(scratch)
    return 0


cdef int take_bends(Scratch scratch) except -1 nogil:
    cdef Py_ssize_t i
    scratch.path.count = 0
    add_point(&scratch.path, scratch.start.at)
    for i in range(1, scratch.bend_count - 1):
        add_point(&scratch.path, scratch.bends[i].at)
    return add_point(&scratch.path, scratch.goal.at)


cdef int search_shortest(Layer layer, Scratch scratch, Method method, double most) except -1 nogil:
    if method == MIDPOINTS or scratch.paused == IN_CORRIDOR:
        return corridor_path(layer.surface, scratch, method != MIDPOINTS)
    if scratch.paused == NOT_PAUSED:
        if in_sight(layer.surface, Location(scratch.start.at, scratch.start.polygons[0]), scratch.goal.at):
            scratch.path.count = 0
            add_point(&scratch.path, scratch.start.at)
            add_point(&scratch.path, scratch.goal.at)
            return ARRIVED
        if method == FUNNEL:
            return corridor_path(layer.surface, scratch, True)
        if layer.indexed is not None and indexed_path(layer.indexed, layer.surface, scratch):
            return ARRIVED
    cdef int progress = shortest_path(layer.surface, scratch, most / layer.least_cost)
    if progress != GAVE_UP or scratch.expanded >= scratch.limit or most < INFINITY:
        return progress
    # Polygons that a wide tolerance has bent over each other can hide a way from sight.
    return corridor_path(layer.surface, scratch, True)


cdef int walk_towards(Layer layer, Scratch scratch, Method method, Point target) except -1 nogil:
    if not scratch.turn_count:
        return 0
    if takes_links(layer, method):
        return linked_towards(layer.surface, layer.links, scratch, target)
    if method == EXACT:
        return path_towards(layer.surface, scratch, target)
    return corridor_towards(layer.surface, scratch, target, method != MIDPOINTS)


cdef inline LoggedWalk walk_before(const WalkLog* log) noexcept nogil:
    return log.walks[log.next - 1] if log.next else LoggedWalk(0, 0, 0, 0)


cdef int read_log(Scratch scratch) except -1 nogil:
    cdef WalkLog* log = &scratch.log
    cdef LoggedWalk before = walk_before(log), walk = log.walks[log.next]
    cdef Py_ssize_t i
    scratch.path.count, scratch.jump_count = 0, walk.jump_stop - before.jump_stop
    for i in range(before.stop, walk.stop):
        add_point(&scratch.path, log.points.items[i])
    for i in range(scratch.jump_count):  # `jumps` held them once, so it has the room
        scratch.jumps[i] = log.jumps[before.jump_stop + i]
    scratch.cost, scratch.link_cost = walk.cost, walk.link_cost
    log.next += 1
    return ARRIVED if scratch.path.count else GAVE_UP


cdef int write_log(Scratch scratch, bint arrived) except -1 nogil:
    cdef WalkLog* log = &scratch.log
    cdef Py_ssize_t first = walk_before(log).jump_stop, i
    for i in range(scratch.path.count if arrived else 0):
        add_point(&log.points, scratch.path.items[i])
    reserve(&log.jumps, &log.jump_capacity, first + scratch.jump_count, sizeof(int32_t))
    for i in range(scratch.jump_count):
        log.jumps[first + i] = scratch.jumps[i]
    reserve(&log.walks, &log.capacity, log.count + 1, sizeof(LoggedWalk))
    log.walks[log.count] = LoggedWalk(log.points.count, first + scratch.jump_count, scratch.cost, scratch.link_cost)
    log.count = log.next = log.count + 1
    return 0


cdef int find_walk(Layer layer, Scratch scratch, Method method, double most) except -1 nogil:
    if scratch.log.next < scratch.log.count:
        return read_log(scratch)
    cdef int progress = search(layer, scratch, method, most)
    if progress != PAUSED and scratch.pause_at != LLONG_MAX:
        write_log(scratch, progress == ARRIVED)
    return progress
