cimport cython

from pathfind.mesh.storage._surface cimport SurfaceOwner
from pathfind.mesh.build._tiles cimport TileGrid


@cython.final
cdef class StitchedSurface(SurfaceOwner):
    cdef TileGrid tile_grid  # what the surface shows
    cdef Py_ssize_t tile_capacity
    cdef Py_ssize_t walks  # how often its clusters have been numbered
    cdef object derived  # from the surface by its user, and kept with it for the next edit


@cython.final
cdef class Lease(SurfaceOwner):
    cdef StitchedSurface stitched
    cdef list spares


# The tiles as one surface. `spares` begins empty, and serves the tiles of one map, body and kind. With None, the
# surface is made anew: it has no gaps, and its tiles are in order.
cdef Lease stitch(TileGrid tile_grid, list spares)
