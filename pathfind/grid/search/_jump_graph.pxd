cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t

from pathfind.core._path cimport Cell
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:
    START = 0  # the node that stands for each search's start, and has no place in the table
    HEADER = 2  # how many items of `edges` a Successors takes up


cdef struct Node:  # 64 bytes
    double cost, estimate  # these, down to `queued`, belong to the search whose stamp they carry
    uint32_t stamp
    int32_t parent
    uint8_t arrival
    uint8_t queued
    int16_t x, y
    int32_t successors[8]  # by arrival: where its Successors are in `edges`, or 0


cdef struct Edge:
    double cost
    int32_t node
    uint32_t landing  # 8 times the index of the node's cell, plus the arrival


cdef struct Successors:  # kept in `edges`, where its own edges follow it
    int64_t version  # the map was last found unchanged under its scans at this version
    int32_t count, room
    int16_t x0, y0, x1, y1  # every cell that the scans looked at
    int16_t extent  # how far they went from the node
    uint8_t cut_short  # some scan was stopped at `extent`
    uint8_t linked


@cython.final
cdef class JumpGraph:
    cdef Terrain terrain
    cdef double diagonal
    cdef Node* nodes
    cdef Py_ssize_t node_count, node_capacity
    cdef Edge* edges
    cdef Py_ssize_t edge_count, edge_capacity
    cdef int32_t* table  # a hash table from cell to node
    cdef int table_bits

    # The successors being scanned.
    cdef Box scanned
    cdef int steps_scanned  # on hexagons, where the box does not tell
    cdef int reach
    cdef bint cut_short

    cdef int reset(self) except -1 nogil
    cdef void discard(self) noexcept nogil
    cdef Py_ssize_t size_in_bytes(self) noexcept nogil
    cdef int32_t node_at(self, int x, int y) except -1 nogil
    cdef int32_t successors_of(self, int32_t node, int reach) except -1 nogil


cdef inline Successors* successors_at(JumpGraph graph, int32_t found) noexcept nogil:
    return <Successors*>(graph.edges + found)
