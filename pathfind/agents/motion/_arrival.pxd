# The one place that decides whether a body has arrived. It asks the real goal, never the route to it.

from libc.math cimport INFINITY, fabs, sqrt

from pathfind.agents.body._body cimport Body, has_next_stop, has_next_waypoint
from pathfind.agents.body._corridor cimport ROUTE, STRAIGHT, has_failed
from pathfind.core._path cimport FOUND
from pathfind.core._plane cimport dot, minus, same, squared_distance
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport most_goal_shift, of_radius


cdef inline double tolerance(Body body) noexcept:
    """Points this near are one place, whatever rounding has done to them."""
    cdef Point at = body.motion.position
    return 1e-6 * (body.traits.radius or body.map.unit) + 1e-15 * (fabs(at.x) + fabs(at.y))


cdef inline bint is_within(Point a, Point b, double reach) noexcept:
    return squared_distance(a, b) <= reach * reach


cdef inline bint in_range_from(Body body, Point spot) except -1:
    """Within `stop_distance` of the goal, or touching a target that it avoids, with no wall between."""
    return body.order.range > 0 and is_within(spot, body.order.goal, body.order.range * (1 + 1e-9)) and (
        body.map.no_wall_between(spot, body.order.goal)
    )


cdef inline bint in_range(Body body) except -1:
    return in_range_from(body, body.motion.position) and not has_next_stop(body)


cdef inline bint is_at_goal(Body body) except -1:
    """At the end of a whole way to the goal, which is the goal itself unless a wall is too near for the body."""
    cdef Point at = body.motion.position
    cdef double slack = tolerance(body)
    if not is_within(at, body.corridor.waypoint, body.order.range + slack) or has_next_waypoint(body):
        return False
    cdef double shift = most_goal_shift(body.traits.footprint) or most_goal_shift(of_radius(body.map.default_radius))
    slack += 4 * body.map.skin
    return (
        (body.corridor.source == STRAIGHT or body.corridor.source == ROUTE) and body.corridor.outcome == FOUND
        and same(body.corridor.goal, body.order.goal)
        and is_within(at, body.order.goal, shift + slack)
        and (is_within(at, body.order.goal, slack) or body.map.no_wall_between(at, body.order.goal))
    )


cdef inline bint has_reached_goal(Body body) except -1:
    """The crowd says `settled` only of one in a throng that covers the goal."""
    return (body.avoidance.settled and not has_failed(&body.corridor)) or in_range(body) or is_at_goal(body)


cdef inline double distance_to_range(Body body, Point direction) noexcept:
    """How far along a unit vector the body comes within range of its goal."""
    cdef Point offset = minus(body.order.goal, body.motion.position)
    cdef double ahead = dot(offset, direction), reach = body.order.range * (1 - 1e-12)
    cdef double half_chord = reach * reach - dot(offset, offset) + ahead * ahead
    if half_chord < 0 or ahead < sqrt(half_chord):
        return INFINITY
    return ahead - sqrt(half_chord)
