"""Views: the corners that see each large polygon, and in which directions, so that a query need not look round.

Most ends lie in a few large polygons, while most views fall on small ones. So only those polygons keep theirs
which have the most area for each view.
"""

cimport cython
from libc.math cimport copysign, fabs
from libc.stdint cimport int16_t

from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport minus, norm
from pathfind.mesh.search._scratch cimport AccessNode, Cone
from pathfind.mesh.storage._locate cimport Location, in_sight
from pathfind.mesh.storage._surface cimport NONE, Polygon, end_of, l1_norm, origin_of, turn

import numpy as np

cdef enum:
    QUARTER = 1 << 14  # of a full turn, in bearings
    MARGIN = 1  # bearings by which a view is widened on each side
    ANY_ARRIVAL = -2


cdef Views new_views(const Surface* surface, const Point* places, Py_ssize_t corner_count):
    """Note the arrivals, `count_cones` for every label, `choose_polygons`, and `add_cones` for every label."""
    cdef Views views = Views.__new__(Views)
    cdef Py_ssize_t label
    views.surface, views.places, views.corner_count = surface, places, corner_count
    views.arrivals = <int32_t*>zeroed(2 * corner_count, sizeof(int32_t))
    for label in range(2 * corner_count):
        views.arrivals[label] = NONE
    views.firsts = <int32_t*>zeroed(surface.polygon_count, sizeof(int32_t))
    views.counts = <int32_t*>zeroed(surface.polygon_count, sizeof(int32_t))
    return views


cdef inline uint16_t bearing_of(Point direction) noexcept nogil:
    """A number that grows with a direction's angle, though not evenly, and wraps round with it."""
    cdef double rise = direction.y / (l1_norm(direction) + 1e-300)
    return <uint16_t><int>(QUARTER * (2 - copysign(1 - rise, direction.x)))


cdef inline bint is_too_short(Views views, Point direction) noexcept nogil:
    """Whether rounding could change its bearing by more than the margin."""
    return l1_norm(direction) < 8 * QUARTER * views.surface.epsilon


cdef inline bint may_bend(Views views, int32_t label, uint16_t bearing, int margin) noexcept nogil:
    """Whether the way from some hub of a label is taut if it leaves the corner on a bearing."""
    cdef int32_t arrival = views.arrivals[label]
    cdef int bend = <int16_t>(bearing - arrival)
    return (arrival == ANY_ARRIVAL) | (arrival != NONE) & ((bend if label & 1 else -bend) >= -margin)


cdef double area_of(const Surface* surface, Polygon polygon) noexcept:
    cdef double area = 0
    cdef Point apex = origin_of(&surface.edges[polygon.first])
    cdef int32_t edge
    for edge in range(polygon.first + 1, polygon.first + polygon.count):
        area += turn(apex, origin_of(&surface.edges[edge]), end_of(surface, &surface.edges[edge]))
    return fabs(area) / 2


@cython.final
cdef class Views:
    def __dealloc__(self):
        release(self.items)
        release(self.firsts)
        release(self.counts)
        release(self.arrivals)

    cdef void note_arrival(self, int32_t label, Point direction) noexcept nogil:
        """Note the direction in which the way from one of a label's hubs comes to its corner."""
        if is_too_short(self, direction):
            self.arrivals[label] = ANY_ARRIVAL
        elif not may_bend(self, label, bearing_of(direction), 0):
            self.arrivals[label] = bearing_of(direction)

    cdef int count_cones(self, Scratch scratch) except -1 nogil:
        cdef Cone cone
        for cone in scratch.cones[:scratch.cone_count]:
            self.counts[self.surface.edges[cone.edge].polygon] += 1
        return 0

    cdef int choose_polygons(self, Py_ssize_t most) except -1:
        """Make room for at most so many views."""
        cdef Py_ssize_t polygon, total = 0
        cdef double[::1] worth = np.zeros(self.surface.polygon_count)
        for polygon in range(self.surface.polygon_count):
            if self.counts[polygon]:
                worth[polygon] = area_of(self.surface, self.surface.polygons[polygon]) / self.counts[polygon]
        cdef Py_ssize_t[::1] order = np.argsort(np.negative(worth), kind="stable")
        for polygon in order:
            self.firsts[polygon] = NONE
            if total + self.counts[polygon] <= most:
                self.firsts[polygon] = <int32_t>total
                total += self.counts[polygon]
            self.counts[polygon] = 0
        self.items = <View*>zeroed(total, sizeof(View))
        return 0

    cdef int add_cones(self, Scratch scratch, int32_t label) except -1 nogil:
        cdef Cone cone
        cdef int32_t polygon
        cdef uint16_t first
        for cone in scratch.cones[:scratch.cone_count]:
            polygon = self.surface.edges[cone.edge].polygon
            if self.firsts[polygon] != NONE:
                first = bearing_of(cone.right) - MARGIN
                self.items[self.firsts[polygon] + self.counts[polygon]] = View(
                    label, first, <uint16_t>(bearing_of(cone.left) + MARGIN - first)
                )
                self.counts[polygon] += 1
        return 0

    cdef bint add_access_nodes(self, Scratch scratch, const Endpoint* end) except -1 nogil:
        """Add the corners at which a path from an end could first bend. False if its views are not kept."""
        cdef int32_t polygon
        for polygon in end.polygons[:end.count]:
            if self.firsts[polygon] == NONE:
                return False
        for polygon in end.polygons[:end.count]:
            add_seen(self, scratch, Location(end.at, polygon))
        return True


cdef int add_seen(Views views, Scratch scratch, Location end) except -1 nogil:
    """Where rounding could decide whether a view holds the end, walk to its corner to find out."""
    cdef const View* items = views.items + views.firsts[end.polygon]
    cdef Py_ssize_t i, count = views.counts[end.polygon], found = 0
    cdef bint is_near, needs_hubs
    cdef uint16_t offset
    cdef Point ray
    cdef View view
    reserve(&scratch.access, &scratch.access_capacity, scratch.access_count + count, sizeof(AccessNode))
    cdef AccessNode* access = scratch.access + scratch.access_count
    for i in range(count):  # with no branches, as they could not be predicted
        ray = minus(end.at, views.places[items[i].label >> 1])
        access[found].label = <int32_t>i
        found += (<uint16_t>(bearing_of(ray) - items[i].first) <= items[i].span) | is_too_short(views, ray)
    for i in range(found):
        view = items[access[i].label]
        ray = minus(end.at, views.places[view.label >> 1])
        offset, is_near = bearing_of(ray) - view.first, is_too_short(views, ray)
        if (2 * MARGIN < offset < view.span - 2 * MARGIN and not is_near) or (
            l1_norm(ray) > views.surface.epsilon and in_sight(views.surface, end, views.places[view.label >> 1])
        ):
            needs_hubs = is_near | may_bend(views, view.label, view.first + offset, 2 * MARGIN)
            scratch.access[scratch.access_count] = AccessNode(
                norm(ray), view.label if needs_hubs else <int32_t>(2 * views.corner_count) + (view.label >> 1)
            )
            scratch.access_count += 1
    return 0
