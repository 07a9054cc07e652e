"""Subgoals (Uras, Koenig and Hernández): the cells at the corners of walls, on ground of one cost.

Two cells are directly joined if every shortest way between them over open ground is clear of walls and of other
subgoals. Some cheapest path between any two cells is made of such ways, and turns only at subgoals.
"""

cimport cython

from pathfind.core._bits cimport count_bits
from pathfind.core._memory cimport reserve
from pathfind.grid.prepared._moves cimport STAY, Moves, line_by
from pathfind.grid.storage._scans cimport distance_to_stop
from pathfind.grid.storage._steps cimport DX, DY, EAST, NEVER, NORTH, SOUTH, WEST

import numpy as np

cdef enum:
    FAR = 1 << 15  # more than any side of a grid


cdef object lines_of_bits(object mask):
    """Each row, with a word to spare at both ends."""
    return np.pad(np.packbits(np.ascontiguousarray(mask), axis=1, bitorder="little"), ((0, 0), (8, 8)))


cdef Subgoals find_subgoals(object is_open, Tiling tiling, double diagonal_cost):
    """They are numbered row by row."""
    cdef Subgoals subgoals = Subgoals.__new__(Subgoals)
    cdef Py_ssize_t y, column
    height, width = is_open.shape
    floor = np.pad(is_open, 1)
    corners = np.zeros((height + 2, (width + 65) // 64 * 64), bool)
    for dx, dy in ((0, 0), (0, 2), (2, 0), (2, 2)):
        rows, columns = floor[dy:dy + height], slice(dx, dx + width)
        corners[1:height + 1, 1:width + 1] |= (
            is_open & ~rows[:, columns] & rows[:, 1:width + 1] & floor[1:height + 1, columns]
        )
    stops = ~floor | corners[:, :width + 2]
    subgoals.tiling, subgoals.diagonal = tiling, round(diagonal_cost * 2.0 ** 36) / 2.0 ** 36
    subgoals.row_stops, subgoals.column_stops = lines_of_bits(stops), lines_of_bits(stops.T)
    words = np.packbits(corners, axis=1, bitorder="little").view("<u8")
    blocks = np.zeros(words.shape, np.dtype([("subgoals", np.uint64), ("first", np.intp)], align=True))
    blocks["subgoals"], subgoals.blocks = words, blocks
    for y in range(subgoals.blocks.shape[0]):
        for column in range(subgoals.blocks.shape[1]):
            subgoals.blocks[y, column].first = subgoals.count
            subgoals.count += count_bits(subgoals.blocks[y, column].subgoals)
    subgoals.cells = np.ascontiguousarray(np.argwhere(corners)[:, ::-1] - 1, np.intc)
    return subgoals


@cython.final
cdef class Subgoals:
    cdef int list_direct(self, Cell cell, Arcs* arcs) except -1 nogil:
        """Add an arc to each subgoal that is directly joined to an open cell."""
        cdef int x = cell.x + 1, y = cell.y + 1
        cdef int east = scan(self, x, y, EAST, FAR, 0, STAY, arcs), west = scan(self, x, y, WEST, FAR, 0, STAY, arcs)
        if self.tiling == NEVER:
            sweep(self, x, y, SOUTH, EAST, east, WEST, west, arcs)
            return sweep(self, x, y, NORTH, EAST, east, WEST, west, arcs)
        cdef int south = scan(self, x, y, SOUTH, FAR, 0, STAY, arcs)
        cdef int north = scan(self, x, y, NORTH, FAR, 0, STAY, arcs)
        sweep(self, x, y, 4, EAST, east, SOUTH, south, arcs)
        sweep(self, x, y, 5, WEST, west, SOUTH, south, arcs)
        sweep(self, x, y, 6, WEST, west, NORTH, north, arcs)
        return sweep(self, x, y, 7, EAST, east, NORTH, north, arcs)

    cdef int list_access(self, Cell cell, Arcs* arcs) except -1 nogil:
        """Add an arc to each subgoal that may be the first on a path from an open cell."""
        if is_subgoal(self, cell.x + 1, cell.y + 1):
            return add_subgoal(self, cell.x + 1, cell.y + 1, 0, STAY, arcs)
        return self.list_direct(cell, arcs)

    cdef bint can_walk(self, Cell cell, const Moves* moves) noexcept nogil:
        cdef int x = cell.x + 1, y = cell.y + 1, dx, dy
        cdef Py_ssize_t i
        for i in range(moves.count):
            dx, dy = DX[moves.items[i]], DY[moves.items[i]]
            x, y = x + dx, y + dy
            if is_stop(self, x, y) | is_stop(self, x - dx, y) | is_stop(self, x, y - dy) and (
                is_wall(self, x, y) or is_wall(self, x - dx, y) or is_wall(self, x, y - dy)
            ):
                return False
        return True


cdef inline bint is_subgoal(Subgoals subgoals, int x, int y) noexcept nogil:
    return subgoals.blocks[y, x >> 6].subgoals >> (x & 63) & 1


cdef inline bint is_stop(Subgoals subgoals, int x, int y) noexcept nogil:
    return subgoals.row_stops[y, 8 + (x >> 3)] >> (x & 7) & 1


cdef inline bint is_wall(Subgoals subgoals, int x, int y) noexcept nogil:
    return is_stop(subgoals, x, y) and not is_subgoal(subgoals, x, y)


cdef inline int add_subgoal(Subgoals subgoals, int x, int y, double cost, int32_t way, Arcs* arcs) except -1 nogil:
    """Add an arc to a cell if it is a subgoal. There is no branch, as it could not be predicted."""
    cdef Block block = subgoals.blocks[y, x >> 6]
    reserve(&arcs.items, &arcs.capacity, arcs.count + 1, sizeof(TaggedArc))
    arcs.items[arcs.count] = TaggedArc(
        cost, <int32_t>block.first + count_bits(block.subgoals << (63 - (x & 63))) - 1, way
    )
    arcs.count += block.subgoals >> (x & 63) & 1
    return 0


cdef inline int scan(
    Subgoals subgoals, int x, int y, int direction, int most, double paid, int32_t way, Arcs* arcs
) except -1 nogil:
    """Look for a subgoal within `most` cells in a straight direction. Returns how many of those are clear."""
    cdef const uint8_t* line = &subgoals.column_stops[x, 8] if direction & 1 else &subgoals.row_stops[y, 8]
    cdef int distance = distance_to_stop(line, y if direction & 1 else x, direction < WEST, most)
    if distance > most:
        return most
    cdef int dx = distance * DX[direction], dy = distance * DY[direction]
    if is_subgoal(subgoals, x + dx, y + dy):
        add_subgoal(subgoals, x + dx, y + dy, paid + distance, way - STAY + line_by(dx, dy), arcs)
    return distance - 1


cdef inline int sweep(
    Subgoals subgoals, int x, int y, int heading, int first, int first_clear, int second, int second_clear, Arcs* arcs
) except -1 nogil:
    """Walk one way, and scan two others from each cell. No scan looks farther than the one before it was clear."""
    cdef double paid = 0
    cdef int32_t way = STAY
    while heading < 4 or (
        (first_clear or not is_wall(subgoals, x + DX[first], y))
        and (second_clear or not is_wall(subgoals, x, y + DY[second]))
    ):
        x, y, way = x + DX[heading], y + DY[heading], way - STAY + line_by(DX[heading], DY[heading])
        paid += subgoals.diagonal if heading >= 4 else 1
        if is_stop(subgoals, x, y):
            return add_subgoal(subgoals, x, y, paid, way, arcs)
        if first_clear:
            first_clear = scan(subgoals, x, y, first, first_clear, paid, way, arcs)
        if second_clear:
            second_clear = scan(subgoals, x, y, second, second_clear, paid, way, arcs)
    return 0
