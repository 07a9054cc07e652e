"""One step of a crowd: sorts the discs into spatial hashes, then moves each in turn.

There is one hash for each class of sizes, so that a giant does not coarsen the cells of the small.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memset

from pathfind.agents._body cimport REST, STRAIGHT
from pathfind.agents._buckets cimport bucket_of, collect, size_buckets
from pathfind.agents._fence cimport nearest_step
from pathfind.agents._manners cimport Disc, choose_velocity, react
from pathfind.agents._mover cimport Mover
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, capped, minus, norm, point, same, times

# Two discs heed each other within this many times the sum of their radii.
cdef double REACH = 4
cdef double CLASS_RATIO = 3
# A bucket can only hold this many when they are heaped on one spot. Each then heeds a few of the others.
cdef Py_ssize_t HEAP = 1024, HEAP_NEIGHBOURS = 16


cdef inline int size_class(double radius, double smallest) noexcept:
    cdef int index = 0
    while radius > smallest * CLASS_RATIO and index < SIZE_CLASSES - 1:
        smallest *= CLASS_RATIO
        index += 1
    return index


cdef Point take_step(
    Body* body, Ground ground, Point wish, Fence* fences, Py_ssize_t count, double dt
) except *:
    """Move as nearly by `wish` as the acceleration limit, the fences and the walls allow."""
    cdef Point step, to, coast = times(body.velocity, dt)
    cdef int walls = 0
    if body.acceleration != INFINITY:
        wish = along(coast, capped(minus(wish, coast), body.acceleration * dt * dt), 1)
    while True:
        step = nearest_step(wish, fences, count + walls) if walls < WALL_FENCES else point(0, 0)
        to = along(body.position, step, 1)
        if same(to, body.position):
            step = point(0, 0)
            break
        if not ground.obstruct(body.position, &to, body.radius, &fences[count + walls]):
            break
        body.wall = fences[count + walls].normal
        walls += 1
    body.position, body.scraped = to, walls > 0
    body.velocity = times(step, 1 / dt)
    return step


@cython.final
cdef class Crowd:
    """Scratch memory for the step. Nothing in it lasts from one step to the next."""

    def __dealloc__(self):
        release(self.around.discs)
        release(self.around.places)
        release(self.around.near)
        release(self.around.fences)
        release(self.around.duties)
        release(self.starts)

    cdef int sort(self, list movers) except -1:
        """Fill `discs` and `places` in bucket order, by counting."""
        cdef Py_ssize_t count = len(movers), slots = 0, i
        cdef double smallest = INFINITY
        cdef Buckets* table
        cdef Body* body
        cdef int32_t* slot_of
        cdef Disc* disc
        cdef int32_t at
        cdef int index
        reserve(&self.around.discs, &self.capacities[0], count, sizeof(Disc))
        reserve(&self.around.places, &self.capacities[1], count, sizeof(Point))
        reserve(&self.around.near, &self.capacities[2], 2 * count + 1, sizeof(int32_t))
        reserve(&self.around.fences, &self.capacities[3], count + WALL_FENCES, sizeof(Fence))
        reserve(&self.around.duties, &self.capacities[5], count + 1, sizeof(Fence))
        slot_of = self.around.near
        for i in range(count):
            smallest = min(smallest, (<Mover>movers[i]).body.radius)
        memset(self.tables, 0, sizeof(self.tables))
        self.class_count = 0
        for i in range(count):
            body = &(<Mover>movers[i]).body
            index = slot_of[i] = size_class(body.radius, smallest)
            self.class_count = max(self.class_count, index + 1)
            self.tables[index].count += 1
            self.tables[index].reach = max(self.tables[index].reach, REACH * body.radius)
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
                table.starts - self.starts + bucket_of(table, (<Mover>movers[i]).body.position)
            )
            self.starts[slot_of[i]] += 1
        for i in range(slots):
            self.starts[i + 1] += self.starts[i]
        for i in range(count):
            body = &(<Mover>movers[i]).body
            self.starts[slot_of[i]] -= 1
            at = self.starts[slot_of[i]]
            self.around.places[at] = body.position
            disc = &self.around.discs[at]
            disc.velocity, disc.radius, disc.group = body.velocity, body.radius, body.group
            disc.body, disc.mover = body, <void*>movers[i]
            disc.pace = norm(body.want)
            disc.underway = body.errand != REST and not body.waiting and disc.pace > 0
            disc.way = times(body.want, 1 / disc.pace) if disc.underway else point(0, 0)
            disc.rank, disc.in_open = body.rank, body.leg == STRAIGHT
        return 0

    cdef void find_neighbours(self, Py_ssize_t me, Buckets* own) noexcept:
        cdef Around* around = &self.around
        cdef double reach = REACH * around.discs[me].radius
        cdef int64_t bucket = bucket_of(own, around.places[me])
        cdef Py_ssize_t first = own.starts[bucket], size = own.starts[bucket + 1] - first, index
        around.near_count = 0
        if size > HEAP:
            for index in range(HEAP_NEIGHBOURS):
                around.near[index] = <int32_t>(first + (me + index) % size)
            around.near_count = HEAP_NEIGHBOURS
            return
        for index in range(self.class_count):
            if self.tables[index].count:
                around.near_count = collect(
                    &self.tables[index], around.places, around.places[me], reach + self.tables[index].reach,
                    around.near, around.near_count,
                )

    cdef bint step(self, list movers, Lease lease, double dt) except -1:
        """Move every mover by about its `want`, and by at most its radius. Returns whether any moved."""
        cdef Around* around = &self.around
        cdef Buckets* table = self.tables
        cdef Disc* disc
        cdef Point wish, step
        cdef Py_ssize_t me
        cdef bint moved = False
        self.sort(movers)
        around.dt = dt
        for me in range(len(movers)):
            while not table.count or me >= table.starts[table.mask + 1]:
                table += 1
            disc = &around.discs[me]
            if (<Mover>disc.mover).ground is not lease.held:
                lease.hold((<Mover>disc.mover).ground)
            self.find_neighbours(me, table)
            wish = capped(times(choose_velocity(around, me), dt), disc.radius)
            step = take_step(disc.body, lease.held, wish, around.fences, around.fence_count, dt)
            react(around, me, wish, step)
            around.places[me] = disc.body.position
            disc.velocity = disc.body.velocity
            moved |= step.x != 0 or step.y != 0
        return moved
