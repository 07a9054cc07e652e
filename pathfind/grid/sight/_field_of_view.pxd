from pathfind.core._path cimport Cell
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._terrain cimport Terrain


cdef class View:
    cdef Box box
    cdef int grid_width, grid_height
    cdef unsigned char* seen  # one byte per cell of the box


cdef View blank_view()
cdef View look_around(View view, Terrain terrain, Cell eye, double radius)
cdef bint hexes_see(Terrain terrain, Cell a, Cell b, bint ignore_start) noexcept nogil
