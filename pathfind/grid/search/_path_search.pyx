"""Reads the options of a cell query, and runs the queries that leave compiled code part way: those with
callbacks, and those that are stepped across frames."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._lock cimport atomic_store, atomic_swap, lock_read
from pathfind.core._memory cimport release, reserve
from pathfind.core._path cimport path_from
from pathfind.core._read cimport read_number, read_whole
from pathfind.grid.search._astar cimport ExtraCost, ExtraCosts, StepRule
from pathfind.grid.search._heuristic cimport TIGHTEST, Metric
from pathfind.grid.storage._regions cimport CellList, add_cell
from pathfind.grid.storage._steps cimport is_hex, pack, unpack
from pathfind.grid.storage._storage cimport end_read, read_cell

from collections.abc import Mapping

from numpy import iterable

from pathfind.core.errors import InvalidTypeError, InvalidValueError, StateError
from pathfind.grid.storage.costs import GREATEST_COST, MAX_SIDE
from pathfind.grid.search.heuristics import NAMES, check_name


cdef int read_cell_query(CellQuery* query, bint partial, bint adjacent, object max_nodes, object heuristic) except -1:
    query.partial, query.adjacent = partial, adjacent
    query.max_nodes = UNLIMITED if max_nodes is None else read_whole(max_nodes, "max_nodes", 0, 2**53)
    query.metric = TIGHTEST
    if heuristic is not None:
        query.metric = <Metric><int>(1 + NAMES.index(check_name(heuristic)))
    return 0


cdef int read_size(Store grid, object size) except -1:
    cdef int cells = read_whole(size, "size", 1, MAX_SIDE)
    if cells > 1 and grid.terrain is not None and is_hex(grid.terrain.tiling):
        raise InvalidValueError("On a HexGrid every unit has size 1.")
    return cells


cdef double read_price(object value, str name) except -1:
    cdef double cost = read_number(value, name)
    if cost < 0 or GREATEST_COST < cost < INFINITY:
        raise InvalidValueError(f"{name} must be from 0 to {GREATEST_COST}, or inf to block, not {cost}.")
    return cost


cdef list read_extras(Store grid, object extra, int size):
    """`extra` as sorted pairs of packed cell and cost. A big unit pays for the dearest cell under it."""
    cdef dict extras = {}
    cdef Cell cell
    cdef int x, y
    if not iterable(extra):
        raise InvalidTypeError(f"extra must map cells to added costs, or list blocked cells, not {extra!r}.")
    for pair, value in extra.items() if isinstance(extra, Mapping) else [(pair, INFINITY) for pair in extra]:
        read_cell(grid, pair, "A cell in extra", &cell)
        cost = read_price(value, "A cost in extra")
        for y in range(max(cell.y - size + 1, 0), cell.y + 1):
            for x in range(max(cell.x - size + 1, 0), cell.x + 1):
                if cost > extras.get(pack(x, y), 0):
                    extras[pack(x, y)] = cost
    return [(key, extras[key]) for key in sorted(extras)]


cdef int load_extras(CellPlanner search, list extras) except -1:
    cdef ExtraCosts* into = &search.astar.extras
    reserve(&into.items, &into.capacity, len(extras), sizeof(ExtraCost))
    into.count = 0
    for cell, cost in extras:
        into.items[into.count] = ExtraCost(cell, cost)
        into.count += 1
    return 0


cdef Store snapshot_of(Store grid):
    """A private copy of a grid's cells, which nobody can edit."""
    cdef Store copy = Store.__new__(Store)
    copy._restore({**grid._cells_state(), "landmarks": None})
    return copy


class MapChanged(Exception):
    """The map was edited while a callback ran."""


@cython.final
cdef class Callbacks(StepRule):
    cdef Store grid
    cdef object can_step, step_cost

    cdef double price(self, Cell start, Cell end, double cost, bint by_link) except -1 nogil:
        with gil:
            return self.ask((start.x, start.y), (end.x, end.y), cost, by_link)

    cdef double ask(self, tuple start, tuple end, double cost, bint by_link) except -1:
        cdef int64_t version = self.grid.terrain.version
        end_read(self.grid)  # a callback may search or edit this very grid
        try:
            if self.can_step is not None and not self.can_step(start, end):
                cost = INFINITY
            elif self.step_cost is not None and not by_link:
                cost = read_price(self.step_cost(start, end), "What step_cost returns")
        finally:
            lock_read(&self.grid.lock)
        if self.grid.terrain.version != version:
            raise MapChanged
        return cost


cdef PathSearch new_path_search(
    Store grid, const CellQuery* query, list targets, int size, list extras, object can_step, object step_cost
):
    for name, callback in (("can_step", can_step), ("step_cost", step_cost)):
        if callback is not None and not callable(callback):
            raise InvalidTypeError(f"{name} must be a function of two cells, not {callback!r}.")
    cdef PathSearch search = PathSearch.__new__(PathSearch, grid)
    search.query, search.targets, search.size, search.extras = query[0], targets, size, extras
    search.can_step, search.step_cost = can_step, step_cost
    return search


@cython.final
cdef class PathSearch:
    """A `cell_path` query that runs a few nodes at a time. `grid.start_search` makes one.

    An edit between steps starts it afresh. After two such restarts it carries on through edits, so that it
    ends even if the map changes every frame; its path is then walkable, but may not be the cheapest. If a
    callback edits the map, the search ends within that step, on the map as it was just after the edit.
    """

    def __cinit__(self, Store grid not None):
        self.grid, self.targets, self.size = grid, [], 1

    def __init__(self, grid):
        raise InvalidTypeError("Use grid.start_search(start, goal) to make a PathSearch.")

    def __del__(self):  # not __dealloc__, by when the collector may have emptied the ground and the router
        if self.planner is not None:
            self.pool.give(self.planner)
            self.planner = None

    def step(self, nodes=1000):
        """Expand about `nodes` nodes. Returns the Path once it is known, and None until then.

        Nodes go in groups of up to 32, so a step may leave that many of its budget to the next.
        """
        return self.run(read_whole(nodes, "nodes", 1, 2**53))

    @property
    def path(self):
        """The result, or None while the search is under way or the map has changed since it ended."""
        return self.result if self.result_version == self.grid.version else None

    @property
    def done(self):
        """Whether `path` is there."""
        return self.path is not None

    @property
    def expanded(self):
        """How many nodes have been used so far."""
        return 0 if self.planner is None else self.planner.cells.state.expanded

    @property
    def explored(self):
        """The cells that the search has looked at, for drawing: jump points, where it jumps."""
        cdef CellList cells = CellList(NULL, 0, 0)
        cdef Cell cell
        claim(self)
        try:
            if self.planner is not None:
                self.planner.cells.list_seen(&cells)
            return [(cell.x, cell.y) for cell in cells.items[:cells.count]]
        finally:
            release(cells.items)
            atomic_store(&self.busy, 0)

    cdef Path run(self, int64_t budget):
        claim(self)
        try:
            try:
                self.step_once(self.grid, budget)
            except MapChanged:  # finish on a copy, since the callbacks may never leave the map alone
                self.step_once(snapshot_of(self.grid), UNLIMITED)
                self.result_version = self.grid.version
            return self.result
        finally:
            atomic_store(&self.busy, 0)

    cdef int step_once(self, Store grid, int64_t budget) except -1:
        cdef PlannerPool pool = grid.begin_search(self.size, False)
        try:
            if self.result is not None and self.result_version == pool.clearance.version:
                return 0
            if self.result is not None or self.planner is None or pool is not self.pool:
                start_afresh(self, grid, pool)
            if self.planner.cells.advance(budget):
                self.result, self.result_version = path_from(&self.planner.cells.route), pool.clearance.version
        except BaseException:
            if self.planner is not None:  # it stopped in the middle of a node
                self.pool.give(self.planner)
                self.planner = None
            raise
        finally:
            end_read(grid)
        return 0


cdef int claim(PathSearch search) except -1:
    if atomic_swap(&search.busy, 1):
        raise StateError("This search is in the middle of a step, in a callback or another thread.")
    return 0


cdef int start_afresh(PathSearch request, Store grid, PlannerPool pool) except -1:
    cdef Callbacks callbacks
    cdef Cell target
    if request.planner is not None:
        request.pool.give(request.planner)
    request.result = request.planner = None
    request.pool, request.planner = pool, pool.take()
    cdef CellPlanner search = request.planner.cells
    search.targets.count = 0
    for item in request.targets:
        target = unpack(item)
        add_cell(&search.targets, target.x, target.y)
    if request.extras:
        load_extras(search, request.extras)
    if request.can_step is not None or request.step_cost is not None:
        callbacks = Callbacks.__new__(Callbacks)
        callbacks.grid, callbacks.can_step, callbacks.step_cost = grid, request.can_step, request.step_cost
        callbacks.prices = request.step_cost is not None
        search.astar.rule = callbacks
    return search.begin(&request.query)
