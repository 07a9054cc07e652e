"""Turns a level's contents into the record that is saved, and back. `core.saves.schema.levels` lists it."""

from dataclasses import fields
from typing import Any

from ..core.saves.fields import Data, expect
from ._affine import Affine
from .model import Contents, ObjectLayer, Placed, TileKind, TileLayer
from .projection import Hexagonal, Projection, Staggered
from .tile_shapes import FLIP_BITS, TileShapes

_MAPS = ("to_pixels", "to_world", "to_screen")
_LAYER_LISTS = ("layers", "auto_tiles")


def record_of(contents: Contents) -> Data:
    # Layers share their tables of tiles, which can be large, so each is saved once.
    tables = {id(layer.kinds): layer.kinds for layer in (*contents.layers, *contents.auto_tiles)}
    numbers = {key: number for number, key in enumerate(tables)}
    layers = {
        name: [
            _layer_record(layer) | {"kinds": numbers[id(layer.kinds)]} for layer in getattr(contents, name)
        ]
        for name in _LAYER_LISTS
    }
    return (
        _fields_of(contents)
        | layers
        | {
            "projection": _projection_record(contents.projection),
            "kinds": [{tile: kind._asdict() for tile, kind in table.items()} for table in tables.values()],
            "collision": {tile: shapes._asdict() for tile, shapes in contents.collision.items()},
        }
    )


def contents_of(record: Data) -> Contents:
    tables = [{tile: TileKind(**kind) for tile, kind in table.items()} for table in record["kinds"]]
    parts: Data = {
        "projection": _projection(record["projection"]),
        "collision": {tile: TileShapes(**shapes) for tile, shapes in record["collision"].items()},
    }
    for name in _LAYER_LISTS:
        parts[name] = [_layer(layer | {"kinds": tables[layer["kinds"]]}) for layer in record[name]]
    return Contents(**{each.name: record[each.name] for each in fields(Contents)} | parts)


def _fields_of(instance: Any) -> Data:
    return {each.name: getattr(instance, each.name) for each in fields(instance)}


def _layer_record(layer: TileLayer | ObjectLayer) -> Data:
    record = _fields_of(layer)
    record["tilesets"] = {name: (ids.start, ids.stop) for name, ids in layer.tilesets.items()}
    if isinstance(layer, TileLayer):
        return record | {"kind": "tiles"}
    return record | {"kind": "objects", "objects": [placed._asdict() for placed in layer.objects]}


def _layer(record: Data) -> TileLayer | ObjectLayer:
    record["tilesets"] = {name: range(*ends) for name, ends in record["tilesets"].items()}
    if record.pop("kind") == "objects":
        record["objects"] = [Placed(**placed) for placed in record["objects"]]
        return ObjectLayer(**record)
    layer = TileLayer(**record)
    ids, flips, covered = layer.ids, layer.flips, layer.covered
    expect(ids.size, "a layer with cells", ids.shape)
    expect(flips is None or (flips.shape == ids.shape and not (flips >> FLIP_BITS).any()), "flips", flips)
    if covered is not None:
        expect(covered.shape[1] == 3, "rows of (x, y, id)", covered)
        expect(((covered[:, :2] >= 0) & (covered[:, :2] < ids.shape[::-1])).all(), "in the layer", covered)
    return layer


def _projection_record(projection: Projection) -> Data:
    record: Data = {"kind": projection.orientation, "tile": projection.tile, "y_up": projection.y_up}
    if isinstance(projection, Staggered):
        record["axis"] = "x" if projection.by_columns else "y"
        record["index"] = "even" if projection.even else "odd"
        record["side"] = projection.side
    return record | {name: getattr(projection, name).coefficients() for name in _MAPS}


def _projection(record: Data) -> Projection:
    """The map's size matters only to the affine maps, and those are saved."""
    kind, tile, y_up = record["kind"], record["tile"], record["y_up"]
    if kind in ("staggered", "hexagonal"):
        cls = Hexagonal if kind == "hexagonal" else Staggered
        projection: Projection = cls((1, 1), tile, y_up, record["axis"], record["index"], record["side"])
    else:
        projection = Projection(kind, (1, 1), tile, y_up)
    projection.set_maps(*(Affine(*record[name]) for name in _MAPS))
    return projection
