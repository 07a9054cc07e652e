"""Which body takes which place."""

cimport cython
from libc.stdint cimport int64_t

cdef int MOST_SWEEPS = 30


@cython.boundscheck(False)
@cython.wraparound(False)
def untangle(
    const double[:, ::1] positions, const double[:, ::1] places, const int64_t[::1] kinds, int64_t[::1] chosen,
    double least_gain,
):
    cdef Py_ssize_t count = chosen.shape[0], i, j
    cdef bint swapped
    if not positions.shape[0] == kinds.shape[0] == count or positions.shape[1] != 2 or places.shape[1] != 2:
        raise ValueError("Expected one position and one kind for each choice.")
    for i in range(count):
        if not 0 <= chosen[i] < places.shape[0]:
            raise ValueError(f"There is no place {chosen[i]}.")
    for _ in range(MOST_SWEEPS):
        swapped = False
        for i in range(count):
            for j in range(i):
                # Half of what the swap would save in squared distances.
                if least_gain < (
                    (positions[i, 0] - positions[j, 0]) * (places[chosen[j], 0] - places[chosen[i], 0])
                    + (positions[i, 1] - positions[j, 1]) * (places[chosen[j], 1] - places[chosen[i], 1])
                ) and kinds[i] == kinds[j]:
                    chosen[i], chosen[j], swapped = chosen[j], chosen[i], True
        if not swapped:
            break
