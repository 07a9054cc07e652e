# Walks a grid outwards from one cell, ring by square ring, to find the nearest of something.

from pathfind.core._path cimport Cell


cdef struct Rings:
    Cell home
    int width, height
    int ring, last_ring
    int x, y  # the cell that the walk is on
    int stop, stride  # where this row of the ring ends, and how far apart its cells are


cdef inline Rings rings_round(Cell home, int width, int height) noexcept nogil:
    """A walk whose first `next_cell` comes to `home`, which must lie in the grid."""
    cdef int last_ring = max(home.x, home.y, width - 1 - home.x, height - 1 - home.y)
    return Rings(home, width, height, 0, last_ring, home.x - 1, home.y, home.x + 1, 1)


cdef inline bint next_cell(Rings* rings) noexcept nogil:
    """Move on, or return False after the last cell. The parts of a ring that lie off the grid take no time."""
    cdef int left, right
    rings.x += rings.stride
    while rings.x >= rings.stop:
        rings.y += 1
        if rings.y > min(rings.home.y + rings.ring, rings.height - 1):
            if rings.ring == rings.last_ring:
                return False
            rings.ring += 1
            rings.y = max(rings.home.y - rings.ring, 0)
        left, right = rings.home.x - rings.ring, rings.home.x + rings.ring
        rings.stop = min(right + 1, rings.width)
        if rings.y == rings.home.y - rings.ring or rings.y == rings.home.y + rings.ring:
            rings.x, rings.stride = max(left, 0), 1
        else:
            rings.x, rings.stride = (left if left >= 0 else right), right - left
            if rings.x >= rings.stop:  # both sides are off the grid, so skip to the ring's last row
                rings.y = rings.home.y + rings.ring - 1
    return True
