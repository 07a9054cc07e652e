"""The graph of subgoals, less the nodes that shortcuts can replace with no more arcs (Geisberger and others).

That takes out corridors and dead ends, and all of a maze. It goes in rounds that take no two neighbours, so few
arcs lead from any node up to the core that is left.
"""

cimport cython

from pathfind.core._hub_labels cimport TaggedArc
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._path cimport Cell
from pathfind.grid.prepared._moves cimport reversed_way, store_way


cdef Contraction new_contraction(Subgoals subgoals):
    cdef Contraction graph = Contraction.__new__(Contraction)
    cdef Py_ssize_t node
    graph.arcs, graph.subgoals = <Arcs*>zeroed(subgoals.count, sizeof(Arcs)), subgoals
    graph.ranks = <int32_t*>zeroed(subgoals.count, sizeof(int32_t))
    graph.rounds = <int32_t*>zeroed(subgoals.count, sizeof(int32_t))
    for node in range(subgoals.count):
        graph.ranks[node] = -1
    return graph


@cython.final
@cython.no_gc
cdef class Contraction:
    def __dealloc__(self):
        cdef Py_ssize_t node
        for node in range(self.subgoals.count if self.arcs != NULL else 0):
            release(self.arcs[node].items)
        release(self.arcs)
        release(self.ranks)
        release(self.rounds)
        release(self.store.items)

    cdef int connect(self, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
        """Find the arcs of a range of subgoals."""
        cdef Py_ssize_t node
        cdef Cell cell
        for node in range(first, stop):
            cell = Cell(self.subgoals.cells[node, 0], self.subgoals.cells[node, 1])
            self.subgoals.list_direct(cell, self.arcs + node)
            self.arc_count += self.arcs[node].count
        return 0

    cdef int contract_some(self, int most_degree) except -1 nogil:
        """Do a round, and return how many nodes it took out. Those with the fewest arcs go first."""
        cdef int32_t before = self.taken, node
        cdef int degree
        self.round += 1
        for degree in range(2, most_degree + 1):
            for node in range(self.subgoals.count):
                if self.ranks[node] < 0 and self.rounds[node] < self.round and self.arcs[node].count <= degree:
                    if count_shortcuts(self, node, False) <= self.arcs[node].count:
                        take_out(self, node)
        return self.taken - before


cdef inline TaggedArc* find_arc(const Arcs* arcs, int32_t node) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(arcs.count):
        if arcs.items[i].node == node:
            return arcs.items + i
    return NULL


cdef bint has_witness(Contraction graph, int32_t start, int32_t end, int32_t avoided, double cost) noexcept nogil:
    """Whether a way of one or two arcs avoids a node and costs no more."""
    cdef const TaggedArc* last
    cdef TaggedArc arc
    for arc in graph.arcs[start].items[:graph.arcs[start].count]:
        if arc.node != avoided and arc.cost <= cost:
            last = find_arc(graph.arcs + end, arc.node)
            if arc.node == end or (last != NULL and arc.cost + last.cost <= cost):
                return True
    return False


cdef int set_arc(Arcs* arcs, TaggedArc arc) except -1 nogil:
    cdef TaggedArc* place = find_arc(arcs, arc.node)
    if place == NULL:
        reserve(&arcs.items, &arcs.capacity, arcs.count + 1, sizeof(TaggedArc))
        place = arcs.items + arcs.count
        arcs.count += 1
    place[0] = arc
    return 0


cdef int count_shortcuts(Contraction graph, int32_t node, bint add) except -1 nogil:
    """How many pairs of a node's neighbours need it for their cheapest way. With `add`, join them."""
    cdef const Arcs* arcs = graph.arcs + node
    cdef TaggedArc a, b
    cdef Py_ssize_t i
    cdef int32_t way
    cdef int count = 0
    for i in range(arcs.count):
        a = arcs.items[i]
        for b in arcs.items[:i]:
            if has_witness(graph, a.node, b.node, node, a.cost + b.cost):
                continue
            count += 1
            if add:
                store_way(&graph.store, graph.subgoals.tiling, reversed_way(a.tag), b.tag, &way)
                set_arc(graph.arcs + a.node, TaggedArc(a.cost + b.cost, b.node, way))
                set_arc(graph.arcs + b.node, TaggedArc(a.cost + b.cost, a.node, reversed_way(way)))
    return count


cdef int take_out(Contraction graph, int32_t node) except -1 nogil:
    cdef TaggedArc arc
    cdef Arcs* others
    count_shortcuts(graph, node, True)
    for arc in graph.arcs[node].items[:graph.arcs[node].count]:
        others, graph.rounds[arc.node] = graph.arcs + arc.node, graph.round
        find_arc(others, node)[0] = others.items[others.count - 1]
        others.count -= 1
    graph.ranks[node] = graph.taken
    graph.taken += 1
    graph.kept_arcs += graph.arcs[node].count
    return 0
