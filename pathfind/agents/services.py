"""What a world lends to the systems that run its agents and its walkers."""

from dataclasses import dataclass, field
from threading import RLock
from typing import Any

from .brains import Brains
from .events import Dispatcher
from .perception._neighbors import Neighbors
from .sprites import Sprites

MAX_MEMBERS = 1_000_000  # agents in one world, and walkers


@dataclass(slots=True)
class Clock:
    """Only the world's tick writes it."""

    now: float = 0.0
    ticks: int = 0
    ticking: bool = False


@dataclass(slots=True)
class Services:
    world: Any  # only for `member.world` to hand to the game
    terrain_speed: bool = False
    lock: RLock = field(default_factory=RLock)
    clock: Clock = field(default_factory=Clock)
    events: Dispatcher = field(default_factory=Dispatcher)
    brains: Brains = field(default_factory=Brains)
    sprites: Sprites = field(default_factory=Sprites)
    neighbors: Neighbors = field(init=False)

    def __post_init__(self) -> None:
        self.neighbors = Neighbors(self.lock)
