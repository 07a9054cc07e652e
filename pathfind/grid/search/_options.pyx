"""Reads the options of a cell query."""

from libc.math cimport INFINITY

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport Cell
from pathfind.core._read cimport read_number, read_whole
from pathfind.grid.search._astar cimport ExtraCost, ExtraCosts
from pathfind.grid.search._cell_planner cimport UNLIMITED
from pathfind.grid.search._heuristic cimport (
    CHEBYSHEV, EUCLIDEAN, MANHATTAN, OCTILE, TIGHTEST, ZERO, Metric, diagonal_length,
)
from pathfind.grid.storage._frame cimport is_one_cell
from pathfind.grid.storage._seams cimport refuse_wrap
from pathfind.grid.storage._steps cimport is_hex, pack
from pathfind.grid.storage._storage cimport read_cell, terrain_of

from collections.abc import Mapping
from math import hypot

from numpy import iterable, ndarray

from pathfind.core._read import as_point
from pathfind.core.errors import InvalidTypeError, InvalidValueError, unknown_name
from pathfind.grid.search.extra_arrays import extras_in_array, lists_cells
from pathfind.grid.storage.costs import GREATEST_COST, MAX_SIDE

METRICS = {"manhattan": MANHATTAN, "euclidean": EUCLIDEAN, "octile": OCTILE, "chebyshev": CHEBYSHEV, "zero": ZERO}


cdef Metric read_metric(object name) except *:
    if not isinstance(name, str) or name not in METRICS:
        raise InvalidValueError(unknown_name("heuristic", name, METRICS))
    return METRICS[name]


def heuristic_value(name, dx, dy):
    """What a named heuristic estimates for a goal `dx` and `dy` cells away, on ground of cost 1."""
    shorter, longer = sorted(map(abs, as_point((dx, dy), "dx and dy")))
    cdef Metric metric = read_metric(name)
    if metric == EUCLIDEAN:
        return hypot(longer, shorter)
    return 0.0 if metric == ZERO else longer + (diagonal_length(metric) - 1) * shorter


cdef double read_slack(object slack) except -1:
    cdef double share = read_number(slack, "slack")
    if not 0 <= share <= MOST_SLACK:
        raise InvalidValueError(f"slack must be from 0 to {MOST_SLACK}, such as 0.03 for 3%, not {share}.")
    return share


cdef int read_cell_query(
    CellQuery* query, bint partial, bint adjacent, object max_nodes, object heuristic, object slack
) except -1:
    query.partial, query.adjacent, query.slack = partial, adjacent, read_slack(slack)
    query.max_nodes = UNLIMITED if max_nodes is None else read_whole(max_nodes, "max_nodes", 0, MOST_NODES)
    query.metric = TIGHTEST if heuristic is None else read_metric(heuristic)
    return 0


cdef Size read_size(Storage storage, object size) except *:
    """A side, or a width and a height."""
    width, height = (size, size) if isinstance(size, str) or not iterable(size) else as_point(size, "size")
    cdef Size cells = Size(read_whole(width, "size", 1, MAX_SIDE), read_whole(height, "size", 1, MAX_SIDE))
    if not is_one_cell(cells) and storage.terrain is not None and is_hex(storage.terrain.tiling):
        raise InvalidValueError("On a HexGrid every unit has size 1.")
    if not is_one_cell(cells) and storage.terrain is not None and storage.terrain.wrap:
        refuse_wrap("size")
    return cells


cdef double read_price(object value, str name) except -1:
    cdef double cost = read_number(value, name)
    if cost < 0 or GREATEST_COST < cost < INFINITY:
        raise InvalidValueError(f"{name} must be from 0 to {GREATEST_COST}, or inf to block, not {cost}.")
    return cost


cdef list read_extras(Storage storage, object extra, Size size):
    """`extra` as sorted pairs of packed cell and cost. A big unit pays for the dearest cell under it."""
    cdef dict extras = {}
    cdef Cell cell
    cdef int x, y
    if not iterable(extra):
        raise InvalidTypeError(f"extra must map cells to added costs, or list blocked cells, not {extra!r}.")
    if isinstance(extra, ndarray) and not lists_cells(extra, storage.columns, storage.rows, storage.axes):
        terrain_of(storage)
        return extras_in_array(extra, storage.axes, (storage.rows, storage.columns), size.width, size.height)
    for pair, value in extra.items() if isinstance(extra, Mapping) else [(pair, INFINITY) for pair in extra]:
        read_cell(storage, pair, "A cell in extra", &cell)
        cost = read_price(value, "A cost in extra")
        for y in range(max(cell.y - size.height + 1, 0), cell.y + 1):
            for x in range(max(cell.x - size.width + 1, 0), cell.x + 1):
                if cost > extras.get(pack(x, y), 0):
                    extras[pack(x, y)] = cost
    return [(key, extras[key]) for key in sorted(extras)]


cdef int load_extras(CellPlanner search, list extras) except -1:
    cdef ExtraCosts* into = &search.astar.extras
    reserve(&into.items, &into.capacity, len(extras), sizeof(ExtraCost))
    into.count = 0
    for cell, cost in extras:
        into.items[into.count] = ExtraCost(cell, cost)
        into.count += 1
    return 0
