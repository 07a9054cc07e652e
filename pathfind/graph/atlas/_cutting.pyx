"""Cuts a path on a mosaic into a leg for each grid that it crosses."""

cimport cython

from pathfind.core._path cimport Cell, Path, Route, route_add_point, route_mark_link
from pathfind.core._plane cimport along, distance, minus
from pathfind.core._read cimport Point, read_point
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.sight._line_of_sight cimport segment_cost
from pathfind.grid.storage._frame cimport to_cells
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport link_cost


cpdef long long sum_of_versions(list grids) except? -1:
    """It changes with any edit of them. Every route asks, so it takes no locks."""
    cdef BaseGrid grid
    cdef long long total = 0
    for grid in grids:
        total += terrain_of(grid.storage).version
    return total


def least_cost(BaseGrid grid not None):
    """No open cell is cheaper."""
    cdef double cost = begin_read(grid.storage).least_cost
    end_read(grid.storage)
    return cost


cdef inline double gap(const Piece* a, const Piece* b) noexcept:
    return max(a.low.x - b.high.x, b.low.x - a.high.x, a.low.y - b.high.y, b.low.y - a.high.y)


cdef inline double exit_share(const Piece* piece, Point a, Point b, Point at, double slack) noexcept:
    """The share of the way from a to b at which it leaves a piece; -1 if the piece does not hold `at`."""
    cdef double share = 1
    if not (piece.low.x - slack <= at.x <= piece.high.x + slack):
        return -1
    if not (piece.low.y - slack <= at.y <= piece.high.y + slack):
        return -1
    if b.x != a.x and not piece.low.x - slack <= b.x <= piece.high.x + slack:
        share = ((piece.high.x if b.x > a.x else piece.low.x) - a.x) / (b.x - a.x)
    if b.y != a.y and not piece.low.y - slack <= b.y <= piece.high.y + slack:
        share = min(share, ((piece.high.y if b.y > a.y else piece.low.y) - a.y) / (b.y - a.y))
    return share


@cython.final
cdef class Cutter:
    """For one mosaic, and one path at a time. `pieces` has a row for each of the `names`.

    Hold the atlas's lock, which also keeps the mosaic from being edited.
    """

    def __init__(self, BaseGrid mosaic not None, const double[:, ::1] pieces, list names not None):
        self.storage, self.rows, self.pieces = mosaic.storage, pieces, <const Piece*>&pieces[0, 0]
        self.names, self.numbers = names, {name: number for number, name in enumerate(names)}
        self.slack, self.neighbors = 1e-6 * mosaic.storage.frame.cell_size, [None] * len(names)

    cdef list touching(self, Py_ssize_t piece):
        cdef Py_ssize_t i
        if self.neighbors[piece] is None:
            self.neighbors[piece] = [
                i for i in range(len(self.names)) if gap(&self.pieces[piece], &self.pieces[i]) <= 2 * self.slack
            ]
        return self.neighbors[piece]

    cdef int begin_leg(self, Py_ssize_t piece) except -1:
        self.piece, self.leg = piece, Path.__new__(Path)
        self.legs.append((self.names[piece], self.leg))
        return self.add_point()

    cdef int add_point(self) except -1:
        cdef Point offset = self.pieces[self.piece].offset
        return route_add_point(&self.leg.route, self.at.x - offset.x, self.at.y - offset.y)

    cdef int pin(self, tuple given) except -1:
        """Undo the rounding of the latest point on its way to the mosaic's coordinates and back."""
        cdef Point* latest = <Point*>self.leg.route.items + self.leg.route.count - 1
        cdef Point exact
        read_point(given, "point", &exact)
        if distance(latest[0], exact) < 1e-3 * self.slack:
            latest[0] = exact
        return 0

    cdef int go_to(self, Point to, bint by_link) except -1:
        cdef Route* route = &self.leg.route
        cdef Point a = to_cells(&self.storage.frame, self.at), b = to_cells(&self.storage.frame, to)
        cdef double cost
        if by_link:
            cost = link_cost(self.storage.terrain, Cell(<int>a.x, <int>a.y), Cell(<int>b.x, <int>b.y))
        elif self.storage.terrain.uneven_count:
            cost = segment_cost(self.storage.terrain, a, b)
        else:
            cost = distance(a, b) * self.storage.terrain.base_cost
        route.cost += cost * self.storage.frame.cell_size
        if by_link:
            route_mark_link(route, route.count)
        else:
            route.length += distance(self.at, to)
        self.at = to
        return self.add_point()

    cdef int walk_to(self, Point b) except -1:
        cdef Point a = self.at
        cdef double done = 0, length = distance(a, b), share, best
        cdef Py_ssize_t i, piece
        while done < 1:
            piece, best = self.piece, exit_share(&self.pieces[self.piece], a, b, self.at, self.slack)
            if (best - done) * length <= self.slack and best < 1:
                for i in self.touching(piece) if best >= 0 else list(range(len(self.names))):
                    share = exit_share(&self.pieces[i], a, b, self.at, self.slack)
                    if share > best:
                        piece, best = i, share
            if piece != self.piece:
                self.begin_leg(piece)
            done = best if best > done else 1
            self.go_to(b if done == 1 else along(a, minus(b, a), done), False)
        return 0

    cdef list cut(self, Path path, tuple start, tuple goal):
        """A `(name, path)` for each piece that a path between two places crosses."""
        cdef const Point* points = <const Point*>path.route.items
        cdef Py_ssize_t i, link = 0, last = self.numbers[goal[0]]
        self.at, self.legs = points[0], []
        self.begin_leg(self.numbers[start[0]])
        self.pin(start[1])
        self.leg.route.expanded = path.route.expanded
        for i in range(1, path.route.count):
            if link < path.route.link_count and path.route.links[link] == i:
                link += 1
                self.go_to(points[i], True)
            else:
                self.walk_to(points[i])
        if self.piece != last:
            self.begin_leg(last)
        self.pin(goal[1])
        legs, self.legs, self.leg = self.legs, None, None
        return legs
