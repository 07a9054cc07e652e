cimport cython
from libc.stdint cimport int32_t

from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.build._lattice cimport OpenCells, Lattice
from pathfind.mesh.build._rects cimport HIGH_X, HIGH_Y, LOW_X, LOW_Y, Rects
from pathfind.mesh.storage._surface cimport NONE, Surface


cdef enum:
    OPEN_CORNER = 4  # a kind of pending edge, after the four Sides of seams
    TILES_WITH_GIL = 64  # more are cut without it


cdef struct TileMesh:
    Surface surface
    Rects rects
    int32_t* pending  # the edges that cannot be finished inside the tile, by kind and then along each seam
    Py_ssize_t starts[OPEN_CORNER + 2]  # of each kind among them


@cython.final
cdef class TileGrid:
    # A grid for one size of body, as a part for each tile. Immutable.
    cdef OpenCells cells
    cdef Lattice lattice
    cdef bint of_rects  # or else of merged triangles
    cdef Py_ssize_t columns, rows
    cdef TileMesh** meshes  # row by row
    cdef list owners  # which own them, in a list for each row


cdef TileGrid build_tiles(OpenCells cells, Footprint body, bint of_rects, TileGrid earlier)


cdef inline Py_ssize_t tile_beside(TileGrid tile_grid, Py_ssize_t tile, int side) noexcept nogil:
    cdef Py_ssize_t column = tile % tile_grid.columns + (side == HIGH_X) - (side == LOW_X)
    cdef Py_ssize_t row = tile // tile_grid.columns + (side == HIGH_Y) - (side == LOW_Y)
    return row * tile_grid.columns + column if 0 <= column < tile_grid.columns and 0 <= row < tile_grid.rows else NONE
