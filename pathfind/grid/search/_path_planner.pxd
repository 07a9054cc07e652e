cimport cython
from libc.stdint cimport int32_t, int64_t

from pathfind.core._path cimport Cell, Route
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.grid.search._cell_planner cimport CellPlanner
from pathfind.grid.smoothing._string_pulling cimport Waypoint
from pathfind.grid.storage._frame cimport Frame, Size
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:
    SNAP_CELLS = 8  # by default, a point inside a wall moves to a free place within this distance


cdef struct PathQuery:  # in world units
    Point start, goal
    Footprint body
    double snap  # in cells
    double slack
    int64_t max_nodes
    bint smooth, partial


@cython.final
cdef class PathPlanner:
    cdef CellPlanner cells
    cdef object pool  # the PlannerPool that it goes back to, while `borrow` has it out
    cdef Frame frame
    cdef PathQuery query
    cdef Route route  # the answer in world units, once `advance` returns true

    cdef Point half  # of the body's width and height; these are in cell units
    cdef Point start, goal, last
    cdef bint searching, goal_fits
    cdef bint reversible  # smoothing takes only shortcuts that can be walked back
    cdef int64_t version
    cdef Waypoint* waypoints
    cdef int32_t* kept
    cdef Py_ssize_t waypoint_capacity, kept_capacity

    cdef int begin(self, const PathQuery* query) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil
    cdef int first_leg(self, const PathQuery* query) except -1 nogil
    cdef bint place(self, Point* point, Point half, double within) noexcept nogil


cdef Cell block_under(Terrain terrain, Size size, Point point) noexcept nogil
