from libc.stdint cimport int32_t

from pathfind.mesh.prepared._visibility_graph cimport VisibilityGraph
from pathfind.mesh.prepared._hub_labels cimport CornerIndex
from pathfind.mesh.search._scratch cimport Endpoint, Scratch


cdef enum:
    LANDMARKS = 8


cdef int add_landmark(VisibilityGraph graph, int32_t number) except -1 nogil
cdef double landmark_path(
    CornerIndex index, Scratch scratch, const Endpoint* start, const Endpoint* goal, double most
) except -1 nogil
cdef bint landmarks_pay(VisibilityGraph graph) except -1 nogil
