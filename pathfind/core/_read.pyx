"""Reads numbers, points and rectangles from callers, with errors that name the argument."""

from cpython.float cimport PyFloat_AsDouble
from libc.math cimport INFINITY, fabs, floor, isnan

from reprlib import repr as brief

from pathfind.core.errors import InvalidTypeError, InvalidValueError


cpdef double read_number(object value, str name) except? -1:
    """Any number but NaN."""
    cdef double number
    try:
        number = PyFloat_AsDouble(value)
    except TypeError:
        raise InvalidTypeError(f"{name} must be a number, not {brief(value)}.") from None
    except (OverflowError, ValueError):
        raise InvalidValueError(f"{name} does not fit a float.") from None
    if isnan(number):
        raise InvalidValueError(f"{name} must be a number, not NaN.")
    return number


cpdef double read_amount(object value, str name) except -1:
    """A number from 0 to 1e15, such as a radius, speed or time."""
    cdef double number = read_number(value, name)
    if not 0 <= number <= 1e15:
        raise InvalidValueError(f"{name} must be from 0 to 1e15, not {number}.")
    return number


cdef double read_limit(object value, str name) except -1:
    """A number from 0 up, where None means no limit."""
    cdef double limit = INFINITY if value is None else read_number(value, name)
    if limit < 0:
        raise InvalidValueError(f"{name} must be 0 or more, not {limit}.")
    return limit


cpdef long long read_whole(object value, str name, long long least, long long most) except? -1:
    """A whole number in a closed range."""
    cdef double number = read_number(value, name)
    if number != floor(number) or not least <= number <= most:
        raise InvalidValueError(f"{name} must be a whole number from {least} to {most}, not {brief(value)}.")
    return <long long>number


cdef int read_any_point(object pair, str name, Point* point) except -1:
    try:
        if len(pair) != 2:
            raise InvalidValueError(f"{name} must be an (x, y) pair, but it has {len(pair)} items.")
        x, y = pair[0], pair[1]
    except (TypeError, LookupError):
        raise InvalidTypeError(f"{name} must be an (x, y) pair, not {brief(pair)}.") from None
    if type(y) is tuple:  # such as a place in an atlas
        raise InvalidTypeError(f"{name} must be a plain (x, y) point, not {brief(pair)}.")
    point.x = read_number(x, name)
    point.y = read_number(y, name)
    if fabs(point.x) > 1e15 or fabs(point.y) > 1e15:
        raise InvalidValueError(f"{name} must be finite and within +-1e15, not ({point.x}, {point.y}).")
    return 0


def as_point(pair, str name):
    """Any indexable pair as a tuple of two floats."""
    cdef Point point
    read_point(pair, name, &point)
    return point.x, point.y


def as_bounds(rect, str name):
    """A rectangle with edges (pygame, arcade), or `(x, y, w, h)`, as `(min x, min y, max x, max y)`."""
    if all([hasattr(rect, edge) for edge in ("left", "top", "right", "bottom")]):
        x0, y0 = as_point((rect.left, rect.top), name)
        x1, y1 = as_point((rect.right, rect.bottom), name)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
    try:
        x, y, width, height = rect
    except (TypeError, ValueError):
        raise InvalidTypeError(
            f"{name} must be (x, y, w, h) or have left, top, right and bottom, not {brief(rect)}."
        ) from None
    x0, y0 = as_point((x, y), name)
    return x0, y0, x0 + read_amount(width, f"{name}'s width"), y0 + read_amount(height, f"{name}'s height")
