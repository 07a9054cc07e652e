# The way that a body is following. Its present leg, from where it stands to `waypoint`, is free of walls.
#
# A searched route is a Path that the Body keeps beside this struct, since a struct cannot hold an object.

from pathfind.agents.body._motion cimport Flag
from pathfind.agents.maps._map cimport Leg
from pathfind.core._path cimport FOUND, UNPLANNED, Outcome, Path
from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point


cdef enum Source:  # of the present leg
    NO_LEG
    STRAIGHT  # the waypoint is the goal itself
    ROUTE  # it is a point of a searched route
    FIELD  # it is a place further down a shared flow field
    STALE  # it is an old one, still safe to walk to while a new one is awaited


cdef struct Corridor:
    Point waypoint
    Point goal  # where the target was when the way was chosen
    Source source
    int index  # of `waypoint` in the route
    Point next  # where the way goes after `waypoint`: the far end of a link, if `at_link`
    Point origin  # where it last set out without a route
    double beyond  # the length left after `waypoint`
    double route_cost
    double straight_cost  # the most per unit of length that a straight way is known to be worth
    Outcome outcome  # of the last search; UNPLANNED while it has none, or is on a first leg
    Flag at_link


cdef inline Point point_of(Path path, Py_ssize_t index) noexcept:
    return (<Point*>path.route.items)[index]


cdef inline bint is_link_end(Path path, Py_ssize_t index) noexcept:
    """Whether a point of a path is reached through a link."""
    cdef Py_ssize_t i
    for i in range(path.route.link_count):
        if path.route.links[i] == index:
            return True
    return False


cdef inline bint has_failed(const Corridor* corridor) noexcept nogil:
    return corridor.outcome != FOUND and corridor.outcome != UNPLANNED


cdef inline double way_left(const Corridor* corridor, Point position) noexcept nogil:
    """Until the whole way is known, the straight line to the goal stands for the part that is not."""
    if corridor.source == STALE or corridor.source == NO_LEG or corridor.outcome == UNPLANNED:
        return distance(position, corridor.goal)
    return distance(position, corridor.waypoint) + corridor.beyond


cdef inline void drop_leg(Corridor* corridor, bint walk_on) noexcept nogil:
    """Give up the way. With `walk_on` the present leg is still walked."""
    corridor.source = STALE if walk_on and corridor.source != NO_LEG else NO_LEG
    corridor.at_link = False


cdef inline void clear_corridor(Corridor* corridor, bint walk_on) noexcept nogil:
    drop_leg(corridor, walk_on)
    corridor.beyond = 0


cdef inline void begin_corridor(Corridor* corridor, Point origin, Point goal) noexcept nogil:
    corridor.origin, corridor.goal, corridor.outcome, corridor.straight_cost = origin, goal, UNPLANNED, 0


cdef inline void go_straight(Corridor* corridor, Point position, Point waypoint, Point goal) noexcept nogil:
    if corridor.source != STRAIGHT:
        corridor.origin = position
    corridor.source, corridor.waypoint, corridor.goal, corridor.beyond = STRAIGHT, waypoint, goal, 0
    corridor.at_link, corridor.outcome = False, FOUND


cdef inline void go_by_field(Corridor* corridor, Point position, const Leg* leg) noexcept nogil:
    corridor.source, corridor.origin, corridor.outcome = FIELD, position, FOUND
    corridor.waypoint, corridor.next, corridor.beyond = leg.end, leg.next, leg.beyond
    corridor.at_link = leg.at_link


cdef inline void go_by_link(Corridor* corridor, Point position, Point end) noexcept nogil:
    corridor.source, corridor.waypoint, corridor.next, corridor.at_link = STALE, position, end, True


cdef inline void go_by_route(Corridor* corridor, Path route, Py_ssize_t index) noexcept:
    """Make a point of the route the waypoint."""
    cdef Py_ssize_t i
    if corridor.source == ROUTE and index == corridor.index + 1:
        corridor.beyond = max(corridor.beyond - distance(corridor.waypoint, point_of(route, index)), 0)
    else:
        corridor.beyond = 0
        for i in range(index + 1, route.route.count):
            corridor.beyond += distance(point_of(route, i - 1), point_of(route, i))
    corridor.source, corridor.index, corridor.waypoint = ROUTE, index, point_of(route, index)
    corridor.at_link = is_link_end(route, index + 1)
    corridor.next = point_of(route, min(index + 1, route.route.count - 1))


cdef inline void slide_waypoint(Corridor* corridor, Point ahead) noexcept nogil:
    """To a point on the next leg."""
    corridor.beyond, corridor.waypoint = max(corridor.beyond - distance(corridor.waypoint, ahead), 0), ahead


cdef inline void note_search(Corridor* corridor, Point goal, Outcome outcome) noexcept nogil:
    corridor.goal, corridor.outcome = goal, outcome


cdef inline void set_outcome(Corridor* corridor, Outcome outcome) noexcept nogil:
    corridor.outcome = outcome


cdef inline void note_cost(Corridor* corridor, Path route, double cost) noexcept:
    corridor.route_cost = cost
    if route.route.count == 2 and corridor.outcome == FOUND and route.route.length > 0:
        corridor.straight_cost = cost / route.route.length


cdef inline void forget_straight_cost(Corridor* corridor) noexcept nogil:
    corridor.straight_cost = 0
