"""Writes small level files in each format, and reads grids back as text."""

import base64
import gzip
import json
import zlib

import numpy as np
import pytest

import pathfind as pf

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28


def picture(grid):
    """The rows of a grid joined by `/`: `#` blocks, `.` costs 1, and a digit is another cost."""

    def letter(x, y):
        if grid.is_blocked((x, y)):
            return "#"
        return "." if grid.costs[y, x] == 1 else f"{grid.costs[y, x]:g}"

    return "/".join("".join(letter(x, y) for x in range(grid.width)) for y in range(grid.height))


def ids_of(rows):
    """The array for text such as `1.2/..3`, or for nested lists."""
    if isinstance(rows, str):
        rows = [[0 if letter == "." else int(letter) for letter in row] for row in rows.split("/")]
    return np.array(rows, "<u4")


def packed(ids, compression):
    raw = ids_of(ids).tobytes()
    if compression == "zstd":
        raw = pytest.importorskip("zstandard").compress(raw)
    elif compression:
        raw = {"zlib": zlib, "gzip": gzip}[compression].compress(raw)
    return base64.b64encode(raw).decode()


def csv(ids):
    return "\n" + ",\n".join(",".join(map(str, row)) for row in ids_of(ids)) + "\n"


def element(tag, body="", **attributes):
    return f"<{tag} {' '.join(f'{key}={str(value)!r}' for key, value in attributes.items())}>{body}</{tag}>"


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return element(
        "properties",
        "".join(
            element("property", name=name, type=types[type(v)], value=str(v).lower() if v in (0, 1) else v)
            for name, v in values.items()
        ),
    )


def layer(name, ids, body="", **attributes):
    height, width = ids_of(ids).shape
    data = element("data", csv(ids), encoding="csv")
    return element("layer", body + data, name=name, width=width, height=height, **attributes)


def chunked(name, chunks, **attributes):
    body = "".join(
        element("chunk", csv(ids), x=x, y=y, width=ids_of(ids).shape[1], height=ids_of(ids).shape[0])
        for (x, y), ids in chunks.items()
    )
    return element("layer", element("data", body, encoding="csv"), name=name, **attributes)


def thing(body="", **attributes):
    return element("object", body, **attributes)


def things(name, *objects, **attributes):
    return element("objectgroup", "".join(objects), name=name, **attributes)


def tileset(*parts, **attributes):
    usual = {"firstgid": 1, "name": "set", "tilewidth": 10, "tileheight": 10, "tilecount": 9, "columns": 3}
    return element("tileset", "".join(parts), **usual | attributes)


def tmx(size, *parts, **attributes):
    usual = {"orientation": "orthogonal", "width": size[0], "height": size[1]}
    return element("map", "".join(parts), **usual | {"tilewidth": 10, "tileheight": 10} | attributes)


def tmj(size, *layers, **entries):
    usual = {"type": "map", "orientation": "orthogonal", "width": size[0], "height": size[1]}
    return usual | {"tilewidth": 10, "tileheight": 10, "layers": list(layers)} | entries


def ldtk_layer(name, kind, size=(4, 2), cell=10, **entries):
    return {
        "__identifier": name,
        "__type": kind,
        "__cWid": size[0],
        "__cHei": size[1],
        "__gridSize": cell,
        "__pxTotalOffsetX": 0,
        "__pxTotalOffsetY": 0,
        **entries,
    }


def int_grid(name, ids, cell=10, **entries):
    values = ids_of(ids)
    entries |= {"intGridCsv": values.ravel().tolist(), "layerDefUid": 1}
    return ldtk_layer(name, "IntGrid", values.shape[::-1], cell, **entries)


def entity(name, px, size=(10, 10), pivot=(0, 0), fields=(), **entries):
    listed = [{"__identifier": key, "__type": kind, "__value": value} for key, kind, value in fields]
    place = {"px": px, "width": size[0], "height": size[1], "__pivot": pivot}
    return {"__identifier": name, "iid": f"iid-{name}", **place, "fieldInstances": listed, **entries}


def ldtk_level(name, *layers, size=(40, 20), **entries):
    place = {"pxWid": size[0], "pxHei": size[1], "worldX": -1, "worldY": -1}
    return {"identifier": name, "iid": f"iid-{name}", **place, "layerInstances": list(layers), **entries}


def ldtk(*levels, **entries):
    values = [
        {"value": 2, "identifier": "mud", "groupUid": 0},
        {"value": 1, "identifier": "stone", "groupUid": 7},
        {"value": 3, "identifier": "lava", "groupUid": 7},
    ]
    definitions = {
        "layers": [
            {"uid": 1, "intGridValues": values, "intGridValuesGroups": [{"uid": 7, "identifier": "solid"}]}
        ],
        "entities": [
            {"uid": 2, "identifier": "Pond", "renderMode": "Ellipse", "tags": ["wet"]},
            {"uid": 3, "identifier": "Door", "renderMode": "Tile", "fieldDefs": [{"identifier": "locked"}]},
        ],
        "tilesets": [
            {
                "uid": 4,
                "identifier": "Atlas",
                "enumTags": [{"enumValueId": "Hard", "tileIds": [0]}],
                "customData": [{"tileId": 5, "data": "3"}],
            }
        ],
    }
    return {"jsonVersion": "1.5.3", "defs": definitions, "levels": list(levels), "worlds": [], **entries}


def movingai(rows):
    rows = rows.split("/")
    return "\n".join(["type octile", f"height {len(rows)}", f"width {len(rows[0])}", "map", *rows, ""])


class Folder:
    """A place for level files."""

    def __init__(self, path):
        self.path = path

    def write(self, name, contents):
        if isinstance(contents, dict):
            contents = json.dumps(contents)
        file = self.path / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return file

    def load(self, contents, **options):
        return pf.load_level(self.write("level.file", contents), **options)

    def refuses(self, contents, message, **options):
        with pytest.raises(pf.LevelError, match=r"level\.file.*" + message):
            self.load(contents, **options)
