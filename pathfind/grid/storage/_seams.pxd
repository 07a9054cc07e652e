# Wrap-around. Each step over a seam is a link that edits keep up to date, so only heuristics need know of it.

from libc.stdlib cimport abs

from pathfind.core._path cimport Cell, Route
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._steps cimport NO_STEP, direction_of
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:  # the bits of a terrain's `wrap`
    WRAP_X = 1
    WRAP_Y = 2


cdef int set_wrap(Terrain terrain, object wrap) except -1
cdef object wrap_of(Terrain terrain)
cdef int refuse_wrap(str what) except -1
cdef int stitch(Terrain terrain, Box box) except -1
cdef int unstitch(Terrain terrain, Cell cell) except -1
cdef list without_seams(Terrain terrain, list links)
cdef bint touches(Terrain terrain, Cell cell, int direction) noexcept nogil
cdef double seam_length(Terrain terrain, const Route* route) noexcept nogil


cdef inline bint on_seam(Terrain terrain, Cell cell) noexcept nogil:
    return (terrain.wrap & WRAP_X and (cell.x == 0 or cell.x == terrain.width - 1)) or (
        terrain.wrap & WRAP_Y and (cell.y == 0 or cell.y == terrain.height - 1)
    )


cdef inline Cell wrapped(Terrain terrain, int x, int y) noexcept nogil:
    """For a cell that is less than a whole map outside. On an axis that does not wrap, it stays outside."""
    return Cell(
        (x + terrain.width) % terrain.width if terrain.wrap & WRAP_X else x,
        (y + terrain.height) % terrain.height if terrain.wrap & WRAP_Y else y,
    )


cdef inline int nearest_image(int value, int around, int side) noexcept nogil:
    return value - side if 2 * (value - around) > side else value + side if 2 * (around - value) > side else value


cdef inline Cell unwrapped(Terrain terrain, Cell cell, Cell around) noexcept nogil:
    """The copy of a cell that is nearest to another, were the map repeated."""
    return Cell(
        nearest_image(cell.x, around.x, terrain.width) if terrain.wrap & WRAP_X else cell.x,
        nearest_image(cell.y, around.y, terrain.height) if terrain.wrap & WRAP_Y else cell.y,
    )


cdef inline int seam_direction(Terrain terrain, Cell start, Cell end) noexcept nogil:
    """That of the step over a seam between two cells, or NO_STEP."""
    cdef Cell near = unwrapped(terrain, end, start)
    if (near.x == end.x and near.y == end.y) or abs(near.x - start.x) > 1 or abs(near.y - start.y) > 1:
        return NO_STEP
    return direction_of(near.x - start.x, near.y - start.y)
