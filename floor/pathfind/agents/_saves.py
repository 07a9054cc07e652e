"""Turns a world into plain data and back.

Agents and targets may still be blank while a world is restored, since they refer back to it. So `load` only
ties things together, and reads nothing from them.
"""

from collections.abc import Container
from typing import TYPE_CHECKING, Any

from ._mover import Quarry
from ._orders import Options, Order

if TYPE_CHECKING:
    from .world import World

PLAIN = ("_added", "_ticks", "_bereft", "_machines", "triggers")


def save(world: "World", own_attributes: Container[str]) -> dict[str, Any]:
    numbers = {quarry: number for number, quarry in enumerate(world._quarries.all.values())}
    return {
        "nav": world.nav,
        "seed": world._seed,
        "clock": world._engine.save(),
        "agents": [
            (agent, agent._ground.nav, agent._quarry and numbers[agent._quarry], _save_order(agent._order))
            for agent in world._agents
        ],
        "quarries": [(each.save(), each.key[1].nav, each.key[2], each.members) for each in numbers],
        "groups": list(world._groups.items()),
        "walkers": list(world._walkers),
        "reserved": list(world._reserved.items()),
        "alarms": world._alarms.save(),
        "steps": world._steps.save(),
        "calls": list(world._calls),
        "planner": world._planner.save(numbers),
        "plain": {name.lstrip("_"): getattr(world, name) for name in PLAIN},
        "attributes": {name: value for name, value in vars(world).items() if name not in own_attributes},
    }


def load(world: "World", saved: dict[str, Any]) -> None:
    vars(world).update(saved["attributes"])
    for name in PLAIN:
        setattr(world, name, saved["plain"][name.lstrip("_")])
    world._engine.load(*saved["clock"])
    quarries = []
    for data, nav, size_class, members in saved["quarries"]:
        quarry = world._quarries.enlist(Quarry.load(data), world._ground_of(nav), size_class)
        quarry.members += members
        quarries.append(quarry)
    for agent, nav, number, order in saved["agents"]:
        agent._rejoin(world._ground_of(nav), None if number is None else quarries[number])
        agent._order = _load_order(order)
        world._agents[agent] = None
    world._listed, world._stale = None, True
    world._groups, world._reserved = dict(saved["groups"]), dict(saved["reserved"])
    world._walkers = dict.fromkeys(saved["walkers"])
    world._alarms.load(saved["alarms"])
    world._steps.load(saved["steps"])
    world._calls.extend(saved["calls"])
    world._planner.load(saved["planner"], quarries, world._ground_of)


def _save_order(order: Order | None) -> dict[str, Any] | None:
    if order is None:
        return None
    saved = {name: getattr(order, name) for name in Order.__slots__} | {"options": order.options._asdict()}
    if order.roam is not None and "threat" in order.roam:
        saved["roam"] = order.roam | {"threat": order.roam["threat"].save()}
    return saved


def _load_order(saved: dict[str, Any] | None) -> Order | None:
    if saved is None:
        return None
    order = Order(**saved)
    order.options = Options(**saved["options"])
    if order.roam is not None and "threat" in order.roam:
        order.roam["threat"] = Quarry.load(order.roam["threat"])
    return order
