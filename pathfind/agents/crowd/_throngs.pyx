"""Measures throngs, gives each member its place in one, and decides who has settled."""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from pathfind.agents.body._avoidance cimport JOINING, Avoidance
from pathfind.agents.body._body cimport Body, has_next_stop
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.body._order cimport ARRIVED, CHASE, MOVING, NAVIGATE, NO_ORDER
from pathfind.agents.body._watchdog cimport REPLAN_AFTER
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, capped, distance, minus, norm, point, same, times

cdef double PACKING = 0.8  # the share of its disc that a throng covers
cdef double WINDOW = 4  # in radii of the throng: how far behind the first a pack reaches
cdef double LEAST_PACK = 3.5  # times a body's own area; fewer head for the goal itself
cdef double CONTRACTION = 0.7  # of its offset in the pack, which it keeps in the throng
cdef double CENTRED = 0.06  # of the throng's radius
# Seconds without getting nearer after which it stays: in a throng, and against one who stands on its goal.
cdef double PRESSING_TIME = 0.7, COVERED_TIME = 0.1


cdef inline Throng* slot_of(Throngs throngs, Point centre) noexcept:
    cdef uint64_t bits[2]
    memcpy(bits, &centre, sizeof(Point))
    bits[0] = (bits[0] ^ bits[0] >> 32) * 0x9E3779B97F4A7C15ULL + (bits[1] ^ bits[1] >> 32)
    cdef Py_ssize_t slot = (bits[0] * 0xBF58476D1CE4E5B9ULL >> 40) & throngs.mask
    while throngs.table[slot].area and not same(throngs.table[slot].centre, centre):
        slot = (slot + 1) & throngs.mask
    return &throngs.table[slot]


cdef inline bint takes_part(const Disc* disc) noexcept:
    """Alone with its goal, or far from one that moves, it need not be counted."""
    if disc.own.gathering != ALONE:
        return True
    return (<Body>disc.body).corridor.source == STRAIGHT and (<Body>disc.body).target is not None and (
        (<Body>disc.body).order.kind == NAVIGATE and (<Body>disc.body).target.followers > 1
    )


cdef inline bint is_after_something(Body body) noexcept:
    return body.order.kind == CHASE or (body.target is not None and body.target.member is not None)


cdef inline void add(Mass* mass, Point offset, double area) noexcept nogil:
    mass.moment = along(mass.moment, offset, area)
    mass.area += area


cdef inline Point middle(const Mass* mass) noexcept nogil:
    return times(mass.moment, 1 / mass.area) if mass.area else point(0, 0)


cdef inline double radius_of(const Mass* mass, const Disc* disc) noexcept:
    """How far from the centre a member's own centre may be."""
    return max(sqrt(mass.area / PACKING) - 0.5 * disc.radius, 2.1 * disc.radius)


cdef inline Point drift_of(const Throng* throng, const Disc* disc) noexcept:
    """How far those who have gathered should shift."""
    cdef Point error = middle(&throng.members)
    if not throng.coming or throng.members.area < LEAST_PACK * disc.radius * disc.radius:
        return point(0, 0)
    if norm(error) < max(CENTRED * radius_of(&throng.members, disc), 0.5 * disc.radius):
        return point(0, 0)
    return times(error, -1)


@cython.final
cdef class Throngs:
    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours = neighbours

    def __dealloc__(self):
        release(self.table)
        release(self.throng_of)

    cdef int measure(self) except -1:
        """Sum up each throng, and tell its members how far from its centre, or from their posts, to aim."""
        cdef Py_ssize_t count = self.neighbours.count, size = 4, taking_part = 0, i
        cdef Disc* discs = self.neighbours.discs
        cdef Avoidance* own
        cdef Throng* throng
        cdef Point offset
        cdef double area, apart
        reserve(&self.throng_of, &self.capacities[1], count, sizeof(Throng*))
        for i in range(count):
            self.throng_of[i] = <Throng*>discs if takes_part(&discs[i]) else NULL
            taking_part += self.throng_of[i] != NULL
        if not taking_part:
            return 0
        while size < 2 * taking_part:
            size *= 2
        reserve(&self.table, &self.capacities[0], size, sizeof(Throng))
        memset(self.table, 0, size * sizeof(Throng))
        self.mask = size - 1
        for i in range(count):
            if self.throng_of[i] != NULL:
                throng = self.throng_of[i] = slot_of(self, discs[i].own.centre)
                apart = distance(self.neighbours.places[i], discs[i].own.centre)
                throng.nearest = min(throng.nearest if throng.area else INFINITY, apart)
                throng.centre = discs[i].own.centre
                throng.area += discs[i].radius * discs[i].radius
                throng.round_target |= is_after_something(<Body>discs[i].body)
        for i in range(count):
            throng, own = self.throng_of[i], discs[i].own
            if throng == NULL:
                continue
            offset, area = minus(self.neighbours.places[i], throng.centre), discs[i].radius * discs[i].radius
            apart = norm(offset)
            if own.gathering != ALONE or apart < throng.nearest + WINDOW * sqrt(throng.area / PACKING):
                add(&throng.pack, offset, area)
                throng.coming += discs[i].role == MOVER and own.gathering != GATHERED
            if own.gathering != ALONE:
                add(&throng.members, offset, area)
        for i in range(count):
            throng, own = self.throng_of[i], discs[i].own
            if throng == NULL or not discs[i].avoids or (
                throng.round_target and (<Body>discs[i].body).order.kind == NO_ORDER
            ):
                own.offset = point(0, 0)
            elif own.gathering == GATHERED:
                own.offset = drift_of(throng, &discs[i])
                if (<Body>discs[i].body).order.kind == NO_ORDER and throng.coming and own.manoeuvre == NO_MANOEUVRE:
                    offset = along(minus(self.neighbours.places[i], throng.centre), own.offset, 1)
                    apart = radius_of(&throng.pack, &discs[i]) + discs[i].radius
                    own.post = along(throng.centre, capped(offset, apart), 1)
                    if same(own.offset, point(0, 0)) and norm(offset) <= apart + 0.1 * discs[i].radius:
                        own.tries = 0  # it stays wherever this step leaves it
                    elif not (same(own.offset, point(0, 0)) or own.tries == 0):
                        own.still = 0
            elif (<Body>discs[i].body).order.kind == NAVIGATE and (
                throng.pack.area >= LEAST_PACK * discs[i].radius * discs[i].radius
            ):
                offset = minus(minus(self.neighbours.places[i], throng.centre), middle(&throng.pack))
                own.offset = capped(times(offset, CONTRACTION), CONTRACTION * radius_of(&throng.pack, &discs[i]))
            else:
                own.offset = point(0, 0)
        return 0

    cdef int update(self, Py_ssize_t index, const Touch* touch) except -1:
        cdef const Disc* disc = &self.neighbours.discs[index]
        cdef const Throng* throng = self.throng_of[index]
        cdef Body body = <Body>disc.body
        cdef Avoidance* own = disc.own
        cdef double apart = distance(self.neighbours.places[index], own.centre), radius
        cdef bint at_front = apart < body.order.range + disc.radius
        cdef bint on_centre = apart < 2 * disc.radius and throng != NULL and not same(own.offset, point(0, 0))
        if body.order.kind == CHASE:
            if body.order.state == ARRIVED:  # being jostled does not undo that
                own.settled = own.crowded and apart < max(body.order.range + disc.radius / 4, disc.radius / 2)
            else:
                own.settled = apart < disc.radius / 2 and own.impeded > COVERED_TIME
            if body.order.state != MOVING and (not disc.speed or own.settled or apart <= body.order.range * 1.05):
                own.gathering, own.supports = GATHERED, 0
            elif own.gathering == GATHERED and own.supports:  # it waits its turn
                if touch.supports < own.supports:
                    own.gathering, own.impeded, own.supports = JOINING, 0, 0
            elif (touch.gathered and own.impeded > PRESSING_TIME) or (
                body.watchdog.stalled > REPLAN_AFTER and (touch.gathered or own.crowded and at_front)
            ):
                own.gathering, own.supports, own.post = GATHERED, max(touch.supports, 1), own.centre
            else:
                own.gathering = JOINING if touch.supports else ALONE
        elif body.order.kind != NO_ORDER:
            own.gathering = JOINING if (touch.supports or on_centre) and not has_next_stop(body) else ALONE
            if touch.covered:
                own.settled = own.impeded > COVERED_TIME
            elif own.gathering == JOINING and throng != NULL and (touch.gathered or on_centre):
                radius = radius_of(&throng.pack, disc)
                own.settled = own.impeded > PRESSING_TIME or (
                    apart <= max(radius, body.order.range) and norm(middle(&throng.pack)) < 0.15 * radius + disc.radius
                )
        return 0
