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
    # Each is None, or is called with the size class or the footprint's fields of a layer that is needed. It may raise.
    cdef object before_own_layer, before_search
    cdef bint is_own_class  # the body shares no layer
    cdef dict held  # the layers that it has used, which a paused search needs again
    cdef Scratch scratch
    cdef Footprint body
    cdef Point start, goal
    cdef PathOptions options
    cdef Layer layer_for(self, Footprint body)
    cdef Path route(self)  # None if it has paused
    cdef Path first_leg(self)
