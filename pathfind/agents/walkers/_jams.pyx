"""Jams: when a few walkers get nowhere by single steps, a joint plan is made for them, and they play it in step.

A jam is a walker who has stalled and those nearest to it, in an area round it. Each is to get as far along its route as
the area reaches. Members cannot be pushed. Whatever upsets the plan, such as a new order, an edit or a walker who
cannot make way, disbands the jam: their routes are always whole, so they just go on by single steps.
"""

cimport cython

from pathfind.agents.walkers._body cimport CLAIMING, IDLE, ROUTE, STANDING, destination_of
from pathfind.agents.walkers._headway cimport note_defeat
from pathfind.agents.walkers._motion cimport body_at
from pathfind.agents.walkers._routes cimport Route
from pathfind.core._random cimport random_fraction
from pathfind.grid.joint._graph cimport NOWHERE, Edges, Graph, edge_between, exits_of, index_of, is_on_map, next_edge
from pathfind.grid.joint._local cimport new_local_search, restore_local_search
from pathfind.grid.joint._occupancy cimport Site, Unit
from pathfind.grid.storage._steps cimport NO_STEP

cdef enum:
    WORK_PER_TICK = 10_000  # units placed by LaCAM
    FIRST_IN_CROWD = 4  # rounds. A crowd mostly sorts itself out, and a jam would hold it up.
    LAST_SCOPE = 3  # only the one who stalled has a goal, as there seems to be no plan for all


cdef struct Scope:  # the most that a jam may take
    int32_t cells, members
    int64_t work


cdef Scope[LAST_SCOPE + 1] SCOPES = [
    Scope(48, 8, 2_000), Scope(192, 12, 20_000), Scope(768, 16, 1_000_000), Scope(768, 24, 250_000)
]


@cython.final
cdef class Jam:
    pass


@cython.final
cdef class Jams:
    cdef bint has_budget(self) noexcept:
        return self.motion.taker is not None or self.work < WORK_PER_TICK

    cdef int form(self, WalkerBody body, int32_t scope) except -1:
        """Make a jam round a walker, unless it is alone or could get no further in one."""
        cdef Jam jam = Jam.__new__(Jam)
        cdef WalkerBody member
        jam.members, jam.scope = [body], scope % (LAST_SCOPE + 1)
        if jam.scope > last_scope_for(body):
            return 0
        area = survey(self.motion, jam)
        self.work += len(area)
        if jam.crowded and scope < FIRST_IN_CROWD:
            return 0
        starts = [cell_of_member(self.motion, member) for member in jam.members]
        goals = share_out_goals(self.motion, jam.members[:1] if jam.scope == LAST_SCOPE else jam.members, set(area))
        if len(starts) == 1 or goals[0] in (NOWHERE, starts[0]):
            return 0
        goals += [NOWHERE] * (len(starts) - len(goals))
        seed = <int64_t>(random_fraction(&self.motion.pibt.random) * 2.0 ** 53)
        jam.search = new_local_search(self.motion.pibt, area, starts, goals, seed)
        for member in jam.members:
            self.motion.withdraw(member)
            member.jam = jam
            self.motion.publish(member)
            self.motion.wake(member)
        return 0

    cdef int search(self, Jam jam) except -1:
        """Search as far as the budget allows. If that fails and it is not crowded, form a jam of the next scope."""
        cdef LocalSearch search = jam.search
        cdef WalkerBody first = jam.members[0]
        cdef int64_t before = search.work, most = SCOPES[jam.scope].work
        if search.is_outdated(self.motion.pibt):
            return self.disband(jam)
        cdef bint over = search.advance(
            self.motion.pibt, most - before if self.motion.taker else min(most - before, WORK_PER_TICK - self.work)
        )
        self.work += search.work - before
        if search.timetables is not None:
            return take_plan(self, jam)
        if over or search.work >= most:
            self.disband(jam)
            if jam.crowded:
                return 0
            if jam.scope < last_scope_for(first):
                self.form(first, jam.scope + 1)
            elif jam.whole or first.errand == IDLE:
                note_defeat(&first.headway)
        return 0

    cdef list next_moves(self, Jam jam):
        """The plan's next step, as pairs of a walker and a cell. There are none before the last step is over."""
        cdef WalkerBody member
        cdef const Unit* unit
        cdef list cells, moves = []
        cdef bint over = True
        for member, cells in zip(jam.members, jam.timetables):
            unit, over = self.motion.pibt.units + member.number, over and member.stride.stage == STANDING
            cell, onward = cells[len(cells) - 1], cells[len(cells) - 2]
            if onward != cell:
                moves.append((member, onward))
            if unit.mobility >= self.motion.pibt.immovable or claimed_by(unit, member) != cell or (
                onward != cell and edge_between(&self.motion.pibt.graph, cell, onward).direction == NO_STEP
            ):
                self.disband(jam)
                return None
        return moves if over else None

    cdef int note_moves(self, Jam jam) except -1:
        """The members have been asked to take their `next_moves`."""
        cdef WalkerBody member
        cdef list cells
        for member, cells in zip(jam.members, jam.timetables):
            cells.pop()
            if claimed_by(self.motion.pibt.units + member.number, member) != cells[len(cells) - 1]:
                return self.disband(jam)
        return let_finished_go(self, jam)

    cdef int disband(self, Jam jam) except -1:
        for member in () if jam is None else jam.members:
            let_go(self, member)
        return 0

    cdef dict save(self, Jam jam):
        return {
            "members": [member.owner for member in jam.members], "scope": jam.scope, "crowded": jam.crowded,
            "whole": jam.whole, "search": jam.search and jam.search.save(), "timetables": jam.timetables,
        }

    cdef int restore(self, dict saved, list members) except -1:
        cdef Jam jam = Jam.__new__(Jam)
        cdef WalkerBody member
        jam.members, jam.timetables = members, saved["timetables"]
        jam.scope, jam.crowded, jam.whole = saved["scope"], saved["crowded"], saved["whole"]
        if saved["search"] is not None:
            jam.search = restore_local_search(self.motion.pibt, saved["search"])
        if not (members and is_sound(&self.motion.pibt.graph, jam)):
            raise ValueError("a jam of walkers is broken")
        for member in members:
            if member not in self.motion.bodies[member.number:member.number + 1] or not can_join(member):
                raise ValueError("a walker cannot be in its jam")
            member.jam = jam
            self.motion.publish(member)
        return 0


cdef bint is_sound(const Graph* graph, Jam jam) except -1:
    if not 0 <= jam.scope <= LAST_SCOPE:
        return False
    if jam.search is not None:
        return len(jam.search.starts) == len(jam.members) and jam.search.work <= SCOPES[jam.scope].work
    return jam.timetables is not None and len(jam.timetables) == len(jam.members) and all(
        [len(cells) > 1 and all([is_on_map(graph, cell) for cell in cells]) for cells in jam.timetables]
    )


cdef inline int32_t last_scope_for(WalkerBody body) noexcept:
    """In the very last, an idle walker would only put another out of its place."""
    return LAST_SCOPE - (body.errand == IDLE)


cdef inline bint can_join(WalkerBody body) noexcept:
    return body.reserves and body.jam is None and (body.errand == ROUTE or body.errand == IDLE)


cdef inline int32_t cell_of_member(Motion motion, WalkerBody body) noexcept:
    return index_of(&motion.pibt.graph, destination_of(body))


cdef inline int32_t claimed_by(const Unit* unit, WalkerBody body) noexcept:
    return unit.cell if body.stride.stage == STANDING else unit.next


cdef list survey(Motion motion, Jam jam):
    """Find a jam's area by breadth-first search, and enlist those in it. Any other walker is a wall."""
    cdef const Graph* graph = &motion.pibt.graph
    cdef const Scope* scope = &SCOPES[jam.scope]
    cdef list area = [cell_of_member(motion, jam.members[0])]
    cdef set seen = set(area)
    cdef Edges edges
    jam.whole = True
    for cell in area:
        edges = exits_of(graph, cell)
        while next_edge(graph, &edges):
            if edges.cell in seen:
                continue
            if len(area) == scope.cells:
                jam.whole = False
                return area
            seen.add(edges.cell)
            if admit(motion, jam, edges.cell):
                area.append(edges.cell)
    return area


cdef bint admit(Motion motion, Jam jam, int32_t cell) except -1:
    """Enlist whoever stands in a cell or steps into it, and return whether the cell can be in the area."""
    cdef Site site = motion.pibt.sites[cell]
    cdef WalkerBody other = body_at(motion, site.claimant)
    if other is None or other.stride.stage == CLAIMING:
        other = body_at(motion, site.holder)
    if other is None:
        return True
    if motion.pibt.units[other.number].mobility >= motion.pibt.immovable:
        return False
    if cell_of_member(motion, other) != cell:  # it is leaving
        return True
    if can_join(other) and len(jam.members) < SCOPES[jam.scope].members:
        jam.members.append(other)
        return True
    jam.whole, jam.crowded = False, jam.crowded or other.errand != IDLE
    return False


cdef list share_out_goals(Motion motion, list members, set area):
    """For each walker, the farthest cell of its route in the area that no other needs more, or NOWHERE.

    The end of a route comes before a cell on the way, and then the nearer walker before the farther.
    """
    cdef const Route* route
    cdef WalkerBody body
    cdef int32_t last, nearest, i
    wishes, goals = [], [NOWHERE] * len(members)
    for place, body in enumerate(members):
        route, nearest = motion.routes.routes + body.number, body.pursued is not None  # a pursuer stops short
        last = route.left
        while last > nearest and route.items[last - 1].cell in area:
            last -= 1
        wishes.append((last > 0, route.left - last, place, [route.items[i].cell for i in range(last, route.left + 1)]))
    for _, _, place, cells in sorted(wishes):
        for cell in cells:
            if cell not in goals:
                goals[place] = cell
                break
    return goals


cdef int take_plan(Jams jams, Jam jam) except -1:
    """A member with a goal is free once it is there for good. Any other must keep out of the way to the end."""
    cdef list cells
    jam.timetables = jam.search.timetables
    for cells, goal in zip(jam.timetables, jam.search.goals):
        while len(cells) > 1 and cells[len(cells) - 2] == cells[len(cells) - 1] == goal:
            cells.pop()
        cells.reverse()
    jam.search = None
    return let_finished_go(jams, jam)


cdef int let_finished_go(Jams jams, Jam jam) except -1:
    cdef Py_ssize_t i
    for i in reversed(range(len(jam.members))):
        if len(jam.timetables[i]) == 1:
            let_go(jams, jam.members.pop(i))
            del jam.timetables[i]
    return 0


cdef int let_go(Jams jams, WalkerBody body) except -1:
    body.jam = None
    jams.motion.publish(body)
    return jams.motion.wake(body)
