"""Visibility polygons on square cells, by shadowcasting from an eye that may be anywhere in its cell.

Within a wedge, "depth" runs along its axis and "side" to the left of that, and a slope is side over depth. An
interval of slopes goes outwards line by line. Opaque cells split it into faces, which are seen, and gaps, which go
on. No slope is steeper than 1, so no run of opaque cells hides another in the same line.
"""

cimport cython
from libc.math cimport INFINITY, fabs, rint
from libc.stdint cimport uint8_t

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, cross, dot, times, turned
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport TOUCH, floor_of
from pathfind.geometry._visibility cimport View, Wedge
from pathfind.grid.sight._line_of_sight cimport on_map
from pathfind.grid.storage._frame cimport to_cells
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport OPAQUE, Terrain, at

cdef Point[4] AXES = [Point(1, 0), Point(0, 1), Point(-1, 0), Point(0, -1)]
cdef double THINNEST = 1e-13  # a narrower interval of slopes is rounding


cdef enum Kind:
    GAP  # goes on into the line `place`
    FRONT  # a face at the depth `place`
    FLANK  # a face at the side `place`


cdef struct Interval:
    double low, high, place
    Kind kind


cdef inline double slope_of(double side, double depth) noexcept:
    return side / depth if depth else INFINITY if side > 0 else -INFINITY if side < 0 else 0


cdef inline double snapped(double place) noexcept:
    return rint(place) if fabs(place - rint(place)) <= TOUCH else place


@cython.final
cdef class GridView(View):
    cdef Terrain terrain
    cdef Point eye_in_cells
    cdef Interval* stack  # with the lowest slopes on top
    cdef Py_ssize_t stack_count, stack_capacity

    # The grid as it is seen along the present wedge's axis.
    cdef Point axis
    cdef double depth, side  # of the eye
    cdef const uint8_t* flags  # of the cell at depth 0 and side 0
    cdef Py_ssize_t depth_step, side_step
    cdef int breadth

    def __dealloc__(self):
        release(self.stack)

    cdef void turn_to(self, Point axis) noexcept:
        cdef Point left = turned(axis)
        cdef bint flips_x = axis.x + left.x < 0, flips_y = axis.y + left.y < 0
        cdef int width = self.terrain.width, height = self.terrain.height
        cdef Point eye = Point(self.eye_in_cells.x - width * flips_x, self.eye_in_cells.y - height * flips_y)
        self.axis, self.depth, self.side = axis, dot(eye, axis), dot(eye, left)
        self.flags = &self.terrain.flags[at(self.terrain, (width - 1) * flips_x, (height - 1) * flips_y)]
        self.depth_step = <int>axis.x + <int>axis.y * self.terrain.stride
        self.side_step = <int>left.x + <int>left.y * self.terrain.stride
        self.breadth = height if axis.x else width

    cdef inline Point point_at(self, double depth, double side) noexcept:
        return along(times(self.axis, depth), turned(self.axis), side)

    cdef inline int push(self, Kind kind, double place, double low, double high) except -1:
        if high - low > THINNEST:
            reserve(&self.stack, &self.stack_capacity, self.stack_count + 1, sizeof(Interval))
            self.stack[self.stack_count] = Interval(low, high, place, kind)
            self.stack_count += 1
        return 0

    cdef int trace(self, Wedge wedge) except -1:
        cdef Interval next
        cdef Point axis = AXES[wedge.axis]
        self.turn_to(axis)
        self.push(
            GAP, floor_of(self.depth),
            cross(axis, wedge.right) / dot(axis, wedge.right), cross(axis, wedge.left) / dot(axis, wedge.left),
        )
        while self.stack_count:
            self.stack_count -= 1
            next = self.stack[self.stack_count]
            if next.kind == GAP:
                self.advance(<int>next.place, next.low, next.high)
            elif next.kind == FRONT:
                self.add_wall(
                    self.point_at(next.place, next.place * next.low), self.point_at(next.place, next.place * next.high)
                )
            else:
                self.add_wall(
                    self.point_at(next.place / next.low, next.place), self.point_at(next.place / next.high, next.place)
                )
        return 0

    cdef int advance(self, int line, double low, double high) except -1:
        """Take a gap outwards to the first line in which it meets an opaque cell, or out of range."""
        cdef double near, far
        cdef int first, last, cell
        cdef const uint8_t* flags
        while True:
            near, far = max(line - self.depth, 0.0), line + 1 - self.depth
            if near >= self.range:
                return self.add_arc(self.point_at(1, low), self.point_at(1, high))
            first = max(floor_of(self.side + low * (far if low < 0 else near) - TOUCH), -1)
            last = min(floor_of(self.side + high * (far if high > 0 else near) + TOUCH), self.breadth)
            flags = self.flags + line * self.depth_step
            for cell in range(last, first - 1, -1):
                if flags[cell * self.side_step] & OPAQUE:
                    return self.split(line, first, cell, low, high)
            line += 1

    cdef int split(self, int line, int first, int cell, double low, double high) except -1:
        """Push what an interval becomes in a line whose opaque cells lie from `first` to `cell`."""
        cdef const uint8_t* flags = self.flags + line * self.depth_step
        cdef double near = max(line - self.depth, 0.0), far = line + 1 - self.depth
        cdef double left, right, front_left, front_right, shadow_left, shadow_right
        while cell >= first:
            left = cell + 1 - self.side
            while cell >= first and flags[cell * self.side_step] & OPAQUE:
                cell -= 1
            right = cell + 1 - self.side
            front_left, front_right = slope_of(left, near), slope_of(right, near)
            shadow_left, shadow_right = max(front_left, left / far), min(front_right, right / far)
            self.push(GAP, line + 1, max(shadow_left, low), high)
            self.push(FLANK, left, max(front_left, low), min(shadow_left, high))
            self.push(FRONT, near, max(front_right, low), min(front_left, high))
            self.push(FLANK, right, max(shadow_right, low), min(front_right, high))
            high = min(high, shadow_right)
            while cell >= first and not flags[cell * self.side_step] & OPAQUE:
                cell -= 1
        return self.push(GAP, line + 1, low, high)


cdef object visibility_polygon(Storage storage, object point, object distance, object facing, object fov):
    cdef GridView view = GridView.__new__(GridView)
    view.terrain = terrain_of(storage)
    view.read(point, distance, facing, fov, storage.frame.cell_size)
    cdef Point eye = to_cells(&storage.frame, view.eye)
    view.eye_in_cells, view.epsilon = Point(snapped(eye.x), snapped(eye.y)), TOUCH / 10
    if on_map(view.terrain, view.eye_in_cells, Point(0, 0)):
        begin_read(storage)
        try:
            view.trace_all()
        finally:
            end_read(storage)
    return view.polygon()
