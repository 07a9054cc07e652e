# Whether a body under gravity stands, hangs or flies, after something other than its own moves has changed that.
# The body's map must be locked.

from libc.math cimport fabs

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._gait cimport GaitState
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._move cimport NO_MOVE, Move, is_flight
from pathfind.platformer._move_graph cimport MoveGraph
from pathfind.platformer._mover cimport FLYING
from pathfind.platformer._physics cimport ROUNDING, Physics


cdef extern from *:
    const double IN_PLACE "0.02"  # cells; a game's physics may round


cdef int find_footing(Body body) except -1
cdef int recover(MoveGraph graph, GaitState* gait) except -1
cdef Point origin_of(MoveGraph graph, const GaitState* gait) noexcept
cdef bint controls_lead_there(Body body, MoveGraph graph, const GaitState* gait) except -1
cdef void put_body(Body body, MoveGraph graph, GaitState* gait) noexcept


cdef inline GaitState* gait_of(Body body) except NULL:
    """Up to date with the game's moves of the body, and its edits of the map."""
    if body.gait is None or body.motion.displaced > 0 or body.gait.state.map_version != body.map.version:
        find_footing(body)
    return &body.gait.state


cdef inline void set_move(GaitState* gait, const Move* move) noexcept:
    """NULL is none. The move that the tick began with is kept, in case the game's physics is still on it."""
    if gait.stretch_before < 0:
        gait.move_before, gait.stretch_before = gait.move, gait.stretch
    if move == NULL:
        gait.move.kind = NO_MOVE
    else:
        gait.move = move[0]


cdef inline bint is_level_with(const Physics* physics, double y, double level) noexcept:
    """Whether feet at y count as at a level. Not if the head is a row higher, where a wall could stop its run."""
    return fabs(y - level) <= IN_PLACE and (
        floor_of(y - physics.height + ROUNDING) >= floor_of(level - physics.height + ROUNDING)
    )


cdef inline bint is_in_flight(const GaitState* gait) noexcept:
    return gait.mover.stance == FLYING and is_flight(gait.move.kind)


cdef inline void drop_ground_move(GaitState* gait) noexcept:
    """A flight that has begun is always finished."""
    if gait.mover.stance != FLYING:
        set_move(gait, NULL)
