# How those who share a goal settle round it.
#
# Each of a pack that sees the goal heads for its own part of the disc that they will fill, so the first go on
# to the far side. One settles when it is inside that disc and rests against the throng, or can get no nearer.
# While more are coming, those who have gathered shift together to keep the throng centred on the goal. Round
# a target, that makes the first chasers slide to its far side and leave the near side free.

cimport cython

from pathfind.agents.body._avoidance cimport ALONE, GATHERED, NO_MANOEUVRE
from pathfind.agents.crowd._neighbours cimport MOVER, Disc, Neighbours
from pathfind.core._plane cimport squared_distance
from pathfind.core._read cimport Point


cdef struct Mass:
    Point moment  # about the throng's centre
    double area  # the sum of squared radii


cdef struct Throng:
    Point centre
    double nearest  # the distance of its nearest member from the centre
    double area  # of all who have this goal in sight; 0 for a free slot
    Mass pack  # those of them who are not far behind the nearest
    Mass members  # those who touch it
    int coming  # of the pack, those who still move
    bint round_target  # some are after a thing at its centre, which may itself have come to rest there


cdef struct Touch:  # what one disc has seen of its throng in this step
    int supports  # members that it touches, and that are nearer to the centre
    bint gathered  # one of those has gathered
    bint covered  # it touches a stranger who stands on its goal


@cython.final
cdef class Throngs:
    cdef Neighbours neighbours
    cdef Throng* table
    cdef Throng** throng_of  # by disc, or NULL
    cdef Py_ssize_t capacities[2]
    cdef Py_ssize_t mask

    cdef int measure(self) except -1
    cdef int update(self, Py_ssize_t index, const Touch* touch) except -1


cdef inline bint share_goal(const Disc* a, const Disc* b) noexcept nogil:
    cdef double least = min(a.radius, b.radius)
    return squared_distance(a.own.centre, b.own.centre) < least * least


cdef inline bint in_throng_of(const Disc* other, const Disc* disc) noexcept nogil:
    return other.own.gathering != ALONE and share_goal(other, disc)


cdef inline void note_member(Touch* touch, const Disc* disc, const Disc* other, Point at, Point place) noexcept nogil:
    if squared_distance(place, disc.own.centre) < squared_distance(at, disc.own.centre):
        touch.supports += 1
        touch.gathered |= other.own.gathering == GATHERED


cdef inline bint covers_goal(const Disc* other, Point place, const Disc* disc) noexcept nogil:
    cdef double touch = (disc.radius + other.radius) * (1 - 1e-6)
    return other.role != MOVER and other.own.manoeuvre == NO_MANOEUVRE and (
        squared_distance(place, disc.own.centre) < touch * touch
    )
