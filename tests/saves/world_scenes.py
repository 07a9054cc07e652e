"""Worlds in mid-play, made with only what 0.1.0 had.

Running this with that release wrote `format-1/world-*.pickle.z`. Each holds a world's pickle, and what the
world then looked like from outside. Never write them again with a later release.
"""

import pickle
import zlib
from pathlib import Path
from types import SimpleNamespace

import pathfind as pf

FOLDER = Path(__file__).with_name("format-1")
HOUSE = """
..........#.........
..........#.........
..........#.....###.
..........#.....#.#.
..........#.....###.
....................
....................
....................
"""


class Village(pf.World):
    def well(self):
        return 18.5, 6.5


def note(event):
    event.agent.log.append((event.name, event.reason))


def note_end(move):
    move.log.append(move.result)


def gate():
    return 12.5, 0.5


def never(walker, path):
    return False


def go_home(agent):
    agent.navigate_to(agent.home)


def add(world, name, position, **options):
    agent = world.add_agent(position, **{"speed": 3, "radius": 0.3} | options)
    agent.name, agent.log = name, []
    for event in ("arrive", "blocked", "link"):
        agent.on(event, note)
    return agent


def orders(as_mesh=False):
    """Every order, under way or ended, with every kind of target."""
    grid = pf.Grid.from_text(HOUSE)
    world = Village(pf.NavMesh(grid) if as_mesh else grid, seed=-5, node_budget=60)
    world.day, world.crate, grid.world = 3, SimpleNamespace(pos=(15.5, 0.5)), world
    hero = add(world, "hero", (0.5, 0.5), avoid=[], group="player")
    hero.follow([(3.5, 0.5), (3.5, 6.5), (13.5, 1.5)], speed=5, on_arrive=note)
    vars(hero).update(size="large", mass="heavy", order=66, direction="up", paused="no")  # now names of ours
    for index in range(9):
        add(world, f"pack {index}", (0.5 + index, 7.5)).chase(hero, stop_distance=1)
    add(world, "guard", (8.5, 0.5), avoid=["player", 7], group=7, acceleration=30).navigate_to(gate)
    add(world, "porter", (7.5, 2.5), avoid=True).navigate_to(world.crate, repath_every=2, on_arrive=note)
    add(world, "maid", (6.5, 3.5)).navigate_to(world.well, smooth=False, waypoint_radius=0.2)
    add(world, "bird", (0.5, 3.5)).navigate_to((17.5, 3.5), nav=pf.Grid.empty(20, 8), max_nodes=999)
    add(world, "thief", (14.5, 6.5)).navigate_to((17.5, 3.5), on_blocked=note)
    add(world, "dog", (15.4, 3.5)).chase((17.5, 3.5))
    add(world, "cat", (1.5, 1.5)).chase((1.5, 2.0), repath_every=None)
    add(world, "page", (5.5, 5.5)).navigate_to((5.5, 6.0))
    add(world, "deer", (4.5, 4.5)).flee((2.5, 4.5), distance=6)
    add(world, "hare", (19.5, 0.5)).flee(hero, distance=1)
    add(world, "hen", (13.5, 6.5)).wander(distance=1, pause=(0.1, 0.2), speed=1)
    add(world, "cart", (11.5, 7.5)).drive((1, 0))
    add(world, "sentry", (11.5, 3.5)).follow([(11.5, 3.5), (14.5, 3.5)], loop=True)
    add(world, "statue", (9.5, 1.5), speed=0)
    cook = add(world, "cook", (2.5, 5.5))
    cook.home = 12.5, 4.5
    cook.brain = pf.Chart(
        pf.State("nap", enter=pf.Agent.stop, duration=2, then="walk"),
        pf.State("walk", enter=go_home, on={"arrive": "home"}),
        pf.State("home"),
    )
    add(world, "monk", (0.5, 5.5)).brain = pf.Stack(pf.Chart(pf.State("pray")).start())
    world.ghost = add(world, "ghost", (1.5, 6.5), avoid=True, group="ghosts")
    add(world, "mourner", (19.5, 7.5), speed=0.1).chase(world.ghost)
    world.bell = world.add_machine(pf.Chart(pf.State("a", duration=3, then="b"), pf.State("b")).start())
    for _ in range(24):
        world.tick(1 / 30)
    world.remove(world.ghost)
    return world


def walkers(kind=pf.Grid):
    """Every kind of move, in mid-step."""
    grid = kind.from_text(HOUSE, cell_size=16)
    grid.add_link((0, 7), (19, 7))
    world = pf.World(grid)
    world.triggers.add((5, 5))

    def walker(name, cell, speed=4):
        made = world.add_walker(cell, speed=speed, reserve=True)
        made.name, made.log = name, []
        for event in ("arrive", "blocked", "link", "touch"):
            made.on(event, note)
        return made

    hero = walker("hero", (0, 0))
    hero.walk_to((12, 0), on_done=note_end).push("E", pf.Face("N"), pf.Teleport((15, 0))).on_done(note_end)
    walker("pet", (0, 2)).walk_to(hero)
    walker("knight", (2, 6)).follow([(3, 6), (4, 6), (5, 6), (6, 6), (7, 6), (8, 6)])
    walker("mage", (6, 7), speed=2).walk_to((18, 7))
    walker("mason", (5, 1), speed=2).walk_to((10, 1))
    walker("rogue", (12, 6), speed=0).walk_to((14, 6))
    walker("lost", (14, 3)).walk_to((17, 3))
    walker("monk", (19, 0)).brain = pf.Chart(pf.State("pray", enter=pf.Walker.stop))
    tired = walker("tired", (11, 4), speed=1).walk("E", "E", "E")
    world.gone = walker("gone", (19, 5))
    world.tick(0.6)
    tired.stop()
    world.remove(world.gone)
    walker("witch", (11, 5)).teleport_to((15, 5), policy=never)
    world.old_move = world.walkers[1].move
    for each in world.walkers:
        if each.move:
            each.move.log = []
    return world


def save_now(event):
    world = event.agent.world
    world.saved = pickle.dumps(world, 4), describe(world)


def mid_event():
    """Saved by a handler, with other handlers and a brain still to be told."""
    world = pf.World()
    for name in ("first", "second"):
        add(world, name, (0, 0)).navigate_to((1, 0))
    world.agents[0].on("arrive", save_now)
    world.agents[1].brain = pf.Chart(pf.State("out", on={"arrive": "in"}), pf.State("in"))
    world.tick(1)
    return world.saved


def describe(world):
    """All that a game can read of a world, as plain data."""

    def target(member):
        return member.target if type(member.target) is tuple else type(member.target).__name__

    def common(member):
        names = "name", "position", "facing", "speed", "log"
        brain = member.brain and member.brain.state
        return [*(getattr(member, name) for name in names), str(member.state), target(member), brain]

    def move(move):
        return move and (move.result, move.reason and str(move.reason))

    agents = [[*common(each), each.velocity, each.radius] for each in world.agents]
    walkers = [[*common(each), each.cell, each.next_cell, move(each.move)] for each in world.walkers]
    return repr((world.time, sorted(world.triggers), agents, walkers))


def saves():
    on_mesh, hexagons = orders(as_mesh=True), walkers(pf.HexGrid)
    roots = {  # a save may begin at any object that leads to the world
        "orders": (world := orders(), world, 5),
        "orders-by-grid": (world, world.nav, 4),
        "orders-on-mesh-by-agent": (on_mesh, on_mesh.agents[3], 2),
        "orders-by-mesh-grid": (on_mesh, on_mesh.nav.grid, 4),
        "walkers": (world := walkers(), world, 3),
        "walkers-by-move": (world, (world.old_move, world), 4),
        "walkers-on-hexagons-by-walker": (hexagons, hexagons.walkers[1], 4),
    }
    made = {
        name: (pickle.dumps(root, protocol), describe(world))
        for name, (world, root, protocol) in roots.items()
    }
    return made | {"mid-event": mid_event()}


def write():
    assert pf.__version__ == "0.1.0"
    for name, saved in saves().items():
        with open(FOLDER / f"world-{name}.pickle.z", "xb") as file:
            file.write(zlib.compress(pickle.dumps(saved, 4), 9))
