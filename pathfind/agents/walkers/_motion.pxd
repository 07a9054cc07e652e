cimport cython
from libc.stdint cimport int32_t

from pathfind.agents.walkers._body cimport ORDERED, StepClock, WalkerBody
from pathfind.agents.walkers._routes cimport Routes, Waypoint, ahead_on
from pathfind.core._heap cimport Heap
from pathfind.core._path cimport Cell
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.joint._graph cimport cell_of
from pathfind.grid.joint._pibt cimport Pibt
from pathfind.grid.storage._seams cimport seam_direction
from pathfind.grid.storage._steps cimport BY_LINK, NO_STEP
from pathfind.grid.storage._terrain cimport WALL, Terrain


cdef enum Happening:
    LINKS, LEAVES, ENTERS
    CROSSES  # onto another grid of a mosaic. The system must hear of it, whoever else does.


cdef struct Report:
    int32_t number
    Happening happening
    Cell cell, other  # the second is the near end of a link or a crossing


@cython.final
cdef class Motion:
    cdef BaseGrid grid
    cdef Terrain terrain
    cdef Pibt pibt
    cdef Routes routes
    cdef StepClock clock
    cdef list bodies  # by unit; None for NOBODY and for numbers that are not in use
    cdef Heap timers  # an entry counts only while its key is the body's `due`
    cdef Report* reports
    cdef Py_ssize_t report_count, report_capacity
    cdef bint terrain_speed
    cdef WalkerBody taker  # the one whose turn it is, in `step()`; else None
    cdef list late_movers  # those who have taken a step that they were owed, in this turn

    cdef void publish(self, WalkerBody body) noexcept
    cdef int set_timer(self, WalkerBody body, double time) except -1
    cdef int wake(self, WalkerBody body) except -1
    cdef double next_time(self) noexcept
    cdef WalkerBody pop_timer(self)
    cdef bint is_allowed(self, WalkerBody body) noexcept
    cdef void claim(self, WalkerBody body) noexcept
    cdef int withdraw(self, WalkerBody body) except -1
    cdef int set_off(self, WalkerBody body) except -1
    cdef int start(self, WalkerBody body) except -1
    cdef int land(self, WalkerBody body) except -1
    cdef int retime(self, WalkerBody body) except -1
    cdef int set_speed(self, WalkerBody body, double speed) except -1
    cdef int put_down(self, WalkerBody body, object step) except -1
    cdef int pick_up(self, WalkerBody body) except -1
    cdef list take_reports(self)


cdef inline WalkerBody body_at(Motion motion, int32_t number):
    return <WalkerBody>motion.bodies[number]


cdef inline double ground_factor(Motion motion, int32_t cell) noexcept:
    """What the time of a step into a cell is multiplied by."""
    return motion.terrain.costs[cell] if motion.terrain_speed and not motion.terrain.flags[cell] & WALL else 1


cdef inline int direction_ahead(Motion motion, WalkerBody body) noexcept:
    """That of the next step of a walker's route. One over a seam is a link only to searches."""
    cdef const Waypoint* ahead = ahead_on(motion.routes.routes + body.number)
    if ahead.direction != BY_LINK or not motion.terrain.wrap or body.errand == ORDERED:  # the last is a teleport
        return ahead.direction
    cdef int direction = seam_direction(motion.terrain, body.stride.cell, cell_of(&motion.pibt.graph, ahead.cell))
    return BY_LINK if direction == NO_STEP else direction


cdef inline WalkerBody leader_of(Motion motion, WalkerBody body):
    """Who holds the cell that a walker has claimed, or None."""
    cdef int32_t number = motion.pibt.sites[motion.pibt.units[body.number].next].holder if body.reserves else 0
    return body_at(motion, 0 if number == body.number else number)


cdef inline WalkerBody follower_of(Motion motion, WalkerBody body):
    """Who has claimed the cell that a walker holds, or None."""
    cdef int32_t number = motion.pibt.sites[motion.pibt.units[body.number].cell].claimant if body.reserves else 0
    return body_at(motion, 0 if number == body.number else number)
