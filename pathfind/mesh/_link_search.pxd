from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer
from pathfind.mesh._walks cimport Method
from pathfind.mesh.search._scratch cimport Scratch


# Make the scratch's `reach` hold a polygon in each region that can be reached from its start.
cdef int find_reach(Layer layer, Scratch scratch) except -1 nogil

# Write the cheapest way between the scratch's ends, through links or not, to its `path`, `jumps` and `cost`.
# Returns a `Progress`. If the limit comes first, the way leads towards `target`.
cdef int find_way(Layer layer, Scratch scratch, Method method, Point target) except -1 nogil
