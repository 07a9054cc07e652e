"""CellPlanner: decides what a cell query's goals really are, picks the algorithm, and hands over the route."""

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY

from pathfind.core._memory cimport release
from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, START_BLOCKED, UNREACHABLE, route_free
from pathfind.core._queue cimport queue_free
from pathfind.grid.search._abstract_search cimport blocks_pay
from pathfind.grid.search._astar cimport extra_at, mostly_irregular
from pathfind.grid.search._bidirectional cimport has_shortcuts
from pathfind.grid.search._dead_ends cimport NEAR
from pathfind.grid.search._heuristic cimport GOAL_ANCHORS, TIGHTEST, ZERO
from pathfind.grid.search._jps cimport new_jump_point_search
from pathfind.grid.search._landmarks cimport CHEAPER, DEARER
from pathfind.grid.search._state cimport BETTER, reverse_links, set_heuristic
from pathfind.grid.search._straighten cimport straighten_route
from pathfind.grid.storage._clearance cimport is_large
from pathfind.grid.storage._nearest cimport squared_distance_to
from pathfind.grid.storage._regions cimport add_cell, keep_nearest, region_of
from pathfind.grid.storage._seams cimport seam_length, touches, wrapped
from pathfind.grid.storage._steps cimport CLEAR, DX, DY, NEVER, direction_of, is_hex, same_cell, steps_apart
from pathfind.grid.storage._terrain cimport is_open, used_cells

cdef enum:
    CELLS_PER_JUMP_POINT = 16  # with more jump points than this, plain A* is faster
    HEXAGONS_PER_JUMP_POINT = 7  # fewer, since A* does not prune on hexagons
    MANY_SHORTCUTS = 256  # links that leave A* no useful heuristic
    CELLS_PER_SHORTCUT = 80  # with more of them, each jump point has too many successors
    ENCLOSED_REACH = 8  # cells round the destination that are tried one by one, if the goals are enclosed
    EXTRA_REACH = 4  # and if extra costs may block cells
    FRESH_STARTS = 2  # after so many edits, a sliced search goes on regardless, so that it ends

cdef double MOST_COARSE_LOSS = 0.013  # beyond the slack; a coarse route bounds the search too loosely on rougher ground


cdef CellPlanner new_cell_planner(Terrain terrain, Terrain source, Size size, Regions regions):
    cdef CellPlanner planner = CellPlanner.__new__(CellPlanner)
    planner.terrain, planner.source, planner.size, planner.regions = terrain, source, size, regions
    planner.astar = AStar.__new__(AStar)
    planner.astar.terrain = terrain
    planner.jps = new_jump_point_search(terrain)
    planner.dead_ends = planner.astar.dead_ends = planner.jps.dead_ends = DeadEnds.__new__(DeadEnds)
    planner.dead_ends.regions = regions
    planner.bidirectional = BidirectionalSearch.__new__(BidirectionalSearch)
    planner.bidirectional.terrain, planner.bidirectional.scratch = terrain, planner.astar
    planner.coarse = CoarseSearch.__new__(CoarseSearch)
    planner.coarse.terrain, planner.coarse.scratch = terrain, planner.astar
    planner.bounded = BoundedSearch.__new__(BoundedSearch)
    planner.bounded.terrain, planner.bounded.scratch = terrain, planner.astar
    planner.abstract = AbstractSearch.__new__(AbstractSearch)
    planner.abstract.terrain = source  # a larger body's cells are some of these
    planner.hierarchy = HierarchySearch.__new__(HierarchySearch)
    planner.hierarchy.terrain = terrain
    return planner


@cython.final
cdef class CellPlanner:
    """One thread's scratch. Hold the grid's read lock during each call; the map may change between them."""

    def __dealloc__(self):
        route_free(&self.route)
        queue_free(&self.state.queue)
        release(self.state.goals.items)
        release(self.targets.items)

    cdef int begin(self, const CellQuery* query) except -1 nogil:
        self.query = query[0]
        self.state.expanded = self.state.charged = self.allowed = self.restarts = 0
        self.state.charges_scans = False
        self.state.max_nodes, self.state.slack = query.max_nodes, query.slack
        return choose_goals(self)

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand `budget` nodes; part of a wave may carry over. Returns whether `route` now holds the answer."""
        self.allowed = min(self.allowed + budget, UNLIMITED)
        cdef bint ended
        cdef int64_t stop
        if self.version != self.source.version and (
            self.over or self.restarts < FRESH_STARTS or self.links_version != self.source.links.version
        ):
            self.restarts += 1
            choose_goals(self)
        while not self.over:
            stop = self.allowed - self.state.charged
            if self.algorithm == JPS:
                ended = self.jps.advance(&self.state, self.allowed)
            elif self.algorithm == BIDIRECTIONAL:
                ended = self.bidirectional.advance(&self.state, stop)
            elif self.algorithm == COARSE:
                ended = self.coarse.advance(&self.state, stop)
            elif self.algorithm == BOUNDED:
                ended = self.bounded.advance(&self.state, stop)
            elif self.algorithm == ABSTRACT:
                ended = self.abstract.advance(&self.state, stop)
            else:
                ended = self.astar.advance(&self.state, stop)
            if not ended and self.allowed - self.state.charged < self.query.max_nodes:
                return False
            conclude(self, ended)
        self.route.expanded = self.state.expanded
        return True

    cdef int spread(self, Cell start, double most) except -1 nogil:
        """List in `cells.listed` every cell that can be reached for at most a cost."""
        self.state.start, self.state.goals.count = start, 0
        self.state.expanded = self.state.reopened = 0
        self.state.max_nodes, self.state.slack = UNLIMITED, 0
        set_heuristic(&self.state, self.terrain, ZERO, 1, 1)
        self.astar.reopens, self.astar.tracks_nearest, self.astar.lists_cells = True, False, True
        self.dead_ends.active = False
        self.astar.begin(&self.state, self.astar.rule is not None)
        self.state.best = most / BETTER + 1e-300
        return self.astar.advance(&self.state, UNLIMITED)

    cdef int list_seen(self, CellList* cells) except -1 nogil:
        if not self.state.expanded or self.algorithm == HIERARCHY or self.algorithm == ABSTRACT:
            return 0
        return self.jps.list_seen(cells) if self.algorithm == JPS else self.astar.list_seen(cells)


cdef inline bint can_stand(CellPlanner planner, int x, int y) noexcept nogil:
    return is_open(planner.terrain, x, y) and not (
        planner.astar.extras.count and extra_at(&planner.astar.extras, Cell(x, y)) == INFINITY
        and not same_cell(Cell(x, y), planner.query.start)
    )


cdef inline int finish(CellPlanner planner, Outcome outcome) noexcept nogil:
    planner.route.outcome, planner.over = outcome, True
    return 0


cdef int choose_goals(CellPlanner planner) except -1 nogil:
    cdef SearchState* state = &planner.state
    cdef Cell start = planner.query.start, target
    cdef Py_ssize_t i, kept = 0
    planner.version, planner.links_version = planner.source.version, planner.source.links.version
    planner.route.count = planner.route.link_count = state.goals.count = 0
    planner.route.of_cells, planner.over, planner.failure = True, False, FOUND
    state.start, state.destination = start, planner.query.destination
    if not is_open(planner.terrain, start.x, start.y):
        return finish(planner, START_BLOCKED)
    for i in range(planner.targets.count):
        target = planner.targets.items[i]
        if planner.query.adjacent:
            add_cells_beside(planner, target)
        elif can_stand(planner, target.x, target.y):
            add_cell(&state.goals, target.x, target.y)
    cdef bint blocked = planner.targets.count and not state.goals.count and not planner.query.adjacent
    cdef int region = region_of(planner.regions, start)
    for i in range(state.goals.count):
        state.goals.items[kept] = state.goals.items[i]
        kept += region_of(planner.regions, state.goals.items[i]) == region
    state.goals.count, planner.drops_goals = kept, kept < state.goals.count
    if not kept:
        planner.failure = GOAL_BLOCKED if blocked else UNREACHABLE
        if not planner.query.partial:
            return finish(planner, planner.failure)
        find_nearest_goals(planner, False)
    if suits_hierarchy(planner) and ask_hierarchy(planner):
        return finish(planner, planner.failure)
    return start_search(planner, choose_algorithm(planner))


cdef inline bint suits_hierarchy(CellPlanner planner) noexcept nogil:
    """Only while no route can be cheaper than it was when the map was prepared."""
    return (
        planner.landmarks is not None and planner.landmarks.hierarchy is not None and planner.terrain is planner.source
        and planner.landmarks.version == planner.source.version and not planner.landmarks.change_counts[<int>CHEAPER]
        and not planner.source.links.leaving.count and planner.state.goals.count == 1
        and planner.query.metric == TIGHTEST and planner.query.max_nodes >= UNLIMITED and planner.astar.rule is None
    )


cdef bint ask_hierarchy(CellPlanner planner) except -1 nogil:
    """Its route is still the cheapest if no edit or extra cost has made that route dearer."""
    cdef Route* route = &planner.route
    cdef SearchState* state = &planner.state
    if not planner.hierarchy.find(planner.landmarks.hierarchy, state.start, state.goals.items[0], route):
        return False
    if planner.landmarks.change_counts[<int>DEARER] or planner.astar.extras.count:
        if planner.astar.cost_of(route) > route.cost * (1 + route.count * DBL_EPSILON):
            return False
    planner.algorithm = HIERARCHY
    state.expanded += planner.hierarchy.visit_count
    return True


cdef int add_cells_beside(CellPlanner planner, Cell target) except -1 nogil:
    """The places from which some cell of the mover could step onto the target, were it open."""
    cdef int width = planner.size.width, height = planner.size.height, x, y, direction
    cdef Cell start = planner.query.start, hand
    if start.x <= target.x < start.x + width and start.y <= target.y < start.y + height:
        return add_cell(&planner.state.goals, start.x, start.y)
    if planner.terrain.wrap:
        for direction in range(8):
            hand = wrapped(planner.terrain, target.x - DX[direction], target.y - DY[direction])
            if can_stand(planner, hand.x, hand.y) and touches(planner.terrain, hand, direction):
                add_cell(&planner.state.goals, hand.x, hand.y)
        return 0
    for y in range(target.y - height, target.y + 2):
        x = target.x - width
        while x <= target.x + 1:
            hand = Cell(min(max(target.x, x), x + width - 1), min(max(target.y, y), y + height - 1))
            direction = direction_of(target.x - hand.x, target.y - hand.y)
            if can_stand(planner, x, y) and planner.source.can_touch(hand, direction):
                add_cell(&planner.state.goals, x, y)
            x += width + 1 if target.y - height < y <= target.y else 1
    return 0


cdef int find_nearest_goals(CellPlanner planner, bint enclosed) except -1 nogil:
    """Make the region's cells that are nearest to the destination the goals."""
    cdef SearchState* state = &planner.state
    cdef double least = INFINITY, gap
    cdef int x, y, around = ENCLOSED_REACH if enclosed else EXTRA_REACH
    cdef int region = region_of(planner.regions, state.start)
    state.goals.count = 0
    if planner.terrain.wrap:
        around = max(planner.terrain.width, planner.terrain.height)
    if planner.astar.extras.count or enclosed or planner.terrain.wrap:  # regions know nothing of these
        for y in range(<int>state.destination.y - around, <int>state.destination.y + around + 1):
            for x in range(<int>state.destination.x - around, <int>state.destination.x + around + 1):
                if can_stand(planner, x, y) and region_of(planner.regions, Cell(x, y)) == region and not (
                    enclosed and planner.astar.was_seen(Cell(x, y))
                ):
                    gap = squared_distance_to(planner.terrain, &state.destination, x, y)
                    keep_nearest(&state.goals, &least, gap, x, y)
        if least <= around * around or (planner.terrain.wrap and state.goals.count):
            return 0
    return planner.regions.nearest(region, &state.destination, &state.goals)


cdef inline Algorithm choose_algorithm(CellPlanner planner) noexcept nogil:
    if planner.query.metric != TIGHTEST or planner.astar.rule is not None:
        return ASTAR
    if planner.query.partial and planner.query.max_nodes < UNLIMITED:  # no other can say which place was the nearest
        return ASTAR
    cdef bint jumps = planner.state.goals.count <= GOAL_ANCHORS and (
        suits_jps(planner.source) if is_short(planner) else suits_jps(planner.terrain)
    )
    cdef Py_ssize_t many = max(MANY_SHORTCUTS, planner.terrain.open_count // CELLS_PER_SHORTCUT if jumps else 0)
    cdef Py_ssize_t links = planner.terrain.links.leaving.count - planner.terrain.seam_link_count
    if links >= many and has_shortcuts(planner.terrain, many):
        return BIDIRECTIONAL
    return JPS if jumps else ASTAR


cdef bint is_short(CellPlanner planner) noexcept nogil:
    """Whether a query may be searching only a part of its clearance map: see `_short_queries`."""
    return is_large(planner.source) and steps_apart(CLEAR, planner.state.start, planner.state.goals.items[0]) <= NEAR


cdef bint suits_jps(Terrain terrain) noexcept nogil:
    cdef int spacing = HEXAGONS_PER_JUMP_POINT if is_hex(terrain.tiling) else CELLS_PER_JUMP_POINT
    return (
        (terrain.tiling == NEVER or 1 <= terrain.diagonal_cost <= 2)
        and terrain.jump_point_count * spacing <= used_cells(terrain) + 512
    )


cdef inline Py_ssize_t graph_allowance(CellPlanner planner) noexcept nogil:
    """Of 32 bytes a cell, the map takes 14, and A* 13 if it was ever needed."""
    cdef int per_cell = 16 if planner.astar.visits == NULL else 4
    if planner.landmarks is not None:
        per_cell = 48 if planner.landmarks.hierarchy is None else 32
    return (1 << 20) + planner.terrain.costs.shape[0] * per_cell


cdef inline bint may_skip_dead_ends(CellPlanner planner) noexcept nogil:
    """Not if the query has rules of its own, may have to end anywhere, or may go on through edits."""
    return (
        planner.state.goals.count == 1 and planner.query.metric == TIGHTEST and planner.astar.rule is None
        and (planner.algorithm == JPS or not planner.astar.extras.count)
        and not (planner.query.partial and planner.query.max_nodes < UNLIMITED) and planner.restarts < FRESH_STARTS
    )


cdef int start_search(CellPlanner planner, Algorithm algorithm) except -1 nogil:
    cdef SearchState* state = &planner.state
    cdef Metric metric = planner.query.metric
    planner.route.count = planner.route.link_count = state.reopened = 0
    planner.algorithm, state.best = algorithm, INFINITY
    if algorithm == BIDIRECTIONAL:
        return planner.bidirectional.begin(state)
    if algorithm == ASTAR and planner.failure == FOUND and (
        planner.astar.extras.count or planner.terrain.passage_count
    ):
        if planner.astar.goals_are_enclosed(state):
            planner.failure = UNREACHABLE
            if not planner.query.partial:
                return finish(planner, UNREACHABLE)
            find_nearest_goals(planner, True)
    cdef bint priced = planner.astar.rule is not None and planner.astar.rule.prices
    cdef bint is_bound = set_heuristic(
        state, planner.terrain, ZERO if priced and metric == TIGHTEST else metric,
        1 if priced else planner.terrain.least_cost,
        planner.jps.graph.diagonal if algorithm == JPS else planner.terrain.diagonal_cost,
    )
    if metric == TIGHTEST and not priced and planner.landmarks is not None:
        if planner.landmarks.version == planner.source.version:
            planner.landmarks.strengthen(&state.heuristic, planner.terrain, &state.goals)
    planner.dead_ends.active = False
    if may_skip_dead_ends(planner):
        planner.dead_ends.aim(state.start, state.goals.items[0])
    if algorithm == JPS:
        return planner.jps.begin(state, graph_allowance(planner))
    planner.astar.reopens = is_bound and not priced
    planner.astar.lists_cells = False
    planner.astar.tracks_nearest = planner.query.partial and (  # otherwise regions promise that it will arrive
        planner.query.max_nodes < UNLIMITED or planner.astar.rule is not None or planner.astar.extras.count
        or planner.terrain.passage_count or planner.terrain.links.leaving.count
    )
    if suits_coarse(planner):
        planner.algorithm = COARSE
        return planner.coarse.begin(state)
    if suits_abstract(planner):
        planner.algorithm = ABSTRACT
        return planner.abstract.begin(state)
    return begin_astar(planner)


cdef int begin_astar(CellPlanner planner) except -1 nogil:
    planner.algorithm, planner.state.reopened = ASTAR, 0
    return planner.astar.begin(&planner.state, planner.query.metric != TIGHTEST or planner.astar.rule is not None)


cdef inline bint may_search_twice(CellPlanner planner) noexcept nogil:
    """Whether a quick search may come first, to guide the exact one."""
    return (
        planner.state.heuristic.simple and planner.query.metric == TIGHTEST and planner.query.max_nodes >= UNLIMITED
        and planner.astar.rule is None
    )


cdef inline bint suits_abstract(CellPlanner planner) noexcept nogil:
    return (
        may_search_twice(planner) and planner.state.heuristic.table == NULL and not planner.source.links.leaving.count
        and blocks_pay(planner.source, &planner.state)
    )


cdef inline bint suits_coarse(CellPlanner planner) noexcept nogil:
    return (
        may_search_twice(planner) and planner.state.heuristic.table != NULL and mostly_irregular(planner.terrain)
        and not planner.astar.extras.count and planner.landmarks.coarse_loss <= MOST_COARSE_LOSS + planner.query.slack
    )


cdef int follow_coarse(CellPlanner planner) except -1 nogil:
    """Try to beat the coarse search's route, or start A* if it found none."""
    if planner.state.best == INFINITY:
        return begin_astar(planner)
    planner.algorithm = BOUNDED
    planner.coarse.trace(&planner.state, &planner.route)
    return planner.bounded.begin(&planner.state, &planner.route)


cdef int conclude(CellPlanner planner, bint ended) except -1 nogil:
    """Turn a search that ran dry or hit its limit into a route, or start the one that must follow it."""
    cdef Route* route = &planner.route
    cdef bint arrived = ended and planner.state.best < INFINITY, outdated = planner.version != planner.source.version
    cdef Outcome outcome = planner.failure
    cdef Py_ssize_t i
    if planner.algorithm == COARSE:
        return follow_coarse(planner)
    if planner.algorithm == ABSTRACT:
        return begin_astar(planner)
    if outdated and ended and not arrived:
        return choose_goals(planner)
    if not ended:
        outcome = LIMIT
    elif not arrived and outcome == FOUND:
        outcome = UNREACHABLE
    if not arrived and not planner.query.partial:
        return finish(planner, outcome)
    if planner.algorithm == ASTAR:
        planner.astar.trace(route)
    elif not arrived:
        return start_search(planner, ASTAR)
    elif planner.algorithm == BOUNDED:
        planner.bounded.trace(&planner.state, route)
    elif planner.algorithm == JPS:
        planner.jps.trace(&planner.state, route)
    else:
        planner.bidirectional.trace(&planner.state, route)
    if planner.algorithm != ASTAR and planner.astar.extras.count:
        # Extra costs only add cost, so a best route that meets none is still the best.
        for i in range(1, route.count):
            if extra_at(&planner.astar.extras, (<Cell*>route.items)[i]):
                return start_search(planner, ASTAR)
    if planner.algorithm != JPS:
        straighten_route(planner.astar, route)
    reverse_links(route)
    cdef double cost
    if outdated or not ended or planner.query.slack or (  # the route may then differ from what the search paid
        planner.algorithm == JPS and planner.jps.graph.diagonal != planner.terrain.diagonal_cost
    ):
        cost = planner.astar.cost_of(route)
        if cost == INFINITY or (outdated and outcome != FOUND and ended):
            return choose_goals(planner)
        if planner.astar.rule is None or not planner.astar.rule.prices:
            route.cost = cost
    if planner.terrain.wrap:
        route.length += seam_length(planner.terrain, route)
    planner.version = planner.source.version
    return finish(planner, outcome)
