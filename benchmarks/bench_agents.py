"""Whole ticks of chasers, beside a plain Python loop."""

from collections.abc import Iterator
from math import hypot

import numpy as np
from scipy.ndimage import label

import pathfind as pf

from .harness import Row, details, open_cells, timed

FRAME = 1 / 120


class Monster:
    def __init__(self, x: float, y: float) -> None:
        self.x, self.y, self.speed = x, y, 4.0


def move_through_walls(monsters: list[Monster], hero_x: float, hero_y: float, dt: float) -> None:
    for monster in monsters:
        dx, dy = hero_x - monster.x, hero_y - monster.y
        distance = hypot(dx, dy)
        if distance > 1:
            step = monster.speed * dt / distance
            monster.x += dx * step
            monster.y += dy * step


def open_places(is_open: np.ndarray, count: int) -> list[list[float]]:
    """Centres of random cells in the map's largest region."""
    regions = label(is_open)[0]
    cells = np.argwhere(regions == np.bincount(regions[is_open]).argmax())[:, ::-1]
    return (np.random.default_rng(1).choice(cells, count) + 0.5).tolist()


def tick_times(world: pf.World, ticks: int) -> np.ndarray:
    return np.array([timed(lambda: world.tick(FRAME)) for _ in range(ticks)])


def chase_rows(name: str, is_open: np.ndarray, count: int, ticks: int, targets: bool) -> Iterator[Row]:
    """Every tick counts, from the one in which the orders are given."""
    places = open_places(is_open, count + 10)
    world = pf.World(pf.Grid(is_open))
    hero = world.add_agent(places[0], speed=8, radius=0.4)
    hero.follow(places[:10], loop=True)
    for place in places[10:]:
        world.add_agent(place, speed=4, radius=0.4).chase(hero, stop_distance=1)
    times = tick_times(world, ticks)
    monsters = [Monster(*place) for place in places[10:]]
    loop = timed(lambda: move_through_walls(monsters, *hero.position, FRAME), repeats=20)
    work = f"{count:,} chasers of one hero on {name}"
    stars = "**" * (targets and name == "Aftershock")
    yield Row(f"{stars}{work}, mean tick{stars}", times.mean(), "Python loop", loop, 3 if targets else None)
    yield Row(
        f"{work}, 99th percentile",
        np.percentile(times, 99),
        "Python loop",
        loop,
        0.5 if targets else None,
        detail=True,
    )
    yield Row(f"{work}, worst tick", times.max(), "Python loop", loop)


def own_target_rows(name: str, ticks: int) -> Iterator[Row]:
    """2,000 chasers that share nothing, each after a wanderer of its own. Orders are timed too."""
    is_open = open_cells(name)
    places = np.array(open_places(is_open, 4000))
    for fresh in (False, True):
        world = pf.World(pf.Grid(is_open))
        agents = [world.add_agent(place, speed=4, radius=0.4) for place in places[:2000]]
        prey = [world.add_agent(place, speed=2, radius=0.4) for place in places[2000:]]
        pairs = list(zip(agents, prey, strict=True))
        for agent, target in pairs:
            target.wander(distance=8)
            agent.chase(target.position if fresh else target)

        def frame(world: pf.World = world, pairs: list[tuple[pf.Agent, pf.Agent]] = pairs * fresh) -> None:
            for agent, target in pairs:
                agent.chase(target.position)
            world.tick(FRAME)

        times = np.array([timed(frame) for _ in range(ticks)])
        work = "2,000 chase a new point in each frame" if fresh else "2,000 chase a wanderer each"
        yield Row(f"{work}, mean frame", times.mean())
        yield Row(f"{work}, worst frame", times.max())


def order_rows(name: str) -> Iterator[Row]:
    is_open = open_cells(name)
    places = open_places(is_open, 2000)
    world = pf.World(pf.Grid(is_open))
    pairs = [(world.add_agent(places[i], speed=4, radius=0.4), tuple(places[-1 - i])) for i in range(1000)]

    def give_orders() -> None:
        for agent, goal in pairs:
            agent.navigate_to(goal)

    yield Row("navigate_to, a new order", timed(give_orders, 1000))
    yield Row("navigate_to, the same order again", timed(give_orders, 1000), detail=True)
    yield Row(f"1,000 orders in one frame on {name}, worst tick", tick_times(world, 200).max())


def machine_row() -> Row:
    chart = pf.Chart(pf.State("wait", duration=1000, then="done", on={"poke": "done"}), pf.State("done"))
    world = pf.World()
    for _ in range(10_000):
        world.add_machine(chart.start(None))
    return Row("10,000 waiting machines, tick", tick_times(world, 1000).mean(), detail=True)


def run(quick: bool) -> Iterator[Row]:
    ticks = 600 if quick else 3600
    yield from chase_rows("Aftershock", open_cells("Aftershock"), 5000, ticks, targets=True)
    for name in () if quick else ("AR0011SR", "gardenofwar"):
        yield from details(chase_rows(name, open_cells(name), 5000, ticks, targets=True))
    yield from chase_rows(
        "120x90 of den520d", open_cells("den520d")[60:150, 60:180], 20, ticks, targets=False
    )
    yield from own_target_rows("Aftershock", 300)
    yield from order_rows("Aftershock")
    yield machine_row()
