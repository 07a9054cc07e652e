cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.core._path cimport Cell, Route
from pathfind.core._read cimport Point
from pathfind.grid._search cimport Search
from pathfind.grid._sight cimport body_size
from pathfind.grid._smooth cimport Knot
from pathfind.grid._terrain cimport Terrain


cdef struct Frame:  # where the cells lie in the world
    Point origin
    double cell_size


cdef struct Trip:  # in world units
    Point start, goal
    double radius
    double snap  # in cells
    int64_t max_nodes
    bint smooth, partial


@cython.final
cdef class Router:
    cdef Search search
    cdef object lender  # the Ground that it goes back to, while `borrow` has it out
    cdef Frame frame
    cdef Trip trip
    cdef Route route  # the answer in world units, once `advance` returns true

    cdef double radius  # these are in cell units
    cdef Point start, goal, last
    cdef bint searching, goal_fits
    cdef int64_t version
    cdef Knot* knots
    cdef int32_t* kept
    cdef Py_ssize_t knot_capacity, kept_capacity

    cdef int begin(self, const Trip* trip) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil
    cdef bint place(self, Point* point, double radius, double within) noexcept nogil


cdef inline Point to_cells(const Frame* frame, Point point) noexcept nogil:
    return Point((point.x - frame.origin.x) / frame.cell_size, (point.y - frame.origin.y) / frame.cell_size)


cdef inline Point to_world(const Frame* frame, Point point) noexcept nogil:
    return Point(frame.origin.x + point.x * frame.cell_size, frame.origin.y + point.y * frame.cell_size)


cdef inline Point block_middle(int size, Cell cell) noexcept nogil:
    """Where a body stands when the search has it on `cell`: its centre, or for an even size its corner."""
    return Point(cell.x + 0.5 * (size & 1), cell.y + 0.5 * (size & 1))


cdef Cell block_under(Terrain terrain, int size, Point point) noexcept nogil
