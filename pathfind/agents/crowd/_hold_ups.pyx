"""After a step: notes who was held up, and by whom, and chooses what each does about it."""

cimport cython
from libc.math cimport INFINITY, ceil

from pathfind.agents.body._avoidance cimport (
    DETOUR, ESCAPE, NO_MANOEUVRE, RETREAT, WAIT, WAITING, Avoidance, gives_way, is_on_path,
)
from pathfind.agents.body._body cimport Body, end_manoeuvre, is_going_somewhere, share_headway
from pathfind.agents.body._corridor cimport has_failed
from pathfind.agents.body._order cimport DRIVE, NO_ORDER
from pathfind.agents.crowd._detours cimport leads_through
from pathfind.agents.crowd._leaders cimport follows
from pathfind.agents.crowd._neighbours cimport MOVER, TOUCHING, Disc, is_target_of, one_course
from pathfind.agents.crowd._patience cimport is_blocked, is_foiled, is_held_up, is_jammed, is_stuck, note_impeded
from pathfind.agents.crowd._posts cimport CALM, is_near_enough, lets_be
from pathfind.agents.crowd._refuges cimport Refuges
from pathfind.agents.crowd._right_of_way cimport RANK_STEP, is_confined, own_rank, root_of
from pathfind.agents.crowd._rings cimport is_in_range, wait_its_turn, waits_behind
from pathfind.agents.crowd._stepping cimport Step
from pathfind.agents.crowd._throngs cimport (
    covers_goal, has_gathered_at_goal_of, in_throng_of, is_all_but_there, share_goal,
)
from pathfind.core._plane cimport along, distance, dot, minus, norm, point, same, turned
from pathfind.core._random cimport random_fraction
from pathfind.core._read cimport Point

cdef double SLOWED = 0.5, TREMBLING = 0.15  # of its preferred speed: in one step, and over many
cdef double TURNING = 0.5  # a cosine: one who turns slowly and faces further off its way holds itself up
cdef double NUDGING_TIME = 1, LOOK_EVERY = 0.2  # seconds
cdef double GOAL_DRIFT = 0.25  # of the distance to it
cdef int PACKED = 3  # near neighbours, among whom there is no refuge, so the lower in rank is pushed back instead
cdef double RANK_DECAY = 2  # a second, for rank that is not its own
cdef double NODES_A_SECOND = 120_000  # for all searches among bodies


cdef inline void wait_for(Body body, Body other, double dt) noexcept:
    """Share the other's headway. One with no order has none of its own, only that of whom it gives way to."""
    if other.order.kind == NO_ORDER:
        other = other.superior
    if other is not None and other is not body:
        share_headway(body, other, dt)


cdef inline bint note_step(const Disc* disc, Body body, bint touched, double dt) noexcept:
    """Bring a mover's timers and rank up to date. Returns whether it is held up."""
    cdef Avoidance* own = disc.own
    cdef double pace = dot(body.motion.velocity, disc.way) / max(disc.speed, norm(body.motion.velocity), 1e-300)
    own.barrier = False
    own.pace += (pace - own.pace) * min(2 * dt, 1)
    own.nudging = max(own.nudging - dt, 0)
    cdef bint turns = body.traits.turn_rate != INFINITY and dot(body.motion.facing, disc.way) < TURNING
    cdef bint impeded = touched and not turns and (pace < SLOWED or own.pace < TREMBLING)
    note_impeded(own, impeded, dt)
    own.waited += dt * impeded
    if not gives_way(own):
        own.rank = max(own.rank - RANK_DECAY * dt, own_rank(body))
    else:
        own.waited += dt
        wait_for(body, body.superior, dt)
        if own.manoeuvre == RETREAT:
            body.superior.avoidance.rank = max(body.superior.avoidance.rank, own.rank + RANK_STEP)
    return touched and own.impeded > 0


cdef inline bint is_outdated(Body body) noexcept:
    """Whether its detour leads to a post that traffic needs, a goal that has moved, or a target with no room."""
    cdef Point was = body.avoidance.centre
    if body.order.kind == NO_ORDER:
        return body.avoidance.letting_pass > 0
    return body.avoidance.gathering == WAITING or not has_failed(&body.corridor) and (
        distance(body.order.goal, was) > body.traits.radius + GOAL_DRIFT * distance(body.motion.position, was)
    )


cdef int look(HoldUps hold_ups, Body body, bint may_search, MapLock lock) except -1:
    """What is too dear to do in every step."""
    cdef Avoidance* own = body.avoidance
    own.until_look = LOOK_EVERY * (1 + random_fraction(&body.random) / 2) / (1 + gives_way(own))
    if not own.waited:
        own.waited = 0.01 * random_fraction(&body.random)  # so that no two ranks are equal
    if gives_way(own):
        hold_ups.right_of_way.review(body, may_search, lock)
    elif own.manoeuvre == DETOUR and is_outdated(body):
        end_manoeuvre(body)
    if body.map is not lock.held:
        lock.hold(body.map)
    if is_on_path(own):
        if not body.map.can_move(body.motion.position, own.aim, body.traits.footprint):
            end_manoeuvre(body)  # it was pushed off it, or the map has changed
    if own.manoeuvre != NO_MANOEUVRE or own.until_search > 0 or own.searching or body.order.kind == DRIVE:
        return 0
    if body.order.kind != NO_ORDER:
        if not own.gathering:
            hold_ups.detours.look_ahead(body)
        own.walled_off &= own.searching or own.impeded > 0  # or else the way has opened
    elif own.tries > 0 and not body.map.can_move(body.motion.position, own.post, body.traits.footprint):
        own.tries -= 1
        hold_ups.detours.request(body)
    return 0


cdef bint has_come_to_end(HoldUps hold_ups, const Disc* disc, int32_t blocker) noexcept:
    """Whether it is held up by what it came for, or by those who are there already. If so, it lets them be."""
    cdef const Disc* ahead = &hold_ups.neighbours.discs[blocker]
    cdef Body body = <Body>disc.body
    cdef Point place = hold_ups.neighbours.places[blocker]
    cdef bint touches = distance(place, body.motion.position) < TOUCHING * (disc.radius + ahead.radius)
    if gives_way(disc.own) or not (
        in_throng_of(ahead, disc) or is_target_of(ahead, disc) or is_near_enough(body, <Body>ahead.body)
        or is_all_but_there(disc) or (touches and covers_goal(ahead, place, disc))
    ):
        return False
    if body.order.kind == NO_ORDER and is_blocked(disc.own):
        if in_throng_of(ahead, disc):
            disc.own.post = body.motion.position
        else:
            disc.own.tries = 0
    return True


cdef int seek_other_way(HoldUps hold_ups, const Disc* disc, Body other, bint moves) except -1:
    """Round one who stands, or through another door than a jammed one."""
    cdef Body body = <Body>disc.body
    cdef Avoidance* own = disc.own
    if body.order.kind == NO_ORDER and is_foiled(own):
        own.tries, own.impeded = max(own.tries - 1, 0), 0
    if body.order.kind != DRIVE and not own.gathering and other.avoidance.manoeuvre != WAIT:
        if is_blocked(own) if moves else is_held_up(own) and not leads_through(body, other):
            hold_ups.detours.request(body)
    return 0


cdef inline bint queues_behind(const Disc* disc, const Disc* ahead) noexcept:
    """One who gives way is not heading for its goal, and one who escapes waits for nobody."""
    return disc.own.manoeuvre != ESCAPE and (
        one_course(disc, ahead) or (share_goal(disc, ahead) and not gives_way(disc.own))
    )


cdef inline bint insists(Body body, Body other) noexcept:
    """On the right of way where it does not look narrow, as in the corner of a bend or among those who stand."""
    cdef Body root = root_of(body)
    return is_stuck(body) or root.avoidance.manoeuvre == ESCAPE or (
        is_blocked(body.avoidance) and (follows(other, root) or is_going_somewhere(body) > is_going_somewhere(other))
    )


cdef inline bint is_kept_back(Body body) noexcept:
    """By one who stands. In a doorway it may slide off that one again and again, and so is never long blocked."""
    return is_blocked(body.avoidance) or (is_jammed(body) and body.avoidance.manoeuvre == NO_MANOEUVRE)


cdef int get_by(HoldUps hold_ups, int32_t me, MapLock lock, bint may_search, double dt) except -1:
    """Deal with the one who holds a disc up."""
    cdef const Disc* disc = &hold_ups.neighbours.discs[me]
    cdef const Step* step = &hold_ups.stepping.steps[me]
    cdef Body body = <Body>disc.body, other = body.blocker
    cdef bint beyond_link = other is not None, moves, opposed = True, confined
    cdef const Disc* ahead
    body.blocker = None
    if beyond_link:
        if has_gathered_at_goal_of(other, body):
            return 0
        moves = other.order.kind != NO_ORDER and other.order.speed > 0 and other.avoidance.manoeuvre != WAIT
    elif has_come_to_end(hold_ups, disc, step.blocker):
        return 0
    else:
        ahead = &hold_ups.neighbours.discs[step.blocker]
        other, moves = <Body>ahead.body, ahead.role == MOVER
        opposed = not (moves and queues_behind(disc, ahead))
    if (moves and beyond_link) or other.avoidance.manoeuvre == WAIT:
        wait_for(body, other, dt)
    if not gives_way(disc.own):
        seek_other_way(hold_ups, disc, other, moves)
    if not is_held_up(disc.own) or not (opposed or is_stuck(body)) or lets_be(body, other):
        return 0
    lock.hold(body.map)
    confined = beyond_link or (not moves and leads_through(body, other)) or (
        is_confined(body, disc.way, disc.radius + other.traits.radius)
    )
    if (confined or is_blocked(disc.own)) and waits_behind(body, other, moves):
        if not (beyond_link or gives_way(disc.own) or gives_way(other.avoidance) or is_in_range(disc)):
            wait_its_turn(disc.own, 1)
            return 0
    if disc.own.walled_off:
        return 0
    if not moves and (confined or is_kept_back(body)):
        disc.own.nudging = NUDGING_TIME
    if may_search and other.order.speed > 0 and body.order.kind != DRIVE and other.order.kind != DRIVE:
        if insists(body, other) or (confined and not (moves and step.count >= PACKED)):
            return hold_ups.right_of_way.settle(body, other, moves, lock)
    return 0


cdef inline Body blocker_of(HoldUps hold_ups, int32_t me):
    return <Body>hold_ups.neighbours.discs[hold_ups.stepping.steps[me].blocker].body


cdef inline bint meets_follower(HoldUps hold_ups, int32_t me, MapLock lock) except -1:
    """In a narrow place. It is sent ahead at once, since a file that is pushed along wedges at the first bend."""
    cdef const Disc* disc = &hold_ups.neighbours.discs[me]
    if hold_ups.stepping.steps[me].blocker < 0:
        return False
    cdef Body body = <Body>disc.body, other = blocker_of(hold_ups, me)
    if gives_way(other.avoidance) or not follows(other, root_of(body)) or root_of(body).order.kind == DRIVE or (
        dot(disc.way, minus(other.motion.position, body.motion.position)) <= 0
    ):
        return False
    lock.hold(body.map)
    return is_confined(body, disc.way, disc.radius + other.traits.radius)


cdef bint is_barrier(HoldUps hold_ups, int32_t me) except -1:
    """Whether one of its own size could not pass it on every side."""
    cdef const Disc* discs = hold_ups.neighbours.discs
    cdef const Step* step = &hold_ups.stepping.steps[me]
    cdef Body body = <Body>discs[me].body
    cdef Point at = body.motion.position, aside = point(2 * discs[me].radius, 0)
    cdef int32_t j
    for j in hold_ups.stepping.adjacent[step.first:step.first + step.count]:
        if discs[j].role != MOVER:
            return True
    for _ in range(2):
        if not body.map.can_move(along(at, aside, -1), along(at, aside, 1), body.traits.footprint):
            return True
        aside = turned(aside)
    return False


@cython.final
cdef class HoldUps:
    def __cinit__(self, Stepping stepping not None):
        self.stepping, self.neighbours = stepping, stepping.neighbours
        self.right_of_way, self.detours = RightOfWay(self.neighbours), Detours(self.neighbours)

    cdef int review(self, MapLock lock, double dt) except -1:
        cdef Py_ssize_t allowed = <Py_ssize_t>ceil(NODES_A_SECOND * dt)
        cdef Refuges refuges = self.right_of_way.refuges
        cdef const Disc* disc
        cdef Avoidance* own
        cdef Body body
        cdef bint held_up
        cdef int32_t me
        self.detours.barriers_are_sorted, refuges.nodes = False, 0
        for me in self.stepping.awake[:self.stepping.awake_count]:
            disc = &self.neighbours.discs[me]
            body, own = <Body>disc.body, disc.own
            own.letting_pass = max(own.letting_pass - dt, 0)
            own.still = own.still + dt if same(body.motion.velocity, point(0, 0)) and not own.letting_pass else 0
            own.until_look, own.until_search = own.until_look - dt, max(own.until_search - dt, 0)
            if disc.role == MOVER or own.manoeuvre != NO_MANOEUVRE:
                held_up = note_step(disc, body, self.stepping.steps[me].blocker >= 0 or body.blocker is not None, dt)
                if own.until_look <= 0:
                    look(self, body, refuges.nodes < allowed, lock)
                if refuges.nodes < allowed and meets_follower(self, me, lock):
                    self.right_of_way.settle(body, blocker_of(self, me), False, lock)
                elif held_up:
                    get_by(self, me, lock, refuges.nodes < allowed, dt)
                continue
            own.impeded, own.rank = 0, own_rank(body)
            if own.gathering == WAITING and own.still < SLEEP_AFTER:
                self.detours.request(body)
            if own.still >= CALM and own.until_look <= 0:
                lock.hold(body.map)
                own.barrier, own.until_look = is_barrier(self, me), SLEEP_AFTER
        return self.detours.serve(lock, max(allowed - refuges.nodes, allowed // 4 + 1))
