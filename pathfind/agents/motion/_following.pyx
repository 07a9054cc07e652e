"""Path following: moves an agent along its leg, and on past waypoints, links and the points of `follow`."""

cimport cython
from libc.math cimport ceil, fmod

from pathfind.agents.body._avoidance cimport forget_goal, stand
from pathfind.agents.body._body cimport has_next_waypoint
from pathfind.agents.body._corridor cimport (
    FIELD, NO_LEG, ROUTE, STALE, STRAIGHT, Corridor, drop_leg, go_by_link, go_by_route, is_link_end, point_of,
)
from pathfind.agents.body._motion cimport WALL_PLANES, move_to, set_velocity, take_step
from pathfind.agents.body._order cimport ARRIVED, CHASE, DRIVE, arrive, block, end_order, set_off, set_stop
from pathfind.agents.body._replanning cimport REQUESTED, begin_plan, invalidate, withdraw
from pathfind.core._half_planes cimport HalfPlane
from pathfind.core._path cimport FOUND, LIMIT, UNREACHABLE
from pathfind.core._plane cimport distance, same, times
from pathfind.geometry._footprint cimport Footprint, at_least

from pathfind.core.status import Status

cdef double SLIDE_STEP = 0.25  # of the map's unit
cdef double MOST_SLIDE_STEPS = 1 << 17  # enough to cross the largest map


cdef inline Point next_stop(Body body) noexcept:
    return point_of(body.stops, (body.order.stop + 1) % body.stops.route.count)


cdef inline bint is_heard(Body body) except -1:
    """Whether Python needs to hear of an event that does not end the order."""
    return body.listeners is not None or body.handle.has_handlers


cdef int progress_without_leg(Body body) noexcept:
    if body.corridor.outcome == FOUND or (body.order.kind != CHASE and body.replanning.plan == REQUESTED):
        return UNDER_WAY
    return NO_WAY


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


cdef int slide(Body body, double dt) except -1:
    """Move one who is driven. Near walls it takes short steps, so that a long tick goes the same way."""
    cdef HalfPlane planes[WALL_PLANES]
    cdef Point start = body.motion.position, wish = times(driven_velocity(body, dt), dt), step
    cdef double steps = 1
    if not body.map.can_move(start, along(start, wish, 1), at_least(body.traits.footprint, body.map.skin)):
        steps = ceil(norm(wish) / (SLIDE_STEP * body.map.unit))
    for _ in range(<int>min(steps, MOST_SLIDE_STEPS)):
        step = take_step(
            &body.motion, body.map, body.traits.footprint, INFINITY, times(wish, 1 / steps), planes, 0, dt
        )
        if same(step, point(0, 0)):
            break
        if body.motion.on_wall:
            turn_into_gap(body, step, dot(wish, body.motion.wall) / steps - dot(step, body.motion.wall))
    set_velocity(&body.motion, times(minus(body.motion.position, start), 1 / dt))
    return 0


@cython.final
cdef class Following:
    def __cinit__(self, Routing routing not None, MapLock lock not None, Crowd crowd not None):
        self.routing, self.lock, self.crowd, self.reports = routing, lock, crowd, []

    cdef int move_unsteered(self, list bodies, double dt) except -1:
        cdef Body body
        for body in bodies:
            if body.traits.steered:
                continue
            if body.order.kind == NO_ORDER:
                set_velocity(&body.motion, point(0, 0))
                continue
            lock_map(self, body)
            if body.order.kind == DRIVE:
                slide(body, dt)
            else:
                self.conclude(body, self.walk(body, dt))
        return 0

    cdef int conclude(self, Body body, int progress) except -1:
        """Bring the order's state up to date, and report a change that Python must hear of."""
        cdef bint ends = body.order.kind != CHASE
        cdef Point offset
        if progress == UNDER_WAY:
            # Jostling must not make a chaser arrive again and again.
            if body.order.state != ARRIVED or not body.traits.steered or (
                distance(body.motion.position, body.order.goal) > body.order.range + body.traits.radius
            ):
                if body.corridor.source != NO_LEG or body.order.state == ARRIVED:
                    set_off(&body.order)
            return 0
        if progress == AT_GOAL:
            offset = minus(body.order.goal, body.motion.position)
            if body.order.range > 0 and dot(offset, offset) > 0:
                face(&body.motion, unit(offset))
            if arrive(&body.order) and (ends or is_heard(body)):
                self.reports.append((body, "arrive", None))
        elif block(&body.order) and (ends or is_heard(body)):
            reason = tuple(Status)[body.corridor.outcome if progress == NO_WAY else UNREACHABLE]
            crowded = progress == OBSTRUCTED and body.traits.avoids != 0
            self.reports.append((body, "blocked", "crowded" if crowded else reason))
        if ends:
            end_order(&body.order, body.order.state)
            withdraw(&body.replanning)
            stand(&body.avoidance, body.motion.position)
        return 0

    cdef int walk(self, Body body, double dt) except -1:
        """Move exactly along the legs, carrying leftover distance round corners."""
        cdef Point travel = point(0, 0), direction, at
        cdef double left = body.order.speed * dt, length, stride, edge, lap_left = INFINITY
        cdef int progress = UNDER_WAY, idle_turns = 0
        cdef Py_ssize_t stop
        if body.order.waypoint_radius > 0 and body.corridor.source != NO_LEG:
            self.cut_corner(body, body.order.waypoint_radius)
        while True:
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
                stride = min(left, length)
                if body.order.range > 0 and squared_distance(at, body.order.goal) < (
                    (body.order.range + stride) * (body.order.range + stride)
                ) and not has_next_stop(body):
                    edge = distance_to_range(body, direction)
                    if edge < stride and body.map.no_wall_between(along(at, direction, edge), body.order.goal):
                        stride, progress = edge, AT_GOAL
                travel = along(travel, direction, stride)
                left -= stride
                if stride < length * (1 - 1e-9) or progress == AT_GOAL:
                    move_to(&body.motion, along(at, direction, stride))
                    if progress == AT_GOAL:
                        break
                    left = 0
                    continue
                move_to(&body.motion, body.corridor.waypoint)
            stop, at = body.order.stop, body.motion.position
            progress = self.reach_waypoint(body)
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
        if corridor.source == ROUTE and corridor.outcome != FOUND:
            if corridor.outcome == LIMIT and body.route.route.count > 1:
                invalidate(&body.replanning)  # from here, a search that ran out of nodes may get further
            return progress_without_leg(body)
        if corridor.source == STRAIGHT or corridor.source == ROUTE:
            if same(corridor.goal, body.order.goal):
                return self.pass_stop(body) if has_next_stop(body) else AT_GOAL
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
        forget_goal(&body.avoidance)
        if is_link_end(body.stops, body.order.stop) and body.map.linked(here, body.order.goal):
            go_by_link(&body.corridor, body.motion.position, body.order.goal)
        else:
            self.routing.check_way(body)
        return UNDER_WAY

    cdef int take_link(self, Body body) except -1:
        """Go through a link, once there is room at its far end."""
        cdef Corridor* corridor = &body.corridor
        cdef Point start = corridor.waypoint, end = corridor.next
        if not self.crowd.make_room(body, end):
            return UNDER_WAY
        if is_heard(body):
            self.reports.append((body, "link", ((start.x, start.y), (end.x, end.y))))
        move_to(&body.motion, end)
        if corridor.source == ROUTE:
            go_by_route(corridor, body.route, corridor.index + 1)
            if has_next_waypoint(body) and not corridor.at_link:
                go_by_route(corridor, body.route, corridor.index + 1)
        else:
            drop_leg(corridor, False)
            self.routing.check_way(body)
        return UNDER_WAY

    cdef int cut_corner(self, Body body, double within) except -1:
        """Count a waypoint as passed from near it, if the way on is clear."""
        cdef Corridor* corridor = &body.corridor
        cdef Point position = body.motion.position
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
        elif corridor.source == FIELD:
            if not same(corridor.next, corridor.waypoint) and (
                body.map.can_move(position, corridor.next, body.traits.footprint)
            ):
                self.routing.check_way(body)
        elif has_next_stop(body) and corridor.source != STALE and corridor.outcome == FOUND:
            if body.map.can_move(position, next_stop(body), body.traits.footprint):
                self.pass_stop(body)
        return 0
