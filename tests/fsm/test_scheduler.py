"""Many machines on one clock, and machines on a stack."""

import copy
import gc
import sys
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathfind import Chart, Go, Machine, PathfindError, Scheduler, Stack, State, StateError, Turn

NAMES = "abcde"
IDLE = Chart(State("idle"))


def fail(*_):
    raise KeyError("from a callback")


@st.composite
def charts(draw):
    """Five states, the last two nested in the third, with random features. Each logs its callbacks."""
    names = st.sampled_from(NAMES)
    route = names | st.builds(
        Go, names, guard=st.just(lambda log: len(log) % 2), action=st.just(list.reverse)
    )

    def state(name, *inner):
        features = {
            "then": route,
            "cooldown": st.sampled_from([0.5, 2]),
            "tags": st.just("slow"),
            "grace": st.just(0.25),
            "update": st.just(lambda log, dt: log.append(dt)),
            "when": st.just((lambda log: len(log) == 9, "a")),
        }
        chosen = draw(st.sets(st.sampled_from(list(features)), max_size=2))
        return State(
            name,
            *inner,
            enter=lambda log: log.append(f"+{name}"),
            exit=lambda log: log.append(f"-{name}"),
            on={"x": draw(route), "y": draw(route)},
            duration=draw(st.sampled_from([0.1, 0.75, 1])),
            **{feature: draw(features[feature]) for feature in sorted(chosen)},
        )

    return Chart(state("a"), state("b"), state("c", state("d"), state("e")))


@given(
    charts(),
    st.lists(
        st.sampled_from(["x", "y", *"abc", "copy", "move", 0, 1 / 60, 0.3, 2.5]), min_size=10, max_size=40
    ),
)
def test_every_way_of_running_a_machine_agrees(chart, script):
    scheduler = Scheduler()
    scheduler.update(7)
    no_short_cuts = chart.extend()
    for node in no_short_cuts._graph.root.walk():
        for target in no_short_cuts._graph.root.walk():
            node.forced_edge(target)
        for event in "xy":
            node.event_edges(event)
        node.shortcuts.clear()
    plain, general, scheduled = (each.start([], scales={"slow": 2}) for each in (chart, no_short_cuts, chart))
    scheduler.add(scheduled)
    for step in script:
        if step == "copy":
            scheduler, scheduled = copy.deepcopy((scheduler, scheduled))
            plain = chart.restore(plain.save(), plain.owner)
        elif step == "move":
            scheduler.remove(scheduled)
            scheduler.update(1)
            scheduler.add(scheduled)
        elif step in list(NAMES):
            for each in plain, general, scheduled:
                each.go(step)
        elif isinstance(step, str):
            assert plain.send(step) == general.send(step) == scheduled.send(step)
        else:
            for each in plain, general, scheduler:
                each.update(step)
        assert plain.owner == general.owner == scheduled.owner
        assert plain.save() == general.save() == scheduled.save()


def test_waiting_machines_run_no_code_but_read_right():
    chart = Chart(State("a", cooldown=8, then="b"), State("b", duration=4, then="a"))
    scheduler, calls = Scheduler(), []
    machines = [scheduler.add(chart.start()) for _ in range(1000)]
    for dt, expected in (1, (1, 0.25, 7)), (1, (6, 1, 2)):
        previous = sys.getprofile()
        sys.setprofile(lambda *_: calls.append(1))
        scheduler.update(dt)
        sys.setprofile(previous)
        assert {(each.time, each.progress, each.cooldown("a")) for each in machines} == {expected}
        scheduler.update(4)
    assert len(calls) < 50


def test_timers_run_in_time_order_and_ties_in_the_order_of_adding():
    log, scheduler = [], Scheduler()
    chart = Chart(
        State("wait", duration=lambda name: len(name), then="ring"), State("ring", enter=log.append)
    )
    for name in "ccc", "b", "a", "dd":
        scheduler.add(Machine(chart, name))
    scheduler.update(5)
    assert log == ["b", "a", "dd", "ccc"]


def test_an_event_from_a_neighbour_arrives_at_its_exact_time():
    scheduler = Scheduler()
    runner = Chart(State("run", update=list.append, on={"stop": "rest"}), State("rest"))
    runner = scheduler.add(runner.start([]))
    bell = Chart(
        State("wait", duration=0.25, then="ring"), State("ring", enter=lambda _: runner.send("stop"))
    )
    scheduler.add(bell.start())
    scheduler.update(1)
    assert (runner.owner, runner.time) == ([0.25], 0.75)


def test_a_raising_callback_loses_no_tick():
    scheduler = Scheduler()
    bad = Chart(State("a", duration=0.5, then="b"), State("b", enter=fail, update=fail))
    good = Chart(State("a", duration=0.75, then="b"), State("b", update=list.append))
    machines = [scheduler.add(chart.start([])) for chart in (bad, good, bad, good)]
    with pytest.raises(KeyError):
        scheduler.update(1)
    assert [(each.time, each.owner) for each in machines] == [(0.5, []), (0.25, [0.25])] * 2


def test_callbacks_may_add_and_remove_but_not_update():
    def meddle(_, dt):
        scheduler.remove(first)
        scheduler.remove(second)
        scheduler.add(third)
        scheduler.update(1)

    scheduler, third = Scheduler(), IDLE.start()
    first = scheduler.add(Chart(State("a", update=meddle)).start())
    second = scheduler.add(Chart(State("a", update=list.append)).start([]))
    with pytest.raises(StateError, match="inside its own update"):
        scheduler.update(1)
    scheduler.update(2)
    assert (first.time, second.time, third.time, second.owner) == (1, 1, 2, [])


def test_a_machine_has_one_clock():
    scheduler = Scheduler()
    machine, stack = scheduler.add(IDLE.start()), scheduler.add(Stack(Machine(IDLE)))
    assert scheduler.add(machine) is machine and stack in scheduler and stack.top not in scheduler
    for misuse in (
        lambda: machine.update(1),
        lambda: stack.update(1),
        lambda: Scheduler().add(machine),
        lambda: Scheduler().add(stack),
        lambda: scheduler.add(stack.top),
        lambda: scheduler.add(IDLE),
        lambda: scheduler.remove(None),
        lambda: stack.push(machine),
        lambda: stack.push(IDLE),
        lambda: Stack().pop(),
        lambda: copy.copy(scheduler),
        lambda: copy.copy(stack),
    ):
        with pytest.raises(PathfindError):
            misuse()
    scheduler.update(1)
    scheduler.remove(stack)
    scheduler.update(1)
    stack.update(0.5)
    assert (machine.time, stack.top.time) == (2, 1.5)


def test_a_scheduler_keeps_nothing_that_it_no_longer_needs():
    scheduler = Scheduler()
    machine = scheduler.add(Chart(State("a", duration=1e6, then="a", on={"x": "a"})).start())
    for _ in range(1000):
        scheduler.update(1)
        machine.send("x")
    assert len(scheduler._clock.timers._heap) < 100
    machine.finish()
    machine = weakref.ref(machine)
    gc.collect()
    assert machine() is None


def test_a_huge_dt_does_not_hang(monkeypatch):
    monkeypatch.setattr("pathfind.fsm._clock.MAX_TIMERS", 100)
    scheduler = Scheduler()
    scheduler.add(Chart(State("a", duration=1, then="a")).start())
    with pytest.raises(StateError, match="smaller dt"):
        scheduler.update(1e15)


def test_conditions_share_a_turn_fairly():
    log, turn, scheduler = [], Turn(), Scheduler()
    chart = Chart(
        State("wait", when=[(bool, "attack")]),
        State("attack", turn=True, enter=log.append, duration=1, then="wait"),
    )
    for name in "abc":
        scheduler.add(chart.start(name, turn=turn))
    for _ in range(12):
        scheduler.update(0.5)
    assert "".join(log) == "abcabc"


@pytest.mark.parametrize("scheduled", [False, True])
def test_flee_and_go_back_with_the_leftover_time(scheduled):
    work = Chart(
        State("dig", duration=10, on={"covered": lambda log: log.append("!"), "uncovered": list.append})
    )
    flee = Chart(State("run", duration=2, then="safe"), State("safe", final=True))
    stack = clock = Stack(Machine(work, []))
    if scheduled:
        clock = Scheduler()
        clock.add(stack)
    clock.update(1)
    stack.push(Machine(flee))
    clock.update(2.5)
    assert (len(stack), stack.top.time, stack.top.owner) == (1, 1.5, ["!", "safe"])


def test_an_overlay_need_not_pause():
    stack = Stack(Machine(IDLE), Machine(IDLE))
    stack.push(Machine(IDLE), overlay=True, pause=False)
    stack.update(1)
    assert [each.time for each in stack] == [0, 1, 1] and stack.visible == tuple(stack)[1:]


def test_requests_from_a_callback_run_in_order():
    def leave(log):
        stack.pop()
        stack.pop()
        stack.push(scene("c"))
        stack.send("say", "hello")
        log.append("asked")

    def scene(name):
        hooks = {"enter": lambda log: log.append(f"+{name}"), "exit": lambda log: log.append(f"-{name}")}
        return Machine(Chart(State(name, on={"leave": leave, "say": list.append}, **hooks)), log)

    log = []
    stack = Stack(scene("a"), scene("b"))
    stack.send("leave")
    assert " ".join(log) == "+a +b asked -b -a +c hello" and len(stack) == 1


def test_a_stack_change_completes_when_callbacks_raise():
    stack = Stack(Machine(Chart(State("old", exit=fail))))
    with pytest.raises(KeyError):
        stack.replace(Machine(IDLE))
    assert [each.state for each in stack] == ["idle"]


def test_endless_replacing_is_named():
    stack = Stack()
    chart = Chart(State("again", enter=lambda _: stack.replace(Machine(chart))))
    with pytest.raises(StateError, match="again -> again"):
        stack.push(Machine(chart))


def test_len_counts_the_machines_that_are_running():
    scheduler, chart = Scheduler(), Chart(State("a"))
    assert len(scheduler) == 0
    machine, stack = scheduler.add(chart.start()), scheduler.add(Stack(Machine(chart), Machine(chart)))
    assert len(scheduler) == 2
    stack.push(Machine(chart), pause=False)
    assert len(scheduler) == 3
    machine.finish()
    scheduler.remove(stack)
    assert not scheduler
