cimport cython
from libc.stdint cimport int64_t, uint8_t

from pathfind.core._path cimport Cell
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._frame cimport Size
from pathfind.grid.storage._regions cimport Regions
from pathfind.grid.storage._terrain cimport TILE_SHIFT, Terrain, grown


cdef enum:
    EVERYWHERE = 1 << 16  # more than any side of a grid
    FEW_TILES = 256  # so many are eroded as quickly as one area of a large map


@cython.final
cdef class ClearanceMap:
    cdef Terrain terrain  # a cell is open where the whole mover fits
    cdef Terrain source  # the grid's own
    cdef Size size  # the mover covers so many cells,
    cdef Cell shift  # starting this far to the north-west of the cell that it is said to be on
    cdef Regions regions
    cdef int64_t version  # the source's, when last refreshed
    cdef uint8_t[::1] made  # per tile: whether it has been eroded. What the others hold means nothing
    cdef Py_ssize_t missing  # how many have not
    cdef uint8_t[::1] walled  # per chunk of the terrain's flags: whether it has been set to walls
    cdef int refresh(self, Box area) except -1


cdef ClearanceMap new_clearance_map(Terrain source, Size size, bint solid)


cdef inline bint is_large(Terrain terrain) noexcept nogil:
    """Whether a map is eroded by areas, and not all at once."""
    return terrain.tile_versions.shape[0] > FEW_TILES


cdef inline bint covers(ClearanceMap clearance, Box area) noexcept:
    """Whether an area, which may reach outside the grid, has been eroded."""
    cdef int x, y
    if not clearance.missing:
        return True
    area = grown(clearance.source, area, 0)
    for y in range(area.y0 >> TILE_SHIFT, (area.y1 >> TILE_SHIFT) + 1):
        for x in range(area.x0 >> TILE_SHIFT, (area.x1 >> TILE_SHIFT) + 1):
            if not clearance.made[y * clearance.source.tiles_across + x]:
                return False
    return True
