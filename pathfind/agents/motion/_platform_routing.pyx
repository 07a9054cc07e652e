"""Routing under gravity: chooses the next move, straight to the goal if it can, or else from a field or a route.

The corridor's waypoint is where that move ends. Everything here runs with the agent's map locked.
"""

cimport cython
from libc.math cimport fabs

from pathfind.agents.body._corridor cimport (
    FIELD, NO_LEG, ROUTE, STRAIGHT, Corridor, drop_leg, go_by_field, go_by_route, go_straight, has_failed, note_search,
    point_of, set_outcome,
)
from pathfind.agents.body._motion cimport NO_FORCE
from pathfind.agents.body._order cimport CHASE
from pathfind.agents.body._replanning cimport (
    CURRENT, NOW, answered, checked, hurry, invalidate, replan_now, saw_map, withdraw,
)
from pathfind.agents.body._target cimport POINT
from pathfind.agents.maps._map cimport Leg
from pathfind.agents.maps._platform_map cimport PlatformField, PlatformMap
from pathfind.agents.motion._arrival cimport in_range_from
from pathfind.agents.motion._footing cimport (
    IN_PLACE, drop_ground_move, gait_of, is_in_flight, is_level_with, origin_of, put_body, set_move,
)
from pathfind.core._path cimport FOUND, UNPLANNED, Path
from pathfind.core._plane cimport distance, point, same
from pathfind.core._random cimport random_fraction
from pathfind.core._read cimport Point
from pathfind.platformer._landings cimport Flight, take_off_near
from pathfind.platformer._move cimport CLIMB, LINK, NO_MOVE, RUN, Move, is_flight
from pathfind.platformer._move_graph cimport Source, Teleport, flight_move, ground_move, owner_of
from pathfind.platformer._mover cimport FLYING, HANGING, fits, has_ladder
from pathfind.platformer._physics cimport ROUNDING, Physics, centre_of, feet_of
from pathfind.platformer._route cimport PlatformRoute
from pathfind.platformer._search cimport are_joined, best_landing, come_down, least_by_link, locate_goal
from pathfind.platformer._surfaces cimport locate, next_corner

cdef double CHECK_EVERY = 0.15  # seconds, and up to twice that
cdef double AT_REST = 0.1  # the seconds after which a target that hangs in the air is not expected to come down

cdef enum Approach:
    TAKEN, PASSED, LOST


@cython.final
cdef class PlatformRouting(Routing):
    cdef bint take_aim(self, Body body, MoveGraph graph, GaitState* gait, Place* place) except -1:
        """Whether the goal is at a place to rest, or on its way down to one."""
        cdef const Physics* physics = &graph.physics
        cdef Point feet = feet_of(physics, body.order.goal), velocity = gait.goal_velocity
        cdef bint moves = body.order.kind == CHASE or (body.target is not None and body.target.kind != POINT)
        cdef bint found = locate_goal(graph, feet, place)
        if moves and gait.goal_still < AT_REST and not (
            found and (velocity.y == 0 or has_ladder(graph.tiles, physics, place.at))
        ):
            velocity = point(velocity.x / physics.cell_size, physics.down * velocity.y / physics.cell_size)
            found = come_down(graph, feet, velocity, place) or locate_goal(graph, feet, place)
        gait.aim = place.at if found else feet
        gait.aim_centre = centre_of(physics, place.at) if found else body.order.goal
        return found

    cdef int check_way(self, Body body) except -1:
        cdef MoveGraph graph = (<PlatformMap>body.map).graph
        cdef GaitState* gait = gait_of(body)
        cdef Corridor* corridor = &body.corridor
        cdef Place origin, aim
        cdef Move direct
        cdef PlatformField field
        if body.motion.force != NO_FORCE or (gait.mover.stance == FLYING and not is_in_flight(gait)):
            hurry(&body.replanning, NOW)  # nobody knows yet where it will come to rest
            return 0
        checked(&body.replanning, self.now + CHECK_EVERY * (1 + random_fraction(&body.random)))
        cdef bint has_ends = self.take_aim(body, graph, gait, &aim) and (
            locate_goal(graph, origin_of(graph, gait), &origin)
        )
        if has_ends and are_joined(graph, &origin, &aim):
            ground_move(&graph.physics, origin.at, aim.at, &direct)
            if direct.duration <= least_by_link(graph, origin.at, aim.at) or distance(origin.at, aim.at) <= 1:
                if corridor.source != ROUTE or distance(body.replanning.goal, gait.aim_centre) > 0:
                    body.route = None
                go_straight(corridor, body.motion.position, gait.aim_centre, body.order.goal)
                withdraw(&body.replanning)
                if gait.mover.stance != FLYING:
                    set_move(gait, &direct if direct.duration > 0 and same(origin.at, gait.mover.feet) else NULL)
                return 0
        if corridor.source != ROUTE and corridor.source != NO_LEG:
            invalidate(&body.replanning)
            drop_leg(corridor, True)
        if body.replanning.plan == CURRENT and distance(body.replanning.goal, gait.aim_centre) <= (
            body.map.unit / 2 if body.replanning.tolerance < 0 else body.replanning.tolerance
        ):
            return 0
        if has_ends and body.target is not None and body.target.field is not None:
            field = body.target.field
            field.wanted = gait.aim
            if field.leads_from(&origin) and distance(origin.at, field.goal) > IN_PLACE:
                body.route = None
                go_to(body, graph, origin.at if gait.move.kind == NO_MOVE else gait.move.end)
                withdraw(&body.replanning)
                return 0
        return self.request_search(body)

    cdef bint take_route(self, Body body, Path route, Point start, Point goal) except -1:
        cdef GaitState* gait = gait_of(body)
        cdef Py_ssize_t count = route.route.count
        if count and route.route.outcome != FOUND and not body.order.partial:
            if not in_range_from(body, point_of(route, count - 1)):
                route, count = Path(status=route.status, expanded=route.expanded), 0
        body.route = route
        note_search(&body.corridor, body.order.goal, route.route.outcome)
        drop_leg(&body.corridor, False)
        drop_ground_move(gait)
        gait.stretch = 0
        if count:
            go_by_route(&body.corridor, route, 0)
        answered(&body.replanning, goal, self.now, &body.random)
        return True

    cdef int take_any_leg(self, Body body) except -1:
        """It stands until it has a route, since a run that looks right may lead the wrong way."""
        return 0

    cdef int check_edits(self, Body body) except -1:
        """Each move is checked as it begins, so a route stays safe until the search that may better it."""
        saw_map(&body.replanning, body.map.version)
        invalidate(&body.replanning)
        hurry(&body.replanning, NOW)
        return 0

    cdef bint choose_move(self, Body body, GaitState* gait) except -1:
        """For a body at rest. False if its way has ended, or it has none."""
        cdef MoveGraph graph = (<PlatformMap>body.map).graph
        cdef Corridor* corridor = &body.corridor
        cdef PlatformRoute route
        cdef PlatformField field
        cdef Approach approach = LOST
        cdef Place here
        cdef Move move
        cdef Point before, to
        cdef bint more, cornered
        if corridor.source == NO_LEG:
            return False
        if not locate(graph.surfaces, gait.mover.feet, &here):
            if gait.mover.stance == HANGING:
                if not locate(graph.surfaces, origin_of(graph, gait), &here):
                    return let_go(graph, gait) or lose_way(body)
            elif not locate_goal(graph, gait.mover.feet, &here):
                return lose_way(body)
            if not is_at(graph, gait.mover.feet, &here, IN_PLACE):  # as when it overhangs a ledge
                to = next_corner(gait.mover.feet, here.at) if gait.mover.stance == HANGING else here.at
                cornered = gait.mover.stance == HANGING and not fits(graph.tiles, &graph.physics, to)
                if cornered:  # it has caught a ladder off its middle, and must climb clear of a wall to get there
                    to = point(gait.mover.feet.x, here.at.y)
                ground_move(&graph.physics, gait.mover.feet, to, &move)
                if move.kind == CLIMB and not cornered and fabs(here.at.x - gait.mover.feet.x) > IN_PLACE:
                    return lose_way(body)
                set_move(gait, &move)
                return True
        if corridor.source == STRAIGHT:
            ground_move(&graph.physics, here.at, gait.aim, &move)
            approach = go_for(graph, gait, &here, &move, ROUNDING)
        elif corridor.source == ROUTE and isinstance(body.route, PlatformRoute):
            route, approach = body.route, PASSED
            while approach == PASSED and 0 <= gait.stretch < route.stretch_count:
                move = route.stretches[gait.stretch].move
                approach = go_for(graph, gait, &here, &move, IN_PLACE)
                go_by_route(corridor, route, route.stretches[gait.stretch].last)
                if approach == PASSED or (approach == TAKEN and gait.move.kind >= LINK):
                    gait.stretch += 1
        elif corridor.source == FIELD and body.target is not None and body.target.field is not None:
            field = body.target.field
            if field.leads_from(&here):
                more, approach = True, PASSED
                while more and approach == PASSED:  # a step too short to take leads on from its end
                    before = here.at
                    more = field.next_move(&here, &move)
                    approach = go_for(graph, gait, &here, &move, IN_PLACE)
                    more = more and not same(here.at, before)
                go_to(body, graph, gait.move.end if approach == TAKEN else here.at)
        if approach == LOST:
            return lose_way(body)
        if approach == PASSED:
            put_body(body, graph, gait)
        return approach == TAKEN


cdef bint lose_way(Body body) except -1:
    if not has_failed(&body.corridor) or body.corridor.source == ROUTE:
        set_outcome(&body.corridor, UNPLANNED)
    drop_leg(&body.corridor, False)
    replan_now(&body.replanning)
    return False


cdef bint let_go(MoveGraph graph, GaitState* gait) except -1:
    """For one who hangs with no place to climb to. False if it has none to fall to either."""
    cdef Move move
    cdef Point feet = gait.mover.feet
    if not (fits(graph.tiles, &graph.physics, feet) and best_landing(graph, feet, 0, feet, &move)):
        return False
    set_move(gait, &move)
    return True


cdef void go_to(Body body, MoveGraph graph, Point feet) noexcept:
    cdef Point end = centre_of(&graph.physics, feet)
    cdef Leg leg = Leg(end, end, 0, False)
    go_by_field(&body.corridor, end if is_in_flight(&body.gait.state) else body.motion.position, &leg)


cdef inline bint is_at(MoveGraph graph, Point feet, const Place* place, double slack) noexcept:
    """Feet that are below a floor must climb all the way up to it."""
    cdef bint is_level = is_level_with(&graph.physics, feet.y, place.at.y) and (
        place.before.hangs or feet.y <= place.at.y + ROUNDING
    )
    return distance(feet, place.at) <= (slack if is_level else ROUNDING)


cdef bint leads_on_foot(MoveGraph graph, Place here, Point to) noexcept:
    cdef Place next
    while distance(here.at, to) > ROUNDING:
        if not locate(graph.surfaces, next_corner(here.at, to), &next) or not are_joined(graph, &here, &next):
            return False
        here = next
    return True


cdef Approach go_for(MoveGraph graph, GaitState* gait, Place* here, Move* move, double slack) noexcept:
    """Begin a move as the map now has it, or the run or climb that leads to it. Steps within `slack` count as made."""
    cdef bint on_foot = move.kind == RUN or move.kind == CLIMB
    cdef Place there, next = here[0]
    cdef Point to = move.end if on_foot else move.start
    if not locate(graph.surfaces, to, &there):
        return LOST
    if move.kind == RUN and there.before.hangs and fabs(here.at.x - to.x) <= slack and fabs(here.at.y - to.y) > slack:
        return PASSED  # it caught the ladder a little higher than planned, and may not need to go down
    if not leads_on_foot(graph, here[0], to):
        return LOST
    while distance(here.at, to) > ROUNDING:
        locate(graph.surfaces, next_corner(here.at, to), &next)
        if not is_at(graph, here.at, &next, slack):
            ground_move(&graph.physics, here.at, next.at, move)
            return take(gait, move)
        here[0], gait.mover.feet = next, next.at
    if on_foot:
        return PASSED
    if not (renew_flight(graph, &there, move) if is_flight(move.kind) else has_link(graph, &there, move)):
        return LOST
    return take(gait, move)


cdef inline Approach take(GaitState* gait, const Move* move) noexcept:
    gait.mover.feet = move.start
    set_move(gait, move)
    return TAKEN


cdef bint renew_flight(MoveGraph graph, const Place* start, Move* move) noexcept:
    """Take the quickest flight that there now is between the move's ends."""
    cdef const Flight* best = NULL
    cdef const Flight* flight
    cdef const Source* owner = owner_of(graph, start.before.node)
    cdef int i
    for i in range(owner.flight_count):
        flight = owner.flights + i
        if flight.y + <double>flight.below == move.end.y and (
            flight.low - ROUNDING <= move.end.x <= flight.high + ROUNDING
            and fabs(take_off_near(flight, move.end.x, move.start.x) - move.start.x) <= ROUNDING
        ):
            if best == NULL or flight.duration < best.duration:
                best = flight
    if best != NULL:
        flight_move(&graph.physics, best, move.start, move.end.x, move)
    return best != NULL


cdef bint has_link(MoveGraph graph, const Place* start, const Move* move) noexcept:
    cdef Teleport link
    for link in graph.teleports[:graph.teleport_count]:
        if link.start_node == start.before.node and distance(link.end, move.end) <= ROUNDING:
            return True
    return False
