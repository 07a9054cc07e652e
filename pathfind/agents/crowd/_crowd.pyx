"""One step of a crowd: sorts the discs into spatial hashes, then moves each in turn.

There is one hash for each class of sizes, so that a giant does not coarsen the cells of the small.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from pathfind.agents.body._avoidance cimport Avoidance
from pathfind.agents.body._corridor cimport STRAIGHT, aim_at
from pathfind.agents.body._motion cimport CROSSING, WALL_PLANES, take_step
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._spatial_hash cimport bucket_of, collect, size_buckets
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._random cimport random_direction
from pathfind.agents.crowd._rules cimport Disc, choose_velocity, react
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport point, squared_distance

# Two discs heed each other within this many times the sum of their radii.
cdef double REACH = 4
cdef double CLASS_RATIO = 3
# A bucket can only hold this many when they are heaped on one spot. Each then heeds a few of the others.
cdef Py_ssize_t HEAP = 1024, HEAP_NEIGHBOURS = 16
cdef double CALM = 1  # seconds before one who was shoved walks back
cdef int TRIES = 3  # at walking back


cdef inline int size_class(double radius, double smallest) noexcept:
    cdef int index = 0
    while radius > smallest * CLASS_RATIO and index < SIZE_CLASSES - 1:
        smallest *= CLASS_RATIO
        index += 1
    return index


@cython.final
cdef class Crowd:
    """The bodies that take part, and scratch memory that does not last from one step to the next."""

    def __cinit__(self):
        self.bodies = []

    def __dealloc__(self):
        release(self.around.discs)
        release(self.around.places)
        release(self.around.nearby)
        release(self.around.planes)
        release(self.around.duties)
        release(self.starts)

    cdef int sort(self) except -1:
        """Fill `discs` and `places` in bucket order, by counting."""
        cdef Py_ssize_t count = len(self.bodies), slots = 0, i
        cdef double smallest = INFINITY
        cdef SpatialHash* table
        cdef Body body
        cdef int32_t* slot_of
        cdef Disc* disc
        cdef int32_t at
        cdef int index
        reserve(&self.around.discs, &self.capacities[0], count, sizeof(Disc))
        reserve(&self.around.places, &self.capacities[1], count, sizeof(Point))
        reserve(&self.around.nearby, &self.capacities[2], 2 * count + 1, sizeof(int32_t))
        reserve(&self.around.planes, &self.capacities[3], count + WALL_PLANES, sizeof(HalfPlane))
        reserve(&self.around.duties, &self.capacities[5], count + 1, sizeof(HalfPlane))
        slot_of = self.around.nearby
        for i in range(count):
            smallest = min(smallest, (<Body>self.bodies[i]).traits.radius)
        memset(self.tables, 0, sizeof(self.tables))
        self.class_count = 0
        for i in range(count):
            body = <Body>self.bodies[i]
            index = slot_of[i] = size_class(body.traits.radius, smallest)
            self.class_count = max(self.class_count, index + 1)
            self.tables[index].count += 1
            self.tables[index].reach = max(self.tables[index].reach, REACH * body.traits.radius)
        for index in range(self.class_count):
            if self.tables[index].count:
                size_buckets(&self.tables[index])
                slots += self.tables[index].mask + 1
        reserve(&self.starts, &self.capacities[4], slots + 1, sizeof(int32_t))
        memset(self.starts, 0, (slots + 1) * sizeof(int32_t))
        slots = 0
        for index in range(self.class_count):
            if self.tables[index].count:
                self.tables[index].starts = self.starts + slots
                slots += self.tables[index].mask + 1
        for i in range(count):
            table = &self.tables[slot_of[i]]
            slot_of[i] = <int32_t>(
                table.starts - self.starts + bucket_of(table, (<Body>self.bodies[i]).motion.position)
            )
            self.starts[slot_of[i]] += 1
        for i in range(slots):
            self.starts[i + 1] += self.starts[i]
        for i in range(count):
            body = <Body>self.bodies[i]
            self.starts[slot_of[i]] -= 1
            at = self.starts[slot_of[i]]
            self.around.places[at] = body.motion.position
            disc = &self.around.discs[at]
            disc.velocity, disc.radius, disc.group = body.motion.velocity, body.traits.radius, body.traits.group
            disc.body = <void*>body
            disc.speed = norm(body.avoidance.preferred)
            disc.underway = body.order.kind != NO_ORDER and not body.avoidance.waiting and disc.speed > 0
            disc.way = times(body.avoidance.preferred, 1 / disc.speed) if disc.underway else point(0, 0)
            disc.rank, disc.in_open = body.avoidance.rank, body.corridor.source == STRAIGHT
        return 0

    cdef void find_neighbours(self, Py_ssize_t me, SpatialHash* own) noexcept:
        cdef Around* around = &self.around
        cdef double reach = REACH * around.discs[me].radius
        cdef int64_t bucket = bucket_of(own, around.places[me])
        cdef Py_ssize_t first = own.starts[bucket], size = own.starts[bucket + 1] - first, index
        around.near_count = 0
        if size > HEAP:
            for index in range(HEAP_NEIGHBOURS):
                around.nearby[index] = <int32_t>(first + (me + index) % size)
            around.near_count = HEAP_NEIGHBOURS
            return
        for index in range(self.class_count):
            if self.tables[index].count:
                around.near_count = collect(
                    &self.tables[index], around.places, around.places[me], reach + self.tables[index].reach,
                    around.nearby, around.near_count,
                )

    cdef bint step(self, MapLock lock, double dt) except -1:
        """Move every body by about its preferred velocity, and by at most its radius. Returns whether any moved."""
        cdef Around* around = &self.around
        cdef SpatialHash* table = self.tables
        cdef Disc* disc
        cdef Body body
        cdef Point wish, step
        cdef Py_ssize_t me
        cdef bint moved = False
        self.sort()
        around.dt = dt
        for me in range(len(self.bodies)):
            while not table.count or me >= table.starts[table.mask + 1]:
                table += 1
            disc = &around.discs[me]
            body = <Body>disc.body
            if body.map is not lock.held:
                lock.hold(body.map)
            self.find_neighbours(me, table)
            if body.motion.force == CROSSING:
                continue
            wish = choose_velocity(around, me)
            wish = body.avoidance.preferred if body.motion.force == PUSH else limited(body, wish, dt)
            wish = capped(times(wish, dt), disc.radius)
            step = take_step(
                &body.motion, body.map, body.traits.footprint, wish, around.planes,
                around.plane_count, dt,
            )
            react(around, me, wish, step)
            around.places[me] = body.motion.position
            disc.velocity = body.motion.velocity
            moved |= step.x != 0 or step.y != 0
        return moved

    cdef bint find_landing(self, Body body, Point* landing) except -1:
        """Whether a body can appear at a spot. If not, one who stands there takes up a new post."""
        cdef Point spot = landing[0]
        cdef Body other
        cdef double touch
        if not body.traits.avoids:
            return True
        for other in self.bodies:
            touch = other.traits.radius + body.traits.radius
            if other is not body and other.traits.group & body.traits.avoids and (
                squared_distance(other.motion.position, spot) < touch * touch
            ):
                if other.order.kind == NO_ORDER and not other.avoidance.off_post:
                    other.avoidance.post = along(spot, random_direction(&other.random), 1.1 * touch)
                    other.avoidance.off_post, other.avoidance.calm_for, other.avoidance.stuck = True, INFINITY, 0
                return False
        return True


cdef Point return_to_post(Body body, double dt) except *:
    """The preferred velocity of one who has no order."""
    cdef Avoidance* own = &body.avoidance
    cdef Point position = body.motion.position
    if not own.off_post:
        if own.rank == INFINITY:
            own.post = position
            return point(0, 0)
        own.off_post, own.tries = True, TRIES
    own.calm_for = 0 if own.rank != INFINITY else own.calm_for + dt
    if own.calm_for < CALM:
        own.stuck = 0
    elif own.stuck * body.order.speed > 2 * body.traits.radius:
        own.calm_for, own.tries = 0, own.tries - 1
        own.off_post = own.tries > 0
    elif (
        distance(position, own.post) < 1e-6 * body.traits.radius
        or not body.map.can_move(position, own.post, body.traits.footprint)
    ):
        own.off_post = False
    else:
        aim_at(&body.corridor, own.post)
        return capped(times(minus(own.post, position), 1 / dt), body.order.speed)
    return point(0, 0)
