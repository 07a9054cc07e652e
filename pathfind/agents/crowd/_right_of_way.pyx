"""Settles who gives way, finds it a refuge, and lets it go on when the other has passed."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport ESCAPE, GATHERED, RETREAT, WAIT, Avoidance, gives_way
from pathfind.agents.body._body cimport end_manoeuvre
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.crowd._detours cimport begin_manoeuvre
from pathfind.agents.crowd._neighbours cimport MOVER, near
from pathfind.agents.crowd._patience cimport is_foiled, is_jammed, is_stuck
from pathfind.agents.crowd._ways cimport Way, add_way, squared_distance_to
from pathfind.core._path cimport Path
from pathfind.core._plane cimport along, dot, minus, point, same, squared_distance, times, turned

cdef double HORIZON = 400  # in radii: how much of the other's way a refuge must be off
cdef int32_t MOST_NODES = 3000


cdef bint is_confined(Body body, Point way, double touch) except -1:
    """Whether the walls to either side leave too little room for two to pass."""
    cdef Point at = body.motion.position, aside = times(turned(way), 1.05 * touch)
    cdef int left
    for left in range(5):
        if body.map.can_move(along(at, aside, -left / 4.0), along(at, aside, 1 - left / 4.0), body.traits.footprint):
            return False
    return True


cdef inline void resume(Body body) noexcept:
    end_manoeuvre(body)
    body.avoidance.rank, body.avoidance.impeded = own_rank(body), 0
    body.superior = body.detour = None


cdef inline int add_way_of(Way* way, Body body, Body asker, MapLock lock) except -1:
    lock.hold(body.map)
    return add_way(way, body, HORIZON * asker.traits.radius, True)


cdef Path find_refuge(LatticeSearch search, Body body, Body winner, Body root, bint past_winner, MapLock lock):
    cdef Way way
    way.count = 0
    add_way_of(&way, winner, body, lock)
    if root is not winner:
        add_way_of(&way, root, body, lock)
    lock.hold(body.map)
    search.way, search.obstacle = &way, NULL if past_winner else <void*>winner
    search.clearance = (body.traits.radius + max(winner.traits.radius, root.traits.radius)) * (1 - 1e-9)
    search.begin(body, point(0, 0), 0, INFINITY, MOST_NODES)
    search.advance(body, MOST_NODES)
    return search.path(body) if search.task.found >= 0 else None


cdef bint has_passed(Body superior, Body body, MapLock lock) except -1:
    """Whether no part of the superior's way is nearer to the body than the superior is now."""
    cdef Point at = body.motion.position
    cdef Way way
    way.count = 0
    if superior.system is None or superior.order.speed == 0 or follows(superior, body):
        return True
    if superior.avoidance.gathering >= GATHERED and same(superior.avoidance.preferred, point(0, 0)):
        return True  # a chaser stops short of the end of its way
    if body.avoidance.manoeuvre == WAIT and (is_stuck(superior) or is_stuck(body)):
        if superior.avoidance.pace < 0.05:  # waiting has not helped it
            return True
    if body.avoidance.manoeuvre == ESCAPE:
        return False
    if gives_way(superior.avoidance) and superior.avoidance.manoeuvre != ESCAPE:
        return True
    add_way_of(&way, superior, body, lock)
    return squared_distance_to(&way, at) >= squared_distance(superior.motion.position, at) * (1 - 1e-9)


cdef Body next_in_file(Neighbours neighbours, Body body):
    """One of higher rank who follows the superior, and is about to pass too, against the body's own way."""
    cdef Point at = body.motion.position
    cdef Point onward = minus(body.corridor.waypoint if body.corridor.source == STRAIGHT else body.corridor.next, at)
    cdef const Disc* other
    cdef double rank = own_rank(body)
    cdef int32_t j
    for j in neighbours.found[:near(neighbours, at, body.traits.radius, 3)]:
        other = &neighbours.discs[j]
        if other.role == MOVER and other.own.rank > rank and not gives_way(other.own) and (
            other.group & body.traits.avoids and other.body != <void*>body.superior
            and not follows(<Body>other.body, body)
            and dot(other.way, minus(at, neighbours.places[j])) > 0
            and dot(other.way, (<Body>body.superior).avoidance.preferred) > 0
            and (body.order.kind == NO_ORDER or dot(other.way, onward) < 0)
        ):
            return <Body>other.body
    return None


@cython.final
cdef class RightOfWay:
    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours, self.search = neighbours, LatticeSearch(neighbours)

    cdef Py_ssize_t settle(self, Body body, Body other, bint other_moves, MapLock lock) except -1:
        """`body` is held up by `other`. Have one of them give way, and return the nodes that it took."""
        cdef Body winner = body, loser = other, root
        if other_moves and (outranks(other, body) or not other.traits.pushable):
            winner, loser = other, body
        if (loser is other and not loser.traits.pushable) or not loser.traits.avoids & winner.traits.group:
            return 0
        root = root_of(winner)
        if root is loser or (loser.superior is root and loser.avoidance.manoeuvre == RETREAT):
            return 0
        cdef Avoidance* own = loser.avoidance
        cdef Path path = find_refuge(self.search, loser, winner, root, False, lock)
        cdef Py_ssize_t nodes = self.search.count
        if not gives_way(body.avoidance):
            body.avoidance.impeded = 0
        if path is not None:
            if winner is root:
                keep_lead(winner, own.rank)
            begin_manoeuvre(loser, RETREAT, path)
            loser.superior, own.rank = root, winner.avoidance.rank - RANK_STEP
        elif loser is body or other_moves:
            resume(loser)
            own.rank = winner.avoidance.rank + LEAD
        else:
            path = find_refuge(self.search, loser, winner, root, True, lock)
            nodes += self.search.count
            if path is not None:
                begin_manoeuvre(loser, ESCAPE, path)
                loser.superior, own.rank = root, winner.avoidance.rank + LEAD
        return nodes

    cdef int review(self, Body body, MapLock lock) except -1:
        """Let one who gives way go on, if it can."""
        cdef Body follower
        cdef double rank = body.superior.avoidance.rank
        if body.avoidance.manoeuvre != WAIT and is_foiled(body.avoidance):  # as if it had no refuge
            resume(body)
            if body.order.kind != NO_ORDER:
                body.avoidance.rank = rank + LEAD
        elif has_passed(body.superior, body, lock):
            follower = next_in_file(self.neighbours, body) if body.avoidance.manoeuvre == WAIT else None
            if follower is None or is_jammed(follower):
                resume(body)
            else:
                body.superior = follower
        return 0
