from pathfind.mesh.storage._surface cimport SurfaceOwner
from pathfind.mesh.build._tiles cimport TileGrid


# The tiles as one surface. `spares` begins empty, and serves tiles of one size, radius and kind. With None, the
# surface is made anew: it has no gaps, and its tiles are in order.
cdef SurfaceOwner stitch(TileGrid tile_grid, list spares)
