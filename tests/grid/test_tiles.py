"""Tile maps and their live grids."""

import copy
import pickle

import numpy as np
import pytest

import pathfind as pf

GRASS, WATER, WALL, GATE, LEDGE, MUD = range(6)
WALKER = {GRASS: 1, WATER: pf.Tile(blocked=True, opaque=False), WALL: 0, GATE: pf.Tile(gate=True), MUD: 4}
SWIMMER = {WATER: 0.5}


def test_one_edit_reaches_every_grid():
    tiles = pf.TileMap([[GRASS, WATER, WATER, MUD]], cell_size=8)
    walker, swimmer = tiles.grid(WALKER), tiles.grid(SWIMMER, default=0, diagonal=False)
    assert (walker.costs.tolist(), swimmer.costs.tolist()) == ([[1, 0, 0, 4]], [[0, 0.5, 0.5, 0]])
    assert walker.line_of_sight((4, 4), (28, 4))
    tiles.set((1, 0), WALL)
    assert (str(walker), str(swimmer), walker.line_of_sight((4, 4), (28, 4))) == (".##4", "##,#", False)
    tiles.replace(WATER, GRASS)
    assert (str(walker), str(swimmer), tiles.get((2, 0))) == (".#.4", "####", GRASS)


def test_gates_open_singly_or_by_code():
    tiles = pf.TileMap([[GATE, GRASS, GATE, WALL]])
    grid = tiles.grid(WALKER)
    grid.set_cost((1, 0), 2)
    tiles.set_gate((0, 0))
    tiles.set_gate((3, 0))
    assert (str(grid), grid.is_opaque((0, 0)), tiles.gate_is_open((2, 0))) == (".2##", False, False)
    tiles.set_gates(GATE)
    assert str(grid) == ".2.#"
    tiles.set_gates(GATE, False)
    assert str(grid) == "#2##"


def test_the_layers_that_count_must_all_allow_a_step():
    tiles = pf.TileMap(
        {"roofs": [[WALL, -1, LEDGE, -1]], "ground": [[GRASS, WALL, MUD, WATER]]}, main="ground"
    )
    rules = {WALL: pf.Tile(blocked=True, layers="main"), LEDGE: pf.Tile(enter="E"), MUD: 4, WATER: 0.5}
    grid = tiles.grid(rules, default=pf.Tile())
    assert grid.costs.tolist() == [[1, 0, 4, 0.5]]
    tiles.set((1, 0), GRASS)
    assert (grid.connected((0, 0), (3, 0)), grid.connected((3, 0), (0, 0))) == (False, True)
    tiles.set((2, 0), -1, layer="roofs")
    assert grid.connected((0, 0), (3, 0))


def test_an_unknown_code_is_an_error_that_changes_nothing():
    tiles = pf.TileMap([[[GRASS]], [[GRASS]]])
    with pytest.raises(pf.InvalidValueError, match="code 0"):
        tiles.grid(SWIMMER)
    grid = tiles.grid(WALKER)
    with pytest.raises(pf.InvalidValueError, match="code 9"):
        tiles.set((0, 0), 9, layer=1)
    with pytest.raises(pf.OutOfBoundsError):
        tiles.set((-1, 0), WALL)
    assert (tiles.get((0, 0), layer=1), str(grid)) == (GRASS, ".")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copied_map_drives_its_copied_grids(clone):
    tiles = pf.TileMap([[GATE, GRASS]])
    grid = tiles.grid(WALKER)
    twin_grid, twin = clone((grid, tiles))
    twin.set_gate((0, 0))
    assert (str(twin_grid), str(grid)) == ("..", "#.")


def test_a_new_gate_starts_shut_and_a_new_floor_leaves_it_open():
    tiles = pf.TileMap([[[0, 0]], [[0, 2]]])
    grid = tiles.grid({0: pf.Tile(), 1: 5, 2: pf.Tile(gate=True)})
    tiles.set_gate((1, 0))
    tiles.set((1, 0), 1, layer=0)
    tiles.set((1, 0), 2, layer=1)
    assert not grid.is_blocked((1, 0))
    tiles.set((1, 0), 0, layer=1)
    tiles.set((1, 0), 2, layer=1)
    assert grid.is_blocked((1, 0))
    tiles.set_gates(2)
    tiles.replace(2, 0)
    tiles.replace(1, 2)
    assert grid.is_blocked((1, 0))


def test_gates_far_apart_open_together():
    codes = np.zeros((200, 300), int)
    codes[[0, 31, 32, 199], [0, 63, 64, 299]] = 2
    tiles = pf.TileMap(codes)
    grid = tiles.grid({0: 1, 2: pf.Tile(3, gate=True)})
    tiles.set_gates(2)
    assert (grid.costs == 1 + codes).all()
    tiles.set_gates(2, False)
    assert (grid.costs == (codes == 0)).all()


def test_a_call_that_changes_nothing_keeps_manual_edits():
    tiles = pf.TileMap([[0, 1, 1, 0]])
    grid = tiles.grid({0: 1, 1: pf.Tile(gate=True)})
    tiles.set_gate((1, 0))
    for x in range(4):
        grid.set_cost((x, 0), 5)
        grid.set_blocked((x, 0), False)
    tiles.set((0, 0), 0)
    tiles.replace(0, 0)
    tiles.set_gate((1, 0))
    tiles.set_gate((3, 0))  # no gate
    tiles.set_gates(0)
    assert str(grid) == "5555"
    tiles.set_gates(1)
    assert str(grid) == "55.5"


@pytest.mark.parametrize("make", [pf.Grid, pf.HexGrid, pf.TileMap, lambda rows: pf.TileMap([rows])])
def test_a_list_that_is_too_big_is_refused_unread(make):
    with pytest.raises(pf.InvalidValueError, match="12000x12000 grid is too big"):
        make([[0] * 12_000, *[None] * 11_999])


def test_a_text_that_is_too_big_is_refused_unread():
    with pytest.raises(pf.InvalidValueError, match="12000x12000 grid is too big"):
        pf.Grid.from_text(["." * 12_000, *[b"." * 12_000] * 11_999])
