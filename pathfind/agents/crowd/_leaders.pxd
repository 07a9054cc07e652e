# Who comes before whom whatever their ranks, as a leader does before those who chase it.

from pathfind.agents.body._avoidance cimport ESCAPE
from pathfind.agents.body._body cimport Body, is_going_somewhere
from pathfind.agents.crowd._neighbours cimport is_after


cdef enum:
    LONGEST_LINE = 8  # of followers; there must be a limit, as they may chase each other in a ring


cdef inline bint is_led_by(Body body, Body leader) noexcept:
    """Whether it is after the other, perhaps in a line, and the other is not after it."""
    if body is leader or is_after(leader, <void*>body):
        return False
    for _ in range(LONGEST_LINE):
        if body.target is None or not isinstance(body.target.member, Body):
            return False
        body = <Body>body.target.member
        if body is leader:
            return True
    return False


cdef inline bint follows(Body body, Body leader) noexcept:
    """A leader who is going somewhere would wait in vain for it to pass."""
    return body.avoidance.manoeuvre != ESCAPE and is_going_somewhere(leader) and is_led_by(body, leader)


cdef inline bint spares(Body root, Body other) noexcept:
    """Nobody has a way cleared through those who lead it. One who escapes does so on behalf of its superior."""
    return is_led_by(root.superior if root.avoidance.manoeuvre == ESCAPE else root, other)


cdef inline bint defers_to(Body body, Body other) noexcept:
    """To its leader, to one who cannot be pushed, and if it only roams, to one who does not."""
    if body.avoidance.manoeuvre == ESCAPE:
        return follows(body.superior, other)
    return not follows(other, body) and (
        follows(body, other) or body.traits.pushable > other.traits.pushable
        or (body.order.roams and not other.order.roams and is_going_somewhere(other))
    )
