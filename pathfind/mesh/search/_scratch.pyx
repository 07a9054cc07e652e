"""The memory that searches reuse."""

cimport cython
from libc.limits cimport LLONG_MAX
from libc.stdint cimport UINT32_MAX

from pathfind.core._heap cimport heap_free
from pathfind.core._memory cimport release, zeroed
from pathfind.core._plane cimport minus
from pathfind.mesh.storage._locate cimport INSIDE, OUTSIDE, Containment, containment, next_near
from pathfind.mesh.storage._surface cimport Polygon, l1_norm, origin_of


@cython.final
cdef class Scratch:
    def __cinit__(self):
        self.walls = NearWalls.__new__(NearWalls)
        self.begin_query(LLONG_MAX)

    def __dealloc__(self):
        free_end(&self.start)
        free_end(&self.goal)
        free_end(&self.other_start)
        free_end(&self.other_goal)
        free_end(&self.reach)
        free_end(&self.link_end)
        release(self.jumps)
        release(self.link_nodes)
        release(self.tried)
        release(self.tried_points.items)
        release(self.turns)
        release(self.cones)
        release(self.marks)
        release(self.access)
        release(self.hub_costs)
        release(self.path.items)
        release(self.portals.items)
        release(self.log.points.items)
        release(self.log.walks)
        release(self.log.jumps)
        release(self.targets.items)
        release(self.shortcuts.block)
        release(self.hits)
        release(self.shortest.items)
        release(self.samples)
        release(self.bends)
        heap_free(&self.heap)

    cdef void begin_query(self, long long limit) noexcept nogil:
        """Forget the last query. The new one gives up after `limit` nodes, does not pause, and has no slack."""
        self.expanded, self.limit, self.pause_at, self.paused = 0, limit, LLONG_MAX, NOT_PAUSED
        self.log.count = self.log.next = self.log.points.count = 0
        self.slack = 0

    cdef void resume_query(self, long long pause_at) noexcept nogil:
        """Get ready to run the query again, until it has expanded `pause_at` nodes in all."""
        self.pause_at, self.log.next = pause_at, 0

    cdef int reset(self, Py_ssize_t marks) except -1 nogil:
        """Begin a search that needs so many marks."""
        if marks > self.mark_count or self.stamp == UINT32_MAX:
            release(self.marks)
            self.marks, self.mark_count, self.stamp = NULL, 0, 0
            marks += marks // 8  # room for edits
            self.marks = <Mark*>zeroed(marks, sizeof(Mark))
            self.mark_count = marks
        self.stamp += 1
        self.heap.size = self.turn_count = self.cone_count = 0
        return 0

    cdef int trace(self, int32_t turn) except -1 nogil:
        """Make `path` the way to a turn."""
        self.path.count = 0
        while turn >= 0:
            add_point(&self.path, self.turns[turn].at)
            turn = self.turns[turn].parent
        reverse_points(&self.path, 0)
        return 0


cdef void free_end(Endpoint* end) noexcept nogil:
    release(end.polygons)
    release(end.orders)


cdef int place_endpoint(const Surface* surface, Endpoint* end, Point at, int32_t known) except -1 nogil:
    """Find all the polygons that hold a point. `known` is one of them, or NONE.

    A point that is at a vertex but for rounding is moved onto it, since the direction to it would be noise.
    """
    list_polygons(surface, end, at, known)
    if not end.count:
        return 0
    cdef Polygon polygon = surface.polygons[end.polygons[0]]
    cdef int32_t edge
    cdef Point vertex
    for edge in range(polygon.first, polygon.first + polygon.count):
        vertex = origin_of(&surface.edges[edge])
        if 0 < l1_norm(minus(vertex, at)) <= AT_VERTEX * surface.epsilon:
            return list_polygons(surface, end, vertex, end.polygons[0])
    return 0


cdef int list_polygons(const Surface* surface, Endpoint* end, Point at, int32_t known) except -1 nogil:
    cdef int32_t polygon = next_near(surface, at, surface.epsilon, NONE)
    cdef Containment held
    end.at, end.count = at, 0
    if known != NONE:
        add_polygon(surface, end, known)
    while polygon != NONE:
        held = containment(surface, polygon, at)
        if held != OUTSIDE and polygon != known:
            add_polygon(surface, end, polygon)
        if held == INSIDE:
            break
        polygon = next_near(surface, at, surface.epsilon, polygon)
    return 0


cdef bint are_connected(const Surface* surface, const Endpoint* first, const Endpoint* second) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(second.count):
        if holds_region(surface, first, region_of(surface, second.polygons[i])):
            return True
    return False
