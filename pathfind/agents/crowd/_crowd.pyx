"""One step of the crowd, as a list of phases. Those who stand far from anybody who moves are left out of it."""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport NO_MANOEUVRE, WAITING, Avoidance
from pathfind.agents.body._motion cimport CROSSING
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._anticipation cimport (
    looks_ahead, may_swerve, sum_swerves, swerved, tempered, would_turn_to_wall,
)
from pathfind.agents.crowd._giving_way cimport closing_limit, readiness
from pathfind.agents.crowd._hold_ups cimport SLEEP_AFTER
from pathfind.agents.crowd._neighbours cimport MOVER, TOUCHING, Disc, Encounter, heeds, near_and_ahead, outweighs
from pathfind.agents.crowd._posts cimport meet_at_post
from pathfind.agents.crowd._rings cimport Touch
from pathfind.agents.crowd._solver cimport add_contact, add_touching
from pathfind.agents.crowd._stepping cimport AWAKE, Step, wake
from pathfind.agents.crowd._throngs cimport is_near_throng, meet_in_throng, touch_through_link
from pathfind.agents.crowd._traffic cimport Traffic, hold_right_of_way, meet_in_traffic, no_traffic
from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport point, same, squared_distance
from pathfind.core._random cimport random_direction

cdef double STRIDE = 0.6  # of its radius: the furthest that most bodies go in one step
cdef double MOST_STEPS_A_SECOND = 600
# Times the sum of two radii: by which a look ahead leads, within which two are neighbours, and keep room.
cdef double LEAD = 1.75, NEAR = 1.6, CLOSE = 1.3
cdef int32_t MOST_NEAR = 256  # more can only be heaped on one spot


cdef inline bint is_active(const Avoidance* own) noexcept:
    return own.still < SLEEP_AFTER or own.manoeuvre != NO_MANOEUVRE or own.searching or (
        not same(own.preferred, point(0, 0))
    )


cdef inline void list_near(Crowd crowd, int32_t me, Py_ssize_t found) noexcept:
    cdef const Disc* discs = crowd.neighbours.discs
    cdef const Point* places = crowd.neighbours.places
    cdef Point at = places[me]
    cdef double radius = discs[me].radius, stride = discs[me].stride, touch, close
    cdef int32_t* nearby = crowd.stepping.adjacent + crowd.stepping.adjacent_count
    cdef int32_t j, floor = discs[me].floor, count = 0
    cdef Step* step = &crowd.stepping.steps[me]
    # Few neighbours matter, and which ones cannot be predicted, so they are picked out without a branch.
    for j in crowd.neighbours.found[:found]:
        touch, nearby[count] = radius + discs[j].radius, j
        close = max(NEAR * touch, touch + stride + discs[j].stride)
        count += (j != me) & (discs[j].floor == floor) & (squared_distance(places[j], at) < close * close)
    count = min(count, MOST_NEAR)
    step.first, step.count, step.stage = crowd.stepping.adjacent_count, count, AWAKE
    crowd.stepping.adjacent_count += count


cdef inline int look_round(Crowd crowd, int32_t me, MapLock lock, double dt) except -1:
    """List a disc's near neighbours, and swerve round those further ahead."""
    cdef const Disc* disc = &crowd.neighbours.discs[me]
    cdef Avoidance* own = disc.own
    cdef Point at = crowd.neighbours.places[me]
    cdef bint swerves = may_swerve(disc, at), looks = swerves and looks_ahead(disc)
    cdef Py_ssize_t found = near_and_ahead(crowd.neighbours, at, disc.radius, 2 + LEAD * looks, disc.way, LEAD * looks)
    list_near(crowd, me, found)
    if looks:
        own.wanted_swerve = sum_swerves(crowd.neighbours, me, found)
        if would_turn_to_wall(disc, at, lock):
            own.wanted_swerve = point(0, 0)
    if swerves:
        crowd.solver.velocities[me] = swerved(disc, own.wanted_swerve, dt)
    else:
        own.swerve, own.until_swerve = point(0, 0), 0
        crowd.solver.velocities[me] = point(0, 0) if (<Body>disc.body).motion.force == CROSSING else own.preferred
    return 0


cdef inline Encounter encounter(Neighbours neighbours, int32_t me, int32_t index) noexcept:
    cdef const Disc* disc = &neighbours.discs[me]
    cdef Point offset = minus(neighbours.places[index], neighbours.places[me])
    cdef double apart = norm(offset), touch = disc.radius + neighbours.discs[index].radius
    cdef Point normal = times(offset, 1 / apart) if apart > 0 else random_direction(&(<Body>disc.body).random)
    return Encounter(&neighbours.discs[index], normal, apart, touch, index, apart < TOUCHING * touch)


cdef inline bint make_contact(Crowd crowd, int32_t me, const Encounter* met, double dt) except -1:
    """Whether two are near enough to be in contact. The solver gets each pair once."""
    cdef const Disc* disc = &crowd.neighbours.discs[me]
    cdef const Disc* other = met.other
    cdef bint awake = crowd.stepping.steps[met.index].stage == AWAKE
    if met.apart >= met.touch + disc.stride + other.stride and not (
        disc.role == MOVER and other.role == MOVER and met.apart < CLOSE * met.touch
    ):
        return False
    if met.index > me or not awake:
        add_contact(
            crowd.solver, me, met.index, met.normal, closing_limit(disc, other, met.apart - met.touch, dt),
            readiness(disc, other, met.normal), readiness(other, disc, times(met.normal, -1)) if awake else 0,
        )
    return True


cdef inline double leaning(Neighbours neighbours, const Disc* disc, int32_t blocker) noexcept:
    """The seconds for which it has pushed at a lighter one. Speeding up afresh after each check, it would move none."""
    return disc.own.impeded if blocker >= 0 and outweighs(disc, &neighbours.discs[blocker]) else 0


cdef inline int meet_neighbours(Crowd crowd, int32_t me, MapLock lock, double dt) except -1:
    """Show each near neighbour to the parts that it concerns, which then finish the disc's wish."""
    cdef const Disc* disc = &crowd.neighbours.discs[me]
    cdef Step* step = &crowd.stepping.steps[me]
    cdef Point* velocity = &crowd.solver.velocities[me]
    cdef Touch touch = touch_through_link(<Body>disc.body)
    cdef Traffic traffic = no_traffic()
    cdef Encounter met
    cdef bint in_contact = False, crowded = False
    cdef int32_t j
    for j in crowd.stepping.adjacent[step.first:step.first + step.count]:
        met = encounter(crowd.neighbours, me, j)
        in_contact |= make_contact(crowd, me, &met, dt)
        if heeds(disc, met.other):
            crowded = True
            meet_in_throng(&touch, disc, &met, crowd.neighbours.places[j])
            if (<Body>disc.body).order.kind == NO_ORDER:
                meet_at_post(disc, crowd.neighbours.places[me], &met, velocity)
            if disc.role == MOVER:
                meet_in_traffic(&traffic, disc, &met, dt)
    disc.own.crowded, step.blocker = crowded, traffic.blocker
    hold_right_of_way(&traffic, disc, lock)
    if is_near_throng(crowd.throngs, me, &touch):
        crowd.throngs.update(me, &touch, velocity, lock)
    if in_contact:
        add_touching(crowd.solver, me)
    if crowded and disc.role == MOVER and disc.pushable:
        velocity[0] = tempered(disc, velocity[0], traffic.flow, in_contact, dt)
    if (<Body>disc.body).motion.force != CROSSING:
        velocity[0] = limited(<Body>disc.body, velocity[0], dt, leaning(crowd.neighbours, disc, step.blocker))
    return 0


cdef int find_neighbours(Crowd crowd, MapLock lock, double dt) except -1:
    """Wake those who are active, and those near them, who may be pushed."""
    cdef Stepping stepping = crowd.stepping
    cdef Py_ssize_t active, room, i = 0
    cdef const Step* step
    cdef int32_t j
    for j in range(crowd.neighbours.count):
        if crowd.neighbours.discs[j].role == MOVER or is_active(crowd.neighbours.discs[j].own):
            wake(stepping, j)
    active = stepping.awake_count
    while i < stepping.awake_count:
        room = stepping.adjacent_count + crowd.neighbours.count + 1
        reserve(&stepping.adjacent, &stepping.adjacent_capacity, room, sizeof(int32_t))
        look_round(crowd, stepping.awake[i], lock, dt)
        step = &stepping.steps[stepping.awake[i]]
        if i < active and stepping.awake_count < crowd.neighbours.count:
            for j in stepping.adjacent[step.first:step.first + step.count]:
                wake(stepping, j)
        i += 1
    return 0


@cython.final
cdef class Crowd:
    def __cinit__(self):
        self.bodies, self.neighbours = [], Neighbours()
        self.stepping, self.throngs = Stepping(self.neighbours), Throngs(self.neighbours)
        self.solver, self.hold_ups = Solver(self.neighbours), HoldUps(self.stepping)

    cdef void wake_all(self) noexcept:
        """Those who wait their turn must find out whether somebody has left."""
        cdef Body body
        for body in self.bodies:
            if body.avoidance.gathering == WAITING:
                body.avoidance.still = body.avoidance.until_search = 0

    cdef double substeps(self, double dt) noexcept:
        """Enough for three quarters of those who can move. The others take steps of their own."""
        cdef double most = ceil(MOST_STEPS_A_SECOND * dt), steps = 1, needed, fewest_more
        cdef Py_ssize_t movable, wanting
        cdef Body body
        while steps < most:
            movable, wanting, fewest_more = 0, 0, INFINITY
            for body in self.bodies:
                needed = body.order.speed * dt
                movable += needed > 0
                if needed > steps * STRIDE * body.traits.radius * (1 + 1e-9):
                    wanting += 1
                    fewest_more = min(fewest_more, needed / (STRIDE * body.traits.radius))
            if 4 * wanting <= movable or (wanting == 1 and movable > 1):
                break
            steps = max(ceil(fewest_more - 1e-9), ceil(1.25 * steps))
        return min(steps, most)

    cdef bint step(self, MapLock lock, double dt) except -1:
        """Move every body by about its preferred velocity. Returns whether anything is still going on."""
        cdef Body body
        cdef int32_t me
        for body in self.bodies:
            if is_active(body.avoidance):
                break
        else:
            return False
        self.neighbours.sort(self.bodies, dt)
        self.throngs.measure(lock)
        self.stepping.begin()
        self.solver.begin()
        find_neighbours(self, lock, dt)
        for me in self.stepping.awake[:self.stepping.awake_count]:
            meet_neighbours(self, me, lock, dt)
        self.solver.solve(lock, dt)
        self.stepping.move(self.solver.velocities, lock, dt)
        self.solver.note_walls()
        self.hold_ups.review(lock, dt)
        return True
