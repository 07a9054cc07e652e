# From world units to cell units, and from a body's footprint to the block of cells that it needs.

from libc.math cimport fabs, floor
from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.geometry._sweep cimport TOUCH, floor_of
from pathfind.grid.storage._steps cimport ODD_COLUMNS, Tiling, hex_shift


cdef extern from *:
    const double SKIN "1e-6"  # cells; this far from a wall's face, a point no longer touches it


cdef struct Size:  # of a block of cells
    int width, height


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


cdef inline Point half_in_cells(const Frame* frame, Footprint body) noexcept nogil:
    """Half a body's width and height. A box is solid on both axes, however thin."""
    cdef double least = SKIN if body.is_box else 0
    return Point(max(body.x / frame.cell_size, least), max(body.y / frame.cell_size, least))


# A body fits in a block of `body_size` cells. Every place where it fits overlaps such a block of open cells,
# and can reach the block's middle, so searching the blocks misses no gap.

cdef inline int block_side(double half) noexcept nogil:
    return max(floor_of(min(2 * half, 1e6) - 2 * TOUCH) + 1, 1)


cdef inline Size body_size(Point half) noexcept nogil:
    return Size(block_side(half.x), block_side(half.y))


cdef inline bint is_one_cell(Size size) noexcept nogil:
    return size.width == 1 and size.height == 1


cdef inline int64_t size_class_of(Size size, bint solid) noexcept nogil:
    """One number for the bodies that see the map alike. Saves hold it. Its lowest bit is `solid`."""
    return (<int64_t>(size.width ^ size.height) << 20 | size.width) << 1 | solid


cdef inline Size size_of_class(int64_t size_class) noexcept nogil:
    cdef int width = size_class >> 1 & 0xFFFFF
    return Size(max(width, 1), max(<int>(size_class >> 21 & 0xFFFFF) ^ width, 1))


cdef inline int block_at(int size, double centre) noexcept nogil:
    """On one axis, the block whose middle is nearest to a body's centre. Rounding does not settle a tie."""
    return floor_of(centre + 0.5 * (1 - (size & 1)) + TOUCH)


cdef inline Point block_middle(Size size, Cell cell) noexcept nogil:
    """Where a body stands when the search has it on `cell`: its centre, or for an even size its corner."""
    return Point(cell.x + 0.5 * (size.width & 1), cell.y + 0.5 * (size.height & 1))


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
