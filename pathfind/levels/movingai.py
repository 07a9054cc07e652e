"""Reads the text maps of the Moving AI benchmarks."""

from pathlib import Path

import numpy as np

from ..grid.storage.costs import check_size
from ._numbers import whole
from .model import Contents, Options, TileKind, TileLayer
from .projection import Projection

_TERRAIN = {
    ".": "ground",
    "G": "ground",
    "@": "out_of_bounds",
    "O": "out_of_bounds",
    "T": "trees",
    "S": "swamp",
    "W": "water",
}
_LETTERS = "".join(_TERRAIN).encode()
_HEADER_LINES = 4


def read_movingai(data: bytes, path: Path, options: Options) -> Contents:
    """A map with one layer, whose tile ids are the character codes."""
    stripped = map(bytes.strip, data.removeprefix(b"\xef\xbb\xbf").upper().splitlines())
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line]
    header = {key: rest for key, *rest in (line.split(None, 1) for _, line in lines[:_HEADER_LINES])}
    if set(header) != {b"TYPE", b"HEIGHT", b"WIDTH", b"MAP"}:
        raise ValueError(
            "this is not a Tiled map, an LDtk project or a Moving AI map (UTF-8 text that starts with the "
            "lines 'type octile', 'height N', 'width N' and 'map')."
        )
    width, height = (
        whole(b"".join(header[key.upper().encode()]).decode(), key, 1) for key in ("width", "height")
    )
    check_size(width, height)
    rows = lines[_HEADER_LINES:]
    for number, row in rows:
        if strange := row.translate(None, _LETTERS):
            letter = strange.decode(errors="replace")[0]
            raise ValueError(f"line {number} has {letter!r}, and a map is made of {' '.join(_TERRAIN)}")
        if len(row) != width:
            raise ValueError(f"line {number} has {len(row)} cells, and the header says {width}.")
    if len(rows) != height:
        raise ValueError(f"the map has {len(rows)} rows, and the header says {height}.")
    terrain = TileLayer(
        name="terrain",
        ids=np.frombuffer(b"".join(row for _, row in rows), np.uint8).reshape(height, width),
        kinds={ord(letter): TileKind((name,), {}) for letter, name in _TERRAIN.items()},
    )
    projection = Projection("orthogonal", (width, height), (1, 1), options.y_up)
    projection.magnify(options.scale)
    return Contents(
        name=path.stem,
        projection=projection,
        extent=(0, 0, width, height),
        layers=[terrain],
        # The published path lengths keep to the ground.
        default_walls=tuple(name for name in _TERRAIN.values() if name != "ground"),
    )
