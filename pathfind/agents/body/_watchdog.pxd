# The one judge of whether an order is getting on. It asks only how long ago the body last made headway, and
# never why it has not since.
#
# Headway is a step of progress that brings the length of the way left to a new low. Other progress, on a detour
# or in making up lost ground, holds the clock back only for as long as such a thing should take. Both are finite,
# so no trembling, circling or string of detours goes on for ever. One who waits behind another shares its clock.

from libc.math cimport INFINITY


cdef extern from *:
    const double REPLAN_AFTER "3.0"  # seconds without headway, and again after twice that
    const double GIVE_UP_AFTER "9.0"
    const double HELD_AT "1.0"  # the seconds to which other progress turns the clock back
    const double SLOWEST "0.15"  # of its speed: other progress at this pace just holds the clock
    const double ALLOWANCE "2.0"  # of other progress, for each length that has been added to its way


cdef enum Verdict:
    CARRY_ON, REPLAN, GIVE_UP


cdef struct Watchdog:
    float stalled  # seconds since the last headway, its own or that of the queue ahead
    float gained  # progress towards the next step
    float least_left
    float most_added, spent  # since its last headway: the most that its way has grown, and the other progress


cdef inline void reset_watchdog(Watchdog* watchdog) noexcept nogil:
    watchdog[0] = Watchdog(0, 0, INFINITY, 0, 0)


cdef inline void note_progress(Watchdog* watchdog, double length) noexcept nogil:
    watchdog.gained += length


cdef inline void note_goal_moved(Watchdog* watchdog, double length) noexcept nogil:
    watchdog.least_left += length


cdef inline void note_longer_way(Watchdog* watchdog, double added) noexcept nogil:
    watchdog.most_added = max(watchdog.most_added, added)


cdef inline void queue_behind(Watchdog* watchdog, const Watchdog* ahead, double dt) noexcept nogil:
    """The time only grows as it is handed on, so a ring of waiters cannot keep each other patient."""
    watchdog.stalled = min(watchdog.stalled, ahead.stalled + dt)


cdef inline void hold_clock(Watchdog* watchdog, double dt) noexcept nogil:
    watchdog.stalled = max(watchdog.stalled - dt, 0)


cdef inline void take_stock(Watchdog* watchdog, double left, double step, double speed) noexcept nogil:
    """After it has gained or lost a `step`. `left` is the length of its way."""
    if watchdog.gained > 0 and left < watchdog.least_left - step / 2:
        watchdog[0] = Watchdog(0, 0, left, 0, 0)
        return
    note_longer_way(watchdog, left - watchdog.least_left)
    watchdog.spent += max(watchdog.gained, 0)
    if watchdog.gained > 0 and watchdog.spent <= ALLOWANCE * watchdog.most_added:
        watchdog.stalled = min(watchdog.stalled, max(watchdog.stalled - watchdog.gained / (SLOWEST * speed), HELD_AT))
    watchdog.gained = 0


cdef inline Verdict judge(Watchdog* watchdog, double dt) noexcept nogil:
    """Let time pass."""
    cdef double before = watchdog.stalled
    watchdog.stalled = min(before + dt, GIVE_UP_AFTER)
    if watchdog.stalled < REPLAN_AFTER:
        return CARRY_ON
    if watchdog.stalled >= GIVE_UP_AFTER and before >= REPLAN_AFTER:  # a long tick does not skip the new plan
        return GIVE_UP
    return REPLAN if <int>(before / REPLAN_AFTER) != <int>(watchdog.stalled / REPLAN_AFTER) else CARRY_ON


cdef inline bint has_given_up(const Watchdog* watchdog) noexcept nogil:
    return watchdog.stalled >= GIVE_UP_AFTER
