cimport cython
from libc.stdint cimport int32_t

from pathfind.agents.body._body cimport Body
from pathfind.agents.crowd._rules cimport Around
from pathfind.agents.crowd._spatial_hash cimport SpatialHash
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._read cimport Point


cdef enum:
    SIZE_CLASSES = 8
    PATIENCE = 10  # seconds stuck at a wall, or at one who cannot move


@cython.final
cdef class Crowd:
    cdef list bodies
    cdef Around around
    cdef SpatialHash tables[SIZE_CLASSES]
    cdef int class_count
    cdef int32_t* starts
    cdef Py_ssize_t capacities[6]

    cdef int sort(self) except -1
    cdef void find_neighbours(self, Py_ssize_t me, SpatialHash* own) noexcept
    cdef bint step(self, MapLock lock, double dt) except -1
    cdef bint make_room(self, Body body, Point spot) except -1


cdef Point return_to_post(Body body, double dt) except *


cdef inline void prefer(Body body, Point velocity) noexcept:
    body.avoidance.preferred = velocity


cdef inline void note_company(Body body, int followers) noexcept:
    body.avoidance.company = max(body.avoidance.company, followers)


cdef inline void note_walls(Body body, double speed, double dt) noexcept:
    if not body.motion.on_wall:
        if not body.traits.group:
            body.avoidance.obstructed = 0
    elif speed == 0 and not body.avoidance.crowded:
        body.avoidance.obstructed += dt


cdef inline bint has_given_up(Body body) noexcept:
    # A jam of two files takes long to clear.
    return body.avoidance.obstructed > PATIENCE * (1 + min(body.avoidance.priority, 5))
