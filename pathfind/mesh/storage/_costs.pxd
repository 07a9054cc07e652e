cimport cython

from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point
from pathfind.mesh.storage._surface cimport Box, Surface, SurfaceOwner


cdef struct Patch:
    # Ground that is cheaper than usual.
    Box box
    double cost  # the least in it


@cython.final
cdef class CostSurface:
    # A layer's ground, cut so that each polygon has one cost. Immutable.
    cdef SurfaceOwner owner  # it keeps all the arrays here alive
    cdef const Surface* open  # the owner's
    cdef Surface walled  # the same, but each border between two costs is a wall on both sides
    cdef double usual_cost, least_cost
    cdef Patch* patches
    cdef Py_ssize_t patch_count


cdef inline double width_of(const Patch* patch) noexcept nogil:
    return distance(Point(patch.box.x0, patch.box.y0), Point(patch.box.x1, patch.box.y1))


cdef inline bint is_border(CostSurface costs, int edge) noexcept nogil:
    return costs.walled.edges[edge].twin != costs.open.edges[edge].twin


cdef inline double cost_beside(const Surface* surface, int edge) noexcept nogil:
    return surface.polygons[surface.edges[edge].polygon].cost
