"""The phases of a tick that visit every agent. Python hears only of those to whom something happened."""

cimport cython
from libc.stdint cimport int64_t

from pathfind.agents.body._body cimport Body, own_position
from pathfind.agents.body._corridor cimport FIELD, NO_LEG, STRAIGHT
from pathfind.agents.body._order cimport ARRIVED, DRIVE, NO_ORDER, reach_from, set_goal, set_off
from pathfind.agents.body._replanning cimport NOW, REQUESTED, hurry, saw_map
from pathfind.agents.body._target cimport Target
from pathfind.agents.body._watchdog cimport note_goal_moved
from pathfind.agents.crowd._crowd cimport Crowd
from pathfind.agents.maps._map cimport MapLock
from pathfind.agents.maps._site cimport holds
from pathfind.agents.motion._following cimport Following, lock_map
from pathfind.agents.motion._platform_routing cimport PlatformRouting
from pathfind.agents.motion._platforming cimport move_under_gravity
from pathfind.agents.motion._routing cimport Routing, needs_check
from pathfind.agents.motion._steering cimport move_steered
from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance, same, squared_distance
from pathfind.core._read cimport Point, read_point

import numpy as np

from pathfind.agents.body._body import STATES_BY_CODE

cdef object STATE_NAMES = np.array([state.value for state in STATES_BY_CODE])
cdef double DRIFT = 0.05  # a straight leg is chosen anew when the target has moved by this share of it
cdef double TOUCHING = 1.02  # times the sum of two radii
cdef double CHECKS_PER_TICK = 400, CHECKS_PER_SECOND = 8  # the second is per agent


cdef inline bint track_target(Body body) noexcept:
    """Note where the target is, and say whether that calls for a new waypoint at once."""
    if body.target is None:
        return False
    cdef Point goal = body.target.at, position = body.motion.position
    cdef bint touches
    if body.traits.steered:
        touches = body.traits.avoids & body.target.group != 0
        reach_from(&body.order, touches * TOUCHING * (body.traits.radius + body.target.radius))
    if not same(body.order.goal, goal):
        note_goal_moved(&body.watchdog, abs(goal.x - body.order.goal.x) + abs(goal.y - body.order.goal.y))
        if body.order.state == ARRIVED and (
            min(distance(body.order.goal, goal), distance(position, goal) - body.order.range) > body.map.unit
        ):
            set_off(&body.order)  # it was teleported, so catching it again is a new arrival
    set_goal(&body.order, goal)
    return body.corridor.source == STRAIGHT and (
        squared_distance(goal, body.corridor.goal) > DRIFT * DRIFT * squared_distance(body.corridor.waypoint, position)
    )


cdef inline bint is_off_site(Body body) noexcept:
    """A map's far edges belong to the next, as a cell's do. One who stands there keeps the map that it was given."""
    cdef Point at = body.motion.position
    return not holds(body.site, at) or (
        (at.x == body.site.high.x or at.y == body.site.high.y) and not same(body.motion.velocity, Point(0, 0))
    )


@cython.final
cdef class Kernel:
    """Runs a world's bodies. Its lists must not change during a phase, which the world's lock ensures."""

    cdef Routing routing
    cdef Following following
    cdef Crowd crowd
    cdef MapLock lock
    cdef list bodies, steered, unsteered
    cdef Py_ssize_t first_check  # takes turns, for ticks in which not every way can be checked

    def __cinit__(self, bint terrain_speed, bint under_gravity):
        self.routing, self.lock, self.crowd = PlatformRouting() if under_gravity else Routing(), MapLock(), Crowd()
        self.following = Following(self.routing, self.lock, self.crowd, terrain_speed)
        self.replace(())

    def add(self, Body body not None):
        self.bodies.append(body)
        (self.steered if body.traits.steered else self.unsteered).append(body)
        if body.traits.group:
            self.crowd.bodies.append(body)

    def replace(self, bodies):
        self.crowd.wake_all()
        self.bodies, self.steered, self.unsteered, self.crowd.bodies = [], [], [], []
        for body in bodies:
            self.add(body)

    def vectors(self, str name):
        """A read-only array of every body's "position", "velocity" or "facing"."""
        array = np.empty((len(self.bodies), 2))
        cdef double[:, ::1] rows = array
        cdef int which = ("position", "velocity", "facing").index(name)
        cdef Body body
        cdef Point value
        cdef Py_ssize_t i
        for i in range(min(rows.shape[0], len(self.bodies))):
            body = <Body>self.bodies[i]
            value = own_position(body) if which == 0 else body.motion.velocity if which == 1 else body.motion.facing
            rows[i, 0], rows[i, 1] = value.x, value.y
        array.flags.writeable = False
        return array

    def states(self):
        cdef unsigned char[::1] codes = np.empty(len(self.bodies), np.uint8)
        cdef Py_ssize_t i
        for i in range(min(codes.shape[0], len(self.bodies))):
            codes[i] = (<Body>self.bodies[i]).order.state
        array = STATE_NAMES.take(codes)
        array.flags.writeable = False
        return array

    def save(self):
        return self.first_check, self.routing.requests, self.crowd.hold_ups.detours.save()

    def load_detours(self, queue, running, search):
        self.crowd.hold_ups.detours.load(queue, running, search)

    def load(self, Py_ssize_t first_check, list requests not None):
        self.first_check, self.routing.requests = max(first_check, 0), requests

    def locate(self, list targets, fail):
        """Read every moving target, and return those that have left their world.

        One that raises keeps its last position, and `fail` gets the error.
        """
        cdef Target target
        removed = []
        for target in targets:
            try:
                if not target.locate():
                    removed.append(target)
            except Exception as error:
                fail(error)
        return removed

    def check_ways(self, double now, double dt):
        """Let each body react to its target and the map. Returns those who need a search."""
        cdef Py_ssize_t count = len(self.bodies), index = self.first_check
        cdef double checks = CHECKS_PER_TICK + CHECKS_PER_SECOND * dt * count
        cdef Body body
        self.routing.now = now
        try:
            for _ in range(count):
                if index >= count:
                    index = 0
                body = <Body>self.bodies[index]
                index += 1
                if body.order.kind == NO_ORDER:
                    continue
                lock_map(self.following, body)
                if track_target(body) or body.order.kind == DRIVE or (
                    body.motion.displaced > 0 and body.corridor.source != NO_LEG
                ):
                    self.routing.check_way(body)
                elif checks > -CHECKS_PER_TICK * (body.corridor.source == NO_LEG) and needs_check(body, now):
                    checks -= 1
                    if -1 < checks <= 0:
                        self.first_check = index
                    self.routing.check_way(body)
        finally:
            self.lock.release()
        requests, self.routing.requests = self.routing.requests, []
        return requests

    def deliver(self, Body body not None, Path route not None, start, goal, int64_t version):
        """Hand a body the answer to its search, and say whether it could join the route.

        `version` is that of the map that was searched.
        """
        cdef Point began, sought
        read_point(start, "start", &began)
        read_point(goal, "goal", &sought)
        try:
            self.lock.hold(body.map)
            saw_map(&body.replanning, version)
            return self.routing.take_route(body, route, began, sought)
        finally:
            self.lock.release()

    def deliver_first_leg(self, Body body not None, Path leg not None, int64_t version):
        try:
            self.lock.hold(body.map)
            if leg.route.count > 1:
                saw_map(&body.replanning, version)
                self.routing.take_first_leg(body, leg)
            elif body.corridor.source == NO_LEG and same(body.corridor.origin, body.motion.position):
                self.routing.take_any_leg(body)
        finally:
            self.lock.release()

    def consult_field(self, Target target not None):
        """Its field has news, which those who follow it or wait for a search should have in this tick."""
        cdef double checks = CHECKS_PER_TICK
        cdef Body body
        try:
            for body in self.bodies:
                if body.target is target and (body.corridor.source == FIELD or body.replanning.plan == REQUESTED):
                    hurry(&body.replanning, NOW)
                    if checks > 0:
                        checks -= 1
                        lock_map(self.following, body)
                        self.routing.check_way(body)
        finally:
            self.lock.release()

    def move(self, double dt):
        try:
            if isinstance(self.routing, PlatformRouting):
                move_under_gravity(self.following, self.bodies, dt)
                return
            self.following.move_unsteered(self.unsteered, dt)
            if self.steered:
                move_steered(self.following, self.steered, dt)
        finally:
            self.lock.release()

    def off_site(self):
        """The bodies in an atlas that may be on another map now."""
        cdef Body body
        return [body for body in self.bodies if body.site is not None and is_off_site(body)]

    def take_reports(self):
        """What has happened, as `(body, event, detail)`."""
        reports, self.following.reports = self.following.reports, []
        return reports
