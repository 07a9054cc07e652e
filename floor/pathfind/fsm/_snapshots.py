"""A machine's progress as plain data: in exact ticks for pickles, and in seconds for `Machine.save`."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from ..core._read import read_amount, read_whole
from ..core.errors import InvalidValueError, PathfindError, unknown_name
from ..core.saving import FORMAT
from ._engine import Engine
from ._faults import saved_while_running
from ._nodes import Node
from ._ticks import to_seconds, to_ticks
from .states import Pattern, label_of


def take(machine: Engine, unit: Callable[[int], float] = int) -> dict[str, Any]:
    """Times count from the present, so the snapshot does not depend on whose clock the machine reads."""
    now, extras, node = machine._clock(), machine._extras, machine._node
    states = []
    for each in node.path:
        entered, length = machine._timer(each.depth)
        duration = None if length is None else unit(length)
        states.append({"name": each.label, "time": unit(now - entered), "duration": duration})
    return {
        "states": states,
        "since_update": unit(now - machine._updated if node.updates else 0),
        "cooldowns": {each.label: unit(ready - now) for each, ready in extras.ready.items() if ready > now},
        "patterns": {each.label: list(place) for each, place in extras.patterns.items()},
        "phase": extras.phase,
        "finished": bool(states) and not machine._running,
        "result": extras.result,
    }


def put(machine: Engine, snapshot: Mapping[str, Any], ticks: Callable[[Any], int] = int) -> None:
    """Set a new machine, whose clock reads 0, to a snapshot."""
    chart = machine._node.chart

    def named(label: str) -> Node:
        if label not in chart._labels:
            raise InvalidValueError(unknown_name("saved state", label, chart._labels))
        return chart._labels[label]

    path = tuple(named(each["name"]) for each in snapshot["states"])
    if path:
        if path != path[-1].path or path[-1].children:
            raise InvalidValueError(f"The save nests {path[-1].name!r} differently from this chart.")
        timers = [
            (-ticks(each["time"]), None if each["duration"] is None else ticks(each["duration"]))
            for each in snapshot["states"]
        ]
        machine._node, machine._outer = path[-1], tuple(timers[:-1])
        machine._entered, machine._length = timers[-1]
        machine._running = not snapshot["finished"]
        machine._updated = -ticks(snapshot["since_update"])
    for label, left in snapshot["cooldowns"].items():
        machine._own_extras().ready[named(label)] = ticks(left)
    for label, (phase, place) in snapshot["patterns"].items():
        pattern = named(label).state.then
        if not isinstance(pattern, Pattern):
            raise InvalidValueError(f"The save has a pattern for {label!r}, and this chart has none.")
        phase = read_whole(phase, "A saved phase", 0, len(pattern.thresholds))
        place = read_whole(place, "A saved move", 0, len(pattern.cycles[phase]) - 1)
        machine._own_extras().patterns[named(label)] = phase, place
    if snapshot["phase"] or snapshot["finished"]:
        extras = machine._own_extras()
        extras.phase, extras.result = read_whole(snapshot["phase"], "phase", 0, 2**31), snapshot["result"]


def save(machine: Engine) -> dict[str, Any]:
    node = machine._node
    if node.path and node.children:
        raise saved_while_running("machine")
    saved = {"format": FORMAT, **take(machine, to_seconds)}
    saved["scales"] = {label_of(tag): factor for tag, factor in machine._extras.scales.items()}
    if node.final and node.depth == 0 and (machine._running or saved["result"] is node.name):
        saved["finished"], saved["result"] = True, node.label
    return saved


def load(machine: Engine, saved: Mapping[str, Any]) -> None:
    tags = {label_of(tag): tag for node in machine._node.walk() for tag in node.tags}
    try:
        if saved["format"] != FORMAT:
            raise InvalidValueError(
                f"This save has format {saved['format']!r}, not {FORMAT}. Upgrade pathfind."
            )
        put(machine, saved, lambda seconds: to_ticks(seconds, "A saved time"))
        for label, factor in saved["scales"].items():
            machine._own_extras().scales[tags.get(label, label)] = read_amount(factor, "A saved scale")
    except PathfindError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InvalidValueError(f"This is not what Machine.save() returned: {error!r}.") from None
    node, extras = machine._node, machine._extras
    if node.final and isinstance(node.name, Enum) and extras.result == node.label:
        extras.result = node.name
    if machine._running and node.turn and extras.turn is not None:
        machine._check_turn(node)
        extras.turn._take(machine)
