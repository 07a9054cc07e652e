"""A grid as agents see it, and searches on it that run in slices."""

cimport cython
from libc.math cimport INFINITY, ceil, fabs, floor
from libc.stdint cimport int64_t

from pathfind.agents.maps._map cimport SlicedSearch
from pathfind.core._half_planes cimport HalfPlane, half_plane
from pathfind.core._path cimport Cell, Path, path_from, route_add_point, route_mark_link
from pathfind.core._plane cimport along, distance, minus, point, squared_distance
from pathfind.core._read cimport read_point
from pathfind.geometry._footprint cimport Footprint
from pathfind.geometry._sweep cimport TOUCH, Box, floor_of
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.search._cell_planner cimport UNLIMITED
from pathfind.grid.search._path_planner cimport SNAP_CELLS, PathPlanner, PathQuery
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.sight._line_of_sight cimport body_passes, line_is_clear, on_map, segment_cost
from pathfind.grid.storage._frame cimport block_middle, body_size, to_cells, to_world
from pathfind.grid.storage._steps cimport same_cell as is_same_cell
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport OPAQUE, Link, link_cost

cdef double SKIN = 1e-6  # cells; a point keeps this far from a wall's face, along which it could not slide
cdef Py_ssize_t CELLS_PER_FOLLOWER = 8192, FEWEST_FOLLOWERS = 8
cdef int64_t FIELD_CELLS = 1 << 24  # in all fields together, at 18 bytes each
cdef double CELLS_PER_NODE = 2  # tracing and smoothing so much of a route takes as long as a node


cdef inline Cell cell_under(GridMap map, Point at) noexcept:
    """The cell that holds a point in world units, or one just off the map."""
    at = to_cells(&map.frame, at)
    return Cell(
        floor_of(min(max(at.x + TOUCH, -1.0), map.terrain.width)),
        floor_of(min(max(at.y + TOUCH, -1.0), map.terrain.height)),
    )


cdef inline double room_to_next_line(double centre, double move, double radius) noexcept:
    """How far a body's leading edge may go on one axis before it enters another row or column."""
    if move < 0:
        centre = -centre
    return max(ceil(centre + radius - 2 * TOUCH) - centre - radius, 0)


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
        cdef double radius = body.x
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        return body_passes(self.terrain, a, b, radius / self.unit)

    cdef bint sees(self, Point a, Point b) except -1:
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        return line_is_clear(self.terrain, a, b, 0, OPAQUE, False)

    cdef double cost(self, Point a, Point b) except -1:
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        if not (on_map(self.terrain, a, 0) and on_map(self.terrain, b, 0)):
            return INFINITY
        return segment_cost(self.terrain, a, b) * self.unit

    cdef double least_link_cost(self, Point a, Point b) noexcept:
        cdef double inward = INFINITY, outward = INFINITY
        cdef Link link
        if not self.terrain.links.leaving.count:
            return INFINITY
        a, b = to_cells(&self.frame, a), to_cells(&self.frame, b)
        for link in self.terrain.links.leaving.items[:self.terrain.links.leaving.count]:
            inward = min(inward, self.least_cost * distance(a, block_middle(1, link.start)) + link.cost)
            outward = min(outward, self.least_cost * distance(b, block_middle(1, link.end)))
        return (inward + outward) * self.unit

    cdef bint linked(self, Point a, Point b) noexcept:
        return link_cost(self.terrain, cell_under(self, a), cell_under(self, b)) < INFINITY

    cdef bint place(self, Point* at, Footprint body) except -1:
        """Try the body flush with the lines of the grid that it reaches over."""
        cdef double radius = body.x
        cdef Point here = to_cells(&self.frame, at[0]), best = here, spot
        cdef double least = INFINITY
        cdef double xs[3]
        cdef double ys[3]
        radius /= self.unit
        if body_passes(self.terrain, here, here, radius):
            return True
        xs[:] = [here.x, ceil(here.x - radius) + radius, floor(here.x + radius) - radius]
        ys[:] = [here.y, ceil(here.y - radius) + radius, floor(here.y + radius) - radius]
        for spot.x in xs:
            for spot.y in ys:
                if (
                    squared_distance(spot, here) < least
                    and body_passes(self.terrain, spot, spot, radius)
                    and body_passes(self.terrain, here, spot, 0)
                ):
                    best, least = spot, squared_distance(spot, here)
        if least < INFINITY:
            at[0] = to_world(&self.frame, best)
        return least < INFINITY

    cdef bint meets_wall(self, Point at, Point* to, Footprint body, HalfPlane* wall) except -1:
        """Walk the body from one line of the grid to the next, until it cannot cross one."""
        cdef double radius = body.x
        cdef Point start = to_cells(&self.frame, at), end = to_cells(&self.frame, to[0]), here = start, probe
        cdef Point move = minus(end, start), normal
        cdef double x_share, y_share, share = 0
        cdef bint sideways
        radius = max(radius / self.unit, SKIN)
        if body_passes(self.terrain, start, end, radius):
            return False
        while share < 1:
            x_share = room_to_next_line(here.x, move.x, radius) / fabs(move.x) if move.x else INFINITY
            y_share = room_to_next_line(here.y, move.y, radius) / fabs(move.y) if move.y else INFINITY
            # When both lines come at once, the way that it mostly goes gets the first chance.
            sideways = fabs(move.x) >= fabs(move.y) if fabs(x_share - y_share) < 1e-6 else x_share < y_share
            normal = point(1 if move.x > 0 else -1, 0) if sideways else point(0, 1 if move.y > 0 else -1)
            share += x_share if sideways else y_share
            if share >= 1:
                break
            probe = along(here, move, x_share if sideways else y_share)
            here = along(probe, normal, 0.1 * SKIN)
            if not body_passes(self.terrain, probe, here, radius):
                wall[0] = half_plane(normal, share * fabs(move.x if sideways else move.y) * self.unit, -1)
                return True
        # A one-way edge, which stops the body's centre rather than its side.
        sideways = move.x != 0 and not body_passes(self.terrain, start, point(end.x, start.y), radius)
        normal = point(1 if move.x > 0 else -1, 0) if sideways else point(0, 1 if move.y > 0 else -1)
        wall[0] = half_plane(normal, 0, -1)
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

    def size_class(self, Footprint body, bint solid):
        return 2 * body_size(body.x / self.unit) + solid

    def affords_field(self, Py_ssize_t followers, Py_ssize_t fields):
        """Whether one more field is cheaper than its followers' own searches, and fits in memory."""
        cdef int64_t cells = <int64_t>self.storage.columns * self.storage.rows
        if fields and (fields + 1) * cells > FIELD_CELLS:
            return False
        return followers >= max(FEWEST_FOLLOWERS, cells // CELLS_PER_FOLLOWER)

    def search(self, query, nodes):
        cdef GridSearch search = GridSearch(self, query)
        try:
            return search.advance(nodes)
        finally:
            search.close()

    def start_search(self, query):
        return GridSearch(self, query)


@cython.final
cdef class GridSearch(SlicedSearch):
    """An edit makes it start afresh, so that it can be saved as a count of nodes, and replayed.

    It then takes slices at least as long as all the work that it lost, so it ends however busy the map is.
    """

    cdef GridMap map
    cdef PlannerPool pool
    cdef PathPlanner planner
    cdef PathQuery query
    cdef int64_t spent, lost
    cdef readonly int64_t version

    def __cinit__(self, GridMap map not None, query):
        self.map, self.version = map, -1
        read_point(query.start, "start", &self.query.start)
        read_point(query.goal, "goal", &self.query.goal)
        self.query.radius, self.query.snap = max(query.radius, map.skin if query.solid else 0), SNAP_CELLS
        self.query.max_nodes = UNLIMITED if query.max_nodes is None else query.max_nodes
        self.query.smooth, self.query.partial = query.smooth, query.partial

    cpdef close(self):
        """Return the scratch memory to the grid, for other searches."""
        if self.planner is not None:
            self.pool.give(self.planner)
        self.planner = None

    def advance(self, int64_t nodes):
        """The path, or `None` if it needs more nodes; and the nodes used."""
        cdef PlannerPool pool = self.map.searches.begin(
            body_size(self.query.radius / self.map.unit), self.query.radius > 0
        )
        cdef Path path
        try:
            if self.version != pool.clearance.source.version:
                self.close()
                self.version, self.lost, self.spent = pool.clearance.source.version, self.lost + self.spent, 0
            if self.planner is None:
                self.pool, self.planner = pool, pool.take()
                self.planner.begin(&self.query)
                self.planner.advance(self.spent)
            nodes = max(nodes, self.lost)
            if not self.planner.advance(nodes):
                self.spent += nodes
                return None, nodes
            path = path_from(&self.planner.route)
            self.close()
        except MemoryError:
            self.close()  # the search is in no state to go on, and is replayed next time
            raise
        finally:
            end_read(self.map.storage)
        nodes = max(path.route.expanded - self.spent, 0)
        return path, nodes + <int64_t>(path.route.length / self.map.unit / CELLS_PER_NODE)

    def save(self):
        return self.version, self.spent, self.lost

    def load(self, saved):
        self.version, self.spent, self.lost = saved
