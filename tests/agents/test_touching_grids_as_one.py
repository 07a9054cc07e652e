"""Each scene is played on one grid and on the same cells cut into several, and must go alike."""

import pickle
from itertools import combinations
from math import dist
from types import SimpleNamespace

import numpy as np
import pytest

import pathfind as pf

DT, SIDE = 1 / 30, 8


class Whole:
    """Its points are those of the one grid."""

    def __init__(self, cells):
        self.world = pf.World(pf.Grid(cells))

    def place(self, point):
        return point

    def seen_by(self, agent, point):
        return point

    def where(self, member):
        return member.position

    def add(self, point, speed=3, **options):
        return self.world.add_agent(self.place(point), speed=speed, **options)

    def play(self, seconds):
        trail = []
        for _ in range(round(seconds / DT)):
            self.world.tick(DT)
            trail.append([self.where(each) for each in self.world.agents])
        return np.array(trail)


class Cut(Whole):
    """Each map is named by its offset."""

    def __init__(self, cells):
        self.world = pf.World(pf.Atlas())
        for y in range(0, cells.shape[0], SIDE):
            for x in range(0, cells.shape[1], SIDE):
                self.world.nav.add_map((x, y), pf.Grid(cells[y : y + SIDE, x : x + SIDE]), at=(x, y))

    def place(self, point):
        x, y = point
        return (int(x // SIDE * SIDE), int(y // SIDE * SIDE)), (x % SIDE, y % SIDE)

    def seen_by(self, agent, point):
        return point[0] - agent.map[0], point[1] - agent.map[1]

    def where(self, member):
        return member.position[0] + member.map[0], member.position[1] + member.map[1]


def field():
    cells = np.ones((16, 24), bool)
    cells[2:6, 12] = cells[11, 5:11] = False
    cells[12, 19:] = cells[12:, 19] = False  # shuts off a corner
    return cells


def head_on(stage):
    for start, goal in ((1, 7), (15, 7)), ((15, 7), (1, 7)):
        stage.add(start, radius=0.4, avoid=True).navigate_to(stage.place(goal))


def crowd_at_a_corner(stage):
    for turn in np.linspace(0, 2 * np.pi, 12, endpoint=False):
        way = np.round(np.array([np.cos(turn), np.sin(turn)]) * 20) / 8
        agent = stage.add(tuple(np.add((16, 8), way)), radius=0.3, avoid=True)
        agent.navigate_to(stage.place(tuple(np.subtract((16, 8), way))))


def momentum(stage):
    stage.add((1, 4), radius=0.3, acceleration=4, turn_rate=6).navigate_to(stage.place((22, 9)))


def cut_off(stage):
    stage.add((1, 4), radius=0.3).navigate_to(stage.place((22, 14.5)), partial=True)
    stage.add((1, 9), radius=0.3).chase(stage.add((21, 14)))


def flight(stage):
    stage.add((8.5, 7)).flee(stage.add((7.5, 7)), distance=9)
    stage.add((15.5, 9)).flee(stage.place((16.5, 9)), distance=9)
    stage.add((16.5, 1)).flee(pf.Nearest("wolves"), distance=4)
    stage.add((15.5, 1), group="wolves")


def nearest(stage):
    stage.add((0.5, 4), group="hens"), stage.add((8.5, 4), group="hens").drive((0.5, 1))
    stage.add((7.5, 4)).chase(pf.Nearest("hens"), stop_distance=0.5)


def patrol(stage):
    guard, idler = stage.add((9, 9), radius=0.3), stage.add((15, 9))
    guard.follow([stage.seen_by(guard, each) for each in ((18, 9), (14, 1), (3, 3))], loop=True)
    idler.wander(distance=4, around=stage.seen_by(idler, (16, 8)), pause=0)
    stage.add((17, 7), radius=0.4).drive((-2, 0.25))


def walker_as_target(stage):
    porter = stage.world.add_walker(stage.place((22, 7)), speed=2)
    porter.walk_to(stage.place((14, 7)))
    stage.add((9, 9), speed=1).chase(porter)
    stage.add((1, 9), speed=1).chase(pf.Nearest(max_distance=30))
    stage.add((15, 8.5), speed=1).flee(porter, distance=4)


def object_as_target(stage):
    place = stage.place((18, 9))
    chest = SimpleNamespace(map=place[0], position=place[1]) if isinstance(stage, Cut) else place
    stage.add((9, 1)).navigate_to(chest, stop_distance=3)


SCENES = [head_on, crowd_at_a_corner, momentum, cut_off, flight, nearest, patrol]
SCENES += [walker_as_target, object_as_target]


@pytest.mark.parametrize("scene", SCENES)
def test_a_scene_goes_as_on_one_grid(scene):
    whole, cut = Whole(field()), Cut(field())
    scene(whole), scene(cut)
    wanted, trail = whole.play(10), cut.play(10)
    assert abs(wanted[-1] - wanted[0]).max() > 2
    assert abs(trail - wanted).max() < 1e-6
    assert list(cut.world.states) == list(whole.world.states)
    assert cut.world.positions.tolist() == [list(each.position) for each in cut.world.agents]
    assert ((cut.world.positions >= 0) & (cut.world.positions <= SIDE)).all()


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("edited", [False, True])
def test_a_save_plays_on_alike(scene, edited):
    cut, copy = Cut(field()), Cut(field())
    scene(cut)
    cut.play(1)
    if edited:
        cut.world.nav[8, 8].set_blocked((5, 2))
        cut.world.nav.remove_map((0, 8))
    copy.world = pickle.loads(pickle.dumps(cut.world))
    assert (copy.play(5) == cut.play(5)).all()


@pytest.mark.parametrize("scene", [head_on, momentum, nearest, walker_as_target, object_as_target, cut_off])
def test_orders_go_on_while_maps_come_and_go(scene):
    still, streamed = Cut(field()), Cut(field())
    scene(still), scene(streamed)
    for _ in range(10):
        streamed.world.nav.add_map((0, -8), pf.Grid.empty(8, 8), at=(0, -8))
        streamed.play(0.7)
        streamed.world.nav.remove_map((0, -8))
        trail = streamed.play(0.7)
    assert abs(trail[-1] - still.play(14)[-1]).max() < 0.5
    assert list(streamed.world.states) == list(still.world.states)


def test_a_save_remembers_where_a_threat_on_a_removed_map_is():
    cut, copy = Cut(field()), Cut(field())
    cut.add((15, 9), speed=1).flee(SimpleNamespace(map=(16, 8), position=(1, 1)), distance=6)
    cut.world.nav.remove_map((16, 8))
    copy.world = pickle.loads(pickle.dumps(cut.world))
    trail = cut.play(6)
    assert (copy.play(6) == trail).all() and dist(trail[-1, 0], (17, 9)) >= 6


def test_bodies_keep_apart_at_a_border_and_not_between_planes():
    cut = Cut(field())
    head_on(cut)
    cut.world.nav.add_map("loft", pf.Grid.empty(16, 8), at=(0, 0), plane=1)
    ghost = cut.world.add_agent(("loft", (8, 7)), speed=3, radius=0.4, avoid=True)
    for _ in range(200):
        cut.world.tick(DT)
        assert dist(*map(cut.where, cut.world.agents[:2])) > 0.79
    assert ghost.position == (8, 7) and cut.world.within(ghost, 99) == []


def test_neighbours_and_sight():
    whole, cut, rng = Whole(field()), Cut(field()), np.random.default_rng(1)
    points = (rng.random((25, 2)) * (24, 16)).tolist()
    answers = []
    for stage in whole, cut:
        agents = [stage.add(tuple(each)) for each in points]
        members = agents + [stage.world.add_walker(stage.place((x, 7)), speed=4) for x in (7, 9, 17)]
        stage.world.nearest(members[0])
        members[-1].walk_to(stage.place((2, 8)))
        stage.play(2.1)
        centres = [*members, stage.place((8.25, 8.5))]
        near = [[members.index(each) for each in stage.world.within(at, 6)] for at in centres]
        answers.append((near, [a.can_see(b, 12) for a, b in combinations(members, 2) if a in agents]))
    assert answers[0] == answers[1] and 0.1 < np.mean(answers[0][1]) < 0.9


def test_what_the_game_reads_is_in_the_coordinates_of_the_map():
    cut, events = Cut(field()), []
    agent = cut.add((9, 9))
    agent.on("link", events.append), agent.on("arrive", events.append)
    agent.navigate_to(cut.place((18, 9)))
    cut.play(1)
    assert agent.waypoint == agent.path[-1] == (10, 1)
    cut.play(3)
    (exit, entry), arrival = events[0].link, events[1]
    assert exit == pytest.approx((entry[0] + 8, 1)) and 0 < entry[0] < 0.11 and arrival.path[-1] == (2, 1)
    cut.world.remove(agent)
    assert agent.position == pickle.loads(pickle.dumps(agent)).position == (2, 1)


@pytest.mark.parametrize("order", ["navigate_to", "follow"])
def test_an_order_repeated_in_each_frame_keeps_its_map(order):
    cut, orders = Cut(field()), set()
    agent = cut.add((9, 9))
    for _ in range(150):
        orders.add(agent.navigate_to((10, 1)) if order == "navigate_to" else agent.follow([(10, 1)]))
        cut.world.tick(DT)
    assert len(orders) == 1 and agent.place == ((16, 8), (2, 1))


def test_partial_goes_through_a_link():
    cut = Cut(field())
    cut.world.nav.add_map("loft", pf.Grid.empty(4, 4))
    cut.world.nav.add_link(("loft", (0.5, 0.5)), cut.place((9.5, 9.5)))
    whole, goal = Whole(field()), (22, 14.5)
    agent, twin = cut.world.add_agent(("loft", (3, 3)), speed=3), whole.add((9.5, 9.5))
    order = agent.navigate_to(cut.place(goal), partial=True)
    twin.navigate_to(goal, partial=True)
    for _ in range(300):
        cut.world.tick(DT), whole.world.tick(DT)
    assert order.result == "blocked" and cut.where(agent) == pytest.approx(twin.position)
