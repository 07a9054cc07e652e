"""Keeps the sprites of pygame and arcade on their agents, without importing either library."""

from collections.abc import Callable
from reprlib import repr as brief
from typing import Any

from ..core.errors import InvalidTypeError
from ..core.types import Point


def sprite_mover(actor: Any, sprite: Any, offset: Point) -> Callable[[], None]:
    """A function that puts the sprite where the actor is."""
    dx, dy = offset

    def move_arcade_sprite() -> None:
        x, y = actor.position
        sprite.position = x + dx, y + dy

    def move_rect() -> None:
        x, y = actor.position
        rect = getattr(sprite, "rect", sprite)  # games replace the rect when they rotate the image
        # A rect of integers would truncate, and so lag by a pixel in two directions.
        rect.center = (round(x + dx), round(y + dy)) if type(rect.x) is int else (x + dx, y + dy)

    if hasattr(sprite, "center_x") and hasattr(sprite, "position"):
        return move_arcade_sprite
    rect = getattr(sprite, "rect", sprite)
    if hasattr(rect, "center") and hasattr(rect, "x") and not isinstance(rect, tuple):
        return move_rect
    raise InvalidTypeError(f"Expected a pygame sprite or rect, or an arcade sprite, not {brief(sprite)}.")
