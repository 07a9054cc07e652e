"""Drawer: decides how each of the library's objects looks, on any canvas."""

from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from numbers import Real
from reprlib import repr as brief
from typing import Any, TypeVar

import numpy as np

from ..agents import Agent, Walker, World
from ..core import InvalidTypeError, InvalidValueError, Path
from ..core._read import as_point, read_amount
from ..core.types import Pair
from ..geometry.rings import Floats, edges, read_corners, trapezoids
from ..geometry.shapes import corners_of
from ..graph import Atlas, Graph, NodeField, NodePath, Route
from ..grid import DistanceField, FieldOfView, Grid, HexGrid, PathSearch
from ..mesh import NavMesh
from ..platformer import Platformer
from . import colors
from .adapters import canvas_for
from .canvas import Pixels
from .colors import NAMED, read_color
from .graphs import draw_graph, draw_node_field, graph_shapes, points_of
from .layout import (
    AnyGrid,
    Layout,
    Window,
    arrow_heads,
    cells_in,
    dashes,
    passage_marks,
    read_cells,
    read_path,
    strokes,
)
from .pen import Pen
from .platformers import MARK_COLORS, draw_platformer, platformer_shapes

Made = TypeVar("Made")

DRAWN = (
    Grid,
    HexGrid,
    NavMesh,
    Platformer,
    DistanceField,
    FieldOfView,
    PathSearch,
    Path,
    World,
    Agent,
    Walker,
)
OF_GRAPHS = (Graph, NodeField, NodePath)
# Detail is drawn only while so little is in view that it can be made out.
MOST_HEXAGONS = 20_000
MOST_DETAILED_CELLS = 2_500
MOST_DETAILED_AGENTS = 16


class Drawer:
    """Draws maps, routes and agents on a pygame Surface, an arcade Window or View, or matplotlib Axes.

    A point is drawn at `point * scale + offset`. Change either between frames to move the camera.

    Args:
        target: What to draw on. It may also be your own `Canvas`.
        scale: Pixels per world unit, or a pair of them for x and y. A negative one mirrors.
        offset: Where the world's `(0, 0)` is drawn.
        opacity: From 0 to 1, for cells and meshes, so that the game's own art shows through.
        grid: The grid that places cell paths, fields and cells, until another is drawn.
    """

    def __init__(
        self,
        target: Any,
        *,
        scale: float | Pair = 1.0,
        offset: Pair = (0, 0),
        opacity: float = 1.0,
        grid: AnyGrid | None = None,
    ) -> None:
        self.scale, self.offset, self.opacity = scale, offset, opacity
        self._layout = Layout(None if grid is None else _expect(grid, Grid, HexGrid))
        self._canvas = canvas_for(target)
        self._kept: dict[object, tuple[Any, int, Any]] = {}
        self._pen()

    def draw(self, *things: Any) -> None:
        """Draw each thing in its usual way, in order.

        A thing is a grid, mesh, graph, field, `FieldOfView`, `PathSearch`, path, world (its agents and
        walkers, not its map), agent, walker, visibility polygon or collection of cells; or a list of these.
        """
        for thing in flatten(things):
            if isinstance(thing, Grid | HexGrid):
                self.grid(thing)
            elif isinstance(thing, NavMesh):
                self.mesh(thing)
            elif isinstance(thing, Platformer):
                self.platformer(thing)
            elif isinstance(thing, Graph):
                self.graph(thing)
            elif isinstance(thing, DistanceField | NodeField):
                self.field(thing)
            elif isinstance(thing, PathSearch):
                self.search(thing)
            elif isinstance(thing, Path | NodePath):
                self.path(thing)
            elif isinstance(thing, World | Agent | Walker):
                self.agents(thing)
            elif _is_outline(thing):
                self.polygon(thing)
            else:
                self.cells(thing)

    def grid(self, grid: AnyGrid) -> None:
        """Walls are dark, dear cells brown and cheap ones blue. Closed sides are red, and links purple."""
        pen, layout = self._pen(), Layout(_expect(grid, Grid, HexGrid))
        window = layout.window((grid.height, grid.width), pen.view)
        self._layout, costs = layout, grid._cell_storage.costs_in(window)
        self._paint(pen, window, colors.cost_colors(costs))
        if isinstance(grid, Grid):
            for marks, width in zip(self._keep(grid, passage_marks), (3, 2), strict=True):
                pen.lines(marks, NAMED["red"], width)
        elif costs.size <= MOST_DETAILED_CELLS:
            centers = layout.centers(cells_in(window, costs > 0))
            pen.lines(edges(centers[:, None] + layout.outline), colors.SEAM, 1)
        if links := grid.links:
            ends = layout.centers([link[:2] for link in links])
            pen.lines(np.concatenate([dashes(ends), arrow_heads(ends, self._unit * 0.4)]), NAMED["purple"], 2)

    def field(self, field: DistanceField | NodeField, *, arrows: bool | None = None) -> None:
        """Shade cells from yellow at the goals to purple. By default arrows show if few cells are in view."""
        if isinstance(field, NodeField):
            draw_node_field(self._pen(), field, arrows, self._pixels(1))
            return
        pen, layout, distances = self._pen(), self._layout, _expect(field, DistanceField).distances
        window = layout.window(distances.shape, pen.view)
        shown = distances[window]
        reached = np.isfinite(shown)
        self._paint(pen, window, colors.distance_colors(shown, shown.max(where=reached, initial=0)))
        if shown.size <= MOST_DETAILED_CELLS if arrows is None else arrows:
            cells = cells_in(window, reached).tolist()
            steps = [(cell, ahead) for cell in cells if (ahead := field.next_cell(cell))]
            starts, ends = layout.centers(np.reshape(steps, (-1, 2, 2))).swapaxes(0, 1)
            reach = (ends - starts) * (0.3 * self._unit / np.hypot(*(ends - starts).T))[:, None]
            shafts = np.stack([starts - reach, starts + reach], axis=1)
            pen.lines(np.concatenate([shafts, arrow_heads(shafts, 0.2 * self._unit)]), colors.ARROW, 1)

    def cells(self, cells: Any, *, color: Any = None) -> None:
        """Tint a collection of cells, such as a field of view or `reachable_cells`, or a `[y, x]` mask."""
        tint = read_color(color, colors.SEEN if isinstance(cells, FieldOfView) else colors.MARKED)
        pen, layout, chosen = self._pen(), self._layout, read_cells(cells)
        if len(chosen) <= MOST_DETAILED_CELLS or layout.grid is None:
            corners = layout.centers(chosen)[:, None] + layout.outline
            pen.polygons(corners, self._faded(np.tile(np.array(tint, np.uint8), (len(chosen), 1))))
            return
        shape = layout.grid.height, layout.grid.width
        mask, window = np.zeros(shape, bool), layout.window(shape, pen.view)
        x, y = chosen[((chosen >= 0) & (chosen < shape[::-1])).all(axis=1)].T
        mask[y, x] = True
        self._paint(pen, window, mask[window][..., None] * np.array(tint, np.uint8))

    def polygon(self, corners: Any, *, color: Any = None) -> None:
        """Tint the inside of a polygon in world units, such as a visibility polygon."""
        tint, parts = read_color(color, colors.SEEN), trapezoids(read_corners(corners, "corners"))
        self._pen().polygons(parts, self._faded(np.tile(np.array(tint, np.uint8), (len(parts), 1))))

    def search(self, search: PathSearch) -> None:
        """Tint the cells that a search has explored, and draw its path once it has one."""
        self.cells(_expect(search, PathSearch).explored, color=colors.EXPLORED)
        if search.path is not None:
            self.path(search.path)

    def mesh(self, mesh: NavMesh, *, portals: bool = True) -> None:
        """Fill the polygons green, with dark lines for walls and light ones for portals.

        Dear areas are outlined in brown and cheap ones in blue. Links are purple.
        """
        pen = self._pen()
        corners, gates = self._keep(_expect(mesh, NavMesh), mesh_shapes)
        if mesh.grid is not None:
            self._layout = Layout(mesh.grid)
        for alike in corners:
            pen.polygons(alike, self._faded(np.tile(np.array(colors.MESH, np.uint8), (len(alike), 1))))
        for alike in corners:
            pen.lines(edges(alike), colors.MESH_EDGE, 1)
        for shape, cost in mesh.areas:
            outline = np.array([corners_of(shape)])
            pen.lines(edges(outline), colors.DEAR if cost > 1 else NAMED["blue"], 3)
        if portals:
            pen.lines(gates, colors.PORTAL, 1.4)
        if links := mesh.links:
            ends = np.array([link[:2] for link in links])
            head = float(np.hypot(*(ends[:, 1] - ends[:, 0]).T).mean()) / 12
            pen.lines(np.concatenate([dashes(ends), arrow_heads(ends, head)]), NAMED["purple"], 2)

    def platformer(self, nav: Platformer, *, arcs: bool = True) -> None:
        """Its grid; platforms brown, ladders yellow and hazards red; and green surfaces.

        With `arcs`, the quickest jump (orange) or fall (cyan) from each surface to each other, at the feet.
        """
        self.grid(_expect(nav, Platformer).grid)
        for mark, color in MARK_COLORS.items():
            self.cells(nav.cells(mark), color=color)
        draw_platformer(self._pen(), self._keep(nav, platformer_shapes), arcs)

    def graph(self, graph: Graph, *, labels: bool | None = None) -> None:
        """Gray edges, with arrows on one-way ones, and red where blocked. Nodes without points are left out.

        By default the nodes' names show while at most 40 are in view.
        """
        draw_graph(self._pen(), self._keep(_expect(graph, Graph), graph_shapes), labels, self._pixels(1))

    def atlas(self, atlas: Atlas, name: Hashable, *things: Route | World) -> None:
        """One map of an atlas, with purple dots where links end, and what routes and worlds have on it."""
        self.draw(_expect(atlas, Atlas)[name])
        ends = [place[1] for link in atlas.links for place in (link.start, link.end) if place[0] == name]
        radius = max(0.3 * self._unit, self._pixels(5))
        self._pen().discs(np.reshape(ends, (-1, 2)), np.full(len(ends), radius), NAMED["purple"])
        for thing in things:
            if isinstance(thing, Route):
                self.draw([leg for on, leg in thing.legs if on == name])
            else:
                self.agents([each for each in members_of(_expect(thing, World)) if each.map == name])

    def path(
        self, path: Path | NodePath[Any] | Iterable[Pair], *, color: Any = None, width: float = 3
    ) -> None:
        """A line from a green dot to a red one, dashed through links, and orange if it stops short.

        Points that are not a `Path` are in world units. `width` is in pixels.
        """
        pen, path = self._pen(), points_of(path) if isinstance(path, NodePath) else read_path(path)
        line = read_color(color, NAMED["orange" if path.partial else "blue"])
        width = min(read_amount(width, "width"), 1000)
        if path:
            points = self._layout.points(path)
            pen.lines(strokes(points, path.jumps), line, width)
            radius = np.array([max(0.3 * self._unit, self._pixels(1.5 * width))])
            pen.discs(points[:1], radius, NAMED["green"])
            pen.discs(points[-1:], radius, NAMED["red"])

    def agents(
        self,
        agents: World | Agent | Walker | Iterable[Agent | Walker],
        *,
        color: Any = None,
        paths: bool | None = None,
        labels: bool | None = None,
    ) -> None:
        """Discs, gray when idle, blue when moving, green when arrived and red when blocked.

        A label is the state of the brain if there is one, and else of the agent. By default paths and labels
        show while at most 16 are in view.
        """
        pen, members = self._pen(), members_of(agents)
        palette = {state: read_color(color, usual) for state, usual in colors.STATES.items()}
        centers = np.reshape([each.position for each in members], (-1, 2))
        radii = np.array(
            [each.radius if isinstance(each, Agent) else _walker_radius(each) for each in members]
        )
        shown = pen.sees(centers - radii[:, None], centers + radii[:, None])
        members, centers, radii = [members[i] for i in shown], centers[shown], radii[shown]
        few, states = len(members) <= MOST_DETAILED_AGENTS, np.array([each.state for each in members], str)
        for state, tint in palette.items():
            chosen = np.flatnonzero(states == state)
            if state == "moving" and len(chosen) and (few if paths is None else paths):
                pen.lines(np.concatenate([_way_ahead(members[i]) for i in chosen]), tint, 1)
            pen.discs(centers[chosen], radii[chosen], tint)
        if few:
            ways = np.reshape([each.facing for each in members], (-1, 2))
            ways = ways * (radii / np.maximum(np.hypot(*ways.T), 1))[:, None]
            pen.lines(np.stack([centers, centers + ways], axis=1), NAMED["white"], 2)
        if few if labels is None else labels:
            for member, center, radius in zip(members, centers, radii, strict=True):
                pen.text(center, _label(member), NAMED["black"], radius)

    def label(self, point: Pair, text: object, *, color: Any = None) -> None:
        """Write text above a point in world units."""
        self._pen().text(np.array(as_point(point, "point")), str(text), read_color(color, NAMED["black"]))

    def to_world(self, pixel: Pair) -> tuple[float, float]:
        """The point of the world that is drawn at a pixel, such as the one under the mouse."""
        pen = self._pen()
        x, y = ((as_point(pixel, "pixel") - pen.offset) / pen.scale).tolist()
        return x, y

    @property
    def _unit(self) -> float:
        return 0.0 if self._layout.grid is None else float(self._layout.size.min())

    def _pixels(self, count: float) -> float:
        pen = self._pen()
        return 0.0 if pen.view is None else count / abs(float(pen.scale[0]))

    def _pen(self) -> Pen:
        scale = as_point((self.scale, self.scale) if isinstance(self.scale, Real) else self.scale, "scale")
        if min(map(abs, scale)) < 1e-15:
            raise InvalidValueError(f"scale must not be 0, but is {self.scale}.")
        if read_amount(self.opacity, "opacity") > 1:
            raise InvalidValueError(f"opacity must be from 0 to 1, not {self.opacity}.")
        return Pen(self._canvas, np.array(scale), np.array(as_point(self.offset, "offset")))

    def _faded(self, pixels: Pixels) -> Pixels:
        if self.opacity < 1:
            pixels[..., 3] = pixels[..., 3] * float(self.opacity)
        return pixels

    def _paint(self, pen: Pen, window: Window, pixels: Pixels) -> None:
        layout, pixels = self._layout, self._faded(pixels)
        if layout.hexagonal and pixels[..., 3].size <= MOST_HEXAGONS:
            painted = pixels[..., 3] > 0
            pen.polygons(layout.centers(cells_in(window, painted))[:, None] + layout.outline, pixels[painted])
        else:
            pen.image(pixels, layout.box(window))

    def _keep(self, source: Any, make: Callable[[Any], Made]) -> Made:
        """What was made from the last grid or mesh is good until that is edited."""
        kept = self._kept.get(make)
        if kept is None or kept[0] is not source or kept[1] != source.version:
            kept = self._kept[make] = source, source.version, make(source)
        made: Made = kept[2]
        return made


def flatten(things: Iterable[Any]) -> list[Any]:
    """Open the lists of things, but not lists of cells."""
    flat: list[Any] = []
    for thing in things:
        if isinstance(thing, list | tuple) and all(isinstance(each, DRAWN + OF_GRAPHS) for each in thing):
            flat += thing
        elif isinstance(thing, (*DRAWN, *OF_GRAPHS, Iterable)) and not isinstance(thing, str | bytes):
            flat.append(thing)
        else:
            raise InvalidTypeError(
                f"Cannot draw {brief(thing)}. Give a grid, mesh, field, search, path, world, agent or cells."
            )
    return flat


def _is_outline(thing: Any) -> bool:
    """Arrays of floats are points in the world, since cells are whole numbers."""
    is_floats = isinstance(thing, np.ndarray) and thing.dtype.kind == "f"
    return is_floats and thing.shape[1:] == (2,) and len(thing) > 2


def members_of(agents: Any) -> list[Agent | Walker]:
    if isinstance(agents, World):
        return [*agents.agents, *agents.walkers]
    return [_expect(each, Agent, Walker) for each in (agents if isinstance(agents, Iterable) else [agents])]


def mesh_shapes(mesh: NavMesh) -> tuple[list[Floats], Floats]:
    """The polygons, in one array for each number of corners, and the portals."""
    by_count: dict[int, list[Any]] = {}
    for polygon in mesh.polygons:
        by_count.setdefault(len(polygon), []).append(polygon)
    return [np.array(alike) for alike in by_count.values()], mesh.portals.segments


def _expect(thing: Made, *kinds: type) -> Made:
    if not isinstance(thing, kinds):
        raise InvalidTypeError(
            f"Expected a {' or '.join(kind.__name__ for kind in kinds)}, not {brief(thing)}."
        )
    return thing


def _walker_radius(walker: Walker) -> float:
    return 0.35 * float(np.min(walker.grid.cell_size))


def _way_ahead(member: Agent | Walker) -> Floats:
    """The strokes from where it is now to the end of its path."""
    path = member.path
    ahead = member.waypoint if isinstance(member, Agent) else member.next_cell or member.cell
    if ahead is None:
        return np.empty((0, 2, 2))
    passed = path.index(ahead) if ahead in path else len(path)
    rest = path[passed:] or [ahead]
    points = Layout(member.grid).centers(rest) if isinstance(member, Walker) else np.array(rest)
    jumps = tuple(index - passed + 1 for index in path.jumps if index > passed)
    return strokes(np.vstack([member.position, points]), jumps)


def _label(member: Agent | Walker) -> str:
    state = getattr(member.brain, "state", None)
    if state is None:
        return member.state.value
    return state.name if isinstance(state, Enum) and not isinstance(state, str) else str(state)
