"""One query from end to end: puts the ends on the mesh, picks a search, and writes the route."""

from libc.math cimport INFINITY

from pathfind.core._path cimport (
    FOUND, GOAL_BLOCKED, LIMIT, START_BLOCKED, UNREACHABLE, route_add_point, route_mark_link,
)
from pathfind.core._plane cimport distance, same
from pathfind.geometry._footprint cimport most_goal_shift
from pathfind.mesh._bodies cimport move_to_fit, place_goal
from pathfind.mesh._layer cimport can_go_straight, find_location, inset_for, made_exact, to_surface, to_world
from pathfind.mesh._link_search cimport find_reach, find_way
from pathfind.mesh._walks cimport EXACT, FUNNEL, MIDPOINTS, cost_between, first_walk
from pathfind.mesh.search._funnel cimport straighten
from pathfind.mesh.search._scratch cimport (
    ARRIVED, AT_VERTEX, GAVE_UP, PAUSED, Endpoint, Points, are_connected, holds_region, place_endpoint,
)
from pathfind.mesh.storage._locate cimport Location, nearest_in_polygon, nearest_location, next_near
from pathfind.mesh.storage._surface cimport NONE, Box, Surface, bounds_of, region_of

# Distances that differ by no more than this share, plus so many epsilons, are a tie.
cdef double TIE_SHARE = 1e-15
cdef double TIE_EPSILONS = 4


cdef struct Ties:
    # Goes through the places that are as near to a point as the nearest.
    Point point
    double reach
    const Endpoint* source  # if not NULL, only places that this can reach
    Location location


cdef inline Ties ties_within(
    const Surface* surface, Point point, double gap, const Endpoint* source
) noexcept nogil:
    return Ties(point, gap * (1 + TIE_SHARE) + TIE_EPSILONS * surface.epsilon, source, Location(point, NONE))


cdef bint next_tie(const Surface* surface, Ties* ties) noexcept nogil:
    while True:
        ties.location.polygon = next_near(surface, ties.point, ties.reach, ties.location.polygon)
        if ties.location.polygon == NONE:
            return False
        if ties.source != NULL and not can_reach(surface, ties.location, ties.source):
            continue
        ties.location.at = nearest_in_polygon(surface, ties.location.polygon, ties.point)
        if distance(ties.location.at, ties.point) <= ties.reach:
            return True


cdef inline bint can_reach(const Surface* surface, Location location, const Endpoint* end) noexcept nogil:
    return holds_region(surface, end, region_of(surface, location.polygon))


cdef int snap_endpoint(const Surface* surface, Endpoint* end, const Endpoint* other, double reach) except -1 nogil:
    """Move an end to the nearest place, if within reach. Of equals, take one that leads to the other end."""
    cdef Location best = nearest_location(surface, end.at, NONE)
    if best.polygon == NONE or distance(best.at, end.at) > reach:
        return 0
    cdef Ties ties = ties_within(surface, end.at, distance(best.at, end.at), NULL)
    cdef bint leads
    while next_tie(surface, &ties):
        leads = can_reach(surface, ties.location, other)
        if leads == can_reach(surface, best, other):
            leads = distance(ties.location.at, other.at) < distance(best.at, other.at)
        if leads:
            best = ties.location
    return place_endpoint(surface, end, best.at, best.polygon)


cdef int move_start(Layer layer, Layer base, Scratch scratch, Point start, Point goal, Snap snap) except -1 nogil:
    """A start on free ground stays on its side of every wall. One in a wall has no side."""
    cdef double rounding = 8 * inset_for(layer, layer.body)
    if snap.from_ground == INFINITY or base is None or find_location(base, start).polygon == NONE:
        return snap_endpoint(layer.surface, &scratch.start, &scratch.goal, snap.from_wall + rounding)
    cdef Box box = bounds_of(base.surface)
    cdef double reach = snap.from_ground + most_goal_shift(layer.body) / layer.scale
    reach = min(reach, box.x1 - box.x0 + box.y1 - box.y0)
    snap_endpoint(layer.surface, &scratch.start, &scratch.goal, reach + rounding)
    if not scratch.start.count or can_go_straight(base, start, to_world(layer, scratch.start.at)):
        return 0
    cdef bint fits = move_to_fit(base, scratch.walls, layer.body, reach * layer.scale, goal, &start)
    place_endpoint(layer.surface, &scratch.start, to_surface(layer, start), NONE)
    if fits and not scratch.start.count:
        snap_endpoint(layer.surface, &scratch.start, &scratch.goal, rounding)
    return 0


cdef bint place_ends(Layer layer, Layer base, Scratch scratch, Point start, Point goal, Snap snap) except -1 nogil:
    """Put each end on the surface, if its rule allows. False if that needs `base`, which is None."""
    cdef const Surface* surface = layer.surface
    cdef double reach = layer.build_error
    place_endpoint(surface, &scratch.start, to_surface(layer, start), NONE)
    place_endpoint(surface, &scratch.goal, to_surface(layer, goal), NONE)
    if base is None and (layer.body.x or layer.body.y) and not (scratch.start.count and scratch.goal.count):
        return False
    if not scratch.goal.count and base is not None and base is not layer:
        if place_goal(base, scratch.walls, layer.body, start, &goal):
            place_endpoint(surface, &scratch.goal, to_surface(layer, goal), NONE)
            reach = 8 * inset_for(layer, layer.body)
    if not scratch.start.count:
        move_start(layer, base, scratch, start, goal, snap)
    if not scratch.goal.count and reach > 0:
        snap_endpoint(surface, &scratch.goal, &scratch.start, reach)
    if scratch.start.count and scratch.goal.count and 0 < distance(scratch.start.at, scratch.goal.at) <= reach:
        place_endpoint(surface, &scratch.goal, scratch.start.at, scratch.start.polygons[0])  # they differ by rounding
    return True


cdef int search_near(Layer layer, Scratch scratch, Point goal, Method method) except -1 nogil:
    """Search for the reachable place nearest to a goal; of equally near ones, the cheapest."""
    cdef const Surface* surface = layer.surface
    cdef double gap = INFINITY, least = INFINITY
    cdef Location best = Location(goal, NONE)
    cdef Py_ssize_t i
    for i in range(scratch.reach.count):
        if i == 0 or not can_reach(surface, Location(goal, scratch.reach.polygons[i]), &scratch.goal):
            best = nearest_location(surface, goal, region_of(surface, scratch.reach.polygons[i]))
            place_endpoint(surface, &scratch.goal, best.at, best.polygon)
            gap = min(gap, distance(best.at, goal))
    cdef Ties ties = ties_within(surface, goal, gap, &scratch.reach)
    cdef int progress
    cdef Point tried = Point(INFINITY, INFINITY)
    while next_tie(surface, &ties):
        if same(ties.location.at, tried) or (
            layer.links is None and layer.least_cost * distance(scratch.start.at, ties.location.at) >= least
        ):
            continue
        tried = ties.location.at
        place_endpoint(surface, &scratch.goal, tried, ties.location.polygon)
        progress = find_way(layer, scratch, method, goal)
        if progress != ARRIVED:
            return progress
        if scratch.cost < least:
            best, least = ties.location, scratch.cost
    if same(best.at, tried):
        return ARRIVED
    place_endpoint(surface, &scratch.goal, best.at, best.polygon)
    return find_way(layer, scratch, method, goal)


cdef int write_route(
    Layer layer, Scratch scratch, Point start, Point goal, Method method, Route* route
) except -1 nogil:
    """An end that has not moved keeps its very coordinates."""
    cdef Points* path = &scratch.path
    cdef Py_ssize_t i, jump, first = 0, stop
    cdef double rounding = max(layer.build_error, AT_VERTEX * layer.surface.epsilon)
    cdef bint keeps_start = distance(path.items[0], to_surface(layer, start)) <= rounding
    cdef bint keeps_goal = distance(path.items[path.count - 1], to_surface(layer, goal)) <= rounding
    cdef Points walk
    cdef Point point, last = start
    for i in range(keeps_start, path.count - keeps_goal):
        path.items[i] = made_exact(layer, path.items[i])
    for jump in range(scratch.jump_count + 1):
        stop = scratch.jumps[jump] if jump < scratch.jump_count else path.count
        walk, first = Points(&path.items[first], stop - first, stop - first), stop
        if method != MIDPOINTS:
            straighten(&walk, layer.surface.epsilon)
        if jump:
            route_mark_link(route, route.count)
        for i in range(max(walk.count, 2)):
            point = to_world(layer, walk.items[min(i, walk.count - 1)])
            if keeps_start and jump == i == 0:
                point = start
            elif keeps_goal and jump == scratch.jump_count and i == max(walk.count - 1, 1):
                point = goal
            if i == 0 or not same(point, last):
                route_add_point(route, point.x, point.y)
            last = point
    return measure_route(layer, route, scratch.link_cost * layer.scale)


cdef int measure_route(Layer layer, Route* route, double link_cost) except -1 nogil:
    cdef const Point* points = <Point*>route.items
    cdef Py_ssize_t i, jump = 0
    cdef double cost = 0
    route.length = 0
    for i in range(1, route.count):
        if jump < route.link_count and route.links[jump] == i:
            jump += 1
        else:
            route.length += distance(points[i - 1], points[i])
            if layer.costs is not None:
                cost += cost_between(layer, to_surface(layer, points[i - 1]), to_surface(layer, points[i]))
    route.cost = link_cost + (layer.usual_cost * route.length if layer.costs is None else layer.scale * cost)
    return 0


cdef bint find_route(
    Layer layer, Layer base, Scratch scratch, Point start, Point goal, PathOptions options, Route* route
) except -1 nogil:
    cdef Point target = to_surface(layer, goal)
    cdef int progress
    route.count = route.link_count = route.expanded = 0
    route.of_cells = False
    if scratch.slack and options.method == EXACT:  # with slack, Polyanya would expand each corner many times over
        options.method = FUNNEL
    if not place_ends(layer, base, scratch, start, goal, options.snap):
        return False
    if not scratch.start.count:
        route.outcome = START_BLOCKED
        return True
    cdef bint walkable = are_connected(layer.surface, &scratch.start, &scratch.goal)
    if not walkable:
        find_reach(layer, scratch)
    if walkable or are_connected(layer.surface, &scratch.reach, &scratch.goal):
        route.outcome = FOUND
        progress = find_way(layer, scratch, options.method, target)
    else:
        route.outcome = UNREACHABLE if scratch.goal.count else GOAL_BLOCKED
        if not options.partial:
            return True
        progress = search_near(layer, scratch, target, options.method)
    if progress == PAUSED:
        return False
    route.expanded = scratch.expanded
    if progress == GAVE_UP:
        route.outcome = LIMIT
        if not options.partial:
            return True
    write_route(layer, scratch, start, goal, options.method, route)
    return True


cdef int find_first_leg(
    Layer layer, Layer base, Scratch scratch, Point start, Point goal, Route* route
) except -1 nogil:
    route.count = route.link_count = scratch.jump_count = 0
    scratch.link_cost = 0
    place_ends(layer, base, scratch, start, goal, Snap(INFINITY, INFINITY))
    if not are_connected(layer.surface, &scratch.start, &scratch.goal):
        return 0
    first_walk(layer, scratch)
    return write_route(layer, scratch, start, goal, EXACT, route)
