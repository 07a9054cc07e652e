"""Store: owns a grid's terrain and lock, answers simple questions about cells, and saves itself."""

from libc.math cimport INFINITY, floor

from pathfind.core._lock cimport downgrade, lock_write, unlock_write
from pathfind.core._read cimport read_limit
from pathfind.grid.search._landmarks cimport restore_landmarks
from pathfind.grid.search._pool cimport new_pool
from pathfind.grid.storage._nearest cimport Destination, squared_distance_to
from pathfind.grid.storage._rings cimport Rings, next_cell, rings_round
from pathfind.grid.storage._steps cimport Tiling, cuts_corners
from pathfind.grid.storage._terrain cimport (
    BLOCKED, COVERED, COVERED_OPAQUE, FORCE_CLEAR, FORCE_OPAQUE, LINK_END, OPAQUE, WALL, Link, at, link_cost,
    new_terrain, step_cost,
)

import numpy as np

from pathfind.core.errors import InvalidValueError, OutOfBoundsError, StateError
from pathfind.core.saving import reduce_to
from pathfind.grid.storage.costs import check_costs, read_costs

TILINGS = ("never", "clear", "one_side", "always", "odd-r", "even-r", "odd-q", "even-q")

cdef enum:
    MOST_POOLS = 16


cdef int refuse_blank(Store store) except -1:
    raise StateError(f"This {type(store).__name__} has no cells: its __init__ must call the base class's.")


cdef object cells_of(Terrain terrain, plane):
    """A view of one of the terrain's arrays as `[y, x]`, without the border."""
    rows = np.asarray(plane)[:terrain.costs.shape[0]].reshape(terrain.height + 2, terrain.stride)
    return rows[1:terrain.height + 1, 1:terrain.width + 1]


cdef object costs_in(Terrain terrain, window):
    return cells_of(terrain, terrain.costs)[window] * (cells_of(terrain, terrain.flags)[window] & WALL == 0)


cdef class Store:
    """The storage that Grid and HexGrid share."""

    def _create(self, costs, axes, str tiling, double diagonal_cost, double cell_size, origin):
        given = check_costs(costs, axes)
        cdef Terrain terrain = new_terrain(
            given.shape[1], given.shape[0], <Tiling><int>TILINGS.index(tiling), diagonal_cost, None
        )
        walls = ~given if given.dtype == bool else (given == 0) | (given == np.inf)
        cells_of(terrain, terrain.costs)[...] = 1 if given.dtype == bool else np.where(walls, 1, given)
        cells_of(terrain, terrain.marks)[...] = walls  # BLOCKED is 1
        terrain.rebase()
        self._set_frame(cell_size, origin)
        self.adopt(terrain)

    def _set_frame(self, double cell_size, origin):
        if self.terrain is not None:
            raise StateError("This grid already has its cells. Make a new one.")
        read_point(origin, "origin", &self.frame.origin)
        self.frame.cell_size = cell_size

    cdef int adopt(self, Terrain terrain) except -1:
        cdef PlannerPool pool = new_pool(terrain, self.frame, 1, False)
        pool.clearance.refresh()
        self.pool, self.pools = pool, {}
        self.terrain, self.columns, self.rows = terrain, terrain.width, terrain.height
        return 0

    cdef PlannerPool begin_search(self, int size, bint solid):
        """Take the read lock, and return the up-to-date ground for a mover of size x size cells."""
        begin_read(self)
        cdef PlannerPool pool = self.pool
        if size > 1 or (solid and cuts_corners(self.terrain.tiling)):
            size = min(size, min(self.columns, self.rows) + 1)
            pool = self.pools.get(2 * size + solid)
        if pool is not None and pool.clearance.version == self.terrain.version:
            return pool
        end_read(self)
        lock_write(&self.lock)
        try:
            if pool is None:
                pool = new_pool(self.terrain, self.frame, size, solid)
                if len(self.pools) >= MOST_POOLS:
                    del self.pools[next(iter(self.pools))]
                pool = self.pools.setdefault(2 * size + solid, pool)
            pool.landmarks = self.landmarks
            pool.clearance.refresh()
            if self.landmarks is not None:
                self.landmarks.refresh(self.terrain)
        except BaseException:
            unlock_write(&self.lock)
            raise
        downgrade(&self.lock)
        return pool

    cdef int begin_edit(self) except -1:
        """Take the write lock; release it with `unlock_write`."""
        if self.terrain is None:
            refuse_blank(self)
        lock_write(&self.lock)
        return 0

    cdef int install(self, Landmarks landmarks) except -1:
        cdef PlannerPool pool
        self.begin_edit()
        if landmarks is not None:
            landmarks.refresh(self.terrain)
        self.landmarks = self.pool.landmarks = landmarks
        for pool in self.pools.values():
            pool.landmarks = landmarks
        unlock_write(&self.lock)
        return 0

    cdef Point locate(self, Point point) noexcept:
        """The cell that holds a point. It may lie far outside, so it is not narrowed to ints."""
        return Point(
            floor((point.x - self.frame.origin.x) / self.frame.cell_size),
            floor((point.y - self.frame.origin.y) / self.frame.cell_size),
        )

    cdef Point center_of(self, Cell cell) noexcept:
        return Point(
            self.frame.origin.x + (cell.x + 0.5) * self.frame.cell_size,
            self.frame.origin.y + (cell.y + 0.5) * self.frame.cell_size,
        )

    cdef int refuse_cell(self, Point point, str name) except -1:
        if self.terrain is None:
            refuse_blank(self)
        if point.x != floor(point.x) or point.y != floor(point.y):
            raise InvalidValueError(
                f"{name} is a cell, which is whole numbers, not ({point.x}, {point.y}). "
                "Use cell_at(point) to find the cell of a point."
            )
        raise OutOfBoundsError(
            f"{name} ({int(point.x)}, {int(point.y)}) is outside the {self.columns}x{self.rows} grid. "
            "Cells are (x, y)."
        )

    @property
    def width(self):
        """The number of columns."""
        return self.columns

    @property
    def height(self):
        """The number of rows."""
        return self.rows

    @property
    def origin(self):
        """Where the first cell's outer corner lies in the world."""
        return self.frame.origin.x, self.frame.origin.y

    @property
    def version(self):
        """A number that grows with each edit that changes the map."""
        version = begin_read(self).version
        end_read(self)
        return version

    @property
    def costs(self):
        """A read-only `[y, x]` copy of the costs, with 0 where a cell is blocked."""
        cdef Terrain terrain = begin_read(self)
        try:
            cache = self.costs_cache
            if cache is None or cache[0] != terrain.version:
                costs = costs_in(terrain, ...)
                costs.flags.writeable = False
                self.costs_cache = cache = terrain.version, costs
            return cache[1].view()
        finally:
            end_read(self)

    def _costs_in(self, window):
        """`costs[window]`, in time that does not grow with the rest of the map."""
        cdef Terrain terrain = begin_read(self)
        try:
            return costs_in(terrain, window)
        finally:
            end_read(self)

    @property
    def links(self):
        """Every link as `(from cell, to cell, cost)`. A two-way link is listed in both directions."""
        cdef Terrain terrain = begin_read(self)
        try:
            return list_links(terrain)
        finally:
            end_read(self)

    @property
    def _tiling(self):
        tiling = TILINGS[begin_read(self).tiling]
        end_read(self)
        return tiling

    @property
    def _closed(self):
        """Each cell's closed sides: bits 0-3 for leaving by E, S, W, N, and bits 4-7 for entering.

        The array is empty if no open cell has any.
        """
        cdef Terrain terrain = begin_read(self)
        try:
            return cells_of(terrain, terrain.closed)[:None if terrain.passage_count else 0].copy()
        finally:
            end_read(self)

    def cell_at(self, point):
        """The cell that holds a point in world units. It may be outside the grid."""
        cdef Point place
        read_point(point, "point", &place)
        if self.terrain is None:
            refuse_blank(self)
        place = self.locate(place)
        return int(place.x), int(place.y)

    def cell_center(self, cell):
        """The middle of a cell in world units."""
        cdef Cell place
        read_cell(self, cell, "cell", &place)
        cdef Point center = self.center_of(place)
        return center.x, center.y

    def in_bounds(self, cell):
        """Whether a cell lies in the grid."""
        cdef Cell place
        return read_any_cell(self, cell, &place) != 0

    def is_blocked(self, cell):
        """Whether a cell is a wall, under an obstacle, or outside the grid."""
        return has_flag(self, cell, WALL)

    def is_opaque(self, cell):
        """Whether a cell blocks sight. Cells outside the grid do."""
        return has_flag(self, cell, OPAQUE)

    def can_step(self, start, end):
        """Whether one step or link leads from a cell to another, by the rules that searches use."""
        return self.step_cost(start, end) < INFINITY

    def step_cost(self, start, end):
        """What the cheapest single step or link from a cell to another costs; `inf` if there is none."""
        cdef Cell a, b
        read_cell(self, start, "start", &a)
        if not read_any_cell(self, end, &b):
            return INFINITY
        cdef Terrain terrain = begin_read(self)
        cdef double cost = min(step_cost(terrain, a, b), link_cost(terrain, a, b))
        end_read(self)
        return cost

    def nearest_free_cell(self, cell, max_radius=None):
        """The open cell nearest to a cell in a straight line, or None if none is within `max_radius` cells."""
        cdef Cell home
        read_cell(self, cell, "cell", &home)
        cdef double radius = read_limit(max_radius, "max_radius"), least = radius * radius + 2e-9, gap
        cdef Destination destination = Destination(home.x, home.y, False, 0)
        cdef Cell best = Cell(-1, -1)
        cdef Rings rings = rings_round(home, self.columns, self.rows)
        cdef Terrain terrain = begin_read(self)
        # Rows of hexagons are 0.866 apart.
        while terrain.open_count and next_cell(&rings) and 0.7 * rings.ring * (rings.ring - 1) <= least:
            if not terrain.flags[at(terrain, rings.x, rings.y)] & WALL:
                gap = squared_distance_to(terrain, &destination, rings.x, rings.y)
                if gap < least - 1e-9:
                    best, least = Cell(rings.x, rings.y), gap
        end_read(self)
        return None if best.x < 0 else (best.x, best.y)

    def __reduce__(self):
        return reduce_to(self, state=self.__getstate__())

    def __getstate__(self):
        return {**self._cells_state(), "attributes": getattr(self, "__dict__", {})}

    def __setstate__(self, state):
        try:
            self._restore(state)
        except (LookupError, TypeError, ValueError) as error:
            raise InvalidValueError(f"This saved grid is damaged: {error!r}") from error
        if state["attributes"]:
            self.__dict__.update(state["attributes"])

    def _cells_state(self):
        cdef Terrain terrain = begin_read(self)
        try:
            marks = cells_of(terrain, terrain.marks)
            return {
                "tiling": TILINGS[terrain.tiling],
                "diagonal_cost": terrain.diagonal_cost,
                "cell_size": self.frame.cell_size,
                "origin": self.origin,
                "costs": cells_of(terrain, terrain.costs).copy(),
                "blocked": marks & BLOCKED != 0,
                "see_through": marks & FORCE_CLEAR != 0,
                "murky": marks & FORCE_OPAQUE != 0,
                "closed_sides": cells_of(terrain, terrain.closed).copy(),
                "covers": [cells_of(terrain, self.covers[i]).copy() for i in range(2 * self.has_covers)],
                "links": list_links(terrain),
                # What follows changes no cost, only which of equal paths is found, and when agents replan.
                "base_cost": terrain.base_cost,
                "least_cost": terrain.least_cost,
                "version": terrain.version,
                "tile_versions": np.array(terrain.tile_versions),
                "landmarks": None if self.landmarks is None else self.landmarks.state(),
            }
        finally:
            end_read(self)

    def _restore(self, dict state):
        costs = read_costs(state["costs"])
        if not (costs.min() > 0 and 0 < state["least_cost"] <= state["base_cost"] and state["diagonal_cost"] > 0):
            raise ValueError("costs must be positive")
        self._set_frame(state["cell_size"], state["origin"])
        cdef Terrain terrain = new_terrain(
            costs.shape[1], costs.shape[0], <Tiling><int>TILINGS.index(state["tiling"]), state["diagonal_cost"], None
        )
        cdef Cell start, end
        cells_of(terrain, terrain.costs)[...] = costs
        cells_of(terrain, terrain.closed)[...] = state["closed_sides"]
        marks = cells_of(terrain, terrain.marks)
        layers = [(state["blocked"], BLOCKED), (state["see_through"], FORCE_CLEAR), (state["murky"], FORCE_OPAQUE)]
        if state["covers"]:
            self.covers, self.has_covers = np.zeros((2, terrain.costs.shape[0]), np.uint16), True
            cells_of(terrain, self.covers[0])[...], cells_of(terrain, self.covers[1])[...] = state["covers"]
            layers += zip(state["covers"], (COVERED, COVERED_OPAQUE))
        for mask, mark in layers:
            marks |= (mask != 0) * np.uint8(mark)
        for (start.x, start.y), (end.x, end.y), cost in state["links"]:
            if min(start.x, start.y, end.x, end.y) < 0 or not cost >= 0:
                raise ValueError("a link is out of range")
            marks[start.y, start.x] |= LINK_END
            marks[end.y, end.x] |= LINK_END
            terrain.links.add(start, end, cost)
        terrain.set_base_cost(state["base_cost"])
        terrain.least_cost = min(terrain.least_cost, <double>state["least_cost"])
        np.asarray(terrain.tile_versions)[...] = np.clip(state["tile_versions"], 1, max(state["version"], 1))
        terrain.version = max(state["version"], 1)
        self.adopt(terrain)
        if state["landmarks"] is not None:
            self.install(restore_landmarks(terrain, state["landmarks"]))


cdef list list_links(Terrain terrain):
    cdef Link link
    return [
        ((link.start.x, link.start.y), (link.end.x, link.end.y), link.cost)
        for link in terrain.links.leaving.items[:terrain.links.leaving.count]
    ]


cdef int read_any_cell(Store store, object pair, Cell* cell) except -1:
    """Read whole numbers, and return whether they lie in the grid."""
    cdef Point point
    read_point(pair, "cell", &point)
    if 0 <= point.x < store.columns and 0 <= point.y < store.rows:
        point_to_cell(store, point, "cell", cell)
        return True
    if store.terrain is None or point.x != floor(point.x) or point.y != floor(point.y):
        store.refuse_cell(point, "cell")
    return False


cdef object has_flag(Store store, object pair, int flag):
    cdef Cell cell
    if not read_any_cell(store, pair, &cell):
        return True
    cdef Terrain terrain = begin_read(store)
    cdef bint found = terrain.flags[at(terrain, cell.x, cell.y)] & flag
    end_read(store)
    return True if found else False
