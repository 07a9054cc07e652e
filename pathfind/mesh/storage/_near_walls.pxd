# Tests a body against the walls near it, on the surface for bodies of no size. It needs no layer for that body.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.storage._grown_wall cimport GrownWall
from pathfind.mesh.storage._locate cimport Location
from pathfind.mesh.storage._surface cimport Surface


cdef struct Contact:
    double share  # of the move that is free: infinite if it meets no wall, and negative if it begins in one
    Point normal  # out of the wall
    double gap  # from the start of the move to the wall, along the normal


@cython.final
cdef class NearWalls:
    # Working memory, for one thread at a time.
    cdef int32_t* edges  # the walls that were last found
    cdef Py_ssize_t count, capacity
    cdef int32_t* pending
    cdef Py_ssize_t pending_capacity
    cdef uint32_t* stamps  # for each polygon
    cdef Py_ssize_t stamp_count
    cdef uint32_t stamp
    cdef GrownWall* grown
    cdef Py_ssize_t grown_capacity
    cdef int find(self, const Surface* surface, Location start, Point end, Point reach) except -1 nogil
    cdef int sweep(
        self, const Surface* surface, Location start, Point end, Footprint body, Contact* first
    ) except -1 nogil
    cdef bint nearest_fit(
        self, const Surface* surface, Location goal, Footprint body, double most, Point towards, Point* found
    ) except -1 nogil
