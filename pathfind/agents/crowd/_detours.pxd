cimport cython

from pathfind.agents.body._avoidance cimport Manoeuvre
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._corridor cimport point_of
from pathfind.agents.crowd._lattice_search cimport LatticeSearch
from pathfind.agents.crowd._neighbours cimport Neighbours
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._path cimport Path


@cython.final
cdef class Detours:
    cdef Neighbours barriers
    cdef bint barriers_are_sorted  # in this step
    cdef LatticeSearch search
    cdef object queue
    cdef Body running

    cdef int look_ahead(self, Body body) except -1
    cdef int request(self, Body body) except -1
    cdef int serve(self, MapLock lock, Py_ssize_t nodes) except -1


cdef bint leads_through(Body body, Body other) noexcept


cdef inline void begin_manoeuvre(Body body, Manoeuvre manoeuvre, Path path) noexcept:
    body.detour, body.avoidance.point, body.avoidance.manoeuvre = path, 0, manoeuvre
    body.avoidance.aim, body.avoidance.impeded = point_of(path, 0), 0
