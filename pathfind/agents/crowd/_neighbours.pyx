"""Sorts the crowd into spatial hashes: one for each class of sizes, so that a giant does not coarsen the rest."""

cimport cython
from libc.math cimport frexp
from libc.string cimport memset

from pathfind.agents.body._avoidance cimport DETOUR, gives_way
from pathfind.agents.body._corridor cimport FIELD, ROUTE, point_of
from pathfind.agents.body._motion cimport NO_FORCE
from pathfind.agents.crowd._spatial_hash cimport bucket_of, size_hash
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, distance, minus, norm, point, same, times, unit

cdef double CELL = 6  # of a hash, in radii
cdef double MERGING = 8  # radii from a waypoint


cdef inline int size_class(double radius) noexcept:
    """Classes are four times apart, and do not depend on who else is there."""
    cdef int exponent
    frexp(radius, &exponent)
    return min(max(exponent + 25, 0) >> 1, SIZE_CLASSES - 1)


cdef inline Point course_of(Body body, Point way) noexcept:
    """Those who merge at a door come from both sides, and yet have one course."""
    cdef Point corner = body.corridor.waypoint, after = body.corridor.next
    if body.avoidance.manoeuvre == DETOUR:
        corner = point_of(body.detour, body.avoidance.point)
        after = point_of(body.detour, min(body.avoidance.point + 1, body.detour.route.count - 1))
    elif body.avoidance.manoeuvre or body.corridor.at_link or body.corridor.source not in (ROUTE, FIELD):
        return way
    if same(after, corner) or distance(body.motion.position, corner) > MERGING * body.traits.radius:
        return way
    return unit(along(way, minus(after, corner), 1.2 / distance(after, corner)))


cdef inline void describe(Disc* disc, Body body, double dt) noexcept:
    cdef Avoidance* own = body.avoidance
    cdef bint crossing = body.motion.force == CROSSING
    disc.body, disc.own, disc.floor = <void*>body, own, body.motion.floor
    disc.radius, disc.group, disc.avoids = body.traits.radius, body.traits.group, body.traits.avoids
    disc.velocity = point(0, 0) if crossing else body.motion.velocity
    disc.speed = 0 if crossing else norm(own.preferred)
    disc.way = times(own.preferred, 1 / disc.speed) if disc.speed > 0 else point(0, 0)
    disc.course = course_of(body, disc.way) if own.crowded and disc.speed > 0 else disc.way
    disc.stride = min(max(disc.speed, body.order.speed) * dt, disc.radius)
    disc.pushable = (body.traits.pushable or gives_way(own)) and body.order.speed > 0 and body.motion.force == NO_FORCE
    if disc.speed > 0 or body.blocker is not None:
        disc.role = MOVER
    else:
        disc.role = STANDING if disc.pushable else FIRM


@cython.final
cdef class Neighbours:
    def __dealloc__(self):
        release(self.discs)
        release(self.places)
        release(self.found)
        release(self.starts)

    cdef int sort(self, list bodies, double dt) except -1:
        """Fill `discs` and `places` in bucket order, by counting."""
        cdef Py_ssize_t count = len(bodies), slots = 0, i
        cdef SpatialHash* table
        cdef int32_t* slot_of
        cdef int32_t at
        cdef int index = 0
        cdef double radius, last = -1
        self.count = self.class_count = 0
        reserve(&self.discs, &self.capacities[0], count, sizeof(Disc))
        reserve(&self.places, &self.capacities[1], count, sizeof(Point))
        reserve(&self.found, &self.capacities[2], count + 1, sizeof(int32_t))
        slot_of = self.found
        memset(self.tables, 0, sizeof(self.tables))
        for i in range(count):
            radius = (<Body>bodies[i]).traits.radius
            if radius != last:
                index, last = size_class(radius), radius
                self.tables[index].radius = max(self.tables[index].radius, radius)
            slot_of[i] = index
            self.tables[index].count += 1
        for index in range(SIZE_CLASSES):
            if self.tables[index].count:
                size_hash(&self.tables[index], CELL * self.tables[index].radius)
                slots += self.tables[index].mask + 1
        reserve(&self.starts, &self.capacities[3], slots + 1, sizeof(int32_t))
        memset(self.starts, 0, (slots + 1) * sizeof(int32_t))
        slots = 0
        for index in range(SIZE_CLASSES):
            if self.tables[index].count:
                self.tables[index].starts = self.starts + slots
                slots += self.tables[index].mask + 1
        for i in range(count):
            table = &self.tables[slot_of[i]]
            slot_of[i] = <int32_t>(table.starts - self.starts + bucket_of(table, place_of(<Body>bodies[i])))
            self.starts[slot_of[i]] += 1
        for i in range(slots):
            self.starts[i + 1] += self.starts[i]
        for i in range(count):
            self.starts[slot_of[i]] -= 1
            at = self.starts[slot_of[i]]
            self.places[at] = place_of(<Body>bodies[i])
            describe(&self.discs[at], <Body>bodies[i], dt)
        for index in range(SIZE_CLASSES):
            if self.tables[index].count:
                self.tables[self.class_count] = self.tables[index]
                self.class_count += 1
        self.count = count
        return 0
