"""Paths of cells on a grid that has been laid out anew. Every walker has one, so streaming a map needs these fast."""

from pathfind.agents.walkers._body cimport STEPPING, WalkerBody, on_own_grid
from pathfind.core._memory cimport reserve
from pathfind.core._path cimport Cell, Path, Route, route_mark_link
from pathfind.grid._base_grid cimport BaseGrid
from pathfind.grid.storage._storage cimport begin_read, end_read, terrain_of
from pathfind.grid.storage._terrain cimport Terrain, inside, is_open


cdef inline Py_ssize_t cell_count(Path path) noexcept:
    return path.route.count if path.route.of_cells else 0


def shifted_path(Path path not None, by, BaseGrid grid not None):
    """A path with all its cells moved; empty if one would be off the grid."""
    cdef Terrain terrain = terrain_of(grid.storage)
    cdef Path moved = Path.__new__(Path)
    cdef Route* route = &moved.route
    cdef Cell cell
    cdef int dx, dy
    dx, dy = by
    reserve(&route.items, &route.capacity, cell_count(path), sizeof(Cell))
    for cell in (<Cell*>path.route.items)[:cell_count(path)]:
        if not inside(terrain, cell.x + dx, cell.y + dy):
            return Path()
        (<Cell*>route.items)[route.count] = Cell(cell.x + dx, cell.y + dy)
        route.count += 1
    for index in path.jumps:
        route_mark_link(route, index)
    route.of_cells, route.outcome, route.expanded = True, path.route.outcome, path.route.expanded
    route.cost, route.length = path.route.cost, path.route.length
    return moved


def leaves_its_grid(WalkerBody body not None):
    """Whether it has a step with an end that is not on its own grid."""
    cdef Terrain terrain = terrain_of(body.grid.storage)
    cdef Cell start = on_own_grid(body, body.stride.cell), end = on_own_grid(body, body.stride.next)
    return body.stride.stage == STEPPING and not (inside(terrain, start.x, start.y) and inside(terrain, end.x, end.y))


def is_open_from(Path path not None, Py_ssize_t first, BaseGrid grid not None):
    """Whether no cell of `path[first:]` is a wall."""
    cdef Terrain terrain = begin_read(grid.storage)
    cdef Cell cell
    try:
        for cell in (<Cell*>path.route.items)[max(first, 0):cell_count(path)]:
            if not (inside(terrain, cell.x, cell.y) and is_open(terrain, cell.x, cell.y)):
                return False
        return True
    finally:
        end_read(grid.storage)
