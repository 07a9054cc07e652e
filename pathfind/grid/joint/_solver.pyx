"""`plan_together`: reads the problem, finds a first plan with LaCAM, and improves it as far as `effort` allows.

It holds the grid's lock for a slice at a time, so that Ctrl-C can end it. If the grid is edited between two
slices, it starts again on a copy.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release
from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, START_BLOCKED, UNREACHABLE, Cell, Outcome, Path
from pathfind.core._read cimport Point, read_amount
from pathfind.grid.joint._distances cimport Table, add_source, begin_table, count_steps, distance_from, free_table
from pathfind.grid.joint._graph cimport Graph, graph_of, index_of
from pathfind.grid.joint._lacam cimport Lacam
from pathfind.grid.joint._lns cimport Lns
from pathfind.grid.joint._occupancy cimport FIXED
from pathfind.grid.joint._pibt cimport Guide, Pibt, new_pibt
from pathfind.grid.joint._sipp cimport new_sipp
from pathfind.grid.joint._timetable cimport Timetable, write_route
from pathfind.grid.storage._records cimport snapshot_of
from pathfind.grid.storage._steps cimport NEVER, is_hex
from pathfind.grid.storage._storage cimport begin_read, end_read, point_to_cell, terrain_of
from pathfind.grid.storage._terrain cimport WALL, Terrain

from operator import index
from reprlib import repr as brief

import numpy as np

from pathfind.core.batch import read_ends
from pathfind.core.errors import InvalidTypeError, InvalidValueError
from pathfind.grid.search.restarts import MapChanged

cdef enum:
    SLICE = 20_000  # work between checks for Ctrl-C, for which an edit may have to wait
    SMALL_MAP = 8192  # cells, up to which it is quickest to measure every distance
    SEARCH_WORK = 10_000_000  # units placed by LaCAM before it gives up, apart from a straight run to the goals
    EFFORT_WORK = 500_000  # nodes of the improvement, for each unit of effort
    MOST_EFFORT = 10_000


@cython.final
cdef class Problem(Guide):
    """The units' distance tables and timetables. Read the map only inside `with problem`."""

    cdef Storage storage
    cdef Terrain terrain
    cdef int64_t version
    cdef Graph graph
    cdef int32_t count
    cdef Table* tables
    cdef Timetable* timetables
    cdef uint16_t[:, ::1] counts

    def __cinit__(self, Storage storage, int32_t count):
        self.storage, self.terrain = storage, begin_read(storage)
        self.graph, self.version = graph_of(self.terrain), self.terrain.version
        end_read(storage)
        self.tables = <Table*>allocate_zeroed(count + 1, sizeof(Table))
        self.timetables = <Timetable*>allocate_zeroed(count + 1, sizeof(Timetable))
        if self.tables == NULL or self.timetables == NULL:
            out_of_memory()
        self.count = count

    def __dealloc__(self):
        cdef int32_t unit
        for unit in range(1, self.count + 1):
            free_table(self.tables + unit)
            release(self.timetables[unit].cells)
        release(self.tables)
        release(self.timetables)

    def __enter__(self):
        PyErr_CheckSignals()
        if begin_read(self.storage).version != self.version:
            end_read(self.storage)
            raise MapChanged

    def __exit__(self, kind, error, traceback):
        end_read(self.storage)

    cdef Table* table_of(self, int32_t unit) except NULL nogil:
        return self.tables + unit


cdef list solve_together(Storage storage, object starts, object goals, object effort, object seed):
    terrain_of(storage)
    cdef double amount = read_amount(effort, "effort")
    if amount > MOST_EFFORT:
        raise InvalidValueError(f"effort must be at most {MOST_EFFORT}, not {amount:g}.")
    try:
        seed = index(seed) % 2**64
    except TypeError:
        raise InvalidTypeError(f"seed must be a whole number, not {brief(seed)}.") from None
    starts, goals = read_ends(starts, goals)
    if not len(starts):
        return []
    try:
        return solve(Problem(storage, len(starts)), starts, goals, amount, seed)
    except MapChanged:
        pass
    return solve(Problem(snapshot_of(storage), len(starts)), starts, goals, amount, seed)


cdef list solve(Problem problem, object starts, object goals, double effort, uint64_t seed):
    cdef int32_t[::1] first = read_indices(problem.storage, &problem.graph, starts, "A start")
    cdef int32_t[::1] last = read_indices(problem.storage, &problem.graph, goals, "A goal")
    if len(set(first)) < problem.count:
        raise InvalidValueError("Two units have the same start. Give each a cell of its own.")
    cdef Outcome outcome = find_plan(problem, first, last, effort, seed)
    if outcome == FOUND and effort:
        improve_plan(problem, <int64_t>(effort * EFFORT_WORK), seed)
    return [path_of(problem, problem.timetables + unit, outcome) for unit in range(1, problem.count + 1)]


cdef int32_t[::1] read_indices(Storage storage, const Graph* graph, const double[:, :] pairs, str name):
    cdef int32_t[::1] indices = np.empty(pairs.shape[0], np.int32)
    cdef Cell cell
    cdef Py_ssize_t i
    for i in range(pairs.shape[0]):
        point_to_cell(storage, Point(pairs[i, 0], pairs[i, 1]), name, &cell)
        indices[i] = index_of(graph, cell)
    return indices


cdef bint any_wall(Problem problem, const int32_t[::1] cells) except -1:
    cdef Py_ssize_t i
    with problem:
        for i in range(cells.shape[0]):
            if problem.graph.flags[cells[i]] & WALL:
                return True
    return False


cdef double[::1] measure(Problem problem, const int32_t[::1] starts, const int32_t[::1] goals):
    """Set up the distance tables, and return how far each unit has to go."""
    cdef const Graph* graph = &problem.graph
    cdef bint even = graph.costs == NULL and graph.leaving == NULL and (
        graph.tiling == NEVER or is_hex(graph.tiling) or graph.lengths[4] == 1
    )
    cdef bint counts_steps = even and graph.size <= SMALL_MAP
    cdef double[::1] distances = np.empty(problem.count)
    cdef int32_t[::1] queue = np.empty(graph.size if counts_steps else 0, np.int32)
    cdef Table* table
    cdef Py_ssize_t i
    problem.counts = np.empty((problem.count, queue.shape[0]), np.uint16)
    for i in range(problem.count):
        table = problem.tables + i + 1
        with problem, nogil:
            if counts_steps:
                count_steps(graph, goals[i], &problem.counts[i, 0], &queue[0])
                table.counts = &problem.counts[i, 0]
            else:
                begin_table(table, graph, starts[i], <int64_t>1 << 62)
                add_source(table, graph, goals[i], 0)
            distances[i] = distance_from(table, graph, starts[i])
    return distances


cdef Outcome find_plan(Problem problem, int32_t[::1] starts, int32_t[::1] goals, double effort, uint64_t seed) except *:
    if any_wall(problem, starts):
        return START_BLOCKED
    if any_wall(problem, goals) or len(set(goals)) < problem.count:
        return GOAL_BLOCKED
    distances = np.asarray(measure(problem, starts, goals))
    if distances.max() == INFINITY:
        return UNREACHABLE
    cdef int32_t[::1] order = (np.argsort(-distances, kind="stable") + 1).astype(np.int32)
    cdef Pibt pibt = new_pibt(problem.graph, problem, seed, None)
    cdef int32_t unit
    pibt.make_room(problem.count)
    pibt.immovable, pibt.rotates = FIXED, True
    for unit in range(1, problem.count + 1):
        pibt.units[unit].next, pibt.units[unit].goal = starts[unit - 1], goals[unit - 1]
    cdef Lacam search = Lacam(pibt, problem.count)
    cdef double longest = distances.max()
    with problem:
        longest = min(longest, problem.terrain.open_count)
        search.begin(&order[0])
    cdef int64_t most = <int64_t>(SEARCH_WORK * (1 + min(effort, 100) / 10) + 4 * longest * problem.count)
    cdef bint over = False
    while not over and search.work < most:
        with problem, nogil:
            over = search.advance(min(search.work + SLICE, most))
    if not search.final:
        return UNREACHABLE if over else LIMIT
    with problem:
        search.trace(problem.timetables)
    return FOUND


cdef int improve_plan(Problem problem, int64_t work, uint64_t seed) except -1:
    cdef Lns search = Lns(new_sipp(problem.graph, seed), problem.count)
    cdef bint over = False
    with problem:
        search.begin(problem.tables, problem.timetables)
    while not over and search.sipp.work < work:
        with problem, nogil:
            over = search.advance(min(search.sipp.work + SLICE, work))
    return 0


cdef Path path_of(Problem problem, const Timetable* timetable, Outcome outcome):
    cdef Path path = Path.__new__(Path)
    path.route.outcome = outcome
    with problem:
        write_route(problem.terrain, &problem.graph, timetable.cells, timetable.count, &path.route)
    return path
