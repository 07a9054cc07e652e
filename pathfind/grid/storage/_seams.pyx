"""The steps over the seams of a grid that wraps."""

from libc.math cimport INFINITY, M_SQRT2

from pathfind.grid.storage._steps cimport ALWAYS, DX, DY, NEVER, ODD_COLUMNS, is_hex
from pathfind.grid.storage._terrain cimport LINK_END, at, inside, is_open, whole

import numpy as np

from pathfind.core.errors import InvalidValueError, StateError, unknown_name

cdef tuple WRAPS = (None, "x", "y", "xy")  # by bits
cdef int LEAST_SIDE = 3  # or a cell would be its own neighbour, or another's twice


cdef int set_wrap(Terrain terrain, object wrap) except -1:
    """For a new terrain."""
    cdef int x, y
    if wrap is None:
        return 0
    if not isinstance(wrap, str) or wrap not in WRAPS:
        raise InvalidValueError(unknown_name("wrap", wrap, WRAPS[1:]))
    for axis, side in (("x", terrain.width), ("y", terrain.height)):
        if axis in wrap and side < LEAST_SIDE:
            raise InvalidValueError(f"To wrap on {axis}, a grid must be at least {LEAST_SIDE} cells across.")
        if axis in wrap and side % 2 and is_hex(terrain.tiling) and (axis == "x") == (terrain.tiling >= ODD_COLUMNS):
            raise InvalidValueError(f"To wrap on {axis}, hexagons of this layout need an even count, not {side}.")
    terrain.wrap, terrain.seam_costs = WRAPS.index(wrap), np.full(16 * (terrain.width + terrain.height), INFINITY)
    for y in range(terrain.height):
        x = 0
        while x < terrain.width:
            if on_seam(terrain, Cell(x, y)):
                terrain.marks[at(terrain, x, y)] |= LINK_END
            x = next_on_rim(terrain, x, y)
    terrain.update(whole(terrain))
    return stitch(terrain, whole(terrain))


cdef object wrap_of(Terrain terrain):
    return WRAPS[terrain.wrap]


cdef int refuse_wrap(str what) except -1:
    raise StateError(f"{what} does not work on a grid with wrap. Cell paths, fields, field_of_view and walkers do.")


cdef inline int next_on_rim(Terrain terrain, int x, int y) noexcept nogil:
    return x + 1 if y == 0 or y == terrain.height - 1 else max(x + 1, terrain.width - 1)


cdef inline double* seam_cost(Terrain terrain, Cell cell, int direction) noexcept:
    """The cost of the link that stands for a step from a cell on the rim; infinite while there is none."""
    cdef Py_ssize_t place = 2 * terrain.height + cell.x + (terrain.width if cell.y else 0)
    if cell.x == 0 or cell.x == terrain.width - 1:
        place = cell.y + (terrain.height if cell.x else 0)
    return &terrain.seam_costs[8 * place + direction]


cdef inline Cell beyond(Terrain terrain, Cell cell, int direction) noexcept nogil:
    return wrapped(terrain, cell.x + DX[direction], cell.y + DY[direction])


cdef inline bint is_free(Terrain terrain, Cell cell) noexcept nogil:
    return is_open(terrain, cell.x, cell.y)


cdef bint touches(Terrain terrain, Cell cell, int direction) noexcept nogil:
    """`Terrain.can_touch`, across seams too."""
    cdef Cell end = beyond(terrain, cell, direction), side
    cdef int first, second, routes = 0, turn, entered
    if not inside(terrain, end.x, end.y):
        return False
    if is_hex(terrain.tiling):
        return terrain.can_touch(cell, direction)
    if direction < 4:
        entered = terrain.closed[at(terrain, end.x, end.y)] >> 4
        return not (terrain.closed[at(terrain, cell.x, cell.y)] >> direction | entered >> (direction ^ 2)) & 1
    for turn in range(2):
        first, second = (direction + turn) & 3, (direction + 1 - turn) & 3
        side = beyond(terrain, cell, first)
        routes += is_free(terrain, side) and touches(terrain, cell, first) and touches(terrain, side, second)
    return terrain.tiling != NEVER and routes >= <int>ALWAYS - <int>terrain.tiling


cdef int put_step(Terrain terrain, Cell cell, int direction, double cost) except -1:
    cdef double* present = seam_cost(terrain, cell, direction)
    if present[0] != cost:
        if present[0] < INFINITY:
            terrain.links.remove(cell, beyond(terrain, cell, direction), present[0])
            terrain.seam_link_count -= 1
        present[0] = INFINITY
        if cost < INFINITY:
            terrain.links.add(cell, beyond(terrain, cell, direction), cost)
            terrain.seam_link_count += 1
        present[0] = cost
    return 0


cdef inline bint is_near(int value, int low, int high, int side) noexcept:
    return low - 1 <= value <= high + 1 or value + side <= high + 1 or value - side >= low - 1


cdef int stitch(Terrain terrain, Box box) except -1:
    """Bring up to date the steps over seams that depend on the cells in a box."""
    cdef int x, y, direction
    cdef Cell cell, end
    cdef double cost
    if not (on_seam(terrain, Cell(box.x0, box.y0)) or on_seam(terrain, Cell(box.x1, box.y1))):
        return 0
    for y in range(terrain.height):
        x = 0 if is_near(y, box.y0, box.y1, terrain.height) else terrain.width
        while x < terrain.width:
            cell = Cell(x, y)
            for direction in range(8 if is_near(x, box.x0, box.x1, terrain.width) else 0):
                end, cost = beyond(terrain, cell, direction), INFINITY
                if not inside(terrain, x + DX[direction], y + DY[direction]):
                    if is_free(terrain, cell) and is_free(terrain, end) and touches(terrain, cell, direction):
                        cost = terrain.lengths[direction] * terrain.costs[at(terrain, end.x, end.y)]
                    put_step(terrain, cell, direction, cost)
            x = next_on_rim(terrain, x, y)
    return 0


cdef int unstitch(Terrain terrain, Cell cell) except -1:
    """Take out a cell's steps over seams until the next `stitch`, which leaves it only the game's links."""
    cdef int direction
    for direction in range(8 if on_seam(terrain, cell) else 0):
        put_step(terrain, cell, direction, INFINITY)
    return 0


cdef list without_seams(Terrain terrain, list links):
    """Of all the links, as `(start, end, cost)`, those that the game added."""
    cdef Cell start, end
    cdef int direction
    cdef list kept = []
    latest = None
    for link in links:
        (start.x, start.y), (end.x, end.y), cost = link
        direction = seam_direction(terrain, start, end)
        if direction == NO_STEP or link == latest or cost != seam_cost(terrain, start, direction)[0]:
            kept.append(link)
        latest = link
    return kept


cdef double seam_length(Terrain terrain, const Route* route) noexcept nogil:
    """What the steps over seams add to the length of a route of cells."""
    cdef const Cell* cells = <const Cell*>route.items
    cdef double length = 0
    cdef int direction, i
    for i in route.links[:route.link_count if terrain.wrap else 0]:
        direction = seam_direction(terrain, cells[i - 1], cells[i])
        if direction != NO_STEP:
            length += 1 if direction < 4 or is_hex(terrain.tiling) else M_SQRT2
    return length
