"""SquareMap: the queries in world units, which need square cells."""

from libc.stdint cimport uint8_t

from pathfind.core._path cimport Route, path_from
from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point, read_amount, read_point, read_whole
from pathfind.grid.search._batch cimport Batch
from pathfind.grid.search._cell_planner cimport UNLIMITED
from pathfind.grid.search._path_planner cimport SNAP_CELLS, PathPlanner, PathQuery
from pathfind.grid.sight._line_of_sight cimport Contact, cast_ray, line_is_clear, on_map, passages_allow
from pathfind.grid.storage._frame cimport body_size, to_cells, to_world
from pathfind.grid.storage._storage cimport Store, begin_read, borrow, end_read, hand_back, refuse_blank
from pathfind.grid.storage._terrain cimport OPAQUE, WALL, Terrain

import numpy as np

from pathfind.core.batch import read_ends, run_batch
from pathfind.grid.sight.hit import Hit

cdef object NO_RADIUS = 0.0, USUAL_SNAP = SNAP_CELLS


cdef int read_path_query(Store grid, PathQuery* query, radius, bint smooth, bint partial, max_nodes, snap) except -1:
    """Returns the size of the body in cells."""
    if grid.terrain is None:
        refuse_blank(grid)
    query.radius = 0 if radius is NO_RADIUS else read_amount(radius, "radius")
    query.snap = SNAP_CELLS if snap is USUAL_SNAP else read_amount(snap, "snap")
    query.max_nodes = UNLIMITED if max_nodes is None else read_whole(max_nodes, "max_nodes", 0, 2**53)
    query.smooth, query.partial = smooth, partial
    return body_size(query.radius / grid.frame.cell_size)


cdef inline bint sees(Store grid, Point a, Point b, double radius, bint ignore_start) noexcept nogil:
    a, b = to_cells(&grid.frame, a), to_cells(&grid.frame, b)
    if not radius:
        return line_is_clear(grid.terrain, a, b, 0, OPAQUE, ignore_start)
    radius /= grid.frame.cell_size
    return line_is_clear(grid.terrain, a, b, radius, WALL, ignore_start) and (
        not grid.terrain.passage_count or passages_allow(grid.terrain, a, b, radius)
    )


cdef class SquareMap(CellMap):
    """The compiled part of Grid."""

    @property
    def cell_size(self):
        """The side of a cell in world units."""
        return self.frame.cell_size

    @property
    def diagonal_cost(self):
        """What a diagonal step costs on ground of cost 1."""
        cost = begin_read(self).diagonal_cost
        end_read(self)
        return cost

    def path(self, start, goal, *, radius=0.0, bint smooth=True, bint partial=False, max_nodes=None, snap=USUAL_SNAP):
        """A path between two points in world units, from exactly `start` to exactly `goal`.

        - `radius`: the body is a square of this half-side. It may touch walls, and fits a gap of its own width.
          A goal that is too near a wall for it moves to the nearest place where it fits.
        - `smooth`: go at any angle where that costs no more. False keeps the grid's own steps.
        - `partial`: if the goal cannot be reached, go to the reachable place nearest to it.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `snap`: a start inside a wall moves to the nearest free place within this many cells.
        """
        cdef PathQuery query
        read_point(start, "start", &query.start)
        read_point(goal, "goal", &query.goal)
        cdef int size = read_path_query(self, &query, radius, smooth, partial, max_nodes, snap)
        cdef PathPlanner planner = borrow(self, size, query.radius > 0)
        try:
            planner.begin(&query)
            planner.advance(UNLIMITED)
            return path_from(&planner.route)
        finally:
            hand_back(self, planner)

    def paths(
        self, starts, goals, *, workers=None, radius=0.0, bint smooth=True, bint partial=False, max_nodes=None,
        snap=USUAL_SNAP,
    ):
        """A list of `path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single point on either side serves every query.
        """
        cdef PathBatch batch = PathBatch.__new__(PathBatch)
        batch.size = read_path_query(self, &batch.query, radius, smooth, partial, max_nodes, snap)
        batch.grid, batch.solid = self, batch.query.radius > 0
        batch.starts, batch.goals = read_ends(starts, goals)
        return batch.run(workers)

    def line_of_sight(self, a, b, *, radius=0.0, bint ignore_start=False):
        """Whether every cell that the segment between two points touches lets sight through.

        With a `radius` it asks instead whether that body can move from `a` to `b` in a straight line.
        `ignore_start` leaves out the cell that holds `a`, so that a turret in a wall can see out.
        """
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        cdef double body = 0 if radius is NO_RADIUS else read_amount(radius, "radius")
        begin_read(self)
        cdef bint clear = sees(self, start, end, body, ignore_start)
        end_read(self)
        return clear

    def lines_of_sight(self, starts, ends, *, workers=None, radius=0.0, bint ignore_start=False):
        """`line_of_sight` over `(n, 2)` arrays, as an array of bools. A single point serves every line."""
        cdef double body = read_amount(radius, "radius")
        cdef const double[:, ::1] firsts, seconds
        firsts, seconds = read_ends(starts, ends)
        result = np.empty(firsts.shape[0], bool)
        cdef uint8_t[::1] clear = result.view(np.uint8)

        def work(Py_ssize_t first, Py_ssize_t stop, bint release_gil):
            begin_read(self)
            if release_gil:
                with nogil:
                    see_all(self, firsts[first:stop], seconds[first:stop], body, ignore_start, clear[first:stop])
            else:
                see_all(self, firsts[first:stop], seconds[first:stop], body, ignore_start, clear[first:stop])
            end_read(self)

        run_batch(work, len(result), workers)
        return result

    def raycast(self, a, b, *, bint ignore_start=False):
        """The first opaque cell that the segment from `a` to `b` touches, as a Hit; None if sight is clear."""
        cdef Point start, end
        cdef Contact contact
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        cdef Terrain terrain = begin_read(self)
        cdef bint outside = not on_map(terrain, to_cells(&self.frame, start), 0)
        cdef bint hit = not outside and cast_ray(
            terrain, to_cells(&self.frame, start), to_cells(&self.frame, end), ignore_start, &contact
        )
        end_read(self)
        if outside:
            return Hit((start.x, start.y), self.cell_at(a), (0.0, 0.0), 0.0)
        if not hit:
            return None
        cdef Point point = to_world(&self.frame, contact.point) if contact.share else start
        return tuple.__new__(Hit, (
            (point.x, point.y), (contact.cell.x, contact.cell.y), (contact.normal.x, contact.normal.y),
            distance(start, point),
        ))


cdef void see_all(
    Store grid, const double[:, ::1] starts, const double[:, ::1] ends, double radius, bint ignore_start,
    uint8_t[::1] clear,
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(clear.shape[0]):
        clear[i] = sees(grid, Point(starts[i, 0], starts[i, 1]), Point(ends[i, 0], ends[i, 1]), radius, ignore_start)


cdef class PathBatch(Batch):
    cdef PathQuery query

    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil:
        cdef PathQuery query = self.query
        query.start, query.goal = start, goal
        planner.begin(&query)
        planner.advance(UNLIMITED)
        route[0], planner.route = planner.route, route[0]
        return 0
