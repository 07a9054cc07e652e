cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.graph._node_path cimport NodePath
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._names cimport Names


cdef struct Options:
    bint partial
    int64_t max_nodes


@cython.final
cdef class Contents:
    # A graph's nodes and edges. The graph's parts share it, since `names` is replaced by some edits.
    cdef Searches searches
    cdef Names names


cdef Options read_options(bint partial, object max_nodes) except *
cdef list read_extras(Names names, object extra)
cdef int load_extras(Planner planner, list extras) except -1
cdef int begin_nodes(Planner planner, int32_t start, int32_t goal, Options options) except -1 nogil
cdef int write_path(NodePath path, Contents contents, Planner planner) except -1
cdef list node_batch(Contents contents, object starts, object goals, Options options, object workers)
