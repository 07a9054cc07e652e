# Who goes first where there is no room for both: priority inheritance with backtracking, off any grid.
#
# The lower in rank finds the nearest refuge off the way of the higher, and takes that one's rank with it, so
# that all whom it meets give way in turn. If it has no refuge, as in a dead end, it takes the higher rank, and
# the other backs out instead, as far as a place where they can pass. So the highest always gets on. Rank grows
# with waiting, so nobody starves, and is shared along a file that goes one way, so that traffic passes in batches.

cimport cython

from pathfind.agents.body._avoidance cimport RETREAT
from pathfind.agents.body._body cimport Body, is_going_somewhere
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._leaders cimport defers_to, follows
from pathfind.agents.crowd._neighbours cimport Disc, Neighbours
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
