# Compiled code reaches a mesh through its layers: see _layer.pxd for places and straight moves, and
# _query.pxd for searching.

from libc.stdint cimport int64_t

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh._layer cimport Layer
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh._layer_cache cimport LayerCache
from pathfind.mesh.storage._surface cimport Box


cdef class NavMesh:
    cdef LayerCache layers
    cdef Scratch scratch
    cdef long scratch_in_use
    cdef long started
    cdef object __weakref__

    # The mesh as it is now, for a body. It costs a dict look-up unless it has to be
    # built, which takes the grid's read lock: do not call it while holding that.
    cdef Layer layer_for(self, Footprint body)
    # Differs after any edit that may have changed the mesh.
    cdef int64_t current_version(self) except -1
    # Whether an edit since a version may have touched a box.
    cdef bint changed_since(self, int64_t version, Box box) noexcept

    cdef LayerCache ready(self)
    cdef int start(self, LayerCache layers) except -1
    cdef Footprint read_body(self, object radius, object size) except *
    cdef Layer rect_layer(self)
    cdef bint passes(self, Footprint body, Point start, Point goal) except -1
    cdef Scratch borrow_scratch(self)
    cdef void return_scratch(self, Scratch scratch) noexcept
