# A body under gravity: its exact motion, and the controls that make a game's own physics do the same.

from libc.math cimport fabs

from pathfind.core._path cimport Route
from pathfind.core._read cimport Point
from pathfind.platformer._move cimport JUMP, Move
from pathfind.platformer._physics cimport Physics
from pathfind.platformer._surfaces cimport Surfaces
from pathfind.platformer._tiles cimport Tiles


cdef enum Stance:
    STANDING, HANGING, FLYING


cdef struct Mover:
    Point feet
    double speed  # downwards
    Stance stance
    int jumps  # made in this flight
    double flown  # the seconds of this flight so far; infinite unless they all went exactly as planned


cdef struct Buttons:
    double run, climb
    bint jump, drop


cdef inline bint is_sidestepping(const Mover* mover, const Move* move) noexcept:
    """It is on a ladder, on its way to the take-off of a jump. That is part of the flight."""
    return move != NULL and move.kind == JUMP and move.steering.sidestep != 0 and mover.jumps == 0


cdef bint fits(Tiles tiles, const Physics* physics, Point feet) noexcept
cdef bint has_floor(Tiles tiles, const Physics* physics, double x, int y, int floors) noexcept
cdef bint has_ladder(Tiles tiles, const Physics* physics, Point feet) noexcept
cdef double slide(Tiles tiles, const Physics* physics, Mover* mover, double to) noexcept
cdef bint can_take_off(Tiles tiles, const Physics* physics, const Mover* mover, const Move* move) noexcept
cdef void take_off(const Physics* physics, Mover* mover, const Move* move) noexcept
cdef double fly(
    Tiles tiles, const Physics* physics, Mover* mover, const Move* move, double drift, double dt, Route* trail
) except -1
cdef Buttons buttons_for(const Physics* physics, const Mover* mover, const Move* move, double dt) noexcept
cdef void fly_on(
    Surfaces surfaces, const Mover* mover, const Move* move, double to, double dt, Buttons* buttons
) noexcept
