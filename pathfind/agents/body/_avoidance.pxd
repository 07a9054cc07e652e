# What a body in a crowd remembers from step to step. Only `crowd` and the resets below write it.

from libc.math cimport INFINITY

from pathfind.agents.body._motion cimport Flag
from pathfind.core._read cimport Point


cdef struct Avoidance:  # timers are in seconds
    Point preferred  # its velocity if it were alone
    Point claim  # its velocity if those who owe it way gave way
    Point swerve
    Point post  # where it stood before it was pushed, if `off_post`
    double rank, obstructed_rank  # the second is its rank when `obstructed` began
    float wall_for, calm_for, defiant_for
    float stuck  # time without headway
    float trapped  # time unable to give way
    float pressed  # time at the edge of a throng round its goal
    float circled  # time spent looking for a gap in that throng
    float obstructed  # time against those who stand
    float veer  # the tangent of half the angle by which it has turned aside
    int priority
    int company  # the most who have headed for its goal together
    int waiting  # how many deep it stands behind one who has reached the same goal, or 0
    signed char tries  # left, to get back to its post
    Flag off_post, insists, retreats, veers_back
    Flag gave_up  # has found no gap in the throng
    Flag settled  # has come as near to its goal as those who stand there allow
    Flag crowded  # had near neighbours in the last step


cdef inline void take_post(Avoidance* avoidance, Point position) noexcept nogil:
    avoidance.post, avoidance.off_post = position, False


cdef inline void stand(Avoidance* avoidance, Point position) noexcept nogil:
    avoidance.post, avoidance.rank = position, INFINITY


cdef inline void forget_goal(Avoidance* avoidance) noexcept nogil:
    avoidance.settled, avoidance.pressed, avoidance.circled = False, 0, 0


cdef inline void forget_order(Avoidance* avoidance, Point position, bint arrived) noexcept nogil:
    avoidance.gave_up &= arrived  # those who come later learn from it
    stand(avoidance, position)
    forget_goal(avoidance)
    avoidance.off_post = False
    avoidance.stuck = avoidance.veer = avoidance.obstructed = avoidance.trapped = 0
    avoidance.company = avoidance.priority = avoidance.waiting = 0
