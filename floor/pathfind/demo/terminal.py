"""The demo in a terminal: the map with some routes, then a chase with the time that its ticks take."""

from collections import Counter
from time import perf_counter

import numpy as np

from ..core._read import read_amount
from ..draw import as_text
from .dungeon import FRAME, HEIGHT, WIDTH, Dungeon

ROUTES = 3
REPORTS = 6


def run(*, seed: int, monsters: int = 200, seconds: float = 30.0) -> None:
    frames = max(round(read_amount(seconds, "seconds") / FRAME), 1)
    dungeon = Dungeon(seed, monsters)
    print(f"A {WIDTH}x{HEIGHT} dungeon: H hero, m monster, * route, = gate, # wall, 3 mud that costs 3\n")
    _show_routes(dungeon)
    _chase(dungeon, frames)
    print("\nPlay it: pathfind demo --window")


def _show_routes(dungeon: Dungeon) -> None:
    grid, hero = dungeon.grid, dungeon.grid.cell_at(dungeon.hero.position)
    lairs = [grid.cell_at(monster.position) for monster in dungeon.monsters]
    west = [lair for lair in lairs if grid.connected(lair, hero)]
    routes, lines = [], []
    for lair in [*west[:ROUTES], *[lair for lair in lairs if lair not in west][:1]]:
        began = perf_counter()
        route = grid.cell_path(lair, hero)
        took = (perf_counter() - began) * 1e6
        result = (
            f"{len(route)} cells, cost {route.cost:.4f}" if route else "unreachable while the gate is shut"
        )
        lines.append(f"Route from {lair} to the hero at {hero}: {result}, in {took:.1f} microseconds")
        routes.append(route)
    print(as_text(grid, routes, (dungeon.gate, "="), (dungeon.monsters, "m"), (dungeon.hero, "H")))
    print("", *lines, sep="\n")


def _chase(dungeon: Dungeon, frames: int) -> None:
    print(f"\n{len(dungeon.monsters)} monsters chase the hero and avoid each other, at 60 ticks a second.\n")
    print("    time  gate  chasing  at the hero  cut off  mean tick  slowest tick")
    times: list[float] = []
    reported = 0
    for frame in range(1, frames + 1):
        if not dungeon.gate_is_open and frame > frames / 3:
            dungeon.set_gate(True)
        dungeon.keep_hero_running()
        began = perf_counter()
        dungeon.world.tick(FRAME)
        times.append((perf_counter() - began) * 1e3)
        if frame * REPORTS // frames > reported * REPORTS // frames:
            states = Counter(monster.state.value for monster in dungeon.monsters)
            recent, reported = times[reported:], frame
            print(
                f"{dungeon.world.time:6.1f} s  {'open' if dungeon.gate_is_open else 'shut'}  "
                f"{states['moving']:7}  {states['arrived']:11}  {states['blocked']:7}  "
                f"{np.mean(recent):6.3f} ms  {max(recent):9.3f} ms"
            )
    print(
        f"\n{frames} ticks: mean {np.mean(times):.3f} ms, 99% within {np.percentile(times, 99):.3f} ms, "
        f"slowest {max(times):.3f} ms. A frame has {FRAME * 1e3:.1f} ms."
    )
