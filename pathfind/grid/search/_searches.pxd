cimport cython
from libc.stdint cimport int64_t

from pathfind.geometry._sweep cimport Box
from pathfind.grid.search._landmarks cimport Landmarks
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.storage._clearance cimport EVERYWHERE
from pathfind.grid.storage._frame cimport Size, is_one_cell
from pathfind.grid.storage._steps cimport cuts_corners
from pathfind.grid.storage._storage cimport Storage, end_read
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class Searches:
    cdef Storage storage
    cdef PlannerPool usual  # for a body that sees the terrain as it is
    cdef dict pools  # for other bodies, by size class
    cdef object dropped  # weakly, so that a paused search finds its own pool again
    cdef int64_t until_sweep  # the searches left before unused pools are dropped
    cdef Landmarks landmarks  # or None
    cdef bint prepared

    cdef PlannerPool begin(self, Size size, bint solid)
    cdef PlannerPool begin_in(self, Size size, bint solid, Box area)
    cdef int install(self, Landmarks landmarks) except -1
    cdef int prepare(self, object progress) except -1


cdef inline bint needs_clearance(Terrain terrain, Size size, bint solid) noexcept:
    """Whether a body searches a map of its own, rather than the terrain as it is."""
    return not is_one_cell(size) or (solid and cuts_corners(terrain.tiling))


cdef inline PathPlanner borrow(Searches searches, Size size, bint solid):
    """`begin`, and take a planner for one search. Follow it with `hand_back`."""
    return borrow_in(searches, size, solid, Box(0, 0, EVERYWHERE, EVERYWHERE))


cdef inline PathPlanner borrow_in(Searches searches, Size size, bint solid, Box area):
    cdef PlannerPool pool = searches.begin_in(size, solid, area)
    cdef PathPlanner planner
    try:
        planner = pool.take()
    except BaseException:
        end_read(searches.storage)
        raise
    planner.pool = pool
    return planner


cdef inline void hand_back(Searches searches, PathPlanner planner) noexcept:
    cdef PlannerPool pool = <PlannerPool>planner.pool
    end_read(searches.storage)
    planner.pool = None
    pool.give(planner)
