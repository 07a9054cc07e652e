from pathfind.mesh.build._tiles cimport TileGrid
from pathfind.mesh.storage._costs cimport CostSurface


# Tiles that are cut by cost, as one surface. None if every polygon has the usual cost. `spares` is as for `stitch`.
cdef CostSurface cost_surface(TileGrid tile_grid, double usual_cost, list spares)
