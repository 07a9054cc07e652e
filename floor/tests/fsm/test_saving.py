"""Plain saves, pickles and deep copies all play on exactly."""

import copy
import json
import pickle

import pytest

from pathfind import Chart, Go, Machine, PathfindError, Pattern, Scheduler, Stack, State, StateError, Turn


def pickled(value):
    return pickle.loads(pickle.dumps(value))


copiers = pytest.mark.parametrize("clone", [pickled, copy.deepcopy])


class Boss:
    def __init__(self, game, name):
        self.game, self.name, self.health = game, name, 10.0
        self.brain = Machine(game.chart, self, turn=game.turn, scales={"windup": 0.7})
        self.brain.listen(self.report)

    def report(self, owner, old, new):
        self.game.log.append((self.name, new))

    def bleed(self, dt):
        self.health -= dt

    def strength(self):
        return self.health


class Game:
    """Full of cycles: even the chart's callbacks lead back to the machines that run it."""

    def __init__(self):
        self.log, self.turn, self.scheduler = [], Turn(), Scheduler()
        self.chart = Chart(
            State("choose", then=Pattern(["slam", "rest"], by=Boss.strength, phases={8: ["slam"]})),
            State(
                "slam",
                State("raise", duration=0.9, tags="windup", then=Go("hit", action=self.shake)),
                State("hit", duration=0.31, update=Boss.bleed, then="choose"),
                turn=True,
                cooldown=1.3,
            ),
            State("rest", duration=0.47, then="choose"),
        )
        self.bosses = [Boss(self, name) for name in "abc"]
        for boss in self.bosses[:2]:
            self.scheduler.add(boss.brain)
        self.stack = self.scheduler.add(Stack(self.bosses[2].brain))
        self.stack.push(Machine(Chart(State("nap", duration=3, then="up"), State("up", final=True)), self))

    def shake(self, boss):
        self.log.append(boss.health)

    def play(self, frames):
        for frame in range(frames):
            self.scheduler.update(0.01 + frame % 7 / 97)
        return self.log, [boss.brain.save() for boss in self.bosses]


@copiers
@pytest.mark.parametrize("frames", [0, 30, 200])
@pytest.mark.parametrize(
    "part",
    [
        lambda game: game,
        lambda game: game.chart,
        lambda game: game.turn,
        lambda game: game.scheduler,
        lambda game: game.stack,
        lambda game: game.bosses[0].brain,
        lambda game: game.bosses[2].brain,
    ],
)
def test_a_game_plays_on_whichever_part_is_reached_first(clone, frames, part):
    game = Game()
    game.play(frames)
    _, twin = clone((part(game), game))
    assert twin.play(700) == game.play(700) and twin.log is not game.log
    assert game.bosses[0].brain.phase == 1


@copiers
def test_a_member_copied_alone_runs_by_itself(clone):
    chart, scheduler = Chart(State("a", duration=2, then="b"), State("b")), Scheduler()
    machine, stack = scheduler.add(chart.start()), scheduler.add(Stack(Machine(chart)))
    scheduler.update(1.5)
    for twin in clone(machine), clone(stack):
        twin.update(1)
        assert twin.state == "b"
    assert (machine.time, stack.top.time) == (1.5, 1.5)


@copiers
def test_free_stacks_and_machines_at_each_stage(clone):
    chart = Chart(State("a"))
    stack, done = Stack(Machine(chart), Machine(chart)), chart.start()
    stack.update(1)
    done.finish([1])
    stack, done, new = clone((stack, done, Machine(chart)))
    stack.update(1)
    assert [each.time for each in stack] == [0, 2]
    assert done.finished and done.result == [1] and new.state is None and new.start().state == "a"


def test_deep_copy_works_with_lambdas():
    machine = Chart(State("a", on={"x": "b"}), State("b", enter=lambda log: log.append(1))).start([])
    twin = copy.deepcopy(machine)
    twin.send("x")
    assert (twin.owner, machine.owner) == ([1], []) and twin.chart is machine.chart


def test_pickles_name_no_private_module():
    assert b"pathfind." not in pickle.dumps(Game())


def test_a_plain_save_goes_through_json_and_runs_no_callback():
    game = Game()
    game.play(50)
    for boss in game.bosses:
        saved, turn = json.loads(json.dumps(boss.brain.save())), Turn()
        twin = game.chart.restore(saved, None, turn=turn)
        assert twin.save() == saved and (turn.holder is twin) == (game.turn.holder is boss.brain)


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 99},
        {"states": None},
        {"states": [{"name": "gone", "time": 0, "duration": None}]},
        {"states": [{"name": "hit", "time": 0, "duration": None}]},
        {"states": [{"name": "rest", "time": -1, "duration": None}]},
        {"patterns": {"choose": [0, 9]}},
        {"patterns": {"rest": [0, 0]}},
        {"cooldowns": 3},
    ],
)
def test_a_damaged_save_is_refused(damage):
    game = Game()
    with pytest.raises(PathfindError):
        game.chart.restore(game.bosses[0].brain.save() | damage)


def test_a_checkpoint_can_save_but_not_pickle_from_its_enter():
    saves = []

    def autosave(_):
        saves.append(machine.save())
        pickle.dumps(machine)

    chart = Chart(State("a"), State("checkpoint", enter=autosave))
    machine = chart.start()
    with pytest.raises(StateError, match="between updates"):
        machine.go("checkpoint")
    assert chart.restore(saves[0]).state == "checkpoint"
