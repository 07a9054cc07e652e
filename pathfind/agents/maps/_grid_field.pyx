"""A flow field on a grid. Agents follow the last finished fill while the next is filled in slices.

A fill goes on through edits, and may then be wrong near them. That is safe, since every leg that is taken
from it is checked against the map as it is.
"""

cimport cython
from cython cimport view
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from pathfind.agents.maps._grid_map cimport GridMap
from pathfind.agents.maps._map cimport FlowField, Leg
from pathfind.core._path cimport Cell, Route, route_add_point, route_mark_link
from pathfind.core._plane cimport distance, same
from pathfind.core._queue cimport Queue, queue_list, queue_put_back, queue_reset
from pathfind.core._read cimport Point, read_point
from pathfind.geometry._footprint cimport Footprint
from pathfind.grid.search._dijkstra cimport Dijkstra, step_from
from pathfind.grid.search._path_planner cimport SNAP_CELLS, PathPlanner, block_under
from pathfind.grid.search._pool cimport PlannerPool
from pathfind.grid.sight._line_of_sight cimport body_passes, segment_cost
from pathfind.grid.storage._frame cimport Size, block_middle, half_in_cells, size_of_class, to_cells, to_world
from pathfind.grid.storage._regions cimport add_cell
from pathfind.grid.storage._steps cimport BY_LINK, NO_STEP, pack, unpack
from pathfind.grid.storage._storage cimport end_read
from pathfind.grid.storage._terrain cimport Terrain, at, inside

import numpy as np

from pathfind.core.errors import InvalidValueError
from pathfind.core.saves.structs import from_values, to_values

cdef enum:
    LOOK_AHEAD = 24  # cells
    FURTHEST_LOOK = 9 * LOOK_AHEAD
    CELLS_PER_NODE = 3  # Dijkstra's algorithm fills so many in the time that a search takes for a node
    REFRESH_SLICES = 16
    LEAST_SLICE = 4000  # cells
    CLEARED_AT_ONCE = 1 << 19  # cells

cdef double REFRESH_EVERY = 0.5  # seconds, at the least


cdef struct Fill:  # what a fill was begun for
    Point goal
    int64_t version
    bint exact  # it leads to the target, rather than to a stand-in


cdef Dijkstra dijkstra_in_small_pages(Terrain terrain):
    """NumPy's arrays would ask for huge pages, whose first touch can stall a tick."""
    cdef Dijkstra dijkstra = Dijkstra.__new__(Dijkstra)
    shape = (terrain.costs.shape[0],)
    dijkstra.terrain = terrain
    dijkstra.distances, dijkstra.moves = view.array(shape, sizeof(double), "d"), view.array(shape, 1, "B")
    return dijkstra


@cython.final
cdef class GridField(FlowField):
    cdef GridMap map
    cdef Size size
    cdef bint solid
    cdef Dijkstra front, back
    cdef Fill shown, filling
    cdef bint busy  # `back` is being filled
    cdef Py_ssize_t cleared  # cells of `back`, for the next fill
    cdef double cleared_at  # the time of the last of them
    cdef bint wanted  # somebody has asked the way since the last fill began
    cdef double farthest, was_farthest  # the greatest distance asked for, since and before that
    cdef double next_fill

    def __cinit__(self, GridMap map not None, int64_t size_class):
        self.map, self.size, self.solid = map, size_of_class(size_class), size_class % 2
        self.wanted, self.farthest, self.cleared_at = True, INFINITY, -1

    @property
    def urgent_nodes(self):
        """About how many nodes it needs if it is missing, or misleads since an edit. Otherwise 0."""
        if self.front is not None and self.shown.version == self.map.version:
            return 0
        cells = self.map.terrain.open_count if self.front is None else self.front.expanded
        return max((cells - (self.back.expanded if self.busy else 0)) // CELLS_PER_NODE, 1)

    cdef inline bint is_stale(self, Point goal) noexcept:
        return self.shown.version != self.map.version or not self.map.same_cell(self.shown.goal, goal)

    cdef inline double cost_from(self, Cell cell) noexcept:
        if not inside(self.map.terrain, cell.x, cell.y):
            return INFINITY
        return self.front.distances[at(self.map.terrain, cell.x, cell.y)]

    cdef inline Point middle(self, Cell cell) noexcept:
        return to_world(&self.map.frame, block_middle(self.size, cell))

    cdef bint guide(self, Point position, Footprint body, bint partial, Leg* leg) except -1:
        """Lead to the furthest of the next cells downhill that the body can go straight to, for no more."""
        cdef Point half = half_in_cells(&self.map.frame, body)
        cdef Terrain terrain = self.map.terrain
        cdef Point here = to_cells(&self.map.frame, position), there
        cdef double left, lead_in = 0
        cdef Cell cells[FURTHEST_LOOK + 1]
        cdef Cell cell
        cdef int count = 0, move = 0, index, seen = -1, hidden, reach = LOOK_AHEAD
        self.wanted = True
        if not body_passes(terrain, here, here, half):
            return False
        if self.front is None:
            return False
        cell = cells[0] = block_under(terrain, self.size, here)
        left = self.cost_from(cell)
        self.farthest = max(self.farthest, left)
        if left == INFINITY:
            return False
        if not self.shown.exact and (not partial or left < 2 * terrain.least_cost):
            return False
        if not self.map.uniform:
            lead_in = segment_cost(terrain, here, block_middle(self.size, cells[0]))
        while seen == count - (reach == LOOK_AHEAD) and move < NO_STEP and count < FURTHEST_LOOK:
            # In the open it looks further, or it would keep to the eight directions of the cells.
            while count < reach:
                move = step_from(self.front, &cell)
                if move >= NO_STEP:
                    break
                count += 1
                cells[count] = cell
            index, hidden, reach = count, count + 1, 3 * reach
            while hidden - seen > 1 + seen // 3:  # the further it sees, the less the last cell matters
                there = block_middle(self.size, cells[index])
                if body_passes(terrain, here, there, half) and (
                    self.map.uniform or index <= 1
                    or segment_cost(terrain, here, there) <= lead_in + left - self.cost_from(cells[index])
                ):
                    seen = index
                else:
                    hidden = index
                index = (seen + hidden + 1) // 2
        if not count and move == NO_STEP:
            return False
        if seen < 0:
            return False
        cdef Point aim = self.middle(cells[seen])
        cdef bint at_link = seen == count and move == BY_LINK
        if not self.map.linked(aim, self.middle(cell), body) if at_link else same(aim, position):
            return False
        leg.end, leg.at_link = aim, at_link
        leg.next = self.middle(cell if at_link else cells[min(seen + self.size.width + self.size.height, count)])
        leg.beyond = self.cost_from(cells[seen]) / terrain.base_cost * self.map.unit
        return True

    cdef int extend(self, Point start, Route* route) except -1:
        cdef Cell cell = block_under(self.map.terrain, self.size, to_cells(&self.map.frame, start))
        cdef Point last = start, here
        cdef int move, move_before = NO_STEP
        if self.front is None or self.cost_from(cell) == INFINITY:
            return 0
        route.cost += self.cost_from(cell) * self.map.unit
        while True:
            move = step_from(self.front, &cell)
            here = self.shown.goal if move == NO_STEP and self.shown.exact else self.middle(cell)
            if move == BY_LINK:
                route_mark_link(route, route.count)
            else:
                route.length += distance(last, here)
                route.count -= move == move_before < NO_STEP
            if not same(last, here):
                route_add_point(route, here.x, here.y)
            if move == NO_STEP:
                return 0
            last, move_before = here, move

    def is_due(self, goal, double now):
        """Whether it has cells to fill. If a new fill is called for, this begins it."""
        cdef Point target
        self.map.current_version()
        if self.busy or not (self.urgent_nodes or (self.wanted and now >= self.next_fill)):
            return self.busy
        read_point(goal, "goal", &target)
        if (self.front is None or self.is_stale(target) or self.farthest > self.front.ceiling) and self.clear(now):
            self.begin(target)
            self.next_fill = now + REFRESH_EVERY
        return self.busy

    cdef bint clear(self, double now) except -1:
        """Get `back` ready for a fill, a slice in each tick. Returns whether at most one slice is left."""
        if self.back is None:
            self.back = dijkstra_in_small_pages(self.map.terrain)
        if now == self.cleared_at:
            return False
        self.cleared += CLEARED_AT_ONCE
        if self.cleared >= self.back.distances.shape[0]:
            self.cleared = 0
            return True
        self.back.clear(self.cleared)
        self.cleared_at = now
        return False

    cdef int begin(self, Point goal) except -1:
        cdef PlannerPool pool = self.map.searches.begin(self.size, self.solid)
        cdef Point spot = to_cells(&self.map.frame, goal), half = Point(0.5 * self.size.width, 0.5 * self.size.height)
        cdef PathPlanner planner
        try:
            self.back.terrain = pool.clearance.terrain
            # It need only reach those who follow it, with room for the target to run from them.
            self.back.begin(
                1.25 * max(self.farthest, self.was_farthest) + LOOK_AHEAD * pool.clearance.terrain.base_cost, False
            )
            self.filling = Fill(
                goal, pool.clearance.source.version, body_passes(pool.clearance.source, spot, spot, Point(0, 0))
            )
            planner = pool.take()
            if planner.place(&spot, half, SNAP_CELLS + max(self.size.width, self.size.height)):
                self.back.seed(block_under(pool.clearance.terrain, self.size, spot), 0)
            pool.give(planner)
        finally:
            end_read(self.map.storage)
        self.busy, self.wanted, self.was_farthest, self.farthest = True, False, self.farthest, 0
        return 0

    def advance(self, int64_t nodes):
        """Whether the fill is finished, and the nodes used."""
        if not self.busy:
            return False, 0
        cdef PlannerPool pool = self.map.searches.begin(self.size, self.solid)
        cdef int64_t before = self.back.expanded, cells = nodes * CELLS_PER_NODE
        if not self.urgent_nodes:  # nobody is waiting for it, so it can be spread thin
            cells = min(cells, max(self.front.expanded // REFRESH_SLICES, LEAST_SLICE))
        try:
            self.back.terrain = pool.clearance.terrain
            self.busy = not self.back.advance(cells)
        finally:
            end_read(self.map.storage)
        nodes = (self.back.expanded - before) // CELLS_PER_NODE
        if not self.busy:
            self.front, self.back, self.shown = self.back, self.front, self.filling
        return not self.busy, nodes

    cdef list parts(self):
        return [
            self.shown, self.filling, self.busy, self.wanted, self.farthest, self.was_farthest, self.next_fill,
            self.cleared, self.cleared_at,
        ]

    def save(self):
        return to_values(self.parts()), save_dijkstra(self.front), save_dijkstra(self.back if self.busy else None)

    def load(self, saved):
        values, front, back = saved
        (
            self.shown, self.filling, self.busy, self.wanted, self.farthest, self.was_farthest, self.next_fill,
            self.cleared, self.cleared_at,
        ) = from_values(self.parts(), values)
        self.front, self.back = load_dijkstra(self.map.terrain, front), load_dijkstra(self.map.terrain, back)
        self.busy &= self.back is not None


cdef object save_dijkstra(Dijkstra dijkstra):
    """With the open cells in the order in which they will be expanded, since that settles ties."""
    if dijkstra is None:
        return None
    cdef Queue* queue = &dijkstra.queue
    cdef Cell cell
    waiting = [(bucket, key, unpack(item).x, unpack(item).y) for bucket, key, item in queue_list(queue)]
    distances = np.array(dijkstra.distances)
    return {
        "distances": distances,
        "moves": np.where(distances < INFINITY, dijkstra.moves, np.uint8(NO_STEP)),
        "link_parents": [(cell.x, cell.y) for cell in dijkstra.link_parents.items[:dijkstra.link_parents.count]],
        "ceiling": dijkstra.ceiling,
        "expanded": dijkstra.expanded,
        "queue": (queue.floor, queue.width, queue.base),
        "waiting": waiting,
    }


cdef Dijkstra load_dijkstra(Terrain terrain, saved):
    if saved is None:
        return None
    cdef Dijkstra dijkstra = dijkstra_in_small_pages(terrain)
    cdef Queue* queue = &dijkstra.queue
    cdef int bucket, x, y
    cdef double key
    np.asarray(dijkstra.distances)[:], np.asarray(dijkstra.moves)[:] = saved["distances"], saved["moves"]
    dijkstra.ceiling, dijkstra.expanded = saved["ceiling"], saved["expanded"]
    for x, y in saved["link_parents"]:
        add_cell(&dijkstra.link_parents, x, y)
    queue_reset(queue, saved["queue"][0], saved["queue"][1], False)
    queue.base = saved["queue"][2]
    for bucket, key, x, y in saved["waiting"]:
        if not inside(terrain, x, y):
            raise InvalidValueError("This saved world is damaged: its flow field does not fit its grid.")
        queue_put_back(queue, bucket, key, pack(x, y))
    return dijkstra
