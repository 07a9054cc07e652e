cimport cython

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._gait cimport GaitState
from pathfind.agents.motion._routing cimport Routing
from pathfind.platformer._move_graph cimport MoveGraph
from pathfind.platformer._surfaces cimport Place


@cython.final
cdef class PlatformRouting(Routing):
    cdef bint take_aim(self, Body body, MoveGraph graph, GaitState* gait, Place* place) except -1
    cdef bint choose_move(self, Body body, GaitState* gait) except -1
