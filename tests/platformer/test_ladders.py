"""Whatever happens at any height on a ladder, the body goes on from there."""

from math import dist

import pytest
from box_physics import TILE, Box, Level

import pathfind as pf

LADDERS = {
    "free": "........ ........ ........ ...H.... ...H.... ...H.... ########",
    "one cell": "........ ........ ........ ........ ........ ...H.... ########",
    "one cell in the air": "........ ........ ........ ...H.... ........ ........ ########",
    "hanging": "........ ........ ...H.... ...H.... ........ ........ ########",
    "beside a ledge": "........ ........ ........ ###H.... ...H.... ...H.... ########",
    "through a floor": "........ ........ ........ .--H##.. ...H.... ...H.... ########",
    "beside another": "........ ........ ....H... ...HH... ...HH... ...H.... ########",
    "beside its twin": "........ ........ ........ ..HH.... ..HH.... ..HH.... ########",
    "below another": "........ ...H.... ...H.... ........ ...H.... ...H.... ########",
    "up to a ceiling": "........ ..###... ...H.... ...H.... ...H.... ...H.... ########",
    "above a platform": "........ ...H.... ...H.... ..---... ........ ........ ########",
    "short of a floor": "........ ...H.... ...H.... ....##.. ........ ........ ########",
    "by a corner": "........ ........ ....#... ...H.... ...H.... ...H.... ########",
    "staggered": "........ ...H.... ...H.... ....H... ....H... ....H... ########",
    "under a ceiling": "........ ..###... ........ ...H.... ...H.... ...H.... ########",
}
BODIES = {
    "usual": {"size": (22, 28), "run_speed": 170},
    "small": {"size": (14, 16), "jump_speed": 400, "air_jumps": 2, "variable_jump": True},
    "quick": {"size": (28, 32), "run_speed": 300, "jump_speed": 700, "gravity": 2500},
    "big": {"size": (40, 50), "climb_speed": 90},
}
USUAL = Level([]).numbers
X = 3.5 * TILE
DT = 1 / 60


@pytest.fixture(params=[(ladder, body) for ladder in LADDERS for body in BODIES], ids=", ".join)
def level(request):
    ladder, body = request.param
    return Level(LADDERS[ladder].split(), USUAL | BODIES[body])


def holds(level, depths):
    """The centres at which the body hangs, with its feet so far below the top of each row."""
    half = level.numbers["size"][1] / 2
    boxes = [Box(level, (X, y * TILE + depth - half)) for y in range(6) for depth in depths]
    return [box.centre for box in boxes if box.hanging and "#" not in box.cells()]


def goals(nav):
    """The ends of each surface, and a point near each."""
    return [
        (x, a[1]) for a, b in nav.surfaces for x in (a[0], min(a[0] + 4, b[0]), max(b[0] - 4, a[0]), b[0])
    ]


def is_held(level, centre):
    box = Box(level, centre)
    return box.grounded or box.touches_ladder(1e-3)


def test_routes_run_and_climb_only_where_something_holds_the_body(level):
    nav = level.nav()
    for hold in holds(level, [0, 0.01, *range(1, TILE, 2), TILE - 0.01]):
        for other in goals(nav) + holds(level, [9]):
            for move in nav.path(hold, other).moves + nav.path(other, hold).moves:
                (x0, y0), (x1, y1) = move.start, move.end
                if move.kind in ("run", "climb"):
                    assert abs(y1 - y0 if move.kind == "run" else x1 - x0) < 1e-4, (hold, other, move)
                    for share in (0.01, 0.25, 0.5, 0.75, 0.99):
                        centre = x0 + share * (x1 - x0), y0 + share * (y1 - y0)
                        assert is_held(level, centre), (hold, other, move)


@pytest.mark.parametrize("by_controls", [False, True])
@pytest.mark.parametrize("event", ["order", "chase", "push", "edit"])
def test_it_goes_on_from_any_height(level, event, by_controls):
    nav = level.nav()
    floor_ends = [level.standing(x, 5) for x in (1, 6)]
    for i, hold in enumerate(holds(level, [0, 0.5, 3.02, 9, 15, 22, 31.5])):
        for goal in [*floor_ends, goals(nav)[i % len(goals(nav))]]:
            if not (route := nav.path(hold, goal)):
                assert goal not in floor_ends, hold
                continue
            world, box = pf.World(nav), Box(level, hold)
            agent, *_ = agents = [world.add_agent(hold) for _ in range(10 if event == "chase" else 1)]
            order, *_ = [each.navigate_to(goal) for each in agents]
            for frame in range(round((route.cost + (2.5 if event == "push" else 1)) / DT)):
                if frame == 1 and event == "edit":
                    nav.grid.set_blocked((7, 0), True)
                    nav.grid.set_blocked((7, 0), False)
                if frame == 0 and event == "push":
                    push = [(90, 0), (-200, 0), (0, -150), (-60, 90)][i % 4]
                    if by_controls:
                        box.move_x(push[0] / 20)
                        box.move_y(push[1] / 20, True)
                        agent.position = box.centre
                    else:
                        agent.push(push, 0.05)
                world.tick(DT)
                if by_controls:
                    box.step(agent.controls, DT)
                    agent.position = box.centre
                if order.done:
                    break
            if event == "push" and not nav.path(floor_ends[0], goal):
                assert order.done and order.reason != "stuck", (hold, goal)
            else:
                assert order.result == "arrived" and dist(agent.position, goal) < 15, (hold, goal)
