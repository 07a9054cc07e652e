"""A machine's progress as plain data: in exact ticks for pickles, and in seconds for `Machine.save`."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, NamedTuple

from ..core._read import read_amount, read_whole
from ..core.errors import InvalidValueError, PathfindError
from ._extras import Extras
from ._graph import Graph, Node
from ._limits import saved_while_running
from ._selection import MachineView, Timer
from ._ticks import to_seconds, to_ticks
from .states import Pattern, label_of

PLAIN_FORMAT = 1  # of what `Machine.save` returns; pickles have their own
MAX_PHASE = 2**31


class Progress(NamedTuple):
    """A snapshot that has been checked against a chart, on a clock that reads 0."""

    node: Node
    timers: tuple[Timer, ...]  # outermost first
    updated: int
    running: bool
    extras: Extras


def take(machine: MachineView, unit: Callable[[int], float] = int) -> dict[str, Any]:
    """Times count from the present, so the snapshot does not depend on whose clock the machine reads."""
    now, extras, node = machine._now(), machine._extras, machine._node
    states = []
    for each in node.path:
        entered, ticks = machine._timer(each.depth)
        duration = None if ticks is None else unit(ticks)
        states.append({"name": each.label, "time": unit(now - entered), "duration": duration})
    return {
        "states": states,
        "since_update": unit(now - machine._updated if node.updates else 0),
        "cooldowns": {each.label: unit(end - now) for each, end in extras.cooldown_ends.items() if end > now},
        "patterns": {each.label: list(place) for each, place in extras.patterns.items()},
        "phase": extras.phase,
        "finished": bool(states) and not machine._running,
        "result": extras.result,
    }


def read(graph: Graph, snapshot: Mapping[str, Any], ticks: Callable[[Any], int] = int) -> Progress:
    path = tuple(graph.labelled(each["name"]) for each in snapshot["states"])
    if path and (path != path[-1].path or path[-1].children):
        raise InvalidValueError(f"The save nests {path[-1].name!r} differently from this chart.")
    timers = tuple(
        (-ticks(each["time"]), None if each["duration"] is None else ticks(each["duration"]))
        for each in snapshot["states"]
    )
    extras = Extras()
    for label, left in snapshot["cooldowns"].items():
        extras.cooldown_ends[graph.labelled(label)] = ticks(left)
    for label, (phase, move) in snapshot["patterns"].items():
        node = graph.labelled(label)
        pattern = node.state.then
        if not isinstance(pattern, Pattern):
            raise InvalidValueError(f"The save has a pattern for {label!r}, and this chart has none.")
        phase = read_whole(phase, "A saved phase", 0, len(pattern.thresholds))
        extras.patterns[node] = phase, read_whole(move, "A saved move", 0, len(pattern.cycles[phase]) - 1)
    if snapshot["phase"] or snapshot["finished"]:
        extras.phase, extras.result = read_whole(snapshot["phase"], "phase", 0, MAX_PHASE), snapshot["result"]
    if not path:
        return Progress(graph.root, ((0, None),), 0, False, extras)
    return Progress(path[-1], timers, -ticks(snapshot["since_update"]), not snapshot["finished"], extras)


def take_plain(machine: MachineView) -> dict[str, Any]:
    node = machine._node
    if node.path and node.children:
        raise saved_while_running("machine")
    saved = {"format": PLAIN_FORMAT, **take(machine, to_seconds)}
    saved["scales"] = {label_of(tag): factor for tag, factor in machine._extras.scales.items()}
    if node.final and node.depth == 0 and (machine._running or saved["result"] is node.name):
        saved["finished"], saved["result"] = True, node.label
    return saved


def read_plain(graph: Graph, saved: Mapping[str, Any]) -> Progress:
    tags = {label_of(tag): tag for tag in graph.tags()}
    try:
        if saved["format"] != PLAIN_FORMAT:
            raise InvalidValueError(
                f"This save has format {saved['format']!r}, not {PLAIN_FORMAT}. Upgrade pathfind."
            )
        progress = read(graph, saved, lambda seconds: to_ticks(seconds, "A saved time"))
        node, extras = progress.node, progress.extras
        for label, factor in saved["scales"].items():
            extras.scales[tags.get(label, label)] = read_amount(factor, "A saved scale")
    except PathfindError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InvalidValueError(f"This is not what Machine.save() returned: {error!r}.") from None
    if node.final and isinstance(node.name, Enum) and extras.result == node.label:
        extras.result = node.name
    return progress
