"""One machine: time, the order of callbacks, and what happens when they raise."""

import sysconfig
import tracemalloc
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathfind import Chart, Go, Machine, PathfindError, Pattern, State, StateError, Turn


def logged(name, *states, **options):
    hooks = {"enter": lambda log: log.append(f"+{name}"), "exit": lambda log: log.append(f"-{name}")}
    return State(name, *states, **hooks | options)


def fail(*_):
    raise KeyError("from a callback")


@pytest.mark.parametrize("fps", [1, 24, 30, 60, 144, 165, 1000])
def test_results_do_not_depend_on_the_frame_rate(fps):
    def spend(name):
        return lambda spent, dt: spent.update({name: spent[name] + dt})

    machine = Chart(
        State("a", duration=0.1, then="b", update=spend("a")),
        State("b", duration=lambda _: 0.25, then="a", update=spend("b")),
    ).start({"a": 0, "b": 0})
    for _ in range(3 * fps):
        machine.update(1 / fps)
    assert (machine.state, machine.time, machine.progress) == ("b", 0.1, 0.4)
    assert machine.owner == pytest.approx({"a": 0.9, "b": 2.1})


@given(st.lists(st.integers(0, 5000), max_size=20))
def test_timers_match_arithmetic(milliseconds):
    machine = Chart(State("a", duration=0.3, then="b"), State("b", duration=0.7, then="a")).start()
    for step in milliseconds:
        machine.update(step / 1000)
    at = sum(milliseconds) % 1000
    assert (machine.state, machine.time) == (("a", at / 1000) if at < 300 else ("b", (at - 300) / 1000))


def test_durations_given_on_entry_are_scaled_too():
    machine = Chart(State("idle"), State("attack", State("windup", duration=1), tags="slow")).start()
    assert (machine.duration, machine.progress) == (None, 0)
    machine.scale("slow", 2)
    machine.go("windup", duration=3)
    assert machine.duration == 6
    machine.go("windup")
    machine.update(5)
    assert (machine.state, machine.duration, machine.progress) == ("windup", 2, 1)
    with pytest.raises(ValueError, match="Did you mean 'slow'"):
        machine.scale("slo", 2)


def test_a_parents_timer_runs_across_its_children():
    chart = Chart(
        State(
            "rage",
            State("a", duration=1, then="b"),
            State("b", duration=1, then="a"),
            duration=3.5,
            then="calm",
        ),
        State("calm"),
    )
    machine = chart.start()
    machine.update(3.25)
    assert (machine.time, machine.time_in("rage"), machine.time_in("calm")) == (0.25, 3.25, 0)
    assert machine.is_in("rage") and not machine.is_in("a")
    machine.update(1)
    assert (machine.state, machine.time) == ("calm", 0.75)


def test_then_leaves_its_state_even_for_a_state_inside():
    machine = Chart(
        logged("lap", logged("run", on={"line": "end"}), State("end", final=True), then="run")
    ).start([])
    machine.send("line")
    assert machine.owner == ["+lap", "+run", "-run", "-lap", "+lap", "+run"] and not machine.finished


def test_then_waits_out_a_cooldown():
    machine = Chart(State("dash", duration=1, cooldown=2.5, then="rest"), State("rest", then="dash")).start()
    machine.update(3.75)
    assert (machine.state, machine.time) == ("dash", 0.25)


def test_grace_lets_only_urgent_events_through():
    chart = Chart(State("a", grace=1, on={"key": "b"}), State("b"), on={"die": Go("b", urgent=True)})
    assert not chart.start().send("key") and chart.start().send("die")


def test_a_pattern_skips_what_is_not_possible_and_never_goes_back_a_phase():
    pattern = Pattern(["a", Go("b", guard=lambda _: False), "c"], by=len, phases={0: ["b"]})
    moves = [State(name, on={"done": "choose"}) for name in "abc"]
    machine = Chart(State("choose", then=pattern), *moves).start([1])
    seen = []
    for owner in [1], [1], [], [1], [1]:
        seen.append(machine.state)
        machine.owner = owner
        machine.send("done")
    assert "".join(seen) == "acabb" and machine.phase == 1


def test_order_of_nested_callbacks():
    chart = Chart(
        logged("p", logged("a"), logged("b"), on={"in": "b", "out": Go("q", action=list.append)}),
        logged("q", logged("c")),
    )
    machine = chart.start([])
    listener = machine.listen(lambda log, old, new: log.append(f"{old}>{new}"))
    machine.send("in")
    machine.send("out", "action")
    machine.unlisten(listener)
    machine.go("q")
    machine.finish()
    assert " ".join(machine.owner) == "+p +a -a +b a>b -b -p action +q +c b>c -c -q +q +c -c -q"


def test_inner_events_and_outer_conditions_come_first():
    chart = Chart(
        State("a", on={"x": "b", "y": None, "z": (bool, "b")}, when=["b"]),
        State("b"),
        State("c"),
        on=dict.fromkeys("xyz", "c"),
        when=[(lambda _: True, "c")],
    )
    machines = [chart.start() for _ in range(4)]
    for machine, event in zip(machines, "xyz", strict=False):
        machine.send(event)
    machines[3].update(0)
    assert [machine.state for machine in machines] == ["b", "a", "c", "c"]


def test_a_change_asked_for_in_a_callback_waits():
    def enter(log):
        machine.go("c")
        log.append(machine.state)

    machine = Chart(logged("a", on={"x": "b"}), logged("b", enter=enter), logged("c")).start([])
    machine.send("x")
    assert machine.owner == ["+a", "-a", "b", "-b", "+c"]


@pytest.mark.parametrize("how", ["then", "when", "go"])
def test_an_endless_loop_is_named(how):
    def state(name, to):
        ways = {"then": {"then": to}, "when": {"when": to}, "go": {"enter": lambda _: machine.go(to)}}
        return State(name, **ways[how])

    machine = Chart(State("idle", duration=1, then="b"), state("a", "b"), state("b", "a")).start()
    with pytest.raises(StateError, match=r": a -> b -> a\."):
        machine.update(2)
    machine.go("idle")
    assert machine.state == "idle"


def test_a_huge_dt_does_not_hang(monkeypatch):
    monkeypatch.setattr("pathfind.fsm.machine.MAX_TIMERS", 100)
    with pytest.raises(StateError, match="smaller dt"):
        Chart(State("a", duration=1, then="a")).start().update(1e15)


@pytest.mark.parametrize("listening", [False, True])
def test_a_change_completes_when_callbacks_raise(listening):
    machine = Chart(
        State("a", exit=fail, on={"x": "b"}), State("b", enter=fail, on={"x": "c"}), State("c")
    ).start()
    if listening:
        machine.listen(lambda *_: None)
    with pytest.raises(KeyError) as caught:
        machine.send("x")
    assert machine.state == "b" and len(caught.value.__notes__) == 1
    assert machine.send("x") and machine.state == "c"


def test_a_raising_guard_is_false_and_a_bad_duration_is_zero():
    machine = Chart(
        State("a", on={"x": (fail, "b")}, update=fail, duration=1, then="b"),
        State("b", duration=lambda _: nan, then="c"),
        State("c"),
    ).start()
    with pytest.raises(KeyError):
        machine.send("x")
    assert machine.state == "a"
    with pytest.raises(KeyError) as caught:
        machine.update(1.5)
    assert (machine.state, machine.time) == ("c", 0.5) and "duration of 'b'" in caught.value.__notes__[0]


def test_system_exit_passes_straight_through():
    def leave(_):
        raise SystemExit

    machine = Chart(State("a"), State("quit", enter=leave)).start()
    with pytest.raises(SystemExit):
        machine.go("quit")
    machine.go("a")
    assert machine.state == "a"


def test_misuse_changes_nothing():
    chart = Chart(State("a"))
    machine = chart.start()
    machine.update(1)
    before = machine.save()
    for misuse in (
        *(lambda dt=dt: machine.update(dt) for dt in (-1, nan, inf, "1", None)),
        lambda: machine.go("b"),
        lambda: machine.go([]),
        lambda: machine.go("a", duration=-1),
        lambda: machine.send([]),
        lambda: machine.is_in("b"),
        lambda: machine.listen(3),
        lambda: machine.__init__(chart),
        lambda: Machine(chart).send("x"),
        lambda: Machine(chart).update(1),
    ):
        with pytest.raises(PathfindError):
            misuse()
    assert not machine.send("arrive", object()) and machine.save() == before


def test_a_turn_cannot_be_forced_from_its_holder():
    chart, turn = Chart(State("wait"), State("attack", turn=True), on={"x": "attack"}), Turn()
    first, second = chart.start(turn=turn), chart.start(turn=turn)
    assert first.send("x") and not second.send("x")
    with pytest.raises(StateError, match="needs the turn"):
        second.go("attack")
    first.finish()
    assert turn.holder is None and second.send("x")


@pytest.mark.skipif(bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="objects have larger headers")
def test_a_machine_takes_under_250_bytes():
    chart, machines = Chart(State("a", duration=1, then="b"), State("b", duration=1, then="a")), [None] * 2000
    tracemalloc.start()
    for number in range(len(machines)):
        machines[number] = chart.start()
        machines[number].update(1.5)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size / len(machines) < 250
