# What a body under gravity has besides its other parts. Only `motion/_platforming`, `motion/_platform_routing` and
# `motion/_footing` write it. Its points are feet, in cells, unless they are called centres.

cimport cython
from libc.stdint cimport int64_t

from pathfind.core._read cimport Point
from pathfind.platformer._move cimport Move
from pathfind.platformer._mover cimport Mover


cdef struct GaitState:
    Mover mover
    Point centre  # as last written to the body; if it is elsewhere, the game has moved it
    int64_t map_version  # -1 until it has found its footing
    int stretch  # of its route: the next to begin

    # The last tick's start, from which a game's own physics went on.
    Mover before
    bint acted  # it went on with a move; the buttons for that are only worked out if the game wants them
    bint controlled  # the game has asked for those buttons, so its physics may be what makes the steps
    bint held, holding  # whether the game's physics had the jump button down in the tick before, and in this
    double speed  # on foot, in the world
    double dt
    int stretch_before  # -1 if the move is still the same

    Point goal_centre, goal_velocity  # in the world
    double goal_still  # the seconds since the goal moved
    Point aim  # where the goal stands or will land, or else the goal itself
    Point origin_centre, aim_centre  # the ends of its next search

    Point missed  # the start of the last flight that went wrong
    int misses

    Move move, move_before


@cython.final
cdef class Gait:
    cdef GaitState state


cdef inline void watch_goal(GaitState* gait, Point goal) noexcept nogil:
    """For a new order."""
    gait.goal_centre, gait.goal_velocity, gait.goal_still, gait.misses = goal, Point(0, 0), 0, 0
