cimport cython
from libc.stdint cimport int64_t

from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._grid_reader cimport GridReader
from pathfind.mesh.storage._links cimport Links
from pathfind.mesh.storage._surface cimport Box


@cython.final
cdef class Edits:
    # Writers hold the lock. Readers take the version first, and then a copy of a table.
    cdef GridReader reader  # None for polygons
    cdef object lock
    cdef tuple window  # on polygons, shapes count only within this box
    cdef double step  # and lengths under this are rounding
    cdef readonly dict links, obstacles, areas  # by serial number, oldest first
    cdef int64_t count, next_serial
    cdef Py_ssize_t most_obstacles  # that there have ever been at once
    cdef list log  # the version after each of the latest edits, and the box that it touched
    cdef list obstacle_log  # the same for obstacles alone; one that moves has its old box and its new one
    cdef dict latest_links  # one item, which any thread may replace: what the links were made from, and those
    cdef int64_t version(self) except -1
    cdef bint changed_since(self, int64_t version, Box box) noexcept
    cdef ConvexParts parts_of(self, object shape, double cost)
    cdef int note(self, Box box) except -1
    cdef Links all_links(self)
