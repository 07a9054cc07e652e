"""LifeCycle: starts, repeats and ends the orders of a world's agents. The world's lock is held throughout."""

from math import dist, inf
from typing import Any

from ...core import Path
from ...core.timers import Timers
from ...core.types import Point
from ..body._body import Body
from ..body._target import Target
from ..body.options import Options
from ..body.state import AgentState
from ..events import AgentEventName, Event, Handler, read_function
from ..maps._map import Map
from ..perception.nearest import Seeking, nearest_to
from ..services import Services
from . import roaming
from .order import Ending, Fleeing, Intent, Kind, Order, Wandering, new_order
from .planner import Planner
from .targets import Targets, read_target

IDLE, MOVING, ARRIVED, BLOCKED = AgentState
GLANCE_EVERY = 0.15  # seconds between a fleeing agent's looks at the threat, and up to twice that
DECISIONS_PER_TICK, DECISIONS_PER_SECOND = 50, 6  # of those who flee or wander; the second is per agent
# A chase of a new point in each frame stays one order if the point has moved by no more than this share of
# the distance to it, plus so many seconds of the chaser's way.
CHASE_DRIFT, CHASE_SECONDS = 0.25, 0.1


class LifeCycle:
    """It writes each body's `intent`, which is that of its last order."""

    def __init__(self, services: Services, planner: Planner) -> None:
        self.events, self.clock, self.planner = services.events, services.clock, planner
        self.targets, self.neighbors = Targets(), services.neighbors
        self.decisions: Timers[Body] = Timers()  # when each who roams or seeks next picks a place or a target

    # Between the game's coordinates and a body's, which differ only in an atlas

    def aim(self, body: Body, source: Any) -> Target:
        """A target that is not pursued as it was given: a threat, or the choice of a `Nearest`."""
        return read_target(source)

    def stops_of(self, body: Body) -> Path[Point]:
        """The points of its `follow`."""
        stops: Path[Point] = body.intent.target
        return stops

    def path_of(self, body: Body) -> Path[Point]:
        return body.path

    # Giving orders. A repeat of the last order stands for it.

    def pursue(
        self,
        body: Body,
        kind: Kind,
        source: Any,
        options: Options,
        map: Map,
        on_arrive: Handler | None,
        on_blocked: Handler | None,
    ) -> Order:
        """`navigate_to` or `chase`. Games call it for every agent in every frame."""
        if on_arrive is not None or on_blocked is not None:
            read_function(on_arrive, "on_arrive"), read_function(on_blocked, "on_blocked")
        old: Intent = body.intent
        alike = _is_alike(body, kind, options, map)
        if alike and old.target is source and old.ending is None:
            return self._renew(body, source, options, on_arrive, on_blocked)
        target = read_target(source)
        if alike and self._is_repeat(body, target):
            if old.ending is None:
                self.targets.move(body, target)
            return self._renew(body, target.source, options, on_arrive, on_blocked)
        order = self.start(
            body, Intent(None, None, (), (), kind, target.source, options, on_arrive, on_blocked)
        )
        self.head_for(body, target, map)
        return order

    def seek(self, body: Body, intent: Intent, map: Map) -> Order:
        """`navigate_to` or `chase` of whoever is nearest."""
        old: Intent = body.intent
        alike = _is_alike(body, intent.kind, intent.options, map, intent.seeking) and self._still_holds(body)
        if alike and (old.ending is None or self._choice_stands(body)):
            return self._renew(body, old.target, intent.options, intent.on_arrive, intent.on_blocked)
        order = self.start(body, intent)
        self._drop_goal(body, IDLE, map)
        self._pick_target(body)
        return order

    def follow(self, body: Body, intent: Intent, map: Map) -> Order:
        alike = _is_alike(body, intent.kind, intent.options, map)
        if alike and body.intent.target == intent.target and self._still_holds(body):
            return self._renew(body, intent.target, intent.options, intent.on_arrive, intent.on_blocked)
        order = self.start(body, intent)
        self.targets.leave(body.target)
        body.follow(self.stops_of(body), 0, map, intent.options)
        return order

    def drive(self, body: Body, intent: Intent, map: Map, velocity: Point) -> Order:
        map.check_order(intent.kind, intent.options)
        if velocity == (0, 0):
            if body.intent is None or body.intent.kind != "drive":
                self.start(body, intent)
            self.stop(body)
        else:
            if _is_alike(body, intent.kind, intent.options, map):
                self._renew(body, None, intent.options, None, None)
            else:
                self._drop_goal(body, IDLE)
                self.start(body, intent)
            body.drive(velocity, map, intent.options)
        order: Order = body.intent.order
        return order

    def roam(self, body: Body, intent: Intent, map: Map) -> Order:
        """`flee` or `wander`."""
        alike = _is_alike(body, intent.kind, intent.options, map, intent.seeking)
        if alike and _roams_alike(body.intent, intent) and self._still_holds(body):
            if intent.seeking is not None:
                intent.target = body.intent.target
            elif isinstance(intent.roaming, Fleeing):
                body.intent.roaming.threat = intent.roaming.threat
            return self._renew(body, intent.target, intent.options, intent.on_arrive, intent.on_blocked)
        order = self.start(body, intent)
        self._drop_goal(body, IDLE, map)
        self.decisions.set(body, self.clock.now)
        return order

    def stop(self, body: Body, result: str = "stopped", map: Map | None = None) -> None:
        self.decisions.cancel(body)
        self._drop_goal(body, IDLE, map)
        if (intent := body.intent) is not None:
            self._settle(intent, result, None)
            intent.kind, intent.target, intent.roaming, intent.ending = "drive", None, None, None
            intent.seeking = None

    def repath(self, body: Body) -> None:
        old: Intent | None = body.intent
        if old is None or old.ending is None:
            body.repath()
        elif body.state is BLOCKED and old.seeking is not None:
            again = Intent(kind=old.kind, options=old.options, seeking=old.seeking)
            again.on_arrive, again.on_blocked = old.on_arrive, old.on_blocked
            self.start(body, again)
            self._drop_goal(body, IDLE)
            self._pick_target(body)
        elif body.state is BLOCKED:
            target = None if old.kind == "follow" else self.aim(body, old.target)
            self.start(
                body,
                Intent(
                    None,
                    None,
                    (),
                    (),
                    old.kind,
                    old.target,
                    old.options,
                    old.on_arrive,
                    old.on_blocked,
                    roaming=old.roaming,
                ),
            )
            if target is None:
                body.follow(self.stops_of(body), body.progress["next_point"], body.map, old.options)
            elif old.roaming is None:
                self.head_for(body, target, body.map)
            else:
                self.decisions.set(body, self.clock.now)

    def set_speed(self, body: Body, speed: float) -> None:
        body.set_speed(speed)
        if body.intent is not None and body.intent.options.speed is not None:
            body.intent.options = body.intent.options._replace(speed=None)

    def refit(self, body: Body) -> None:
        """Its size has changed, and with it the field that it can share and the search that it needs."""
        self.planner.withdraw(body)
        if body.target is not None:
            self.targets.move(body, body.target.copy(), afresh=True)

    def start(self, body: Body, intent: Intent) -> Order:
        body.map.check_order(intent.kind, intent.options)
        self.planner.withdraw(body)
        self.decisions.cancel(body)
        if body.intent is not None:
            self._settle(body.intent, "replaced", None)
            body.intent.order = None
        order = intent.order = new_order(body.owner, intent)
        body.intent, intent.given = intent, self.clock.ticks
        return order

    def head_for(self, body: Body, target: Target, map: Map, goes_on: bool = False) -> None:
        """The old leg is walked until there is another."""
        intent, old = body.intent, body.target
        shared = self.targets.join(target, map, body, intent.options)
        body.head_for(
            shared, map, intent.options, intent.kind == "chase", intent.roaming is not None, goes_on
        )
        self.targets.leave(old)

    def _is_repeat(self, body: Body, target: Target) -> bool:
        """A game may name the same moving thing by a new point or function in each frame."""
        old: Intent = body.intent
        if not (old.target is target.source or target.resembles(old.target)):
            return False
        if old.ending is not None:
            return target.point == old.ending.goal and self._still_holds(body)
        return self._drifts_little(body, dist(target.point, body.goal), body.goal)

    def _drifts_little(self, body: Body, moved: float, goal: Point) -> bool:
        old: Intent = body.intent
        if moved == 0:
            return True
        allowed = 2 * body.map.unit + body.radius
        if moved > allowed and old.kind == "chase":
            allowed += CHASE_DRIFT * dist(body.position, goal) + CHASE_SECONDS * body.speed
        return moved <= allowed and old.given >= self.clock.ticks - 1 and old.options.repath_every[0] != inf

    def _still_holds(self, body: Body) -> bool:
        """An order that has ended stands for its repeats only while nothing changes."""
        old: Intent = body.intent
        return old.ending is None or not (
            self.events.dispatching
            or old.given < self.clock.ticks - 1
            or (body.state is BLOCKED and old.ending.map_version != body.map.current_version())
            or dist(old.ending.position, body.position) > body.radius
        )

    def _renew(
        self, body: Body, target: Any, options: Options, on_arrive: Handler | None, on_blocked: Handler | None
    ) -> Order:
        old: Intent = body.intent
        if old.options is not options and old.ending is None and body.state is not IDLE:
            body.set_options(options)
        old.target, old.given, old.options = target, self.clock.ticks, options
        old.on_arrive, old.on_blocked = on_arrive, on_blocked
        order: Order = old.order
        return order

    # Ending them

    def report(self, body: Body, name: AgentEventName, detail: Any) -> None:
        """Take in what the kernel reports: the end of a way, or a passage through a link."""
        intent: Intent = body.intent
        if name == "link":
            self._announce_link(body, detail, body.map.link_kind(*detail))
        elif isinstance(intent.roaming, Fleeing) and detail in ("crowded", "stuck"):
            self._stop_fleeing(body, intent.roaming, "blocked", "cornered")
        elif intent.roaming is not None:
            self._reach_place(body, intent.roaming, name == "arrive")
        else:
            self._announce(body, name, detail)
            if intent.kind != "chase":
                self._end(body, ARRIVED if name == "arrive" else BLOCKED, detail, body.goal)

    def lose_target(self, body: Body, target: Target) -> None:
        if body.intent.seeking is not None:
            self._pick_target(body)
            return
        self.decisions.cancel(body)
        self._announce(body, "blocked", "target_removed")
        self._end(body, BLOCKED, "target_removed", target.point)

    def _announce(self, body: Body, name: AgentEventName, reason: str | None) -> None:
        intent: Intent = body.intent
        own = intent.on_arrive if name == "arrive" else intent.on_blocked
        if own is not None or body.listeners is not None:
            self.events.announce(
                Event(name, body.owner, intent.subject, self.path_of(body), reason), body.listeners, own
            )

    def _announce_link(self, body: Body, ends: tuple[Point, Point], kind: Any) -> None:
        event = Event("link", body.owner, body.intent.subject, body.path, link=ends, kind=kind)
        self.events.announce(event, body.listeners)

    def _end(self, body: Body, state: AgentState, reason: str | None, goal: Point) -> None:
        body.intent.ending = Ending(body.position, goal, body.map.current_version())
        self._drop_goal(body, state)
        self._settle(body.intent, state.value, reason)

    def _settle(self, intent: Intent, result: str, reason: str | None) -> None:
        if intent.result is None:
            intent.settle(intent.order, self.events, result, reason)

    def _drop_goal(self, body: Body, state: AgentState, map: Map | None = None) -> None:
        self.targets.leave(body.target)
        self.planner.withdraw(body)
        body.end(state, map)

    # Seeking, which picks a target now and then

    def _pick_target(self, body: Body) -> None:
        intent: Intent = body.intent
        assert intent.seeking is not None
        self.decisions.set(body, self.clock.now + GLANCE_EVERY * (1 + body.random_fraction()))
        old, intent.target = intent.target, intent.seeking.choose(body, intent.target, self.neighbors)
        if intent.target is not None:
            if intent.target is not old:
                self.planner.withdraw(body)
                self.head_for(body, self.aim(body, intent.target), body.map, goes_on=True)
        elif old is not None or body.state is not BLOCKED:
            self._drop_goal(body, BLOCKED)
            self._announce(body, "blocked", "no_target")
            if intent.kind != "chase":
                self._end(body, BLOCKED, "no_target", body.position)

    def _choice_stands(self, body: Body) -> bool:
        """Whether the nearest is still the one with whom an order ended, and has not moved."""
        old = body.intent
        nearest = nearest_to(body, old.seeking.wanted, self.neighbors)
        return nearest is old.target and (
            nearest is None or self.neighbors.position_of(nearest, body) == old.ending.goal
        )

    def _pick_threat(self, body: Body, fleeing: Fleeing, seeking: Seeking) -> None:
        body.intent.target = threat = nearest_to(body, seeking.wanted, self.neighbors)
        if threat is None:
            self._stop_fleeing(body, fleeing, "arrive", None)
        else:
            fleeing.threat = self.aim(body, threat)
            self._keep_away(body, fleeing)

    # Fleeing and wandering, which pick a place now and then and send the agent there

    def decide(self, dt: float, agents: int) -> None:
        due: list[Body] = []
        most = DECISIONS_PER_TICK + DECISIONS_PER_SECOND * dt * agents
        while len(due) < most and (timer := self.decisions.pop(self.clock.now)):
            due.append(timer[1])
        for body in due:
            self.events.guarded(self._pick_place, body)

    def _pick_place(self, body: Body) -> None:
        settings = body.intent and body.intent.roaming  # another's threat function may have given a new order
        if isinstance(settings, Wandering):
            self._go_to(body, roaming.place_to_stroll(body, settings))
        elif isinstance(settings, Fleeing):
            self.decisions.set(body, self.clock.now + GLANCE_EVERY * (1 + body.random_fraction()))
            if body.intent.seeking is not None:
                self._pick_threat(body, settings, body.intent.seeking)
                return
            present = settings.threat.locate()
            if body.intent.roaming is settings:
                if present:
                    self._keep_away(body, settings)
                else:
                    self.lose_target(body, settings.threat)
        elif body.intent is not None and body.intent.seeking is not None and body.intent.ending is None:
            self._pick_target(body)

    def _keep_away(self, body: Body, fleeing: Fleeing) -> None:
        if roaming.is_safe(body, fleeing):
            self._stop_fleeing(body, fleeing, "arrive", None)
            return
        if fleeing.reported == "arrive":
            fleeing.reported = None
        if not roaming.keeps_course(body, fleeing):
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
        self.head_for(body, Target(place), body.map, goes_on=True)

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


def _is_alike(body: Body, kind: Kind, options: Options, map: Map, seeking: Seeking | None = None) -> bool:
    """Whether a new order is of the same sort as the last, so that it may be a repeat of it."""
    old: Intent | None = body.intent
    if old is None or old.kind != kind or body.map is not map or (old.ending is None and old.result):
        return False
    if (old.seeking and old.seeking.wanted) != (seeking and seeking.wanted):
        return False
    return old.options is options or old.options[1:] == options[1:]  # the speed, first, may change on the way


def _roams_alike(old: Intent, new: Intent) -> bool:
    was, now = old.roaming, new.roaming
    if isinstance(was, Wandering) and isinstance(now, Wandering):
        return (was.distance, was.pause, old.target) == (now.distance, now.pause, new.target)
    assert isinstance(was, Fleeing) and isinstance(now, Fleeing)
    if was.distance != now.distance:
        return False
    return new.seeking is not None or old.target is new.target or now.threat.resembles(old.target)
