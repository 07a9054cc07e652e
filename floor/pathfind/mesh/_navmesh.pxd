# Compiled code reaches a mesh through its layers: see _layer.pxd for places and straight moves, and
# _route.pxd for searching.

from libc.stdint cimport int64_t

from pathfind.mesh._layer cimport Layer
from pathfind.mesh._scratch cimport Scratch
from pathfind.mesh._source cimport Source


cdef class NavMesh:
    cdef Source source
    cdef Scratch scratch
    cdef long scratch_in_use
    cdef long started
    cdef dict postponed  # a saved state whose grid had not been restored yet
    cdef object __weakref__

    # The mesh as it is now, for a body of a radius (0 to 1e15). It costs a dict look-up unless it has to be
    # built, which takes the grid's read lock: do not call it while holding that.
    cdef Layer layer_for(self, double radius)
    # Differs after any edit that may have changed the mesh.
    cdef int64_t current_version(self) except -1

    cdef Source ready(self)
    cdef int start(self, Source source) except -1
    cdef Layer read_layer(self, object radius, bint of_rects)
    cdef Scratch borrow_scratch(self)
    cdef void return_scratch(self, Scratch scratch) noexcept
