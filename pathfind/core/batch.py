"""Spreads many queries over threads."""

import os
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._read import read_whole
from .errors import InvalidValueError

# A slice ends after about this long, so that Ctrl-C and waiting edits get their turn.
SLICE_SECONDS = 0.005
# Work shorter than this is done before another thread could start, and keeps the GIL.
SOLO_SECONDS = 0.0002
MAX_WORKERS = 1024


def read_points(points: Any, name: str) -> NDArray[np.float64]:
    """A fresh `(n, 2)` array of finite numbers."""
    try:
        array = np.array(points, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidValueError(f"{name} must be a sequence of (x, y) pairs.") from error
    if array.shape == (0,):
        return array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise InvalidValueError(f"{name} must have the shape (n, 2), not {array.shape}.")
    if not np.isfinite(array).all():
        raise InvalidValueError(f"{name} must hold finite numbers.")
    return array


def read_ends(starts: Any, goals: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Two `(n, 2)` arrays of one length. A single pair on either side serves every query."""
    first, second = (
        read_points([ends] if _is_one_pair(ends) else ends, name)
        for ends, name in ((starts, "starts"), (goals, "goals"))
    )
    if _is_one_pair(starts):
        first = first.repeat(len(second), axis=0)
    elif _is_one_pair(goals):
        second = second.repeat(len(first), axis=0)
    if len(first) != len(second):
        raise InvalidValueError(f"There are {len(first)} starts but {len(second)} goals; give one of each.")
    return first, second


def _is_one_pair(ends: Any) -> bool:
    try:
        return len(ends) == 2 and np.isscalar(ends[0])
    except (TypeError, LookupError):
        return False


def run_batch(work: Callable[[int, int, bool], object], count: int, workers: int | None) -> None:
    """Call `work(first, stop, release_gil)` on slices that cover `range(count)`.

    The clock only sizes the slices; no result depends on it.
    """
    threads = (os.cpu_count() or 1) if workers is None else read_whole(workers, "workers", 1, MAX_WORKERS)
    done, began = 0, perf_counter()
    while done < count and perf_counter() - began < SOLO_SECONDS:
        stop = min(count, 2 * done + 1)
        work(done, stop, False)
        done = stop
    if done == count:
        return
    size = int(done * SLICE_SECONDS / (perf_counter() - began))
    size = max(1, min(size, (count - done) // (8 * threads)))
    firsts = list(range(done, count, size))[::-1]
    errors: list[BaseException] = []

    def drain() -> None:
        try:
            while not errors:
                try:
                    first = firsts.pop()
                except IndexError:
                    return
                work(first, min(first + size, count), True)
        except BaseException as error:
            errors.append(error)

    helpers = []
    try:
        with suppress(RuntimeError):  # the system has no more threads to give, so fewer do the work
            for _ in range(min(threads, len(firsts)) - 1):
                helper = Thread(target=drain)
                helper.start()
                helpers.append(helper)
        drain()
    finally:
        firsts.clear()  # after Ctrl-C, the helpers end with their present slices
        for helper in helpers:
            helper.join()
    if errors:
        raise errors[0]
