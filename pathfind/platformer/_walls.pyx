"""Walls: holds the gates of a flight. The work is inline, in the .pxd file."""

cimport cython

from pathfind.core._memory cimport release
from pathfind.platformer._surfaces cimport Surfaces


@cython.final
cdef class Walls:
    def __cinit__(self, Surfaces surfaces not None):
        self.tiles, self.physics = surfaces.tiles, surfaces.physics

    def __dealloc__(self):
        release(self.gates)
