"""Field of view on a grid that wraps: that of a copy which has the eye in its middle.

Sight goes at most half way round, so a cell is seen only by the short way, and sight stays symmetric.
"""

from libc.stdlib cimport abs

from pathfind.core._memory cimport allocate_zeroed, out_of_memory
from pathfind.grid.sight._field_of_view cimport blank_view, look_around
from pathfind.grid.storage._seams cimport WRAP_X, WRAP_Y
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport Terrain, at, new_terrain, whole


cdef struct Axis:
    int first, count  # of the copy's cells, counted on the grid
    int reach


cdef Axis window(int eye, int side, bint wraps, double radius) noexcept:
    """It has a margin for slanting lines of hexagons, and begins on an even line so that they keep their layout."""
    cdef int reach = <int>min(radius, side // 2 if wraps else side)
    cdef int first = (eye - reach - 2) & ~1, stop = eye + reach + 3
    if not wraps:
        first, stop = max(first, 0), min(stop, side)
    return Axis(first, stop - first, reach)


cdef inline int folded(const Axis* axis, int value, int side) noexcept:
    return (axis.first + value + 2 * side) % side


cdef View look_over_seams(Storage storage, Cell eye, double radius):
    cdef Terrain terrain = terrain_of(storage)
    cdef int width = terrain.width, height = terrain.height, x, y
    cdef Axis across = window(eye.x, width, terrain.wrap & WRAP_X, radius)
    cdef Axis down = window(eye.y, height, terrain.wrap & WRAP_Y, radius)
    cdef Terrain copy = new_terrain(across.count, down.count, terrain.tiling, 1, None)
    cdef View near = blank_view(), view = blank_view()
    cdef Py_ssize_t place = 0
    begin_read(storage)
    for y in range(down.count):
        for x in range(across.count):
            copy.flags[at(copy, x, y)] = terrain.flags[at(terrain, folded(&across, x, width), folded(&down, y, height))]
    end_read(storage)
    eye = Cell(eye.x - across.first, eye.y - down.first)
    look_around(near, copy, eye, radius)
    view.box, view.grid_width, view.grid_height = whole(terrain), width, height
    view.seen = <unsigned char*>allocate_zeroed(<Py_ssize_t>width * height, 1)
    if view.seen == NULL:
        out_of_memory()
    for y in range(near.box.y0, near.box.y1 + 1):
        for x in range(near.box.x0, near.box.x1 + 1):
            if near.seen[place] and abs(x - eye.x) <= across.reach and abs(y - eye.y) <= down.reach:
                view.seen[<Py_ssize_t>folded(&down, y, height) * width + folded(&across, x, width)] = True
            place += 1
    return view
