"""Landmarks (Goldberg and Harrelson): stored distances that sharpen the heuristic by the triangle inequality.

The table is never changed. An edit that only makes the map dearer leaves its bounds true. For one that
opens or cheapens a step, we add up how much each column's difference across that step exceeds the step's
cost, and take that much off the column's bound. Undoing the edit gives it all back.
"""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from pathfind.core._bits cimport lowest_bit
from pathfind.core._path cimport Cell
from pathfind.grid._flood cimport Flood, new_flood
from pathfind.grid._regions cimport region_of
from pathfind.grid._steps cimport NEVER, is_hex, steps_apart
from pathfind.grid._terrain cimport WALL, Box, Link, at, is_plain, link_works, tile_box

import numpy as np

from pathfind.core.errors import InvalidValueError

cdef enum:
    FAR = 32767
    SLICE = 1 << 20  # cells flooded between checks for Ctrl-C


@cython.final
cdef class Landmarks:
    cdef void refresh(self, Terrain terrain) noexcept nogil:
        """Account for the edits since the last call. Nobody may be reading."""
        cdef Py_ssize_t tile, i
        cdef int side, usable = 0
        cdef const Link* link
        if self.version == terrain.version:
            return
        for tile in range(terrain.tile_versions.shape[0]):
            if terrain.tile_versions[tile] > self.version:
                for side in range(2 * COLUMNS):
                    self.slack[side] -= self.tile_slack[tile, side]
                measure_tile(self, terrain, tile_box(terrain, tile), &self.tile_slack[tile, 0])
                for side in range(2 * COLUMNS):
                    self.slack[side] += self.tile_slack[tile, side]
        memset(self.link_slack, 0, sizeof(self.link_slack))
        for i in range(terrain.links.leaving.count):
            link = terrain.links.leaving.items + i
            if link_works(terrain, link):
                add_link_slack(self, terrain, link)
        for side in range(2 * COLUMNS):
            # One more quantum covers the rounding of the table.
            self.margins[side] = <int32_t>min(self.slack[side] + self.link_slack[side] + 1, FAR)
            if not self.two_way and (side & 1) != (side >= COLUMNS):
                self.margins[side] = FAR
            usable += self.margins[side] < FAR // 4
        self.useful = usable >= 4
        self.version = terrain.version

    cdef void sharpen(self, Estimate* estimate, Terrain terrain, const CellList* goals) noexcept nogil:
        cdef const int16_t* goal
        cdef Py_ssize_t i
        cdef int column
        cdef int16_t low[COLUMNS]
        cdef int16_t high[COLUMNS]
        if not self.useful or not goals.count:
            return
        for column in range(COLUMNS):
            low[column], high[column] = FAR, 0
        for i in range(goals.count):
            goal = &self.table[at(terrain, goals.items[i].x, goals.items[i].y), 0]
            for column in range(COLUMNS):
                low[column], high[column] = min(low[column], goal[column]), max(high[column], goal[column])
        for column in range(COLUMNS):
            estimate.high[column] = min(high[column] + self.margins[column], FAR)
            estimate.low[column] = max(low[column] - self.margins[COLUMNS + column], 0)
        estimate.table, estimate.quantum = &self.table[0, 0], self.quantum

    cdef dict state(self):
        return {
            "table": np.asarray(self.table), "quantum": self.quantum, "two_way": self.two_way,
            "entries": np.asarray(self.old_entries), "costs": np.asarray(self.old_costs),
        }


cdef inline void note_excess(
    Landmarks landmarks, Py_ssize_t start, Py_ssize_t end, double cost, int32_t* worst
) noexcept nogil:
    """Raise `worst` to what each column's change along a step exceeds the step's cost by."""
    cdef int quanta = <int>min(cost / landmarks.quantum, <double>FAR + 1) - 1, column, fall
    for column in range(COLUMNS):
        fall = landmarks.table[start, column] - landmarks.table[end, column]
        worst[column] = max(worst[column], fall - quanta)
        worst[COLUMNS + column] = max(worst[COLUMNS + column], -fall - quanta)


cdef inline void add_slack(int32_t* slack, int32_t* worst) noexcept nogil:
    cdef int side
    for side in range(2 * COLUMNS):
        slack[side] = min(slack[side] + worst[side], FAR)
        worst[side] = 0


cdef void add_link_slack(Landmarks landmarks, Terrain terrain, const Link* link) noexcept nogil:
    cdef int32_t worst[2 * COLUMNS]
    memset(worst, 0, sizeof(worst))
    note_excess(landmarks, at(terrain, link.near.x, link.near.y), at(terrain, link.far.x, link.far.y), link.cost, worst)
    add_slack(landmarks.link_slack, worst)


cdef void measure_tile(Landmarks landmarks, Terrain terrain, Box box, int32_t* slack) noexcept nogil:
    """A route enters each cell at most once, so each cell adds the excess of its worst new step."""
    cdef int32_t worst[2 * COLUMNS]
    cdef Py_ssize_t index
    cdef int y, fresh, direction
    memset(slack, 0, sizeof(worst))
    memset(worst, 0, sizeof(worst))
    for y in range(box.y0, box.y1 + 1):
        for index in range(at(terrain, box.x0, y), at(terrain, box.x1 + 1, y)):
            fresh = terrain.entries[index]
            if terrain.costs[index] >= landmarks.old_costs[index]:
                fresh &= ~landmarks.old_entries[index]
            if not fresh:
                continue
            while fresh:
                direction = lowest_bit(fresh)
                fresh &= fresh - 1
                note_excess(
                    landmarks, index + terrain.offsets[direction], index,
                    terrain.lengths[direction] * terrain.costs[index], worst,
                )
            add_slack(slack, worst)


cdef Landmarks new_landmarks(Terrain terrain):
    cdef Landmarks landmarks = Landmarks.__new__(Landmarks)
    cdef Py_ssize_t items = terrain.costs.shape[0] * COLUMNS
    block = np.empty(items + COLUMNS, np.int16)
    cdef int16_t[::1] view = block
    cdef Py_ssize_t skip = (-<size_t>&view[0] & 63) // sizeof(int16_t)  # so that a row is one cache line
    landmarks.table = block[skip:skip + items].reshape(terrain.costs.shape[0], COLUMNS)
    landmarks.tile_slack = np.zeros((terrain.tile_versions.shape[0], 2 * COLUMNS), np.int32)
    landmarks.version = -1
    return landmarks


cdef Landmarks restore_landmarks(Terrain terrain, dict state):
    cdef Landmarks landmarks = new_landmarks(terrain)
    np.asarray(landmarks.table)[...] = state["table"]
    landmarks.quantum, landmarks.two_way = state["quantum"], state["two_way"]
    landmarks.old_entries = np.array(state["entries"], np.uint8).reshape(terrain.costs.shape[0])
    landmarks.old_costs = np.array(state["costs"], np.float64).reshape(terrain.costs.shape[0])
    if not landmarks.quantum > 0:
        raise InvalidValueError("This saved grid is damaged.")
    return landmarks


@cython.final
cdef class Survey:
    """Places landmarks one by one, each as far as it can be from the others. Every region gets its own."""

    cdef Terrain terrain
    cdef Flood flood
    cdef int32_t[::1] regions  # per cell; -1 for walls
    cdef double[::1] remoteness  # per cell: the distance to the nearest landmark
    cdef Py_ssize_t[::1] farthest  # per region: the index of its most remote cell

    def __cinit__(self, Terrain terrain, Regions regions):
        cdef int x, y
        self.terrain, self.flood = terrain, new_flood(terrain)
        self.regions = np.full(terrain.costs.shape[0], -1, np.int32)
        self.remoteness = np.full(terrain.costs.shape[0], INFINITY)
        self.farthest = np.full(regions.root_count + 1, -1, np.intp)
        with nogil:
            for y in range(terrain.height):
                for x in range(terrain.width):
                    if not terrain.flags[at(terrain, x, y)] & WALL:
                        self.regions[at(terrain, x, y)] = region_of(regions, Cell(x, y))
                        self.farthest[self.regions[at(terrain, x, y)]] = at(terrain, x, y)

    cdef int measure(self, bint outward, object report) except -1:
        """Flood from the most remote cell of each region."""
        cdef Py_ssize_t region, index
        cdef bint over = False
        with nogil:
            self.flood.begin(INFINITY, outward)
            for region in range(self.farthest.shape[0]):
                index = self.farthest[region]
                if index >= 0:
                    self.flood.seed(Cell(index % self.terrain.stride - 1, index // self.terrain.stride - 1), 0)
        while not over:
            with nogil:
                over = self.flood.advance(SLICE)
            report()
        return 0

    cdef double move_on(self, bint forget) noexcept nogil:
        """Find the next landmarks. Returns the greatest distance in the last flood."""
        cdef Py_ssize_t index
        cdef double distance, greatest = 0
        for index in range(self.regions.shape[0]):
            distance = self.flood.distances[index] if self.flood.distances[index] < INFINITY else 0
            greatest = max(greatest, distance)
            self.remoteness[index] = distance if forget else min(self.remoteness[index], distance)
        for index in range(self.regions.shape[0]):
            if self.regions[index] >= 0:
                if self.remoteness[index] > self.remoteness[self.farthest[self.regions[index]]]:
                    self.farthest[self.regions[index]] = index
        return greatest

    cdef double detour(self) noexcept nogil:
        """How much dearer the last flood's routes were than the plain heuristic says, as a ratio."""
        cdef Py_ssize_t index, seed
        cdef double actual = 0, straight = 0, extra = min(max(self.terrain.diagonal_cost, 1.0), 2.0) - 1
        cdef int stride = self.terrain.stride, steps
        cdef Cell a, b
        for index in range(0, self.regions.shape[0], 7):
            if self.regions[index] >= 0 and self.flood.distances[index] < INFINITY:
                seed = self.farthest[self.regions[index]]
                a = Cell(index % stride - 1, index // stride - 1)
                b = Cell(seed % stride - 1, seed // stride - 1)
                steps = steps_apart(self.terrain.tiling, a, b)
                straight += steps + (0 if is_hex(self.terrain.tiling) else extra * (steps_apart(NEVER, a, b) - steps))
                actual += self.flood.distances[index]
        return actual / (straight * self.terrain.least_cost) if straight else 1


cdef Landmarks measure_landmarks(Terrain snapshot, Regions regions, object progress):
    """The landmarks of a terrain that nobody else uses, or None where they would not pay."""
    cdef Survey survey = Survey(snapshot, regions)
    cdef Py_ssize_t index
    cdef int column = 0
    cdef double greatest, per_quantum

    def report():
        progress(column / <double>COLUMNS)

    survey.measure(False, report)
    survey.move_on(True)
    survey.measure(False, report)
    if not snapshot.open_count or (is_plain(snapshot) and survey.detour() < 1.002):
        return None
    cdef Landmarks landmarks = new_landmarks(snapshot)
    landmarks.old_entries, landmarks.old_costs = snapshot.entries.copy(), snapshot.costs
    landmarks.old_entries = landmarks.old_entries[:snapshot.costs.shape[0]]
    landmarks.two_way = is_plain(snapshot)
    greatest = survey.move_on(True)
    # Distances past FAR quanta are clipped. That keeps a few huge costs from blurring the rest, and quanta
    # no bigger than a usual step keep rounding from reopening nodes.
    cheap = np.quantile(np.asarray(snapshot.costs)[np.asarray(survey.regions) >= 0], 0.02)
    landmarks.quantum = max(min(1.05 * greatest / FAR, <double>cheap), snapshot.least_cost / 1024)
    per_quantum = 1 / landmarks.quantum
    for column in range(COLUMNS):
        survey.measure(not landmarks.two_way and column & 1, report)
        with nogil:
            for index in range(snapshot.costs.shape[0]):
                landmarks.table[index, column] = <int16_t>min(survey.flood.distances[index] * per_quantum, <double>FAR)
            survey.move_on(column == 0)
    with nogil:
        extend_into_walls(landmarks, snapshot, survey.regions)
    return landmarks


cdef void extend_into_walls(Landmarks landmarks, Terrain terrain, int32_t[::1] regions) noexcept nogil:
    """Give cells just inside walls a neighbour's distances, so that opening one costs little slack."""
    cdef int depth, x, y, direction
    cdef Py_ssize_t index, other
    for depth in range(3):
        for y in range(terrain.height):
            for x in range(terrain.width):
                index = at(terrain, x, y)
                for direction in range(4 if regions[index] == -1 else 0):
                    other = index + terrain.offsets[direction]
                    if regions[other] != -1 and regions[other] != -2 - depth:
                        memcpy(&landmarks.table[index, 0], &landmarks.table[other, 0], COLUMNS * sizeof(int16_t))
                        regions[index] = -2 - depth
                        break
