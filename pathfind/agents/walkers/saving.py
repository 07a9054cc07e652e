"""A world's walkers as records, and back. `core/saves/schema/worlds.py` lists the fields."""

from typing import Any

from ..body.state import AgentState
from ..member import body_of, load_member, save_member
from .body import WalkerBody
from .moves import plan_of
from .system import WalkerSystem


def save_walker(body: WalkerBody) -> dict[str, Any]:
    step = body.next_cell and {"to": body.next_cell, "share": body.share, "at_time": body.since}
    return save_member(body) | {
        "grid": body.grid,
        "cell": body.cell,
        "step": step,
        "facing": body.facing,
        "speed": body.speed,
        "reserve": body.reserves,
        "state": body.state,
        "move": body.move,
    }


def load_walker(body: WalkerBody, saved: dict[str, Any] | None) -> None:
    if saved is None:
        return
    load_member(body, saved)
    body.grid, body.cell, body.facing = saved["grid"], saved["cell"], saved["facing"]
    body.speed, body.reserves, body.state = saved["speed"], saved["reserve"], AgentState(saved["state"])
    body.move, body.plan = saved["move"], saved["move"] and plan_of(saved["move"])
    if step := saved["step"]:
        body.next_cell, body.share, body.since = step["to"], step["share"], step["at_time"]


def save_walkers(system: WalkerSystem) -> dict[str, Any]:
    return {
        "members": [{"walker": body.owner, **save_walker(body)} for body in system.bodies],
        "triggers": system.triggers,
        "working": [(body.owner, time) for body, time in system.step_ends.items()],
    }


def load_walkers(system: WalkerSystem, saved: dict[str, Any]) -> None:
    system.triggers = set(saved["triggers"])
    for each in saved["members"]:
        load_walker(body := body_of(each["walker"]), each)
        system.enlist(body)
        if saved["working"] is None:
            system.schedule(body)
    for walker, time in saved["working"] or ():
        system.step_ends.set(body_of(walker), time)
