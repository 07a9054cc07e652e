from pathfind.grid.storage._editor cimport Editor
from pathfind.grid.storage._steps cimport Tiling
from pathfind.grid.storage._storage cimport Storage
from pathfind.grid.storage._terrain cimport Terrain


cdef Terrain terrain_from_costs(object costs, object opaque, object axes, Tiling tiling, double diagonal_cost)
cdef Terrain terrain_from_record(dict record, Tiling tiling, double diagonal_cost)
cdef int restore_covers(Editor editor, Terrain terrain, object counts) except -1
cdef dict record_of(Terrain terrain)
cdef object covers_of(Editor editor)
cdef Storage snapshot_of(Storage storage)
