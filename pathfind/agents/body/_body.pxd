cimport cython
from libc.stdint cimport uint64_t

from pathfind.agents.body._avoidance cimport Avoidance
from pathfind.agents.body._corridor cimport ROUTE, Corridor
from pathfind.agents.body._motion cimport Motion
from pathfind.agents.body._order cimport FOLLOW, Kind, Order
from pathfind.agents.body._replanning cimport Replanning
from pathfind.agents.body._target cimport Target
from pathfind.agents.body._traits cimport Traits
from pathfind.agents.maps._map cimport Map
from pathfind.core._path cimport Path
from pathfind.core._read cimport Point


@cython.final
cdef class Body:
    cdef readonly Map map
    cdef readonly Target target
    cdef Traits traits
    cdef Motion motion
    cdef Order order
    cdef Corridor corridor
    cdef Replanning replanning
    cdef Avoidance avoidance
    cdef Path route  # what the last search found, or None
    cdef Path stops  # the points of `follow`, or None
    cdef uint64_t random  # a stream of its own, so that what others draw does not affect it
    cdef readonly object owner
    cdef public object system, handle, listeners

    cdef void begin(self, Kind kind, Map map, Point goal, int stop) noexcept


cdef inline bint has_next_stop(Body body) noexcept:
    return body.order.kind == FOLLOW and (0 if body.order.loop else body.order.stop) + 1 < body.stops.route.count


cdef inline bint has_next_waypoint(Body body) noexcept:
    return body.corridor.source == ROUTE and body.corridor.index + 1 < body.route.route.count
