"""DistanceField: the cost from every cell to the nearest goal, and the way there."""

cimport cython
from libc.math cimport INFINITY, M_SQRT2, fabs, sqrt

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport START_BLOCKED, UNREACHABLE, Cell, Path, Route, route_mark_link
from pathfind.core._read cimport Point, read_amount, read_point
from pathfind.grid.search._cell_planner cimport UNLIMITED
from pathfind.grid.search._dijkstra cimport Span, distance_at, new_dijkstra, step_from
from pathfind.grid.storage._seams cimport seam_direction, seam_length, unwrapped
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NO_STEP, cuts_corners, is_hex, unpack
from pathfind.grid.storage._storage cimport begin_read, end_read, read_cell, read_cells, terrain_of
from pathfind.grid.storage._terrain cimport LINKED, Link, LinkCursor, at, is_open, links_at, next_link

from collections.abc import Mapping

import numpy as np

from pathfind.core.errors import InvalidTypeError, InvalidValueError

cdef enum:
    LONG_SEARCH = 1 << 20  # cells; more than a frame's work, so other threads may as well run


cdef DistanceField blank_field(Storage storage):
    cdef DistanceField field = DistanceField.__new__(DistanceField, storage)
    field.dijkstra = new_dijkstra(terrain_of(storage))
    return field


cdef int finish(DistanceField field) except -1:
    cdef Dijkstra dijkstra = field.dijkstra
    field.grid_version = dijkstra.terrain.version
    if not dijkstra.advance(LONG_SEARCH):
        with nogil:
            dijkstra.advance(UNLIMITED)
    return 0


cdef DistanceField field_from_goals(Storage storage, object goal_cells, double ceiling):
    cdef list goals = read_cells(storage, goal_cells, "goal_cells")
    cdef list head_starts = [0.0] * len(goals)
    if isinstance(goal_cells, Mapping):
        head_starts = [read_amount(value, "A goal's own cost") for value in goal_cells.values()]
    field = blank_field(storage)
    begin_read(storage)
    try:
        field.dijkstra.begin_near(ceiling, len(goals))
        for i in range(len(goals)):
            field.dijkstra.seed(unpack(goals[i]), head_starts[i])
        finish(field)
    finally:
        end_read(storage)
    return field


cdef inline Span columns_of(Dijkstra dijkstra, int y) noexcept:
    """Those of a row that may hold a finite distance."""
    if dijkstra.spans == NULL or dijkstra.all_goals:
        return Span(0, dijkstra.terrain.width)
    cdef Span span = dijkstra.spans[y + 1]
    cdef Py_ssize_t first = at(dijkstra.terrain, 0, y)
    return Span(max(span.first - first, 0), min(span.stop - first, dijkstra.terrain.width))


cdef int seed_flight(Dijkstra flight, Dijkstra threat, double eagerness) except -1:
    """Begin the search of a field that leads away from another's goals."""
    cdef double farthest = 0, distance
    cdef bint bounded = threat.ceiling < INFINITY
    cdef int x, y
    cdef Span columns
    for y in range(threat.terrain.height):
        columns = columns_of(threat, y)
        for x in range(columns.first, columns.stop):
            distance = distance_at(threat, Cell(x, y))
            if distance < INFINITY:
                farthest = max(farthest, distance)
    if bounded:  # or the field would lead the cells beyond back towards the threat
        flight.begin_all_goals()
    else:
        flight.begin(INFINITY, False)
    for y in range(threat.terrain.height):
        columns = columns_of(threat, y)
        for x in range(columns.first, columns.stop):
            distance = distance_at(threat, Cell(x, y))
            if distance < INFINITY:
                flight.reseed(Cell(x, y), eagerness * (farthest - distance))
                if bounded:
                    seed_exits(flight, threat, Cell(x, y))
    return 0


cdef int seed_exits(Dijkstra flight, Dijkstra threat, Cell cell) except -1:
    """Seed the cells beyond the threat's field that one move from a cell leads to."""
    cdef int steps = flight.terrain.steps[at(flight.terrain, cell.x, cell.y)], direction
    cdef Cell other
    cdef Link link
    cdef LinkCursor cursor
    for direction in range(8):
        other = Cell(cell.x + DX[direction], cell.y + DY[direction])
        if steps >> direction & 1 and distance_at(threat, other) == INFINITY:
            flight.reseed(other, 0)
    if flight.terrain.flags[at(flight.terrain, cell.x, cell.y)] & LINKED:
        cursor = links_at(&flight.terrain.links.leaving, cell)
        while next_link(flight.terrain, &cursor, &link):
            if distance_at(threat, link.end) == INFINITY:
                flight.reseed(link.end, 0)
    return 0


@cython.final
cdef class DistanceField:
    """DistanceField()\n--\n
    The cost from every cell to the nearest goal, as the map was when `grid.distance_field` made it.
    """

    def __cinit__(self, storage=None):
        if not isinstance(storage, Storage):
            raise InvalidTypeError("Use grid.distance_field(goal_cells) to make a DistanceField.")
        self.storage = storage

    @property
    def distances(self):
        """A read-only `[y, x]` array of the cost from each cell; `inf` where no goal can be reached."""
        cdef int width = self.storage.columns, height = self.storage.rows
        self.dijkstra.clear_rest()
        distances = np.asarray(self.dijkstra.distances).reshape(height + 2, width + 2)[1:height + 1, 1:width + 1]
        distances.flags.writeable = False
        return distances

    @property
    def stale(self):
        """Whether the grid has been edited since. A field does not follow edits: make a new one."""
        return self.storage.version != self.grid_version

    def distance(self, cell):
        """The cost from a cell to the nearest goal, or `inf`."""
        cdef Cell place
        read_cell(self.storage, cell, "cell", &place)
        return distance_at(self.dijkstra, place)

    def next_cell(self, cell):
        """The next cell from one, by a step or a link. None at a goal, and where no goal can be reached."""
        cdef Cell place
        read_cell(self.storage, cell, "cell", &place)
        if distance_at(self.dijkstra, place) == INFINITY or step_from(self.dijkstra, &place) == NO_STEP:
            return None
        return place.x, place.y

    def direction(self, point):
        """The unit vector to move along from a point in world units.

        It is `(0, 0)` in a goal's cell, where the next move is through a link, and where there is no way.
        """
        cdef Point place
        read_point(point, "point", &place)
        cdef Point spot = self.storage.locate(place), target
        if not (0 <= spot.x < self.storage.columns and 0 <= spot.y < self.storage.rows):
            return 0.0, 0.0
        cdef Cell start = Cell(<int>spot.x, <int>spot.y), cell = start
        if distance_at(self.dijkstra, cell) == INFINITY or (
            step_from(self.dijkstra, &cell) >= NO_STEP and seam_direction(self.dijkstra.terrain, start, cell) == NO_STEP
        ):
            return 0.0, 0.0
        cell = unwrapped(self.dijkstra.terrain, cell, start)
        target = self.storage.center_of(cell)
        if cuts_corners(self.dijkstra.terrain.tiling) and cell.x != start.x and cell.y != start.y:
            target = aim_past_corner(self.storage, place, start, cell)
        cdef double dx = target.x - place.x, dy = target.y - place.y, length = sqrt(dx * dx + dy * dy)
        return (dx / length, dy / length) if length else (0.0, 0.0)

    def path(self, cell):
        """Every cell from one to its goal, as a Path."""
        cdef Cell place, last
        read_cell(self.storage, cell, "cell", &place)
        cdef Path path = Path.__new__(Path)
        cdef Route* route = &path.route
        cdef int move = 0
        route.of_cells, route.cost = True, distance_at(self.dijkstra, place)
        if route.cost == INFINITY:
            route.outcome = UNREACHABLE if is_open(begin_read(self.storage), place.x, place.y) else START_BLOCKED
            end_read(self.storage)
            return path
        while move != NO_STEP:
            reserve(&route.items, &route.capacity, route.count + 1, sizeof(Cell))
            (<Cell*>route.items)[route.count] = last = place
            route.count += 1
            move = step_from(self.dijkstra, &place)
            if move == BY_LINK:
                route_mark_link(route, route.count)
            elif move != NO_STEP:
                route.length += 1 if move < 4 or is_hex(self.dijkstra.terrain.tiling) else M_SQRT2
        route.cost -= distance_at(self.dijkstra, last)
        route.length += seam_length(self.dijkstra.terrain, route)
        return path

    def flee(self, *, eagerness=1.2):
        """A field that leads away from the goals, to places that are far from them.

        Every cell becomes a goal that is worth `eagerness` times its distance. So a mover leaves a dead end,
        even past its pursuer, when there is much more room beyond. It must be above 1. Cells beyond this
        field's `max_cost` are far enough.
        """
        cdef double factor = read_amount(eagerness, "eagerness")
        if factor <= 1:
            raise InvalidValueError(f"eagerness must be above 1, not {factor}, or nothing is worth running to.")
        field = blank_field(self.storage)
        begin_read(self.storage)
        try:
            seed_flight(field.dijkstra, self.dijkstra, factor)
            finish(field)
        finally:
            end_read(self.storage)
        field.grid_version = self.grid_version
        return field

    def __repr__(self):
        return f"<DistanceField {self.storage.columns}x{self.storage.rows}>"


cdef Point aim_past_corner(Storage storage, Point place, Cell start, Cell end) noexcept:
    """A diagonal step between cells that may be walls has to go through the very corner."""
    cdef Point here = storage.center_of(start), there = storage.center_of(end)
    cdef Point corner = Point((here.x + there.x) / 2, (here.y + there.y) / 2)
    cdef double tolerance = 1e-6 * storage.frame.cell_size
    cdef bint same_y = fabs(place.y - corner.y) < tolerance, same_x = fabs(place.x - corner.x) < tolerance
    if same_y and same_x:
        return there
    return here if same_y or same_x else corner  # from a wall's face, step back first
