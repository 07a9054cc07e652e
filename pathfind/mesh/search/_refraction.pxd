from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._costs cimport CostSurface


# Lower the cost of the scratch's `bends`, and return it.
cdef double refract(CostSurface costs, Scratch scratch) noexcept nogil
