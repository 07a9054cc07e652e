"""AgentSystem: a world's agents, and their phases of its tick."""

from collections.abc import Hashable
from typing import Any

from ..core.errors import InvalidValueError
from .body._body import Body
from .crowd.groups import Groups
from .maps.registry import Maps, Nav
from .motion._kernel import Kernel
from .orders.life_cycle import LifeCycle
from .orders.planner import Planner
from .services import MAX_MEMBERS, Services


class AgentSystem:
    def __init__(self, services: Services, nav: Nav | None, seed: int, node_budget: int) -> None:
        self.services, self.seed = services, seed
        self.maps, self.groups = Maps(nav), Groups()
        self.bodies: dict[Body, None] = {}
        self.added = 0
        self.member_removed = False  # since the last tick; it may have been somebody's target
        self._kernel, self._kernel_is_current = Kernel(), True
        self._agents: tuple[Any, ...] | None = ()
        self.planner = Planner(self._kernel, services.clock, node_budget)
        self.orders = LifeCycle(services, self.planner)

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

    def add(self, body: Body, radius: float, acceleration: float | None, avoid: Any, group: Hashable) -> None:
        if len(self.bodies) >= MAX_MEMBERS:
            raise InvalidValueError(f"A world holds at most {MAX_MEMBERS:,} agents. Remove some first.")
        groups, own, avoided = self.groups.extended(avoid, group)
        body.set_up(self.maps.usual, radius, acceleration, own, avoided)
        body.seed(self.seed, self.added)
        self.bodies[body] = None
        self.groups, self._agents, body.system = groups, None, self
        self.added += 1
        was_current, self._kernel_is_current = self._kernel_is_current, False  # in case memory runs out
        self._kernel.add(body)
        self._kernel_is_current = was_current

    def remove(self, body: Body) -> None:
        self.orders.stop(body)
        self.planner.forget(body)
        del self.bodies[body]
        self._agents, self._kernel_is_current, body.system = None, False, None

    def note_removal(self) -> None:
        self.member_removed = True

    # The phases of a tick

    def decide(self, dt: float) -> None:
        if self.orders.decisions:
            self.orders.decide(dt, len(self.bodies))

    def locate_targets(self) -> None:
        targets = self.orders.targets
        if self.member_removed:
            self.member_removed, removed = False, targets.removed()
            for body in self.bodies if removed else ():
                if body.target in removed:
                    self.orders.lose_target(body)
        if targets.moving:
            self._kernel.locate(list(targets.moving), self.services.events.fail)

    def plan(self, dt: float) -> None:
        self.planner.serve(self.kernel.check_ways(self.services.clock.now, dt))

    def conclude(self, reports: list[tuple[Body, Any, Any]]) -> None:
        for body, name, detail in reports:
            self.orders.report(body, name, detail)
