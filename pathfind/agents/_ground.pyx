"""What agents ask of a map. The base class is an open plane; grids and meshes override it."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance as gap
from pathfind.core._read cimport read_point


cdef class Ground:
    """The `cdef` methods may only be called between `enter` and `leave`."""

    def __cinit__(self):
        self.unit = self.least_rate = 1
        self.even = True

    cdef int enter(self) except -1:
        return 0

    cdef void leave(self) noexcept:
        pass

    cdef bint clear(self, Point a, Point b, double radius) except -1:
        """Whether a body can move straight from a to b."""
        return True

    cdef bint visible(self, Point a, Point b) except -1:
        """Whether no wall lies between two points."""
        return self.clear(a, b, 0)

    cdef bint in_view(self, Point a, Point b) except -1:
        """Like `visible`, but walls that can be seen through do not count, and floors that hide do."""
        return self.visible(a, b)

    cdef double cost(self, Point a, Point b) except -1:
        return self.least_rate * gap(a, b)

    cdef double least_link_cost(self, Point a, Point b) noexcept:
        """A lower bound on the cost of any way from a to b that uses a link."""
        return INFINITY

    cdef bint linked(self, Point a, Point b) noexcept:
        """Whether a usable link leads from a to b."""
        return False

    cdef bint place(self, Point* at, double radius) except -1:
        """Move a point on free ground to where a body fits, if there is such a place just beside it."""
        return True

    cdef bint obstruct(self, Point at, Point* to, double radius, Fence* wall) except -1:
        """Whether a short step meets a wall, and if so a fence that keeps the body off it.

        If not, `to` may have been moved by a rounding error, to keep it out of a wall that it grazes.
        """
        return False

    cdef bint same_spot(self, Point a, Point b) noexcept:
        """Whether a target that went from a to b has moved too little to plan again."""
        return gap(a, b) < self.unit

    cdef bint changed(self, int64_t version, Point low, Point high) noexcept:
        """Whether an edit since `version` may have touched a box."""
        return version != self.version

    def revision(self):
        """A number that changes when the map does."""
        return 0

    def can_walk(self, a, b, double radius):
        """Whether a body can move straight from a to b. With a equal to b: whether it fits there."""
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        self.enter()
        try:
            return self.clear(start, end, radius)
        finally:
            self.leave()

    def can_see(self, a, b):
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        self.enter()
        try:
            return self.in_view(start, end)
        finally:
            self.leave()

    def in_world_units(self, Path path not None):
        """A path of cells as their centres. Here there are none, so they count as points."""
        return Path(path, jumps=path.jumps) if path.route.of_cells else path

    def size_class(self, radius, solid):
        """Bodies of one class can share a flow field. `None` where there are no fields."""
        return None

    def search(self, query, nodes):
        """The path, or `None` if it takes more than about `nodes`; and the nodes used."""
        return Path(dict.fromkeys([query.start, query.goal])), 0


cdef class Job:
    """A search that can be resumed."""


cdef class Flow:
    """A field that leads many agents to one target."""

    cdef int guide(self, Body* body) except -1:
        """Choose the body's next aim, and return a `Guidance`."""
        return UNGUIDED

    cdef int extend(self, const Body* body, Route* route) except -1:
        """Add the way on from the body's aim to a route that ends there."""
        return 0


@cython.final
cdef class Lease:
    """Holds one map at a time, so that a thread that edits another cannot deadlock with a tick."""

    cdef int hold(self, Ground ground) except -1:
        if ground is not self.held:
            self.drop()
            ground.enter()
            self.held = ground
        return 0

    cdef void drop(self) noexcept:
        if self.held is not None:
            self.held.leave()
            self.held = None
