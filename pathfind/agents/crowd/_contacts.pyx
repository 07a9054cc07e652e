"""Turns wished velocities into steps that overlap nothing, in two stages.

First a projected Gauss-Seidel solver shares out what each pair in contact must give up, which lets a push
travel through a crowd. It may stop short of the answer. So the discs then move one at a time, each held by
half-planes against the latest places of the others, and each after those that it is about to run into.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport CROSSING, NO_FORCE, WALL_PLANES, note_wall, set_velocity, take_step
from pathfind.agents.crowd._neighbours cimport Disc, heeds, near
from pathfind.core._half_planes cimport half_plane
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, capped, cross, dot, minus, norm, point, same, times

cdef int FREE_ROUNDS = 3, WALLED_ROUNDS = 12  # of the solver, before and after walls are known
cdef int JAM_PASSES = 6, JAM_ROUNDS = 6  # in a jam, a push must travel through the whole crowd
cdef double HEAPED = 0.75  # within this share of touching, two that the game put there may move through each other
# Where a disc has only just room, the half-planes close in a wedge. So after some seconds of being held against a
# wall, or of no headway, it may come to this share of touching.
cdef double WEDGED_AFTER = 0.3, STALLED_AFTER = 2, BRUSH = 0.99
cdef double CREEPING = 2e-3  # of its speed; what the solver leaves of less would only keep a throng awake
cdef int MOST_OWN_STEPS = 4096


cdef inline double excess(const Contact* contact, const Step* steps) noexcept nogil:
    """How much faster than their limit the two close."""
    cdef Point other = steps[contact.b].velocity if contact.b >= 0 else point(0, 0)
    return dot(minus(steps[contact.a].velocity, other), contact.normal) - contact.limit


cdef inline void relax(Contact* contacts, Py_ssize_t count, Step* steps, bint backwards) noexcept nogil:
    cdef Contact* contact
    cdef double change
    cdef Py_ssize_t i
    for i in range(count):
        contact = contacts + (count - 1 - i if backwards else i)
        change = max(excess(contact, steps), -contact.impulse)
        contact.impulse += change
        steps[contact.a].velocity = along(steps[contact.a].velocity, contact.normal, -change * contact.share_a)
        if contact.b >= 0:
            steps[contact.b].velocity = along(steps[contact.b].velocity, contact.normal, change * contact.share_b)


cdef Py_ssize_t sort_binding(Contact* contacts, Py_ssize_t count, const Step* steps) noexcept nogil:
    """Move to the front those that push or are violated, and count them."""
    cdef Py_ssize_t binding = 0, i
    cdef Contact contact
    for i in range(count):
        contact = contacts[i]
        contacts[i], contacts[binding] = contacts[binding], contact
        binding += (contact.impulse > 0) | (excess(&contact, steps) > 0)
    return binding


cdef inline bint is_wedged(Body body) noexcept:
    return (body.avoidance.impeded > WEDGED_AFTER and body.motion.on_wall) or (
        body.watchdog.stalled > STALLED_AFTER and not body.avoidance.gathering
    )


cdef inline bint bounds(const Disc* disc, const Disc* other, Point offset, double stride, HalfPlane* plane) noexcept:
    """Whether a step of some length could reach a neighbour, and if so the half-plane that keeps it off."""
    cdef double touch = disc.radius + other.radius, squared = dot(offset, offset), apart
    if squared >= (touch + stride) * (touch + stride) or not heeds(disc, other):
        return False
    apart = norm(offset)
    if apart < HEAPED * touch:
        return False
    if is_wedged(<Body>disc.body):
        touch *= BRUSH
    plane[0] = half_plane(times(offset, 1 / apart), max(apart - touch, 0), 0)
    return True


cdef inline bint clears(Point wish, Point offset, double touch) noexcept:
    """Whether a step passes a disc. A half-plane alone would stop two who only just have room."""
    cdef double miss = cross(wish, offset)
    return dot(wish, offset) <= 0 or miss * miss >= touch * touch * dot(wish, wish) * (1 - 1e-9)


cdef int move_disc(Contacts contacts, int32_t me, MapLock lock, double dt) except -1:
    cdef Disc* discs = contacts.neighbours.discs
    cdef Point* places = contacts.neighbours.places
    cdef Step* step = &contacts.steps[me]
    cdef Point wish = times(step.velocity, dt), offset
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
    for j in contacts.adjacent[step.first:step.first + step.count]:
        offset = minus(places[j], places[me])
        if bounds(&discs[me], &discs[j], offset, stride, &contacts.planes[count]):
            free &= clears(wish, offset, discs[me].radius + discs[j].radius)
            count += 1
    if count and free:  # a wall could turn the step aside, and into them
        if lock.held.can_move(places[me], along(places[me], wish, 1), (<Body>discs[me].body).traits.footprint):
            count = 0
    take_step(
        &(<Body>discs[me].body).motion, lock.held, (<Body>discs[me].body).traits.footprint, wish, contacts.planes,
        count, dt,
    )
    places[me] = (<Body>discs[me].body).motion.position
    return 0


cdef int move_fast_disc(Contacts contacts, int32_t me, MapLock lock, double dt) except -1:
    """One that would go further than its radius takes steps of its own, as long as the room round it allows."""
    cdef Neighbours neighbours = contacts.neighbours
    cdef Disc* disc = &neighbours.discs[me]
    cdef Body body = <Body>disc.body
    cdef Point start = neighbours.places[me], way = contacts.steps[me].velocity, at
    cdef double left = norm(way) * dt, length, room
    cdef Py_ssize_t found = near(neighbours, start, left + disc.radius, 2), count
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
                disc, &neighbours.discs[j], minus(neighbours.places[j], at), length, &contacts.planes[count]
            )
        take_step(&body.motion, body.map, body.traits.footprint, times(way, length), contacts.planes, count, dt)
        left -= length
        if left <= 0 or norm(minus(body.motion.position, at)) < 1e-3 * length:
            break
    neighbours.places[me] = body.motion.position
    set_velocity(&body.motion, times(minus(body.motion.position, start), 1 / dt))
    return 0


cdef inline int32_t first_in_way(Contacts contacts, int32_t me, double dt) noexcept:
    """A neighbour who has yet to move, and whom this disc's step would reach."""
    cdef const Point* places = contacts.neighbours.places
    cdef const Step* step = &contacts.steps[me]
    cdef Point end = along(places[me], step.velocity, dt), offset
    cdef double touch
    cdef int32_t j
    for j in contacts.adjacent[step.first:step.first + step.count]:
        if contacts.steps[j].stage == AWAKE:
            offset = minus(places[j], end)
            touch = contacts.neighbours.discs[me].radius + contacts.neighbours.discs[j].radius
            if dot(offset, offset) < touch * touch:
                return j
    return -1


@cython.final
cdef class Contacts:
    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours = neighbours

    def __dealloc__(self):
        release(self.steps)
        release(self.adjacent)
        release(self.awake)
        release(self.stack)
        release(self.contacts)
        release(self.planes)

    cdef int begin(self) except -1:
        cdef Py_ssize_t count = self.neighbours.count, i
        reserve(&self.steps, &self.capacities[0], count, sizeof(Step))
        reserve(&self.awake, &self.capacities[1], count, sizeof(int32_t))
        reserve(&self.planes, &self.capacities[5], count + WALL_PLANES + 1, sizeof(HalfPlane))
        reserve(&self.stack, &self.capacities[2], count, sizeof(int32_t))
        self.adjacent_count = self.awake_count = self.contact_count = self.jammed = 0
        for i in range(count):
            self.steps[i] = Step(point(0, 0), 0, 0, -1, ASLEEP, False)
        return 0

    cdef int make_room(self, Py_ssize_t count) except -1:
        """For so many more near neighbours of one disc."""
        return reserve(&self.adjacent, &self.capacities[3], self.adjacent_count + count + 2, sizeof(int32_t))

    cdef int add(self, int32_t a, int32_t b, Point normal, double limit, double weight_a, double weight_b) except -1:
        """Each gives way in proportion to its weight."""
        cdef double total = weight_a + weight_b
        if total > 0:
            reserve(&self.contacts, &self.capacities[4], self.contact_count + 1, sizeof(Contact))
            self.contacts[self.contact_count] = Contact(normal, limit, weight_a / total, weight_b / total, 0, a, b)
            self.contact_count += 1
        return 0

    cdef int solve(self, MapLock lock, double dt) except -1:
        cdef Point at, to
        cdef HalfPlane wall
        cdef Body body
        cdef int32_t me
        cdef double least
        cdef Py_ssize_t binding
        cdef int turn
        if not self.contact_count:
            return 0
        for turn in range(FREE_ROUNDS):
            relax(self.contacts, self.contact_count, self.steps, turn & 1)
        for me in self.awake[:self.awake_count]:
            if self.steps[me].touching and not same(self.steps[me].velocity, point(0, 0)):
                body, at = <Body>self.neighbours.discs[me].body, self.neighbours.places[me]
                if body.map is not lock.held:
                    lock.hold(body.map)
                to = along(at, capped(times(self.steps[me].velocity, dt), self.neighbours.discs[me].radius), 1)
                if not same(to, at) and body.map.meets_wall(at, &to, body.traits.footprint, &wall):
                    self.add(me, -1, wall.normal, wall.room / dt, 1, 0)
        for turn in range(WALLED_ROUNDS):
            relax(self.contacts, self.contact_count, self.steps, turn & 1)
        for _ in range(JAM_PASSES * self.jammed):
            binding = sort_binding(self.contacts, self.contact_count, self.steps)
            for turn in range(JAM_ROUNDS):
                relax(self.contacts, binding, self.steps, turn & 1)
        for me in self.awake[:self.awake_count]:
            if self.steps[me].touching:
                body = <Body>self.neighbours.discs[me].body
                at = capped(self.steps[me].velocity, max(self.neighbours.discs[me].speed, body.order.speed))
                if not self.neighbours.discs[me].pushable and body.motion.force == NO_FORCE:
                    to = self.neighbours.discs[me].way  # it may be stopped, but not sent back
                    at = along(at, to, -min(dot(at, to), 0))
                least = CREEPING * (self.neighbours.discs[me].speed or body.order.speed)
                self.steps[me].velocity = at if dot(at, at) > least * least else point(0, 0)
        return 0

    cdef int move(self, MapLock lock, double dt) except -1:
        cdef Py_ssize_t depth, fast = self.neighbours.count
        cdef Point velocity
        cdef Contact contact
        cdef int32_t me, ahead
        for me in self.awake[:self.awake_count]:
            velocity = self.steps[me].velocity
            if dot(velocity, velocity) * dt * dt > 1.000001 * self.neighbours.discs[me].radius ** 2:
                fast -= 1
                self.stack[fast], self.steps[me].stage = me, MOVED
        for me in self.awake[:self.awake_count]:
            if self.steps[me].stage != AWAKE:
                continue
            self.stack[0], self.steps[me].stage, depth = me, MOVING_NEXT, 1
            while depth:
                ahead = first_in_way(self, self.stack[depth - 1], dt)
                if ahead >= 0:
                    self.stack[depth], self.steps[ahead].stage = ahead, MOVING_NEXT
                    depth += 1
                else:
                    depth -= 1
                    move_disc(self, self.stack[depth], lock, dt)
        for me in self.stack[fast:self.neighbours.count]:
            move_fast_disc(self, me, lock, dt)
        for contact in self.contacts[:self.contact_count]:
            if contact.b < 0 and contact.impulse > 0:  # the solver has kept it off a wall that it would have met
                note_wall(&(<Body>self.neighbours.discs[contact.a].body).motion, contact.normal)
        return 0
