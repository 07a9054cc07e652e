"""Measures throngs, gives each member its place in one, and decides who has settled."""

cimport cython
from libc.math cimport INFINITY, M_PI, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from pathfind.agents.body._avoidance cimport JOINING, RETURN_TRIES, Avoidance
from pathfind.agents.body._body cimport has_next_stop
from pathfind.agents.body._corridor cimport STRAIGHT
from pathfind.agents.body._order cimport CHASE, NAVIGATE, NO_ORDER
from pathfind.agents.crowd._patience cimport is_blocked, is_held_up, is_jammed, is_stuck
from pathfind.agents.crowd._right_of_way cimport is_confined
from pathfind.agents.crowd._rings cimport call_next_in, reach_of, take_place, update_chaser
from pathfind.agents.maps._map cimport Map
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport (
    along, capped, distance, dot, minus, norm, point, rotated, rotation, same, times, turned,
)

cdef double PACKING = 0.8  # the share of its disc that a throng covers
cdef double WINDOW = 4  # in radii of the throng: how far behind the first a pack reaches
cdef double LEAST_PACK = 3.5  # times a body's own area; fewer head for the goal itself
cdef double OUTSKIRTS = 1.5  # radii of the throng, beyond which one is slow to settle
cdef double CONTRACTION = 0.7  # of its offset in the pack, which it keeps in the throng
cdef double DOORWAY = 4  # radii
cdef double MOST_SPREAD = 2
# Of the throng's radius: how far its middle may be from the centre before it shifts, and before newcomers go round.
cdef double CENTRED = 0.06, LOPSIDED = 0.15


cdef enum:
    SPOKES = 12


cdef inline Throng* slot_of(Throngs throngs, Point centre) noexcept:
    cdef uint64_t bits[2]
    memcpy(bits, &centre, sizeof(Point))
    bits[0] = (bits[0] ^ bits[0] >> 32) * 0x9E3779B97F4A7C15ULL + (bits[1] ^ bits[1] >> 32)
    cdef Py_ssize_t slot = (bits[0] * 0xBF58476D1CE4E5B9ULL >> 40) & throngs.mask
    while throngs.table[slot].area and not same(throngs.table[slot].centre, centre):
        slot = (slot + 1) & throngs.mask
    return &throngs.table[slot]


cdef inline bint takes_part(const Disc* disc) noexcept:
    """Alone with its goal, or far from one that moves, it need not be counted."""
    if disc.own.gathering != ALONE:
        return True
    return (<Body>disc.body).corridor.source == STRAIGHT and (<Body>disc.body).target is not None and (
        (<Body>disc.body).order.kind == NAVIGATE and (<Body>disc.body).target.followers > 1
    )


cdef inline void add(Mass* mass, Point offset, double area) noexcept nogil:
    mass.moment = along(mass.moment, offset, area)
    mass.area += area


cdef inline Point middle(const Mass* mass) noexcept nogil:
    return times(mass.moment, 1 / mass.area) if mass.area else point(0, 0)


cdef inline double radius_of(const Mass* mass, const Disc* disc) noexcept:
    """How far from the centre a member's own centre may be."""
    return max(sqrt(mass.area / PACKING) - 0.5 * disc.radius, 2.1 * disc.radius)


cdef inline bint is_pack(const Throng* throng, const Disc* disc) noexcept:
    return throng.pack.area >= LEAST_PACK * disc.radius * disc.radius


cdef inline Point drift_of(const Throng* throng, const Disc* disc) noexcept:
    """How far those who have gathered should shift. Among walls, the middle of the pack says nothing of that."""
    cdef Point error = middle(&throng.pack)
    if throng.spread != 1 or not is_pack(throng, disc) or (
        norm(error) < max(CENTRED * radius_of(&throng.pack, disc), 0.5 * disc.radius)
    ):
        return point(0, 0)
    return times(error, -1)


cdef int assign_slots(Throngs throngs) except -1:
    """Fill `throng_of`, and note what the later sums depend on. Returns whether there is any throng."""
    cdef Py_ssize_t count = throngs.neighbours.count, size = 4, taking_part = 0, i
    cdef const Disc* discs = throngs.neighbours.discs
    cdef Throng* throng
    reserve(&throngs.throng_of, &throngs.capacities[1], count, sizeof(Throng*))
    for i in range(count):
        throngs.throng_of[i] = <Throng*>discs if takes_part(&discs[i]) else NULL
        taking_part += throngs.throng_of[i] != NULL
    if not taking_part:
        return False
    while size < 2 * taking_part:
        size *= 2
    reserve(&throngs.table, &throngs.capacities[0], size, sizeof(Throng))
    memset(throngs.table, 0, size * sizeof(Throng))
    throngs.mask = size - 1
    for i in range(count):
        if throngs.throng_of[i] != NULL:
            throng = throngs.throng_of[i] = slot_of(throngs, discs[i].own.centre)
            if not throng.area:
                throng.centre, throng.nearest, throng.ring.reach = discs[i].own.centre, INFINITY, INFINITY
            throng.nearest = min(throng.nearest, distance(throngs.neighbours.places[i], throng.centre))
            throng.ring.reach = min(throng.ring.reach, reach_of(&discs[i]))
            throng.area += discs[i].radius * discs[i].radius
            throng.round_target |= is_after_something(<Body>discs[i].body)
    return True


cdef inline void count_in(Throng* throng, const Disc* disc, Point offset) noexcept:
    cdef double area = disc.radius * disc.radius, apart = norm(offset)
    if disc.own.gathering != ALONE or apart < throng.nearest + WINDOW * sqrt(throng.area / PACKING):
        add(&throng.pack, offset, area)
        throng.coming += disc.role == MOVER and disc.own.gathering < GATHERED
    if throng.round_target:
        take_place(&throng.ring, disc, apart)


cdef double free_length(Map map, Point centre, Point spoke) except -1:
    """How many times a spoke fits before a wall, roughly, and up to `MOST_SPREAD`."""
    cdef double length = 0, change = MOST_SPREAD
    for _ in range(5):
        if map.no_wall_between(centre, along(centre, spoke, length + change)):
            length += change
        if length == MOST_SPREAD:
            break
        change /= 2
    return length


cdef double measure_spread(const Throng* throng, const Disc* disc, MapLock lock) except -1:
    """Widen its disc until what the walls leave of it holds the pack."""
    cdef Point spoke = point(radius_of(&throng.pack, disc), 0), turn = rotation(2 * M_PI / SPOKES)
    cdef double lengths[SPOKES]
    cdef double spread = 1, area
    cdef int i
    lock.hold((<Body>disc.body).map)
    for i in range(SPOKES):
        lengths[i], spoke = free_length(lock.held, throng.centre, spoke), rotated(spoke, turn)
    for _ in range(3):
        area = 0
        for i in range(SPOKES):
            area += min(lengths[i], spread) * min(lengths[i], spread)
        spread = min(spread * sqrt(SPOKES / max(area, 1)), MOST_SPREAD)
    return spread


cdef inline bint is_in_view(const Throng* throng, const Disc* disc, MapLock lock) except -1:
    """Of the centre."""
    if throng.spread == 1:
        return True
    lock.hold((<Body>disc.body).map)
    return lock.held.no_wall_between((<Body>disc.body).motion.position, throng.centre)


cdef inline void move_post(const Throng* throng, const Disc* disc, Point offset) noexcept:
    """One who has arrived shifts with the throng. Otherwise it stays where it is pushed to, inside the disc."""
    cdef Avoidance* own = disc.own
    cdef double limit = radius_of(&throng.pack, disc) * throng.spread + disc.radius
    offset = along(offset, own.offset, 1)
    own.post = along(throng.centre, capped(offset, limit), 1)
    if not same(own.offset, point(0, 0)):
        own.tries, own.still = RETURN_TRIES, 0
    elif norm(offset) <= limit + 0.1 * disc.radius:
        own.tries = 0


cdef inline int direct(Throng* throng, const Disc* disc, Point offset, MapLock lock) except -1:
    """Tell a member how far from the centre, or from its post, to aim."""
    cdef Avoidance* own = disc.own
    cdef int kind = (<Body>disc.body).order.kind
    if throng.coming and not throng.spread:
        throng.spread = measure_spread(throng, disc, lock)
    own.offset = point(0, 0)
    if kind == CHASE:
        own.offset = times(throng.ring.next_in, -is_in_range(disc))
    elif throng.round_target or not throng.coming:
        return 0
    elif own.gathering == GATHERED:
        own.offset = drift_of(throng, disc)
        if kind == NO_ORDER and disc.pushable and own.manoeuvre == NO_MANOEUVRE and is_in_view(throng, disc, lock):
            move_post(throng, disc, offset)
    elif kind == NAVIGATE and is_pack(throng, disc) and not is_jammed(<Body>disc.body):
        offset = times(minus(offset, middle(&throng.pack)), CONTRACTION)
        own.offset = capped(offset, CONTRACTION * radius_of(&throng.pack, disc) / throng.spread)
    return 0


cdef inline bint is_outlying(const Throng* throng, const Disc* disc, double apart) noexcept:
    """Whether it is outside a lopsided throng's disc, and not yet on the side that has room."""
    cdef double radius = radius_of(&throng.pack, disc), reach = (<Body>disc.body).order.range
    cdef Point error = middle(&throng.pack), offset = minus((<Body>disc.body).motion.position, throng.centre)
    return throng.spread == 1 and is_pack(throng, disc) and apart * apart > radius * radius + reach * reach and (
        norm(error) > LOPSIDED * radius and dot(offset, error) > -0.9 * apart * norm(error)
    )


cdef bint has_settled(const Throng* throng, const Disc* disc, double apart, MapLock lock) except -1:
    """Of one who touches those who have gathered."""
    cdef Body body = <Body>disc.body
    cdef double radius = radius_of(&throng.pack, disc)
    if is_stuck(body):
        return True
    if is_blocked(disc.own):
        if apart > OUTSKIRTS * radius:
            return False
    elif apart > max(radius, body.order.range) or norm(middle(&throng.pack)) >= LOPSIDED * radius + disc.radius:
        return False
    lock.hold(body.map)
    # Behind a wall, the room may be far from full. In a doorway, it would shut the rest out.
    return is_in_view(throng, disc, lock) and not is_confined(body, disc.way, DOORWAY * disc.radius)


@cython.final
cdef class Throngs:
    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours = neighbours

    def __dealloc__(self):
        release(self.table)
        release(self.throng_of)

    cdef int measure(self, MapLock lock) except -1:
        """Sum up each throng, and direct its members."""
        cdef Py_ssize_t count = self.neighbours.count, i
        cdef const Disc* discs = self.neighbours.discs
        cdef const Point* places = self.neighbours.places
        if not assign_slots(self):
            return 0
        cdef Throng** throng_of = self.throng_of
        for i in range(count):
            if throng_of[i] != NULL:
                count_in(throng_of[i], &discs[i], minus(places[i], throng_of[i].centre))
        for i in range(count):
            if throng_of[i] != NULL and throng_of[i].round_target:
                call_next_in(&throng_of[i].ring, &discs[i], minus(places[i], throng_of[i].centre))
        for i in range(count):
            if throng_of[i] != NULL and discs[i].avoids:
                direct(throng_of[i], &discs[i], minus(places[i], throng_of[i].centre), lock)
            else:
                discs[i].own.offset = point(0, 0)
        return 0

    cdef int update(self, Py_ssize_t index, const Touch* touch, Point* velocity, MapLock lock) except -1:
        cdef const Disc* disc = &self.neighbours.discs[index]
        cdef const Throng* throng = self.throng_of[index]
        cdef Body body = <Body>disc.body
        cdef Avoidance* own = disc.own
        cdef double apart = distance(self.neighbours.places[index], own.centre)
        cdef bint on_centre = apart < 2 * disc.radius and throng != NULL and (
            is_pack(throng, disc) and not throng.round_target
        )
        cdef bint outlying = touch.supports and throng != NULL and is_outlying(throng, disc, apart)
        cdef double aside = 0.5 * ((touch.aside > 0) - (touch.aside < 0))  # or a single file would stay one
        if outlying:
            aside = 1 if dot(turned(disc.way), middle(&throng.pack)) <= 0 else -1
        if aside and body.order.kind != NO_ORDER and own.manoeuvre == NO_MANOEUVRE:
            velocity[0] = capped(along(velocity[0], turned(disc.way), aside * disc.speed), disc.speed)
        if body.order.kind == CHASE:
            update_chaser(disc, touch, apart, outlying)
        elif body.order.kind != NO_ORDER:
            own.gathering = JOINING if (touch.supports or on_centre) and not has_next_stop(body) else ALONE
            if touch.covered or (touch.supports and apart < disc.radius):  # the goal is covered, if only by itself
                own.settled = is_held_up(own)
            elif own.gathering == JOINING and throng != NULL and (touch.gathered or on_centre):
                own.settled = has_settled(throng, disc, apart, lock)
        return 0
