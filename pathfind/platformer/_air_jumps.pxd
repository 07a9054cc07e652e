# The jumps in the air that a flight has come to, waiting their turn to be followed.
#
# Each can be made at any row, so their sequences grow as a power of their number. Of those that are made at one
# height and about one time, only the widest are kept, and the work grows with the area that they cover.

cimport cython

from pathfind.platformer._branch cimport Branch
from pathfind.platformer._move cimport Gate


cdef struct AirJump:
    double y  # it is due once the feet have got here
    double lowest  # fixed steps may only make it here
    double overshoot  # or this far above `y`, if it is made while rising
    int ledge  # the only row that it is meant for, or 0


cdef struct Waiting:
    int period  # jumps in one count as made at the same time
    AirJump jump
    Branch branch
    Py_ssize_t first_gate


@cython.final
cdef class AirJumps:
    cdef Waiting* items
    cdef Py_ssize_t count, capacity
    # Those from `first` to `end` follow the same number of jumps. They are being taken from the last down to `taken`.
    cdef Py_ssize_t first, taken, end
    cdef Gate* gates
    cdef Py_ssize_t gate_count, gate_capacity

    cdef void clear(self) noexcept
    cdef int add(self, const Branch* branch, AirJump jump, const Gate* gates) except -1
    cdef bint take(self, Branch* branch, AirJump* jump, Gate* gates) noexcept
