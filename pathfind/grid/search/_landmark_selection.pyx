"""Chooses a map's landmarks, and measures their distances.

They are spread along the map's rim. On uneven ground there are three times as many candidates, and those are
kept which together give the best bounds between a sample of cells.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t
from libc.string cimport memcpy

from pathfind.core._path cimport Cell
from pathfind.grid.search._coarse_search cimport coarse_loss
from pathfind.grid.search._dijkstra cimport Dijkstra, new_dijkstra
from pathfind.grid.search._heuristic cimport COLUMNS
from pathfind.grid.search._landmarks cimport MOST_QUANTA, new_landmarks
from pathfind.grid.storage._regions cimport region_of
from pathfind.grid.storage._steps cimport NEVER, is_hex, steps_apart
from pathfind.grid.storage._terrain cimport WALL, at, is_plain

import numpy as np

cdef enum:
    SLICE = 1 << 20  # cells searched between checks for Ctrl-C
    SAMPLES = 4096  # cells between which candidates are compared
    WALL_DEPTH = 3  # cells

cdef double LEAST_DETOUR = 1.002  # on a more open map, the plain heuristic is as good


@cython.final
cdef class LandmarkSelector:
    """Places landmarks one by one, far from the others and near the map's rim. Every region gets its own."""

    cdef Terrain terrain
    cdef Dijkstra dijkstra
    cdef int32_t[::1] regions  # per cell; -1 for walls
    cdef double[::1] remoteness  # per cell: the distance to the nearest landmark
    cdef double[::1] outlying  # per cell: the sum of its squared distances, as shares of each search's greatest
    cdef Py_ssize_t[::1] farthest  # per region: the index of its next landmark
    cdef double[::1] scores  # per region: how good that is

    def __cinit__(self, Terrain terrain, Regions regions):
        cdef int x, y
        self.terrain, self.dijkstra = terrain, new_dijkstra(terrain)
        self.regions = np.full(terrain.costs.shape[0], -1, np.int32)
        self.remoteness = np.full(terrain.costs.shape[0], INFINITY)
        self.outlying = np.zeros(terrain.costs.shape[0])
        self.scores = np.empty(regions.root_count + 1)
        self.farthest = np.full(regions.root_count + 1, -1, np.intp)
        with nogil:
            for y in range(terrain.height):
                for x in range(terrain.width):
                    if not terrain.flags[at(terrain, x, y)] & WALL:
                        self.regions[at(terrain, x, y)] = region_of(regions, Cell(x, y))
                        self.farthest[self.regions[at(terrain, x, y)]] = at(terrain, x, y)

    cdef int measure(self, bint outward, object report) except -1:
        """Search from the most remote cell of each region."""
        cdef Py_ssize_t region, index
        cdef bint over = False
        with nogil:
            self.dijkstra.begin(INFINITY, outward)
            for region in range(self.farthest.shape[0]):
                index = self.farthest[region]
                if index >= 0:
                    self.dijkstra.seed(Cell(index % self.terrain.stride - 1, index // self.terrain.stride - 1), 0)
        while not over:
            with nogil:
                over = self.dijkstra.advance(SLICE)
            report()
        return 0

    cdef double choose_next(self, bint forget) noexcept nogil:
        """Find the next landmarks. Returns the greatest distance in the last search."""
        cdef const double* distances = &self.dijkstra.distances[0]
        cdef Py_ssize_t index
        cdef double distance, greatest = 0, score
        for index in range(self.regions.shape[0]):
            greatest = max(greatest, distances[index] if distances[index] < INFINITY else 0)
        cdef double per_greatest = 1 / greatest if greatest else 0
        self.scores[:] = 0
        for index in range(self.regions.shape[0]):
            if distances[index] < INFINITY:
                distance = distances[index]
                self.remoteness[index] = distance if forget else min(self.remoteness[index], distance)
                self.outlying[index] += distance * per_greatest * distance * per_greatest
                score = self.remoteness[index] * self.outlying[index] * self.outlying[index]
                if score > self.scores[self.regions[index]]:
                    self.scores[self.regions[index]], self.farthest[self.regions[index]] = score, index
        return greatest

    cdef double detour(self) noexcept nogil:
        """How much dearer the last search's routes were than the plain heuristic says, as a ratio."""
        cdef Py_ssize_t index, seed
        cdef double actual = 0, straight = 0, extra = min(max(self.terrain.diagonal_cost, 1.0), 2.0) - 1
        cdef int stride = self.terrain.stride, steps
        cdef Cell a, b
        for index in range(0, self.regions.shape[0], 7):
            if self.regions[index] >= 0 and self.dijkstra.distances[index] < INFINITY:
                seed = self.farthest[self.regions[index]]
                a = Cell(index % stride - 1, index // stride - 1)
                b = Cell(seed % stride - 1, seed // stride - 1)
                steps = steps_apart(self.terrain.tiling, a, b)
                straight += steps + (0 if is_hex(self.terrain.tiling) else extra * (steps_apart(NEVER, a, b) - steps))
                actual += self.dijkstra.distances[index]
        return actual / (straight * self.terrain.least_cost) if straight else 1


cdef Landmarks measure_landmarks(Terrain snapshot, Regions regions, object progress):
    """The landmarks of a terrain that nobody else uses, or None where they would not pay."""
    cdef LandmarkSelector selector = LandmarkSelector(snapshot, regions)
    cdef Py_ssize_t index, cells = snapshot.costs.shape[0]
    cdef bint two_way = is_plain(snapshot)
    # Choosing pays on uneven ground of a middling size; on the rest, the first candidates are as good.
    cdef int column, searches = 0, candidates = 3 * COLUMNS if not two_way and 1 << 14 < cells <= 1 << 21 else 0
    cdef double greatest, per_quantum

    def report():
        progress(searches / <double>(candidates + COLUMNS))

    selector.measure(False, report)
    selector.choose_next(True)
    selector.measure(False, report)
    if not snapshot.open_count or (two_way and selector.detour() < LEAST_DETOUR):
        return None
    greatest = selector.choose_next(True) or 1
    region_ids = np.asarray(selector.regions)
    sample = np.random.default_rng(0).choice(np.flatnonzero(region_ids >= 0), SAMPLES)
    sample = sample[np.argsort(region_ids[sample], kind="stable")]  # so that neighbours share a region
    cdef double loss = coarse_loss(snapshot, selector.dijkstra.distances, sample)
    places, bounds = [], []
    while searches < candidates:
        selector.measure(searches & 1, report)
        places.append(selector.farthest.copy())
        rises = np.diff(np.minimum(np.asarray(selector.dijkstra.distances)[sample] / greatest, 2))
        bounds.append(rises if searches & 1 else -rises)
        with nogil:
            selector.choose_next(searches == 0)
        searches += 1
    places = [places[row] for row in choose(np.array(bounds, np.float32))] if candidates else []
    cdef Landmarks landmarks = new_landmarks(snapshot)
    landmarks.old_entries, landmarks.two_way = np.array(snapshot.entries[:cells]), two_way
    landmarks.coarse_loss = loss
    landmarks.old_costs = np.full(1, snapshot.base_cost) if two_way else snapshot.costs
    # Distances past FAR quanta are clipped. That keeps a few huge costs from blurring the rest, and quanta
    # no bigger than a usual step keep rounding from reopening nodes.
    cheap = np.sort(np.asarray(snapshot.costs)[sample])[SAMPLES // 50]
    landmarks.quantum = max(min(1.05 * greatest / MOST_QUANTA, <double>cheap), snapshot.least_cost / 1024)
    per_quantum = 1 / landmarks.quantum
    for column in range(COLUMNS):
        if candidates:
            selector.farthest = places[column]
        selector.measure(not two_way and column & 1, report)
        searches += 1
        with nogil:
            for index in range(cells):
                landmarks.table[index, column] = <int16_t>min(
                    selector.dijkstra.distances[index] * per_quantum, <double>MOST_QUANTA
                )
            if not candidates:
                selector.choose_next(column == 0)
    with nogil:
        extend_into_walls(landmarks, snapshot, selector.regions)
    return landmarks


cdef list choose(bounds):
    """For each column a row of `bounds`, which is [candidate, pair]. Even columns take even rows."""
    gaps = np.maximum(bounds.max(axis=0), 0) - np.maximum(bounds, 0)
    cdef list chosen = list(range(COLUMNS))
    cdef int turn, column
    for turn in range(2 * COLUMNS):  # swap each for the best there is beside the others, and then again
        column = turn % COLUMNS
        left = gaps[chosen[:column] + chosen[column + 1:]].min(axis=0)
        chosen[column] = (column & 1) + 2 * int(np.minimum(gaps[column & 1::2], left).sum(axis=1).argmin())
    return chosen


cdef void extend_into_walls(Landmarks landmarks, Terrain terrain, int32_t[::1] regions) noexcept nogil:
    """Give cells just inside walls a neighbour's distances, so that opening one costs little slack."""
    cdef int depth, x, y, direction
    cdef Py_ssize_t index, other
    for depth in range(WALL_DEPTH):
        for y in range(terrain.height):
            for x in range(terrain.width):
                index = at(terrain, x, y)
                for direction in range(4 if regions[index] == -1 else 0):
                    other = index + terrain.offsets[direction]
                    if regions[other] != -1 and regions[other] != -2 - depth:
                        memcpy(&landmarks.table[index, 0], &landmarks.table[other, 0], COLUMNS * sizeof(int16_t))
                        regions[index] = -2 - depth
                        break
