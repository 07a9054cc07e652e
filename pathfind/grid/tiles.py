"""TileMap: layers of integer codes, read as one live grid per table of rules."""

from collections.abc import Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, fields
from math import inf
from threading import RLock
from typing import Any, Literal, TypeAlias, Unpack
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import saves
from ..core._read import as_point, read_number, read_whole
from ..core.errors import InvalidTypeError, InvalidValueError, OutOfBoundsError, unknown_name
from ..core.types import Pair
from ._grid import Grid
from .options import Axes, SquareOptions
from .storage.costs import GREATEST_COST, LEAST_COST, bad_cost, read_table
from .storage.sides import closed_sides

MOST_CODE = 2**53
BLOCK = 32  # cells a side


@dataclass(frozen=True)
class Tile:
    """What one code means to one kind of mover.

    - `cost`: of entering it, with 0 or `inf` for a wall. None leaves it to the other layers, or else 1.
    - `blocked`: a wall.
    - `gate`: a wall until the tile map opens it.
    - `enter`, `leave`: its open sides, as for `Grid.set_passage`.
    - `opaque`: whether it blocks sight. By default it does while it is a wall.
    - `layers`: "any", or "main" if it counts only on the main layer.
    """

    cost: float | None = None
    _: KW_ONLY
    blocked: bool = False
    gate: bool = False
    enter: str = "NESW"
    leave: str = "NESW"
    opaque: bool | None = None
    layers: Literal["any", "main"] = "any"

    def __post_init__(self) -> None:
        cost = 1.0 if self.cost is None else read_number(self.cost, "A tile's cost")
        if cost not in (0, inf) and not LEAST_COST <= cost <= GREATEST_COST:
            raise bad_cost("A tile's cost", cost)
        if not isinstance(self.layers, str) or self.layers not in ("any", "main"):
            raise InvalidValueError(unknown_name("value for layers", self.layers, ("any", "main")))
        closed_sides(self.enter, self.leave)

    def __reduce__(self) -> tuple[Any, ...]:
        attributes = {field.name: getattr(self, field.name) for field in fields(self)}
        record = {field.name: attributes.pop(field.name) for field in fields(Tile)}
        return saves.reduce(self, {**record, "attributes": attributes})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        vars(self).update(record.pop("attributes"), **record)
        Tile.__post_init__(self)


Rule: TypeAlias = Tile | float
Window: TypeAlias = tuple[slice, slice]
EFFECT = np.dtype([("cost", float), ("closed", np.uint8), ("wall", bool), ("opaque", bool), ("gate", bool)])


class Rules:
    """One table from code to Tile."""

    def __init__(self, tiles: Mapping[int, Tile], default: Tile | None) -> None:
        self.tiles, self.default = tiles, default

    def tile(self, code: int) -> Tile:
        tile = self.tiles.get(code, self.default)
        if tile is None:
            known = ", ".join(map(str, sorted(self.tiles)))
            raise InvalidValueError(
                f"No rule for tile code {code}. Add one or give default=. Rules: {known}."
            )
        return tile

    def effects(self, codes: NDArray[np.int64], opened: NDArray[np.bool_], main: bool) -> NDArray[Any]:
        """What each cell of one layer adds; a cost of 0 is no say."""
        present, places = np.unique(codes, return_inverse=True)
        table = np.zeros((len(present), 2), EFFECT)
        for row, code in zip(table, present.tolist(), strict=True):
            tile = self.tile(code)
            solid = tile.blocked or tile.cost in (0, inf)
            for is_open in (False, True) if main or tile.layers == "any" else ():
                shut_gate = tile.gate and not is_open
                wall = shut_gate or (solid and not tile.gate)
                opaque = (wall if tile.opaque is None else tile.opaque) and (shut_gate or not tile.gate)
                cost = 0 if tile.cost is None or tile.cost == inf else tile.cost
                row[int(is_open)] = (cost, closed_sides(tile.enter, tile.leave), wall, opaque, tile.gate)
        return table[places.reshape(codes.shape), opened.view(np.uint8)]


def as_tile(rule: Rule) -> Tile:
    return rule if isinstance(rule, Tile) else Tile(rule)


def read_code(code: object) -> int:
    return read_whole(code, "A tile code", -MOST_CODE, MOST_CODE)


class TileMap:
    """Layers of integer codes that walkers, swimmers and fliers share: one edit reaches all their grids.

    `layers` is one 2-D array, a sequence of them, or a dict of them by name. `main` names the main layer,
    which is otherwise the first. `cell_size` and `origin` pass on to the grids.
    """

    _OWN = ("_codes", "_main", "_opened", "_frame", "_grids", "_lock")  # other attributes are the game's

    def __init__(
        self,
        layers: ArrayLike | Mapping[Any, ArrayLike],
        *,
        main: object = None,
        cell_size: float = 1.0,
        origin: Pair = (0, 0),
        axes: Axes = "yx",
    ) -> None:
        self._codes = {name: _read_layer(layer, name, axes) for name, layer in _name_layers(layers).items()}
        shapes = {codes.shape for codes in self._codes.values()}
        if len(shapes) != 1:
            raise InvalidValueError(f"A tile map needs one layer or more, all of one shape, not {shapes}.")
        self._main = next(iter(self._codes))
        self._main = self._layer(main)
        self._opened: NDArray[np.bool_] = np.zeros(shapes.pop(), bool)
        sample = Grid([[1]], cell_size=cell_size, origin=origin)
        self._frame: SquareOptions = {"cell_size": sample.cell_size, "origin": sample.origin}
        self._grids: WeakKeyDictionary[Grid, Rules] = WeakKeyDictionary()
        self._lock = RLock()

    @property
    def width(self) -> int:
        """The number of columns."""
        return int(self._opened.shape[1])

    @property
    def height(self) -> int:
        """The number of rows."""
        return int(self._opened.shape[0])

    @property
    def layers(self) -> dict[Any, NDArray[np.int64]]:
        """Each layer's codes by name, as read-only `[y, x]` views that follow edits."""
        views = {name: codes.view() for name, codes in self._codes.items()}
        for view in views.values():
            view.flags.writeable = False
        return views

    def grid(
        self, rules: Mapping[int, Rule], *, default: Rule | None = None, **options: Unpack[SquareOptions]
    ) -> Grid:
        """A Grid that reads the codes by `rules`, and follows every later edit of this map.

        A rule is a Tile or just a cost. A code without one is an error, unless there is a `default`. The
        layers that count must all allow a step, and the dearest of them sets its cost. `options` are Grid's.
        """
        if not isinstance(rules, Mapping):
            raise InvalidTypeError(f"rules must be a dict from code to pf.Tile or cost, not {rules!r}.")
        if "axes" in options:
            raise InvalidValueError("Give axes to the TileMap, not to its grids.")
        if "opaque" in options:
            raise InvalidValueError("A tile map's rules say what is opaque. Use pf.Tile(opaque=...).")
        table = Rules(
            {read_code(code): as_tile(rule) for code, rule in rules.items()},
            None if default is None else as_tile(default),
        )
        with self._lock:
            grid = Grid.empty(self.width, self.height, **(self._frame | options))
            self._paint(grid, table, (slice(0, None), slice(0, None)), np.ones(self._opened.shape, bool))
            self._grids[grid] = table
        return grid

    def get(self, cell: Pair, *, layer: object = None) -> int:
        """A cell's code on a layer, by default the main one."""
        return int(self._codes[self._layer(layer)][self._window(cell)].item())

    def set(self, cell: Pair, code: int, *, layer: object = None) -> None:
        """Change a cell's code on a layer, by default the main one. A new gate starts shut."""
        codes, window = self._codes[self._layer(layer)], self._window(cell)
        with self._lock:
            old, new = codes[window].item(), self._known(code)
            if old == new:
                return
            codes[window] = new
            if self._swaps_gate(old, new):
                self._opened[window] = False
            self._repaint(window, np.ones((1, 1), bool))

    def replace(self, old: int, new: int, *, layer: object = None) -> None:
        """Change every `old` code to `new`, on one layer or by default on all."""
        with self._lock:
            old, new = read_code(old), self._known(new)
            layers = self._codes.values() if layer is None else [self._codes[self._layer(layer)]]
            chosen = np.zeros(self._opened.shape, bool)
            for codes in layers if old != new else ():
                chosen |= codes == old
                codes[codes == old] = new
            if self._swaps_gate(old, new):
                self._opened[chosen] = False
            self._repaint_scattered(chosen)

    def set_gate(self, cell: Pair, is_open: bool = True) -> None:
        """Open or shut the gate on one cell."""
        window = self._window(cell)
        with self._lock:
            changed = self._opened[window] != bool(is_open)
            self._opened[window] = bool(is_open)
            self._repaint(window, changed, only_gates=True)

    def set_gates(self, code: int, is_open: bool = True) -> None:
        """Open or shut every gate that has a code."""
        with self._lock:
            chosen = np.logical_or.reduce([codes == read_code(code) for codes in self._codes.values()])
            chosen &= self._opened != bool(is_open)
            self._opened[chosen] = bool(is_open)
            self._repaint_scattered(chosen, only_gates=True)

    def gate_is_open(self, cell: Pair) -> bool:
        """Whether a gate on this cell has been opened."""
        return bool(self._opened[self._window(cell)].item())

    def _layer(self, name: object) -> object:
        if name is not None and not (isinstance(name, Hashable) and name in self._codes):
            raise InvalidValueError(unknown_name("layer", name, self._codes))
        return self._main if name is None else name

    def _window(self, cell: Pair) -> Window:
        x, y = (read_whole(each, "A cell's x or y", -MOST_CODE, MOST_CODE) for each in as_point(cell, "cell"))
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise OutOfBoundsError(f"cell ({x}, {y}) is outside the {self.width}x{self.height} map.")
        return slice(y, y + 1), slice(x, x + 1)

    def _known(self, code: object) -> int:
        """A code that every live grid has a rule for."""
        number = read_code(code)
        for rules in list(self._grids.values()):
            rules.tile(number)
        return number

    def _swaps_gate(self, old: int, new: int) -> bool:
        """Whether a change of code puts up or takes down a gate, for some live grid."""
        tiles = (
            rules.tiles.get(code, rules.default)
            for rules in list(self._grids.values())
            for code in (old, new)
        )
        return old != new and any(tile is not None and tile.gate for tile in tiles)

    def _repaint_scattered(self, chosen: NDArray[np.bool_], only_gates: bool = False) -> None:
        """Repaint block by block where few hold a chosen cell, so that the map between them costs nothing."""
        rows, columns = np.divmod(np.flatnonzero(chosen), self.width)
        if not len(rows):
            return
        held = np.zeros((self.height // BLOCK + 1, self.width // BLOCK + 1), bool)
        held[rows // BLOCK, columns // BLOCK] = True
        windows: list[Window] = [(slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1))]
        if 4 * BLOCK**2 * held.sum() < chosen[windows[0]].size:
            corners = (np.argwhere(held) * BLOCK).tolist()
            windows = [(slice(y, y + BLOCK), slice(x, x + BLOCK)) for y, x in corners]
        for window in windows:
            self._repaint(window, chosen[window], only_gates)

    def _repaint(self, window: Window, chosen: NDArray[np.bool_], only_gates: bool = False) -> None:
        for grid, rules in list(self._grids.items()):
            self._paint(grid, rules, window, chosen, only_gates)

    def _paint(
        self, grid: Grid, rules: Rules, window: Window, chosen: NDArray[np.bool_], only_gates: bool = False
    ) -> None:
        total = np.zeros(chosen.shape, EFFECT)
        for name, codes in self._codes.items():
            effects = rules.effects(codes[window], self._opened[window], name == self._main)
            total["cost"] = np.maximum(total["cost"], effects["cost"])
            for part in ("closed", "wall", "opaque", "gate"):
                total[part] |= effects[part]
        if only_gates and not (chosen := chosen & total["gate"]).any():
            return
        costs = np.where(total["wall"], 0.0, np.where(total["cost"] == 0, 1.0, total["cost"]))
        grid._cell_editor.paint(
            window[1].start,
            window[0].start,
            costs,
            total["closed"],
            total["opaque"].view(np.uint8),
            chosen.view(np.uint8),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        grids = [
            {"grid": grid, "rules": rules.tiles, "default": rules.default}
            for grid, rules in list(self._grids.items())
        ]
        record = {
            "layers": self._codes,
            "main": self._main,
            "open_gates": self._opened,
            **self._frame,
            "grids": grids,
            "attributes": {name: value for name, value in vars(self).items() if name not in TileMap._OWN},
        }
        return saves.reduce(self, record)

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        layers, main = record["layers"], record["main"]
        TileMap.__init__(self, layers, main=main, cell_size=record["cell_size"], origin=record["origin"])
        self._opened = record["open_gates"].reshape(self._opened.shape)
        self._grids.update({each["grid"]: Rules(each["rules"], each["default"]) for each in record["grids"]})
        vars(self).update(record["attributes"])

    def __repr__(self) -> str:
        return f"<TileMap {self.width}x{self.height}, layers {list(self._codes)}>"


def _name_layers(layers: Any) -> Mapping[Any, Any]:
    if isinstance(layers, Mapping):
        return layers
    try:
        stacked = np.ndim(layers[0][0]) == 1
    except (TypeError, LookupError, ValueError):
        stacked = False
    return dict(enumerate(layers)) if stacked else {0: layers}


def _read_layer(layer: ArrayLike, name: object, axes: str) -> NDArray[np.int64]:
    table = read_table(layer, f"Layer {name!r}", axes)
    if table.dtype.kind == "f":
        raise InvalidTypeError(f"Layer {name!r} must hold integer codes, not {table.dtype}.")
    return np.array(table, np.int64, order="C")
