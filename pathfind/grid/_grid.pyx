"""Grid: a map of square cells, with queries in world units, passages and obstacles."""

from libc.math cimport M_SQRT2
from libc.stdint cimport uint8_t

from pathfind.core._path cimport Route, path_from
from pathfind.core._plane cimport minus, norm
from pathfind.core._read cimport Point, read_amount, read_point, read_whole
from pathfind.geometry._footprint cimport Footprint, of_radius
from pathfind.geometry._size cimport read_size
from pathfind.geometry._sweep cimport Box
from pathfind.grid._base_grid cimport read_length
from pathfind.grid.search._batch cimport Batch
from pathfind.grid.search._cell_planner cimport UNLIMITED
from pathfind.grid.search._options cimport MOST_NODES, read_slack
from pathfind.grid.search._path_planner cimport SNAP_CELLS, PathPlanner, PathQuery
from pathfind.grid.search._random_point cimport random_point
from pathfind.grid.search._searches cimport borrow_in, hand_back
from pathfind.grid.search._short_queries cimport first_area, stands
from pathfind.grid.sight._line_of_sight cimport Contact, cast_ray, line_is_clear, on_map, passages_allow
from pathfind.grid.sight._visibility_polygon cimport visibility_polygon
from pathfind.grid.storage._frame cimport body_size, half_in_cells, to_cells, to_world
from pathfind.grid.storage._records cimport terrain_from_costs, terrain_from_record
from pathfind.grid.storage._seams cimport refuse_wrap, set_wrap
from pathfind.grid.storage._storage cimport Storage, begin_read, end_read, refuse_blank, terrain_of
from pathfind.grid.storage._terrain cimport OPAQUE, WALL, Terrain

import numpy as np

from pathfind.core import saves
from pathfind.core.batch import read_ends, run_batch
from pathfind.core.errors import InvalidValueError, unknown_name
from pathfind.geometry.game_objects import read_shape
from pathfind.geometry.shapes import read_margin
from pathfind.grid.obstacles import Obstacle, ObstacleLayer
from pathfind.grid.sight.hit import Hit
from pathfind.grid.storage._storage import DIAGONALS
from pathfind.grid.storage.sides import closed_sides

cdef object NO_RADIUS = 0.0, USUAL_SNAP = SNAP_CELLS


cdef class Grid(BaseGrid):
    """Grid(costs, *, cell_size=1.0, origin=(0, 0), diagonal="clear", \
diagonal_cost=1.4142135623730951, axes="yx", opaque=None, wrap=None)\n--\n
    A map of square cells with costs, to search in cells or in world units.

    `costs` is any 2-D array-like indexed `[y, x]` (or `[x, y]` with `axes="xy"`), and is copied. `0`,
    `False` and `inf` block. A step costs its length times the cost of the cell that it enters. `opaque` is an
    array of the same shape that says which cells block sight; by default the walls do.

    `diagonal` says when a diagonal step is allowed: "never", "clear" (both side cells are open), "one_side"
    or "always". `False` and `True` mean the first two. Cell `(x, y)` covers
    `origin + cell_size * [x, x+1) x [y, y+1)`.

    `wrap` is "x", "y" or "xy" to join opposite edges, for queries in cells and for walkers.
    """

    def __cinit__(self):
        self._obstacle_layer = ObstacleLayer(self.editor)

    def __init__(
        self, costs, *, cell_size=1.0, origin=(0, 0), diagonal="clear", diagonal_cost=M_SQRT2, axes="yx", opaque=None,
        wrap=None,
    ):
        if isinstance(diagonal, (bool, np.bool_)):
            diagonal = "clear" if diagonal else "never"
        if not isinstance(diagonal, str) or diagonal not in DIAGONALS:
            raise InvalidValueError(unknown_name("diagonal rule", diagonal, DIAGONALS))
        cdef double cost = read_length(diagonal_cost, "diagonal_cost"), size = read_length(cell_size, "cell_size")
        cdef Terrain terrain = terrain_from_costs(costs, opaque, axes, DIAGONALS[diagonal], cost)
        set_wrap(terrain, wrap)
        self.adopt(terrain, size, origin, axes)

    @property
    def cell_size(self):
        """The side of a cell in world units."""
        return self.storage.frame.cell_size

    @property
    def diagonal(self):
        """The rule for diagonal steps."""
        return self.storage.tiling

    @property
    def diagonal_cost(self):
        """What a diagonal step costs on ground of cost 1."""
        return terrain_of(self.storage).diagonal_cost

    def set_passage(self, cell, *, enter="NESW", leave="NESW"):
        """Say by which sides a cell may be entered and left: thin walls, ledges, one-way doors.

        A step east needs `E` in the `leave` of its first cell and `W` in the `enter` of the second. North is
        the row before. A diagonal step needs the two-step routes round it, as the `diagonal` rule says.
        """
        self.editor.set_closed_sides(cell, closed_sides(enter, leave))

    def add_obstacle(self, shape, *, key=None, margin=0.0, opaque=True):
        """Block the cells that a shape in world units overlaps, until it is removed.

        The shape is a rectangle, a Circle, a polygon, or a game's object as it is now. `key` is as for `set_walls`.
        `margin` grows the shape, or shrinks it if negative. With `opaque=False` sight passes through.
        """
        return Obstacle(self, read_shape(shape, key), read_margin(margin), bool(opaque))

    def set_walls(self, objects, *, tags=None, key=None, margin=0.0):
        """Block the cells under a game's objects, in place of those from the last call.

        An object is a sprite, a static pymunk shape, a level's object, a shape, or anything with a rectangle.
        `key` picks the part that blocks: an attribute's name, such as "hitbox", or a function of the object.
        With `tags`, only objects whose `tags` or `tag` holds one of them count. The collection is kept, so
        that `rebuild` sees what was added to it since.
        """
        self._obstacle_layer.set_walls(objects, tags, key, margin)

    def rebuild(self):
        """Read the objects given to `set_walls` again. Other edits stay.

        On a restored grid whose objects could not be saved, it raises a StateError.
        """
        self._obstacle_layer.rebuild()

    def clear(self):
        """Remove all walls and obstacles, and forget `set_walls`' objects. Costs, passages and links stay."""
        self.editor.clear()
        self._obstacle_layer.forget()

    def path(
        self, start, goal, *, radius=0.0, size=None, bint smooth=True, bint partial=False, max_nodes=None,
        snap=USUAL_SNAP, slack=0.0,
    ):
        """A path between two points in world units, from exactly `start` to exactly `goal`.

        - `radius`: the body is a square of this half-side. It may touch walls, and fits a gap of its own width.
          A goal that is too near a wall for it moves by up to 1.5 radii, and never across a wall.
        - `size`: the body is a box of this width and height instead. Half its longer side counts as its radius.
        - `smooth`: go at any angle where that costs no more. False keeps the grid's own steps.
        - `partial`: if the goal cannot be reached, go to the reachable place nearest to it.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `snap`: a start inside a wall moves to the nearest free place within this many cells.
        - `slack`: the cells that it follows may cost up to this share more than the cheapest, as in `cell_path`.
        """
        check_flat(self.storage, "path")
        cdef PathQuery query
        read_point(start, "start", &query.start)
        read_point(goal, "goal", &query.goal)
        query.body = read_body(radius, size)
        read_path_query(self.storage, &query, smooth, partial, max_nodes, snap, slack)
        cdef Point half = half_in_cells(&self.storage.frame, query.body)
        cdef Box area = first_area(
            to_cells(&self.storage.frame, query.start), to_cells(&self.storage.frame, query.goal),
            query.snap <= SNAP_CELLS,
        )
        cdef PathPlanner planner
        cdef bint searches
        while True:
            planner = borrow_in(self.searches, body_size(half), half.x > 0, area)
            try:
                planner.begin(&query)
                searches = planner.searching
                planner.advance(UNLIMITED)
                if not searches or stands(planner, &area):
                    return path_from(&planner.route)
            finally:
                hand_back(self.searches, planner)

    def paths(
        self, starts, goals, *, workers=None, radius=0.0, size=None, bint smooth=True, bint partial=False,
        max_nodes=None, snap=USUAL_SNAP, slack=0.0,
    ):
        """A list of `path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single point on either side serves every query.
        """
        check_flat(self.storage, "paths")
        cdef PathBatch batch = PathBatch.__new__(PathBatch)
        batch.query.body = read_body(radius, size)
        read_path_query(self.storage, &batch.query, smooth, partial, max_nodes, snap, slack)
        cdef Point half = half_in_cells(&self.storage.frame, batch.query.body)
        batch.searches, batch.size, batch.solid = self.searches, body_size(half), half.x > 0
        batch.starts, batch.goals = read_ends(starts, goals)
        return batch.run(workers)

    def line_of_sight(self, a, b, *, radius=0.0, size=None, bint ignore_start=False):
        """Whether every cell that the segment between two points touches lets sight through.

        With a `radius` or a `size` it asks instead whether that body can move from `a` to `b` in a straight line.
        `ignore_start` leaves out the cell that holds `a`, so that a turret in a wall can see out.
        """
        check_flat(self.storage, "line_of_sight")
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        cdef Footprint body = read_body(radius, size)
        begin_read(self.storage)
        cdef bint clear = sees(self.storage, start, end, body, ignore_start)
        end_read(self.storage)
        return clear

    def lines_of_sight(self, starts, ends, *, workers=None, radius=0.0, size=None, bint ignore_start=False):
        """`line_of_sight` over `(n, 2)` arrays, as an array of bools. A single point serves every line."""
        check_flat(self.storage, "lines_of_sight")
        cdef Footprint body = read_body(radius, size)
        cdef const double[:, ::1] firsts, seconds
        firsts, seconds = read_ends(starts, ends)
        result = np.empty(firsts.shape[0], bool)
        cdef uint8_t[::1] clear = result.view(np.uint8)

        def work(Py_ssize_t first, Py_ssize_t stop, bint release_gil):
            cdef Storage storage = self.storage
            begin_read(storage)
            if release_gil:
                with nogil:
                    see_all(storage, firsts[first:stop], seconds[first:stop], body, ignore_start, clear[first:stop])
            else:
                see_all(storage, firsts[first:stop], seconds[first:stop], body, ignore_start, clear[first:stop])
            end_read(storage)

        run_batch(work, len(result), workers)
        return result

    def raycast(self, a, b, *, bint ignore_start=False):
        """The first opaque cell that the segment from `a` to `b` touches, as a Hit; None if sight is clear."""
        check_flat(self.storage, "raycast")
        cdef Point start, end
        cdef Contact contact
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        cdef Terrain terrain = begin_read(self.storage)
        cdef bint outside = not on_map(terrain, to_cells(&self.storage.frame, start), Point(0, 0))
        cdef bint hit = not outside and cast_ray(
            terrain, to_cells(&self.storage.frame, start), to_cells(&self.storage.frame, end), ignore_start, &contact
        )
        end_read(self.storage)
        if outside:
            return Hit((start.x, start.y), self.cell_at(a), (0.0, 0.0), 0.0)
        if not hit:
            return None
        cdef Point point = to_world(&self.storage.frame, contact.point) if contact.share else start
        return tuple.__new__(Hit, (
            (point.x, point.y), (contact.cell.x, contact.cell.y), (contact.normal.x, contact.normal.y),
            norm(minus(start, point)),
        ))

    def visibility_polygon(self, point, distance=None, facing=None, fov=None):
        """The outline of all that is seen from a point, as an `(n, 2)` array in world units.

        `distance` limits its range. `fov` is the whole angle of a cone round the direction `facing`, in radians.
        From inside a wall nothing is seen, and the outline is the point three times.
        """
        check_flat(self.storage, "visibility_polygon")
        return visibility_polygon(self.storage, point, distance, facing, fov)

    def random_point(self, rng, near=None, distance=None, radius=0.0, *, size=None):
        """A point drawn uniformly from all where a body of a `radius` or `size` fits, or None if there is none.

        `rng` is a `random.Random` or a NumPy generator. With `near`, the point can be reached from there, and is
        within `distance` of it in a straight line.
        """
        check_flat(self.storage, "random_point")
        return random_point(self.searches, rng, near, distance, read_body(radius, size))

    def __reduce__(self):
        return saves.reduce(self, self.record() | self._obstacle_layer.record(self) | {
            "cell_size": self.storage.frame.cell_size,
            "diagonal": self.storage.tiling,
            "diagonal_cost": self.storage.terrain.diagonal_cost,
        })

    def __setstate__(self, state):
        def restore(record):
            terrain = terrain_from_record(record, DIAGONALS[record["diagonal"]], record["diagonal_cost"])
            self.restore(record, terrain, record["cell_size"])
            self._obstacle_layer.restore(record)

        saves.load(self, state, restore)


cdef inline int check_flat(Storage storage, str what) except -1:
    return refuse_wrap(what) if storage.terrain is not None and storage.terrain.wrap else 0


def astar(
    costs, start, goal, *, cell_size=1.0, origin=(0, 0), diagonal="clear", diagonal_cost=M_SQRT2, axes="yx",
    opaque=None, **options,
):
    """One `cell_path` on an array of costs, with the options of both Grid and `cell_path`.

    It builds a Grid each time. For more than one search, keep a Grid.
    """
    grid = Grid(
        costs, cell_size=cell_size, origin=origin, diagonal=diagonal, diagonal_cost=diagonal_cost, axes=axes,
        opaque=opaque,
    )
    return grid.cell_path(start, goal, **options)


cdef inline Footprint read_body(object radius, object size) except *:
    cdef double half_side = 0 if radius is NO_RADIUS else read_amount(radius, "radius")
    return of_radius(half_side) if size is None else read_size(size, half_side != 0)


cdef int read_path_query(
    Storage storage, PathQuery* query, bint smooth, bint partial, max_nodes, snap, slack
) except -1:
    if storage.terrain is None:
        refuse_blank()
    query.snap = SNAP_CELLS if snap is USUAL_SNAP else read_amount(snap, "snap")
    query.max_nodes = UNLIMITED if max_nodes is None else read_whole(max_nodes, "max_nodes", 0, MOST_NODES)
    query.smooth, query.partial, query.slack = smooth, partial, read_slack(slack)
    return 0


cdef inline bint sees(Storage storage, Point a, Point b, Footprint body, bint ignore_start) noexcept nogil:
    a, b = to_cells(&storage.frame, a), to_cells(&storage.frame, b)
    if not body.x:
        return line_is_clear(storage.terrain, a, b, Point(0, 0), OPAQUE, ignore_start)
    cdef Point half = half_in_cells(&storage.frame, body)
    return line_is_clear(storage.terrain, a, b, half, WALL, ignore_start) and (
        not storage.terrain.passage_count or passages_allow(storage.terrain, a, b, half)
    )


cdef void see_all(
    Storage storage, const double[:, ::1] starts, const double[:, ::1] ends, Footprint body, bint ignore_start,
    uint8_t[::1] clear,
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(clear.shape[0]):
        clear[i] = sees(
            storage, Point(starts[i, 0], starts[i, 1]), Point(ends[i, 0], ends[i, 1]), body, ignore_start
        )


cdef class PathBatch(Batch):
    cdef PathQuery query

    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil:
        cdef PathQuery query = self.query
        query.start, query.goal = start, goal
        planner.begin(&query)
        planner.advance(UNLIMITED)
        route[0], planner.route = planner.route, route[0]
        return 0
