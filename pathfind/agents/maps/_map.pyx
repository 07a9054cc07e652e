"""What agents ask of a map. The base class is an open plane; grids and meshes override it."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance
from pathfind.core._read cimport read_point
from pathfind.geometry._footprint cimport of_radius


cdef class Map:
    """The `cdef` methods may only be called between `lock` and `unlock`."""

    def __cinit__(self):
        self.unit = self.least_cost = 1
        self.uniform = True

    cdef int lock(self) except -1:
        return 0

    cdef void unlock(self) noexcept:
        pass

    cdef bint can_move(self, Point a, Point b, Footprint body) except -1:
        """Whether a body can move straight from a to b."""
        return True

    cdef bint no_wall_between(self, Point a, Point b) except -1:
        """Whether no wall lies between two points."""
        return self.can_move(a, b, of_radius(0))

    cdef bint sees(self, Point a, Point b) except -1:
        """Like `no_wall_between`, but walls that can be seen through do not count, and floors that hide do."""
        return self.no_wall_between(a, b)

    cdef double cost(self, Point a, Point b) except -1:
        return self.least_cost * distance(a, b)

    cdef double least_link_cost(self, Point a, Point b) noexcept:
        """A lower bound on the cost of any way from a to b that uses a link."""
        return INFINITY

    cdef bint linked(self, Point a, Point b, Footprint body) except -1:
        """Whether a link that a body can use leads from a to b."""
        return False

    cdef double link_duration(self, Point a, Point b) except -1:
        """The seconds that the link from a to b takes to cross."""
        return 0

    cdef bint place(self, Point* at, Footprint body) except -1:
        """Move a point on free ground to where a body fits, by the rule that `path` has for its goal."""
        return True

    cdef bint meets_wall(self, Point at, Point* to, Footprint body, HalfPlane* wall) except -1:
        """Whether a short step meets a wall, and if so a half-plane that keeps the body off it.

        If not, `to` may have been moved by a rounding error, to keep it out of a wall that it grazes.
        """
        return False

    cdef bint same_cell(self, Point a, Point b) noexcept:
        """Whether a target that went from a to b has moved too little to plan again."""
        return distance(a, b) < self.unit

    cdef bint changed(self, int64_t version, Point low, Point high) noexcept:
        """Whether an edit since `version` may have touched a box."""
        return version != self.version

    def lie_on_cells(self, origin):
        read_point(origin, "origin", &self.origin)
        self.has_cells = True

    def current_version(self):
        """A number that changes when the map does."""
        return 0

    def can_walk(self, a, b, Footprint body):
        """Whether a body can move straight from a to b. With a equal to b: whether it fits there."""
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        self.lock()
        try:
            return self.can_move(start, end, body)
        finally:
            self.unlock()

    def can_see(self, a, b):
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        self.lock()
        try:
            return self.sees(start, end)
        finally:
            self.unlock()

    def in_world_units(self, Path path not None):
        """A path of cells as their centres. Here there are none, so they count as points."""
        return Path(path, jumps=path.jumps) if path.route.of_cells else path

    def link_kind(self, a, b):
        """The `kind` that the game gave to the link from a to b."""

    def fit(self, settings):
        """The settings that a body has here. Those that make no sense here are refused."""
        return settings

    def check_order(self, kind, options):
        """Refuse an order that makes no sense here."""

    def size_class(self, body, solid):
        """Bodies of one class can share a flow field. `None` where there are no fields."""
        return None

    def search(self, query, nodes):
        """The path, or `None` if it takes more than about `nodes`; and the nodes used."""
        search = self.start_search(query)
        try:
            return search.advance(nodes)
        finally:
            search.close()

    def start_search(self, query):
        return StraightSearch(query)

    def first_leg(self, query, nodes):
        """A good start on the way while its search is awaited, within about `nodes`; and the nodes used.

        It begins at the query's start, and every step of it can be walked back, so that taking it never
        changes what can be reached. It has fewer than two points if no such start was found.
        """
        return Path(), 0


cdef class SlicedSearch:
    """A search that can be resumed."""


@cython.final
cdef class StraightSearch(SlicedSearch):
    """On the open plane. It ends at once, so it is never saved."""

    cdef object query

    def __cinit__(self, query):
        self.query = query

    def advance(self, nodes):
        return Path(dict.fromkeys([self.query.start, self.query.goal])), 0

    def close(self):
        pass


cdef class FlowField:
    """A field that leads many agents to one target."""

    cdef bint guide(self, Point position, Footprint body, bint partial, Leg* leg) except -1:
        """Choose a body's next leg. If the field cannot, now, the body searches as it would without one."""
        return False

    cdef int extend(self, Point start, Route* route) except -1:
        """Add the way on from the end of a leg to a route that ends there."""
        return 0


@cython.final
cdef class MapLock:
    """Holds one map at a time, so that a thread that edits another cannot deadlock with a tick."""

    cdef int hold(self, Map map) except -1:
        if map is not self.held:
            self.release()
            map.lock()
            self.held = map
        return 0

    cdef void release(self) noexcept:
        if self.held is not None:
            self.held.unlock()
            self.held = None
