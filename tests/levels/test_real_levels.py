"""Levels saved by the editors themselves, against other readers and known figures."""

import json
from pathlib import Path

import numpy as np
import pytest
from real_data import DATA, needs_data

import pathfind as pf

pytestmark = needs_data
LEVELS = DATA / "levels"
TILED = sorted(
    path
    for path in LEVELS.rglob("*")
    if path.suffix == ".tmx" or (path.suffix == ".json" and "layers" in json.loads(path.read_bytes()))
)


def find(name):
    return next(LEVELS.rglob(name))


def blocked(grid):
    return np.array([[grid.is_blocked((x, y)) for x in range(grid.width)] for y in range(grid.height)])


def leaves(layers):
    for layer in layers:
        yield from leaves(layer.layers) if hasattr(layer, "layers") else [layer]


@pytest.mark.parametrize("path", TILED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_against_pytiled_parser(path):
    pytiled = pytest.importorskip("pytiled_parser")
    if "zstd" in path.parent.name:
        pytest.importorskip("zstandard")
    level = pf.load_level(path)
    assert blocked(level.grid(walls=level.layers)).any()
    try:
        theirs = pytiled.parse_map(Path(path))
    except (KeyError, ValueError, TypeError, AttributeError):
        pytest.skip("pytiled-parser cannot read this map")
    for layer in leaves(theirs.layers):
        if isinstance(layer, pytiled.TileLayer):
            blocks = [(each.coordinates, each.data) for each in layer.chunks or ()] or [((0, 0), layer.data)]
            expected = {
                (left + x, top + y): tile & 0x0FFFFFFF
                for (left, top), rows in blocks
                for y, row in enumerate(rows)
                for x, tile in enumerate(row)
                if tile
            }
            ids, grid = level.tiles(layer.name), level.grid(walls=layer.name)
            assert np.count_nonzero(ids) == len(expected)
            assert {tile: ids[grid.cell_at(level.tile_center(tile))[::-1]] for tile in expected} == expected
        elif isinstance(layer, pytiled.ObjectLayer):
            for ours, other in zip(level.objects(layer.name), layer.tiled_objects, strict=True):
                assert (ours.id, ours.name) == (other.id, other.name)
                assert ours.anchor == pytest.approx(np.add(other.coordinates, layer.offset))
                assert ours.properties.keys() >= (other.properties or {}).keys()


@pytest.mark.parametrize("name", ["map.tmx", "map.json"])
def test_the_property_marks_exactly_the_wall_layer(name):
    level = pf.load_level(next(LEVELS.glob(f"navmesh/**/{name}")))
    walls = blocked(level.grid(walls="walls"))
    assert walls.sum() == 120
    assert (blocked(level.grid(wall_property="collides")) == walls).all()
    assert len(level.objects("navmesh")) == 27


def test_known_count_in_a_layer_compressed_with_zstandard():
    pytest.importorskip("zstandard")
    assert np.count_nonzero(pf.load_level(find("b64_zstd") / "map.tmx").tiles("Tile Layer 1")) == 48


def test_known_counts():
    assert np.count_nonzero(pf.load_level(find("hexagonal-mini.tmx")).tiles("Ground")) == 400
    assert np.count_nonzero(pf.load_level(find("test_hexagonal_tile*")).tiles("Tile Layer 1")) == 14
    assert np.count_nonzero(pf.load_level(find("infinite-target-map") / "map.tmx").tiles("set")) == 24
    assert pf.load_level(find("isometric_staggered*")).size == (25, 50)
    sandbox = pf.load_level(find("sandbox.tmx"))
    assert [each.properties.get("bodyType") for each in sandbox.objects()].count("static") == 18
    assert sandbox.object("hero").bounds[2:] == (128, 160)


@pytest.mark.parametrize(
    ("name", "layer", "counts"),
    [
        ("Typical_TopDown_example", "Collisions", [200, 90, 73]),
        ("SeparateLevelFiles", "IntGrid", [18, 20, 13]),
        ("Test_file_for_API_showing_all_features", "IntGrid_with_rules", [36, 132, 32, 21]),
        ("multiWorldsTest", "IntGrid", [14, 15, 10, 14, 14, 178, 186, 148, 9, 15, 23, 22, 16]),
    ],
)
def test_ldtk_walls(name, layer, counts):
    path = find(f"{name}.ldtk")
    levels = [pf.load_level(path, level=each) for each in pf.load_level(path).level_names]
    assert [blocked(level.grid(walls=layer)).sum() for level in levels] == counts


@pytest.mark.parametrize("path", sorted(DATA.glob("movingai/*/*.map")), ids=lambda path: path.stem)
def test_moving_ai_maps_give_their_published_lengths(path):
    grid = pf.load_level(path).grid()
    queries = Path(f"{path}.scen").read_text().strip().splitlines()[1:]
    for query in queries[:: len(queries) // 3]:
        *cells, length = map(float, query.split()[4:])
        assert grid.cell_path(cells[:2], cells[2:]).cost == pytest.approx(length, abs=0.011)
