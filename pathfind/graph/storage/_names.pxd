cimport cython
from libc.stdint cimport int32_t


@cython.final
cdef class Names:
    cdef dict numbers  # by node, in the order in which they were added
    cdef list nodes  # by number
    cdef bint shared  # a field holds these, so an edit needs a copy
    cdef int32_t find(self, object node) except -2
    cdef int32_t number(self, object node) except -1
    cdef list several(self, object nodes)
    cdef Names for_editing(self)
    cdef object order(self)


cdef Names names_of(list nodes, object numbers, Py_ssize_t count)
cdef bint is_one(Names names, object nodes) except -1
