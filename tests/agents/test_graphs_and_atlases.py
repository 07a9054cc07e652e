"""Agents on graphs, and across the maps of an atlas."""

import pickle
from math import dist

import numpy as np
import pytest
from scipy.spatial import Delaunay

import pathfind as pf

DT = 1 / 30


def run(world, until, seconds=60, each=lambda: None):
    for _ in range(round(seconds / DT)):
        each()
        world.tick(DT)
        if until():
            return True
    return False


def roads(seed=0, count=60):
    rng = np.random.default_rng(seed)
    points = rng.random((count, 2)) * 100
    triangles = Delaunay(points).simplices
    return pf.Graph(points, np.concatenate([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]]))


def ring():
    return pf.Graph([(0, 0), (20, 0), (20, 20), (0, 30)], [(0, 1), (1, 2), (2, 3), (3, 0)])


def off_road(graph, agent):
    return dist(graph.nearest_point(agent.position), agent.position)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("budget", [10_000, 3])
def test_an_agent_keeps_to_the_edges_of_the_cheapest_way(seed, budget):
    graph = roads(seed)
    world = pf.World(graph, node_budget=budget)
    agent = world.add_agent(graph.point(0), speed=20)
    order, walked, gaps = agent.navigate_to(graph.point(1)), [], []
    assert run(
        world,
        lambda: order.done,
        each=lambda: (walked.append(agent.position), gaps.append(off_road(graph, agent))),
    )
    assert order.result == "arrived" and agent.position == graph.point(1) and max(gaps) < 1e-9
    assert pf.Path(walked).length <= graph.node_path(0, 1).cost + (5 if budget < 10 else 0)


@pytest.mark.parametrize("options", [{"avoid": True, "radius": 0.8}, {"acceleration": 30}, {"turn_rate": 6}])
def test_steered_agents_arrive(options):
    graph = roads()
    world = pf.World(graph)
    agents = [world.add_agent(graph.point(i), speed=10, **options) for i in range(12)]
    orders = [agent.navigate_to(graph.point(59 - i)) for i, agent in enumerate(agents)]
    gaps = []
    assert run(
        world,
        lambda: all(each.done for each in orders),
        each=lambda: gaps.extend(off_road(graph, a) for a in agents),
    )
    assert {each.result for each in orders} == {"arrived"} and max(gaps) < 5


def test_edits_turn_it_back_or_block_it():
    graph = ring()
    world = pf.World(graph)
    agent = world.add_agent((0, 0), speed=10)
    order = agent.navigate_to((20, 20))
    run(world, lambda: agent.position[0] > 5)
    graph.set_edge_blocked(1, 2)
    assert run(world, lambda: agent.position[1] > 25) and run(world, lambda: order.done)
    assert order.result == "arrived"
    order = agent.navigate_to((10, 0))
    graph.set_blocked(3)
    assert run(world, lambda: order.done, 10) and (order.result, order.reason) == ("blocked", "unreachable")


def test_the_other_orders_on_a_graph():
    graph = roads(3)
    world = pf.World(graph, seed=1)
    hare, hound, idler, guard = (world.add_agent(graph.point(i), speed=8 + 4 * i) for i in range(4))
    hare.flee(hound, distance=30), hound.chase(hare, stop_distance=1), idler.wander(distance=25, pause=0)
    patrol, seen = guard.follow([graph.point(i) for i in (7, 8, 9)]), set()

    def check():
        assert max(off_road(graph, each) for each in world.agents) < 1e-6
        seen.update([hound.state, hare.state.upper(), idler.position])

    run(world, lambda: False, 5, check)
    copy = pickle.loads(pickle.dumps(world))
    run(world, lambda: False, 25, check), run(copy, lambda: False, 25)
    assert patrol.result == "arrived" and {"arrived", "MOVING"} <= seen and len(seen) > 300
    assert (copy.positions == world.positions).all()


def house():
    atlas = pf.Atlas(
        {
            "yard": pf.Grid.from_text("....#....\n....#....\n....#...."),
            "cellar": pf.NavMesh(pf.Grid.empty(9, 3)),
            "road": ring(),
        }
    )
    atlas.add_link(("yard", (0.5, 2.5)), ("cellar", (0.5, 0.5)), kind="stairs", duration=0.5)
    atlas.add_link(("yard", (8.5, 2.5)), ("cellar", (8.5, 0.5)), kind="ladder")
    atlas.add_link(("yard", (8.5, 0.5)), ("road", (0, 0)))
    return atlas


@pytest.mark.parametrize("options", [{}, {"radius": 0.4, "avoid": True}, {"size": (0.8, 0.5)}])
@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("goal", [("yard", (6.5, 0.5)), ("road", (20, 5))])
def test_an_agent_leaves_a_map_and_comes_back(options, repeats, goal):
    world, events = pf.World(house()), []
    npc = world.add_agent(("yard", (2.5, 0.5)), speed=5, **options)
    for name in ("link", "arrive", "blocked"):
        npc.on(name, lambda event: events.append((event.name, event.kind, npc.map)))
    order = npc.navigate_to(goal)
    assert npc.can_reach(goal) and npc.target == goal

    def again():
        assert not repeats or npc.navigate_to((goal[0], list(goal[1]))) is order

    assert run(world, lambda: order.done, each=again) and run(world, lambda: True, each=again)
    assert npc.map == goal[0] and dist(npc.position, goal[1]) < 1e-3
    assert events[:2] == [("link", "stairs", "cellar"), ("link", "ladder", "yard")]
    assert [name for name, _, _ in events if name != "link"] == ["arrive"]


def test_a_chase_over_floors_and_its_save():
    world = pf.World(house())
    hero, guard = (world.add_agent((name, (2.5, 1.5)), speed=v) for name, v in (("cellar", 4), ("yard", 3)))
    guard.chase(hero, stop_distance=0.5), hero.navigate_to(("road", (20, 20)))
    world.tick(DT)
    assert guard.state == "moving" and not guard.sees_target
    run(world, lambda: False, 1)
    copy = pickle.loads(pickle.dumps(world))
    assert run(world, lambda: guard.state == "arrived" and hero.state == "arrived")
    run(copy, lambda: copy.time >= world.time)
    assert guard.map == "road" and [each.place for each in copy.agents] == [hero.place, guard.place]
    hero.place = "yard", (20 / 9, 1)
    world.tick(DT)
    assert guard.state == "moving" and run(world, lambda: guard.state == "arrived") and guard.map == "yard"
    hero.place = "road", (0, 0)
    world.remove(hero)
    assert run(world, lambda: guard.order.done, 2) and guard.order.reason == "target_removed"


def test_edits_and_streaming_under_way():
    atlas = house()
    world = pf.World(atlas)
    npc, hunter = (world.add_agent(("yard", (3.5, 0.5)), speed=3) for _ in "ab")
    order, _ = npc.navigate_to(("road", (5, 0))), hunter.chase(("road", (5, 0)))
    run(world, lambda: npc.map == "cellar")
    atlas.remove_map("road")
    assert run(world, lambda: order.done, 2) and order.reason == "unreachable"
    assert run(world, lambda: hunter.state == "blocked", 2)
    atlas.add_map("road", ring())
    atlas.add_link(("cellar", (4, 2)), ("road", (0, 10)))
    npc.repath()
    assert run(world, lambda: npc.state == hunter.state == "arrived") and npc.place == hunter.place


@pytest.mark.parametrize("options", [{}, {"radius": 0.4}, {"radius": 0.3, "avoid": True}])
@pytest.mark.parametrize("seed", range(6))
def test_borders_are_crossed_without_a_jump(options, seed):
    costs = np.random.default_rng(seed).random((18, 18)) > 0.15
    costs[0, :] = costs[:, -1] = True
    atlas = pf.Atlas()
    for x in range(3):
        for y in range(3):
            atlas.add_map((x, y), pf.Grid(costs[6 * y : 6 * y + 6, 6 * x : 6 * x + 6]), at=(6 * x, 6 * y))
    world = pf.World(atlas)
    npc, trail = world.add_agent(((0, 0), (0.5, 0.5)), speed=3, **options), []
    order = npc.navigate_to(((2, 2), (5.5, 5.5)))

    def edit_and_look():
        atlas[0, 2].set_blocked((0, 5), bool(seed % 2 and len(trail) % 2))
        trail.append(np.multiply(npc.map, 6) + npc.position)

    assert run(world, lambda: order.done, each=edit_and_look) and order.result == "arrived"
    assert np.hypot(*np.diff(trail, axis=0).T).max() < 3 * DT + 1e-6
    assert world.time < 1.4 * pf.Grid(costs).path((0.5, 0.5), (17.5, 17.5), radius=0.4).length / 3


def test_those_on_other_maps_are_no_threat_and_no_obstacle():
    world = pf.World(pf.Atlas({"road": pf.Grid.empty(9, 1), "bridge": pf.Grid.empty(9, 1)}))
    troll = world.add_agent(("bridge", (4.5, 0.5)), speed=3, radius=0.45, avoid=True, pushable=False)
    cart = world.add_agent(("road", (0.5, 0.5)), speed=3, radius=0.45, avoid=True)
    troll.flee(cart, distance=9)
    order = cart.navigate_to((8.5, 0.5))
    assert run(world, lambda: order.done, 4) and order.result == "arrived" and troll.position == (4.5, 0.5)


def test_misuse():
    world = pf.World(house())
    npc = world.add_agent(("yard", (1, 1)), speed=1)
    for misuse in (
        lambda: world.add_agent((1, 1), speed=1),
        lambda: world.add_agent(("attic", (1, 1)), speed=1),
        lambda: npc.navigate_to(("attic", (1, 1))),
        lambda: npc.navigate_to((1, 1), nav=pf.Grid.empty(2, 2)),
        lambda: pf.World(pf.Graph(2)),
    ):
        with pytest.raises(pf.PathfindError):
            misuse()
    assert len(world.agents) == 1 and npc.order is None


def side_by_side(west, east):
    atlas = pf.Atlas()
    atlas.add_map(0, west, at=(0, 0))
    atlas.add_map(west.width, east, at=(west.width, 0))
    return pf.World(atlas)


def whole_position(member):
    """Each map of `side_by_side` is named by its offset."""
    return member.map + member.position[0], member.position[1]


@pytest.mark.parametrize("kind", ["chase", "navigate_to"])
@pytest.mark.parametrize("walled", [False, True])
def test_stop_distance_reaches_over_a_border_but_not_through_a_wall(kind, walled):
    world = side_by_side(pf.Grid.empty(10, 10), pf.Grid.empty(10, 10))
    for y in range(9 * walled):
        world.nav[0].set_blocked((9, y), True)
    prey = world.add_agent((10, (0.5, 3.5)), speed=3)
    archer, arrivals = world.add_agent((0, (2, 3.5)), speed=3, radius=0.3), []
    getattr(archer, kind)(prey, stop_distance=4, on_arrive=arrivals.append)
    run(world, lambda: False, seconds=10)
    assert archer.state == "arrived" and len(arrivals) == 1
    assert archer.map == 10 * walled
    assert 4 - 3 * DT - 1e-6 <= dist(whole_position(archer), whole_position(prey)) <= 4 + 1e-6
    if kind == "chase":
        prey.navigate_to((10, (9, 3.5)))
        run(world, lambda: False, seconds=10)
        assert archer.state == "arrived" and dist(whole_position(archer), whole_position(prey)) <= 4.3


@pytest.mark.parametrize("radius", [0, 0.3, 0.45])
def test_a_straight_route_stays_straight_over_a_border(radius):
    world = side_by_side(pf.Grid.empty(10, 10), pf.Grid.empty(10, 10))
    npc = world.add_agent((0, (9, 1)), speed=3, radius=radius)
    order, way = npc.navigate_to((10, (1, 9))), np.array([2, 8]) / dist((0, 0), (2, 8))
    while not order.done and world.time < 10:
        world.tick(DT)
        x, y = whole_position(npc)
        assert x == pytest.approx(9 + (y - 1) / 4, abs=1e-3)
        assert npc.facing == pytest.approx(way, abs=1e-2)
    assert order.result == "arrived"


def trail_of(nav, start, goal, **options):
    """Its steps and facings. Each map of an atlas is named by its offset."""
    world = pf.World(nav)
    npc = world.add_agent(start, speed=3, **options)
    order, trail, facings = npc.navigate_to(goal), [np.add(npc.map or 0, npc.position)], []
    while not order.done and world.time < 30:
        world.tick(DT)
        trail.append(np.add(npc.map or 0, npc.position))
        facings.append(npc.facing)
    assert order.result == "arrived"
    return np.array(trail), np.array(facings)


def turning(trail):
    steps = np.diff(trail, axis=0) @ (1, 1j)
    steps = steps[abs(steps) > DT]
    return np.degrees(abs(np.angle(steps[1:] / steps[:-1]))).sum()


def quarters(costs):
    atlas = pf.Atlas()
    for x, y in [(0, 0), (8, 0), (0, 8), (8, 8)]:
        atlas.add_map((x, y), pf.Grid(costs[y : y + 8, x : x + 8]), at=(x, y))
    return atlas


@pytest.mark.parametrize("radius", [0, 0.3, 0.45, 0.7])
def test_an_agent_turns_little_more_at_borders_than_on_one_grid(radius):
    rng = np.random.default_rng(3)
    costs = rng.random((16, 16)) > (0.1 if radius < 0.5 else 0.02)
    atlas, whole, extra = quarters(costs), pf.Grid(costs), []
    for ends in (rng.choice(np.argwhere(costs)[:, ::-1], (40, 2)) + 0.5).tolist():
        clear = all(radius < each % 8 < 8 - radius for end in ends for each in end)
        if clear and all(whole.line_of_sight(end, end, radius=radius) for end in ends):
            places = [((int(x // 8 * 8), int(y // 8 * 8)), (x % 8, y % 8)) for x, y in ends]
            trail = trail_of(atlas, *places, radius=radius)[0]
            assert all(whole.line_of_sight(at, at, radius=0.999 * radius) for at in trail)
            extra.append(turning(trail) - turning(trail_of(whole, *ends, radius=radius)[0]))
    assert len(extra) > 8 and max(extra) < 60 and np.mean(extra) < 10


@pytest.mark.parametrize("goal", [((8, 0), (0.5, 7.5)), ((8, 8), (2, 2.3)), ((8, 8), (0.5, 7.5))])
def test_one_who_turns_slowly_faces_the_way_that_it_glides(goal):
    trail, facings = trail_of(
        quarters(np.ones((16, 16))), ((0, 0), (7.5, 0.5)), goal, radius=0.4, turn_rate=4
    )
    steps, facings = np.diff(trail, axis=0) @ (1, 1j), facings @ (1, 1j)
    assert abs(np.angle(steps / facings)[abs(steps) > DT]).max() < 0.1
    assert abs(np.angle(facings[1:] / facings[:-1])).max() <= 4 * DT + 1e-6


@pytest.mark.parametrize("idle", [(0, (2, 0)), (0, (3, 0)), (4, (0, 0)), (4, (1, 0))])
def test_a_walker_takes_the_other_corridor_over_a_border(idle):
    world = side_by_side(pf.Grid.from_text("....\n..##\n...."), pf.Grid.from_text("....\n##..\n...."))
    world.add_walker(idle, speed=4, reserve=True)
    move = world.add_walker((0, (0, 0)), speed=4, reserve=True).walk_to((4, (3, 0)))
    assert run(world, lambda: move.done) and move.result == "arrived"


@pytest.mark.parametrize(("start", "goal"), [((0, (1, 1)), (4, (2, 1))), ((4, (2, 1)), (0, (1, 1)))])
def test_a_border_takes_a_walker_the_time_of_a_step(start, goal):
    world = side_by_side(pf.Grid.empty(4, 3), pf.Grid.empty(4, 3))
    move = world.add_walker(start, speed=4).walk_to(goal)
    assert run(world, lambda: move.done) and world.time == pytest.approx(5 / 4, abs=2 * DT)
