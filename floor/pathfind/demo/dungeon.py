"""The demo's dungeon, with its hero, its monsters and a gate between its two halves."""

from itertools import product
from random import Random

import numpy as np

from ..agents import World
from ..core._read import read_whole
from ..core.types import Cell
from ..grid import Grid

COLUMNS, ROWS = 6, 5  # of rooms
PLOT_WIDTH, PLOT_HEIGHT = 20, 18
WIDTH, HEIGHT = COLUMNS * PLOT_WIDTH, ROWS * PLOT_HEIGHT
MUD = 3.0
MOST_MONSTERS = 3000  # each starts in a cell of its own
FRAME = 1 / 60


class Dungeon:
    """One world unit is one cell. The gate starts shut, with the hero west of it."""

    def __init__(self, seed: int, monsters: int) -> None:
        monsters = read_whole(monsters, "The number of monsters", 0, MOST_MONSTERS)
        self.random = Random(seed)
        self.rooms: list[Cell] = []
        self.grid = Grid(self._dig())
        self.gate = [(WIDTH // 2, y) for y in range(HEIGHT) if not self.grid.is_blocked((WIDTH // 2, y))]
        self.set_gate(False)

        self.world = World(self.grid, seed=seed)
        self.hero = self.world.add_agent(self.grid.cell_center(self.rooms[0]), speed=14, radius=0.45)
        lairs = [(x + 0.5, y + 0.5) for y, x in np.argwhere(self.grid.costs).tolist() if x + y > 40]
        self.monsters = [
            self.world.add_agent(lair, speed=self.random.uniform(4, 7), radius=0.35, avoid=True)
            for lair in self.random.sample(lairs, monsters)
        ]
        for monster in self.monsters:
            monster.chase(self.hero, stop_distance=1.5)

    def set_gate(self, is_open: bool) -> None:
        self.gate_is_open = is_open
        for cell in self.gate:
            self.grid.set_blocked(cell, not is_open)

    def keep_hero_running(self) -> None:
        if self.hero.state != "moving":
            self.hero.navigate_to(self.grid.cell_center(self.random.choice(self.rooms)))

    def _dig(self) -> np.ndarray:
        """A room in each plot, with a pillar and often mud, and corridors that join them all."""
        costs, between = np.zeros((HEIGHT, WIDTH)), self.random.randint
        for row, column in product(range(ROWS), range(COLUMNS)):
            x, y = column * PLOT_WIDTH + between(8, 11), row * PLOT_HEIGHT + between(8, 9)
            self.rooms.append((x, y))
            costs[y - between(4, 7) : y + between(5, 8), x - between(5, 7) : x + between(5, 8)] = 1
            left, top = x + between(-4, 0), y + between(-3, 0)
            costs[top : top + 4, left : left + 5] = self.random.choice([MUD, MUD, 1])
            left, top = x + self.random.choice([-3, 2]), y + self.random.choice([-2, 1])
            costs[top : top + 2, left : left + 2] = 0
        for index, (x, y) in enumerate(self.rooms):
            row, column = divmod(index, COLUMNS)
            # Rows and the two middle columns are always joined, so each half is whole.
            inner = column in (COLUMNS // 2 - 1, COLUMNS // 2)
            crosses_gate = column == COLUMNS // 2 - 1
            if column < COLUMNS - 1 and (not crosses_gate or row % 2):
                corridor = costs[y - 1 : y + 2, x + 5 : self.rooms[index + 1][0] - 4]
                corridor[corridor == 0] = 1
            if row < ROWS - 1 and (inner or self.random.random() < 0.55):
                corridor = costs[y + 4 : self.rooms[index + COLUMNS][1] - 3, x - 1 : x + 2]
                corridor[corridor == 0] = 1
        return costs
