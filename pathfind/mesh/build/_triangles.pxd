from pathfind.mesh.build._lattice cimport TileRaster
from pathfind.mesh.storage._surface cimport Surface


cdef int triangulate(TileRaster* raster, Surface* unpacked) except -1 nogil
