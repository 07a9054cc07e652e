"""The playable demo, in a pygame window."""

from math import ceil, dist
from time import perf_counter
from typing import Any

import numpy as np

from ..core import StateError
from ..core._read import read_amount
from ..core.errors import import_extra
from ..core.types import Cell, Point
from ..draw import Drawer
from ..mesh import NavMesh
from .dungeon import FRAME, HEIGHT, WIDTH, Dungeon

SCALE = 8
BAR = 44  # pixels under the map
OVERLAYS = ("none", "routes", "distance field", "navmesh", "field of view", "explored cells")
HELP = "Left mouse: lead hero    Right: build (Shift: dig)    G: gate    Tab, 1-6: overlay    Space: pause"


class Game:
    def __init__(self, pygame: Any, screen: Any, dungeon: Dungeon) -> None:
        self.pygame, self.screen, self.dungeon = pygame, screen, dungeon
        self.drawer, self.font = Drawer(screen, scale=SCALE), pygame.font.Font(None, 20)
        self.mesh = NavMesh(dungeon.grid, walls_only=True)
        self.overlay, self.tick_time = 0, 0.0
        self.running, self.paused = True, False
        self.led = False  # the hero runs about by itself until the player takes over
        self.pointer: Point = (WIDTH / 3, HEIGHT / 2)
        self.held: set[int] = set()

    def handle(self, event: Any) -> None:
        pygame = self.pygame
        if event.type == pygame.QUIT:
            self.running = False
        elif event.type == pygame.KEYDOWN:
            self._press(event.key)
        elif event.type == pygame.MOUSEBUTTONUP:
            self.held.discard(event.button)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            before, self.pointer = self.pointer, self.drawer.to_world(event.pos)
            if event.type == pygame.MOUSEBUTTONDOWN:
                self.held.add(event.button)
                before = self.pointer
            if pygame.BUTTON_LEFT in self.held:
                self.led = True
                self.dungeon.hero.navigate_to(self.pointer, partial=True)
            if pygame.BUTTON_RIGHT in self.held:
                self._build(before, self.pointer, not pygame.key.get_mods() & pygame.KMOD_SHIFT)

    def _press(self, key: int) -> None:
        pygame = self.pygame
        if key == pygame.K_ESCAPE:
            self.running = False
        elif key == pygame.K_g:
            self.dungeon.set_gate(not self.dungeon.gate_is_open)
        elif key == pygame.K_SPACE:
            self.paused = not self.paused
        elif key == pygame.K_TAB:
            self.overlay = (self.overlay + 1) % len(OVERLAYS)
        elif 0 <= key - pygame.K_1 < len(OVERLAYS):
            self.overlay = key - pygame.K_1

    def _build(self, start: Point, end: Point, wall: bool) -> None:
        """A quick drag skips cells, so the whole stroke is filled."""
        grid = self.dungeon.grid
        for cell in map(grid.cell_at, np.linspace(start, end, ceil(2 * dist(start, end)) + 1)):
            if grid.in_bounds(cell) and cell not in self.dungeon.gate:
                grid.set_blocked(cell, wall)

    def update(self, dt: float) -> None:
        if not self.paused:
            if not self.led:
                self.dungeon.keep_hero_running()
            began = perf_counter()
            self.dungeon.world.tick(dt)
            self.tick_time += (perf_counter() - began - self.tick_time) / 10

    def draw(self, fps: float) -> None:
        dungeon, drawer = self.dungeon, self.drawer
        drawer.grid(dungeon.grid)
        self._draw_overlay(dungeon.grid.cell_at(dungeon.hero.position))
        drawer.cells(dungeon.gate, color=(34, 160, 90, 120) if dungeon.gate_is_open else (240, 134, 28, 255))
        drawer.agents(dungeon.monsters, paths=False, labels=False)
        drawer.agents(dungeon.hero, color="purple", labels=False)
        drawer.label(np.subtract(dungeon.hero.position, (0, 0.6)), "hero", color="purple")
        status = (
            f"{len(dungeon.monsters)} monsters (blue: chasing, red: cut off, green: at the hero)    "
            f"tick {self.tick_time * 1e3:.2f} ms    {fps:.0f} frames/s    overlay: {OVERLAYS[self.overlay]}"
        )
        self.screen.fill((20, 22, 28), (0, HEIGHT * SCALE, WIDTH * SCALE, BAR))
        for row, line in enumerate((status, HELP)):
            self.screen.blit(self.font.render(line, True, "white"), (8, HEIGHT * SCALE + 5 + 19 * row))

    def _draw_overlay(self, hero: Cell) -> None:
        grid, drawer, overlay = self.dungeon.grid, self.drawer, OVERLAYS[self.overlay]
        goal = grid.cell_at(self.pointer)
        if overlay == "routes":
            for monster in self.dungeon.monsters[:40]:
                drawer.path(grid.path(monster.position, self.dungeon.hero.position), color="orange", width=1)
        elif overlay == "distance field":
            drawer.field(grid.distance_field([hero]))
        elif overlay == "navmesh":
            drawer.draw(self.mesh, self.mesh.path(self.dungeon.hero.position, self.pointer, partial=True))
        elif overlay == "field of view":
            drawer.cells(grid.field_of_view(hero, 30))
        elif overlay == "explored cells" and grid.in_bounds(goal):
            search = grid.start_search(hero, goal, partial=True)
            while not search.done:
                search.step(WIDTH * HEIGHT)
            drawer.search(search)


def run(*, seed: int, monsters: int = 1000, seconds: float | None = None) -> None:
    end = np.inf if seconds is None else read_amount(seconds, "seconds")
    dungeon = Dungeon(seed, monsters)
    pygame = import_extra("pygame", "pygame-ce", "The demo's window")
    try:
        pygame.display.init()
        pygame.font.init()
        screen = pygame.display.set_mode(
            (WIDTH * SCALE, HEIGHT * SCALE + BAR), pygame.SCALED | pygame.RESIZABLE
        )
        pygame.display.set_caption("pathfind demo")
    except pygame.error as error:
        raise StateError(f"Cannot open a window ({error}). Leave out --window.") from None
    if seconds is None and pygame.display.get_driver() in ("dummy", "offscreen"):
        raise StateError("There is no screen to open a window on. Leave out --window, or give --seconds.")
    game, clock = Game(pygame, screen, dungeon), pygame.time.Clock()
    while game.running and dungeon.world.time < end:
        for event in pygame.event.get():
            game.handle(event)
        game.update(min(clock.tick(1 / FRAME) / 1000, 3 * FRAME))
        game.draw(clock.get_fps())
        pygame.display.flip()
    pygame.quit()
