# The longer a body is kept from its way, the more it tries. Every rule that asks how long uses this ladder.
#
#   held up   It walks round one who stands, takes its turn in a narrow place, or brushes past others at a wall.
#   blocked   It nudges those who stand or has them give way, looks for another door, or settles in a throng.
#   foiled    It gives up a retreat, or a try at getting back to its post.
#   jammed    It takes its place in one strict order, heads for the goal itself, and nudges whoever it touches.
#   stuck     It insists on the right of way anywhere, brushes past anybody, and takes a throng for full.
#
# The first three count the time for which neighbours have impeded it. The last two ask the watchdog, whose clock a
# queue shares, so nobody is jammed in a queue that moves.

from pathfind.agents.body._avoidance cimport Avoidance
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._watchdog cimport REPLAN_AFTER


cdef extern from *:
    # Seconds
    const double HELD_UP_AFTER "0.1"
    const double BLOCKED_AFTER "0.5"
    const double FOILED_AFTER "1.0"
    const double JAMMED_AFTER "0.7"


cdef inline bint is_held_up(const Avoidance* own) noexcept nogil:
    return own.impeded > HELD_UP_AFTER


cdef inline bint is_blocked(const Avoidance* own) noexcept nogil:
    return own.impeded > BLOCKED_AFTER


cdef inline bint is_foiled(const Avoidance* own) noexcept nogil:
    return own.impeded > FOILED_AFTER


cdef inline bint is_jammed(Body body) noexcept:
    return body.watchdog.stalled > JAMMED_AFTER


cdef inline bint is_stuck(Body body) noexcept:
    return body.watchdog.stalled > REPLAN_AFTER


cdef inline void note_impeded(Avoidance* own, bint impeded, double dt) noexcept nogil:
    """It climbs down twice as fast as it climbs up, so one free step in a crush does not start it afresh."""
    own.impeded = own.impeded + dt if impeded else max(min(own.impeded, FOILED_AFTER) - 2 * dt, 0)
