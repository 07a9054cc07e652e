"""BaseGrid: what Grid and HexGrid both do. It reads arguments, and hands the work to its parts.

The storage holds the cells and the lock, the editor changes them, and the searches hold planners and landmarks.
"""

from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_CLEAR
from libc.math cimport INFINITY

from pathfind.core._path cimport Cell, Route, path_from
from pathfind.core._read cimport Point, read_amount, read_limit, read_point, read_whole
from pathfind.geometry._sweep cimport Box
from pathfind.grid.joint._solver cimport solve_together
from pathfind.grid.search._astar cimport GENERATION_SHIFT
from pathfind.grid.search._batch cimport Batch
from pathfind.grid.search._cell_planner cimport UNLIMITED, CellPlanner, CellQuery
from pathfind.grid.search._dead_ends cimport NEAR
from pathfind.grid.search._distance_field cimport field_from_goals
from pathfind.grid.search._landmarks cimport restore_landmarks
from pathfind.grid.search._options cimport MOST_NODES, load_extras, read_cell_query, read_extras, read_size
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._path_search cimport new_path_search
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.search._searches cimport borrow_in, hand_back
from pathfind.grid.search._short_queries cimport borrow_range, first_area, stands
from pathfind.grid.sight._field_of_view cimport blank_view, look_around
from pathfind.grid.sight._wrapped_view cimport look_over_seams
from pathfind.grid.storage._frame cimport Size
from pathfind.grid.storage._nearest cimport cell_destination
from pathfind.grid.storage._records cimport covers_of, record_of, restore_covers
from pathfind.grid.storage._regions cimport add_cell, region_of
from pathfind.grid.storage._seams cimport refuse_wrap, wrap_of
from pathfind.grid.storage._steps cimport pack
from pathfind.grid.storage._storage cimport (
    begin_read, end_read, list_links, point_to_cell, read_any_cell, read_cell, read_cells, refuse_blank,
    terrain_of,
)
from pathfind.grid.storage._terrain cimport (
    BLOCKED, FORCE_CLEAR, FORCE_OPAQUE, OPAQUE, WALL, at as index_of, is_open, link_cost, neighbor_cost,
)

import numpy as np

from pathfind.core import notebook
from pathfind.core.batch import read_ends
from pathfind.core.errors import InvalidTypeError, InvalidValueError
from pathfind.grid.links import Crossing, Link, LinkTable
from pathfind.grid.storage.costs import check_size, read_table
from pathfind.grid.storage.text import costs_from_text, text_from_costs

cdef object ONE = 1


cdef class BaseGrid:
    """What Grid and HexGrid share."""

    def __cinit__(self):
        self.storage = Storage.__new__(Storage)
        self.editor, self.searches = Editor(self.storage), Searches(self.storage)
        self._link_table = LinkTable(self.editor)
        # Cython makes `__dict__` at once, but CPython looks methods up faster until an attribute needs it.
        cdef char* fields = <char*><PyObject*>self
        Py_CLEAR((<PyObject**>(fields + (<PyTypeObject*>BaseGrid).tp_dictoffset))[0])

    cdef int adopt(self, Terrain terrain, double cell_size, object origin, object axes) except -1:
        self.storage.adopt(terrain, cell_size, origin)
        self.storage.axes = str(axes)
        self.searches.begin(Size(1, 1), False)  # so that the first search does not have to find the regions
        end_read(self.storage)
        return 0

    @classmethod
    def empty(cls, width, height, **options):
        """A grid of open cells of cost 1."""
        width, height = read_whole(width, "width", 1, 2**53), read_whole(height, "height", 1, 2**53)
        check_size(width, height)
        return cls(np.ones((width, height) if str(options.get("axes")) == "xy" else (height, width), bool), **options)

    @classmethod
    def from_walls(cls, mask, **options):
        """A grid from a 2-D array in which true or non-zero is a wall."""
        return cls(read_table(mask, "mask") == 0, **options)

    @classmethod
    def from_text(cls, text, legend=None, **options):
        """A grid from rows of characters: `#` is a wall, `.` costs 1, and `legend` gives others a cost."""
        return cls(costs_from_text(text, legend), **options)

    # Reading

    @property
    def width(self):
        """The number of columns."""
        return self.storage.columns

    @property
    def height(self):
        """The number of rows."""
        return self.storage.rows

    @property
    def origin(self):
        """Where the first cell's outer corner lies in the world."""
        return self.storage.frame.origin.x, self.storage.frame.origin.y

    @property
    def wrap(self):
        """The axes on which opposite edges meet: "x", "y", "xy" or None."""
        return wrap_of(terrain_of(self.storage))

    @property
    def version(self):
        """A number that grows with each edit that changes the map."""
        version = begin_read(self.storage).version
        end_read(self.storage)
        return version

    @property
    def costs(self):
        """A read-only `[y, x]` copy of the costs, with 0 where a cell is blocked."""
        return self.storage.costs

    @property
    def links(self):
        """Every link as `(from cell, to cell, cost)`. A two-way link is listed in both directions."""
        cdef Terrain terrain = begin_read(self.storage)
        try:
            return list_links(terrain)
        finally:
            end_read(self.storage)

    def cell_at(self, point):
        """The cell that holds a point in world units. It may be outside the grid."""
        cdef Point place
        read_point(point, "point", &place)
        if self.storage.terrain is None:
            refuse_blank()
        place = self.storage.locate(place)
        return int(place.x), int(place.y)

    def cell_center(self, cell):
        """The middle of a cell in world units."""
        cdef Cell place
        read_cell(self.storage, cell, "cell", &place)
        cdef Point center = self.storage.center_of(place)
        return center.x, center.y

    def in_bounds(self, cell):
        """Whether a cell lies in the grid."""
        cdef Cell place
        return read_any_cell(self.storage, cell, &place) != 0

    def is_blocked(self, cell):
        """Whether a cell is a wall, under an obstacle, or outside the grid."""
        return has_flag(self.storage, cell, WALL)

    def is_opaque(self, cell):
        """Whether a cell blocks sight. Cells outside the grid do."""
        return has_flag(self.storage, cell, OPAQUE)

    def can_step(self, start, end):
        """Whether one step or link leads from a cell to another, by the rules that searches use."""
        return self.step_cost(start, end) < INFINITY

    def step_cost(self, start, end):
        """What the cheapest single step or link from a cell to another costs; `inf` if there is none."""
        cdef Cell a, b
        read_cell(self.storage, start, "start", &a)
        if not read_any_cell(self.storage, end, &b):
            return INFINITY
        cdef Terrain terrain = begin_read(self.storage)
        cdef double cost = min(neighbor_cost(terrain, a, b), link_cost(terrain, a, b))
        end_read(self.storage)
        return cost

    def nearest_free_cell(self, cell, max_radius=None):
        """The open cell nearest to a cell in a straight line, or None if none is within `max_radius` cells."""
        cdef Cell home
        read_cell(self.storage, cell, "cell", &home)
        if terrain_of(self.storage).wrap:
            refuse_wrap("nearest_free_cell")
        cdef Cell best = self.storage.nearest_free_cell(home, read_limit(max_radius, "max_radius"))
        return None if best.x < 0 else (best.x, best.y)

    # Editing

    def set_cost(self, cell, cost):
        """Give a cell a cost and open it. A cost of 0 or `inf` blocks it instead."""
        self.editor.set_cost(cell, cost)

    def set_blocked(self, cell, bint blocked=True):
        """Block or open a cell. It keeps its cost and passages meanwhile."""
        self.editor.set_marks(cell, BLOCKED, BLOCKED if blocked else 0)

    def set_opaque(self, cell, opaque=True):
        """Say whether a cell blocks sight: True for smoke, False for water or a window.

        None restores the default, by which a cell blocks sight when it is a wall.
        """
        cdef int marks = 0 if opaque is None else FORCE_OPAQUE if opaque else FORCE_CLEAR
        self.editor.set_marks(cell, FORCE_OPAQUE | FORCE_CLEAR, marks)

    def fill(self, cell_rect, cost):
        """`set_cost` on every cell of a rectangle, given as `(x, y, w, h)` in cells or by its edges."""
        self.editor.fill(cell_rect, cost)

    def paste(self, costs, at=(0, 0), *, axes="yx"):
        """`set_cost` on a block of cells, from a 2-D array whose first cell goes `at` a cell. It must fit."""
        self.editor.paste(costs, at, axes)

    def clear(self):
        """Remove all walls. Costs and links stay."""
        self.editor.clear()

    def add_link(self, start, end, *, cost=1.0, two_way=True, duration=0.0, kind=None):
        """Join two cells, as stairs or a teleporter do, for a whole cost of `cost`.

        The link is out of use while either cell is blocked. A path lists where it takes one in `path.jumps`.
        Agents and walkers take `duration` seconds to cross it, and their event carries its `kind`.
        """
        crossing = Crossing(read_amount(cost, "cost"), read_amount(duration, "duration"), kind)
        return Link(self, start, end, crossing, bool(two_way))

    def remove_link(self, start, end):
        """Remove every link between two cells, in both directions."""
        self._link_table.remove_all(start, end)

    # Searching

    def cell_path(
        self, start, goal, *, bint partial=False, bint adjacent=False, max_nodes=None, size=1, extra=None,
        can_step=None, step_cost=None, heuristic=None, slack=0.0,
    ):
        """The cheapest way from one cell to another, with every cell listed.

        - `partial`: if the goal cannot be reached, go to the reachable cell nearest to it.
        - `adjacent`: stop beside the goal, on a cell from which a step onto it would be allowed.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `size`: the unit covers `n` x `n` cells, or `(w, h)`. The path is that of its first (north-west) cell.
        - `extra`: `{cell: added cost}` for this query alone, with `inf` to block; or just the blocked cells; or
          a NumPy array like the grid's costs, of added costs or of True where a cell is blocked.
        - `can_step(a, b)`: forbids steps that the map allows.
        - `step_cost(a, b)`: the whole cost of a step that the map allows. It turns the default heuristic off.
        - `heuristic`: "manhattan", "euclidean", "octile", "chebyshev" or "zero", for plain A*. One that
          overestimates gives up the cheapest path. The default is the tightest that does not.
        - `slack`: accept a path that costs up to this share more than the cheapest, such as 0.03, to find it sooner.
        """
        if can_step is not None or step_cost is not None:
            return self.start_search(
                start, goal, partial=partial, adjacent=adjacent, max_nodes=max_nodes, size=size, extra=extra,
                can_step=can_step, step_cost=step_cost, heuristic=heuristic, slack=slack,
            ).step(MOST_NODES)
        cdef CellQuery query
        cdef Cell target
        cdef Searches searches = self.searches
        cdef Storage storage = self.storage
        read_cell(storage, start, "start", &query.start)
        read_cell(storage, goal, "goal", &target)
        read_cell_query(&query, partial, adjacent, max_nodes, heuristic, slack)
        cdef Size cells = Size(1, 1) if size is ONE else read_size(storage, size)
        cdef list extras = None if extra is None else read_extras(storage, extra, cells)
        cdef bint keeps_near = not adjacent or max(cells.width, cells.height) < NEAR
        cdef Box area = first_area(Point(query.start.x, query.start.y), Point(target.x, target.y), keeps_near)
        cdef PathPlanner planner
        while True:
            planner = borrow_in(searches, cells, False, area)
            try:
                if extras:
                    load_extras(planner.cells, extras)
                solve(planner.cells, &query, target)
                if stands(planner, &area):
                    return path_from(&planner.cells.route)
            finally:
                hand_back(searches, planner)

    def start_search(
        self, start, goal, *, bint partial=False, bint adjacent=False, max_nodes=None, size=1, extra=None,
        can_step=None, step_cost=None, heuristic=None, slack=0.0,
    ):
        """A `cell_path` query to spread over frames: call the result's `step(nodes)` until it gives a Path."""
        cdef CellQuery query
        cdef Cell target
        read_cell(self.storage, start, "start", &query.start)
        read_cell(self.storage, goal, "goal", &target)
        read_cell_query(&query, partial, adjacent, max_nodes, heuristic, slack)
        query.destination = cell_destination(target.x, target.y)
        cdef Size cells = read_size(self.storage, size)
        extras = None if extra is None else read_extras(self.storage, extra, cells)
        targets = [pack(target.x, target.y)]
        if step_cost is not None and terrain_of(self.storage).wrap:
            refuse_wrap("step_cost")
        return new_path_search(self.searches, &query, targets, cells, extras, can_step, step_cost)

    def cell_path_to_nearest(
        self, start, goals, *, bint adjacent=False, max_nodes=None, size=1, extra=None, can_step=None,
        step_cost=None, slack=0.0,
    ):
        """The cheapest way to whichever of several cells is cheapest to reach. Options are `cell_path`'s."""
        cdef CellQuery query
        read_cell(self.storage, start, "start", &query.start)
        read_cell_query(&query, False, adjacent, max_nodes, None, slack)
        query.destination = cell_destination(0, 0)
        cdef Size cells = read_size(self.storage, size)
        extras = None if extra is None else read_extras(self.storage, extra, cells)
        targets = read_cells(self.storage, goals, "goals")
        if step_cost is not None and terrain_of(self.storage).wrap:
            refuse_wrap("step_cost")
        return new_path_search(self.searches, &query, targets, cells, extras, can_step, step_cost).run(UNLIMITED)

    def cell_paths(
        self, starts, goals, *, workers=None, bint partial=False, bint adjacent=False, max_nodes=None, size=1,
        slack=0.0,
    ):
        """A list of `cell_path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single cell on either side serves every query.
        """
        cdef CellBatch batch = CellBatch.__new__(CellBatch)
        cdef Py_ssize_t i
        cdef Cell cell
        read_cell_query(&batch.query, partial, adjacent, max_nodes, None, slack)
        batch.searches, batch.size = self.searches, read_size(self.storage, size)
        batch.starts, batch.goals = read_ends(starts, goals)
        for i in range(batch.starts.shape[0]):
            point_to_cell(self.storage, Point(batch.starts[i, 0], batch.starts[i, 1]), "A start", &cell)
            point_to_cell(self.storage, Point(batch.goals[i, 0], batch.goals[i, 1]), "A goal", &cell)
        return batch.run(workers)

    def plan_together(self, starts, goals, *, effort=0, seed=0):
        """A Path for each start, with one cell per time step, such that no two units ever meet.

        No two are in one cell at one step, swap cells or cross in an X. A wait repeats the cell, and a unit whose
        path has ended stays at its goal. Without a plan, all the paths are empty and their status says why.

        - `starts`, `goals`: `(n, 2)` cells.
        - `effort`: how much work to spend on making the plan cheaper. 1 is roughly a tenth of a second.
        - `seed`: another seed gives another plan.
        """
        return solve_together(self.storage, starts, goals, effort, seed)

    def connected(self, start, goal):
        """Whether `cell_path(start, goal)` would be found. It searches only if the map has one-way rules."""
        cdef Cell a, b
        read_cell(self.storage, start, "start", &a)
        read_cell(self.storage, goal, "goal", &b)
        cdef PlannerPool pool = self.searches.begin(Size(1, 1), False)
        cdef Terrain terrain = pool.clearance.terrain
        cdef bint joined = (
            is_open(terrain, a.x, a.y) and is_open(terrain, b.x, b.y)
            and region_of(pool.clearance.regions, a) == region_of(pool.clearance.regions, b)
        )
        cdef bint directed = terrain.passage_count or terrain.links.leaving.count
        end_read(self.storage)
        return self.cell_path(start, goal).found if joined and directed else joined

    def reachable_cells(self, start, max_cost, *, size=1, extra=None):
        """A dict of every cell that can be reached for at most `max_cost`, with its cost: a movement range."""
        cdef Cell cell
        read_cell(self.storage, start, "start", &cell)
        cdef double most = read_limit(max_cost, "max_cost")
        cdef Size cells = read_size(self.storage, size)
        cdef list extras = None if extra is None else read_extras(self.storage, extra, cells)
        cdef PathPlanner planner = borrow_range(self.searches, cells, cell, most)
        cdef Terrain terrain = planner.cells.terrain
        try:
            if not is_open(terrain, cell.x, cell.y):
                return {}
            if extras:
                load_extras(planner.cells, extras)
            planner.cells.spread(cell, most)
            end_read(self.storage)  # so many tuples can set off a collection, whose finalisers may edit this grid
            try:
                return {
                    (cell.x, cell.y): planner.cells.astar.visits[index_of(terrain, cell.x, cell.y)].cost
                    for cell in planner.cells.astar.listed.items[:planner.cells.astar.listed.count]
                }
            finally:
                begin_read(self.storage)
        finally:
            hand_back(self.searches, planner)

    def distance_field(self, goal_cells, *, max_cost=None):
        """The cost from every cell to the nearest goal, as a DistanceField.

        `goal_cells` is one cell, a collection of cells, or `{cell: cost}` to make some goals less attractive.
        Cells that would cost more than `max_cost` count as unreachable.
        """
        return field_from_goals(self.storage, goal_cells, read_limit(max_cost, "max_cost"))

    def field_of_view(self, cell, radius=None):
        """The cells seen from a cell within `radius` cells, walls included, as a FieldOfView.

        Between open cells it is symmetric: if one sees the other, the other sees it.
        """
        cdef Cell eye
        read_cell(self.storage, cell, "cell", &eye)
        cdef double reach = read_limit(radius, "radius")
        if terrain_of(self.storage).wrap:
            return look_over_seams(self.storage, eye, reach)
        view = blank_view()
        cdef Terrain terrain = begin_read(self.storage)
        try:
            return look_around(view, terrain, eye, reach)
        finally:
            end_read(self.storage)

    def prepare(self, *, progress=None):
        """Do work now, at level load, that makes later searches faster. Their costs stay the same.

        It takes 65 to 90 bytes a cell and releases the GIL. `progress(fraction)` is called as it goes; an
        exception from that, or Ctrl-C, leaves the grid as it was. The grid may be edited during and after.
        """
        if progress is not None and not callable(progress):
            raise InvalidTypeError(f"progress must be a function of a fraction, not {progress!r}.")
        self.searches.prepare(progress)

    # Saving

    cdef dict record(self):
        """The fields of a save that both kinds of grid have, and "obstacle_counts"."""
        cdef Terrain terrain = begin_read(self.storage)
        try:
            record, counts, landmarks = record_of(terrain), covers_of(self.editor), self.searches.landmarks
        finally:
            end_read(self.storage)
        record["working"]["landmarks"] = None if landmarks is None else landmarks.state()
        return record | self._link_table.record() | {
            "obstacle_counts": counts,
            "origin": (self.storage.frame.origin.x, self.storage.frame.origin.y),
            "axes": self.storage.axes,
            "prepared": self.searches.prepared,
            "attributes": vars(self),
        }

    cdef int restore(self, dict record, Terrain terrain, double cell_size) except -1:
        working = record["working"]
        saved = working and working["landmarks"]
        landmarks = None if saved is None else restore_landmarks(terrain, saved)
        self.adopt(terrain, cell_size, record["origin"], record["axes"])
        restore_covers(self.editor, terrain, record.get("obstacle_counts"))
        self._link_table.restore(record)
        if record["prepared"] and working is None:
            self.searches.prepare(None)
        elif record["prepared"]:
            self.searches.install(landmarks)
        if record["attributes"]:
            vars(self).update(record["attributes"])
        return 0

    # For the rest of the package. The names are long so that they miss those of a game's subclass.

    @property
    def _cell_storage(self):
        return self.storage

    @property
    def _cell_editor(self):
        return self.editor

    def _set_generation(self, unsigned int generation):
        """Make the next searches' stamps start from here, to test that they survive wrapping round."""
        cdef PathPlanner planner
        for planner in self.searches.usual.idle:
            planner.cells.jps.generation = generation
            planner.cells.astar.generation = generation << GENERATION_SHIFT

    def _repr_png_(self):
        return notebook.png(self)

    def __repr__(self):
        return f"<{type(self).__name__} {self.storage.columns}x{self.storage.rows}>"

    def __str__(self):
        return text_from_costs(self.costs)


cdef double read_length(object value, str name) except -1:
    """A size in world units, or a factor."""
    cdef double length = read_amount(value, name)
    if length < 1e-15:
        raise InvalidValueError(f"{name} must be above 0, not {length}.")
    return length


cdef inline object has_flag(Storage storage, object pair, int flag):
    cdef Cell cell
    if not read_any_cell(storage, pair, &cell):
        return True
    cdef Terrain terrain = begin_read(storage)
    cdef bint found = terrain.flags[index_of(terrain, cell.x, cell.y)] & flag
    end_read(storage)
    return True if found else False


cdef inline int solve(CellPlanner search, CellQuery* query, Cell goal) except -1 nogil:
    query.destination = cell_destination(goal.x, goal.y)
    search.targets.count = 0
    add_cell(&search.targets, goal.x, goal.y)
    search.begin(query)
    return search.advance(UNLIMITED)


cdef class CellBatch(Batch):
    cdef CellQuery query

    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil:
        cdef CellQuery query = self.query
        query.start = Cell(<int>start.x, <int>start.y)
        solve(planner.cells, &query, Cell(<int>goal.x, <int>goal.y))
        route[0], planner.cells.route = planner.cells.route, route[0]
        return 0
