"""Targets: those in use, so that each is read once a tick and its followers can share a field."""

from math import inf
from types import MethodType
from typing import Any

from ...core.errors import InvalidValueError
from ...core.types import Point
from ...geometry.anchors import Anchor, Part
from ...geometry.game_objects import Key
from ...graph import Atlas
from ..body._body import Body
from ..body._target import Target
from ..body.options import Options
from ..maps._map import Map
from ..maps.regions import Frame, named_map
from ..member import Member, body_of
from ..perception.nearest import Nearest


def read_target(source: object) -> Target:
    if not isinstance(source, Member):
        return Target(source)
    body = body_of(source)
    return body.as_target() if isinstance(body, Body) else Target(source, body)


def read_target_in(frame: Frame, source: object) -> Target:
    target = read_target(source)
    target.put_in(frame)
    return target


def is_place(source: Any) -> bool:
    return type(source) is tuple and len(source) == 2 and hasattr(source[1], "__len__")


def split_target(atlas: Atlas, source: Any) -> tuple[Any, Any]:
    """The name of a target's map, or None if it does not say; and the target without it."""
    if is_place(source):
        return atlas.read_place(source, "target")
    name = named_map(source)
    return name if isinstance(source, Member) or name in atlas else None, source


def aimed(source: object, key: Key, anchor: Anchor) -> object:
    """A target with an order's `key` and `anchor`."""
    if key is None and type(anchor) is str and anchor == "center":
        return source
    if isinstance(source, Member | Nearest):
        raise InvalidValueError(
            "key and anchor pick a point of a game's object. Leave them out for an agent."
        )
    return Part(source, key=key, anchor=anchor)


def restore_target(source: object, at: Point) -> Target:
    target = read_target(source) if _is_agent(source) else Target.restored(source, at)
    target.last_seen(at)
    if isinstance(source, Member):
        target.member = body_of(source)
    return target


def _is_agent(source: object) -> bool:
    return isinstance(source, Member) and isinstance(body_of(source), Body)


class Targets:
    """Followers share a Target if they have the same source, map and size class."""

    def __init__(self) -> None:
        self.all: dict[tuple[Any, Map, int | None], Target] = {}
        self.moving: dict[Target, None] = {}

    def join(self, target: Target, map: Map, body: Body, options: Options) -> Target:
        """The shared target that stands for this one, with one follower more."""
        may_share = options.smooth and options.max_nodes is None and options.repath_every[0] != inf
        return self.enlist(target, map, map.size_class(body.footprint, body.solid) if may_share else None, 1)

    def move(self, body: Body, target: Target, *, afresh: bool = False) -> None:
        """Give a body a target that stands for the same thing as its present one, or `afresh`, a new size."""
        old = body.target
        assert old is not None
        if afresh:
            shared = self.join(target, body.map, body, body.intent.options)
        else:
            shared = self.enlist(target, body.map, old.key[2], 1)
        body.retarget(shared)
        self.leave(old)
        if not (afresh or old.followers) and old.field is not None and shared.field is None:
            # A crowd that is given a new point in each frame keeps its field.
            shared.field, old.field = old.field, None
            shared.field.target = shared

    def enlist(self, target: Target, map: Map, size_class: int | None, followers: int) -> Target:
        by_value = not target.moves or isinstance(target.source, MethodType | Part)
        identity = (target.source if by_value else id(target.source)), target.frame
        target.key = identity, map, size_class
        shared = self.all.setdefault(target.key, target)
        if shared.moves:
            self.moving[shared] = None
        shared.followers += followers
        return shared

    def leave(self, target: Target | None) -> None:
        if target is not None:
            target.followers -= 1
            if not target.followers:
                del self.all[target.key]
                self.moving.pop(target, None)
