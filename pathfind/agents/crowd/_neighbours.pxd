# The crowd's bodies as discs, sorted for finding neighbours. Nothing here lasts from one step to the next.

cimport cython
from libc.stdint cimport int32_t, uint64_t

from pathfind.agents.body._avoidance cimport Avoidance
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport CROSSING, NO_FORCE, PUSH, Flag
from pathfind.agents.body._order cimport DRIVE, NO_ORDER
from pathfind.agents.crowd._spatial_hash cimport SpatialHash, collect
from pathfind.core._plane cimport along, dot
from pathfind.core._read cimport Point


cdef extern from *:
    const double HEAVY "1.9"  # times the mass of another, which it then pushes aside without going round
    const double ONE_COURSE "(-0.2)"  # a cosine
    # Times the distance at which two touch, within which one rests against the other, and counts as touching it.
    const double RESTING "1.2"
    const double TOUCHING "1.1"


cdef enum:
    SIZE_CLASSES = 16


cdef enum Role:
    FIRM  # it stands, and cannot be moved
    STANDING
    MOVER


cdef struct Disc:
    Point velocity  # of the last step
    Point way  # the unit vector of its preferred velocity, or zero
    double radius
    uint64_t group
    float stride  # the furthest that it may go in this step
    int32_t floor
    # Only near neighbours need the rest.
    void* body
    Avoidance* own
    Point course  # like `way`, but leaning to where it goes after a waypoint that is near
    uint64_t avoids
    double speed  # the length of its preferred velocity
    Role role
    Flag pushable  # as any is while it gives way


cdef struct Encounter:  # with a near neighbour
    const Disc* other
    Point normal  # towards it
    double apart, touch  # the distance between their centres, and that at which they touch
    int32_t index
    Flag touching


@cython.final
cdef class Neighbours:
    cdef Disc* discs
    cdef Point* places
    cdef int32_t* found  # what `near` finds
    cdef Py_ssize_t count
    cdef SpatialHash tables[SIZE_CLASSES]
    cdef int class_count
    cdef int32_t* starts
    cdef Py_ssize_t capacities[4]

    cdef int sort(self, list bodies, double dt) except -1


cdef inline Py_ssize_t near_and_ahead(
    Neighbours neighbours, Point at, double radius, double reach, Point way, double lead
) noexcept:
    """Fill `found` with every disc within `reach` of the point `lead` along a way, and maybe a few more.

    Both are in times the distance at which that disc touches one of this radius.
    """
    cdef Py_ssize_t count = 0
    cdef const SpatialHash* table
    cdef double touch
    cdef int index
    for index in range(neighbours.class_count):
        table = &neighbours.tables[index]
        touch = radius + table.radius
        count = collect(table, neighbours.places, along(at, way, lead * touch), reach * touch, neighbours.found, count)
    return count


cdef inline Py_ssize_t near(Neighbours neighbours, Point at, double radius, double reach) noexcept:
    return near_and_ahead(neighbours, at, radius, reach, Point(0, 0), 0)


cdef inline bint heeds(const Disc* disc, const Disc* other) noexcept nogil:
    return (other.group & disc.avoids != 0) & (other.floor == disc.floor)


cdef inline bint is_solid(const Disc* disc) noexcept:
    """Moved by the game, and not by the crowd, so that it does not even step back of its own will."""
    return not disc.pushable and ((<Body>disc.body).order.kind == DRIVE or (<Body>disc.body).motion.force != NO_FORCE)


cdef inline bint is_after(Body body, const void* other) noexcept:
    return body.target is not None and <void*>body.target.member == other


cdef inline bint is_target_of(const Disc* other, const Disc* disc) noexcept:
    return is_after(<Body>disc.body, other.body)


cdef inline Point place_of(Body body) noexcept:
    """One who is crossing a link holds the place where it will land."""
    return body.motion.forced if body.motion.force == CROSSING else body.motion.position


cdef inline bint one_course(const Disc* a, const Disc* b) noexcept nogil:
    return dot(a.course, b.course) > ONE_COURSE


cdef inline bint outweighs(const Disc* a, const Disc* b) noexcept:
    """One who only walks back to its post shoves nobody, or two could shove each other off theirs for ever."""
    return (<Body>a.body).traits.mass >= HEAVY * (<Body>b.body).traits.mass and (
        (<Body>a.body).order.kind != NO_ORDER or (<Body>a.body).motion.force == PUSH
    )


cdef inline double blend(const Disc* disc, double inertia, double dt) noexcept:
    """The share of a change that one step makes. `inertia` is in radii of its way, so it fits any scale."""
    cdef double stride = (<Body>disc.body).order.speed * dt
    return stride / (stride + inertia * disc.radius) if stride > 0 else 1
