"""The graph of straight lines that graze a corner at both ends, and Dijkstra's sweep along its taut paths."""

cimport cython

from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve
from pathfind.mesh._cones cimport look_from_corner
from pathfind.mesh._hubs cimport Label
from pathfind.mesh._surface cimport (
    NONE, Surface, bends_left, cross, distance, dot, last_in_fan, minus, origin_of, side_of_ray, zeroed,
)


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
    hubs.labels = <Label*>zeroed(2 * count, sizeof(Label))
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
        reserve(&self.hubs.arcs, &self.arc_capacity, self.arc_count + self.scratch.turn_count, sizeof(Arc))
        # A wall is always an arc, even where it runs on so nearly straight that no shadow falls on it.
        other = surface.edges[surface.edges[self.walls[corner]].next].corner
        if other != NONE:
            other = self.hubs.numbers[other]
            self.hubs.arcs[self.arc_count] = Arc(
                distance(at, self.hubs.places[other]), 2 * corner + 1, 2 * other
            )
            self.arc_count += 1
        first = self.arc_count
        for i in range(1, self.scratch.turn_count):
            eye = self.scratch.turns[i].at
            leftwards = bends_left(surface, self.walls[corner], eye)
            if leftwards and side_of_ray(surface, eye, at, self.backs[corner]) < 0:
                continue
            other = self.hubs.numbers[surface.edges[self.scratch.turns[i].edge].corner]
            arc = Arc(self.scratch.turns[i].cost, 2 * corner + leftwards, 2 * other)
            arc.target += self.scratch.turns[i].leftwards
            if self.arc_count == first or not in_a_row(self.hubs, arc, self.hubs.arcs[self.arc_count - 1]):
                self.hubs.arcs[self.arc_count] = arc
                self.arc_count += 1
            elif arc.length < self.hubs.arcs[self.arc_count - 1].length:
                self.hubs.arcs[self.arc_count - 1] = arc
        return 0

    cdef int sort_arcs(self) except -1 nogil:
        """Group the arcs by source. Each goes both ways, though corners in a row may have seen only one."""
        cdef Py_ssize_t i, source, first = 0, kept = 0
        cdef Arc arc
        cdef Arc* both = <Arc*>zeroed(2 * self.arc_count, sizeof(Arc))
        cdef Py_ssize_t* ends = self.hubs.starts + 1
        for i in range(self.arc_count):
            ends[self.hubs.arcs[i].source + 1] += 1
            ends[self.hubs.arcs[i].target + 1] += 1
        for source in range(2 * self.hubs.count):
            ends[source + 1] += ends[source]
        for i in range(self.arc_count):
            arc = self.hubs.arcs[i]
            both[ends[arc.source]], both[ends[arc.target]] = arc, Arc(arc.length, arc.target, arc.source)
            ends[arc.source] += 1
            ends[arc.target] += 1
        release(self.hubs.arcs)
        self.hubs.arcs = both
        for source in range(2 * self.hubs.count):
            self.sweep += 1
            for i in range(first, ends[source]):
                if self.reached[both[i].target >> 1].sweep != self.sweep:
                    self.reached[both[i].target >> 1].sweep = self.sweep
                    both[kept] = both[i]
                    kept += 1
            first, ends[source] = ends[source], kept
        self.arc_count, self.arc_capacity = kept, 0
        reserve(&self.hubs.arcs, &self.arc_capacity, kept, sizeof(Arc))  # gives back the rest
        return 0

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
        cdef Py_ssize_t first = self.hubs.starts[2 * corner], stop = self.hubs.starts[2 * corner + 2], i
        cdef Point way = Point(0, 0)
        cdef Reach* there
        cdef double cost, slack = self.hubs.shape.surface.slack
        cdef int32_t other
        if here.parent != NONE:
            way = minus(places[corner], places[here.parent])
            if here.leftwards:
                stop = self.hubs.starts[2 * corner + 1]
            else:
                first = self.hubs.starts[2 * corner + 1]
        self.work += stop - first
        for i in range(first, stop):
            other, cost = self.hubs.arcs[i].target >> 1, here.cost + self.hubs.arcs[i].length
            there = &self.reached[other]
            if there.sweep == self.sweep and cost >= there.cost - slack:
                continue
            if is_taut(self.hubs, way, &self.hubs.arcs[i]):
                there[0] = Reach(cost, self.sweep, corner, self.hubs.arcs[i].target & 1, NONE)
                heap_push(&self.heap, cost, other)
        return 0
