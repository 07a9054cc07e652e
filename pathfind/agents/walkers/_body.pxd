cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point
from pathfind.grid.storage._seams cimport unwrapped
from pathfind.grid._base_grid cimport BaseGrid


cdef enum Stage:
    STANDING
    CLAIMING  # it has its next cell, and waits for the one there to make room, or for its own turn
    STEPPING


cpdef enum Errand:  # what a walker is doing, as far as compiled code needs to know
    IDLE  # it has no move. One that yields may be on its way back.
    ORDERED  # its move is to be looked at when it next stands
    SEARCHING
    ROUTE  # it goes to the end of its route, by any way
    EXACT  # it keeps to its route
    SINGLE  # one step, for which it does not wait
    ESCAPE  # out of a wall


cdef struct Stride:  # the present step. `_motion` writes it.
    Stage stage
    Cell cell, next
    double length  # in cells, times the ground's cost if that slows it
    Point overhang  # from its cell's centre to where the step began. Only one that is taken back has any.
    double share, since  # how much of it was done, and when
    double due  # when it ends; for one who stands, when it next chooses


cdef struct Headway:  # how a move is getting on. `_headway` writes it.
    int64_t ticket
    int32_t nearest  # the fewest steps that it has had left
    int32_t setback  # the most that it has been behind that since
    int32_t delays  # choices since then
    double stalls  # those of them in which nobody outranked it
    int32_t rounds  # times that it has stalled for too long since then
    int32_t waits  # steps for which its way has been held by someone who will not move
    bint starving


cdef struct Turns:  # for `step()`. `_kernel` writes it.
    int64_t last, first_failure  # the numbers of two of its turns, among all the world's
    int32_t failures  # turns in a row in which it did not move
    bint absent  # it has kept others waiting and taken no turn
    bint owed  # it has spent a turn waiting for the cell that it has claimed


@cython.final
cdef class StepClock:
    cdef public double time


@cython.final
cdef class WalkerBody:
    cdef public object owner, system, listeners, state, move, plan
    cdef public object map  # its name, in an atlas
    cdef public BaseGrid grid  # the game's. Its system may walk it on a mosaic that this is a part of.
    cdef Cell offset  # of that grid, in the cells of its system
    cdef public bint stepping  # inside its own step, where handlers run
    cdef public bint reserves, yields
    cdef public double speed, priority
    cdef readonly Errand errand
    cdef readonly int64_t serial  # its place in the order of adding
    cdef int32_t number  # as a unit of the step generator
    cdef StepClock clock
    cdef Cell heading
    cdef Cell goal  # the target's cell when the route was planned
    cdef WalkerBody pursued  # or None
    cdef object jam  # the Jam that it is in, or None
    cdef bint ready  # it is to choose at the present instant
    cdef Stride stride
    cdef Headway headway
    cdef Turns turns


cdef inline double progress(const Stride* stride, double time) noexcept:
    if time <= stride.since or stride.due == INFINITY:
        return stride.share
    if time >= stride.due:
        return 1
    return stride.share + (1 - stride.share) * (time - stride.since) / (stride.due - stride.since)


cdef inline Cell on_own_grid(WalkerBody body, Cell cell) noexcept:
    return Cell(cell.x - body.offset.x, cell.y - body.offset.y)


cdef inline Point position_of(WalkerBody body) noexcept:
    cdef Point start = body.grid.storage.center_of(on_own_grid(body, body.stride.cell))
    if body.stride.stage != STEPPING:
        return start
    cdef Cell ahead = unwrapped(body.grid.storage.terrain, body.stride.next, body.stride.cell)
    cdef Point end = body.grid.storage.center_of(on_own_grid(body, ahead))
    cdef double share = progress(&body.stride, body.clock.time)
    start = Point(start.x + body.stride.overhang.x, start.y + body.stride.overhang.y)
    return Point(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share)


cdef inline Cell destination_of(WalkerBody body) noexcept:
    """The cell that it stands in, or steps into."""
    return body.stride.next if body.stride.stage == STEPPING else body.stride.cell
