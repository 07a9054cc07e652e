# Lower bounds on costs, from the triangle inequality with a few far nodes (ALT).
#
# A node's row holds its cost from each landmark, then its cost to each. An edit that raises a cost leaves the
# bounds true. After one that lowers a cost, the entries are lowered until no arc beats them.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._heap cimport Heap
from pathfind.graph.storage._network cimport Network


cdef enum:
    LANDMARKS = 8
    ROW = 2 * LANDMARKS


@cython.final
cdef class Landmarks:
    cdef Network network
    cdef double* rows
    cdef Py_ssize_t count, capacity  # of rows
    cdef int chosen
    cdef Heap heap
    cdef int choose_next(self) except -1 nogil
    cdef int follow_changes(self) except -1
    cdef object table(self)


cdef Landmarks new_landmarks(Network network, object table)


cdef inline void aim_at(Landmarks landmarks, int32_t goal, double* aim) noexcept nogil:
    """The goal's row, shifted so that rounding cannot make a bound too high."""
    cdef int i
    for i in range(ROW):
        aim[i] = landmarks.rows[<Py_ssize_t>goal * ROW + i] * (1 - 1e-13 if i < LANDMARKS else 1 + 1e-13)


cdef inline double landmark_bound(Landmarks landmarks, int32_t node, const double* aim) noexcept nogil:
    """Infinite if the goal cannot be reached. Where both costs are infinite, the NaN loses the comparison."""
    cdef const double* row = landmarks.rows + <Py_ssize_t>node * ROW
    cdef double outward = 0, inward = 0, bound
    cdef int i
    for i in range(LANDMARKS):
        bound = aim[i] - row[i]
        outward = bound if bound > outward else outward
        bound = row[LANDMARKS + i] - aim[LANDMARKS + i]
        inward = bound if bound > inward else inward
    return max(outward, inward)
