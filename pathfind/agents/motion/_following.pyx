"""Path following: moves an agent along its leg, and on past waypoints, links and the points of `follow`."""

cimport cython
from libc.math cimport INFINITY, ceil, fmod

from pathfind.agents.body._avoidance cimport WAITING, forget_goal, is_on_path
from pathfind.agents.body._body cimport has_next_stop, has_next_waypoint, note_end
from pathfind.agents.body._corridor cimport (
    FIELD, NO_LEG, ROUTE, STALE, STRAIGHT, Corridor, drop_leg, go_by_link, go_by_route, has_failed, is_link_end,
    point_of, set_outcome, slide_waypoint, way_left,
)
from pathfind.agents.body._motion cimport (
    NO_FORCE, PUSH, WALL_PLANES, apply_force, cross_link, face, move_to, note_displacement, set_velocity,
    spend_force, take_step, turn_towards,
)
from pathfind.agents.body._order cimport (
    ARRIVED, CHASE, DRIVE, arrive, block, end_order, found_way, set_off, set_stop,
)
from pathfind.agents.body._replanning cimport (
    NOW, REQUESTED, begin_plan, hurry, invalidate, replan_now, withdraw,
)
from pathfind.agents.body._watchdog cimport (
    CARRY_ON, GIVE_UP, REPLAN, REPLAN_AFTER, has_given_up, judge, note_longer_way, note_progress, reset_watchdog,
    take_stock,
)
from pathfind.agents.crowd._landing cimport find_landing
from pathfind.agents.motion._arrival cimport distance_to_range, has_reached_goal, in_range
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, UNPLANNED, status_of
from pathfind.core._plane cimport capped, distance, dot, minus, norm, same, squared_distance, times, unit
from pathfind.geometry._footprint cimport Footprint, at_least

cdef double SLIDE_STEP = 0.25  # of the map's unit
cdef double MOST_SLIDE_STEPS = 1 << 17  # enough to cross the largest map
cdef double HEADWAY_SECONDS = 0.5  # progress counts as headway once it is this long a walk, or the body's radius
cdef double WALLED_OFF_HEADWAY = 8  # times that, where edging forward in a queue would lead nowhere
cdef double REJOIN = 6  # radii along the next leg
cdef int COST_ROUNDS = 24  # of the search for where a tick's time runs out on uneven ground


cdef inline Point next_stop(Body body) noexcept:
    return point_of(body.stops, (body.order.stop + 1) % body.stops.route.count)


cdef inline bint is_heard(Body body) except -1:
    """Whether Python needs to hear of an event that does not end the order."""
    return body.listeners is not None or body.intent.has_handlers


cdef int progress_without_leg(Body body) noexcept:
    if not has_failed(&body.corridor) or (body.order.kind != CHASE and body.replanning.plan == REQUESTED):
        return UNDER_WAY
    return NO_WAY


cdef inline double impatience(Body body) noexcept:
    """The watchdog's clock runs slower for one who may need most of its patience just to turn or to reverse."""
    cdef double reversal
    if not body.traits.steered:
        return 1
    reversal = 4 * body.order.own_speed / body.traits.acceleration + 3.2 / body.traits.turn_rate
    return 1 if reversal < 2 * REPLAN_AFTER else 2 * REPLAN_AFTER / reversal


cdef inline double headway_of(Body body) noexcept:
    cdef double length = min(HEADWAY_SECONDS * body.order.speed, max(body.traits.radius, body.map.unit / 4))
    return length * WALLED_OFF_HEADWAY if body.avoidance.walled_off else length


cdef inline int watch(Body body, double dt) noexcept:
    """The watchdog's verdict. Time without a speed does not count, nor time spent waiting for a route."""
    if body.order.speed == 0 or (body.avoidance.searching and not body.avoidance.search_pause) or (
        body.replanning.plan == REQUESTED
        and (body.corridor.source == NO_LEG or (body.corridor.source == ROUTE and body.corridor.outcome == UNPLANNED))
    ):
        return CARRY_ON
    cdef double step = headway_of(body)
    if abs(body.watchdog.gained) >= step:
        if is_on_path(body.avoidance):
            note_longer_way(&body.watchdog, body.detour.route.length)
        take_stock(&body.watchdog, way_left(&body.corridor, body.motion.position), step, body.order.speed)
        if not body.watchdog.stalled:
            return CARRY_ON
    return judge(&body.watchdog, dt * impatience(body))


cdef int turn_into_gap(Body body, Point step, double unspent) except -1:
    """A gap that only just fits would be slid past within one step. Go back to it, and `unspent` into it."""
    cdef Point position = body.motion.position, wall = body.motion.wall
    cdef Point slid = along(step, wall, -dot(step, wall))
    cdef Point spot = along(position, wall, 1.01 * norm(slid)), mouth
    cdef Footprint footprint = at_least(body.traits.footprint, body.map.skin)
    cdef double depth
    if unspent <= 0 or not body.map.place(&spot, footprint):
        return 0
    depth = dot(minus(spot, position), wall)
    mouth = along(spot, wall, -depth)
    if depth > norm(slid) and -dot(slid, slid) <= dot(minus(mouth, position), slid) <= 0:
        spot = along(mouth, wall, min(depth, unspent))
        if body.map.can_move(position, mouth, footprint) and body.map.can_move(mouth, spot, footprint):
            move_to(&body.motion, spot)
    return 0


cdef int slide(Body body, Point velocity, double dt, bint into_gaps) except -1:
    """Move at a velocity. Near walls it takes short steps, so that a long tick goes the same way."""
    cdef HalfPlane planes[WALL_PLANES]
    cdef Point start = body.motion.position, wish = times(within_limits(body, velocity, dt), dt), step
    cdef double steps = 1
    if not body.map.can_move(start, along(start, wish, 1), at_least(body.traits.footprint, body.map.skin)):
        steps = ceil(norm(wish) / (SLIDE_STEP * body.map.unit))
    for _ in range(<int>min(steps, MOST_SLIDE_STEPS)):
        take_step(&body.motion, body.map, body.traits.footprint, times(wish, 1 / steps), planes, 0, 1)
        step = body.motion.velocity
        if same(step, point(0, 0)):
            break
        if body.motion.on_wall and into_gaps:
            turn_into_gap(body, step, dot(wish, body.motion.wall) / steps - dot(step, body.motion.wall))
    set_velocity(&body.motion, times(minus(body.motion.position, start), 1 / dt))
    return 0


cdef int be_moved(Following following, Body body, double dt) except -1:
    """Be pushed or cross a link, and use what is left of the tick to go on."""
    cdef Point start = body.motion.position
    cdef double left = dt, spent
    while body.motion.force != NO_FORCE and left > 0:
        if body.motion.force == PUSH:
            spent = spend_force(&body.motion, left)
            slide(body, body.motion.forced, spent, False)
            note_displacement(&body.motion, distance(start, body.motion.position))
            left -= spent
        else:
            left = cross_link(&body.motion, left)
    if left > 1e-9 and body.order.kind != NO_ORDER:
        lock_map(following, body)
        following.routing.check_way(body)
        move_by_order(following, body, left)
    set_velocity(&body.motion, times(minus(body.motion.position, start), 1 / dt))
    return 0


cdef inline int move_by_order(Following following, Body body, double dt) except -1:
    cdef Point velocity
    if body.traits.paused:
        set_velocity(&body.motion, point(0, 0))
    elif body.order.kind != DRIVE:
        following.conclude(body, following.walk(body, dt), dt)
    else:
        velocity = capped(body.order.velocity, body.order.own_speed)
        face(&body.motion, unit(body.order.velocity))
        velocity = times(velocity, body.traits.speed_scale / following.ground_cost(body, body.motion.facing))
        slide(body, velocity, dt, True)
    return 0


cdef double affordable_length(Body body, Point direction, double length, double budget) except -1:
    """How far along a leg its cost reaches `budget`, which is less than that of the whole leg."""
    cdef Point start = body.motion.position
    cdef double low = 0, high = length, guess = min(budget / body.map.least_cost, length), cost
    for turn in range(COST_ROUNDS):
        cost = body.map.cost(start, along(start, direction, guess))
        if abs(cost - budget) <= 1e-9 * budget or cost == 0:
            break
        low, high = (guess, high) if cost < budget else (low, guess)
        # Scaling is exact on even ground, and halving is sure where the cost changes.
        guess = guess * budget / cost if turn < 2 and low < guess * budget / cost < high else (low + high) / 2
    return guess


@cython.final
cdef class Following:
    def __cinit__(self, Routing routing not None, MapLock lock not None, Crowd crowd not None, bint terrain_speed):
        self.routing, self.lock, self.crowd, self.terrain_speed = routing, lock, crowd, terrain_speed
        self.reports = []

    cdef int move_unsteered(self, list bodies, double dt) except -1:
        cdef Body body
        for body in bodies:
            if body.motion.force != NO_FORCE:
                lock_map(self, body)
                be_moved(self, body, dt)
            elif body.order.kind == NO_ORDER:
                set_velocity(&body.motion, point(0, 0))
            else:
                lock_map(self, body)
                move_by_order(self, body, dt)
        return 0

    cdef int conclude(self, Body body, int progress, double dt) except -1:
        """Bring the order's state up to date after a step, under the watchdog's eye."""
        cdef int verdict
        cdef double reach
        cdef Point offset
        if progress == UNDER_WAY:
            verdict = watch(body, dt)
            if verdict == REPLAN:
                replan_now(&body.replanning)
            elif verdict == GIVE_UP:
                return self.report(body, STUCK)
            if body.order.state == ARRIVED:
                # Jostling must not make a chaser arrive again and again, but it may not come to rest out of range.
                reach = body.order.range + body.traits.radius / (4 if body.avoidance.gathering == WAITING else 1)
                if not body.traits.steered or distance(body.motion.position, body.order.goal) > reach:
                    set_off(&body.order)
            elif body.corridor.source != NO_LEG and not has_given_up(&body.watchdog):
                set_off(&body.order)
                if body.corridor.outcome == FOUND and body.corridor.source != FIELD:
                    found_way(&body.order)
            return 0
        reset_watchdog(&body.watchdog)
        offset = minus(body.order.goal, body.motion.position)
        if progress == AT_GOAL and body.order.range > 0 and dot(offset, offset) > 0 and not is_on_path(body.avoidance):
            turn_towards(&body.motion, unit(offset), body.traits.turn_rate * dt)
        return self.report(body, progress)

    cdef int report(self, Body body, int progress) except -1:
        """Arrive or be blocked, and tell Python if it must hear of that."""
        cdef bint ends = body.order.kind != CHASE
        if progress == AT_GOAL:
            if arrive(&body.order) and (ends or is_heard(body)):
                self.reports.append((body, "arrive", None))
        elif block(&body.order) and (ends or is_heard(body)):
            if progress == NO_WAY:
                self.reports.append((body, "blocked", status_of(body.corridor.outcome)))
            else:
                self.reports.append((body, "blocked", "crowded" if body.avoidance.crowded else "stuck"))
        if ends:
            end_order(&body.order, body.order.state)
            withdraw(&body.replanning)
            note_end(body, progress != STUCK)
        return 0

    cdef double ground_cost(self, Body body, Point direction) except -1:
        """What its speed is divided by where it stands."""
        cdef double probe = 1e-4 * body.map.unit, cost
        if not self.terrain_speed:
            return 1
        cost = body.map.cost(body.motion.position, along(body.motion.position, direction, probe)) / probe
        return cost if 0 < cost < INFINITY else body.map.least_cost

    cdef int walk(self, Body body, double dt) except -1:
        """Move exactly along the legs, carrying leftover distance round corners."""
        cdef Point travel = point(0, 0), direction, at
        cdef double left = body.order.speed * dt, length, stride, spent, edge, lap_left = INFINITY
        cdef int progress = UNDER_WAY, idle_turns = 0
        cdef Py_ssize_t stop
        cdef bint nearly  # in range
        if body.order.waypoint_radius > 0 and body.corridor.source != NO_LEG:
            self.cut_corner(body, body.order.waypoint_radius)
        while body.motion.force == NO_FORCE:
            if in_range(body):
                progress = AT_GOAL
                break
            if body.corridor.source == NO_LEG:
                progress = progress_without_leg(body)
                break
            at = body.motion.position
            direction = minus(body.corridor.waypoint, at)
            length = norm(direction)
            if length > 0:
                if left <= 0:
                    break
                direction = times(direction, 1 / length)
                face(&body.motion, direction)
                stride = spent = min(left, length)
                if self.terrain_speed:
                    stride = min(left / body.map.least_cost, length)
                    spent = body.map.cost(at, along(at, direction, stride))
                    if spent > left:
                        stride, spent = affordable_length(body, direction, stride, left), left
                nearly = squared_distance(at, body.order.goal) < 1.001 * (body.order.range + stride) ** 2
                if nearly and body.order.range > 0 and not has_next_stop(body):
                    edge = distance_to_range(body, direction)
                    if edge < stride and body.map.no_wall_between(along(at, direction, edge), body.order.goal):
                        stride, progress = edge, AT_GOAL
                travel = along(travel, direction, stride)
                note_progress(&body.watchdog, spent)
                left -= spent
                if stride < length * (1 - 1e-9) or progress == AT_GOAL:
                    move_to(&body.motion, along(at, direction, stride))
                    if progress == AT_GOAL or not nearly:
                        break
                    left = 0
                    continue
                move_to(&body.motion, body.corridor.waypoint)
            stop, at = body.order.stop, body.motion.position
            progress = self.reach_waypoint(body)
            if body.motion.force != NO_FORCE and left > 0:
                left = body.order.speed * cross_link(&body.motion, left / body.order.speed)
            idle_turns += 1
            if length > 0 or stop != body.order.stop or not same(at, body.motion.position):
                idle_turns = 0
            if progress != UNDER_WAY or idle_turns > 1:
                break
            if body.order.stop < stop:
                if lap_left == left:
                    break
                if lap_left != INFINITY:
                    left = fmod(left, lap_left - left)  # whole laps of a loop change nothing
                lap_left = left
        set_velocity(&body.motion, times(travel, 1 / dt))
        return progress

    cdef int reach_waypoint(self, Body body) except -1:
        """Choose the next waypoint, or say how the way has ended."""
        cdef Corridor* corridor = &body.corridor
        if corridor.at_link:
            return self.take_link(body)
        if has_next_waypoint(body):
            go_by_route(corridor, body.route, corridor.index + 1)
            return UNDER_WAY
        if has_reached_goal(body):
            return self.pass_stop(body) if has_next_stop(body) else AT_GOAL
        if corridor.outcome == FOUND and same(corridor.goal, body.order.goal) and (
            corridor.source == STRAIGHT or corridor.source == ROUTE
        ):
            set_outcome(corridor, GOAL_BLOCKED)  # the way has ended, and not at the goal
            return progress_without_leg(body)
        if corridor.source == ROUTE and has_failed(corridor):
            if corridor.outcome == LIMIT and body.route.route.count > 1:
                invalidate(&body.replanning)  # from here, a search that ran out of nodes may get further
            return progress_without_leg(body)
        if corridor.source == ROUTE:
            invalidate(&body.replanning)
        if corridor.source != FIELD and corridor.source != STRAIGHT:
            drop_leg(corridor, False)
        self.routing.check_way(body)
        return UNDER_WAY

    cdef int pass_stop(self, Body body) except -1:
        cdef Point here = body.order.goal
        set_stop(&body.order, (body.order.stop + 1) % body.stops.route.count, next_stop(body))
        drop_leg(&body.corridor, False)
        begin_plan(&body.replanning, body.order.goal)
        if body.traits.steered:
            forget_goal(body.avoidance)
        reset_watchdog(&body.watchdog)
        if is_link_end(body.stops, body.order.stop) and body.map.linked(here, body.order.goal, body.traits.footprint):
            go_by_link(&body.corridor, body.motion.position, body.order.goal)
        else:
            self.routing.check_way(body)
        return UNDER_WAY

    cdef int take_link(self, Body body) except -1:
        """Go through a link, once there is room at its far end."""
        cdef Corridor* corridor = &body.corridor
        cdef Point start = corridor.waypoint, end = corridor.next, landing = end
        if not find_landing(self.crowd.bodies, body, &landing):
            return UNDER_WAY
        if is_heard(body):
            self.reports.append((body, "link", ((start.x, start.y), (end.x, end.y))))
        cdef double duration = body.map.link_duration(start, end)
        note_progress(&body.watchdog, headway_of(body))
        if duration > 0:
            apply_force(&body.motion, CROSSING, landing, duration)
            if not same(landing, body.motion.position):
                turn_towards(&body.motion, unit(minus(landing, body.motion.position)), INFINITY)
        else:
            move_to(&body.motion, landing)
        if body.replanning.plan == REQUESTED:
            withdraw(&body.replanning)  # its start is on the wrong side now
        if corridor.source == ROUTE:
            go_by_route(corridor, body.route, corridor.index + 1)
            if has_next_waypoint(body) and not corridor.at_link and same(landing, end):
                go_by_route(corridor, body.route, corridor.index + 1)
        else:
            drop_leg(corridor, False)
            hurry(&body.replanning, NOW)
            self.routing.check_way(body)
        return UNDER_WAY

    cdef int cut_corner(self, Body body, double within) except -1:
        """Count a waypoint as passed from near it, if the way on is clear."""
        cdef Corridor* corridor = &body.corridor
        cdef Point position = body.motion.position, ahead
        cdef double radius = body.traits.radius, left = distance(position, corridor.waypoint)
        if left > within:
            return 0
        if corridor.at_link:
            if left <= max(body.order.waypoint_radius, radius):
                self.take_link(body)
        elif has_next_waypoint(body):
            if body.map.can_move(position, corridor.next, body.traits.footprint):
                go_by_route(corridor, body.route, corridor.index + 1)
                self.cut_corner(body, within)
            elif body.avoidance.crowded:
                # The next leg may graze a wall further on. A crowd would jam if each had to touch the corner to see it.
                ahead = along(corridor.waypoint, capped(minus(corridor.next, corridor.waypoint), REJOIN * radius), 1)
                if body.map.can_move(position, ahead, body.traits.footprint):
                    slide_waypoint(corridor, ahead)
        elif corridor.source == FIELD:
            if not same(corridor.next, corridor.waypoint) and (
                body.map.can_move(position, corridor.next, body.traits.footprint)
            ):
                self.routing.check_way(body)
        elif has_next_stop(body) and corridor.source != STALE and corridor.outcome == FOUND:
            if body.map.can_move(position, next_stop(body), body.traits.footprint):
                self.pass_stop(body)
        return 0
