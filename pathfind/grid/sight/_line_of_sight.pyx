"""Supercover sight, rays, the passing of bodies, and the cost along a segment."""

from libc.math cimport INFINITY, fabs, sqrt

from pathfind.geometry._sweep cimport Sweep, floor_of, is_solid, span_of, sweep_of
from pathfind.grid.storage._frame cimport block_at, block_side
from pathfind.grid.storage._steps cimport EAST, SOUTH
from pathfind.grid.storage._terrain cimport OPAQUE, PASSAGE, WALL, at, has_thin_wall, inside, sides_allow


cdef inline Py_ssize_t index_to_ignore(Terrain terrain, Point start, bint ignore_start) noexcept nogil:
    if ignore_start and inside(terrain, floor_of(start.x), floor_of(start.y)):
        return at(terrain, floor_of(start.x), floor_of(start.y))
    return -1


cdef bint line_is_clear(
    Terrain terrain, Point a, Point b, Point half, uint8_t flag, bint ignore_start
) noexcept nogil:
    """Whether no cell with `flag` (WALL or OPAQUE) is touched by the segment, or overlapped by the body."""
    if not (on_map(terrain, a, half) and on_map(terrain, b, half)):
        return False
    cdef Sweep sweep = sweep_of(a, b, half)
    cdef Py_ssize_t ignored = index_to_ignore(terrain, a, ignore_start), row, index
    cdef bint in_place = not is_solid(half) and sweep.level and fabs(a.x - b.x) <= 4 * TOUCH
    cdef Cell span
    cdef int y
    for y in range(sweep.box.y0, sweep.box.y1 + 1):
        span, row = span_of(&sweep, y), at(terrain, 0, y)
        if not in_place and not any_flagged(&terrain.flags[row + span.x], span.y - span.x + 1, flag):
            continue
        for index in range(row + span.x, row + span.y + 1):
            # A point that goes nowhere needs just one of the cells that it touches to be open.
            if (terrain.flags[index] & flag != 0 and index != ignored) != in_place:
                return in_place
    return not in_place


cdef struct Shift:  # a body's move on one axis, from block to block
    int start, end
    int before, after  # how many cells a block has before and after the one that it is known by


cdef inline Shift shift_of(int size, double start, double end) noexcept nogil:
    return Shift(block_at(size, start), block_at(size, end), size // 2, (size - 1) // 2)


cdef inline bint edge_allows(
    Terrain terrain, Py_ssize_t index, int direction, const Shift* shift, int edge, bint solid
) noexcept nogil:
    """Whether a move may pass the edge to the east or south of a cell. `edge` is where it lies on that axis."""
    cdef Py_ssize_t beyond = index + terrain.offsets[direction]
    cdef int flags = terrain.flags[index] | terrain.flags[beyond]
    if flags & (PASSAGE | WALL) != PASSAGE:
        return True
    cdef int low = min(shift.start, shift.end), high = max(shift.start, shift.end)
    if low == high or not low - shift.before < edge <= high + shift.after:
        return not (solid and has_thin_wall(terrain, index, direction))
    if shift.start < shift.end:
        return sides_allow(terrain, index, direction)
    return sides_allow(terrain, beyond, direction ^ 2)


cdef bint passages_allow(Terrain terrain, Point a, Point b, Point half) noexcept nogil:
    """For a move on the map: no cell of the body's block crosses an edge the wrong way, and the body overlaps
    no thin wall. This is the rule that searches follow, and it lets a body sway about its block's middle."""
    cdef bint solid = is_solid(half)
    cdef Sweep sweep = sweep_of(a, b, half if solid else Point(3 * TOUCH, 3 * TOUCH))
    cdef Shift across = shift_of(block_side(half.x), a.x, b.x), down = shift_of(block_side(half.y), a.y, b.y)
    cdef Cell span, above = Cell(0, -1)
    cdef int x, y
    for y in range(sweep.box.y0, sweep.box.y1 + 1):
        span = span_of(&sweep, y)
        for x in range(span.x, span.y):
            if not edge_allows(terrain, at(terrain, x, y), EAST, &across, x + 1, solid):
                return False
        for x in range(max(span.x, above.x), min(span.y, above.y) + 1):
            if not edge_allows(terrain, at(terrain, x, y - 1), SOUTH, &down, y, solid):
                return False
        above = span
    return True


cdef bint body_passes(Terrain terrain, Point a, Point b, Point half) noexcept nogil:
    """Whether a body can move straight from a to b. With a == b: whether it fits."""
    return line_is_clear(terrain, a, b, half, WALL, False) and (
        not terrain.passage_count or passages_allow(terrain, a, b, half)
    )


cdef double segment_cost(Terrain terrain, Point a, Point b) noexcept nogil:
    """Cell cost summed along a segment whose ends are on the map, by a DDA from cell to cell."""
    cdef double dx = b.x - a.x, dy = b.y - a.y, length = sqrt(dx * dx + dy * dy)
    if not terrain.uneven_count or length < TOUCH:
        return length * terrain.base_cost
    cdef int x = floor_of(a.x), y = floor_of(a.y), step_x = 1 if dx > 0 else -1, step_y = 1 if dy > 0 else -1
    cdef double per_x = length / fabs(dx) if dx else 0, per_y = length / fabs(dy) if dy else 0
    cdef double next_x = (x + 1 - a.x if dx > 0 else a.x - x) * per_x if dx else INFINITY
    cdef double next_y = (y + 1 - a.y if dy > 0 else a.y - y) * per_y if dy else INFINITY
    cdef double done = 0, until, total = 0
    while done < length:
        until = min(next_x, next_y, length)
        if until - done > TOUCH and inside(terrain, x, y):  # slivers at corners are rounding
            total += (until - done) * terrain.costs[at(terrain, x, y)]
        done = until
        if next_x < next_y:
            x += step_x
            next_x += per_x
        else:
            y += step_y
            next_y += per_y
    return total


cdef inline double entry_share(double start, double change, int cell) noexcept nogil:
    """How far along a ray is when it comes level with a cell on one axis."""
    if fabs(change) <= 4 * TOUCH:
        return -INFINITY
    return ((cell if change > 0 else cell + 1) - start) / change


cdef void offer_contact(Point a, Point way, int x, int y, Contact* contact) noexcept nogil:
    cdef double by_x = entry_share(a.x, way.x, x), by_y = entry_share(a.y, way.y, y), share = max(by_x, by_y, 0.0)
    if share >= contact.share:
        return
    contact.share, contact.cell = share, Cell(x, y)
    contact.point, contact.normal = Point(a.x + share * way.x, a.y + share * way.y), Point(0, 0)
    if by_x >= by_y and by_x * fabs(way.x) >= -TOUCH:
        contact.point.x, contact.normal.x = x + (way.x < 0), -1 if way.x > 0 else 1
    elif by_y * fabs(way.y) >= -TOUCH:
        contact.point.y, contact.normal.y = y + (way.y < 0), -1 if way.y > 0 else 1


cdef bint cast_ray(Terrain terrain, Point a, Point b, bint ignore_start, Contact* contact) noexcept nogil:
    """Find the first opaque cell that a ray from a point on the map touches. False if there is none."""
    if line_is_clear(terrain, a, b, Point(0, 0), OPAQUE, ignore_start):
        return False
    cdef Point way = Point(b.x - a.x, b.y - a.y)
    cdef double within = 1  # the share that takes the ray half a cell into the border
    if not -0.5 <= b.x <= terrain.width + 0.5:
        within = ((terrain.width + 0.5 if way.x > 0 else -0.5) - a.x) / way.x
    if not -0.5 <= b.y <= terrain.height + 0.5:
        within = min(within, ((terrain.height + 0.5 if way.y > 0 else -0.5) - a.y) / way.y)
    if within < 1:
        b = Point(a.x + within * way.x, a.y + within * way.y)
    cdef Sweep sweep = sweep_of(a, b, Point(0, 0))
    cdef Py_ssize_t ignored = index_to_ignore(terrain, a, ignore_start)
    cdef int row, x, y
    cdef Cell span
    contact.share = INFINITY
    for row in range(sweep.box.y1 - sweep.box.y0 + 1):
        y = sweep.box.y0 + row if way.y >= 0 else sweep.box.y1 - row
        if entry_share(a.y, way.y, y) > contact.share:
            break
        span = span_of(&sweep, y)
        for x in range(span.x, span.y + 1):
            if terrain.flags[at(terrain, x, y)] & OPAQUE and at(terrain, x, y) != ignored:
                offer_contact(a, way, x, y, contact)
    return contact.share < INFINITY
