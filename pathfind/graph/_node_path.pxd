cimport cython

from pathfind.core._path cimport Path
from pathfind.graph.storage._names cimport Names
from pathfind.graph.storage._network cimport Network
from pathfind.graph.storage._query cimport Answer


@cython.final
cdef class NodePath:
    cdef list steps  # the nodes
    cdef Path line  # the status and cost, and the points if every node has one


cdef NodePath blank_path()
cdef int trace_points(Path line, Network network, const Answer* answer) except -1 nogil
cdef int name_nodes(NodePath path, Names names, const Answer* answer) except -1
