"""Grows a wall by a body. It uses no trigonometry, so that every platform gets the same shape."""

from libc.math cimport fabs

from pathfind.core._plane cimport along, cross, times, turned, unit

# A rounded corner is made of tangents at most 22.5 degrees apart. The limits allow for rounding.
cdef Point ARC_STEP = Point(0.9238795325112867, 0.3826834323650898)
cdef double COS_ONE_STEP = 0.9238795, COS_TWO_STEPS = 0.7071067
cdef double OVERLAP = 2.0 ** -16  # of a radius, with the next grown wall, so that no crack is left between them


cdef inline void add_face(GrownWall* grown, Point normal, double offset) noexcept nogil:
    grown.faces[grown.count] = Face(normal, offset)
    grown.count += 1


cdef inline Point bisector(Point first, Point last) noexcept nogil:
    """Of the anticlockwise arc between two unit vectors. The sum fails on a half turn, and the chord on none."""
    return unit(Point(first.x + last.x + (last.y - first.y), first.y + last.y - (last.x - first.x)))


cdef void add_arc(GrownWall* grown, Point normal, Point last, double radius) noexcept nogil:
    """Add the tangents after one normal, up to the last. The last two share what is left, so that neither is tiny."""
    while dot(normal, last) < COS_TWO_STEPS and grown.count < MOST_FACES - 3:
        normal = along(times(normal, ARC_STEP.x), turned(normal), ARC_STEP.y)
        add_face(grown, normal, radius)
    if dot(normal, last) < COS_ONE_STEP:
        add_face(grown, bisector(normal, last), radius)
    add_face(grown, last, radius)


cdef void grow_wall(Wall wall, Footprint body, GrownWall* grown) noexcept nogil:
    cdef Point side = minus(wall.end, wall.begin), way = unit(side), normal = turned(way)
    cdef Point back = times(normal, -1), earlier, chord
    cdef double thickness = body.x * fabs(normal.x) + body.y * fabs(normal.y) if body.is_box else body.x
    grown.origin, grown.count = wall.begin, 0
    if not body.is_box or (side.x != 0 and side.y != 0):
        add_face(grown, normal, thickness)
        add_face(grown, back, thickness)
    if body.is_box:
        add_face(grown, Point(1, 0), max(side.x, 0.0) + body.x)
        add_face(grown, Point(-1, 0), max(-side.x, 0.0) + body.x)
        add_face(grown, Point(0, 1), max(side.y, 0.0) + body.y)
        add_face(grown, Point(0, -1), max(-side.y, 0.0) + body.y)
        return
    # Only a corner that juts out is rounded. Elsewhere an arc would stand out of the walls beside it.
    add_face(grown, way, dot(way, side) + OVERLAP * body.x)
    earlier = turned(unit(minus(wall.begin, wall.before)))
    if cross(normal, earlier) > 0 or (cross(normal, earlier) == 0 and dot(normal, earlier) < 0):
        add_arc(grown, normal, earlier, body.x)
    else:
        earlier = normal
    chord = bisector(earlier, back)
    add_face(grown, chord, (dot(chord, earlier) + OVERLAP) * body.x)
