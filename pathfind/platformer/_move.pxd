# A move: one run, climb, flight or link. A flight's gates go by where the body is, never by the clock, so it
# holds at any time step.

from libc.math cimport fabs
from libc.stdint cimport int8_t, int16_t

from pathfind.core._read cimport Point
from pathfind.platformer._physics cimport Physics, clamp


cdef extern from *:
    const double HALF_RUNG "0.5"


cdef enum Kind:
    NO_MOVE, RUN, CLIMB, LINK
    JUMP, FALL, DROP  # the flights; a drop goes down through a platform

cdef enum:
    MOST_GATES = 5
    MOST_AIR_JUMPS = 3


cdef struct Gate:  # the body must keep from `low` to `high` until its feet have passed `y`
    float low, high, y
    int16_t stage  # twice the jumps made so far, plus one if it is falling
    int8_t foreseen  # it counts as passed in the frame that will end beyond it


cdef struct Steering:
    Gate gates[MOST_GATES]
    float air_jumps[MOST_AIR_JUMPS]  # the y that it falls to before each
    float let_go  # the y at which it cuts its last jump short; minus infinity for never
    # When it must be above its landing: by the clock in exact motion, and by its downward speed in a game's physics.
    float due_time, due_speed
    float sidestep  # if not 0, it first climbs so far to one side and HALF_RUNG down, and jumps from there
    int8_t gate_count, air_jump_count
    int8_t jumps_rising  # the y of its first jump in the air is one that it rises to
    int8_t from_ladder, grabs  # it begins, or ends, hanging on a ladder


cdef struct Move:
    Kind kind
    Point start, end
    double duration
    Steering steering


cdef inline bint is_flight(Kind kind) noexcept nogil:
    return kind >= JUMP


cdef inline Point take_off_point(Point start, double sidestep) noexcept nogil:
    return Point(start.x + sidestep, start.y + HALF_RUNG) if sidestep else start


cdef inline double sidestep_time(const Physics* physics, double sidestep) noexcept nogil:
    return max(fabs(sidestep) / physics.run, HALF_RUNG / physics.climb) if sidestep else 0


cdef inline bint has_passed(const Gate* gate, int stage, double y) noexcept nogil:
    if stage != gate.stage:
        return stage > gate.stage
    return y >= gate.y if stage & 1 else y <= gate.y


cdef inline double heading(const Move* move, int stage, double y, double next_y) noexcept nogil:
    """The x to steer for: as near to the landing as the gates ahead allow. A wall may hold the body back."""
    cdef double x = move.end.x
    cdef int i
    for i in range(move.steering.gate_count - 1, -1, -1):
        if not has_passed(&move.steering.gates[i], stage, next_y if move.steering.gates[i].foreseen else y):
            x = clamp(x, move.steering.gates[i].low, move.steering.gates[i].high)
    return x


cdef inline int check_move(const Move* move) except -1:
    """For one that was saved."""
    if not (0 <= move.steering.gate_count <= MOST_GATES and 0 <= move.steering.air_jump_count <= MOST_AIR_JUMPS):
        raise ValueError("a move has more gates or jumps than it can hold")
    if not NO_MOVE <= move.kind <= DROP:
        raise ValueError("a move is of no known kind")
    return 0
