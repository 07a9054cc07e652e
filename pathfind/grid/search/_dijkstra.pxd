cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from pathfind.core._path cimport Cell
from pathfind.core._queue cimport Queue
from pathfind.grid.storage._regions cimport CellList
from pathfind.grid.storage._steps cimport NO_STEP, step_back
from pathfind.grid.storage._terrain cimport Terrain, at


cdef struct Span:  # of the indices in one row
    Py_ssize_t first, stop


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
    cdef Span* spans  # for each row, the only distances that are set; NULL if all are
    cdef bint all_goals  # every open cell is a goal, unless it is reseeded; `moves` tells which are open
    cdef void clear(self, Py_ssize_t count) noexcept nogil
    cdef void begin(self, double ceiling, bint outward) noexcept nogil
    cdef int begin_near(self, double ceiling, Py_ssize_t seed_count) except -1 nogil
    cdef int begin_all_goals(self) except -1 nogil
    cdef int reseed(self, Cell cell, double distance) except -1 nogil
    cdef void clear_rest(self) noexcept nogil
    cdef int seed(self, Cell cell, double distance) except -1 nogil
    cdef int advance(self, int64_t budget) except -1 nogil


cdef Dijkstra new_dijkstra(Terrain terrain)


cdef inline double distance_at(Dijkstra dijkstra, Cell cell) noexcept nogil:
    cdef Py_ssize_t index = at(dijkstra.terrain, cell.x, cell.y)
    if dijkstra.spans != NULL and not dijkstra.spans[cell.y + 1].first <= index < dijkstra.spans[cell.y + 1].stop:
        return 0 if dijkstra.all_goals and dijkstra.moves[index] == NO_STEP else INFINITY
    return dijkstra.distances[index]


cdef inline int step_from(Dijkstra dijkstra, Cell* cell) noexcept nogil:
    """Move a cell whose distance is finite one step towards the seeds. Returns the move."""
    cdef int arrival = dijkstra.moves[at(dijkstra.terrain, cell.x, cell.y)]
    return step_back(cell, arrival, dijkstra.link_parents.items, dijkstra.link_parents.count)
