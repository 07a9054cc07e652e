# From world units to cell units, and from a body's radius to the block of cells that it needs.

from libc.math cimport fabs, floor

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport TOUCH, floor_of
from pathfind.grid.storage._steps cimport ODD_COLUMNS, Tiling, hex_shift


cdef struct Frame:  # where the cells lie in the world
    Point origin
    double cell_size


cdef struct Hexagon:  # lengths in world units. A line is a row of pointy hexagons, or a column of flat ones.
    double pitch  # between neighbours in a line
    double extent  # from point to point
    double side  # of the two sides that are parallel to an axis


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


cdef inline Point hex_center(const Hexagon* hexagon, Tiling tiling, Cell cell) noexcept nogil:
    """The middle of a hexagon, from the map's origin."""
    cdef bint flat = tiling >= ODD_COLUMNS
    cdef int line = cell.x if flat else cell.y, place = cell.y if flat else cell.x
    cdef double along = (place + 0.5 + 0.5 * hex_shift(tiling, line)) * hexagon.pitch
    cdef double across = line * ((hexagon.extent + hexagon.side) / 2) + hexagon.extent / 2
    return Point(across, along) if flat else Point(along, across)


cdef inline Point hex_at(const Hexagon* hexagon, Tiling tiling, double x, double y) noexcept nogil:
    """The hexagon that holds a point, which is given from the map's origin."""
    cdef bint flat = tiling >= ODD_COLUMNS
    cdef double spacing = (hexagon.extent + hexagon.side) / 2, tip = hexagon.extent - spacing
    cdef double along = (y if flat else x) / hexagon.pitch, across = x if flat else y
    cdef double line = floor(across / spacing)
    cdef double place = along - 0.5 * hex_shift(tiling, <int>(line - 2 * floor(line / 2)))
    cdef double off_middle = 2 * fabs(place - floor(place) - 0.5)
    if across - line * spacing < tip * off_middle:  # beside the tip, so in the line before
        line -= 1
        place = along - 0.5 * hex_shift(tiling, <int>(line - 2 * floor(line / 2)))
    return Point(line, floor(place)) if flat else Point(floor(place), line)
