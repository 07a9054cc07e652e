from libc.stdint cimport int32_t, uint8_t

from pathfind.mesh.build._lattice cimport TileRaster
from pathfind.mesh.storage._surface cimport Surface


cdef struct Rect:
    int32_t x0, y0, x1, y1


cdef struct Rects:
    Rect* items
    Py_ssize_t count, capacity


cdef int cut_rects(
    uint8_t* cells, Py_ssize_t stride, int32_t width, int32_t height, Rects* rects
) except -1 nogil
cdef int add_rect_edges(
    const TileRaster* raster, const Rects* rects, const Rects** beside, Surface* unpacked
) except -1 nogil
