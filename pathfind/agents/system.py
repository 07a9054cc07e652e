"""AgentSystem: a world's agents, and their phases of its tick."""

from typing import Any

from ..core.errors import InvalidValueError
from ..graph import Atlas
from ..platformer import Platformer
from .body._body import Body
from .body._target import Target
from .body.settings import Settings, read_settings
from .body.state import AgentState
from .crowd.groups import Groups
from .maps._map import Map
from .maps.query import NO_LIMIT, Query
from .maps.registry import Maps, Nav
from .motion._kernel import Kernel
from .orders.life_cycle import LifeCycle
from .orders.marches import Marches
from .orders.planner import Planner
from .orders.travel import Travel
from .services import MAX_MEMBERS, Services


class AgentSystem:
    def __init__(self, services: Services, nav: Nav | Atlas | None, seed: int, node_budget: int) -> None:
        self.services, self.seed = services, seed
        self.maps, self.groups = Maps(None if isinstance(nav, Atlas) else nav), Groups()
        self.bodies: dict[Body, None] = {}
        self.added = 0
        under_gravity = isinstance(nav, Platformer)
        if under_gravity and services.terrain_speed:
            raise InvalidValueError("terrain_speed does not apply on a Platformer. Leave it out.")
        self._kernel, self._kernel_is_current = Kernel(services.terrain_speed, under_gravity), True
        self._agents: tuple[Any, ...] | None = ()
        self.planner = Planner(self._kernel, services.clock, node_budget)
        self.planner.clearances.watch(self.maps.usual)
        self.travel = (
            Travel(services, self.planner, self.maps, self.bodies) if isinstance(nav, Atlas) else None
        )
        self.orders = self.travel or LifeCycle(services, self.planner)
        self.marches = Marches(self.orders)

    @property
    def agents(self) -> tuple[Any, ...]:
        if self._agents is None:
            self._agents = tuple(body.owner for body in self.bodies)
        return self._agents

    @property
    def kernel(self) -> Kernel:
        """Its lists are made anew when they are next needed, so that removing many agents is linear."""
        if not self._kernel_is_current:
            self._kernel.replace(self.bodies)
            self._kernel_is_current = True
        return self._kernel

    def add(self, body: Body, settings: Settings) -> None:
        if len(self.bodies) >= MAX_MEMBERS:
            raise InvalidValueError(f"A world holds at most {MAX_MEMBERS:,} agents. Remove some first.")
        settings = self.maps.usual.fit(settings)
        body.configure(settings, *self.groups.change(body.settings, settings))
        body.end(AgentState.IDLE, self.maps.usual)
        body.seed(self.seed, self.added)
        self.bodies[body] = None
        self._agents, body.system = None, self
        self.added += 1
        was_current, self._kernel_is_current = self._kernel_is_current, False  # in case memory runs out
        self._kernel.add(body)
        self._kernel_is_current = was_current

    def remove(self, body: Body) -> None:
        self.orders.stop(body)
        self.planner.forget(body)
        if self.travel is not None:
            self.travel.remove(body)
        self.groups.change(body.settings, Settings())
        del self.bodies[body]
        self._agents, self._kernel_is_current, body.system = None, False, None

    def configure(self, body: Body, **changes: Any) -> None:
        old = body.settings
        new = self.maps.usual.fit(read_settings(old._replace(**changes)))
        if new != old:
            was = body.footprint, body.solid
            body.configure(new, *self.groups.change(old, new))
            self._kernel_is_current = False
            self.services.neighbors.update(body)
            if was != (body.footprint, body.solid):
                self.orders.refit(body)

    def map_for(self, body: Body, nav: Nav | None) -> Map:
        """The map that an order with this `nav` is carried out on."""
        map = self.maps.of(nav) if self.travel is None else self.travel.map_for(body, nav)
        self.planner.clearances.watch(map)
        return map

    def can_reach(self, body: Body, target: Target, map: Map) -> bool:
        query = Query(
            body.position, target.point, body.radius, body.settings.size, body.solid, True, False, None
        )
        path, _ = map.search(query, NO_LIMIT)
        return path is not None and path.found

    # The phases of a tick

    def decide(self, dt: float) -> None:
        if self.travel is not None:
            self.travel.refresh()
        if self.orders.decisions:
            self.orders.decide(dt, len(self.bodies))

    def locate_targets(self) -> None:
        moving = self.orders.targets.moving
        if moving and (removed := set(self._kernel.locate(list(moving), self.services.events.fail))):
            for body in tuple(self.bodies):
                if body.target is not None and body.target in removed:
                    self.orders.lose_target(body, body.target)

    def plan(self, dt: float) -> None:
        self.planner.serve(self.kernel.check_ways(self.services.clock.now, dt))

    def move(self, dt: float) -> None:
        self.kernel.move(dt)

    def conclude(self) -> None:
        if self.travel is not None:
            self.travel.cross_borders(self.kernel.off_site())
        for body, name, detail in self._kernel.take_reports():
            if not (name == "blocked" and self.marches.mend(body, detail)):
                self.orders.report(body, name, detail)
        if self.marches.all:
            self.marches.review()
