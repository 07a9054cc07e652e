from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh.build._tiles cimport TileGrid


# Some tiles, cut so that each polygon has one cost: that of the last of the areas over it, or else that of its
# cells. `cells` is None for polygons, and `earlier` may be None.
cdef TileGrid cost_tiles(TileGrid source, dict areas, OpenCells cells, double tolerance, TileGrid earlier)
