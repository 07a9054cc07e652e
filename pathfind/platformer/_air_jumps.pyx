"""AirJumps: a queue that drops the jumps which others make needless."""

cimport cython
from libc.math cimport fabs

from pathfind.core._memory cimport release, reserve
from pathfind.platformer._branch cimport EXACT
from pathfind.platformer._physics cimport ROUNDING

cdef double FIRST_PERIOD = 0.2, GROWTH = 1.3  # each period ends this much later than the last
cdef double SAME_HEIGHT = 0.4  # in cells, for a third or fourth jump


@cython.final
cdef class AirJumps:
    def __dealloc__(self):
        release(self.items)
        release(self.gates)

    cdef void clear(self) noexcept:
        self.first = self.taken = self.end = self.count = self.gate_count = 0

    cdef int add(self, const Branch* branch, AirJump jump, const Gate* gates) except -1:
        cdef Py_ssize_t i, place = self.count
        cdef int period = period_of(branch.times[EXACT])
        cdef const Waiting* other
        for i in range(self.end, self.count):
            other = self.items + i
            if other.period == period and other.branch.jumps == branch.jumps and other.jump.ledge == jump.ledge and (
                fabs(other.jump.lowest - jump.lowest) <= (SAME_HEIGHT if branch.jumps > 1 else ROUNDING)
            ):
                if is_better(&other.branch, branch):
                    return 0
                if is_better(branch, &other.branch):
                    place = i
        reserve(&self.items, &self.capacity, self.count + 1, sizeof(Waiting))
        reserve(&self.gates, &self.gate_capacity, self.gate_count + branch.gate_count, sizeof(Gate))
        self.items[place] = Waiting(period, jump, branch[0], self.gate_count)
        for i in range(branch.gate_count):
            self.gates[self.gate_count + i] = gates[i]
        self.count += place == self.count
        self.gate_count += branch.gate_count
        return 0

    cdef bint take(self, Branch* branch, AirJump* jump, Gate* gates) noexcept:
        """The next, with its gates put back where they came from. False once it is empty.

        Later jumps reach further, so they go first, and the falls of the others can end where they are covered.
        """
        cdef int i
        if self.taken == self.first:
            self.first, self.taken, self.end = self.end, self.count, self.count
        if self.taken == self.first:
            return False
        self.taken -= 1
        cdef const Waiting* item = self.items + self.taken
        branch[0], jump[0] = item.branch, item.jump
        for i in range(branch.gate_count):
            gates[i] = self.gates[item.first_gate + i]
        return True


cdef inline int period_of(double time) noexcept:
    """Without a logarithm, which platforms round differently."""
    cdef double end = FIRST_PERIOD
    cdef int period = 0
    while end < time:
        end, period = end * GROWTH, period + 1
    return period


cdef inline bint is_better(const Branch* branch, const Branch* other) noexcept:
    """Wider, or as wide and no later."""
    cdef double left = other.low - branch.low, right = branch.high - other.high
    return min(left, right) >= -ROUNDING and (max(left, right) > ROUNDING or branch.times[EXACT] <= other.times[EXACT])
