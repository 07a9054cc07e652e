# Tiles that are cut from polygons. A tile follows from its recipe alone, whatever edits came before, so the
# result is that of a new mesh. Only tiles whose recipes have changed are cut again.

from pathfind.mesh.build._draft cimport Draft
from pathfind.mesh.build._tiles cimport TileGrid
from pathfind.mesh.storage._surface cimport Box, TileFrame


cdef class TileCutter:
    cdef TileGrid made  # with its frame and `source` set
    cdef double tolerance
    cdef dict ahead  # None, or by tile: a recipe, and its draft if that was made beforehand
    cdef Draft draft_of(self, Py_ssize_t tile, object recipe)
    cdef int fill(self, Draft draft, Py_ssize_t tile, object recipe) except -1
    cdef bint only_copies(self, object recipe) except -1
    cdef TileGrid cut(self, dict recipes, TileGrid earlier)


cdef bint is_stale(TileGrid earlier, Py_ssize_t tile, object recipe) except -1
cdef TileGrid framed_like(TileGrid model)
cdef list tiles_under(const TileFrame* frame, Box box)  # the leaves
cdef list changed_tiles(TileGrid tile_grid, TileGrid earlier)
cdef TileGrid if_older(TileGrid earlier, TileGrid tile_grid)
cdef dict shapes_by_tile(const TileFrame* frame, object shapes, object tiles)
cdef tuple changed_shapes(dict old, dict new)
