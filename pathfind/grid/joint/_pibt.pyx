"""The step generator: priority inheritance with backtracking (PIBT; Okumura and others 2022).

A unit claims the best cell that nobody has claimed. If another stands there, that one chooses next, with the
first one's priority; if it has nowhere to go, the first tries its next best. Two more rules are Okumura's too:
the swap, by which a unit backs out of a corridor for another to pass (2023), and ties that go to the cell
which hinders the fewest neighbours (2025).

A unit whose `next` is already set keeps it. So one that is in mid-step needs no rule of its own.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._random cimport random_fraction
from pathfind.grid.joint._distances cimport distance_from, exit_weight
from pathfind.grid.joint._graph cimport NOWHERE, Edges, edge_between, exits_of, find_flanks, ground_weight, next_edge
from pathfind.grid.joint._occupancy cimport NOBODY, outranks
from pathfind.grid.storage._steps cimport NO_STEP

cdef enum:
    LONGEST_CORRIDOR = 4096  # a longer one counts as open ground

cdef float LAST_RESORT = 1e30  # as the weight of a choice


cdef enum Ending:  # of a corridor
    JUNCTION, DEAD_END, AT_GOAL


cdef class Guide:
    """Makes a unit's distance table when it is first needed."""

    cdef Table* table_of(self, int32_t unit) except NULL nogil:
        with gil:
            raise NotImplementedError


cdef Pibt new_pibt(Graph graph, Guide guide, uint64_t seed, Pibt lender):
    cdef Pibt pibt = Pibt.__new__(Pibt)
    pibt.graph, pibt.guide, pibt.random, pibt.lender = graph, guide, seed, lender
    pibt.sites = <Site*>allocate_zeroed(graph.size, sizeof(Site)) if lender is None else lender.sites
    if pibt.sites == NULL:
        out_of_memory()
    pibt.make_room(0)
    return pibt


cdef int add_unit(UnitList* units, int32_t unit) except -1 nogil:
    return append(units, unit)


@cython.final
@cython.no_gc_clear
cdef class Pibt:
    def __dealloc__(self):
        if self.lender is None:
            release(self.sites)
        release(self.units)
        release(self.tables)
        release(self.decided.items)
        release(self.obstacles.items)
        release(self.attempts)
        release(self.choices)

    cdef int make_room(self, Py_ssize_t count) except -1 nogil:
        """Have zeroed places for units 1 to `count`, and for NOBODY."""
        cdef Py_ssize_t had = self.unit_capacity
        reserve(&self.units, &self.unit_capacity, count + 1, sizeof(Unit))
        memset(self.units + had, 0, (self.unit_capacity - had) * sizeof(Unit))
        had = self.table_capacity
        reserve(&self.tables, &self.table_capacity, count + 1, sizeof(Table*))
        memset(self.tables + had, 0, (self.table_capacity - had) * sizeof(Table*))
        return 0

    cdef int impose(self, int32_t unit, int32_t cell, int direction) except -1 nogil:
        """Claim a cell for a unit without asking its holder. Returns whether the claims so far allow that."""
        if conflict(self, unit, cell, direction) != NOBODY:
            return False
        claim(self, unit, cell)
        append(&self.decided, unit)
        return True

    cdef int plan(self, int32_t unit) except -1 nogil:
        """Set `next` for a unit, and for all whom it pushes. It fails only if its own cell was imposed on."""
        cdef Attempt* attempt
        cdef Choice choice
        cdef int32_t mover, holder
        self.obstacles.count = self.depth = 0
        self.granted = True
        if takes_wish(self, unit):
            return True
        begin_attempt(self, unit)
        while self.depth:
            attempt = self.attempts + self.depth - 1
            mover = attempt.unit
            if not choose(self, attempt, &choice):
                claim(self, mover, self.units[mover].cell)  # over the claim of the one who pushed it
                self.depth -= 1
                continue
            claim(self, mover, choice.cell)
            if mover == unit and choice.weight > attempt.best:
                self.granted = False
            holder = self.sites[choice.cell].holder
            if holder == NOBODY or self.units[holder].next != NOWHERE:
                if self.attempts[0].partner != NOBODY:  # any other's cell goes to the one who pushed it
                    pull(self, self.attempts[0].partner, unit)
                return True
            begin_attempt(self, holder)
        return False


cdef inline int append(UnitList* units, int32_t unit) except -1 nogil:
    reserve(&units.items, &units.capacity, units.count + 1, sizeof(int32_t))
    units.items[units.count] = unit
    units.count += 1
    return 0


cdef inline bint prefers(Pibt pibt, int32_t unit, int32_t cell, int32_t other) except -1 nogil:
    cdef Table* table = table_for(pibt, unit)
    return distance_from(table, &pibt.graph, cell) < distance_from(table, &pibt.graph, other)


cdef inline bint is_immovable(Pibt pibt, int32_t unit) noexcept nogil:
    return pibt.units[unit].mobility >= pibt.immovable


cdef inline void claim(Pibt pibt, int32_t unit, int32_t cell) noexcept nogil:
    pibt.units[unit].next, pibt.sites[cell].claimant = cell, unit


cdef inline int32_t conflict(Pibt pibt, int32_t unit, int32_t cell, int direction) noexcept nogil:
    """Whom a unit would meet by stepping to a cell: in it, head on, or in an X."""
    cdef Site site = pibt.sites[cell]
    cdef int32_t here = pibt.units[unit].cell, other
    cdef int32_t[2] flanks
    cdef int side
    if site.claimant != NOBODY:
        return site.claimant
    if pibt.units[site.holder].next == here:
        return site.holder
    if find_flanks(&pibt.graph, here, cell, direction, flanks):
        for side in range(2):
            other = pibt.sites[flanks[side]].holder
            if pibt.units[other].next == flanks[1 - side]:
                return other
    return NOBODY


cdef inline int32_t obstacle_to(Pibt pibt, int32_t unit, int32_t cell, int direction) noexcept nogil:
    """Who keeps a unit out of a cell, by a conflict or by not being for this chain to push."""
    cdef int32_t other = conflict(pibt, unit, cell, direction), first = pibt.attempts[0].unit
    cdef int32_t holder = pibt.sites[cell].holder
    if other != NOBODY or holder == NOBODY or holder == unit:
        return other
    if is_immovable(pibt, holder) or (holder == first and not pibt.rotates):
        return holder
    if pibt.units[holder].next == NOWHERE and outranks(pibt.units + holder, pibt.units + first):
        return holder
    return NOBODY


cdef inline int bound_direction(Pibt pibt, const Unit* unit) noexcept nogil:
    cdef int direction
    for direction in range(4, NO_STEP):
        if unit.cell + pibt.graph.offsets[direction] == unit.wish:
            return direction
    return NO_STEP  # only diagonals matter to `conflict`


cdef inline bint takes_wish(Pibt pibt, int32_t number) except -1 nogil:
    """Settle the usual case with no table: the unit knows its best cell, and nobody is in the way."""
    cdef Unit* unit = pibt.units + number
    if unit.wish == NOWHERE:
        return False
    cdef int32_t holder = pibt.sites[unit.wish].holder
    if unit.wish != unit.cell:
        if holder != NOBODY and (
            pibt.units[holder].next == NOWHERE or is_immovable(pibt, holder) or pibt.units[holder].speed < unit.speed
        ):
            return False
        if not unit.bound and follower_to_let_by(pibt, number, unit.wish) != NOBODY:
            return False
    return pibt.impose(number, unit.wish, bound_direction(pibt, unit))


cdef inline int offer(Pibt pibt, Attempt* attempt, int32_t cell, int direction, float weight) except -1 nogil:
    if weight < INFINITY:  # nobody is pushed to where it has no way back from
        reserve(&pibt.choices, &pibt.choice_capacity, attempt.end + 1, sizeof(Choice))
        pibt.choices[attempt.end] = Choice(cell, direction, weight)
        attempt.end += 1
        attempt.best = min(attempt.best, weight)
    return 0


cdef inline int begin_attempt(Pibt pibt, int32_t number) except -1 nogil:
    cdef const Graph* graph = &pibt.graph
    cdef Unit* unit = pibt.units + number
    cdef Py_ssize_t first = pibt.attempts[pibt.depth - 1].end if pibt.depth else 0, i
    reserve(&pibt.attempts, &pibt.attempt_capacity, pibt.depth + 1, sizeof(Attempt))
    append(&pibt.decided, number)
    cdef Attempt* attempt = pibt.attempts + pibt.depth
    attempt[0] = Attempt(number, NOBODY, first, first, INFINITY)
    pibt.depth += 1
    if unit.bound:
        offer(pibt, attempt, unit.wish, bound_direction(pibt, unit), 0)
        return offer(pibt, attempt, unit.cell, NO_STEP, 1)
    cdef Table* table = table_for(pibt, number)
    cdef Edges edges = exits_of(graph, unit.cell)
    cdef float here = distance_from(table, graph, unit.cell)
    offer(pibt, attempt, unit.cell, NO_STEP, here + ground_weight(graph, unit.cell) if here else 0)
    while next_edge(graph, &edges):
        offer(
            pibt, attempt, edges.cell, edges.direction,
            exit_weight(table, graph, &edges) + distance_from(table, graph, edges.cell),
        )
    for i in range(first, attempt.end):
        if pibt.choices[i].weight == attempt.best:
            if pibt.choices[i].cell != unit.cell:
                attempt.partner = swap_partner(pibt, number, pibt.choices[i].cell)
            if attempt.partner != NOBODY:
                back_away(pibt, attempt, pibt.choices[i].cell)
            break
    return 0


cdef int back_away(Pibt pibt, Attempt* attempt, int32_t best) except -1 nogil:
    """Put first the cells that make room for a partner, the farthest from the goal before the rest.

    Then come those that make none: the unit's own, the one that it wanted, and the partner's.
    """
    cdef Choice* choice
    cdef Py_ssize_t i
    for i in range(attempt.first, attempt.end):
        choice = pibt.choices + i
        if choice.cell == pibt.units[attempt.partner].cell:
            choice.weight = LAST_RESORT
        elif choice.cell == pibt.units[attempt.unit].cell:
            choice.weight = 0
        elif choice.cell != best:
            choice.weight = -choice.weight
    attempt.best = -INFINITY
    return 0


cdef inline bint choose(Pibt pibt, Attempt* attempt, Choice* chosen) except -1 nogil:
    """Take the best of a unit's remaining choices that it may claim, if there is one."""
    cdef Choice* choices = pibt.choices
    cdef Py_ssize_t i, best
    cdef int ties
    cdef int32_t obstacle
    cdef double least, score
    while attempt.first < attempt.end:
        best, ties = attempt.first, 0
        for i in range(attempt.first + 1, attempt.end):
            ties = 0 if choices[i].weight < choices[best].weight else ties + (choices[i].weight == choices[best].weight)
            best = i if choices[i].weight < choices[best].weight else best
        if ties:
            least = INFINITY
            for i in range(best, attempt.end):
                if choices[i].weight == choices[best].weight:
                    score = hindrance(pibt, attempt.unit, choices[i].cell)
                    if score < least:
                        best, least = i, score
        chosen[0] = choices[best]
        if pibt.depth > 1 and chosen.weight < LAST_RESORT and leads_to_swap(pibt, attempt, chosen.cell):
            choices[best].weight = LAST_RESORT
            continue
        choices[best] = choices[attempt.first]
        attempt.first += 1
        obstacle = obstacle_to(pibt, attempt.unit, chosen.cell, chosen.direction)
        if obstacle == NOBODY:
            return True
        append(&pibt.obstacles, obstacle)
    return False


cdef inline double hindrance(Pibt pibt, int32_t unit, int32_t cell) except -2 nogil:
    """How many a step to a cell would push or be in the way of, with a random fraction to settle ties.

    The one who pushes this unit counts twice, as it is certain to come.
    """
    if pibt.sites[cell].claimant != NOBODY:
        return -1  # so that it is soon ruled out
    cdef int32_t here = pibt.units[unit].cell, other = pibt.sites[cell].holder
    cdef Edges edges = exits_of(&pibt.graph, here)
    cdef double total = random_fraction(&pibt.random)
    if other != NOBODY and pibt.units[other].next == NOWHERE:
        total += 1
    while next_edge(&pibt.graph, &edges):
        other = pibt.sites[edges.cell].holder
        if other != NOBODY and edges.cell != cell and pibt.units[other].goal != edges.cell:
            total += prefers(pibt, other, cell, here) * (2 if pibt.units[other].next == here else 1)
    return total


# The swap


cdef inline bint is_way_on(Pibt pibt, int32_t cell) noexcept nogil:
    """Whether a unit could step aside into a cell: a wall of units is no way on, nor a niche that is lived in."""
    cdef int32_t holder = pibt.sites[cell].holder
    cdef int steps = pibt.graph.steps[cell]
    return holder == NOBODY or not (
        is_immovable(pibt, holder) or (pibt.units[holder].goal == cell and not steps & (steps - 1))
    )


cdef inline Ending follow_corridor(Pibt pibt, int32_t* behind, int32_t* ahead, int32_t goal) noexcept nogil:
    """Move a pair of cells along a corridor until it branches or ends, or the one behind is the goal."""
    cdef int32_t origin = behind[0], onward = NOWHERE
    cdef Edges edges
    cdef int ways, _length
    for _length in range(LONGEST_CORRIDOR):
        if behind[0] == goal:
            return AT_GOAL
        edges, ways = exits_of(&pibt.graph, ahead[0]), 0
        while next_edge(&pibt.graph, &edges):
            if edges.cell != behind[0] and edges.cell != onward and is_way_on(pibt, edges.cell):
                onward = edges.cell
                ways += 1
                if ways > 1:
                    return JUNCTION
        if not ways or onward == origin:
            return DEAD_END
        behind[0], ahead[0] = ahead[0], onward
    return JUNCTION


cdef inline bint must_swap(Pibt pibt, int32_t pusher, int32_t pushed, int32_t behind, int32_t ahead) except -1 nogil:
    """Whether pushing a unit along a corridor would leave it wanting to come back, with no place to pass."""
    cdef int32_t start = behind, second = ahead, goal = pibt.units[pusher].goal
    if goal == pibt.units[pushed].goal:  # neither has further to go, so each would let the other by
        return False
    cdef Ending ending = follow_corridor(pibt, &behind, &ahead, goal)
    if ending == JUNCTION or (ending == DEAD_END and not prefers(pibt, pusher, ahead, behind)):
        return False
    if start != goal and not prefers(pibt, pusher, second, start):
        return False
    if ending == DEAD_END and ahead in (goal, pibt.units[pushed].goal):  # if both need the last cell, rank decides
        if outranks(pibt.units + pusher, pibt.units + pushed):
            return True
    # The far end alone would not do: the pusher's own tolls make a way round look better from there, until it comes.
    return prefers(pibt, pushed, start, second) or not prefers(pibt, pushed, ahead, behind)


cdef inline bint can_swap(Pibt pibt, int32_t here, int32_t ahead) noexcept nogil:
    """Whether backing away from a cell leads to a place where two can pass."""
    return follow_corridor(pibt, &ahead, &here, NOWHERE) == JUNCTION


cdef inline bint must_pass(Pibt pibt, int32_t unit, int32_t cell) except -1 nogil:
    """Whether a cell beside a unit is nearer to its goal than any other. A corridor may be open at both ends."""
    cdef Edges edges = exits_of(&pibt.graph, pibt.units[unit].cell)
    while next_edge(&pibt.graph, &edges):
        if edges.cell != cell and is_way_on(pibt, edges.cell) and not prefers(pibt, unit, cell, edges.cell):
            return False
    return prefers(pibt, unit, cell, pibt.units[unit].cell)


cdef inline int32_t follower_to_let_by(Pibt pibt, int32_t unit, int32_t best) except -1 nogil:
    """A neighbour who needs to go deeper into the corridor that a unit is about to enter."""
    cdef int32_t here = pibt.units[unit].cell, other
    cdef Edges edges = exits_of(&pibt.graph, here)
    while next_edge(&pibt.graph, &edges):
        other = pibt.sites[edges.cell].holder
        if (
            other != NOBODY and edges.cell != best and pibt.units[other].goal != edges.cell
            and not is_immovable(pibt, other) and must_swap(pibt, other, unit, here, best)
            and can_swap(pibt, here, best) and must_pass(pibt, other, here)
        ):
            return other
    return NOBODY


cdef inline bint leads_to_swap(Pibt pibt, const Attempt* attempt, int32_t cell) except -1 nogil:
    """Whether a unit that is pushed would only be in the pusher's way again, in a corridor."""
    return pibt.sites[cell].claimant == NOBODY and must_swap(
        pibt, (attempt - 1).unit, attempt.unit, pibt.units[attempt.unit].cell, cell
    )


cdef inline int32_t swap_partner(Pibt pibt, int32_t unit, int32_t best) except -1 nogil:
    """The one for whom a unit should back away from its best cell, or NOBODY."""
    cdef int32_t here = pibt.units[unit].cell, other = pibt.sites[best].holder
    if (
        other != NOBODY and pibt.units[other].next == NOWHERE and obstacle_to(pibt, unit, best, NO_STEP) == NOBODY
        and must_swap(pibt, unit, other, here, best) and can_swap(pibt, here, best)
    ):
        return other
    return follower_to_let_by(pibt, unit, best)


cdef int pull(Pibt pibt, int32_t partner, int32_t unit) except -1 nogil:
    """Have a partner follow into the cell that a unit backs out of."""
    cdef Unit* follower = pibt.units + partner
    cdef int32_t cell = pibt.units[unit].cell
    cdef int direction = edge_between(&pibt.graph, follower.cell, cell).direction
    if follower.next != NOWHERE or direction == NO_STEP or (follower.bound and follower.wish != cell):
        return 0
    if distance_from(table_for(pibt, partner), &pibt.graph, cell) == INFINITY:
        return 0
    return pibt.impose(partner, cell, direction)
