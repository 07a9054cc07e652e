cimport cython
from libc.stdint cimport uint64_t

from pathfind.agents.body._motion cimport Motion
from pathfind.agents.body._traits cimport Traits
from pathfind.agents.maps._map cimport FlowField
from pathfind.core._read cimport Point


cdef enum TargetKind:
    POINT, AGENT, HAS_POSITION, HAS_POS, HAS_RECT, FUNCTION, RECT, SHAPE, UNREAD


@cython.final
cdef class Target:
    cdef Point at
    cdef double radius
    cdef uint64_t group
    cdef TargetKind kind
    cdef public object member  # the body of an agent or walker, which also keeps the two pointers valid
    cdef const Motion* motion
    cdef const Traits* traits
    cdef readonly object source
    cdef public FlowField field
    cdef public Py_ssize_t followers
    cdef public object key
    cdef public object frame  # in an atlas, what turns the source's coordinates into its region's; else None
    cpdef bint locate(self) except -1
