# What the kernels know of one agent. It is all plain numbers, so that it is saved as a dict.

from libc.stdint cimport uint64_t

from pathfind.core._read cimport Point


cdef extern from *:
    ctypedef bint Flag "unsigned char"


cdef enum Errand:
    REST, GO, CHASE, FOLLOW, DRIVE


cdef enum Phase:  # in the order of AgentState
    IDLE, MOVING, ARRIVED, BLOCKED


cdef enum Leg:  # where `aim` came from
    NO_LEG
    STRAIGHT  # the target itself
    ROUTE  # a waypoint of a searched route
    FIELD  # a place further down a shared flow field
    STALE  # an old aim that is still safe to walk to while a new one is awaited


cdef struct Body:
    # Read in every tick. The straight line from `position` to `aim` is known to be free of walls.
    Point position, velocity, facing, aim
    Point goal  # where the target is
    Point planned  # where it was when the leg was chosen
    double pace  # the speed of the present order
    double range  # `stop_distance`, or more if the bodies would touch sooner
    double next_look
    Errand errand
    Phase phase
    Leg leg
    Flag disturbed  # moved by something else, so the line to `aim` must be checked again
    Flag doubtful  # it has met a wall since it last looked
    Flag steered  # moves by velocity and may leave its line: in a crowd, or with an acceleration limit

    double radius, speed, acceleration
    uint64_t dice

    # The order
    double stop_distance
    float repath_least, repath_most, repath_tolerance, waypoint_radius
    int stop_index  # into the points of `follow`
    Flag smooth, partial, loop
    signed char tries  # left, to get back to its post once it is at rest

    # The plan
    Point origin  # where it stood when it last set out without a route
    Point searched  # where the target was at the last search
    Point onward  # where the way goes after `aim`: the far end of a link, if `leaps`. DRIVE's velocity
    double beyond  # the distance left after `aim`
    double route_cost, rate  # `rate` is the most per unit of length that a straight way may cost
    double next_search
    float strayed  # how far the game has moved it since the last look
    int index  # of `aim` in the route
    int failure  # the Outcome of the last search
    Flag leaps, queued
    Flag outdated  # the last search no longer answers the question
    Flag thwarted  # "blocked" was reported, and no way has been found since

    # The crowd; see _manners.pxd. Timers are in seconds.
    uint64_t group, avoids  # bit sets; `group` is 0 for one who takes no part
    Point want  # its velocity if it were alone
    Point claim  # its velocity if those who owe it way gave way
    Point swerve
    Point wall  # the normal of the last one that it scraped, which counts while `wall_for` lasts
    Point post  # where it stood before it was pushed, if `astray`
    double rank, balked_rank  # the second is its rank when `balked` began
    float wall_for, calm_for, defiant_for
    float stuck  # time without headway
    float trapped  # time unable to give way
    float pressed  # time at the edge of a throng round its goal
    float circled  # time spent looking for a gap in that throng
    float balked  # time against those who stand
    float veer  # the tangent of half the angle by which it has turned aside
    int era
    int company  # the most who have headed for its goal together
    int waiting  # how many deep it stands behind one who has reached the same goal, or 0
    Flag astray, insists, retreats, veers_back
    Flag gave_up  # has found no gap in the throng
    Flag hemmed  # has come as near to its goal as those who stand there allow
    Flag crowded  # had near neighbours in the last step
    Flag scraped  # touched a wall in the last step
