cimport cython
from libc.stdint cimport int32_t

from pathfind.agents.crowd._neighbours cimport Disc, Neighbours
from pathfind.agents.maps._map cimport MapLock
from pathfind.core._memory cimport reserve
from pathfind.core._read cimport Point


cdef extern from *:
    const double OCTANT "0.383"  # the sine of 22.5 degrees


cdef enum:
    WALL = 4  # the middle of a body's three by three `impulses`


cdef struct Contact:  # two discs, or a disc and a wall, which counts as one more disc that never moves
    Point normal  # from a to b
    double limit  # the most by which they may close in a second
    double share_a, share_b  # of a correction
    double impulse
    float* kept  # where the impulse is kept between steps
    int32_t a, b


@cython.final
cdef class Solver:
    cdef Neighbours neighbours
    cdef Point* velocities  # by disc: as wished for, and then as solved
    cdef int32_t* touching  # the discs that are awake and in contact
    cdef Contact* contacts
    cdef Py_ssize_t touching_count, count
    cdef Py_ssize_t capacities[3]

    cdef int begin(self) except -1
    cdef int solve(self, MapLock lock, double dt) except -1
    cdef void note_walls(self) noexcept


cdef inline float* kept_impulse(Solver solver, int32_t a, int32_t b, Point normal) noexcept:
    """The smaller disc keeps it, by the octant of the other. No two that are at least its size touch it in one."""
    cdef const Disc* discs = solver.neighbours.discs
    if b == solver.neighbours.count:
        return &discs[a].own.impulses[WALL]
    cdef double x = normal.x, y = normal.y, larger = discs[b].radius - discs[a].radius
    cdef int octant = (x > OCTANT) - (x < -OCTANT) + 3 * ((y > OCTANT) - (y < -OCTANT))
    cdef int in_a = (larger > 0) | ((larger == 0) & (octant > 0))
    return &discs[b + in_a * (a - b)].own.impulses[WALL + (2 * in_a - 1) * octant]


cdef inline int add_contact(
    Solver solver, int32_t a, int32_t b, Point normal, double limit, double weight_a, double weight_b
) except -1:
    """Each gives way in proportion to its weight."""
    cdef double total = weight_a + weight_b
    if total > 0:
        reserve(&solver.contacts, &solver.capacities[2], solver.count + 1, sizeof(Contact))
        solver.contacts[solver.count] = Contact(
            normal, limit, weight_a / total, weight_b / total, 0, kept_impulse(solver, a, b, normal), a, b
        )
        solver.count += 1
    return 0


cdef inline void add_touching(Solver solver, int32_t index) noexcept:
    solver.touching[solver.touching_count] = index
    solver.touching_count += 1
