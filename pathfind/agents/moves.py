"""A walker's move, and the steps that can be pushed onto it."""

from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, TypeAlias

from ..core import Path
from ..core._read import as_point, read_whole
from ..core.errors import InvalidTypeError, InvalidValueError, StateError, unknown_name
from ..core.saving import reduce_to
from ..core.types import Cell, Pair
from ._actor import read_function

if TYPE_CHECKING:
    from .walker import Walker

COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
Direction: TypeAlias = str | Pair


def read_direction(direction: Direction) -> Cell:
    if isinstance(direction, str):
        if direction.upper() not in COMPASS:
            raise InvalidValueError(unknown_name("direction", direction, COMPASS))
        return COMPASS[direction.upper()]
    dx, dy = (read_whole(each, "A direction's x and y", -1, 1) for each in as_point(direction, "A direction"))
    if not (dx or dy):
        raise InvalidValueError("(0, 0) is not a direction.")
    return dx, dy


def read_cell(cell: Pair) -> Cell:
    x, y = (read_whole(each, "A cell's x and y", -(2**53), 2**53) for each in as_point(cell, "A cell"))
    return x, y


@dataclass(frozen=True)
class Face:
    """A step that turns a walker on the spot. A direction is "N", "NE", "E" and so on, or `(dx, dy)`."""

    direction: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "direction", read_direction(self.direction))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, self.direction)


@dataclass(frozen=True)
class Teleport:
    """A step that puts a walker in any free cell at once."""

    cell: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "cell", read_cell(self.cell))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, self.cell)


Step: TypeAlias = Direction | Face | Teleport


class Move:
    """One order to a walker, from `walk_to`, `teleport_to`, `follow` or `walk`.

    `await move` gives its `result`.
    """

    _exact = False  # the path was given, and is never planned again

    def __init__(self, walker: "Walker", target: "Cell | Walker | None") -> None:
        if not hasattr(walker, "_wake"):
            raise InvalidTypeError(f"Moves come from a walker's walk_to or walk, not from {brief(walker)}.")
        self._walker, self._target = walker, target
        self._seeking = target is not None  # the target has not been reached yet
        self._path = Path()
        self._index = 0  # of the walker's cell in the path
        self._goal: Cell | None = None  # where the target was when the path was planned
        self._shunned: list[Cell] = []  # cells in which other walkers were met
        self._waited = 0
        self._policy: Callable[[Walker, Path], object] | None = None
        self._teleports = False  # true until it is decided whether to
        self._steps: deque[Cell | Face | Teleport] = deque()
        self._stopping = self._touched = False
        self._result: str | None = None
        self._reason: str | None = None
        self._callback: Callable[[Move], object] | None = None  # the order's; a repeat replaces it
        self._callbacks: list[Callable[[Move], object]] = []
        self._waiters: list[Any] = []

    @property
    def done(self) -> bool:
        """Whether it has ended, in any way."""
        return self._result is not None

    @property
    def result(self) -> str | None:
        """How it ended: "arrived", "touched", "blocked", "stopped" or "replaced". `None` until then."""
        return self._result

    @property
    def reason(self) -> str | None:
        """Why it was blocked, as in the "blocked" event."""
        return self._reason

    def on_done(self, callback: "Callable[[Move], object]") -> None:
        """Call `callback(move)` once when it ends, or now if it has."""
        if read_function(callback, "callback") is not None:
            if self.done:
                callback(self)
            else:
                self._callbacks.append(callback)

    def push(self, *steps: Step) -> "Move":
        """Add steps to the end: directions, `Teleport(cell)` or `Face(direction)`. Returns the move."""
        checked = self._walker._read_steps(steps)
        if self.done:
            raise StateError("This move is over. Start another with walker.walk(*steps).")
        self._steps.extend(checked)
        return self

    def stop(self) -> None:
        """End it once the present step is complete."""
        if not self.done:
            self._stopping = True

    def __await__(self) -> Generator[Any, None, str | None]:
        import asyncio  # slow to import

        while not self.done:
            try:
                waiter = asyncio.get_running_loop().create_future()
            except RuntimeError:  # the game drives its coroutines itself
                yield
            else:
                self._waiters.append(waiter)
                yield from waiter
        return self._result

    def _only_walks_to(self, target: "Cell | Walker | None") -> bool:
        plain = not (self.done or self._teleports or self._exact or self._steps or self._stopping)
        return plain and self._seeking and self._target == target

    def _end(self, result: str, reason: str | None = None) -> None:
        self._result, self._reason = result, reason
        calls = self._walker._home()._calls
        calls.extend((None, callback, (self,)) for callback in (self._callback, *self._callbacks) if callback)
        for waiter in self._waiters:
            if not waiter.get_loop().is_closed():
                waiter.get_loop().call_soon_threadsafe(_release, waiter)
        self._callback, self._callbacks, self._waiters = None, [], []

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_to(self, state=vars(self) | {"_waiters": []})

    def __repr__(self) -> str:
        return f"<Move {self._result or 'under way'}>"


def _release(waiter: Any) -> None:
    if not waiter.done():
        waiter.set_result(None)
