"""Counts the room round a target, and decides which chasers have a place and which wait."""

from libc.math cimport M_PI

from pathfind.agents.body._avoidance cimport ALONE, JOINING, Avoidance
from pathfind.agents.body._order cimport ARRIVED, MOVING
from pathfind.agents.crowd._patience cimport is_blocked, is_held_up, is_stuck
from pathfind.core._plane cimport norm, point, same


cdef inline bint is_of_ring(const Ring* ring, const Disc* disc) noexcept:
    """Archers who stand further out take no place from swordsmen."""
    return reach_of(disc) < ring.reach + disc.radius


cdef inline bint has_arrived(const Disc* disc) noexcept:
    return (<Body>disc.body).order.kind == CHASE and (<Body>disc.body).order.state == ARRIVED


cdef inline double angle_taken(const Disc* disc) noexcept:
    """At the edge of its range. Twice the arcsine, by its series, as C libraries round it differently."""
    cdef double sine = disc.radius / max((<Body>disc.body).order.range, disc.radius), squared = sine * sine
    return 2 * sine * (1 + squared * (1.0 / 6 + squared * 0.1))


cdef void take_place(Ring* ring, const Disc* disc, double apart) noexcept:
    """One who is jostled out of range keeps its place, or the ring would never stop changing."""
    if has_arrived(disc):
        ring.angle += angle_taken(disc) * is_of_ring(ring, disc)
    if is_in_range(disc):
        ring.outermost = max(ring.outermost, apart + disc.radius)


cdef void call_next_in(Ring* ring, const Disc* disc, Point offset) noexcept:
    """Choose the nearest chaser for whom the ring has room. Each tries afresh whenever the ring changes."""
    cdef Avoidance* own = disc.own
    if reach_of(disc) == INFINITY or norm(offset) > ring.outermost + 2 * disc.radius or is_in_range(disc):
        return
    if is_of_ring(ring, disc) and not has_arrived(disc) and ring.angle + angle_taken(disc) > 2 * M_PI:
        own.ring = ring.angle
        return
    if abs(ring.angle - own.ring) > 1e-3:
        own.ring, own.impeded, own.gathering = ring.angle, 0, JOINING
    if own.gathering == JOINING and (same(ring.next_in, point(0, 0)) or norm(offset) < norm(ring.next_in)):
        ring.next_in = offset


cdef void update_chaser(const Disc* disc, const Touch* touch, double apart, bint outlying) noexcept:
    """One that can get no nearer waits its turn, until one of those whom it rests against has gone."""
    cdef Body body = <Body>disc.body
    cdef Avoidance* own = disc.own
    cdef bint at_front = (touch.supports or own.settled) and apart < body.order.range + disc.radius
    if body.order.state == ARRIVED:  # being jostled does not undo that
        own.settled = own.crowded and apart < max(body.order.range + disc.radius / 4, disc.radius / 2)
    else:
        own.settled = apart < disc.radius / 2 and is_held_up(own)
    if own.gathering == WAITING:
        if touch.supports < own.supports or apart <= body.order.range:
            own.gathering, own.impeded = JOINING, 0
    elif apart > body.order.range and (touch.gathered or at_front or (touch.aside and is_stuck(body))) and (
        is_stuck(body) or (is_blocked(own) and not outlying)
    ):
        wait_its_turn(own, max(touch.pressed, touch.supports > 0))
    elif body.order.state != MOVING and (not disc.speed or own.settled or apart <= body.order.range * 1.05):
        own.gathering = GATHERED
    else:
        own.gathering = JOINING if touch.supports else ALONE
