"""An agent's order as a record, and back."""

from typing import Any

from ..body._body import Body
from ..body.options import Options
from ..body.state import AgentState
from .life_cycle import LifeCycle
from .order import Ending, Fleeing, Order, Wandering
from .targets import restore_target


def save_order(body: Body) -> dict[str, Any] | None:
    order: Order | None = body.handle
    if order is None:
        return None
    progress, roaming = body.progress, order.roaming
    saved = {
        "kind": order.kind,
        "target": order.target,
        "options": order.options._asdict(),
        "speed": progress["speed"],
        "on_arrive": order.on_arrive,
        "on_blocked": order.on_blocked,
        "given_in_tick": order.given,
        "ending": order.ending and order.ending._asdict(),
    }
    if isinstance(roaming, Wandering):
        return saved | {"distance": roaming.distance, "pause": roaming.pause, "home": roaming.home}
    if isinstance(roaming, Fleeing):
        memory = {"reported": roaming.reported, "cut_off": roaming.cut_off}
        return saved | {"distance": roaming.distance, "target_position": roaming.threat.point} | memory
    if order.kind == "follow":
        return saved | {"next_point": progress["next_point"]}
    if order.kind == "drive":
        return saved | {"velocity": progress["velocity"]}
    return saved | {"target_position": body.goal}


def load_order(saved: dict[str, Any]) -> Order:
    order = Order(
        saved["kind"],
        saved["target"],
        Options(**saved["options"]),
        saved["on_arrive"],
        saved["on_blocked"],
        saved["given_in_tick"],
        saved["ending"] and Ending(**saved["ending"]),
    )
    if order.kind == "wander":
        order.roaming = Wandering(saved["distance"], saved["pause"], saved["home"])
    elif order.kind == "flee":
        threat = restore_target(order.target, saved["target_position"])
        order.roaming = Fleeing(saved["distance"], threat, saved["reported"], saved["cut_off"])
    return order


def resume_order(orders: LifeCycle, body: Body, saved: dict[str, Any], state: AgentState) -> None:
    """Carry on with an order whose working state is gone: it is planned anew from where the body is."""
    order: Order = body.handle
    if order.kind == "follow":
        body.follow(order.target, saved["next_point"], body.map, order.options)
    elif order.kind == "drive":
        body.drive(saved["velocity"], body.map, order.options)
    elif order.roaming is None:
        orders.head_for(body, restore_target(order.target, saved["target_position"]), body.map)
    if order.ending is None and order.roaming is None:
        body.resume(state, saved["speed"])
        return
    orders.targets.leave(body.target)
    body.end(state)
    if order.ending is None:
        orders.decisions.set(body, orders.clock.now)
