from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.build._tiles cimport TileGrid
from pathfind.mesh.storage._surface cimport SurfaceOwner


# Some ground, less a table of obstacles, in tiles. `earlier` may be None.
cdef TileGrid ground_tiles(SurfaceOwner ground, dict obstacles, double tolerance, TileGrid earlier)

# Where a body's centre can be on such tiles. `stitched` is their surface.
cdef TileGrid body_tiles(
    TileGrid source, SurfaceOwner stitched, Footprint body, double tolerance, TileGrid earlier, dict ahead
)

# Do some of the work of that beforehand, by adding up to `most` drafts to `ahead`. Edits may come in between.
cdef int draft_body_tiles(
    TileGrid source, SurfaceOwner stitched, Footprint body, double tolerance, TileGrid earlier, dict ahead,
    Py_ssize_t most,
) except -1
