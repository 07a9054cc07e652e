# Runs of cells that follow a straight line, which is how a path of equal cost is made to look straight.

from libc.math cimport floor
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs

from pathfind.core._path cimport Cell
from pathfind.grid.storage._headings cimport steps_by_heading
from pathfind.grid.storage._steps cimport DX, DY, NEVER, Tiling, direction_of, from_axial, sign, steps_apart, to_axial
from pathfind.grid.storage._terrain cimport UNEVEN, WALL, Terrain, at


cdef extern from *:
    const double LEAN "1e-6"  # moves a line off the edge between two hexagons


cdef struct Leg:
    # A shortest way over open squares: `first_count` steps one way and `second_count` another. Jump point
    # search takes the first kind first; any order has the same length.
    int first, first_count
    int second, second_count


cdef inline Leg leg_between(Tiling tiling, Cell a, Cell b) noexcept nogil:
    cdef int dx = b.x - a.x, dy = b.y - a.y, shorter = min(abs(dx), abs(dy))
    # NO_STEP comes with a count of zero; `& 7` keeps it a valid index.
    if tiling == NEVER:
        return Leg(direction_of(0, dy) & 7, abs(dy), direction_of(dx, 0) & 7, abs(dx))
    return Leg(
        direction_of(dx, dy) & 7, shorter,
        direction_of(dx - sign(dx) * shorter, dy - sign(dy) * shorter) & 7, abs(dx) + abs(dy) - 2 * shorter,
    )


cdef inline Leg hex_leg_between(Tiling tiling, Cell a, Cell b) noexcept nogil:
    """A Leg of headings: an odd one, and then an even one beside it."""
    a, b = to_axial(tiling, a), to_axial(tiling, b)
    cdef int heading = 0, count = b.x - a.x, next_count = b.y - a.y
    while count < 0 or next_count < 0:  # turn the axes until the way lies between them
        heading, count, next_count = heading + 1, count + next_count, -count
    if heading & 1:
        return Leg(heading, count, (heading + 1) % 6, next_count)
    return Leg(heading + 1, next_count, heading, count)


cdef inline Cell draw_run(Cell cell, int direction, int count, Cell* cells) noexcept nogil:
    """Write the cells after `cell` in one direction, and return the last."""
    cdef int i, x = cell.x, y = cell.y, dx = DX[direction], dy = DY[direction]
    for i in range(count):
        x += dx
        y += dy
        cells[i].x = x
        cells[i].y = y
    return Cell(x, y)


cdef inline bint draw_line(Terrain terrain, Cell cell, Leg leg, uint8_t avoid, Cell* cells) noexcept nogil:
    """Write a leg's cells with its two kinds of step evenly mixed. Fails at a step that is not allowed, or
    that enters a cell with a flag in `avoid`."""
    cdef const uint8_t* steps = &terrain.steps[0]
    cdef const uint8_t* flags = &terrain.flags[0]
    cdef Py_ssize_t index = at(terrain, cell.x, cell.y)
    cdef int i, direction, count = leg.first_count + leg.second_count, owed = count >> 1
    cdef int x = cell.x, y = cell.y, turn
    for i in range(count):
        owed += leg.first_count
        turn = -<int>(owed >= count)
        owed -= count & turn
        direction = leg.second ^ ((leg.first ^ leg.second) & turn)
        if not steps[index] >> direction & 1:
            return False
        index += terrain.offsets[direction]
        if flags[index] & avoid:
            return False
        x += DX[direction]
        y += DY[direction]
        cells[i].x = x
        cells[i].y = y
    return True


cdef inline void draw_hex_runs(Tiling tiling, Cell cell, Leg leg, Cell* cells) noexcept nogil:
    """Write the hexagons of a leg's two runs."""
    cdef int i, direction
    for i in range(leg.first_count + leg.second_count):
        direction = steps_by_heading(tiling, cell)[leg.first if i < leg.first_count else leg.second]
        cells[i] = cell = Cell(cell.x + DX[direction], cell.y + DY[direction])


cdef inline bint draw_hex_line(Terrain terrain, Cell cell, Leg leg, Cell* cells) noexcept nogil:
    """`draw_line` for a leg of headings. Fails at a wall, or at a cell of unusual cost."""
    cdef int i, direction, count = leg.first_count + leg.second_count, owed = count >> 1
    cdef Py_ssize_t index = at(terrain, cell.x, cell.y)
    cdef bint turn
    for i in range(count):
        owed += leg.first_count
        turn = owed >= count
        owed -= count * turn
        direction = steps_by_heading(terrain.tiling, cell)[leg.first if turn else leg.second]
        index += terrain.offsets[direction]
        if terrain.flags[index] & (WALL | UNEVEN):
            return False
        cells[i] = cell = Cell(cell.x + DX[direction], cell.y + DY[direction])
    return True


cdef inline Cell hex_on_line(Tiling tiling, Cell a, Cell b, int step, double lean) noexcept nogil:
    """The hexagon `step` steps along the line between two others. The sign of `lean` settles ties."""
    cdef double share = <double>step / steps_apart(tiling, a, b)
    a, b = to_axial(tiling, a), to_axial(tiling, b)
    cdef int dq = b.x - a.x, dr = b.y - a.y
    cdef int q = <int>floor(dq * share + 0.5 + lean), r = <int>floor(dr * share + 0.5 + lean)
    if abs(dq + dr) > max(abs(dq), abs(dr)):
        r = sign(dq + dr) * step - q
    return from_axial(tiling, Cell(a.x + q, a.y + r))
