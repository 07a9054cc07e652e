# Ways between cells, each coded in one number, and the lists of steps that they stand for.
#
# A way of 0 or more is a straight line: its dx and dy, in 15 bits each. A negative one is the complement of twice
# its place in a store of steps, plus 1 if it is walked backwards. There it begins with its length, in four bytes.

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport Cell
from pathfind.grid.sight._lines cimport Leg, leg_between
from pathfind.grid.storage._steps cimport Tiling


cdef enum:
    LONGEST_SIDE = 1 << 14  # of a map, so that every line has a code
    STAY = LONGEST_SIDE << 15 | LONGEST_SIDE  # the line of no length


cdef struct Moves:  # the direction of each step; a zeroed list is empty
    uint8_t* items
    Py_ssize_t count, capacity


cdef inline int32_t line_by(int dx, int dy) noexcept nogil:
    return STAY + dy * (1 << 15) + dx


cdef inline int32_t reversed_way(int32_t way) noexcept nogil:
    return way ^ 1 if way < 0 else STAY - way + STAY


cdef inline int add_line(Moves* moves, Tiling tiling, int32_t way) except -1 nogil:
    """Its two kinds of step are evenly mixed: one is taken whenever adding up its share passes a whole."""
    cdef Leg leg = leg_between(tiling, Cell(LONGEST_SIDE, LONGEST_SIDE), Cell(way & 0x7FFF, way >> 15))
    cdef int count = leg.first_count + leg.second_count, i, j
    cdef uint32_t share = <uint32_t>(leg.first_count * 4294967295.0 / max(count, 1)), owed = 1U << 31
    cdef uint8_t first = leg.first, second = leg.second
    reserve(&moves.items, &moves.capacity, moves.count + count + 16, 1)
    cdef uint8_t* items = moves.items + moves.count
    for i in range(0, count, 16):  # in blocks, since the end of a short loop could not be predicted
        for j in range(16):
            owed += share
            items[i + j] = first if owed < share else second
    moves.count += count
    return 0


cdef inline void reverse_moves(uint8_t* into, const uint8_t* moves, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        into[i] = moves[count - 1 - i] ^ 2


cdef inline int add_way(Moves* moves, const Moves* store, Tiling tiling, int32_t way) except -1 nogil:
    """The list may be the store itself."""
    if way >= 0:
        return add_line(moves, tiling, way)
    cdef int32_t count
    memcpy(&count, store.items + (~way >> 1), 4)
    reserve(&moves.items, &moves.capacity, moves.count + count, 1)
    if ~way & 1:
        reverse_moves(moves.items + moves.count, store.items + (~way >> 1) + 4, count)
    else:
        memcpy(moves.items + moves.count, store.items + (~way >> 1) + 4, count)
    moves.count += count
    return 0


cdef inline int store_way(Moves* store, Tiling tiling, int32_t first, int32_t second, int32_t* joined) except -1 nogil:
    """Make one way of two."""
    cdef Py_ssize_t place = store.count
    reserve(&store.items, &store.capacity, place + 4, 1)
    store.count += 4
    add_way(store, store, tiling, first)
    add_way(store, store, tiling, second)
    cdef int32_t count = <int32_t>(store.count - place - 4)
    memcpy(store.items + place, &count, 4)
    joined[0] = ~<int32_t>(2 * place)
    return 0
