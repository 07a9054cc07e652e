"""Chooses an agent's next waypoint: its target if the way is straight, else one from a field or a route.

Everything here runs with the agent's map locked.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from pathfind.agents.body._body cimport needs_leg, teleport_distance
from pathfind.agents.body._corridor cimport (
    NO_LEG, Corridor, drop_leg, forget_straight_cost, go_by_field, go_by_route, go_straight, has_failed,
    is_link_end, note_cost, note_search, point_of, set_outcome, slide_waypoint,
)
from pathfind.agents.body._motion cimport CROSSING, move_to, take_displacement
from pathfind.agents.body._order cimport CHASE, DRIVE, FOLLOW, set_goal
from pathfind.agents.body._replanning cimport (
    NOW, REQUESTED, Replanning, answered, checked, hurry, invalidate, may_search_again, replan_now,
    request, saw_map, withdraw,
)
from pathfind.agents.body._watchdog cimport REPLAN_AFTER, reset_watchdog
from pathfind.agents.maps._map cimport Leg, Map
from pathfind.agents.motion._arrival cimport in_range_from
from pathfind.core._path cimport FOUND, UNPLANNED, UNREACHABLE, route_add_point
from pathfind.core._plane cimport along, distance, dot, minus, point
from pathfind.core._random cimport random_fraction
from pathfind.geometry._footprint cimport Footprint, at_least, longest_half

cdef double CHECK_EVERY = 0.15  # seconds, and up to twice that
# On a field it waits longer, by this share of the time to the target, up to so many seconds.
cdef double FIELD_DELAY = 0.06, MOST_FIELD_DELAY = 1
cdef double NO_DEARER = 1 + 1e-9, DEARER = 1 + 1e-6  # factors that allow for rounding
cdef double LINE_START = 32  # units of the map
cdef double FIRST_STEP = 0.2  # seconds
cdef Py_ssize_t STEPS_BACK = 3  # how many passed waypoints one who was pushed aside may return to
cdef int REJOIN_SPOTS = 5  # how many places on a leg are tried by one who is beside it
cdef double WORTH_A_BEND = 2  # what going back to a leg must save, in units of the cheapest ground
cdef int HALVINGS = 12  # of the search for where a leg is closed


cdef inline bint begins_too_dearly(Body body, Point spot) except -1:
    """On uneven ground a long line's start mostly shows that it is not the cheapest, so the rest need not be read."""
    cdef Map map = body.map
    if map.uniform or body.order.kind == FOLLOW:
        return False
    cdef Point position = body.motion.position
    cdef double length = distance(position, spot), part = LINE_START * map.unit
    if length < 4 * part:
        return False
    cdef Point onward = along(position, minus(spot, position), part / length)
    return map.can_move(position, onward, body.traits.footprint) and (
        map.cost(position, onward) + map.least_cost * (length - part)
        > DEARER * max(body.corridor.straight_cost, map.least_cost) * length
    )


cdef bint try_straight(Body body, Point spot) except -1:
    """Head for the goal's spot if the body can get there in a line, and no other way could be cheaper."""
    cdef Corridor* corridor = &body.corridor
    cdef Map map = body.map
    cdef Point position = body.motion.position
    cdef double cost, length
    if begins_too_dearly(body, spot) or not map.can_move(position, spot, body.traits.footprint):
        return False
    if body.order.kind != FOLLOW and not map.same_cell(position, spot):
        length = distance(position, spot)
        cost = map.least_cost * length if map.uniform else map.cost(position, spot)
        if not body.order.smooth or cost > NO_DEARER * max(corridor.straight_cost, map.least_cost) * length:
            return False
        if corridor.straight_cost == 0 and cost > NO_DEARER * map.least_link_cost(position, spot):
            return False
    if corridor.source == ROUTE and corridor.outcome == FOUND and same(corridor.goal, body.order.goal):
        if same(spot, point_of(body.route, body.route.route.count - 1)):
            go_by_route(corridor, body.route, body.route.route.count - 1)
            return True
    if corridor.source != STRAIGHT:
        body.route = None
    go_straight(corridor, position, spot, body.order.goal)
    withdraw(&body.replanning)
    return True


cdef inline Point nearest_on_leg(Path route, Py_ssize_t leg, Point at) noexcept:
    """A leg has the index of the point at its end."""
    cdef Point start = point_of(route, leg - 1), way = minus(point_of(route, leg), start)
    cdef double reach = dot(minus(at, start), way)
    return start if reach <= 0 else along(start, way, min(reach / dot(way, way), 1))


cdef Py_ssize_t nearest_leg(Body body) except -1:
    """Of those that it can walk straight to, or 0. While it waited, it may have gone a long way along the route."""
    cdef Point position = body.motion.position, spot
    cdef double least = DEARER * distance(position, point_of(body.route, 0))
    cdef Py_ssize_t leg, nearest = 0
    for leg in range(1, body.route.route.count):
        spot = nearest_on_leg(body.route, leg, position)
        if distance(position, spot) < least and not is_link_end(body.route, leg):
            if body.map.can_move(position, spot, body.traits.footprint):
                nearest, least = leg, distance(position, spot)
    return nearest


cdef inline double least_lead(Body body) noexcept:
    """A steered body turns before it reaches a waypoint. It would pass a nearer one without turning to it."""
    if not body.traits.steered:
        return 0
    return max(body.order.waypoint_radius, body.traits.radius) + 2 * CHECK_EVERY * body.order.speed + (
        dot(body.motion.velocity, body.motion.velocity) / (2 * body.traits.acceleration)
    )


cdef bint rejoin_leg(Body body, Py_ssize_t leg) except -1:
    """Head for a place on a leg close by, if that is cheaper than the line to its end, which may run beside a road."""
    cdef Map map = body.map
    cdef Point position = body.motion.position, end = point_of(body.route, leg)
    cdef Point foot = nearest_on_leg(body.route, leg, position), best = end, spot
    cdef double length = distance(foot, end), gap = distance(position, foot), ahead = least_lead(body), least = INFINITY
    cdef double cost
    if not body.order.smooth or gap < 1e-6 * map.unit or ahead >= length or is_link_end(body.route, leg):
        return False
    cdef double to_beat = map.cost(position, end) - WORTH_A_BEND * map.least_cost * map.unit
    if to_beat <= map.least_cost * distance(position, end):
        return False
    for _ in range(REJOIN_SPOTS):
        if ahead >= length:
            break
        spot = along(foot, minus(end, foot), ahead / length)
        if map.can_move(position, spot, body.traits.footprint):
            cost = map.cost(position, spot) - map.cost(foot, spot)
            if cost < least:
                best, least = spot, cost
        ahead = max(2 * ahead, gap / 2, map.unit)
    if least + map.cost(foot, end) >= to_beat or not map.can_move(best, end, body.traits.footprint):
        return False
    go_by_route(&body.corridor, body.route, leg - 1)
    slide_waypoint(&body.corridor, best)
    return True


cdef bint join_route(Body body, bint off_leg) except -1:
    """Skip the waypoints that can be seen past. One who is off its leg goes back to it, or to an earlier waypoint."""
    cdef Corridor* corridor = &body.corridor
    cdef Map map = body.map
    cdef Path route = body.route
    cdef Point position = body.motion.position, after
    cdef Py_ssize_t index
    cdef bint may_be_beside = off_leg and not map.uniform
    while body.order.smooth and not corridor.at_link and corridor.index + 1 < route.route.count:
        after = point_of(route, corridor.index + 1)
        if not map.can_move(position, after, body.traits.footprint):
            break
        if not map.uniform and map.cost(position, after) > NO_DEARER * (
            map.cost(position, corridor.waypoint) + map.cost(corridor.waypoint, after)
        ):
            break
        go_by_route(corridor, route, corridor.index + 1)
        off_leg = False
    cdef bint slid = not same(corridor.waypoint, point_of(route, corridor.index))  # onto the next leg
    if may_be_beside and 0 < corridor.index + slid < route.route.count:
        if rejoin_leg(body, corridor.index + slid):
            return True
        if slid and map.can_move(position, corridor.next, body.traits.footprint):
            go_by_route(corridor, route, corridor.index + 1)
            return True
    if not off_leg or (slid and map.can_move(position, corridor.waypoint, body.traits.footprint)):
        return True
    for index in range(corridor.index, max(corridor.index - STEPS_BACK, 0) - 1, -1):
        if (slid or index != corridor.index) and may_search_again(&body.replanning) and (
            dot(minus(point_of(route, index), position), minus(corridor.waypoint, position)) < 0 or index == 0
        ):
            break  # a new search is better than turning back
        if map.can_move(position, point_of(route, index), body.traits.footprint):
            if slid or index != corridor.index:
                go_by_route(corridor, route, index)
            return True
        if is_link_end(route, index):
            break
    return False


cdef double route_cost(Body body) except -1:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(1, body.route.route.count):
        if not is_link_end(body.route, i):
            total += body.map.cost(point_of(body.route, i - 1), point_of(body.route, i))
    return total


cdef inline bint edited_near(Body body, int64_t since, Point a, Point b) noexcept:
    """Whether edits may matter to a body in the box with two such corners."""
    cdef double margin = longest_half(body.traits.footprint) + body.map.unit
    cdef Point low = point(min(a.x, b.x) - margin, min(a.y, b.y) - margin)
    return body.map.changed(since, low, point(max(a.x, b.x) + margin, max(a.y, b.y) + margin))


cdef bint rest_is_open(Body body, int64_t since) except -1:
    """It was at that version of the map."""
    cdef Path route = body.route
    cdef Point a, b
    cdef Py_ssize_t i
    for i in range(body.corridor.index + 1, route.route.count):
        a, b = point_of(route, i - 1), point_of(route, i)
        if is_link_end(route, i):
            if not body.map.linked(a, b, body.traits.footprint):
                return False
        elif edited_near(body, since, a, b) and not body.map.can_move(a, b, body.traits.footprint):
            return False
    return True


cdef inline bint is_two_way(Body body, Point a, Point b) except -1:
    return body.map.can_move(a, b, body.traits.footprint) and body.map.can_move(b, a, body.traits.footprint)


cdef Path open_part(Body body):
    """The route from where it stands, as far as it is open and, like any first leg, can be walked back."""
    cdef Path part = Path.__new__(Path)
    cdef Point at = body.motion.position, end = body.corridor.waypoint, middle
    cdef Py_ssize_t index = body.corridor.index
    route_add_point(&part.route, at.x, at.y)
    while is_two_way(body, at, end):
        route_add_point(&part.route, end.x, end.y)
        index += 1
        if index == body.route.route.count or is_link_end(body.route, index):
            return part
        at, end = end, point_of(body.route, index)
    cdef Point reached = at
    for _ in range(HALVINGS):
        if distance(reached, end) < body.map.unit:
            break
        middle = along(reached, minus(end, reached), 0.5)
        if is_two_way(body, reached, middle):
            reached = middle
        else:
            end = middle
    if not same(reached, at) and is_two_way(body, at, reached):
        route_add_point(&part.route, reached.x, reached.y)
    return part


cdef inline void enclose(Point* low, Point* high, Point at) noexcept:
    low[0] = point(min(low.x, at.x), min(low.y, at.y))
    high[0] = point(max(high.x, at.x), max(high.y, at.y))


cdef bint edits_matter(Body body) noexcept:
    """Whether the edits since the last check are near enough to its way to matter."""
    cdef Corridor* corridor = &body.corridor
    cdef Point low = body.motion.position, high = low
    cdef Py_ssize_t i
    if has_failed(corridor) or corridor.source == NO_LEG:
        return True
    enclose(&low, &high, corridor.waypoint)
    if corridor.at_link:
        enclose(&low, &high, corridor.next)
    if corridor.source == ROUTE:
        for i in range(corridor.index + 1, body.route.route.count):
            enclose(&low, &high, point_of(body.route, i))
    return edited_near(body, body.replanning.map_version, low, high)


cdef bint could_end_nearer(Body body) except -1:
    """Whether a wall that moved the end of its way off the goal has gone."""
    cdef Point end = body.corridor.waypoint, goal = body.corridor.goal, spot = goal
    if body.corridor.source == ROUTE and body.corridor.outcome == FOUND:
        end = point_of(body.route, body.route.route.count - 1)
    elif body.corridor.source != STRAIGHT:
        return False
    return not same(end, goal) and body.map.place(&spot, body.traits.footprint) and (
        distance(spot, goal) * DEARER < distance(end, goal)
    )


cdef inline bint target_has_moved(Body body) noexcept:
    if body.replanning.tolerance < 0:
        return not body.map.same_cell(body.replanning.goal, body.order.goal)
    return distance(body.replanning.goal, body.order.goal) > body.replanning.tolerance


cdef inline bint place_body(Body body, Footprint footprint) except -1:
    cdef Point spot = body.motion.position
    cdef bint fits = body.map.place(&spot, footprint)
    move_to(&body.motion, spot)
    return fits


cdef class Routing:
    """Holds the world's time, and the bodies that have asked for a search."""

    def __cinit__(self):
        self.requests = []

    cdef int check_way(self, Body body) except -1:
        """Find the best waypoint that needs no search, and ask for a search if one is due."""
        if body.motion.force == CROSSING:
            return 0
        if body.order.kind == DRIVE:
            return self.check_footing(body)
        cdef Corridor* corridor = &body.corridor
        cdef Replanning* replanning = &body.replanning
        cdef double displaced = take_displacement(&body.motion), delay
        cdef bint off_leg = displaced > 0 or body.traits.steered, target_moved = target_has_moved(body)
        # Walls turn a steered body aside, so it can press on while it waits for a new route.
        cdef bint may_slide = body.traits.steered and not displaced and may_search_again(replanning)
        cdef Point spot = body.order.goal
        cdef bint goal_fits = body.map.place(&spot, body.traits.footprint)
        # One who has stalled gets a search of its own, in case the cheap answers are what holds it.
        cdef bint must_search = body.watchdog.stalled >= REPLAN_AFTER and replanning.plan != CURRENT
        cdef Leg leg
        if displaced or corridor.source == NO_LEG:
            place_body(body, body.traits.footprint)
        if displaced > teleport_distance(body):
            replan_now(replanning)
        checked(replanning, self.now + CHECK_EVERY * (1 + random_fraction(&body.random)))
        if target_moved and self.now >= replanning.next_search:
            forget_straight_cost(corridor)
        if goal_fits and try_straight(body, spot):
            return 0
        if corridor.source == ROUTE:
            if not join_route(body, off_leg):
                drop_leg(corridor, may_slide)
                replan_now(replanning)
            elif same(body.motion.position, corridor.waypoint) and corridor.outcome == FOUND:
                if not same(corridor.goal, body.order.goal):
                    invalidate(replanning)
        elif corridor.source != NO_LEG:
            invalidate(replanning)
            drop_leg(
                corridor,
                may_slide or not off_leg
                or body.map.can_move(body.motion.position, corridor.waypoint, body.traits.footprint),
            )
        if replanning.plan == CURRENT and not target_moved:
            return 0
        if body.target is not None and body.target.field is not None and not must_search and (
            (goal_fits or body.order.partial)
            and body.target.field.guide(body.motion.position, body.traits.footprint, body.order.partial, &leg)
        ):
            body.route = None
            go_by_field(corridor, body.motion.position, &leg)
            withdraw(replanning)
            if not body.traits.steered and body.order.speed > 0:
                delay = FIELD_DELAY * distance(body.motion.position, body.order.goal) / body.order.speed
                checked(replanning, replanning.next_check + min(delay, MOST_FIELD_DELAY))
            return 0
        return self.request_search(body)

    cdef int check_footing(self, Body body) except -1:
        """One who is driven needs a search only to come out of a wall, as the start of any route does."""
        set_goal(&body.order, body.motion.position)
        take_displacement(&body.motion)
        if not place_body(body, at_least(body.traits.footprint, body.map.skin)):
            self.request_search(body)
        return 0

    cdef int request_search(self, Body body) except -1:
        """One who is already waiting asks again when it needs a leg to walk meanwhile."""
        if request(&body.replanning, self.now) or (body.replanning.plan == REQUESTED and needs_leg(body)):
            self.requests.append(body)
        elif body.replanning.plan != REQUESTED and not may_search_again(&body.replanning):
            if body.corridor.source == NO_LEG and not has_failed(&body.corridor):
                set_outcome(&body.corridor, UNREACHABLE)
        return 0

    cdef int take_first_leg(self, Body body, Path leg) except -1:
        body.route = leg
        set_outcome(&body.corridor, UNPLANNED)
        drop_leg(&body.corridor, False)
        go_by_route(&body.corridor, leg, 1)
        note_cost(&body.corridor, leg, route_cost(body))
        return 0

    cdef int take_any_leg(self, Body body) except -1:
        """No good start is known, as behind a wall. A step along it still shows that the order was heard."""
        cdef Point at = body.motion.position, way = minus(body.order.goal, at), end, best = at
        cdef Footprint footprint = at_least(body.traits.footprint, body.map.skin)
        cdef int x, y
        cdef double length = min(FIRST_STEP * body.order.speed, body.map.unit)
        for x in range(-1, 2 if body.order.smooth else -1):
            for y in range(-1, 2):
                end = along(at, point(x, y), length)
                if not same(end, at) and (same(best, at) or dot(minus(end, best), way) > 0):
                    if body.map.can_move(at, end, footprint) and body.map.can_move(end, at, footprint):
                        best = end
        if not same(best, at):
            self.take_first_leg(body, Path([(at.x, at.y), (best.x, best.y)]))
        return 0

    cdef bint take_route(self, Body body, Path route, Point start, Point goal) except -1:
        """Set out on a route that was searched from `start`. False if it has moved, and cannot join it."""
        cdef Corridor* corridor = &body.corridor
        cdef Map map = body.map
        cdef Py_ssize_t count = route.route.count, first
        cdef bint off_leg = not same(body.motion.position, start)
        if count and not off_leg and not same(start, point_of(route, 0)):
            # One who is inside a wall comes out of it, but one who is only cramped may not cross a wall.
            if map.no_wall_between(start, start) and not map.no_wall_between(start, point_of(route, 0)):
                route, count = Path(status="start_blocked"), 0
            else:
                move_to(&body.motion, point_of(route, 0))
        if count and route.route.outcome != FOUND and not body.order.partial:
            if not in_range_from(body, point_of(route, count - 1)):
                route, count = Path(status=route.status, expanded=route.expanded), 0
        body.route = route
        note_search(corridor, goal, route.route.outcome)
        drop_leg(corridor, False)
        if body.order.kind == DRIVE:
            body.route = None
        elif count:
            first = 0 if count == 1 or is_link_end(route, 1) else 1
            go_by_route(corridor, route, max(first, nearest_leg(body)) if off_leg else first)
            if off_leg and not join_route(body, True):
                drop_leg(corridor, False)
                set_outcome(corridor, UNPLANNED)
                return False
            note_cost(corridor, route, map.least_cost * route.route.length if map.uniform else route_cost(body))
        answered(&body.replanning, goal, self.now, &body.random)
        return True

    cdef int give_up_way(self, Body body, bint leg_is_open) except -1:
        """What is left of a route is a better start than a first leg, which knows only the ground close by."""
        cdef Path part
        if body.corridor.source == ROUTE and may_search_again(&body.replanning):
            part = open_part(body)
            if part.route.count > 1:
                return self.take_first_leg(body, part)
        drop_leg(&body.corridor, leg_is_open)
        return 0

    cdef int check_edits(self, Body body) except -1:
        """After edits to the map, give up a way that they have closed or made dearer."""
        cdef Corridor* corridor = &body.corridor
        cdef Map map = body.map
        cdef bint matter = edits_matter(body), spoilt = False
        cdef int64_t since = body.replanning.map_version
        saw_map(&body.replanning, map.version)
        if not matter:
            return 0
        if corridor.source != NO_LEG:
            if not map.can_move(body.motion.position, corridor.waypoint, body.traits.footprint):
                self.give_up_way(body, False)
                spoilt = True
            elif (corridor.at_link and not map.linked(corridor.waypoint, corridor.next, body.traits.footprint)) or (
                corridor.source == ROUTE and not rest_is_open(body, since)
            ) or could_end_nearer(body):
                self.give_up_way(body, True)
                spoilt = True
            elif corridor.source == ROUTE and not map.uniform:
                spoilt = route_cost(body) > corridor.route_cost * DEARER
            elif not map.uniform:
                hurry(&body.replanning, NOW)
        if spoilt:
            replan_now(&body.replanning)
            reset_watchdog(&body.watchdog)
            if corridor.source != ROUTE:
                set_outcome(corridor, UNPLANNED)
        # A chaser also looks for a short cut when something changes within the span of its route.
        if spoilt or has_failed(corridor) or (corridor.source == ROUTE and body.order.kind == CHASE):
            invalidate(&body.replanning)
            hurry(&body.replanning, NOW)
            forget_straight_cost(corridor)
        return 0
