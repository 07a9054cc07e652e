"""Walls: holds the gates of a flight. The work is inline, in the .pxd file."""

cimport cython

from pathfind.core._memory cimport release
from pathfind.platformer._physics cimport fall_time
from pathfind.platformer._surfaces cimport Surfaces
from pathfind.platformer._tiles cimport index_of


@cython.final
cdef class Walls:
    def __cinit__(self, Surfaces surfaces not None):
        self.tiles, self.physics = surfaces.tiles, surfaces.physics
        self.out_of_reach = self.physics.run * (fall_time(&self.physics, 0, 1) + 3 * self.physics.frame)
        cdef Py_ssize_t first = index_of(self.tiles, 0, 0)
        self.cells, self.runs = &self.tiles.cells[first], self.tiles.runs + 2 * first
        self.stride = index_of(self.tiles, 0, 1) - first

    def __dealloc__(self):
        release(self.gates)
