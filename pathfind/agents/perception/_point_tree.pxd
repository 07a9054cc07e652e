# A bounding volume hierarchy over points that move. It is split at medians, as a k-d tree is, so any spread of points
# suits it. A move only widens boxes, a removal leaves a hole, and new points wait in an unsorted tail. All three make
# queries slower but never wrong, and the tree is sorted again once queries have done as much work as that takes.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._read cimport Point


cdef struct Item:
    Point at  # NaN in a hole
    int64_t rank  # of two that are equally near, the lesser comes first
    Py_ssize_t* slot  # where its index is kept; NULL in a hole
    void* owner  # what a query finds
    void* source  # where its place is read from


cdef struct Bounds:
    double x0, y0, x1, y1


cdef struct Neighbor:
    double squared_distance
    int64_t rank
    void* owner


@cython.final
cdef class PointTree:
    cdef Item* items
    cdef Py_ssize_t count, capacity
    cdef Py_ssize_t sorted_count, holes
    cdef Bounds* boxes  # node i has the children 2i and 2i + 1, which halve its items
    cdef Py_ssize_t box_capacity
    cdef bint changed  # since it was sorted
    cdef int64_t work  # likewise
    cdef int64_t epoch  # when the places were last read

    # The query under way.
    cdef Point center
    cdef double limit  # squared
    cdef void* excluded
    cdef bint only_nearest
    cdef Neighbor* found
    cdef Py_ssize_t found_count, found_capacity

    cdef int add(self, Item item) except -1
    cdef void remove(self, Py_ssize_t index) noexcept
    cdef void move(self, Py_ssize_t index, Point to) noexcept
    # Call it after writing the items' places directly.
    cdef void refit(self) noexcept
    cdef int sort(self) except -1
    # Fills `found`, nearest first.
    cdef int search(self, Point center, double distance, void* excluded, bint only_nearest) except -1
