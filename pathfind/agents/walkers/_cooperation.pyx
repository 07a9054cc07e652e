"""Cooperation: the walkers who stand at one instant choose their next cells, in order of rank.

They need not keep in step. One who is held up waits until the first of those in its way has landed, so that the
two choose at the same instant, and rank settles it. Members of a jam come first, and keep to its plan.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport qsort

from pathfind.agents.walkers._body cimport CLAIMING, EXACT, IDLE, ORDERED, ROUTE, SEARCHING, SINGLE, STANDING, STEPPING
from pathfind.agents.walkers._headway cimport (
    MOST_WAITS, begin_move, begin_round, gives_up, is_stalled, measure_from, note_delay, note_stall, note_wait,
)
from pathfind.agents.walkers._jams cimport Jam
from pathfind.agents.walkers._motion cimport body_at, leader_of
from pathfind.agents.walkers._routes cimport Route, ahead_on
from pathfind.core._memory cimport release, reserve
from pathfind.grid.joint._graph cimport NOWHERE
from pathfind.grid.joint._occupancy cimport FIXED, NOBODY, Mobility, Unit, is_walled_off, outranks
from pathfind.grid.joint._pibt cimport add_unit, table_for
from pathfind.grid.storage._steps cimport NO_STEP

cdef enum:
    CONFLICT_NODES = 100_000  # that a tick may spend on tables beyond the budget, which reviews may have used up

cdef double PASSING = 0.125  # of a stall, when it was held up by someone in mid-step


@cython.final
cdef class Cooperation:
    def __dealloc__(self):
        release(self.entrants)
        release(self.postponed.items)

    cdef int enter(self, WalkerBody body) except -1:
        """Let a walker take part in the next `choose`. One who needs nobody's leave just goes."""
        cdef const Route* route = self.routes.routes + body.number
        cdef const Unit* unit = self.pibt.units + body.number
        cdef WalkerBody leader
        if body.stride.stage == CLAIMING:
            leader = leader_of(self.motion, body)
            if leader is None or self.pibt.units[leader.number].mobility < self.pibt.immovable:
                wait(self, body, INFINITY)
                return self.motion.set_off(body)
            self.motion.withdraw(body)
        if body.jam is not None and body.stride.stage == STANDING:
            wait(self, body, INFINITY)
            return add_entrant(self, Entrant(INFINITY, -1 - body.serial, body.number))  # only members' are negative
        if body.stride.stage == STEPPING or not route.left or body.errand == ORDERED or body.errand == SEARCHING:
            return 0
        if ahead_on(route).direction == NO_STEP:
            self.routes.advance(body.number)
            self.motion.publish(body)
            return self.motion.set_timer(body, one_step_on(self, body))
        if not body.reserves:
            self.motion.claim(body)
            return self.motion.start(body)
        return add_entrant(self, Entrant(unit.priority, unit.ticket, body.number))

    cdef int choose(self) except -1:
        cdef Py_ssize_t count = self.entrant_count
        cdef WalkerBody body
        cdef Entrant entrant
        if not count:
            return 0
        self.entrant_count = 0
        qsort(self.entrants, count, sizeof(Entrant), by_rank)
        try:
            for entrant in self.entrants[:count]:
                if self.pibt.units[entrant.number].next != NOWHERE:
                    continue
                body = body_at(self.motion, entrant.number)
                if self.motion.taker is None and self.routes.nodes > self.budget + CONFLICT_NODES:
                    self.postpone(body)
                    continue
                if is_stalled(&body.headway) and body.jam is None and self.jams.has_budget():
                    call_for_plan(self, body)
                if body.jam is not None:
                    play(self, body)
                elif entrant.ticket < 0 or gives_up(&body.headway):  # its move must be looked at again
                    self.motion.wake(body)
                else:
                    decide(self, body)
        finally:
            drop_unused_claims(self)
            self.routes.take_back(self.pibt.tables)
        return 0

    cdef int postpone(self, WalkerBody body) except -1:
        body.ready, body.stride.due = False, INFINITY
        return add_unit(&self.postponed, body.number)

    cdef int end_tick(self) except -1:
        cdef int32_t number
        for number in self.postponed.items[:self.postponed.count]:
            if body_at(self.motion, number) is not None:
                self.motion.wake(body_at(self.motion, number))
        self.postponed.count = self.routes.nodes = self.jams.work = 0
        return 0


cdef inline int add_entrant(Cooperation team, Entrant entrant) except -1:
    reserve(&team.entrants, &team.entrant_capacity, team.entrant_count + 1, sizeof(Entrant))
    team.entrants[team.entrant_count] = entrant
    team.entrant_count += 1
    return 0


cdef int by_rank(const void* one, const void* other) noexcept nogil:
    cdef const Entrant* a = <Entrant*>one
    cdef const Entrant* b = <Entrant*>other
    if a.priority != b.priority:
        return -1 if a.priority > b.priority else 1
    return (a.ticket > b.ticket) - (a.ticket < b.ticket)


cdef inline double one_step_on(Cooperation team, WalkerBody body) noexcept:
    return team.motion.clock.time + 1 / body.speed if body.speed else INFINITY


cdef inline int wait(Cooperation team, WalkerBody body, double until) except -1:
    return team.motion.set_timer(body, min(until, one_step_on(team, body)) if body.speed else INFINITY)


cdef int call_for_plan(Cooperation team, WalkerBody body) except -1:
    cdef int32_t scope = body.headway.rounds
    begin_round(&body.headway, &team.tickets)
    team.motion.publish(body)
    if body.errand == ROUTE or body.errand == IDLE:
        drop_unused_claims(team)
        team.jams.form(body, scope)
    return 0


cdef int play(Cooperation team, WalkerBody body) except -1:
    """Get on with a walker's jam: with its search, and then with the next step of its plan."""
    cdef WalkerBody member
    cdef bint rotates = team.pibt.rotates
    while body.jam is not None and (<Jam>body.jam).search is not None:
        if not team.jams.has_budget():
            return team.postpone(body)
        team.jams.search(body.jam)
    cdef Jam jam = body.jam
    if jam is None:
        return 0
    moves = team.jams.next_moves(jam)
    if moves is None:
        return 0
    cdef Py_ssize_t first = team.pibt.decided.count
    for member, cell in moves:
        team.pibt.units[member.number].wish = cell
    team.pibt.rotates = True
    try:
        for member, _ in moves:
            if team.pibt.units[member.number].next == NOWHERE:
                team.pibt.plan(member.number)
    finally:
        team.pibt.rotates = rotates
    carry_out(team, first, INFINITY)
    return team.jams.note_moves(jam)


cdef inline int decide(Cooperation team, WalkerBody body) except -1:
    """Choose the next cell for one walker, and for all whom it pushes."""
    cdef const Unit* unit = team.pibt.units + body.number
    cdef const Route* route = team.routes.routes + body.number
    cdef Py_ssize_t first = team.pibt.decided.count
    cdef double retry = INFINITY
    prepare(team, body)
    cdef int32_t left = route.left
    if team.motion.taker is body and body.errand == EXACT:
        plan_in_turn(team, body)
    else:
        plan(team, body)
    cdef bint held_up = not team.pibt.granted or unit.next == unit.cell
    if held_up:
        retry = note_hold_up(team, body)
    carry_out(team, first, retry)
    if not held_up and route.left + (body.stride.stage == STEPPING) > left:
        note_stall(&body.headway, 1)  # or it could change its mind for ever
    if gives_up_at_once(team, body):
        note_wait(&body.headway, MOST_WAITS)
        team.motion.withdraw(body)
        team.motion.wake(body)
    return 0


cdef inline int prepare(Cooperation team, WalkerBody body) except -1:
    cdef Route* route = team.routes.routes + body.number
    cdef int32_t left = route.left
    if body.errand == ROUTE and not route.review_in and team.routes.nodes < team.budget:
        if team.routes.review(body.number):
            measure_from(&body.headway, body.headway.nearest + route.left - left)
            team.motion.publish(body)
    elif body.errand == IDLE and not team.motion.is_allowed(body):
        team.pibt.units[body.number].wish = NOWHERE  # its table may know a way round
    return 0


cdef inline int plan(Cooperation team, WalkerBody body) except -1:
    """To a pursuer its target is a wall. If it could push that along, through others, it might never get nearer."""
    if body.pursued is None or not body.pursued.number or body.pursued.stride.stage != STANDING:
        return team.pibt.plan(body.number)
    cdef Unit* target = team.pibt.units + body.pursued.number
    cdef Mobility mobility = target.mobility
    target.mobility = FIXED
    try:
        return team.pibt.plan(body.number)
    finally:
        target.mobility = mobility


cdef int plan_in_turn(Cooperation team, WalkerBody body) except -1:
    """A joint plan's steps are simultaneous, so one who keeps to a route may ask any other to go, even in a ring."""
    cdef Unit* unit = team.pibt.units + body.number
    unit.ticket, team.pibt.rotates = 0, True
    try:
        return team.pibt.plan(body.number)
    finally:
        unit.ticket, team.pibt.rotates = body.headway.ticket, False


cdef int carry_out(Cooperation team, Py_ssize_t start, double retry) except -1:
    """Act on what the step generator has decided, from a place in its list on. Those who stay wait until `retry`."""
    cdef Pibt pibt = team.pibt
    cdef WalkerBody body
    cdef const Unit* unit
    cdef int32_t number
    cdef Py_ssize_t i
    for number in pibt.decided.items[start:pibt.decided.count]:
        body, unit = body_at(team.motion, number), pibt.units + number
        if unit.next == unit.cell:
            if team.routes.routes[number].left and unit.wish != unit.cell:
                note_delay(&body.headway)
                wait(team, body, min(retry, body.stride.due))
                team.motion.publish(body)
            continue
        if body.errand == IDLE and not team.routes.routes[number].left:
            team.tickets += 1
            begin_move(&body.headway, team.tickets)
            measure_from(&body.headway, 1)
        if unit.next != ahead_on(team.routes.routes + number).cell:
            team.routes.divert(number, table_for(pibt, number), unit.next)
        team.motion.claim(body)
    for i in reversed(range(start, pibt.decided.count)):
        team.motion.set_off(body_at(team.motion, pibt.decided.items[i]))
    for number in pibt.decided.items[start:pibt.decided.count]:
        if body_at(team.motion, number).stride.stage == CLAIMING:
            wait(team, body_at(team.motion, number), INFINITY)
    team.routes.take_back(pibt.tables)
    return 0


cdef inline bint gives_up_at_once(Cooperation team, WalkerBody body) noexcept:
    return body.errand == SINGLE and (
        body.stride.stage == STANDING or (body.stride.stage == CLAIMING and team.motion.taker is body)
    )


cdef double note_hold_up(Cooperation team, WalkerBody body) except? -1:
    """Count it against a walker that it did not get on, and return when that might change."""
    cdef const Unit* unit = team.pibt.units + body.number
    cdef const Route* route = team.routes.routes + body.number
    cdef double retry = INFINITY, weight = 1
    cdef WalkerBody other
    cdef int32_t number
    for number in team.pibt.obstacles.items[:team.pibt.obstacles.count]:
        other = body_at(team.motion, number)
        if other.stride.due > team.motion.clock.time:
            retry = min(retry, other.stride.due)
        if team.pibt.units[number].mobility < team.pibt.immovable:
            if outranks(team.pibt.units + number, unit):
                weight = 0
            elif other.stride.stage != STANDING:
                weight = min(weight, PASSING)
    team.routes.traffic.viewer = body.number
    if unit.next == unit.cell and (
        unit.wish == NOWHERE or is_walled_off(&team.routes.traffic, ahead_on(route).cell)
        or (weight == 1 and unit.bound)
    ):
        note_wait(&body.headway, 1)
        return INFINITY
    note_stall(&body.headway, weight)
    return retry


cdef void drop_unused_claims(Cooperation team) noexcept:
    """Those who stayed had claimed their own cells, so that nobody asked them twice."""
    cdef Unit* unit
    cdef int32_t number
    for number in team.pibt.decided.items[:team.pibt.decided.count]:
        unit = team.pibt.units + number
        if body_at(team.motion, number).stride.stage == STANDING:
            if team.pibt.sites[unit.next].claimant == number:
                team.pibt.sites[unit.next].claimant = NOBODY
            unit.next = NOWHERE
    team.pibt.decided.count = 0
