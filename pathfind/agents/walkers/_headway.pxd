# Who goes first, and when a walker gives up.
#
# The higher priority goes first, and then the older move. So the oldest is never pushed, and arrives. If it
# stalls even so, a round begins, in which `_jams` tries a joint plan. From the third round on, it also goes to the
# back of the order and lets another try.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t

from pathfind.agents.walkers._body cimport IDLE, ROUTE, Headway, WalkerBody
from pathfind.grid.joint._occupancy cimport Unit


cdef enum:
    PATIENCE = 8  # steps of waiting for someone who will not move
    MOST_WAITS = PATIENCE + 2  # each of its two searches for another way counts as one
    MOST_STALLS = 12  # between two rounds, apart from one for each step that it has had to go back
    MOST_ROUNDS = 16
    STARVATION = 100  # choices without headway, after which it goes before every priority


cdef inline void begin_move(Headway* headway, int64_t ticket) noexcept:
    headway[0] = Headway(ticket, 0, 0, 0, 0, 0, 0, False)


cdef inline void measure_from(Headway* headway, int32_t steps_left) noexcept:
    """Its route has been planned again, so the old count of steps says nothing."""
    headway.nearest, headway.setback = steps_left, 0


cdef inline void note_step(Headway* headway, int32_t steps_left) noexcept:
    headway.waits = 0
    if steps_left < headway.nearest:
        headway.nearest = steps_left
        headway.setback = headway.delays = headway.rounds = 0
        headway.stalls = 0
    else:
        headway.setback = max(headway.setback, steps_left - headway.nearest)
        note_delay(headway)


cdef inline void note_delay(Headway* headway) noexcept:
    headway.delays = min(headway.delays + 1, 1 << 30)
    headway.starving |= headway.delays > STARVATION + 2 * headway.setback


cdef inline void note_wait(Headway* headway, int32_t steps) noexcept:
    headway.waits += steps


cdef inline void note_stall(Headway* headway, double weight) noexcept:
    headway.stalls += weight


cdef inline bint is_stalled(const Headway* headway) noexcept:
    """The first rounds come soon, before it is seen to dither."""
    return headway.stalls > min(1 + 3.0 * headway.rounds, MOST_STALLS) + headway.setback


cdef inline void begin_round(Headway* headway, int64_t* tickets) noexcept:
    if headway.rounds >= 2:
        tickets[0] += 1
        headway.ticket, headway.starving, headway.delays = tickets[0], False, 0
    headway.rounds, headway.stalls = headway.rounds + 1, 0


cdef inline void note_defeat(Headway* headway) noexcept:
    """More rounds would not help."""
    headway.rounds = MOST_ROUNDS


cdef inline bint gives_up(const Headway* headway) noexcept:
    return headway.waits >= MOST_WAITS or headway.rounds >= MOST_ROUNDS


cdef inline bint wants_detour(const Headway* headway) noexcept:
    """It looks for another way after one wait, and again before it gives up."""
    return headway.waits == 1 or headway.waits == PATIENCE


cdef inline void rank(WalkerBody body, bint at_end, Unit* unit) noexcept:
    unit.ticket = body.headway.ticket
    if body.jam is not None:
        unit.priority, unit.ticket = INFINITY, -1  # so that members can push each other, and nobody else can
    elif body.errand == IDLE:
        unit.priority, unit.ticket = -INFINITY, INT64_MAX if at_end else unit.ticket
    elif body.errand == ROUTE:
        unit.priority = 1e300 if body.headway.starving else body.priority
    else:
        unit.priority = INFINITY  # it could not give way
