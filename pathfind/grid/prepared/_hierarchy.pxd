cimport cython
from libc.stdint cimport int32_t

from pathfind.core._hub_labels cimport HubLabels, TaggedArc
from pathfind.grid.prepared._moves cimport Moves
from pathfind.grid.prepared._subgoals cimport Subgoals
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class Hierarchy:
    cdef Subgoals subgoals
    cdef double cost  # of every open cell
    cdef int32_t* ranks  # per subgoal: the order in which they were contracted, and then those of the core
    cdef int32_t contracted
    cdef int32_t* starts  # per contracted rank: where its arcs begin
    cdef TaggedArc* arcs  # to higher ranks
    cdef HubLabels labels  # of the core, whose nodes count from 0
    cdef Moves store  # of the shortcuts


cdef Hierarchy build_hierarchy(Terrain terrain, object is_open, double cost, object report)
