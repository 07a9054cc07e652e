# Compiled code reaches a mesh through its layers: see _layer.pxd for places and straight moves, and
# _query.pxd for searching.

from libc.stdint cimport int64_t

from pathfind.mesh._layer cimport Layer
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh._layer_cache cimport LayerCache


cdef class NavMesh:
    cdef LayerCache layers
    cdef Scratch scratch
    cdef long scratch_in_use
    cdef long started
    cdef object __weakref__

    # The mesh as it is now, for a body of a radius (0 to 1e15). It costs a dict look-up unless it has to be
    # built, which takes the grid's read lock: do not call it while holding that.
    cdef Layer layer_for(self, double radius)
    # Differs after any edit that may have changed the mesh.
    cdef int64_t current_version(self) except -1

    cdef LayerCache ready(self)
    cdef int start(self, LayerCache layers) except -1
    cdef Layer read_layer(self, object radius, bint of_rects)
    cdef Scratch borrow_scratch(self)
    cdef void return_scratch(self, Scratch scratch) noexcept
