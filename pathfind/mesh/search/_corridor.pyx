"""The inexact search: A* over portals picks a row of polygons, and the funnel pulls the path tight in it."""

from libc.stdint cimport int32_t

from pathfind.core._heap cimport heap_pop
from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport along, distance, minus
from pathfind.mesh.search._funnel cimport pull_string
from pathfind.mesh.storage._locate cimport Location, nearest_in_polygon, walk_straight
from pathfind.mesh.search._scratch cimport (
    ARRIVED,
    GAVE_UP,
    IN_CORRIDOR,
    NOT_PAUSED,
    PAUSED,
    Cone,
    Mark,
    Points,
    Turn,
    add_point,
    add_turn,
    enqueue,
    is_in,
    leads_to,
    reverse_points,
)
from pathfind.mesh.storage._surface cimport NONE, Edge, mirror_goal, end_of, origin_of, turn


cdef struct Funnel:
    # A cheap likeness of the funnel: its apex, and only the first point of each side.
    Point apex, right, left
    double cost


cdef inline Funnel through(Funnel funnel, Point right, Point left) noexcept nogil:
    """The funnel after a portal."""
    cdef Point apex = funnel.apex
    if turn(apex, funnel.right, left) < 0:
        return Funnel(funnel.right, right, left, funnel.cost + distance(apex, funnel.right))
    if turn(apex, funnel.left, right) > 0:
        return Funnel(funnel.left, right, left, funnel.cost + distance(apex, funnel.left))
    if turn(apex, funnel.right, right) >= 0:
        funnel.right = right
    if turn(apex, funnel.left, left) <= 0:
        funnel.left = left
    return funnel


cdef inline double estimate(Funnel funnel, Point right, Point left, Point goal) noexcept nogil:
    """About how long the way through a funnel and its last portal to the goal is, if no wall is beyond."""
    cdef Point side = minus(left, right), last = funnel.apex
    cdef double cost = funnel.cost
    goal = mirror_goal(right, side, goal)
    if turn(last, funnel.right, goal) < 0:
        cost, last = cost + distance(last, funnel.right), funnel.right
    elif turn(last, funnel.left, goal) > 0:
        cost, last = cost + distance(last, funnel.left), funnel.left
    if turn(last, right, goal) < 0:
        cost, last = cost + distance(last, right), right
    elif turn(last, left, goal) > 0:
        cost, last = cost + distance(last, left), left
    return cost + distance(last, goal)


cdef inline int add_node(Scratch scratch, Funnel funnel, int32_t parent, int32_t entry) except -1 nogil:
    """A node is a turn and the cone of the same index, whose sides are points here."""
    reserve(&scratch.cones, &scratch.cone_capacity, scratch.turn_count + 1, sizeof(Cone))
    scratch.cones[scratch.turn_count] = Cone(funnel.right, funnel.left, NONE, entry)
    return add_turn(scratch, Turn(funnel.apex, funnel.cost, parent, entry, False, False))


cdef inline int cross_portals(
    const Surface* surface, Scratch scratch, int32_t polygon, int32_t node
) except -1 nogil:
    cdef Turn here = scratch.turns[node]
    cdef Funnel funnel = Funnel(here.at, scratch.cones[node].right, scratch.cones[node].left, here.cost)
    cdef Funnel onward
    cdef int32_t first = surface.polygons[polygon].first, index
    cdef const Edge* edge
    cdef Mark* mark
    cdef double cost
    scratch.expanded += 1
    for index in range(first, first + surface.polygons[polygon].count):
        edge = &surface.edges[index]
        if index == here.edge or not leads_to(edge, &scratch.goal):
            continue
        mark = &scratch.marks[surface.edges[edge.twin].polygon]
        if mark.stamp == scratch.stamp and mark.turn == NONE:
            continue
        onward = through(funnel, origin_of(edge), end_of(surface, edge))
        cost = estimate(onward, origin_of(edge), end_of(surface, edge), scratch.goal.at)
        if mark.stamp != scratch.stamp or cost < mark.cost:
            mark[0] = Mark(cost, scratch.stamp, add_node(scratch, onward, node, edge.twin))
            enqueue(scratch, cost, distance(origin_of(edge), scratch.goal.at), mark.turn)
    return 0


cdef inline bint can_rejoin(
    const Surface* surface, Location location, const Points* path, Py_ssize_t i
) noexcept nogil:
    """Walking on from the point shows that it was not reached from the far side of two walls that meet."""
    return walk_straight(surface, &location, path.items[i]) and (
        i + 1 == path.count or walk_straight(surface, &location, path.items[i + 1])
    )


cdef void skip_needless_bends(const Surface* surface, Points* path, int32_t polygon) noexcept nogil:
    """A row of polygons can force a bend where there is no wall. Leave out those that can be seen past."""
    cdef Location anchor = Location(path.items[0], polygon)
    cdef Py_ssize_t kept = 1, i
    cdef bint on_track = True
    for i in range(1, path.count):
        if on_track and i + 1 < path.count and can_rejoin(surface, anchor, path, i + 1):
            continue
        on_track = on_track and i + 1 < path.count and walk_straight(surface, &anchor, path.items[i])
        path.items[kept] = path.items[i]
        kept += 1
    path.count = kept


cdef int write_path(const Surface* surface, Scratch scratch, int32_t node, bint smooth) except -1 nogil:
    cdef const Edge* entry
    cdef Py_ssize_t i
    cdef Point* ends
    cdef int32_t first_polygon = scratch.start.polygons[0]
    scratch.portals.count = scratch.path.count = 0
    while node > 0:
        entry = &surface.edges[scratch.turns[node].edge]
        add_point(&scratch.portals, end_of(surface, entry))
        add_point(&scratch.portals, origin_of(entry))
        node, first_polygon = scratch.turns[node].parent, surface.edges[entry.twin].polygon
    reverse_points(&scratch.portals, 0)
    if smooth:
        pull_string(scratch.start.at, scratch.goal.at, &scratch.portals, &scratch.path)
        skip_needless_bends(surface, &scratch.path, first_polygon)
        return 0
    add_point(&scratch.path, scratch.start.at)
    for i in range(0, scratch.portals.count, 2):
        ends = &scratch.portals.items[i]
        add_point(&scratch.path, along(ends[0], minus(ends[1], ends[0]), 0.5))
    return add_point(&scratch.path, scratch.goal.at)


cdef bint begin(const Surface* surface, Scratch scratch) except -1 nogil:
    """False if the ends share a polygon, so that there is nothing to search."""
    cdef Py_ssize_t i
    scratch.reset(surface.polygon_count)
    add_node(scratch, Funnel(scratch.start.at, scratch.start.at, scratch.start.at, 0), NONE, NONE)
    for i in range(scratch.start.count):
        if is_in(&scratch.goal, scratch.start.polygons[i]):
            return False
        scratch.marks[scratch.start.polygons[i]] = Mark(0, scratch.stamp, NONE)
    for i in range(scratch.start.count):
        cross_portals(surface, scratch, scratch.start.polygons[i], 0)
    return True


cdef int corridor_path(const Surface* surface, Scratch scratch, bint smooth) except -1 nogil:
    """Write a way between the scratch's ends to its `path`. Returns a `Progress`."""
    cdef int32_t node, polygon
    if scratch.paused != IN_CORRIDOR and not begin(surface, scratch):
        write_path(surface, scratch, 0, smooth)
        return ARRIVED
    scratch.paused = NOT_PAUSED
    while scratch.heap.size and scratch.expanded < scratch.limit:
        if scratch.expanded >= scratch.pause_at:
            scratch.paused = IN_CORRIDOR
            return PAUSED
        node = heap_pop(&scratch.heap).item
        polygon = surface.edges[scratch.turns[node].edge].polygon
        if scratch.marks[polygon].turn != node:
            continue
        if is_in(&scratch.goal, polygon):
            write_path(surface, scratch, node, smooth)
            return ARRIVED
        scratch.marks[polygon].turn = NONE
        cross_portals(surface, scratch, polygon, node)
    return GAVE_UP


cdef int corridor_towards(const Surface* surface, Scratch scratch, Point goal, bint smooth) except -1 nogil:
    """After a search that met its limit: go to the place nearest to a goal in the polygons seen."""
    cdef int32_t best = 0, node
    cdef Point at
    scratch.goal.at = nearest_in_polygon(surface, scratch.start.polygons[0], goal)
    for node in range(1, scratch.turn_count):
        at = nearest_in_polygon(surface, surface.edges[scratch.turns[node].edge].polygon, goal)
        if distance(at, goal) < distance(scratch.goal.at, goal):
            best, scratch.goal.at = node, at
    return write_path(surface, scratch, best, smooth)
