"""Search: decides what a cell query's goals really are, picks the algorithm, and hands over the route."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport release
from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, START_BLOCKED, UNREACHABLE, route_free
from pathfind.core._queue cimport queue_free
from pathfind.grid._aim cimport squared_gap
from pathfind.grid._cell_search cimport toll_at
from pathfind.grid._estimate cimport GOAL_ANCHORS, TIGHTEST, ZERO
from pathfind.grid._jump_search cimport new_jump_search
from pathfind.grid._quest cimport BETTER, aim_estimate
from pathfind.grid._regions cimport add_cell, keep_nearest, region_of
from pathfind.grid._steps cimport NEVER, direction_of, is_hex, same_cell
from pathfind.grid._straighten cimport straighten_route
from pathfind.grid._terrain cimport is_open

cdef enum:
    CELLS_PER_TURN = 16  # with more turning points than this, jumps are too short to pay
    FRESH_STARTS = 2  # after so many edits, a sliced search goes on regardless, so that it ends


cdef Search new_search(Terrain terrain, Terrain source, int size, Regions regions):
    cdef Search search = Search.__new__(Search)
    search.terrain, search.source, search.size, search.regions = terrain, source, size, regions
    search.cells = CellSearch.__new__(CellSearch)
    search.cells.terrain = terrain
    search.jumps = new_jump_search(terrain)
    return search


@cython.final
cdef class Search:
    """One thread's scratch. Hold the grid's read lock during each call; the map may change between them."""

    def __dealloc__(self):
        route_free(&self.route)
        queue_free(&self.quest.queue)
        release(self.quest.goals.items)
        release(self.targets.items)

    cdef int begin(self, const Query* query) except -1 nogil:
        self.query = query[0]
        self.quest.expanded = self.allowed = self.restarts = 0
        self.quest.max_nodes = query.max_nodes
        return plan(self)

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand `budget` nodes; part of a wave may carry over. Returns whether `route` now holds the answer."""
        self.allowed = min(self.allowed + budget, UNLIMITED)
        cdef bint ended
        if self.version != self.source.version and (
            self.over or self.restarts < FRESH_STARTS or self.links_version != self.source.links.version
        ):
            self.restarts += 1
            plan(self)
        while not self.over:
            if self.jumping:
                ended = self.jumps.advance(&self.quest, self.allowed)
            else:
                ended = self.cells.advance(&self.quest, self.allowed)
            if not ended and self.allowed < self.query.max_nodes:
                return False
            conclude(self, ended)
        self.route.expanded = self.quest.expanded
        return True

    cdef int spread(self, Cell start, double most) except -1 nogil:
        """List in `cells.listed` every cell that can be reached for at most a cost."""
        self.quest.start, self.quest.goals.count = start, 0
        self.quest.expanded = self.quest.reopened = 0
        self.quest.max_nodes = UNLIMITED
        aim_estimate(&self.quest, self.terrain, ZERO, 1, 1)
        self.cells.reopens, self.cells.tracks_nearest, self.cells.lists_cells = True, False, True
        self.cells.begin(&self.quest, self.cells.rule is not None)
        self.quest.best = most / BETTER + 1e-300
        return self.cells.advance(&self.quest, UNLIMITED)

    cdef int list_seen(self, CellList* cells) except -1 nogil:
        if not self.quest.expanded:
            return 0
        return self.jumps.list_seen(cells) if self.jumping else self.cells.list_seen(cells)


cdef inline bint can_stand(Search search, int x, int y) noexcept nogil:
    return is_open(search.terrain, x, y) and not (
        search.cells.tolls.count and toll_at(&search.cells.tolls, Cell(x, y)) == INFINITY
        and not same_cell(Cell(x, y), search.query.start)
    )


cdef inline int settle(Search search, Outcome outcome) noexcept nogil:
    search.route.outcome, search.over = outcome, True
    return 0


cdef int plan(Search search) except -1 nogil:
    cdef Quest* quest = &search.quest
    cdef Cell start = search.query.start, target
    cdef Py_ssize_t i, kept = 0
    search.version, search.links_version = search.source.version, search.source.links.version
    search.route.count = search.route.jump_count = quest.goals.count = 0
    search.route.of_cells, search.over, search.failure = True, False, FOUND
    quest.start, quest.aim = start, search.query.aim
    if not is_open(search.terrain, start.x, start.y):
        return settle(search, START_BLOCKED)
    for i in range(search.targets.count):
        target = search.targets.items[i]
        if search.query.adjacent:
            add_cells_beside(search, target)
        elif can_stand(search, target.x, target.y):
            add_cell(&quest.goals, target.x, target.y)
    cdef bint blocked = search.targets.count and not quest.goals.count and not search.query.adjacent
    cdef int region = region_of(search.regions, start)
    for i in range(quest.goals.count):
        quest.goals.items[kept] = quest.goals.items[i]
        kept += region_of(search.regions, quest.goals.items[i]) == region
    quest.goals.count = kept
    if not kept:
        search.failure = GOAL_BLOCKED if blocked else UNREACHABLE
        if not search.query.partial:
            return settle(search, search.failure)
        find_stand_ins(search, False)
    return launch(search, can_jump(search))


cdef int add_cells_beside(Search search, Cell target) except -1 nogil:
    """The places from which some cell of the mover could step onto the target, were it open."""
    cdef int last = search.size - 1, x, y, direction
    cdef Cell start = search.query.start, hand
    if start.x <= target.x <= start.x + last and start.y <= target.y <= start.y + last:
        return add_cell(&search.quest.goals, start.x, start.y)
    for y in range(target.y - search.size, target.y + 2):
        x = target.x - search.size
        while x <= target.x + 1:
            hand = Cell(min(max(target.x, x), x + last), min(max(target.y, y), y + last))
            direction = direction_of(target.x - hand.x, target.y - hand.y)
            if can_stand(search, x, y) and search.source.can_touch(hand, direction):
                add_cell(&search.quest.goals, x, y)
            x += search.size + 1 if target.y - search.size < y <= target.y else 1
    return 0


cdef int find_stand_ins(Search search, bint enclosed) except -1 nogil:
    """Make the region's cells that are nearest to the aim the goals."""
    cdef Quest* quest = &search.quest
    cdef double least = INFINITY
    cdef int x, y, around = 8 if enclosed else 4, region = region_of(search.regions, quest.start)
    quest.goals.count = 0
    if search.cells.tolls.count or enclosed:  # regions know nothing of these
        for y in range(<int>quest.aim.y - around, <int>quest.aim.y + around + 1):
            for x in range(<int>quest.aim.x - around, <int>quest.aim.x + around + 1):
                if can_stand(search, x, y) and region_of(search.regions, Cell(x, y)) == region and not (
                    enclosed and search.cells.was_seen(Cell(x, y))
                ):
                    keep_nearest(&quest.goals, &least, squared_gap(search.terrain, &quest.aim, x, y), x, y)
        if least <= around * around:
            return 0
    return search.regions.nearest(region, &quest.aim, &quest.goals)


cdef inline bint can_jump(Search search) noexcept nogil:
    return (
        search.query.heuristic == TIGHTEST and search.cells.rule is None
        and search.quest.goals.count <= GOAL_ANCHORS
        # Jump points are too few and far between to say which place was the nearest seen.
        and not (search.query.partial and search.query.max_nodes < UNLIMITED)
        and jumps_pay(search.terrain)
    )


cdef bint jumps_pay(Terrain terrain) noexcept nogil:
    return (
        not is_hex(terrain.tiling) and (terrain.tiling == NEVER or 1 <= terrain.diagonal_cost <= 2)
        and terrain.turn_count * CELLS_PER_TURN <= terrain.costs.shape[0] + 512
    )


cdef inline Py_ssize_t graph_allowance(Search search) noexcept nogil:
    """Of 32 bytes a cell, the map takes 14, and the cell search 12 if it was ever needed."""
    cdef int per_cell = 16 if search.cells.visits == NULL else 5
    return (1 << 20) + search.terrain.costs.shape[0] * (per_cell if search.landmarks is None else 48)


cdef int launch(Search search, bint jumping) except -1 nogil:
    cdef Quest* quest = &search.quest
    cdef Heuristic heuristic = search.query.heuristic
    search.route.count = search.route.jump_count = quest.reopened = 0
    if not jumping and search.failure == FOUND and (search.cells.tolls.count or search.terrain.gated_count):
        if search.cells.goals_are_enclosed(quest):
            search.failure = UNREACHABLE
            if not search.query.partial:
                return settle(search, UNREACHABLE)
            find_stand_ins(search, True)
    cdef bint priced = search.cells.rule is not None and search.cells.rule.prices
    cdef bint is_bound = aim_estimate(
        quest, search.terrain, ZERO if priced and heuristic == TIGHTEST else heuristic,
        1 if priced else search.terrain.least_cost,
        search.jumps.graph.diagonal if jumping else search.terrain.diagonal_cost,
    )
    if heuristic == TIGHTEST and not priced and search.landmarks is not None:
        if search.landmarks.version == search.source.version:
            search.landmarks.sharpen(&quest.estimate, search.terrain, &quest.goals)
    search.jumping = jumping
    quest.best = INFINITY
    if jumping:
        return search.jumps.begin(quest, graph_allowance(search))
    search.cells.reopens = is_bound and not priced
    search.cells.lists_cells = False
    search.cells.tracks_nearest = search.query.partial and (  # otherwise regions promise that it will arrive
        search.query.max_nodes < UNLIMITED or search.cells.rule is not None or search.cells.tolls.count
        or search.terrain.gated_count or search.terrain.links.leaving.count
    )
    return search.cells.begin(quest, heuristic != TIGHTEST or search.cells.rule is not None)


cdef int conclude(Search search, bint ended) except -1 nogil:
    """Turn a search that ran dry or hit its limit into a route, or launch the one that must follow it."""
    cdef Route* route = &search.route
    cdef bint arrived = ended and search.quest.best < INFINITY, outdated = search.version != search.source.version
    cdef Outcome outcome = search.failure
    cdef Py_ssize_t i
    if outdated and ended and not arrived:
        return plan(search)
    if not ended:
        outcome = LIMIT
    elif not arrived and outcome == FOUND:
        outcome = UNREACHABLE
    if not arrived and not search.query.partial:
        return settle(search, outcome)
    if not search.jumping:
        search.cells.trace(route)
        straighten_route(search.cells, route)
    elif arrived:
        search.jumps.trace(&search.quest, route)
    else:
        return launch(search, False)
    for i in range(route.jump_count >> 1):  # they were found last first
        route.jumps[i], route.jumps[route.jump_count - 1 - i] = route.jumps[route.jump_count - 1 - i], route.jumps[i]
    if search.jumping and search.cells.tolls.count:
        # Tolls only add cost, so a best route that meets none is still the best.
        for i in range(1, route.count):
            if toll_at(&search.cells.tolls, (<Cell*>route.items)[i]):
                return launch(search, False)
    cdef double cost
    if outdated or not ended or (search.jumping and search.jumps.graph.diagonal != search.terrain.diagonal_cost):
        cost = search.cells.cost_of(route)
        if cost == INFINITY or (outdated and outcome != FOUND and ended):
            return plan(search)
        if search.cells.rule is None or not search.cells.rule.prices:
            route.cost = cost
    search.version = search.source.version
    return settle(search, outcome)
