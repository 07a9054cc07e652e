"""The prepared search for maps whose hub labels would be too large, such as thousands of small rooms.

It is A* over the graph of corners. Each corner's distances to a few landmarks bound the way that is left.
"""

from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY

from pathfind.core._heap cimport heap_pop, heap_push
from pathfind.core._memory cimport release, zeroed
from pathfind.core._plane cimport distance, minus, norm
from pathfind.core._read cimport Point
from pathfind.mesh.search._polyanya cimport shortest_path
from pathfind.mesh.prepared._visibility_graph cimport is_taut
from pathfind.mesh.prepared._hub_labels cimport add_access_nodes
from pathfind.mesh.search._scratch cimport Mark, Turn, add_point, add_turn, are_connected, place_endpoint
from pathfind.mesh.storage._surface cimport NONE, Surface, region_of


cdef enum:
    TRIALS = 24

# What a node of this search costs, in nodes of Polyanya: a fixed part, and one more for so many arcs.
cdef double NODE_COST = 1.5
cdef double ARCS_PER_NODE = 16


cdef struct Target:
    # The goal, and two bounds on its distance from each landmark.
    Point at
    double most[LANDMARKS]
    double least[LANDMARKS]


cdef int32_t corner_of_largest_region(VisibilityGraph graph) except -1 nogil:
    cdef const Surface* surface = &graph.index.owner.surface
    cdef int32_t* counts = <int32_t*>zeroed(surface.clusters.node_count, sizeof(int32_t))
    cdef int32_t corner, region, best = 0, most = 0
    for corner in range(graph.index.count):
        region = region_of(surface, surface.edges[graph.walls[corner]].polygon)
        counts[region] += 1
        if counts[region] > most:
            best, most = corner, counts[region]
    release(counts)
    return best


cdef int32_t remotest_corner(CornerIndex index, int32_t landmarks) noexcept nogil:
    cdef int32_t corner, best = 0, i
    cdef double nearest, most = 0
    for corner in range(index.count):
        nearest = INFINITY
        for i in range(landmarks):
            nearest = min(nearest, index.to_landmarks[<Py_ssize_t>corner * LANDMARKS + i])
        if nearest > most:
            best, most = corner, nearest
    return best


cdef int measure_from(VisibilityGraph graph, int32_t corner, int32_t number) except -1 nogil:
    """Paths here need not be taut, so that the distances obey the triangle inequality."""
    graph.begin_dijkstra(corner)
    corner = graph.settle_next()
    while corner != NONE:
        graph.index.to_landmarks[<Py_ssize_t>corner * LANDMARKS + number] = graph.reached[corner].cost
        graph.reached[corner].parent = NONE
        graph.relax_arcs(corner)
        corner = graph.settle_next()
    return 0


cdef int add_landmark(VisibilityGraph graph, int32_t number) except -1 nogil:
    """Put a landmark as far as can be from those before it. Other regions keep distances of 0."""
    if number == 0:
        graph.index.to_landmarks = <double*>zeroed(graph.index.count * LANDMARKS, sizeof(double))
        measure_from(graph, corner_of_largest_region(graph), 0)
    return measure_from(graph, remotest_corner(graph.index, max(number, 1)), number)


cdef inline double heuristic(CornerIndex index, const Target* target, int32_t corner) noexcept nogil:
    cdef const double* costs = &index.to_landmarks[<Py_ssize_t>corner * LANDMARKS]
    cdef double bound = distance(index.places[corner], target.at)
    cdef int i
    for i in range(LANDMARKS):
        bound = max(bound, max(target.most[i] - costs[i], costs[i] - target.least[i]))
    return bound


cdef inline int reach(
    CornerIndex index, Scratch scratch, const Target* target, int32_t parent, int32_t node, double cost
) except -1 nogil:
    """Queue a corner, as 2 * corner + the way a path bends there. Its turn's `edge` holds the corner."""
    cdef int32_t corner = node >> 1
    cdef int32_t turn = add_turn(scratch, Turn(index.places[corner], cost, parent, corner, node & 1, False))
    scratch.marks[2 * corner] = Mark(cost, scratch.stamp, turn)
    return heap_push(&scratch.heap, cost + heuristic(index, target, corner), turn)


cdef inline bint improves(Scratch scratch, int32_t node, double cost) noexcept nogil:
    return scratch.marks[node & ~1].stamp != scratch.stamp or cost < scratch.marks[node & ~1].cost


cdef void bound_goal(CornerIndex index, Scratch scratch, Target* target) noexcept nogil:
    """Bound the goal by its access nodes, and leave each one's cost in its corner's second mark."""
    cdef Py_ssize_t gate, corner
    cdef double cost
    cdef int i
    for i in range(LANDMARKS):
        target.most[i], target.least[i] = INFINITY, -INFINITY
    for gate in range(scratch.goal_access, scratch.access_count):
        corner, cost = scratch.access[gate].label >> 1, scratch.access[gate].cost
        scratch.marks[2 * corner + 1] = Mark(cost, scratch.stamp, NONE)
        for i in range(LANDMARKS):
            target.most[i] = min(target.most[i], index.to_landmarks[corner * LANDMARKS + i] + cost)
            target.least[i] = max(target.least[i], index.to_landmarks[corner * LANDMARKS + i] - cost)


cdef double landmark_path(
    CornerIndex index, Scratch scratch, const Endpoint* start, const Endpoint* goal, double most
) except -1 nogil:
    """As `hub_path`, but the length is infinite if it is over `most` or the node limit comes first."""
    cdef Target target
    cdef Turn here
    cdef Point way, onward
    cdef double best = most, epsilon = index.owner.surface.epsilon
    cdef int32_t turn, node, last = NONE
    cdef Py_ssize_t i, source
    scratch.access_count = 0
    add_access_nodes(index, scratch, start, goal, NULL)
    scratch.goal_access = scratch.access_count
    add_access_nodes(index, scratch, goal, start, NULL)
    scratch.reset(2 * index.count)
    target.at = goal.at
    bound_goal(index, scratch, &target)
    add_turn(scratch, Turn(start.at, 0, NONE, NONE, False, False))
    for i in range(scratch.goal_access):
        reach(index, scratch, &target, 0, scratch.access[i].label ^ 1, scratch.access[i].cost)
    while scratch.heap.size and scratch.heap.entries[0].key < best - epsilon:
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
        for node in index.targets[index.starts[source]:index.starts[source + 1]]:
            onward = minus(index.places[node >> 1], here.at)
            if is_taut(index, way, source, onward) and improves(scratch, node, here.cost + norm(onward) + epsilon):
                reach(index, scratch, &target, turn, node, here.cost + norm(onward))
    if last == NONE:
        return INFINITY
    scratch.trace(last)
    add_point(&scratch.path, goal.at)
    return best


cdef bint landmarks_pay(VisibilityGraph graph) except -1 nogil:
    """Try both searches between some corners. In a maze, skipping dead ends does better than landmarks."""
    cdef const Surface* surface = &graph.index.owner.surface
    cdef Py_ssize_t count = graph.index.count, trial
    cdef double saved = 0, node_cost = NODE_COST + graph.arc_count / (ARCS_PER_NODE * count)
    graph.scratch.limit = LLONG_MAX
    for trial in range(TRIALS):
        place_endpoint(surface, &graph.scratch.start, graph.index.places[trial * count // TRIALS], NONE)
        place_endpoint(
            surface, &graph.scratch.goal, graph.index.places[(7 * trial + 3) % TRIALS * count // TRIALS], NONE
        )
        if are_connected(surface, &graph.scratch.start, &graph.scratch.goal):
            graph.scratch.expanded = 0
            shortest_path(surface, graph.scratch, INFINITY)
            saved += graph.scratch.expanded
            graph.scratch.expanded = 0
            landmark_path(graph.index, graph.scratch, &graph.scratch.start, &graph.scratch.goal, INFINITY)
            saved -= graph.scratch.expanded * node_cost
    return saved > 0
