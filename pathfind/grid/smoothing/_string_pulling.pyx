"""String pulling: drops the points of a path that a straight line can skip at no more cost."""

from libc.math cimport INFINITY

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release
from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance
from pathfind.core._read cimport read_point

from pathfind.core.errors import InvalidTypeError


cdef struct Polyline:
    const Waypoint* waypoints
    SegmentCost cost_of
    void* context


cdef inline double shortcut(const Polyline* line, int32_t a, int32_t b) except -1 nogil:
    """The cost of going straight from one waypoint to a later one; inf if that is blocked or dearer."""
    cdef double along = line.waypoints[b].paid - line.waypoints[a].paid, cost
    if b - a == 1:
        return along
    cost = line.cost_of(line.context, line.waypoints[a].point, line.waypoints[b].point)
    return cost if cost <= along + ROUNDING * line.waypoints[b].paid else INFINITY


cdef int32_t farthest(const Polyline* line, int32_t anchor, int32_t bound) except -1 nogil:
    """A distant waypoint that has a shortcut with the anchor, looking towards `bound` in growing strides."""
    cdef int32_t way = 1 if bound > anchor else -1, good = 1, bad = (bound - anchor) * way + 1, trial, other
    cdef bint galloping = True
    while bad - good > 1:
        trial = min(4 * good + 4, bad - 1) if galloping else (good + bad) >> 1
        other = anchor + way * trial
        if shortcut(line, min(anchor, other), max(anchor, other)) < INFINITY:
            good = trial
        else:
            bad, galloping = trial, False
    return anchor + way * good


cdef int32_t tightened(const Polyline* line, int32_t before, int32_t bend, int32_t after) except -1 nogil:
    """The farthest waypoint in sight lies past the corner that hides the rest. Slide the bend back to it."""
    cdef int32_t best = bend, waypoint
    cdef double least = INFINITY, length
    cdef Point a = line.waypoints[before].point, b = line.waypoints[after].point
    for waypoint in range(min(farthest(line, after, before + 1), bend), bend + 1):
        length = distance(a, line.waypoints[waypoint].point) + distance(line.waypoints[waypoint].point, b)
        if length < least:
            best, least = waypoint, length
    if best == bend:
        return bend
    length = shortcut(line, before, best) + shortcut(line, best, after)
    if length < INFINITY and length < shortcut(line, before, bend) + shortcut(line, bend, after):
        return best
    return bend


cdef int bend_is_needless(const Polyline* line, int32_t before, int32_t bend, int32_t after) except -1 nogil:
    cdef double direct = shortcut(line, before, after)
    return direct < INFINITY and direct * (1 - ROUNDING) <= shortcut(line, before, bend) + shortcut(line, bend, after)


cdef Py_ssize_t pull_string(
    const Waypoint* waypoints, int32_t count, SegmentCost cost_of, void* context, int32_t* kept
) except -1 nogil:
    """Write the indices of the waypoints to keep, both ends included, and return how many there are."""
    cdef Polyline line = Polyline(waypoints, cost_of, context)
    cdef Py_ssize_t size = 1
    cdef int32_t waypoint
    kept[0] = 0
    while kept[size - 1] < count - 1:
        waypoint = farthest(&line, kept[size - 1], count - 1)
        while size > 1 and bend_is_needless(&line, kept[size - 2], kept[size - 1], waypoint):
            size -= 1
        if size > 1:
            kept[size - 1] = tightened(&line, kept[size - 2], kept[size - 1], waypoint)
        kept[size] = waypoint
        size += 1
    return size


cdef double ask_caller(void* context, Point a, Point b) except -1 nogil:
    with gil:
        is_blocked, originals = <tuple>context
        return INFINITY if is_blocked(originals[a.x, a.y], originals[b.x, b.y]) else distance(a, b)


def smooth_path(points, is_blocked):
    """Drop every point that a straight segment can skip, and return the rest as a Path.

    `is_blocked(a, b)` says whether the segment between two of the points is blocked. Both ends stay, and so
    do the status of a Path and its `jumps`. The result's cost is its length.
    """
    if not callable(is_blocked):
        raise InvalidTypeError("is_blocked must be a function of two points.")
    cdef Path path = points if isinstance(points, Path) else Path(points)
    cdef list items = list(path), result = [], jumps = []
    cdef tuple context = (is_blocked, {item: item for item in items})
    cdef Py_ssize_t i, first = 0, size
    cdef Waypoint* waypoints = <Waypoint*>allocate_zeroed(len(items) + 1, sizeof(Waypoint) + sizeof(int32_t))
    if waypoints == NULL:
        out_of_memory()
    cdef int32_t* kept = <int32_t*>(waypoints + len(items))
    try:
        for i in range(len(items)):
            read_point(items[i], "A path's point", &waypoints[i].point)
            waypoints[i].paid = waypoints[i - 1].paid + distance(waypoints[i - 1].point, waypoints[i].point) if i else 0
        for stop in (*path.jumps, len(items)) if items else ():
            if stop - first > 2 and not is_blocked(items[first], items[stop - 1]):
                result += [items[first], items[stop - 1]]
            else:
                size = pull_string(waypoints + first, stop - first, ask_caller, <void*>context, kept)
                result += [items[first + kept[i]] for i in range(size)]
            jumps.append(len(result))
            first = stop
    finally:
        release(waypoints)
    return Path(result, path.status, None, None, path.expanded, jumps, path.route.of_cells)
