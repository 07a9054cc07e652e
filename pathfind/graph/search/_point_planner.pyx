"""Queries between points. Each end joins the graph where it is nearest, and pays its share of that edge.

The way between an end and the graph is straight, and costs its length.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t

from pathfind.core._path cimport FOUND, GOAL_BLOCKED, UNREACHABLE, route_add_point
from pathfind.core._plane cimport along, distance, minus, same
from pathfind.core._priced cimport add_priced
from pathfind.graph.storage._edge_index cimport Join, share_along, tolerance_at
from pathfind.graph.storage._network cimport FORWARD, NONE, OPEN, Arc, find_arc, first_arc, step_cost


cdef inline double share_at(const Join* join, int32_t node) noexcept nogil:
    """The share of the edge that lies between the join and one of its ends."""
    return join.share if node == join.a else 1 - join.share


cdef double part_cost(Network network, int32_t tail, int32_t head, double share) noexcept nogil:
    cdef const Arc* arc = find_arc(network, tail, head)
    return INFINITY if arc == NULL or arc.blocked else share * arc.cost


cdef double cost_to(Network network, const Join* join, int32_t node) noexcept nogil:
    """From a join to one of its ends."""
    if network.nodes[node].state != OPEN:
        return INFINITY
    if join.a == join.b:
        return 0
    return part_cost(network, join.a + join.b - node, node, share_at(join, node)) + network.nodes[node].cost


cdef double cost_from(Network network, int32_t node, const Join* join) noexcept nogil:
    return 0 if join.a == join.b else part_cost(network, node, join.a + join.b - node, share_at(join, node))


cdef double cost_along_edge(Network network, const Joins* starts, const Joins* ends, Join* pair) noexcept nogil:
    """The cheapest way from a start to an end within one edge, which passes no node. `pair` gets the two."""
    cdef Join start, end
    cdef double best = INFINITY, cost
    for start in starts.items[:starts.count]:
        for end in ends.items[:ends.count]:
            if start.a == end.a and start.b == end.b and start.a != start.b:
                cost = INFINITY
                if start.share <= end.share:
                    cost = part_cost(network, start.a, start.b, end.share - start.share)
                if start.share >= end.share:
                    cost = min(cost, part_cost(network, start.b, start.a, start.share - end.share))
                if cost < best:
                    best, pair[0], pair[1] = cost, start, end
    return best


cdef double straight_cost(Network network, const Joins* starts, const Joins* ends) noexcept nogil:
    """The cheapest way from a start to an end that keeps to one edge, its ends included."""
    cdef Join start, end
    cdef Join pair[2]
    cdef double best = cost_along_edge(network, starts, ends, pair)
    for start in starts.items[:starts.count]:
        for end in ends.items[:ends.count]:
            if start.a == start.b and end.a == end.b and start.a != end.a:
                best = min(best, step_cost(network, start.a, end.a))
            elif end.a == end.b and (end.a == start.a or end.a == start.b):
                best = min(best, cost_to(network, &start, end.a))
            elif start.a == start.b and (start.a == end.a or start.a == end.b) and network.nodes[start.a].state == OPEN:
                best = min(best, cost_from(network, start.a, &end))
    return best


cdef int add_way_out(Planner planner) except -1 nogil:
    """One who is on an edge that was closed leaves it by the nearer open end."""
    cdef Join join
    cdef int32_t node, best = NONE
    cdef double least = INFINITY, gap
    cdef int side
    for join in planner.starts.items[:planner.starts.count]:
        for side in range(2):
            node = join.b if side else join.a
            gap = distance(join.at, planner.network.nodes[node].at)
            if planner.network.nodes[node].state == OPEN and gap < least:
                best, least = node, gap
    return 0 if best == NONE else add_priced(&planner.query.sources, best, least + planner.network.nodes[best].cost)


cdef int begin_between(Planner planner, EdgeIndex index, Point start, Point goal, double snap) except -1 nogil:
    """In place of `planner.begin`. An end that is more than `snap` from the graph is blocked."""
    cdef Join join
    cdef Join pair[2]
    cdef int32_t node
    cdef int side
    cdef double cost
    planner.query.sources.count = planner.query.goals.count = 0
    index.find(start, &planner.starts)
    index.find(goal, &planner.ends)
    if planner.starts.gap > snap + tolerance_at(start, goal):
        planner.starts.count = 0
    if planner.ends.gap > snap + tolerance_at(start, goal):
        planner.ends.count = 0
    for side in range(2):
        for join in planner.starts.items[:planner.starts.count]:
            node = join.b if side else join.a
            cost = cost_to(planner.network, &join, node)
            if cost < INFINITY and (join.a != join.b or not side):
                add_priced(&planner.query.sources, node, cost)
        for join in planner.ends.items[:planner.ends.count]:
            node = join.b if side else join.a
            cost = cost_from(planner.network, node, &join)
            if cost < INFINITY and (join.a != join.b or not side):
                add_priced(&planner.query.goals, node, cost)
    if not planner.query.sources.count:
        add_way_out(planner)
    planner.query.destination = goal
    planner.query.ceiling = cost_along_edge(planner.network, &planner.starts, &planner.ends, pair)
    cdef bint closed = not planner.query.goals.count
    planner.begin()
    if closed and planner.answer.outcome == UNREACHABLE:
        planner.answer.outcome = GOAL_BLOCKED
    return 0


cdef int extend(Route* route, Point to) except -1 nogil:
    cdef Point last = (<Point*>route.items)[route.count - 1]
    if not same(last, to):
        route.length += distance(last, to)
        route_add_point(route, to.x, to.y)
    return 0


cdef int join_up(Route* route, Point join, Point end) except -1 nogil:
    """Go by way of a join, unless its end is on the graph already."""
    if distance(join, end) > tolerance_at(join, end):
        route.cost += distance(join, end)
        extend(route, join)
    return 0


cdef Point join_at(Planner planner, const Joins* joins, int32_t node) noexcept nogil:
    """Of the joins on a node's edges, the place of the one that is cheapest for the way through that node."""
    cdef Join join
    cdef Point best = joins.items[0].at
    cdef double cost, least = INFINITY
    for join in joins.items[:joins.count]:
        if node == join.a or node == join.b:
            if joins == &planner.starts:
                cost = cost_to(planner.network, &join, node)
            else:
                cost = cost_from(planner.network, node, &join)
            if cost <= least:
                best, least = join.at, cost
    return best


cdef int write_route(Planner planner, Point start, Route* route) except -1 nogil:
    """Turn a finished query into points, in an empty route."""
    cdef Join pair[2]
    cdef Point goal = planner.query.destination
    cdef int32_t node
    cdef double direct = cost_along_edge(planner.network, &planner.starts, &planner.ends, pair)
    route.outcome, route.expanded = planner.answer.outcome, planner.answer.expanded
    if direct < INFINITY and (route.outcome != FOUND or direct <= planner.answer.cost):
        route.outcome, route.cost, planner.answer.nodes.count = FOUND, direct, 0
    elif not planner.answer.nodes.count:
        return 0
    elif route.outcome != FOUND:
        return write_partial_route(planner, start, route)
    else:
        route.cost = planner.answer.cost
        pair[0].at = join_at(planner, &planner.starts, planner.answer.nodes.items[0])
        pair[1].at = join_at(planner, &planner.ends, planner.answer.nodes.items[planner.answer.nodes.count - 1])
    route_add_point(route, start.x, start.y)
    join_up(route, pair[0].at, start)
    for node in planner.answer.nodes.items[:planner.answer.nodes.count]:
        extend(route, planner.network.nodes[node].at)
    join_up(route, pair[1].at, goal)
    return extend(route, goal)


cdef struct Stop:  # where a partial path ends
    Point at
    double gap, cost
    double beyond  # the cost after the last node
    int32_t node  # the last one, or NONE if it stays on its first edge


cdef inline void try_stop(
    Stop* best, Point goal, int32_t node, Point a, Point b, double before, double whole
) noexcept nogil:
    cdef double share = share_along(a, b, goal)
    cdef Point at = b if share == 1 else along(a, minus(b, a), share)
    cdef double gap = distance(at, goal), cost = before + share * whole
    if (share < 1 or same(a, b)) and (
        cost < best.cost if fabs(gap - best.gap) <= tolerance_at(at, goal) else gap < best.gap
    ):
        best[0] = Stop(at, gap, cost, share * whole, node)


cdef int write_partial_route(Planner planner, Point start, Route* route) except -1 nogil:
    """To the place nearest to the goal on any edge that the search reached."""
    cdef Point goal = planner.query.destination, at, first = planner.starts.items[0].at
    cdef Stop best = Stop(first, INFINITY, INFINITY, 0, NONE)
    cdef const Arc* arcs
    cdef Join join
    cdef int32_t node, i
    cdef double cost
    for join in planner.starts.items[:planner.starts.count]:
        for i in range(2):
            node = join.b if i else join.a
            cost = cost_to(planner.network, &join, node) - planner.network.nodes[node].cost
            if cost < INFINITY and join.a != join.b:
                at = best.at
                try_stop(&best, goal, NONE, join.at, planner.network.nodes[node].at, 0, cost)
                first = first if same(at, best.at) else join.at
    for node in planner.astar.listed.items[:planner.astar.listed.count]:
        cost, at = planner.astar.visits[node].cost, planner.network.nodes[node].at
        if cost < INFINITY:
            try_stop(&best, goal, node, at, at, cost, 0)
            arcs = first_arc(&planner.network.sides[FORWARD], node)
            for i in range(planner.network.sides[FORWARD].spans[node].count):
                if not arcs[i].blocked:
                    try_stop(&best, goal, node, at, planner.network.nodes[arcs[i].node].at, cost, arcs[i].cost)
    planner.astar.trace(best.node, &planner.answer.nodes)
    route.cost = best.beyond
    if best.node != NONE:
        route.cost += planner.measure()
        first = join_at(planner, &planner.starts, planner.answer.nodes.items[0])
    route_add_point(route, start.x, start.y)
    join_up(route, first, start)
    for node in planner.answer.nodes.items[:planner.answer.nodes.count]:
        extend(route, planner.network.nodes[node].at)
    return extend(route, best.at)
