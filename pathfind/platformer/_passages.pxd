# The intervals in which a section's flights have fallen through each row, so that none is followed twice.
#
# The branches of one fall meet again below a platform. Those of different jumps overlap more the deeper they get,
# and there a narrower one finds no new landing, only at times a slightly quicker one.

cimport cython
from libc.stdint cimport int64_t

from pathfind.platformer._branch cimport EXACT, Branch, jumps_left, sure_top
from pathfind.platformer._physics cimport Physics


cdef enum:
    MOST_PASSAGES = 8  # in a row
    QUICK_DEPTH = 2  # rows; until it is so far below its last jump, a branch is followed for its time alone


cdef struct Passage:
    int64_t fall
    double low, high
    int jumps_left
    int deepest  # the last row that it is followed to; -1 if it could not land in this one


cdef struct RowPassages:
    int64_t generation
    int count
    Passage items[MOST_PASSAGES]


@cython.final
cdef class Passages:
    cdef RowPassages* rows
    cdef int64_t generation  # a row of an earlier one is empty


cdef inline void forget_passages(Passages passages) noexcept:
    passages.generation += 1


cdef inline bint is_followed_already(
    Passages passages, const Physics* physics, const Branch* branch, int y, int deepest, int64_t fall
) noexcept:
    """If not, it is recorded. The branches of a fall come from left to right, so its last interval can grow."""
    cdef RowPassages* row = &passages.rows[y]
    cdef Passage* passage = NULL
    cdef bint is_deep = branch.jumps > 0 and y > branch.timings[EXACT].y + QUICK_DEPTH
    cdef int left = jumps_left(physics, branch), i
    if row.generation != passages.generation:
        row.generation, row.count = passages.generation, 0
    for i in range(row.count):
        passage = &row.items[i]
        if (passage.low <= branch.low) & (branch.high <= passage.high):
            if passage.fall == fall or (is_deep and passage.jumps_left >= left and passage.deepest >= deepest):
                return True
    if passage != NULL and passage.fall == fall and branch.low <= passage.high and passage.low <= branch.high:
        passage.low, passage.high = min(passage.low, branch.low), max(passage.high, branch.high)
    else:
        row.count = min(row.count + 1, MOST_PASSAGES)
        row.items[row.count - 1] = Passage(
            fall, branch.low, branch.high, left, deepest if y > sure_top(physics, branch) else -1
        )
    return False
