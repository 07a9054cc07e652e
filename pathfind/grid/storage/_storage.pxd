from libc.stdint cimport uint16_t

from pathfind.core._lock cimport Lock, lock_read, unlock_read
from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point, read_point
from pathfind.grid.search._landmarks cimport Landmarks
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.storage._frame cimport Frame
from pathfind.grid.storage._terrain cimport Terrain


cdef class Store:
    # Compiled code reads a grid in one of two ways, and runs no user code until it calls `end_read`:
    #   terrain = begin_look(grid)              the cells alone, for sight and look-ups
    #   ground = grid.begin_read(size, solid)   with regions and search scratch, for one size of mover
    cdef Lock lock
    cdef Terrain terrain  # None until `__init__` has run, then never replaced
    cdef Frame frame
    cdef int columns, rows
    cdef PlannerPool pool
    cdef dict pools  # for other sizes of mover
    cdef Landmarks landmarks  # or None
    cdef uint16_t[:, ::1] covers  # per cell: how many obstacles cover it, and how many of those are opaque
    cdef bint has_covers
    cdef tuple costs_cache

    cdef PlannerPool begin_search(self, int size, bint solid)
    cdef int begin_edit(self) except -1
    cdef Point locate(self, Point point) noexcept
    cdef Point center_of(self, Cell cell) noexcept
    cdef int refuse_cell(self, Point point, str name) except -1
    cdef int adopt(self, Terrain terrain) except -1
    cdef int install(self, Landmarks landmarks) except -1


cdef int refuse_blank(Store store) except -1


cdef inline Terrain begin_read(Store store):
    if store.terrain is None:
        refuse_blank(store)
    lock_read(&store.lock)
    return store.terrain


cdef inline void end_read(Store store) noexcept nogil:
    unlock_read(&store.lock)


cdef inline PathPlanner borrow(Store store, int size, bint solid):
    """`begin_search`, and take scratch for one search. Follow it with `hand_back`."""
    cdef PlannerPool pool = store.begin_search(size, solid)
    cdef PathPlanner planner
    try:
        planner = pool.take()
    except BaseException:
        end_read(store)
        raise
    planner.pool = pool
    return planner


cdef inline void hand_back(Store store, PathPlanner planner) noexcept:
    cdef PlannerPool pool = <PlannerPool>planner.pool
    end_read(store)
    planner.pool = None
    pool.give(planner)


cdef inline int point_to_cell(Store store, Point point, str name, Cell* cell) except -1:
    if not (0 <= point.x < store.columns and 0 <= point.y < store.rows):
        store.refuse_cell(point, name)
    cell.x, cell.y = <int>point.x, <int>point.y
    if cell.x != point.x or cell.y != point.y:
        store.refuse_cell(point, name)
    return 0


cdef inline int read_cell(Store store, object pair, str name, Cell* cell) except -1:
    """Read a pair of whole numbers that lies in the grid."""
    cdef Point point
    read_point(pair, name, &point)
    return point_to_cell(store, point, name, cell)
