"""Gait: the state of a body under gravity."""

cimport cython

from pathfind.platformer._move cimport check_move


@cython.final
cdef class Gait:
    def __cinit__(self, saved=None):
        self.state.map_version = self.state.stretch_before = -1
        if saved is not None:
            self.state = saved
            check_move(&self.state.move)
            check_move(&self.state.move_before)

    def save(self):
        return self.state
