cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.core._heap cimport Heap
from pathfind.core._path cimport Cell, Route
from pathfind.core._priced cimport PricedList
from pathfind.grid.prepared._hierarchy cimport Hierarchy
from pathfind.grid.prepared._moves cimport Moves
from pathfind.grid.prepared._subgoals cimport Arcs
from pathfind.grid.storage._terrain cimport Terrain


cdef struct Visit:  # one way of reaching a node
    double cost
    int32_t rank
    int32_t parent, way  # the visit before it, or -1, and how it came from there


cdef struct Indices:
    int32_t* items
    Py_ssize_t count, capacity


cdef struct Climb:  # what the search upwards from one end has reached
    Indices contracted  # the best visit to each such node, by rank
    Indices core  # the visit of each of `access`
    PricedList access  # nodes of the core


@cython.final
cdef class HierarchySearch:
    cdef Terrain terrain
    cdef Arcs direct
    cdef Visit* visits
    cdef Py_ssize_t visit_count, visit_capacity
    cdef Heap heap
    cdef Climb climbs[2]
    cdef double* via
    cdef Py_ssize_t via_capacity
    cdef Indices ways
    cdef Moves moves

    cdef bint find(self, Hierarchy hierarchy, Cell start, Cell goal, Route* route) except -1 nogil
