"""The prepared search for maps whose hub labels would be too large, such as thousands of small rooms.

It is A* over the graph of corners. Each corner's distances to a few landmarks bound the way that is left.
"""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY

from pathfind.core._heap cimport heap_pop, heap_push
from pathfind.core._memory cimport release
from pathfind.core._plane cimport distance, minus, norm
from pathfind.core._read cimport Point
from pathfind.mesh._cones cimport shortest_path
from pathfind.mesh._corners cimport is_taut
from pathfind.mesh._hubs cimport find_gates
from pathfind.mesh._scratch cimport Mark, Turn, add_point, add_turn, are_connected, place_end
from pathfind.mesh._surface cimport NONE, Surface, region_of, zeroed


cdef enum:
    TRIALS = 24


cdef struct Target:
    # The goal, and two bounds on its distance from each landmark.
    Point at
    double most[LANDMARKS]
    double least[LANDMARKS]


cdef int32_t corner_of_largest_region(CornerGraph graph) except -1 nogil:
    cdef const Surface* surface = &graph.hubs.shape.surface
    cdef int32_t* counts = <int32_t*>zeroed(surface.clumps.node_count, sizeof(int32_t))
    cdef int32_t corner, region, best = 0, most = 0
    for corner in range(graph.hubs.count):
        region = region_of(surface, surface.edges[graph.walls[corner]].polygon)
        counts[region] += 1
        if counts[region] > most:
            best, most = corner, counts[region]
    release(counts)
    return best


cdef int32_t remotest_corner(Hubs hubs, int32_t landmarks) noexcept nogil:
    cdef int32_t corner, best = 0, i
    cdef double nearest, most = 0
    for corner in range(hubs.count):
        nearest = INFINITY
        for i in range(landmarks):
            nearest = min(nearest, hubs.to_landmarks[<Py_ssize_t>corner * LANDMARKS + i])
        if nearest > most:
            best, most = corner, nearest
    return best


cdef int measure_from(CornerGraph graph, int32_t corner, int32_t number) except -1 nogil:
    """Paths here need not be taut, so that the distances obey the triangle inequality."""
    graph.begin_sweep(corner)
    corner = graph.next_corner()
    while corner != NONE:
        graph.hubs.to_landmarks[<Py_ssize_t>corner * LANDMARKS + number] = graph.reached[corner].cost
        graph.reached[corner].parent = NONE
        graph.go_on_from(corner)
        corner = graph.next_corner()
    return 0


cdef int add_landmark(CornerGraph graph, int32_t number) except -1 nogil:
    """Put a landmark as far as can be from those before it. Other regions keep distances of 0."""
    if number == 0:
        graph.hubs.to_landmarks = <double*>zeroed(graph.hubs.count * LANDMARKS, sizeof(double))
        measure_from(graph, corner_of_largest_region(graph), 0)
    return measure_from(graph, remotest_corner(graph.hubs, max(number, 1)), number)


cdef inline double way_left(Hubs hubs, const Target* target, int32_t corner) noexcept nogil:
    cdef const double* costs = &hubs.to_landmarks[<Py_ssize_t>corner * LANDMARKS]
    cdef double bound = distance(hubs.places[corner], target.at)
    cdef int i
    for i in range(LANDMARKS):
        bound = max(bound, max(target.most[i] - costs[i], costs[i] - target.least[i]))
    return bound


cdef inline int reach(
    Hubs hubs, Scratch scratch, const Target* target, int32_t parent, int32_t node, double cost
) except -1 nogil:
    """Queue a corner, as 2 * corner + the way a path bends there. Its turn's `edge` holds the corner."""
    cdef int32_t corner = node >> 1
    cdef int32_t turn = add_turn(scratch, Turn(hubs.places[corner], cost, parent, corner, node & 1, False))
    scratch.marks[2 * corner] = Mark(cost, scratch.stamp, turn)
    return heap_push(&scratch.heap, cost + way_left(hubs, target, corner), turn)


cdef inline bint improves(Scratch scratch, int32_t node, double cost) noexcept nogil:
    return scratch.marks[node & ~1].stamp != scratch.stamp or cost < scratch.marks[node & ~1].cost


cdef void aim(Hubs hubs, Scratch scratch, Target* target) noexcept nogil:
    """Bound the goal by its gates, and leave each one's cost in its corner's second mark."""
    cdef Py_ssize_t gate, corner
    cdef double cost
    cdef int i
    for i in range(LANDMARKS):
        target.most[i], target.least[i] = INFINITY, -INFINITY
    for gate in range(scratch.start_gates, scratch.gate_count):
        corner, cost = scratch.gates[gate].label >> 1, scratch.gates[gate].cost
        scratch.marks[2 * corner + 1] = Mark(cost, scratch.stamp, NONE)
        for i in range(LANDMARKS):
            target.most[i] = min(target.most[i], hubs.to_landmarks[corner * LANDMARKS + i] + cost)
            target.least[i] = max(target.least[i], hubs.to_landmarks[corner * LANDMARKS + i] - cost)


cdef double landmark_path(
    Hubs hubs, Scratch scratch, const End* start, const End* goal, double most
) except -1 nogil:
    """As `hub_path`, but the length is infinite if it is over `most` or the node limit comes first."""
    cdef Target target
    cdef Turn here
    cdef Point way, onward
    cdef double best = most, slack = hubs.shape.surface.slack
    cdef int32_t turn, node, last = NONE
    cdef Py_ssize_t i, source
    find_gates(hubs, scratch, start, goal)
    scratch.reset(2 * hubs.count)
    target.at = goal.at
    aim(hubs, scratch, &target)
    add_turn(scratch, Turn(start.at, 0, NONE, NONE, False, False))
    for i in range(scratch.start_gates):
        reach(hubs, scratch, &target, 0, scratch.gates[i].label ^ 1, scratch.gates[i].cost)
    while scratch.heap.size and scratch.heap.entries[0].key < best - slack:
        turn = heap_pop(&scratch.heap).item
        here = scratch.turns[turn]
        if scratch.marks[2 * here.edge].turn != turn:
            continue
        if scratch.expanded >= scratch.limit:
            return INFINITY
        scratch.expanded += 1
        if scratch.marks[2 * here.edge + 1].stamp == scratch.stamp:
            if here.cost + scratch.marks[2 * here.edge + 1].cost < best:
                best, last = here.cost + scratch.marks[2 * here.edge + 1].cost, turn
        way, source = minus(here.at, scratch.turns[here.parent].at), 2 * here.edge + (not here.leftwards)
        for node in hubs.targets[hubs.starts[source]:hubs.starts[source + 1]]:
            onward = minus(hubs.places[node >> 1], here.at)
            if is_taut(hubs, way, source, onward) and improves(scratch, node, here.cost + norm(onward) + slack):
                reach(hubs, scratch, &target, turn, node, here.cost + norm(onward))
    if last == NONE:
        return INFINITY
    scratch.trace(last)
    add_point(&scratch.path, goal.at)
    return best


cdef bint landmarks_pay(CornerGraph graph) except -1 nogil:
    """Try both searches between some corners. In a maze, skipping dead ends does better than landmarks."""
    cdef const Surface* surface = &graph.hubs.shape.surface
    cdef Py_ssize_t count = graph.hubs.count, trial
    cdef double saved = 0, node_cost = 1.5 + graph.arc_count / (16.0 * count)  # in nodes of the plain search
    graph.scratch.limit = LLONG_MAX
    for trial in range(TRIALS):
        place_end(surface, &graph.scratch.start, graph.hubs.places[trial * count // TRIALS], NONE)
        place_end(
            surface, &graph.scratch.goal, graph.hubs.places[(7 * trial + 3) % TRIALS * count // TRIALS], NONE
        )
        if are_connected(surface, &graph.scratch.start, &graph.scratch.goal):
            graph.scratch.expanded = 0
            shortest_path(surface, graph.scratch)
            saved += graph.scratch.expanded
            graph.scratch.expanded = 0
            landmark_path(graph.hubs, graph.scratch, &graph.scratch.start, &graph.scratch.goal, INFINITY)
            saved -= graph.scratch.expanded * node_cost
    return saved > 0
