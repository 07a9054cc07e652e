cimport cython
from libc.stdint cimport int64_t, uint64_t

from pathfind.agents._body cimport Body
from pathfind.agents._ground cimport Flow, Ground
from pathfind.core._path cimport Path
from pathfind.core._read cimport Point


@cython.final
cdef class Quarry:
    cdef Point at
    cdef double radius
    cdef uint64_t group
    cdef int kind
    cdef readonly object source
    cdef public Flow flow
    cdef public Py_ssize_t members
    cdef public object key
    cpdef int locate(self) except -1


cdef class Mover:
    cdef Ground ground
    cdef Quarry quarry
    cdef int64_t seen  # the map's version when the legs ahead were last checked
    cdef Body body
    cdef Path route  # what the last search found
    cdef Path stops  # the points of `follow`
    cdef public object _world, _order  # kept here so that most agents need no `__dict__`
    cdef public bint _listens  # Python wants to hear of events that do not end an order
