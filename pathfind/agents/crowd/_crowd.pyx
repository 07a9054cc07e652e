"""One step of the crowd, as a list of phases. Those who stand far from anybody who moves are left out of it."""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport DETOUR, NO_MANOEUVRE, WAITING, Avoidance
from pathfind.agents.body._body cimport share_headway
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.body._motion cimport CROSSING, NO_FORCE
from pathfind.agents.body._order cimport DRIVE, FOLLOW, NO_ORDER
from pathfind.agents.crowd._anticipation cimport aligned, is_avoided, step_aside, swerve_round, swerved, will_meet
from pathfind.agents.crowd._contacts cimport AWAKE, Step, wake
from pathfind.agents.crowd._giving_way cimport closing_limit, gives_way, readiness
from pathfind.agents.crowd._goals cimport note_passer
from pathfind.agents.crowd._hold_ups cimport SLEEP_AFTER
from pathfind.agents.crowd._neighbours cimport FIRM, MOVER, STANDING, Disc, blend, heeds, near, one_course
from pathfind.agents.crowd._right_of_way cimport is_confined, keep_lead, share_rank
from pathfind.agents.crowd._rings cimport Touch
from pathfind.agents.crowd._throngs cimport covers_goal, in_throng_of, note_member
from pathfind.core._plane cimport cross, point, same, squared_distance, turned
from pathfind.core._random cimport random_direction, random_fraction

cdef double STRIDE = 0.6  # of its radius: the furthest that most bodies go in one step
cdef double MOST_STEPS_A_SECOND = 600
# Times the sum of two radii, within which one swerves, is a near neighbour, keeps room, rests, and touches.
cdef double SIGHT = 4, NEAR = 1.6, CLOSE = 1.3, RESTING = 1.2, TOUCHING = 1.1
cdef double OVERLAPPING = 0.98  # of that sum, and nearer than any step brings two
cdef double JAMMED_AFTER = 1  # seconds without headway
cdef double NARROW = 16  # radii from wall to wall
cdef double SWERVE_EVERY = 0.5  # radii of its way, on average
cdef int32_t MOST_NEAR = 256  # more can only be heaped on one spot
cdef double INERTIA = 0.15  # of a mover in contact, which damps trembling; see `blend`
cdef double DEAD_AHEAD = 0.8  # a cosine
# Cosines: of the courses in one file, of those that meet head-on, and of a velocity that adds to the flow.
cdef double FILE = 0.3, HEAD_ON = -0.8, ALONG = 0.2


cdef inline bint is_active(const Avoidance* own) noexcept:
    return own.still < SLEEP_AFTER or own.manoeuvre != NO_MANOEUVRE or not same(own.preferred, point(0, 0))


cdef inline bint looks_ahead(const Disc* disc) noexcept:
    """Those far off change little in one short step. The gaps vary, so that not all look in the same step."""
    disc.own.until_swerve -= disc.stride / disc.radius
    if disc.own.until_swerve > 0:
        return False
    disc.own.until_swerve = SWERVE_EVERY * (0.5 + random_fraction(&(<Body>disc.body).random))
    return True


cdef inline void list_near(Crowd crowd, int32_t me, Py_ssize_t found) noexcept:
    cdef const Disc* discs = crowd.neighbours.discs
    cdef const Point* places = crowd.neighbours.places
    cdef Point at = places[me]
    cdef double radius = discs[me].radius, stride = discs[me].stride, touch, close
    cdef int32_t* nearby = crowd.contacts.adjacent + crowd.contacts.adjacent_count
    cdef int32_t j, floor = discs[me].floor, count = 0
    cdef Step* step = &crowd.contacts.steps[me]
    # Few neighbours matter, and which ones cannot be predicted, so they are picked out without a branch.
    for j in crowd.neighbours.found[:found]:
        touch, nearby[count] = radius + discs[j].radius, j
        close = max(NEAR * touch, touch + stride + discs[j].stride)
        count += (j != me) & (discs[j].floor == floor) & (squared_distance(places[j], at) < close * close)
        count = min(count, MOST_NEAR)
    step.first, step.count, step.stage = crowd.contacts.adjacent_count, count, AWAKE
    crowd.contacts.adjacent_count += count


cdef inline Point sum_swerves(Neighbours neighbours, int32_t me, Py_ssize_t found, double horizon) noexcept:
    cdef const Disc* discs = neighbours.discs
    cdef const Disc* disc = &discs[me]
    cdef const Point* places = neighbours.places
    cdef Point at = places[me], wish = disc.own.preferred, swerve = point(0, 0)
    cdef int32_t* ahead = neighbours.found
    cdef int32_t j, count = 0
    for j in neighbours.found[:found]:
        ahead[count] = j
        count += will_meet(minus(places[j], at), minus(wish, discs[j].velocity), disc.radius + discs[j].radius, horizon)
    for j in ahead[:count]:
        if heeds(disc, &discs[j]) and is_avoided(disc, &discs[j], places[j]):
            swerve = along(swerve, swerve_round(disc, &discs[j], minus(places[j], at)), 1)
    return swerve


cdef inline void look_round(Crowd crowd, int32_t me, double dt) noexcept:
    """List a disc's near neighbours, and swerve round those further ahead."""
    cdef const Disc* disc = &crowd.neighbours.discs[me]
    cdef Avoidance* own = disc.own
    cdef Point at = crowd.neighbours.places[me]
    cdef bint swerves = disc.speed > 0 and squared_distance(own.aim, at) > 4 * disc.stride * disc.stride and (
        own.manoeuvre <= DETOUR and (<Body>disc.body).order.kind != DRIVE and (<Body>disc.body).motion.force == NO_FORCE
    )
    cdef bint looks = swerves and looks_ahead(disc)
    cdef double sight = SIGHT if looks else 2
    cdef Py_ssize_t found = near(crowd.neighbours, at, sight * disc.radius, sight)
    list_near(crowd, me, found)
    if looks:
        own.wanted_swerve = sum_swerves(crowd.neighbours, me, found, distance(own.aim, at) / disc.speed)
    if swerves:
        crowd.contacts.steps[me].velocity = swerved(disc, own.wanted_swerve, dt)
    else:
        own.swerve, own.until_swerve = point(0, 0), 0
        crowd.contacts.steps[me].velocity = point(0, 0) if (<Body>disc.body).motion.force == CROSSING else own.preferred


cdef inline int meet(Crowd crowd, int32_t me, MapLock lock, double dt) except -1:
    """Add a disc's contacts, and take in what its near neighbours mean for its rank, its way and its throng."""
    cdef const Disc* discs = crowd.neighbours.discs
    cdef const Disc* disc = &discs[me]
    cdef const Disc* other
    cdef Avoidance* own = disc.own
    cdef Step* step = &crowd.contacts.steps[me]
    cdef Point at = crowd.neighbours.places[me], place, normal, flow = point(0, 0)
    cdef Touch seen = Touch(0, 0, False, False)
    cdef double touch, apart, ahead, aside, alike, hindrance, worst = 0, rival = -INFINITY
    cdef bint awake, both_move
    cdef int32_t j
    own.crowded = False
    for j in crowd.contacts.adjacent[step.first:step.first + step.count]:
        other, place = &discs[j], crowd.neighbours.places[j]
        touch, apart = disc.radius + other.radius, distance(place, at)
        normal = times(minus(place, at), 1 / apart) if apart > 0 else random_direction(&(<Body>disc.body).random)
        awake, both_move = crowd.contacts.steps[j].stage == AWAKE, disc.role == MOVER and other.role == MOVER
        if apart < touch + disc.stride + other.stride or (both_move and apart < CLOSE * touch):
            step.touching = True
            if j > me or not awake:
                crowd.contacts.add(
                    me, j, normal, closing_limit(disc, other, apart - touch, dt), readiness(disc, other, normal),
                    readiness(other, disc, times(normal, -1)) if awake else 0,
                )
        if not heeds(disc, other):
            continue
        own.crowded = True
        if apart < RESTING * touch and in_throng_of(other, disc):
            note_member(&seen, disc, other, apart < TOUCHING * touch)
            if dot(disc.way, normal) > DEAD_AHEAD:  # or a single file would stay one
                aside = disc.speed / 2 if cross(normal, disc.way) >= 0 else -disc.speed / 2
                step.velocity = capped(along(step.velocity, turned(normal), aside), disc.speed)
        if apart < OVERLAPPING * touch and (<Body>other.body).order.kind == NO_ORDER and other.pushable:
            own.post, crowd.contacts.jammed = at, True  # those who were put on one spot cannot all go back to it
        if (<Body>disc.body).order.kind == NO_ORDER and not (same(own.post, at) or in_throng_of(disc, other)):
            note_passer(own, <Body>other.body, other.role == MOVER)
            if own.still < 0 and disc.role == STANDING and apart < TOUCHING * touch:
                step_aside(disc, other, normal, &step.velocity)
        if disc.role != MOVER:
            continue
        ahead = dot(disc.way, normal)
        if not both_move:
            seen.covered |= apart < TOUCHING * touch and covers_goal(other, place, disc) and (
                other.role == FIRM or not in_throng_of(other, disc)
            )
        else:
            alike = 0 if gives_way(disc) or gives_way(other) else dot(disc.course, other.course)
            if alike > FILE:
                share_rank(disc, other)
                flow = along(flow, other.velocity, dot(other.velocity, disc.way) > ALONG * other.speed)
            elif alike < HEAD_ON and own.rank > other.own.rank and other.own.impeded > 0:
                rival = max(rival, other.own.rank)
            if ahead > 0.1 and own.pace < 0.8 and not own.walled_off:
                share_headway(<Body>disc.body, <Body>other.body, dt)
        if apart < RESTING * touch + disc.stride:
            if apart < 1.001 * touch and (<Body>disc.body).motion.on_wall:
                ahead = max(ahead, 0)  # the wall may turn it into one who is not on its way
            hindrance = (0.02 + ahead) * (1 if both_move and one_course(disc, other) else 3)
            if hindrance > worst:
                worst, step.blocker = hindrance, j
    crowd.contacts.jammed |= step.touching and (<Body>disc.body).watchdog.stalled > JAMMED_AFTER
    if rival != -INFINITY:  # in the open, a lasting lead would only carry the other backwards
        lock.hold((<Body>disc.body).map)
        if is_confined(<Body>disc.body, disc.way, NARROW * disc.radius):
            keep_lead(<Body>disc.body, rival)
    if own.crowded and disc.role == MOVER and disc.pushable:
        go_along(disc, step, flow, squared_distance(own.aim, at), dt)
    if (<Body>disc.body).motion.force != CROSSING:
        step.velocity = limited(<Body>disc.body, step.velocity, dt)
    if step.count or own.gathering or (<Body>disc.body).order.range or not same(own.offset, point(0, 0)):
        crowd.throngs.update(me, &seen, lock)
    return 0


cdef inline bint is_held_to_its_line(Body body) noexcept:
    return body.order.kind == DRIVE or (body.order.kind == FOLLOW and body.corridor.source == STRAIGHT)


cdef inline void go_along(const Disc* disc, Step* step, Point flow, double squared_to_aim, double dt) noexcept:
    """Temper a wish by the neighbours' flow, and by its own last velocity, unless it is about to reach its aim."""
    if not (same(flow, point(0, 0)) or disc.own.gathering or is_held_to_its_line(<Body>disc.body)):
        if disc.speed > 0 and squared_to_aim > 36 * disc.radius * disc.radius:
            step.velocity = capped(aligned(disc, step.velocity, flow), disc.speed)
    if (<Body>disc.body).traits.acceleration != INFINITY:
        return  # it is damped already, and any more lag would make it overshoot narrow gaps
    if step.touching and squared_to_aim > 4 * disc.stride * disc.stride:
        step.velocity = along(disc.velocity, minus(step.velocity, disc.velocity), blend(disc, INERTIA, dt))


cdef int find_neighbours(Crowd crowd, double dt) except -1:
    """Wake those who are active, and those near them, who may be pushed."""
    cdef Contacts contacts = crowd.contacts
    cdef Py_ssize_t active, i = 0
    cdef const Step* step
    cdef int32_t j
    for j in range(crowd.neighbours.count):
        if crowd.neighbours.discs[j].role == MOVER or is_active(crowd.neighbours.discs[j].own):
            wake(contacts, j)
    active = contacts.awake_count
    while i < contacts.awake_count:
        if contacts.adjacent_count + MOST_NEAR >= contacts.capacities[3]:
            contacts.make_room(MOST_NEAR)
        look_round(crowd, contacts.awake[i], dt)
        step = &contacts.steps[contacts.awake[i]]
        if i < active and contacts.awake_count < crowd.neighbours.count:
            for j in contacts.adjacent[step.first:step.first + step.count]:
                wake(contacts, j)
        i += 1
    return 0


@cython.final
cdef class Crowd:
    def __cinit__(self):
        self.bodies, self.neighbours = [], Neighbours()
        self.contacts, self.throngs = Contacts(self.neighbours), Throngs(self.neighbours)
        self.hold_ups = HoldUps(self.contacts)

    cdef void wake_all(self) noexcept:
        """Those who wait their turn must find out whether somebody has left."""
        cdef Body body
        for body in self.bodies:
            if body.avoidance.gathering == WAITING:
                body.avoidance.still = 0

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
        self.contacts.begin()
        find_neighbours(self, dt)
        for me in self.contacts.awake[:self.contacts.awake_count]:
            meet(self, me, lock, dt)
        self.contacts.solve(lock, dt)
        self.contacts.move(lock, dt)
        self.hold_ups.review(lock, dt)
        return True
