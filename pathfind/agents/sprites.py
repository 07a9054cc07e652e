"""Keeps the sprites of pygame, arcade and pyglet on their agents, without importing those libraries."""

from collections.abc import Callable
from functools import partial
from reprlib import repr as brief
from typing import Any, NamedTuple
from warnings import warn

from ..core import saves
from ..core.errors import InvalidTypeError
from ..core.types import Point
from ..geometry.anchors import Anchor, anchor_of, read_anchor
from ..geometry.game_objects import Key, picked
from ..geometry.libraries import lineage

_PLACED_BY_POSITION = frozenset(("arcade.BasicSprite", "pyglet.Sprite", "pyglet.ShapeBase", "pymunk.Body"))


class Attachment(NamedTuple):
    sprite: Any
    key: Key
    offset: Point
    anchor: Anchor


class Sprites:
    """The sprites that are attached to a world's agents and walkers."""

    def __init__(self) -> None:
        self._attached: dict[object, Attachment] = {}
        self._movers: dict[object, Callable[[], None]] = {}

    def attach(self, member: object, attachment: Attachment) -> None:
        move = _mover(member, *attachment)
        move()
        self._attached[member], self._movers[member] = attachment, move

    def detach(self, member: object) -> None:
        self._attached.pop(member, None)
        self._movers.pop(member, None)

    def move(self, guarded: Callable[..., None]) -> None:
        for member, attachment in tuple(self._attached.items()):
            if move := self._movers.get(member):
                guarded(move)
            elif member in self._attached:  # a restored sprite could not be looked at while it was blank
                guarded(self.attach, member, attachment)

    def save(self, world: object) -> list[dict[str, Any]]:
        """Sprites of one class are saved together, or left out together with a warning."""
        classes: dict[type, list[object]] = {}
        for member, attachment in self._attached.items():
            classes.setdefault(type(attachment.sprite), []).append(member)
        return [
            {
                "members": members,
                "offsets": [self._attached[member].offset for member in members],
                "anchors": [self._attached[member].anchor for member in members],
                "sprites": saves.IfPossible(
                    [self._attached[member][:2] for member in members], world, partial(_warn_of_loss, kind)
                ),
            }
            for kind, members in classes.items()
        ]

    def load(self, saved: list[dict[str, Any]]) -> None:
        for each in saved:
            for sprites in each["sprites"]:
                rows = zip(each["members"], sprites, each["offsets"], each["anchors"], strict=True)
                for member, (sprite, key), offset, anchor in rows:
                    self._attached[member] = Attachment(sprite, key, offset, read_anchor(anchor))

    def __bool__(self) -> bool:
        return bool(self._attached)


def _warn_of_loss(kind: type) -> None:
    warn(
        f"Attached sprites of the class {kind.__name__} cannot be saved or copied, and are left out. "
        "Attach sprites to the restored agents and walkers again.",
        RuntimeWarning,
        stacklevel=1,
    )


def _mover(member: Any, sprite: Any, key: Key, offset: Point, anchor: Anchor) -> Callable[[], None]:
    """A function that puts the sprite where the member is."""
    if key is None:
        return _anchor_mover(member, sprite, offset, anchor)
    (sprite_x, sprite_y), (part_x, part_y) = _anchor(sprite, anchor, None), _anchor(sprite, anchor, key)
    beside = offset[0] + sprite_x - part_x, offset[1] + sprite_y - part_y
    move_sprite = _anchor_mover(member, sprite, beside, anchor)

    def move_with_part() -> None:
        move_sprite()
        if _is_rect(part := picked(sprite, key), anchor):
            _anchor_mover(member, part, offset, anchor)()

    return move_with_part


def _anchor_mover(member: Any, sprite: Any, offset: Point, anchor: Anchor) -> Callable[[], None]:
    dx, dy = offset

    def set_center() -> None:
        x, y = member.position
        sprite.position = x + dx, y + dy

    def shift() -> None:
        x, y = member.position
        (now_x, now_y), (old_x, old_y, *depth) = anchor_of(sprite, anchor), sprite.position
        sprite.position = x + dx + (old_x - now_x), y + dy + (old_y - now_y), *depth

    def set_rect() -> None:
        x, y = member.position
        rect = getattr(sprite, "rect", sprite)  # games replace the rect when they rotate the image
        # A rect of integers would truncate, and so lag by a pixel in two directions.
        setattr(rect, anchor, (round(x + dx), round(y + dy)) if type(rect.x) is int else (x + dx, y + dy))

    if anchor == "center" and hasattr(sprite, "center_x") and hasattr(sprite, "position"):
        return set_center
    if not _PLACED_BY_POSITION.isdisjoint(lineage(sprite.__class__)):
        return shift
    if _is_rect(getattr(sprite, "rect", sprite), anchor):
        return set_rect
    raise InvalidTypeError(
        f"Expected a pygame sprite or rect, or an arcade or pyglet sprite, not {brief(sprite)}."
    )


def _is_rect(thing: Any, anchor: Anchor) -> bool:
    return hasattr(thing, anchor) and hasattr(thing, "x") and not isinstance(thing, tuple)


def _anchor(sprite: Any, anchor: Anchor, key: Key) -> Point:
    """A rect's own idea of it, which for integers is rounded."""
    part = getattr(sprite, "rect", sprite) if key is None else picked(sprite, key)
    point: Point = getattr(part, anchor) if _is_rect(part, anchor) else anchor_of(sprite, anchor, key)
    return point
