"""Routes: each walker's way to its goal, and the small distance tables by which it strays from that.

A walker keeps only a route. When the step generator needs more, a table is made that leads to a cell a little way
along the route, and is dropped at the end of the instant. So neither time nor memory depends on the size of the
map, or on how many goals there are. Guiding by routes, and the toll on going against them in narrow places,
follow Chen, Harabor, Li and Stuckey (2024).
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport abs
from libc.string cimport memset

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.grid.joint._distances cimport add_source, begin_table, exit_weight, free_table, label_of, settle
from pathfind.grid.joint._graph cimport Edges, cell_of, edge_between, exits_of, index_of, is_on_map, next_edge
from pathfind.grid.joint._occupancy cimport flow_index, is_narrow, is_walled_off, toll
from pathfind.grid.joint._pibt cimport add_unit
from pathfind.grid.joint._timetable cimport write_route
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NO_STEP, direction_of, same_cell, steps_apart
from pathfind.grid.storage._terrain cimport inside

cdef enum:
    LOOK_AHEAD = 8  # steps to the cell that a table leads to; more if that is in a corridor
    HORIZON = 96  # steps of a route that count as traffic
    REVIEW_STEPS = 16
    WORTH_A_CHANGE = 2  # the weight that another way must save
    NODES_PER_STEP = 32  # the most that a table may search, for each step that it spans


@cython.final
cdef class Routes(Guide):
    def __cinit__(self, Py_ssize_t cells):
        self.traffic.flows = self.flows = <uint16_t*>allocate_zeroed(4 * cells, sizeof(uint16_t))
        if self.flows == NULL:
            out_of_memory()

    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(self.route_capacity):
            release(self.routes[i].items)
        for i in range(self.pool_size):
            free_table(self.pool[i])
            release(self.pool[i])
        release(self.routes)
        release(self.pool)
        release(self.flows)
        release(self.draft)
        release(self.borrowers.items)
        release(self.scratch.items)

    cdef int make_room(self, Py_ssize_t count) except -1:
        cdef Py_ssize_t had = self.route_capacity
        reserve(&self.routes, &self.route_capacity, count + 1, sizeof(Route))
        memset(self.routes + had, 0, (self.route_capacity - had) * sizeof(Route))
        return 0

    cdef int stand(self, int32_t unit, int32_t cell) except -1:
        """Give a unit a route of one cell."""
        cdef Route* route = self.routes + unit
        cut(self, route, -1, 1)
        route.items[0] = Waypoint(cell, NO_STEP, False)
        route.in_traffic, route.changed, route.review_in = False, False, 0
        return 0

    cdef int load(self, int32_t unit, int32_t cell, Path path, Py_ssize_t first, bint in_traffic) except -1:
        """Give a unit in a cell the route that goes on from there to `path[first:]`."""
        cdef Route* route = self.routes + unit
        cdef const Cell* cells = <Cell*>path.route.items
        cdef Py_ssize_t last = path.route.count - 1, i
        cdef Cell before = cell_of(&self.graph, cell)
        cdef int dx, dy
        cut(self, route, -1, last - first + 2)
        route.items[route.left] = Waypoint(cell, NO_STEP, False)
        for i in range(first, last + 1):
            dx, dy, before = cells[i].x - before.x, cells[i].y - before.y, cells[i]
            route.items[last - i] = Waypoint(
                index_of(&self.graph, before), direction_of(dx, dy) if max(abs(dx), abs(dy)) <= 1 else BY_LINK, False
            )
        for i in path.route.links[:path.route.link_count]:
            if i >= first and route.items[last - i].direction != NO_STEP:
                route.items[last - i].direction = BY_LINK
        route.in_traffic, route.changed, route.review_in = in_traffic, False, 0
        count_ahead(self, route)
        return 0

    cdef void advance(self, int32_t unit) noexcept:
        cdef Route* route = self.routes + unit
        route.left -= 1
        route.review_in = max(route.review_in - 1, 0)
        uncount(self, route, route.left)
        if route.left >= HORIZON:
            count(self, route, route.left - HORIZON)

    cdef int divert(self, int32_t unit, Table* table, int32_t cell) except -1:
        """Make a cell the next of a unit's route, and go on from there by its table."""
        cdef Route* route = self.routes + unit
        cdef int32_t here = route.items[route.left].cell
        settle(table, &self.graph, cell)
        reserve(&self.draft, &self.draft_capacity, 2, sizeof(Waypoint))
        self.draft[0] = Waypoint(here, NO_STEP, False)
        self.draft[1] = Waypoint(cell, edge_between(&self.graph, here, cell).direction, False)
        return descend(self, route, table, 2)

    cdef int review(self, int32_t unit) except -1:
        """If a route goes against the traffic, look for a better way to its horizon. Returns whether it changed."""
        cdef Route* route = self.routes + unit
        cdef int32_t anchor = max(route.left - HORIZON, 0), i
        cdef float tolls = 0
        route.review_in = REVIEW_STEPS
        self.traffic.viewer = unit
        for i in range(anchor, route.left):
            if is_narrow(&self.graph, route.items[i].cell):
                tolls += toll(&self.traffic, &self.graph, route.items[i].cell, route.items[i].direction)
        if tolls <= WORTH_A_CHANGE:
            return False
        cdef Table* table = borrow(self, unit)
        if fill(self, route, table, anchor) != route.left:
            return False
        cdef int32_t here = route.items[route.left].cell
        cdef float known = label_of(table, here)
        if settle(table, &self.graph, here) >= known - WORTH_A_CHANGE:
            return False
        reserve(&self.draft, &self.draft_capacity, 1, sizeof(Waypoint))
        self.draft[0] = Waypoint(here, NO_STEP, False)
        descend(self, route, table, 1)
        return True

    cdef Table* table_of(self, int32_t unit) except NULL nogil:
        """If the way ahead is shut and there is none round, the table leads up to where it is shut."""
        cdef Route* route = self.routes + unit
        cdef Table* table = borrow(self, unit)
        cdef int32_t anchor = max(route.left - LOOK_AHEAD, 0), open_to = route.left
        while anchor and not suits_as_anchor(self, route, table, route.items[anchor].cell):
            anchor -= 1
        if fill(self, route, table, anchor) != route.left:
            if settle(table, &self.graph, route.items[route.left].cell) == INFINITY:
                while open_to > anchor and weight_into(self, route, table, open_to - 1) < INFINITY:
                    open_to -= 1
                self.nodes += table.nodes
                fill(self, route, table, open_to)
        return table

    cdef void take_back(self, Table** tables) noexcept:
        cdef Py_ssize_t i
        for i in range(self.borrowers.count):
            tables[self.borrowers.items[i]] = NULL
            self.nodes += self.pool[i].nodes
        self.borrowers.count = 0

    cdef int write_path(self, int32_t unit, Terrain terrain, Path path) except -1:
        cdef Route* route = self.routes + unit
        cdef Py_ssize_t i
        self.scratch.count = 0
        for i in reversed(range(route.count)):
            add_unit(&self.scratch, route.items[i].cell)
        write_route(terrain, &self.graph, self.scratch.items, route.count, &path.route)
        route.changed = False
        return 0

    cdef dict save(self, int32_t unit):
        cdef Route* route = self.routes + unit
        cdef Waypoint each
        return {
            "waypoints": [(each.cell, each.direction, each.counted) for each in route.items[:route.count]],
            "left": route.left, "review_in": route.review_in, "in_traffic": route.in_traffic,
        }

    cdef int restore(self, int32_t unit, dict saved) except -1:
        cdef Route* route = self.routes + unit
        cdef Py_ssize_t i
        cdef Waypoint* each
        if not saved["left"] < len(saved["waypoints"]):
            raise ValueError("a walker is beyond the end of its route")
        cut(self, route, -1, len(saved["waypoints"]))
        memset(route.items, 0, route.count * sizeof(Waypoint))
        route.left, route.review_in, route.in_traffic = saved["left"], saved["review_in"], saved["in_traffic"]
        for i in reversed(range(route.count)):
            each = route.items + i
            each.cell, each.direction, counted = saved["waypoints"][i]
            if not (
                is_on_map(&self.graph, each.cell)
                and (i >= route.left or each.direction == BY_LINK or each.cell == each[1].cell + (
                    self.graph.offsets[each.direction] if each.direction < NO_STEP else 0
                ))
            ):
                raise ValueError("a walker's route is broken")
            if counted and i < route.left:
                each.counted = True
                self.flows[flow_index(each[1].cell, each.direction)] += 1
        return 0


cdef Path straight_way(Terrain terrain, Cell start, Cell end):
    """The cells after `start`, walls or not."""
    cdef Cell step
    cdef int d, left
    cells = []
    while not same_cell(start, end):
        left = steps_apart(terrain.tiling, start, end)
        for d in range(8):
            step = Cell(start.x + DX[d], start.y + DY[d])
            if (
                inside(terrain, step.x, step.y) and steps_apart(terrain.tiling, start, step) == 1
                and steps_apart(terrain.tiling, step, end) < left
            ):
                break
        start = step
        cells.append((step.x, step.y))
    return Path(cells, of_cells=True)


cdef inline void count(Routes routes, Route* route, Py_ssize_t i) noexcept:
    """Count the edge into a waypoint as traffic, if it leaves a narrow cell."""
    cdef Waypoint* each = route.items + i
    if route.in_traffic and not each.counted and each.direction < NO_STEP and is_narrow(&routes.graph, each[1].cell):
        each.counted = True
        routes.flows[flow_index(each[1].cell, each.direction)] += 1


cdef inline void uncount(Routes routes, Route* route, Py_ssize_t i) noexcept:
    cdef Waypoint* each = route.items + i
    if each.counted:
        each.counted = False
        routes.flows[flow_index(each[1].cell, each.direction)] -= 1


cdef void count_ahead(Routes routes, Route* route) noexcept:
    cdef Py_ssize_t i
    for i in range(max(route.left - HORIZON, 0), route.left):
        count(routes, route, i)


cdef int cut(Routes routes, Route* route, Py_ssize_t anchor, Py_ssize_t count) except -1:
    """Drop what leads up to a waypoint, or everything for -1, and make the route `count` long."""
    cdef Py_ssize_t i
    reserve(&route.items, &route.capacity, count, sizeof(Waypoint))
    for i in range(max(anchor, 0), route.left):
        uncount(routes, route, i)
    route.count, route.left = count, <int32_t>count - 1
    return 0


cdef Table* borrow(Routes routes, int32_t unit) except NULL nogil:
    if routes.borrowers.count == routes.pool_size:
        reserve(&routes.pool, &routes.pool_capacity, routes.pool_size + 1, sizeof(Table*))
        routes.pool[routes.pool_size] = <Table*>allocate_zeroed(1, sizeof(Table))
        if routes.pool[routes.pool_size] == NULL:
            out_of_memory()
        routes.pool_size += 1
    cdef Table* table = routes.pool[routes.borrowers.count]
    add_unit(&routes.borrowers, unit)
    table.traffic = routes.traffic
    table.traffic.viewer = unit
    return table


cdef inline bint suits_as_anchor(Routes routes, const Route* route, const Table* table, int32_t cell) noexcept nogil:
    """The swap rule must see to the end of a corridor. A route that has been diverted may come by a cell twice."""
    return not (
        is_narrow(&routes.graph, cell) or is_walled_off(&table.traffic, cell) or cell == route.items[route.left].cell
    )


cdef inline float weight_into(Routes routes, const Route* route, const Table* table, int32_t i) noexcept nogil:
    """The weight of the edge into a waypoint, or infinity if that is shut. The last may be held, to be touched."""
    if route.items[i].direction == NO_STEP:
        return 0
    cdef Edges edge = edge_between(&routes.graph, route.items[i + 1].cell, route.items[i].cell)
    if edge.direction == NO_STEP or (i != route.anchor and is_walled_off(&table.traffic, edge.cell)):
        return INFINITY
    return exit_weight(table, &routes.graph, &edge)


cdef int32_t fill(Routes routes, Route* route, Table* table, int32_t anchor) except -1 nogil:
    """Begin a table that leads to a waypoint, with the route as a first guess. Returns how far back that goes."""
    cdef float distance = 0
    cdef int32_t i = anchor
    route.anchor = anchor
    begin_table(table, &routes.graph, route.items[route.left].cell, NODES_PER_STEP * (route.left - anchor + 8))
    add_source(table, &routes.graph, route.items[anchor].cell, 0)
    while i < route.left:
        distance += weight_into(routes, route, table, i)
        if distance == INFINITY or is_walled_off(&table.traffic, route.items[i + 1].cell):
            break
        i += 1
        add_source(table, &routes.graph, route.items[i].cell, distance)
    return i


cdef int descend(Routes routes, Route* route, Table* table, Py_ssize_t length) except -1:
    """Extend the draft down a table to the anchor or the end, and put it in place of the route up to there."""
    cdef Waypoint last = routes.draft[length - 1], best
    cdef float distance = label_of(table, last.cell), least, label, weight
    cdef Edges edges
    cdef Py_ssize_t i
    while distance and last.cell != route.items[0].cell:
        edges, least = exits_of(&routes.graph, last.cell), INFINITY
        while next_edge(&routes.graph, &edges):
            label = label_of(table, edges.cell)
            if label < distance:
                weight = label + exit_weight(table, &routes.graph, &edges)
                if weight < least or (weight == least and edges.direction == last.direction):
                    best, least = Waypoint(edges.cell, edges.direction, False), weight
        if least == INFINITY:  # rounding has levelled the table: jump, which is refused, and so planned again
            best = Waypoint(route.items[route.anchor].cell, BY_LINK, False)
        reserve(&routes.draft, &routes.draft_capacity, length + 1, sizeof(Waypoint))
        routes.draft[length] = last = best
        distance, length = label_of(table, last.cell), length + 1
    cdef int32_t anchor = 0 if last.cell == route.items[0].cell else route.anchor
    cut(routes, route, anchor, anchor + length)
    for i in range(length):
        route.items[route.left - i] = routes.draft[i]
    route.changed = True
    count_ahead(routes, route)
    return 0
