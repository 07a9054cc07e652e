cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t

from pathfind.core._path cimport Cell, Path
from pathfind.grid.joint._distances cimport Table
from pathfind.grid.joint._graph cimport Graph
from pathfind.grid.joint._occupancy cimport Traffic
from pathfind.grid.joint._pibt cimport Guide, UnitList
from pathfind.grid.storage._terrain cimport Terrain


cdef struct Waypoint:
    int32_t cell
    uint8_t direction  # of the edge into it; NO_STEP for a wait
    bint counted  # that edge is in `flows`


cdef struct Route:  # from the end backwards, so that what is near the walker can be rewritten in place
    Waypoint* items
    Py_ssize_t count, capacity
    int32_t left  # the steps to go, and so the index of the walker's own cell
    int32_t review_in  # steps until it is next compared with the traffic
    int32_t anchor  # the index that its table leads to, while it has one
    bint in_traffic  # it is to be counted in `flows`
    bint changed  # since it was last made into a Path


@cython.final
cdef class Routes(Guide):
    cdef Graph graph
    cdef Traffic traffic  # for no viewer
    cdef Route* routes  # by unit
    cdef uint16_t* flows
    cdef Table** pool
    cdef UnitList borrowers  # borrower `i` has table `i` of the pool
    cdef UnitList scratch
    cdef Waypoint* draft
    cdef Py_ssize_t route_capacity, pool_size, pool_capacity, draft_capacity
    cdef int64_t nodes  # that tables have used, up to the last `take_back`

    cdef int make_room(self, Py_ssize_t count) except -1
    cdef int stand(self, int32_t unit, int32_t cell) except -1
    cdef int load(self, int32_t unit, int32_t cell, Path path, Py_ssize_t first, bint in_traffic) except -1
    cdef void advance(self, int32_t unit) noexcept
    cdef int divert(self, int32_t unit, Table* table, int32_t cell) except -1
    cdef int review(self, int32_t unit) except -1
    cdef void take_back(self, Table** tables) noexcept
    cdef int write_path(self, int32_t unit, Terrain terrain, Path path) except -1
    cdef dict save(self, int32_t unit)
    cdef int restore(self, int32_t unit, dict saved) except -1


cdef Path straight_way(Terrain terrain, Cell start, Cell end)


cdef inline Waypoint* ahead_on(const Route* route) noexcept nogil:
    """The next waypoint, or the last if there is no other."""
    return route.items + max(route.left - 1, 0)
