"""Site: where one map of an atlas lies in the region that bodies move on."""

cimport cython

from pathfind.core._plane cimport point


@cython.final
cdef class Site:
    def __init__(self, name, region, offset, bounds):
        self.name, self.region, self.shift = name, region, point(offset[0], offset[1])
        self.low, self.high = point(bounds[0], bounds[1]), point(bounds[2], bounds[3])

    @property
    def offset(self):
        return self.shift.x, self.shift.y

    def holds(self, at):
        return holds(self, point(at[0], at[1]))

    def owns(self, at):
        """Whether one of its cells holds a point. Its far edges belong to the next map."""
        return self.low.x <= at[0] < self.high.x and self.low.y <= at[1] < self.high.y

    def shared(self, at):
        return at[0] + self.shift.x, at[1] + self.shift.y

    def own(self, at):
        return at[0] - self.shift.x, at[1] - self.shift.y
