# A branch of a flight: the interval of x that a body can be in as it rises and falls. It knows nothing of tiles.
#
# Two timings are followed together: exact physics, and fixed steps of the longest frame, which jump lower and fall
# sooner. Every frame rate between lies between them. Up to a frame is lost whenever a wall lets the body go.
# A jump that is made while rising adds a third: fixed steps that make it a frame late, and so get the highest.

from libc.math cimport INFINITY, sqrt
from libc.string cimport memset

from pathfind.core._read cimport Point
from pathfind.platformer._move cimport DROP, JUMP, MOST_AIR_JUMPS, Kind
from pathfind.platformer._physics cimport ROUNDING, Physics, fall_speed, fall_time, rise_time


cdef extern from *:
    const double SPARE "0.05"  # of height, when letting go, jumping in the air or grabbing a ladder
    const double BETWEEN "0.3"  # of a frame, which exact physics is charged since a rate near it may fare worse


cdef enum:
    STEPPED, EXACT, LATE  # the timings

cdef enum:
    GRABS_RISING = 2  # the `grabs` of a flight that takes hold on its way up


cdef struct Reach:  # to one side, in distances that grow towards that side
    double nearest, second  # at time t it can have got `run * t` beyond the two tightest of its bounds
    double since  # when the tightest let it go; infinite if the frames since then cannot be counted
    bint foreseen  # it steers in the very frame in which the tightest lets it go, whichever axis moves first


cdef struct Timing:
    double time, y, speed  # as the rise began
    double top, top_time, top_speed  # as the fall begins
    Reach left, right
    double frame  # that it loses when a wall lets it go
    double delay  # if nothing holds it back, it has steered for `t - delay`


cdef struct Branch:
    Timing timings[3]
    double times[3]  # now
    double steered  # the seconds in which it has surely been able to steer; negative at first
    bint has_late  # the third timing
    double low, high  # it can surely be anywhere between
    double wall_low, wall_high  # the bounds that the rows beside it set
    double least_start, most_start  # from beyond these, it would have missed a gap
    double leftmost, rightmost  # between these lie its take-offs, and wherever gaps have forced it
    int top_row, bottom_row  # the rows beside it
    int jumps, gate_count
    bint cut_short  # by a ceiling or by letting go
    float air_jumps[MOST_AIR_JUMPS]
    float let_go


cdef inline void add_bound(
    const Physics* physics, Reach* reach, double x, double time, int frames, double frame
) noexcept:
    """Even with no frames to wait, it loses one by the time that it lands."""
    cdef double since = time + max(frames - 1, 0) * frame, bound = x - physics.run * (since + frame)
    if bound < reach.nearest:
        reach[0] = Reach(bound, reach.nearest, since, frames == 0)
    else:
        reach.second = min(reach.second, bound)


cdef inline double reach_at(
    const Physics* physics, const Reach* reach, double time, double frame, int most_frames
) noexcept:
    """A span that holds n of the longest frames loses at most one part in n + 1, which matters while n is small."""
    cdef double span = time - reach.since, bound = reach.nearest
    if frame + ROUNDING < span < most_frames * frame:
        span /= <int>((span - ROUNDING) / frame) + 1
        bound = min(bound + physics.run * max(frame - span, 0), reach.second)
    return bound + physics.run * time


cdef inline double lag_of(const Physics* physics, const Reach* reach, double frame) noexcept:
    """How far short of its reach it may be as a frame begins. By that frame's end, it has run a frame further."""
    cdef double stride = physics.run * frame
    return max(stride - (reach.second - reach.nearest), 0) if reach.foreseen else stride


cdef inline double reach_by_frame_end(const Physics* physics, const Branch* branch, bint right) noexcept:
    """How far to one side it can be once the present frame is over."""
    cdef const Timing* timing
    cdef const Reach* reach
    cdef double most = branch.wall_high if right else -branch.wall_low
    cdef int which
    for which in range(timing_count(branch)):
        timing = &branch.timings[which]
        reach = &timing.right if right else &timing.left
        most = min(
            most,
            reach.nearest + physics.run * (branch.times[which] + timing.frame) - lag_of(physics, reach, timing.frame),
        )
    return most


cdef inline void hold_back(const Physics* physics, Reach* reach, double time) noexcept:
    reach.nearest -= physics.run * time
    reach.second -= physics.run * time
    reach.since += time


cdef inline void restart(const Physics* physics, Reach* reach, double x, double time, double frame) noexcept:
    """It is at x as a frame begins, so from here none is lost. How far it gets by a frame's end is no less for that."""
    cdef double bound = x - physics.run * time
    cdef double by_frame_end = reach.nearest + physics.run * frame - lag_of(physics, reach, frame)
    if bound > reach.nearest + ROUNDING:
        reach[0] = Reach(bound, max(by_frame_end, bound) if reach.foreseen else INFINITY, INFINITY, reach.foreseen)


cdef inline void begin_branch(const Physics* physics, Branch* branch, double low, double high, double time) noexcept:
    cdef int which
    memset(branch, 0, sizeof(Branch))
    branch.low, branch.high, branch.leftmost, branch.rightmost = low, high, low, high
    branch.least_start, branch.most_start, branch.let_go = -INFINITY, INFINITY, -INFINITY
    branch.steered = -physics.frame
    for which in range(2):
        branch.times[which], branch.timings[which].delay = time, time + physics.frame
        branch.timings[which].left = branch.timings[which].right = Reach(INFINITY, INFINITY, INFINITY, False)
        branch.timings[which].frame = physics.frame * (BETWEEN if which == EXACT else 1)
    limit(physics, branch, low, high, time > 0, time > 0)


cdef inline int timing_count(const Branch* branch) noexcept:
    """Written so, the compiler unrolls the loops over it."""
    return 3 if branch.has_late else 2


cdef inline int jumps_left(const Physics* physics, const Branch* branch) noexcept:
    """None is planned after a fall from rest, or after letting go."""
    return physics.air_jumps + 1 - branch.jumps if branch.jumps and branch.let_go == -INFINITY else 0


cdef inline double height_of(const Physics* physics, double speed) noexcept:
    return speed * speed / (2 * physics.gravity)


cdef inline double head_start(const Physics* physics, int timing) noexcept:
    """Fixed steps follow the parabola of a body that began with this much more downward speed."""
    return min(physics.gravity * physics.frame / 2, physics.max_fall) if timing != EXACT else 0


cdef inline void launch(const Physics* physics, Branch* branch, int which, double y, double speed) noexcept:
    cdef Timing* timing = &branch.timings[which]
    speed = max(speed - head_start(physics, which), 0)
    timing.time, timing.y, timing.speed = branch.times[which], y, speed
    timing.top, timing.top_speed = y - height_of(physics, speed), 0
    timing.top_time = timing.time + speed / physics.gravity


cdef inline void stop_rising(const Physics* physics, Branch* branch, int which, double y, double speed) noexcept:
    cdef Timing* timing = &branch.timings[which]
    timing.top, timing.top_time = y, branch.times[which]
    timing.top_speed = min(speed + head_start(physics, which), physics.max_fall)


cdef inline double overshoot_at(const Physics* physics, const Branch* branch, double y) noexcept:
    """How far it may rise beyond a height before fixed steps see that it is there."""
    cdef const Timing* timing = &branch.timings[STEPPED]
    cdef double top = timing.top if branch.jumps == 1 else highest(branch)
    return physics.frame * sqrt(2 * physics.gravity * max(y - top, 0))


cdef inline double let_go_below(const Physics* physics, double apex, double most) noexcept:
    """The height at which to let go of a jump, so that with its overshoot it rises no more than `most`."""
    cdef double gain = physics.gravity * physics.frame
    return apex - height_of(physics, gain + sqrt(gain * gain + 2 * physics.gravity * max(apex - most, 0)))


cdef inline void fall_sooner(const Physics* physics, Timing* timing) noexcept:
    """Allow for fixed steps that stop rising at the same height, and come down half a frame sooner."""
    cdef double lost = physics.frame / 2
    timing.delay += lost
    hold_back(physics, &timing.left, lost + physics.frame - timing.frame)
    hold_back(physics, &timing.right, lost + physics.frame - timing.frame)
    timing.frame = physics.frame


cdef inline void let_go_at(const Physics* physics, Branch* branch, double y) noexcept:
    """Cut short a jump that has just been launched."""
    cdef double overshoot = overshoot_at(physics, branch, y)
    cdef Timing* timing
    cdef int which
    branch.let_go, branch.cut_short = y, True
    for which in range(timing_count(branch)):
        timing = &branch.timings[which]
        timing.top = max(timing.top, y - overshoot * (which == STEPPED))
        timing.top_time = timing.time + rise_time(physics, timing.speed, timing.y - timing.top)
        timing.top_speed = head_start(physics, STEPPED) * (which == STEPPED)
        fall_sooner(physics, timing)  # the exact timing also stands for fixed steps that do not overshoot


cdef inline double sure_top(const Physics* physics, const Branch* branch) noexcept:
    """The feet get above this at any frame rate. A frame may miss the very apex."""
    cdef double top = max(branch.timings[STEPPED].top, branch.timings[EXACT].top)
    return top + physics.gravity * physics.frame * physics.frame / 8


cdef inline bint drops_through(const Physics* physics, Kind kind, int jumps, double height) noexcept:
    """Whether it passes the platforms at a height above its start: to drop, or as only some frame rates get there."""
    if kind != JUMP:
        return kind == DROP and height == 0
    return jumps == 1 and height > 0 and (
        height >= physics.jump * (physics.jump / physics.gravity - physics.frame) / 2 - ROUNDING
    )


cdef inline double highest(const Branch* branch) noexcept:
    return min(branch.timings[STEPPED].top, branch.timings[EXACT].top, branch.timings[EXACT + branch.has_late].top)


cdef inline double frame_depth(const Physics* physics, const Branch* branch, int row) noexcept:
    """How far it may fall in one frame, as it comes to a row."""
    return physics.frame * fall_speed(physics, branch.timings[STEPPED].top_speed, row - highest(branch))


cdef inline void widen(const Physics* physics, Branch* branch, double y, bint falling, int most_frames) noexcept:
    """Let time pass until the feet are at a height. Spans of up to `most_frames` are counted in whole frames."""
    cdef const Timing* timing
    cdef double low = -INFINITY, high = INFINITY, steered = INFINITY, time
    cdef int which
    for which in range(timing_count(branch)):
        timing = &branch.timings[which]
        if falling:
            time = timing.top_time + fall_time(physics, timing.top_speed, y - timing.top)
        else:
            time = min(timing.time + rise_time(physics, timing.speed, timing.y - y), timing.top_time)
        branch.times[which], steered = time, min(steered, time - timing.delay)
        low = max(low, -reach_at(physics, &timing.left, time, timing.frame, most_frames))
        high = min(high, reach_at(physics, &timing.right, time, timing.frame, most_frames))
    branch.steered = steered
    branch.low = max(min(branch.low, low), branch.wall_low)
    branch.high = min(max(branch.high, high), branch.wall_high)


cdef inline void limit(
    const Physics* physics, Branch* branch, double low, double high, int low_frames, int high_frames
) noexcept:
    """It has been kept within bounds until now, and gets past each only after so many frames."""
    cdef double frame
    cdef int which
    for which in range(timing_count(branch)):
        frame = branch.timings[which].frame
        add_bound(physics, &branch.timings[which].left, -low, branch.times[which], low_frames, frame)
        add_bound(physics, &branch.timings[which].right, high, branch.times[which], high_frames, frame)


cdef inline void take_worse_timing(const Physics* physics, Branch* branch) noexcept:
    """A frame rate may fare worse in one jump, and in the other way in the next."""
    cdef double left = INFINITY, right = INFINITY, gone
    cdef int which
    for which in range(timing_count(branch)):
        gone = physics.run * branch.times[which]
        left = min(left, branch.timings[which].left.nearest + gone)
        right = min(right, branch.timings[which].right.nearest + gone)
    for which in range(timing_count(branch)):
        gone = physics.run * branch.times[which]
        branch.timings[which].delay = branch.times[which] - branch.steered
        branch.timings[which].left = Reach(left - gone, INFINITY, INFINITY, False)
        branch.timings[which].right = Reach(right - gone, INFINITY, INFINITY, False)


cdef inline bint narrow(const Physics* physics, Branch* branch, Point room) noexcept:
    """It must be within a room now. Returns whether it can be."""
    branch.low, branch.high = max(branch.low, room.x), min(branch.high, room.y)
    if branch.low > branch.high + ROUNDING:
        return False
    branch.high = max(branch.low, branch.high)
    cdef double reach = physics.run * max(branch.steered, 0)
    if room.x > branch.leftmost + ROUNDING:
        branch.least_start = max(branch.least_start, room.x - reach)
    if room.y < branch.rightmost - ROUNDING:
        branch.most_start = min(branch.most_start, room.y + reach)
    branch.leftmost, branch.rightmost = min(branch.leftmost, room.y), max(branch.rightmost, room.x)
    return True
