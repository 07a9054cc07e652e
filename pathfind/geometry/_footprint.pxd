# The shape that a body has against walls.

cdef struct Footprint:
    double x, y  # half its width and height; both are the radius unless it is a box
    bint is_box  # otherwise it is a square against cells, and a disc against polygons


cdef inline Footprint of_radius(double radius) noexcept nogil:
    return Footprint(radius, radius, False)


cdef inline Footprint of_size(double width, double height) noexcept nogil:
    return Footprint(width / 2, height / 2, True)


cdef inline double longest_half(Footprint footprint) noexcept nogil:
    return max(footprint.x, footprint.y)


cdef inline Footprint at_least(Footprint footprint, double half) noexcept nogil:
    return Footprint(max(footprint.x, half), max(footprint.y, half), footprint.is_box)


cdef inline double most_goal_shift(Footprint footprint) noexcept nogil:
    """How far a goal that is too near a wall for the body may be moved. It never moves across a wall."""
    return 1.5 * longest_half(footprint)
