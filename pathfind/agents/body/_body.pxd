cimport cython
from libc.stdint cimport uint64_t

from pathfind.agents.body._avoidance cimport NO_MANOEUVRE, Avoidance, forget_order, gives_way
from pathfind.agents.body._corridor cimport NO_LEG, ROUTE, STALE, Corridor, has_failed
from pathfind.agents.body._gait cimport Gait
from pathfind.agents.body._motion cimport Motion
from pathfind.agents.body._order cimport CHASE, DRIVE, FOLLOW, MOVING, NO_ORDER, Kind, Order
from pathfind.agents.body._replanning cimport NOW, Replanning, hurry
from pathfind.agents.body._target cimport Target
from pathfind.agents.body._traits cimport Traits
from pathfind.agents.body._watchdog cimport Watchdog, hold_clock, queue_behind
from pathfind.agents.maps._map cimport Map
from pathfind.agents.maps._site cimport Site
from pathfind.core._path cimport UNPLANNED, Path
from pathfind.core._plane cimport distance, minus, norm
from pathfind.core._read cimport Point


@cython.final
cdef class Body:
    cdef readonly Map map
    cdef readonly Target target
    cdef Watchdog watchdog
    cdef Motion motion
    cdef Order order
    cdef Corridor corridor
    cdef Replanning replanning
    cdef Traits traits
    cdef Avoidance* avoidance
    cdef Path detour  # the points of its manoeuvre
    cdef Body superior  # whom it gives way to
    cdef Body blocker  # who keeps it from landing beyond a link
    cdef readonly Gait gait  # None unless it is under gravity
    cdef Path route  # what the last search found, or None
    cdef Path stops  # the points of `follow`, or None
    cdef uint64_t random  # a stream of its own, so that what others draw does not affect it
    cdef readonly object owner, settings
    cdef public object system, intent, listeners
    cdef public Site site  # in an atlas, the map that it is on; its points are in the coordinates of that one's region
    cdef object neighbors  # the index that holds it, or None; the index sets it

    cdef void begin(self, Kind kind, Map map, Point goal, int stop) noexcept
    cdef list parts(self)
    cdef void look_at(self, Point spot) noexcept


cdef inline Point own_position(Body body) noexcept:
    return body.motion.position if body.site is None else minus(body.motion.position, body.site.shift)


cdef inline bint has_next_stop(Body body) noexcept:
    return body.order.kind == FOLLOW and (0 if body.order.loop else body.order.stop) + 1 < body.stops.route.count


cdef inline bint has_next_waypoint(Body body) noexcept:
    return body.corridor.source == ROUTE and body.corridor.index + 1 < body.route.route.count


cdef inline bint needs_leg(Body body) noexcept:
    """Whether it would stand, or walk the wrong way, while it waits for a search."""
    if body.order.kind == DRIVE or has_failed(&body.corridor):
        return False
    if body.corridor.source == ROUTE and body.corridor.outcome == UNPLANNED:
        # Checks come up to 0.3 s apart, and the next leg should be there before this one ends.
        return distance(body.motion.position, body.corridor.waypoint) + body.corridor.beyond < 0.5 * body.order.speed
    return body.corridor.source == NO_LEG or body.corridor.source == STALE


cdef inline double teleport_distance(Body body) noexcept:
    """When the game sets a position further off than this, it is no mere correction by its physics."""
    return 2 * (body.map.unit + body.traits.radius) + 0.25 * body.order.speed


cdef inline bint is_going_somewhere(Body body) noexcept:
    """Not so a chaser that has caught its target, or one that only gets as near as it can."""
    return body.order.kind != NO_ORDER and body.order.state == MOVING and not has_failed(&body.corridor)


cdef inline void share_headway(Body body, Body ahead, double dt) noexcept:
    """The clock of an order with no end starts afresh again and again, so only its like take its word. While it
    really walks, it stops the clock of one who makes way for it."""
    if ahead.order.kind == DRIVE or (ahead.order.kind == CHASE != body.order.kind) or (
        ahead.order.roams and not body.order.roams
    ):
        if gives_way(body.avoidance) and ahead.avoidance.pace >= 0.5 and norm(ahead.motion.velocity):
            hold_clock(&body.watchdog, dt)
    elif is_going_somewhere(ahead) or (ahead.order.kind != NO_ORDER and has_failed(&body.corridor)):
        queue_behind(&body.watchdog, &ahead.watchdog, dt)


cdef inline void end_manoeuvre(Body body) noexcept:
    """From where that has left it, its old leg may be behind a wall, and an old search says nothing."""
    body.avoidance.manoeuvre, body.avoidance.settled = NO_MANOEUVRE, False
    body.avoidance.until_look = body.avoidance.until_search = body.avoidance.search_pause = 0
    hurry(&body.replanning, NOW)


cdef inline void note_end(Body body, bint at_end) noexcept:
    """Tell the crowd that it has no goal any more, or a new one."""
    if body.traits.steered:
        forget_order(body.avoidance, body.motion.position, at_end)
        body.detour = body.superior = body.blocker = None
