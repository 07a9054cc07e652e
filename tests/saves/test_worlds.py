"""Worlds saved by 0.1.0, by this release, and by a release with other solvers."""

import copy
import io
import pickle
import pickletools
import warnings
import zlib
from math import dist
from types import SimpleNamespace

import pytest
from agents.scenes import play
from saves import world_scenes as scenes

import pathfind as pf

ORDERS = ["orders", "orders-by-grid", "orders-on-mesh-by-agent", "orders-by-mesh-grid"]
WALKERS = ["walkers", "walkers-by-move", "walkers-on-hexagons-by-walker"]


def world_of(root):
    root = root[-1] if isinstance(root, tuple) else root
    return root if isinstance(root, pf.World) else root.world


def stored(name):
    data, description = pickle.loads(zlib.decompress((scenes.FOLDER / f"world-{name}.pickle.z").read_bytes()))
    return world_of(pickle.loads(data)), description


def in_another_release(data):
    version = pf.__version__.encode()
    assert version in data
    return pickle.loads(data.replace(version, b"9" * len(version)))


@pytest.fixture(params=["format 1", "this release", "another release"])
def opened(request):
    """Opens a scene's save by name, and gives its world and how that looked when it was saved."""
    if request.param == "format 1":
        return stored
    load = pickle.loads if request.param == "this release" else in_another_release

    def open_scene(name):
        data, description = scenes.saves()[name]
        return world_of(load(data)), description

    return open_scene


@pytest.mark.parametrize("name", [*ORDERS, *WALKERS, "mid-event"])
def test_a_world_looks_as_it_did(opened, name):
    world, description = opened(name)
    assert scenes.describe(world) == description
    assert scenes.describe(pickle.loads(pickle.dumps(world))) == description


@pytest.mark.parametrize("name", ORDERS)
def test_agents_carry_on_with_their_orders(opened, name):
    world, _ = opened(name)
    named = {agent.name: agent for agent in world.agents}
    hero, arrived = named["hero"], [("arrive", None)]
    assert (type(world), world.day, world.ghost.name, world.ghost.world) == (scenes.Village, 3, "ghost", None)
    own = {"size": "large", "mass": "heavy", "order": 66, "direction": "up", "paused": "no"}
    assert vars(hero) == {"name": "hero", "log": [], **own}
    world.tick(1 / 30)
    assert dist(hero.velocity, (0, 0)) == pytest.approx(5)
    play(world, 20)
    ends = {
        "hero": ((13.5, 1.5), 2 * arrived),
        "guard": ((12.5, 0.5), arrived),
        "porter": ((15.5, 0.5), 2 * arrived),
        "maid": ((18.5, 6.5), arrived),
        "bird": ((17.5, 3.5), arrived),
        "thief": ((14.5, 6.5), 2 * [("blocked", "unreachable")]),
        "dog": ((15.7, 3.5), [("blocked", "unreachable")]),
        "cat": ((1.5, 2.0), arrived),
        "page": ((5.5, 6.0), arrived),
        "hare": ((19.5, 0.5), arrived),
        "cart": ((19.7, 7.5), []),
        "cook": ((12.5, 4.5), arrived),
    }
    for who, (position, log) in ends.items():
        assert (named[who].position, named[who].log) == (pytest.approx(position, abs=0.01), log), who
    assert all(dist(named[f"pack {index}"].position, hero.position) < 1.001 for index in range(9))
    assert dist(named["deer"].position, (2.5, 4.5)) >= 6 and named["deer"].log == arrived
    assert dist(named["hen"].position, (13.5, 6.5)) <= 1 and named["hen"].target is None
    assert (named["sentry"].state, named["mourner"].log) == ("moving", [("blocked", "target_removed")])
    assert (named["cook"].brain.state, named["monk"].brain.state, world.bell.state) == ("home", "pray", "b")


@pytest.mark.parametrize("name", WALKERS)
def test_walkers_carry_on_with_their_moves(opened, name):
    world, _ = opened(name)
    named = {walker.name: walker for walker in world.walkers}
    assert (world.gone.world, world.gone.cell, world.old_move) == (None, (19, 5), named["pet"].move)
    play(world, 20)
    assert (named["hero"].cell, named["hero"].move.log) == ((15, 0), ["arrived", "arrived"])
    ends = {"knight": (8, 6), "mage": (18, 7), "rogue": (12, 6), "tired": (12, 4), "witch": (15, 5)}
    assert {who: named[who].cell for who in ends} == ends
    results = {"mason": "touched", "lost": "blocked", "tired": "stopped", "rogue": None}
    assert {who: named[who].move.result for who in results} == results
    assert named["mage"].log == [("link", None), ("arrive", None)]
    assert named["rogue"].step() and named["rogue"].cell == (13, 6)
    with pytest.raises(pf.InvalidValueError, match="reserved"):
        world.add_walker((8, 6), speed=1, reserve=True)


def test_events_that_were_still_to_be_delivered_are(opened):
    world, _ = opened("mid-event")
    second = world.agents[1]
    assert (second.log, second.brain.state) == ([], "out")
    world.tick(0.1)
    assert (second.log, second.brain.state) == ([("arrive", None)], "in")


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_save_holds_no_private_name_or_module(protocol):
    class Checked(pickle.Unpickler):
        def find_class(self, module, name):
            assert module.partition(".")[0] not in ("pathfind", "numpy") or (module, name) == (
                "pathfind",
                "restore",
            )
            return super().find_class(module, name)

    for world in scenes.orders(), scenes.walkers():
        (
            vars(world).pop("crate", None),
            world.agents and world.agents[11].stop(),
        )  # protocols 0 and 1 refuse it
        data = pickle.dumps(world, protocol)
        assert scenes.describe(Checked(io.BytesIO(data)).load()) == scenes.describe(world)
        if protocol >= 4:
            texts = {text for _, text, _ in pickletools.genops(data) if isinstance(text, str)}
            assert not [text for text in texts if text.startswith("_")]


@pytest.mark.parametrize("field", [b"position", b"stop_distance", b"node_budget", b"handlers", b"seeking"])
def test_a_missing_or_unknown_field_is_an_error(field):
    data = pickle.dumps((scenes.orders(), scenes.walkers()))
    with pytest.raises(pf.InvalidValueError, match=f"lacks the field '{field.decode()}' and has the unknown"):
        pickle.loads(data.replace(field, field.upper()))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_long_chains_of_members_do_not_recurse(clone):
    world = pf.World(pf.Grid.empty(3000, 2))
    walkers = [world.add_walker((x, 0), speed=1) for x in range(3000)]
    agents = [world.add_agent((x, 1), speed=1, brain=pf.Chart(pf.State("idle"))) for x in range(3000)]
    for x in range(2999):
        walkers[x].walk_to(walkers[x + 1])
        agents[x].chase(agents[x + 1])
        agents[x].leader = agents[x + 1]
    for root in world, agents[0], walkers[0]:
        twin = world_of(clone(root))
        assert twin.walkers[5].target is twin.walkers[6]
        assert twin.agents[5].target is twin.agents[5].leader is twin.agents[6]


class Shield:
    """Like a sprite that holds a surface."""

    center_x = position = 0

    def __reduce__(self):
        raise TypeError("cannot pickle")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_sprites_are_saved_or_left_out_with_a_warning(clone):
    world = pf.World()
    knight, squire = (world.add_agent((0, 0), speed=1) for _ in range(2))
    sprite = SimpleNamespace(center_x=0, position=0, agent=knight)
    knight.attach(sprite, offset=(0, 2))
    knight.navigate_to((1, 0))
    with warnings.catch_warnings(action="error"):
        twin_sprite, twin = clone((sprite, world))
    twin.tick(1)
    assert (twin_sprite.position, sprite.position) == ((1, 2), (0, 2))
    squire.attach(Shield())
    with pytest.warns(RuntimeWarning, match="Shield .* left out"):
        twin, twin_sprite = clone((world, sprite))
    twin.tick(1)
    assert twin_sprite.position == (1, 2)
