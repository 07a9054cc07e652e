# What the kernels know of one agent. It is all plain numbers, so that it is saved as a dict.

from libc.stdint cimport uint64_t

from pathfind.core._read cimport Point


cdef enum Errand:
    REST, GO, CHASE, FOLLOW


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
    bint disturbed  # moved by something else, so the line to `aim` must be checked again
    bint doubtful  # it has met a wall since it last looked
    bint steered  # moves by velocity and may leave its line: in a crowd, or with an acceleration limit

    double radius, speed, acceleration
    uint64_t dice

    # The order
    double stop_distance, repath_least, repath_most, repath_tolerance, waypoint_radius
    bint smooth, partial, loop
    Py_ssize_t stop_index  # into the points of `follow`

    # The plan
    Point origin  # where it stood when it last set out without a route
    Point searched  # where the target was at the last search
    Point landing  # the far end of the link at `aim`, if `leaps`
    Py_ssize_t index  # of `aim` in the route
    double beyond  # the distance left after `aim`
    double route_cost, rate  # `rate` is the most per unit of length that a straight way may cost
    double next_search
    double strayed  # how far the game has moved it since the last look
    bint leaps, queued
    bint outdated  # the last search no longer answers the question
    bint thwarted  # "blocked" was reported, and no way has been found since
    int failure  # the Outcome of the last search

    # The crowd; see _manners.pxd. Timers are in seconds.
    uint64_t group, avoids  # bit sets; `group` is 0 for one who takes no part
    Point want  # its velocity if it were alone
    Point claim  # its velocity if those who owe it way gave way
    Point swerve
    Point wall  # the normal of the last one that it scraped, which counts while `wall_for` lasts
    Point post  # where it stood before it was pushed, if `astray`
    double rank, wall_for, calm_for, defiant_for
    double stuck  # time without headway
    double trapped  # time unable to give way
    double pressed  # time at the edge of a throng round its goal
    double balked, balked_rank  # time against those who stand, and its rank when that began
    double veer  # the tangent of half the angle by which it has turned aside
    int era
    int tries  # left, to get back to its post
    bint astray, insists, retreats, veers_back
    bint waiting  # stands behind others who have the same goal
    bint hemmed  # has come as near to its goal as those who stand there allow
    bint crowded  # had near neighbours in the last step
    bint scraped  # touched a wall in the last step
