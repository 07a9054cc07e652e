from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer
from pathfind.mesh.search._scratch cimport Scratch


cdef struct PathOptions:
    # A zeroed struct asks for the exact path, whole or not at all, with no limit.
    bint partial
    long long max_nodes  # 0 for no limit
    bint inexact
    bint midpoints  # with `inexact`: leave out the funnel


# Search as `NavMesh.path` does, in world units. `route` is empty or one to overwrite; its `outcome` says how
# it went and its `expanded` how many nodes were used, at about 60 ns each. Make a scratch with `Scratch()`,
# one for each thread. The only error is MemoryError.
cdef int find_route(
    Layer layer, Scratch scratch, Point start, Point goal, const PathOptions* options, Route* route
) except -1 nogil
