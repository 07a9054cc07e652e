"""Restates Tiled's XML in the layout of its JSON, so that one reader serves both. Numbers stay text."""

from typing import Any
from xml.etree.ElementTree import Element

from ._numbers import whole
from .files import one_of

_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


def as_json(root: Element) -> dict[str, Any]:
    """A map, tileset or template."""
    if root.tag == "map":
        tilesets = [_tileset(each) for each in root.findall("tileset")]
        return {**_entries(root), "type": "map", "tilesets": tilesets, "layers": _layers(root)}
    if root.tag == "tileset":
        return {**_tileset(root), "type": "tileset"}
    parts = {"tileset": _tileset, "object": _object}
    return {"type": root.tag} | {part.tag: parts[part.tag](part) for part in root if part.tag in parts}


def _entries(element: Element) -> dict[str, Any]:
    return {**element.attrib, "properties": _properties(element)}


def _properties(element: Element) -> list[dict[str, Any]]:
    return [_typed(each) for block in element.findall("properties") for each in block.findall("property")]


def _typed(element: Element) -> dict[str, Any]:
    entries: dict[str, Any] = element.attrib
    entries["value"] = _value(element)
    return entries


def _value(element: Element) -> Any:
    kind, value = element.get("type"), element.get("value", element.text or "")
    if kind == "class":
        return {each["name"]: each["value"] for each in _properties(element)}
    if kind == "list":
        return [_typed(item) for item in element.findall("item")]
    if kind == "bool":
        word = one_of(value.strip().lower() or "false", "a bool property", ("true", "false", "1", "0"))
        return word in ("true", "1")
    if kind in ("int", "object"):
        return int(value or 0)
    return float(value or 0) if kind == "float" else value


def _tileset(element: Element) -> dict[str, Any]:
    tileset = _entries(element) | {"tiles": [_tile(each) for each in element.findall("tile")]}
    return tileset | {part.tag: part.attrib for part in element if part.tag in ("tileoffset", "grid")}


def _tile(element: Element) -> dict[str, Any]:
    tile = _entries(element)
    for part in element:
        if part.tag == "image":
            tile |= {f"image{key}": value for key, value in part.attrib.items()}
        elif part.tag == "objectgroup":
            tile["objectgroup"] = _layer(part)
    return tile


def _layers(parent: Element) -> list[dict[str, Any]]:
    return [_layer(each) for each in parent if each.tag in _LAYER_TYPES]


def _layer(element: Element) -> dict[str, Any]:
    layer = _entries(element) | {"type": _LAYER_TYPES[element.tag]}
    if element.tag == "group":
        layer["layers"] = _layers(element)
    elif element.tag == "objectgroup":
        layer["objects"] = [_object(each) for each in element.findall("object")]
    elif (data := element.find("data")) is not None:
        layer |= data.attrib
        encoded = "encoding" in data.attrib
        if chunks := data.findall("chunk"):
            layer["chunks"] = [{**chunk.attrib, "data": _data(chunk, encoded)} for chunk in chunks]
        elif len(data) or (data.text or "").strip():
            layer["data"] = _data(data, encoded)
    return layer


def _data(element: Element, encoded: bool) -> str | list[int]:
    if encoded:
        return element.text or ""
    return [whole(tile.get("gid", 0), "gid") for tile in element.findall("tile")]


def _object(element: Element) -> dict[str, Any]:
    entries = _entries(element)
    for part in element:
        if part.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in part.attrib["points"].split())
            entries[part.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif part.tag in ("ellipse", "capsule", "point", "text"):
            entries[part.tag] = True
    return entries
