"""Keeps the sprites of pygame and arcade on their agents, without importing either library."""

from collections.abc import Callable
from functools import partial
from reprlib import repr as brief
from typing import Any
from warnings import warn

from ..core import saves
from ..core.errors import InvalidTypeError
from ..core.types import Point


class Sprites:
    """The sprites that are attached to a world's agents and walkers."""

    def __init__(self) -> None:
        self._attached: dict[object, tuple[Any, Point]] = {}
        self._movers: dict[object, Callable[[], None]] = {}

    def attach(self, member: object, sprite: Any, offset: Point) -> None:
        move = _mover(member, sprite, offset)
        move()
        self._attached[member], self._movers[member] = (sprite, offset), move

    def detach(self, member: object) -> None:
        self._attached.pop(member, None)
        self._movers.pop(member, None)

    def move(self, guarded: Callable[..., None]) -> None:
        for member, (sprite, offset) in tuple(self._attached.items()):
            if move := self._movers.get(member):
                guarded(move)
            elif member in self._attached:  # a restored sprite could not be looked at while it was blank
                guarded(self.attach, member, sprite, offset)

    def save(self, world: object) -> list[dict[str, Any]]:
        """Sprites of one class are saved together, or left out together with a warning."""
        classes: dict[type, list[object]] = {}
        for member, (sprite, _) in self._attached.items():
            classes.setdefault(type(sprite), []).append(member)
        return [
            {
                "members": members,
                "offsets": [self._attached[member][1] for member in members],
                "sprites": saves.IfPossible(
                    [self._attached[member][0] for member in members], world, partial(_warn_of_loss, kind)
                ),
            }
            for kind, members in classes.items()
        ]

    def load(self, saved: list[dict[str, Any]]) -> None:
        for each in saved:
            for sprites in each["sprites"]:
                attached = zip(sprites, each["offsets"], strict=True)
                self._attached.update(zip(each["members"], attached, strict=True))

    def __bool__(self) -> bool:
        return bool(self._attached)


def _warn_of_loss(kind: type) -> None:
    warn(
        f"Attached sprites of the class {kind.__name__} cannot be saved or copied, and are left out. "
        "Attach sprites to the restored agents and walkers again.",
        RuntimeWarning,
        stacklevel=1,
    )


def _mover(member: Any, sprite: Any, offset: Point) -> Callable[[], None]:
    """A function that puts the sprite where the member is."""
    dx, dy = offset

    def move_arcade_sprite() -> None:
        x, y = member.position
        sprite.position = x + dx, y + dy

    def move_rect() -> None:
        x, y = member.position
        rect = getattr(sprite, "rect", sprite)  # games replace the rect when they rotate the image
        # A rect of integers would truncate, and so lag by a pixel in two directions.
        rect.center = (round(x + dx), round(y + dy)) if type(rect.x) is int else (x + dx, y + dy)

    if hasattr(sprite, "center_x") and hasattr(sprite, "position"):
        return move_arcade_sprite
    rect = getattr(sprite, "rect", sprite)
    if hasattr(rect, "center") and hasattr(rect, "x") and not isinstance(rect, tuple):
        return move_rect
    raise InvalidTypeError(f"Expected a pygame sprite or rect, or an arcade sprite, not {brief(sprite)}.")
