# How one disc in a crowd picks its step. Three layers, from soft to firm:
#
# 1. It swerves round those it would meet if nobody turned, keeping to one hand when the choice is even.
# 2. It gives way to near neighbours who go first: it keeps out of the velocity that they claim, and backs off
#    if it must. Of two going the same way, the one in front goes first. Otherwise the better rank does, and
#    those who go the same way share their best rank, so that a whole file of them wins or gives way together.
# 3. Near neighbours are planes that the step may not cross. Discs move one after another, each against the
#    others' latest positions, so they do not overlap.
#
# One who stands gives way only to a disc that has been stuck for a while, and passes the push on.
#
# Times are in beats: how long the disc takes to move by its radius. That makes them fit any scale.

from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, fabs, fmod, sqrt
from libc.stdint cimport int32_t, uint64_t

from pathfind.agents.body._body cimport Body
from pathfind.agents.body._order cimport ARRIVED, CHASE, DRIVE, MOVING
from pathfind.agents.body._watchdog cimport queue_behind
from pathfind.core._random cimport random_fraction, random_direction
from pathfind.core._half_planes cimport HalfPlane, half_plane, nearest_step
from pathfind.core._plane cimport (
    along, capped, cross, distance, dot, minus, norm, point, squared_distance, times,
    turned,
)
from pathfind.core._read cimport Point


cdef extern from *:
    # Shares of the distance at which two discs touch.
    const double BERTH "1.15"  # by which a swerve aims to pass
    const double KEEP_HAND "0.35"  # how far off centre it still passes on its usual hand
    const double NEAR "1.5"  # within which it gives way
    const double MARGIN "0.12"  # that it leaves to one who goes first
    const double QUEUE_MARGIN "0.066"  # or to one who is ahead of it in a queue
    const double CONTACT "0.05"  # a space that counts as touching
    const double GIVE "0.02"  # the overlap with which two brush past where they only just fit
    const double HAND_ON "0.25"  # by which a rank worsens when it is passed on, so that stale ranks die out
    # A cosine. Those who merge at a door come from the sides, yet form one queue.
    const double SAME_WAY "(-0.15)"
    # The share of the ground that a throng covers.
    const double PACKING "0.7"
    # Beats.
    const double SMOOTHING "0.2"
    const double HEADWAY "0.55"  # to close the space to one who goes first
    const double INSISTS_AFTER "3.0"  # being stuck; then it pushes those who stand
    const double SETTLES_AFTER "4.0"  # pressing on the throng round its goal
    const double DEFIES_AFTER "5.0"  # being unable to give way; then it goes first


cdef struct Disc:
    Point velocity
    Point way  # the unit vector of `preferred`, or zero for one who stands
    double speed  # the length of `preferred`
    double radius
    double rank  # the distance left to go; infinite for one who stands and is not being pushed
    uint64_t group
    bint underway
    bint in_open  # it goes straight to its goal
    void* body


cdef struct Around:
    # One disc's view of the crowd during its step.
    Disc* discs
    Point* places
    int32_t* nearby  # with room for as many again
    Py_ssize_t near_count
    HalfPlane* planes
    Py_ssize_t plane_count
    HalfPlane* duties  # limits on its velocity, owed to those who go first; their `room` may be negative
    Py_ssize_t duty_count
    double dt, beat, rank
    double retreat  # the fastest that a duty makes it back off
    int rival  # the latest priority of those who push against it, or -1
    int overlaps
    Point squeeze  # the way out of overlaps that the game made


cdef inline bint holds_goal(Body other, Body body) noexcept:
    """Whether `other` has settled at `body`'s goal, or in the throng round it."""
    cdef double touch = other.traits.radius + body.traits.radius
    if not (other.order.state == ARRIVED or other.avoidance.waiting) or (
        squared_distance(other.order.goal, body.order.goal) >= touch * touch
    ):
        return False
    if body.avoidance.waiting:  # depths fall towards the goal, so no ring of them can wait for each other
        return other.order.state == ARRIVED or other.avoidance.waiting < body.avoidance.waiting
    if body.avoidance.insists:  # round a wall, one who is ahead need not be nearer
        return True
    return squared_distance(other.motion.position, body.order.goal) < (
        squared_distance(body.motion.position, body.order.goal)
    )


cdef inline double throng_reach(Body body) noexcept:
    """How far a throng of all who share its goal would reach, if it lay evenly round that."""
    cdef double left_over = max(body.avoidance.company + 2 - 4 * body.order.range / body.traits.radius, 0)
    return sqrt(body.order.range * body.order.range + left_over * body.traits.radius * body.traits.radius / PACKING)


cdef inline double longest_detour(Body body) noexcept:
    """How far it goes in search of a gap: nearly round the throng, and some way for being held up."""
    return 5 * throng_reach(body) + 40 * body.traits.radius


cdef inline bint straggles(Body body) noexcept:
    """Whether it should look for a gap nearer to its goal, rather than add to a tail."""
    return distance(body.motion.position, body.order.goal) > throng_reach(body)


cdef inline double contact(Body body) noexcept:
    """One who waits does not set off again for a small gap, as that would unsettle all behind it."""
    return 8 * CONTACT if body.avoidance.waiting else CONTACT


cdef inline bint outranks(const Disc* a, const Disc* b) noexcept:
    if (<Body>a.body).avoidance.priority != (<Body>b.body).avoidance.priority:
        return (<Body>a.body).avoidance.priority > (<Body>b.body).avoidance.priority
    if (<Body>a.body).avoidance.defiant_for != (<Body>b.body).avoidance.defiant_for:
        return (<Body>a.body).avoidance.defiant_for > (<Body>b.body).avoidance.defiant_for
    return a.rank < b.rank if a.rank != b.rank else a < b


cdef inline bint will_meet(Point offset, Point closing, double touch, double horizon) noexcept:
    cdef double approach = dot(offset, closing), miss = cross(closing, offset)
    cdef double squared = dot(closing, closing), berth = BERTH * touch
    return (approach > 0) & (approach < horizon * squared) & (miss * miss < berth * berth * squared)


cdef inline Point swerve_round(const Disc* disc, const Disc* other, Point offset) noexcept:
    """The change of velocity that turns a coming collision into a near miss."""
    cdef Point closing = minus((<Body>disc.body).avoidance.preferred, other.velocity)
    cdef double touch = disc.radius + other.radius, speed = norm(closing), miss = cross(closing, offset)
    cdef double share = 1.2 * (BERTH * touch * speed - fabs(miss)) / max(dot(offset, closing), touch * speed)
    cdef int opposed = dot(disc.way, other.way) <= 0
    # In the open, keeping to one hand makes a roundabout. A queue at a corner would only drift sideways.
    cdef int usual_hand = miss > -KEEP_HAND * touch * speed * (opposed | (disc.in_open & other.in_open))
    return times(turned(closing), share * (0.5 - usual_hand) * (1 + opposed))


cdef inline Point aside(Point normal, Point claim) noexcept:
    """Tilt a push off the pusher's line, so that nobody is driven along in front of it."""
    return times(along(normal, turned(normal), -0.5 if cross(claim, normal) >= 0 else 0.5), 1 / sqrt(1.25))


cdef inline void give_way(Around* around, Disc* disc, Disc* other, Point normal, double space) noexcept:
    """Take on a duty to a near neighbour, if it goes first."""
    cdef Body body = (<Body>disc.body)
    cdef double margin = 2 * MARGIN * min(disc.radius, other.radius)
    cdef double lent_rank = other.rank + HAND_ON * (disc.radius + other.radius)
    cdef double allowed = min(dot((<Body>other.body).avoidance.claim, normal), dot(other.velocity, normal))
    cdef bint alongside = other.underway and disc.underway and dot(disc.way, other.way) > SAME_WAY
    if not disc.underway:
        if not (<Body>other.body).avoidance.insists or (other.underway and holds_goal(body, (<Body>other.body))):
            return
        if other.underway:
            body.avoidance.calm_for = 0
        if other.rank >= disc.rank:
            return
        if not other.underway:
            margin *= 3 if other.rank == 0 else 0  # rank 0 is in a heap
    elif not other.underway:  # one who is pushed has no choice, unless the push is this disc's own
        if allowed >= 0 or (other.rank > disc.rank and dot(disc.way, normal) > 0.5):
            return
        margin = 0
    elif alongside:
        margin *= QUEUE_MARGIN / MARGIN
        around.rank = min(around.rank, lent_rank)
        body.avoidance.priority = max(body.avoidance.priority, (<Body>other.body).avoidance.priority)
        if dot(normal, along(disc.way, other.way, 1)) <= 0:
            return
        if not (<Body>other.body).avoidance.retreats:  # its mere sidling must not send ripples back through a queue
            allowed = max(allowed, min(dot((<Body>other.body).avoidance.preferred, normal), 0))
    elif not outranks(other, disc):
        return
    elif space < margin:
        around.rival = max(around.rival, (<Body>other.body).avoidance.priority)
    allowed += max(space - margin, -margin) / max(HEADWAY * around.beat, around.dt)
    if allowed < 0:
        around.retreat = max(around.retreat, -allowed)
        if not disc.underway:
            around.rank, body.avoidance.priority = min(around.rank, lent_rank), (<Body>other.body).avoidance.priority
        if not alongside:
            normal = aside(normal, (<Body>other.body).avoidance.claim)
    if allowed < body.order.speed:
        around.duties[around.duty_count] = half_plane(normal, allowed, -1)
        around.duty_count += 1


cdef inline void meet(Around* around, Disc* disc, Py_ssize_t owner, Point offset) noexcept:
    cdef Disc* other = &around.discs[owner]
    cdef double touch = disc.radius + other.radius, apart = norm(offset), space = apart - touch
    cdef Point normal = times(offset, 1 / apart) if apart > 0 else random_direction(&(<Body>disc.body).random)
    cdef bint brushes
    if space < -1.5 * GIVE * touch:
        around.squeeze = along(around.squeeze, normal, space)
        around.overlaps += 1
    if space < (<Body>disc.body).order.speed * around.dt + contact((<Body>disc.body)) * touch:
        brushes = (<Body>disc.body).avoidance.stuck > 0 and (<Body>disc.body).avoidance.wall_for > 0 and \
                dot((<Body>disc.body).motion.wall, normal) < -0.98
        around.planes[around.plane_count] = half_plane(normal, max(space + brushes * GIVE * touch, 0), owner)
        around.plane_count += 1
        if other.underway:
            queue_behind(&(<Body>disc.body).watchdog, &(<Body>other.body).watchdog, around.dt)
    if other.rank != INFINITY and (<Body>disc.body).order.speed > 0:
        give_way(around, disc, other, normal, space)


cdef inline Point look_round(Around* around, Py_ssize_t me) noexcept:
    """Put up the planes and duties, and return the sum of the swerves."""
    cdef Disc* disc = &around.discs[me]
    cdef Disc* other
    cdef Body body = (<Body>disc.body)
    cdef Point at = around.places[me], want = body.avoidance.preferred, swerve = point(0, 0), offset
    cdef double to_aim = distance(body.corridor.waypoint, at), horizon = to_aim / disc.speed if disc.speed > 0 else 0
    cdef double stride = min(body.order.speed * around.dt, disc.radius), radius = disc.radius, touch
    cdef uint64_t avoids = body.traits.avoids
    cdef int32_t* nearby = around.nearby
    cdef int32_t* ahead = nearby + around.near_count
    cdef int32_t j
    cdef int heeded
    cdef Py_ssize_t k, close_count = 0, ahead_count = 0
    around.plane_count = around.duty_count = around.overlaps = 0
    around.squeeze, around.retreat, around.rival = point(0, 0), 0, -1
    around.beat = body.traits.radius / max(body.order.speed, 1e-100)
    around.rank = to_aim + body.corridor.beyond if disc.underway else INFINITY
    # Few neighbours matter, and which ones cannot be predicted, so they are picked out without a branch.
    for k in range(around.near_count):
        j = nearby[k]
        other = &around.discs[j]
        offset, touch = minus(around.places[j], at), radius + other.radius
        heeded = (j != me) & (other.group & avoids != 0)
        nearby[close_count] = ahead[ahead_count] = j
        close_count += heeded & (dot(offset, offset) < (NEAR * touch + stride) * (NEAR * touch + stride))
        ahead_count += heeded & will_meet(offset, minus(want, other.velocity), touch, horizon)
    for j in nearby[:close_count]:
        meet(around, disc, j, minus(around.places[j], at))
    if around.overlaps > 1:  # in a heap, planes would lock everyone in place
        around.plane_count = 0
    for j in ahead[:ahead_count]:
        swerve = along(swerve, swerve_round(disc, &around.discs[j], minus(around.places[j], at)), 1)
    return swerve


cdef inline Point veered(Body body, Point velocity) noexcept:
    cdef double squared = body.avoidance.veer * body.avoidance.veer, sine = 2 * body.avoidance.veer / (1 + squared)
    return along(
        times(velocity, (1 - squared) / (1 + squared)), turned(velocity), sine if body.avoidance.veers_back else -sine
    )


cdef inline Point within_duties(Around* around, Body body, Point velocity) noexcept:
    if body.avoidance.wall_for > 0:
        around.duties[around.duty_count] = half_plane(body.motion.wall, 0, -1)
        around.duty_count += 1
    velocity = nearest_step(velocity, around.duties, around.duty_count)
    # Duties that form a wedge would shoot it backwards, and the one behind it faster still.
    cdef bint backs_off = dot(velocity, body.avoidance.preferred) <= 0
    return capped(velocity, min(around.retreat, body.order.speed) if backs_off else body.order.speed)


cdef inline Point choose_velocity(Around* around, Py_ssize_t me) noexcept:
    cdef Body body = (<Body>around.discs[me].body)
    cdef Point swerve = look_round(around, me)
    cdef Point velocity = point(0, 0) if body.avoidance.waiting else body.avoidance.preferred
    cdef double speed = 0 if body.avoidance.waiting else around.discs[me].speed
    cdef double dt = around.dt, blend = dt / (dt + SMOOTHING * around.beat)
    cdef double stride = body.order.speed * dt
    cdef bint landing = speed > 0 and squared_distance(body.corridor.waypoint, body.motion.position) <= (
        4 * stride * stride
    )
    if body.avoidance.insists and body.avoidance.wall_for > 0:  # it is swerving into a wall
        swerve = point(0, 0)
    body.avoidance.swerve = along(body.avoidance.swerve, minus(swerve, body.avoidance.swerve), blend)
    if dot(body.avoidance.swerve, body.avoidance.swerve) <= 1e-12 * speed * speed or speed == 0:  # no denormals
        body.avoidance.swerve = point(0, 0)
    if speed > 0 and not landing:
        velocity = capped(along(velocity, capped(body.avoidance.swerve, 1.5 * speed), 1), speed)
        if body.avoidance.veer > 0:
            velocity = veered(body, velocity)
    if around.duty_count:
        velocity = within_duties(around, body, velocity)
    if around.plane_count + around.duty_count and not landing and norm(velocity) > 0.01 * body.order.speed:
        velocity = capped(along(body.avoidance.claim, minus(velocity, body.avoidance.claim), blend), body.order.speed)
    if around.squeeze.x != 0 or around.squeeze.y != 0:
        velocity = capped(along(times(velocity, 0.25), around.squeeze, 1 / dt), body.order.speed)
        if not around.discs[me].underway:  # those round it must make room, and its place is not worth keeping
            around.rank, body.avoidance.post = 0, body.motion.position
    body.avoidance.claim, body.avoidance.retreats = velocity, around.retreat > 0.2 * body.order.speed
    body.avoidance.rank = around.discs[me].rank = around.rank
    return velocity


cdef inline void settle(Around* around, Body body, Point step) noexcept:
    """Stop short of a goal that others have taken."""
    cdef int depth = INT_MAX
    cdef bint no_room = False
    cdef Body other
    cdef double touch
    cdef Py_ssize_t k
    for k in range(around.plane_count if body.order.state == MOVING else 0):
        other = (<Body>around.discs[around.planes[k].owner].body)
        touch = other.traits.radius + body.traits.radius
        if around.planes[k].room - dot(step, around.planes[k].normal) < contact(body) * touch:
            if holds_goal(other, body):
                depth = min(depth, 1 if other.order.state == ARRIVED else other.avoidance.waiting + 1)
                no_room |= other.avoidance.gave_up
            body.avoidance.settled |= other.order.state != MOVING and body.order.kind != CHASE and (
                distance(other.motion.position, body.order.goal) < touch - 1e-3 * body.traits.radius
            )
    if body.avoidance.pressed == 0 and body.avoidance.circled == 0 and depth != INT_MAX:  # half go round it each way
        body.avoidance.veers_back = random_fraction(&body.random) < 0.5
    if body.avoidance.pressed > 0 and straggles(body):
        body.avoidance.circled += around.dt
    if depth == INT_MAX:
        if body.order.kind == CHASE:
            body.avoidance.pressed = 0 if body.avoidance.waiting else max(body.avoidance.pressed - 0.25 * around.dt, 0)
            if body.avoidance.stuck == 0 and body.avoidance.pressed == 0 and \
                    not body.avoidance.crowded:  # the throng has broken up
                body.avoidance.circled, body.avoidance.gave_up = 0, False
        body.avoidance.waiting = 0
    elif body.avoidance.pressed <= SETTLES_AFTER * around.beat:
        body.avoidance.pressed += around.dt * (3 if body.avoidance.insists else 1)
    elif no_room or not straggles(body) or body.avoidance.circled * body.order.speed > longest_detour(body):
        body.avoidance.waiting, body.avoidance.gave_up = depth, straggles(body)
        body.avoidance.settled |= body.order.kind != CHASE


cdef inline void work_round(Around* around, Disc* disc, Point wish, Point step) noexcept:
    """Turn further aside while those who stand are in the way, and so feel along a row of them."""
    cdef Body body = (<Body>disc.body)
    cdef const Disc* other
    cdef bint hampered = dot(step, wish) < 0.5 * dot(wish, wish) and disc.underway, turns = False
    cdef double obstructed = 0
    cdef Py_ssize_t k
    for k in range(around.plane_count if hampered else 0):
        other = &around.discs[around.planes[k].owner]
        if dot(wish, around.planes[k].normal) <= around.planes[k].room:
            continue
        if holds_goal((<Body>other.body), body):
            turns |= straggles(body)
        elif other.underway:
            turns |= body.avoidance.veer > 0.5 and not body.avoidance.insists
        elif (<Body>other.body).order.speed == 0 or not (<Body>other.body).traits.avoids & body.traits.group:
            turns, obstructed = True, 1
        else:  # this one can be pushed, so it is worth more patience
            obstructed = max(obstructed, 0.3 * ((<Body>other.body).order.state != MOVING))
            turns |= not body.avoidance.insists or fmod(body.avoidance.obstructed, 1) > 0.7  # try another angle
    if body.avoidance.obstructed == 0 or disc.rank < body.avoidance.obstructed_rank - 2 * body.traits.radius:
        body.avoidance.obstructed, body.avoidance.obstructed_rank = 0, disc.rank
    body.avoidance.obstructed += obstructed * around.dt
    if turns:
        body.avoidance.veer += 0.5 * around.dt / around.beat
        if body.avoidance.veer > 3:  # it has turned nearly right round
            body.avoidance.veer, body.avoidance.veers_back = 0, not body.avoidance.veers_back
    else:
        body.avoidance.veer = max(body.avoidance.veer - 0.25 * around.dt / around.beat, 0)
        body.avoidance.veers_back &= body.avoidance.stuck > 0 or body.avoidance.veer > 0 or body.avoidance.circled > 0


cdef inline void react(Around* around, Py_ssize_t me, Point wish, Point step) noexcept:
    """Learn from how the step went."""
    cdef Disc* disc = &around.discs[me]
    cdef Body body = (<Body>disc.body)
    cdef double dt = around.dt, beat = around.beat
    if dot(step, body.avoidance.preferred) < 0.25 * dot(body.avoidance.preferred, body.avoidance.preferred) * dt:
        body.avoidance.stuck = min(body.avoidance.stuck + dt, 2 * INSISTS_AFTER * beat)
    else:
        body.avoidance.stuck = max(body.avoidance.stuck - 0.5 * dt, 0)
    body.avoidance.insists = not disc.underway or body.avoidance.stuck > INSISTS_AFTER * beat or (
        body.avoidance.insists and (body.avoidance.stuck > 0 or body.avoidance.obstructed > 0)
    )
    body.avoidance.wall_for = beat if body.motion.on_wall else max(body.avoidance.wall_for - dt, 0)
    body.avoidance.defiant_for = max(body.avoidance.defiant_for - dt, 0)
    # One who cannot give way begins a new priority, in which its file goes first. Each priority waits longer than the
    # last, so that a side is at length given the time that it needs to back out.
    if around.rival >= 0 and norm(step) < 0.15 * body.order.speed * dt:
        body.avoidance.trapped += dt
        if body.avoidance.trapped > (DEFIES_AFTER + body.avoidance.priority) * beat:
            body.avoidance.priority, body.avoidance.trapped, body.avoidance.defiant_for = around.rival + 1, 0, 2 * \
                    DEFIES_AFTER * beat
    else:
        body.avoidance.trapped = max(body.avoidance.trapped - dt, 0)
    body.avoidance.crowded = around.plane_count + around.duty_count > 0
    if body.order.kind != DRIVE:
        settle(around, body, step)
        work_round(around, disc, wish, step)
