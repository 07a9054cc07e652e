"""Of equally cheap paths, makes A*'s into one that looks straight."""

from libc.math cimport INFINITY, M_SQRT2
from libc.string cimport memcpy

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport Cell
from pathfind.grid.search._astar cimport extra_at
from pathfind.grid.search._state cimport BETTER
from pathfind.grid.sight._lines cimport LEAN, draw_line, hex_on_line, leg_between
from pathfind.grid.storage._steps cimport is_hex, same_cell, steps_apart
from pathfind.grid.storage._terrain cimport IRREGULAR, at, inside, neighbor_cost


cdef int straighten_route(AStar search, Route* route) except -1 nogil:
    """Straighten a freshly traced route between its links, and measure its length."""
    cdef Cell* cells = <Cell*>route.items
    cdef Py_ssize_t first, stop = route.count, diagonals = 0, link_index, i
    for link_index in range(route.link_count + 1):
        first = route.links[link_index] if link_index < route.link_count else 0
        straighten(search, cells + first, stop - first, &route.cost)
        for i in range(first + 1, stop):
            diagonals += (cells[i].x != cells[i - 1].x) & (cells[i].y != cells[i - 1].y)
        stop = first
    if is_hex(search.terrain.tiling):
        diagonals = 0
    route.length = route.count - 1 - route.link_count - diagonals + M_SQRT2 * diagonals
    return 0


cdef double price_run(AStar search, Cell cell, const Cell* cells, int count) except -1 nogil:
    cdef double total = 0, cost
    cdef int i
    for i in range(count):
        if not inside(search.terrain, cells[i].x, cells[i].y):
            return INFINITY
        cost = neighbor_cost(search.terrain, cell, cells[i])
        if search.rule is not None and cost < INFINITY:
            cost = search.rule.price(cell, cells[i], cost, False)
        cell = cells[i]
        total += cost + (extra_at(&search.extras, cell) if search.extras.count else 0)
        if total == INFINITY:
            break
    return total


cdef int replace_by_line(AStar search, Cell* cells, int count, double* total) except -1 nogil:
    """Put a straight line of cells between `cells[0]` and `cells[count]`, if it is allowed and no dearer."""
    cdef Cell* line = search.listed.items
    cdef int i
    if is_hex(search.terrain.tiling):
        for i in range(count):
            line[i] = hex_on_line(search.terrain.tiling, cells[0], cells[count], i + 1, LEAN)
    elif not draw_line(
        search.terrain, cells[0], leg_between(search.terrain.tiling, cells[0], cells[count]), 0, line
    ):
        return False
    for i in range(count):
        if not same_cell(line[i], cells[i + 1]):
            break
    else:
        return True
    cdef double new = price_run(search, cells[0], line, count), old = price_run(search, cells[0], cells + 1, count)
    if not new * BETTER <= old:
        return False
    if new < old * BETTER and old < INFINITY:  # as after a heuristic that overestimates
        total[0] = max(total[0] - (old - new), 0)
    memcpy(cells + 1, line, count * sizeof(Cell))
    return True


cdef int straighten(AStar search, Cell* cells, Py_ssize_t count, double* total) except -1 nogil:
    """Straighten each stretch that takes the fewest steps it can over cells of one cost."""
    cdef Py_ssize_t first = 0, last
    cdef double cost
    cdef int steps, most = 1 << 16
    reserve(&search.listed.items, &search.listed.capacity, count, sizeof(Cell))
    while first < count - 2:
        cost = search.terrain.costs[at(search.terrain, cells[first + 1].x, cells[first + 1].y)]
        steps = 1
        for last in range(first + 2, min(count, first + most + 1)):
            if (
                steps_apart(search.terrain.tiling, cells[first], cells[last]) != last - first
                or search.terrain.flags[at(search.terrain, cells[last].x, cells[last].y)] & IRREGULAR
                and search.terrain.costs[at(search.terrain, cells[last].x, cells[last].y)] != cost
            ):
                break
            steps += 1
        while steps > 1 and not replace_by_line(search, cells + first, steps, total):
            steps >>= 1
        first += steps
        most = 16 * steps  # clutter would otherwise make every attempt look to the end of the path
    return 0
