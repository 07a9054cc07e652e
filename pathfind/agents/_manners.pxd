# How one disc in a crowd picks its step. Three layers, from soft to firm:
#
# 1. It swerves round those it would meet if nobody turned, keeping to one hand when the choice is even.
# 2. It gives way to near neighbours who go first: it keeps out of the velocity that they claim, and backs off
#    if it must. Of two going the same way, the one in front goes first. Otherwise the better rank does, and
#    those who go the same way share their best rank, so that a whole file of them wins or gives way together.
# 3. Near neighbours are fences that the step may not cross. Discs move one after another, each against the
#    others' latest positions, so they do not overlap.
#
# One who stands gives way only to a disc that has been stuck for a while, and passes the push on.
#
# Times are in beats: how long the disc takes to move by its radius. That makes them fit any scale.

from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, fabs, fmod, sqrt
from libc.stdint cimport int32_t, uint64_t

from pathfind.agents._body cimport ARRIVED, CHASE, DRIVE, MOVING, Body
from pathfind.agents._dice cimport random_fraction, random_way
from pathfind.agents._fence cimport Fence, fence, nearest_step
from pathfind.core._plane cimport (
    along, capped, cross, distance as gap, dot, minus, norm, point, squared_distance as squared_gap, times,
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
    Point way  # the unit vector of `want`, or zero for one who stands
    double pace  # the length of `want`
    double radius
    double rank  # the distance left to go; infinite for one who stands and is not being pushed
    uint64_t group
    bint underway
    bint in_open  # it goes straight to its goal
    Body* body
    void* mover


cdef struct Around:
    # One disc's view of the crowd during its step.
    Disc* discs
    Point* places
    int32_t* near  # with room for as many again
    Py_ssize_t near_count
    Fence* fences
    Py_ssize_t fence_count
    Fence* duties  # limits on its velocity, owed to those who go first; their `room` may be negative
    Py_ssize_t duty_count
    double dt, beat, rank
    double retreat  # the fastest that a duty makes it back off
    int rival  # the latest era of those who push against it, or -1
    int overlaps
    Point squeeze  # the way out of overlaps that the game made


cdef inline bint holds_goal(const Body* other, const Body* body) noexcept nogil:
    """Whether `other` has settled at `body`'s goal, or in the throng round it."""
    cdef double touch = other.radius + body.radius
    if not (other.phase == ARRIVED or other.waiting) or squared_gap(other.goal, body.goal) >= touch * touch:
        return False
    if body.waiting:  # depths fall towards the goal, so no ring of them can wait for each other
        return other.phase == ARRIVED or other.waiting < body.waiting
    if body.insists:  # round a wall, one who is ahead need not be nearer
        return True
    return squared_gap(other.position, body.goal) < squared_gap(body.position, body.goal)


cdef inline double throng_reach(const Body* body) noexcept nogil:
    """How far a throng of all who share its goal would reach, if it lay evenly round that."""
    cdef double left_over = max(body.company + 2 - 4 * body.range / body.radius, 0)  # of those in range
    return sqrt(body.range * body.range + left_over * body.radius * body.radius / PACKING)


cdef inline double longest_detour(const Body* body) noexcept nogil:
    """How far it goes in search of a gap: nearly round the throng, and some way for being held up."""
    return 5 * throng_reach(body) + 40 * body.radius


cdef inline bint straggles(const Body* body) noexcept nogil:
    """Whether it should look for a gap nearer to its goal, rather than add to a tail."""
    return gap(body.position, body.goal) > throng_reach(body)


cdef inline double contact(const Body* body) noexcept nogil:
    """One who waits does not set off again for a small gap, as that would unsettle all behind it."""
    return 8 * CONTACT if body.waiting else CONTACT


cdef inline bint outranks(const Disc* a, const Disc* b) noexcept nogil:
    if a.body.era != b.body.era:
        return a.body.era > b.body.era
    if a.body.defiant_for != b.body.defiant_for:
        return a.body.defiant_for > b.body.defiant_for
    return a.rank < b.rank if a.rank != b.rank else a < b


cdef inline bint will_meet(Point offset, Point closing, double touch, double horizon) noexcept nogil:
    cdef double approach = dot(offset, closing), miss = cross(closing, offset)
    cdef double squared = dot(closing, closing), berth = BERTH * touch
    return (approach > 0) & (approach < horizon * squared) & (miss * miss < berth * berth * squared)


cdef inline Point swerve_round(const Disc* disc, const Disc* other, Point offset) noexcept nogil:
    """The change of velocity that turns a coming collision into a near miss."""
    cdef Point closing = minus(disc.body.want, other.velocity)
    cdef double touch = disc.radius + other.radius, pace = norm(closing), miss = cross(closing, offset)
    cdef double share = 1.2 * (BERTH * touch * pace - fabs(miss)) / max(dot(offset, closing), touch * pace)
    cdef int opposed = dot(disc.way, other.way) <= 0
    # In the open, keeping to one hand makes a roundabout. A queue at a corner would only drift sideways.
    cdef int usual_hand = miss > -KEEP_HAND * touch * pace * (opposed | (disc.in_open & other.in_open))
    return times(turned(closing), share * (0.5 - usual_hand) * (1 + opposed))


cdef inline Point aside(Point normal, Point claim) noexcept nogil:
    """Tilt a push off the pusher's line, so that nobody is driven along in front of it."""
    return times(along(normal, turned(normal), -0.5 if cross(claim, normal) >= 0 else 0.5), 1 / sqrt(1.25))


cdef inline void give_way(Around* around, Disc* disc, Disc* other, Point normal, double space) noexcept nogil:
    """Take on a duty to a near neighbour, if it goes first."""
    cdef Body* body = disc.body
    cdef double margin = 2 * MARGIN * min(disc.radius, other.radius)
    cdef double lent_rank = other.rank + HAND_ON * (disc.radius + other.radius)
    cdef double allowed = min(dot(other.body.claim, normal), dot(other.velocity, normal))
    cdef bint alongside = other.underway and disc.underway and dot(disc.way, other.way) > SAME_WAY
    if not disc.underway:
        if not other.body.insists or (other.underway and holds_goal(body, other.body)):
            return
        if other.underway:
            body.calm_for = 0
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
        around.rank, body.era = min(around.rank, lent_rank), max(body.era, other.body.era)
        if dot(normal, along(disc.way, other.way, 1)) <= 0:
            return
        if not other.body.retreats:  # its mere sidling must not send ripples back through a queue
            allowed = max(allowed, min(dot(other.body.want, normal), 0))
    elif not outranks(other, disc):
        return
    elif space < margin:
        around.rival = max(around.rival, other.body.era)
    allowed += max(space - margin, -margin) / max(HEADWAY * around.beat, around.dt)
    if allowed < 0:
        around.retreat = max(around.retreat, -allowed)
        if not disc.underway:
            around.rank, body.era = min(around.rank, lent_rank), other.body.era
        if not alongside:
            normal = aside(normal, other.body.claim)
    if allowed < body.pace:
        around.duties[around.duty_count] = fence(normal, allowed, -1)
        around.duty_count += 1


cdef inline void meet(Around* around, Disc* disc, Py_ssize_t owner, Point offset) noexcept nogil:
    cdef Disc* other = &around.discs[owner]
    cdef double touch = disc.radius + other.radius, distance = norm(offset), space = distance - touch
    cdef Point normal = times(offset, 1 / distance) if distance > 0 else random_way(&disc.body.dice)
    cdef bint brushes
    if space < -1.5 * GIVE * touch:
        around.squeeze = along(around.squeeze, normal, space)
        around.overlaps += 1
    if space < disc.body.pace * around.dt + contact(disc.body) * touch:
        brushes = disc.body.stuck > 0 and disc.body.wall_for > 0 and dot(disc.body.wall, normal) < -0.98
        around.fences[around.fence_count] = fence(normal, max(space + brushes * GIVE * touch, 0), owner)
        around.fence_count += 1
    if other.rank != INFINITY and disc.body.pace > 0:
        give_way(around, disc, other, normal, space)


cdef inline Point look_round(Around* around, Py_ssize_t me) noexcept nogil:
    """Put up the fences and duties, and return the sum of the swerves."""
    cdef Disc* disc = &around.discs[me]
    cdef Disc* other
    cdef Body* body = disc.body
    cdef Point at = around.places[me], want = body.want, swerve = point(0, 0), offset
    cdef double to_aim = gap(body.aim, at), horizon = to_aim / disc.pace if disc.pace > 0 else 0
    cdef double stride = min(body.pace * around.dt, disc.radius), radius = disc.radius, touch
    cdef uint64_t avoids = body.avoids
    cdef int32_t* near = around.near
    cdef int32_t* ahead = near + around.near_count
    cdef int32_t j
    cdef int heeded
    cdef Py_ssize_t k, close_count = 0, ahead_count = 0
    around.fence_count = around.duty_count = around.overlaps = 0
    around.squeeze, around.retreat, around.rival = point(0, 0), 0, -1
    around.beat = body.radius / max(body.pace, 1e-100)
    around.rank = to_aim + body.beyond if disc.underway else INFINITY
    # Few neighbours matter, and which ones cannot be predicted, so they are picked out without a branch.
    for k in range(around.near_count):
        j = near[k]
        other = &around.discs[j]
        offset, touch = minus(around.places[j], at), radius + other.radius
        heeded = (j != me) & (other.group & avoids != 0)
        near[close_count] = ahead[ahead_count] = j
        close_count += heeded & (dot(offset, offset) < (NEAR * touch + stride) * (NEAR * touch + stride))
        ahead_count += heeded & will_meet(offset, minus(want, other.velocity), touch, horizon)
    for j in near[:close_count]:
        meet(around, disc, j, minus(around.places[j], at))
    if around.overlaps > 1:  # in a heap, fences would lock everyone in place
        around.fence_count = 0
    for j in ahead[:ahead_count]:
        swerve = along(swerve, swerve_round(disc, &around.discs[j], minus(around.places[j], at)), 1)
    return swerve


cdef inline Point veered(const Body* body, Point velocity) noexcept nogil:
    cdef double squared = body.veer * body.veer, sine = 2 * body.veer / (1 + squared)
    return along(
        times(velocity, (1 - squared) / (1 + squared)), turned(velocity), sine if body.veers_back else -sine
    )


cdef inline Point within_duties(Around* around, const Body* body, Point velocity) noexcept nogil:
    if body.wall_for > 0:
        around.duties[around.duty_count] = fence(body.wall, 0, -1)
        around.duty_count += 1
    velocity = nearest_step(velocity, around.duties, around.duty_count)
    # Duties that form a wedge would shoot it backwards, and the one behind it faster still.
    return capped(velocity, min(around.retreat, body.pace) if dot(velocity, body.want) <= 0 else body.pace)


cdef inline Point choose_velocity(Around* around, Py_ssize_t me) noexcept nogil:
    cdef Body* body = around.discs[me].body
    cdef Point swerve = look_round(around, me), velocity = point(0, 0) if body.waiting else body.want
    cdef double pace = 0 if body.waiting else around.discs[me].pace
    cdef double dt = around.dt, blend = dt / (dt + SMOOTHING * around.beat)
    cdef double stride = body.pace * dt
    cdef bint landing = pace > 0 and squared_gap(body.aim, body.position) <= 4 * stride * stride
    if body.insists and body.wall_for > 0:  # it is swerving into a wall
        swerve = point(0, 0)
    body.swerve = along(body.swerve, minus(swerve, body.swerve), blend)
    if dot(body.swerve, body.swerve) <= 1e-12 * pace * pace or pace == 0:  # and never decays into denormals
        body.swerve = point(0, 0)
    if pace > 0 and not landing:
        velocity = capped(along(velocity, capped(body.swerve, 1.5 * pace), 1), pace)
        if body.veer > 0:
            velocity = veered(body, velocity)
    if around.duty_count:
        velocity = within_duties(around, body, velocity)
    if around.fence_count + around.duty_count and not landing and norm(velocity) > 0.01 * body.pace:
        velocity = capped(along(body.claim, minus(velocity, body.claim), blend), body.pace)
    if around.squeeze.x != 0 or around.squeeze.y != 0:
        velocity = capped(along(times(velocity, 0.25), around.squeeze, 1 / dt), body.pace)
        if not around.discs[me].underway:  # those round it must make room, and its place is not worth keeping
            around.rank, body.post = 0, body.position
    body.claim, body.retreats = velocity, around.retreat > 0.2 * body.pace
    body.rank = around.discs[me].rank = around.rank
    return velocity


cdef inline void settle(Around* around, Body* body, Point step) noexcept nogil:
    """Stop short of a goal that others have taken."""
    cdef int depth = INT_MAX
    cdef bint no_room = False
    cdef const Body* other
    cdef double touch
    cdef Py_ssize_t k
    for k in range(around.fence_count if body.phase == MOVING else 0):
        other = around.discs[around.fences[k].owner].body
        touch = other.radius + body.radius
        if around.fences[k].room - dot(step, around.fences[k].normal) < contact(body) * touch:
            if holds_goal(other, body):
                depth = min(depth, 1 if other.phase == ARRIVED else other.waiting + 1)
                no_room |= other.gave_up
            body.hemmed |= other.phase != MOVING and body.errand != CHASE and (
                gap(other.position, body.goal) < touch - 1e-3 * body.radius
            )
    if body.pressed == 0 and body.circled == 0 and depth != INT_MAX:  # half go round it each way
        body.veers_back = random_fraction(&body.dice) < 0.5
    if body.pressed > 0 and straggles(body):
        body.circled += around.dt
    if depth == INT_MAX:
        if body.errand == CHASE:
            body.pressed = 0 if body.waiting else max(body.pressed - 0.25 * around.dt, 0)
            if body.stuck == 0 and body.pressed == 0 and not body.crowded:  # the throng has broken up
                body.circled, body.gave_up = 0, False
        body.waiting = 0
    elif body.pressed <= SETTLES_AFTER * around.beat:
        body.pressed += around.dt * (3 if body.insists else 1)
    elif no_room or not straggles(body) or body.circled * body.pace > longest_detour(body):
        body.waiting, body.gave_up = depth, straggles(body)
        body.hemmed |= body.errand != CHASE


cdef inline void work_round(Around* around, Disc* disc, Point wish, Point step) noexcept nogil:
    """Turn further aside while those who stand are in the way, and so feel along a row of them."""
    cdef Body* body = disc.body
    cdef const Disc* other
    cdef bint hampered = dot(step, wish) < 0.5 * dot(wish, wish) and disc.underway, turns = False
    cdef double balked = 0
    cdef Py_ssize_t k
    for k in range(around.fence_count if hampered else 0):
        other = &around.discs[around.fences[k].owner]
        if dot(wish, around.fences[k].normal) <= around.fences[k].room:
            continue
        if holds_goal(other.body, body):
            turns |= straggles(body)
        elif other.underway:
            turns |= body.veer > 0.5 and not body.insists
        elif other.body.pace == 0 or not other.body.avoids & body.group:
            turns, balked = True, 1
        else:  # this one can be pushed, so it is worth more patience
            balked = max(balked, 0.3 * (other.body.phase != MOVING))
            turns |= not body.insists or fmod(body.balked, 1) > 0.7  # now and then it tries another angle
    if body.balked == 0 or disc.rank < body.balked_rank - 2 * body.radius:
        body.balked, body.balked_rank = 0, disc.rank
    body.balked += balked * around.dt
    if turns:
        body.veer += 0.5 * around.dt / around.beat
        if body.veer > 3:  # it has turned nearly right round
            body.veer, body.veers_back = 0, not body.veers_back
    else:
        body.veer = max(body.veer - 0.25 * around.dt / around.beat, 0)
        body.veers_back &= body.stuck > 0 or body.veer > 0 or body.circled > 0


cdef inline void react(Around* around, Py_ssize_t me, Point wish, Point step) noexcept nogil:
    """Learn from how the step went."""
    cdef Disc* disc = &around.discs[me]
    cdef Body* body = disc.body
    cdef double dt = around.dt, beat = around.beat
    if dot(step, body.want) < 0.25 * dot(body.want, body.want) * dt:
        body.stuck = min(body.stuck + dt, 2 * INSISTS_AFTER * beat)
    else:
        body.stuck = max(body.stuck - 0.5 * dt, 0)
    body.insists = not disc.underway or body.stuck > INSISTS_AFTER * beat or (
        body.insists and (body.stuck > 0 or body.balked > 0)
    )
    body.wall_for = beat if body.scraped else max(body.wall_for - dt, 0)
    body.defiant_for = max(body.defiant_for - dt, 0)
    # One who cannot give way begins a new era, in which its file goes first. Each era waits longer than the
    # last, so that a side is at length given the time that it needs to back out.
    if around.rival >= 0 and norm(step) < 0.15 * body.pace * dt:
        body.trapped += dt
        if body.trapped > (DEFIES_AFTER + body.era) * beat:
            body.era, body.trapped, body.defiant_for = around.rival + 1, 0, 2 * DEFIES_AFTER * beat
    else:
        body.trapped = max(body.trapped - dt, 0)
    body.crowded = around.fence_count + around.duty_count > 0
    if body.errand != DRIVE:
        settle(around, body, step)
        work_round(around, disc, wish, step)
