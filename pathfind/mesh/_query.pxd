from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer
from pathfind.mesh._walks cimport Method
from pathfind.mesh.search._scratch cimport Scratch


cdef struct Snap:  # how far a start may move, in the surface's units
    double from_wall
    # With INFINITY it goes to the nearest place even across a wall. That is for agents, which check the first point of
    # each route themselves.
    double from_ground


cdef struct PathOptions:
    Method method
    bint partial
    Snap snap


# Search as `NavMesh.path` does, in world units, after the scratch's `begin_query` or `resume_query`. Returns
# False if it has paused. Otherwise `route` is overwritten, and its `outcome` says how it went. `base` is the
# layer for bodies of no size. It may be None, but then the result is also False if the body has a size and does not
# fit at an end. The only error is MemoryError.
cdef bint find_route(
    Layer layer, Layer base, Scratch scratch, Point start, Point goal, PathOptions options, Route* route
) except -1 nogil

# Set the length and cost of a route in world units, given what its links cost.
cdef int measure_route(Layer layer, Route* route, double link_cost) except -1 nogil

# A start on the way to a goal, as far as an exact search gets within the scratch's limit. It may be empty.
cdef int find_first_leg(
    Layer layer, Layer base, Scratch scratch, Point start, Point goal, Route* route
) except -1 nogil
