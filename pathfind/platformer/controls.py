"""Controls: the input that carries out a plan in a game's own physics."""

from typing import Any, NamedTuple

from ..core import saves


class Controls(NamedTuple):
    """What a player would press in one frame.

    Attributes:
        run: The share of `run_speed` to move at, from -1 to 1, on the ground and in the air.
        jump: The jump button. A jump starts when it turns true. With `variable_jump` it stays true while the
            body should rise.
        climb: The share of `climb_speed` to go up a ladder at, from -1 to 1. Anything but 0 takes hold of it.
        drop: Fall through one-way platforms, or let go of a ladder.
    """

    run: float = 0.0
    jump: bool = False
    climb: float = 0.0
    drop: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return saves.reduce_value(self, self._asdict())
