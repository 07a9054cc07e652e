"""Random places on a mesh. A piece is the box round one polygon."""

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._plane cimport along, minus
from pathfind.core._read cimport Point
from pathfind.geometry._sampling cimport ACCEPTED, ANY_PIECE, REJECTED, Sampler
from pathfind.mesh._layer cimport made_exact, to_world
from pathfind.mesh.storage._locate cimport OUTSIDE, containment, nearest_location, next_containing, next_near
from pathfind.mesh.storage._surface cimport NONE, Box, Surface, bounds_of, region_of


@cython.final
cdef class MeshSampler(Sampler):
    cdef const Surface* surface
    cdef int32_t region

    cdef bint in_region(self, int32_t polygon) noexcept:
        return polygon != NONE and (not self.has_near or region_of(self.surface, polygon) == self.region)

    cdef int judge(self, Point point, int32_t piece) except -1:
        if piece == ANY_PIECE:
            return ACCEPTED if self.in_region(next_containing(self.surface, point, NONE)) else REJECTED
        return REJECTED if containment(self.surface, piece, point) == OUTSIDE else ACCEPTED

    cdef int list_pieces(self) except -1:
        cdef Point size = minus(self.high, self.low), middle = along(self.low, size, 0.5)
        cdef int32_t polygon = NONE
        cdef Box box
        while True:
            polygon = next_near(self.surface, middle, max(size.x, size.y) / 2, polygon)
            if polygon == NONE:
                return 0
            if self.in_region(polygon):
                box = self.surface.boxes[polygon]
                self.add_piece(Point(box.x0, box.y0), Point(box.x1, box.y1), polygon)


cdef object random_point(Layer layer, object rng, object near, object distance):
    cdef MeshSampler sampler = MeshSampler.__new__(MeshSampler)
    cdef Box bounds = bounds_of(layer.surface)
    cdef int32_t home
    cdef Point point
    sampler.read(rng, near, distance, layer.origin, layer.scale)
    sampler.surface = layer.surface
    if sampler.has_near:
        home = nearest_location(layer.surface, sampler.center, NONE).polygon
        if home == NONE:
            return None
        sampler.region = region_of(layer.surface, home)
    if not sampler.draw(Point(bounds.x0, bounds.y0), Point(bounds.x1, bounds.y1), &point):
        return None
    point = to_world(layer, made_exact(layer, point))
    return point.x, point.y
