"""Detours round bodies that stand or are jammed.

A route is planned on the map alone. One who sees a barrier of bodies on it, or is held up, queues for a search
among the bodies to a point well along that route, and takes the way found if it is clearly quicker. A chaser that
waits its turn queues likewise, for a way to any free place in range.
"""

cimport cython
from libc.math cimport INFINITY, ceil
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport DETOUR, JOINING, WAITING, Avoidance, gives_way
from pathfind.agents.body._corridor cimport point_of
from pathfind.agents.body._order cimport NO_ORDER
from pathfind.agents.crowd._lattice_search cimport is_over, pitch_for
from pathfind.agents.crowd._neighbours cimport MOVER, Disc, near
from pathfind.agents.crowd._ways cimport Segment, Way, add_path, add_way, point_along, squared_distance_to
from pathfind.core._plane cimport along, distance, minus, norm, times, turned
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint

from collections import deque

cdef double SIGHT = 40, HORIZON = 100  # in radii: how far ahead it sees barriers, and rejoins its route
cdef double WORTHWHILE = 0.7  # a detour may cost this share of the delay that it avoids
cdef double THROUGH = 0.8  # of the distance at which two touch
cdef double WIDEST_DOOR = 8  # in radii, to either side of the way
cdef int32_t MOST_NODES = 60_000, MOST_PLACE_NODES = 2500
cdef double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 6  # seconds after a search that found nothing better; it doubles


cdef bint leads_through(Body body, Body other) noexcept:
    """Whether even its detour has no way round the other, as in a doorway."""
    cdef Way way
    if body.avoidance.manoeuvre != DETOUR:
        return False
    way.count = 0
    add_path(&way, point_of(body.detour, 0), body.detour)
    cdef double miss = THROUGH * (body.traits.radius + other.traits.radius)
    return squared_distance_to(&way, other.motion.position) < miss * miss


cdef int conclude(Body body, Path path, bint walled_off) except -1:
    cdef Avoidance* own = body.avoidance
    own.searching, own.walled_off = False, walled_off
    own.search_pause = FIRST_PAUSE if path is not None else min(max(2 * own.search_pause, FIRST_PAUSE), LONGEST_PAUSE)
    own.until_search = own.search_pause
    cdef double impeded = own.impeded
    if path is not None and not gives_way(own):
        if own.gathering == WAITING:
            own.gathering, own.tries, impeded = JOINING, own.tries - 1, 0
        begin_manoeuvre(body, DETOUR, path)
        own.impeded = impeded
    return 0


cdef int share_failure(Body body, queue) except -1:
    """Those beside it who have the same goal and are no smaller would search as long, and fail too."""
    cdef double sight = SIGHT * body.traits.radius
    cdef Body other
    for other in queue:
        if other.avoidance.searching and other.traits.radius >= body.traits.radius and (
            distance(other.avoidance.centre, body.avoidance.centre) < sight / 2
            and distance(other.motion.position, body.motion.position) < sight / 4
        ):
            conclude(other, None, body.avoidance.walled_off)
    return 0


cdef bint is_jam(Neighbours neighbours, Body body, const Way* way) noexcept:
    """Whether the first of those who are in the way is a mover."""
    cdef double radius = body.traits.radius, touch
    cdef bint stands = False, moves = False
    cdef Point at
    cdef int32_t j
    cdef int step
    for step in range(1, <int>SIGHT):
        at = point_along(way, step * radius)
        for j in neighbours.found[:near(neighbours, at, radius, 1)]:
            touch = radius + neighbours.discs[j].radius
            if neighbours.discs[j].body != <void*>body and distance(neighbours.places[j], at) < 0.95 * touch:
                moves |= neighbours.discs[j].role == MOVER
                stands |= neighbours.discs[j].role != MOVER
        if moves or stands:
            break
    return moves and not stands


cdef bint has_open_side(Body body, const Segment* segment, Point aside) except -1:
    """The wall that a door is in would cross both of the lines beside the segment."""
    cdef int side
    for side in (1, -1):
        if body.map.can_move(along(segment.start, aside, side), along(segment.end, aside, side), body.traits.footprint):
            return True
    return False


cdef double find_door(Body body, const Way* way, Point* door) except -1:
    """The first place on the way that has walls to both sides. Returns how far they are apart, or 0."""
    cdef Footprint footprint = body.traits.footprint
    cdef double radius = body.traits.radius, widest = WIDEST_DOOR * radius, length, width, side, reach
    cdef Point span, aside
    cdef int i, step
    for i in range(way.count):
        span = minus(way.segments[i].end, way.segments[i].start)
        length = norm(span)
        if length == 0 or has_open_side(body, &way.segments[i], times(turned(span), widest / length)):
            continue
        for step in range(1, <int>ceil(length / radius) + 1):
            door[0], aside, width = along(way.segments[i].start, span, min(step * radius / length, 1)), turned(span), 0
            for side in (1 / length, -1 / length):
                if body.map.can_move(door[0], along(door[0], aside, side * widest), footprint):
                    break
                reach = radius
                while reach < widest and body.map.can_move(door[0], along(door[0], aside, side * reach), footprint):
                    reach += radius
                width = max(width, reach)
            else:
                return width + radius
    return 0


cdef bint sees_barrier(Detours detours, Body body) except -1:
    cdef Neighbours crowd = detours.search.neighbours, barriers = detours.barriers
    cdef Py_ssize_t i
    if not detours.barriers_are_sorted:
        barriers.sort([<Body>crowd.discs[i].body for i in range(crowd.count) if crowd.discs[i].own.barrier], 0)
        detours.barriers_are_sorted = True
    cdef double radius = body.traits.radius, touch
    cdef const Disc* other
    cdef Point place
    cdef Way way
    cdef int32_t j
    way.count = 0
    for j in barriers.found[:near(barriers, body.motion.position, SIGHT * radius, 1)]:
        other, place = &barriers.discs[j], barriers.places[j]
        touch = 0.9 * (radius + other.radius)
        if not other.group & body.traits.avoids or other.floor != body.motion.floor:
            continue
        if distance(other.own.centre, body.avoidance.centre) < radius or (
            distance(place, body.avoidance.centre) < touch + body.order.range
        ):
            continue
        if not way.count:
            add_way(&way, body, SIGHT * radius, False)
        if squared_distance_to(&way, place) < touch * touch:
            return True
    return False


cdef bint begin_for_place(LatticeSearch search, Body body) except -1:
    """A chaser that waits its turn looks for a free place in range that it can get to without shoving anybody."""
    cdef double radius = body.traits.radius, left = distance(body.motion.position, body.order.goal) - body.order.range
    if left > SIGHT / 2 * radius or body.avoidance.tries <= 0:
        return False
    search.begin(body, body.order.goal, body.order.range, left + SIGHT * radius, MOST_PLACE_NODES)
    search.task.shoves = False
    return True


cdef bint begin(Detours detours, Body body) except -1:
    """False if nothing on the way ahead is worth a search."""
    cdef LatticeSearch search = detours.search
    cdef Way way
    cdef double cost = 0, delay = 0, radius = body.traits.radius, reach = 0, back
    cdef Point goal, door = body.motion.position
    cdef int i
    if body.avoidance.gathering == WAITING:
        return begin_for_place(search, body)
    search.task.shoves = True  # for the costs below
    way.count = 0
    add_way(&way, body, max(HORIZON * radius, HORIZON * pitch_for(body) / 2), False)
    if not way.count:
        return False
    # Only another door is a way round a jam. Skirting the queue to its head would only jump it.
    cdef bint jam = is_jam(search.neighbours, body, &way)
    cdef double door_width = find_door(body, &way, &door) if jam else 0
    cdef bint at_door = 0 < door_width < distance(body.motion.position, door)
    # It looks afresh: a request may come from a hold-up, and may have waited for many steps.
    if jam and not (at_door or body.order.kind == NO_ORDER or sees_barrier(detours, body)):
        return False
    goal = way.segments[way.count - 1].end
    if distance(goal, body.avoidance.centre) < radius and body.order.kind != NO_ORDER:
        reach = body.order.range
    if search.delay_at(body, &goal, False) > 0:  # it need only get to those who stand there
        reach = max(reach, 4 * radius)
    for i in range(way.count):
        cost += body.map.cost(way.segments[i].start, way.segments[i].end) / body.map.least_cost
        back = distance(way.segments[i].start, way.segments[i].end)
        if i == way.count - 1 and back > 0:
            back = max(back - reach, 0) / back
            way.segments[i].end = along(way.segments[i].start, minus(goal, way.segments[i].start), back)
        delay += search.delay_along(body, way.segments[i].start, way.segments[i].end)
    if body.order.kind == NO_ORDER and not body.map.can_move(body.motion.position, goal, body.traits.footprint):
        delay = INFINITY
    if delay < 2 * radius:
        return False
    search.begin(body, goal, reach, cost - reach + WORTHWHILE * delay, MOST_NODES)
    if jam and delay < INFINITY:
        search.task.door, search.task.door_width = door, door_width
        return at_door
    return True


@cython.final
cdef class Detours:
    """`barriers` holds those who stand too close together to pass between."""

    def __cinit__(self, Neighbours neighbours not None):
        self.barriers, self.search, self.queue = Neighbours(), LatticeSearch(neighbours), deque()

    cdef int look_ahead(self, Body body) except -1:
        return self.request(body) if sees_barrier(self, body) else 0

    cdef int request(self, Body body) except -1:
        if not body.avoidance.searching and body.avoidance.until_search <= 0:
            self.queue.append(body)
            body.avoidance.searching = True
        return 0

    cdef int serve(self, MapLock lock, Py_ssize_t nodes) except -1:
        cdef Py_ssize_t used = 0
        cdef Body body
        while used < nodes and (self.running is not None or self.queue):
            body = self.running if self.running is not None else self.queue.popleft()
            if not body.avoidance.searching or body.system is None:  # it has a new order, or has left
                self.running = None
                continue
            lock.hold(body.map)
            if self.running is None:
                used += <Py_ssize_t>HORIZON // 2
                if not begin(self, body):
                    conclude(body, None, False)
                    continue
                self.running = body
            used += self.search.advance(body, nodes - used)
            if is_over(self.search):
                self.running = None
                if self.search.task.found >= 0:
                    conclude(body, self.search.path(body), False)
                    if self.search.task.door_width:  # or it would mill between two queues
                        body.avoidance.until_search = LONGEST_PAUSE
                    continue
                conclude(body, None, self.search.task.bound == INFINITY)
                if self.search.count > MOST_NODES // 20:
                    share_failure(body, self.queue)
        return 0

    def save(self):
        running = None if self.running is None else (self.running.owner, *self.search.save())
        return [body.owner for body in self.queue], running

    def load(self, bodies, Body running, search):
        self.queue.extend(bodies)
        if running is not None:
            self.search.load(search)
            self.running = running
