# The graph of a level: spots are its nodes, and moves its arcs, which cost their seconds.
#
# Each node remembers the cells that its section's flights came near, so an edit redoes only those that could tell.

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from pathfind.core._lock cimport Lock
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport Box
from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._network cimport Network
from pathfind.platformer._flights cimport FlightFinder
from pathfind.platformer._landings cimport Flight
from pathfind.platformer._move cimport CLIMB, RUN, Move, Steering
from pathfind.platformer._physics cimport ROUNDING, Physics
from pathfind.platformer._surfaces cimport Row, Surfaces
from pathfind.platformer._tiles cimport Tiles


cdef struct Source:  # what leaves a node
    Point at
    Box seen
    int32_t owner  # the first node of its section, which keeps the flights of all
    int32_t flight_count
    Flight* flights
    bint stale


cdef struct Teleport:  # a link of the grid's, with both ends at spots
    Point start, end
    int32_t start_node, end_node
    double duration


@cython.final
cdef class MoveGraph:
    # Hold it, by `begin` and `end`, round any use. One thread does at a time, since all share its scratch.
    cdef Lock lock
    cdef Physics physics
    cdef Tiles tiles
    cdef Surfaces surfaces
    cdef FlightFinder finder
    cdef Network network
    cdef Searches searches
    cdef object links  # the grid's LinkTable
    cdef Source* sources  # by node
    cdef double* offers  # by node: the quickest move to it from the one being redone
    cdef Py_ssize_t source_count, source_capacity, offer_capacity
    cdef Teleport* teleports
    cdef Py_ssize_t teleport_count, teleport_capacity
    cdef Row spare_row
    cdef readonly int64_t markings  # how often the game has changed its marks
    cdef int64_t markings_read
    cdef int64_t version  # as of `begin`
    cdef int64_t spot_count
    cdef int64_t searched  # nodes, since the last edit or the last landmark
    cdef bint broken  # an update was cut short
    cdef readonly int64_t redone  # how many times a node's moves have been found

    cdef int begin(self) except -1
    cdef void end(self) noexcept
    cdef void move_between(self, int32_t start, int32_t end, double from_x, double to_x, Move* move) noexcept


cdef void flight_move(const Physics* physics, const Flight* flight, Point start, double x, Move* move) noexcept


cdef inline void ground_move(const Physics* physics, Point start, Point end, Move* move) noexcept:
    """A run or a climb."""
    cdef double rise = fabs(start.y - end.y)
    memset(&move.steering, 0, sizeof(Steering))
    move.kind, move.start, move.end = RUN if rise <= ROUNDING else CLIMB, start, end
    move.duration = fabs(start.x - end.x) / physics.run if move.kind == RUN else rise / physics.climb


cdef inline const Source* owner_of(MoveGraph graph, int32_t node) noexcept:
    return &graph.sources[graph.sources[node].owner]
