"""Chooses what an agent walks towards: its target if the way is straight, else a field or a route.

Everything here runs with the agent's map held.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.agents._body cimport CHASE, DRIVE, FIELD, FOLLOW, NO_LEG, STALE
from pathfind.agents._dice cimport random_fraction
from pathfind.agents._ground cimport GUIDED, PENDING, Ground
from pathfind.core._path cimport FOUND, START_BLOCKED, UNREACHABLE
from pathfind.core._plane cimport distance as gap, dot, minus, point

cdef double LOOK_EVERY = 0.15  # seconds, and up to twice that
cdef double FAR_LOOKS = 0.02  # on a field it waits longer, by this share of the time to the target
cdef double NO_DEARER = 1 + 1e-9
cdef Py_ssize_t STEPS_BACK = 3  # how many passed waypoints one who was pushed aside may return to


cdef inline Point waypoint(Path route, Py_ssize_t index) noexcept:
    return (<Point*>route.route.items)[index]


cdef bint is_jump(Path route, Py_ssize_t index) noexcept:
    cdef Py_ssize_t i
    for i in range(route.route.link_count):
        if route.route.links[i] == index:
            return True
    return False


cdef void aim_at(Mover mover, Py_ssize_t index) noexcept:
    cdef Body* body = &mover.body
    cdef Path route = mover.route
    cdef Py_ssize_t i
    if body.leg == ROUTE and index == body.index + 1:
        body.beyond = max(body.beyond - gap(body.aim, waypoint(route, index)), 0)
    else:
        body.beyond = 0
        for i in range(index + 1, route.route.count):
            body.beyond += gap(waypoint(route, i - 1), waypoint(route, i))
    body.leg, body.index, body.aim = ROUTE, index, waypoint(route, index)
    body.leaps = is_jump(route, index + 1)
    body.onward = waypoint(route, min(index + 1, route.route.count - 1))


cdef inline void lose_way(Body* body, bint may_walk_on) noexcept:
    body.leg = STALE if may_walk_on and body.leg != NO_LEG else NO_LEG
    body.leaps = False


cdef bint go_straight(Mover mover) except -1:
    """Aim at the target if the body can get there in a line, and no other way could be cheaper."""
    cdef Body* body = &mover.body
    cdef Ground ground = mover.ground
    cdef Point spot = body.goal
    cdef double cost, length
    if not ground.place(&spot, body.radius) or not ground.clear(body.position, spot, body.radius):
        return False
    if body.errand != FOLLOW and not ground.same_spot(body.position, spot):
        length = gap(body.position, spot)
        cost = ground.least_rate * length if ground.even else ground.cost(body.position, spot)
        if not body.smooth or cost > NO_DEARER * max(body.rate, ground.least_rate) * length:
            return False
        if body.rate == 0 and cost > NO_DEARER * ground.least_link_cost(body.position, spot):
            return False
    if body.leg == ROUTE and body.failure == FOUND and same(body.planned, body.goal):
        if same(spot, waypoint(mover.route, mover.route.route.count - 1)):
            aim_at(mover, mover.route.route.count - 1)
            return True
    if body.leg != STRAIGHT:
        body.origin = body.position
        mover.route = None
    body.leg, body.aim, body.planned, body.beyond = STRAIGHT, spot, body.goal, 0
    body.leaps = body.thwarted = body.queued = False
    body.outdated = True  # so that it searches as soon as it loses sight
    body.failure = FOUND
    return True


cdef bint join_route(Mover mover, bint off_line) except -1:
    """Skip the waypoints that can be seen past, or go back to one if the present one is out of reach."""
    cdef Body* body = &mover.body
    cdef Ground ground = mover.ground
    cdef Path route = mover.route
    cdef Point after
    cdef Py_ssize_t index
    while body.smooth and not body.leaps and body.index + 1 < route.route.count:
        after = waypoint(route, body.index + 1)
        if not ground.clear(body.position, after, body.radius):
            break
        if not ground.even and ground.cost(body.position, after) > NO_DEARER * (
            ground.cost(body.position, body.aim) + ground.cost(body.aim, after)
        ):
            break
        aim_at(mover, body.index + 1)
        off_line = False
    if not off_line:
        return True
    for index in range(body.index, max(body.index - STEPS_BACK, 0) - 1, -1):
        if index != body.index and body.next_search != INFINITY and (
            dot(minus(waypoint(route, index), body.position), minus(body.aim, body.position)) < 0
            or index == 0
        ):
            break  # a new search is better than turning back
        if ground.clear(body.position, waypoint(route, index), body.radius):
            if index != body.index:
                aim_at(mover, index)
            return True
        if is_jump(route, index):
            break
    return False


cdef double route_cost(Mover mover) except -1:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(1, mover.route.route.count):
        if not is_jump(mover.route, i):
            total += mover.ground.cost(waypoint(mover.route, i - 1), waypoint(mover.route, i))
    return total


cdef bint rest_is_open(Mover mover) except -1:
    cdef Path route = mover.route
    cdef Py_ssize_t i
    for i in range(mover.body.index + 1, route.route.count):
        if is_jump(route, i):
            if not mover.ground.linked(waypoint(route, i - 1), waypoint(route, i)):
                return False
        elif not mover.ground.clear(waypoint(route, i - 1), waypoint(route, i), mover.body.radius):
            return False
    return True


cdef inline void enclose(Point* low, Point* high, Point at) noexcept:
    low[0] = point(min(low.x, at.x), min(low.y, at.y))
    high[0] = point(max(high.x, at.x), max(high.y, at.y))


cdef bint touched(Mover mover) noexcept:
    """Whether the edits since the mover last checked could matter to it."""
    cdef Body* body = &mover.body
    cdef Point low = body.position, high = body.position
    cdef double margin = body.radius + mover.ground.unit
    cdef Py_ssize_t i
    if mover.seen == mover.ground.version:
        return False
    if mover.seen < 0 or body.failure != FOUND or body.leg == NO_LEG:
        return True
    enclose(&low, &high, body.aim)
    if body.leaps:
        enclose(&low, &high, body.onward)
    if body.leg == ROUTE:
        for i in range(body.index + 1, mover.route.route.count):
            enclose(&low, &high, waypoint(mover.route, i))
    return mover.ground.changed(
        mover.seen, point(low.x - margin, low.y - margin), point(high.x + margin, high.y + margin)
    )


@cython.final
cdef class Pilot:
    """Holds the world's time, and the movers who have asked for a search."""

    def __cinit__(self):
        self.requests = []

    cdef int look(self, Mover mover) except -1:
        """Find the best aim that needs no search, and ask for a search if one is due."""
        cdef Body* body = &mover.body
        cdef Ground ground = mover.ground
        cdef bint off_line = body.disturbed or body.steered, target_moved
        # Walls turn a steered body aside, so it can press on while it waits for a new route.
        cdef bint may_slide = body.steered and not body.disturbed and body.next_search != INFINITY
        cdef int guidance
        if body.errand == DRIVE:
            return self.find_footing(mover)
        if body.disturbed or body.leg == NO_LEG:
            ground.place(&body.position, body.radius)
        body.outdated |= body.strayed > 2 * (ground.unit + body.radius)
        body.disturbed, body.doubtful, body.strayed = False, False, 0
        body.next_look = self.now + LOOK_EVERY * (1 + random_fraction(&body.dice))
        if body.repath_tolerance < 0:
            target_moved = not ground.same_spot(body.searched, body.goal)
        else:
            target_moved = gap(body.searched, body.goal) > body.repath_tolerance
        if target_moved and self.now >= body.next_search:
            body.rate = 0
        if go_straight(mover):
            return 0
        if body.leg == ROUTE:
            if not join_route(mover, off_line):
                lose_way(body, may_slide)
                body.outdated = True
            elif same(body.position, body.aim) and body.failure == FOUND:
                body.outdated |= not same(body.planned, body.goal)
        elif body.leg != NO_LEG:
            body.outdated = True
            lose_way(body, may_slide or not off_line or ground.clear(body.position, body.aim, body.radius))
        if not (body.outdated or target_moved):
            return 0
        if mover.quarry is not None and mover.quarry.flow is not None:
            guidance = mover.quarry.flow.guide(body)
            if guidance == GUIDED:
                mover.route, body.origin, body.leg, body.failure = None, body.position, FIELD, FOUND
                body.queued, body.outdated = False, True
                if not body.steered and body.pace > 0:
                    body.next_look += min(FAR_LOOKS * gap(body.position, body.goal) / body.pace, 1)
                return 0
            if guidance == PENDING:
                return 0
        return self.ask(mover)

    cdef int find_footing(self, Mover mover) except -1:
        """One who is driven needs a search only to come out of a wall, as the start of any route does."""
        cdef Body* body = &mover.body
        body.goal, body.disturbed = body.position, False
        if not mover.ground.place(&body.position, max(body.radius, mover.ground.skin)):
            self.ask(mover)
        return 0

    cdef int ask(self, Mover mover) except -1:
        cdef Body* body = &mover.body
        if body.queued:
            return 0
        if self.now >= body.next_search:
            self.requests.append(mover)
            body.queued = True
        elif body.next_search != INFINITY:
            body.next_look = min(body.next_look, body.next_search)
        elif body.leg == NO_LEG and body.failure == FOUND:  # it may never plan again, and has no way left
            body.failure = UNREACHABLE
        return 0

    cdef int take(self, Mover mover, Path route, Point start, Point goal) except -1:
        """Set out on a route that was searched from `start`, where the mover may no longer be."""
        cdef Body* body = &mover.body
        cdef Ground ground = mover.ground
        cdef Py_ssize_t count = route.route.count
        cdef bint off_line = not same(body.position, start)
        mover.route, body.failure = route, route.route.outcome
        body.searched = body.planned = goal
        body.queued = body.outdated = False
        body.next_search = INFINITY if body.repath_least == INFINITY else (
            self.now + body.repath_least
            + (body.repath_most - body.repath_least) * random_fraction(&body.dice)
        )
        lose_way(body, False)
        if count and not off_line and not same(start, waypoint(route, 0)):
            # One who is inside a wall comes out of it, but one who is only cramped may not cross a wall.
            if ground.visible(start, start) and not ground.visible(start, waypoint(route, 0)):
                mover.route, body.failure, count = Path(status="start_blocked"), START_BLOCKED, 0
            else:
                body.position = waypoint(route, 0)
        if body.errand == DRIVE:
            mover.route = None
        if mover.route is None or not count:
            return 0
        aim_at(mover, 0 if count == 1 or is_jump(route, 1) else 1)
        if off_line and not join_route(mover, True):
            lose_way(body, False)
            body.outdated, body.failure, body.next_search, body.next_look = True, FOUND, 0, 0
            return 0
        body.thwarted &= body.failure != FOUND
        body.route_cost = ground.least_rate * route.route.length if ground.even else route_cost(mover)
        if count == 2 and body.failure == FOUND and route.route.length > 0:
            body.rate = body.route_cost / route.route.length
        return 0

    cdef int recheck(self, Mover mover) except -1:
        """After edits to the map, give up a way that they have closed or made dearer."""
        cdef Body* body = &mover.body
        cdef Ground ground = mover.ground
        cdef bint affected = touched(mover), spoilt = False
        mover.seen = ground.version
        if not affected:
            return 0
        if body.leg != NO_LEG:
            if not ground.clear(body.position, body.aim, body.radius):
                lose_way(body, False)
                spoilt = True
            elif (body.leaps and not ground.linked(body.aim, body.onward)) or (
                body.leg == ROUTE and not rest_is_open(mover)
            ):
                lose_way(body, True)
                spoilt = True
            elif body.leg == ROUTE and not ground.even:
                spoilt = route_cost(mover) > body.route_cost * (1 + 1e-6)
            elif not ground.even:
                body.next_look = 0
        # A chaser also looks for a short cut when something changes within the span of its route.
        if spoilt or body.failure != FOUND or (body.leg == ROUTE and body.errand == CHASE):
            body.outdated, body.next_look, body.rate = True, 0, 0
            if body.leg == NO_LEG and spoilt:
                body.failure = FOUND
        return 0
