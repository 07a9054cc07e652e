"""One small object of every public kind, and a right argument for every public parameter."""

import inspect
from functools import cached_property
from pathlib import Path

import networkx as nx
import numpy as np

import pathfind as pf

LEVEL_FILE = Path(__file__).parents[2] / "examples" / "meadow.tmx"
LEVEL = pf.load_level(LEVEL_FILE)
ROOM = np.ones((7, 9))
ROOM[1:5, 4] = 0
STEP = [[1, 1], [1, 1], [1, 0], [0, 0]]
SQUARE = [(0, 0), (9, 0), (9, 7), (0, 7)]
BODY = {"size": (0.7, 0.9), "run_speed": 5, "jump_speed": 15, "gravity": 40}
CHART = pf.Chart(
    pf.State("idle", duration=1, then="busy", on={"poke": "busy"}, tags="slow"),
    pf.State("busy", on={"poke": "idle"}),
)


def ignore(*arguments):
    return False


class Scene:
    """Each attribute is named after its class, and is made on first use."""

    Grid = cached_property(lambda self: pf.Grid(ROOM))
    HexGrid = cached_property(lambda self: pf.HexGrid(ROOM))
    TileMap = cached_property(lambda self: pf.TileMap(ROOM.astype(int)))
    NavMesh = cached_property(lambda self: pf.NavMesh(self.Grid))
    Platformer = cached_property(lambda self: pf.Platformer(self.Grid, **BODY))
    Graph = cached_property(lambda self: pf.Graph(SQUARE, [(0, 1), (1, 2), (2, 3)]))
    NodePath = cached_property(lambda self: self.Graph.node_path(0, 2))
    NodeSearch = cached_property(lambda self: self.Graph.start_search(0, 2))
    NodeField = cached_property(lambda self: self.Graph.distance_field(2))
    AtlasLink = cached_property(lambda self: self.Atlas.links[0])
    PlatformMove = cached_property(lambda self: pf.Platformer(pf.Grid(STEP), **BODY).flights[0])
    Path = cached_property(lambda self: self.Grid.cell_path((0, 0), (8, 2)))
    PathSearch = cached_property(lambda self: self.Grid.start_search((0, 0), (8, 2)))
    DistanceField = cached_property(lambda self: self.Grid.distance_field((8, 2)))
    FieldOfView = cached_property(lambda self: self.Grid.field_of_view((1, 1)))
    Link = cached_property(lambda self: self.Grid.add_link((0, 6), (8, 6)))
    Area = cached_property(lambda self: self.NavMesh.add_area((6, 5, 1, 1), 2))
    MeshLink = cached_property(lambda self: self.NavMesh.add_link((0, 6), (8, 6)))
    MeshObstacle = cached_property(
        lambda self: pf.NavMesh.from_polygons((0, 0, 9, 7)).add_obstacle((6, 5, 1, 1))
    )
    Obstacle = cached_property(lambda self: self.Grid.add_obstacle((6, 5, 1, 1)))
    Chart = CHART
    Machine = cached_property(lambda self: CHART.start())
    Stack = cached_property(lambda self: pf.Stack(CHART.start()))
    Scheduler = cached_property(lambda self: pf.Scheduler())
    Turn = cached_property(lambda self: pf.Turn())
    Agent = cached_property(lambda self: self.World.agents[0])
    Walker = cached_property(lambda self: self.World.walkers[0])
    Move = cached_property(lambda self: self.Walker.move)
    Order = cached_property(lambda self: self.Agent.order)
    March = cached_property(lambda self: self.World.move_together(self.World.agents, (6.5, 2.5), "line"))
    Level = LEVEL

    @cached_property
    def World(self):
        world = pf.World(self.Grid)
        world.add_agent((1.5, 1.5), speed=3, radius=0.3, avoid=True).navigate_to((7.5, 2.5))
        world.add_agent((2.5, 1.5), speed=2, radius=0.3, avoid=True).chase(world.agents[0])
        world.add_walker((0, 5), speed=9).walk_to((8, 5))
        return world

    @cached_property
    def Atlas(self):
        atlas = pf.Atlas({"roads": self.Graph})
        atlas.add_map("west", self.Grid, at=(0, 0))
        atlas.add_map("east", pf.Grid(ROOM), at=(9, 0))
        atlas.add_link(("east", (1, 1)), ("roads", (9, 7)))
        return atlas

    def made(self, kind):
        return [each for each in vars(self).values() if isinstance(each, kind)]

    def fingerprint(self):
        """What a refused call must leave as it was."""
        return (
            [(grid.version, grid.costs.tobytes(), grid.links) for grid in self.made(pf.Grid | pf.HexGrid)],
            [(graph.version, graph.nodes, graph.edges) for graph in self.made(pf.Graph)],
            [(atlas.version, list(atlas), atlas.links) for atlas in self.made(pf.Atlas)],
            [each.version for each in self.made(pf.Platformer)],
            [tiles.layers[0].tobytes() for tiles in self.made(pf.TileMap)],
            [each.shape for each in self.made(pf.Obstacle)],
            [each.save() for each in self.made(pf.Machine)],
            [len(each) for each in self.made(pf.Stack)],
            [
                (world.time, [(each.position, each.state, each.speed, each.target) for each in members])
                for world in self.made(pf.World)
                for members in (world.agents, world.walkers)
            ],
        )

    def arguments(self, name):
        """Right values for the required parameters of the callable with this dotted name."""
        cell, other = (1, 1), (7, 2)
        cells = ("cell", "start", "a", "point", "position", "center", "offset", "tile")
        common = {
            **dict.fromkeys(cells, cell),
            **dict.fromkeys(("goal", "end", "b", "target", "threat", "goal_cells"), other),
            **dict.fromkeys(("starts", "goals", "ends", "points"), (cell, other, cell)),
            "cells": [(0, 5), (1, 5)],
            "velocity": (1, 0),
            **dict.fromkeys(("cost", "max_cost", "radius", "speed", "distance", "factor", "duration"), 2),
            **dict.fromkeys(("width", "height", "dx", "dy", "code", "old", "new"), 1),
            **dict.fromkeys(("costs", "mask"), ROOM),
            **dict.fromkeys(("is_blocked", "listener", "handler", "callback"), ignore),
            **dict.fromkeys(("cell_rect", "shape"), (2, 5, 1, 1)),
            "dt": 0.1,
            "rng": np.random.default_rng(0),
            "thing": (2, 5, 1, 1),
            "text": "..\n.#",
            "objects": [(2, 5, 1, 1)],
            "layers": ROOM.astype(int),
            "rules": {0: 0, 1: 1},
            "outline": SQUARE,
            "polygons": [SQUARE],
            "rects": [(0, 0, 1, 1), (1, 0, 1, 1)],
            "portals": [((4, 0), (4, 1))],
            "name": "busy",
            "tag": "slow",
            "mark": "ladders",
            "event": "poke" if name.startswith(("Machine", "Stack")) else "arrive",
            "moves": ["idle"],
            "direction": "N",
            "sprite": None,
            "chart": CHART,
            "path": LEVEL_FILE,
            "layer": LEVEL.layers[0],
            "states": pf.State("other"),
            "steps": "N",
            "data": 1,
        }
        if name.startswith(("Graph", "Node")) and name not in ("Graph.path", "Graph.paths"):
            common |= {"node": 1, "start": 0, "end": 1, "goal": 2, "starts": [0, 1], "goals": [2, 3]}
        if name.startswith("Atlas"):
            common |= {"name": "east", "start": ("west", cell)}
            common |= dict.fromkeys(("place", "goal", "end"), ("roads", other))
        late = {
            "nav": lambda: pf.Grid(ROOM),
            "link": lambda: self.AtlasLink,
            "graph": lambda: nx.path_graph(3),
            "grid": lambda: self.Grid,
            "saved": lambda: CHART.start().save(),
            "member": lambda: self.Agent,
            "agents": lambda: self.World.agents,
            "machine": CHART.start,
            "machines": CHART.start,
        }
        special = {
            "heuristic_value": {"name": "octile"},
            "Grid.plan_together": {"starts": (cell, other), "goals": (other, cell)},
            "HexGrid.plan_together": {"starts": (cell, other), "goals": (other, cell)},
            "Level.grid": {"walls": LEVEL.layers[-2]},
            "Level.mesh": {"walls": LEVEL.layers[-2]},
            "Level.platformer": {"walls": LEVEL.layers[-2], **BODY, "size": (9, 9)},
            "Platformer": BODY,
            "Graph": {"points": SQUARE, "edges": [(0, 1), (1, 2)]},
            "Graph.add_node": {"node": "new", "point": cell},
            "Atlas.add_map": {"name": "south", "at": (0, 7)},
            "World.add_agent": {"speed": 2},
            "Level.object": {"name": LEVEL.objects()[0].name},
        }.get(name, {})
        needed = [each for each in parameters(self.find(name)) if each.default is each.empty]
        return {
            each.name: late[each.name]() if each.name in late else (common | special)[each.name]
            for each in needed
        } | special

    def find(self, name):
        owner, _, member = name.rpartition(".")
        return getattr(getattr(self, owner) if owner else pf, member)


def parameters(function):
    """The parameters that have names, from the `__init__` of a compiled class too."""
    if function is pf.Path:
        return parameters(
            lambda points=(), status=0, cost=0, length=0, expanded=0, jumps=0, of_cells=False: None
        )
    if function is pf.NavMesh:
        return parameters(lambda grid, *, radius=0, walls_only=False: None)
    return [each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD]


def call(function, arguments):
    """Call with arguments by name, of which one may be for `*name`."""
    given, positional = dict(arguments), []
    for each in parameters(function):
        if each.kind != each.KEYWORD_ONLY and each.name in given and (each.default is each.empty):
            positional.append(given.pop(each.name))
    return function(*positional, **given)


def members(kind):
    return {name: inspect.getattr_static(kind, name) for name in dir(kind) if not name.startswith("_")}


AS_BUILT_IN = {"count", "index", "isdisjoint"}  # these behave as a list's and a set's do
KINDS = [name for name in vars(Scene) if name in pf.__all__]
METHODS = [
    f"{kind}.{name}"
    for kind in KINDS
    for name in members(getattr(pf, kind))
    if callable(getattr(getattr(pf, kind), name)) and name not in AS_BUILT_IN
]
# Records that only the library makes, enums, errors, and drawing, which is tested on canvases.
NOT_CALLED = {
    "Agent",
    "Walker",
    "Move",
    "March",
    "Order",
    "Link",
    "Area",
    "MeshLink",
    "MeshObstacle",
    "Obstacle",
    "Level",
    "PathSearch",
    "DistanceField",
    "FieldOfView",
}
NOT_CALLED |= {"Hit", "Portals", "Event", "LevelObject", "Status", "AgentState", "restore"}
NOT_CALLED |= {"NodeField", "NodeSearch", "AtlasLink", "Route", "load_atlas"}
NOT_CALLED |= {"PlatformRoute", "PlatformMove", "Controls"}
NOT_CALLED |= {"Canvas", "Drawer", "Picture", "as_text"}
FUNCTIONS = [name for name in pf.__all__ if name not in NOT_CALLED and not name.endswith("Error")]
