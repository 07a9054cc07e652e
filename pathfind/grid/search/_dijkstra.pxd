cimport cython
from libc.stdint cimport int64_t, uint8_t

from pathfind.core._path cimport Cell
from pathfind.core._queue cimport Queue
from pathfind.grid.storage._regions cimport CellList
from pathfind.grid.storage._steps cimport step_back
from pathfind.grid.storage._terrain cimport Terrain, at


@cython.final
cdef class Dijkstra:
    cdef Terrain terrain
    cdef double[::1] distances  # indexed by `at`; inf where the search has not come
    cdef uint8_t[::1] moves  # where the distance is finite: the direction that the search came in
    cdef CellList link_parents  # pairs: a cell whose move is a link, and the link's other end
    cdef double ceiling
    cdef bint outward
    cdef int64_t expanded
    cdef Queue queue
    cdef Py_ssize_t cleared  # how many distances are ready for the next `begin`
    cdef void clear(self, Py_ssize_t count) noexcept nogil
    cdef void begin(self, double ceiling, bint outward) noexcept nogil
    cdef int seed(self, Cell cell, double distance) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil


cdef Dijkstra new_dijkstra(Terrain terrain)


cdef inline int step_from(Dijkstra dijkstra, Cell* cell) noexcept nogil:
    """Move a cell whose distance is finite one step towards the seeds. Returns the move."""
    cdef int arrival = dijkstra.moves[at(dijkstra.terrain, cell.x, cell.y)]
    return step_back(cell, arrival, dijkstra.link_parents.items, dijkstra.link_parents.count)
