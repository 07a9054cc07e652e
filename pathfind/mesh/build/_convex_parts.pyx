"""A shape as convex parts, each the inside of some lines."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport release, zeroed
from pathfind.core._plane cimport cross, distance, minus, unit
from pathfind.core._read cimport Point, read_point
from pathfind.mesh.storage._surface cimport box_union, empty_box

from pathfind.mesh.build.outlines import triangles_of

cdef double SHORTEST_SIDE = 1e3  # steps; the direction of a shorter one is mostly rounding


@cython.final
cdef class ConvexParts:
    def __cinit__(self, shape, double cost, list corners, tuple window, double step):
        """All but `shape` is in the surface's units. Nothing outside `window` counts, nor lengths under `step`."""
        cdef Point at
        cdef list ring
        self.shape, self.cost, self.box = shape, cost, empty_box()
        self.hash = hash((corners[0], corners[1], cost))
        for corner in corners:
            read_point(corner, "A corner", &at)
            self.box = box_union(self.box, Box(at.x, at.y, at.x, at.y))
        within = window[0] <= self.box.x0 and window[1] <= self.box.y0
        within = within and self.box.x1 <= window[2] and self.box.y1 <= window[3]
        winding = convex_winding(corners, SHORTEST_SIDE * step) if within else 0
        rings = [corners[::winding]] if winding else triangles_of(corners, window, step, cost == INFINITY)
        self.parts = <Part*>zeroed(len(rings), sizeof(Part))
        self.lines = <Line*>zeroed(sum(map(len, rings)), sizeof(Line))
        for ring in rings:
            add_part(self, ring)

    def __dealloc__(self):
        release(self.lines)
        release(self.parts)

    def __hash__(self):
        return self.hash

    def __eq__(self, other):
        return isinstance(other, ConvexParts) and (self.shape, self.cost) == (other.shape, other.cost)

    cdef int lay_on(self, Draft draft) except -1:
        cdef Part part
        for part in self.parts[:self.count]:
            draft.cover(&self.lines[part.first], part.count, part.box, self.cost)
        return 0


cdef inline Point corner_at(list ring, Py_ssize_t i) except *:
    x, y = ring[i % len(ring)]
    return Point(x, y)


cdef int convex_winding(list ring, double shortest) except -2:
    """1 for a convex ring that runs anticlockwise, -1 for one that runs clockwise, and 0 for any other."""
    cdef Py_ssize_t i, lefts = 0, rights = 0, rounds = 0
    cdef Point side, onward
    for i in range(len(ring)):
        if distance(corner_at(ring, i), corner_at(ring, i + 1)) < shortest:
            return 0
        side = minus(corner_at(ring, i + 1), corner_at(ring, i))
        onward = minus(corner_at(ring, i + 2), corner_at(ring, i + 1))
        lefts += cross(unit(side), onward) > shortest
        rights += cross(unit(side), onward) < -shortest
        rounds += side.y < 0 <= onward.y
    return 0 if rounds != 1 else (lefts == len(ring)) - (rights == len(ring))


cdef int add_part(ConvexParts whole, list ring) except -1:
    cdef Part* part = &whole.parts[whole.count]
    cdef Point at, way
    cdef Py_ssize_t i
    part[0] = Part((part - 1).first + (part - 1).count if whole.count else 0, len(ring), empty_box())
    for i in range(part.count):
        at = corner_at(ring, i)
        way = unit(minus(corner_at(ring, i + 1), at))
        whole.lines[part.first + i] = Line(at, Point(way.y, -way.x))
        part.box = box_union(part.box, Box(at.x, at.y, at.x, at.y))
    whole.box = box_union(whole.box, part.box)
    whole.count += 1
    return 0
