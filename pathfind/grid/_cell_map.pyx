"""CellMap: the queries that work on cells, and so on squares and hexagons alike."""

from cpython.exc cimport PyErr_CheckSignals

from pathfind.core._path cimport Cell, Route, path_from
from pathfind.core._read cimport Point, read_limit
from pathfind.grid.search._batch cimport Batch
from pathfind.grid.search._cell_planner cimport UNLIMITED, CellPlanner, CellQuery, suits_jps
from pathfind.grid.search._distance_field cimport field_from_goals, read_cells
from pathfind.grid.search._landmark_selection cimport measure_landmarks
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._path_search cimport (
    load_extras, new_path_search, read_cell_query, read_extras, read_size, snapshot_of,
)
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.sight._field_of_view cimport blank_view, look_around
from pathfind.grid.storage._nearest cimport Destination
from pathfind.grid.storage._regions cimport add_cell, region_of
from pathfind.grid.storage._steps cimport pack
from pathfind.grid.storage._storage cimport Store, begin_read, borrow, end_read, hand_back, point_to_cell, read_cell
from pathfind.grid.storage._terrain cimport Terrain, at, is_open

from pathfind.core.batch import read_ends
from pathfind.core.errors import InvalidTypeError

cdef object ONE = 1


cdef inline int solve(CellPlanner search, CellQuery* query, Cell goal) except -1 nogil:
    query.destination = Destination(goal.x, goal.y, False, 0)
    search.targets.count = 0
    add_cell(&search.targets, goal.x, goal.y)
    search.begin(query)
    return search.advance(UNLIMITED)


cdef int scan_rows(Store grid, int first, int stop) except -1:
    cdef PathPlanner planner = borrow(grid, 1, False)
    cdef int y
    try:
        with nogil:
            for y in range(first, stop if suits_jps(grid.terrain) else first):
                planner.cells.jps.scan_row(y)
    finally:
        hand_back(grid, planner)
    return 0


cdef class CellMap(Editor):
    """The queries that Grid and HexGrid share."""

    def cell_path(
        self, start, goal, *, bint partial=False, bint adjacent=False, max_nodes=None, size=1, extra=None,
        can_step=None, step_cost=None, heuristic=None,
    ):
        """The cheapest way from one cell to another, with every cell listed.

        - `partial`: if the goal cannot be reached, go to the reachable cell nearest to it.
        - `adjacent`: stop beside the goal, on a cell from which a step onto it would be allowed.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `size`: the unit covers `size` x `size` cells, and the path is that of its first (north-west) one.
        - `extra`: `{cell: added cost}` for this query alone, with `inf` to block; or just the blocked cells.
        - `can_step(a, b)`: forbids steps that the map allows.
        - `step_cost(a, b)`: the whole cost of a step that the map allows. It turns the default heuristic off.
        - `heuristic`: "manhattan", "euclidean", "octile", "chebyshev" or "zero", for plain A*. One that
          overestimates gives up the cheapest path. The default is the tightest that does not.
        """
        if can_step is not None or step_cost is not None:
            return self.start_search(
                start, goal, partial=partial, adjacent=adjacent, max_nodes=max_nodes, size=size, extra=extra,
                can_step=can_step, step_cost=step_cost, heuristic=heuristic,
            ).step(2**53)
        cdef CellQuery query
        cdef Cell target
        read_cell(self, start, "start", &query.start)
        read_cell(self, goal, "goal", &target)
        read_cell_query(&query, partial, adjacent, max_nodes, heuristic)
        cdef int cells = 1 if size is ONE else read_size(self, size)
        cdef list extras = None if extra is None else read_extras(self, extra, cells)
        cdef PathPlanner planner = borrow(self, cells, False)
        try:
            if extras:
                load_extras(planner.cells, extras)
            solve(planner.cells, &query, target)
            return path_from(&planner.cells.route)
        finally:
            hand_back(self, planner)

    def start_search(
        self, start, goal, *, bint partial=False, bint adjacent=False, max_nodes=None, size=1, extra=None,
        can_step=None, step_cost=None, heuristic=None,
    ):
        """A `cell_path` query to spread over frames: call the result's `step(nodes)` until it gives a Path."""
        cdef CellQuery query
        cdef Cell target
        read_cell(self, start, "start", &query.start)
        read_cell(self, goal, "goal", &target)
        read_cell_query(&query, partial, adjacent, max_nodes, heuristic)
        query.destination = Destination(target.x, target.y, False, 0)
        cdef int cells = read_size(self, size)
        extras = None if extra is None else read_extras(self, extra, cells)
        return new_path_search(self, &query, [pack(target.x, target.y)], cells, extras, can_step, step_cost)

    def cell_path_to_nearest(
        self, start, goals, *, bint adjacent=False, max_nodes=None, size=1, extra=None, can_step=None,
        step_cost=None,
    ):
        """The cheapest way to whichever of several cells is cheapest to reach. Options are `cell_path`'s."""
        cdef CellQuery query
        read_cell(self, start, "start", &query.start)
        read_cell_query(&query, False, adjacent, max_nodes, None)
        query.destination = Destination(0, 0, False, 0)
        cdef int cells = read_size(self, size)
        extras = None if extra is None else read_extras(self, extra, cells)
        targets = read_cells(self, goals, "goals")
        return new_path_search(self, &query, targets, cells, extras, can_step, step_cost).run(UNLIMITED)

    def cell_paths(
        self, starts, goals, *, workers=None, bint partial=False, bint adjacent=False, max_nodes=None, size=1
    ):
        """A list of `cell_path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single cell on either side serves every query.
        """
        cdef CellBatch batch = CellBatch.__new__(CellBatch)
        cdef Py_ssize_t i
        cdef Cell cell
        read_cell_query(&batch.query, partial, adjacent, max_nodes, None)
        batch.grid, batch.size = self, read_size(self, size)
        batch.starts, batch.goals = read_ends(starts, goals)
        for i in range(batch.starts.shape[0]):
            point_to_cell(self, Point(batch.starts[i, 0], batch.starts[i, 1]), "A start", &cell)
            point_to_cell(self, Point(batch.goals[i, 0], batch.goals[i, 1]), "A goal", &cell)
        return batch.run(workers)

    def connected(self, start, goal):
        """Whether `cell_path(start, goal)` would be found. It searches only if the map has one-way rules."""
        cdef Cell a, b
        read_cell(self, start, "start", &a)
        read_cell(self, goal, "goal", &b)
        cdef PlannerPool pool = self.begin_search(1, False)
        cdef Terrain terrain = pool.clearance.terrain
        cdef bint joined = (
            is_open(terrain, a.x, a.y) and is_open(terrain, b.x, b.y)
            and region_of(pool.clearance.regions, a) == region_of(pool.clearance.regions, b)
        )
        cdef bint directed = terrain.passage_count or terrain.links.leaving.count
        end_read(self)
        return self.cell_path(start, goal).found if joined and directed else joined

    def reachable_cells(self, start, max_cost, *, size=1, extra=None):
        """A dict of every cell that can be reached for at most `max_cost`, with its cost: a movement range."""
        cdef Cell cell
        read_cell(self, start, "start", &cell)
        cdef double most = read_limit(max_cost, "max_cost")
        cdef int cells = read_size(self, size)
        cdef list extras = None if extra is None else read_extras(self, extra, cells)
        cdef PathPlanner planner = borrow(self, cells, False)
        try:
            if not is_open(planner.cells.terrain, cell.x, cell.y):
                return {}
            if extras:
                load_extras(planner.cells, extras)
            planner.cells.spread(cell, most)
            end_read(self)  # so many tuples can set off a collection, whose finalisers may edit this grid
            try:
                return {
                    (cell.x, cell.y): planner.cells.astar.visits[at(self.terrain, cell.x, cell.y)].cost
                    for cell in planner.cells.astar.listed.items[:planner.cells.astar.listed.count]
                }
            finally:
                begin_read(self)
        finally:
            hand_back(self, planner)

    def distance_field(self, goal_cells, *, max_cost=None):
        """The cost from every cell to the nearest goal, as a DistanceField.

        `goal_cells` is one cell, a collection of cells, or `{cell: cost}` to make some goals less attractive.
        Cells that would cost more than `max_cost` count as unreachable.
        """
        return field_from_goals(self, goal_cells, read_limit(max_cost, "max_cost"))

    def field_of_view(self, cell, radius=None):
        """The cells seen from a cell within `radius` cells, walls included, as a FieldOfView.

        Between open cells it is symmetric: if one sees the other, the other sees it.
        """
        cdef Cell eye
        read_cell(self, cell, "cell", &eye)
        cdef double reach = read_limit(radius, "radius")
        view = blank_view()
        cdef Terrain terrain = begin_read(self)
        try:
            return look_around(view, terrain, eye, reach)
        finally:
            end_read(self)

    def prepare(self, *, progress=None):
        """Do work now, at level load, that makes later searches faster. Their costs stay the same.

        It takes 73 bytes a cell and releases the GIL. `progress(fraction)` is called as it goes; an exception
        from that, or Ctrl-C, leaves the grid as it was. The grid may be edited during and after.
        """
        if progress is not None and not callable(progress):
            raise InvalidTypeError(f"progress must be a function of a fraction, not {progress!r}.")

        def report(fraction):
            PyErr_CheckSignals()
            if progress is not None:
                progress(fraction)

        cdef Store snapshot = snapshot_of(self)
        landmarks = measure_landmarks(snapshot.terrain, snapshot.pool.clearance.regions, report)
        for y in range(0, self.rows, 32):
            scan_rows(self, y, min(y + 32, self.rows))
            PyErr_CheckSignals()
        report(1.0)
        self.install(landmarks)

    def _set_generation(self, unsigned int generation):
        """Make the next searches' stamps start from here, to test that they survive wrapping round."""
        cdef PathPlanner planner
        for planner in self.pool.idle:
            planner.cells.jps.generation = generation
            planner.cells.astar.generation = generation << 9


cdef class CellBatch(Batch):
    cdef CellQuery query

    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil:
        cdef CellQuery query = self.query
        query.start = Cell(<int>start.x, <int>start.y)
        solve(planner.cells, &query, Cell(<int>goal.x, <int>goal.y))
        route[0], planner.cells.route = planner.cells.route, route[0]
        return 0
