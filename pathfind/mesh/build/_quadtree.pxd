from pathfind.mesh.build._tiles cimport TileGrid


# Give a TileGrid that has roots and `shapes` the rest of its frame. Returns the recipes of the tiles that may differ
# from `earlier`, which may be None: a table of the shapes that may touch each, or None if it is no leaf.
cdef dict split_tiles(TileGrid made, TileGrid earlier)
