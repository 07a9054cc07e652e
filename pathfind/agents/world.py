"""World: everything that moves on one map, and the tick that moves it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from operator import index
from reprlib import repr as brief
from threading import RLock
from typing import Any, NoReturn, TypeAlias, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ..core._read import read_amount, read_whole
from ..core.errors import InvalidTypeError, InvalidValueError, StateError, keep_first
from ..core.saving import reduce_to
from ..core.types import Cell, Pair
from ..fsm import Chart, Machine, Scheduler, Stack
from ..grid import Grid, HexGrid
from ..mesh import NavMesh
from . import _roaming, _saves
from ._actor import Actor
from ._alarms import Alarms
from ._engine import Engine
from ._grid_ground import GridGround
from ._ground import Ground
from ._mesh_ground import MeshGround
from ._planner import Planner
from ._quarries import Quarries
from .agent import Agent
from .walker import Walker

Nav: TypeAlias = Grid | NavMesh
Brain = TypeVar("Brain", bound=Machine | Stack)

MAX_AGENTS = 1_000_000
MAX_GROUPS = 64
EVERY_GROUP = 2**MAX_GROUPS - 1
NO_LIMIT = 2**53
THOUGHTS_PER_TICK, THOUGHTS_PER_SECOND = 50, 6  # of those who flee or wander; the second is per agent
STEPS_PER_TICK = 1_000_000  # walkers who would take more catch up in the next tick
ROUNDING = 1e-9  # seconds by which a sum of frame times may fall short of a step's end


class World:
    """Agents, tile walkers and state machines on one map and one clock.

    Args:
        nav: The grid or mesh that they move on. `None` is an open plane with no walls.
        seed: Seeds every random choice. The same seed and inputs give the same positions, bit for bit.
        node_budget: How many search nodes one tick may spend on all agents. `None` sets no limit.

    Attributes:
        triggers: The cells that a walker's `teleport_to` will not skip over.
    """

    def __init__(
        self, nav: Nav | HexGrid | None = None, *, seed: int = 0, node_budget: int | None = 10_000
    ) -> None:
        if "_engine" in vars(self):
            raise StateError("This world is already set up. Make a new one.")
        try:
            seed = index(seed)
        except TypeError:
            raise InvalidTypeError(f"seed must be a whole number, not {brief(seed)}.") from None
        budget = NO_LIMIT if node_budget is None else read_whole(node_budget, "node_budget", 1, NO_LIMIT)
        self._grounds: WeakValueDictionary[int, Ground] = WeakValueDictionary()
        self._nav, self._ground = nav, Ground()
        if not isinstance(nav, HexGrid):
            self._ground = self._ground_of(nav)
        self._lock = RLock()
        self._seed = seed % 2**64
        self._added = self._ticks = 0
        self._agents: dict[Agent, None] = {}
        self._listed: tuple[Agent, ...] | None = ()
        self._stale = False  # the engine's lists no longer match `_agents`
        self._bereft = False  # something was removed that may be a target
        self._groups: dict[Hashable, int] = {}
        self._walkers: dict[Walker, None] = {}
        self._reserved: dict[Cell, Walker] = {}
        self._walker_nodes = 0  # spent in this tick
        self._endings: dict[tuple[Walker, float], int] = {}  # moves that ended at each instant of this tick
        self._deferred: list[Walker] = []  # those who must wait for the next tick
        self.triggers: set[Cell] = set()
        self._machines = Scheduler()
        self._quarries = Quarries()
        self._alarms: Alarms[Agent] = Alarms()
        self._steps: Alarms[Walker] = Alarms()
        self._sprites: dict[Actor, Callable[[], None]] = {}
        self._calls: deque[tuple[Actor | None, Callable[..., object], tuple[Any, ...]]] = deque()
        self._errors: list[Exception] = []
        self._ticking = self._dispatching = False
        self._instant: float | None = None  # the time within a tick that walkers have reached
        self._engine = Engine()
        self._planner = Planner(self._engine, budget)

    @property
    def nav(self) -> Nav | HexGrid | None:
        """The grid or mesh that it was made with."""
        return self._nav

    @property
    def time(self) -> float:
        """The seconds that have been ticked."""
        return self._engine.now if self._instant is None else self._instant

    @property
    def agents(self) -> tuple[Agent, ...]:
        """The agents, in the order of adding."""
        with self._lock:
            if self._listed is None:
                self._listed = tuple(self._agents)
            return self._listed

    @property
    def walkers(self) -> tuple[Walker, ...]:
        """The tile walkers, in the order of adding."""
        with self._lock:
            return tuple(self._walkers)

    @property
    def positions(self) -> NDArray[np.float64]:
        """A read-only `(n, 2)` copy of the positions of `agents`."""
        with self._lock:
            return self._current_engine().snapshot(False)

    @property
    def velocities(self) -> NDArray[np.float64]:
        """A read-only `(n, 2)` copy of the velocities of `agents`."""
        with self._lock:
            return self._current_engine().snapshot(True)

    @property
    def stats(self) -> dict[str, int]:
        """The planning done so far: "searches", "cache_hits", flow "fields" filled and "nodes" of the budget
        spent; and how many agents are "waiting" for a search now."""
        planner = self._planner
        return planner.counts | {"waiting": len(planner.fresh) + len(planner.long) + bool(planner.running)}

    def add_agent(
        self,
        position: Pair,
        *,
        speed: float,
        radius: float = 0.0,
        avoid: bool | Iterable[Hashable] = False,
        group: Hashable = None,
        acceleration: float | None = None,
        brain: Chart | None = None,
    ) -> Agent:
        """Add a body that moves freely.

        Args:
            position: Its centre, in world units.
            speed: World units per second.
            radius: Its size. It keeps this far from walls, and from the bodies that it avoids.
            avoid: `True` joins the crowd: it avoids all who have joined. A list of groups joins the crowd but
                avoids only those. With `False` it takes no part, and others walk through it.
            group: A name by which others can choose to avoid it.
            acceleration: The most that its velocity may change in a second, short of hitting something.
            brain: A chart to run with the agent as its owner; see `Agent.brain`.
        """
        if isinstance(self.nav, HexGrid):
            raise StateError("Agents need square cells or a mesh. On a HexGrid, use add_walker.")
        with self._lock:
            if len(self._agents) >= MAX_AGENTS:
                raise InvalidValueError(f"A world holds at most {MAX_AGENTS:,} agents. Remove some first.")
            agent = Agent.__new__(Agent)
            groups, own, avoided = self._read_groups(avoid, group)
            agent.position, agent.speed = position, speed
            agent._shape(self._ground, radius, acceleration, own, avoided)
            agent._seed(self._seed, self._added)
            self._agents[agent] = None
            self._groups, self._listed, agent._world = groups, None, self
            self._added += 1
            was_stale, self._stale = self._stale, True  # in case memory runs out in `add`
            self._engine.add(agent)
            self._stale = was_stale
            self._give_brain(agent, brain)
            return agent

    def add_walker(
        self, cell: Pair, *, speed: float, reserve: bool = False, brain: Chart | None = None
    ) -> Walker:
        """Add a character that moves cell by cell. The world must have been made with a grid.

        Args:
            cell: Where it starts.
            speed: Cells per second. At 0 it moves only by `Walker.step`.
            reserve: Hold its cell and the one that it steps into, against other walkers who reserve.
            brain: A chart to run with the walker as its owner; see `Walker.brain`.
        """
        if not isinstance(self.nav, Grid | HexGrid):
            raise StateError("Walkers need cells. Make the world with a Grid or a HexGrid.")
        with self._lock:
            if len(self._walkers) >= MAX_AGENTS:
                raise InvalidValueError(f"A world holds at most {MAX_AGENTS:,} walkers. Remove some first.")
            walker = Walker.__new__(Walker)
            walker._set_up(self.nav, isinstance(self.nav, HexGrid), cell, speed, reserve)
            if reserve and self._reserved.setdefault(walker.cell, walker) is not walker:
                raise InvalidValueError(f"Another walker has reserved {walker.cell}. Choose a free cell.")
            self._walkers[walker], walker._world = None, self
            self._give_brain(walker, brain)
            return walker

    def add_machine(self, machine: Brain) -> Brain:
        """Update a state machine or stack in every tick, and return it. One that only waits costs nothing."""
        with self._lock:
            return self._machines.add(machine)

    def remove(self, member: Agent | Walker | Machine | Stack) -> None:
        """Take out an agent or walker, with its brain, or a machine. One that is not here is ignored.

        No more of its events fire, and agents who had it as their target are blocked with "target_removed".
        """
        with self._lock:
            if isinstance(member, Machine | Stack):
                self._machines.remove(member)
            elif not isinstance(member, Agent | Walker):
                raise InvalidTypeError(f"Expected an agent, walker, machine or stack, not {brief(member)}.")
            elif member._world is self:
                if isinstance(member, Agent):
                    member.stop()
                    del self._agents[member]
                    self._planner.fresh.pop(member, None)
                    self._listed, self._stale = None, True
                else:
                    member._depart()
                    del self._walkers[member]
                if member._brain is not None:
                    self._machines.remove(member._brain)
                self._sprites.pop(member, None)
                member._world, self._bereft = None, True

    def tick(self, dt: float) -> None:
        """Let `dt` seconds pass.

        If the game's callbacks raise, the tick is finished and every event delivered before the first error
        is raised again.
        """
        dt = read_amount(dt, "dt")
        with self._lock:
            if self._ticking:
                raise StateError("A world cannot be ticked from inside its own tick.")
            if dt < 1e-12:
                return
            self._ticking = True
            try:
                self._think(dt)
                self._locate_targets()
                self._plan(dt)
                self._move_agents(dt)
                if self._walkers:
                    self._move_walkers()
                if self._sprites:
                    self._move_sprites()
                if self._calls:
                    self._dispatch()
            finally:
                self._ticking = False
                self._ticks += 1
            if self._errors:
                self._raise_errors()

    # The phases of a tick

    def _think(self, dt: float) -> None:
        """Run the machines, and let those who flee or wander pick where to go."""
        if self._machines:
            self._guarded(self._machines.update, dt)
        if not self._alarms.heap:
            return
        due: list[Agent] = []
        most = THOUGHTS_PER_TICK + THOUGHTS_PER_SECOND * dt * len(self._agents)
        while len(due) < most and (alarm := self._alarms.pop(self._engine.now)):
            due.append(alarm[1])
        for agent in due:
            self._guarded(_roaming.think, agent)

    def _locate_targets(self) -> None:
        if self._bereft:
            self._bereft = False
            self._drop_removed_targets()
        if self._quarries.moving:
            self._engine.locate(list(self._quarries.moving), self._errors)

    def _plan(self, dt: float) -> None:
        self._planner.serve(self._current_engine().steer(dt))

    def _move_agents(self, dt: float) -> None:
        for agent, name, detail in self._engine.move(dt):
            agent._report(name, detail)

    def _move_walkers(self) -> None:
        """Take the steps in order of time. Handlers run between steps, so that they can halt a walker."""
        self._walker_nodes = 0
        try:
            for _ in range(STEPS_PER_TICK):
                due = self._steps.pop(self._engine.now + ROUNDING)
                if due is None:
                    break
                self._instant, walker = due
                self._guarded(walker._wake)
        finally:
            self._instant = None
            self._endings.clear()
            while self._deferred:
                self._deferred.pop(0)._set_alarm()

    def _move_sprites(self) -> None:
        for move in tuple(self._sprites.values()):
            self._guarded(move)

    def _dispatch(self) -> None:
        calls, was_dispatching = self._calls, self._dispatching
        self._dispatching = True
        try:
            while calls:
                actor, function, arguments = calls.popleft()
                if actor is None or actor._world is self:
                    self._guarded(function, *arguments)
        finally:
            self._dispatching = was_dispatching

    # Helpers

    def _guarded(self, function: Callable[..., object], *arguments: object) -> None:
        try:
            function(*arguments)
        except Exception as error:
            self._errors.append(error)

    def _raise_errors(self) -> None:
        if self._errors:
            first, *others = self._errors
            self._errors = []
            for error in others:
                keep_first(first, error)
            raise first

    def _wake(self, agent: Agent, delay: float) -> None:
        self._alarms.set(agent, self._engine.now + delay)

    def _current_engine(self) -> Engine:
        if self._stale:
            self._engine.replace(self._agents)
            self._stale = False
        return self._engine

    def _drop_removed_targets(self) -> None:
        sources = [quarry.source for quarry in self._quarries.moving]
        gone = {id(each) for each in sources if isinstance(each, Actor) and each._world is None}
        for agent in self._agents if gone else ():
            if agent._quarry is not None and id(agent._quarry.source) in gone:
                agent._conclude("blocked", "target_removed", ends=True)

    def _give_brain(self, actor: Agent | Walker, brain: Chart | None) -> None:
        if brain is not None:
            try:
                actor.brain = brain
            except BaseException:
                self.remove(actor)
                raise

    def _read_groups(self, avoid: Any, group: Hashable) -> tuple[dict[Hashable, int], int, int]:
        """The world's groups with any new ones, and an agent's own bit and those that it avoids."""
        if not isinstance(avoid, Iterable) and not avoid:
            return self._groups, 0, 0
        everyone = isinstance(avoid, int | np.bool_)
        names = [] if everyone else list(avoid) if isinstance(avoid, Iterable) else [avoid]
        groups = dict(self._groups)
        try:
            own, *bits = (
                groups.setdefault(name, 1 << len(groups))
                for name in (group, *([avoid] if isinstance(avoid, str) else names))
            )
        except TypeError:
            raise InvalidTypeError("A group's name must be hashable, such as a string.") from None
        if len(groups) > MAX_GROUPS:
            raise InvalidValueError(f"A world has at most {MAX_GROUPS} groups. Let some agents share one.")
        return groups, own, EVERY_GROUP if everyone else sum(set(bits))

    def _ground_of(self, nav: Nav | None) -> Ground:
        if nav is None:
            return self._ground
        ground = self._grounds.get(id(nav))
        if ground is None:
            if not isinstance(nav, Grid | NavMesh):
                raise InvalidTypeError(
                    f"Agents move on a Grid or a NavMesh, and walkers on a HexGrid too, not on {brief(nav)}."
                )
            ground = self._grounds[id(nav)] = GridGround(nav) if isinstance(nav, Grid) else MeshGround(nav)
        return ground

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return reduce_to(self, state=_saves.save(self, vars(World())))

    def __setstate__(self, state: dict[str, Any]) -> None:
        World.__init__(self, state["nav"], seed=state["seed"])
        _saves.load(self, state)

    def __copy__(self) -> NoReturn:
        raise InvalidTypeError("Two worlds cannot share agents. Use copy.deepcopy().")

    def __repr__(self) -> str:
        return f"<World at {self.time:g} s, {len(self._agents)} agents, {len(self._walkers)} walkers>"
