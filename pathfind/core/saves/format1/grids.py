"""Grids, tile maps, and what is laid on them."""

from collections.abc import Callable
from typing import Any

from ..fields import Data


def _cells(state: Data, attributes: Data) -> Data:
    """What both kinds of grid have. Its private attributes are taken out of `attributes`."""
    removals = attributes.pop("_removals", {})  # a handle held its cells' count, which serves as a serial
    pairs = [(min(start, end), max(start, end)) for start, end, _ in state["links"]]
    crossings: dict[Any, list[Any]] = {}
    for start, end, cost in sorted(state["links"]):
        crossings.setdefault((start, end), []).append((cost, 0.0, None))
    return {
        "costs": state["costs"],
        "blocked": state["blocked"],
        "opaque": state["murky"],
        "transparent": state["see_through"],
        "closed_sides": state["closed_sides"],
        "origin": state["origin"],
        "axes": "yx",
        "wrap": None,
        "links": state["links"],
        "link_serials": {pair: removals.get(pair, 0) for pair in pairs},
        "next_link_serial": max(removals.values(), default=0) + 1,
        "link_crossings": crossings,
        "version": state["version"],
        "prepared": state["landmarks"] is not None,
        "working": None,
        "attributes": attributes,
    }


def _grid(state: Data) -> Data:
    attributes = dict(state["attributes"])
    attributes.pop("_wall_source", None)  # always None: the objects were never saved
    covers = attributes.pop("_wall_covers", ())  # a list from `set_walls` until `clear`
    walls = {"source": [], "margin": 0.0, "footprints": [cover[:3] for cover in covers]}
    return {
        "cell_size": state["cell_size"],
        "diagonal": state["tiling"],
        "diagonal_cost": state["diagonal_cost"],
        "obstacle_counts": state["covers"] or None,
        "clearings": attributes.pop("_clearings", 0),
        "walls": walls if isinstance(covers, list) else None,
        **_cells(state, attributes),
    }


def _hex_grid(state: Data) -> Data:
    attributes = dict(state["attributes"])
    pitch, extent, side = attributes.pop("_shape")
    size = (pitch, extent) if state["tiling"].endswith("r") else (extent, pitch)
    return {"layout": state["tiling"], "cell_size": size, "side": side, **_cells(state, attributes)}


def _link(state: Data) -> Data:
    rest = dict(state)
    record = dict(
        zip(("start", "end", "cost", "two_way"), rest.pop("_jump"), strict=True), duration=0.0, kind=None
    )
    return {**record, "grid": rest.pop("_grid"), "serial": rest.pop("_times_removed", 0), "attributes": rest}


def _obstacle(state: Data) -> Data:
    rest = dict(state)
    shape = rest.pop("_shape")
    kind = "rectangle" if isinstance(shape, tuple) else "polygon" if isinstance(shape, list) else "circle"
    return {
        "grid": rest.pop("_grid"),
        "shape": {"kind": kind, "value": shape},
        "margin": rest.pop("_margin"),
        "opaque": rest.pop("_opaque"),
        "footprint": rest.pop("_cover")[:3],
        "clearings": rest.pop("_clearings"),
        "attributes": rest,
    }


def _tile(state: Data) -> Data:
    rest = dict(state)
    names = ("cost", "blocked", "gate", "enter", "leave", "opaque", "layers")
    return {name: rest.pop(name) for name in names} | {"attributes": rest}


def _tile_map(state: Data) -> Data:
    rest = dict(state)
    return {
        "layers": rest.pop("_codes"),
        "main": rest.pop("_main"),
        "open_gates": rest.pop("_opened"),
        **rest.pop("_frame"),
        "grids": [dict(zip(("grid", "rules", "default"), each, strict=True)) for each in rest.pop("_grids")],
        "attributes": rest,
    }


ARGUMENTS: dict[str, tuple[str, ...]] = {
    "Circle": ("center", "radius"),
    "Hit": ("point", "cell", "normal", "distance"),
}
STATES: dict[str, Callable[[Any], Data]] = {
    "Grid": _grid,
    "HexGrid": _hex_grid,
    "Link": _link,
    "Obstacle": _obstacle,
    "Tile": _tile,
    "TileMap": _tile_map,
}
