# A unit's part in a plan: its cell at each time step, up to the step at which it last reaches its goal.

from libc.math cimport sqrt
from libc.stdint cimport int32_t

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport Cell, Route, route_mark_link
from pathfind.grid.joint._graph cimport Edges, Graph, cell_of, edge_between, edge_weight, ground_weight
from pathfind.grid.storage._steps cimport is_hex
from pathfind.grid.storage._terrain cimport Terrain, link_cost, neighbor_cost


cdef struct Timetable:
    int32_t* cells
    Py_ssize_t count, capacity
    double weight


cdef inline int resize(Timetable* timetable, Py_ssize_t count) except -1 nogil:
    reserve(&timetable.cells, &timetable.capacity, count, sizeof(int32_t))
    timetable.count = count
    return 0


cdef inline double weigh(const Graph* graph, const Timetable* timetable) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t time
    cdef int32_t cell
    cdef Edges edge
    for time in range(1, timetable.count):
        cell = timetable.cells[time]
        if cell == timetable.cells[time - 1]:
            total += ground_weight(graph, cell)
        else:
            edge = edge_between(graph, timetable.cells[time - 1], cell)
            total += edge_weight(graph, &edge, cell)
    return total


cdef inline int write_route(
    Terrain terrain, const Graph* graph, const int32_t* indices, Py_ssize_t count, Route* route
) except -1 nogil:
    """Fill an empty route with some cells, at the grid's own costs. A wait costs as much as its cell."""
    cdef Py_ssize_t i
    cdef double by_step, by_link
    reserve(&route.items, &route.capacity, count, sizeof(Cell))
    route.count, route.of_cells = count, True
    cdef Cell* cells = <Cell*>route.items
    for i in range(count):
        cells[i] = cell_of(graph, indices[i])
    for i in range(1, count):
        if indices[i] == indices[i - 1]:
            route.cost += terrain.costs[indices[i]]
            continue
        by_step = neighbor_cost(terrain, cells[i - 1], cells[i])
        by_link = by_step if graph.leaving == NULL else link_cost(terrain, cells[i - 1], cells[i])
        route.cost += min(by_step, by_link)
        if by_link < by_step:
            route_mark_link(route, i)
        elif is_hex(graph.tiling) or cells[i].x == cells[i - 1].x or cells[i].y == cells[i - 1].y:
            route.length += 1
        else:
            route.length += sqrt(2)
    return 0
