from pathfind.core._path cimport Route
from pathfind.core._read cimport Point


cdef class BatchRunner:
    # A subclass says how to get a searcher, which one thread uses for a slice of the queries, and how to use it.
    cdef const double[:, ::1] starts, goals
    cdef size_t[::1] routes  # the address of each result's route
    cdef object borrow_searcher(self)
    cdef int return_searcher(self, object searcher) except -1
    cdef int search(self, object searcher, Point start, Point goal, Route* route) except -1 nogil
    cdef int search_slice(self, object searcher, Py_ssize_t first, Py_ssize_t stop) except -1 nogil
    cdef list run(self, object workers)
