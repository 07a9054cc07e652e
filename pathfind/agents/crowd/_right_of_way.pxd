# Who goes first where there is no room for both: priority inheritance with backtracking, off any grid.
#
# The lower in rank finds the nearest refuge off the way of the higher, and takes that one's rank with it, so
# that all whom it meets give way in turn. If it has no refuge, as in a dead end, it takes the higher rank, and
# the other backs out instead. So the highest always gets on. Rank grows with waiting, so nobody starves, and
# is shared along a file that goes one way, so that traffic passes in batches.

cimport cython

from pathfind.agents.body._avoidance cimport ESCAPE, RETREAT
from pathfind.agents.body._body cimport Body, is_going_somewhere
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._neighbours cimport Disc, Neighbours, is_after
from pathfind.agents.crowd._refuges cimport Refuges
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._read cimport Point


cdef extern from *:
    const double RANK_STEP "1e-3"  # by which a rank falls as it is handed on
    # Ranks are in seconds of waiting. A heavy body starts ahead, and those who go nowhere come last.
    const double MASS_RANK "10.0"
    const double IDLE_RANK "(-1e5)"
    # The winner's lead keeps a contest from being reopened at once, and is not given to one who has waited that
    # much less than the loser.
    const double LEAD "5.0"
    const double MOST_LEAD "30.0"
    const double MOST_SHARED "60.0"  # how far above its own a file may raise the rank of a member


cdef enum:
    LONGEST_LINE = 8  # of followers; there must be a limit, as they may chase each other in a ring


@cython.final
cdef class RightOfWay:
    cdef Neighbours neighbours
    cdef Refuges refuges

    cdef int settle(self, Body body, Body other, bint other_moves, MapLock lock) except -1
    cdef int review(self, Body body, bint may_search, MapLock lock) except -1


cdef bint is_confined(Body body, Point way, double touch) except -1


cdef inline double own_rank(Body body) noexcept:
    cdef double mass = body.traits.mass
    if not is_going_somewhere(body):
        return IDLE_RANK / (1 + (body.order.kind != NO_ORDER)) + body.avoidance.waited
    return body.avoidance.waited + (0 if mass == 1 else MASS_RANK * (mass - 1) / (mass + 1))


cdef inline Body root_of(Body body):
    """The one for whom it clears the way, or else itself."""
    return body.superior if body.avoidance.manoeuvre == RETREAT else body


cdef inline bint is_led_by(Body body, Body leader) noexcept:
    """Whether it is after the other, perhaps in a line, and the other is not after it."""
    if body is leader or is_after(leader, <void*>body):
        return False
    for _ in range(LONGEST_LINE):
        if body.target is None or not isinstance(body.target.member, Body):
            return False
        body = <Body>body.target.member
        if body is leader:
            return True
    return False


cdef inline bint follows(Body body, Body leader) noexcept:
    """A leader who is going somewhere would wait in vain for it to pass."""
    return body.avoidance.manoeuvre != ESCAPE and is_going_somewhere(leader) and is_led_by(body, leader)


cdef inline bint defers_to(Body body, Body other) noexcept:
    """Whatever their ranks: to its leader, to one who cannot be pushed, and if it only roams, to one who does not."""
    if body.avoidance.manoeuvre == ESCAPE:
        return follows(body.superior, other)
    return not follows(other, body) and (
        follows(body, other) or body.traits.pushable > other.traits.pushable
        or (body.order.roams and not other.order.roams and is_going_somewhere(other))
    )


cdef inline bint outranks(Body a, Body b) noexcept:
    cdef Body root_a = root_of(a), root_b = root_of(b)
    cdef int lead = follows(b, a) - follows(a, b) if root_a is root_b else (
        defers_to(root_b, root_a) - defers_to(root_a, root_b)
    )
    return lead > 0 if lead else a.avoidance.rank > b.avoidance.rank


cdef inline void keep_lead(Body winner, double loser_rank) noexcept:
    winner.avoidance.rank = max(winner.avoidance.rank, min(loser_rank + LEAD, own_rank(winner) + MOST_LEAD))


cdef inline void share_rank(const Disc* disc, const Disc* other) noexcept:
    if other.own.rank - RANK_STEP > disc.own.rank:
        disc.own.rank = max(disc.own.rank, min(other.own.rank - RANK_STEP, own_rank(<Body>disc.body) + MOST_SHARED))
