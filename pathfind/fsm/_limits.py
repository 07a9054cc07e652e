"""Limits that stop work that would never end, and the errors of machines that are running."""

from itertools import groupby

from ..core.errors import StateError

MAX_INSTANT_STEPS = 100_000  # changes of one machine with no time between them
MAX_STACK_STEPS = 2000  # likewise, pushes and pops
MAX_TIMERS = 1_000_000  # in one update
TIMERS_PER_MACHINE = 1000  # on top of that, on a shared clock
TRAIL_LENGTH = 200  # how many of the last steps are kept to name a loop


def endless_loop(trail: list[str]) -> StateError:
    """The error that names the shortest run of states that `trail` keeps repeating."""
    names = [name for name, _ in groupby(trail)]
    period = next(n for n in range(1, len(names) + 1) if names[n:] == names[:-n])
    loop = names[:period]
    first = loop.index(min(loop))
    return StateError(
        f"Endless loop of instant changes: {' -> '.join(loop[first:] + loop[: first + 1])}. "
        "Give one of these states a duration, or a condition that ends the loop."
    )


def too_many_timers() -> StateError:
    return StateError("Too many timers ran out in one update, so it stopped early. Use a smaller dt.")


def saved_while_running(what: str) -> StateError:
    return StateError(f"A {what} cannot be saved or copied in the middle of a change. Do it between updates.")
