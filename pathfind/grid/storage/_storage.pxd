cimport cython
from libc.math cimport floor

from pathfind.core._lock cimport Lock, lock_read, unlock_read
from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point, read_point
from pathfind.grid.storage._frame cimport Frame, Hexagon
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class Storage:
    # Compiled code reads between `begin_read` and `end_read`, and runs no user code meanwhile.
    cdef Lock lock
    cdef Terrain terrain  # None while the grid is blank, then never replaced
    cdef Frame frame
    cdef Hexagon hexagon
    cdef int columns, rows
    cdef tuple costs_cache
    cdef object axes  # the order of the arrays that the game gives

    cdef int adopt(self, Terrain terrain, double cell_size, object origin) except -1
    cdef int begin_edit(self) except -1
    cdef Point locate(self, Point point) noexcept
    cdef Point center_of(self, Cell cell) noexcept
    cdef int refuse_cell(self, Point point, str name) except -1
    cdef Cell nearest_free_cell(self, Cell home, double radius) except *


cdef int refuse_blank() except -1
cdef object cells_of(Terrain terrain, object plane)
cdef list list_links(Terrain terrain)
cdef list read_cells(Storage storage, object cells, str name)


cdef inline Terrain terrain_of(Storage storage):
    """Without the lock, only what never changes may be read: the size, the tiling and the diagonal cost."""
    if storage.terrain is None:
        refuse_blank()
    return storage.terrain


cdef inline Terrain begin_read(Storage storage):
    if storage.terrain is None:
        refuse_blank()
    lock_read(&storage.lock)
    return storage.terrain


cdef inline void end_read(Storage storage) noexcept nogil:
    unlock_read(&storage.lock)


cdef inline int point_to_cell(Storage storage, Point point, str name, Cell* cell) except -1:
    if not (0 <= point.x < storage.columns and 0 <= point.y < storage.rows):
        storage.refuse_cell(point, name)
    cell.x, cell.y = <int>point.x, <int>point.y
    if cell.x != point.x or cell.y != point.y:
        storage.refuse_cell(point, name)
    return 0


cdef inline int read_cell(Storage storage, object pair, str name, Cell* cell) except -1:
    """Read a pair of whole numbers that lies in the grid."""
    cdef Point point
    read_point(pair, name, &point)
    return point_to_cell(storage, point, name, cell)


cdef inline int read_any_cell(Storage storage, object pair, Cell* cell) except -1:
    """Read whole numbers, and return whether they lie in the grid."""
    cdef Point point
    read_point(pair, "cell", &point)
    if 0 <= point.x < storage.columns and 0 <= point.y < storage.rows:
        point_to_cell(storage, point, "cell", cell)
        return True
    if storage.terrain is None or point.x != floor(point.x) or point.y != floor(point.y):
        storage.refuse_cell(point, "cell")
    return False
