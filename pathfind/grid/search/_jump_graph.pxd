cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t

from pathfind.core._pages cimport Pages, item_at
from pathfind.core._path cimport Cell
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:
    START = 0  # the node that stands for each search's start, and has no place in the index
    HEADER = 2  # how many Edges a Successors is as large as


cdef struct Node:  # 64 bytes
    double cost, estimate  # these, down to `queued`, belong to the search whose stamp they carry
    uint32_t stamp
    int32_t parent
    uint8_t arrival
    uint8_t queued
    int16_t x, y
    int32_t successors[8]  # by arrival: where its Successors are in `lists`, or 0


cdef struct Edge:
    double cost
    int32_t node
    uint32_t landing  # 8 times the index of the node's cell, plus the arrival


cdef struct Successors:  # its edges follow it
    int64_t version  # the map was last found unchanged under its scans at this version
    int32_t count, room
    int32_t branches  # the cells from which side scans set out: a measure of the work
    int16_t x0, y0, x1, y1  # every cell that the scans looked at
    int16_t extent  # how far they went from the node
    uint8_t cut_short  # some scan was stopped at `extent`
    uint8_t linked


@cython.final
cdef class JumpGraph:
    cdef Terrain terrain
    cdef double diagonal
    cdef Pages nodes
    cdef Pages lists  # in units of an Edge: lists of successors, and the nodes of squares
    cdef int32_t* squares  # per square of 4x4 cells: where its nodes are in `lists`, or 0

    # The successors being scanned.
    cdef Edge* edges
    cdef Py_ssize_t edge_count, edge_capacity
    cdef Box scanned
    cdef int steps_scanned  # on hexagons, where the box does not tell
    cdef int branches
    cdef int reach
    cdef bint cut_short

    cdef int reset(self) except -1 nogil
    cdef void discard(self) noexcept nogil
    cdef Py_ssize_t size_in_bytes(self) noexcept nogil
    cdef int32_t node_at(self, int x, int y) except -1 nogil
    cdef const Successors* successors_of(self, Node* node, int reach) except NULL nogil


cdef inline Node* numbered(JumpGraph graph, int32_t node) noexcept nogil:
    return <Node*>item_at(&graph.nodes, node, sizeof(Node))


cdef inline Successors* successors_at(JumpGraph graph, int32_t place) noexcept nogil:
    return <Successors*>item_at(&graph.lists, place, sizeof(Edge))
