"""Charts, machines and what runs them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..fields import Data

GO = "target guard action duration urgent"
PATTERN = "cycles thresholds by on_phase substitute"
STATE = "name states enter update exit on when duration then tags cooldown grace turn final"


def definition(fields: str, state: Data) -> Data:
    """It was saved as its `__dict__`, with the game's attributes among its fields."""
    attributes = dict(state)
    return {name: attributes.pop(name) for name in fields.split()} | {"attributes": attributes}


def chart(state: tuple[Any, ...]) -> Data:
    states, options, attributes = state
    return {**options, "states": states, "on": options["on"].items(), "attributes": attributes or {}}


def machine(state: tuple[Any, ...]) -> Data:
    chart, owner, turn, listeners, scales, snapshot, attributes = state
    links = {"chart": chart, "owner": owner, "turn": turn, "listeners": listeners, "scales": dict(scales)}
    return {**links, **snapshot, "attributes": attributes or {}}


def turn(state: tuple[Any, ...]) -> Data:
    holder, waiting, attributes = state
    return {"holder": holder, "waiting": waiting, "attributes": attributes or {}}


def stack(state: tuple[Any, ...]) -> Data:
    """It had a scheduler of its own. Nothing else refers to that, so it is whole by now."""
    layers, own_scheduler, attributes = state
    _, _, own_record = own_scheduler.__reduce__()
    return {
        "layers": [dict(zip(("machine", "overlay", "pause"), layer, strict=True)) for layer in layers],
        "update_order": own_record["machines"],
        "attributes": attributes,
    }


def scheduler(state: tuple[Any, ...]) -> Data:
    """Each machine came with when to wake it, which it now works out for itself."""
    entries, stacks, attributes = state
    return {"machines": [machine for machine, _, _ in entries], "stacks": stacks, "attributes": attributes}


STATES: dict[str, Callable[[Any], Data]] = {
    "Go": partial(definition, GO),
    "Pattern": partial(definition, PATTERN),
    "State": partial(definition, STATE),
    "Chart": chart,
    "Machine": machine,
    "Turn": turn,
    "Stack": stack,
    "Scheduler": scheduler,
}
