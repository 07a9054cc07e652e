# Where one wall keeps a body's centre out: the Minkowski sum of the two, which is convex.
#
# This is the only statement of that shape, so layers, straight moves and the goal rule all agree.

from pathfind.core._plane cimport dot, minus
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.storage._surface cimport Surface, end_of, last_in_fan, origin_of


cdef enum:
    MOST_FACES = 12


cdef struct Wall:
    # Free ground is on its left.
    Point before  # where the wall that leads up to it begins
    Point begin, end


cdef struct Face:
    Point normal  # unit length, outwards
    double offset


cdef struct GrownWall:
    Point origin  # of the offsets
    int count
    Face faces[MOST_FACES]


cdef void grow_wall(Wall wall, Footprint body, GrownWall* grown) noexcept nogil


cdef inline Wall wall_at(const Surface* surface, int edge) noexcept nogil:
    cdef int before = surface.edges[last_in_fan(surface.edges, edge)].previous
    return Wall(
        origin_of(&surface.edges[before]), origin_of(&surface.edges[edge]), end_of(surface, &surface.edges[edge])
    )


cdef inline double height_over(const GrownWall* grown, int face, Point point) noexcept nogil:
    """How far outside a face a point is."""
    return dot(grown.faces[face].normal, minus(point, grown.origin)) - grown.faces[face].offset


cdef inline Point reach_of(Footprint body) noexcept nogil:
    """How far a wall grows on each axis, at most. A disc's rounded corners stand out by under 2%."""
    return Point(body.x, body.y) if body.is_box else Point(1.02 * body.x, 1.02 * body.x)
