"""A Platformer as agents see it, and its flow fields."""

cimport cython
from libc.math cimport INFINITY, NAN, isnan

from pathfind.agents.maps._map cimport SlicedSearch
from pathfind.core._path cimport Route, route_add_point, route_mark_link
from pathfind.core._plane cimport distance, point
from pathfind.core._read cimport read_point
from pathfind.geometry._footprint cimport Footprint
from pathfind.graph.storage._network cimport BACKWARD, NONE
from pathfind.graph.storage._query cimport UNLIMITED
from pathfind.platformer._move cimport RUN
from pathfind.platformer._move_graph cimport Teleport, ground_move
from pathfind.platformer._physics cimport ROUNDING, feet_of
from pathfind.platformer._route cimport PlatformRoute, route_from
from pathfind.platformer._search cimport RouteSearch, add_ends, are_joined, begin_without_landmarks, locate_goal
from pathfind.platformer._surfaces cimport locate, locate_landing

import numpy as np

from pathfind.agents.maps._grid_map import GridMap
from pathfind.core.errors import InvalidValueError

cdef Py_ssize_t FEWEST_FOLLOWERS = 8
cdef double REFILL_EVERY = 0.25  # seconds
cdef dict REFUSED_OPTIONS = {"smooth": True, "waypoint_radius": 0, "max_nodes": None}  # with their defaults


cdef int refuse(str name) except -1:
    raise InvalidValueError(f"{name} does not apply to agents on a Platformer. Leave it out.")


@cython.final
cdef class PlatformMap(Map):
    def __cinit__(self, nav):
        self.nav, self.graph, self.walls = nav, nav._parts.graph, GridMap(nav.grid)
        self.unit = self.graph.physics.cell_size

    cdef int lock(self) except -1:
        self.graph.begin()
        self.version = self.graph.version
        return self.walls.lock()

    cdef void unlock(self) noexcept:
        self.walls.unlock()
        self.graph.end()

    cdef bint can_move(self, Point a, Point b, Footprint body) except -1:
        """By one run or one climb."""
        cdef Place start, end
        return (
            locate_goal(self.graph, feet_of(&self.graph.physics, a), &start)
            and locate_goal(self.graph, feet_of(&self.graph.physics, b), &end) and are_joined(self.graph, &start, &end)
        )

    cdef bint no_wall_between(self, Point a, Point b) except -1:
        return self.walls.no_wall_between(a, b)

    cdef bint sees(self, Point a, Point b) except -1:
        return self.walls.sees(a, b)

    cdef double cost(self, Point a, Point b) except -1:
        return distance(a, b) / self.unit / self.graph.physics.run

    cdef double link_duration(self, Point a, Point b) except -1:
        cdef Teleport link
        a, b = feet_of(&self.graph.physics, a), feet_of(&self.graph.physics, b)
        for link in self.graph.teleports[:self.graph.teleport_count]:
            if max(distance(link.start, a), distance(link.end, b)) < 0.25:
                return link.duration
        return 0

    def current_version(self):
        return self.graph.current_version()

    def in_world_units(self, path):
        return self.walls.in_world_units(path)

    def link_kind(self, a, b):
        cdef double shift = self.graph.physics.down * self.unit * (self.graph.physics.height - 1) / 2
        return self.walls.link_kind((a[0], a[1] + shift), (b[0], b[1] + shift))

    def fit(self, settings):
        usual = type(settings)()
        for name in ("avoid", "acceleration", "turn_rate", "mass", "pushable"):
            if getattr(settings, name) != getattr(usual, name):
                refuse(name)
        if settings.size is not None and settings.size != self.nav.size:
            raise InvalidValueError(f"size must be the Platformer's own, {self.nav.size}. Leave it out.")
        return settings._replace(size=self.nav.size)

    def check_order(self, kind, options):
        if kind == "drive":
            raise InvalidValueError("drive does not apply on a Platformer. Move that body with the game's physics.")
        for name, usual in REFUSED_OPTIONS.items():
            if getattr(options, name) != usual:
                refuse(name)

    def size_class(self, body, solid):
        return 0

    def affords_field(self, Py_ssize_t followers, Py_ssize_t fields):
        return followers >= FEWEST_FOLLOWERS

    def start_search(self, query):
        return PlatformSearch(self, query)


@cython.final
cdef class PlatformSearch(SlicedSearch):
    """It restarts and is saved as a grid's search is: see `GridSearch`."""

    cdef MoveGraph graph
    cdef RouteSearch search
    cdef object query
    cdef int64_t spent, lost
    cdef readonly int64_t version

    def __cinit__(self, PlatformMap map not None, query):
        self.graph, self.search, self.query, self.version = map.graph, RouteSearch(), query, -1

    cpdef close(self):
        self.search.close()

    def advance(self, int64_t nodes):
        cdef MoveGraph graph = self.graph
        cdef RouteSearch search = self.search
        cdef Point start, goal
        cdef bint done = False
        read_point(self.query.start, "start", &start)
        read_point(self.query.goal, "goal", &goal)
        start, goal = feet_of(&graph.physics, start), feet_of(&graph.physics, goal)
        graph.begin()
        try:
            if self.version != graph.version:
                search.close()
                self.version, self.lost, self.spent = graph.version, self.lost + self.spent, 0
            if search.planner is None:
                done = search.begin(graph, start, goal, self.query.partial, True) or search.advance(self.spent)
            done = done or search.advance(max(nodes, self.lost))
        finally:
            graph.end()
        nodes, self.spent = search.route.route.expanded - self.spent, search.route.route.expanded
        return (search.route, nodes + search.route.route.count) if done else (None, max(nodes, 1))

    def save(self):
        return self.version, self.spent, self.lost

    def load(self, saved):
        self.version, self.spent, self.lost = saved


@cython.final
cdef class PlatformField(FlowField):
    """The seconds from every spot to one goal. Followers use the last whole fill while the next is made."""

    def __cinit__(self, PlatformMap map not None):
        self.map, self.version, self.wanted = map, -1, point(NAN, NAN)

    cdef bint leads_from(self, const Place* place) noexcept:
        return self.version == self.map.version and (
            min(self.seconds[place.before.node], self.seconds[place.after.node]) < INFINITY
        )

    cdef bint next_move(self, const Place* place, Move* move) noexcept:
        """The next move that is not a run, or the last run. It may start some way off. False at the goal."""
        cdef MoveGraph graph = self.map.graph
        cdef Move other
        cdef Point to
        cdef int32_t node = place.before.node, next
        ground_move(&graph.physics, place.at, graph.sources[node].at, move)
        ground_move(&graph.physics, place.at, graph.sources[place.after.node].at, &other)
        if other.duration + self.seconds[place.after.node] < move.duration + self.seconds[node]:
            node, move[0] = place.after.node, other
        if move.kind != RUN:
            return True
        while self.following[node] != NONE:
            next = self.following[node]
            to = graph.sources[next].at
            graph.move_between(
                node, next, place.at.x, self.goal.x if self.following[next] == NONE and self.goal.y == to.y else to.x,
                move,
            )
            if move.kind != RUN:
                return True
            node = next
        if self.goal.y != place.at.y and distance(place.at, graph.sources[node].at) > ROUNDING:
            ground_move(&graph.physics, place.at, graph.sources[node].at, move)
            return True
        ground_move(&graph.physics, place.at, self.goal, move)
        return False

    cdef int extend(self, Point start, Route* route) except -1:
        cdef MoveGraph graph = self.map.graph
        cdef Point at = feet_of(&graph.physics, start)
        cdef PlatformRoute rest = route_from(&graph.physics, &at)
        cdef Place place
        cdef Move move, run
        cdef bint more = True
        cdef Py_ssize_t i, offset = route.count - 1
        while more and locate_landing(graph.surfaces, at, &place) and self.leads_from(&place):
            more = self.next_move(&place, &move)
            ground_move(&graph.physics, at, move.start, &run)
            if run.duration > ROUNDING:
                rest.add(graph.tiles, &run)
            rest.add(graph.tiles, &move)
            at = move.end
        for at in (<Point*>rest.route.items)[1:rest.route.count]:
            route_add_point(route, at.x, at.y)
        for i in range(rest.route.link_count):
            route_mark_link(route, offset + rest.route.links[i])
        route.cost += rest.route.cost
        route.length += rest.route.length
        return 0

    @property
    def urgent_nodes(self):
        return 0 if self.version == self.map.current_version() else max(self.map.graph.spot_count - self.spent, 1)

    def is_due(self, target, double now):
        """Its followers say where the target will land. Until one has, it leads to where the target stands."""
        cdef Place place
        cdef Point centre = point(target[0], target[1])
        self.now = now
        if isnan(self.wanted.x):
            self.map.graph.begin()
            if locate_goal(self.map.graph, feet_of(&self.map.graph.physics, centre), &place):
                self.wanted = place.at
            self.map.graph.end()
        if isnan(self.wanted.x):
            return False
        if self.planner is not None or self.urgent_nodes > 0:
            return True
        return now >= self.next_fill and distance(self.wanted, self.goal) > 0.5

    def advance(self, int64_t nodes):
        cdef MoveGraph graph = self.map.graph
        cdef int64_t before = self.spent
        cdef bint at_once = False
        graph.begin()
        try:
            if self.planner is None or self.next_version != graph.version:
                self.lost, before = self.lost + self.spent, 0
                at_once = max(nodes, self.lost) >= graph.spot_count
                begin_fill(self, self.wanted, at_once)
            if not go_on_filling(self, UNLIMITED if at_once else max(nodes, self.lost)):
                return False, max(self.spent - before, 1)
        finally:
            graph.end()
        nodes, self.spent, self.lost, self.next_fill = self.spent - before, 0, 0, self.now + REFILL_EVERY
        return True, max(nodes, 1)

    def save(self):
        cdef int64_t version = self.map.current_version()
        filling = self.planner is not None and self.next_version == version
        points = self.goal.x, self.goal.y, self.wanted.x, self.wanted.y, self.next_goal.x, self.next_goal.y
        return [self.version == version, filling, *points, self.next_fill, self.spent, self.lost], None, None

    def load(self, saved):
        cdef Point goal, next_goal
        is_current, filling, goal.x, goal.y, self.wanted.x, self.wanted.y, next_goal.x, next_goal.y = saved[0][:8]
        self.next_fill, spent, lost = saved[0][8:]
        self.map.graph.begin()
        try:
            if is_current:
                begin_fill(self, goal, True)
                go_on_filling(self, UNLIMITED)
            if filling:
                begin_fill(self, next_goal, False)
                go_on_filling(self, int(spent))
        finally:
            self.map.graph.end()
        self.spent, self.lost = int(spent), int(lost)


cdef int begin_fill(PlatformField field, Point goal, bint at_once) except -1:
    """One that is made at once may take its nodes in any order, which is quicker."""
    cdef MoveGraph graph = field.map.graph
    cdef Place place
    if field.planner is None:
        field.planner = graph.searches.borrow()
        graph.searches.pause(field.planner)
    field.planner.clear()
    field.planner.query.direction, field.next_goal, field.next_version = BACKWARD, goal, graph.version
    if locate(graph.surfaces, goal, &place):
        add_ends(graph, &field.planner.query.sources, &place)
    return begin_without_landmarks(field.planner, not at_once)


cdef bint go_on_filling(PlatformField field, int64_t nodes) except -1:
    """Returns whether it is whole, and in use."""
    cdef MoveGraph graph = field.map.graph
    cdef Planner planner = field.planner
    cdef int32_t node
    cdef bint whole = planner.advance(nodes)
    field.spent = planner.astar.listed.count if whole else planner.answer.expanded
    if whole:
        field.version = -1
        field.seconds = np.full(graph.source_count, INFINITY)
        field.following = np.empty(graph.source_count, np.int32)
        for node in planner.astar.listed.items[:planner.astar.listed.count]:
            field.seconds[node] = planner.astar.visits[node].cost
            field.following[node] = planner.astar.visits[node].parent
        graph.searches.idle.append(planner)
        field.goal, field.version, field.planner = field.next_goal, graph.version, None
    return whole
