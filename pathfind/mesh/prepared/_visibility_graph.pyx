"""The visibility graph, of lines that graze a corner at both ends, and Dijkstra's search along its taut paths."""

cimport cython

from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport cross, distance, dot, minus, norm
from pathfind.mesh.search._polyanya cimport cones_from_corner, look_from_corner
from pathfind.mesh.storage._surface cimport NONE, Surface, bends_left, last_in_fan, origin_of, side_of_ray


cdef enum:
    # In units of `work`, which is about the time to relax one arc.
    CONE_WORK = 8
    POP_WORK = 16


cdef VisibilityGraph visibility_graph(CornerIndex index):
    """Number the corners of an empty index's surface, and make a graph of them with no arcs yet."""
    cdef VisibilityGraph graph = VisibilityGraph.__new__(VisibilityGraph)
    cdef const Surface* surface = &index.owner.surface
    cdef int32_t edge, count = 0
    graph.index, graph.scratch = index, Scratch.__new__(Scratch)
    index.numbers = <int32_t*>zeroed(surface.edge_count, sizeof(int32_t))
    for edge in range(surface.edge_count):
        index.numbers[edge] = count
        count += surface.edges[edge].corner == edge
    index.count = count
    index.places = <Point*>zeroed(count, sizeof(Point))
    graph.walls = <int32_t*>zeroed(count, sizeof(int32_t))
    graph.backs = <Point*>zeroed(count, sizeof(Point))
    index.starts = <Py_ssize_t*>zeroed(2 * count + 2, sizeof(Py_ssize_t))
    graph.reached = <Visit*>zeroed(count, sizeof(Visit))
    for edge in range(surface.edge_count):
        if surface.edges[edge].corner == edge:
            count = index.numbers[edge]
            graph.walls[count], index.places[count] = edge, origin_of(&surface.edges[edge])
            graph.backs[count] = origin_of(
                &surface.edges[surface.edges[last_in_fan(surface.edges, edge)].previous]
            )
    return graph


cdef inline bint in_a_row(CornerIndex index, CornerArc first, CornerArc second) noexcept nogil:
    """Whether one arc runs on past the end of another. Along a diagonal wall, only the shortest is needed."""
    cdef Point at = index.places[first.source >> 1]
    cdef Point a = minus(index.places[first.target >> 1], at), b = minus(index.places[second.target >> 1], at)
    return cross(a, b) == 0 and dot(a, b) > 0 and first.target & 1 == second.target & 1


@cython.final
cdef class VisibilityGraph:
    def __dealloc__(self):
        release(self.arcs)
        release(self.walls)
        release(self.backs)
        release(self.reached)
        heap_free(&self.heap)

    cdef int add_arcs(self, int32_t corner) except -1 nogil:
        """Add an arc for each line from a corner."""
        cdef const Surface* surface = &self.index.owner.surface
        cdef Point at = self.index.places[corner], eye
        cdef Py_ssize_t i, first
        cdef CornerArc arc
        cdef int32_t other
        cdef bint leftwards
        self.scratch.expanded = 0
        look_from_corner(surface, self.scratch, self.walls[corner])
        self.work += CONE_WORK * self.scratch.expanded
        reserve(&self.arcs, &self.arc_capacity, self.arc_count + self.scratch.turn_count, sizeof(CornerArc))
        # A wall is always an arc, even where it runs on so nearly straight that no shadow falls on it.
        other = surface.edges[surface.edges[self.walls[corner]].next].corner
        if other != NONE:
            self.arcs[self.arc_count] = CornerArc(2 * corner + 1, 2 * self.index.numbers[other])
            self.arc_count += 1
        first = self.arc_count
        for i in range(1, self.scratch.turn_count):
            eye = self.scratch.turns[i].at
            leftwards = bends_left(surface, self.walls[corner], eye)
            if leftwards and side_of_ray(surface, eye, at, self.backs[corner]) < 0:
                continue
            other = self.index.numbers[surface.edges[self.scratch.turns[i].edge].corner]
            arc = CornerArc(2 * corner + leftwards, 2 * other + self.scratch.turns[i].leftwards)
            if self.arc_count == first or not in_a_row(self.index, arc, self.arcs[self.arc_count - 1]):
                self.arcs[self.arc_count] = arc
                self.arc_count += 1
            elif distance(at, eye) < distance(at, self.index.places[self.arcs[self.arc_count - 1].target >> 1]):
                self.arcs[self.arc_count - 1] = arc
        return 0

    cdef int list_cones(self, int32_t label) except -1 nogil:
        """Put in the scratch the cones that may follow a bend, given as 2 * corner + whether it is to the left."""
        cones_from_corner(&self.index.owner.surface, self.scratch, self.walls[label >> 1], label & 1)
        self.work += CONE_WORK * self.scratch.cone_count
        return 0

    cdef int sort_arcs(self) except -1 nogil:
        """Group the arcs by source. Each goes both ways, though corners in a row may have seen only one."""
        cdef Py_ssize_t i, source, first = 0, kept = 0, capacity = 0
        cdef CornerArc arc
        cdef Py_ssize_t* ends = self.index.starts + 1
        cdef int32_t* targets = <int32_t*>zeroed(2 * self.arc_count, sizeof(int32_t))
        self.index.targets = targets
        for arc in self.arcs[:self.arc_count]:
            ends[arc.source + 1] += 1
            ends[arc.target + 1] += 1
        for source in range(2 * self.index.count):
            ends[source + 1] += ends[source]
        for arc in self.arcs[:self.arc_count]:
            targets[ends[arc.source]], targets[ends[arc.target]] = arc.target, arc.source
            ends[arc.source] += 1
            ends[arc.target] += 1
        for source in range(2 * self.index.count):
            self.stamp += 1
            for i in range(first, ends[source]):
                if self.reached[targets[i] >> 1].stamp != self.stamp:
                    self.reached[targets[i] >> 1].stamp = self.stamp
                    targets[kept] = targets[i]
                    kept += 1
            first, ends[source] = ends[source], kept
        release(self.arcs)
        self.arcs, self.arc_count = NULL, kept
        return reserve(&self.index.targets, &capacity, kept, sizeof(int32_t))  # gives back the rest

    cdef int begin_dijkstra(self, int32_t corner) except -1 nogil:
        self.stamp += 1
        self.heap.size = 0
        self.reached[corner] = Visit(0, self.stamp, NONE, False, NONE)
        return heap_push(&self.heap, 0, corner)

    cdef int32_t settle_next(self) noexcept nogil:
        """The nearest corner that the search has not settled yet, or NONE."""
        cdef HeapEntry least
        while self.heap.size:
            least = heap_pop(&self.heap)
            self.work += POP_WORK
            if least.key == self.reached[least.item].cost:
                return least.item
        return NONE

    cdef int relax_arcs(self, int32_t corner) except -1 nogil:
        cdef Visit here = self.reached[corner]
        cdef const Point* places = self.index.places
        cdef Py_ssize_t first = 2 * corner, stop = 2 * corner + 2, source
        cdef Point way = Point(0, 0), onward
        cdef Visit* there
        cdef double cost, epsilon = self.index.owner.surface.epsilon
        cdef int32_t target
        if here.parent != NONE:
            way = minus(places[corner], places[here.parent])
            first += not here.leftwards
            stop = first + 1
        self.work += self.index.starts[stop] - self.index.starts[first]
        for source in range(first, stop):
            for target in self.index.targets[self.index.starts[source]:self.index.starts[source + 1]]:
                onward = minus(places[target >> 1], places[corner])
                if not is_taut(self.index, way, source, onward):
                    continue
                there, cost = &self.reached[target >> 1], here.cost + norm(onward)
                if there.stamp != self.stamp or cost < there.cost - epsilon:
                    there[0] = Visit(cost, self.stamp, corner, target & 1, NONE)
                    heap_push(&self.heap, cost, target >> 1)
        return 0
