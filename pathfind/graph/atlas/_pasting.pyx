"""Copies the cells of grids into a mosaic, in time that does not grow with the rest of it.

A grid's lock is taken inside the mosaic's, and never the other way round.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from pathfind.core._lock cimport unlock_write
from pathfind.geometry._sweep cimport Box
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport (
    BLOCKED, FORCE_CLEAR, FORCE_OPAQUE, LINK_END, OPAQUE, OTHER_COST, WALL, Terrain, at, inside, new_terrain, tile_box,
)

from pathfind.grid import Grid

cdef Box NOTHING = Box(1 << 30, 1 << 30, -1, -1)


cdef inline void enclose(Box* box, Box other) noexcept:
    box[0] = Box(min(box.x0, other.x0), min(box.y0, other.y0), max(box.x1, other.x1), max(box.y1, other.y1))


cdef inline uint8_t marks_of(uint8_t flags) noexcept:
    cdef uint8_t wall = flags & WALL != 0, opaque = flags & OPAQUE != 0
    return BLOCKED * wall | FORCE_CLEAR * (wall > opaque) | FORCE_OPAQUE * (wall < opaque)


cdef int check_room(Terrain terrain, int x, int y, int width, int height) except -1:
    if not (inside(terrain, x, y) and inside(terrain, x + width - 1, y + height - 1)):
        raise ValueError("a mosaic does not fit its grids")
    return 0


cdef bint copy_row(Terrain terrain, Py_ssize_t here, Terrain source, Py_ssize_t there, int count) noexcept:
    """Returns whether that has changed anything."""
    cdef const double* costs = &source.costs[there]
    cdef const uint8_t* flags = &source.flags[there]
    cdef uint8_t* marks = &terrain.marks[here]
    cdef uint8_t mark, differences = 0
    cdef double base_cost = terrain.base_cost
    cdef int x
    if memcmp(&terrain.costs[here], costs, count * sizeof(double)):
        differences = 1
        memcpy(&terrain.costs[here], costs, count * sizeof(double))
        for x in range(count):
            marks[x] = marks[x] & ~OTHER_COST | OTHER_COST * (costs[x] != base_cost)
    if memcmp(&terrain.closed[here], &source.closed[there], count):
        differences = 1
        memcpy(&terrain.closed[here], &source.closed[there], count)
    for x in range(count):
        mark = marks[x] & (LINK_END | OTHER_COST) | marks_of(flags[x])
        differences |= mark ^ marks[x]
        marks[x] = mark
    return differences != 0


cdef void make_walls(Terrain terrain, Box box) noexcept:
    cdef Py_ssize_t first, x, count = box.x1 - box.x0 + 1
    cdef double* costs
    for y in range(box.y0, box.y1 + 1):
        first = at(terrain, box.x0, y)
        costs = &terrain.costs[first]
        memset(&terrain.marks[first], BLOCKED | OTHER_COST * (terrain.base_cost != 1), count)
        for x in range(count):
            costs[x] = 1


cdef int64_t copy_grid(Terrain terrain, BaseGrid grid, int x, int y, int64_t since) except -1:
    cdef Box box = NOTHING, changed = NOTHING
    cdef Py_ssize_t tile
    cdef int row
    check_room(terrain, x, y, grid.storage.columns, grid.storage.rows)
    cdef Terrain source = begin_read(grid.storage)
    for tile in range(source.tile_versions.shape[0]):
        if source.tile_versions[tile] > since:
            enclose(&box, tile_box(source, tile))
    for row in range(box.y0, box.y1 + 1):
        if copy_row(terrain, at(terrain, x + box.x0, y + row), source, at(source, box.x0, row), box.x1 - box.x0 + 1):
            enclose(&changed, Box(x + box.x0, y + row, x + box.x1, y + row))
    if not since:  # even one that is all wall changes what has been used
        changed = Box(x, y, x + source.width - 1, y + source.height - 1)
    since = source.version
    end_read(grid.storage)
    if changed.x1 >= 0:
        terrain.update(changed)
    return since


cdef double usual_cost(list grids) except -1:
    """The base cost, which jump point search needs. Each grid has one vote per cell, so edits seldom change it."""
    cdef BaseGrid grid
    cdef Terrain source
    votes = {1.0: 0}
    for grid in grids:
        source = terrain_of(grid.storage)
        if 2 * source.uneven_count < source.open_count:
            votes[source.base_cost] = votes.get(source.base_cost, 0) + source.costs.shape[0]
    return max(sorted(votes), key=votes.get)


cdef int note_least_cost(Terrain terrain, list grids) except -1:
    """Cheap ground that has left the mosaic must not weaken its heuristic for ever."""
    cdef BaseGrid grid
    cdef double least = INFINITY
    for grid in grids if terrain.uneven_count else ():
        least = min(least, terrain_of(grid.storage).least_cost)
    terrain.least_cost = min(least, terrain.base_cost)
    return 0


def new_mosaic(list grids not None, origin, int width, int height):
    """A grid of walls, of no use until `lay_walls` has given them costs."""
    cdef BaseGrid first = <BaseGrid?>grids[0], mosaic = Grid.__new__(Grid)
    cdef Terrain like = terrain_of(first.storage)
    cdef Terrain terrain = new_terrain(width, height, like.tiling, like.diagonal_cost, None)
    terrain.base_cost = terrain.least_cost = usual_cost(grids)
    terrain.version = 1
    terrain.tile_versions[:] = 1
    mosaic.adopt(terrain, first.storage.frame.cell_size, origin, "yx")
    return mosaic


def lay_walls(BaseGrid mosaic not None, int top, int height):
    """For rows of a new mosaic. They read as walls already, so it is no edit."""
    cdef Terrain terrain = terrain_of(mosaic.storage)
    check_room(terrain, 0, top, terrain.width, height)
    make_walls(terrain, Box(0, top, terrain.width - 1, top + height - 1))


def paste(BaseGrid mosaic not None, BaseGrid grid not None, int x, int y, int64_t since):
    """Copy what has changed in a grid since a version, which may be 0. Returns its version."""
    mosaic.storage.begin_edit()
    try:
        return copy_grid(mosaic.storage.terrain, grid, x, y, since)
    finally:
        unlock_write(&mosaic.storage.lock)


def wall_off(BaseGrid mosaic not None, int x, int y, int width, int height):
    """Remove the links that end there first."""
    cdef Terrain terrain = terrain_of(mosaic.storage)
    cdef Box box = Box(x, y, x + width - 1, y + height - 1)
    check_room(terrain, x, y, width, height)
    mosaic.storage.begin_edit()
    make_walls(terrain, box)
    for y in range(box.y0, box.y1 + 1):
        memset(&terrain.closed[at(terrain, x, y)], 0, width)
    terrain.update(box)
    unlock_write(&mosaic.storage.lock)


def take_stock(BaseGrid mosaic not None, list grids not None, int width, int height):
    """After edits, make what searches go by the same as in a new mosaic of grids that span so many cells."""
    cdef double cost = usual_cost(grids)
    mosaic.storage.begin_edit()
    cdef Terrain terrain = mosaic.storage.terrain
    try:
        if cost != terrain.base_cost:
            terrain.set_base_cost(cost)
        note_least_cost(terrain, grids)
        terrain.spare_count = terrain.costs.shape[0] - <Py_ssize_t>(width + 2) * (height + 2)
    finally:
        unlock_write(&mosaic.storage.lock)
