"""View: the part of a visibility polygon that is the same on every map."""

from libc.math cimport M_PI, atan2, cos, fabs, floor, sin, sqrt

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, cross, dot, minus, norm, times
from pathfind.core._read cimport read_limit, read_number, read_point

import numpy as np

from pathfind.core.errors import InvalidValueError

cdef enum:
    CHORDS = 128  # of a whole circle; they fall short of it by at most 0.03% of its radius

cdef double TURN = 2 * M_PI, QUARTER = M_PI / 2
cdef Point[4] DIAGONALS = [Point(1, -1), Point(1, 1), Point(-1, 1), Point(-1, -1)]  # to the right of each axis
cdef Point CIRCLE[CHORDS]
CIRCLE = [Point(cos(TURN * i / CHORDS), sin(TURN * i / CHORDS)) for i in range(CHORDS)]


cpdef double read_fov(object fov) except -1:
    """The whole angle of a view, where None is all round."""
    cdef double angle = TURN if fov is None else read_number(fov, "fov")
    if not 0 <= angle <= TURN + 1e-3:
        raise InvalidValueError(f"fov is in radians, from 0 to 2 pi, not {angle:g}. For degrees, use math.radians.")
    return min(angle, TURN)


cdef inline bint in_line(Point a, Point b, Point c, double epsilon) noexcept:
    cdef Point first = minus(b, a), second = minus(c, b)
    return fabs(cross(first, second)) <= epsilon * (fabs(first.x) + fabs(first.y) + fabs(second.x) + fabs(second.y))


cdef class View:
    def __dealloc__(self):
        release(self.corners)

    cdef int read(self, object point, object distance, object facing, object fov, double scale) except -1:
        cdef Point ahead
        read_point(point, "point", &self.eye)
        self.scale, self.range = scale, read_limit(distance, "distance") / scale
        self.first_angle, self.sweep = -QUARTER / 2, read_fov(fov)
        if facing is not None:
            read_point(facing, "facing", &ahead)
            if not (ahead.x or ahead.y):
                raise InvalidValueError("facing must be a direction, such as (1, 0), not (0, 0).")
            if self.sweep < TURN:
                self.first_angle = atan2(ahead.y, ahead.x) - self.sweep / 2
        elif self.sweep < TURN:
            raise InvalidValueError("A fov needs a facing, such as (1, 0).")
        return 0

    cdef int trace(self, Wedge wedge) except -1:
        """Call `add_wall` and `add_arc` for all that bounds the view within a wedge, from right to left."""
        return self.add_arc(wedge.right, wedge.left)

    cdef int trace_all(self) except -1:
        cdef double first = self.first_angle, last = first + self.sweep
        cdef int quarter = <int>floor(first / QUARTER + 0.5), last_quarter = quarter + 3
        cdef Point right = DIAGONALS[0], end = DIAGONALS[0], left
        if self.sweep < TURN:
            right, end = Point(cos(first), sin(first)), Point(cos(last), sin(last))
            last_quarter = <int>floor(last / QUARTER + 0.5)
            self.add_corner(Point(0, 0))
        for quarter in range(quarter, last_quarter + 1):
            left = end if quarter == last_quarter else DIAGONALS[(quarter + 1) & 3]
            if cross(right, left) > 0:
                self.trace(Wedge(right, left, quarter & 3))
            right = left
        return 0

    cdef int add_corner(self, Point corner) except -1:
        while self.count >= 2 and in_line(
            self.corners[self.count - 2], self.corners[self.count - 1], corner, self.epsilon
        ):
            self.count -= 1
        reserve(&self.corners, &self.capacity, self.count + 1, sizeof(Point))
        self.corners[self.count] = corner
        self.count += 1
        return 0

    cdef int add_wall(self, Point right, Point left) except -1:
        cdef double limit = self.range * self.range
        if dot(right, right) <= limit and dot(left, left) <= limit:
            self.add_corner(right)
            return self.add_corner(left)
        cdef Point way = minus(left, right)
        cdef double length = dot(way, way), room = limit * length - cross(right, way) * cross(right, way)
        if room <= 0:
            return self.add_arc(right, left)
        cdef double enters = (-dot(right, way) - sqrt(room)) / length, leaves = (sqrt(room) - dot(right, way)) / length
        if enters >= 1 or leaves <= 0:
            return self.add_arc(right, left)
        if enters > 0:
            self.add_arc(right, along(right, way, enters))
        else:
            self.add_corner(right)
        return self.add_arc(along(right, way, leaves), left) if leaves < 1 else self.add_corner(left)

    cdef int add_arc(self, Point right, Point left) except -1:
        """The edge of the range between two directions of one wedge."""
        if not self.range:
            return 0
        cdef int chord = <int>floor(atan2(right.y, right.x) / TURN * CHORDS) + CHORDS + 1
        self.add_corner(times(right, self.range / norm(right)))
        while cross(CIRCLE[chord % CHORDS], left) > 0:
            self.add_corner(times(CIRCLE[chord % CHORDS], self.range))
            chord += 1
        return self.add_corner(times(left, self.range / norm(left)))

    cdef object polygon(self):
        """The corners in world units. A view of nothing is the eye three times, which can still be drawn."""
        cdef Point* corners = self.corners
        cdef Py_ssize_t count = self.count, i
        while count >= 3:
            if in_line(corners[count - 2], corners[count - 1], corners[0], self.epsilon):
                count -= 1
            elif in_line(corners[count - 1], corners[0], corners[1], self.epsilon):
                corners, count = corners + 1, count - 1
            else:
                break
        polygon = np.empty((max(count, 3), 2))
        cdef double[:, ::1] rows = polygon
        cdef Point corner
        for i in range(rows.shape[0]):
            corner = along(self.eye, corners[i], self.scale) if count >= 3 else self.eye
            rows[i, 0], rows[i, 1] = corner.x, corner.y
        return polygon
