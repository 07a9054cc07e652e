"""Where a game's object is: its centre, or another anchor such as the middle of its bottom edge."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from ..core import saves
from ..core._read import as_point
from ..core.errors import InvalidValueError, unknown_name
from ..core.types import Point
from .game_objects import Key, picked, read_key, read_shapes
from .libraries import lineage, reader_for
from .shapes import box_of

Anchor: TypeAlias = Literal[
    "topleft", "midtop", "topright", "midleft", "center", "midright", "bottomleft", "midbottom", "bottomright"
]
ANCHORS: tuple[Anchor, ...] = get_args(Anchor)
Center: TypeAlias = Literal["position", "pos", "rect", "edges", "shape"]

_CENTERED_ON_POSITION = frozenset(("arcade.BasicSprite", "pathfind.LevelObject", "pymunk.Body"))
_Y_UP = ("arcade.", "pyglet.")


def read_anchor(anchor: object) -> Anchor:
    if not isinstance(anchor, str) or anchor not in ANCHORS:
        raise InvalidValueError(unknown_name("anchor", anchor, ANCHORS))
    return ANCHORS[ANCHORS.index(anchor)]


def center_source(thing: Any) -> Center | None:
    """What tells an object's centre. A rect comes first, since a sprite's `pos` is as often its corner."""
    names = lineage(thing.__class__)
    if not _CENTERED_ON_POSITION.isdisjoint(names):
        return "position"
    if reader_for(thing.__class__) and "pygame.FRect" not in names:
        return "shape"
    if getattr(thing, "rect", None) is not None:
        return "rect"
    if hasattr(thing, "position"):
        return "position"
    if hasattr(thing, "pos"):
        return "pos"
    if hasattr(thing, "left") and hasattr(thing, "top"):
        return "edges"
    has_size = all(hasattr(thing, name) for name in ("x", "y", "width", "height"))
    return "shape" if has_size or "pathfind.Circle" in names else None


def anchor_of(thing: Any, anchor: Anchor = "center", key: Key = None) -> Point:
    """A point of an object, or of the part that `key` picks. The bottom is as its library draws it."""
    part = picked(thing, key)
    source = center_source(part)
    if source is None and hasattr(part, "__len__") and len(part) == 2 and np.isscalar(part[0]):
        return as_point(part, "A point")
    center = as_point(getattr(part, source), f"Its {source}") if source in ("position", "pos") else None
    if center is not None and anchor == "center":
        return center
    if not (boxes := [box_of(shape) for shape in read_shapes(part)]):
        raise InvalidValueError(f"{part!r} has no shape, and so no {anchor}.")
    lefts, lows, rights, highs = zip(*boxes, strict=True)
    left, top, right, bottom = min(lefts), min(lows), max(rights), max(highs)
    x, y = center or ((left + right) / 2, (top + bottom) / 2)
    if any(name.startswith(_Y_UP) for each in (thing, part) for name in lineage(each.__class__)):
        top, bottom = bottom, top
    row, column = divmod(ANCHORS.index(anchor), 3)
    return (left, x, right)[column], (top, y, bottom)[row]


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """A target that is a point of a game's object: an `anchor` of the rectangle that `key` picks.

    `key` is the name of an attribute, such as "hitbox", or a function of the object. Call it for the point.
    """

    thing: Any
    _: KW_ONLY
    key: Key = None
    anchor: Anchor = "center"

    def __post_init__(self) -> None:
        read_key(self.key), read_anchor(self.anchor)

    def __call__(self) -> Point:
        return anchor_of(self.thing, self.anchor, self.key)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Part):
            return NotImplemented
        return self.thing is other.thing and (self.key, self.anchor) == (other.key, other.anchor)

    def __hash__(self) -> int:
        return hash((id(self.thing), self.anchor))

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, {"thing": self.thing, "key": self.key, "anchor": self.anchor})
