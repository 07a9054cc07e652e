"""State machines: a transition beside the `transitions` package, and a frame of many machines.

`python -m benchmarks.bench_fsm` prints the bytes that a machine takes.
"""

import tracemalloc
from collections.abc import Callable, Iterator

import transitions
from transitions.extensions import HierarchicalMachine

import pathfind as pf

from .harness import Row, detail, timed

CROWD = 10_000


class Lamp:
    def note(self, *_: object) -> None:
        pass

    def works(self) -> bool:
        return True

    def broken(self) -> bool:
        return False


def flip_row(work: str, chart: pf.Chart, peer: type, count: int, **options: object) -> Row:
    machine, lamp = chart.start(Lamp()), Lamp()
    peer(lamp, auto_transitions=False, **options)

    def ours() -> None:
        for _ in range(count):
            machine.send("flip")

    def theirs() -> None:
        for _ in range(count):
            lamp.flip()

    return Row(work, timed(ours, count, 7), "transitions", timed(theirs, count, 7), 10)


def transition_rows(count: int) -> Iterator[Row]:
    pairs = [("off", "on"), ("on", "off")]
    flips = [["flip", *pair] for pair in pairs]
    flat = {"peer": transitions.Machine, "count": count, "initial": "off"}

    chart = pf.Chart(*(pf.State(a, on={"flip": b}) for a, b in pairs))
    yield flip_row("**a state transition**", chart, **flat, states=["off", "on"], transitions=flips)

    states = [{"name": a, "on_enter": "note", "on_exit": "note"} for a, _ in pairs]
    hooks = {"enter": Lamp.note, "exit": Lamp.note}
    chart = pf.Chart(*(pf.State(a, on={"flip": b}, **hooks) for a, b in pairs))
    yield flip_row("with enter and exit", chart, **flat, states=states, transitions=flips)

    chart = pf.Chart(*(pf.State(a, on={"flip": pf.Go(b, action=Lamp.note)}, **hooks) for a, b in pairs))
    acting = [{"trigger": "flip", "source": a, "dest": b, "before": "note"} for a, b in pairs]
    yield flip_row("with an action too", chart, **flat, states=states, transitions=acting)

    chart = pf.Chart(*(pf.State(a, on={"flip": (Lamp.works, b)}, **hooks) for a, b in pairs))
    guarded = [[*flip, "works"] for flip in flips]
    yield flip_row("with a guard too", chart, **flat, states=states, transitions=guarded)

    chart = pf.Chart(*(pf.State(a, on={"flip": b}, duration=1, then=b, **hooks) for a, b in pairs))
    yield flip_row(
        "with enter, exit and a timer (the peer has none)", chart, **flat, states=states, transitions=flips
    )

    chart = pf.Chart(*(pf.State(a, pf.State(f"in {a}"), on={"flip": b}) for a, b in pairs))
    states = [{"name": a, "children": ["in"], "initial": "in"} for a, _ in pairs]
    nested = {**flat, "peer": HierarchicalMachine, "count": count // 5}
    yield flip_row("between nested states", chart, **nested, states=states, transitions=flips)


def blinker(seconds: float) -> pf.Chart:
    return pf.Chart(
        pf.State("on", duration=seconds, then="off"), pf.State("off", duration=seconds, then="on")
    )


def frame_row(work: str, chart: pf.Chart, frames: int) -> Row:
    scheduler = pf.Scheduler()
    loose = [chart.start(Lamp()) for _ in range(CROWD)]
    for number, machine in enumerate(loose):
        machine.update(number / 1000)  # spread the timers over the frames
        scheduler.add(chart.restore(machine.save(), machine.owner))
    ours = timed(lambda: [scheduler.update(1 / 60) for _ in range(frames)], frames, 3)
    theirs = timed(lambda: [machine.update(1 / 60) for machine in loose], repeats=3)
    return Row(f"a frame of {CROWD:,} machines {work}", ours, "update() on each", theirs)


def run(quick: bool) -> Iterator[Row]:
    for row in transition_rows(2_000 if quick else 10_000):
        yield detail(row) if row.work.startswith("with ") and row.work != "with enter and exit" else row
    yield frame_row("waiting for events", pf.Chart(pf.State("idle", on={"poke": "idle"})), 1000)
    yield detail(frame_row("waiting on long timers", blinker(3600), 1000))
    yield frame_row("whose timers run out every 10 s", blinker(10), 100)
    yield frame_row(
        "checking a condition", pf.Chart(pf.State("a", when=(Lamp.broken, "b")), pf.State("b")), 3
    )


def bytes_each(keep: Callable[[pf.Machine], object]) -> float:
    """The memory of a machine that has been through a timed change."""
    chart, machines = blinker(1), [None] * CROWD
    tracemalloc.start()
    for number in range(CROWD):
        machines[number] = machine = chart.start()
        machine.update(1.5)
        keep(machine)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return size / CROWD


if __name__ == "__main__":
    print(f"{bytes_each(id):.0f} bytes a machine, {bytes_each(pf.Scheduler().add):.0f} in a scheduler")
