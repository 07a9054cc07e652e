"""An agent's order as a record, and back."""

from typing import Any

from ..body._body import Body
from ..body.options import Options
from ..body.state import AgentState
from ..perception.nearest import Seeking
from .life_cycle import LifeCycle
from .order import Ending, Fleeing, Intent, Wandering, intent_of, new_order
from .targets import restore_target


def save_order(body: Body) -> dict[str, Any] | None:
    intent: Intent | None = body.intent
    if intent is None:
        return None
    progress, roaming = body.progress, intent.roaming
    saved = {
        "kind": intent.kind,
        "handle": intent.order,
        "target": intent.target,
        "nearest": intent.seeking and {"wanted": intent.seeking.wanted, "closest": intent.seeking.closest},
        "options": intent.options._asdict(),
        "speed": progress["speed"],
        "on_arrive": intent.on_arrive,
        "on_blocked": intent.on_blocked,
        "given_in_tick": intent.given,
        "ending": intent.ending and intent.ending._asdict(),
    }
    if isinstance(roaming, Wandering):
        return saved | {"distance": roaming.distance, "pause": roaming.pause, "home": roaming.home}
    if isinstance(roaming, Fleeing):
        memory = {"reported": roaming.reported, "cut_off": roaming.cut_off, "set_off": roaming.set_off}
        return saved | {"distance": roaming.distance, "target_position": roaming.threat.point} | memory
    if intent.kind == "follow":
        return saved | {"next_point": progress["next_point"]}
    if intent.kind == "drive":
        return saved | {"velocity": progress["velocity"]}
    return saved | {"target_position": body.goal}


def load_order(body: Body, saved: dict[str, Any]) -> Intent:
    if saved["handle"] is None:  # format 1 had none
        intent = Intent()
        intent.order = new_order(body.owner, intent)
    else:
        intent = intent_of(saved["handle"])
        intent.order = saved["handle"]
    intent.kind, intent.target, intent.options = saved["kind"], saved["target"], Options(**saved["options"])
    intent.on_arrive, intent.on_blocked, intent.given = (
        saved["on_arrive"],
        saved["on_blocked"],
        saved["given_in_tick"],
    )
    intent.seeking = saved["nearest"] and Seeking(**saved["nearest"])
    intent.ending = saved["ending"] and Ending(**saved["ending"])
    if intent.kind == "wander":
        intent.roaming = Wandering(saved["distance"], saved["pause"], saved["home"])
    elif intent.kind == "flee":
        threat = restore_target(intent.target, saved["target_position"])
        intent.roaming = Fleeing(
            saved["distance"], threat, saved["reported"], saved["cut_off"], saved["set_off"]
        )
    return intent


def resume_order(orders: LifeCycle, body: Body, saved: dict[str, Any], state: AgentState) -> None:
    """Carry on with an order whose working state is gone: it is planned anew from where the body is."""
    intent: Intent = body.intent
    if intent.kind == "drive" and state is AgentState.IDLE:  # it was stopped
        return
    if intent.ending is not None:
        intent.result = state.value
    if intent.kind == "follow":
        body.follow(intent.target, saved["next_point"], body.map, intent.options)
    elif intent.kind == "drive":
        body.drive(saved["velocity"], body.map, intent.options)
    elif intent.roaming is None and intent.target is not None:
        orders.head_for(body, restore_target(intent.target, saved["target_position"]), body.map)
    if intent.ending is None and intent.seeking is not None:
        orders.decisions.set(body, orders.clock.now)
    has_goal = intent.seeking is None or intent.target is not None
    if intent.ending is None and intent.roaming is None and has_goal:
        body.resume(state, saved["speed"])
        return
    orders.targets.leave(body.target)
    body.end(state)
    if intent.ending is None:
        orders.decisions.set(body, orders.clock.now)
