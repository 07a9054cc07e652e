"""Navigation under gravity: surfaces, and the runs, jumps, falls and climbs between them."""

from ._route import PlatformMove, PlatformRoute
from .controls import Controls
from .platformer import Platformer

__all__ = ["Controls", "PlatformMove", "PlatformRoute", "Platformer"]
