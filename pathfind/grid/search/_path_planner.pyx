"""PathPlanner: turns a query between two points into a cell query, and the cells into a smooth path for a body."""

cimport cython
from libc.math cimport INFINITY, fabs

from pathfind.core._memory cimport release, reserve
from pathfind.core._path cimport (
    FOUND, GOAL_BLOCKED, START_BLOCKED, UNREACHABLE, Outcome, route_add_point, route_free, route_mark_link,
)
from pathfind.core._plane cimport distance, same, squared_distance
from pathfind.geometry._sweep cimport TOUCH, floor_of, is_solid
from pathfind.grid.search._cell_planner cimport CellQuery
from pathfind.grid.search._heuristic cimport TIGHTEST
from pathfind.grid.search._look_ahead cimport look_ahead
from pathfind.grid.sight._line_of_sight cimport body_passes, passages_allow, segment_cost
from pathfind.grid.sight._placement cimport place_goal, place_nearby
from pathfind.grid.smoothing._string_pulling cimport ROUNDING, pull_string
from pathfind.grid.storage._frame cimport SKIN, block_at, block_middle, half_in_cells, to_cells, to_world
from pathfind.grid.storage._nearest cimport Destination
from pathfind.grid.storage._regions cimport add_cell, region_of
from pathfind.grid.storage._rings cimport Rings, next_cell, rings_round
from pathfind.grid.storage._steps cimport EAST, NORTH, SOUTH, WEST
from pathfind.grid.storage._terrain cimport JUMP_POINT, at, is_open, link_cost


@cython.final
cdef class PathPlanner:
    """One thread's scratch for one size of body. Hold the grid's read lock during each call."""

    def __dealloc__(self):
        route_free(&self.route)
        release(self.waypoints)
        release(self.kept)

    cdef int begin(self, const PathQuery* query) except -1 nogil:
        cdef CellQuery cell_query
        cdef Cell target
        cdef Outcome outcome = FOUND
        take_query(self, query)
        if not place_start(self):
            outcome = START_BLOCKED
        elif not self.goal_fits and not query.partial:
            outcome = GOAL_BLOCKED
        self.route.outcome = outcome
        if outcome != FOUND:
            return 0
        if self.goal_fits and same(self.start, self.goal):
            return add_point(self, self.start, False)
        if self.goal_fits and query.smooth and nothing_beats_straight(self):
            add_point(self, self.start, False)
            return add_point(self, self.goal, False)
        choose_end_cells(self, &cell_query.start, &target)
        self.cells.targets.count = 0
        add_cell(&self.cells.targets, target.x, target.y)
        cell_query.destination = destination_at(self, to_cells(&self.frame, query.goal))
        cell_query.max_nodes, cell_query.metric, cell_query.slack = query.max_nodes, TIGHTEST, query.slack
        cell_query.partial, cell_query.adjacent = query.partial, False
        self.searching = True
        return self.cells.begin(&cell_query)

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand at most `budget` nodes. Returns whether `route` now holds the answer."""
        cdef PathQuery query = self.query
        if self.version != self.cells.source.version and not (self.searching and ends_hold(self)):
            self.begin(&query)
        self.version = self.cells.source.version
        if self.searching:
            if not self.cells.advance(budget):
                return False
            self.searching = False
            follow_cells(self)
        return True

    cdef int first_leg(self, const PathQuery* query) except -1 nogil:
        """Put in `route` a good start on the way that can be walked back, found in `query.max_nodes`, or nothing."""
        cdef Cell start, target
        take_query(self, query)
        self.route.outcome, self.reversible = UNREACHABLE, True
        if not (self.goal_fits and fits(self, self.start, self.half)):
            return 0
        choose_end_cells(self, &start, &target)
        if region_of(self.cells.regions, start) != region_of(self.cells.regions, target):
            return 0
        cdef Route* found = &self.cells.route
        look_ahead(self.cells.terrain, start, target, query.max_nodes, found)
        if found.count:
            self.goal = block_middle(self.cells.size, (<Cell*>found.items)[found.count - 1])
        return follow_cells(self)

    cdef bint place(self, Point* point, Point half, double within) noexcept nogil:
        """Move a point to the nearest place where the body fits, even across walls, `within` so many cells."""
        if fits(self, point[0], half):
            return True
        cdef int width = self.cells.terrain.width, height = self.cells.terrain.height
        cdef Point home = Point(min(max(point.x, 0.0), width), min(max(point.y, 0.0), height))
        cdef Cell block = Cell(block_at(self.cells.size.width, home.x), block_at(self.cells.size.height, home.y))
        cdef Rings rings = rings_round(Cell(min(block.x, width - 1), min(block.y, height - 1)), width, height)
        cdef double least = (within + 2 * SKIN) * (within + 2 * SKIN), gap
        cdef double off_map = squared_distance(home, point[0])
        cdef Point best = point[0], spot
        while within > 0 and next_cell(&rings):
            if rings.ring > 2 and (rings.ring - 2) * (rings.ring - 2) + off_map > least:
                break
            if is_open(self.cells.terrain, rings.x, rings.y):
                spot = nearest_spot(self, Cell(rings.x, rings.y), point[0], half)
                gap = squared_distance(spot, point[0])
                if gap < least * (1 - 1e-9):  # so that rounding does not choose between equals
                    best, least = spot, gap
        if same(best, point[0]):
            return False
        point[0] = best
        return True


cdef Cell block_under(Terrain terrain, Size size, Point point) noexcept nogil:
    """The cell at which the search has a body that fits at a point. It can go straight to its middle."""
    cdef Cell cell = Cell(block_at(size.width, point.x), block_at(size.height, point.y))
    cdef int x, y
    if not is_open(terrain, cell.x, cell.y):  # a point on a wall's face; its own row or column comes first
        for y in range(block_at(size.height, point.y + TOUCH), block_at(size.height, point.y - 3 * TOUCH) - 1, -1):
            for x in range(block_at(size.width, point.x + TOUCH), block_at(size.width, point.x - 3 * TOUCH) - 1, -1):
                if is_open(terrain, x, y):
                    return Cell(x, y)
    return cell


cdef inline bint fits(PathPlanner planner, Point point, Point half) noexcept nogil:
    return body_passes(planner.cells.source, point, point, half)


cdef inline void take_query(PathPlanner planner, const PathQuery* query) noexcept nogil:
    planner.query, planner.version = query[0], planner.cells.source.version
    planner.half = half_in_cells(&planner.frame, query.body)
    planner.start, planner.goal = to_cells(&planner.frame, query.start), to_cells(&planner.frame, query.goal)
    planner.searching = planner.reversible = planner.route.of_cells = False
    planner.route.count = planner.route.link_count = planner.route.expanded = 0
    planner.route.cost = planner.route.length = 0
    planner.goal_fits = place_goal(planner.cells.source, &planner.goal, planner.half)


cdef inline bint place_start(PathPlanner planner) noexcept nogil:
    """A start on free ground stays on its side of every wall. One in a wall has no side."""
    cdef Point half = planner.half
    if place_nearby(planner.cells.source, &planner.start, half, planner.query.snap + max(half.x, half.y)):
        return True
    return not fits(planner, planner.start, Point(0, 0)) and planner.place(&planner.start, half, planner.query.snap)


cdef inline int cells_under(PathPlanner planner, Point point, Cell* cells) noexcept nogil:
    """List the cells that an end belongs to: two for a point where walls meet at a corner, or else one."""
    cells[0] = block_under(planner.cells.terrain, planner.cells.size, point)
    cdef int x = floor_of(point.x + 0.5), y = floor_of(point.y + 0.5)
    if is_solid(planner.half) or max(fabs(point.x - x), fabs(point.y - y)) > TOUCH:
        return 1
    cells[1] = Cell(2 * x - 1 - cells[0].x, 2 * y - 1 - cells[0].y)
    return 1 + (
        is_open(planner.cells.terrain, cells[1].x, cells[1].y)
        and not is_open(planner.cells.terrain, cells[0].x, cells[1].y)
        and not is_open(planner.cells.terrain, cells[1].x, cells[0].y)
    )


cdef inline void choose_end_cells(PathPlanner planner, Cell* start, Cell* target) noexcept nogil:
    """Given a choice, take cells of one region, and then the nearest. A goal that does not fit has no cell."""
    cdef Cell starts[2]
    cdef Cell targets[2]
    cdef int start_count = cells_under(planner, planner.start, starts), target_count = 0, i, j
    cdef double least = INFINITY, gap
    targets[0] = Cell(-1, -1)
    if planner.goal_fits:
        target_count = cells_under(planner, planner.goal, targets)
    start[0], target[0] = starts[0], targets[0]
    for i in range(start_count if start_count + target_count > 2 else 0):
        for j in range(target_count):
            gap = squared_distance(Point(starts[i].x, starts[i].y), Point(targets[j].x, targets[j].y))
            if gap < least and (
                region_of(planner.cells.regions, starts[i]) == region_of(planner.cells.regions, targets[j])
            ):
                start[0], target[0], least = starts[i], targets[j], gap


cdef bint ends_hold(PathPlanner planner) noexcept nogil:
    """Whether a search under way still has the right ends after an edit."""
    cdef Point goal = to_cells(&planner.frame, planner.query.goal)
    return (
        fits(planner, planner.start, planner.half)
        and place_goal(planner.cells.source, &goal, planner.half) == planner.goal_fits and same(goal, planner.goal)
    )


cdef inline Point leeway(PathPlanner planner, Point half) noexcept nogil:
    """How far a body may stand from the middle of its block."""
    cdef Size size = planner.cells.size
    return Point(max(0.5 * size.width - max(half.x, SKIN), 0.0), max(0.5 * size.height - max(half.y, SKIN), 0.0))


cdef inline Destination destination_at(PathPlanner planner, Point point) noexcept nogil:
    cdef Point zero = block_middle(planner.cells.size, Cell(0, 0))
    # Beyond this, squared distances lose the precision that tells cells apart.
    cdef double scale = min(1.0, 1e6 / max(point.x, -point.x, point.y, -point.y, 1.0))
    return Destination(point.x * scale - zero.x, point.y * scale - zero.y, True, leeway(planner, planner.half))


cdef Point nearest_spot(PathPlanner planner, Cell cell, Point point, Point half) noexcept nogil:
    """The place nearest to a point in an open block, or on the way from it to the next ones."""
    cdef Point middle = block_middle(planner.cells.size, cell), room = leeway(planner, half)
    cdef double dx = point.x - middle.x, dy = point.y - middle.y
    cdef int steps = planner.cells.terrain.steps[at(planner.cells.terrain, cell.x, cell.y)]
    cdef bint across = steps >> (EAST if dx > 0 else WEST) & 1, down = steps >> (SOUTH if dy > 0 else NORTH) & 1
    cdef Point wide = Point(clamped(point.x, middle.x, 0.5 if across else room.x), clamped(point.y, middle.y, room.y))
    cdef Point tall = Point(clamped(point.x, middle.x, room.x), clamped(point.y, middle.y, 0.5 if down else room.y))
    cdef Point both = Point(wide.x, tall.y)
    if across and down and body_passes(planner.cells.source, middle, both, Point(max(half.x, SKIN), max(half.y, SKIN))):
        return both
    return wide if squared_distance(wide, point) <= squared_distance(tall, point) else tall


cdef inline double clamped(double value, double middle, double leeway) noexcept nogil:
    return min(max(value, middle - leeway), middle + leeway)


cdef double body_segment_cost(void* planner, Point a, Point b) except -1 nogil:
    if not can_go_straight(<PathPlanner>planner, a, b):
        return INFINITY
    return segment_cost((<PathPlanner>planner).cells.source, a, b)


cdef inline bint can_go_straight(PathPlanner planner, Point a, Point b) noexcept nogil:
    return body_passes(planner.cells.source, a, b, planner.half) and (
        not (planner.reversible and planner.cells.source.passage_count)
        or passages_allow(planner.cells.source, b, a, planner.half)
    )


cdef int nothing_beats_straight(PathPlanner planner) except -1 nogil:
    cdef double least = distance(planner.start, planner.goal) * planner.cells.source.least_cost
    if planner.cells.source.links.leaving.count:
        return False
    return body_segment_cost(<void*>planner, planner.start, planner.goal) <= least * (1 + 1e-9)


cdef int add_point(PathPlanner planner, Point point, bint by_link) except -1 nogil:
    """Append a point given in cells. The query's own ends come out exactly as they went in."""
    cdef Route* route = &planner.route
    cdef Point world = to_world(&planner.frame, point), last
    if same(point, to_cells(&planner.frame, planner.query.start)) and not route.count:
        world = planner.query.start
    elif same(point, to_cells(&planner.frame, planner.query.goal)):
        world = planner.query.goal
    if by_link:
        route_mark_link(route, route.count)
    elif route.count:
        last = (<Point*>route.items)[route.count - 1]
        route.length += distance(last, world)
        if planner.cells.source.uneven_count:
            route.cost += segment_cost(planner.cells.source, planner.last, point) * planner.frame.cell_size
        else:  # so that the cost is exactly the length where cells cost 1
            route.cost += distance(last, world) * planner.cells.source.base_cost
    planner.last = point
    return route_add_point(route, world.x, world.y)


cdef int follow_cells(PathPlanner planner) except -1 nogil:
    """Make the search's cells into points, one stretch between links at a time."""
    cdef const Route* found = &planner.cells.route
    cdef const Cell* cells = <const Cell*>found.items
    cdef Py_ssize_t first = 0, stop, link_index
    cdef Point end = planner.goal
    cdef double cost
    planner.route.outcome, planner.route.expanded = found.outcome, found.expanded
    if not found.count:
        return 0
    if found.outcome != FOUND:
        end = nearest_spot(
            planner, cells[found.count - 1], to_cells(&planner.frame, planner.query.goal), planner.half
        )
    for link_index in range(found.link_count + 1):
        stop = found.links[link_index] if link_index < found.link_count else found.count
        if first:
            cost = link_cost(planner.cells.source, cells[first - 1], cells[first])
            planner.route.cost += cost * planner.frame.cell_size
        add_stretch(
            planner, cells + first, stop - first,
            block_middle(planner.cells.size, cells[first]) if first else planner.start,
            block_middle(planner.cells.size, cells[stop - 1]) if stop < found.count else end,
        )
        first = stop
    return 0


cdef inline int32_t add_waypoint(PathPlanner planner, int32_t count, Point point) noexcept nogil:
    cdef const Waypoint* last = planner.waypoints + count - 1
    if distance(last.point, point) <= TOUCH:
        return count
    planner.waypoints[count] = Waypoint(point, last.paid + segment_cost(planner.cells.source, last.point, point))
    return count + 1


cdef int add_stretch(PathPlanner planner, const Cell* cells, Py_ssize_t count, Point start, Point end) except -1 nogil:
    cdef int32_t waypoints = 1, first = 0, i
    cdef Py_ssize_t size
    cdef double cost
    cdef bint by_link = planner.route.count > 0
    reserve(&planner.waypoints, &planner.waypoint_capacity, count + 2, sizeof(Waypoint))
    reserve(&planner.kept, &planner.kept_capacity, count + 2, sizeof(int32_t))
    planner.waypoints[0] = Waypoint(start, 0)
    for i in range(count):
        waypoints = add_waypoint(planner, waypoints, block_middle(planner.cells.size, cells[i]))
    waypoints = add_waypoint(planner, waypoints, end)
    if waypoints > 1:
        planner.waypoints[waypoints - 1].point = end
    elif not same(start, end):
        planner.waypoints[1] = Waypoint(end, 0)
        waypoints = 2
    # The ends need not walk to the middles of their own cells.
    if waypoints > 2 and not is_middle(planner, end) and can_skip(planner, waypoints - 3, waypoints - 1):
        waypoints = add_waypoint(planner, waypoints - 2, end)
    if waypoints > 2 and not is_middle(planner, start) and can_skip(planner, 0, 2):
        first = 1
        cost = segment_cost(planner.cells.source, start, planner.waypoints[2].point)
        planner.waypoints[1] = Waypoint(start, max(planner.waypoints[2].paid - cost, 0.0))
    if not planner.query.smooth:
        size = waypoints - first
        for i in range(size):
            planner.kept[i] = i
    elif waypoints - first > 2 and can_skip(planner, first, waypoints - 1):
        planner.kept[0], planner.kept[1], size = 0, waypoints - 1 - first, 2
    else:
        waypoints = keep_turns(planner, first, waypoints)
        size = pull_string(
            planner.waypoints + first, waypoints - first, body_segment_cost, <void*>planner, planner.kept
        )
    for i in range(size):
        add_point(planner, planner.waypoints[first + planner.kept[i]].point, by_link and not i)
    return 0


cdef int32_t keep_turns(PathPlanner planner, int32_t first, int32_t count) except -1 nogil:
    """Paths bend at corners, so drop the waypoints between two wherever a straight line will do."""
    cdef int32_t kept = first + 1, last = first, i, between
    cdef Cell cell
    for i in range(first + 1, count):
        cell = Cell(<int>planner.waypoints[i].point.x, <int>planner.waypoints[i].point.y)
        if i < count - 1 and not planner.cells.terrain.flags[at(planner.cells.terrain, cell.x, cell.y)] & JUMP_POINT:
            continue
        # Waypoint `last` is still in its old place as well, since waypoints only move down.
        for between in range(i if i == last + 1 or can_skip(planner, last, i) else last + 1, i + 1):
            planner.waypoints[kept] = planner.waypoints[between]
            kept += 1
        last = i
    return kept


cdef inline bint is_middle(PathPlanner planner, Point point) noexcept nogil:
    cdef Size size = planner.cells.size
    return distance(point, block_middle(size, block_under(planner.cells.terrain, size, point))) <= TOUCH


cdef int can_skip(PathPlanner planner, int32_t a, int32_t b) except -1 nogil:
    cdef double cost = body_segment_cost(<void*>planner, planner.waypoints[a].point, planner.waypoints[b].point)
    return cost <= (planner.waypoints[b].paid - planner.waypoints[a].paid) * (1 + ROUNDING)
