from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._costs cimport CostSurface


# Whether a way between the scratch's ends may cost less than its shortest `path`, whose `cost` is known.
cdef bint may_be_cheaper(CostSurface costs, Scratch scratch, double length) noexcept nogil

# Search for a way between the scratch's ends that costs less than `most`, and write it to the scratch's `bends`.
# Returns a `Progress`.
cdef int cheapest_path(CostSurface costs, Scratch scratch, double most) except -1 nogil
