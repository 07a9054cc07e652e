"""Saves of charts, machines, stacks, turns and schedulers, in both formats."""

import copy
import pickle
import zlib

import pytest
from saves.machine_scenes import FIXTURE, Brain, Game, Mood, Rest, Screens, scenes

import pathfind as pf

OLD_SAVES = pickle.loads(zlib.decompress(FIXTURE.read_bytes()))


def pickled(value):
    return pickle.loads(pickle.dumps(value))


copiers = pytest.mark.parametrize("clone", [pickled, copy.deepcopy])


def check_the_games_own_parts(game):
    assert all(each.game is game for each in (game.turn, game.scheduler, game.chart, game.menus, game.state))
    assert (type(game.brain), type(game.menus), type(game.state)) == (Brain, Screens, Rest)
    assert [boss.brain.badge for boss in game.bosses] == list("abcd")
    assert game.chart.resolve("sulk") is Mood.CALM
    assert game.unstarted.state is None and game.unstarted.start().state == "credits"


@pytest.mark.parametrize("number", range(len(OLD_SAVES)))
@pytest.mark.parametrize("again", [lambda scene: scene, pickled])
def test_format_1_plays_on_as_it_did_in_its_release(number, again):
    data, present, future = OLD_SAVES[number]
    _, game = again(pickle.loads(data))
    check_the_games_own_parts(game)
    assert game.play(0) == present
    assert game.play(80) == future


def test_the_plain_saves_of_the_first_release_restore():
    chart = Game().chart
    for _, (_, plain_saves, _), _ in OLD_SAVES:
        assert [chart.restore(saved).save() for saved in plain_saves] == plain_saves


@copiers
def test_format_2_plays_on_from_any_part(clone):
    for scene in scenes():
        _, twin = clone(scene)
        check_the_games_own_parts(twin)
        assert twin.play(80) == scene[1].play(80)


@copiers
@pytest.mark.parametrize("entry", range(4))
def test_thousands_of_members_need_no_deeper_stack(clone, entry):
    chart = pf.Chart(pf.State("wait", then="act"), pf.State("act", turn=True, duration=1, then="wait"))
    scheduler, turn, idle = pf.Scheduler(), pf.Turn(), pf.Chart(pf.State("idle"))
    machines = [scheduler.add(chart.start((number, scheduler), turn=turn)) for number in range(1500)]
    stack = scheduler.add(pf.Stack(*(pf.Machine(idle, scheduler) for _ in range(400))))
    parts = scheduler, turn, stack, machines[-1]
    _, (scheduler, turn, stack, _) = clone((parts[entry], parts))
    scheduler.update(2.5)
    assert (turn.holder.owner[0], len(scheduler), len(stack), stack.top.time) == (2, 1501, 400, 2.5)


class Slotted(pf.Machine):
    __slots__ = ("mark",)


@copiers
def test_a_subclass_keeps_its_slots(clone):
    machine = Slotted(pf.Chart(pf.State("a")))
    machine.mark = 7
    assert clone(machine).mark == 7


def test_a_callback_of_the_package_is_saved_by_its_public_name():
    chart = pf.Chart(pf.State("a", on={"quit": pf.Machine.finish}))
    assert b"pathfind." not in pickle.dumps(chart)
    inner = chart.start()
    pickled(chart).start(inner).send("quit")
    assert inner.finished


def samples():
    chart = pf.Chart(pf.State("a", duration=1, then=pf.Pattern(["a"])))
    return {
        "Go": pf.Go("a"),
        "Pattern": pf.Pattern(["a"]),
        "State": pf.State("a"),
        "Chart": chart,
        "Machine": chart.start(),
        "Turn": pf.Turn(),
        "Stack": pf.Stack(chart.start()),
        "Scheduler": pf.Scheduler(),
    }


def load(thing, change):
    restore, arguments, record = thing.__reduce__()
    restore(*arguments).__setstate__(change(record))


@pytest.mark.parametrize("kind", samples())
def test_a_missing_or_unknown_field_is_an_error(kind):
    thing = samples()[kind]
    load(thing, dict)
    with pytest.raises(pf.InvalidValueError, match="unknown field 'pace'"):
        load(thing, lambda record: record | {"pace": 1})
    for name in list(thing.__reduce__()[2])[1:]:
        with pytest.raises(pf.InvalidValueError, match=f"lacks the field '{name}'"):
            load(thing, lambda record, name=name: {key: record[key] for key in record if key != name})


@pytest.mark.parametrize(
    ("kind", "damage"),
    [
        ("Go", {"target": 3}),
        ("Go", {"duration": -1.0}),
        ("Go", {"guard": "open"}),
        ("Pattern", {"thresholds": [1.0]}),
        ("Pattern", {"cycles": [[]]}),
        ("State", {"then": "a"}),
        ("State", {"name": None}),
        ("Chart", {"initial": "gone"}),
        ("Chart", {"states": []}),
        ("Machine", {"chart": None}),
        ("Machine", {"states": [{"name": "gone", "time": 0, "duration": None}]}),
        ("Machine", {"patterns": [("a", (0, 5))]}),
        ("Turn", {"holder": "me"}),
        ("Stack", {"layers": [{"machine": None, "overlay": False, "pause": True}]}),
        ("Scheduler", {"machines": [samples()["Machine"]] * 2}),
    ],
)
def test_a_damaged_field_is_an_error(kind, damage):
    with pytest.raises(pf.InvalidValueError, match=f"saved {kind} is damaged"):
        load(samples()[kind], lambda record: record | damage)
