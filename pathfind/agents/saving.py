"""A world's agents as records, and back. `core/saves/schema/worlds.py` lists the fields."""

from typing import Any

from .body._body import Body
from .body.settings import Settings, read_settings
from .body.state import AgentState
from .maps.regions import Frame
from .member import body_of, load_member, note_removal, save_member
from .orders.saving import load_order, resume_order, save_order
from .orders.targets import restore_target
from .system import AgentSystem


def save_agent(body: Body) -> dict[str, Any]:
    settings, avoid = body.settings, None
    if settings.avoid is not False:
        avoid = {
            "everyone": settings.avoid is True,
            "groups": () if settings.avoid is True else settings.avoid,
        }
    return save_member(body) | {
        "position": body.position,
        "velocity": body.velocity,
        "facing": body.facing,
        "speed": body.speed,
        "speed_scale": body.speed_scale,
        "paused": body.paused,
        "force": body.force,
        **settings._asdict(),
        "avoid": avoid,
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
    first_check, requests, detours = system.kernel.save()
    return {
        "bodies": [
            body.save_working_state() | {"target": body.target and numbers[body.target]}
            for body in system.bodies
        ],
        "targets": [
            (
                each.source,
                each.point,
                each.frame and each.frame.offset,
                each.key[1].nav,
                each.key[2],
                each.followers,
            )
            for each in numbers
        ],
        "decisions": [(body.owner, time) for body, time in system.orders.decisions.items()],
        "first_check": first_check,
        "requests": [body.owner for body in requests],
        "detours": detours,
        "planner": system.planner.save(numbers),
    }


def load_removed_agent(body: Body, saved: dict[str, Any] | None) -> None:
    if saved is not None:
        body.configure(_load_settings(saved), 0, 0)
        _load_agent(body, saved)
        note_removal(body.owner)


def load_agents(system: AgentSystem, world: dict[str, Any]) -> None:
    records = [(body_of(saved["agent"]), saved) for saved in world["agents"]]
    for body, saved in records:
        system.add(body, _load_settings(saved))
        body.end(AgentState.IDLE, system.maps.of(saved["nav"]))
        _load_agent(body, saved)
    system.added, system.marches.all = world["agents_added"], list(world["marches"])
    system.planner.counts.update(world["stats"])
    for body, saved in records:
        if saved["order"] is not None:
            body.intent = load_order(body, saved["order"])
    if world["working"] is not None:
        _load_working_state(system, world["working"])
        return
    for body, saved in records:
        if saved["order"] is not None:
            resume_order(system.orders, body, saved["order"], AgentState(saved["state"]))
            body.restore(
                saved["position"], saved["velocity"], saved["facing"], saved["force"], saved["random_state"]
            )


def _load_settings(saved: dict[str, Any]) -> Settings:
    avoid = saved["avoid"] is not None and (saved["avoid"]["everyone"] or saved["avoid"]["groups"])
    return read_settings(Settings(*(saved[name] for name in Settings._fields))._replace(avoid=avoid))


def _load_agent(body: Body, saved: dict[str, Any]) -> None:
    body.set_speed(saved["speed"])
    body.slow(saved["speed_scale"], saved["paused"])
    body.restore(saved["position"], saved["velocity"], saved["facing"], saved["force"], saved["random_state"])
    load_member(body, saved)


def _load_working_state(system: AgentSystem, saved: dict[str, Any]) -> None:
    targets = []
    for source, at, offset, nav, size_class, followers in saved["targets"]:
        target = restore_target(source, at)
        if offset is not None and system.travel is not None:
            target.frame = Frame(system.travel.atlas, offset)
        targets.append(system.orders.targets.enlist(target, system.maps.of(nav), size_class, followers))
    for body, state in zip(system.bodies, saved["bodies"], strict=True):
        superior, blocker = (each and body_of(each) for each in state["others"])
        body.load_working_state(
            state, None if state["target"] is None else targets[state["target"]], superior, blocker
        )
    for agent, time in saved["decisions"]:
        system.orders.decisions.set(body_of(agent), time)
    system.kernel.load(saved["first_check"], [body_of(agent) for agent in saved["requests"]])
    queue, running = saved["detours"]
    system.kernel.load_detours(map(body_of, queue), running and body_of(running[0]), running and running[1:])
    system.planner.load(saved["planner"], targets, system.maps)
