"""Every public callable, with each argument wrong in turn: it works, or it refuses and changes nothing."""

import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from reprlib import repr as brief

import numpy as np
import pytest
from robustness.scene import FUNCTIONS, METHODS, ROOM, Scene, call, parameters

import pathfind as pf

NUMBERS = [math.nan, math.inf, -math.inf, -1, 0, 0.5, 5e-324, 1e-14, 2**31, 1e15, 2**63, 1e300, 10**400]
OTHER_TYPES = [
    None,
    "",
    "no",
    b"no",
    1j,
    object(),
    Fraction(1, 3),
    Decimal("NaN"),
    np.float32(2),
    np.array(1),
]
SHAPES = [
    (),
    (1,),
    (1, 2, 3),
    ("a", "b"),
    (None, None),
    [[1], [1, 2]],
    {1: 2},
    {"x": 1, "y": 2},
    {1, 2},
    [None],
]
ARRAYS = [np.zeros((0, 2)), np.ones((2, 2, 2)), np.ones((2, 0)), np.ones((2, 2))]
EXTREMES = [math.nan, math.inf, -1e15, 1e15, 1e300, 10**400]
BAD = [
    *NUMBERS,
    *OTHER_TYPES,
    *SHAPES,
    *ARRAYS,
    *[(number, 1) for number in EXTREMES],
    *[(1, 1, number, number) for number in EXTREMES],
    *[[(1, 1), (number, 1), (1, number)] for number in EXTREMES],
    *[{(1, 2): number} for number in EXTREMES],
]
SETTERS = ["Obstacle.shape", "Walker.facing", "Walker.speed", "Walker.brain"]
SETTERS += [f"Agent.{name}" for name in ("position", "speed", "facing", "brain")]


def use(thing):
    """A value that was taken must not break the object later."""
    if isinstance(thing, pf.Grid | pf.HexGrid):
        thing.cell_path((0, 0), (thing.width - 1, thing.height - 1), partial=True)
    if isinstance(thing, pf.Graph) and thing.nodes:
        assert thing.node_path(thing.nodes[0], thing.nodes[-1]).cost >= 0
    if isinstance(thing, pf.Grid | pf.NavMesh | pf.Platformer):
        use(thing.path((0.5, 0.5), (8.5, 2.5), partial=True))
    elif isinstance(thing, pf.Atlas):
        for name in thing:
            use(thing.path((next(iter(thing)), (0.5, 0.5)), (name, (8.5, 2.5))))
    elif isinstance(thing, pf.Route):
        for _, path in thing.legs:
            use(path)
    elif isinstance(thing, pf.Path):
        assert np.isfinite(thing).all()
        assert thing.cost >= 0
    elif isinstance(thing, pf.PathSearch | pf.NodeSearch):
        thing.step()
    elif isinstance(thing, pf.Machine | pf.Stack | pf.Scheduler):
        with suppress(pf.StateError):  # it has not started, or something else updates it
            thing.update(0.1)
    elif isinstance(thing, pf.World):
        for _ in range(3):
            thing.tick(0.1)
        assert np.isfinite([thing.positions, thing.velocities]).all()


def faults(name, attempt):
    """What goes wrong when `attempt(scene, value)` gets each bad value."""
    scene = None
    for value in BAD:
        if scene is None:
            scene = Scene()
            scene.find(name)
            before = scene.fingerprint()
        try:
            try:
                result = attempt(scene, value)
            except pf.PathfindError:
                made = len(before[0]) < len(scene.fingerprint()[0])
                assert made or scene.fingerprint() == before, "refused, but changed"
                continue
            for thing in [result, *vars(scene).values()]:
                use(thing)
        except Exception as error:
            yield f"{brief(value)}: {error!r:.120}"
        scene = None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FUNCTIONS + METHODS)
def test_each_argument(name):
    if name.startswith(("NavMesh.from", "Level.mesh")):
        pytest.importorskip("shapely")
    scene = Scene()
    use(call(scene.find(name), scene.arguments(name)))
    found = {}
    for parameter in parameters(scene.find(name)):
        if isinstance(parameter.default, bool):  # a flag takes anything that `if` does
            continue

        def attempt(scene, value, key=parameter.name):
            return call(scene.find(name), scene.arguments(name) | {key: value})

        found[parameter.name] = list(faults(name, attempt))
    assert not {key: each for key, each in found.items() if each}


@pytest.mark.parametrize("name", SETTERS)
def test_each_setter(name):
    owner, member = name.split(".")
    assert not list(faults(name, lambda scene, value: setattr(getattr(scene, owner), member, value)))


def test_what_step_cost_returns():
    def attempt(scene, value):
        return scene.Grid.cell_path((0, 0), (8, 2), step_cost=lambda a, b: value)

    assert not list(faults("Grid.width", attempt))


def test_what_a_target_returns():
    def attempt(scene, value):
        world = pf.World(pf.Grid(ROOM))
        answers = iter([(7, 2), (7, 2)])
        world.add_agent((1, 1), speed=1).chase(lambda: next(answers, value))
        use(world)

    assert not list(faults("Grid.width", attempt))
