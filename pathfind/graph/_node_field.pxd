cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._names cimport Names
from pathfind.graph.storage._network cimport Network


@cython.final
cdef class NodeField:
    cdef Network network
    cdef int64_t version
    cdef Names names
    cdef double[::1] costs  # by number
    cdef int32_t[::1] following  # the next node, NONE, or CLOSED
    cdef double[:, ::1] points


cdef NodeField field_from_goals(Searches searches, Names names, list goals, double ceiling)
