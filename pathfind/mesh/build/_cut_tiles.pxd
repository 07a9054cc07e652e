# Tiles that are cut from polygons. A tile follows from its recipe alone, whatever edits came before, so the
# result is that of a new mesh. Only tiles whose recipes have changed are cut again.

from pathfind.mesh.build._draft cimport Draft
from pathfind.mesh.build._tiles cimport TileGrid
from pathfind.mesh.storage._surface cimport Box


cdef class TileCutter:
    cdef TileGrid made  # with its frame and `source` set
    cdef double tolerance
    cdef int fill(self, Draft draft, Py_ssize_t tile, object recipe) except -1
    cdef bint only_copies(self, object recipe) except -1
    cdef TileGrid cut(self, dict recipes, TileGrid earlier)


cdef TileGrid framed_like(TileGrid model)
cdef Box box_of_tile(TileGrid tile_grid, Py_ssize_t tile) noexcept
cdef list tiles_under(TileGrid tile_grid, Box box)
cdef list changed_tiles(TileGrid tile_grid, TileGrid earlier)
cdef dict shapes_by_tile(TileGrid tile_grid, dict shapes, object tiles)
cdef set tiles_under_changes(TileGrid tile_grid, dict shapes, dict earlier)
