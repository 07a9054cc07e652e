cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.graph._node_search cimport Contents
from pathfind.graph.storage._network cimport Network


cdef enum EdgeEdit:
    ADD, REMOVE, SET_COST, BLOCK, UNBLOCK


@cython.final
cdef class Editor:
    cdef Contents contents
    cdef Network network
    cdef object lock  # keeps the names and the network in step; the game's code may run under it
    cdef int32_t add_node(self, object node, object point, object cost) except -1
    cdef int remove_node(self, object node) except -1
    cdef int move_node(self, object node, object point) except -1
    cdef int set_node(self, object node, object cost, bint blocked) except -1
    cdef int edit_edge(self, EdgeEdit edit, object start, object end, object cost, bint two_way) except -1
