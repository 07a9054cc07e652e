"""Shares out what each pair in contact must give up of its velocity, by projected Gauss-Seidel.

It is warm-started: each contact begins with its impulse of the last step. So a push travels through any depth of
crowd in a few steps, though one step has few rounds.
"""

cimport cython
from libc.string cimport memset

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._motion cimport NO_FORCE, note_wall
from pathfind.agents.crowd._neighbours cimport MOVER, Disc, is_solid
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._memory cimport release
from pathfind.core._plane cimport along, capped, dot, minus, point, same, times

cdef int FIRST_ROUNDS = 2, LATER_ROUNDS = 8  # before and after it is known who is pushed towards a wall
cdef double WARM = 0.98  # the share of an impulse that is kept, which bounds those that can never be satisfied
cdef double CREEPING = 2e-3  # of its speed; to push one who stands by less would only keep it awake
cdef double REBOUND = 0.5  # of a velocity that reverses the last one, so that trembling dies away


cdef enum:
    LANES = 4


cdef inline void push(Contact* contact, Point* velocities, double change) noexcept nogil:
    cdef Point normal = contact.normal, a = velocities[contact.a], b = velocities[contact.b]
    # Negating `change` here would make gcc turn the `max` of `relax` into a branch, which cannot be predicted.
    cdef double from_a = change * contact.share_a, to_b = change * contact.share_b
    contact.impulse += change
    velocities[contact.a], velocities[contact.b] = minus(a, times(normal, from_a)), along(b, normal, to_b)


cdef inline void relax(Contact* contact, Point* velocities) noexcept nogil:
    cdef double excess = dot(minus(velocities[contact.a], velocities[contact.b]), contact.normal) - contact.limit
    push(contact, velocities, max(excess, -contact.impulse))


cdef void sweep(Contact* contacts, Py_ssize_t count, Point* velocities, int rounds) noexcept nogil:
    """To and fro. Contacts that are side by side share a disc, so the processor is given `LANES` that are far apart."""
    cdef Py_ssize_t length = count // LANES, i, at
    cdef int turn, lane
    for turn in range(rounds):
        for i in range(length):
            at = length - 1 - i if turn & 1 else i
            for lane in range(LANES):
                relax(&contacts[lane * length + at], velocities)
        for i in range(LANES * length, count):
            relax(&contacts[i], velocities)


cdef inline bint find_wall(const Disc* disc, Point at, Point step, MapLock lock, HalfPlane* wall) except -1:
    cdef Point to = along(at, step, 1)
    if (<Body>disc.body).map is not lock.held:
        lock.hold((<Body>disc.body).map)
    return not same(to, at) and lock.held.meets_wall(at, &to, (<Body>disc.body).traits.footprint, wall)


cdef int add_old_walls(Solver solver, MapLock lock, double dt) except -1:
    """Those that held a disc in the last step. It forgets the others."""
    cdef const Disc* disc
    cdef HalfPlane wall
    cdef int32_t me
    for me in solver.touching[:solver.touching_count]:
        disc = &solver.neighbours.discs[me]
        if disc.own.impulses[WALL] > 0 and find_wall(
            disc, solver.neighbours.places[me], times((<Body>disc.body).motion.wall, disc.stride), lock, &wall
        ):
            add_contact(solver, me, solver.neighbours.count, wall.normal, wall.room / dt, 1, 0)
        else:
            disc.own.impulses[WALL] = 0
    return 0


cdef int add_new_walls(Solver solver, MapLock lock, double dt) except -1:
    cdef const Disc* disc
    cdef HalfPlane wall
    cdef int32_t me
    for me in solver.touching[:solver.touching_count]:
        disc = &solver.neighbours.discs[me]
        if find_wall(
            disc, solver.neighbours.places[me], capped(times(solver.velocities[me], dt), disc.radius), lock, &wall
        ) and not (disc.own.impulses[WALL] > 0 and dot(wall.normal, (<Body>disc.body).motion.wall) > 0.99):
            add_contact(solver, me, solver.neighbours.count, wall.normal, wall.room / dt, 1, 0)
    return 0


cdef inline Point within_means(const Disc* disc, Point velocity, double dt) noexcept:
    """Nobody is pushed faster than it can walk, or gets on faster than it can speed up.

    One who is solid may be stopped, but not sent back.
    """
    cdef double top_speed = (<Body>disc.body).order.speed, least = CREEPING * top_speed * (disc.role != MOVER)
    cdef double onward, most
    velocity = capped(velocity, max(disc.speed, top_speed))
    if (<Body>disc.body).motion.force == NO_FORCE:
        if dot(velocity, disc.velocity) < 0:
            velocity = times(velocity, REBOUND)
        onward = dot(velocity, disc.way)
        most = max(dot(disc.velocity, disc.way) + (<Body>disc.body).traits.acceleration * dt, 0)
        velocity = along(velocity, disc.way, min(max(onward, 0) if is_solid(disc) else onward, most) - onward)
    return velocity if dot(velocity, velocity) > least * least else point(0, 0)


@cython.final
cdef class Solver:
    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours = neighbours

    def __dealloc__(self):
        release(self.velocities)
        release(self.touching)
        release(self.contacts)

    cdef int begin(self) except -1:
        cdef Py_ssize_t count = self.neighbours.count
        reserve(&self.velocities, &self.capacities[0], count + 1, sizeof(Point))
        reserve(&self.touching, &self.capacities[1], count, sizeof(int32_t))
        memset(self.velocities, 0, (count + 1) * sizeof(Point))
        self.touching_count = self.count = 0
        return 0

    cdef int solve(self, MapLock lock, double dt) except -1:
        cdef const Disc* disc
        cdef Py_ssize_t i
        cdef int32_t me
        add_old_walls(self, lock, dt)
        for i in range(self.count):
            push(&self.contacts[i], self.velocities, WARM * self.contacts[i].kept[0])
        sweep(self.contacts, self.count, self.velocities, FIRST_ROUNDS)
        add_new_walls(self, lock, dt)
        sweep(self.contacts, self.count, self.velocities, LATER_ROUNDS)
        for me in self.touching[:self.touching_count]:
            disc = &self.neighbours.discs[me]
            self.velocities[me] = within_means(disc, self.velocities[me], dt)
            memset(disc.own.impulses, 0, sizeof(disc.own.impulses))
        for i in range(self.count):
            if self.contacts[i].impulse > 0:
                self.contacts[i].kept[0] = self.contacts[i].impulse
        return 0

    cdef void note_walls(self) noexcept:
        """Tell each disc that was kept off a wall, since its own step then never met that."""
        cdef Py_ssize_t i = self.count
        while i and self.contacts[i - 1].b == self.neighbours.count:
            i -= 1
        for i in range(i, self.count):
            if self.contacts[i].impulse > 0:
                note_wall(&(<Body>self.neighbours.discs[self.contacts[i].a].body).motion, self.contacts[i].normal)
