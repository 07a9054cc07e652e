# A short query needs only the part of its clearance map that lies round it. It is searched on that part, and its
# answer stands if the search cannot have looked beyond: it has then run exactly as it would on the whole map.

from libc.math cimport INFINITY

from pathfind.core._path cimport FOUND, GOAL_BLOCKED, START_BLOCKED, Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sweep cimport Box
from pathfind.grid.search._astar cimport mostly_irregular
from pathfind.grid.search._cell_planner cimport CellPlanner, is_short, suits_jps
from pathfind.grid.search._dead_ends cimport NEAR
from pathfind.grid.search._heuristic cimport TIGHTEST
from pathfind.grid.search._path_planner cimport PathPlanner
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.search._searches cimport Searches, borrow_in, hand_back
from pathfind.grid.storage._clearance cimport EVERYWHERE, covers
from pathfind.grid.storage._frame cimport Size
from pathfind.grid.storage._terrain cimport cheapest_step


cdef enum:
    LOOK = 64  # cells from an expanded one that A* may look at, and the shortest scans for jump points


cdef inline Box area_round(Point middle, double reach) noexcept:
    if not max(middle.x, -middle.x, middle.y, -middle.y) + reach < EVERYWHERE:
        return Box(0, 0, EVERYWHERE, EVERYWHERE)
    reach += 3  # for rounding, and since a cell's masks depend on those beside it
    return Box(<int>(middle.x - reach), <int>(middle.y - reach), <int>(middle.x + reach), <int>(middle.y + reach))


cdef inline Box first_area(Point start, Point goal, bint keeps_near) noexcept:
    """What a query between two places, in cells, probably needs, if its real ends keep near to those."""
    cdef double apart = max(start.x - goal.x, goal.x - start.x, start.y - goal.y, goal.y - start.y)
    return area_round(
        Point((start.x + goal.x) / 2, (start.y + goal.y) / 2),
        LOOK + apart if keeps_near and apart <= NEAR else INFINITY,
    )


cdef inline PathPlanner borrow_range(Searches searches, Size size, Cell start, double cost):
    """`borrow`, to search for all that lies within a cost."""
    cdef Box area = area_round(Point(start.x, start.y), LOOK)
    cdef PathPlanner planner
    cdef double steps
    while True:
        planner = borrow_in(searches, size, False, area)
        steps = INFINITY if planner.cells.source.links.leaving.count else cost / cheapest_step(planner.cells.terrain)
        area = area_round(Point(start.x, start.y), LOOK + steps)
        if covers((<PlannerPool>planner.pool).clearance, area):
            return planner
        hand_back(searches, planner)


cdef inline double reach_of(CellPlanner search) noexcept:
    """How far from the middle of its ends a search may have looked. It expands only what could beat its route."""
    if (
        search.route.outcome != FOUND or search.drops_goals or search.source.links.leaving.count or not is_short(search)
        or (search.landmarks is not None and mostly_irregular(search.terrain))  # a coarse search may come first
    ):
        return INFINITY
    cdef double step = cheapest_step(search.terrain)
    cdef double steps = (1 + search.query.slack) * (search.route.cost + search.terrain.base_cost) / step
    cdef double look = max(search.jps.reach if suits_jps(search.source) else 0, <int>LOOK)
    if search.query.metric == TIGHTEST and not search.query.adjacent:
        return steps / 2 + look
    # It may spread all round its start. A named heuristic counts up to two cells for a step.
    return steps * 2 * search.terrain.least_cost / step + NEAR + look


cdef inline bint stands(PathPlanner planner, Box* area) noexcept:
    """Whether the cell search that a borrowed planner has ended is final. If not, sets the area to try next."""
    cdef CellPlanner search = planner.cells
    if not (<PlannerPool>planner.pool).clearance.missing or search.route.outcome == START_BLOCKED:
        return True
    if search.route.outcome == GOAL_BLOCKED and not search.query.partial:
        return True
    cdef double reach = reach_of(search)
    cdef Cell start = search.state.start, goal = search.state.goals.items[0] if reach < INFINITY else start
    area[0] = area_round(Point(0.5 * (start.x + goal.x), 0.5 * (start.y + goal.y)), reach)
    return covers((<PlannerPool>planner.pool).clearance, area[0])
