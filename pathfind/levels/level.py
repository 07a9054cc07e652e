"""A loaded level, and the grids, tile maps, meshes and objects that it gives."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from itertools import product
from math import dist, inf
from reprlib import repr as brief
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from ..core import saves
from ..core._read import as_point, read_amount
from ..core.errors import InvalidTypeError, InvalidValueError, unknown_name
from ..core.types import Cell, Pair, Point
from ..graph import Graph
from ..grid import Grid, HexGrid, TileMap
from ..grid.options import Diagonal
from ..mesh import NavMesh
from ..platformer import Platformer
from .frame import Frame
from .meshing import exact_mesh
from .model import Contents, LevelObject, ObjectLayer, Placed, TileLayer, shared_offset
from .picks import Area, Pick, Picker, Picks, Tiles, area_of, as_picks, read_cost
from .projection import Orientation
from .records import contents_of, record_of
from .roads import graph_of

_OWN_ATTRIBUTES = ("_contents", "_projection", "_picker")
_LEAST_CELL_SIZE = 1e-5
_ROUNDING = 1e-9


class GridOptions(TypedDict, total=False):
    """The options of `Grid` that a level does not set itself."""

    diagonal: Diagonal | bool
    diagonal_cost: float


class Level:
    """One level of a file, as `load_level` returns it.

    Editors have no convention for collision, so you pick what blocks. A *pick* is one of:

    - the name of a layer or a group, or a path such as `"Group/Layer"`;
    - the class of a layer, a tile or an object, an object's name, or an LDtk IntGrid value's or entity's
      identifier;
    - a Tiled global tile id or an IntGrid value, as an `int`;
    - either of the last two within one layer, as `"Terrain:lava"` or `"Terrain:2"`;
    - a tile by its id within its tileset, as `"dungeon:14"`.

    A pick that matches nothing raises `LevelError`, which lists what the file has.
    """

    def __init__(self, contents: Contents, file: str) -> None:
        self._contents, self._projection = contents, contents.projection
        self._picker = Picker(contents, file)

    def __reduce__(self) -> tuple[Any, ...]:
        attributes = {name: value for name, value in vars(self).items() if name not in _OWN_ATTRIBUTES}
        record = record_of(self._contents) | {"file": self._picker.source, "attributes": attributes}
        return saves.reduce(self, record)

    def __setstate__(self, state: Any) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        Level.__init__(self, contents_of(record), record["file"])
        vars(self).update(record["attributes"])

    def __repr__(self) -> str:
        columns, rows = self.size
        return f"<Level {self.name!r}: {columns}x{rows} {self.orientation}, layers {list(self.layers)}>"

    @property
    def name(self) -> str:
        """The LDtk level's identifier, or the file's name without its extension."""
        return self._contents.name

    @property
    def level_names(self) -> tuple[str, ...]:
        """The names of all the levels in its file."""
        return self._contents.level_names

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of its layers of tiles and of objects, bottom first."""
        return tuple(layer.name for layer in self._contents.layers)

    @property
    def properties(self) -> dict[str, Any]:
        """The custom properties of the map or level itself."""
        return self._contents.properties

    @property
    def orientation(self) -> Orientation:
        """`"orthogonal"`, `"isometric"`, `"staggered"`, `"oblique"` or `"hexagonal"`."""
        return self._projection.orientation

    @property
    def size(self) -> tuple[int, int]:
        """Its columns and rows of tiles. For an infinite map, those that its contents span."""
        return self._contents.extent[2:]

    @property
    def tile_size(self) -> Point:
        """The width and height of a tile on the screen."""
        (width, height), scale = self._projection.tile, self.scale
        return self._projection.tile if scale == 1 else (width * scale, height * scale)

    @property
    def scale(self) -> float:
        """World units for each of the editor's pixels."""
        return self._projection.scale

    @property
    def world_position(self) -> Point | None:
        """Where LDtk has the level's top-left corner in its world, y down, if its layout has positions."""
        return self._contents.world_position

    def grid(
        self,
        *,
        walls: Picks = (),
        wall_property: Picks | None = None,
        tile_shapes: Picks | bool = False,
        floor: Picks = (),
        costs: Mapping[Any, float] | None = None,
        cost_property: str | None = None,
        cell_size: float | None = None,
        coarser: bool = False,
        **options: Unpack[GridOptions],
    ) -> Grid:
        """A new `Grid` of the level, or a `HexGrid` if it is hexagonal. A shape takes each cell it overlaps.

        - `walls`: picks that block.
        - `wall_property`: what has this property true blocks. `"name=value"` asks for a value or a flag,
          and `"name.member"` looks inside a class.
        - `tile_shapes`: the collision shapes of the picked tiles block, or of all tiles if `True`. A wall
          tile that has shapes then blocks only there.
        - `floor`: picks outside which everything blocks.
        - `costs`: a cost for each pick. Later entries win, and 0 blocks.
        - `cost_property`: a property whose value is a cost. Higher layers win, and `costs` wins over it.
        - `cell_size`: the side of a cell, where the level's own is too coarse for its shapes. It does not
          enlarge the level, as `load_level`'s `scale` does, so cells larger than tiles need `coarser=True`.

        `diagonal` and `diagonal_cost` go to the grid. Only a Moving AI map needs no picks. To a type checker
        the result is a `Grid`, so for a hexagonal level `cast` it.
        """
        blocked, ground = self._walls(walls, wall_property, tile_shapes), self._floor(floor)
        priced = self._costs(costs, cost_property)
        if blocked is None and ground is None and not costs and cost_property is None:
            self._need_defaults()
        if cell_size is not None:
            if self.orientation == "hexagonal":
                raise InvalidValueError("The cells of a hexagonal level are its tiles. Leave out cell_size.")
            if (cell_size := read_amount(cell_size, "cell_size")) < _LEAST_CELL_SIZE:
                raise InvalidValueError(f"cell_size must be at least {_LEAST_CELL_SIZE:g}, not {cell_size}.")
        if taken := options.keys() & {"origin", "axes", "layout", "side"}:
            raise InvalidTypeError(f"The level sets {taken.pop()} itself. Leave it out.")
        for name in options:
            if name not in GridOptions.__annotations__:
                raise InvalidTypeError(unknown_name("option", name, GridOptions.__annotations__))
            if self.orientation == "hexagonal":
                raise InvalidTypeError(f"A hexagonal level has no diagonal steps. Leave out {name}.")
        grid: Grid = self._grid(blocked or [], ground, priced, cell_size, coarser, options)
        return grid

    def _grid(
        self,
        walls: list[Area],
        floor: list[Area] | None,
        priced: list[tuple[Area, float]],
        cell_size: float | None,
        coarser: bool,
        options: Mapping[str, Any],
    ) -> Any:
        if floor is None:
            priced = self._defaults() + priced
        frame = self._frame([*walls, *(floor or ()), *(area for area, _ in priced)], cell_size)
        if not coarser and frame.cell_size > frame.own_cell_size * (1 + _ROUNDING):
            scale = self.scale * frame.cell_size / frame.own_cell_size
            raise self._picker.error(
                f"cell_size={frame.cell_size:g} would merge tiles of {frame.own_cell_size:g}. "
                f"If they are drawn at that size, use load_level(..., scale={scale:g}). "
                "To merge them, add coarser=True."
            )
        kind = HexGrid if self.orientation == "hexagonal" else Grid
        with self._naming_file():
            return kind(frame.costs(walls, floor, priced), **frame.grid_options(), **options)

    def mesh(
        self,
        *,
        walls: Picks = (),
        wall_property: Picks | None = None,
        tile_shapes: Picks | bool = False,
        floor: Picks = (),
        radius: float = 0.0,
    ) -> NavMesh:
        """A new `NavMesh` of the level. The picks are those of `grid`.

        If only tiles are picked it is the mesh of their grid, and a body is a square. Otherwise it follows
        the shapes' exact outlines, which needs shapely, and a body is a disc.
        """
        if self.orientation == "hexagonal":
            raise self._picker.error("A hexagonal level has no mesh. Use grid().")
        blocked, ground = self._walls(walls, wall_property, tile_shapes), self._floor(floor)
        if blocked is None and ground is None:
            self._need_defaults()
        blocked = blocked or []
        picked = blocked + (ground or [])
        if all(isinstance(area, Tiles) for area in picked):
            return NavMesh(self._grid(blocked, ground, [], None, False, {}), radius=radius)
        if ground == []:
            raise self._picker.error("The floor is empty, so there is no ground for a mesh.")
        frame, radius = self._frame(picked), read_amount(radius, "radius")
        with self._naming_file():
            return exact_mesh(frame, blocked, ground, radius)

    def graph(
        self,
        picks: Picks | None = None,
        *,
        links: str | Iterable[str] = (),
        one_way: str | None = "one_way",
        tolerance: float | None = None,
    ) -> Graph:
        """A new `Graph` of the picked objects, or of all. Edges cost their length.

        A polyline or polygon gives edges, and each of its corners a node that is its own point. Any other
        object is a node: its name if no other has that, or else its id. LDtk's references are edges.

        - `links`: the properties that hold Tiled's references to objects, or LDtk's points, to make edges of.
        - `one_way`: an object that has this property true gives edges in one direction only.
        - `tolerance`: a corner or object this near to a corner or line joins it; by default, 1/4 tile.
        """
        near = min(self.tile_size) / 4 if tolerance is None else read_amount(tolerance, "tolerance")
        objects, names = self.objects(picks), [str(each) for each in as_picks(links, "links")]
        if not isinstance(one_way, str | None):
            raise InvalidTypeError(f"one_way must be the name of a property, not {brief(one_way)}.")
        known = dict.fromkeys(name for each in objects for name in each.properties)
        for name in names:
            if name not in known:
                raise self._picker.error(unknown_name("property", name, known))
        with self._naming_file():
            return graph_of(objects, near, names, one_way)

    def platformer(
        self,
        *,
        walls: Picks = (),
        wall_property: Picks | None = None,
        one_way: Picks = (),
        ladders: Picks = (),
        hazards: Picks = (),
        **physics: Any,
    ) -> Platformer:
        """A new `Platformer` of the level, on a new grid. The picks are those of `grid`.

        `physics` is `size`, `run_speed`, `jump_speed`, `gravity` and the other options of `Platformer`. The
        level sets `y_up`. A cell that is picked as a platform or a ladder is no wall.
        """
        if self.orientation != "orthogonal":
            raise self._picker.error(
                f"A platformer needs an orthogonal level, and this is {self.orientation}."
            )
        if "y_up" in physics:
            raise InvalidTypeError("The level sets y_up itself. Give it to load_level.")
        blocked = self._walls(walls, wall_property, False)
        if blocked is None:
            self._need_defaults()
        picks = {"one_way": one_way, "ladders": ladders, "hazards": hazards}
        marked = {
            name: list(map(area_of, self._picker.find(as_picks(each, name)))) for name, each in picks.items()
        }
        blocked = [*(blocked or ()), *(area for area, _ in self._defaults())]
        frame = self._frame([*blocked, *(area for each in marked.values() for area in each)])
        masks: dict[str, Any] = {name: frame.mask(each) for name, each in marked.items()}
        is_open = frame.costs(blocked, None, []) | masks["one_way"] | masks["ladders"]
        with self._naming_file():
            grid = Grid(is_open, **frame.grid_options())
        return Platformer(grid, y_up=self._projection.y_up, **masks, **physics)

    @contextmanager
    def _naming_file(self) -> Iterator[None]:
        """A level can be too large or too distant for what is made from it, and the error must say which."""
        try:
            yield
        except InvalidValueError as error:
            raise self._picker.error(str(error)) from None

    def _frame(self, picked: list[Area], cell_size: float | None = None) -> Frame:
        with self._naming_file():
            return Frame(self._contents, picked, cell_size)

    def _walls(self, walls: Any, wall_property: Any, tile_shapes: Any) -> list[Area] | None:
        picks, tests = as_picks(walls, "walls"), as_picks(wall_property, "wall_property")
        found = self._picker.find(picks) + [
            each for test in tests for each in self._picker.with_property(test)
        ]
        areas = list(map(area_of, found))
        if tile_shapes is True:
            return self._picker.with_collision_shapes(areas, None)
        if tile_shapes is not False and (shaped := as_picks(tile_shapes, "tile_shapes")):
            return self._picker.with_collision_shapes(areas, shaped)
        return areas if picks or tests else None

    def _floor(self, floor: Any) -> list[Area] | None:
        picks = as_picks(floor, "floor")
        return [area_of(found, collision=False) for found in self._picker.find(picks)] if picks else None

    def _costs(self, costs: Any, cost_property: str | None = None) -> list[tuple[Area, float]]:
        priced = [] if cost_property is None else self._picker.with_cost(cost_property)
        if costs is not None:
            if not isinstance(costs, Mapping):
                raise InvalidTypeError(f"costs must map picks to costs, not be {brief(costs)}.")
            values = [read_cost(cost, f"The cost of {brief(pick)}") for pick, cost in costs.items()]
            matches = self._picker.find_each(as_picks(costs.keys(), "costs"))
            priced += [(found, cost) for each, cost in zip(matches, values, strict=True) for found in each]
        return [(area_of(found), cost) for found, cost in priced]

    def _defaults(self) -> list[tuple[Area, float]]:
        return [(area_of(found), inf) for found in self._picker.find(list(self._contents.default_walls))]

    def _need_defaults(self) -> None:
        if not self._contents.default_walls:
            layers, properties = self._picker.layer_names(), self._picker.property_names()
            raise self._picker.error(
                "Nothing is picked, so nothing would block. Name what does, with walls=[...] or "
                f"wall_property=... Its layers are {layers} and its properties are {properties}."
            )

    def tilemap(self, layers: str | Iterable[str] | None = None) -> TileMap:
        """A new `TileMap` of the ids in some tile layers, or in all. The first is its main layer."""
        if self.orientation in ("hexagonal", "staggered"):
            raise self._picker.error(f"A {self.orientation} level has no tile map. Use grid().")
        if layers is None:
            layers = [each.name for each in self._contents.layers if isinstance(each, TileLayer)]
        chosen = {name: self._tile_layers(name) for name in as_picks(layers, "layers")}
        if not chosen:
            raise self._picker.error("A tile map needs a tile layer.")
        frame = self._frame([Tiles(layer) for each in chosen.values() for layer in each])
        codes = {name: self._ids(each, frame) for name, each in chosen.items()}
        with self._naming_file():
            return TileMap(codes, **frame.grid_options())

    def tiles(self, layer: str) -> NDArray[np.uint32]:
        """A new `[y, x]` array of a tile layer's ids, one for each cell of `grid(walls=layer)`.

        0 is no tile. The rest are Tiled's global ids without their flip flags, IntGrid values, LDtk's tile
        ids plus one, or the codes of a Moving AI map's characters.
        """
        layers = self._tile_layers(layer)
        return self._ids(layers, self._frame([Tiles(each) for each in layers]))

    def _tile_layers(self, name: Pick) -> list[TileLayer]:
        if not isinstance(name, str):
            raise InvalidTypeError(f"layer must be the name of a layer, not {brief(name)}.")
        layers = [each for each in self._picker.layers_named(name) if isinstance(each, TileLayer)]
        if not layers:
            known = (each.name for each in self._contents.layers if isinstance(each, TileLayer))
            raise self._picker.error(unknown_name("tile layer", name, known))
        return layers

    @staticmethod
    def _ids(layers: list[TileLayer], frame: Frame) -> NDArray[np.uint32]:
        canvas = frame.blank(0, np.uint32)
        for layer in layers:
            window, ids = frame.resample(layer, layer.ids)
            np.copyto(canvas[window], ids, where=ids != 0)
        return frame.finish(canvas)

    def tile_properties(self, layer: str) -> dict[int, dict[str, Any]]:
        """The custom properties of the tiles in a layer, by tile id."""
        return {
            tile: deepcopy(each.kinds[tile].properties) if tile in each.kinds else {}
            for each in self._tile_layers(layer)
            for tile in sorted(each.present)
        }

    def objects(self, layer: Picks | None = None) -> list[LevelObject]:
        """The objects of a layer, or those that any other picks match, or all; in the file's order."""
        layers = (each for each in self._contents.layers if isinstance(each, ObjectLayer))
        everything = [placed for each in layers for placed in each.objects]
        if layer is None:
            return [placed.object for placed in everything]
        found = self._picker.find(as_picks(layer, "layer"))
        chosen = {id(each) for each in found if isinstance(each, Placed)}
        if not chosen and any(isinstance(each, Tiles) and not each.is_empty for each in found):
            raise self._picker.error(f"{brief(layer)} matches tiles, not objects. Use tiles() or grid().")
        return [placed.object for placed in everything if id(placed) in chosen]

    def object(self, name: Pick) -> LevelObject:
        """The one object that a pick matches, such as the player's start."""
        found = self.objects(name)
        if len(found) != 1:
            raise self._picker.error(f"{name!r} matches {len(found)} objects, not one. Use objects().")
        return found[0]

    def to_screen(self, point: Pair) -> Point:
        """Where a point of the world is drawn. The two differ only if tiles are not squares or hexagons."""
        return self._projection.to_screen(*as_point(point, "point"))

    def from_screen(self, point: Pair) -> Point:
        """The point of the world that is drawn at a pixel, such as the one under the mouse."""
        return self._projection.from_screen(*as_point(point, "point"))

    def tile_at(self, point: Pair) -> Cell:
        """The editor's `(column, row)` for the tile whose middle is nearest to a point of the world.

        On an infinite, staggered or y-up map it differs from the grid's cell.
        """
        place = as_point(point, "point")
        # Every layout repeats after two tiles, so a linear guess is at most one tile off.
        zero, *twos = np.array([self.tile_center(tile) for tile in ((0, 0), (2, 0), (0, 2))])
        x, y = map(round, np.linalg.solve(((twos - zero) / 2).T, place - zero).tolist())
        near = product((x, x - 1, x + 1), (y, y - 1, y + 1))
        return min(near, key=lambda tile: dist(self.tile_center(tile), place))

    def tile_center(self, tile: Pair) -> Point:
        """The world position of the middle of the tile that the editor calls `(column, row)`."""
        column, row = as_point(tile, "tile")
        if not (column.is_integer() and row.is_integer()):
            raise InvalidValueError(f"tile must be whole numbers, not ({column}, {row}).")
        x, y = self._projection.tile_center(int(column), int(row))
        shift = shared_offset(self._contents.layers)
        return self._projection.to_world(x + shift[0], y + shift[1])
