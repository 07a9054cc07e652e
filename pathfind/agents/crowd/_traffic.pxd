# What a mover takes from those round it: the flow and rank of its file, the headway of its queue, and who holds it up.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport gives_way
from pathfind.agents.body._body cimport Body, share_headway
from pathfind.agents.crowd._neighbours cimport MOVER, RESTING, Disc, Encounter, is_target_of
from pathfind.agents.crowd._right_of_way cimport is_confined, keep_lead, share_rank
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._plane cimport along, dot, point
from pathfind.core._read cimport Point


cdef extern from *:
    # Cosines: of the courses in one file, of those that meet head-on, and of a velocity that adds to the flow.
    const double ONE_FILE "0.3"
    const double HEAD_ON "(-0.8)"
    const double WITH_FLOW "0.2"
    const double NARROW "16.0"  # radii from wall to wall


cdef struct Traffic:
    Point flow  # the sum of the velocities in its file
    double rival  # the highest rank among those who meet it head-on and yield
    double hindrance  # how squarely `blocker` is in its way
    int32_t blocker


cdef inline Traffic no_traffic() noexcept nogil:
    return Traffic(point(0, 0), -INFINITY, 0, -1)


cdef inline void meet_in_traffic(Traffic* traffic, const Disc* disc, const Encounter* met, double dt) noexcept:
    cdef const Disc* other = met.other
    cdef double ahead = dot(disc.way, met.normal), alike
    if other.role == MOVER:
        alike = 0 if gives_way(disc.own) or gives_way(other.own) else dot(disc.course, other.course)
        if alike > ONE_FILE:
            share_rank(disc, other)
            traffic.flow = along(traffic.flow, other.velocity, dot(other.velocity, disc.way) > WITH_FLOW * other.speed)
        elif alike < HEAD_ON and disc.own.rank > other.own.rank and other.own.impeded > 0:
            traffic.rival = max(traffic.rival, other.own.rank)
        if disc.own.pace < 0.8 and ahead > 0.1 and not disc.own.walled_off:
            share_headway(<Body>disc.body, <Body>other.body, dt)
    if met.apart < 1.001 * met.touch and (<Body>disc.body).motion.on_wall:
        ahead = max(ahead, 0)  # the wall may turn it into one who is not on its way
    if met.apart < RESTING * met.touch + disc.stride and 0.02 + ahead > traffic.hindrance:
        # Its target is dead ahead, but until they touch, it is somebody else who is in the way.
        if met.apart < 1.01 * met.touch or not is_target_of(other, disc):
            traffic.hindrance, traffic.blocker = 0.02 + ahead, met.index


cdef inline int hold_right_of_way(const Traffic* traffic, const Disc* disc, MapLock lock) except -1:
    """Only in a narrow place. In the open, a lasting lead would carry the other backwards."""
    if traffic.rival != -INFINITY:
        lock.hold((<Body>disc.body).map)
        if is_confined(<Body>disc.body, disc.way, NARROW * disc.radius):
            keep_lead(<Body>disc.body, traffic.rival)
    return 0
