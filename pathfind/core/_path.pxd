from libc.stdint cimport int32_t

from pathfind.core._read cimport Point


cdef enum Outcome:  # a Status, for code that runs without the GIL
    FOUND, UNREACHABLE, START_BLOCKED, GOAL_BLOCKED, LIMIT, UNPLANNED


cdef struct Cell:
    int32_t x, y


cdef struct Route:
    # What a search writes without the GIL, before it is handed to a Path. A zeroed struct is empty.
    void* items  # Cell or Point
    Py_ssize_t count, capacity
    int32_t* links  # ascending indices of the items that are reached through a link
    Py_ssize_t link_count, link_capacity
    double cost, length
    long long expanded
    Outcome outcome
    bint of_cells


cdef class Path:
    cdef Route route
    cdef Py_ssize_t shape[2]
    cdef Py_ssize_t strides[2]
    cdef tuple item(self, Py_ssize_t index)


cdef object status_of(Outcome outcome)
cdef Path path_from(Route* route)
cdef void route_free(Route* route) noexcept nogil
cdef int route_add_point(Route* route, double x, double y) except -1 nogil
cdef int route_mark_link(Route* route, Py_ssize_t index) except -1 nogil
cdef list batch_of_paths(Py_ssize_t count)
