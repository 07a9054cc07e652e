"""A slow, plain model of a grid's rules, solved by SciPy: the independent answer for the grid tests."""

import math
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

import pathfind as pf

SIDE = {(1, 0): "E", (0, 1): "S", (-1, 0): "W", (0, -1): "N"}
STEPS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
ROUTES_NEEDED = {"never": 3, "clear": 2, "one_side": 1, "always": 0}


class Model:
    """Mirrors each edit on a real grid, in `self.grid`."""

    def __init__(self, costs, diagonal="clear", diagonal_cost=2**0.5):
        costs = np.array(costs, float)
        self.height, self.width = costs.shape
        self.blocked = costs == 0
        self.costs = np.where(self.blocked, 1, costs)
        self.diagonal, self.diagonal_cost = diagonal, diagonal_cost
        self.passages, self.links = {}, []
        self.grid = pf.Grid(costs, diagonal=diagonal, diagonal_cost=diagonal_cost)

    def random_cell(self, rng):
        return int(rng.integers(self.width)), int(rng.integers(self.height))

    def random_edit(self, rng, kinds=("block", "cost", "fill", "passage", "link")):
        x, y = cell = self.random_cell(rng)
        kind = kinds[rng.integers(len(kinds))]
        cost = float(rng.choice([0.1, 0.5, 1, 1, 2, 7.25]))
        if kind == "block":
            self.blocked[y, x] ^= True
            self.grid.set_blocked(cell, self.blocked[y, x])
        elif kind == "cost":
            self.blocked[y, x], self.costs[y, x] = False, cost
            self.grid.set_cost(cell, cost)
        elif kind == "fill":
            w, h = min(int(rng.integers(1, 6)), self.width - x), min(int(rng.integers(1, 4)), self.height - y)
            wall = rng.random() < 0.5
            self.blocked[y : y + h, x : x + w] = wall
            if not wall:
                self.costs[y : y + h, x : x + w] = cost
            self.grid.fill((x, y, w, h), 0 if wall else cost)
        elif kind == "passage":
            enter, leave = ("".join(side for side in "NESW" if rng.random() < 0.7) for _ in range(2))
            self.passages[cell] = enter, leave
            self.grid.set_passage(cell, enter=enter, leave=leave)
        elif self.links and rng.random() < 0.3:
            self.links.pop(rng.integers(len(self.links))).remove()
        else:
            cost = float(rng.choice([0, 0.5, 3, 20]))
            self.links.append(
                self.grid.add_link(cell, self.random_cell(rng), cost=cost, two_way=rng.random() < 0.5)
            )

    def is_open(self, x, y):
        return 0 <= x < self.width and 0 <= y < self.height and not self.blocked[y, x]

    def fits(self, x, y, size):
        cells = [(x + i, y + j) for i in range(size) for j in range(size)]
        return all(self.is_open(*cell) for cell in cells) and not any(
            b in cells and not self.sides_allow(a, b) and not self.sides_allow(b, a)
            for a in cells
            for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1))
        )

    def sides_allow(self, a, b):
        dx, dy = b[0] - a[0], b[1] - a[1]
        return (
            SIDE[dx, dy] in self.passages.get(a, ("NESW", "NESW"))[1]
            and SIDE[-dx, -dy] in self.passages.get(b, ("NESW", "NESW"))[0]
        )

    def allows(self, a, b, size=1, fits=None):
        """Whether a unit may step from a to its neighbour b, given that it fits at both."""
        fits = fits or (lambda cell: self.fits(*cell, size))
        if a[0] == b[0] or a[1] == b[1]:
            return not self.passages or all(
                self.sides_allow((a[0] + i, a[1] + j), (b[0] + i, b[1] + j))
                for i in range(size)
                for j in range(size)
            )
        routes = sum(
            fits(via) and self.allows(a, via, size) and self.allows(via, b, size)
            for via in ((a[0], b[1]), (b[0], a[1]))
        )
        return routes >= ROUTES_NEEDED[self.diagonal]

    def edges(self, size=1, extra=None):
        """The cost of every step, and of every link, by its two cells."""
        free = {(x, y) for y in range(self.height) for x in range(self.width) if self.fits(x, y, size)}
        steps, jumps = {}, {}
        for a in free:
            for dx, dy in STEPS:
                b = a[0] + dx, a[1] + dy
                if b in free and self.allows(a, b, size, free.__contains__):
                    steps[a, b] = (self.diagonal_cost if dx and dy else 1) * self.costs[b[1], b[0]]
        for link in self.links:
            for a, b in [(link.start, link.end), (link.end, link.start)][: 1 + link.two_way]:
                if a in free and b in free:
                    jumps[a, b] = min(link.cost, jumps.get((a, b), math.inf))
        for table in (steps, jumps) if extra else ():
            for a, b in table:
                under = [(b[0] + i, b[1] + j) for i in range(size) for j in range(size)]
                table[a, b] += max(extra.get(cell, 0) for cell in under)
        return steps, jumps

    def solver(self, size=1, extra=None):
        return Solver(self.width, self.height, *self.edges(size, extra))


class Solver:
    def __init__(self, width, height, steps, jumps):
        self.width, self.height, self.steps, self.jumps = width, height, steps, jumps
        best = {pair: min(steps.get(pair, math.inf), jumps.get(pair, math.inf)) for pair in (*steps, *jumps)}
        best = {pair: max(cost, 1e-30) for pair, cost in best.items() if cost < math.inf}  # SciPy drops zeros
        rows, columns = ([self.index(pair[end]) for pair in best] for end in (0, 1))
        self.graph = csr_matrix((list(best.values()), (rows, columns)), shape=(width * height,) * 2)

    def index(self, cell):
        return cell[1] * self.width + cell[0]

    def costs_from(self, cell):
        return dijkstra(self.graph, indices=self.index(cell)).reshape(self.height, self.width)

    def costs_to(self, cells):
        indices = [self.index(cell) for cell in cells]
        return dijkstra(self.graph.T, indices=indices, min_only=True).reshape(self.height, self.width)

    def check(self, path, start, end, cost):
        """A path must have these ends, be walkable, and cost what it says, which must be `cost`."""
        assert (path[0], path[-1]) == (start, end)
        moves = list(enumerate(pairwise(path), 1))
        jumps = path.jumps
        walked = sum((self.jumps if i in jumps else self.steps)[pair] for i, pair in moves)
        assert math.isclose(walked, cost, rel_tol=1e-6, abs_tol=1e-12)
        assert math.isclose(path.cost, walked, rel_tol=1e-9, abs_tol=1e-12)


def random_costs(rng, most=40):
    """Maps of every kind: open with a few blocks, which jump search takes, noisy, and weighted."""
    width, height = rng.integers(1, most, 2)
    costs = np.full((height, width), rng.choice([1, 1, 2.5]))
    style = rng.integers(4)
    if style == 0:
        costs = rng.choice([1, 1.001, 2, 5.5], costs.shape)
    if style < 2:
        costs[rng.random(costs.shape) < rng.uniform(0, 0.45)] = 0
    for _ in range(rng.integers(width * height // 90 + 2)):
        x, y, w, h = rng.integers(width), rng.integers(height), *rng.choice([1, 1, 2, 6, 25], 2)
        costs[y : y + h, x : x + w] = 0
    return costs


def random_model(rng, most=40):
    diagonal = str(rng.choice(["clear", "clear", "never", "one_side", "always"]))
    diagonal_cost = float(rng.choice([2**0.5] * 4 + [1, 1, 1.5, 2, 0.7, 3]))
    return Model(random_costs(rng, most), diagonal, diagonal_cost)
