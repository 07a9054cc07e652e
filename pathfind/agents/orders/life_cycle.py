"""LifeCycle: starts, repeats and ends the orders of a world's agents. The world's lock is held throughout."""

from math import dist, inf
from typing import Any

from ...core import Path
from ...core.timers import Timers
from ...core.types import Point
from ..body._body import Body
from ..body._target import Target
from ..body.state import AgentState
from ..events import AgentEventName, Event
from ..maps._map import Map
from ..services import Services
from . import roaming
from .order import Ending, Fleeing, Order, Wandering
from .planner import Planner
from .targets import Targets, read_target

IDLE, MOVING, ARRIVED, BLOCKED = AgentState
GLANCE_EVERY = 0.15  # seconds between a fleeing agent's looks at the threat, and up to twice that
DECISIONS_PER_TICK, DECISIONS_PER_SECOND = 50, 6  # of those who flee or wander; the second is per agent


class LifeCycle:
    """It writes each body's `handle`, which is its last Order."""

    def __init__(self, services: Services, planner: Planner) -> None:
        self.events, self.clock, self.planner = services.events, services.clock, planner
        self.targets = Targets()
        self.decisions: Timers[Body] = Timers()  # when each who flees or wanders next picks a place

    # Giving orders. A repeat of the last order stands for it.

    def pursue(self, body: Body, order: Order, map: Map) -> None:
        """`navigate_to` or `chase`."""
        target = read_target(order.target)
        order.target = target.source
        if not (_is_alike(body, order, map) and self._keep_course(body, order, target)):
            self._replace(body, order)
            self.head_for(body, target, map)

    def follow(self, body: Body, order: Order, map: Map) -> None:
        if not (
            _is_alike(body, order, map) and body.handle.target == order.target and self._renew(body, order)
        ):
            self._replace(body, order)
            self.targets.leave(body.target)
            body.follow(order.target, 0, map, order.options)

    def drive(self, body: Body, order: Order, map: Map, velocity: Point) -> None:
        if _is_alike(body, order, map):
            self._renew(body, order)
        else:
            self._drop_goal(body, IDLE)
            self._replace(body, order)
        body.drive(velocity, map, order.options)

    def roam(self, body: Body, order: Order, map: Map) -> None:
        """`flee` or `wander`."""
        if _is_alike(body, order, map) and _roams_alike(body.handle, order):
            if isinstance(order.roaming, Fleeing):
                body.handle.roaming.threat = order.roaming.threat
            self._renew(body, order)
        else:
            self._replace(body, order)
            self._drop_goal(body, IDLE, map)
            self.decisions.set(body, self.clock.now)

    def stop(self, body: Body) -> None:
        self._replace(body, None)
        self._drop_goal(body, IDLE)

    def repath(self, body: Body) -> None:
        order: Order | None = body.handle
        if order is None or order.ending is None:
            body.repath()
        elif body.state is BLOCKED and order.kind == "follow":
            order.ending = None
            body.follow(order.target, body.progress["next_point"], body.map, order.options)
        elif body.state is BLOCKED:
            target = read_target(order.target)
            order.ending = None
            self.head_for(body, target, body.map)

    def head_for(self, body: Body, target: Target, map: Map) -> None:
        """The old leg is walked until there is another."""
        order, old = body.handle, body.target
        body.head_for(
            self.targets.join(target, map, body, order.options), map, order.options, order.kind == "chase"
        )
        self.targets.leave(old)

    def _replace(self, body: Body, order: Order | None) -> None:
        self.planner.withdraw(body)
        self.decisions.cancel(body)
        body.handle = order

    def _keep_course(self, body: Body, order: Order, target: Target) -> bool:
        """Treat a repeat as one order, even if it names the same moving thing by a new point or function."""
        old: Order = body.handle
        if old.target is order.target or (target.point == body.goal and target.resembles(old.target)):
            if old.ending is not None:
                return target.point == old.ending.goal and self._renew(body, order)
        elif not (
            old.ending is None
            and old.given >= self.clock.ticks - 1
            and order.options.repath_every[0] != inf
            and target.resembles(old.target)
            and dist(target.point, body.goal) <= 2 * body.map.unit + body.radius
        ):
            return False
        old_target = body.target
        body.retarget(self.targets.join(target, body.map, body, order.options))
        self.targets.leave(old_target)
        return self._renew(body, order)

    def _renew(self, body: Body, order: Order) -> bool:
        """Let a repeat stand for the last order. One that has ended stays so while nothing changes."""
        old: Order = body.handle
        if old.ending is not None and (
            self.events.dispatching
            or old.given < self.clock.ticks - 1
            or (body.state is BLOCKED and old.ending.map_version != body.map.current_version())
            or dist(old.ending.position, body.position) > body.radius
        ):
            return False
        if old.options != order.options and body.state is not IDLE and old.ending is None:
            body.set_options(order.options)
        old.target, old.given, old.options = order.target, order.given, order.options
        old.on_arrive, old.on_blocked = order.on_arrive, order.on_blocked
        return True

    # Ending them

    def report(self, body: Body, name: AgentEventName, detail: Any) -> None:
        """Take in what the kernel reports: the end of a way, or a passage through a link."""
        order: Order = body.handle
        if name == "link":
            self.events.announce(
                Event(name, body.owner, order.target, body.path, link=detail), body.listeners
            )
        elif order.roaming is not None:
            self._reach_place(body, order.roaming, name == "arrive")
        else:
            self._announce(body, name, detail)
            if order.kind != "chase":
                self._end(body, ARRIVED if name == "arrive" else BLOCKED)

    def lose_target(self, body: Body) -> None:
        self._announce(body, "blocked", "target_removed")
        self._end(body, BLOCKED)

    def _announce(self, body: Body, name: AgentEventName, reason: str | None) -> None:
        order: Order = body.handle
        own = order.on_arrive if name == "arrive" else order.on_blocked
        if own is not None or body.listeners is not None:
            path: Path[Point] = body.path
            self.events.announce(Event(name, body.owner, order.target, path, reason), body.listeners, own)

    def _end(self, body: Body, state: AgentState) -> None:
        body.handle.ending = Ending(body.position, body.goal, body.map.current_version())
        self._drop_goal(body, state)

    def _drop_goal(self, body: Body, state: AgentState, map: Map | None = None) -> None:
        self.targets.leave(body.target)
        self.planner.withdraw(body)
        body.end(state, map)

    # Fleeing and wandering, which pick a place now and then and send the agent there

    def decide(self, dt: float, agents: int) -> None:
        due: list[Body] = []
        most = DECISIONS_PER_TICK + DECISIONS_PER_SECOND * dt * agents
        while len(due) < most and (timer := self.decisions.pop(self.clock.now)):
            due.append(timer[1])
        for body in due:
            self.events.guarded(self._pick_place, body)

    def _pick_place(self, body: Body) -> None:
        settings = body.handle and body.handle.roaming  # another's threat function may have given a new order
        if isinstance(settings, Wandering):
            self._go_to(body, roaming.place_to_stroll(body, settings))
        elif isinstance(settings, Fleeing):
            self.decisions.set(body, self.clock.now + GLANCE_EVERY * (1 + body.random_fraction()))
            settings.threat.locate()
            if body.handle and body.handle.roaming is settings:
                self._keep_away(body, settings)

    def _keep_away(self, body: Body, fleeing: Fleeing) -> None:
        if roaming.is_safe(body, fleeing):
            self._stop_fleeing(body, fleeing, "arrive", None)
            return
        if fleeing.reported == "arrive":
            fleeing.reported = None
        if not roaming.is_escaping(body, fleeing):
            if place := roaming.place_to_flee(body, fleeing):
                self._go_to(body, place)
            else:
                self._stop_fleeing(body, fleeing, "blocked", "cornered")

    def _stop_fleeing(self, body: Body, fleeing: Fleeing, name: AgentEventName, reason: str | None) -> None:
        self._drop_goal(body, ARRIVED if name == "arrive" else BLOCKED)
        if fleeing.reported != name:
            fleeing.reported = name
            self._announce(body, name, reason)

    def _go_to(self, body: Body, place: Point) -> None:
        self.planner.withdraw(body)
        self.head_for(body, Target(place), body.map)

    def _reach_place(self, body: Body, settings: Wandering | Fleeing, arrived: bool) -> None:
        if isinstance(settings, Wandering):
            least, most = settings.pause
            self._drop_goal(body, IDLE)
            self.decisions.set(body, self.clock.now + (least + (most - least) * body.random_fraction()))
        else:
            settings.cut_off = not arrived
            self._drop_goal(body, BLOCKED if settings.reported == "blocked" and not arrived else MOVING)
            if arrived:
                self.decisions.set(body, self.clock.now)


def _is_alike(body: Body, order: Order, map: Map) -> bool:
    """Whether a new order is of the same sort as the last, so that it may be a repeat of it."""
    old: Order | None = body.handle
    if old is None or old.kind != order.kind or body.map is not map:
        return False
    return old.options[1:] == order.options[1:]  # the first is the speed, which may change on the way


def _roams_alike(old: Order, new: Order) -> bool:
    was, now = old.roaming, new.roaming
    if isinstance(was, Wandering) and isinstance(now, Wandering):
        return (was.distance, was.pause, old.target) == (now.distance, now.pause, new.target)
    assert isinstance(was, Fleeing) and isinstance(now, Fleeing)
    return was.distance == now.distance and (old.target is new.target or now.threat.resembles(old.target))
