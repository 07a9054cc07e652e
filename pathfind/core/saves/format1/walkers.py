"""Tile walkers and their moves."""

from ..fields import Data
from .members import MEMBER_NAMES, convert_member

ARGUMENTS = {"Face": ("direction",), "Teleport": ("cell",)}
WALKER_NAMES = MEMBER_NAMES | {
    "_grid",
    "_hexagonal",
    "_reserves",
    "_cell",
    "_speed",
    "_facing",
    "_state",
    "_move",
    "_next",
    "_share",
    "_since",
    "_busy",
}
MOVE_FIELDS = {
    "_target": "target",
    "_seeking": "seeking",
    "_path": "path",
    "_index": "index",
    "_policy": "policy",
    "_teleports": "teleports",
    "_steps": "steps",
    "_stopping": "stopping",
    "_touched": "touched",
    "_result": "result",
    "_reason": "reason",
    "_callback": "on_done",
    "_callbacks": "callbacks",
}
MOVE_NAMES = {*MOVE_FIELDS, "_walker", "_exact", "_goal", "_shunned", "_waited", "_waiters"}


def convert_walker(state: Data) -> Data:
    step = state["_next"] and {
        "to": state["_next"],
        "length": None,
        "share": state["_share"],
        "at_time": state["_since"],
        "overhang": (0.0, 0.0),
    }
    plain = {name: state[f"_{name}"] for name in ("state", "speed", "grid", "cell", "facing", "move")}
    return (
        convert_member(state, WALKER_NAMES)
        | plain
        | {"step": step, "reserve": state["_reserves"], "yields": False, "priority": 0.0}
    )


def convert_move(state: Data) -> Data:
    return {new: state[old] for old, new in MOVE_FIELDS.items()} | {
        "walker": state["_walker"],
        "exact": state.get("_exact", False),
        "attributes": {name: value for name, value in state.items() if name not in MOVE_NAMES},
        "working": None,
    }
