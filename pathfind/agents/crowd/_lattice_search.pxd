cimport cython
from libc.stdint cimport int32_t

from pathfind.agents.body._body cimport Body
from pathfind.agents.crowd._neighbours cimport Disc, Neighbours
from pathfind.agents.crowd._ways cimport Way
from pathfind.core._heap cimport Heap
from pathfind.core._path cimport Path
from pathfind.core._read cimport Point


cdef struct Node:
    Point place  # its point of the lattice, moved off a wall or a body if need be
    double cost
    float delay  # what the bodies there add to each unit of length; infinite if it cannot stand there
    int32_t x, y, parent
    bint closed


cdef struct Obstacle:
    Point centre
    double radius


cdef struct Task:
    Point origin, goal
    double pitch
    double reach  # how near to the goal is near enough
    double bound  # no way that costs more is wanted
    Point door  # a jammed one, which the way must keep `door_width` from
    double door_width
    bint shoves  # whether the way may lead through those who stand
    int32_t most_nodes
    int32_t found  # the last node of the way, or -1


@cython.final
cdef class LatticeSearch:
    cdef Neighbours neighbours
    cdef Task task
    cdef Node* nodes
    cdef int32_t* slots
    cdef Py_ssize_t count, node_capacity, slot_capacity, mask
    cdef Heap heap
    # For a refuge: the way to get off, by how much, who may not be passed, and for whom the way is cleared.
    cdef const Way* way
    cdef double clearance
    cdef Obstacle obstacles[2]
    cdef int obstacle_count
    cdef void* root
    cdef int32_t nearest_refuge  # even if somebody stands there, or -1

    cdef int begin(self, Body body, Point goal, double reach, double bound, int32_t most_nodes) except -1
    cdef Py_ssize_t advance(self, Body body, Py_ssize_t nodes) except -1
    cdef Path refuge(self, Body body, const Way* way, double clearance)
    cdef double delay_at(self, Body body, Point* place, bint may_move) noexcept
    cdef double delay_along(self, Body body, Point a, Point b) noexcept
    cdef Path path(self, Body body)
    cdef object save(self)
    cdef int load(self, saved) except -1


cdef double pitch_for(Body body) noexcept


cdef inline bint is_over(LatticeSearch search) noexcept:
    return search.task.found >= 0 or not search.heap.size
