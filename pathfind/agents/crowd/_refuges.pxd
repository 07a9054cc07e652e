cimport cython

from pathfind.agents.body._body cimport Body
from pathfind.agents.crowd._lattice_search cimport LatticeSearch
from pathfind.agents.crowd._ways cimport Way
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._path cimport Path


@cython.final
cdef class Refuges:
    cdef LatticeSearch search
    cdef Py_ssize_t nodes  # that its searches have taken in this step

    cdef Path find(self, Body body, Body winner, Body root, MapLock lock)
    cdef tuple find_escape(self, Body body, Body winner, Body root, MapLock lock)


cdef int add_way_ahead(Way* way, Body body, Body asker, MapLock lock) except -1
