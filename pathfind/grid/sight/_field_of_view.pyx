"""Field of view by symmetric shadowcasting, after Albert Ford, for squares and hexagons.

A sector is scanned row by row, outwards. A floor cell is seen when its centre is lit, and a wall when any
of it is. Slopes are exact fractions, which is what makes sight the same both ways.
"""

from libc.math cimport floor, sqrt
from libc.stdint cimport uint8_t

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._read cimport Point, read_point
from pathfind.grid.sight._lines cimport LEAN, hex_on_line
from pathfind.grid.storage._steps cimport from_axial, is_hex, steps_apart, to_axial
from pathfind.grid.storage._terrain cimport OPAQUE, at, grown, inside

from collections.abc import Set

import numpy as np

from pathfind.core.errors import PathfindError


cdef struct Beam:  # the light that reaches one row: between two slopes, each a numerator over a denominator
    int depth, low_over, low_under, high_over, high_under


cdef struct Sector:
    Cell eye, forward, sideways
    int depth, least, most  # the last row, and the range of columns that lie on the grid
    long long radius_squared


cdef struct Beams:
    Beam* items
    Py_ssize_t count, capacity


cdef class View:
    """The compiled part of FieldOfView, which as a Python class can inherit the operations of a set."""

    def __dealloc__(self):
        release(self.seen)

    def __contains__(self, cell):
        cdef Point point
        try:
            read_point(cell, "cell", &point)
        except PathfindError:
            return False
        if self.seen == NULL or not (self.box.x0 <= point.x <= self.box.x1 and self.box.y0 <= point.y <= self.box.y1):
            return False
        cdef int x = <int>point.x, y = <int>point.y
        return x == point.x and y == point.y and self.seen[place_of(self, x, y)] != 0

    def __iter__(self):
        cdef int x, y
        return iter([
            (x, y)
            for y in range(self.box.y0, self.box.y1 + (self.seen != NULL))
            for x in range(self.box.x0, self.box.x1 + 1)
            if self.seen[place_of(self, x, y)]
        ])

    def __len__(self):
        cdef Py_ssize_t i, count = 0
        for i in range(place_of(self, self.box.x1, self.box.y1) + (self.seen != NULL)):
            count += self.seen[i]
        return count

    @property
    def mask(self):
        """A new `[y, x]` array of bools the size of the grid, true where a cell is seen."""
        mask = np.zeros((self.grid_height, self.grid_width), bool)
        cdef uint8_t[:, ::1] cells = mask.view(np.uint8)
        cdef int x, y
        for y in range(self.box.y0, self.box.y1 + (self.seen != NULL)):
            for x in range(self.box.x0, self.box.x1 + 1):
                cells[y, x] = self.seen[place_of(self, x, y)]
        return mask


class FieldOfView(View, Set):
    """The set of cells seen from one cell: `cell in view`, iteration, set operations, and `mask`."""

    __slots__ = ()

    def __init__(self):
        """An empty view. `grid.field_of_view` makes the others."""

    @classmethod
    def _from_iterable(cls, cells):
        return frozenset(cells)

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.mask, dtype)

    def __reduce__(self):
        return frozenset, (list(self),)

    def __repr__(self):
        return f"<FieldOfView of {len(self)} cells>"


cdef object RESULT = FieldOfView


cdef inline Py_ssize_t place_of(View view, int x, int y) noexcept nogil:
    return <Py_ssize_t>(y - view.box.y0) * (view.box.x1 - view.box.x0 + 1) + x - view.box.x0


cdef View blank_view():
    """Call it before taking the lock: making an object may run the collector, and so a caller's `__del__`."""
    return View.__new__(RESULT)


cdef View look_around(View view, Terrain terrain, Cell eye, double radius):
    cdef Beams beams = Beams(NULL, 0, 0)
    cdef Sector sector
    cdef int side
    radius = min(radius, <double>terrain.width + terrain.height)
    cdef Box box = grown(terrain, Box(eye.x, eye.y, eye.x, eye.y), <int>radius)
    view.box, view.grid_width, view.grid_height = box, terrain.width, terrain.height
    view.seen = <unsigned char*>allocate_zeroed(place_of(view, box.x1, box.y1) + 1, 1)
    if view.seen == NULL:
        out_of_memory()
    view.seen[place_of(view, eye.x, eye.y)] = True
    sector.eye, sector.radius_squared = eye, <long long>floor(radius * radius + 1e-9)
    try:
        if is_hex(terrain.tiling):
            sector.eye, sector.depth, sector.forward = to_axial(terrain.tiling, eye), <int>radius, Cell(1, 0)
            for _ in range(6):
                sector.sideways = Cell(-sector.forward.x - sector.forward.y, sector.forward.x)
                scan(terrain, view, &sector, &beams, True)
                sector.forward = Cell(-sector.forward.y, sector.forward.x + sector.forward.y)
            return view
        for side in range(4):
            if side & 1:
                sector.forward, sector.sideways = Cell(0, 2 - side), Cell(1, 0)
                sector.depth = box.y1 - eye.y if side == 1 else eye.y - box.y0
                sector.least, sector.most = box.x0 - eye.x, box.x1 - eye.x
            else:
                sector.forward, sector.sideways = Cell(1 - side, 0), Cell(0, 1)
                sector.depth = box.x1 - eye.x if side == 0 else eye.x - box.x0
                sector.least, sector.most = box.y0 - eye.y, box.y1 - eye.y
            scan(terrain, view, &sector, &beams, False)
        return view
    finally:
        release(beams.items)


cdef inline int divide_down(long long over, long long under) noexcept nogil:
    """Floor division by a positive number. Exact, as the operands are far below 2**53."""
    cdef double ratio = <double>over / <double>under
    return <int>ratio - (ratio < <int>ratio)


cdef inline int scan(Terrain terrain, View view, const Sector* sector, Beams* beams, bint hexagons) except -1:
    cdef const uint8_t* flags = &terrain.flags[0]
    cdef uint8_t* seen = view.seen
    cdef Beam beam = Beam(1, 0 if hexagons else -1, 1, 1, 1)
    cdef Py_ssize_t index = 0, place = 0
    cdef Py_ssize_t index_step = sector.sideways.y * terrain.stride + sector.sideways.x
    cdef Py_ssize_t place_step = sector.sideways.y * (view.box.x1 - view.box.x0 + 1) + sector.sideways.x
    cdef long long depth
    cdef int first, last, column, first_lit, last_lit, bound
    cdef bint opaque, was_opaque
    cdef Cell cell
    while True:
        depth, was_opaque = beam.depth, True
        first = divide_down(2 * depth * beam.low_over + beam.low_under, 2 * beam.low_under)
        last = -divide_down(beam.high_under - 2 * depth * beam.high_over, 2 * beam.high_under)
        first_lit = first + (<long long>first * beam.low_under < depth * beam.low_over)
        last_lit = last - (<long long>last * beam.high_under > depth * beam.high_over)
        if depth > sector.depth:
            last = first - 1
        elif not hexagons:
            bound = <int>sqrt(<double>(sector.radius_squared - depth * depth))
            first, last = max(first, -bound, sector.least), min(last, bound, sector.most)
            cell = cell_in(sector, beam.depth, first)
            index, place = at(terrain, cell.x, cell.y), place_of(view, cell.x, cell.y)
        reserve(&beams.items, &beams.capacity, beams.count + last - first + 2, sizeof(Beam))
        for column in range(first, last + 1):
            if hexagons:
                cell = from_axial(terrain.tiling, cell_in(sector, beam.depth, column))
                opaque = True
                if inside(terrain, cell.x, cell.y):
                    opaque = flags[at(terrain, cell.x, cell.y)] & OPAQUE != 0
                    seen[place_of(view, cell.x, cell.y)] |= opaque | (first_lit <= column <= last_lit)
            else:
                opaque = flags[index] & OPAQUE != 0
                seen[place] |= opaque | ((first_lit <= column) & (column <= last_lit))
                index += index_step
                place += place_step
            if opaque == was_opaque:
                continue
            if opaque:
                beams.items[beams.count] = Beam(
                    beam.depth + 1, beam.low_over, beam.low_under, 2 * column - 1, 2 * beam.depth
                )
                beams.count += 1
            elif column > first:
                beam.low_over, beam.low_under = 2 * column - 1, 2 * beam.depth
            was_opaque = opaque
        if not was_opaque:
            beam.depth += 1
        elif beams.count:
            beams.count -= 1
            beam = beams.items[beams.count]
        else:
            return 0


cdef inline Cell cell_in(const Sector* sector, int depth, int column) noexcept nogil:
    return Cell(
        sector.eye.x + depth * sector.forward.x + column * sector.sideways.x,
        sector.eye.y + depth * sector.forward.y + column * sector.sideways.y,
    )


cdef bint hexes_see(Terrain terrain, Cell a, Cell b, bint ignore_start) noexcept nogil:
    """Whether the line of hexagons between two is clear. Where it runs along edges, either side will do."""
    cdef int count = steps_apart(terrain.tiling, a, b), step, side
    cdef Cell cell
    if not ignore_start and terrain.flags[at(terrain, a.x, a.y)] & OPAQUE:
        return False
    for side in range(2):
        for step in range(1, count + 1):
            cell = hex_on_line(terrain.tiling, a, b, step, LEAN if side else -LEAN)
            if not inside(terrain, cell.x, cell.y) or terrain.flags[at(terrain, cell.x, cell.y)] & OPAQUE:
                break
        else:
            return True
    return False
