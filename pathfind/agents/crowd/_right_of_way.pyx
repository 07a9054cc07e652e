"""Settles who gives way, and lets it go on when the other has passed."""

cimport cython
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport ESCAPE, GATHERED, RETREAT, WAIT, gives_way
from pathfind.agents.body._body cimport end_manoeuvre
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.body._order cimport DRIVE
from pathfind.agents.crowd._detours cimport begin_manoeuvre
from pathfind.agents.crowd._leaders cimport spares
from pathfind.agents.crowd._neighbours cimport MOVER, near
from pathfind.agents.crowd._patience cimport is_foiled, is_jammed, is_stuck
from pathfind.agents.crowd._refuges cimport add_way_ahead
from pathfind.agents.crowd._ways cimport Way, squared_distance_to
from pathfind.core._path cimport Path
from pathfind.core._plane cimport along, dot, minus, point, same, squared_distance, times, turned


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


cdef inline bint can_give_way(Body body, Body other) noexcept:
    """One who cannot be pushed does so only on its way somewhere."""
    return body.traits.avoids & other.traits.group and body.order.speed > 0 and body.order.kind != DRIVE and (
        body.traits.pushable or is_going_somewhere(body)
    )


cdef inline void retreat(Body loser, Body winner, Body root, Path path) noexcept:
    begin_manoeuvre(loser, RETREAT, path)
    loser.superior, loser.avoidance.rank = root, winner.avoidance.rank - RANK_STEP


cdef int take_lead(Refuges refuges, Body loser, Body winner, Body root, MapLock lock) except -1:
    """Of one with no refuge. If it has no way of its own to insist on, it escapes."""
    cdef double rank = winner.avoidance.rank + LEAD
    if is_going_somewhere(loser) and not defers_to(loser, root):
        resume(loser)
        loser.avoidance.rank = rank
        return 0
    paths = refuges.find_escape(loser, winner, root, lock)
    if paths is not None:
        begin_manoeuvre(loser, ESCAPE, paths[0])
        loser.superior, loser.avoidance.rank = root, rank
        if can_give_way(root, loser):
            retreat(root, loser, loser, paths[1])
    return 0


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
    add_way_ahead(&way, superior, body, lock)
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
        self.neighbours, self.refuges = neighbours, Refuges(neighbours)

    cdef int settle(self, Body body, Body other, bint other_moves, MapLock lock) except -1:
        """`body` is held up by `other`. Have one of them give way."""
        cdef Body winner = body, loser = other, root
        if other_moves and outranks(other, body):
            winner, loser = other, body
        root = root_of(winner)
        if not can_give_way(loser, winner) or root is loser or root is root_of(loser) or spares(root, loser):
            return 0
        cdef Path path = self.refuges.find(loser, winner, root, lock)
        if not gives_way(body.avoidance):
            body.avoidance.impeded = 0
        if path is None:
            return take_lead(self.refuges, loser, winner, root, lock)
        if winner is root:
            keep_lead(winner, loser.avoidance.rank)
        retreat(loser, winner, root, path)
        return 0

    cdef int review(self, Body body, bint may_search, MapLock lock) except -1:
        """Let one who gives way go on, if it can."""
        cdef Body follower, superior = body.superior
        cdef int manoeuvre = body.avoidance.manoeuvre
        if manoeuvre != WAIT and is_foiled(body.avoidance):  # as if it had no refuge
            resume(body)
            if may_search and manoeuvre == RETREAT and body.order.kind != NO_ORDER and superior.system is not None:
                take_lead(self.refuges, body, superior, superior, lock)
        elif has_passed(body.superior, body, lock):
            follower = next_in_file(self.neighbours, body) if body.avoidance.manoeuvre == WAIT else None
            if follower is None or is_jammed(follower):
                resume(body)
            else:
                body.superior = follower
        return 0
