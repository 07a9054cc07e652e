"""One query from end to end: puts the ends on the mesh, picks a search, and writes the route."""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, START_BLOCKED, UNREACHABLE
from pathfind.core._plane cimport distance, same
from pathfind.mesh.search._polyanya cimport path_towards, shortest_path
from pathfind.mesh.search._corridor cimport corridor_path, corridor_towards
from pathfind.mesh.search._funnel cimport straighten
from pathfind.mesh.prepared._indexed_search cimport indexed_path
from pathfind.mesh._layer cimport made_exact, to_surface, to_world
from pathfind.mesh.storage._locate cimport Location, in_sight, nearest_in_polygon, nearest_location, next_near
from pathfind.mesh.search._scratch cimport Endpoint, Points, add_point, are_connected, place_endpoint
from pathfind.mesh.storage._surface cimport NONE, Surface, region_of

# A goal on free ground moves to where the body fits if that is within so many cells or radii.
cdef double GOAL_REACH = 8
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
    cdef Py_ssize_t i
    for i in range(end.count):
        if region_of(surface, end.polygons[i]) == region_of(surface, location.polygon):
            return True
    return False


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


cdef double goal_reach(Layer layer, Point goal) noexcept nogil:
    """How far a goal may move and still count as reached."""
    cdef double radius = layer.radius / layer.scale
    if layer.cells is not None:
        return GOAL_REACH + 2 * radius if radius > 0 and layer.cells.holds(goal) else 0
    if radius > 0 and distance(nearest_location(&layer.base.surface, goal, NONE).at, goal) <= layer.build_error:
        return GOAL_REACH * radius + layer.build_error
    return layer.build_error


cdef bint search(Layer layer, Scratch scratch, const PathOptions* options) except -1 nogil:
    """Write a path between the scratch's connected ends. False if the limit comes first."""
    if options.midpoints:
        return corridor_path(layer.surface, scratch, False)
    if in_sight(layer.surface, Location(scratch.start.at, scratch.start.polygons[0]), scratch.goal.at):
        scratch.path.count = 0
        add_point(&scratch.path, scratch.start.at)
        add_point(&scratch.path, scratch.goal.at)
        return True
    if options.inexact:
        return corridor_path(layer.surface, scratch, True)
    if layer.indexed is not None and indexed_path(layer.indexed, layer.surface, scratch):
        return True
    if shortest_path(layer.surface, scratch):
        return True
    # Polygons that a wide tolerance has bent over each other can hide a way from sight.
    return scratch.expanded < scratch.limit and corridor_path(layer.surface, scratch, True)


cdef double length_of(const Points* path) noexcept nogil:
    cdef double length = 0
    cdef Py_ssize_t i
    for i in range(1, path.count):
        length += distance(path.items[i - 1], path.items[i])
    return length


cdef bint search_near(Layer layer, Scratch scratch, Point goal, const PathOptions* options) except -1 nogil:
    """Search for the reachable place nearest to a goal; of equally near ones, the cheapest."""
    cdef const Surface* surface = layer.surface
    cdef double gap = INFINITY, least = INFINITY
    cdef Location best = Location(goal, NONE)
    cdef Py_ssize_t i
    for i in range(scratch.start.count):
        if i == 0 or not can_reach(surface, Location(goal, scratch.start.polygons[i]), &scratch.goal):
            best = nearest_location(surface, goal, region_of(surface, scratch.start.polygons[i]))
            place_endpoint(surface, &scratch.goal, best.at, best.polygon)
            gap = min(gap, distance(best.at, goal))
    cdef Ties ties = ties_within(surface, goal, gap, &scratch.start)
    cdef Point tried = Point(INFINITY, INFINITY)
    while next_tie(surface, &ties):
        if same(ties.location.at, tried) or distance(scratch.start.at, ties.location.at) >= least:
            continue
        tried = ties.location.at
        place_endpoint(surface, &scratch.goal, tried, ties.location.polygon)
        if not search(layer, scratch, options):
            return False
        if length_of(&scratch.path) < least:
            best, least = ties.location, length_of(&scratch.path)
    if same(best.at, tried):
        return True
    place_endpoint(surface, &scratch.goal, best.at, best.polygon)
    return search(layer, scratch, options)


cdef int write_route(
    Layer layer, Points* path, Point start, Point goal, const PathOptions* options, Route* route
) except -1 nogil:
    """An end that has not moved keeps its very coordinates."""
    cdef Py_ssize_t i, last = path.count - 1
    cdef bint keeps_start = distance(path.items[0], to_surface(layer, start)) <= layer.build_error
    cdef bint keeps_goal = distance(path.items[last], to_surface(layer, goal)) <= layer.build_error
    cdef Point point
    for i in range(keeps_start, path.count - keeps_goal):
        path.items[i] = made_exact(layer, path.items[i])
    if not options.midpoints:
        straighten(path, layer.surface.epsilon)
    reserve(&route.items, &route.capacity, path.count + 1, sizeof(Point))
    cdef Points world = Points(<Point*>route.items, 1, route.capacity)
    world.items[0] = start if keeps_start else to_world(layer, path.items[0])
    last = max(path.count - 1, 1)
    for i in range(1, last + 1):
        point = goal if i == last and keeps_goal else to_world(layer, path.items[min(i, path.count - 1)])
        if not same(point, world.items[world.count - 1]):
            world.items[world.count] = point
            world.count += 1
    route.count = world.count
    route.cost = route.length = length_of(&world)
    return 0


cdef int find_route(
    Layer layer, Scratch scratch, Point start, Point goal, const PathOptions* options, Route* route
) except -1 nogil:
    cdef const Surface* surface = layer.surface
    cdef Point target = to_surface(layer, goal)
    cdef bint arrived
    route.count = route.link_count = route.expanded = scratch.expanded = 0
    route.of_cells = False
    scratch.limit = options.max_nodes if options.max_nodes > 0 else LLONG_MAX
    place_endpoint(surface, &scratch.start, to_surface(layer, start), NONE)
    place_endpoint(surface, &scratch.goal, target, NONE)
    if not scratch.start.count:
        snap_endpoint(surface, &scratch.start, &scratch.goal, INFINITY)
    if not scratch.start.count:
        route.outcome = START_BLOCKED
        return 0
    if not scratch.goal.count:
        snap_endpoint(surface, &scratch.goal, &scratch.start, goal_reach(layer, target))
    if are_connected(surface, &scratch.start, &scratch.goal):
        route.outcome = FOUND
        arrived = search(layer, scratch, options)
    else:
        route.outcome = UNREACHABLE if scratch.goal.count else GOAL_BLOCKED
        if not options.partial:
            return 0
        arrived = search_near(layer, scratch, target, options)
    route.expanded = scratch.expanded
    if not arrived:
        route.outcome = LIMIT
        if not options.partial:
            return 0
        if options.inexact:
            corridor_towards(surface, scratch, target, not options.midpoints)
        else:
            path_towards(surface, scratch, target)
    return write_route(layer, &scratch.path, start, goal, options, route)
