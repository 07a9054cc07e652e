"""No false jump and no missed one, by a physics that knows nothing of the planner."""

import random
from math import dist
from statistics import mean

import pytest
from box_physics import TILE, USUAL, Box, Level, random_level, replay, search_inputs, some_flights

import pathfind as pf

BODIES = {
    "usual": {},
    "double_jump": {"air_jumps": 1},
    "variable_jump": {"variable_jump": True},
    "slow_fall": {"max_fall_speed": 300},
    "big": {"size": (40, 50)},
    "small": {"size": (12, 14), "jump_speed": 530},
    "triple_variable": {"air_jumps": 2, "variable_jump": True},
    "quick": {"size": (28, 32), "run_speed": 300, "jump_speed": 700, "gravity": 2500},
}


def assert_lands(level, move, rates):
    for rate in rates:
        for x_first in (True, False):
            box = replay(level, move, rate, x_first)
            assert not box.hurt and box.x == pytest.approx(move.end[0], abs=1), (move, rate)
            assert box.centre[1] == pytest.approx(move.end[1], abs=TILE if box.hanging else 1e-6)


@pytest.mark.parametrize("body", BODIES)
def test_every_flight_lands_at_every_frame_rate(body):
    for seed in range(2):
        level = random_level(seed, **BODIES[body])
        for move in some_flights(level.nav(), seed, 25):
            assert_lands(level, move, (30, 37, 60, 144))


@pytest.mark.parametrize(
    ("body", "seed", "extras", "start"),
    [
        ("double_jump", 1, "-H^^", (560, 401)),  # a frame ends just as the head touches a ceiling
        ("triple_variable", 2, "-H^", (661.6, 145)),  # letting go before the apex would shorten the jump
        ("triple_variable", 8, "-H^", (533.6, 401)),  # an apex may or may not clear a ledge
    ],
)
def test_jumps_in_the_air_land_where_frames_fall_badly(body, seed, extras, start):
    level = random_level(seed, extras=extras, **BODIES[body])
    moves = [move for move in level.nav().flights if dist(move.start, start) < 0.1]
    assert moves
    for move in moves:
        assert_lands(level, move, (30, 35.55))


@pytest.mark.parametrize(
    ("seed", "near", "size", "speeds", "options"),
    [
        # Its feet clear a hazard in the frame in which its head comes to a ceiling.
        (123, (898, 398), (13.49, 35.62), (115.85, 468.7, 820.4), {"air_jumps": 1, "variable_jump": True}),
        # Its head clears a hazard in the first frame of a fall.
        (506, (589, 463), (29.6, 34.2), (190, 582, 2442), {}),
        # Only a jump that is let go of late meets the ceiling.
        (1179, (698, 166), (14.69, 52.6), (299.8, 511.2, 2010), {"variable_jump": True}),
        # Fixed steps jump in the air on time, and so pass a gap quickly.
        (178, (231, 480), (48.26, 63.8), (244.7, 828, 2882), {"air_jumps": 2, "max_fall_speed": 676}),
        (252, (174, 134), (10.65, 51.8), (219.7, 787, 2487), {"air_jumps": 2, "variable_jump": True}),
        (
            15,
            (901, 66),
            (20, 60),
            (180, 480, 1200),
            {"air_jumps": 1, "variable_jump": True, "max_fall_speed": 500},
        ),
    ],
)
def test_flights_of_odd_bodies_land(seed, near, size, speeds, options):
    speeds = dict(zip(("run_speed", "jump_speed", "gravity"), speeds, strict=True))
    level = random_level(seed, extras="-HH^", size=size, **speeds, **options)
    moves = [move for move in level.nav().flights if dist(move.end, near) < 4 * TILE]
    assert moves
    for move in moves:
        assert_lands(level, move, (30,))


@pytest.mark.parametrize("body", BODIES)
def test_the_points_of_a_flight_touch_no_wall_or_hazard(body):
    level = random_level(5, **BODIES[body])
    for move in random.Random(0).sample(level.nav().flights, 100):
        for (x0, y0), (x1, y1) in zip(move.points, move.points[1:], strict=False):
            for share in (0.1, 0.5, 0.9):
                box = Box(level, (x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
                assert not {"#", "^"} & set(box.cells()), move


def seconds_to_land(level, nav, start, goal, rate):
    """In the same physics as brute force, until it stands within a frame's run of the goal."""
    world, box = pf.World(nav), Box(level, start)
    agent = world.add_agent(start)
    agent.navigate_to(goal)
    while not ((box.grounded or box.hanging) and dist(box.centre, goal) <= level.numbers["run_speed"] / rate):
        assert world.time < 30
        world.tick(1 / rate)
        box.step(agent.controls, 1 / rate)
        agent.position = box.centre
    return world.time


def compare_with_brute_force(level, rate):
    """How many surfaces brute force reaches, those of them that routes miss, and the ratios of the times.

    A jump that only a slow frame rate makes would be a false one, so a miss must be reached at 144 too.
    """
    nav = level.nav()
    surfaces = nav.surfaces
    start = next(a for a, b in nav.surfaces[len(nav.surfaces) // 2 :] if b[0] - a[0] > TILE)
    start = start[0] + TILE / 2, start[1]
    middles = {}  # for each surface, the place nearest to its middle that brute force stood on
    for (x, row), seconds in search_inputs(level, start, rate, TILE / 10).items():
        y = row * TILE - level.numbers["size"][1] / 2
        a, b = next((a, b) for a, b in surfaces if a[1] == y and a[0] - 2 <= x <= b[0] + 2)
        candidate = abs(x - (a[0] + b[0]) / 2) // 6, seconds, (x, y)
        middles[a] = min(middles.get(a, candidate), candidate)
    missed = [goal for _, _, goal in middles.values() if not nav.path(start, goal)]
    ratios = [
        (nav.path(start, goal).cost / seconds, seconds_to_land(level, nav, start, goal, rate) / seconds)
        for _, seconds, goal in middles.values()
        if goal not in missed and seconds > 0.5
    ]
    places = search_inputs(level, start, 144, TILE / 10) if missed else ()
    places = {(x, row * TILE - level.numbers["size"][1] / 2) for x, row in places}
    missed = [goal for goal in missed if any(dist(goal, place) < 2 for place in places)]
    return len(middles), missed, ratios


@pytest.mark.parametrize(("body", "extras"), [*((body, "-^") for body in BODIES), ("usual", "-H^")])
def test_routes_reach_what_a_search_of_the_inputs_reaches_and_as_quickly(body, extras):
    numbers = BODIES[body]
    # Brute force is slow with jumps in the air.
    seeds, width = {0: (10, 20), 1: (3, 14), 2: (2, 14)}[numbers.get("air_jumps", 0)]
    levels = [random_level(seed, width, 12, extras, **numbers) for seed in range(seeds)]
    results = [compare_with_brute_force(level, 30) for level in levels]
    assert sum(count for count, _, _ in results) > 2 * seeds
    assert not [goal for _, missed, _ in results for goal in missed]
    planned, played = map(mean, zip(*(pair for _, _, ratios in results for pair in ratios), strict=True))
    assert max(planned, played) < 1.1


@pytest.mark.parametrize("size", [(24, 30), (12, 14), (24, 64)])
def test_a_ladder_is_caught_by_its_lower_end(size):
    level = Level((".... " * 3 + ".H.. " * 3 + ".... " * 3 + "####").split(), USUAL | {"size": size})
    nav, start, goal = level.nav(), level.standing(3, 8), level.standing(1, 2)
    jump, climb = nav.path(start, goal).moves[-2:]
    assert (jump.kind, climb.kind) == ("jump", "climb") and jump.end[1] + size[1] / 2 > 6 * TILE
    assert_lands(level, jump, (30, 37, 60, 144))
    for rate in (30, 144):
        assert seconds_to_land(level, nav, start, goal, rate) < nav.path(start, goal).cost + 0.2


@pytest.mark.parametrize(
    ("body", "seed", "start", "goal"),
    [
        ("small", 138, (366, 281), (510, 249)),  # into a slot that is open for little more than a frame
        ("big", 264, (340, 519), (466, 487)),
        ("quick", 216, (305, 400), (225, 336)),  # by a platform that only exact physics gets above
        ("quick", 5900, (321, 112), (420, 80)),  # by a ceiling, with the frames up to it counted
        ("small", 123, (299, 185), (395, 121)),  # over a hazard, clearing it in the last frame
    ],
)
def test_jumps_with_little_to_spare_are_planned_and_land(body, seed, start, goal):
    level = random_level(seed, extras="-^", **BODIES[body])
    (jump,) = (move for move in level.nav().path(start, goal).moves if move.kind != "run")
    assert_lands(level, jump, (30, 33, 37, 60, 144))


def only_flight(level, start, goal):
    (flight,) = (move for move in level.nav().path(start, goal).moves if move.kind not in ("run", "climb"))
    assert_lands(level, flight, (30, 33, 37, 60, 144))
    return flight


def test_running_off_an_edge_loses_no_frame():
    level = Level(["####....", "........", "###.....", ".....###", "^^^^^^^^"], USUAL | BODIES["quick"])
    assert only_flight(level, level.standing(2, 1), level.standing(6, 2)).kind == "fall"


def test_a_jump_is_made_up_to_a_ladder_overhead():
    level = Level([".....", "..H..", "##H##", ".....", ".....", ".....", "#####"])
    level.numbers["run_speed"] = 90
    jump = level.nav().path(level.standing(2, 5), level.standing(2, 0)).moves[0]
    assert jump.kind == "jump" and jump.start[0] == jump.end[0]
    assert_lands(level, jump, (30, 37, 60, 144))


@pytest.mark.parametrize(
    ("seed", "start", "goal"),
    [
        (346, (4, 7), (1, 5)),  # from just below a ladder's top
        (372, (26, 16), (24, 13)),  # from below its lower end
        (756, (14, 9), (15, 6)),
    ],
)
def test_a_jump_is_made_from_between_two_rungs(seed, start, goal):
    level = random_level(seed)
    nav, start, goal = level.nav(), level.standing(*start), level.standing(*goal)
    jump = [move for move in nav.path(start, goal).moves if move.kind == "jump"][-1]
    assert jump.points[1][1] - jump.start[1] == pytest.approx(TILE / 2)
    assert_lands(level, jump, (30, 33, 37, 60, 144))
    for rate in (30, 144):
        assert seconds_to_land(level, nav, start, goal, rate) < nav.path(start, goal).cost + 0.2


def test_a_body_runs_on_while_it_comes_down_and_lets_go_once_above_its_ledge():
    level = Level(("........ " * 4 + "...##### " * 2 + "########").split(), USUAL | BODIES["variable_jump"])
    nav, start, goal = level.nav(), level.standing(0, 5), level.standing(7, 3)
    assert seconds_to_land(level, nav, start, goal, 30) <= (goal[0] - start[0]) / 180 + 2 / 30


def test_a_body_that_has_flown_past_its_landing_does_not_turn_back():
    level = random_level(750, extras="-^", **BODIES["slow_fall"])
    nav, start, goal = level.nav(), (165.6, 369), (627.6, 497)
    assert seconds_to_land(level, nav, start, goal, 30) < nav.path(start, goal).cost + 0.2


def test_one_who_catches_a_ladders_end_beside_a_floor_goes_on_by_the_ladder():
    level = random_level(20384)
    nav, start, goal = level.nav(), (549.6, 401), (127.2, 273)
    assert seconds_to_land(level, nav, start, goal, 30) < nav.path(start, goal).cost + 0.3


def test_a_ladder_is_grabbed_on_the_way_up():
    level = Level((".... " * 2 + ".H.. " * 6 + "####").split())
    moves = level.nav().path(level.standing(2, 7), level.standing(1, 1)).moves
    jump = next(each for each in moves if each.kind != "run")
    assert jump.kind == "jump" and jump.end[1] < jump.start[1] and jump.duration < 480 / 1200
    assert_lands(level, jump, (30, 37, 60, 144))


def test_a_ladder_is_caught_and_left_by_its_sides_unless_the_game_centres_the_body():
    level = Level([".....H....."] * 5 + ["#....H..###"] + ["..........."] * 3 + ["^" * 11])
    level.numbers["run_speed"] = 150
    start, goal = level.standing(0, 4), level.standing(10, 4)
    assert not level.nav(ladder_sideways=False).path(start, goal)
    nav = level.nav()
    for rate in (30, 60, 144):
        assert seconds_to_land(level, nav, start, goal, rate) < nav.path(start, goal).cost + 0.2


def test_a_jump_in_the_air_is_cut_short_above_its_ledge():
    level = Level((".... " * 5 + "---- " + ".... " * 3 + "####").split(), USUAL | BODIES["triple_variable"])
    (jump,) = level.nav().path(level.standing(1, 8), level.standing(1, 4)).moves
    assert jump.end[1] - min(y for _, y in jump.points) < TILE / 4


def test_a_short_jump_starts_where_the_body_is_and_keeps_an_even_pace():
    level = Level([".......", ".......", ".......", ".......", "###.###"])
    start, goal = (88, 113), (144, 113)
    (jump,) = level.nav().path(start, goal).moves
    assert (jump.kind, jump.start, jump.end) == ("jump", start, pytest.approx(goal))
    apex = min(jump.points, key=lambda point: point[1])
    assert apex[0] == pytest.approx(116, abs=4)


def test_a_second_jump_does_not_wait_for_the_apex():
    level = Level((".... " * 5 + "..## " * 4 + "####").split())
    level.numbers["air_jumps"] = 1
    route = level.nav().path(level.standing(1, 8), level.standing(2, 4))
    assert route.cost < 2 * 480 / 1200


def kinds(rows, start, goal, **numbers):
    level = Level(rows.split())
    level.numbers |= numbers
    route = level.nav().path(level.standing(*start), level.standing(*goal))
    return [move.kind for move in route.moves if move.kind != "run"] if route else None


def test_a_ledge_is_reached_only_if_the_slowest_frame_rate_clears_it():
    rows = "..... ..... ...## ...## ...## #####"
    assert kinds(rows, (0, 4), (4, 1)) is None  # the exact apex is level with it
    assert kinds(rows, (0, 4), (4, 1), jump_speed=495) is None
    assert kinds(rows, (0, 4), (4, 1), jump_speed=510) == ["jump"]
    assert kinds(rows, (0, 4), (4, 1), jump_speed=495, min_frame_rate=120) == ["jump"]
    assert kinds(rows, (0, 4), (4, 1), air_jumps=1) == ["jump"]


def test_platforms_are_jumped_through_and_dropped_through():
    rows = "... ... --- ... ###"
    assert kinds(rows, (1, 3), (1, 1)) == ["jump"]
    assert kinds(rows, (1, 1), (1, 3)) == ["drop"]


def test_a_second_jump_is_made_as_late_as_still_clears_its_ledge():
    level = random_level(124, extras="-^", air_jumps=1)  # the first jump ends at the ledge's underside
    route = level.nav().path(level.standing(16, 8), level.standing(18, 4))
    (jump,) = (move for move in route.moves if move.kind != "run")
    assert_lands(level, jump, (30, 37, 60, 144))


def test_a_ladder_leads_up_a_shaft():
    assert kinds("... #H# #H# #H# #H# .H. ###", (0, 5), (2, 0), jump_speed=0) == ["climb"]


def test_only_a_short_hop_passes_under_spikes():
    rows = "^^^^^^^ ....... ....... ....... ###^###"
    assert kinds(rows, (0, 3), (6, 3)) is None
    assert kinds(rows, (0, 3), (6, 3), variable_jump=True) == ["jump"]


def test_a_ceiling_cuts_a_jump_short():
    low = "####### ....... ....... #{}## #######"
    assert kinds(low.format("^^##"), (0, 2), (6, 2)) == ["jump"]
    assert kinds(low.format("^^^^"), (0, 2), (6, 2)) is None
    assert kinds("....... ....... " + low.format("^^^^").replace("#######", ".......", 1), (0, 4), (6, 4))


def test_a_fall_is_steered_back_under_its_ledge():
    assert kinds("..... ###.. " + "..... " * 6 + ".#... ^^^^^", (0, 0), (1, 7), jump_speed=0) == ["fall"]
