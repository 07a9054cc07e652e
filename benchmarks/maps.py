"""Generated maps and queries, all from fixed seeds."""

import numpy as np

from .harness import Query

EIGHT_MAPS = (
    *("brc202d", "AR0011SR", "Aftershock", "gardenofwar"),
    *("32room_000", "maze512-8-0", "random512-10-0", "Berlin_0_512"),
)
SEEDS = (11, 12, 13)


def dungeon(width: int = 120, height: int = 90, seed: int = 0) -> np.ndarray:
    """Rooms on a lattice, most joined to their neighbours by corridors. True where walkable."""
    rng = np.random.default_rng(seed)
    floor = np.zeros((height, width), bool)
    rows, columns = height // 15, width // 15
    middles = (
        rng.integers(6, 9, (rows, columns, 2)) + 15 * np.indices((rows, columns)).transpose(1, 2, 0)
    ).tolist()
    reaches, joined = (
        rng.integers(2, 6, (rows, columns, 2)).tolist(),
        (rng.random((rows, columns)) < 0.6).tolist(),
    )
    for row, column in np.ndindex(rows, columns):
        (y, x), (tall, wide) = middles[row][column], reaches[row][column]
        floor[y - tall : y + tall + 1, x - wide : x + wide + 1] = True
        neighbours = [middles[row][column - 1]] if column else []
        if row and (joined[row][column] or not column):
            neighbours.append(middles[row - 1][column])
        for other_y, other_x in neighbours:
            floor[y, min(x, other_x) : max(x, other_x) + 1] = True
            floor[min(y, other_y) : max(y, other_y) + 1, other_x] = True
    return floor


def terrain(size: int = 512, seed: int = 0) -> np.ndarray:
    """Smooth hills with costs from 1 to 9."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(size), np.fft.fftfreq(size)))
    noise = np.fft.rfft2(np.random.default_rng(seed).normal(size=(size, size)))
    hills = np.fft.irfft2(noise * np.exp(-((60 * frequency) ** 2)), (size, size))
    return 1 + 8 * (hills - hills.min()) / np.ptp(hills)


def patches(floor: np.ndarray, seed: int = 0) -> np.ndarray:
    """A map whose open cells lie in large patches of cost 1 and 2, as roads and grass do."""
    hills = terrain(max(floor.shape), seed)[: floor.shape[0], : floor.shape[1]]
    return floor * np.where(hills > np.median(hills), 2.0, 1.0)


def random_queries(floor: np.ndarray, count: int, within: int | None = None, seed: int = 0) -> list[Query]:
    """Different pairs of open cells, less than `within` cells apart if that is given."""
    rng = np.random.default_rng(seed)
    height, width = floor.shape
    queries = {}
    while len(queries) < count:
        start = rng.integers((width, height))
        goal = rng.integers((width, height)) if within is None else start + rng.integers(-within, within, 2)
        (x, y), (goal_x, goal_y) = start.tolist(), goal.tolist()
        near = within is None or 0 < np.hypot(goal_x - x, goal_y - y) < within
        if near and 0 <= goal_x < width and 0 <= goal_y < height and floor[y, x] and floor[goal_y, goal_x]:
            queries[(x, y), (goal_x, goal_y)] = None
    return list(queries)
