"""The phases of a tick that visit every agent. Python hears only of those to whom something happened."""

cimport cython
from libc.stdint cimport int64_t

from pathfind.agents._body cimport ARRIVED, DRIVE, MOVING, NO_LEG, REST, STRAIGHT, Body
from pathfind.agents._crowd cimport Crowd
from pathfind.agents._ground cimport Lease
from pathfind.agents._legs cimport Legs
from pathfind.agents._mover cimport Mover, Quarry
from pathfind.agents._pilot cimport Pilot, has_news
from pathfind.agents._steering cimport move_steered
from pathfind.core._path cimport Path
from pathfind.core._plane cimport distance as gap, same, squared_distance as squared_gap
from pathfind.core._read cimport Point, read_point

import numpy as np

cdef double DRIFT = 0.05  # a straight leg is aimed anew when the target has moved by this share of it
cdef double LOOKS_PER_TICK = 400, LOOKS_PER_SECOND = 8  # the second is per agent


@cython.final
cdef class Engine:
    """Runs a world's movers. Its lists must not change during a phase, which the world's lock ensures."""

    cdef Pilot pilot
    cdef Crowd crowd
    cdef Lease lease
    cdef Legs legs
    cdef list movers, steered
    cdef Py_ssize_t first_look  # takes turns, for ticks in which not everybody may look

    def __cinit__(self):
        self.legs, self.crowd, self.movers, self.steered = Legs(), Crowd(), [], []
        self.pilot, self.lease = self.legs.pilot, self.legs.lease

    def add(self, Mover mover not None):
        self.movers.append(mover)
        if mover.body.steered:
            self.steered.append(mover)
        if mover.body.group:
            self.legs.crowded.append(mover)

    def replace(self, movers):
        self.movers, self.steered, self.legs.crowded = [], [], []
        for mover in movers:
            self.add(mover)

    def snapshot(self, bint of_velocities):
        array = np.empty((len(self.movers), 2))
        cdef double[:, ::1] rows = array
        cdef Point value
        cdef Body* body
        cdef Py_ssize_t i
        for i in range(min(rows.shape[0], len(self.movers))):
            body = &(<Mover>self.movers[i]).body
            value = body.velocity if of_velocities else body.position
            rows[i, 0], rows[i, 1] = value.x, value.y
        array.flags.writeable = False
        return array

    def save(self):
        return self.pilot.now, self.first_look, self.pilot.requests

    def load(self, double now, Py_ssize_t first_look, list requests not None):
        self.pilot.now, self.first_look, self.pilot.requests = now, max(first_look, 0), requests

    @property
    def now(self):
        return self.pilot.now

    def locate(self, list quarries, list errors):
        """Read every moving target. One that fails keeps its last position."""
        cdef Quarry quarry
        for quarry in quarries:
            try:
                quarry.locate()
            except Exception as error:
                errors.append(error)

    def steer(self, double dt):
        """Let each mover react to its target and the map. Returns those who need a search."""
        cdef Py_ssize_t count = len(self.movers), index = self.first_look
        cdef double looks = LOOKS_PER_TICK + LOOKS_PER_SECOND * dt * count
        cdef Mover mover
        cdef Body* body
        try:
            for _ in range(count):
                if index >= count:
                    index = 0
                mover = <Mover>self.movers[index]
                body = &mover.body
                index += 1
                if body.errand == REST:
                    continue
                if mover.ground is not self.lease.held:
                    self.lease.hold(mover.ground)
                if mover.seen != mover.ground.version:
                    self.pilot.recheck(mover)
                if self.track(mover) or body.errand == DRIVE or (body.disturbed and body.leg != NO_LEG):
                    self.pilot.look(mover)
                elif self.pilot.now >= body.next_look and looks > 0 and has_news(mover):
                    looks -= 1
                    if looks <= 0:
                        self.first_look = index
                    self.pilot.look(mover)
        finally:
            self.lease.drop()
        requests, self.pilot.requests = self.pilot.requests, []
        return requests

    cdef inline bint track(self, Mover mover) noexcept:
        """Note where the target is, and say whether that calls for a new aim at once."""
        cdef Body* body = &mover.body
        if mover.quarry is None:
            return False
        if body.steered:
            body.company = max(body.company, <int>mover.quarry.members)
            if body.avoids & mover.quarry.group:
                body.range = max(body.stop_distance, 1.02 * (body.radius + mover.quarry.radius))
        if body.phase == ARRIVED and not same(body.goal, mover.quarry.at):
            if min(gap(body.goal, mover.quarry.at), gap(body.position, mover.quarry.at) - body.range) > (
                mover.ground.unit
            ):
                body.phase = MOVING  # it leapt away, so catching it again is a new arrival
        body.goal = mover.quarry.at
        return body.leg == STRAIGHT and (
            squared_gap(body.goal, body.planned) > DRIFT * DRIFT * squared_gap(body.aim, body.position)
        )

    def deliver(self, Mover mover not None, Path route not None, start, goal, int64_t revision):
        """Hand a mover the answer to its search. `revision` is that of the map that was searched."""
        cdef Point began, sought
        read_point(start, "start", &began)
        read_point(goal, "goal", &sought)
        try:
            self.lease.hold(mover.ground)
            self.pilot.take(mover, route, began, sought)
            if revision != mover.ground.version:
                mover.seen = -1
        finally:
            self.lease.drop()

    def dismiss(self, Mover mover not None):
        """Withdraw a mover's request, because a flow field will serve it."""
        mover.body.queued = False
        mover.body.next_look = 0

    def move(self, double dt):
        """Move everybody, and return what happened as `(mover, event, detail)`."""
        try:
            self.legs.walk_all(self.movers, dt)
            if self.steered:
                move_steered(self.legs, self.crowd, self.steered, dt)
        finally:
            self.lease.drop()
        self.pilot.now += dt
        reports, self.legs.reports = self.legs.reports, []
        return reports
