"""The funnel: the shortest way through a row of portals, in one pass that keeps a chain for each side."""

from libc.math cimport fabs
from libc.string cimport memset

from pathfind.core._memory cimport release
from pathfind.core._path cimport Route, path_from, route_add_point, route_free
from pathfind.core._plane cimport along, cross, distance, dot, minus, same
from pathfind.core._read cimport read_point
from pathfind.mesh.search._scratch cimport add_point
from pathfind.mesh.storage._surface cimport epsilon_for, l1_norm, turn

cdef double LEAST_OVERLAP = 1e-9  # as a share of two portals' lengths; with less, they only touch


cdef struct Chain:
    # One side of the funnel, after the apex. It reuses the slots of that side's points that are done with.
    Point* slots  # every other one
    Py_ssize_t first, stop
    double side  # 1 on the left, -1 on the right


cdef int extend(Chain* own, Chain* other, Point point, Points* path) except -1 nogil:
    cdef Point apex = path.items[path.count - 1], before
    while own.stop > own.first:
        before = own.slots[own.stop - 4] if own.stop - own.first > 2 else apex
        if own.side * turn(before, own.slots[own.stop - 2], point) > 0:
            break
        own.stop -= 2
    if own.stop == own.first:
        while other.stop > other.first and own.side * turn(apex, other.slots[other.first], point) < 0:
            apex = other.slots[other.first]
            other.first += 2
            add_point(path, apex)
        if same(point, apex):
            return 0
    own.slots[own.stop] = point
    own.stop += 2
    return 0


cdef int pull_string(Point start, Point goal, Points* portals, Points* path) except -1 nogil:
    """Write the way through portals, given as left end then right end, which are used up."""
    cdef Py_ssize_t i
    add_point(portals, goal)
    cdef Chain left = Chain(portals.items, 0, 0, 1), right = Chain(portals.items + 1, 0, 0, -1)
    path.count = 0
    add_point(path, start)
    for i in range(portals.count):
        if i % 2 == 0:
            extend(&left, &right, portals.items[i], path)
        else:
            extend(&right, &left, portals.items[i], path)
    for i in range(left.first, left.stop, 2):
        add_point(path, left.slots[i])
    return 0


cdef inline bint is_between(Point before, Point point, Point after, double epsilon) noexcept nogil:
    cdef Point way = minus(after, before), offset = minus(point, before)
    return fabs(cross(way, offset)) <= epsilon * l1_norm(way) and 0 < dot(way, offset) < dot(way, way)


cdef void straighten(Points* path, double epsilon) noexcept nogil:
    """Drop repeated points, and those at which the path does not bend. The ends stay as they are."""
    cdef Py_ssize_t kept = 1, i
    cdef Point* points = path.items
    for i in range(1, path.count):
        if same(points[i], points[kept - 1]):
            continue
        if i < path.count - 1 and l1_norm(minus(points[i], points[kept - 1])) <= epsilon:
            continue
        while kept > 1 and (
            l1_norm(minus(points[i], points[kept - 1])) <= epsilon
            or is_between(points[kept - 2], points[kept - 1], points[i], epsilon)
        ):
            kept -= 1
        points[kept] = points[i]
        kept += 1
    path.count = kept


cdef inline double side_of(const Point* portal, Point point, double epsilon) noexcept:
    """Positive if a point is ahead of a portal whose left end comes first; 0 if it is in line with it."""
    cdef double side = turn(portal[0], portal[1], point)
    return side if fabs(side) > epsilon * l1_norm(minus(portal[1], portal[0])) else 0


cdef inline Point middle(const Point* portal) noexcept:
    return along(portal[0], minus(portal[1], portal[0]), 0.5)


cdef inline bint overlap(const Point* first, const Point* second) noexcept:
    """Whether two portals that are in one line share more than a point."""
    return 2 * distance(middle(first), middle(second)) < (1 - LEAST_OVERLAP) * (
        distance(first[0], first[1]) + distance(second[0], second[1])
    )


cdef inline void swap_ends(Point* portal) noexcept:
    portal[0], portal[1] = portal[1], portal[0]


cdef inline void face_like(Point* portal, const Point* known) noexcept:
    """Two portals in one line are the same way through, or else the way in and out of one polygon."""
    if (dot(minus(portal[1], portal[0]), minus(known[1], known[0])) > 0) != overlap(portal, known):
        swap_ends(portal)


cdef void put_left_ends_first(Point start, Point goal, Point* ends, Py_ssize_t count, double epsilon) noexcept:
    """What comes before a portal is behind it. A run of portals in one line is settled from either end."""
    cdef Py_ssize_t first = 0, last, i
    cdef double side
    while first < count:
        last = first
        while (
            last + 2 < count
            and not same(ends[last], ends[last + 1])
            and not same(ends[last + 2], ends[last + 3])
            and side_of(&ends[last], ends[last + 2], epsilon) == 0
            and side_of(&ends[last], ends[last + 3], epsilon) == 0
        ):
            last += 2
        side = side_of(&ends[first], middle(&ends[first - 2]) if first else start, epsilon)
        if side != 0:
            if side > 0:
                swap_ends(&ends[first])
            for i in range(first + 2, last + 2, 2):
                face_like(&ends[i], &ends[i - 2])
        else:
            if side_of(&ends[last], middle(&ends[last + 2]) if last + 2 < count else goal, epsilon) < 0:
                swap_ends(&ends[last])
            for i in range(last - 2, first - 2, -2):
                face_like(&ends[i], &ends[i + 2])
        first = last + 2


def path_through(start, goal, const double[:, ::1] ends):
    """The funnel's Path. `ends` has two rows for each portal, in either order."""
    cdef Point source, target
    cdef Points portals = Points(NULL, 0, 0), path = Points(NULL, 0, 0)
    cdef Route route
    cdef Py_ssize_t i
    read_point(start, "start", &source)
    read_point(goal, "goal", &target)
    cdef double extent = max(l1_norm(source), l1_norm(target))
    memset(&route, 0, sizeof(Route))
    try:
        for i in range(ends.shape[0]):
            add_point(&portals, Point(ends[i, 0], ends[i, 1]))
            extent = max(extent, l1_norm(portals.items[i]))
        put_left_ends_first(source, target, portals.items, portals.count, epsilon_for(extent))
        pull_string(source, target, &portals, &path)
        straighten(&path, epsilon_for(extent))
        for i in range(path.count):
            route_add_point(&route, path.items[i].x, path.items[i].y)
            route.length += distance(path.items[i], path.items[max(i - 1, 0)])
        route.cost = route.length
        return path_from(&route)
    finally:
        release(portals.items)
        release(path.items)
        route_free(&route)
