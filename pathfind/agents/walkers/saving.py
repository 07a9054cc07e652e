"""A world's walkers as records, and back. `core/saves/schema/walkers.py` lists the fields."""

from typing import Any

from ...core import Path
from ..body.state import AgentState
from ..member import body_of, load_member, save_member
from ._body import Errand, WalkerBody
from .moves import plan_of
from .system import WalkerSystem


def save_walker(body: WalkerBody) -> dict[str, Any]:
    return save_member(body) | {
        "grid": body.grid,
        "cell": body.cell,
        "step": body.save_step(),
        "facing": body.facing,
        "speed": body.speed,
        "reserve": body.reserves,
        "yields": body.yields,
        "priority": body.priority,
        "state": body.state,
        "move": body.move,
    }


def load_walker(body: WalkerBody, saved: dict[str, Any] | None) -> None:
    if saved is None:
        return
    load_member(body, saved)
    body.place(saved["cell"])
    body.grid, body.facing, body.speed = saved["grid"], saved["facing"], saved["speed"]
    body.reserves, body.yields, body.priority = saved["reserve"], saved["yields"], saved["priority"]
    body.state = AgentState(saved["state"])
    body.move, body.plan = saved["move"], saved["move"] and plan_of(saved["move"])


def save_walkers(system: WalkerSystem) -> dict[str, Any]:
    bodies = system.bodies
    members = [
        {"walker": body.owner, **save_walker(body), "home": system.kernel.home_of(body)} for body in bodies
    ]
    saved: dict[str, Any] = {"members": members, "triggers": system.triggers, "working": None}
    if "kernel" not in vars(system):  # it has never had a walker
        return saved
    working = {
        "time": system.clock.time,
        "kernel": system.kernel.save(),
        "bodies": [system.kernel.save_body(body) for body in bodies],
        "jams": system.kernel.save_jams(bodies),
        "searches": system.searches.save(),
    }
    return saved | {"working": working}


def load_walkers(system: WalkerSystem, saved: dict[str, Any]) -> None:
    """Their moves may still be blank."""
    system.triggers, working = set(saved["triggers"]), saved["working"]
    for each in saved["members"]:
        load_walker(body := body_of(each["walker"]), each)
        body.grid = system.grid
        system.enlist(body, each["step"])
        if working is None and body.state == AgentState.MOVING:
            system.interrupt(body)
        elif working is None and each["home"]:
            system.interrupt(body)
            system.kernel.follow(body, Errand.IDLE, Path([each["home"]], of_cells=True), 0)
    if working is not None:
        system.clock.time = working["time"]
        system.kernel.restore(working["kernel"])
        system.searches.load(working["searches"])
        for body, member, each in zip(system.bodies, saved["members"], working["bodies"], strict=True):
            system.kernel.restore_body(
                body, each, member["step"], each["pursued"] and body_of(each["pursued"])
            )
        for each in working["jams"]:
            system.kernel.restore_jam(each, [body_of(walker) for walker in each["members"]])
