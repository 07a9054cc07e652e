"""The timer heap, against a sorted list."""

import random

from pathfind.core.timers import SPARE_ENTRIES, Timers


def test_timers_fire_by_time_and_then_in_the_order_of_setting():
    rng, timers, model = random.Random(1), Timers(), {}
    for _ in range(3000):
        key, time, action = rng.randrange(20), rng.randrange(8), rng.random()
        if action < 0.8:
            model.pop(key, None)
            model[key] = time
            timers.set(key, time)
        elif action < 0.9:
            model.pop(key, None)
            timers.cancel(key)
        else:
            first = min((key for key in model if model[key] <= time), key=model.get, default=None)
            assert timers.pop(time) == (None if first is None else (model.pop(first), first))
        assert timers.items() == sorted(model.items(), key=lambda item: item[1])
        assert len(timers) == len(model)


def test_ranks_break_ties_and_replaced_timers_do_not_pile_up():
    timers, first, second = Timers(), object(), object()
    for _ in range(1000):
        timers.set(second, 5, rank=2)
        timers.set(first, 5, rank=1)
    assert len(timers._heap) <= 4 + SPARE_ENTRIES
    assert [timers.pop(5) for _ in range(3)] == [(5, first), (5, second), None]
