cimport cython

from pathfind.grid.search._landmarks cimport Landmarks
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.storage._clearance cimport ClearanceMap
from pathfind.grid.storage._frame cimport Frame, Size
from pathfind.grid.storage._terrain cimport Terrain


@cython.final
cdef class PlannerPool:
    cdef ClearanceMap clearance
    cdef Frame frame
    cdef Landmarks landmarks  # or None
    cdef list idle
    cdef bint used  # since unused pools were last dropped
    cdef object __weakref__
    cdef PathPlanner take(self)
    cdef void give(self, PathPlanner planner) noexcept


cdef PlannerPool new_pool(Terrain source, Frame frame, Size size, bint solid)
