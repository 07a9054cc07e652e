"""Defining charts: mistakes, names, extension and diagrams."""

import html
import re
import tracemalloc
from enum import Enum, IntEnum, StrEnum
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathfind import Chart, Go, Machine, PathfindError, Pattern, State, StateError


@pytest.mark.parametrize(
    "options",
    [
        {"on": {"noise": "serach"}},
        {"when": [(bool, "serach")]},
        {"then": "serach"},
        {"then": Pattern(["search", ["idle", "serach"]])},
        {"then": Pattern(["idle"], substitute="serach")},
        {"then": Pattern(["idle"], by=len, phases={1: ["serach"]})},
    ],
)
def test_unknown_target_names_the_nearest(options):
    with pytest.raises(ValueError, match=r"In state 'idle'.*Did you mean 'search'"):
        Chart(State("idle", **options), State("search"))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Chart(),
        lambda: Chart("idle"),
        lambda: Chart([State("a")]),
        lambda: Chart(State("a", State("a"))),
        lambda: Chart(State("a"), aliases={"a": "a"}),
        lambda: Chart(State("a"), aliases={"b": "c"}),
        lambda: Chart(State("a"), initial="b"),
        lambda: Chart(State("a"), fallback="b"),
        lambda: Chart(State("a"), on={"x": "b"}),
        lambda: Chart(State("a")).extend(State("b"), State("b")),
        lambda: State(3),
        lambda: State(""),
        lambda: State("a", enter="run"),
        lambda: State("a", on=["x"]),
        lambda: State("a", on={"x": 3}),
        lambda: State("a", on={"x": [bool, "a"]}),
        lambda: State("a", when=bool),
        lambda: State("a", when=[("a", bool)]),
        lambda: State("a", when=(bool, Go("a", guard=bool))),
        lambda: State("a", duration=-1),
        lambda: State("a", duration=inf),
        lambda: State("a", cooldown=nan),
        lambda: State("a", tags=3),
        lambda: State("a", final=True, duration=1),
        lambda: Go(duration=1),
        lambda: Pattern([]),
        lambda: Pattern("ab"),
        lambda: Pattern(["a"], phases={1: ["a"]}),
        lambda: Machine("chart"),
        lambda: Chart(State("a")).start(turn=True),
        lambda: Chart(State("a")).start(scales={"windup": -1}),
    ],
)
def test_mistakes_fail_when_defined(mistake):
    with pytest.raises(PathfindError):
        mistake()


def test_definitions_cannot_be_changed():
    state = State("a")
    with pytest.raises(StateError):
        state.duration = 1
    with pytest.raises(StateError):
        Chart(state).__init__(state)


@pytest.mark.parametrize("kind", [Enum, IntEnum, StrEnum])
def test_enum_names(kind):
    names = kind("Names", "IDLE RUN DONE", **({"start": 0} if kind is IntEnum else {}))
    chart = Chart(
        State(names.IDLE, on={names.RUN: names.RUN}),
        State(names.RUN, duration=1, then=names.IDLE, on={32: names.DONE}),
        State(names.DONE, final=True),
    )
    machine = chart.start()
    machine.send(names.RUN)
    assert chart.restore(machine.save()).state is names.RUN
    machine.update(1)
    assert machine.state is names.IDLE
    machine.go(names.RUN)
    machine.send(32)
    assert isinstance(machine.save()["result"], str)
    assert chart.restore(machine.save()).result is names.DONE
    assert '"idle"' in chart.to_mermaid().lower()


def test_extend_replaces_in_place_and_leaves_the_base():
    base = Chart(
        State("alive", State("idle"), State("attack")),
        State("dead"),
        when=[(lambda seen: "dead" in seen, "dead"), "idle"],
    )
    chart = base.extend(State("attack", tags="new"), State("fly"), when=[(lambda seen: "fly" in seen, "fly")])
    assert chart.states == ("alive", "idle", "attack", "dead", "fly") and "fly" not in base.states
    machine = chart.start({"fly"})
    machine.go("attack")
    assert (machine.states, machine.tags) == (("alive", "attack"), {"new"})
    machine.update(0)
    assert machine.state == "fly"
    machine.owner.add("dead")
    machine.update(0)
    assert machine.state == "dead"


def test_mermaid():
    chart = Chart(
        State("on duty", State("look", when=[(bool, "seen")]), State("seen", final=True), then="rest"),
        State("rest", duration=2, then="on duty", on={"noise": (callable, "look"), "snore": None}),
        State("dead", final=True),
        on={"die": "dead"},
    )
    assert chart.to_mermaid() == (
        "stateDiagram-v2\n"
        '    state "on duty" as s0\n'
        "    state s0 {\n"
        '        state "look" as s1\n'
        '        state "seen" as s2\n'
        "        s2 --> [*]\n"
        "        [*] --> s1\n"
        "    }\n"
        '    state "rest" as s3\n'
        '    state "dead" as s4\n'
        "    s4 --> [*]\n"
        "    [*] --> s0\n"
        '    state "(any state)" as any\n'
        "    any --> s4 : die\n"
        "    s0 --> s3 : done\n"
        "    s1 --> s2 : when bool\n"
        "    s3 --> s1 : noise if callable\n"
        "    s3 --> s0 : after 2 s\n"
    )


SYNTAX = [
    '"',
    ":",
    ";",
    "#35;",
    "%%",
    "{",
    "-->",
    "\n",
    " ",
    "_",
    "*",
    "`",
    "<<fork>>",
    "<b>",
    "[[join]]",
    "$$",
]
WORDS = ["direction", "LR", "a", "1", ".", "é", "&amp;"]


@given(st.lists(st.sampled_from(SYNTAX + WORDS), min_size=1).map("".join))
def test_mermaid_keeps_names_as_text(name):
    _, state, _, arrow = Chart(State(name, on={name: name})).to_mermaid().splitlines()
    for label in re.fullmatch(r' +state "(.*)" as s0', state)[1], arrow.removeprefix("    s0 --> s0 : "):
        assert html.unescape(re.sub(r"#\d+;", r"&\g<0>", label)) == name
        assert re.fullmatch(r"([\w .-]|#\d+;)+", label) and "direction " not in label


def test_chart_wide_transitions_take_memory_in_proportion():
    def size(count):
        names = [f"s{i}" for i in range(count)]
        tracemalloc.start()
        rules = [Go(name, guard=bool) for name in names]
        chart = Chart(*map(State, names), on={f"to {name}": name for name in names}, when=rules)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        machine = chart.start(None)
        assert machine.send("to s7") and machine.state == "s7"
        return peak

    assert size(400) < 6 * size(100)
