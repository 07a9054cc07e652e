"""Reads the `size` option of a query."""

from pathfind.core._read cimport Point, read_point
from pathfind.geometry._footprint cimport of_size

from pathfind.core.errors import InvalidValueError


cdef Footprint read_size(object size, bint has_radius) except *:
    cdef Point box
    if has_radius:
        raise InvalidValueError("Give a radius or a size, not both.")
    read_point(size, "size", &box)
    if not (box.x > 0 and box.y > 0):
        raise InvalidValueError(f"size must be a width and a height above 0, not ({box.x}, {box.y}).")
    return of_size(box.x, box.y)
