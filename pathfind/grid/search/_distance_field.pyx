"""DistanceField: the cost from every cell to the nearest goal, and the way there."""

cimport cython
from libc.math cimport INFINITY, M_SQRT2, fabs, sqrt

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport START_BLOCKED, UNREACHABLE, Cell, Path, Route, route_mark_link
from pathfind.core._read cimport Point, read_amount, read_point
from pathfind.grid.search._cell_planner cimport UNLIMITED
from pathfind.grid.search._dijkstra cimport new_dijkstra
from pathfind.grid.storage._steps cimport BY_LINK, NO_STEP, cuts_corners, is_hex, pack, unpack
from pathfind.grid.storage._storage cimport begin_read, end_read, read_cell, refuse_blank
from pathfind.grid.storage._terrain cimport Terrain, at

from collections.abc import Mapping
from numbers import Real

import numpy as np

from pathfind.core.errors import InvalidTypeError, InvalidValueError

cdef enum:
    LONG_SEARCH = 1 << 20  # cells; more than a frame's work, so other threads may as well run


cdef list read_cells(Store grid, object cells, str name):
    """One cell or an iterable of cells, each packed into an int."""
    cdef Cell cell
    cdef list result = []
    try:
        cells = list(cells)
    except TypeError:
        raise InvalidTypeError(f"{name} must be a cell or a collection of cells, not {cells!r}.") from None
    for pair in [cells] if cells and isinstance(cells[0], Real) else cells:
        read_cell(grid, pair, name, &cell)
        result.append(pack(cell.x, cell.y))
    return result


cdef DistanceField blank_field(Store grid):
    if grid.terrain is None:
        refuse_blank(grid)
    cdef DistanceField field = DistanceField.__new__(DistanceField, grid)
    field.dijkstra = new_dijkstra(grid.terrain)
    return field


cdef int finish(DistanceField field) except -1:
    cdef Dijkstra dijkstra = field.dijkstra
    field.grid_version = dijkstra.terrain.version
    if not dijkstra.advance(LONG_SEARCH):
        with nogil:
            dijkstra.advance(UNLIMITED)
    return 0


cdef DistanceField field_from_goals(Store grid, object goal_cells, double ceiling):
    cdef list goals = read_cells(grid, goal_cells, "goal_cells")
    cdef list head_starts = [0.0] * len(goals)
    if isinstance(goal_cells, Mapping):
        head_starts = [read_amount(value, "A goal's own cost") for value in goal_cells.values()]
    field = blank_field(grid)
    begin_read(grid)
    try:
        field.dijkstra.begin(ceiling, False)
        for i in range(len(goals)):
            field.dijkstra.seed(unpack(goals[i]), head_starts[i])
        finish(field)
    finally:
        end_read(grid)
    return field


@cython.final
cdef class DistanceField:
    """The cost from every cell to the nearest goal, as the map was when `grid.distance_field` made it."""

    def __cinit__(self, Store grid not None):
        self.grid = grid

    def __init__(self, grid):
        raise InvalidTypeError("Use grid.distance_field(goal_cells) to make a DistanceField.")

    @property
    def distances(self):
        """A read-only `[y, x]` array of the cost from each cell; `inf` where no goal can be reached."""
        cdef int width = self.grid.columns, height = self.grid.rows
        distances = np.asarray(self.dijkstra.distances).reshape(height + 2, width + 2)[1:height + 1, 1:width + 1]
        distances.flags.writeable = False
        return distances

    @property
    def stale(self):
        """Whether the grid has been edited since. A field does not follow edits: make a new one."""
        return self.grid.version != self.grid_version

    def distance(self, cell):
        """The cost from a cell to the nearest goal, or `inf`."""
        cdef Cell place
        read_cell(self.grid, cell, "cell", &place)
        return distance_at(self, place)

    def next_cell(self, cell):
        """Where to step or jump from a cell. None at a goal, and where no goal can be reached."""
        cdef Cell place
        read_cell(self.grid, cell, "cell", &place)
        if distance_at(self, place) == INFINITY or self.dijkstra.step_from(&place) == NO_STEP:
            return None
        return place.x, place.y

    def direction(self, point):
        """The unit vector to move along from a point in world units.

        It is `(0, 0)` in a goal's cell, where the next move is through a link, and where there is no way.
        """
        cdef Point place
        read_point(point, "point", &place)
        cdef Point spot = self.grid.locate(place), target
        if not (0 <= spot.x < self.grid.columns and 0 <= spot.y < self.grid.rows):
            return 0.0, 0.0
        cdef Cell start = Cell(<int>spot.x, <int>spot.y), cell = start
        if distance_at(self, cell) == INFINITY or self.dijkstra.step_from(&cell) >= NO_STEP:
            return 0.0, 0.0
        target = self.grid.center_of(cell)
        if cuts_corners(self.dijkstra.terrain.tiling) and cell.x != start.x and cell.y != start.y:
            target = aim_past_corner(self.grid, place, start, cell)
        cdef double dx = target.x - place.x, dy = target.y - place.y, length = sqrt(dx * dx + dy * dy)
        return (dx / length, dy / length) if length else (0.0, 0.0)

    def path(self, cell):
        """Every cell from one to its goal, as a Path."""
        cdef Cell place, last
        read_cell(self.grid, cell, "cell", &place)
        cdef Path path = Path.__new__(Path)
        cdef Route* route = &path.route
        cdef int move = 0
        route.of_cells, route.cost = True, distance_at(self, place)
        if route.cost == INFINITY:
            route.outcome = START_BLOCKED if self.grid.is_blocked(cell) else UNREACHABLE
            return path
        while move != NO_STEP:
            reserve(&route.items, &route.capacity, route.count + 1, sizeof(Cell))
            (<Cell*>route.items)[route.count] = last = place
            route.count += 1
            move = self.dijkstra.step_from(&place)
            if move == BY_LINK:
                route_mark_link(route, route.count)
            elif move != NO_STEP:
                route.length += 1 if move < 4 or is_hex(self.dijkstra.terrain.tiling) else M_SQRT2
        route.cost -= distance_at(self, last)
        return path

    def flee(self, *, eagerness=1.2):
        """A field that leads away from the goals, to places that are far from them.

        Every cell becomes a goal that is worth `eagerness` times its distance. So a mover leaves a dead end,
        even past its pursuer, when there is much more room beyond. It must be above 1. Cells beyond this
        field's `max_cost` are far enough.
        """
        cdef double factor = read_amount(eagerness, "eagerness"), farthest = 0, distance
        cdef int x, y
        if factor <= 1:
            raise InvalidValueError(f"eagerness must be above 1, not {factor}, or nothing is worth running to.")
        for distance in self.dijkstra.distances:
            if distance < INFINITY:
                farthest = max(farthest, distance)
        field = blank_field(self.grid)
        cdef Terrain terrain = begin_read(self.grid)
        try:
            field.dijkstra.begin(INFINITY, False)
            for y in range(terrain.height):
                for x in range(terrain.width):
                    distance = distance_at(self, Cell(x, y))
                    if distance < INFINITY:
                        field.dijkstra.seed(Cell(x, y), factor * (farthest - distance))
                    elif self.dijkstra.ceiling < INFINITY:  # or the field would lead these back towards the goals
                        field.dijkstra.seed(Cell(x, y), 0)
            finish(field)
        finally:
            end_read(self.grid)
        field.grid_version = self.grid_version
        return field

    def __repr__(self):
        return f"<DistanceField {self.grid.columns}x{self.grid.rows}>"


cdef inline double distance_at(DistanceField field, Cell cell) noexcept:
    return field.dijkstra.distances[at(field.dijkstra.terrain, cell.x, cell.y)]


cdef Point aim_past_corner(Store grid, Point place, Cell start, Cell end) noexcept:
    """A diagonal step between cells that may be walls has to go through the very corner."""
    cdef Point here = grid.center_of(start), there = grid.center_of(end)
    cdef Point corner = Point((here.x + there.x) / 2, (here.y + there.y) / 2)
    cdef double hair = 1e-6 * grid.frame.cell_size
    cdef bint level = fabs(place.y - corner.y) < hair, plumb = fabs(place.x - corner.x) < hair
    if level and plumb:
        return there
    return here if level or plumb else corner  # from a wall's face, step back first
