"""Finds the tiles and objects that a caller names by layer, class, id or property."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from math import inf
from numbers import Integral
from reprlib import repr as brief
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core._read import read_number
from ..core.errors import InvalidTypeError, unknown_name
from ..geometry.outlines import solids
from ..geometry.polygons import Outline
from ..grid.storage.costs import GREATEST_COST, LEAST_COST, bad_cost
from .errors import LevelError
from .model import Contents, Layer, ObjectLayer, Placed, TileKind, TileLayer
from .properties import has_value, is_true, look_up, names_in
from .tile_shapes import FLIP_BITS

Pick: TypeAlias = str | int
Picks: TypeAlias = Pick | Iterable[Pick]

_MOST_ID_DIGITS = 11
_MOST_LISTED = 100  # ids in an error message
_UNSET = object()


class Tiles(NamedTuple):
    """The tiles of a layer that have certain ids, or all of them."""

    layer: TileLayer
    ids: frozenset[int] | None = None

    @property
    def is_empty(self) -> bool:
        return self.ids is not None and not self.ids

    @property
    def present(self) -> frozenset[int]:
        return self.layer.present if self.ids is None else self.ids

    def mask(self) -> NDArray[np.bool_]:
        layer = self.layer
        if self.ids is None:
            return layer.ids.astype(bool)
        mask = np.isin(layer.ids, list(self.ids))
        if layer.covered is not None:
            xs, ys, _ = layer.covered[np.isin(layer.covered[:, 2], list(self.ids))].T
            mask[ys, xs] = True
        return mask


class Shapes(NamedTuple):
    """Polygons in the plane, repeated at each of some offsets."""

    polygons: list[Outline]
    offsets: NDArray[np.float64] | None = None


Found: TypeAlias = Tiles | Placed
Area: TypeAlias = Tiles | Shapes


def area_of(found: Found, collision: bool = True) -> Area:
    """The ground that something takes up: for an object, its tile's `collision` shapes if it has any."""
    if isinstance(found, Tiles):
        return found
    return Shapes((collision and found.collision) or solids(found.object.shape, found.outline))


def as_picks(picks: Any, name: str) -> list[Pick]:
    """One pick or several as a list."""
    if picks is None:
        return []
    listed = list(picks) if np.iterable(picks) and not isinstance(picks, str | bytes | Mapping) else [picks]
    for pick in listed:
        if isinstance(pick, bool) or not isinstance(pick, str | Integral):
            raise InvalidTypeError(f"{name} takes names and tile ids, not {brief(pick)}.")
    return [pick if isinstance(pick, str) else int(pick) for pick in listed]


def read_cost(value: object, name: str) -> float:
    """A cost, with `inf` for one that blocks."""
    cost = read_number(value, name)
    if cost not in (0, inf) and not LEAST_COST <= cost <= GREATEST_COST:
        raise bad_cost(name, cost)
    return cost or inf


class Picker:
    """Answers picks for one level, with errors that list what the level has."""

    def __init__(self, contents: Contents, source: str) -> None:
        self.contents, self.source = contents, source
        # Auto-tiles answer to their tags and ids, but are no part of their layer when that is picked whole.
        self._searched = [*contents.layers, *contents.auto_tiles]

    def error(self, message: str) -> LevelError:
        return LevelError(f"{self.source}: {message}")

    def layers_named(self, name: str) -> list[TileLayer | ObjectLayer]:
        return [layer for layer in self.contents.layers if layer.answers_to(name)]

    def find_each(self, picks: list[Pick]) -> list[list[Found]]:
        """What each pick matches. Of bare ids, such as a whole range, it is enough that one is in use."""
        ids = [pick for pick in picks if isinstance(pick, int)]
        layers = [each for each in self.contents.layers if not each.decorative]
        if ids and _ids_of(layers).isdisjoint(ids):
            raise self._unknown_id(ids, layers)
        return [self._named(pick) if isinstance(pick, str) else _with_id(pick, layers) for pick in picks]

    def find(self, picks: list[Pick]) -> list[Found]:
        """All that the picks match, with each layer's tiles as one."""
        tiles: dict[TileLayer, frozenset[int] | None] = {}
        objects = {}
        for found in (found for each in self.find_each(picks) for found in each):
            if isinstance(found, Placed):
                objects[id(found)] = found
            else:
                before = tiles.get(found.layer, frozenset())
                tiles[found.layer] = None if before is None or found.ids is None else before | found.ids
        return [*(Tiles(*each) for each in tiles.items()), *objects.values()]

    def _named(self, pick: str) -> list[Found]:
        everywhere = self._searched
        if layers := self.layers_named(pick):
            return [found for layer in layers for found in _whole(layer)]
        found = _with_name(pick, everywhere)
        if found or pick in self.contents.unplaced_names:
            return found
        scope, _, name = pick.rpartition(":")
        is_id = name.isdecimal() and len(name) <= _MOST_ID_DIGITS
        if scope and (layers := self.layers_named(scope)):
            if is_id and int(name) in _ids_of(layers):
                return _with_id(int(name), layers)
            layers = [layer for layer in everywhere if layer.answers_to(scope)]
            found = _with_name(name, layers)
            if found or name in self.contents.unplaced_names:
                return found
            if is_id:
                raise self._unknown_id([int(name)], layers)
            raise self.error(unknown_name(f"name in layer {scope!r}", name, _names_of(layers)))
        if is_id and (found := self._in_tileset(scope, int(name))):
            return found
        known = [*self.layer_names(), *_names_of(everywhere), *self.contents.unplaced_names]
        raise self.error(unknown_name("layer, class or name", pick, dict.fromkeys(known)))

    def _in_tileset(self, tileset: str, index: int) -> list[Found]:
        found: list[Found] = []
        for layer in self._searched:
            if index < len(ids := layer.tilesets.get(tileset, range(0))):
                found += _with_id(ids[index], [layer])
        return found

    def _unknown_id(self, ids: list[int], layers: list[TileLayer | ObjectLayer]) -> LevelError:
        known = sorted(_ids_of(layers))
        listed = ", ".join(map(str, known[:_MOST_LISTED])) + (", ..." if len(known) > _MOST_LISTED else "")
        return self.error(f"No tile has the id {brief(ids)[1:-1]}. The ids in use are: {listed or '(none)'}.")

    def layer_names(self) -> list[str]:
        names = (name for layer in self.contents.layers for name in (*layer.groups, layer.name))
        return list(dict.fromkeys(names))

    def property_names(self) -> list[str]:
        names = {name for properties in self._all_properties() for name in names_in(properties)}
        return sorted(names.union(self.contents.unplaced_properties))

    def _all_properties(self) -> Iterator[Mapping[str, Any]]:
        for layer in self.contents.layers:
            yield layer.properties
            if isinstance(layer, ObjectLayer):
                yield from (placed.object.properties for placed in layer.objects)
        yield from (kind.properties for kind in _kinds_of(self._searched))

    def _values_of(self, name: str) -> list[Any]:
        found = (look_up(properties, name, _UNSET) for properties in self._all_properties())
        values = [value for value in found if value is not _UNSET]
        if not values and name not in self.contents.unplaced_properties:
            raise self.error(unknown_name("property", name, self.property_names()))
        if classes := [value for value in values if isinstance(value, dict)]:
            members = sorted({f"{name}.{member}" for value in classes for member in value})
            raise self.error(
                f"The property {name!r} is a class. Pick one of its members: "
                f"{', '.join(map(repr, members)) or '(none is set)'}."
            )
        return values

    def _rated(self, name: str, rate: Callable[[Any], Any]) -> Iterator[tuple[Found, Any]]:
        """Whatever has a property, bottom first, with `rate` of its value. Its own overrides its layer's."""
        for layer in self._searched:
            usual = look_up(layer.properties, name)
            if isinstance(layer, ObjectLayer):
                for placed in layer.objects:
                    if (value := look_up(placed.object.properties, name, usual)) is not None:
                        yield placed, rate(value)
                continue
            ids: dict[Any, set[int]] = {}
            for tile in sorted(layer.present):
                value = look_up(layer.kinds[tile].properties, name, usual) if tile in layer.kinds else usual
                if value is not None:
                    ids.setdefault(rate(value), set()).add(tile)
            yield from ((Tiles(layer, frozenset(each)), rating) for rating, each in ids.items())

    def with_property(self, test: Pick) -> list[Found]:
        """Whatever has a property that is true or, given `name=value`, that has the value."""
        if not isinstance(test, str):
            raise InvalidTypeError(f"wall_property takes the names of properties, not {brief(test)}.")
        name, equals, wanted = (part.strip() for part in test.partition("="))
        enum_names = self.contents.enum_names.get(name, {})

        def passes(value: Any) -> bool:
            return has_value(value, wanted, enum_names) if equals else is_true(value)

        values = self._values_of(name)
        if name not in self.contents.unplaced_properties and not any(map(passes, values)):
            seen = ", ".join(sorted({*map(brief, values), *map(brief, enum_names.values())}))
            raise self.error(f"Nothing has {name} = {wanted or 'true'}. Its values are: {seen}.")
        return [found for found, passed in self._rated(name, passes) if passed]

    def with_cost(self, name: str) -> list[tuple[Found, float]]:
        """Whatever has a property, with its value as a cost."""
        if not isinstance(name, str):
            raise InvalidTypeError(f"cost_property must be the name of a property, not {brief(name)}.")

        def cost(value: Any) -> float:
            if not isinstance(value, bool):
                with suppress(TypeError, ValueError, OverflowError):
                    return read_cost(float(value), name)
            raise self.error(f"The property {name!r} is {brief(value)}, which is not a cost.")

        self._values_of(name)
        return list(self._rated(name, cost))

    def with_collision_shapes(self, walls: list[Area], picks: list[Pick] | None) -> list[Area]:
        """Walls plus the collision shapes of the picked tiles, or of all, in place of their cells."""
        collision, layers = self.contents.collision, self.contents.layers
        if not collision:
            raise self.error("tile_shapes matches nothing, as no tile has collision shapes.")
        picked = [each for layer in layers for each in _whole(layer)] if picks is None else self.find(picks)
        shaped = {
            each.layer: ids
            for each in picked
            if isinstance(each, Tiles) and (ids := each.present.intersection(collision))
        }
        shapes: list[Area] = [each for item in shaped.items() for each in self._shapes_on(Tiles(*item))]
        shapes += [Shapes(each.collision) for each in picked if isinstance(each, Placed) and each.collision]
        if not shapes:
            raise self.error("tile_shapes matches nothing, as none of those tiles has collision shapes.")
        return shapes + [
            Tiles(each.layer, each.present - shaped[each.layer])
            if isinstance(each, Tiles) and each.layer in shaped
            else each
            for each in walls
        ]

    def _shapes_on(self, tiles: Tiles) -> Iterator[Shapes]:
        layer, projection, collision = tiles.layer, self.contents.projection, self.contents.collision
        ys, xs = np.nonzero(tiles.mask())
        variants = layer.ids[ys, xs].astype(np.int64) * 2**FLIP_BITS + (
            0 if layer.flips is None else layer.flips[ys, xs]
        )
        feet = projection.tile_foot(xs + layer.corner[0], ys + layer.corner[1])
        offsets = np.column_stack(projection.from_pixels.moved(*layer.offset)(*feet))
        order = np.argsort(variants)
        distinct, starts = np.unique(variants[order], return_index=True)
        for variant, places in zip(distinct.tolist(), np.split(offsets[order], starts[1:]), strict=True):
            tile, flips = divmod(variant, 2**FLIP_BITS)
            yield Shapes(
                [
                    projection.from_pixels.linear().each(each)
                    for each in collision[tile].in_layer(projection, flips)
                ],
                places,
            )


def _whole(layer: TileLayer | ObjectLayer) -> list[Found]:
    return [Tiles(layer)] if isinstance(layer, TileLayer) else list(layer.objects)


def _with_id(tile: int, layers: Iterable[Layer]) -> list[Found]:
    found: list[Found] = []
    for layer in layers:
        if isinstance(layer, ObjectLayer):
            found += [placed for placed in layer.objects if placed.object.tile == tile != 0]
        elif isinstance(layer, TileLayer) and (tile in layer.present or tile in layer.kinds):
            found.append(Tiles(layer, layer.present & {tile}))
    return found


def _with_name(name: str, layers: Iterable[TileLayer | ObjectLayer]) -> list[Found]:
    found: list[Found] = []
    named: dict[int, set[int]] = {}  # layers may share their kinds
    for layer in layers if name else ():
        if name in layer.classes:
            found += _whole(layer)
        elif isinstance(layer, ObjectLayer):
            found += [placed for placed in layer.objects if name in (placed.object.name, placed.object.type)]
        else:
            if id(layer.kinds) not in named:
                named[id(layer.kinds)] = {tile for tile, kind in layer.kinds.items() if name in kind.names}
            if ids := named[id(layer.kinds)]:
                found.append(Tiles(layer, layer.present & ids))
    return found


def _kinds_of(layers: Iterable[Layer]) -> list[TileKind]:
    tables = {id(layer.kinds): layer.kinds for layer in layers}
    return [kind for table in tables.values() for kind in table.values()]


def _names_of(layers: list[TileLayer | ObjectLayer]) -> list[str]:
    objects = (placed.object for each in layers if isinstance(each, ObjectLayer) for placed in each.objects)
    names = {name for each in objects for name in (each.name, each.type)}
    names.update(name for layer in layers for name in layer.classes)
    return sorted(names.union(*(kind.names for kind in _kinds_of(layers))) - {""})


def _ids_of(layers: Iterable[TileLayer | ObjectLayer]) -> set[int]:
    """The ids in use, and those that an IntGrid defines, as other levels of its project may use them."""
    ids: set[int] = set()
    for layer in layers:
        if isinstance(layer, ObjectLayer):
            ids.update(placed.object.tile for placed in layer.objects)
        else:
            ids.update(layer.present, () if layer.tilesets else layer.kinds)
    return ids - {0}
