"""The phases of a tick that visit every agent. Python hears only of those to whom something happened."""

cimport cython
from libc.stdint cimport int64_t

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._corridor cimport NO_LEG, STRAIGHT
from pathfind.agents.body._order cimport ARRIVED, DRIVE, NO_ORDER, reach_from, set_goal, set_off
from pathfind.agents.body._replanning cimport NOW, hurry, saw_map, withdraw
from pathfind.agents.body._target cimport Target
from pathfind.agents.crowd._crowd cimport Crowd, note_company
from pathfind.agents.maps._map cimport MapLock
from pathfind.agents.motion._following cimport Following, lock_map
from pathfind.agents.motion._routing cimport Routing, needs_check
from pathfind.agents.motion._steering cimport move_steered
from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance, same, squared_distance
from pathfind.core._read cimport Point, read_point

import numpy as np

cdef double DRIFT = 0.05  # a straight leg is chosen anew when the target has moved by this share of it
cdef double TOUCHING = 1.02  # times the sum of two radii
cdef double CHECKS_PER_TICK = 400, CHECKS_PER_SECOND = 8  # the second is per agent


cdef inline bint track_target(Body body) noexcept:
    """Note where the target is, and say whether that calls for a new waypoint at once."""
    if body.target is None:
        return False
    cdef Point goal = body.target.at, position = body.motion.position
    if body.traits.steered:
        note_company(body, body.target.followers)
        if body.traits.avoids & body.target.group:
            reach_from(&body.order, TOUCHING * (body.traits.radius + body.target.radius))
    if body.order.state == ARRIVED and not same(body.order.goal, goal):
        if min(distance(body.order.goal, goal), distance(position, goal) - body.order.range) > body.map.unit:
            set_off(&body.order)  # it was teleported, so catching it again is a new arrival
    set_goal(&body.order, goal)
    return body.corridor.source == STRAIGHT and (
        squared_distance(goal, body.corridor.goal) > DRIFT * DRIFT * squared_distance(body.corridor.waypoint, position)
    )


@cython.final
cdef class Kernel:
    """Runs a world's bodies. Its lists must not change during a phase, which the world's lock ensures."""

    cdef Routing routing
    cdef Following following
    cdef Crowd crowd
    cdef MapLock lock
    cdef list bodies, steered
    cdef Py_ssize_t first_check  # takes turns, for ticks in which not every way can be checked

    def __cinit__(self):
        self.routing, self.lock, self.crowd, self.bodies, self.steered = Routing(), MapLock(), Crowd(), [], []
        self.following = Following(self.routing, self.lock, self.crowd)

    def add(self, Body body not None):
        self.bodies.append(body)
        if body.traits.steered:
            self.steered.append(body)
        if body.traits.group:
            self.crowd.bodies.append(body)

    def replace(self, bodies):
        self.bodies, self.steered, self.crowd.bodies = [], [], []
        for body in bodies:
            self.add(body)

    def snapshot(self, bint of_velocities):
        array = np.empty((len(self.bodies), 2))
        cdef double[:, ::1] rows = array
        cdef Point value
        cdef Py_ssize_t i
        for i in range(min(rows.shape[0], len(self.bodies))):
            value = (<Body>self.bodies[i]).motion.velocity if of_velocities else (<Body>self.bodies[i]).motion.position
            rows[i, 0], rows[i, 1] = value.x, value.y
        array.flags.writeable = False
        return array

    def save(self):
        return self.first_check, self.routing.requests

    def load(self, Py_ssize_t first_check, list requests not None):
        self.first_check, self.routing.requests = max(first_check, 0), requests

    def locate(self, list targets, fail):
        """Read every moving target. One that raises keeps its last position, and `fail` gets the error."""
        cdef Target target
        for target in targets:
            try:
                target.locate()
            except Exception as error:
                fail(error)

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
                elif checks > 0 and needs_check(body, now):
                    checks -= 1
                    if checks <= 0:
                        self.first_check = index
                    self.routing.check_way(body)
        finally:
            self.lock.release()
        requests, self.routing.requests = self.routing.requests, []
        return requests

    def deliver(self, Body body not None, Path route not None, start, goal, int64_t version):
        """Hand a body the answer to its search. `version` is that of the map that was searched."""
        cdef Point began, sought
        read_point(start, "start", &began)
        read_point(goal, "goal", &sought)
        try:
            self.lock.hold(body.map)
            self.routing.take_route(body, route, began, sought)
            saw_map(&body.replanning, version)
        finally:
            self.lock.release()

    def dismiss(self, Body body not None):
        """Withdraw a body's request, because a flow field will serve it."""
        withdraw(&body.replanning)
        hurry(&body.replanning, NOW)

    def move(self, double dt):
        """Move everybody, and return what happened as `(body, event, detail)`."""
        try:
            self.following.move_unsteered(self.bodies, dt)
            if self.steered:
                move_steered(self.following, self.steered, dt)
        finally:
            self.lock.release()
        reports, self.following.reports = self.following.reports, []
        return reports
