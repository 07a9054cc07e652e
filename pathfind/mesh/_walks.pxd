# A walk is the way between two places on one surface. A query may need several.
#
# A query can pause in the middle of a walk. To resume, it runs again from its beginning: the walks that it had
# finished come from the scratch's log, and the one that paused goes on. So no caller needs a state of its own.

from pathfind.mesh._layer cimport Layer
from pathfind.mesh.search._scratch cimport Points, Scratch


cdef enum Method:
    EXACT, FUNNEL, MIDPOINTS


# Write the way between the scratch's ends, which must be connected, to its `path`. Returns a `Progress`.
cdef int find_walk(Layer layer, Scratch scratch, Method method) except -1 nogil
cdef double length_of(const Points* path) noexcept nogil
