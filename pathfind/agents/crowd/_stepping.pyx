"""Turns the solver's velocities into steps that overlap nothing.

The solver may stop short of the answer. So the discs move one at a time, each held by half-planes against the
latest places of the others, and each after those that it is about to run into.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport CROSSING, WALL_PLANES, set_velocity, take_step
from pathfind.agents.crowd._neighbours cimport TOUCHING, Disc, heeds, is_solid, near
from pathfind.agents.crowd._patience cimport is_held_up, is_stuck
from pathfind.core._half_planes cimport half_plane
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, cross, dot, minus, norm, point, same, squared_distance, times

cdef double HEAPED = 0.75  # within this share of touching, two that the game put there may move through each other
cdef double BRUSH = 0.99  # of touching: how near one who is wedged may come
cdef int MOST_OWN_STEPS = 4096


cdef inline bint is_wedged(const Disc* disc) noexcept:
    """Where a disc has only just room, the half-planes close in a wedge."""
    return ((<Body>disc.body).motion.on_wall and is_held_up(disc.own)) or (
        is_stuck(<Body>disc.body) and not disc.own.gathering
    )


cdef inline bint bounds(const Disc* disc, const Disc* other, Point offset, double stride, HalfPlane* plane) noexcept:
    """Whether a step of some length could reach a neighbour, and if so the half-plane that keeps it off."""
    cdef double touch = disc.radius + other.radius, squared = dot(offset, offset), apart
    if squared >= (touch + stride) * (touch + stride) or not heeds(disc, other):
        return False
    apart = norm(offset)
    if apart < HEAPED * touch:
        return False
    if is_wedged(disc):
        touch *= BRUSH
    plane[0] = half_plane(times(offset, 1 / apart), max(apart - touch, 0), 0)
    return True


cdef inline bint clears(Point wish, Point offset, double touch) noexcept:
    """Whether a step passes a disc. A half-plane alone would stop two who only just have room."""
    cdef double miss = cross(wish, offset)
    return (dot(wish, offset) <= 0) | (miss * miss >= touch * touch * dot(wish, wish) * (1 - 1e-9))


cdef Point without_recoil(Stepping stepping, int32_t me, Point velocity) noexcept:
    """One who is solid stops for those whom it walks into. If they drove it back, it would tremble."""
    cdef const Disc* discs = stepping.neighbours.discs
    cdef const Step* step = &stepping.steps[me]
    cdef Point offset
    cdef int32_t j
    for j in stepping.adjacent[step.first:step.first + step.count]:
        offset = minus(stepping.neighbours.places[j], stepping.neighbours.places[me])
        if dot(velocity, offset) < 0 < dot(discs[me].way, offset) and heeds(&discs[me], &discs[j]) and (
            norm(offset) < TOUCHING * (discs[me].radius + discs[j].radius)
        ):
            velocity = along(velocity, offset, -dot(velocity, offset) / dot(offset, offset))
    return velocity


cdef int move_disc(Stepping stepping, int32_t me, Point velocity, MapLock lock, double dt) except -1:
    cdef Disc* discs = stepping.neighbours.discs
    cdef Point* places = stepping.neighbours.places
    cdef Step* step = &stepping.steps[me]
    cdef Point wish = times(without_recoil(stepping, me, velocity) if is_solid(&discs[me]) else velocity, dt), offset
    cdef double stride = norm(wish) if step.count else 0
    cdef Py_ssize_t count = 0
    cdef bint free = True
    cdef int32_t j
    step.stage = MOVED
    if same(wish, point(0, 0)):
        if (<Body>discs[me].body).motion.force != CROSSING:
            set_velocity(&(<Body>discs[me].body).motion, wish)
        return 0
    if (<Body>discs[me].body).map is not lock.held:
        lock.hold((<Body>discs[me].body).map)
    for j in stepping.adjacent[step.first:step.first + step.count]:
        offset = minus(places[j], places[me])
        if bounds(&discs[me], &discs[j], offset, stride, &stepping.planes[count]):
            free &= clears(wish, offset, discs[me].radius + discs[j].radius)
            count += 1
    if count and free:  # a wall could turn the step aside, and into them
        if lock.held.can_move(places[me], along(places[me], wish, 1), (<Body>discs[me].body).traits.footprint):
            count = 0
    take_step(
        &(<Body>discs[me].body).motion, lock.held, (<Body>discs[me].body).traits.footprint, wish, stepping.planes,
        count, dt,
    )
    places[me] = (<Body>discs[me].body).motion.position
    return 0


cdef int move_fast_disc(Stepping stepping, int32_t me, Point way, MapLock lock, double dt) except -1:
    """One that would go further than its radius takes steps of its own, as long as the room round it allows."""
    cdef Neighbours neighbours = stepping.neighbours
    cdef Disc* disc = &neighbours.discs[me]
    cdef Body body = <Body>disc.body
    cdef Point start = neighbours.places[me], at
    cdef double left = norm(way) * dt, length, room
    cdef Py_ssize_t found = near(neighbours, start, (left + disc.radius) / 2, 2), count
    cdef int32_t j
    lock.hold(body.map)
    way = times(way, dt / left)
    for _ in range(MOST_OWN_STEPS):
        at, room, count = body.motion.position, INFINITY, 0
        for j in neighbours.found[:found]:
            if j != me and heeds(disc, &neighbours.discs[j]):
                room = min(room, norm(minus(neighbours.places[j], at)) - neighbours.discs[j].radius - disc.radius)
        length = min(max(room, disc.radius), left)
        if not body.map.can_move(at, along(at, way, length), body.traits.footprint):
            length = min(length, max(disc.radius, body.map.unit / 4))
        for j in neighbours.found[:found]:
            count += j != me and bounds(
                disc, &neighbours.discs[j], minus(neighbours.places[j], at), length, &stepping.planes[count]
            )
        take_step(&body.motion, body.map, body.traits.footprint, times(way, length), stepping.planes, count, dt)
        left -= length
        if left <= 0 or norm(minus(body.motion.position, at)) < 1e-3 * length:
            break
    neighbours.places[me] = body.motion.position
    set_velocity(&body.motion, times(minus(body.motion.position, start), 1 / dt))
    return 0


cdef inline int32_t first_in_way(Stepping stepping, int32_t me, Point velocity, double dt) noexcept:
    """A neighbour who has yet to move, and whom this disc's step would reach."""
    cdef const Point* places = stepping.neighbours.places
    cdef const Step* step = &stepping.steps[me]
    cdef const Disc* discs = stepping.neighbours.discs
    cdef Point end = along(places[me], velocity, dt)
    cdef double touch
    cdef int32_t j
    for j in stepping.adjacent[step.first:step.first + step.count]:
        touch = discs[me].radius + discs[j].radius
        if squared_distance(places[j], end) < touch * touch and stepping.steps[j].stage == AWAKE:
            return j
    return -1


@cython.final
cdef class Stepping:
    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours = neighbours

    def __dealloc__(self):
        release(self.steps)
        release(self.adjacent)
        release(self.awake)
        release(self.stack)
        release(self.planes)

    cdef int begin(self) except -1:
        cdef Py_ssize_t count = self.neighbours.count, i
        reserve(&self.steps, &self.capacities[0], count, sizeof(Step))
        reserve(&self.awake, &self.capacities[1], count, sizeof(int32_t))
        reserve(&self.stack, &self.capacities[2], count, sizeof(int32_t))
        reserve(&self.planes, &self.capacities[3], count + WALL_PLANES + 1, sizeof(HalfPlane))
        self.adjacent_count = self.awake_count = 0
        for i in range(count):
            self.steps[i] = Step(0, 0, -1, ASLEEP)
        return 0

    cdef int move(self, const Point* velocities, MapLock lock, double dt) except -1:
        cdef Py_ssize_t depth, fast = self.neighbours.count
        cdef int32_t me, ahead, top
        for me in self.awake[:self.awake_count]:
            if dot(velocities[me], velocities[me]) * dt * dt > 1.000001 * self.neighbours.discs[me].radius ** 2:
                fast -= 1
                self.stack[fast], self.steps[me].stage = me, MOVED
        for me in self.awake[:self.awake_count]:
            if self.steps[me].stage != AWAKE:
                continue
            self.stack[0], self.steps[me].stage, depth = me, MOVING_NEXT, 1
            while depth:
                top = self.stack[depth - 1]
                ahead = first_in_way(self, top, velocities[top], dt)
                if ahead >= 0:
                    self.stack[depth], self.steps[ahead].stage = ahead, MOVING_NEXT
                    depth += 1
                else:
                    depth -= 1
                    move_disc(self, top, velocities[top], lock, dt)
        for me in self.stack[fast:self.neighbours.count]:
            move_fast_disc(self, me, velocities[me], lock, dt)
        return 0
