from pathfind.grid.search._searches cimport Searches
from pathfind.grid.storage._editor cimport Editor
from pathfind.grid.storage._storage cimport Storage
from pathfind.grid.storage._terrain cimport Terrain


cdef class BaseGrid:
    cdef Storage storage
    cdef Editor editor
    cdef Searches searches
    cdef readonly object _link_table
    cdef dict __dict__  # the game's own attributes, and nothing else
    cdef object __weakref__

    cdef int adopt(self, Terrain terrain, double cell_size, object origin, object axes) except -1
    cdef dict record(self)
    cdef int restore(self, dict record, Terrain terrain, double cell_size) except -1


cdef double read_length(object value, str name) except -1
