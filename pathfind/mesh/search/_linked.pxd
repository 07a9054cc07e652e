from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._links cimport PlacedLinks
from pathfind.mesh.storage._surface cimport Surface


# Write the cheapest way between the scratch's ends to its `path`, `jumps` and costs, where all ground costs `rate`
# per length. Returns a `Progress`.
cdef int linked_path(const Surface* surface, PlacedLinks links, double rate, Scratch scratch) except -1 nogil

# After a search that met its limit: go to the turn nearest to a goal, and straight on up to a wall.
cdef int linked_towards(const Surface* surface, PlacedLinks links, Scratch scratch, Point goal) except -1 nogil
