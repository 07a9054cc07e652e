"""Reads tiles of the lattice on which a box moves among a grid's walls."""

cimport cython
from libc.math cimport fabs, floor, rint
from libc.string cimport memcpy, memset

from pathfind.core._bits cimport lowest_bit
from pathfind.core._memory cimport release, zeroed
from pathfind.mesh.storage._surface cimport epsilon_for

cdef double LEAST_INSET = 2.0 ** -30
cdef double INSET_EPSILONS = 16  # keeps a corridor's sides apart where rounding is coarse
cdef double MAX_EXTENT = 2.0 ** 32

cdef uint8_t SPREAD_BITS[256][8]
cdef int byte, bit
for byte in range(256):
    for bit in range(8):
        SPREAD_BITS[byte][bit] = (byte >> bit) & 1


@cython.final
cdef class OpenCells:
    def __dealloc__(self):
        release(self.words)

    cdef uint64_t* own_band(self, Py_ssize_t band) except NULL:
        """Stop sharing a band, so as to fill it in. Bits past the width must stay zero."""
        cdef Py_ssize_t size = min(<Py_ssize_t>TILE, self.height - band * TILE) * self.stride * sizeof(uint64_t)
        cdef bytearray copy = bytearray(self.bands[band] or size)
        self.bands[band], self.words[band] = copy, <uint64_t*><char*>copy
        return self.words[band]

    cdef bint equals(self, OpenCells other) except -1:
        """`other` must be of the same size."""
        return self.bands == other.bands


cdef OpenCells new_cells(Py_ssize_t width, Py_ssize_t height, Point origin, double cell_size, OpenCells like):
    """OpenCells that share all bands with others. If those are None, the caller must own and fill each band."""
    cdef OpenCells cells = OpenCells.__new__(OpenCells)
    cdef Py_ssize_t count = (height + TILE - 1) // TILE
    cells.bands = [None] * count if like is None else like.bands.copy()
    cells.words = <uint64_t**>zeroed(count, sizeof(uint64_t*))
    if like is not None:
        memcpy(cells.words, like.words, count * sizeof(uint64_t*))
    cells.width, cells.height, cells.stride = width, height, (width + TILE - 1) // TILE
    cells.origin, cells.cell_size = origin, cell_size
    cells.usual_cost, cells.costs = 1, {}
    return cells


cdef inline bint is_open(OpenCells cells, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    if not (0 <= x < cells.width and 0 <= y < cells.height):
        return False
    return (row_of(cells, y)[x >> 6] >> (x & 63)) & 1


cdef Lattice lattice_for(OpenCells cells, Footprint body) noexcept nogil:
    cdef Lattice lattice
    cdef double extent = TILE
    memset(&lattice, 0, sizeof(Lattice))
    while extent < max(cells.width, cells.height):
        extent *= 2
    # Points far from the world's origin come in with more rounding.
    while extent < min(max(fabs(cells.origin.x), fabs(cells.origin.y)) / cells.cell_size / 4, MAX_EXTENT):
        extent *= 2
    lattice.epsilon = epsilon_for(extent)
    lattice.inset = max(LEAST_INSET, INSET_EPSILONS * lattice.epsilon)
    lattice.split = 1
    if max(body.x, body.y) / cells.cell_size > 2 * lattice.inset:
        lattice.split = 2
        lattice.x = axis_for(&lattice, min(body.x / cells.cell_size, <double>cells.width))
        lattice.y = axis_for(&lattice, min(body.y / cells.cell_size, <double>cells.height))
    return lattice


cdef Axis axis_for(const Lattice* lattice, double half) noexcept nogil:
    cdef Axis axis
    # Lines must not coincide, and must be exact, so that corners in a row stay in a row.
    if fabs(half - rint(2 * half) / 2) <= 2 * lattice.inset:
        half = rint(2 * half) / 2
    cdef double shrunk = max(rint(half / lattice.epsilon) * lattice.epsilon - lattice.inset, lattice.inset)
    cdef double fraction = shrunk - floor(shrunk)
    axis.half = half
    axis.lines[0], axis.lines[1] = min(fraction, 1 - fraction), max(fraction, 1 - fraction)
    axis.behind[0] = axis.ahead[0] = <Py_ssize_t>(shrunk + 0.5)
    axis.behind[1], axis.ahead[1] = <Py_ssize_t>shrunk, <Py_ssize_t>shrunk + 1
    return axis


cdef inline double exact_place(double half, double inset, double place) noexcept nogil:
    cdef double touching = rint(place - half) + half
    if fabs(place - touching) <= 4 * inset:
        return touching
    touching = rint(place + half) - half
    return touching if fabs(place - touching) <= 4 * inset else place


cdef Point exact_point(const Lattice* lattice, Point point) noexcept nogil:
    """Move each coordinate that is on a lattice line to where the body really touches the wall."""
    return Point(
        exact_place(lattice.x.half, lattice.inset, point.x), exact_place(lattice.y.half, lattice.inset, point.y)
    )


cdef void read_raster(
    OpenCells cells, const Lattice* lattice, int32_t column, int32_t row, TileRaster* raster
) noexcept nogil:
    cdef Py_ssize_t left = <Py_ssize_t>column * TILE, top = <Py_ssize_t>row * TILE
    cdef int i, halved = lattice.split - 1
    raster.width = <int>min(<Py_ssize_t>TILE, cells.width - left) * lattice.split
    raster.height = <int>min(<Py_ssize_t>TILE, cells.height - top) * lattice.split
    raster.full_side = TILE * lattice.split
    for i in range(raster.full_side + 1):
        raster.xs[i] = left + (i >> halved) + lattice.x.lines[i & halved]
        raster.ys[i] = top + (i >> halved) + lattice.y.lines[i & halved]
    if halved:
        grow_walls(cells, lattice, left, top, raster)
    else:
        copy_walls(cells, left, top, raster)


cdef void copy_walls(OpenCells cells, Py_ssize_t left, Py_ssize_t top, TileRaster* raster) noexcept nogil:
    cdef int x, y
    cdef uint64_t word
    cdef uint8_t* row
    for y in range(-1, raster.height + 1):
        row = raster_row(raster, y)
        word = row_of(cells, top + y)[left // TILE] if 0 <= top + y < cells.height else 0
        for x in range(0, TILE, 8):
            memcpy(&row[x], SPREAD_BITS[(word >> x) & 255], 8)
        (row - 1)[0], row[TILE] = is_open(cells, left - 1, top + y), is_open(cells, left + TILE, top + y)


cdef inline Py_ssize_t next_wall(OpenCells cells, Py_ssize_t x, Py_ssize_t y, Py_ssize_t last) noexcept nogil:
    """The first wall in a row from `x` on, or anything past `last` if there is none up to there."""
    cdef uint64_t walls
    while x <= last and 0 <= x < cells.width:
        walls = ~row_of(cells, y)[x >> 6] >> (x & 63)
        if walls:
            return x + lowest_bit(walls)
        x = (x | 63) + 1
    return x


cdef inline Py_ssize_t next_open(OpenCells cells, Py_ssize_t x, Py_ssize_t y, Py_ssize_t last) noexcept nogil:
    """The same for the first open cell."""
    cdef uint64_t opens
    x = max(x, 0)
    while x <= last and x < cells.width:
        opens = row_of(cells, y)[x >> 6] >> (x & 63)
        if opens:
            return x + lowest_bit(opens)
        x = (x | 63) + 1
    return last + 1


cdef inline void note_walls(
    OpenCells cells, const Axis* axis, Py_ssize_t left, Py_ssize_t row, uint8_t* open_from, int end_row, int columns
) noexcept nogil:
    """Block each lattice column up to `end_row`, if the body would cover one of a row's walls there."""
    cdef Py_ssize_t last = left + columns // 2 + axis.ahead[1], first, stop
    cdef Py_ssize_t before = max(2 * axis.ahead[0], 2 * axis.ahead[1] - 1) - 1
    cdef Py_ssize_t after = max(2 * axis.behind[0], 2 * axis.behind[1] + 1)
    cdef Py_ssize_t wall = next_wall(cells, left - 1 - axis.behind[1], row, last), end
    while wall <= last:
        end = next_open(cells, wall, row, last)
        first, stop = max(2 * (wall - left) - before, 0), min(2 * (end - left) + after, <Py_ssize_t>columns)
        if first < stop:
            memset(open_from + first, end_row, stop - first)
        wall = next_wall(cells, end, row, last)


cdef void grow_walls(
    OpenCells cells, const Lattice* lattice, Py_ssize_t left, Py_ssize_t top, TileRaster* raster
) noexcept nogil:
    """Rows of the raster count from its rim here, so that they fit in bytes, of which many are compared at once."""
    cdef uint8_t open_from[RASTER_STRIDE]  # per lattice column: the first row that is past all walls so far
    cdef int x, y, end_row, columns = raster.width + 2
    cdef Py_ssize_t row = max(0, top - 1 - lattice.y.behind[1]), last_row
    cdef Py_ssize_t after = max(2 * lattice.y.behind[0], 2 * lattice.y.behind[1] + 1)
    cdef uint8_t* out
    memset(open_from, 0, RASTER_STRIDE)
    for y in range(raster.height + 2):
        out = raster_row(raster, y - 1) - 1
        last_row = top + (y + 1) // 2 - 1 + lattice.y.ahead[(y + 1) & 1]
        if top + (y + 1) // 2 - 1 < lattice.y.behind[(y + 1) & 1] or last_row >= cells.height:
            memset(out, 0, columns)
            continue
        while row <= last_row:
            end_row = <int>min(max(2 * (row + 1 - top) + after, 0), <Py_ssize_t>RASTER_STRIDE)
            note_walls(cells, &lattice.x, left, row, open_from, end_row, columns)
            row += 1
        for x in range(RASTER_STRIDE):
            out[x] = open_from[x] <= <uint8_t>y
