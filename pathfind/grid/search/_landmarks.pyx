"""Landmarks (Goldberg and Harrelson): stored distances that strengthen the heuristic by the triangle inequality.

The table is never changed. An edit that only makes the map dearer leaves its bounds true. For one that
opens or cheapens a step, we add up how much each column's difference across that step exceeds the step's
cost, and take that much, the slack, off the column's bound. Undoing the edit gives it all back.
On even ground they come with a hierarchy, whose costs are bounds too for as long as no step has been gained.
"""

cimport cython
from libc.string cimport memset

from pathfind.core._bits cimport lowest_bit
from pathfind.geometry._sweep cimport Box
from pathfind.grid.prepared._hierarchy cimport build_hierarchy
from pathfind.grid.storage._storage cimport cells_of
from pathfind.grid.storage._terrain cimport Link, at, link_works, tile_box

import numpy as np


@cython.final
cdef class Landmarks:
    cdef void refresh(self, Terrain terrain) noexcept nogil:
        """Account for the edits since the last call. Nobody may be reading."""
        cdef Py_ssize_t tile, i
        cdef int side, usable = 0
        cdef const Link* link
        cdef Change change
        if self.version == terrain.version:
            return
        for tile in range(terrain.tile_versions.shape[0]):
            if terrain.tile_versions[tile] > self.version:
                for side in range(2 * COLUMNS):
                    self.slack[side] -= self.tile_slack[tile, side]
                change = measure_tile(self, terrain, tile_box(terrain, tile), &self.tile_slack[tile, 0])
                self.change_counts[self.tile_changes[tile]] -= 1
                self.change_counts[<int>change] += 1
                self.tile_changes[tile] = change
                for side in range(2 * COLUMNS):
                    self.slack[side] += self.tile_slack[tile, side]
        memset(self.link_slack, 0, sizeof(self.link_slack))
        for i in range(terrain.links.leaving.count):
            link = terrain.links.leaving.items + i
            if link_works(terrain, link):
                add_link_slack(self, terrain, link)
        for side in range(2 * COLUMNS):
            # One more quantum covers the rounding of the table.
            self.margins[side] = <int32_t>min(self.slack[side] + self.link_slack[side] + 1, MOST_QUANTA)
            if not self.two_way and (side & 1) != (side >= COLUMNS):
                self.margins[side] = MOST_QUANTA
            usable += self.margins[side] < MOST_QUANTA // 4
        self.useful = usable >= 4
        self.version = terrain.version

    cdef void strengthen(self, Heuristic* heuristic, Terrain terrain, const CellList* goals) noexcept nogil:
        cdef const int16_t* goal
        cdef Py_ssize_t i
        cdef int column
        cdef int16_t low[COLUMNS]
        cdef int16_t high[COLUMNS]
        if not self.useful or not goals.count:
            return
        for column in range(COLUMNS):
            low[column], high[column] = MOST_QUANTA, 0
        for i in range(goals.count):
            goal = &self.table[at(terrain, goals.items[i].x, goals.items[i].y), 0]
            for column in range(COLUMNS):
                low[column], high[column] = min(low[column], goal[column]), max(high[column], goal[column])
        for column in range(COLUMNS):
            heuristic.high[column] = min(high[column] + self.margins[column], MOST_QUANTA)
            heuristic.low[column] = max(low[column] - self.margins[COLUMNS + column], 0)
        heuristic.table, heuristic.quantum = &self.table[0, 0], self.quantum

    cdef int add_hierarchy(self, Terrain terrain, object report) except -1:
        """Build one for the map that the table was measured on, if that suits it."""
        if self.two_way:
            is_open = cells_of(terrain, self.old_entries) != 0
            self.hierarchy = build_hierarchy(terrain, is_open, self.old_costs[0], report)
        return 0

    cdef dict state(self):
        return {
            "table": np.asarray(self.table), "quantum": self.quantum, "two_way": self.two_way,
            "entries": np.asarray(self.old_entries), "costs": np.asarray(self.old_costs),
            "coarse_loss": self.coarse_loss,
        }


cdef inline void note_excess(
    Landmarks landmarks, Py_ssize_t start, Py_ssize_t end, double cost, int32_t* worst
) noexcept nogil:
    """Raise `worst` to what each column's change along a step exceeds the step's cost by."""
    cdef int quanta = <int>min(cost / landmarks.quantum, <double>MOST_QUANTA + 1) - 1, column, fall
    for column in range(COLUMNS):
        fall = landmarks.table[start, column] - landmarks.table[end, column]
        worst[column] = max(worst[column], fall - quanta)
        worst[COLUMNS + column] = max(worst[COLUMNS + column], -fall - quanta)


cdef inline void add_slack(int32_t* slack, int32_t* worst) noexcept nogil:
    cdef int side
    for side in range(2 * COLUMNS):
        slack[side] = min(slack[side] + worst[side], MOST_QUANTA)
        worst[side] = 0


cdef void add_link_slack(Landmarks landmarks, Terrain terrain, const Link* link) noexcept nogil:
    cdef int32_t worst[2 * COLUMNS]
    memset(worst, 0, sizeof(worst))
    note_excess(
        landmarks, at(terrain, link.start.x, link.start.y), at(terrain, link.end.x, link.end.y), link.cost, worst
    )
    add_slack(landmarks.link_slack, worst)


cdef Change measure_tile(Landmarks landmarks, Terrain terrain, Box box, int32_t* slack) noexcept nogil:
    """A route enters each cell at most once, so each cell adds the excess of its worst new step."""
    cdef int32_t worst[2 * COLUMNS]
    cdef Py_ssize_t index
    cdef int y, fresh, direction
    cdef double old_cost
    cdef bint differs = False, gains = False
    memset(slack, 0, sizeof(worst))
    memset(worst, 0, sizeof(worst))
    for y in range(box.y0, box.y1 + 1):
        for index in range(at(terrain, box.x0, y), at(terrain, box.x1 + 1, y)):
            fresh, old_cost = terrain.entries[index], landmarks.old_costs[0 if landmarks.two_way else index]
            differs |= (fresh != landmarks.old_entries[index]) | (fresh != 0) & (terrain.costs[index] != old_cost)
            if terrain.costs[index] >= old_cost:
                fresh &= ~landmarks.old_entries[index]
            if not fresh:
                continue
            gains = True
            while fresh:
                direction = lowest_bit(fresh)
                fresh &= fresh - 1
                note_excess(
                    landmarks, index + terrain.offsets[direction], index,
                    terrain.lengths[direction] * terrain.costs[index], worst,
                )
            add_slack(slack, worst)
    return CHEAPER if gains else DEARER if differs else UNCHANGED


cdef Landmarks new_landmarks(Terrain terrain):
    cdef Landmarks landmarks = Landmarks.__new__(Landmarks)
    cdef Py_ssize_t items = terrain.costs.shape[0] * COLUMNS
    block = np.empty(items + COLUMNS, np.int16)
    cdef int16_t[::1] view = block
    cdef Py_ssize_t skip = (-<size_t>&view[0] & 63) // sizeof(int16_t)  # so that a row is one cache line
    landmarks.table = block[skip:skip + items].reshape(terrain.costs.shape[0], COLUMNS)
    landmarks.tile_slack = np.zeros((terrain.tile_versions.shape[0], 2 * COLUMNS), np.int32)
    landmarks.tile_changes = np.full(terrain.tile_versions.shape[0], UNCHANGED, np.uint8)
    landmarks.change_counts[<int>UNCHANGED] = terrain.tile_versions.shape[0]
    landmarks.version = -1
    return landmarks


cdef Landmarks restore_landmarks(Terrain terrain, dict state):
    cdef Landmarks landmarks = new_landmarks(terrain)
    np.asarray(landmarks.table)[...] = state["table"].reshape(terrain.costs.shape[0], COLUMNS)
    landmarks.quantum, landmarks.two_way = state["quantum"], state["two_way"]
    landmarks.coarse_loss = state["coarse_loss"]
    landmarks.old_entries = np.array(state["entries"], np.uint8).reshape(terrain.costs.shape[0])
    costs = np.array(state["costs"], np.float64)
    landmarks.old_costs = costs.reshape(1 if landmarks.two_way else terrain.costs.shape[0])
    landmarks.add_hierarchy(terrain, lambda share: None)
    return landmarks
