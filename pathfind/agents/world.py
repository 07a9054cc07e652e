"""World: everything that moves on one map, and the tick that moves it."""

from collections.abc import Hashable, Iterable, Sequence
from operator import index
from reprlib import repr as brief
from typing import Any, NoReturn, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core import saves
from ..core._read import read_amount, read_whole
from ..core.errors import InvalidTypeError, InvalidValueError, StateError
from ..core.saves.attributes import game_attributes, set_attributes
from ..core.types import Cell, Pair
from ..fsm import Chart, Machine, Stack
from ..graph import Atlas, Graph
from ..grid import Grid, HexGrid
from ..platformer import Platformer
from .agent import Agent
from .body._body import Body
from .body.settings import Settings, read_settings
from .brains import Brain
from .maps.query import NO_LIMIT
from .maps.regions import Regions
from .maps.registry import Nav, blank_among
from .member import Member, attach_early_sprite, body_of, note_removal
from .orders.formations import Shape
from .orders.marches import March, read_request
from .perception.by_map import NeighborsByMap
from .saving import load_agents, save_agents, save_working_state
from .services import Services
from .system import AgentSystem
from .walkers._body import positions_of
from .walkers.floors import Floors
from .walkers.saving import load_walkers, save_walkers
from .walkers.system import WalkerSystem
from .walkers.walker import Walker

AnyMachine = TypeVar("AnyMachine", bound=Machine | Stack)

SHORTEST_TICK = 1e-12  # seconds; velocities are found by dividing by it


def _is_for_walkers(nav: object) -> bool:
    return isinstance(nav, HexGrid) or (isinstance(nav, Grid) and nav.wrap is not None)


class World:
    """Agents, tile walkers and state machines on one map and one clock.

    Args:
        nav: The grid, mesh, graph or atlas that they move on. `None` is an open plane with no walls.
        seed: Seeds every random choice. The same seed and inputs give the same positions, bit for bit.
        node_budget: How many search nodes one tick may spend on all agents. `None` sets no limit.
        terrain_speed: Divide the speed of agents and walkers by the cost of the ground under them.
    """

    __slots__ = ("__dict__", "__weakref__", "_agents", "_nav", "_services", "_walkers")

    def __init__(
        self,
        nav: Nav | HexGrid | Atlas | None = None,
        *,
        seed: int = 0,
        node_budget: int | None = 10_000,
        terrain_speed: bool = False,
    ) -> None:
        if hasattr(self, "_services"):
            raise StateError("This world is already set up. Make a new one.")
        try:
            seed = index(seed)
        except TypeError:
            raise InvalidTypeError(f"seed must be a whole number, not {brief(seed)}.") from None
        budget = NO_LIMIT if node_budget is None else read_whole(node_budget, "node_budget", 1, NO_LIMIT)
        services = Services(self, bool(terrain_speed))
        if isinstance(nav, Atlas):
            services.neighbors = cast(Any, NeighborsByMap(services.lock, Regions(nav)))
        self._agents = AgentSystem(
            services, None if _is_for_walkers(nav) else cast(Any, nav), seed % 2**64, budget
        )
        kind: Any = Floors if isinstance(nav, Atlas) else WalkerSystem
        self._walkers: WalkerSystem | Floors = kind(services, nav, seed % 2**64, budget)
        self._nav, self._services = nav, services

    @property
    def nav(self) -> Nav | HexGrid | Atlas | None:
        """The map or atlas that it was made with."""
        return self._nav

    @property
    def time(self) -> float:
        """The seconds that have been ticked."""
        return self._walkers.time

    @property
    def agents(self) -> tuple[Agent, ...]:
        """The agents, in the order of adding."""
        with self._services.lock:
            return self._agents.agents

    @property
    def walkers(self) -> tuple[Walker, ...]:
        """The tile walkers, in the order of adding."""
        with self._services.lock:
            return tuple(body.owner for body in self._walkers.bodies)

    @property
    def walker_positions(self) -> NDArray[np.float64]:
        """A read-only `(n, 2)` copy of the positions of `walkers`."""
        with self._services.lock:
            return positions_of(self._walkers.bodies)

    @property
    def positions(self) -> NDArray[np.float64]:
        """A read-only `(n, 2)` copy of the positions of `agents`."""
        with self._services.lock:
            return self._agents.kernel.vectors("position")

    @property
    def velocities(self) -> NDArray[np.float64]:
        """A read-only `(n, 2)` copy of the velocities of `agents`."""
        with self._services.lock:
            return self._agents.kernel.vectors("velocity")

    @property
    def facings(self) -> NDArray[np.float64]:
        """A read-only `(n, 2)` copy of the facings of `agents`."""
        with self._services.lock:
            return self._agents.kernel.vectors("facing")

    @property
    def states(self) -> NDArray[np.str_]:
        """A read-only `(n,)` copy of the states of `agents`, as strings: `world.states == "moving"`."""
        with self._services.lock:
            return self._agents.kernel.states()

    @property
    def terrain_speed(self) -> bool:
        """Whether speeds are divided by the cost of the ground."""
        return self._services.terrain_speed

    @property
    def stats(self) -> dict[str, int]:
        """The planning done so far: "searches", "cache_hits", flow "fields" filled and "nodes" of the budget
        spent; and how many agents are "waiting" for a search now."""
        return self._agents.planner.counts | {"waiting": self._agents.planner.waiting}

    @property
    def triggers(self) -> set[Cell]:
        """The cells that a walker's `teleport_to` will not skip over. Settable."""
        return self._walkers.triggers

    @triggers.setter
    def triggers(self, cells: set[Cell]) -> None:
        self._walkers.triggers = cells

    def add_agent(
        self,
        position: Pair | tuple[Hashable, Pair],
        *,
        speed: float | None = None,
        radius: float | None = None,
        size: Pair | None = None,
        avoid: bool | Iterable[Hashable] = False,
        group: Hashable = None,
        acceleration: float | None = None,
        turn_rate: float | None = None,
        mass: float = 1.0,
        pushable: bool = True,
        brain: Chart | Brain | None = None,
    ) -> Agent:
        """Add a body that moves freely. Every option can be set again on the agent, at any time.

        Args:
            position: Its centre, in world units. In an atlas, `(name, point)`.
            speed: World units per second. It may be left out only on a `Platformer`, which has `run_speed`.
            radius: It keeps this far from the bodies that it avoids, and from walls unless it has a `size`.
                By default it is half the shorter side of `size`, or 0.
            size: The width and height of its box against walls.
            avoid: `True` joins the crowd: it avoids all who have joined. A list of groups joins the crowd but
                avoids only those. With `False` it takes no part, and others walk through it.
            group: A name by which others can choose to avoid it.
            acceleration: The most that its velocity may change in a second, short of hitting something.
            turn_rate: The radians that it can turn in a second. It turns, and then goes where it faces.
            mass: In a crowd, the lighter of two gives more of the way.
            pushable: With `False`, it keeps its place in a crowd, and others give way when it moves.
            brain: A chart to run with the agent as its owner, or a brain of your own; see `Agent.brain`.
        """
        if _is_for_walkers(self.nav):
            raise StateError("Agents do not work on a HexGrid or a grid with wrap. Use add_walker.")
        if speed is None:
            if not isinstance(self.nav, Platformer):
                raise InvalidTypeError("add_agent needs a speed, in world units per second.")
            speed = float(self.nav.physics["run_speed"])
        with self._services.lock:
            agent = Agent.__new__(Agent)
            travel, start = self._agents.travel, cast(Pair, position)
            if travel is not None:
                name, start = travel.atlas.read_place(position, "position")
                body_of(agent).site = travel.site_of(name)
            agent.position, agent.speed = start, speed
            given: Any = radius, size, avoid, group, acceleration, turn_rate, mass, pushable
            self._agents.add(body_of(agent), read_settings(Settings(*given)))
            if travel is not None:
                travel.add(body_of(agent))
            self._services.neighbors.add(body_of(agent))
            self._give_brain(agent, brain)
            return agent

    def add_walker(
        self,
        cell: Pair | tuple[Hashable, Pair],
        *,
        speed: float,
        reserve: bool = False,
        yields: bool = False,
        priority: float = 0,
        brain: Chart | Brain | None = None,
    ) -> Walker:
        """Add a character that moves cell by cell. The world must have been made with a grid.

        Args:
            cell: Where it starts. In an atlas, `(name, cell)`.
            speed: Cells per second. At 0 it moves only by `Walker.step`.
            reserve: Hold its cell and the one that it steps into, against other walkers who reserve, and
                make way for them while it has a move.
            yields: Also step aside for them while it is idle, and then go back.
            priority: Of two who want one cell, the higher goes first.
            brain: A chart to run with the walker as its owner, or a brain of your own; see `Walker.brain`.
        """
        if not isinstance(self.nav, Grid | HexGrid | Atlas):
            raise StateError("Walkers need cells. Make the world with a Grid or a HexGrid.")
        with self._services.lock:
            walker = Walker.__new__(Walker)
            self._walkers.add(body_of(walker), cast(Pair, cell), speed, reserve, yields, priority)
            self._services.neighbors.add(body_of(walker))
            self._give_brain(walker, brain)
            return walker

    def add_machine(self, machine: AnyMachine) -> AnyMachine:
        """Update a state machine or stack in every tick, and return it. One that only waits costs nothing."""
        with self._services.lock:
            return self._services.brains.machines.add(machine)

    def remove(self, member: Agent | Walker | Machine | Stack) -> None:
        """Take out an agent or walker, with its brain, or a machine. One that is not here is ignored.

        No more of its events fire, and agents who had it as their target are blocked with "target_removed".
        """
        with self._services.lock:
            if isinstance(member, Machine | Stack):
                self._services.brains.machines.remove(member)
            elif not isinstance(member, Agent | Walker):
                raise InvalidTypeError(f"Expected an agent, walker, machine or stack, not {brief(member)}.")
            elif member.world is self:
                anyone: Member[Any, Any] = member
                self._services.neighbors.remove(body_of(anyone))
                if isinstance(member, Agent):
                    self._agents.remove(body_of(member))
                else:
                    self._walkers.remove(body_of(member))
                if member.brain is not None:
                    self._services.brains.remove(member.brain)
                self._services.sprites.detach(member)
                self._services.events.forget(member)
                note_removal(member)

    def move_together(
        self,
        agents: Iterable[Agent],
        goal: Any,
        formation: Shape | Sequence[Pair] | None = None,
        match_speed: bool = False,
        facing: Pair | None = None,
    ) -> March:
        """Send agents to one goal. The one order that it returns ends when all of their own have.

        Args:
            agents: Agents of this world. Each also fires its own "arrive" or "blocked".
            goal: A target, as for `navigate_to`. A formation goes to where it is now, and is centred on it.
                In an atlas, one that names no map is on the first agent's.
            formation: "line", "box", "wedge", "keep" (as they stand now), or one offset from the goal for
                each agent. With `None` they pack round the goal.
            match_speed: All go at the speed of the slowest.
            facing: The direction that they face at the end. By default a shape faces the way that it came.
        """
        if formation is not None and isinstance(self._nav, Graph | Platformer):
            raise StateError("A formation needs a grid, mesh or open plane. Leave out formation.")
        with self._services.lock:
            bodies = self._bodies_of(agents)
            request = read_request(len(bodies), goal, formation, match_speed, facing)
            return self._agents.marches.give(bodies, request, self._agents.maps.usual)

    def within(
        self, point: "Pair | tuple[Hashable, Pair] | Agent | Walker", distance: float, group: Hashable = None
    ) -> list[Agent | Walker]:
        """The agents and walkers whose centres are within `distance` of a point, nearest first.

        Given an agent or walker for the point, it leaves that one out. `group` keeps only its agents. In an
        atlas a point is `(name, point)`, and only those on that map or on grids joined to it count.
        """
        at, excluded = self._center(point)
        return self._services.neighbors.within(at, distance, group, excluded)

    def nearest(
        self,
        point: "Pair | tuple[Hashable, Pair] | Agent | Walker",
        group: Hashable = None,
        max_distance: float | None = None,
    ) -> Agent | Walker | None:
        """The first that `within` would list, or `None`."""
        at, excluded = self._center(point)
        found: Agent | Walker | None = self._services.neighbors.nearest(at, max_distance, group, excluded)
        return found

    def tick(self, dt: float) -> None:
        """Let `dt` seconds pass.

        If the game's callbacks raise, the tick is finished and every event delivered before the first error
        is raised again.
        """
        dt = read_amount(dt, "dt")
        services, agents = self._services, self._agents
        clock, events = services.clock, services.events
        with services.lock:
            if clock.ticking:
                raise StateError("A world cannot be ticked from inside its own tick.")
            if dt < SHORTEST_TICK:
                return
            clock.ticking = True
            try:
                services.brains.update(dt, events.guarded)
                agents.decide(dt)
                agents.locate_targets()
                events.guarded(agents.plan, dt)  # a map may raise, and all clocks must stay together
                events.guarded(agents.move, dt)
                clock.now += dt
                services.neighbors.expire()
                events.guarded(agents.conclude)
                if self._walkers.bodies:
                    self._walkers.move()
                services.sprites.move(events.guarded)
                if events.calls:
                    events.dispatch()
            finally:
                clock.ticking = False
                clock.ticks += 1
            if events.errors:
                events.raise_errors()

    def _center(self, point: Any) -> tuple[Any, Any]:
        """Where a search for neighbours is centred, and whom it leaves out."""
        if isinstance(self._nav, Grid | HexGrid) and self._nav.wrap:
            raise StateError("within and nearest do not work on a grid with wrap. Use reachable_cells.")
        if (travel := self._agents.travel) is not None:
            with self._services.lock:
                travel.regroup()
        return (point.position, point) if isinstance(point, Member) else (point, None)

    def _bodies_of(self, agents: Iterable[Agent]) -> list[Body]:
        if not np.iterable(agents):
            raise InvalidTypeError(f"agents must be a list of agents, not {brief(agents)}.")
        bodies = []
        for agent in agents:
            if not isinstance(agent, Agent):
                raise InvalidTypeError(f"Expected an agent, not {brief(agent)}.")
            if agent.world is not self:
                raise InvalidValueError(f"{agent} is not in this world. Leave it out.")
            bodies.append(body_of(agent))
        return list(dict.fromkeys(bodies))

    def _give_brain(self, member: Agent | Walker, brain: Chart | Brain | None) -> None:
        if brain is not None:
            try:
                member.brain = brain
            except BaseException:
                self.remove(member)
                raise

    def __reduce__(self) -> tuple[Any, ...]:
        services, agents, walkers = self._services, self._agents, self._walkers
        with services.lock:
            record = {
                "nav": self._nav,
                "seed": agents.seed,
                "node_budget": agents.planner.budget,
                "terrain_speed": services.terrain_speed,
                "time": services.clock.now,
                "ticks": services.clock.ticks,
                "stats": agents.planner.counts,
                "agents_added": agents.added,
                "agents": save_agents(agents),
                "marches": agents.marches.all,
                "travel": agents.travel and agents.travel.save(),
                "walkers": None if isinstance(walkers, Floors) else save_walkers(walkers),
                "walker_floors": walkers.save() if isinstance(walkers, Floors) else None,
                "machines": services.brains.machines,
                "own_brains": services.brains.save(),
                "sprites": services.sprites.save(self),
                "pending_calls": services.events.save(),
                "attributes": self.__getstate__(),
                "working": save_working_state(agents),
            }
            return saves.reduce(self, record)

    def __getstate__(self) -> dict[str, Any]:
        """The game's own attributes. A subclass may leave out those that cannot be saved."""
        return game_attributes(self, World.__slots__)

    def __setstate__(self, state: Any) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, saved: dict[str, Any]) -> None:
        """Whatever refers back to the world may still be blank, so only maps are read from."""
        navs = {id(nav): nav for nav in (saved["nav"], *(each["nav"] for each in saved["agents"]))}
        if saved["working"] is not None:  # the planner may remember maps that nobody is on any more
            planner = saved["working"]["planner"]
            tables = planner["cache"], planner["clearances"], planner["meshes"], planner["upkeep"]["meshes"]
            navs |= {id(nav): nav for table in tables for nav, *_ in table}
        if saved["travel"] is not None:
            for region in saved["travel"]["regions"]:
                navs |= {id(nav): nav for nav, *_ in (*region["maps"].values(), region["mosaic"] or [None])}
        if (blank := blank_among(navs.values())) is not None:
            saves.when_restored(blank, lambda: self._restore(saved))
            return
        World.__init__(
            self,
            saved["nav"],
            seed=saved["seed"],
            node_budget=saved["node_budget"],
            terrain_speed=saved["terrain_speed"],
        )
        services = self._services
        set_attributes(self, saved["attributes"])
        services.clock.now, services.clock.ticks = saved["time"], saved["ticks"]
        services.brains.machines = saved["machines"]
        services.brains.load(saved["own_brains"])
        services.sprites.load(saved["sprites"])
        services.events.load(saved["pending_calls"])
        load_agents(self._agents, saved)
        if (travel := self._agents.travel) is not None:
            travel.load(saved["travel"], saved["working"] is not None)
        if isinstance(self._walkers, Floors):
            self._walkers.load(saved["walker_floors"])
        else:
            load_walkers(self._walkers, saved["walkers"])
        members: list[Member[Any, Any]] = [*self.agents, *self.walkers]
        for member in members:
            services.neighbors.add(body_of(member))
            attach_early_sprite(member)

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("Two worlds cannot share agents. Use copy.deepcopy().")

    def __repr__(self) -> str:
        return f"<World at {self.time:g} s, {len(self.agents)} agents, {len(self.walkers)} walkers>"
