# The cells beside a branch: how they bound it as it enters and leaves their rows, and the gates that keep it clear.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from pathfind.core._memory cimport reserve
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport Box
from pathfind.platformer._branch cimport Branch, frame_depth, limit, narrow, reach_by_frame_end, sure_top, widen
from pathfind.platformer._move cimport Gate
from pathfind.platformer._physics cimport CLEARANCE, ROUNDING, Physics
from pathfind.platformer._tiles cimport BARRIER, HAZARD, PLATFORM, SOLID, Run, Tiles


cdef extern from *:
    const double TOUCHED "1e-4"  # a gate is passed this far beyond the edge of its row
    # Beside walls it is passed later, which costs nothing. Some engines lift a body that presses on a ledge's top.
    const double BELOW_LEDGE "0.5"


@cython.final
cdef class Walls:
    cdef Tiles tiles
    # The tiles' arrays from cell (0, 0). To pass the object itself on would count references in the innermost loops.
    cdef const uint8_t* cells
    cdef const Run* runs
    cdef Py_ssize_t stride
    cdef Physics physics
    cdef double out_of_reach  # a wall that is this far from a branch cannot hold it back within the next row
    cdef Box seen  # the cells that the branches so far depend on
    cdef Gate* gates  # of the branch being followed
    cdef Py_ssize_t gate_capacity


cdef inline int cell_by(Walls walls, int x, int y) noexcept:
    return walls.cells[y * walls.stride + x]


cdef inline Run run_by(Walls walls, int x, int y, bint with_platforms) noexcept:
    return walls.runs[2 * (y * walls.stride + x) + with_platforms]


cdef inline void advance(Walls walls, Branch* branch, double y, bint falling) noexcept:
    widen(&walls.physics, branch, y, falling, 3)
    walls.seen.x0, walls.seen.x1 = min(walls.seen.x0, <int>branch.low), max(walls.seen.x1, <int>branch.high)


cdef inline Point room_in(Walls walls, Run run) noexcept:
    """The least and greatest x of a body among open cells."""
    cdef double half = walls.physics.half_width + CLEARANCE
    return Point(run.first + half, max(run.last + 1 - half, run.first + half) if (
        run.last + 1 - run.first >= 2 * half - ROUNDING
    ) else -INFINITY)


cdef inline bint is_open(Walls walls, Run run, int row, bint solid_only) noexcept:
    return not cell_by(walls, run.first, row) & (BARRIER if solid_only else BARRIER | PLATFORM)


cdef inline void find_walls(Walls walls, Branch* branch) noexcept:
    cdef Point room
    cdef int row
    branch.wall_low, branch.wall_high = -INFINITY, INFINITY
    for row in range(branch.top_row, branch.bottom_row + 1):
        room = room_in(walls, run_by(walls, <int>branch.low, row, False))
        branch.wall_low, branch.wall_high = max(branch.wall_low, room.x), min(branch.wall_high, room.y)


cdef inline int add_gate(Walls walls, Branch* branch, Point room, double y, bint falling) except -1:
    reserve(&walls.gates, &walls.gate_capacity, branch.gate_count + 1, sizeof(Gate))
    walls.gates[branch.gate_count] = Gate(room.x, room.y, y, 2 * branch.jumps + falling, False)
    branch.gate_count += 1
    return 0


cdef inline int leave_row(
    Walls walls, Branch* branch, double y, bint falling, int frames, bint foreseeable
) except -1:
    """A wall may be pressed on until it ends. A hazard needs a gate, which is seen to be passed a frame later.

    That frame is saved beside an open hazard, if the frame in which the body will be past it can be foreseen.
    """
    cdef int row = branch.top_row if falling else branch.bottom_row
    cdef Run run = run_by(walls, <int>branch.low, row, False)
    cdef Point room = room_in(walls, run)
    cdef int before = cell_by(walls, run.first - 1, row), after = cell_by(walls, run.last + 1, row)
    cdef bint left = before & HAZARD != 0, right = after & HAZARD != 0
    cdef bint left_late = left and (before & SOLID or not foreseeable)
    cdef bint right_late = right and (after & SOLID or not foreseeable)
    if left | right | (room.x > branch.low - walls.out_of_reach) | (room.y < branch.high + walls.out_of_reach):
        advance(walls, branch, y, falling)
        limit(&walls.physics, branch, room.x, room.y, frames + 2 * left_late - left, frames + 2 * right_late - right)
    y += TOUCHED if falling else -TOUCHED
    if left:
        add_gate(walls, branch, Point(room.x, INFINITY), y, falling)
        walls.gates[branch.gate_count - 1].foreseen = not left_late
    if right:
        add_gate(walls, branch, Point(-INFINITY, room.y), y, falling)
        walls.gates[branch.gate_count - 1].foreseen = not right_late
    branch.top_row += falling
    branch.bottom_row -= not falling
    find_walls(walls, branch)
    return 0


cdef inline int leave_rows_below(Walls walls, Branch* branch, double y) except -1:
    while branch.bottom_row > max(y, sure_top(&walls.physics, branch)):
        leave_row(walls, branch, branch.bottom_row, False, 1, branch.bottom_row - y > CLEARANCE)
    return 0


cdef inline int leave_rows_above(Walls walls, Branch* branch, double y) except -1:
    cdef double height = walls.physics.height, seen_by = sure_top(&walls.physics, branch), edge
    # In the frame that takes it off an edge, it may not fall yet.
    cdef double foreseen_from = seen_by + (branch.jumps == 0) * walls.physics.gravity * walls.physics.frame ** 2
    while branch.top_row + 1 + height < y:
        edge = branch.top_row + 1 + height
        leave_row(walls, branch, edge, True, 3 if edge < seen_by else 1, edge >= foreseen_from)
    advance(walls, branch, y, True)
    return 0


cdef inline void clear_hazards(Walls walls, Branch* branch, int row) noexcept:
    """An open hazard stops no fall, so the body need only be past it by the end of the frame that enters its row."""
    cdef const Physics* physics = &walls.physics
    cdef double half = physics.half_width + CLEARANCE
    cdef int left = <int>(branch.low + half - ROUNDING), right = <int>(branch.high - half + ROUNDING)
    cdef bint by_left = cell_by(walls, left, row) & (BARRIER | PLATFORM) == HAZARD
    cdef bint by_right = cell_by(walls, right, row) & (BARRIER | PLATFORM) == HAZARD
    if (by_left or by_right) and frame_depth(physics, branch, row + 1) < 1:
        if by_left and half - left <= reach_by_frame_end(physics, branch, False):
            branch.low = left - half
        if by_right and right + 1 + half <= reach_by_frame_end(physics, branch, True):
            branch.high = right + 1 + half


cdef inline bint enter_gap(Walls walls, Branch* branch, Run run, int row) except -1:
    cdef Point room = room_in(walls, run)
    cdef bint left, right
    if not narrow(&walls.physics, branch, room):
        return False
    # A platform does not hold the body back once the feet are past it, so its gate must end at once.
    left = not cell_by(walls, run.first - 1, row) & BARRIER and room.x > branch.low - 2
    right = not cell_by(walls, run.last + 1, row) & BARRIER and room.y < branch.high + 2
    add_gate(walls, branch, room, row + (TOUCHED if left or right else BELOW_LEDGE), True)
    if left or right:
        limit(&walls.physics, branch, room.x, room.y, 2, 2)
    branch.bottom_row = max(branch.bottom_row, row)
    room = room_in(walls, run_by(walls, <int>branch.low, row, False))
    branch.wall_low, branch.wall_high = max(branch.wall_low, room.x), min(branch.wall_high, room.y)
    return True
