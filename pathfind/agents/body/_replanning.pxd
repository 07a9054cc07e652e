# When a body checks its way, and when it searches for a new one. The plan goes round three states:
#
#     CURRENT --invalidate--> OUTDATED --request--> REQUESTED --answered--> CURRENT
#                                 ^----------withdraw---'
#
# A target that has moved is a reason to `request` from CURRENT too. One who walks straight or by a field
# has no search behind it and stays OUTDATED, so it searches as soon as that way fails.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from pathfind.core._random cimport random_fraction
from pathfind.core._read cimport Point


cdef enum Plan:
    CURRENT, OUTDATED, REQUESTED


cdef enum Urgency:  # of the next check
    ROUTINE  # at `next_check`, and only if something has changed
    CERTAIN  # at `next_check`, whatever has changed
    NOW


cdef struct Replanning:
    double next_check
    int64_t map_version  # as of the last check against edits
    Plan plan
    Urgency urgency
    Point goal  # of the last search
    double next_search  # no request is made before this time
    float least_gap, most_gap  # the seconds between searches; infinite for never
    float tolerance  # how far the target must move to be worth a search; negative for a change of cell


cdef inline int set_policy(Replanning* replanning, options) except -1:
    replanning.least_gap, replanning.most_gap = options.repath_every
    replanning.tolerance = -1 if options.repath_tolerance is None else options.repath_tolerance
    return 0


# The plan

cdef inline void begin_plan(Replanning* replanning, Point goal) noexcept nogil:
    replanning.goal = goal
    invalidate(replanning)
    lift_throttle(replanning)


cdef inline void invalidate(Replanning* replanning) noexcept nogil:
    if replanning.plan == CURRENT:
        replanning.plan = OUTDATED


cdef inline bint request(Replanning* replanning, double now) noexcept nogil:
    """Whether a search is newly asked for. If it is too soon for one, a check comes when it is time."""
    if replanning.plan == REQUESTED:
        return False
    if now < replanning.next_search:
        replanning.next_check = min(replanning.next_check, replanning.next_search)
        return False
    replanning.plan = REQUESTED
    return True


cdef inline void withdraw(Replanning* replanning) noexcept nogil:
    """No search is needed for now."""
    replanning.plan = OUTDATED


cdef inline void answered(Replanning* replanning, Point goal, double now, uint64_t* random) noexcept nogil:
    replanning.plan, replanning.goal = CURRENT, goal
    replanning.next_search = INFINITY if replanning.least_gap == INFINITY else (
        now + replanning.least_gap + (replanning.most_gap - replanning.least_gap) * random_fraction(random)
    )


cdef inline void lift_throttle(Replanning* replanning) noexcept nogil:
    replanning.next_search = 0


cdef inline void replan_now(Replanning* replanning) noexcept nogil:
    """The way has proved bad, so the pause between searches does not hold. An order to search only once does."""
    invalidate(replanning)
    hurry(replanning, NOW)
    if may_search_again(replanning):
        lift_throttle(replanning)


cdef inline bint may_search_again(const Replanning* replanning) noexcept nogil:
    return replanning.next_search != INFINITY


# The checks

cdef inline void hurry(Replanning* replanning, Urgency urgency) noexcept nogil:
    if urgency > replanning.urgency:
        replanning.urgency = urgency


cdef inline bint check_is_due(const Replanning* replanning, double now) noexcept nogil:
    return now >= replanning.next_check or replanning.urgency == NOW


cdef inline void checked(Replanning* replanning, double next_check) noexcept nogil:
    replanning.next_check, replanning.urgency = next_check, ROUTINE


cdef inline void saw_map(Replanning* replanning, int64_t version) noexcept nogil:
    replanning.map_version = version
