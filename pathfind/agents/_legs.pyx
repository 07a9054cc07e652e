"""Moves an agent along its legs, and takes it from each to the next: waypoints, links and patrol stops."""

cimport cython
from libc.math cimport ceil, fmod

from pathfind.agents._body cimport (
    ARRIVED, BLOCKED, CHASE, DRIVE, FIELD, MOVING, NO_LEG, ROUTE, STALE, STRAIGHT,
)
from pathfind.agents._crowd cimport WALL_FENCES, take_step
from pathfind.agents._dice cimport random_way
from pathfind.agents._fence cimport Fence
from pathfind.agents._pilot cimport aim_at
from pathfind.core._path cimport FOUND, LIMIT, UNREACHABLE
from pathfind.core._plane cimport distance as gap, same

cdef int CROWDED = 5  # a reason for being blocked, after those of Outcome
cdef double SLIDE_STEP = 0.25  # of the map's unit
cdef double MOST_SLIDE_STEPS = 1 << 17  # enough to cross the largest map


cdef inline Point next_stop(Mover mover) noexcept:
    return (<Point*>mover.stops.route.items)[(mover.body.stop_index + 1) % mover.stops.route.count]


cdef int make_room(Mover mover, Point spot, double distance) except -1:
    """Have one who stands take up a new post, away from a spot."""
    mover.body.post = along(spot, random_way(&mover.body.dice), distance)
    mover.body.astray, mover.body.calm_for, mover.body.stuck = True, INFINITY, 0
    return 0


cdef int turn_into_gap(Mover mover, Point step, double unspent) except -1:
    """A gap that only just fits would be slid past within one step. Go back to it, and `unspent` into it."""
    cdef Body* body = &mover.body
    cdef Point slid = along(step, body.wall, -dot(step, body.wall))
    cdef Point spot = along(body.position, body.wall, 1.01 * norm(slid)), mouth
    cdef double radius = max(body.radius, mover.ground.skin), depth
    if unspent <= 0 or not mover.ground.place(&spot, radius):
        return 0
    depth = dot(minus(spot, body.position), body.wall)
    mouth = along(spot, body.wall, -depth)
    if depth > norm(slid) and -dot(slid, slid) <= dot(minus(mouth, body.position), slid) <= 0:
        spot = along(mouth, body.wall, min(depth, unspent))
        if mover.ground.clear(body.position, mouth, radius) and mover.ground.clear(mouth, spot, radius):
            body.position = spot
    return 0


@cython.final
cdef class Legs:
    def __cinit__(self):
        self.pilot, self.lease, self.crowded, self.reports = Pilot(), Lease(), [], []

    cdef int walk_all(self, list movers, double dt) except -1:
        """Move those who are not steered."""
        cdef Mover mover
        for mover in movers:
            if mover.body.steered:
                continue
            if mover.body.errand == REST:
                mover.body.velocity = point(0, 0)
                continue
            attend(self, mover)
            if mover.body.errand == DRIVE:
                self.slide(mover, dt)
            else:
                self.conclude(mover, self.walk(mover, dt))
        return 0

    cdef int conclude(self, Mover mover, int progress) except -1:
        """Bring the phase up to date, and report a change that Python must hear of."""
        cdef Body* body = &mover.body
        cdef Point way
        cdef int reason
        if progress == UNDER_WAY:
            # Jostling must not make a chaser arrive again and again.
            if body.phase != ARRIVED or not body.steered or (
                gap(body.position, body.goal) > body.range + body.radius
            ):
                if body.leg != NO_LEG or body.phase == ARRIVED:
                    body.phase = MOVING
            return 0
        if progress == THERE:
            way = minus(body.goal, body.position)
            if body.range > 0 and dot(way, way) > 0:
                body.facing = times(way, 1 / norm(way))
            if body.phase != ARRIVED and (body.errand != CHASE or mover._listens):
                self.reports.append((mover, "arrive", None))
            body.phase, body.thwarted = ARRIVED, False
        else:
            if not body.thwarted and body.phase != BLOCKED and (body.errand != CHASE or mover._listens):
                reason = body.failure if progress != BALKED else CROWDED if body.avoids else UNREACHABLE
                self.reports.append((mover, "blocked", reason))
            body.phase, body.thwarted = BLOCKED, True
        if body.errand != CHASE:
            body.errand, body.queued, body.post, body.rank = REST, False, body.position, INFINITY
        return 0

    cdef int standstill(self, Body* body) noexcept:
        """The progress of one who has no leg left to walk."""
        if body.failure == FOUND or (body.errand != CHASE and body.queued):
            return UNDER_WAY
        return THWARTED

    cdef int walk(self, Mover mover, double dt) except -1:
        """Move exactly along the legs, carrying leftover distance round corners."""
        cdef Body* body = &mover.body
        cdef Point travel = point(0, 0), way, at
        cdef double left = body.pace * dt, length, stride, edge, lap_left = INFINITY
        cdef int progress = UNDER_WAY, in_vain = 0
        cdef Py_ssize_t stop
        if body.waypoint_radius > 0 and body.leg != NO_LEG:
            self.cut_corner(mover, body.waypoint_radius)
        while True:
            if in_range(mover):
                progress = THERE
                break
            if body.leg == NO_LEG:
                progress = self.standstill(body)
                break
            way = minus(body.aim, body.position)
            length = norm(way)
            if length > 0:
                if left <= 0:
                    break
                way = body.facing = times(way, 1 / length)
                stride = min(left, length)
                if body.range > 0 and squared_gap(body.position, body.goal) < (
                    (body.range + stride) * (body.range + stride)
                ) and not has_next_stop(mover):
                    edge = distance_to_range(body, way)
                    if edge < stride and mover.ground.visible(along(body.position, way, edge), body.goal):
                        stride, progress = edge, THERE
                travel = along(travel, way, stride)
                left -= stride
                if stride < length * (1 - 1e-9) or progress == THERE:
                    body.position = along(body.position, way, stride)
                    if progress == THERE:
                        break
                    left = 0
                    continue
                body.position = body.aim
            stop, at = body.stop_index, body.position
            progress = self.turn(mover)
            in_vain += 1
            if length > 0 or stop != body.stop_index or not same(at, body.position):
                in_vain = 0
            if progress != UNDER_WAY or in_vain > 1:
                break
            if body.stop_index < stop:
                if lap_left == left:
                    break
                if lap_left != INFINITY:
                    left = fmod(left, lap_left - left)  # whole laps of a loop change nothing
                lap_left = left
        body.velocity = times(travel, 1 / dt)
        return progress

    cdef int slide(self, Mover mover, double dt) except -1:
        """Move one who is driven. Near walls it takes short steps, so that a long tick goes the same way."""
        cdef Body* body = &mover.body
        cdef Fence fences[WALL_FENCES]
        cdef Point start = body.position, wish = times(face_and_drive(body, dt), dt), step
        cdef double steps = 1
        if not mover.ground.clear(start, along(start, wish, 1), max(body.radius, mover.ground.skin)):
            steps = ceil(norm(wish) / (SLIDE_STEP * mover.ground.unit))
        for _ in range(<int>min(steps, MOST_SLIDE_STEPS)):
            step = take_step(body, mover.ground, times(wish, 1 / steps), fences, 0, dt)
            if same(step, point(0, 0)):
                break
            if body.scraped:
                turn_into_gap(mover, step, dot(wish, body.wall) / steps - dot(step, body.wall))
        body.velocity = times(minus(body.position, start), 1 / dt)
        return 0

    cdef int turn(self, Mover mover) except -1:
        """At the aim: choose the next one, or say how the way has ended."""
        cdef Body* body = &mover.body
        if body.leaps:
            return self.leap(mover)
        if has_next_waypoint(mover):
            aim_at(mover, body.index + 1)
            return UNDER_WAY
        if body.leg == ROUTE and body.failure != FOUND:
            # From here, a search that ran out of nodes may get further.
            body.outdated |= body.failure == LIMIT and mover.route.route.count > 1
            return self.standstill(body)
        if body.leg == STRAIGHT or body.leg == ROUTE:
            if same(body.planned, body.goal):
                return self.pass_stop(mover) if has_next_stop(mover) else THERE
            if body.leg == ROUTE:
                body.outdated = True
        if body.leg != FIELD and body.leg != STRAIGHT:
            body.leg = NO_LEG
        self.pilot.look(mover)
        return UNDER_WAY

    cdef int pass_stop(self, Mover mover) except -1:
        cdef Body* body = &mover.body
        cdef Point here = body.goal
        body.goal = body.searched = next_stop(mover)
        body.stop_index = (body.stop_index + 1) % mover.stops.route.count
        body.leg, body.outdated, body.next_search = NO_LEG, True, 0
        body.hemmed, body.pressed, body.circled = False, 0, 0
        if body.stop_index in mover.stops.jumps and mover.ground.linked(here, body.goal):
            body.leg, body.aim, body.onward, body.leaps = STALE, body.position, body.goal, True
            return UNDER_WAY
        self.pilot.look(mover)
        return UNDER_WAY

    cdef int leap(self, Mover mover) except -1:
        """Jump through a link, once there is room at its far end."""
        cdef Body* body = &mover.body
        cdef Mover other
        cdef double touch
        if body.avoids:
            for other in self.crowded:
                touch = other.body.radius + body.radius
                if other is not mover and other.body.group & body.avoids and (
                    squared_gap(other.body.position, body.onward) < touch * touch
                ):
                    if other.body.errand == REST and not other.body.astray:
                        make_room(other, body.onward, 1.1 * touch)
                    return UNDER_WAY
        if mover._listens:
            self.reports.append((mover, "link", ((body.aim.x, body.aim.y), (body.onward.x, body.onward.y))))
        body.position, body.leaps = body.onward, False
        if body.leg == ROUTE:
            aim_at(mover, body.index + 1)
            if has_next_waypoint(mover) and not body.leaps:
                aim_at(mover, body.index + 1)
        else:
            body.leg = NO_LEG
            self.pilot.look(mover)
        return UNDER_WAY

    cdef int cut_corner(self, Mover mover, double near) except -1:
        """Count a waypoint as passed from near it, if the way on is clear."""
        cdef Body* body = &mover.body
        cdef double distance = gap(body.position, body.aim)
        if distance > near:
            return 0
        if body.leaps:
            if distance <= max(body.waypoint_radius, body.radius):
                self.leap(mover)
        elif has_next_waypoint(mover):
            if mover.ground.clear(body.position, body.onward, body.radius):
                aim_at(mover, body.index + 1)
                self.cut_corner(mover, near)
        elif body.leg == FIELD:
            if not same(body.onward, body.aim) and mover.ground.clear(body.position, body.onward, body.radius):
                self.pilot.look(mover)
        elif has_next_stop(mover) and body.leg != STALE and body.failure == FOUND:
            if mover.ground.clear(body.position, next_stop(mover), body.radius):
                self.pass_stop(mover)
        return 0
