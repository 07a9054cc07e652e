"""Loading levels, beside pytiled-parser. Ours also makes the grid, which the peer leaves to its caller."""

import base64
import json
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytiled_parser

import pathfind as pf

from .harness import DATA, Row, map_file, open_cells, timed

load_time = partial(timed, repeats=3)
PEER = "pytiled-parser"
HEADER = (
    '<map version="1.10" tiledversion="1.10" orientation="orthogonal" renderorder="right-down" infinite="0" '
    'width="{0}" height="{0}" tilewidth="16" tileheight="16" nextlayerid="9" nextobjectid="1">'
)


def tile_map(side: int, encoding: str) -> str:
    ids = np.random.default_rng(1).integers(-40, 20, (side, side)).clip(0).astype("<u4")
    if encoding == "csv":
        data = '<data encoding="csv">' + ",\n".join(",".join(map(str, row)) for row in ids.tolist())
    else:
        data = '<data encoding="base64" compression="zlib">' + base64.b64encode(zlib.compress(ids)).decode()
    layer = f'<layer id="1" name="a" width="{side}" height="{side}">{data}</data></layer>'
    return f"{HEADER.format(side)}{layer}</map>"


def object_map(count: int) -> str:
    boxes = np.random.default_rng(1).uniform((0, 0, 8, 8), (8000, 8000, 64, 64), (count, 4)).round(2)
    objects = "".join(
        f'<object id="{n}" x="{x}" y="{y}" width="{w}" height="{h}"/>'
        for n, (x, y, w, h) in enumerate(boxes, 1)
    )
    return f'{HEADER.format(512)}<objectgroup id="1" name="a">{objects}</objectgroup></map>'


def tiled_row(work: str, path: Path, walls: list[str]) -> Row:
    ours = load_time(lambda: pf.load_level(path).grid(walls=walls))
    return Row(work, ours, PEER, load_time(lambda: pytiled_parser.parse_map(path)))


def run(quick: bool) -> Iterator[Row]:
    side, count = (256, 500) if quick else (1024, 5000)
    made = {
        "32x32 tiles, CSV": tile_map(32, "csv"),
        f"{side}x{side} tiles, CSV": tile_map(side, "csv"),
        f"{side}x{side} tiles, zlib": tile_map(side, "zlib"),
        f"{count} rectangles on 512x512": object_map(count),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "level.tmx")
        for work, text in made.items():
            path.write_text(text)
            yield replace(tiled_row(work, path, ["a"]), detail="zlib" in work)
    if not DATA.is_dir():
        return
    for name, walls in (("farm_new.tmx", ["Border", "Collisions"]), ("map_with_ladders.json", ["Platforms"])):
        yield tiled_row(name, next(DATA.rglob(name)), walls)
    project = next(DATA.rglob("Typical_TopDown_example.ldtk"))
    ours = load_time(lambda: pf.load_level(project).grid(walls="Collisions"))
    yield Row(project.name, ours, "json.loads alone", load_time(lambda: json.loads(project.read_bytes())))
    file = map_file("Aftershock")
    ours = load_time(lambda: pf.load_level(file).grid())
    yield Row(
        file.name, ours, "rows of text to NumPy", load_time(lambda: open_cells("Aftershock")), detail=True
    )
