from typing import Any

from ...core import Path
from ...core.types import Pair, Point
from ..maps._map import Map
from ..maps.query import Footprint
from ._target import Target
from .options import Options
from .settings import Settings
from .state import AgentState

STATES_BY_CODE: list[AgentState]

class Body:
    """Hold the world's lock to start, change or end an order.

    `owner` is the public Agent. `system` runs it, `intent` is that of its last order, and `listeners` are its
    handlers and brain; each may be None.
    """

    system: Any
    intent: Any
    listeners: Any
    def __init__(self, owner: object) -> None: ...
    @property
    def owner(self) -> Any: ...
    @property
    def map(self) -> Map: ...
    @property
    def target(self) -> Target | None: ...
    @property
    def position(self) -> Point: ...
    @position.setter
    def position(self, value: Pair) -> None: ...
    @property
    def velocity(self) -> Point: ...
    @property
    def facing(self) -> Point: ...
    @facing.setter
    def facing(self, value: Pair) -> None: ...
    @property
    def radius(self) -> float: ...
    @property
    def footprint(self) -> Footprint: ...
    @property
    def solid(self) -> bool:
        """Whether it cannot slip between walls that meet at a corner, as an unsteered point can."""
    @property
    def state(self) -> AgentState: ...
    @property
    def goal(self) -> Point: ...
    @property
    def waypoint(self) -> Point | None: ...
    @property
    def gait(self) -> Any: ...
    @property
    def search_ends(self) -> tuple[Point, Point]:
        """Under gravity, they are where it and its target will land."""
    @property
    def awaits_search(self) -> bool: ...
    @property
    def path(self) -> Path[Point]: ...
    @property
    def progress(self) -> dict[str, Any]:
        """What has become of the order since it was given."""
    @property
    def random_state(self) -> int: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def speed(self) -> float: ...
    @property
    def speed_scale(self) -> float: ...
    @property
    def paused(self) -> bool: ...
    @property
    def bearing(self) -> Point: ...
    @property
    def needs_leg(self) -> bool: ...
    @property
    def wants_partial(self) -> bool:
        """With a `stop_distance`, the nearest place to a goal that cannot be reached may be near enough.

        One who is in a wall needs the start of a route, wherever that leads.
        """
    @property
    def force(self) -> dict[str, Any] | None: ...
    def configure(self, settings: Settings, group: int, avoids: int) -> None:
        """Take on checked settings. One who has grown into a wall moves out of it."""
    floor: int
    site: Any
    own_position: Any
    """As the game sees it."""
    def enter(self, entry: Point, seconds: float) -> None:
        """Appear at the far end of a link, and wait there for so many seconds."""
    def push(self, velocity: Pair, duration: float) -> None: ...
    def set_speed(self, speed: float) -> None:
        """It replaces the speed of the present order too."""
    def slow(self, speed_scale: float, paused: bool) -> None: ...
    def seed(self, seed: int, serial: int) -> None: ...
    def random_fraction(self) -> float: ...
    def random_direction(self) -> Point: ...
    def as_target(self) -> Target: ...
    def head_for(
        self,
        target: Target,
        map: Map,
        options: Options,
        chases: bool = False,
        roams: bool = False,
        goes_on: bool = False,
    ) -> None:
        """With `goes_on`, it is the same order with another goal. Its watchdog runs on, and it still gives way."""
    def follow(self, stops: Path[Point], first: int, map: Map, options: Options) -> None: ...
    def switch_stops(self, stops: Path[Point], first: int) -> None:
        """Go on with the same `follow` by other points. It keeps its rank in the crowd, and its watchdog runs on."""
    def drive(self, velocity: Point, map: Map, options: Options) -> None: ...
    def set_options(self, options: Options) -> None: ...
    def retarget(self, target: Target) -> None: ...
    def change_map(self, map: Map) -> None:
        """Go on as after an edit of all its map, on a grid that has the same coordinates."""
    def step_clear(self) -> None:
        """If it hangs over the edge of its site where the next map has gone, glide to where it fits."""
    def repath(self) -> None: ...
    def end(self, state: AgentState, map: Map | None = None) -> None:
        """Drop the goal. An order that picks its own goals gives the map that they will be on."""
    def restore(
        self, position: Point, velocity: Point, facing: Point, force: dict[str, Any] | None, random: int
    ) -> None: ...
    def resume(self, state: AgentState, speed: float) -> None:
        """Take up a restored order where it was, so that an event that has fired does not fire again."""
    def save_working_state(self) -> dict[str, Any]: ...
    def load_working_state(
        self, saved: dict[str, Any], target: Target | None, superior: Body | None, blocker: Body | None
    ) -> None: ...
