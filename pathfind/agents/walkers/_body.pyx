"""WalkerBody: what is known of one walker.

Its position between cells is worked out from the clock when it is asked for, and a timer marks the end of
each step, so a walker costs nothing in the frames between.
"""

cimport cython

from pathfind.grid.storage._storage cimport terrain_of

import numpy as np

from pathfind.agents.body.state import AgentState
from pathfind.core.errors import StateError


@cython.final
cdef class StepClock:
    """The time that a world's walkers have reached. Within a tick it goes from one step's end to the next."""


@cython.final
cdef class WalkerBody:
    def __cinit__(self, owner):
        self.owner, self.state, self.heading, self.stride.due = owner, AgentState.IDLE, Cell(0, 1), INFINITY

    @property
    def cell(self):
        return self.stride.cell.x, self.stride.cell.y

    @property
    def next_cell(self):
        return (self.stride.next.x, self.stride.next.y) if self.stride.stage == STEPPING else None

    @property
    def corner(self):
        """Where its own grid begins, in the cells of its system."""
        return self.offset.x, self.offset.y

    @corner.setter
    def corner(self, cell):
        self.offset.x, self.offset.y = cell

    def own(self, cell):
        """A cell of its system, as its own grid would number it. `None` stays so."""
        return cell and (cell[0] - self.offset.x, cell[1] - self.offset.y)

    @property
    def facing(self):
        return self.heading.x, self.heading.y

    @facing.setter
    def facing(self, direction):
        self.heading.x, self.heading.y = direction

    @property
    def position(self):
        if self.grid is None:
            raise StateError("This walker is not in a world. Add a new one.")
        terrain_of(self.grid.storage)
        cdef Point position = position_of(self)
        return position.x, position.y

    def place(self, cell):
        """Put down a body that is in no world."""
        self.stride.cell.x, self.stride.cell.y = cell

    def save_step(self):
        if self.stride.stage != STEPPING:
            return None
        return {
            "to": self.next_cell, "length": self.stride.length, "share": self.stride.share,
            "at_time": self.stride.since, "overhang": (self.stride.overhang.x, self.stride.overhang.y),
        }


def positions_of(bodies):
    """A read-only `(n, 2)` array."""
    array = np.empty((len(bodies), 2))
    cdef double[:, ::1] rows = array
    cdef Py_ssize_t i = 0
    cdef Point position
    for body in bodies:
        position = position_of(<WalkerBody?>body)
        rows[i, 0], rows[i, 1] = position.x, position.y
        i += 1
    array.flags.writeable = False
    return array
