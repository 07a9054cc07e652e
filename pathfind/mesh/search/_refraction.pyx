"""Slides the points where a way crosses a border to where Snell's law puts them, and drops needless bends.

A change is kept only if the way stays clear and its true cost falls.
"""

from libc.math cimport INFINITY

from pathfind.core._plane cimport along, distance, dot, minus, unit
from pathfind.core._read cimport Point
from pathfind.mesh.search._scratch cimport Bend
from pathfind.mesh.storage._costs cimport cost_beside
from pathfind.mesh.storage._locate cimport Location, cost_of_walk
from pathfind.mesh.storage._surface cimport NONE, Edge, Surface, end_of, origin_of


cdef enum:
    MOST_PASSES = 8
    BISECTIONS = 24
    SHORTER_TRIES = 3

cdef double LEAST_GAIN = 2e-4  # of the way's cost, for another pass to be worth its time


cdef inline double leg_cost(const Surface* surface, const Bend* origin, Bend* end) noexcept nogil:
    """Infinite if a wall is in the way. Otherwise it finds the end's polygon."""
    cdef Location location = Location(origin.at, origin.polygon)
    cdef double cost = cost_of_walk(surface, &location, end.at)
    if cost < INFINITY:
        end.polygon = location.polygon
    return cost


cdef Point snell_point(const Surface* surface, int edge, Point before, Point after) noexcept nogil:
    """The cheapest place at which to cross an edge's line into its polygon."""
    cdef const Edge* entry = &surface.edges[edge]
    cdef Point begin = origin_of(entry), way = unit(minus(end_of(surface, entry), begin)), at
    cdef double first = dot(minus(before, begin), way), second = dot(minus(after, begin), way), middle
    cdef double near = cost_beside(surface, entry.twin), far = cost_beside(surface, edge), low = 0, high = 1
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        at = along(begin, way, first + middle * (second - first))
        if near * middle * distance(at, after) < far * (1 - middle) * distance(at, before):
            low = middle
        else:
            high = middle
    return along(begin, way, first + (low + high) / 2 * (second - first))


cdef double slide(const Surface* surface, Bend* bend) noexcept nogil:
    """Returns the gain. If the best place is hidden or off the border, it tries places part of the way there."""
    cdef Point move = minus(snell_point(surface, bend.border, (bend - 1).at, (bend + 1).at), bend.at)
    cdef Bend moved = bend[0], after = (bend + 1)[0]
    cdef double share = 1, gain
    for _ in range(SHORTER_TRIES + 1):
        moved.at = along(bend.at, move, share)
        moved.cost = leg_cost(surface, bend - 1, &moved)
        after.cost = leg_cost(surface, &moved, &after) if moved.cost < INFINITY else INFINITY
        gain = bend.cost + (bend + 1).cost - moved.cost - after.cost
        if gain > 0:
            bend[0], (bend + 1).cost = moved, after.cost
            return gain
        if gain > -1e-9 * bend.cost:
            break
        share /= 2
    return 0


cdef double refract(CostSurface costs, Scratch scratch) noexcept nogil:
    cdef Bend* bends = scratch.bends
    cdef Py_ssize_t i, kept
    cdef double total = 0, gain, saved, slid
    cdef Bend after
    for i in range(1, scratch.bend_count):
        total += bends[i].cost
    for _ in range(MOST_PASSES):
        gain, kept = 0, 1
        for i in range(1, scratch.bend_count - 1):
            bends[kept], after = bends[i], bends[i + 1]
            if max(bends[kept - 1].border, bends[kept].border, after.border) != NONE:
                saved = bends[kept].cost + after.cost - leg_cost(costs.open, &bends[kept - 1], &after)
                if bends[kept].border != NONE:
                    bends[kept + 1] = bends[i + 1]
                    slid = slide(costs.open, &bends[kept])
                    gain, saved, bends[i + 1].cost = gain + slid, saved - slid, bends[kept + 1].cost
                # Without a crossing, the way could not bend there in a later pass.
                if saved >= 0 and (bends[kept].border == NONE or saved > 1e-9 * after.cost):
                    bends[i + 1].cost += bends[kept].cost - saved
                    gain += saved
                    continue
            kept += 1
        bends[kept], scratch.bend_count = bends[scratch.bend_count - 1], kept + 1
        scratch.expanded += 4 * kept
        total -= gain
        if gain < LEAST_GAIN * total:
            break
    return total
