from pathfind.mesh.build._lattice cimport TileRaster
from pathfind.mesh.storage._surface cimport Surface


cdef int make_delaunay(Surface* unpacked) except -1 nogil
cdef int triangulate(TileRaster* raster, Surface* unpacked) except -1 nogil
