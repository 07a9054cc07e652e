# The one judge of whether an order is getting on. It asks only how long ago the body last made headway, and
# never why it has not since.
#
# Headway is net progress along the corridor, so trembling on the spot, being pushed back and being held by the
# game's physics all count as none. One who waits behind another shares that one's last headway.

cdef extern from *:
    const double REPLAN_AFTER "3.0"  # seconds without headway, and again after twice that
    const double GIVE_UP_AFTER "9.0"


cdef enum Verdict:
    CARRY_ON, REPLAN, GIVE_UP


cdef struct Watchdog:
    float stalled  # seconds since the last headway, its own or that of the queue ahead
    float gained  # net progress since its own last headway
    float recent  # the same since it was last judged


cdef inline void reset_watchdog(Watchdog* watchdog) noexcept nogil:
    watchdog.stalled = watchdog.gained = watchdog.recent = 0


cdef inline void note_progress(Watchdog* watchdog, double length) noexcept nogil:
    watchdog.gained += length
    watchdog.recent += length


cdef inline void note_setback(Watchdog* watchdog, double length) noexcept nogil:
    """Its way to the same goal has turned out longer, as after it has overshot a ledge."""
    watchdog.gained -= max(length, 0)


cdef inline void queue_behind(Watchdog* watchdog, const Watchdog* ahead, double dt) noexcept nogil:
    """The time only grows as it is handed on, so a ring of waiters cannot keep each other patient."""
    watchdog.stalled = min(watchdog.stalled, ahead.stalled + dt)


cdef inline Verdict judge(Watchdog* watchdog, double headway, double speed, double dt) noexcept nogil:
    """Let time pass. `headway` is the progress that counts as getting on."""
    cdef double before = watchdog.stalled
    if watchdog.gained >= headway:
        reset_watchdog(watchdog)
        return CARRY_ON
    if watchdog.recent < 0.25 * speed * dt:  # the clock stops while it makes up lost ground
        watchdog.stalled = min(before + dt, GIVE_UP_AFTER)
    watchdog.recent = 0
    if watchdog.stalled >= GIVE_UP_AFTER and before >= REPLAN_AFTER:  # a long tick does not skip the new plan
        return GIVE_UP
    return REPLAN if <int>(before / REPLAN_AFTER) != <int>(watchdog.stalled / REPLAN_AFTER) else CARRY_ON


cdef inline bint has_given_up(const Watchdog* watchdog) noexcept nogil:
    return watchdog.stalled >= GIVE_UP_AFTER
