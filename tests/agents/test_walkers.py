"""Tile walkers and their moves."""

import asyncio

import pytest
from agents.scenes import cave, heard, names, play

import pathfind as pf


def walker_on(text, cell=(0, 0), speed=2, **options):
    world = pf.World(pf.Grid.from_text(text, cell_size=16))
    walker = world.add_walker(cell, speed=speed, **options)
    return world, walker, heard(walker)


@pytest.mark.parametrize("dt", [0.75, 0.25, 1 / 60])
def test_glides_between_cells_at_any_frame_rate(dt):
    world, walker, events = walker_on("...")
    ended = []
    move = walker.walk_to((2, 0), on_done=ended.append)
    play(world, 0.75, dt)
    assert (walker.cell, walker.next_cell, walker.facing, move.done) == ((1, 0), (2, 0), (1, 0), False)
    assert walker.position == pytest.approx((32, 8))
    world.tick(0.25)
    assert (walker.position, walker.state, move.result, ended) == ((40, 8), "arrived", "arrived", [move])
    assert [(event.name, event.cell[0]) for event in events] == [
        ("leave", 0),
        ("enter", 1),
        ("leave", 1),
        ("enter", 2),
        ("arrive", 2),
    ]


def test_stop_and_new_orders_wait_for_the_step_to_end():
    world, walker, events = walker_on("....")
    first = walker.walk_to((3, 0))
    world.tick(0.1)
    assert walker.walk_to((3, 0)) is first
    second = walker.walk_to((0, 0))
    world.tick(0.5)
    assert (first.result, walker.cell, walker.next_cell) == ("replaced", (1, 0), (0, 0))
    second.push("E").stop()
    assert not second.done
    world.tick(9)
    assert (second.result, walker.cell, walker.state) == ("stopped", (0, 0), "idle")
    assert "arrive" not in names(events)
    with pytest.raises(pf.StateError):
        second.push("E")


def test_a_handler_halts_it_even_in_a_long_tick():
    world, walker, _ = walker_on("......")
    walker.on("enter", lambda event: event.cell == (2, 0) and walker.stop())
    walker.walk_to((5, 0))
    world.tick(100)
    assert walker.cell == (2, 0)


def test_pushed_steps_follow_the_route():
    world, walker, events = walker_on("..#.\n..#.")
    move = walker.walk_to((1, 0)).push("s", pf.Teleport((3, 1)), (0, -1), pf.Face("W"))
    world.tick(1.5)
    assert (walker.cell, walker.facing, move.result) == ((3, 0), (-1, 0), "arrived")
    move = walker.walk("W", "S")
    world.tick(1)
    assert (walker.cell, move.result, move.reason) == ((3, 0), "blocked", "step_refused")
    assert (events[-1].name, events[-1].cell) == ("blocked", (2, 0))


def test_steps_obey_corners_passages_and_edges():
    world, walker, _ = walker_on(".#\n..", speed=0)
    world.nav.set_passage((0, 1), leave="E")
    assert [walker.step(way) for way in ("SE", "N", "S", "N", "E")] == [False, False, True, False, True]
    assert walker.cell == (1, 1)


def test_turn_based_steps_along_a_move():
    world, walker, events = walker_on("...#", speed=0)
    move = walker.walk_to((3, 0))
    world.tick(5)
    assert (walker.step(), walker.cell, move.done) == (True, (1, 0), False)
    assert (walker.step(), walker.cell, move.result) == (True, (2, 0), "touched")
    assert (walker.step(), events[-1].name) == (False, "touch")


def test_it_plans_again_when_the_way_closes():
    world, walker, events = walker_on(".....\n.....")
    move = walker.walk_to((4, 0))
    world.tick(0.2)
    world.nav.set_blocked((2, 0))
    world.tick(9)
    assert move.result == "arrived" and (2, 0) not in [event.cell for event in events]
    move = walker.walk_to((0, 0))
    world.tick(0.2)
    world.nav.set_blocked((2, 1))
    world.tick(9)
    assert (move.result, move.reason) == ("blocked", "unreachable")


@pytest.mark.parametrize("goal", ["wall", "reserved cell", "walker"])
def test_a_goal_that_cannot_be_entered_is_touched(goal):
    world, walker, events = walker_on("...\n##.", reserve=goal != "walker")
    if goal == "wall":
        world.nav.set_blocked((2, 1))
    else:
        person = world.add_walker((2, 1), speed=1, reserve=True)
    move = walker.walk_to(person if goal == "walker" else (2, 1))
    play(world, 2)
    assert (walker.cell, walker.facing, move.result) == ((2, 0), (0, 1), "touched")
    assert (events[-1].name, events[-1].cell) == ("touch", (2, 1))


def test_teleporting_needs_a_route_and_skips_no_trigger():
    world, walker, events = walker_on(".....#.")
    walker.teleport_to((4, 0))
    world.tick(0.001)
    assert (walker.cell, names(events)) == ((4, 0), ["leave", "enter", "arrive"])
    world.triggers.add((2, 0))
    walker.teleport_to((0, 0))
    world.tick(1)
    assert walker.cell == (2, 0)
    world.tick(1)
    walker.teleport_to((4, 0), policy=lambda walker, path: len(path) < 9)
    world.tick(0.001)
    move = walker.teleport_to((6, 0))
    world.tick(0.001)
    assert (walker.cell, move.result) == ((4, 0), "blocked")


def test_links_take_no_time():
    world, walker, events = walker_on("..#..")
    world.nav.add_link((1, 0), (3, 0))
    walker.walk_to((4, 0))
    world.tick(1)
    assert walker.state == "arrived"
    assert [event.link for event in events if event.name == "link"] == [((1, 0), (3, 0))]


def test_walkers_who_reserve_never_share_a_cell():
    grid, places = cave(20)
    world = pf.World(grid)
    cells = [grid.cell_at(place) for place in places]
    moves = [
        world.add_walker(cells[i], speed=3 + i % 3, reserve=True).walk_to(cells[30 + i]) for i in range(30)
    ]
    for _ in range(400):
        world.tick(0.05)
        assert len({walker.cell for walker in world.walkers}) == 30
        entered = [walker.next_cell for walker in world.walkers if walker.next_cell]
        assert len(entered) == len(set(entered))
    assert all(move.done for move in moves)
    assert sum(move.result == "arrived" for move in moves) >= 28


def test_head_on_in_a_corridor_ends_as_occupied():
    world, walker, _ = walker_on("......", (1, 0), reserve=True)
    other = world.add_walker((4, 0), speed=2, reserve=True)
    moves = walker.walk_to((5, 0)), other.walk_to((0, 0))
    play(world, 10)
    assert [move.reason for move in moves] == ["occupied", "occupied"]
    world.remove(other)
    walker.walk_to((5, 0))
    play(world, 3)
    assert (walker.cell, world.walkers) == ((5, 0), (walker,))


def test_hexagons():
    grid = pf.HexGrid.empty(8, 8)
    world = pf.World(grid)
    walker = world.add_walker((0, 0), speed=1)
    walker.walk_to((6, 7))
    world.tick(len(grid.cell_path((0, 0), (6, 7))) - 1)
    assert (walker.state, walker.position) == ("arrived", grid.cell_center((6, 7)))


def test_a_move_can_be_awaited():
    world, walker, _ = walker_on("...")

    async def script():
        return [await walker.walk_to((2, 0)), await walker.walk("N")]

    async def game():
        task = asyncio.create_task(script())
        while not task.done():
            world.tick(0.1)
            await asyncio.sleep(0)
        return task.result()

    assert asyncio.run(game()) == ["arrived", "blocked"]


def test_a_change_of_speed_keeps_its_place():
    world, walker, _ = walker_on("..", speed=1)
    walker.walk("E")
    world.tick(0.5)
    walker.speed = 0
    world.tick(5)
    assert walker.position == (16, 8)
    walker.speed = 5
    world.tick(0.1)
    assert walker.cell == (1, 0)


def test_handlers_that_order_it_where_it_stands_do_not_spin():
    world, walker, events = walker_on("..")
    walker.on("arrive", lambda event: walker.walk_to(walker.cell))
    walker.walk_to((0, 0))
    play(world, 5 / 30)
    assert 5 <= len(events) <= 10


@pytest.mark.parametrize(
    "misuse",
    [
        lambda walker: walker.walk_to((9, 0)),
        lambda walker: walker.walk_to((0.5, 0)),
        lambda walker: walker.walk_to(walker),
        lambda walker: walker.walk("E", "up"),
        lambda walker: walker.walk((2, 0)),
        lambda walker: walker.move.push("W", pf.Teleport((-1, 0))),
        lambda walker: walker.step((0, 0)),
        lambda walker: walker.teleport_to((1, 0), policy=3),
        lambda walker: walker.world.add_walker((0, 0), speed=1, reserve=True),
    ],
)
def test_misuse_leaves_the_move_as_it_was(misuse):
    world, walker, _ = walker_on("...", reserve=True)
    move = walker.walk_to((2, 0))
    with pytest.raises(pf.PathfindError):
        misuse(walker)
    world.tick(5)
    assert (walker.cell, move.result) == ((2, 0), "arrived")


def test_follow_walks_exactly_the_given_cells():
    grid = pf.Grid.empty(6, 3)
    grid.add_link((1, 2), (5, 2))
    world = pf.World(grid)
    walker = world.add_walker((0, 0), speed=4)
    route = [(0, 0), (1, 0), (0, 0), (0, 1), (1, 2), (5, 2), (5, 1)]
    events = heard(walker)
    move = walker.follow(route)
    while not move.done:
        assert walker.follow(route) is move
        world.tick(0.1)
    assert [event.cell for event in events if event.name == "enter"] == route[1:]
    assert (names(events).count("link"), move.result, walker.grid) == (1, "arrived", grid)


@pytest.mark.parametrize("route", [[(0, 0), (1, 0), (2, 0)], [(1, 0), (2, 0)], [(2, 0)]])
def test_follow_takes_over_in_the_middle_of_a_step(route):
    world = pf.World(pf.Grid.empty(3, 1))
    walker = world.add_walker((0, 0), speed=1)
    walker.walk("E")
    world.tick(0.5)
    move = walker.follow(route)
    world.tick(1.5)
    assert (move.result, walker.cell) == ("arrived", (2, 0))


@pytest.mark.parametrize("reason", ["step_refused", "occupied"])
def test_follow_never_goes_round(reason):
    grid = pf.Grid.empty(5, 3)
    world = pf.World(grid)
    walker = world.add_walker((0, 1), speed=0, reserve=True)
    move = walker.follow(grid.cell_path((0, 1), (4, 1)))
    world.add_walker((2, 1), speed=0, reserve=True) if reason == "occupied" else grid.set_blocked((2, 1))
    for wrong in ([], [(9, 9)], [(0.5, 1)], 3):
        with pytest.raises(pf.PathfindError):
            walker.follow(wrong)
    assert walker.step() and not walker.step()
    assert (move.reason, walker.cell) == (reason, (1, 1))


@pytest.mark.parametrize("reserve", [False, True])
def test_a_link_takes_its_duration_and_tells_its_kind(reserve):
    grid = pf.Grid.from_text("..#..")
    grid.add_link((1, 0), (3, 0), duration=2, kind="ladder")
    world, kinds = pf.World(grid), []
    walker = world.add_walker((0, 0), speed=4, reserve=reserve)
    walker.on("link", lambda event: kinds.append(event.kind))
    move = walker.walk_to((4, 0))
    world.tick(1.25)
    assert walker.position == pytest.approx((2.5, 0.5)) and kinds == ["ladder"]
    world.tick(1.2)
    assert not move.done
    world.tick(0.1)
    assert move.result == "arrived"
