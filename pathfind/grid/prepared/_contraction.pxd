cimport cython
from libc.stdint cimport int32_t

from pathfind.grid.prepared._moves cimport Moves
from pathfind.grid.prepared._subgoals cimport Arcs, Subgoals


@cython.final
cdef class Contraction:
    cdef Subgoals subgoals
    cdef Arcs* arcs  # per subgoal: to the others that were left when it was taken out, or that are left now
    cdef Py_ssize_t arc_count, kept_arcs  # at first, and of the nodes that have been taken out
    cdef int32_t* ranks  # per subgoal: how many were taken out before it, or -1
    cdef int32_t* rounds  # per subgoal: the last in which it lost a neighbour
    cdef int32_t round, taken
    cdef Moves store  # of the shortcuts

    cdef int connect(self, Py_ssize_t first, Py_ssize_t stop) except -1 nogil
    cdef int contract_some(self, int most_degree) except -1 nogil


cdef Contraction new_contraction(Subgoals subgoals)
