"""move_together: formations, and one order for many."""

import copy
import pickle

import numpy as np
import pytest
from agents.scenes import heard, names, play, run
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, pdist

import pathfind as pf


def squad(nav=None, count=16, speeds=(3,)):
    world = pf.World(nav)
    for index in range(count):
        place = 4 + index % 4 * 1.5, 12 + index // 4 * 1.7
        world.add_agent(place, speed=speeds[index % len(speeds)], radius=0.4, avoid=True)
    return world


def choke():
    grid = pf.Grid.empty(80, 30)
    grid.fill((30, 0, 2, 30), 0)
    grid.fill((30, 14, 2, 2), 1)
    return grid


def misfit(positions, shape):
    """How far the worst is from its place in a shape, wherever that shape stands."""
    apart = cdist(positions - positions.mean(0), shape - shape.mean(0))
    return apart[linear_sum_assignment(apart**2)].max()


@pytest.mark.parametrize(
    ("formation", "ranks"), [("line", [16]), ("box", [4, 4, 4, 4]), ("wedge", [1, 5, 4, 3, 2, 1])]
)
@pytest.mark.parametrize("facing", [(1, 0), (0, -1)])
def test_a_shape_is_centred_on_the_goal_and_faces_as_told(formation, ranks, facing):
    world = squad()
    order = world.move_together(world.agents, (50, 10), formation, facing=facing)
    assert run(world, lambda: order.done, 300)[1] < 1e-6
    assert order.result == "arrived" and isinstance(order, pf.Order)
    assert np.allclose(world.positions.mean(0), (50, 10), atol=0.05)
    assert np.unique((world.positions @ facing).round(0), return_counts=True)[1].tolist() == ranks
    assert np.allclose(world.facings, facing)


def test_keep_and_offsets_give_each_its_own_place():
    world = squad(choke())
    offsets = world.positions - world.positions.mean(0)
    for goal, formation in ((60, 20), "keep"), ((70, 8), offsets[::-1]):
        order = world.move_together(world.agents, goal, formation)
        run(world, lambda order=order: order.done, 600)
        play(world, 3)
        wanted = offsets if isinstance(formation, str) else formation
        assert order.result == "arrived" and np.allclose(world.positions, goal + wanted, atol=0.05)


@pytest.mark.parametrize("as_mesh", [False, True])
def test_it_squeezes_through_a_choke_and_forms_up_on_the_way(as_mesh):
    world = squad(pf.NavMesh(choke()) if as_mesh else choke(), speeds=(2, 4))
    order = world.move_together(world.agents, (75, 15), "box", match_speed=True)
    steps, overlap, frames = run(world, lambda: order.done, 500)
    assert order.result == "arrived" and overlap < 0.021 and steps > 320
    for x in (18, 62):
        assert misfit(frames[np.abs(frames[..., 0].mean(1) - x).argmin()], frames[-1]) < 0.6


def test_places_that_are_in_walls_move_to_free_ground():
    world = squad(pf.Grid.empty(40, 30))
    order = world.move_together(world.agents, (39, 29), "box")
    run(world, lambda: order.done, 400)
    assert order.result == "arrived" and pdist(world.positions).min() >= 0.8
    assert np.hypot(*(world.positions - (39, 29)).T).max() < 7


@pytest.mark.parametrize("formation", [None, "box"])
def test_each_fires_one_event_however_often_it_is_told(formation):
    world = squad(choke())
    events, orders, done = [heard(agent) for agent in world.agents], set(), []
    world.move_together(world.agents, (50, 15), formation).on_done(done.append)
    play(world, 30, each=lambda: orders.add(world.move_together(world.agents, (50, 15), formation)))
    assert list(orders) == done and done[0].result == "arrived"
    assert all(names(each) == ["arrive"] for each in events)


@pytest.mark.parametrize("formation", [None, "box"])
def test_every_way_to_end(formation):
    grid = choke()
    world = squad(grid)
    first = world.move_together(world.agents, (60, 15), formation)
    second = world.move_together(world.agents, (60, 20), formation)
    assert first.result == "replaced" and not second.done
    second.stop()
    assert second.result == "stopped" and (world.states == "idle").all()

    third = world.move_together(world.agents, (20, 15), formation)
    world.remove(world.agents[0])
    world.agents[0].navigate_to((2, 2))
    play(world, 15)
    assert third.result == "arrived" and [each.result for each in third.orders[:2]] == ["stopped", "replaced"]

    fourth = world.move_together(world.agents, (60, 15), formation)
    play(world, 1)
    grid.fill((30, 14, 2, 2), 0)
    play(world, 20)
    assert (fourth.result, fourth.reason) == ("blocked", "unreachable")
    assert world.move_together([], (1, 1), formation).result == "arrived"


@pytest.mark.parametrize("formation", [None, "wedge", [(x, 0) for x in range(16)]])
def test_a_saved_march_plays_on_bit_for_bit(formation):
    world = squad(choke(), speeds=(3, 4))
    world.march = world.move_together(world.agents, (50, 15), formation, match_speed=True)
    play(world, 9)
    twins = [copy.deepcopy(world), pickle.loads(pickle.dumps(world.march)).orders[0]._agent.world]
    for each in (world, *twins):
        play(each, 25)
        assert each.march.result == "arrived" and (each.positions == world.positions).all()


@pytest.mark.parametrize(
    "bad",
    [{"formation": "ring"}, {"formation": [(0, 0)]}, {"formation": 3}, {"facing": (0, 0)}, {"goal": "there"}],
)
def test_bad_input_leaves_the_old_orders(bad):
    world = squad()
    order = world.move_together(world.agents, (50, 15))
    with pytest.raises(pf.PathfindError):
        world.move_together(world.agents, **{"goal": (9, 9)} | bad)
    with pytest.raises(pf.InvalidValueError, match="not in this world"):
        world.move_together([*world.agents, *squad().agents], (9, 9))
    assert not any(each.done for each in order.orders)
