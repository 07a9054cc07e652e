# A walk is the way between two places on one surface. A query may need several.
#
# A query can pause in the middle of a walk. To resume, it runs again from its beginning: the walks that it had
# finished come from the scratch's log, and the one that paused goes on. So no caller needs a state of its own.

from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer
from pathfind.mesh.search._scratch cimport Scratch


cdef enum Method:
    EXACT, FUNNEL, MIDPOINTS


cdef enum:
    FEW_LINKS = 32  # with no more, the prepared walks between them are quicker than one plain search


cdef inline bint takes_links(Layer layer, Method method) noexcept nogil:
    """Whether one search finds the whole way, links and all. Otherwise a walk takes no links."""
    if layer.links is None or method != EXACT or layer.costs is not None:
        return False
    return layer.indexed is None or layer.links.count > FEW_LINKS


# Write the way between the scratch's ends, which must be connected, to its `path` and `cost`. Returns a `Progress`.
# If it takes links, it writes `jumps` and `link_cost` too. It may give up on a way that costs more than `most`.
cdef int find_walk(Layer layer, Scratch scratch, Method method, double most) except -1 nogil

# After a walk that met the limit: write the way that it had found towards a point.
cdef int walk_towards(Layer layer, Scratch scratch, Method method, Point target) except -1 nogil

# The most promising start on the way between the scratch's ends that a search finds within the limit.
cdef int first_walk(Layer layer, Scratch scratch) except -1 nogil

# The cost of going straight between two points, in the surface's units.
cdef double cost_between(Layer layer, Point a, Point b) noexcept nogil
