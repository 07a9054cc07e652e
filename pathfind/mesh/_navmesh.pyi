from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import Path
from ..core.types import Pair, Point, Rng
from ..geometry.game_objects import Key
from ..geometry.shapes import Shape
from ..grid import Grid, Hit, Obstacle
from .edits._edits import Edits
from .edits.handles import Area, MeshLink, MeshObstacle
from .primitives import Portals

class NavMesh:
    """Free space as convex polygons joined by portals, for the shortest paths at any angle.

    `NavMesh(grid)` is made of rectangles. It is built on first use and follows the grid's edits. `radius` is
    the default size of a body, which against cells is a square of that half-side.

    It honours its grid's costs and links, and refuses a grid with passages. `walls_only` ignores all three.
    """
    def __init__(self, grid: Grid, *, radius: float = 0.0, walls_only: bool = False) -> None: ...
    @classmethod
    def from_polygons(
        cls, outline: Any, obstacles: Iterable[Any] = (), *, key: Key = None, radius: float = 0.0
    ) -> Self:
        """The ground inside an outline and outside all obstacles. Needs shapely.

        Each is a sequence of points that winds either way, a rectangle, a `Circle`, a shapely polygon or a
        game's object. `key` picks the part of each obstacle that blocks, as for `Grid.set_walls`.
        Obstacles may overlap each other and the outline. A body is a disc, and corners are rounded outwards
        by at most 2% of its radius.
        """
    @classmethod
    def from_convex(
        cls, polygons: Iterable[Any], *, radius: float = 0.0, tolerance: float | None = None
    ) -> Self:
        """The ground that ready-made convex polygons cover.

        Polygons are joined wherever their edges run together, and must not overlap. Points within `tolerance`
        of each other or of an edge count as touching; by default that is two millionths of the level's size.
        """
    @property
    def grid(self) -> Grid | None:
        """The grid that the mesh follows, or None for a mesh of polygons."""
    @property
    def radius(self) -> float:
        """The size of body that queries assume unless they are given another."""
    @property
    def version(self) -> int:
        """A number that differs after any edit that may have changed the mesh."""
    @property
    def rects(self) -> NDArray[np.float64]:
        """A grid's mesh as an `(n, 4)` array of x, y, w, h in world units; empty for a mesh of polygons.

        They cover the places where a body's centre can be, so a gap that it just fits has no width.
        """
    @property
    def polygons(self) -> list[list[Point]]:
        """The convex polygons, each a list of `(x, y)` points. For a grid they are its `rects`."""
    @property
    def portals(self) -> Portals:
        """The `segments` where polygons meet, and the `pairs` of polygons that meet there."""
    @property
    def links(self) -> list[tuple[Point, Point, float]]:
        """Every link as `(start, end, cost)`, its grid's too. A two-way link is listed in both directions."""
    @property
    def areas(self) -> list[tuple[Shape, float]]:
        """The `(shape, cost)` of every area, oldest first."""
    @property
    def _edits(self) -> Edits: ...
    def add_link(
        self,
        start: Pair,
        end: Pair,
        *,
        cost: float = 1.0,
        two_way: bool = True,
        duration: float = 0.0,
        kind: Any = None,
    ) -> MeshLink:
        """Join two points, as a ladder or a teleporter does, for a whole cost of `cost`.

        An end that is too near a wall for a body moves as a goal does. The link is out of use while either end is
        blocked. Agents cross it in `duration` seconds, and their event carries its `kind`.
        """
    def add_obstacle(self, shape: Any, *, key: Key = None) -> MeshObstacle | Obstacle:
        """Make a rectangle, a Circle, a polygon or a game's object a wall, until it is removed.

        On a grid's mesh this is `grid.add_obstacle`, which blocks whole cells. `key` is as for that.
        """
    def add_area(self, shape: Any, cost: float, *, key: Key = None) -> Area:
        """Give the ground in a shape a cost per unit of length, in place of its own, until the area is removed.

        Of two areas, the later wins. `shape` and `key` are as for `add_obstacle`.
        """
    def polygon_at(self, point: Pair) -> int | None:
        """The index in `polygons` of one that holds a point, or None."""
    def contains(self, point: Pair, *, radius: float | None = None, size: Pair | None = None) -> bool:
        """Whether a body can stand at a point. It may touch a wall."""
    def nearest_point(
        self, point: Pair, *, radius: float | None = None, size: Pair | None = None
    ) -> Point | None:
        """The nearest place where a body can stand, or None if there is none."""
    def line_of_sight(
        self, a: Pair, b: Pair, *, radius: float | None = None, size: Pair | None = None
    ) -> bool:
        """Whether a body can go straight from `a` to `b`, by the same rules as a path."""
    def raycast(self, a: Pair, b: Pair) -> Hit | None:
        """The first wall that the segment from `a` to `b` runs into, as a Hit; None if sight is clear.

        A ray has no radius, whatever the mesh's own.
        """
    def visibility_polygon(
        self, point: Pair, distance: float | None = None, facing: Pair | None = None, fov: float | None = None
    ) -> NDArray[np.float64]:
        """The outline of all that is seen from a point, as an `(n, 2)` array in world units.

        `distance` limits its range. `fov` is the whole angle of a cone round the direction `facing`, in radians.
        From inside a wall nothing is seen, and the outline is the point three times.
        """
    def random_point(
        self,
        rng: Rng,
        near: Pair | None = None,
        distance: float | None = None,
        radius: float | None = None,
        *,
        size: Pair | None = None,
    ) -> Point | None:
        """A point drawn uniformly from all where a body of a `radius` or `size` fits, or None if there is none.

        `rng` is a `random.Random` or a NumPy generator. With `near`, the point can be reached from there, and is
        within `distance` of it in a straight line.
        """
    def path(
        self,
        start: Pair,
        goal: Pair,
        *,
        radius: float | None = None,
        size: Pair | None = None,
        exact: bool = True,
        smooth: bool = True,
        partial: bool = False,
        max_nodes: int | None = None,
        snap: float | None = None,
    ) -> Path[Point]:
        """The cheapest path between two points: exactly so, or within about 1% over unequal costs.

        The body has a `radius`, or is a box of `size=(w, h)`. A goal that is too near a wall moves by at most 1.5
        radii, or 0.75 of a box's longer side, and never across a wall. With `partial`, a goal in a wall or out of
        reach gives the path to the nearest place that can be reached.

        A start inside a wall moves to the nearest free place. `snap` limits how far: in cells on a grid's mesh, and
        in world units among polygons.

        `exact=False` picks a row of `polygons` by A* over their portals, and pulls the path tight in those.
        `smooth=False` gives the middles of those portals instead. `max_nodes` limits the search.
        """
    def paths(
        self,
        starts: ArrayLike | Pair,
        goals: ArrayLike | Pair,
        *,
        radius: float | None = None,
        size: Pair | None = None,
        exact: bool = True,
        smooth: bool = True,
        partial: bool = False,
        max_nodes: int | None = None,
        snap: float | None = None,
        workers: int | None = None,
    ) -> list[Path[Point]]:
        """A list with the `path` for each start and goal. A single pair on either side serves every query.

        They are found on `workers` threads, by default one per core, on the mesh as it is at the call.
        """
    def prepare(
        self,
        *,
        radius: float | None = None,
        size: Pair | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> None:
        """Do work now that makes later exact paths for one body much faster, and never different in length.

        It releases the GIL. `progress` is called now and then with the share done, from 0 to 1; an exception
        from it, or Ctrl-C, stops the work and leaves the mesh as it was. On a map where the work would not
        pay, such as random noise, it only builds the mesh.
        """
