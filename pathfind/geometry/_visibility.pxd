# Builds visibility polygons. A map supplies `trace`, which reports the walls that are seen within a wedge, in
# order. This module splits the view into wedges, cuts the walls off at its range, and joins the pieces.
#
# "Right" and "left" are with y up, so the order is that of rising angles. Points are measured from the eye, in the
# map's own units.

from pathfind.core._read cimport Point


cdef struct Wedge:  # lies within 45 degrees of one axis
    Point right, left
    int axis  # 0 to 3 for +x, +y, -x and -y


cdef class View:
    cdef Point eye  # in world units
    cdef double scale  # world units for each of the map's
    cdef double range, epsilon
    cdef double first_angle, sweep
    cdef Point* corners
    cdef Py_ssize_t count, capacity

    cdef int read(self, object point, object distance, object facing, object fov, double scale) except -1
    cdef int trace(self, Wedge wedge) except -1
    cdef int trace_all(self) except -1
    cdef int add_corner(self, Point corner) except -1
    cdef int add_wall(self, Point right, Point left) except -1
    cdef int add_arc(self, Point right, Point left) except -1
    cdef object polygon(self)


cpdef double read_fov(object fov) except -1
