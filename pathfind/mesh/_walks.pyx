"""Picks the search for a walk, and logs the walks of a query that may pause."""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport distance
from pathfind.mesh.prepared._indexed_search cimport indexed_path
from pathfind.mesh.search._corridor cimport corridor_path, corridor_towards
from pathfind.mesh.search._polyanya cimport path_towards, shortest_path
from pathfind.mesh.search._scratch cimport (
    ARRIVED, GAVE_UP, IN_CORRIDOR, NOT_PAUSED, PAUSED, WalkLog, add_point,
)
from pathfind.mesh.storage._locate cimport Location, in_sight


cdef double length_of(const Points* path) noexcept nogil:
    cdef double length = 0
    cdef Py_ssize_t i
    for i in range(1, path.count):
        length += distance(path.items[i - 1], path.items[i])
    return length


cdef int search(Layer layer, Scratch scratch, Method method, double most) except -1 nogil:
    if method == MIDPOINTS or scratch.paused == IN_CORRIDOR:
        return corridor_path(layer.surface, scratch, method != MIDPOINTS)
    if scratch.paused == NOT_PAUSED:
        if in_sight(layer.surface, Location(scratch.start.at, scratch.start.polygons[0]), scratch.goal.at):
            scratch.path.count = 0
            add_point(&scratch.path, scratch.start.at)
            add_point(&scratch.path, scratch.goal.at)
            return ARRIVED
        if method == FUNNEL:
            return corridor_path(layer.surface, scratch, True)
        if layer.indexed is not None and indexed_path(layer.indexed, layer.surface, scratch):
            return ARRIVED
    cdef int progress = shortest_path(layer.surface, scratch, most / layer.usual_cost)
    if progress != GAVE_UP or scratch.expanded >= scratch.limit or most < INFINITY:
        return progress
    # Polygons that a wide tolerance has bent over each other can hide a way from sight.
    return corridor_path(layer.surface, scratch, True)


cdef int walk_towards(Layer layer, Scratch scratch, Method method, Point target) except -1 nogil:
    if method == EXACT:
        return path_towards(layer.surface, scratch, target)
    return corridor_towards(layer.surface, scratch, target, method != MIDPOINTS)


cdef int find_walk(Layer layer, Scratch scratch, Method method, double most) except -1 nogil:
    cdef WalkLog* log = &scratch.log
    cdef Py_ssize_t i
    cdef int progress
    if log.next < log.count:
        scratch.path.count = 0
        for i in range(log.ends[log.next - 1] if log.next else 0, log.ends[log.next]):
            add_point(&scratch.path, log.points.items[i])
        log.next += 1
        scratch.cost = layer.usual_cost * length_of(&scratch.path)
        return ARRIVED if scratch.path.count else GAVE_UP
    progress = search(layer, scratch, method, most)
    scratch.cost = layer.usual_cost * length_of(&scratch.path)
    if progress != PAUSED and scratch.pause_at != LLONG_MAX:
        for i in range(scratch.path.count if progress == ARRIVED else 0):
            add_point(&log.points, scratch.path.items[i])
        reserve(&log.ends, &log.capacity, log.count + 1, sizeof(int32_t))
        log.ends[log.count] = <int32_t>log.points.count
        log.count = log.next = log.count + 1
    return progress
