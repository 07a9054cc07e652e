"""Settles who gives way, finds it a refuge, and lets it go on when the other has passed."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.agents.body._avoidance cimport ESCAPE, GATHERED, RETREAT, WAIT, Avoidance, gives_way
from pathfind.agents.body._body cimport end_manoeuvre
from pathfind.agents.body._corridor cimport STRAIGHT, point_of
from pathfind.agents.crowd._detours cimport begin_manoeuvre
from pathfind.agents.crowd._lattice_search cimport Obstacle
from pathfind.agents.crowd._neighbours cimport MOVER, near
from pathfind.agents.crowd._patience cimport is_foiled, is_jammed, is_stuck
from pathfind.agents.crowd._ways cimport Way, add_path, add_way, squared_distance_to
from pathfind.core._path cimport Path
from pathfind.core._plane cimport along, dot, minus, point, same, squared_distance, times, turned, unit

cdef double HORIZON = 400  # in radii: how much of the other's way a refuge must be off
cdef double STEP_BACK = 0.6  # radii
cdef int32_t MOST_NODES = 3000, MOST_ROUNDS = 32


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


cdef Obstacle as_obstacle(Body other, Body body) except *:
    """A step back from where it is, which it will take to let the body out of a corner. Its map must be locked."""
    cdef Point at = other.motion.position
    cdef Point back = along(at, unit(minus(at, body.motion.position)), STEP_BACK * other.traits.radius)
    if not (other.map.place(&back, other.traits.footprint) and other.map.can_move(at, back, other.traits.footprint)):
        back = at
    return Obstacle(back, other.traits.radius)


cdef Path path_off(LatticeSearch search, Body body, const Way* way, double radius, tuple obstacles, MapLock lock):
    """To the nearest place where one of some radius, going that way, would not touch it."""
    cdef Body other
    search.way, search.obstacle_count = way, 0
    for other in obstacles:
        lock.hold(other.map)
        search.obstacles[search.obstacle_count] = as_obstacle(other, body)
        search.obstacle_count += 1
    lock.hold(body.map)
    path = search.refuge(body, way, body.traits.radius + radius)
    search.spent += search.count
    return path


cdef int add_ways(Way* way, Body body, Body winner, Body root, MapLock lock) except -1:
    way.count = 0
    add_way_of(way, winner, body, lock)
    if root is not winner:
        add_way_of(way, root, body, lock)
    return 0


cdef Path find_refuge(LatticeSearch search, Body body, Body winner, Body root, MapLock lock):
    cdef Way way
    add_ways(&way, body, winner, root, lock)
    return path_off(search, body, &way, max(winner.traits.radius, root.traits.radius), (winner, root), lock)


cdef Path find_escape(LatticeSearch search, Body body, Body winner, Body root, MapLock lock):
    """Past the winner, who must back off, to a refuge that is also off the way by which it will come back."""
    cdef Way way, out
    cdef double radius = max(winner.traits.radius, root.traits.radius)
    cdef Path path, back
    add_ways(&way, body, winner, root, lock)
    cdef int own = way.count
    for _ in range(MOST_ROUNDS):
        path = path_off(search, body, &way, radius, (), lock)
        if path is None:
            return None
        out.count = 0
        add_path(&out, body.motion.position, path)
        back = path_off(search, root, &out, body.traits.radius, (body,), lock)
        if back is None:
            return None
        way.count = own
        add_path(&way, root.motion.position, back)
        if squared_distance_to(&way, point_of(path, path.route.count - 1)) >= (
            (body.traits.radius + radius) * (1 - 1e-6)
        ) ** 2:
            break
    return path


cdef int take_lead(LatticeSearch search, Body loser, Body winner, Body root, MapLock lock) except -1:
    """Of one with no refuge. If it has no way of its own to insist on, it escapes."""
    cdef Path path
    if is_going_somewhere(loser) and not defers_to(loser, root):
        resume(loser)
    else:
        path = find_escape(search, loser, winner, root, lock)
        if path is None:
            return 0
        begin_manoeuvre(loser, ESCAPE, path)
        loser.superior = root
    loser.avoidance.rank = winner.avoidance.rank + LEAD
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
        if other_moves and outranks(other, body):
            winner, loser = other, body
        if not (loser.traits.pushable or is_going_somewhere(loser)) or not loser.traits.avoids & winner.traits.group:
            return 0
        root = root_of(winner)
        if root is loser or (loser.superior is root and loser.avoidance.manoeuvre == RETREAT):
            return 0
        cdef Avoidance* own = loser.avoidance
        self.search.spent = 0
        cdef Path path = find_refuge(self.search, loser, winner, root, lock)
        if not gives_way(body.avoidance):
            body.avoidance.impeded = 0
        if path is not None:
            if winner is root:
                keep_lead(winner, own.rank)
            begin_manoeuvre(loser, RETREAT, path)
            loser.superior, own.rank = root, winner.avoidance.rank - RANK_STEP
        else:
            take_lead(self.search, loser, winner, root, lock)
        return self.search.spent

    cdef int review(self, Body body, MapLock lock) except -1:
        """Let one who gives way go on, if it can."""
        cdef Body follower, superior = body.superior
        cdef int manoeuvre = body.avoidance.manoeuvre
        if manoeuvre != WAIT and is_foiled(body.avoidance):  # as if it had no refuge
            resume(body)
            if body.order.kind != NO_ORDER and manoeuvre == RETREAT and superior.system is not None:
                take_lead(self.search, body, superior, superior, lock)
        elif has_passed(body.superior, body, lock):
            follower = next_in_file(self.neighbours, body) if body.avoidance.manoeuvre == WAIT else None
            if follower is None or is_jammed(follower):
                resume(body)
            else:
                body.superior = follower
        return 0
