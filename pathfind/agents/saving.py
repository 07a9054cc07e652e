"""A world's agents as records, and back. `core/saves/schema/worlds.py` lists the fields."""

from typing import Any

from .body._body import Body
from .body.state import AgentState
from .crowd.groups import Groups
from .maps._map import Map
from .member import body_of, load_member, save_member
from .orders.saving import load_order, resume_order, save_order
from .orders.targets import restore_target
from .system import AgentSystem


def save_agent(body: Body) -> dict[str, Any]:
    avoid, group = (body.system.groups if body.system else Groups()).named(*body.groups)
    return save_member(body) | {
        "position": body.position,
        "velocity": body.velocity,
        "facing": body.facing,
        "speed": body.speed,
        "radius": body.radius,
        "acceleration": body.acceleration,
        "avoid": None
        if avoid is False
        else {"everyone": avoid is True, "groups": () if avoid is True else avoid},
        "group": group,
        "state": body.state,
        "random_state": body.random_state,
    }


def save_agents(system: AgentSystem) -> list[dict[str, Any]]:
    return [
        {"agent": body.owner, **save_agent(body), "nav": body.map.nav, "order": save_order(body)}
        for body in system.bodies
    ]


def save_working_state(system: AgentSystem) -> dict[str, Any]:
    numbers = {target: number for number, target in enumerate(system.orders.targets.all.values())}
    first_check, requests = system.kernel.save()
    return {
        "bodies": [
            body.save_working_state() | {"target": body.target and numbers[body.target]}
            for body in system.bodies
        ],
        "targets": [
            (each.source, each.point, each.key[1].nav, each.key[2], each.followers) for each in numbers
        ],
        "decisions": [(body.owner, time) for body, time in system.orders.decisions.items()],
        "first_check": first_check,
        "requests": [body.owner for body in requests],
        "member_removed": system.member_removed,
        "planner": system.planner.save(numbers),
    }


def load_removed_agent(body: Body, saved: dict[str, Any] | None) -> None:
    if saved is not None:
        body.set_up(Map(), saved["radius"], saved["acceleration"], 0, 0)
        _load_agent(body, saved)


def load_agents(system: AgentSystem, world: dict[str, Any]) -> None:
    records = [(body_of(saved["agent"]), saved) for saved in world["agents"]]
    for body, saved in records:
        avoid = saved["avoid"] is not None and (saved["avoid"]["everyone"] or saved["avoid"]["groups"])
        system.add(body, saved["radius"], saved["acceleration"], avoid, saved["group"])
        body.end(AgentState.IDLE, system.maps.of(saved["nav"]))
        _load_agent(body, saved)
    system.added = world["agents_added"]
    system.planner.counts.update(world["stats"])
    for body, saved in records:
        if saved["order"] is not None:
            body.handle = load_order(saved["order"])
    if world["working"] is not None:
        _load_working_state(system, world["working"])
        return
    system.note_removal()
    for body, saved in records:
        if saved["order"] is not None:
            resume_order(system.orders, body, saved["order"], AgentState(saved["state"]))


def _load_agent(body: Body, saved: dict[str, Any]) -> None:
    body.speed = saved["speed"]
    body.restore(saved["position"], saved["velocity"], saved["facing"], saved["random_state"])
    load_member(body, saved)


def _load_working_state(system: AgentSystem, saved: dict[str, Any]) -> None:
    targets = [
        system.orders.targets.enlist(restore_target(source, at), system.maps.of(nav), size_class, followers)
        for source, at, nav, size_class, followers in saved["targets"]
    ]
    for body, state in zip(system.bodies, saved["bodies"], strict=True):
        body.load_working_state(state, None if state["target"] is None else targets[state["target"]])
    for agent, time in saved["decisions"]:
        system.orders.decisions.set(body_of(agent), time)
    system.kernel.load(saved["first_check"], [body_of(agent) for agent in saved["requests"]])
    if saved["member_removed"]:
        system.note_removal()
    system.planner.load(saved["planner"], targets, system.maps)
