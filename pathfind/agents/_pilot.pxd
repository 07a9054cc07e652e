cimport cython

from pathfind.agents._body cimport ROUTE, STRAIGHT, Body
from pathfind.agents._mover cimport Mover
from pathfind.core._path cimport Path
from pathfind.core._plane cimport same
from pathfind.core._read cimport Point


@cython.final
cdef class Pilot:
    cdef double now
    cdef list requests

    cdef int look(self, Mover mover) except -1
    cdef int find_footing(self, Mover mover) except -1
    cdef int ask(self, Mover mover) except -1
    cdef int take(self, Mover mover, Path route, Point start, Point goal) except -1
    cdef int recheck(self, Mover mover) except -1


cdef void aim_at(Mover mover, Py_ssize_t index) noexcept


cdef inline bint has_news(Mover mover) noexcept:
    """Whether a look could change anything. A `next_look` of 0 insists on one."""
    cdef Body* body = &mover.body
    if body.next_look == 0 or body.doubtful or not same(body.goal, body.planned):
        return True
    if body.leg == STRAIGHT:
        return body.steered and not mover.ground.even
    return body.leg != ROUTE or body.steered or body.outdated
