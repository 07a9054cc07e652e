"""MoveGraph: builds the graph, and keeps it in step with the grid."""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from pathfind.core._lock cimport lock_write, unlock_write
from pathfind.core._memory cimport out_of_memory, reallocate, release, reserve
from pathfind.core._random cimport random_fraction
from pathfind.geometry._sweep cimport floor_of
from pathfind.graph.storage._network cimport BACKWARD, FORWARD, REMOVED, Arc, NodeList, append_node, first_arc
from pathfind.grid.storage._storage cimport begin_read, end_read
from pathfind.grid.storage._terrain cimport Link, Terrain
from pathfind.platformer._flights cimport SHALLOW
from pathfind.platformer._landings cimport landings_from, take_off_near
from pathfind.platformer._move cimport LINK, RUN, sidestep_time
from pathfind.platformer._physics cimport CLEARANCE, ROUNDING, clamp
from pathfind.platformer._surfaces cimport Section, Spot, first_from, is_on_ladder, middle_of, section_of, spot_at
from pathfind.platformer._tiles cimport row_of

cdef double FLIGHT_FEE = 0.01  # seconds, so that a body does not leap where it could as well run
# The most seconds that an arc's ends add to its cost. Ties are then settled by the level, not by its past edits.
cdef double TIE_BREAK = 1e-6
cdef int USUAL_ARCS = 8  # that enter a node


@cython.final
cdef class MoveGraph:
    def __cinit__(self, grid, physics, marks, double ladder_reach):
        self.physics, self.links, self.markings_read = physics, grid._link_table, -1
        self.tiles = Tiles(grid._cell_storage, self.physics.down < 0, marks)
        self.surfaces = Surfaces(self.tiles)
        self.surfaces.physics, self.surfaces.ladder_reach = self.physics, ladder_reach
        self.finder = FlightFinder(self.surfaces)
        self.network = Network()
        self.searches = Searches(self.network)

    def __dealloc__(self):
        for node in range(self.source_count):
            release(self.sources[node].flights)
        release(self.sources)
        release(self.offers)
        release(self.teleports)
        release(self.spare_row.spots)
        release(self.spare_row.firsts)

    cdef int begin(self) except -1:
        lock_write(&self.lock)
        if self.tiles.version != self.tiles.storage.terrain.version or self.markings_read != self.markings or (
            self.broken
        ):
            try:
                update(self)
            except BaseException:
                unlock_write(&self.lock)
                raise
        return 0

    cdef void end(self) noexcept:
        unlock_write(&self.lock)

    cdef void move_between(self, int32_t start, int32_t end, double from_x, double to_x, Move* move) noexcept:
        """The move of an arc. A flight starts and lands as near as it can to two places on its nodes' surfaces."""
        cdef const Source* source = &self.sources[start]
        cdef const Source* owner = owner_of(self, start)
        cdef Point to = self.sources[end].at
        cdef const Flight* flight
        cdef double least = INFINITY, seconds, x
        cdef Py_ssize_t i
        if is_next_to(self, source.at, to):
            ground_move(&self.physics, source.at, to, move)
            least = move.duration
            if move.kind == RUN and not self.teleport_count:  # no flight lands on its own surface
                return
        for i in range(self.teleport_count):
            if self.teleports[i].start_node == start and self.teleports[i].end_node == end:
                if self.teleports[i].duration < least:
                    ground_move(&self.physics, source.at, to, move)
                    move.kind, move.duration = LINK, self.teleports[i].duration
                    least = move.duration
        least += fabs(source.at.x - from_x) / self.physics.run
        for i in range(owner.flight_count):
            flight = owner.flights + i
            if flight.y == to.y:
                x = take_off_near(flight, landing_near(flight, to_x), from_x)
                seconds = seconds_by(self, flight, Point(flight.low, flight.high), to_x)
                seconds += fabs(x - from_x) / self.physics.run
                if seconds < least and is_joined(self, flight.y, flight.low, to.x):
                    least = seconds
                    flight_move(&self.physics, flight, Point(x, source.at.y), landing_near(flight, to_x), move)

    def current_version(self):
        return self.tiles.storage.terrain.version + self.markings

    def mark(self, where, int bit, bint present):
        """`where` indexes the array of marks."""
        lock_write(&self.lock)
        try:
            marks = self.tiles.marks.base
            marks[where] = marks[where] | bit if present else marks[where] & (255 - bit)
            self.markings += 1
        finally:
            unlock_write(&self.lock)

    def restore(self, int64_t markings):
        self.markings = markings


cdef inline double landing_near(const Flight* flight, double x) noexcept:
    """From below a ladder, every way leads up its middle."""
    return clamp(middle_of(flight.low) if flight.below else x, flight.low, flight.high)


cdef void flight_move(const Physics* physics, const Flight* flight, Point start, double x, Move* move) noexcept:
    """Land as near to x as it can."""
    move.kind, move.start = flight.kind, start
    move.end = Point(clamp(x, flight.low, flight.high), flight.y + <double>flight.below)
    move.duration, move.steering = flight.duration, flight.steering
    cdef double room = move.end.x - flight.least_start if move.end.x > start.x else flight.most_start - move.end.x
    cdef double in_air = flight.duration - sidestep_time(physics, flight.steering.sidestep)
    # A fall leaves its edge a little sooner than was planned.
    move.steering.due_time = min(room / physics.run, in_air - 1.5 * CLEARANCE / physics.run)
    move.steering.due_speed = min(
        flight.speed + physics.gravity * min(room, flight.reach) / physics.run, physics.max_fall
    )


cdef inline double seconds_by(MoveGraph graph, const Flight* flight, Point span, double x) noexcept:
    """To x, by way of a landing within a span."""
    cdef double by = middle_of(flight.low) if flight.below else x
    cdef double on_foot = (fabs(by - clamp(by, span.x, span.y)) + fabs(x - by)) / graph.physics.run
    return flight.duration + FLIGHT_FEE + on_foot + (flight.below / graph.physics.climb if flight.below else 0)


cdef inline bint is_joined(MoveGraph graph, int y, double a, double b) noexcept:
    """Whether two places in a row are on one surface."""
    cdef const Row* row = &graph.surfaces.rows[y]
    return row.spots[first_from(row, a)].first == row.spots[first_from(row, b)].first


cdef inline bint is_next_to(MoveGraph graph, Point a, Point b) noexcept:
    if a.y == b.y:
        return is_joined(graph, <int>a.y, a.x, b.x)
    return fabs(a.x - b.x) <= ROUNDING and fabs(a.y - b.y) == 1 and is_on_ladder(graph.tiles, a.x, <int>min(a.y, b.y))


cdef int update(MoveGraph graph) except -1:
    """If it fails, the next call does the rest."""
    cdef Tiles tiles = graph.tiles
    cdef Box box
    cdef Source* source
    cdef int32_t node
    cdef int y, height = floor_of(graph.physics.height) + 1
    cdef NodeList heads = NodeList(NULL, 0, 0)
    graph.broken, graph.searches.landmarks, graph.searched = True, None, 0
    tiles.read(graph.markings_read != graph.markings)
    graph.markings_read, graph.version = graph.markings, tiles.version + graph.markings
    for y in range(1, tiles.height):
        for box in tiles.changed.items[:tiles.changed.count]:
            if box.y0 <= y <= box.y1 + height:
                redo_row(graph, y)
                break
    for node in range(graph.source_count):
        source = &graph.sources[node]
        for box in tiles.changed.items[:0 if source.stale else tiles.changed.count]:
            source.stale |= (
                box.x0 <= source.seen.x1 and source.seen.x0 <= box.x1
                and box.y0 <= source.seen.y1 and source.seen.y0 <= box.y1
            )
    redo_links(graph)
    try:
        for node in range(graph.source_count):
            if graph.sources[node].stale and graph.network.nodes[node].state != REMOVED:
                redo_section(graph, graph.sources[node].at, &heads)
    finally:
        release(heads.items)
    graph.spot_count = graph.network.count - graph.network.spare.size
    tiles.changed.count, graph.broken = 0, False
    return 0


cdef int redo_row(MoveGraph graph, int y) except -1:
    """Spots that are where they were keep their nodes."""
    cdef Row* old = &graph.surfaces.rows[y]
    cdef Row* new = &graph.spare_row
    cdef Py_ssize_t i, j
    graph.surfaces.find_spots(y, new)
    for i in range(old.count):
        j = first_from(new, old.spots[i].x)
        if j < new.count and new.spots[j].x == old.spots[i].x:
            new.spots[j].node = old.spots[i].node
        elif old.spots[i].node >= 0:
            graph.network.remove_node(old.spots[i].node)
            old.spots[i].node = -1
    old[0], new[0] = new[0], old[0]
    for i in range(old.count):
        if old.spots[i].node < 0:
            old.spots[i].node = add_node(graph, Point(old.spots[i].x, y))
    return 0


cdef int32_t add_node(MoveGraph graph, Point at) except -1:
    """The network knows only its x, which bounds the time of a route far better than the distance would."""
    reserve(&graph.sources, &graph.source_capacity, graph.source_count + 1, sizeof(Source))
    reserve(&graph.offers, &graph.offer_capacity, graph.source_count + 1, sizeof(double))
    cdef int32_t node = graph.network.add_node(Point(at.x, 0), 0)
    if node == graph.source_count:
        graph.sources[node].flights, graph.offers[node] = NULL, INFINITY
        graph.source_count += 1
    graph.sources[node].at, graph.sources[node].flight_count, graph.sources[node].stale = at, 0, True
    graph.network.reserve_arcs(node, BACKWARD, USUAL_ARCS)
    return node


cdef int redo_links(MoveGraph graph) except -1:
    """Links are few, and depend on cells far apart, so every edit redoes them all."""
    cdef Tiles tiles = graph.tiles
    cdef Terrain terrain
    cdef const Spot* start
    cdef const Spot* end
    cdef Link link
    cdef Py_ssize_t i
    for i in range(graph.teleport_count):
        graph.sources[graph.teleports[i].start_node].stale = True
    graph.teleport_count = 0
    terrain = begin_read(tiles.storage)
    try:
        for link in terrain.links.leaving.items[:terrain.links.leaving.count]:
            start = spot_at(graph.surfaces, link.start.x + 0.5, row_of(tiles, link.start.y) + 1)
            end = spot_at(graph.surfaces, link.end.x + 0.5, row_of(tiles, link.end.y) + 1)
            if start != NULL and end != NULL and start != end:
                reserve(&graph.teleports, &graph.teleport_capacity, graph.teleport_count + 1, sizeof(Teleport))
                graph.teleports[graph.teleport_count] = Teleport(
                    graph.sources[start.node].at, graph.sources[end.node].at, start.node, end.node,
                    graph.links.crossing((link.start.x, link.start.y), (link.end.x, link.end.y)).duration,
                )
                graph.teleport_count += 1
                graph.sources[start.node].stale = True
    finally:
        end_read(tiles.storage)
    return 0


cdef inline int offer(MoveGraph graph, NodeList* heads, const Spot* head, double seconds) except -1:
    if head == NULL or seconds >= graph.offers[head.node]:
        return 0
    if graph.offers[head.node] == INFINITY:
        append_node(heads, head.node)
    graph.offers[head.node] = seconds
    return 0


cdef int offer_landings(MoveGraph graph, NodeList* heads, const Flight* flight, double x) except -1:
    """From the take-off nearest to x: each spot that it can land on, and the next on either side."""
    cdef double take_off = clamp(x, flight.first_take_off, flight.last_take_off)
    cdef double before = fabs(x - take_off) / graph.physics.run
    cdef Point span = landings_from(flight, take_off)
    if span.x > span.y:
        return 0
    cdef const Row* row = &graph.surfaces.rows[flight.y]
    cdef const Spot* spots = row.spots
    cdef Py_ssize_t i = first_from(row, span.x), last = spots[i].last
    if i > spots[i].first and spots[i].x > span.x + ROUNDING:
        i -= 1
    while i <= last:
        offer(graph, heads, spots + i, before + seconds_by(graph, flight, span, spots[i].x))
        i = i + 1 if spots[i].x < span.y - ROUNDING else last + 1
    return 0


cdef int offer_flights(MoveGraph graph, NodeList* heads, int y, Py_ssize_t index) except -1:
    """Those that take off at a spot or before the next. A deep one is left to the ends of its take-offs."""
    cdef const Spot* spot = &graph.surfaces.rows[y].spots[index]
    cdef const Source* owner = owner_of(graph, spot.node)
    cdef const Flight* flight
    cdef double left = (spot - 1).x if index > spot.first else -INFINITY
    cdef double right = (spot + 1).x if index < spot.last else INFINITY
    cdef int i
    for i in range(owner.flight_count):
        flight = owner.flights + i
        if left < flight.last_take_off - ROUNDING and flight.first_take_off + ROUNDING < right:
            if flight.y <= y + SHALLOW or not flight.first_take_off < spot.x < flight.last_take_off:
                offer_landings(graph, heads, flight, spot.x)
    return 0


cdef int offer_moves(MoveGraph graph, NodeList* heads, int y, Py_ssize_t index) except -1:
    cdef const Spot* spot = &graph.surfaces.rows[y].spots[index]
    cdef const Teleport* teleport
    cdef Py_ssize_t i
    cdef int step
    for step in range(-1, 2, 2):
        if spot.first <= index + step <= spot.last:
            offer(graph, heads, spot + step, fabs(spot[step].x - spot.x) / graph.physics.run)
        if is_on_ladder(graph.tiles, spot.x, min(y, y + step)):
            offer(graph, heads, spot_at(graph.surfaces, spot.x, y + step), 1 / graph.physics.climb)
    for i in range(graph.teleport_count):
        teleport = graph.teleports + i
        if teleport.start_node == spot.node:
            offer(graph, heads, spot_at(graph.surfaces, teleport.end.x, <int>teleport.end.y), teleport.duration)
    return offer_flights(graph, heads, y, index)


cdef inline double tie_break(Point a, Point b) noexcept:
    cdef uint64_t state = <uint64_t>(a.x * 64) << 42 ^ <uint64_t>(b.x * 64) << 21 ^ <uint64_t>(a.y * 1021 + b.y)
    return TIE_BREAK * random_fraction(&state)


cdef int redo_section(MoveGraph graph, Point at, NodeList* heads) except -1:
    """The one that has a spot at a point."""
    cdef FlightFinder finder = graph.finder
    cdef const Row* row = &graph.surfaces.rows[<int>at.y]
    cdef Section section = section_of(row, first_from(row, at.x))
    cdef int32_t owner = row.spots[section.first].node
    cdef Source* source = &graph.sources[owner]
    cdef Py_ssize_t i
    # A flight depends on walls that it could have reached but for lost frames, and on the spots round its landings.
    cdef int margin = 4 + floor_of(2 * graph.physics.half_width + 3 * graph.physics.run * graph.physics.frame)
    finder.from_section(<int>at.y, section)
    cdef size_t size = finder.landings.count * sizeof(Flight)
    if size:
        block = reallocate(source.flights, size)
        if block == NULL:
            out_of_memory()
        source.flights = <Flight*>memcpy(block, finder.landings.flights, size)
    seen = finder.walls.seen
    for i in range(section.first, section.last + 1):
        source = &graph.sources[row.spots[i].node]
        source.seen = Box(seen.x0 - margin, seen.y0 - 1, seen.x1 + margin, seen.y1 + 1)
        source.owner, source.stale = owner, True
        source.flight_count = finder.landings.count if i == section.first else 0
    for i in range(section.first, section.last + 1):
        redo_arcs(graph, <int>at.y, i, heads)
    return 0


cdef int redo_arcs(MoveGraph graph, int y, Py_ssize_t index, NodeList* heads) except -1:
    cdef Network network = graph.network
    cdef int32_t node = graph.surfaces.rows[y].spots[index].node, head, i
    cdef Source* source = &graph.sources[node]
    heads.count = 0
    try:
        offer_moves(graph, heads, y, index)
        for i in range(network.sides[FORWARD].spans[node].count - 1, -1, -1):
            head = first_arc(&network.sides[FORWARD], node)[i].node
            if graph.offers[head] == INFINITY:
                network.remove_arc(node, head)
        network.reserve_arcs(node, FORWARD, heads.count)
        for head in heads.items[:heads.count]:
            network.put_arc(
                node, Arc(graph.offers[head] + tie_break(source.at, graph.sources[head].at), head, 0, 0)
            )
    finally:
        for head in heads.items[:heads.count]:
            graph.offers[head] = INFINITY
    source.stale = False
    graph.redone += 1
    return 0
