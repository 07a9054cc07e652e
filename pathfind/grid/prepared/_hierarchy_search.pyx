"""The prepared search: from each end to the subgoals round it, up the shortcuts, and over the labels of the core."""

cimport cython
from libc.math cimport INFINITY, M_SQRT2
from libc.stdint cimport uint8_t

from pathfind.core._bits cimport prefetch
from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._hub_labels cimport AT_HUB, Meeting, Step, TaggedArc, reserve_costs
from pathfind.core._memory cimport release, reserve
from pathfind.core._priced cimport add_priced
from pathfind.grid.prepared._moves cimport add_line, add_way, line_by, reversed_way
from pathfind.grid.storage._steps cimport DX, DY

cdef enum:
    NONE = -1


@cython.final
cdef class HierarchySearch:
    """The scratch of one thread's searches."""

    def __dealloc__(self):
        cdef int end
        for end in range(2):
            release(self.climbs[end].contracted.items)
            release(self.climbs[end].core.items)
            release(self.climbs[end].access.items)
        release(self.direct.items)
        release(self.visits)
        release(self.via)
        release(self.ways.items)
        release(self.moves.items)
        heap_free(&self.heap)

    cdef bint find(self, Hierarchy hierarchy, Cell start, Cell goal, Route* route) except -1 nogil:
        """Write a cheapest route on the map as it was prepared, and its cost there. False if it finds none."""
        self.visit_count = self.moves.count = 0
        add_line(&self.moves, self.terrain.tiling, line_by(goal.x - start.x, goal.y - start.y))
        if hierarchy.subgoals.can_walk(start, &self.moves):  # as it can between ends that are directly joined
            return write_route(self, hierarchy, start, route)
        climb(self, hierarchy, start, self.climbs)
        climb(self, hierarchy, goal, self.climbs + 1)
        reserve_costs(&self.via, &self.via_capacity, hierarchy.labels.count)
        cdef Meeting meeting = hierarchy.labels.meet(&self.climbs[0].access, &self.climbs[1].access, self.via)
        if meeting.cost < INFINITY:
            meeting.source = self.climbs[0].core.items[meeting.source]  # from here on they stand for visits
            meeting.goal = self.climbs[1].core.items[meeting.goal]
        meet_below_core(self, &meeting)
        if meeting.cost == INFINITY:
            return False
        list_ways(self, hierarchy, &meeting)
        list_moves(self, hierarchy)
        return write_route(self, hierarchy, start, route)


cdef inline int append(Indices* indices, int32_t index) except -1 nogil:
    reserve(&indices.items, &indices.capacity, indices.count + 1, sizeof(int32_t))
    indices.items[indices.count] = index
    indices.count += 1
    return 0


cdef inline int32_t add_visit(HierarchySearch search, Visit visit) except -1 nogil:
    reserve(&search.visits, &search.visit_capacity, search.visit_count + 1, sizeof(Visit))
    search.visits[search.visit_count] = visit
    search.visit_count += 1
    return <int32_t>search.visit_count - 1


cdef inline int reach_core(HierarchySearch search, Hierarchy hierarchy, int32_t visit, Climb* reached) except -1 nogil:
    append(&reached.core, visit)
    return add_priced(&reached.access, search.visits[visit].rank - hierarchy.contracted, search.visits[visit].cost)


cdef int climb(HierarchySearch search, Hierarchy hierarchy, Cell end, Climb* reached) except -1 nogil:
    """Arcs lead only to higher ranks, so a node's best visit is known once all lower ones are done."""
    cdef TaggedArc arc
    cdef HeapEntry lowest
    cdef int32_t visit, other, rank
    reached.contracted.count = reached.core.count = reached.access.count = search.direct.count = search.heap.size = 0
    hierarchy.subgoals.list_access(end, &search.direct)
    for arc in search.direct.items[:search.direct.count]:
        rank = hierarchy.ranks[arc.node]
        visit = add_visit(search, Visit(arc.cost, rank, NONE, arc.tag))
        if rank < hierarchy.contracted:
            heap_push(&search.heap, rank, visit)
        else:
            reach_core(search, hierarchy, visit, reached)
    while search.heap.size:
        lowest = heap_pop(&search.heap)
        visit, rank = lowest.item, <int32_t>lowest.key
        while search.heap.size and search.heap.entries[0].key == lowest.key:
            other = heap_pop(&search.heap).item
            visit = other if search.visits[other].cost < search.visits[visit].cost else visit
        if rank >= hierarchy.contracted:
            reach_core(search, hierarchy, visit, reached)
            continue
        append(&reached.contracted, visit)
        for arc in hierarchy.arcs[hierarchy.starts[rank]:hierarchy.starts[rank + 1]]:
            other = add_visit(search, Visit(search.visits[visit].cost + arc.cost, arc.node, visit, arc.tag))
            heap_push(&search.heap, arc.node, other)
            prefetch(hierarchy.starts, arc.node * sizeof(int32_t))
    return 0


cdef void meet_below_core(HierarchySearch search, Meeting* meeting) noexcept nogil:
    """Take a contracted node that both ends have reached instead, if that is cheaper."""
    cdef const Indices* forth = &search.climbs[0].contracted
    cdef const Indices* back = &search.climbs[1].contracted
    cdef Py_ssize_t i = 0, j = 0
    cdef Visit a, b
    while i < forth.count and j < back.count:
        a, b = search.visits[forth.items[i]], search.visits[back.items[j]]
        if a.rank == b.rank and a.cost + b.cost < meeting.cost:
            meeting[0] = Meeting(a.cost + b.cost, forth.items[i], back.items[j], AT_HUB, AT_HUB)
        i += a.rank <= b.rank
        j += b.rank <= a.rank


cdef inline void turn_round(Indices* ways, Py_ssize_t first) noexcept nogil:
    """Make the ways from `first` on lead back."""
    cdef Py_ssize_t last = ways.count - 1
    while first <= last:
        ways.items[first], ways.items[last] = reversed_way(ways.items[last]), reversed_way(ways.items[first])
        first, last = first + 1, last - 1


cdef inline int add_way_down(HierarchySearch search, Py_ssize_t visit) except -1 nogil:
    while visit != NONE:
        append(&search.ways, reversed_way(search.visits[visit].way))
        visit = search.visits[visit].parent
    return 0


cdef inline int add_way_to_hub(HierarchySearch search, const Step* steps, int32_t step) except -1 nogil:
    while step != AT_HUB and steps[step].next != AT_HUB:
        append(&search.ways, reversed_way(steps[step].tag))
        step = steps[step].next
    return 0


cdef int list_ways(HierarchySearch search, Hierarchy hierarchy, const Meeting* meeting) except -1 nogil:
    search.ways.count = 0
    add_way_down(search, meeting.source)
    turn_round(&search.ways, 0)
    add_way_to_hub(search, hierarchy.labels.steps, meeting.source_step)
    cdef Py_ssize_t first = search.ways.count
    add_way_to_hub(search, hierarchy.labels.steps, meeting.goal_step)
    turn_round(&search.ways, first)
    return add_way_down(search, meeting.goal)


cdef int list_moves(HierarchySearch search, Hierarchy hierarchy) except -1 nogil:
    cdef int32_t way
    for way in search.ways.items[:search.ways.count]:
        prefetch(hierarchy.store.items, max(~way >> 1, 0))
    search.moves.count = 0
    for way in search.ways.items[:search.ways.count]:
        add_way(&search.moves, &hierarchy.store, search.terrain.tiling, way)
    return 0


cdef bint write_route(HierarchySearch search, Hierarchy hierarchy, Cell start, Route* route) except -1 nogil:
    cdef Py_ssize_t i, count = search.moves.count, diagonals = 0
    reserve(&route.items, &route.capacity, count + 1, sizeof(Cell))
    cdef Cell* cells = <Cell*>route.items
    cdef const uint8_t* moves = search.moves.items
    cdef int x = start.x, y = start.y
    cells[0], route.count = start, count + 1
    for i in range(count):
        diagonals += moves[i] >> 2
    for i in range(count):
        x, y = x + DX[moves[i]], y + DY[moves[i]]
        cells[i + 1].x, cells[i + 1].y = x, y
    route.length = count - diagonals + M_SQRT2 * diagonals
    route.cost = hierarchy.cost * (count - diagonals + search.terrain.diagonal_cost * diagonals)
    return True
