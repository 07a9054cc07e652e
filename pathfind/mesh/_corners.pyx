"""The graph of straight lines that graze a corner at both ends, and Dijkstra's sweep along its taut paths."""

cimport cython

from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport cross, distance, dot, minus, norm
from pathfind.mesh._cones cimport look_from_corner
from pathfind.mesh._surface cimport NONE, Surface, bends_left, last_in_fan, origin_of, side_of_ray, zeroed


cdef CornerGraph corner_graph(Hubs hubs):
    """Number the corners of blank hubs' surface, and make a graph of them with no arcs yet."""
    cdef CornerGraph graph = CornerGraph.__new__(CornerGraph)
    cdef const Surface* surface = &hubs.shape.surface
    cdef int32_t edge, count = 0
    graph.hubs, graph.scratch = hubs, Scratch.__new__(Scratch)
    hubs.numbers = <int32_t*>zeroed(surface.edge_count, sizeof(int32_t))
    for edge in range(surface.edge_count):
        hubs.numbers[edge] = count
        count += surface.edges[edge].corner == edge
    hubs.count = count
    hubs.places = <Point*>zeroed(count, sizeof(Point))
    graph.walls = <int32_t*>zeroed(count, sizeof(int32_t))
    graph.backs = <Point*>zeroed(count, sizeof(Point))
    hubs.starts = <Py_ssize_t*>zeroed(2 * count + 2, sizeof(Py_ssize_t))
    graph.reached = <Reach*>zeroed(count, sizeof(Reach))
    for edge in range(surface.edge_count):
        if surface.edges[edge].corner == edge:
            count = hubs.numbers[edge]
            graph.walls[count], hubs.places[count] = edge, origin_of(&surface.edges[edge])
            graph.backs[count] = origin_of(
                &surface.edges[surface.edges[last_in_fan(surface.edges, edge)].previous]
            )
    return graph


cdef inline bint in_a_row(Hubs hubs, Arc first, Arc second) noexcept nogil:
    """Whether one arc runs on past the end of another. Along a diagonal wall, only the shortest is needed."""
    cdef Point at = hubs.places[first.source >> 1]
    cdef Point a = minus(hubs.places[first.target >> 1], at), b = minus(hubs.places[second.target >> 1], at)
    return cross(a, b) == 0 and dot(a, b) > 0 and first.target & 1 == second.target & 1


@cython.final
cdef class CornerGraph:
    def __dealloc__(self):
        release(self.arcs)
        release(self.walls)
        release(self.backs)
        release(self.reached)
        heap_free(&self.heap)

    cdef int add_arcs(self, int32_t corner) except -1 nogil:
        """Add an arc for each line from a corner."""
        cdef const Surface* surface = &self.hubs.shape.surface
        cdef Point at = self.hubs.places[corner], eye
        cdef Py_ssize_t i, first
        cdef Arc arc
        cdef int32_t other
        cdef bint leftwards
        self.scratch.expanded = 0
        look_from_corner(surface, self.scratch, self.walls[corner])
        self.work += 8 * self.scratch.expanded
        reserve(&self.arcs, &self.arc_capacity, self.arc_count + self.scratch.turn_count, sizeof(Arc))
        # A wall is always an arc, even where it runs on so nearly straight that no shadow falls on it.
        other = surface.edges[surface.edges[self.walls[corner]].next].corner
        if other != NONE:
            self.arcs[self.arc_count] = Arc(2 * corner + 1, 2 * self.hubs.numbers[other])
            self.arc_count += 1
        first = self.arc_count
        for i in range(1, self.scratch.turn_count):
            eye = self.scratch.turns[i].at
            leftwards = bends_left(surface, self.walls[corner], eye)
            if leftwards and side_of_ray(surface, eye, at, self.backs[corner]) < 0:
                continue
            other = self.hubs.numbers[surface.edges[self.scratch.turns[i].edge].corner]
            arc = Arc(2 * corner + leftwards, 2 * other + self.scratch.turns[i].leftwards)
            if self.arc_count == first or not in_a_row(self.hubs, arc, self.arcs[self.arc_count - 1]):
                self.arcs[self.arc_count] = arc
                self.arc_count += 1
            elif distance(at, eye) < distance(at, self.hubs.places[self.arcs[self.arc_count - 1].target >> 1]):
                self.arcs[self.arc_count - 1] = arc
        return 0

    cdef int sort_arcs(self) except -1 nogil:
        """Group the arcs by source. Each goes both ways, though corners in a row may have seen only one."""
        cdef Py_ssize_t i, source, first = 0, kept = 0, capacity = 0
        cdef Arc arc
        cdef Py_ssize_t* ends = self.hubs.starts + 1
        cdef int32_t* targets = <int32_t*>zeroed(2 * self.arc_count, sizeof(int32_t))
        self.hubs.targets = targets
        for arc in self.arcs[:self.arc_count]:
            ends[arc.source + 1] += 1
            ends[arc.target + 1] += 1
        for source in range(2 * self.hubs.count):
            ends[source + 1] += ends[source]
        for arc in self.arcs[:self.arc_count]:
            targets[ends[arc.source]], targets[ends[arc.target]] = arc.target, arc.source
            ends[arc.source] += 1
            ends[arc.target] += 1
        for source in range(2 * self.hubs.count):
            self.sweep += 1
            for i in range(first, ends[source]):
                if self.reached[targets[i] >> 1].sweep != self.sweep:
                    self.reached[targets[i] >> 1].sweep = self.sweep
                    targets[kept] = targets[i]
                    kept += 1
            first, ends[source] = ends[source], kept
        release(self.arcs)
        self.arcs, self.arc_count = NULL, kept
        return reserve(&self.hubs.targets, &capacity, kept, sizeof(int32_t))  # gives back the rest

    cdef int begin_sweep(self, int32_t corner) except -1 nogil:
        self.sweep += 1
        self.heap.size = 0
        self.reached[corner] = Reach(0, self.sweep, NONE, False, NONE)
        return heap_push(&self.heap, 0, corner)

    cdef int32_t next_corner(self) noexcept nogil:
        """The nearest corner that the sweep has not given yet, or NONE."""
        cdef HeapEntry least
        while self.heap.size:
            least = heap_pop(&self.heap)
            self.work += 16
            if least.key == self.reached[least.item].cost:
                return least.item
        return NONE

    cdef int go_on_from(self, int32_t corner) except -1 nogil:
        cdef Reach here = self.reached[corner]
        cdef const Point* places = self.hubs.places
        cdef Py_ssize_t first = 2 * corner, stop = 2 * corner + 2, source
        cdef Point way = Point(0, 0), onward
        cdef Reach* there
        cdef double cost, slack = self.hubs.shape.surface.slack
        cdef int32_t target
        if here.parent != NONE:
            way = minus(places[corner], places[here.parent])
            first += not here.leftwards
            stop = first + 1
        self.work += self.hubs.starts[stop] - self.hubs.starts[first]
        for source in range(first, stop):
            for target in self.hubs.targets[self.hubs.starts[source]:self.hubs.starts[source + 1]]:
                onward = minus(places[target >> 1], places[corner])
                if not is_taut(self.hubs, way, source, onward):
                    continue
                there, cost = &self.reached[target >> 1], here.cost + norm(onward)
                if there.sweep != self.sweep or cost < there.cost - slack:
                    there[0] = Reach(cost, self.sweep, corner, target & 1, NONE)
                    heap_push(&self.heap, cost, target >> 1)
        return 0
