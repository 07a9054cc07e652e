# The present order as the kernels need it: the goal, the options, and the state that the game sees.

from pathfind.agents.body._motion cimport Flag
from pathfind.core._read cimport Point


cdef enum Kind:
    NO_ORDER, NAVIGATE, CHASE, FOLLOW, DRIVE


cdef enum State:
    IDLE, MOVING, ARRIVED, BLOCKED


cdef struct Order:
    Point goal  # where the target is
    double speed  # as it is now: `own_speed`, slowed or paused
    double range  # `stop_distance`, or more if the bodies would touch sooner
    Kind kind
    State state
    Point velocity  # of DRIVE
    double stop_distance, own_speed
    float waypoint_radius
    int stop  # of FOLLOW: the index of the point that is the goal
    Flag smooth, partial, loop
    Flag roams  # its goal is only the latest of a flight or a stroll
    Flag blocked_reported  # and no way has been found since


cdef inline void begin_order(Order* order, Kind kind, Point goal, int stop) noexcept nogil:
    order.kind, order.state, order.goal, order.stop, order.blocked_reported = kind, MOVING, goal, stop, False
    order.roams = False


cdef inline void set_roaming(Order* order, bint roams) noexcept nogil:
    order.roams = roams


cdef inline void end_order(Order* order, State state) noexcept nogil:
    order.kind, order.state, order.blocked_reported = NO_ORDER, state, False


cdef inline int set_options(Order* order, options) except -1:
    order.range = order.stop_distance = options.stop_distance
    order.waypoint_radius = options.waypoint_radius
    order.smooth, order.partial, order.loop = options.smooth, options.partial, options.loop
    return 0


cdef inline void set_speed(Order* order, double speed, double factor) noexcept nogil:
    order.own_speed, order.speed = speed, min(speed * factor, 1e15)


cdef inline void set_goal(Order* order, Point goal) noexcept nogil:
    order.goal = goal


cdef inline void set_stop(Order* order, int stop, Point goal) noexcept nogil:
    order.stop, order.goal = stop, goal


cdef inline void set_drive(Order* order, Point velocity) noexcept nogil:
    order.velocity = velocity


cdef inline void reach_from(Order* order, double distance) noexcept nogil:
    """Count as in range from this far too."""
    order.range = max(order.stop_distance, distance)


# Changes of state. Those that return true must be reported to the game.

cdef inline void set_off(Order* order) noexcept nogil:
    order.state = MOVING


cdef inline void found_way(Order* order) noexcept nogil:
    order.blocked_reported = False


cdef inline bint arrive(Order* order) noexcept nogil:
    cdef bint news = order.state != ARRIVED
    order.state, order.blocked_reported = ARRIVED, False
    return news


cdef inline bint block(Order* order) noexcept nogil:
    cdef bint news = not order.blocked_reported and order.state != BLOCKED
    order.state, order.blocked_reported = BLOCKED, True
    return news
