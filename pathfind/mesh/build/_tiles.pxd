cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.build._lattice cimport OpenCells, Lattice
from pathfind.mesh.build._rects cimport Rects
from pathfind.mesh.storage._surface cimport Surface, TileFrame
from pathfind.mesh.storage._tiling cimport HIGH_X, HIGH_Y, LOW_X, LOW_Y


cdef enum:
    OPEN_CORNER = 4  # a kind of pending edge, after the four Sides of seams
    TILES_WITH_GIL = 64  # more are cut without it
    OWNERS_PER_PAGE = 32


cdef struct TileMesh:
    Surface surface
    Rects rects
    int32_t* pending  # the edges that cannot be finished inside the tile, by kind and then along each seam
    Py_ssize_t starts[OPEN_CORNER + 2]  # of each kind among them


@cython.final
cdef class TileOwner:
    cdef TileMesh mesh
    cdef object recipe, seams  # see _cut_tiles.pxd


@cython.final
cdef class TileGrid:
    # A map for one size of body, as a part for each tile. Immutable.
    cdef TileFrame frame
    cdef double epsilon
    cdef bytearray quads  # the frame's, which other TileGrids may share
    cdef TileMesh** meshes  # empty but for leaves
    cdef list owners  # which own them, in pages that are shared in the same way
    # If it is made from a grid's cells:
    cdef OpenCells cells
    cdef Lattice lattice
    cdef bint of_rects  # or else of merged triangles
    # If it is cut from polygons: the tiles that it was cut from, and the shapes that were laid on them.
    cdef TileGrid source
    cdef dict shapes


cdef TileGrid build_tiles(OpenCells cells, Footprint body, bint of_rects, TileGrid earlier)
cdef int inherit_tiles(TileGrid tile_grid, TileGrid earlier) except -1
cdef TileOwner renew_tile(TileGrid tile_grid, Py_ssize_t tile, TileGrid earlier)
cdef int finish_tile(TileMesh* mesh) except -1 nogil  # once its surface is packed


cdef inline TileOwner owner_of(TileGrid tile_grid, Py_ssize_t tile):
    return tile_grid.owners[tile // OWNERS_PER_PAGE][tile % OWNERS_PER_PAGE]


cdef inline int side_of_seam(Point way) noexcept nogil:
    """The side of its tile on which an edge lies that runs this way."""
    if fabs(way.x) > fabs(way.y):
        return LOW_Y if way.x > 0 else HIGH_Y
    return HIGH_X if way.y > 0 else LOW_X
