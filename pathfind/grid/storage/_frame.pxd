# From world units to cell units, and from a body's radius to the block of cells that it needs.

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport TOUCH, floor_of


cdef struct Frame:  # where the cells lie in the world
    Point origin
    double cell_size


cdef inline Point to_cells(const Frame* frame, Point point) noexcept nogil:
    return Point((point.x - frame.origin.x) / frame.cell_size, (point.y - frame.origin.y) / frame.cell_size)


cdef inline Point to_world(const Frame* frame, Point point) noexcept nogil:
    return Point(frame.origin.x + point.x * frame.cell_size, frame.origin.y + point.y * frame.cell_size)


# A body of `radius` cells fits in a block of `body_size` cells a side. Every place where it fits overlaps such
# a block of open cells, and can reach the block's middle, so searching the blocks misses no gap.

cdef inline int body_size(double radius) noexcept nogil:
    return max(floor_of(min(2 * radius, 1e6) - 2 * TOUCH) + 1, 1)


cdef inline int block_at(int size, double centre) noexcept nogil:
    """On one axis, the block whose middle is nearest to a body's centre. Rounding does not settle a tie."""
    return floor_of(centre + 0.5 * (1 - (size & 1)) + TOUCH)


cdef inline Point block_middle(int size, Cell cell) noexcept nogil:
    """Where a body stands when the search has it on `cell`: its centre, or for an even size its corner."""
    return Point(cell.x + 0.5 * (size & 1), cell.y + 0.5 * (size & 1))
