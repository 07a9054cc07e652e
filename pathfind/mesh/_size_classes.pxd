cimport cython

from pathfind.core._path cimport Path
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh._layer cimport Layer
from pathfind.mesh._layer_cache cimport LayerCache
from pathfind.mesh._query cimport PathOptions
from pathfind.mesh.search._scratch cimport Scratch


@cython.final
cdef class ClassQuery:
    # One query for a body of any size, on the mesh as it was when first run.
    cdef LayerCache layers
    cdef object before_own_layer  # None, or called with the size class of one that is needed; it may raise
    cdef dict held  # the layers that it has used, which a paused search needs again
    cdef Scratch scratch
    cdef Footprint body
    cdef Point start, goal
    cdef PathOptions options
    cdef Layer layer_for(self, Footprint body)
    cdef Path route(self)  # None if it has paused
    cdef Path first_leg(self)
