"""PathSearch: the cell queries that leave compiled code part way, for a callback or until the next frame."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._lock cimport atomic_store, atomic_swap, lock_read
from pathfind.core._memory cimport release
from pathfind.core._path cimport Cell, path_from
from pathfind.core._read cimport read_whole
from pathfind.grid.search._astar cimport StepRule
from pathfind.grid.search._cell_planner cimport UNLIMITED, CellPlanner
from pathfind.grid.search._options cimport MOST_NODES, load_extras, read_price
from pathfind.grid.storage._records cimport snapshot_of
from pathfind.grid.storage._regions cimport CellList, add_cell
from pathfind.grid.storage._steps cimport unpack
from pathfind.grid.storage._storage cimport Storage, end_read

from pathfind.core.errors import InvalidTypeError, StateError
from pathfind.grid.search.restarts import MapChanged


@cython.final
cdef class Callbacks(StepRule):
    cdef Storage storage
    cdef object can_step, step_cost

    cdef double price(self, Cell start, Cell end, double cost, bint by_link) except -1 nogil:
        with gil:
            return self.ask((start.x, start.y), (end.x, end.y), cost, by_link)

    cdef double ask(self, tuple start, tuple end, double cost, bint by_link) except -1:
        cdef int64_t version = self.storage.terrain.version
        end_read(self.storage)  # a callback may search or edit this very grid
        try:
            if self.can_step is not None and not self.can_step(start, end):
                cost = INFINITY
            elif self.step_cost is not None and not by_link:
                cost = read_price(self.step_cost(start, end), "What step_cost returns")
        finally:
            lock_read(&self.storage.lock)
        if self.storage.terrain.version != version:
            raise MapChanged
        return cost


cdef PathSearch new_path_search(
    Searches searches, const CellQuery* query, list targets, Size size, list extras, object can_step, object step_cost
):
    for name, callback in (("can_step", can_step), ("step_cost", step_cost)):
        if callback is not None and not callable(callback):
            raise InvalidTypeError(f"{name} must be a function of two cells, not {callback!r}.")
    cdef PathSearch search = PathSearch.__new__(PathSearch, searches)
    search.query, search.targets, search.size, search.extras = query[0], targets, size, extras
    search.can_step, search.step_cost = can_step, step_cost
    return search


@cython.final
cdef class PathSearch:
    """PathSearch()\n--\n
    A `cell_path` query that runs a few nodes at a time. `grid.start_search` makes one.

    An edit between steps starts it afresh. After two such restarts it carries on through edits, so that it
    ends even if the map changes every frame; its path is then walkable, but may not be the cheapest. If a
    callback edits the map, the search ends within that step, on the map as it was just after the edit.
    """

    def __cinit__(self, searches=None):
        if not isinstance(searches, Searches):
            raise InvalidTypeError("Use grid.start_search(start, goal) to make a PathSearch.")
        self.searches, self.targets, self.size = searches, [], Size(1, 1)

    def __del__(self):  # not __dealloc__, by when the collector may have emptied the pool and the planner
        if self.planner is not None:
            self.pool.give(self.planner)
            self.planner = None

    def step(self, nodes=1000):
        """Expand about `nodes` nodes. Returns the Path once it is known, and None until then.

        Nodes go in groups of up to 32, so a step may leave that many of its budget to the next.
        """
        return self.run(read_whole(nodes, "nodes", 1, MOST_NODES))

    @property
    def path(self):
        """The result, or None while the search is under way or the map has changed since it ended."""
        return self.result if self.result_version == self.searches.storage.version else None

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
        """The cells that the search has looked at, for drawing: only jump points, where it uses them."""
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
                self.step_once(self.searches, budget)
            except MapChanged:  # finish on a copy, since the callbacks may never leave the map alone
                self.step_once(Searches(snapshot_of(self.searches.storage)), UNLIMITED)
                self.result_version = self.searches.storage.version
            return self.result
        finally:
            atomic_store(&self.busy, 0)

    cdef int step_once(self, Searches searches, int64_t budget) except -1:
        cdef PlannerPool pool = searches.begin(self.size, False)
        try:
            if self.result is not None and self.result_version == pool.clearance.version:
                return 0
            if self.result is not None or self.planner is None or pool is not self.pool:
                start_afresh(self, searches, pool)
            if self.planner.cells.advance(budget):
                self.result, self.result_version = path_from(&self.planner.cells.route), pool.clearance.version
        except BaseException:
            if self.planner is not None:  # it stopped in the middle of a node
                self.pool.give(self.planner)
                self.planner = None
            raise
        finally:
            end_read(searches.storage)
        return 0


cdef int claim(PathSearch search) except -1:
    if atomic_swap(&search.busy, 1):
        raise StateError("This search is in the middle of a step, in a callback or another thread.")
    return 0


cdef int start_afresh(PathSearch owner, Searches searches, PlannerPool pool) except -1:
    cdef Callbacks callbacks
    cdef Cell target
    if owner.planner is not None:
        owner.pool.give(owner.planner)
    owner.result = owner.planner = None
    owner.pool, owner.planner = pool, pool.take()
    cdef CellPlanner search = owner.planner.cells
    search.targets.count = 0
    for item in owner.targets:
        target = unpack(item)
        add_cell(&search.targets, target.x, target.y)
    if owner.extras:
        load_extras(search, owner.extras)
    if owner.can_step is not None or owner.step_cost is not None:
        callbacks = Callbacks.__new__(Callbacks)
        callbacks.storage = searches.storage
        callbacks.can_step, callbacks.step_cost = owner.can_step, owner.step_cost
        callbacks.prices = owner.step_cost is not None
        search.astar.rule = callbacks
    return search.begin(&owner.query)
