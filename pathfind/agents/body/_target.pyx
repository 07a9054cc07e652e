"""Target: reads where a point, an agent or an object of the game's is."""

cimport cython

from pathfind.core._plane cimport point
from pathfind.core._read cimport read_point

from reprlib import repr as brief

from pathfind.core._read import as_bounds
from pathfind.core.errors import InvalidTypeError
from pathfind.geometry.anchors import anchor_of, center_source

cdef dict KINDS = {"position": HAS_POSITION, "pos": HAS_POS, "rect": HAS_RECT, "edges": RECT, "shape": SHAPE}


cdef inline bint is_plain(number) noexcept:
    return type(number) is float or type(number) is int


cdef inline Point shifted(Point at, offset) except *:
    return point(at.x + <double>offset[0], at.y + <double>offset[1])


cdef int kind_of(target) except -1:
    if type(target) is tuple:
        return POINT
    source = center_source(target)
    if source is not None:
        return KINDS[source]
    if callable(target):
        return FUNCTION
    if hasattr(target, "__getitem__"):
        return POINT
    raise InvalidTypeError(
        "A target must be a point, a rect, a sprite, an agent, an object with rect, position or pos, or a function "
        f"that returns a point, not {brief(target)}."
    )


cdef TargetKind own_kind(Target target) except *:
    """A walker is where its position says, whatever the game keeps on it."""
    return HAS_POSITION if target.member is not None else <TargetKind>kind_of(target.source)


@cython.final
cdef class Target:
    """A target, read once a tick for all its `followers`. `Body.as_target` makes one of an agent."""

    def __init__(self, target, member=None):
        self.source, self.member = target, member
        self.kind = own_kind(self)
        if self.kind == POINT:
            read_point(target, "target", &self.at)
            if not (type(target) is tuple and is_plain(target[0]) and is_plain(target[1])):
                self.source = self.point  # a copy that can be hashed, and that the game cannot change
        self.locate()

    @staticmethod
    def restored(source, at):
        """One that was saved. The source may still be blank, so it is not looked at before the next tick."""
        cdef Target target = Target.__new__(Target)
        target.source, target.kind = source, POINT if type(source) is tuple else UNREAD
        target.last_seen(at)
        return target

    def copy(self):
        """One that nobody follows yet."""
        cdef Target target = Target.__new__(Target)
        target.source, target.member, target.frame = self.source, self.member, self.frame
        target.kind, target.at, target.motion, target.traits = self.kind, self.at, self.motion, self.traits
        target.radius, target.group = self.radius, self.group
        return target

    def put_in(self, frame):
        """Give a frame to one that has just been read. An agent's body is in its region's coordinates already."""
        if self.kind != AGENT:
            self.frame, self.at = frame, shifted(self.at, frame.offset_of(self.source))

    def last_seen(self, at):
        read_point(at, "A saved target", &self.at)

    @property
    def point(self):
        return self.at.x, self.at.y

    @property
    def moves(self):
        return self.kind != POINT

    def resembles(self, target):
        """Whether both are points, rects or functions: things that a game may make anew in each frame."""
        return self.kind in (POINT, RECT, FUNCTION) and kind_of(target) == self.kind

    cpdef bint locate(self) except -1:
        """Read where the target is, which runs the game's code. False for one that has left its world."""
        cdef Point at = self.at
        if self.kind == UNREAD:
            self.kind = own_kind(self)
        if self.kind == AGENT:
            at, self.radius, self.group = self.motion.position, self.traits.radius, self.traits.group
        elif self.kind == HAS_POSITION:
            read_point(self.source.position, "The target's position", &at)
        elif self.kind == HAS_POS:
            read_point(self.source.pos, "The target's pos", &at)
        elif self.kind == HAS_RECT or self.kind == RECT:
            rect = self.source if self.kind == RECT else self.source.rect
            left, top, right, bottom = as_bounds(rect, "The target's rect")
            at = point((left + right) / 2, (top + bottom) / 2)
        elif self.kind == SHAPE:
            read_point(anchor_of(self.source), "The target's centre", &at)
        elif self.kind == FUNCTION:
            read_point(self.source(), "What the target function returns", &at)
        if self.frame is not None and self.kind not in (POINT, AGENT):
            at = shifted(at, self.frame.offset_of(self.source))
        self.at = at
        return self.member is None or self.member.system is not None
