from pathfind.graph._editor cimport Editor
from pathfind.graph._node_search cimport Contents


cdef class Graph:
    cdef object __weakref__
    cdef dict __dict__
    cdef Contents contents  # None until it is made or restored
    cdef Editor editor


cdef Contents ready(Graph graph)
