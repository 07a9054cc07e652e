"""The quickest route between two points, and where points stand in a level."""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t

from pathfind.core._path cimport FOUND, GOAL_BLOCKED, START_BLOCKED, UNREACHABLE, Outcome
from pathfind.core._plane cimport distance, point, squared_distance
from pathfind.core._priced cimport add_priced
from pathfind.core._queue cimport queue_make_exact
from pathfind.core._read cimport read_point
from pathfind.graph.prepared._landmarks cimport new_landmarks
from pathfind.graph.storage._query cimport UNLIMITED
from pathfind.platformer._landings cimport Flight, take_off_near
from pathfind.platformer._move cimport NO_MOVE, RUN
from pathfind.platformer._move_graph cimport Teleport, flight_move, ground_move
from pathfind.platformer._mover cimport FLYING, Mover, fits, fly
from pathfind.platformer._physics cimport ROUNDING, centre_of, clamp, feet_of
from pathfind.platformer._route cimport route_from
from pathfind.platformer._surfaces cimport Row, Spot, is_on_ladder, locate_landing, next_corner, spot_at


cdef bint come_down(MoveGraph graph, Point feet, Point velocity, Place* place) except -1:
    """Where a body ends up that keeps its way. One too big for where it is counts as a point that falls."""
    cdef Mover mover = Mover(feet, min(velocity.y, graph.physics.max_fall), FLYING, 0, 0)
    physics = graph.physics
    if not fits(graph.tiles, &physics, feet):
        mover.feet.y -= physics.height / 2
        physics.half_width = physics.height = 10 * ROUNDING
        if not fits(graph.tiles, &physics, mover.feet):
            return False
    fly(graph.tiles, &physics, &mover, NULL, velocity.x, INFINITY, NULL)
    return locate_goal(graph, mover.feet, place)


cdef bint are_joined(MoveGraph graph, const Place* a, const Place* b) noexcept:
    """Whether one run or one climb leads from a to b."""
    cdef int y
    cdef int top = <int>min(graph.sources[a.before.node].at.y, graph.sources[b.before.node].at.y)
    cdef int bottom = <int>max(graph.sources[a.after.node].at.y, graph.sources[b.after.node].at.y)
    if top == bottom:
        return a.before.first == b.before.first
    if fabs(a.at.x - b.at.x) > ROUNDING:
        return False
    for y in range(top, bottom):
        if not is_on_ladder(graph.tiles, a.at.x, y) or spot_at(graph.surfaces, a.at.x, y) == NULL:
            return False
    return True


cdef double least_by_link(MoveGraph graph, Point a, Point b) noexcept:
    """A lower bound on the seconds of any route that takes a link."""
    cdef double before = INFINITY, after = INFINITY
    cdef Teleport link
    for link in graph.teleports[:graph.teleport_count]:
        before = min(before, fabs(link.start.x - a.x) / graph.physics.run + link.duration)
        after = min(after, fabs(link.end.x - b.x) / graph.physics.run)
    return before + after


cdef bint best_landing(MoveGraph graph, Point feet, double speed, Point wanted, Move* move) except -1:
    """The flight on which a body in the air comes down nearest to a point."""
    cdef double least = INFINITY, gap
    cdef const Flight* flight
    cdef Py_ssize_t i
    graph.finder.from_air(feet, speed)
    for i in range(graph.finder.landings.count):
        flight = graph.finder.landings.flights + i
        gap = squared_distance(wanted, point(clamp(wanted.x, flight.low, flight.high), flight.y))
        if gap < least:
            least = gap
            flight_move(&graph.physics, flight, feet, wanted.x, move)
    return least < INFINITY


cdef int add_ends(MoveGraph graph, PricedList* ends, const Place* place) except -1:
    cdef Move move
    cdef int32_t node
    for node in (place.before.node, place.after.node):
        ground_move(&graph.physics, place.at, graph.sources[node].at, &move)
        add_priced(ends, node, move.duration)
    return 0


cdef int go_on_foot(MoveGraph graph, PlatformRoute route, Point start, Point end) except -1:
    cdef Move move
    while distance(start, end) > ROUNDING:
        ground_move(&graph.physics, start, next_corner(start, end), &move)
        route.add(graph.tiles, &move)
        start = move.end
    return 0


cdef int add_moves(MoveGraph graph, PlatformRoute route, Point at, Planner planner, Point end) except -1:
    """Between flights it goes straight to the next, whichever spots the search went by."""
    cdef const int32_t* nodes = planner.answer.nodes.items
    cdef Point here = graph.sources[nodes[0]].at, next
    cdef Move move
    cdef Py_ssize_t i, count = planner.answer.nodes.count
    for i in range(1, count):
        next = graph.sources[nodes[i]].at
        graph.move_between(
            nodes[i - 1], nodes[i], at.x if at.y == here.y else here.x,
            end.x if i == count - 1 and end.y == next.y else next.x, &move,
        )
        if move.kind == RUN and at.y == here.y:
            here = next
            continue
        go_on_foot(graph, route, at, move.start)
        route.add(graph.tiles, &move)
        at, here = move.end, next
    if at.y != here.y or here.y != end.y:
        go_on_foot(graph, route, at, here)
        at = here
    return go_on_foot(graph, route, at, end)


cdef Point nearest_reached(MoveGraph graph, Planner planner, Point goal) except *:
    """Put the way to the spot nearest to the goal in the answer. Returns the nearest place beside that spot."""
    cdef int32_t node, best = -1
    cdef double gap, least = INFINITY, cost = INFINITY
    cdef Point at
    for node in planner.astar.listed.items[:planner.astar.listed.count]:
        gap = squared_distance(graph.sources[node].at, goal)
        if planner.astar.visits[node].cost < (INFINITY if gap < least else cost if gap == least else 0):
            best, least, cost = node, gap, planner.astar.visits[node].cost
    planner.astar.trace(best, &planner.answer.nodes)
    at = graph.sources[best].at
    cdef const Spot* spots = graph.surfaces.rows[<int>at.y].spots
    cdef const Spot* spot = spot_at(graph.surfaces, at.x, <int>at.y)
    return point(clamp(goal.x, spots[spot.first].x, spots[spot.last].x), at.y)


cdef int earn_landmark(MoveGraph graph) except -1:
    """Add a landmark whenever searches have cost about as much as one. They change no route, only its price."""
    if graph.searched > 2 * graph.spot_count:
        graph.searched = 0
        if graph.searches.landmarks is None:
            graph.searches.landmarks = new_landmarks(graph.network, None)
        graph.searches.landmarks.choose_next()
    return 0


cdef PlatformRoute no_route(MoveGraph graph, Outcome outcome):
    cdef PlatformRoute route = route_from(&graph.physics, NULL)
    route.route.outcome = outcome
    return route


cdef int begin_without_landmarks(Planner planner, bint in_order) except -1:
    """If `in_order`, how many nodes it expands depends on the level alone, not on its past."""
    planner.astar.landmarks = None
    planner.astar.begin(&planner.query)
    planner.over, planner.answer.outcome, planner.answer.expanded = False, UNREACHABLE, 0
    return queue_make_exact(&planner.astar.queue) if in_order else 0


@cython.final
cdef class RouteSearch:
    cdef bint begin(self, MoveGraph graph, Point start, Point goal, bint partial, bint repeatable) except -1:
        """Returns whether `route` is ready without a search."""
        cdef Place source, end
        cdef Move move
        cdef bint goal_fits = locate_goal(graph, goal, &end)
        self.close()
        self.graph, self.goal, self.direct, move.kind = graph, goal, INFINITY, NO_MOVE
        if not locate_goal(graph, start, &source):
            if not (best_landing(graph, start, 0, start, &move) and locate_landing(graph.surfaces, move.end, &source)):
                self.route = no_route(graph, START_BLOCKED)
                return True
        if not goal_fits and not partial:
            self.route = no_route(graph, GOAL_BLOCKED)
            return True
        self.route, self.source = route_from(&graph.physics, &source.at if move.kind == NO_MOVE else &start), source.at
        self.route.route.outcome = FOUND if goal_fits else GOAL_BLOCKED
        if move.kind != NO_MOVE:
            self.route.add(graph.tiles, &move)
            go_on_foot(graph, self.route, move.end, source.at)
        goal_fits = goal_fits or come_down(graph, goal, point(0, 0), &end)
        if goal_fits:
            self.end = end.at
            if are_joined(graph, &source, &end):
                ground_move(&graph.physics, source.at, end.at, &move)
                self.direct = move.duration
                if move.kind == RUN and move.duration <= least_by_link(graph, source.at, end.at):
                    go_on_foot(graph, self.route, source.at, end.at)
                    return True
        if not repeatable:
            earn_landmark(graph)
        self.planner = graph.searches.borrow()
        graph.searches.end_read()  # holding the graph keeps its network from changing
        add_ends(graph, &self.planner.query.sources, &source)
        if goal_fits:
            add_ends(graph, &self.planner.query.goals, &end)
        self.planner.query.partial = partial
        if repeatable:
            begin_without_landmarks(self.planner, True)
        else:
            self.planner.begin()
        return False

    cdef bint advance(self, int64_t nodes) except -1:
        """Returns whether `route` is ready. After an edit, it must begin again."""
        cdef MoveGraph graph = self.graph
        cdef Planner planner = self.planner
        cdef PlatformRoute route = self.route
        cdef bint done = planner.advance(nodes)
        route.route.expanded = planner.answer.expanded
        if not done:
            return False
        if planner.answer.outcome == FOUND:
            if self.direct <= planner.answer.cost:
                go_on_foot(graph, route, self.source, self.end)
            else:
                add_moves(graph, route, self.source, planner, self.end)
        elif planner.query.partial:
            route.route.outcome = UNREACHABLE if route.route.outcome == FOUND else GOAL_BLOCKED
            add_moves(graph, route, self.source, planner, nearest_reached(graph, planner, self.goal))
        else:
            self.route = no_route(graph, UNREACHABLE)
            self.route.route.expanded = planner.answer.expanded
        self.close()
        return True

    cdef int close(self) except -1:
        if self.planner is not None:
            self.planner.astar.landmarks = None
            self.graph.searches.idle.append(self.planner)
            self.planner = None
        return 0


def route_between(MoveGraph graph not None, start, goal, bint partial):
    """Between two centres in the world."""
    cdef RouteSearch search = RouteSearch.__new__(RouteSearch)
    cdef Point a, b
    read_point(start, "start", &a)
    read_point(goal, "goal", &b)
    graph.begin()
    try:
        if not search.begin(graph, feet_of(&graph.physics, a), feet_of(&graph.physics, b), partial, False):
            search.advance(UNLIMITED)
            graph.searched += search.route.route.expanded
        return search.route
    finally:
        graph.end()


def list_surfaces(MoveGraph graph not None):
    cdef const Row* row
    cdef Point a, b
    cdef Py_ssize_t y, i
    surfaces = []
    graph.begin()
    try:
        for y in range(graph.surfaces.row_count):
            row = &graph.surfaces.rows[y]
            for i in range(row.count):
                if row.spots[i].first == i and not row.spots[i].hangs:
                    a = centre_of(&graph.physics, point(row.spots[i].x, y))
                    b = centre_of(&graph.physics, point(row.spots[row.spots[i].last].x, y))
                    surfaces.append(((a.x, a.y), (b.x, b.y)))
    finally:
        graph.end()
    return surfaces


cdef list ends_of(const Flight* flight):
    """Pairs of a take-off and a landing: each end of its landings, from the first and last take-offs that make it."""
    return sorted({
        (take_off_near(flight, x, side), x) for x in (flight.low, flight.high) for side in (-INFINITY, INFINITY)
    })


def list_flights(MoveGraph graph not None):
    cdef const Flight* flight
    cdef PlatformRoute route
    cdef Move move
    cdef Spot spot
    cdef Py_ssize_t y, i
    moves = []
    graph.begin()
    try:
        for y in range(graph.surfaces.row_count):
            for spot in graph.surfaces.rows[y].spots[:graph.surfaces.rows[y].count]:
                for i in range(graph.sources[spot.node].flight_count):
                    flight = graph.sources[spot.node].flights + i
                    for take_off, x in ends_of(flight):
                        flight_move(&graph.physics, flight, point(take_off, y), x, &move)
                        route = route_from(&graph.physics, &move.start)
                        route.add(graph.tiles, &move)
                        moves += route.moves
    finally:
        graph.end()
    return moves


def build(MoveGraph graph not None):
    graph.begin()
    graph.end()
