"""Kernel: the compiled side of a world's walkers. It takes their steps in order of time, and stops for Python only
when there is an event that someone listens to, or a move needs a decision.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from pathfind.agents.walkers._body cimport (
    CLAIMING, ESCAPE, IDLE, ORDERED, ROUTE, SEARCHING, SINGLE, STANDING, STEPPING, Errand, StepClock, WalkerBody,
    destination_of,
)
from pathfind.agents.walkers._cooperation cimport Cooperation
from pathfind.agents.walkers._headway cimport PATIENCE, begin_move, gives_up, measure_from, note_wait, wants_detour
from pathfind.agents.walkers._jams cimport Jam, Jams
from pathfind.agents.walkers._motion cimport Motion, body_at, direction_ahead, follower_of, leader_of
from pathfind.agents.walkers._routes cimport Route, Routes, ahead_on, straight_way
from pathfind.core._memory cimport release
from pathfind.core._path cimport Cell, Path
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.joint._graph cimport Graph, cell_of, graph_of, index_of
from pathfind.grid.joint._occupancy cimport BY_TURNS, FIXED, NOBODY, Site, is_walled_off
from pathfind.grid.joint._pibt cimport Pibt, UnitList, add_unit, new_pibt
from pathfind.grid.storage._steps cimport BY_LINK, NEVER, same_cell
from pathfind.grid.storage._storage cimport Storage, begin_read, end_read, read_cell
from pathfind.grid.storage._terrain cimport WALL, Terrain, inside

from operator import attrgetter

from pathfind.core.saves.structs import from_values, to_values

cdef enum:
    STEPS_PER_TICK = 1_000_000  # walkers who would take more catch up in the next tick
    NEARBY = 6  # cells, within which a detour knows of those who will not move

cdef double ROUNDING = 1e-9  # seconds by which a sum of frame times may fall short of a step's end
cdef object SERIAL = attrgetter("serial")


cpdef enum Need:  # what a move needs from the walker system
    NOTHING
    NEXT_PART  # it is new, or has finished a part
    REACHED  # the route is used up, or leads only into a goal that someone keeps
    NEW_ROUTE  # the target has moved, or the walker is out of the wall
    REFUSED  # by the map
    DETOUR  # round someone who will not move
    OCCUPIED


@cython.final
cdef class Kernel:
    cdef Storage storage
    cdef Pibt pibt
    cdef Routes routes
    cdef Motion motion
    cdef Cooperation team
    cdef Jams jams
    cdef StepClock clock
    cdef list spare_numbers
    cdef UnitList ready
    cdef int64_t added, turns, steps

    def __cinit__(self, BaseGrid grid not None, StepClock clock not None, uint64_t seed, budget, bint terrain_speed):
        cdef Terrain terrain = begin_read(grid.storage)
        cdef Graph graph = graph_of(terrain)
        end_read(grid.storage)
        self.storage, self.clock, self.spare_numbers = grid.storage, clock, []
        self.routes = Routes(graph.size)
        self.pibt = new_pibt(graph, self.routes, seed, None)
        self.motion, self.team, self.jams = Motion(), Cooperation(), Jams()
        self.motion.terrain, self.motion.clock, self.motion.terrain_speed = terrain, clock, terrain_speed
        self.motion.pibt, self.motion.routes, self.motion.bodies = self.pibt, self.routes, [None]
        self.team.motion, self.team.pibt, self.team.routes = self.motion, self.pibt, self.routes
        self.team.budget, self.team.jams, self.routes.graph = budget, self.jams, graph
        self.jams.motion, self.motion.late_movers, self.motion.grid = self.motion, [], grid

    def __dealloc__(self):
        release(self.ready.items)

    cdef int lock(self, WalkerBody taker) except -1:
        """Begin to read the map, in a tick or for someone's turn. Follow it with `unlock`."""
        self.pibt.graph = self.routes.graph = graph_of(begin_read(self.storage))
        self.pibt.immovable = self.routes.traffic.immovable = BY_TURNS if taker is None else FIXED
        # With diagonals or links, a ring may have a corner round which nobody can trail.
        self.pibt.rotates = taker is None and self.pibt.graph.tiling == NEVER and (
            self.motion.terrain.links.leaving.count == self.motion.terrain.seam_link_count
        )
        self.motion.taker = taker
        return 0

    cdef void unlock(self) noexcept:
        self.motion.taker = None
        end_read(self.storage)

    cdef int32_t index(self, cell) except -1:
        cdef Cell read
        read_cell(self.storage, cell, "cell", &read)
        return index_of(&self.pibt.graph, read)

    def add(self, WalkerBody body not None, step=None):
        if not self.spare_numbers:
            self.pibt.make_room(len(self.motion.bodies))
            self.routes.traffic.sites, self.routes.traffic.units = self.pibt.sites, self.pibt.units
            self.routes.make_room(len(self.motion.bodies))
            self.motion.bodies.append(None)
            self.spare_numbers.append(len(self.motion.bodies) - 1)
        body.number, body.serial, body.clock = self.spare_numbers[len(self.spare_numbers) - 1], self.added, self.clock
        self.motion.put_down(body, step)
        self.spare_numbers.pop()
        self.added += 1

    def remove(self, WalkerBody body not None):
        self.jams.disband(body.jam)
        self.spare_numbers.append(body.number)
        self.motion.pick_up(body)
        body.number, body.errand, body.pursued = NOBODY, IDLE, None

    def free_cell(self, WalkerBody body not None):
        """Withdraw any claim on a walker's cell on which no step has begun, so that it can be put down there again."""
        self.motion.withdraw(follower_of(self.motion, body))

    def set_speed(self, WalkerBody body not None, double speed):
        self.motion.set_speed(body, speed)

    def set_manner(self, WalkerBody body not None, bint yields, double priority):
        body.yields, body.priority = yields, priority
        if body.errand == IDLE and not yields:
            self.set_errand(body, IDLE)
        self.motion.publish(body)

    # Errands

    cpdef set_errand(self, WalkerBody body, Errand errand):
        """To ORDERED, SEARCHING or IDLE; or to ROUTE, which takes up the route that it had."""
        self.jams.disband(body.jam)
        self.motion.withdraw(body)
        if errand == IDLE:
            self.routes.stand(body.number, index_of(&self.pibt.graph, destination_of(body)))
            body.pursued = None
        elif body.errand == IDLE:  # a move that replaces another keeps its place in the order
            self.team.tickets += 1
            begin_move(&body.headway, self.team.tickets)
        elif errand == ORDERED:
            begin_move(&body.headway, body.headway.ticket)
        body.errand, body.turns.absent = errand, False
        self.motion.publish(body)
        if errand == ORDERED or errand == ROUTE:
            self.motion.wake(body)

    def note_wait(self, WalkerBody body not None):
        note_wait(&body.headway, 1)

    def follow(
        self, WalkerBody body not None, Errand errand, Path path not None, Py_ssize_t first, goal=None, pursued=None
    ):
        """Send a walker on along `path[first:]`."""
        cdef Cell cell
        for cell in (<Cell*>path.route.items)[:path.route.count if path.route.of_cells else 0]:
            if not inside(self.motion.terrain, cell.x, cell.y):
                first = -1
        if not (path.route.of_cells and 0 <= first <= path.route.count):
            raise ValueError("A walker's route is broken.")
        self.jams.disband(body.jam)
        self.lock(None)
        try:
            self.routes.load(body.number, index_of(&self.pibt.graph, destination_of(body)), path, first, body.reserves)
        finally:
            self.unlock()
        if goal is not None:
            body.goal.x, body.goal.y = goal
        body.errand, body.pursued = errand, pursued
        measure_from(&body.headway, self.routes.routes[body.number].left)
        self.motion.publish(body)
        self.motion.wake(body)

    def jump(self, WalkerBody body not None, cell):
        """Begin a step that takes no time, from where a walker stands to a cell that nobody has."""
        self.follow(body, ORDERED, Path([body.cell, cell], jumps=[1], of_cells=True), 1)
        self.motion.claim(body)
        self.motion.start(body)
        return [each for each in self.motion.take_reports() if each[1] != "link"]

    def way_out(self, WalkerBody body not None, cell):
        """The cells of a straight way from a walker to a cell, walls or not."""
        return straight_way(self.motion.terrain, body.stride.cell, cell_of(&self.pibt.graph, self.index(cell)))

    # Questions

    def need_of(self, WalkerBody body not None, bint in_turn):
        self.lock(body if in_turn else None)
        try:
            return <int>need(self, body)
        finally:
            self.unlock()

    def is_reserved(self, cell):
        cdef const Site* site = self.pibt.sites + self.index(cell)
        return site.holder != NOBODY or site.claimant != NOBODY

    def is_wall_of_walker(self, cell, bint in_turn):
        """Whether a cell is held by someone who will not move."""
        self.routes.traffic.viewer, self.routes.traffic.immovable = NOBODY, FIXED if in_turn else BY_TURNS
        return is_walled_off(&self.routes.traffic, self.index(cell))

    def walled_routes(self):
        """The walkers whose routes have a wall ahead."""
        cdef const Route* route
        cdef WalkerBody body
        cdef Py_ssize_t i
        found = []
        self.lock(None)
        try:
            for body in self.motion.bodies:
                if body is not None and body.errand == ROUTE:
                    route = self.routes.routes + body.number
                    for i in range(route.left):
                        if self.pibt.graph.flags[route.items[i].cell] & WALL:
                            found.append(body)
                            break
        finally:
            self.unlock()
        return found

    def home_of(self, WalkerBody body not None):
        """The cell to which an idle walker is going back, or `None`."""
        cdef const Route* route = self.routes.routes + body.number
        cdef Cell cell = cell_of(&self.pibt.graph, route.items[0].cell)
        return (cell.x, cell.y) if body.errand == IDLE and route.left else None

    def cell_ahead(self, WalkerBody body not None):
        cdef Cell cell = cell_of(&self.pibt.graph, ahead_on(self.routes.routes + body.number).cell)
        return cell.x, cell.y

    def steps_left(self, WalkerBody body not None):
        return self.routes.routes[body.number].left

    def changed_route(self, WalkerBody body not None):
        """A walker's route as a Path if it has strayed since it was last asked, or else `None`."""
        if not self.routes.routes[body.number].changed:
            return None
        cdef Path path = Path.__new__(Path)
        self.lock(None)
        try:
            self.routes.write_path(body.number, self.motion.terrain, path)
        finally:
            self.unlock()
        return path

    def is_taken(self, WalkerBody body not None, cell):
        """Whether another's reservation keeps a walker out of a cell at present."""
        cdef Site site = self.pibt.sites[self.index(cell)]
        return body.reserves and not {site.holder, site.claimant} <= {NOBODY, body.number}

    def is_kept(self, WalkerBody body not None, cell, bint in_turn):
        """Whether a cell is held by someone who means to stay there."""
        self.routes.traffic.immovable = FIXED if in_turn else BY_TURNS
        return is_kept(self, body, self.index(cell))

    def walls_of_walkers(self, WalkerBody body not None, known, bint in_turn):
        """The cells of those who will not move: of some known ones, on its route, and near it."""
        cdef const Route* route = self.routes.routes + body.number
        cdef Cell cell = body.stride.cell
        cdef int x, y
        cdef int32_t index
        indices = {self.index(each) for each in known}
        indices.update([route.items[x].cell for x in range(route.left)])
        for y in range(max(cell.y - NEARBY, 0), min(cell.y + NEARBY + 1, self.storage.rows)):
            for x in range(max(cell.x - NEARBY, 0), min(cell.x + NEARBY + 1, self.storage.columns)):
                indices.add(index_of(&self.pibt.graph, Cell(x, y)))
        self.routes.traffic.viewer, self.routes.traffic.immovable = body.number, FIXED if in_turn else BY_TURNS
        found = []
        for index in indices:
            if is_walled_off(&self.routes.traffic, index):
                cell = cell_of(&self.pibt.graph, index)
                found.append((cell.x, cell.y))
        return sorted(found)

    # Time

    def advance(self, double until):
        """Go on towards a time. Returns events and the walkers whose moves need something, or `None` at the end."""
        cdef UnitList needy = UnitList(NULL, 0, 0)
        cdef int32_t number
        try:
            self.lock(None)
            try:
                while not (self.motion.report_count or needy.count):
                    if not gather(self, until):
                        return None
                    if not self.motion.report_count and not list_needy(self, &needy):
                        choose(self)
            finally:
                self.unlock()
            return self.motion.take_reports(), sorted(
                [self.motion.bodies[number] for number in needy.items[:needy.count]], key=SERIAL
            )
        finally:
            release(needy.items)

    def postpone(self, WalkerBody body not None):
        """Leave a walker that stands until the next tick."""
        if body.number and body.stride.stage != STEPPING:
            self.team.postpone(body)

    def end_tick(self):
        cdef int32_t number
        for number in self.ready.items[:self.ready.count]:  # there are some only if the tick was cut short
            if body_at(self.motion, number) is not None and body_at(self.motion, number).ready:
                self.postpone(body_at(self.motion, number))
        self.ready.count = self.steps = 0
        self.team.end_tick()

    # Turns

    def take_turn(self, WalkerBody body not None):
        """Begin a walker's next step if it can go, and return the events."""
        self.turns += 1
        body.turns.last, body.turns.absent = self.turns, False
        self.motion.publish(body)
        self.lock(body)
        try:
            self.pibt.obstacles.count = 0
            if need(self, body) == NOTHING:
                self.team.enter(body)
                self.team.choose()
            body.turns.owed = body.stride.stage == CLAIMING
            if body.stride.stage == STEPPING or not self.routes.routes[body.number].left:
                body.turns.failures = 0
            else:
                note_failure(self, body)
        finally:
            self.unlock()
        return self.motion.take_reports()

    def finish_step(self, WalkerBody body not None):
        """Land a walker in mid-step now, unless it trails another, and return the events."""
        cdef WalkerBody follower = follower_of(self.motion, body)
        self.turns += 1
        body.turns.last = self.turns
        if body.stride.stage == STEPPING and leader_of(self.motion, body) is None:
            self.lock(body)
            try:
                self.motion.land(body)
                self.motion.wake(body)
                if follower is not None and follower.stride.stage == STEPPING:
                    self.motion.set_speed(follower, follower.speed)
                self.motion.set_off(follower)
            finally:
                self.unlock()
        return self.motion.take_reports()

    def take_late_movers(self):
        """Those who have taken a step that they were owed, in another's turn."""
        movers, self.motion.late_movers = self.motion.late_movers, []
        return movers

    # Saves

    def save(self):
        return [self.pibt.random, self.team.tickets, self.turns, self.steps, self.routes.nodes, self.jams.work]

    def restore(self, values):
        self.pibt.random, self.team.tickets, self.turns, self.steps, self.routes.nodes, self.jams.work = values

    def save_jams(self, bodies):
        return [self.jams.save(jam) for jam in {(<WalkerBody?>body).jam: None for body in bodies} if jam is not None]

    def restore_jam(self, dict saved, list members):
        self.jams.restore(saved, members)

    def save_body(self, WalkerBody body not None):
        cdef bint waiting = body.stride.stage != STEPPING and (
            body.ready or body.number in self.team.postponed.items[:self.team.postponed.count]
        )
        return {
            "errand": <int>body.errand, "claims": body.stride.stage == CLAIMING,
            "due": self.clock.time if waiting else body.stride.due, "goal": (body.goal.x, body.goal.y),
            "pursued": body.pursued and body.pursued.owner, "route": self.routes.save(body.number),
            "values": to_values([body.headway, body.turns]),
        }

    def restore_body(self, WalkerBody body not None, dict saved, step, WalkerBody pursued):
        """After all have been added."""
        cdef Route* route = self.routes.routes + body.number
        self.routes.restore(body.number, saved["route"])
        if route.items[route.left].cell != index_of(&self.pibt.graph, destination_of(body)):
            raise ValueError("a walker is not on its route")
        body.errand, body.pursued, (body.goal.x, body.goal.y) = saved["errand"], pursued, saved["goal"]
        body.headway, body.turns = from_values([body.headway, body.turns], saved["values"])
        if saved["claims"]:
            if body.stride.stage != STANDING or not route.left or self.pibt.sites[ahead_on(route).cell].claimant:
                raise ValueError("two walkers claim one cell")
            self.motion.claim(body)
        elif body.stride.stage == STEPPING:
            body.stride.share, body.stride.since = step["share"], step["at_time"]
        self.motion.set_timer(body, saved["due"])
        self.motion.publish(body)


cdef inline bint is_kept(Kernel kernel, WalkerBody body, int32_t cell) except -1:
    cdef WalkerBody holder = body_at(kernel.motion, kernel.pibt.sites[cell].holder)
    kernel.routes.traffic.viewer = body.number
    if not body.reserves:
        return False
    return is_walled_off(&kernel.routes.traffic, cell) or (
        holder is not None and holder is not body and holder.errand == IDLE and holder.stride.stage == STANDING
        and not kernel.routes.routes[holder.number].left
    )


cdef inline bint is_outdated(WalkerBody body, const Route* route) noexcept:
    """Whether a pursuer's target has moved. It takes a step on each route, however long the searches are."""
    cdef bint unused = route.left > 1 and route.left == route.count - 1
    return not body.pursued.number or not (unused or same_cell(destination_of(body.pursued), body.goal))


cdef Need need(Kernel kernel, WalkerBody body) except *:
    cdef const Route* route = kernel.routes.routes + body.number
    cdef int32_t ahead = ahead_on(route).cell
    cdef WalkerBody holder
    if body.stride.stage != STANDING or body.errand == SEARCHING or body.jam is not None:
        return NOTHING
    if body.errand == ORDERED:
        return NEXT_PART
    if body.errand == IDLE:
        if route.left and (gives_up(&body.headway) or (route.left == 1 and is_kept(kernel, body, ahead))):
            return OCCUPIED
        return NOTHING
    if body.pursued is not None and is_outdated(body, route):
        return NEW_ROUTE
    if not route.left:
        return NEW_ROUTE if body.errand == ESCAPE else NEXT_PART if body.errand == SINGLE else REACHED
    if body.errand == ROUTE and route.left == 1 and ahead == index_of(&kernel.pibt.graph, body.goal):
        if direction_ahead(kernel.motion, body) != BY_LINK and (
            body.pursued is not None or is_kept(kernel, body, ahead)
        ):
            return REACHED
    if not kernel.motion.is_allowed(body):
        return REFUSED
    if gives_up(&body.headway):
        return OCCUPIED
    if body.errand == ROUTE:
        return DETOUR if wants_detour(&body.headway) else NOTHING
    if not body.reserves:
        return NOTHING
    holder, kernel.routes.traffic.viewer = body_at(kernel.motion, kernel.pibt.sites[ahead].holder), body.number
    if body.errand == SINGLE and holder not in (None, body) and holder.errand != IDLE and not holder.speed:
        return OCCUPIED  # it would have to wait for that one's turn
    return OCCUPIED if is_walled_off(&kernel.routes.traffic, ahead) else NOTHING


cdef bint gather(Kernel kernel, double until) except -1:
    """Land and make ready all who are due at this instant or, if that is over, at the next. Returns whether any are."""
    cdef WalkerBody body
    if not kernel.ready.count:
        if kernel.motion.next_time() > until + ROUNDING or kernel.steps >= STEPS_PER_TICK:
            return False
        kernel.clock.time = kernel.motion.next_time()
    while kernel.motion.next_time() <= kernel.clock.time + ROUNDING:
        body = kernel.motion.pop_timer()
        kernel.steps += 1
        if body.stride.stage == STEPPING:
            kernel.motion.land(body)
        if not body.ready and body.speed:
            add_unit(&kernel.ready, body.number)
            body.ready = True
    return True


cdef Py_ssize_t list_needy(Kernel kernel, UnitList* needy) except -1:
    cdef WalkerBody body
    cdef int32_t number
    for number in kernel.ready.items[:kernel.ready.count]:
        body = body_at(kernel.motion, number)
        if body is not None and body.ready and body.speed and need(kernel, body) != NOTHING:
            add_unit(needy, number)
    return needy.count


cdef int choose(Kernel kernel) except -1:
    cdef WalkerBody body
    cdef int32_t number
    for number in kernel.ready.items[:kernel.ready.count]:  # claims first, so that the list's order is of no account
        body = body_at(kernel.motion, number)
        if body is not None and body.ready and body.stride.stage == CLAIMING:
            kernel.team.enter(body)
    for number in kernel.ready.items[:kernel.ready.count]:
        body = body_at(kernel.motion, number)
        if body is not None and body.ready:
            body.ready = False
            if body.speed:
                kernel.team.enter(body)
    kernel.ready.count = 0
    return kernel.team.choose()


cdef int note_failure(Kernel kernel, WalkerBody body) except -1:
    """After several turns in vain, stop waiting for those in the way who have taken no turn meanwhile."""
    cdef WalkerBody other = leader_of(kernel.motion, body)
    cdef int32_t number
    body.turns.failures += 1
    if body.turns.failures == 1:
        body.turns.first_failure = kernel.turns
    if body.turns.failures < PATIENCE:
        return 0
    body.turns.failures = 0
    while other is not None and other.stride.stage == CLAIMING and other is not body:
        add_unit(&kernel.pibt.obstacles, other.number)
        other = leader_of(kernel.motion, other)
    for other in () if body.jam is None else (<Jam>body.jam).members:
        if other.stride.stage == CLAIMING:
            add_unit(&kernel.pibt.obstacles, other.number)
    for number in kernel.pibt.obstacles.items[:kernel.pibt.obstacles.count]:
        other = body_at(kernel.motion, number)
        if other.speed or other.turns.last >= body.turns.first_failure:
            continue
        if other.jam is not None:
            kernel.jams.disband(other.jam)
        else:
            other.turns.absent = True
            kernel.motion.withdraw(other)
            kernel.motion.publish(other)
    return 0
