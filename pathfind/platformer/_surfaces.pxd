# Where a body can rest: surfaces, which are the stretches of a row that it can run along, and ladders.
#
# A row keeps its spots from left to right. They are the nodes of the graph: the two ends of each surface, one
# for each cell between, and one for each cell of a ladder. That one hangs, and makes a surface with those at the
# sides of its cell. The body only climbs at the middle.

cimport cython
from libc.math cimport ceil, fabs
from libc.stdint cimport int32_t

from pathfind.core._plane cimport point
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport floor_of
from pathfind.platformer._physics cimport ROUNDING, Physics, clamp
from pathfind.platformer._tiles cimport BARRIER, FLOOR, LADDER, Tiles, cell_at, cells_in


cdef struct Spot:
    double x
    int32_t node
    int32_t first, last  # the indices in its row of its surface's ends
    bint hangs


cdef struct Row:
    Spot* spots
    int32_t* firsts  # for each column: the index of the first spot that is not left of it
    Py_ssize_t count, capacity, width
    bint has_ladders


cdef struct Section:  # the spots of a row, by index, whose flights are found together
    Py_ssize_t first, last


cdef enum:  # in cells
    LONGEST_SECTION = 12
    SECTION_SPACING = 8


cdef struct Place:  # between two spots that a run or a climb joins, or on one or hanging below it, which is then both
    Point at
    const Spot* before
    const Spot* after


@cython.final
cdef class Surfaces:
    cdef Tiles tiles
    cdef Physics physics
    cdef Row* rows  # by the y of the feet, from 0 to the height
    cdef int row_count
    cdef double ladder_reach  # how far from a ladder's middle the body may hang

    cdef int find_spots(self, int y, Row* row) except -1
    cdef bint locate_near(self, Point feet, double most_shift, Place* place) noexcept


cdef inline Py_ssize_t first_from(const Row* row, double x) noexcept nogil:
    """The index of the first spot that is not left of x."""
    cdef Py_ssize_t i = row.firsts[<Py_ssize_t>clamp(x - ROUNDING, 0, row.width)] if row.count else 0
    while i < row.count and row.spots[i].x < x - ROUNDING:
        i += 1
    return i


cdef inline const Spot* spot_at(Surfaces surfaces, double x, int y) noexcept:
    """NULL if there is none."""
    if not 0 <= y < surfaces.row_count:
        return NULL
    cdef const Row* row = &surfaces.rows[y]
    cdef Py_ssize_t i = first_from(row, x)
    return row.spots + i if i < row.count and row.spots[i].x <= x + ROUNDING else NULL


cdef inline Section section_of(const Row* row, Py_ssize_t index) noexcept nogil:
    """A spot's whole surface, or a part of a long one. The cuts are at fixed columns, so an edit moves none."""
    cdef Section section = Section(row.spots[index].first, row.spots[index].last)
    cdef int left = <int>row.spots[index].x // SECTION_SPACING * SECTION_SPACING
    if row.spots[section.last].x - row.spots[section.first].x <= LONGEST_SECTION:
        return section
    return Section(
        max(section.first, row.firsts[left]), min(section.last, row.firsts[min(left + SECTION_SPACING, row.width)] - 1)
    )


cdef inline double middle_of(double x) noexcept nogil:
    return floor_of(x) + 0.5


cdef inline Point next_corner(Point at, Point to) noexcept nogil:
    """On the way by foot to a place. It changes rows along the middle of a ladder: its own if it is between two
    rows, where it cannot run, and otherwise that place's."""
    cdef double middle = middle_of(at.x if at.y > floor_of(at.y + ROUNDING) + ROUNDING else to.x)
    if fabs(at.y - to.y) <= ROUNDING:
        return to
    return Point(middle, to.y if fabs(at.x - middle) <= ROUNDING else at.y)


cdef inline bint is_on_ladder(Tiles tiles, double x, int row) noexcept:
    """Whether x is the middle of a ladder's cell."""
    return fabs(x - middle_of(x)) <= ROUNDING and cell_at(tiles, floor_of(x), row) & LADDER


cdef inline bint can_hang_below(Surfaces surfaces, const Spot* spot, int y, double depth) noexcept:
    """Whether a spot in row y is a ladder's lowest, with room for feet that are so far below it."""
    cdef double half = surfaces.physics.half_width
    if spot == NULL or not spot.hangs or not is_on_ladder(surfaces.tiles, spot.x, y - 1):
        return False
    return not is_on_ladder(surfaces.tiles, spot.x, y) and not cells_in(
        surfaces.tiles, floor_of(spot.x - half), y, floor_of(spot.x + half), floor_of(y + depth - ROUNDING)
    ) & (BARRIER | FLOOR)


cdef inline bint nearest_in_row(Surfaces surfaces, double x, int y, Place* place) noexcept:
    cdef const Row* row = &surfaces.rows[y]
    if not row.count:
        return False
    cdef Py_ssize_t i = first_from(row, x)
    cdef const Spot* after = row.spots + min(i, row.count - 1)
    cdef const Spot* before = after if fabs(after.x - x) <= ROUNDING else row.spots + max(i - 1, 0)
    if before.first != after.first:
        before = after = before if x - before.x <= after.x - x else after
    place[0] = Place(point(clamp(x, before.x, after.x), y), before, after)
    return True


cdef inline bint locate(Surfaces surfaces, Point feet, Place* place) noexcept:
    """The place that is exactly at a point."""
    if not (0 < feet.x < surfaces.tiles.width and 0 < feet.y < surfaces.tiles.height):
        return False
    cdef int y = floor_of(feet.y + ROUNDING)
    if feet.y > y + ROUNDING:
        place[0] = Place(feet, spot_at(surfaces, feet.x, y), spot_at(surfaces, feet.x, y + 1))
        if place.before != NULL and place.after != NULL and is_on_ladder(surfaces.tiles, feet.x, y):
            return True
    elif nearest_in_row(surfaces, feet.x, y, place) and fabs(place.at.x - feet.x) <= ROUNDING:
        return True
    for y in range(y, max(floor_of(feet.y - surfaces.physics.height + ROUNDING), 0), -1):
        place[0] = Place(feet, spot_at(surfaces, feet.x, y), spot_at(surfaces, feet.x, y))
        if can_hang_below(surfaces, place.before, y, feet.y - y):
            return True
    return False


cdef inline bint locate_landing(Surfaces surfaces, Point feet, Place* place) noexcept:
    """A body that has caught a ladder by its side, between two rows, goes to its middle, or else down to a row."""
    return locate(surfaces, feet, place) or locate(surfaces, point(middle_of(feet.x), feet.y), place) or (
        locate(surfaces, point(feet.x, ceil(feet.y)), place) and place.before.hangs
    )
