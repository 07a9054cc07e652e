# How chasers take the places round their target.
#
# Nobody pushes inwards, which would shove the target. While the ring of those in range has room, they slide away
# from the nearest who is still coming, and so open a gap in front of that one. In a passage, they move up instead.
# The rest wait their turn, and search for a free place that they could walk round to.

from libc.math cimport INFINITY

from pathfind.agents.body._avoidance cimport GATHERED, WAITING, Avoidance
from pathfind.agents.body._body cimport Body
from pathfind.agents.body._order cimport CHASE
from pathfind.agents.crowd._leaders cimport is_led_by
from pathfind.agents.crowd._neighbours cimport Disc
from pathfind.core._plane cimport squared_distance
from pathfind.core._read cimport Point


cdef extern from *:
    const double SHARED_ROOM "12.0"  # radii between two targets, within which their chasers form one queue


cdef struct Ring:
    double reach  # the shortest of its chasers', from their edges
    double angle  # taken up by those in range who have about that reach
    double outermost  # how far from the target those in range extend
    Point next_in  # from the target to the chaser for whom they make room, or zero


cdef struct Touch:  # what one disc has seen of its throng in this step
    int supports  # members that it touches, and that are nearer to the centre or keep it off that
    int pressed  # those of them that it touches closely, so that no trembling takes them away
    int aside  # the side on which to pass a member that is dead ahead, or 0
    bint gathered  # one of those has gathered
    bint covered  # it touches a stranger who stands on its goal


cdef void take_place(Ring* ring, const Disc* disc, double apart) noexcept
cdef void call_next_in(Ring* ring, const Disc* disc, Point offset) noexcept
cdef void update_chaser(const Disc* disc, const Touch* touch, double apart, bint outlying) noexcept


cdef inline double reach_of(const Disc* disc) noexcept:
    return (<Body>disc.body).order.range - disc.radius if (<Body>disc.body).order.kind == CHASE else INFINITY


cdef inline bint is_in_range(const Disc* disc) noexcept:
    return (<Body>disc.body).order.kind == CHASE and (
        disc.own.gathering == GATHERED or (disc.own.gathering == WAITING and disc.own.settled)
    )


cdef inline bint waits_behind(Body body, Body other, bint other_moves) noexcept:
    """A chaser evicts neither the head of its line, nor one who has a place at a target beside its own."""
    cdef double reach = SHARED_ROOM * body.traits.radius
    if body.order.kind != CHASE:
        return False
    if other.order.kind != CHASE:
        return not other_moves and is_led_by(body, other)
    return other.avoidance.gathering >= GATHERED and (
        squared_distance(body.order.goal, other.order.goal) < reach * reach or is_led_by(body, other)
    )


cdef inline void wait_its_turn(Avoidance* own, int supports) noexcept:
    own.gathering, own.supports, own.post, own.until_search = WAITING, supports, own.centre, 0
