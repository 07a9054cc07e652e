"""PlannerPool: the idle planners for one size of body, kept so that a search allocates only its result."""

cimport cython

from pathfind.grid.search._cell_planner cimport new_cell_planner
from pathfind.grid.storage._clearance cimport new_clearance_map

cdef enum:
    MOST_IDLE = 16


cdef PlannerPool new_pool(Terrain source, Frame frame, Size size, bint solid):
    cdef PlannerPool pool = PlannerPool.__new__(PlannerPool)
    pool.clearance, pool.frame, pool.idle = new_clearance_map(source, size, solid), frame, []
    return pool


@cython.final
cdef class PlannerPool:
    cdef PathPlanner take(self):
        """A planner for one search. `give` it back afterwards."""
        cdef PathPlanner planner
        try:
            planner = self.idle.pop()
        except IndexError:
            planner = PathPlanner.__new__(PathPlanner)
            planner.cells = new_cell_planner(
                self.clearance.terrain, self.clearance.source, self.clearance.size, self.clearance.regions
            )
            planner.frame = self.frame
        planner.cells.landmarks = self.landmarks
        return planner

    cdef void give(self, PathPlanner planner) noexcept:
        planner.cells.astar.rule = None
        planner.cells.astar.extras.count = 0
        if len(self.idle) < MOST_IDLE:
            self.idle.append(planner)
