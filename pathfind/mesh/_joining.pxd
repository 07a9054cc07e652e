from pathfind.mesh._surface cimport Shape
from pathfind.mesh._tiles cimport Tiling


# A tiling's surface. `spares` begins empty, and serves tilings of one size, radius and kind. With None, the
# surface is made anew: it has no gaps, and its tiles are in order.
cdef Shape joined(Tiling tiling, list spares)
