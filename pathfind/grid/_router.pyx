"""Router: turns a trip between two points into a cell query, and the cells into a smooth path for a body."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport release, reserve
from pathfind.core._path cimport (
    FOUND, GOAL_BLOCKED, START_BLOCKED, Outcome, route_add_point, route_free, route_mark_jump,
)
from pathfind.core._plane cimport distance, same, squared_distance
from pathfind.grid._aim cimport Aim
from pathfind.grid._estimate cimport TIGHTEST
from pathfind.grid._regions cimport add_cell
from pathfind.grid._rings cimport Rings, next_cell, rings_round
from pathfind.grid._search cimport Query
from pathfind.grid._sight cimport TOUCH, block_at, body_passes, segment_cost
from pathfind.grid._smooth cimport pull_string
from pathfind.grid._steps cimport EAST, NORTH, SOUTH, WEST
from pathfind.grid._terrain cimport TURN, at, is_open, link_cost

cdef double INSET = 1e-6  # keeps a moved point off a wall's face, which may count as the wall's cell


@cython.final
cdef class Router:
    """One thread's scratch for one size of body. Hold the grid's read lock during each call."""

    def __dealloc__(self):
        route_free(&self.route)
        release(self.knots)
        release(self.kept)

    cdef int begin(self, const Trip* trip) except -1 nogil:
        cdef Query query
        cdef Cell target
        cdef Outcome outcome = FOUND
        self.trip, self.version = trip[0], self.search.source.version
        self.radius = trip.radius / self.frame.cell_size
        self.start, self.goal = to_cells(&self.frame, trip.start), to_cells(&self.frame, trip.goal)
        self.searching = self.route.of_cells = False
        self.route.count = self.route.jump_count = self.route.expanded = 0
        self.route.cost = self.route.length = 0
        self.goal_fits = place_goal(self, &self.goal)
        if not self.place(&self.start, self.radius, trip.snap + self.radius * fits(self, self.start, 0)):
            outcome = START_BLOCKED
        elif not self.goal_fits and not trip.partial:
            outcome = GOAL_BLOCKED
        self.route.outcome = outcome
        if outcome != FOUND:
            return 0
        if self.goal_fits and same(self.start, self.goal):
            return add_point(self, self.start, False)
        if self.goal_fits and trip.smooth and nothing_beats_straight(self):
            add_point(self, self.start, False)
            return add_point(self, self.goal, False)
        target = block_under(self.search.terrain, self.search.size, self.goal) if self.goal_fits else Cell(-1, -1)
        self.search.targets.count = 0
        add_cell(&self.search.targets, target.x, target.y)
        query.start = block_under(self.search.terrain, self.search.size, self.start)
        query.aim = aim_at(self, to_cells(&self.frame, trip.goal))
        query.max_nodes, query.heuristic = trip.max_nodes, TIGHTEST
        query.partial, query.adjacent = trip.partial, False
        self.searching = True
        return self.search.begin(&query)

    cdef int advance(self, int64_t budget) except -1 nogil:
        """Expand at most `budget` nodes. Returns whether `route` now holds the answer."""
        cdef Trip trip = self.trip
        if self.version != self.search.source.version and not (self.searching and ends_hold(self)):
            self.begin(&trip)
        self.version = self.search.source.version
        if self.searching:
            if not self.search.advance(budget):
                return False
            self.searching = False
            follow_cells(self)
        return True

    cdef bint place(self, Point* point, double radius, double within) noexcept nogil:
        """Move a point to the nearest place where the body fits, if there is one `within` so many cells."""
        if fits(self, point[0], radius):
            return True
        cdef int width = self.search.terrain.width, height = self.search.terrain.height
        cdef Point home = Point(min(max(point.x, 0.0), width), min(max(point.y, 0.0), height))
        cdef Cell block = Cell(block_at(self.search.size, home.x), block_at(self.search.size, home.y))
        cdef Rings rings = rings_round(Cell(min(block.x, width - 1), min(block.y, height - 1)), width, height)
        cdef double least = (within + 2 * INSET) * (within + 2 * INSET), gap
        cdef double off_map = squared_distance(home, point[0])
        cdef Point best = point[0], spot
        while within > 0 and next_cell(&rings):
            if rings.ring > 2 and (rings.ring - 2) * (rings.ring - 2) + off_map > least:
                break
            if is_open(self.search.terrain, rings.x, rings.y):
                spot = nearest_spot(self, Cell(rings.x, rings.y), point[0], radius)
                gap = squared_distance(spot, point[0])
                if gap < least * (1 - 1e-9):  # so that rounding does not choose between equals
                    best, least = spot, gap
        if same(best, point[0]):
            return False
        point[0] = best
        return True


cdef Cell block_under(Terrain terrain, int size, Point point) noexcept nogil:
    """The cell at which the search has a body that fits at a point. It can go straight to its middle."""
    cdef Cell cell = Cell(block_at(size, point.x), block_at(size, point.y))
    cdef int x, y
    if not is_open(terrain, cell.x, cell.y):  # a point on a wall's face; its own row or column comes first
        for y in range(block_at(size, point.y + TOUCH), block_at(size, point.y - 3 * TOUCH) - 1, -1):
            for x in range(block_at(size, point.x + TOUCH), block_at(size, point.x - 3 * TOUCH) - 1, -1):
                if is_open(terrain, x, y):
                    return Cell(x, y)
    return cell


cdef inline bint fits(Router router, Point point, double radius) noexcept nogil:
    return body_passes(router.search.source, point, point, radius)


cdef inline bint place_goal(Router router, Point* goal) noexcept nogil:
    """A goal on free ground may move to where the body fits; one in a wall may not."""
    return fits(router, goal[0], 0) and router.place(goal, router.radius, router.trip.snap + router.search.size)


cdef bint ends_hold(Router router) noexcept nogil:
    """Whether a search under way still has the right ends after an edit."""
    cdef Point goal = to_cells(&router.frame, router.trip.goal)
    return (
        fits(router, router.start, router.radius)
        and place_goal(router, &goal) == router.goal_fits and same(goal, router.goal)
    )


cdef inline double leeway(Router router, double radius) noexcept nogil:
    """How far a body may stand from the middle of its block."""
    return max(0.5 * router.search.size - max(radius, INSET), 0.0)


cdef inline Aim aim_at(Router router, Point point) noexcept nogil:
    cdef Point zero = block_middle(router.search.size, Cell(0, 0))
    # Beyond this, squared distances lose the precision that tells cells apart.
    cdef double scale = min(1.0, 1e6 / max(point.x, -point.x, point.y, -point.y, 1.0))
    return Aim(point.x * scale - zero.x, point.y * scale - zero.y, True, leeway(router, router.radius))


cdef Point nearest_spot(Router router, Cell cell, Point point, double radius) noexcept nogil:
    """The place nearest to a point in an open block, or on the way from it to the next ones."""
    cdef Point middle = block_middle(router.search.size, cell)
    cdef double near = leeway(router, radius), dx = point.x - middle.x, dy = point.y - middle.y
    cdef int steps = router.search.terrain.steps[at(router.search.terrain, cell.x, cell.y)]
    cdef bint across = steps >> (EAST if dx > 0 else WEST) & 1, down = steps >> (SOUTH if dy > 0 else NORTH) & 1
    cdef Point wide = Point(clamped(point.x, middle.x, 0.5 if across else near), clamped(point.y, middle.y, near))
    cdef Point tall = Point(clamped(point.x, middle.x, near), clamped(point.y, middle.y, 0.5 if down else near))
    cdef Point both = Point(wide.x, tall.y)
    if across and down and body_passes(router.search.source, middle, both, max(radius, INSET)):
        return both
    return wide if squared_distance(wide, point) <= squared_distance(tall, point) else tall


cdef inline double clamped(double value, double middle, double leeway) noexcept nogil:
    return min(max(value, middle - leeway), middle + leeway)


cdef double judge_segment(void* router, Point a, Point b) except -1 nogil:
    if not body_passes((<Router>router).search.source, a, b, (<Router>router).radius):
        return INFINITY
    return segment_cost((<Router>router).search.source, a, b)


cdef int nothing_beats_straight(Router router) except -1 nogil:
    cdef double least = distance(router.start, router.goal) * router.search.source.least_cost
    if router.search.source.links.leaving.count:
        return False
    return judge_segment(<void*>router, router.start, router.goal) <= least * (1 + 1e-9)


cdef int add_point(Router router, Point point, bint by_link) except -1 nogil:
    """Append a point given in cells. The trip's own ends come out exactly as they went in."""
    cdef Route* route = &router.route
    cdef Point world = to_world(&router.frame, point), last
    if same(point, to_cells(&router.frame, router.trip.start)) and not route.count:
        world = router.trip.start
    elif same(point, to_cells(&router.frame, router.trip.goal)):
        world = router.trip.goal
    if by_link:
        route_mark_jump(route, route.count)
    elif route.count:
        last = (<Point*>route.items)[route.count - 1]
        route.length += distance(last, world)
        if router.search.source.uneven_count:
            route.cost += segment_cost(router.search.source, router.last, point) * router.frame.cell_size
        else:  # so that the cost is exactly the length where cells cost 1
            route.cost += distance(last, world) * router.search.source.base_cost
    router.last = point
    return route_add_point(route, world.x, world.y)


cdef int follow_cells(Router router) except -1 nogil:
    """Make the search's cells into points, one stretch between links at a time."""
    cdef const Route* found = &router.search.route
    cdef const Cell* cells = <const Cell*>found.items
    cdef Py_ssize_t first = 0, stop, jump
    cdef Point end = router.goal
    cdef double fare
    router.route.outcome, router.route.expanded = found.outcome, found.expanded
    if not found.count:
        return 0
    if found.outcome != FOUND:
        end = nearest_spot(router, cells[found.count - 1], to_cells(&router.frame, router.trip.goal), router.radius)
    for jump in range(found.jump_count + 1):
        stop = found.jumps[jump] if jump < found.jump_count else found.count
        if first:
            fare = link_cost(router.search.source, cells[first - 1], cells[first])
            router.route.cost += fare * router.frame.cell_size
        add_stretch(
            router, cells + first, stop - first,
            block_middle(router.search.size, cells[first]) if first else router.start,
            block_middle(router.search.size, cells[stop - 1]) if stop < found.count else end,
        )
        first = stop
    return 0


cdef inline int32_t add_knot(Router router, int32_t count, Point point) noexcept nogil:
    cdef const Knot* last = router.knots + count - 1
    if distance(last.point, point) <= TOUCH:
        return count
    router.knots[count] = Knot(point, last.paid + segment_cost(router.search.source, last.point, point))
    return count + 1


cdef int add_stretch(Router router, const Cell* cells, Py_ssize_t count, Point start, Point end) except -1 nogil:
    cdef int32_t knots = 1, first = 0, i
    cdef Py_ssize_t size
    cdef double fare
    cdef bint by_link = router.route.count > 0
    reserve(&router.knots, &router.knot_capacity, count + 2, sizeof(Knot))
    reserve(&router.kept, &router.kept_capacity, count + 2, sizeof(int32_t))
    router.knots[0] = Knot(start, 0)
    for i in range(count):
        knots = add_knot(router, knots, block_middle(router.search.size, cells[i]))
    knots = add_knot(router, knots, end)
    if knots > 1:
        router.knots[knots - 1].point = end
    elif not same(start, end):
        router.knots[1] = Knot(end, 0)
        knots = 2
    # The ends need not walk to the middles of their own cells.
    if knots > 2 and not is_middle(router, end) and can_skip(router, knots - 3, knots - 1):
        knots = add_knot(router, knots - 2, end)
    if knots > 2 and not is_middle(router, start) and can_skip(router, 0, 2):
        first = 1
        fare = segment_cost(router.search.source, start, router.knots[2].point)
        router.knots[1] = Knot(start, max(router.knots[2].paid - fare, 0.0))
    if not router.trip.smooth:
        size = knots - first
        for i in range(size):
            router.kept[i] = i
    elif knots - first > 2 and can_skip(router, first, knots - 1):
        router.kept[0], router.kept[1], size = 0, knots - 1 - first, 2
    else:
        knots = keep_turns(router, first, knots)
        size = pull_string(router.knots + first, knots - first, judge_segment, <void*>router, router.kept)
    for i in range(size):
        add_point(router, router.knots[first + router.kept[i]].point, by_link and not i)
    return 0


cdef int32_t keep_turns(Router router, int32_t first, int32_t count) except -1 nogil:
    """Paths bend at corners, so drop the knots between two wherever a straight line will do."""
    cdef int32_t kept = first + 1, last = first, i, between
    cdef Cell cell
    for i in range(first + 1, count):
        cell = Cell(<int>router.knots[i].point.x, <int>router.knots[i].point.y)
        if i < count - 1 and not router.search.terrain.flags[at(router.search.terrain, cell.x, cell.y)] & TURN:
            continue
        # Knot `last` is still in its old place as well, since knots only move down.
        for between in range(i if i == last + 1 or can_skip(router, last, i) else last + 1, i + 1):
            router.knots[kept] = router.knots[between]
            kept += 1
        last = i
    return kept


cdef inline bint is_middle(Router router, Point point) noexcept nogil:
    cdef int size = router.search.size
    return distance(point, block_middle(size, block_under(router.search.terrain, size, point))) <= TOUCH


cdef int can_skip(Router router, int32_t a, int32_t b) except -1 nogil:
    cdef double cost = judge_segment(<void*>router, router.knots[a].point, router.knots[b].point)
    return cost <= (router.knots[b].paid - router.knots[a].paid) * (1 + 1e-11)
