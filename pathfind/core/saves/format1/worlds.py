"""Worlds, and the agents in them.

In format 1 each member held its own state, and any of them could be restored before or after its world. So
their states are gathered first, each in its member's `__dict__`, and the world is converted with the last.
"""

from collections.abc import Callable
from math import inf
from typing import Any

from ..fields import Data
from .members import MEMBER_NAMES, convert_member
from .walkers import convert_move, convert_walker

ARGUMENTS = {
    "AgentState": ("value",),
    "Event": ("name", "agent", "target", "path", "reason", "cell", "link"),
}
GATHERED = "state of format 1"
STATES = ("idle", "moving", "arrived", "blocked")
KINDS = (None, "navigate_to", "chase", "follow", "drive", "flee", "wander")
EVERY_GROUP = 2**64 - 1


def gather(kind: str, instance: object, state: Any, finish: Callable[[Data], None]) -> None:
    if kind == "Move":
        finish(convert_move(state))
    elif kind == "World":
        members = [*(agent for agent, *_ in state["agents"]), *state["walkers"]]
        late = [member for member in members if GATHERED not in vars(member)]
        vars(instance)[GATHERED] = late, lambda: finish(_world(state))
        _finish_world(instance)
    elif (world := state[1] if kind == "Agent" else state["_world"]) is None:
        finish({"world": None, "removed": _agent(state, []) if kind == "Agent" else convert_walker(state)})
    else:
        finish({"world": world, "removed": None})
        vars(instance)[GATHERED] = state
        _finish_world(world)


def _finish_world(world: object) -> None:
    late, finish = vars(world).get(GATHERED, (None, None))
    while late and GATHERED in vars(late[-1]):
        late.pop()
    if late == []:
        del vars(world)[GATHERED]
        finish()


def _world(state: Data) -> Data:
    planner, plain = state["planner"], state["plain"]
    agents = []
    for agent, nav, _, order in state["agents"]:
        own = vars(agent).pop(GATHERED)
        record = {"agent": agent, "nav": nav, "order": order and _order(order, own[0][0])}
        agents.append(record | _agent(own, state["groups"]))
    walkers = [
        {"walker": each, "home": None, **convert_walker(vars(each).pop(GATHERED))}
        for each in state["walkers"]
    ]
    return {
        "nav": state["nav"],
        "seed": state["seed"],
        "node_budget": planner["budget"],
        "terrain_speed": False,
        "travel": None,
        "walker_floors": None,
        "time": state["clock"][0],
        "ticks": plain["ticks"],
        "stats": planner["counts"],
        "agents_added": plain["added"],
        "agents": agents,
        "walkers": {"members": walkers, "triggers": plain["triggers"], "working": None},
        "machines": plain["machines"],
        "own_brains": [],
        "sprites": [],
        "marches": [],
        "pending_calls": [
            dict(zip(("member", "function", "arguments"), call, strict=True)) for call in state["calls"]
        ],
        "attributes": state["attributes"],
        "working": None,
    }


def _point(point: Data) -> tuple[float, float]:
    return point["x"], point["y"]


def _agent(state: tuple[Any, ...], groups: list[tuple[Any, int]]) -> Data:
    (body, *_), _, names = state
    avoided = [name for name, bit in groups if bit & body["avoids"]]
    everyone = body["avoids"] == EVERY_GROUP
    return convert_member(names, MEMBER_NAMES) | {
        "state": STATES[body["phase"]],
        "speed": body["speed"],
        "position": _point(body["position"]),
        "velocity": _point(body["velocity"]),
        "facing": _point(body["facing"]),
        "speed_scale": 1.0,
        "paused": False,
        "force": None,
        "radius": body["radius"],
        "size": None,
        "turn_rate": None,
        "mass": 1.0,
        "pushable": True,
        "acceleration": None if body["acceleration"] == inf else body["acceleration"],
        "avoid": {"everyone": everyone, "groups": [] if everyone else avoided} if body["group"] else None,
        "group": next((name for name, bit in groups if bit == body["group"]), None),
        "random_state": body["dice"],
    }


def _order(order: Data, body: Data) -> Data:
    kind, ended, roam = KINDS[order["kind"]], order["ended"], order["roam"]
    record = {name: order[name] for name in ("target", "options", "on_arrive", "on_blocked")} | {
        "kind": kind,
        "handle": None,
        "nearest": None,
        "speed": body["pace"],
        "given_in_tick": order["given"],
        "ending": ended and dict(zip(("position", "goal", "map_version"), ended, strict=True)),
    }
    if kind == "wander":
        return record | {name: roam[name] for name in ("distance", "pause", "home")}
    if kind == "flee":
        memory = {"reported": roam.get("told"), "cut_off": roam.get("cut_off", False), "set_off": None}
        return record | {"distance": roam["distance"], "target_position": roam["threat"][2]} | memory
    if kind == "follow":
        return record | {"next_point": body["stop_index"]}
    if kind == "drive":
        return record | {"velocity": _point(body["onward"])}
    return record | {"target_position": _point(body["goal"])}
