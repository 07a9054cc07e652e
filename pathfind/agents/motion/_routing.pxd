from pathfind.agents.body._body cimport Body
from pathfind.agents.body._corridor cimport ROUTE, STRAIGHT
from pathfind.agents.body._replanning cimport CURRENT, ROUTINE, check_is_due
from pathfind.core._path cimport Path
from pathfind.core._plane cimport same
from pathfind.core._read cimport Point


cdef class Routing:
    cdef double now
    cdef list requests

    cdef int check_way(self, Body body) except -1
    cdef int check_footing(self, Body body) except -1
    cdef int check_edits(self, Body body) except -1
    cdef int give_up_way(self, Body body, bint leg_is_open) except -1
    cdef int request_search(self, Body body) except -1
    cdef int take_first_leg(self, Body body, Path leg) except -1
    cdef int take_any_leg(self, Body body) except -1
    cdef bint take_route(self, Body body, Path route, Point start, Point goal) except -1


cdef inline bint needs_check(Body body, double now) noexcept:
    """Whether a check of the way is due, and could change anything."""
    if not check_is_due(&body.replanning, now):
        return False
    if body.replanning.urgency != ROUTINE or not same(body.order.goal, body.corridor.goal):
        return True
    if body.corridor.source == STRAIGHT:
        return body.traits.steered and not body.map.uniform
    return body.corridor.source != ROUTE or body.traits.steered or body.replanning.plan != CURRENT
