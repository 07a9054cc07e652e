"""Whole ticks of a crowd beside pyrvo's step, with how far each gets and how much each overlaps."""

from collections.abc import Iterator
from math import hypot

import numpy as np
import pyrvo
from scipy.spatial import cKDTree

import pathfind as pf

from .harness import Row, timed

RADIUS, SPEED, STEP = 0.5, 1.5, 0.1
SPACINGS = {"sparse": 2.5, "packed": 1.2}
Frames = list[np.ndarray]


def lattice(count: int, spacing: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Jittered starts, and the same places shuffled as goals."""
    random, jitter = np.random.default_rng(seed), min(0.4, spacing / 2 - RADIUS)
    starts = spacing * np.column_stack(np.divmod(np.arange(count), int(np.ceil(count**0.5))))
    starts += random.uniform(-jitter, jitter, starts.shape)
    return starts, random.permutation(starts)


def crowd(starts: np.ndarray, goals: np.ndarray) -> pf.World:
    side = int(max(starts.max(), goals.max())) + 20
    world = pf.World(pf.Grid.empty(side, side, origin=(-10, -10)))
    for start, goal in zip(starts.tolist(), goals.tolist(), strict=True):
        world.add_agent(start, speed=SPEED, radius=RADIUS, avoid=True).navigate_to(goal)
    return world


def run_ours(world: pf.World, steps: int) -> tuple[float, Frames]:
    seconds, frames = 0.0, []
    for _ in range(steps):
        seconds += timed(lambda: world.tick(STEP), steps, 1)
        frames.append(world.positions)
    return seconds, frames


def run_peer(starts: np.ndarray, goals: np.ndarray, reach: float, steps: int) -> tuple[float, Frames]:
    """Only `do_step` is timed, though a game must also set the preferred velocities."""
    peer = pyrvo.RVOSimulator()
    peer.set_time_step(STEP)
    peer.set_agent_defaults(reach, 10, 2.0, 2.0, RADIUS, SPEED)
    for start in starts.tolist():
        peer.add_agent(tuple(start))
    seconds, frames = 0.0, [starts]
    for _ in range(steps):
        for index, (x, y) in enumerate((goals - frames[-1]).tolist()):
            scale = SPEED / max(hypot(x, y), SPEED)
            peer.set_agent_pref_velocity(index, (x * scale, y * scale))
        seconds += timed(peer.do_step, steps, 1)
        frames.append(np.array([(at.x, at.y) for at in map(peer.get_agent_position, range(len(starts)))]))
    return seconds, frames[1:]


def quality(starts: np.ndarray, goals: np.ndarray, frames: Frames) -> str:
    """The mean way gained as a share of a free walk's, and the worst overlap as a share of a diameter."""
    before, after = (np.hypot(*(goals - places).T) for places in (starts, frames[-1]))
    progress = (before - after).sum() / np.minimum(before, SPEED * STEP * len(frames)).sum()
    nearest = min(cKDTree(places).query(places, 2)[0][:, 1].min() for places in frames[::5])
    return f"progress {progress:.0%}, overlap {max(1 - nearest / (2 * RADIUS), 0):.0%}"


def moving_rows(kind: str, count: int, steps: int, targets: dict[int, float | None]) -> Iterator[Row]:
    """`targets` is by pyrvo's neighbour range."""
    starts, goals = lattice(count, SPACINGS[kind], seed=count)
    ours, frames = run_ours(crowd(starts, goals), steps)
    for reach, target in targets.items():
        theirs, peer_frames = run_peer(starts, goals, reach, steps)
        stars = "**" * (kind == "sparse" and count == 1000 and reach == 5)
        work = f"{stars}{kind} crowd of {count:,}{stars}: {quality(starts, goals, frames)}"
        yield Row(work, ours, f"pyrvo, range {reach}: {quality(starts, goals, peer_frames)}", theirs, target)


def settled_row(count: int) -> Row:
    """All have one goal, so they end up touching."""
    starts, _ = lattice(count, SPACINGS["sparse"], seed=count)
    world = crowd(starts, np.tile(starts.mean(axis=0), (count, 1)))
    moving, _ = run_ours(world, 100)
    world.tick(120)
    return Row(f"a crowd of {count:,} that has settled", run_ours(world, 100)[0], "on its way", moving, 10)


def run(quick: bool) -> Iterator[Row]:
    yield from moving_rows("sparse", 100, 100, {5: None})
    yield from moving_rows("sparse", 1000, 100, {5: 5, 2: 4})
    yield from moving_rows("packed", 1000, 100, {5: None, 2: 4})
    yield from moving_rows("sparse", 10_000, 20 if quick else 100, {5: 5})
    yield settled_row(1000)
