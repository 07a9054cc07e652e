"""Views: the corners that see each large polygon, and in which directions, so that a query need not look round.

Most ends lie in a few large polygons, while most views fall on small ones. So only those polygons keep theirs
which have the most area for each view.
"""

cimport cython
from libc.math cimport INFINITY, copysignf, fabs, fabsf
from libc.stdint cimport int16_t

from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport minus, norm
from pathfind.mesh.search._scratch cimport AccessNode, Cone
from pathfind.mesh.storage._locate cimport Location, in_sight
from pathfind.mesh.storage._surface cimport NONE, Polygon, box_gap_squared, end_of, l1_norm, origin_of, turn

import numpy as np

cdef enum:
    QUARTER = 1 << 14  # of a full turn, in bearings
    MARGIN = 1  # bearings by which a view is widened on each side
    ANY_ARRIVAL = -2
    BATCH = 128  # views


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


cdef inline double least_ray(Views views) noexcept nogil:
    """Rounding could change the bearing of a shorter one by more than the margin."""
    return 8 * QUARTER * views.surface.epsilon


cdef inline int scaled_bearing(float x, float y) noexcept nogil:
    """A number that grows with a direction's angle, though not evenly, and wraps round with it at 16 bits.

    It is negative for a direction that is shorter than 1.
    """
    cdef float length = fabsf(x) + fabsf(y), one = 1, quarter = QUARTER
    return <int>(quarter * (one + one - copysignf(one - y / (length + <float>1e-30), x))) - (
        (length < one) << 17
    )


cdef inline uint16_t bearing_of(Point direction) noexcept nogil:
    cdef double length = l1_norm(direction) + 1e-300
    return <uint16_t>scaled_bearing(<float>(direction.x / length), <float>(direction.y / length))


cdef inline bint may_bend(Views views, int32_t label, uint16_t bearing, int margin) noexcept nogil:
    """Whether the way from some hub of a label is taut if it leaves the corner on a bearing."""
    cdef int32_t arrival = views.arrivals[label]
    cdef int bend = <int16_t>(bearing - arrival)
    return (arrival == ANY_ARRIVAL) | (arrival != NONE) & ((bend if label & 1 else -bend) >= -margin)


cdef bint may_need_hubs(Views views, int32_t label, int32_t polygon, uint16_t first, uint16_t last) noexcept nogil:
    """Whether `may_bend` holds anywhere in a cone, or the polygon is too near the corner for bearings to tell."""
    return (
        may_bend(views, label, first, 2 * MARGIN) or may_bend(views, label, last, 2 * MARGIN)
        or <uint16_t>(last - first) > QUARTER
        or box_gap_squared(&views.surface.boxes[polygon], views.places[label >> 1]) <= 4 * least_ray(views) ** 2
    )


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
        if l1_norm(direction) < least_ray(self):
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
        cdef uint16_t first, last
        for cone in scratch.cones[:scratch.cone_count]:
            polygon = self.surface.edges[cone.edge].polygon
            if self.firsts[polygon] != NONE:
                first, last = bearing_of(cone.right) - MARGIN, bearing_of(cone.left) + MARGIN
                self.items[self.firsts[polygon] + self.counts[polygon]] = View(
                    2 * label + may_need_hubs(self, label, polygon, first, last), first, <uint16_t>(last - first)
                )
                self.counts[polygon] += 1
        return 0

    cdef bint add_access_nodes(self, Scratch scratch, const Endpoint* end, const double* hub_costs) except -1 nogil:
        """Add the corners at which a path from an end could first bend. False if its views are not kept.

        Given the other end's costs to hubs, it leaves out most of the corners that could not meet that end.
        """
        cdef int32_t polygon
        for polygon in end.polygons[:end.count]:
            if self.firsts[polygon] == NONE:
                return False
        for polygon in end.polygons[:end.count]:
            add_seen(self, scratch, Location(end.at, polygon), hub_costs)
        return True


cdef int add_seen(Views views, Scratch scratch, Location end, const double* hub_costs) except -1 nogil:
    cdef const View* items = views.items + views.firsts[end.polygon]
    cdef int count = views.counts[end.polygon], size, found
    cdef View useful[BATCH]
    cdef View view
    reserve(&scratch.access, &scratch.access_capacity, scratch.access_count + count, sizeof(AccessNode))
    while count > 0:
        size = min(count, <int>BATCH)
        if hub_costs == NULL:
            add_batch(views, scratch, end, items, size)
        else:
            found = 0
            for view in items[:size]:
                useful[found] = view
                found += view.tag & 1 | (hub_costs[view.tag >> 2] < INFINITY)
            add_batch(views, scratch, end, useful, found)
        items, count = items + size, count - size
    return 0


cdef inline void add_batch(Views views, Scratch scratch, Location end, const View* items, int count) noexcept nogil:
    """It goes in passes with no branches, since those could not be predicted, and so that the bearings vectorise.

    Where rounding could decide whether a view holds the end, it walks to the corner to find out.
    """
    cdef float xs[BATCH]
    cdef float ys[BATCH]
    cdef int bearings[BATCH]
    cdef int held[BATCH]
    cdef double unit = 1 / least_ray(views)
    cdef int i, found = 0, offset
    cdef bint is_near, needs_hubs
    cdef Point ray
    cdef View view
    for i in range(count):
        ray = minus(end.at, views.places[items[i].tag >> 2])
        xs[i], ys[i] = <float>(ray.x * unit), <float>(ray.y * unit)
    for i in range(count):
        bearings[i] = scaled_bearing(xs[i], ys[i])
    for i in range(count):
        held[found] = i
        found += (<uint16_t>(bearings[i] - items[i].first) <= items[i].span) | (bearings[i] < 0)
    cdef AccessNode* access = scratch.access + scratch.access_count
    for i in held[:found]:
        view, is_near = items[i], bearings[i] < 0
        ray, offset = minus(end.at, views.places[view.tag >> 2]), <uint16_t>(bearings[i] - view.first)
        if (2 * MARGIN < offset < view.span - 2 * MARGIN and not is_near) or (
            l1_norm(ray) > views.surface.epsilon and in_sight(views.surface, end, views.places[view.tag >> 2])
        ):
            needs_hubs = view.tag & 1 and is_near | may_bend(views, view.tag >> 1, bearings[i], 2 * MARGIN)
            access[0] = AccessNode(
                norm(ray), view.tag >> 1 if needs_hubs else <int32_t>(2 * views.corner_count) + (view.tag >> 2)
            )
            access += 1
    scratch.access_count = access - scratch.access
