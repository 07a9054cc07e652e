"""Move: one order to a walker, and the plan behind it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

from ...core import Path, saves
from ...core.errors import InvalidTypeError, StateError
from ...core.types import Cell
from ..handles import Handle, Outcome
from ..member import body_of
from .steps import CheckedStep, Step, read_steps


@dataclass(slots=True, eq=False)
class Plan:
    """What a move is to do, and how far it has got. The walker system writes it."""

    walker: Any = None
    target: Any = None  # a cell, a Walker, or None for steps alone
    seeking: bool = False  # the target has not been reached yet
    exact: bool = False  # the path was given, and is never planned again
    teleports: bool = False  # true until it is decided whether to
    policy: Callable[..., object] | None = None
    path: Path[Cell] = field(default_factory=Path)
    index: int = 0  # of the walker's cell in the path
    goal: Cell | None = None  # where the target was when the path was planned
    avoided: list[Cell] = field(default_factory=list)  # the cells of walkers who will not move
    steps: deque[CheckedStep] = field(default_factory=deque)
    stopping: bool = False
    touched: bool = False
    on_done: Callable[[Any], object] | None = None  # the order's own; a repeat replaces it
    outcome: Outcome = field(default_factory=Outcome)

    @property
    def done(self) -> bool:
        return self.outcome.result is not None

    def only_walks_to(self, target: object) -> bool:
        plain = not (self.done or self.teleports or self.exact or self.steps or self.stopping)
        return plain and self.seeking and self.target == target


SAVED_AS_IS = (
    "walker",
    "target",
    "seeking",
    "exact",
    "teleports",
    "policy",
    "path",
    "index",
    "stopping",
    "touched",
    "on_done",
)


class Move(Handle):
    """One order to a walker, from `walk_to`, `teleport_to`, `follow` or `walk`.

    `await move` gives its `result`.
    """

    __slots__ = ("_plan",)
    _plan: Plan

    def __new__(cls, *arguments: object, **options: object) -> Self:
        move = super().__new__(cls)
        move._plan = Plan()
        move._outcome = move._plan.outcome
        return move

    def __init__(self, *arguments: object, **options: object) -> None:
        raise InvalidTypeError("Moves come from a walker's walk_to, teleport_to, follow or walk.")

    def push(self, *steps: Step) -> "Move":
        """Add steps to the end: directions, `Teleport(cell)` or `Face(direction)`. Returns the move."""
        checked = read_steps(self._plan.walker.grid, steps)
        if self.done:
            raise StateError("This move is over. Start another with walker.walk(*steps).")
        self._plan.steps.extend(checked)
        return self

    def stop(self) -> None:
        """End it once the present step is complete."""
        body = body_of(self._plan.walker)
        if (system := body.system) is not None:
            with system.services.lock:
                if not self.done:
                    self._plan.stopping = True
                    body.system.interrupt(body)

    def __reduce__(self) -> tuple[Any, ...]:
        plan, body = self._plan, body_of(self._plan.walker)
        if body.system is not None:
            body.system.current_plan(body)
        record = {name: getattr(plan, name) for name in SAVED_AS_IS} | plan.outcome.save()
        working = {"goal": plan.goal, "avoided": plan.avoided}
        return saves.reduce(
            self, record | {"steps": plan.steps, "attributes": vars(self), "working": working}
        )

    def __setstate__(self, state: Any) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, saved: dict[str, Any]) -> None:
        for name, value in ({name: saved[name] for name in SAVED_AS_IS} | (saved["working"] or {})).items():
            setattr(self._plan, name, value)
        self._plan.steps.extend(saved["steps"])
        self._plan.outcome.load(saved)
        vars(self).update(saved["attributes"])


def plan_of(move: Move) -> Plan:
    """The one way in which the rest of the package gets behind a move."""
    return move._plan
