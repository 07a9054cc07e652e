"""Affine maps of the plane. Each object of a level goes through several, so they are compiled."""

cimport cython
from libc.math cimport M_PI, cos, fabs, fmod, sin

cdef double TRIG_ERROR = 1e-15
cdef double LEAST_AREA = 1e-12  # of a unit square's image, for a map to have an inverse


@cython.final
cdef class Affine:
    """The map from `(x, y)` to `(xx * x + xy * y + dx, yx * x + yy * y + dy)`."""

    cdef readonly double xx, xy, yx, yy, dx, dy

    def __init__(self, double xx=1, double xy=0, double yx=0, double yy=1, double dx=0, double dy=0):
        self.xx, self.xy, self.yx, self.yy, self.dx, self.dy = xx, xy, yx, yy, dx, dy

    def coefficients(self):
        return self.xx, self.xy, self.yx, self.yy, self.dx, self.dy

    def __call__(self, x, y):
        """Map one point, or arrays of coordinates."""
        return self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy

    def each(self, points):
        cdef double x, y
        return [(self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy) for x, y in points]

    def then(self, Affine other not None):
        return make(
            other.xx * self.xx + other.xy * self.yx,
            other.xx * self.xy + other.xy * self.yy,
            other.yx * self.xx + other.yy * self.yx,
            other.yx * self.xy + other.yy * self.yy,
            other.xx * self.dx + other.xy * self.dy + other.dx,
            other.yx * self.dx + other.yy * self.dy + other.dy,
        )

    def moved(self, double x, double y):
        return make(self.xx, self.xy, self.yx, self.yy, self.dx + x, self.dy + y)

    def linear(self):
        """The same map for directions and offsets."""
        return make(self.xx, self.xy, self.yx, self.yy, 0, 0)

    def turned(self, double degrees):
        """This map followed by a turn about the origin, clockwise when y points down."""
        cdef double angle = fmod(degrees, 360) * M_PI / 180
        cdef double c = cos(angle), s = sin(angle)
        # Quarter turns must be exact, or they leave slivers in the next cell.
        c, s = (0 if fabs(c) < TRIG_ERROR else c), (0 if fabs(s) < TRIG_ERROR else s)
        return self.then(make(c, -s, s, c, 0, 0))

    def inverse(self):
        cdef double area = self.xx * self.yy - self.xy * self.yx
        if fabs(area) < LEAST_AREA:
            raise ValueError("the shape of its tiles flattens the map to a line.")
        back = make(self.yy / area, -self.xy / area, -self.yx / area, self.xx / area, 0, 0)
        return back.moved(*back(-self.dx, -self.dy))


cdef Affine make(double xx, double xy, double yx, double yy, double dx, double dy):
    cdef Affine made = Affine.__new__(Affine)
    made.xx, made.xy, made.yx, made.yy, made.dx, made.dy = xx, xy, yx, yy, dx, dy
    return made
