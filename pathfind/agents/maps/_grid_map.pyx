"""A grid as agents see it, and searches on it that run in slices."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from pathfind.agents.maps._map cimport SlicedSearch
from pathfind.core._bits cimport load_word
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._path cimport Cell, Path, path_from, route_add_point, route_mark_link
from pathfind.core._plane cimport distance, same
from pathfind.core._read cimport read_point
from pathfind.geometry._footprint cimport Footprint, at_least, of_radius, of_size
from pathfind.geometry._sweep cimport TOUCH, Box, floor_of
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.search._cell_planner cimport ASTAR, UNLIMITED, CellPlanner
from pathfind.grid.search._path_planner cimport SNAP_CELLS, PathPlanner, PathQuery
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.search._searches cimport borrow, hand_back, needs_clearance
from pathfind.grid.sight._line_of_sight cimport any_flagged_in, body_passes, line_is_clear, on_map, segment_cost
from pathfind.grid.sight._placement cimport place_goal
from pathfind.grid.sight._sliding cimport find_wall
from pathfind.grid.storage._frame cimport (
    SKIN, Size, block_middle, body_size, half_in_cells, size_class_of, size_of_class, to_cells, to_world,
)
from pathfind.grid.storage._steps cimport NEVER, same_cell as is_same_cell, steps_apart
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport OPAQUE, WALL, Link, LinkList, at as index_of, first_link, link_cost

from pathfind.grid.search.restarts import least_slice, slack_after

cdef Py_ssize_t NEAREST_LINKS = 48  # that are looked at one by one, to either side of a row
cdef Py_ssize_t CELLS_PER_FOLLOWER = 8192, FEWEST_FOLLOWERS = 8
cdef int64_t FIELD_CELLS = 1 << 24  # in all fields together, at 18 bytes each
cdef double CELLS_PER_NODE = 3  # tracing and smoothing so much of a route takes as long as a node
cdef int64_t MOST_CELLS_PER_NODE = 4  # A* seldom gets farther on its way for each node


cdef inline Cell cell_under(GridMap map, Point at) noexcept:
    """The cell that holds a point in world units, or one just off the map."""
    at = to_cells(&map.frame, at)
    return Cell(
        floor_of(min(max(at.x + TOUCH, -1.0), map.terrain.width)),
        floor_of(min(max(at.y + TOUCH, -1.0), map.terrain.height)),
    )


cdef object crossing_between(GridMap map, Point a, Point b):
    cdef Cell start = cell_under(map, a), end = cell_under(map, b)
    return map.nav._link_table.crossing((start.x, start.y), (end.x, end.y))


cdef double least_to_link(GridMap map, const LinkList* links, Point at, bint paying) noexcept:
    """A lower bound on the cost from a point in cell units to a link's start, and if `paying` through it.

    Links are sorted by row, so it looks outwards from the point's own, and bounds the rest by their rows.
    """
    cdef Py_ssize_t first = first_link(links, Cell(0, <int>min(max(at.y, 0.0), map.terrain.height))), i
    cdef double least = INFINITY, toll = map.least_link if paying else 0, bound
    cdef Point start
    cdef int way
    for way in range(-1, 2, 2):
        i = first if way > 0 else first - 1
        while 0 <= i < links.count:
            start = block_middle(Size(1, 1), links.items[i].start)
            bound = map.least_cost * max(way * (start.y - at.y), 0.0) + toll
            if bound >= least or way * (i - first) > NEAREST_LINKS:
                least = min(least, bound)
                break
            least = min(least, map.least_cost * distance(at, start) + (links.items[i].cost if paying else 0))
            i += way
    return least


cdef inline bint is_in_the_open(GridMap map, Point a, Point b, Footprint body) noexcept:
    """Whether the box round a short move is clear. Most steps are, and this is far cheaper than a sweep."""
    cdef double scale = 1 / map.unit
    cdef double left = (min(a.x, b.x) - body.x - map.frame.origin.x) * scale - 2 * SKIN
    cdef double right = (max(a.x, b.x) + body.x - map.frame.origin.x) * scale + 2 * SKIN
    cdef double top = (min(a.y, b.y) - body.y - map.frame.origin.y) * scale - 2 * SKIN
    cdef double bottom = (max(a.y, b.y) + body.y - map.frame.origin.y) * scale + 2 * SKIN
    if map.terrain.passage_count or not (
        (left >= 0) & (top >= 0) & (right < map.terrain.width) & (bottom < map.terrain.height)
        & (right - left < 7) & (bottom - top < 2)
    ):
        return False
    cdef Terrain terrain = map.terrain
    cdef int x = <int>left, y0 = <int>top, y1 = <int>bottom
    cdef uint64_t columns = (
        load_word(&terrain.flags[index_of(terrain, x, y0)])
        | load_word(&terrain.flags[index_of(terrain, x, (y0 + y1) >> 1)])
        | load_word(&terrain.flags[index_of(terrain, x, y1)])
    )
    return not any_flagged_in(columns, <int>right - x + 1, WALL)


cdef int read_query(GridMap map, query, PathQuery* into) except -1:
    read_point(query.start, "start", &into.start)
    read_point(query.goal, "goal", &into.goal)
    into.body = of_radius(query.radius) if query.size is None else of_size(query.size[0], query.size[1])
    into.body, into.snap = at_least(into.body, map.skin if query.solid else 0), SNAP_CELLS
    into.max_nodes = UNLIMITED if query.max_nodes is None else query.max_nodes
    into.smooth, into.partial, into.slack = query.smooth, query.partial, 0
    return 0


cdef inline int64_t smoothing_nodes(GridMap map, Path path) noexcept:
    return <int64_t>(path.route.length / map.unit / CELLS_PER_NODE)


cdef inline int64_t likely_nodes(PathPlanner planner) noexcept:
    """A search waits until it has been granted so many, since most brief ones to far goals are abandoned.

    On a large map A* would touch fresh pages of memory for each, which takes longer than its nodes.
    """
    cdef CellPlanner cells = planner.cells
    if not planner.searching or cells.over or cells.algorithm != ASTAR or cells.source.links.leaving.count:
        return 0
    cdef int64_t steps = steps_apart(NEVER, cells.state.start, cells.state.goals.items[0])
    return min(steps // MOST_CELLS_PER_NODE, cells.query.max_nodes)


@cython.final
cdef class GridMap(Map):
    def __cinit__(self, BaseGrid grid not None):
        self.terrain = terrain_of(grid.storage)
        self.nav, self.storage, self.searches = grid, grid.storage, grid.searches
        self.frame, self.unit = grid.storage.frame, grid.storage.frame.cell_size
        self.skin = SKIN * self.unit

    cdef int lock(self) except -1:
        begin_read(self.storage)
        self.version, self.uniform = self.terrain.version, not self.terrain.uneven_count
        self.least_cost = self.terrain.base_cost if self.uniform else self.terrain.least_cost
        return 0

    cdef void unlock(self) noexcept:
        end_read(self.storage)

    cdef bint can_move(self, Point a, Point b, Footprint body) except -1:
        if is_in_the_open(self, a, b, body):
            return True
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        return body_passes(self.terrain, a, b, half_in_cells(&self.frame, body))

    cdef bint sees(self, Point a, Point b) except -1:
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        return line_is_clear(self.terrain, a, b, Point(0, 0), OPAQUE, False)

    cdef double cost(self, Point a, Point b) except -1:
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        if not (on_map(self.terrain, a, Point(0, 0)) and on_map(self.terrain, b, Point(0, 0))):
            return INFINITY
        return segment_cost(self.terrain, a, b) * self.unit

    cdef double least_link_cost(self, Point a, Point b) noexcept:
        cdef const LinkList* leaving = &self.terrain.links.leaving
        cdef Link link
        if not leaving.count:
            return INFINITY
        if self.links_version != self.terrain.links.version:
            self.links_version, self.least_link = self.terrain.links.version, INFINITY
            for link in leaving.items[:leaving.count]:
                self.least_link = min(self.least_link, link.cost)
        return self.unit * (
            least_to_link(self, leaving, to_cells(&self.frame, a), True)
            + least_to_link(self, &self.terrain.links.arriving, to_cells(&self.frame, b), False)
        )

    cdef bint linked(self, Point a, Point b, Footprint body) except -1:
        return link_cost(self.terrain, cell_under(self, a), cell_under(self, b)) < INFINITY

    cdef double link_duration(self, Point a, Point b) except -1:
        return crossing_between(self, a, b).duration

    cdef bint place(self, Point* at, Footprint body) except -1:
        cdef Point here = to_cells(&self.frame, at[0]), spot = here
        if not place_goal(self.terrain, &spot, half_in_cells(&self.frame, body)):
            return False
        if not same(spot, here):
            at[0] = to_world(&self.frame, spot)
        return True

    cdef bint meets_wall(self, Point at, Point* to, Footprint body, HalfPlane* wall) except -1:
        if is_in_the_open(self, at, to[0], body):
            return False
        cdef Point start = to_cells(&self.frame, at), end = to_cells(&self.frame, to[0])
        cdef Point half = half_in_cells(&self.frame, body)
        half = Point(max(half.x, SKIN), max(half.y, SKIN))
        if body_passes(self.terrain, start, end, half) or not find_wall(self.terrain, start, end, half, wall):
            return False
        wall.room *= self.unit
        return True

    cdef bint same_cell(self, Point a, Point b) noexcept:
        return is_same_cell(cell_under(self, a), cell_under(self, b))

    cdef bint changed(self, int64_t version, Point low, Point high) noexcept:
        cdef Cell first = cell_under(self, low), last = cell_under(self, high)
        return self.terrain.changed_since(version, Box(first.x, first.y, last.x, last.y))

    def current_version(self):
        self.lock()
        self.unlock()
        return self.version

    def in_world_units(self, Path path not None):
        cdef Path made = Path.__new__(Path)
        cdef Cell cell
        cdef Point centre
        if not path.route.of_cells:
            return path
        for cell in (<Cell*>path.route.items)[:path.route.count]:
            centre = self.storage.center_of(cell)
            route_add_point(&made.route, centre.x, centre.y)
        for index in path.jumps:
            route_mark_link(&made.route, index)
        made.route.cost, made.route.length = path.route.cost * self.unit, path.route.length * self.unit
        return made

    def link_kind(self, a, b):
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        return crossing_between(self, start, end).kind

    def size_class(self, Footprint body, bint solid):
        return size_class_of(body_size(half_in_cells(&self.frame, body)), solid)

    @property
    def clearance_work(self):
        """What it takes to make a clearance map, in cells."""
        return self.nav.width * self.nav.height

    def clearance_classes(self, Footprint body, bint solid, smooth):
        """The size class of a body, if it needs a clearance map."""
        cdef int64_t size_class = self.size_class(body, solid)
        return [size_class] if needs_clearance(self.terrain, size_of_class(size_class), solid) else []

    def build_clearance(self, int64_t size_class, double share):
        """Make that share of a size class's clearance map. The grid keeps it as long as the result is held."""
        cdef Box rows = Box(0, 0, self.terrain.width, <int>(min(share, 1.0) * self.terrain.height))
        pool = self.searches.begin_in(size_of_class(size_class), size_class % 2, rows)
        end_read(self.storage)
        return pool

    def affords_field(self, Py_ssize_t followers, Py_ssize_t fields):
        """Whether one more field is cheaper than its followers' own searches, and fits in memory."""
        cdef int64_t cells = <int64_t>self.storage.columns * self.storage.rows
        if fields and (fields + 1) * cells > FIELD_CELLS:
            return False
        return followers >= max(FEWEST_FOLLOWERS, cells // CELLS_PER_FOLLOWER)

    def first_leg(self, query, nodes):
        cdef PathQuery leg
        read_query(self, query, &leg)
        leg.max_nodes = nodes
        cdef Point half = half_in_cells(&self.frame, leg.body)
        cdef PathPlanner planner = borrow(self.searches, body_size(half), half.x > 0)
        try:
            planner.first_leg(&leg)
            path = path_from(&planner.route)
        finally:
            hand_back(self.searches, planner)
        return path, path.expanded + smoothing_nodes(self, path)

    def start_search(self, query):
        return GridSearch(self, query)


@cython.final
cdef class GridSearch(SlicedSearch):
    """An edit makes it start afresh, so that it can be saved as a count of nodes, and replayed. See `restarts`."""

    cdef GridMap map
    cdef PlannerPool pool
    cdef PathPlanner planner
    cdef PathQuery query
    cdef int64_t spent, lost
    cdef readonly int64_t version

    def __cinit__(self, GridMap map not None, query):
        self.map, self.version = map, -1
        read_query(map, query, &self.query)

    cpdef close(self):
        """Return the scratch memory to the grid, for other searches."""
        if self.planner is not None:
            self.pool.give(self.planner)
        self.planner = None

    def advance(self, int64_t nodes):
        """The path, or `None` if it needs more nodes; and the nodes used."""
        cdef Point half = half_in_cells(&self.map.frame, self.query.body)
        cdef PlannerPool pool = self.map.searches.begin(body_size(half), half.x > 0)
        cdef Path path
        try:
            if self.version != pool.clearance.source.version:
                self.close()
                self.version, self.lost, self.spent = pool.clearance.source.version, self.lost + self.spent, 0
            if self.planner is None:
                self.pool, self.planner = pool, pool.take()
                self.query.slack = slack_after(self.lost)
                self.planner.begin(&self.query)
                self.planner.cells.state.charges_scans, self.planner.cells.state.charged = True, 0
            nodes = max(nodes, least_slice(self.lost))
            if self.spent + nodes < likely_nodes(self.planner) or not self.planner.advance(
                self.spent + nodes - self.planner.cells.allowed
            ):
                self.spent += nodes
                return None, nodes
            path = path_from(&self.planner.route)
            nodes = max(path.route.expanded + self.planner.cells.state.charged - self.spent, 0)
            self.close()
        except MemoryError:
            self.close()  # the search is in no state to go on, and is replayed next time
            raise
        finally:
            end_read(self.map.storage)
        return path, nodes + smoothing_nodes(self.map, path)

    def save(self):
        return self.version, self.spent, self.lost

    def load(self, saved):
        self.version, self.spent, self.lost = saved
