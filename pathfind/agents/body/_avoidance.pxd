# What a steered body remembers from step to step. `crowd` writes it, apart from the resets below.
#
# Other bodies share one blank, so that they stay small.

from pathfind.agents.body._motion cimport Flag
from pathfind.core._read cimport Point


cdef enum Manoeuvre:  # what it does in place of following its corridor. All but WAIT walk `Body.detour`
    NO_MANOEUVRE
    DETOUR  # round bodies that stand or are jammed
    RETREAT  # to a refuge, off the way of `Body.superior`
    ESCAPE  # the same from a dead end or a corner, for which the superior must first let it out
    WAIT  # in the refuge, until the superior has passed


cdef enum Gathering:  # its part in the throng round `centre`
    ALONE
    JOINING  # it touches the throng, and presses on
    GATHERED
    WAITING  # its turn, as a chaser that is out of range


cdef struct Avoidance:  # times are in seconds
    Point preferred  # its velocity if it were alone
    Point aim  # the point that this leads to
    Point swerve  # eases towards `wanted_swerve`
    Point wanted_swerve  # as of its last look ahead
    Point centre  # where its way ends
    Point offset  # from there to its own place in the throng; once it has gathered, how far to shift
    float impeded  # for how long a neighbour has held it up
    float until_swerve  # the radii left to go before it looks ahead again
    float pace  # its recent speed, as a share of the preferred one
    float still  # for how long nothing has moved it
    float letting_pass  # for how much longer it stays off its post for traffic
    Manoeuvre manoeuvre
    Gathering gathering
    Flag crowded  # it had near neighbours in the last step
    Flag settled  # in a throng that covers its goal, as near as it can get
    Flag barrier  # it stands too near to another who stands, or to a wall, for others to pass between
    Flag searching  # it is in the queue for a detour
    Flag walled_off  # its last search found no way round bodies that cannot be moved
    float impulses[9]  # of its contacts in the last step, by their direction
    # Right of way
    double waited  # in this order, which is the rank that it has of its own
    double rank  # of two who are in each other's way, the higher goes first
    # Detours
    int point  # the index in `Body.detour` that it heads for
    float until_look, until_search, search_pause
    float nudging  # for how much longer it may push those who stand
    # Standing
    Point post  # where it returns to
    float ring  # how full it last saw the ring round its target
    signed char tries  # left, to get back to its post, or to a free place by its target
    signed char supports  # how many it rested against when it began to wait its turn


cdef enum:
    RETURN_TRIES = 4


cdef inline bint gives_way(const Avoidance* avoidance) noexcept nogil:
    return avoidance.manoeuvre > DETOUR


cdef inline bint is_on_path(const Avoidance* avoidance) noexcept nogil:
    """Whether it walks `Body.detour`."""
    return avoidance.manoeuvre != NO_MANOEUVRE and avoidance.manoeuvre != WAIT


cdef inline void take_post(Avoidance* avoidance, Point position) noexcept nogil:
    avoidance.post, avoidance.tries = position, RETURN_TRIES
    avoidance.still = avoidance.letting_pass = 0


cdef inline void keep_manoeuvre(Avoidance* avoidance, const Avoidance* before) noexcept nogil:
    avoidance.manoeuvre, avoidance.rank, avoidance.impeded = before.manoeuvre, before.rank, before.impeded


cdef inline void forget_goal(Avoidance* avoidance) noexcept nogil:
    avoidance.settled, avoidance.gathering, avoidance.manoeuvre = False, ALONE, NO_MANOEUVRE
    avoidance.until_swerve = 0
    avoidance.impeded = avoidance.until_look = avoidance.until_search = avoidance.search_pause = 0
    avoidance.searching, avoidance.walled_off, avoidance.offset = False, False, Point(0, 0)


cdef inline void forget_order(Avoidance* avoidance, Point position, bint at_end) noexcept nogil:
    """One who has come to the end of its way stays part of the throng there."""
    forget_goal(avoidance)
    take_post(avoidance, position)
    avoidance.waited = avoidance.rank = avoidance.nudging = 0
    avoidance.pace = 1
    if at_end:
        avoidance.gathering = GATHERED
