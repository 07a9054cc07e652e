"""Surfaces: finds the spots of a row, and the place of a point among them."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._plane cimport distance, point
from pathfind.platformer._physics cimport CLEARANCE, grip
from pathfind.platformer._tiles cimport LINK_END, SOLID

cdef double LEAST_GAP = 0.2  # between an end and the next spot, unless that has a ladder or a link


@cython.final
cdef class Surfaces:
    def __cinit__(self, Tiles tiles not None):
        self.tiles = tiles
        self.rows = <Row*>allocate_zeroed(tiles.height + 1, sizeof(Row))
        if self.rows == NULL:
            out_of_memory()
        self.row_count = tiles.height + 1

    def __dealloc__(self):
        for y in range(self.row_count):
            release(self.rows[y].spots)
            release(self.rows[y].firsts)
        release(self.rows)

    cdef int find_spots(self, int y, Row* row) except -1:
        """Fill a row anew. Its spots have no nodes yet."""
        cdef int top = floor_of(y - self.physics.height + ROUNDING), first = 0, x
        row.count, row.has_ladders = 0, False
        for x in range(self.tiles.width + 1):
            if cells_in(self.tiles, x, top, x, y - 1) & BARRIER or cell_at(self.tiles, x, y) & BARRIER == BARRIER:
                if first < x:
                    add_spots_between(self, row, y, first, x)
                first = x + 1
        return index_spots(row, self.tiles.width) if row.count else 0

    cdef bint locate_near(self, Point feet, double most_shift, Place* place) noexcept:
        """For a point at no place: the nearest within a distance, with no wall between. Floors go first."""
        cdef double least = INFINITY, gap, middle = self.physics.height / 2
        cdef Place each
        cdef int y
        if not (0 <= feet.x < self.tiles.width and 0 <= feet.y - middle < self.tiles.height):
            return False
        for y in range(max(floor_of(feet.y - most_shift), 1), min(floor_of(feet.y + most_shift) + 1, self.row_count)):
            if nearest_in_row(self, feet.x, y, &each):
                gap = distance(each.at, feet)
                if gap <= most_shift and gap + most_shift * each.before.hangs < least and not cells_in(
                    self.tiles, floor_of(min(feet.x, each.at.x)), floor_of(min(feet.y, y) - middle),
                    floor_of(max(feet.x, each.at.x)), floor_of(max(feet.y, y) - middle),
                ) & SOLID:
                    least, place[0] = gap + most_shift * each.before.hangs, each
        if least < most_shift:
            return True
        if locate(self, point(middle_of(feet.x), feet.y), &each) and fabs(each.at.x - feet.x) <= most_shift:
            least, place[0] = 0, each
        return least < INFINITY


cdef int index_spots(Row* row, int width) except -1:
    cdef int32_t x, i = 0
    if row.firsts == NULL:
        row.firsts, row.width = <int32_t*>allocate_zeroed(width + 1, sizeof(int32_t)), width
        if row.firsts == NULL:
            out_of_memory()
    for x in range(width + 1):
        while i < row.count and row.spots[i].x < x:
            i += 1
        row.firsts[x] = i
    return 0


cdef int add_spots_between(Surfaces surfaces, Row* row, int y, int left, int right) except -1:
    """For the columns from `left` up to `right`, which are open for the body's height."""
    cdef Tiles tiles = surfaces.tiles
    cdef double half = surfaces.physics.half_width, overhang = half - grip(&surfaces.physics)
    cdef double least = left + half + CLEARANCE, most = right - half - CLEARANCE, low, high
    cdef int x = left, ladder = left, last
    if least > most + ROUNDING:
        return 0
    while ladder < right:
        while x < right and not cell_at(tiles, x, y) & FLOOR:
            x += 1
        low, last = max(x - overhang, least) if x < right else INFINITY, x
        while x < right and x - overhang <= last + 1 + overhang:  # it runs over a gap narrower than itself
            if cell_at(tiles, x, y) & FLOOR:
                last = x
            x += 1
        high = min(last + 1 + overhang, most)
        while ladder < right and (ladder + 0.5 <= high + ROUNDING or low == INFINITY):
            if cell_at(tiles, ladder, y - 1) & LADDER and least - ROUNDING <= ladder + 0.5 < low - ROUNDING:
                if ladder + 0.5 <= most + ROUNDING:
                    add_rung(surfaces, row, y, ladder + 0.5, least, most)
            ladder += 1
        if low <= high + ROUNDING:
            add_surface(surfaces, row, y, low, high)
    return 0


cdef int add_rung(Surfaces surfaces, Row* row, int y, double middle, double least, double most) except -1:
    """A ladder's middle, and each side at which the body fits and has nothing underfoot."""
    cdef Py_ssize_t first = row.count, i
    cdef double half = surfaces.physics.half_width + CLEARANCE, x
    cdef int side
    for side in range(-1, 2):
        x = middle + side * surfaces.ladder_reach
        if side == 0 or x != middle and least <= x <= most and not cells_in(
            surfaces.tiles, floor_of(min(x, middle) - half), y, floor_of(max(x, middle) + half), y
        ) & (BARRIER | FLOOR):
            add_spot(row, x, first, True)
    for i in range(first, row.count):
        row.spots[i].last = row.count - 1
    return 0


cdef int add_surface(Surfaces surfaces, Row* row, int y, double low, double high) except -1:
    """Its inner spots are where the body fits the narrowest shaft: mid-cell, or between two cells."""
    cdef Py_ssize_t first = row.count, i
    cdef int halves, parity = (floor_of(2 * (surfaces.physics.half_width + CLEARANCE) - ROUNDING) + 1) & 1
    cdef double x
    add_spot(row, low, first, False)
    for halves in range(floor_of(2 * (low + ROUNDING)) + 1, floor_of(2 * (high - ROUNDING)) + 1):
        x = halves / 2.0
        if (halves & 1 == parity and low + LEAST_GAP < x < high - LEAST_GAP) or halves & 1 and (
            cell_at(surfaces.tiles, halves >> 1, y - 1) & (LADDER | LINK_END)
            or cell_at(surfaces.tiles, halves >> 1, y) & LADDER
        ):
            add_spot(row, x, first, False)
    if high > low + ROUNDING:
        add_spot(row, high, first, False)
    for i in range(first, row.count):
        row.spots[i].last = row.count - 1
    return 0


cdef inline int add_spot(Row* row, double x, Py_ssize_t first, bint hangs) except -1:
    reserve(&row.spots, &row.capacity, row.count + 1, sizeof(Spot))
    row.spots[row.count] = Spot(x, -1, first, row.count, hangs)
    row.count += 1
    row.has_ladders |= hangs
    return 0
