"""Path: the immutable result of every search. It owns one C array, which NumPy views in place."""

cimport cython
from cpython.buffer cimport PyBUF_FORMAT, PyBUF_WRITABLE
from cpython.number cimport PyNumber_Index
from libc.math cimport INFINITY, sqrt
from libc.string cimport memset

from pathfind.core._memory cimport release, reserve
from pathfind.core._read cimport read_limit, read_point, read_whole

from collections.abc import Sequence
from types import GenericAlias

from pathfind.core import notebook
from pathfind.core.errors import InvalidTypeError, InvalidValueError, OutOfBoundsError, unknown_name
from pathfind.core.saves import reduce_value
from pathfind.core.status import Status

cdef dict OUTCOMES = {
    Status.FOUND: FOUND,
    Status.UNREACHABLE: UNREACHABLE,
    Status.START_BLOCKED: START_BLOCKED,
    Status.GOAL_BLOCKED: GOAL_BLOCKED,
    Status.LIMIT: LIMIT,
    Status.UNPLANNED: UNPLANNED,
}
cdef tuple STATUSES = tuple(sorted(OUTCOMES, key=OUTCOMES.get))


@cython.collection_type("sequence")
cdef class Path:
    """Path(points=(), status="found", cost=None, length=None, expanded=0, jumps=(), of_cells=False)\n--\n
    An immutable sequence of `(x, y)` tuples with both ends included; falsy when empty.

    Searches return these. `Path(points)` makes one from your own points. `np.asarray(path)` is a
    read-only `(n, 2)` view: int32 for cells, float64 for points. In annotations,
    `Path[tuple[int, int]]` says which of the two it holds.
    """

    def __init__(
        self, points=(), status="found", cost=None, length=None, expanded=0, jumps=(), of_cells=False
    ):
        cdef Path made = Path.__new__(Path)  # owns the memory if an argument turns out to be wrong
        cdef Route* route = &made.route
        cdef Point point, last = Point(0, 0)
        if self.route.items != NULL:
            raise InvalidTypeError("A Path is immutable.")
        if not isinstance(status, str) or status not in STATUSES:
            raise InvalidValueError(unknown_name("status", status, STATUSES))
        try:
            points, jumps = list(points), set(jumps)
        except TypeError:
            raise InvalidTypeError("A path's points and jumps must be sequences.") from None
        route.of_cells = of_cells
        for pair in points:
            read_point(pair, "A path's point", &point)
            if route.count and route.count in jumps:
                route_mark_link(route, route.count)
            elif route.count:
                route.length += sqrt((point.x - last.x) ** 2 + (point.y - last.y) ** 2)
            last = point
            if route.of_cells:
                reserve(&route.items, &route.capacity, route.count + 1, sizeof(Cell))
                (<Cell*>route.items)[route.count] = Cell(
                    read_whole(point.x, "x", 0, 2**31 - 1), read_whole(point.y, "y", 0, 2**31 - 1)
                )
                route.count += 1
            else:
                route_add_point(route, point.x, point.y)
        if route.count and length is not None:
            route.length = read_limit(length, "length")
        route.cost = route.length if cost is None else read_limit(cost, "cost")
        route.expanded = read_whole(expanded, "expanded", 0, 2**53)
        route.outcome = OUTCOMES[status]
        if not route.count and route.outcome == FOUND:
            route.outcome = UNREACHABLE
        self.route, made.route = made.route, self.route

    def __dealloc__(self):
        route_free(&self.route)

    @property
    def status(self):
        """How the search ended: "found", "unreachable", "start_blocked", "goal_blocked" or "limit".

        The path of an agent or walker is "unplanned" while it has none.
        """
        return STATUSES[self.route.outcome]

    @property
    def found(self):
        """Whether the points reach the goal."""
        return self.route.count > 0 and self.route.outcome == FOUND

    @property
    def partial(self):
        """Whether the points stop short of the goal."""
        return self.route.count > 0 and self.route.outcome != FOUND

    @property
    def cost(self):
        """The cost of walking it, in cells for cell paths and world units otherwise; `inf` when empty."""
        return self.route.cost if self.route.count else INFINITY

    @property
    def length(self):
        """The distance walked, which leaves out jumps through links; `inf` when empty."""
        return self.route.length if self.route.count else INFINITY

    @property
    def expanded(self):
        """How many search nodes were used."""
        return self.route.expanded

    @property
    def jumps(self):
        """The indices `i` at which the way from `path[i - 1]` to `path[i]` is a jump through a link."""
        return tuple([self.route.links[i] for i in range(self.route.link_count)])

    cdef tuple item(self, Py_ssize_t index):
        if self.route.of_cells:
            return (<Cell*>self.route.items)[index].x, (<Cell*>self.route.items)[index].y
        return (<Point*>self.route.items)[index].x, (<Point*>self.route.items)[index].y

    def __len__(self):
        return self.route.count

    def __getitem__(self, index):
        if isinstance(index, slice):
            return [self.item(i) for i in range(*index.indices(self.route.count))]
        try:
            index = PyNumber_Index(index)
        except TypeError:
            raise InvalidTypeError(f"A path's index must be an integer, not {index!r}.") from None
        if not -self.route.count <= index < self.route.count:
            raise OutOfBoundsError(f"Index {index} is outside a path of {self.route.count} points.")
        return self.item(index + self.route.count if index < 0 else index)

    def __iter__(self):
        cdef Py_ssize_t i
        return iter([self.item(i) for i in range(self.route.count)])

    def __reversed__(self):
        return reversed(list(self))

    def index(self, point, /, *bounds):
        """The position of the first point that equals `point`."""
        return list(self).index(point, *bounds)

    def count(self, point, /):
        """How many points equal `point`."""
        return list(self).count(point)

    def __eq__(self, other):
        if isinstance(other, Path):
            return self.status == other.status and self.jumps == other.jumps and list(self) == list(other)
        return list(self) == list(other) if isinstance(other, (list, tuple)) else NotImplemented

    def __hash__(self):
        return hash(tuple(self))

    def __repr__(self):
        if not self.route.count:
            return f"<Path {self.status}>"
        shown = [*self[:3], "...", *self[self.route.count - 2:]] if self.route.count > 6 else self[:]
        points = " ".join([each if each == "..." else f"({each[0]:g}, {each[1]:g})" for each in shown])
        return f"<Path {self.status}, cost {self.cost:g}, {self.route.count} points: {points}>"

    def _repr_png_(self):
        return notebook.png(self)

    @classmethod
    def __class_getitem__(cls, point_type):
        return GenericAlias(cls, point_type)

    def __reduce__(self):
        return reduce_value(self, {
            "points": self, "status": self.status, "cost": self.cost, "length": self.length,
            "expanded": self.expanded, "jumps": self.jumps, "of_cells": self.route.of_cells,
        })

    def __getbuffer__(self, Py_buffer* view, int flags):
        if flags & PyBUF_WRITABLE:
            raise BufferError("A Path is immutable.")
        view.itemsize = sizeof(int32_t) if self.route.of_cells else sizeof(double)
        self.shape[:] = [self.route.count, 2]
        self.strides[:] = [2 * view.itemsize, view.itemsize]
        view.buf = self.route.items if self.route.count else <void*>self.shape
        view.obj = self
        view.len = self.route.count * self.strides[0]
        view.readonly = True
        view.format = NULL
        if flags & PyBUF_FORMAT:
            view.format = <char*>("i" if self.route.of_cells else "d")
        view.ndim = 2
        view.shape = self.shape
        view.strides = self.strides
        view.suboffsets = NULL
        view.internal = NULL


Sequence.register(Path)


cdef object status_of(Outcome outcome):
    return STATUSES[outcome]


cdef Path path_from(Route* route):
    """Move a route's memory into a new Path, and leave the route empty."""
    cdef Path path = Path.__new__(Path)
    path.route = route[0]
    memset(route, 0, sizeof(Route))
    return path


cdef list batch_of_paths(Py_ssize_t count):
    """Empty paths whose routes a batch fills in place."""
    return [Path.__new__(Path) for _ in range(count)]


cdef void route_free(Route* route) noexcept nogil:
    release(route.items)
    if route.links != NULL:
        release(route.links)
    memset(route, 0, sizeof(Route))


cdef int route_add_point(Route* route, double x, double y) except -1 nogil:
    reserve(&route.items, &route.capacity, route.count + 1, sizeof(Point))
    (<Point*>route.items)[route.count] = Point(x, y)
    route.count += 1
    return 0


cdef int route_mark_link(Route* route, Py_ssize_t index) except -1 nogil:
    reserve(&route.links, &route.link_capacity, route.link_count + 1, sizeof(int32_t))
    route.links[route.link_count] = <int32_t>index
    route.link_count += 1
    return 0
