"""Motion: turns claims into steps in time, and keeps the reservations and the timers.

A walker may step into a cell while its holder, the leader, is stepping out. It then starts no sooner and lands no
sooner than the leader, which keeps their centres at least 0.7 cells apart. It waits for the leader to land if that
would not do: round an acute corner, or through a link.

A step that is taken in a turn lands at once, so it cannot begin before the leader has gone. One who keeps to a
route and has to wait is owed its step, and takes it as the leader goes. A ring turns when the last has had its turn.
"""

cimport cython
from libc.math cimport INFINITY, sqrt

from pathfind.agents.walkers._body cimport (
    CLAIMING, ESCAPE, EXACT, IDLE, ORDERED, ROUTE, SEARCHING, STANDING, STEPPING, Stride, on_own_grid, progress,
)
from pathfind.agents.walkers._headway cimport note_step, rank
from pathfind.agents.walkers._routes cimport Route, Waypoint, ahead_on
from pathfind.core._heap cimport heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve
from pathfind.grid.joint._graph cimport NOWHERE, Graph, cell_of, edge_between, index_of, is_diagonal, is_gentle_bend
from pathfind.grid.joint._occupancy cimport BY_TURNS, FIXED, MOBILE, NOBODY, Unit
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NO_STEP, direction_of, steps_apart
from pathfind.grid.storage._storage cimport read_cell
from pathfind.grid.storage._terrain cimport WALL, inside

from pathfind.core.errors import InvalidValueError

cdef tuple EVENTS = ("link", "leave", "enter", "cross")  # by Happening
cdef Py_ssize_t SPARE_TIMERS = 64  # so that a small heap is not rebuilt at every change


@cython.final
cdef class Motion:
    def __dealloc__(self):
        heap_free(&self.timers)
        release(self.reports)

    cdef void publish(self, WalkerBody body) noexcept:
        """Bring what the step generator knows of a walker up to date."""
        cdef Unit* unit = self.pibt.units + body.number
        cdef const Route* route = self.routes.routes + body.number
        unit.goal, unit.speed = route.items[0].cell, <float>body.speed
        unit.bound = body.jam is not None or (body.errand != IDLE and body.errand != ROUTE)
        unit.wish = ahead_on(route).cell
        if body.jam is not None or body.errand == ORDERED or body.errand == SEARCHING:
            unit.wish = unit.cell
        rank(body, route.left == 0, unit)
        if body.stride.stage == STEPPING:
            unit.mobility = FIXED if body.stride.due == INFINITY else MOBILE
        elif body.turns.absent or (body.errand == IDLE and not body.yields):
            unit.mobility = FIXED
        else:
            unit.mobility = MOBILE if body.speed else BY_TURNS

    # Timers

    cdef int set_timer(self, WalkerBody body, double time) except -1:
        cdef WalkerBody each
        if self.timers.size > 2 * len(self.bodies) + SPARE_TIMERS:
            self.timers.size = 0
            for each in self.bodies:
                if each is not None and each.stride.due < INFINITY:
                    heap_push(&self.timers, each.stride.due, each.number)
        if time < INFINITY:
            heap_push(&self.timers, time, body.number)
        body.stride.due = time
        return 0

    cdef int wake(self, WalkerBody body) except -1:
        """Have a walker choose now, unless it is in mid-step or moves only by turns."""
        if body.stride.stage != STEPPING and not body.ready:
            self.set_timer(body, self.clock.time if body.speed else INFINITY)
        return 0

    cdef double next_time(self) noexcept:
        cdef WalkerBody body
        while self.timers.size:
            body = body_at(self, self.timers.entries[0].item)
            if body is not None and body.stride.due == self.timers.entries[0].key:
                return body.stride.due
            heap_pop(&self.timers)
        return INFINITY

    cdef WalkerBody pop_timer(self):
        """Take out the timer that `next_time` has just found."""
        cdef WalkerBody body = body_at(self, heap_pop(&self.timers).item)
        body.stride.due = INFINITY
        return body

    # Steps

    cdef bint is_allowed(self, WalkerBody body) noexcept:
        """Whether the map allows the next step of a walker's route. From inside a wall, it may step out."""
        cdef const Graph* graph = &self.pibt.graph
        cdef const Waypoint* ahead = ahead_on(self.routes.routes + body.number)
        cdef int32_t cell = self.pibt.units[body.number].cell
        if ahead.direction < NO_STEP and graph.steps[cell] >> ahead.direction & 1:
            return True
        if ahead.cell == cell or body.errand == ESCAPE:
            return True
        if graph.flags[cell] & WALL and body.errand != ROUTE and not graph.flags[ahead.cell] & WALL:
            return steps_apart(graph.tiling, body.stride.cell, cell_of(graph, ahead.cell)) == 1
        return edge_between(graph, cell, ahead.cell).direction != NO_STEP

    cdef void claim(self, WalkerBody body) noexcept:
        """Take up the next cell of a walker's route."""
        cdef int32_t cell = ahead_on(self.routes.routes + body.number).cell
        body.stride.stage, body.stride.next = CLAIMING, cell_of(&self.pibt.graph, cell)
        self.pibt.units[body.number].next = cell
        if body.reserves:
            self.pibt.sites[cell].claimant = body.number
        self.publish(body)

    cdef int withdraw(self, WalkerBody body) except -1:
        """Give up a claim on which no step has begun, and so those that wait behind it."""
        while body is not None and body.stride.stage == CLAIMING:
            release_claim(self, body)
            if body.errand == IDLE and self.pibt.units[body.number].cell == self.pibt.units[body.number].goal:
                self.routes.stand(body.number, self.pibt.units[body.number].cell)
                self.publish(body)
            self.wake(body)
            body = follower_of(self, body)
        return 0

    cdef int set_off(self, WalkerBody body) except -1:
        """Start a walker that has a claim, and those behind it, as far as they can go now."""
        cdef WalkerBody behind
        while body is not None and body.stride.stage == CLAIMING:
            if not self.is_allowed(body):
                return self.withdraw(body)
            if not may_start(self, body):
                return start_ring(self, body)
            behind = follower_of(self, body)
            self.start(body)
            if self.taker is not None and self.taker is not body and moves_out_of_turn(body):
                land_at_once(self, body)
            body = behind
        return 0

    cdef int start(self, WalkerBody body) except -1:
        cdef Route* route = self.routes.routes + body.number
        cdef const Waypoint* ahead = ahead_on(route)
        cdef WalkerBody leader = leader_of(self, body)
        cdef Stride* stride = &body.stride
        cdef int direction = direction_ahead(self, body)
        if direction == BY_LINK:
            ends = (stride.cell.x, stride.cell.y), (stride.next.x, stride.next.y)
            stride.length = (<object>self.grid)._link_table.crossing(*ends).duration * body.speed
            report(self, body, LINKS, stride.next)
        else:
            stride.length = step_length(self, direction) * ground_factor(self, ahead.cell)
            body.heading = Cell(DX[direction], DY[direction])
        report(self, body, LEAVES, stride.cell)
        stride.stage, stride.share, stride.since = STEPPING, 0, self.clock.time
        stride.overhang.x = stride.overhang.y = 0
        self.set_timer(body, max(own_end(body), leader.stride.due) if is_stepping(leader) else own_end(body))
        self.routes.advance(body.number)
        note_step(&body.headway, route.left)
        self.publish(body)
        return 0

    cdef int land(self, WalkerBody body) except -1:
        """End a step. Those who land at one instant may do so in any order."""
        cdef Unit* unit = self.pibt.units + body.number
        cdef WalkerBody follower = follower_of(self, body)
        cdef int32_t cell = unit.next
        cdef Cell own = on_own_grid(body, body.stride.next)
        if not inside(body.grid.storage.terrain, own.x, own.y):
            report(self, body, CROSSES, body.stride.next)
        report(self, body, ENTERS, body.stride.next)
        release_claim(self, body)
        if body.reserves:
            if self.pibt.sites[unit.cell].holder == body.number:
                self.pibt.sites[unit.cell].holder = NOBODY
            self.pibt.sites[cell].holder = body.number
        unit.cell, body.stride.cell, body.stride.due = cell, body.stride.next, INFINITY
        self.publish(body)
        return 0 if follower is None else self.wake(follower)

    cdef int retime(self, WalkerBody body) except -1:
        """Work out again when a step ends, and the steps of those who trail it."""
        cdef WalkerBody other = leader_of(self, body)
        cdef double ends = own_end(body)
        while is_stepping(other) and other is not body:
            note_progress(self, other)
            ends, other = max(ends, own_end(other)), leader_of(self, other)
        other = body
        while is_stepping(other):
            if other is not body:
                note_progress(self, other)
            ends = max(ends, own_end(other))
            self.set_timer(other, ends)
            self.publish(other)
            other = follower_of(self, other)
            if other is body:  # a ring
                break
        return 0

    cdef int set_speed(self, WalkerBody body, double speed) except -1:
        if body.stride.stage == STEPPING:
            note_progress(self, body)
            body.speed = speed
            return self.retime(body)
        if (speed == 0) != (body.speed == 0):
            body.speed, body.turns.absent = speed, False
            self.withdraw(body)
            self.wake(body)
        body.speed = speed
        self.publish(body)
        return 0

    # Coming and going

    cdef int put_down(self, WalkerBody body, object step) except -1:
        """Stand a walker in its cell or, given a record from `save_step`, in mid-step."""
        cdef const Graph* graph = &self.pibt.graph
        cdef Unit* unit = self.pibt.units + body.number
        cdef Stride* stride = &body.stride
        read_cell(self.grid.storage, body.cell, "cell", &stride.cell)
        unit.cell, unit.next = index_of(graph, stride.cell), NOWHERE
        if step is not None:
            read_cell(self.grid.storage, step["to"], "cell", &stride.next)
            stride.stage, stride.share, stride.since = STEPPING, step["share"], step["at_time"]
            stride.overhang.x, stride.overhang.y = step["overhang"]
            stride.length, unit.next = step["length"] or 0, index_of(graph, stride.next)
            if step["length"] is None:
                stride.length = step_length(
                    self, direction_of(stride.next.x - stride.cell.x, stride.next.y - stride.cell.y)
                )
        self.routes.stand(body.number, unit.next or unit.cell)
        if body.reserves:
            if self.pibt.sites[unit.cell].holder or self.pibt.sites[unit.next].claimant or (
                step is None and self.pibt.sites[unit.cell].claimant
            ):
                raise InvalidValueError(f"Another walker has reserved {body.own(body.cell)}. Choose a free cell.")
            self.pibt.sites[unit.cell].holder = body.number
            if step is not None:
                self.pibt.sites[unit.next].claimant = body.number
        self.bodies[body.number] = body
        self.publish(body)
        return 0 if step is None else self.retime(body)

    cdef int pick_up(self, WalkerBody body) except -1:
        cdef Unit* unit = self.pibt.units + body.number
        cdef WalkerBody follower = follower_of(self, body)
        self.routes.stand(body.number, unit.cell)
        release_claim(self, body)
        if body.reserves:
            self.pibt.sites[unit.cell].holder = NOBODY
        self.bodies[body.number], body.stride.due, body.ready = None, INFINITY, False
        if is_stepping(follower):
            note_progress(self, follower)
            return self.retime(follower)
        return 0 if follower is None else self.wake(follower)

    cdef list take_reports(self):
        """Each is (body, event, cell, link), in the order in which the walkers were added."""
        cdef Report each
        cdef Py_ssize_t count = self.report_count
        self.report_count = 0
        cdef list found = [
            (
                self.bodies[each.number], EVENTS[each.happening], (each.cell.x, each.cell.y),
                ((each.other.x, each.other.y), (each.cell.x, each.cell.y)) if each.happening in (LINKS, CROSSES)
                else None,
            )
            for each in self.reports[:count]
        ]
        found.sort(key=serial_of)
        return found


def serial_of(tuple report):
    return (<WalkerBody>report[0]).serial


cdef inline int report(Motion motion, WalkerBody body, Happening happening, Cell cell) except -1:
    if happening != CROSSES and (
        body.listeners is None or (body.listeners.brain is None and EVENTS[happening] not in body.listeners.handlers)
    ):
        return 0
    reserve(&motion.reports, &motion.report_capacity, motion.report_count + 1, sizeof(Report))
    motion.reports[motion.report_count] = Report(body.number, happening, cell, body.stride.cell)
    motion.report_count += 1
    return 0


cdef inline bint is_stepping(WalkerBody body) noexcept:
    return body is not None and body.stride.stage == STEPPING


cdef inline double step_length(Motion motion, int direction) noexcept:
    return sqrt(2) if is_diagonal(&motion.pibt.graph, direction) else 1


cdef inline double own_end(WalkerBody body) noexcept:
    """When its step would end if it trailed nobody."""
    if not body.stride.length:
        return body.stride.since
    return body.stride.since + (1 - body.stride.share) * body.stride.length / body.speed if body.speed else INFINITY


cdef inline void note_progress(Motion motion, WalkerBody body) noexcept:
    body.stride.share, body.stride.since = progress(&body.stride, motion.clock.time), motion.clock.time


cdef inline void release_claim(Motion motion, WalkerBody body) noexcept:
    cdef Unit* unit = motion.pibt.units + body.number
    if body.reserves:
        motion.pibt.sites[unit.next].claimant = NOBODY
    unit.next, body.stride.stage, body.turns.owed = NOWHERE, STANDING, False


cdef inline bint moves_out_of_turn(WalkerBody body) noexcept:
    return body.errand == IDLE or (body.errand == EXACT and body.turns.owed)


cdef int land_at_once(Motion motion, WalkerBody body) except -1:
    if body is not motion.taker and body.errand != IDLE:
        motion.late_movers.append(body)
    motion.land(body)
    return motion.wake(body)


cdef inline bint may_start(Motion motion, WalkerBody body) except -1:
    cdef WalkerBody leader = leader_of(motion, body)
    if motion.taker is not None and (motion.taker is body or moves_out_of_turn(body)):
        return leader is None  # it lands at once
    if not body.speed or (motion.taker is not None and body.errand == EXACT):  # it would lose its place in the turns
        return False
    return leader is None or (
        leader.stride.stage == STEPPING and leader.stride.due < INFINITY and can_trail(motion, body, leader)
        and direction_ahead(motion, body) != BY_LINK
    )


cdef inline bint can_trail(Motion motion, WalkerBody body, WalkerBody leader) noexcept:
    return is_gentle_bend(&motion.pibt.graph, body.stride.cell, leader.stride.cell, leader.stride.next)


cdef int start_ring(Motion motion, WalkerBody body) except -1:
    """If a walker's claim is one of a ring, each on the next one's cell, start them all."""
    cdef WalkerBody other = leader_of(motion, body)
    while other is not None and other is not body and other.stride.stage == CLAIMING:
        other = leader_of(motion, other)
    if other is not body:
        return 0
    cdef list ring = [body]
    while follower_of(motion, other) is not body:
        other = follower_of(motion, other)
        ring.append(other)
    for other in ring:
        if not motion.is_allowed(other):
            return motion.withdraw(other)
        if motion.taker is None and not (other.speed and can_trail(motion, other, leader_of(motion, other))):
            return motion.withdraw(other)
        if motion.taker is not None and not (other is motion.taker or other.errand == IDLE or other.turns.owed):
            return 0
    for other in ring:
        motion.start(other)
    if motion.taker is None:
        return motion.retime(body)
    for other in ring:
        land_at_once(motion, other)
    return 0
