"""Cuts a path on a mosaic into a leg for each grid that it crosses."""

from pathfind.core._path cimport Cell, Path, Route, route_add_point, route_mark_link
from pathfind.core._plane cimport along, distance, minus, point
from pathfind.core._read cimport Point
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.sight._line_of_sight cimport segment_cost
from pathfind.grid.storage._frame cimport to_cells
from pathfind.grid.storage._storage cimport Storage, begin_read, end_read
from pathfind.grid.storage._terrain cimport link_cost


cdef struct Piece:  # a row of the array of pieces
    Point low, high  # in the mosaic
    Point offset  # from its own coordinates to the mosaic's


def sum_of_versions(list grids not None):
    """It changes with any edit of them. Every route asks, so it takes no locks."""
    cdef BaseGrid grid
    cdef long long total = 0
    for grid in grids:
        total += grid.storage.terrain.version
    return total


def least_cost(BaseGrid grid not None):
    """No open cell is cheaper."""
    cdef double cost = begin_read(grid.storage).least_cost
    end_read(grid.storage)
    return cost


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


cdef class Cutter:
    cdef Storage storage
    cdef const Piece* pieces
    cdef Py_ssize_t count, piece
    cdef double slack
    cdef Point at
    cdef Path leg
    cdef list legs, names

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
        if distance(latest[0], point(given[0], given[1])) < 1e-3 * self.slack:
            latest[0] = point(given[0], given[1])
        return 0

    cdef int go_to(self, Point to, bint by_link) except -1:
        cdef Route* route = &self.leg.route
        cdef Point a = to_cells(&self.storage.frame, self.at), b = to_cells(&self.storage.frame, to)
        cdef double cost
        begin_read(self.storage)
        if by_link:
            cost = link_cost(self.storage.terrain, Cell(<int>a.x, <int>a.y), Cell(<int>b.x, <int>b.y))
        elif self.storage.terrain.uneven_count:
            cost = segment_cost(self.storage.terrain, a, b)
        else:
            cost = distance(a, b) * self.storage.terrain.base_cost
        end_read(self.storage)
        route.cost += cost * self.storage.frame.cell_size
        if by_link:
            route_mark_link(route, route.count)
        else:
            route.length += distance(self.at, to)
        self.at = to
        return self.add_point()

    cdef int walk_to(self, Point b) except -1:
        cdef Point a = self.at
        cdef double done = 0, share, best
        cdef Py_ssize_t i, piece
        while done < 1:
            piece, best = self.piece, exit_share(&self.pieces[self.piece], a, b, self.at, self.slack)
            if (best - done) * distance(a, b) <= self.slack and best < 1:
                for i in range(self.count):
                    share = exit_share(&self.pieces[i], a, b, self.at, self.slack)
                    if share > best:
                        piece, best = i, share
            if piece != self.piece:
                self.begin_leg(piece)
            done = best if best > done else 1
            self.go_to(b if done == 1 else along(a, minus(b, a), done), False)
        return 0


def cut(BaseGrid mosaic not None, Path path not None, const double[:, ::1] pieces, list names, first, last):
    """A `(name, path)` for each piece that it crosses. `first` and `last` are its ends, as `(piece, point)`."""
    cdef Cutter cutter = Cutter()
    cdef const Point* points = <const Point*>path.route.items
    cdef Py_ssize_t i, link = 0
    cutter.storage, cutter.pieces, cutter.count = mosaic.storage, <const Piece*>&pieces[0, 0], pieces.shape[0]
    cutter.slack, cutter.at, cutter.legs, cutter.names = 1e-6 * mosaic.storage.frame.cell_size, points[0], [], names
    cutter.begin_leg(first[0])
    cutter.pin(first[1])
    cutter.leg.route.expanded = path.route.expanded
    for i in range(1, path.route.count):
        if link < path.route.link_count and path.route.links[link] == i:
            link += 1
            cutter.go_to(points[i], True)
        else:
            cutter.walk_to(points[i])
    if cutter.piece != last[0]:
        cutter.begin_leg(last[0])
    cutter.pin(last[1])
    return cutter.legs
