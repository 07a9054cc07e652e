# Where a box's centre can be on a grid: the walls grown by its size. That is again a grid, the
# lattice, with unevenly spaced lines: two for each cell and axis. All lengths here are in cells.

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.storage._surface cimport TILE


cdef enum:
    MAX_SIDE = 128  # lattice cells along a tile's side
    RASTER_STRIDE = 130  # with a rim of one


@cython.final
cdef class OpenCells:
    # An immutable copy of which cells are open, one bit each, and what they cost. A tile's row is one word.
    cdef list bands  # a bytearray for each row of tiles, shared with other copies where no edit came
    cdef uint64_t** words  # of each
    cdef Py_ssize_t width, height, stride
    cdef Point origin  # in the world
    cdef double cell_size
    cdef double usual_cost
    cdef dict costs  # by column and row, for each tile where an open cell has another: the bytes of its doubles
    cdef uint64_t* own_band(self, Py_ssize_t band) except NULL
    cdef bint equals(self, OpenCells other) except -1


cdef OpenCells new_cells(Py_ssize_t width, Py_ssize_t height, Point origin, double cell_size, OpenCells like)


cdef struct Axis:
    double half  # of the body
    double lines[2]  # their offsets in a cell
    Py_ssize_t behind[2]  # how many cells the body covers before its own, in each lattice cell
    Py_ssize_t ahead[2]


cdef struct Lattice:
    Axis x, y
    # The lattice is laid out for a body this much smaller, so that an exact fit leaves a corridor with
    # a width, and needs no special case anywhere. `exact_point` takes it back out of results.
    double inset
    double epsilon
    int split  # lattice cells for each cell and axis: 1 or 2


cdef struct TileRaster:
    # One tile of a lattice.
    int width, height
    int full_side  # of a tile that the grid's edge does not cut short
    double xs[MAX_SIDE + 1]
    double ys[MAX_SIDE + 1]
    uint8_t open[RASTER_STRIDE * RASTER_STRIDE]  # see raster_row


cdef Lattice lattice_for(OpenCells cells, Footprint body) noexcept nogil  # the body is in world units
cdef Point exact_point(const Lattice* lattice, Point point) noexcept nogil
cdef void read_raster(
    OpenCells cells, const Lattice* lattice, int32_t column, int32_t row, TileRaster* raster
) noexcept nogil


cdef inline uint64_t* row_of(OpenCells cells, size_t y) noexcept nogil:
    return &cells.words[y // TILE][y % TILE * cells.stride]


cdef inline uint8_t* raster_row(TileRaster* raster, int y) noexcept nogil:
    """Whether each lattice cell of a row is open. Both indices run from -1 to one past the end."""
    return &raster.open[(y + 1) * RASTER_STRIDE + 1]
