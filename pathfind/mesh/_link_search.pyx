"""The cheapest way through links: A* over the links, whose walks are searched only when they must be.

It serves where `search/_linked` cannot: over unequal costs, for inexact paths, and with a prepared index.

A walk costs at least its straight line. The search takes that for its cost, and finds the real one only when the
walk is next in the queue (lazy A*). Its heuristic is the cost to the goal if all walks were straight, from a
Dijkstra search backwards that runs only as far as it is needed. There are few links, so both scan arrays.

Node i is the end of link i. The goal comes after those, and then the start.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t

from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport distance, squared_distance
from pathfind.mesh._walks cimport find_walk, takes_links, walk_towards
from pathfind.mesh.search._scratch cimport (
    ARRIVED, GAVE_UP, PAUSED, Endpoint, LinkNode, TriedWalk, add_point, add_polygon, are_connected, holds_region,
    place_endpoint, sole_region,
)
from pathfind.mesh.storage._links cimport PlacedLink, may_join
from pathfind.mesh.storage._locate cimport Location
from pathfind.mesh.storage._surface cimport NONE, region_of


cdef struct Search:
    LinkNode* nodes
    int32_t goal, start
    double least_cost  # per length
    double radius  # of the backward search: no node that it has not settled is nearer to the goal
    int32_t nearest  # the next that it will settle, or NONE


cdef int find_reach(Layer layer, Scratch scratch) except -1 nogil:
    cdef Endpoint* reach = &scratch.reach
    cdef Py_ssize_t i, known = 0
    cdef PlacedLink link
    reach.count = 0
    for i in range(scratch.start.count):
        add_polygon(layer.surface, reach, scratch.start.polygons[i])
    while layer.links is not None and known < reach.count:
        known = reach.count
        for link in layer.links.items[:layer.links.count]:
            if link.end_region != NONE and holds_region(layer.surface, reach, link.end_region):
                continue
            place_endpoint(layer.surface, &scratch.link_end, link.start, link.start_polygon)
            if not are_connected(layer.surface, reach, &scratch.link_end):
                continue
            place_endpoint(layer.surface, &scratch.link_end, link.end, link.end_polygon)
            for i in range(scratch.link_end.count):
                if not holds_region(layer.surface, reach, region_of(layer.surface, scratch.link_end.polygons[i])):
                    add_polygon(layer.surface, reach, scratch.link_end.polygons[i])
    return 0


cdef inline LinkNode new_node(PlacedLink link) noexcept nogil:
    return LinkNode(link, INFINITY, INFINITY, INFINITY, NONE, NONE, NONE, False, False)


cdef inline PlacedLink standing_at(Layer layer, const Endpoint* end) noexcept nogil:
    cdef int32_t region = sole_region(layer.surface, end)
    return PlacedLink(end.at, end.at, 0, end.polygons[0], end.polygons[0], region, region)


cdef void settle(Search* search, int32_t node) noexcept nogil:
    """One step of the backward search."""
    cdef PlacedLink link = search.nodes[node].link
    cdef double onward = search.nodes[node].to_goal + link.cost, slack, squared, least = INFINITY
    cdef LinkNode* other
    cdef int32_t i, nearest = NONE
    search.nodes[node].settled = True
    for i in range(search.goal):
        other = &search.nodes[i]
        if other.settled:
            continue
        slack = other.to_goal - onward
        squared = squared_distance(other.link.end, link.start) * search.least_cost * search.least_cost
        if squared < slack * slack and slack > 0 and may_join(other.link.end_region, link.start_region):
            other.to_goal = onward + sqrt(squared)
        if other.to_goal < least:
            least, nearest = other.to_goal, i
    search.radius, search.nearest = least, nearest


cdef inline double least_walk(const Search* search, int32_t source, int32_t node) noexcept nogil:
    """The least that a node's link can be reached for, by way of a closed node."""
    cdef const LinkNode* origin = &search.nodes[source]
    if not may_join(origin.link.end_region, search.nodes[node].link.start_region):
        return INFINITY
    return origin.cost + origin.link.cost + search.least_cost * distance(origin.link.end, search.nodes[node].link.start)


cdef void close(Search* search, int32_t source) noexcept nogil:
    cdef int32_t i
    cdef double bound
    search.nodes[source].closed = True
    for i in range(search.goal + 1):
        bound = least_walk(search, source, i)
        if bound < search.nodes[i].bound:
            search.nodes[i].bound, search.nodes[i].source = bound, source


cdef void choose_source(Search* search, Scratch scratch, int32_t node) noexcept nogil:
    """Find the most promising walk to a node that has not been tried."""
    cdef LinkNode* own = &search.nodes[node]
    cdef int32_t i, tried
    own.bound = INFINITY
    for i in range(search.start + 1):
        if search.nodes[i].closed and least_walk(search, i, node) < own.bound:
            tried = own.last_tried
            while tried != NONE and scratch.tried[tried].source != i:
                tried = scratch.tried[tried].earlier
            if tried == NONE:
                own.bound, own.source = least_walk(search, i, node), i


cdef int32_t next_node(Search* search) noexcept nogil:
    """The open node with the least estimate, or NONE. A tie goes to the goal."""
    cdef const LinkNode* node
    cdef int32_t i, best
    cdef double least, key
    while True:
        best, least = NONE, INFINITY
        for i in range(search.goal, -1, -1):
            node = &search.nodes[i]
            key = min(node.cost, node.bound) + node.link.cost + min(node.to_goal, search.radius)
            if key < least and not node.closed:
                best, least = i, key
        if best == NONE or search.nodes[best].settled:
            return best
        for _ in range(8):  # a few at a time, since a scan for the best costs as much as a step
            if search.nearest != NONE:
                settle(search, search.nearest)


cdef int32_t note_walk(Search* search, Scratch scratch, int32_t node, bint keep) except -1 nogil:
    cdef LinkNode* own = &search.nodes[node]
    cdef Py_ssize_t first = scratch.tried_points.count, i
    for i in range(scratch.path.count if keep else 0):
        add_point(&scratch.tried_points, scratch.path.items[i])
    reserve(&scratch.tried, &scratch.tried_capacity, scratch.tried_count + 1, sizeof(TriedWalk))
    scratch.tried[scratch.tried_count] = TriedWalk(own.source, own.last_tried, first, scratch.tried_points.count)
    own.last_tried = <int32_t>scratch.tried_count
    scratch.tried_count += 1
    if keep:
        own.cost = search.nodes[own.source].cost + search.nodes[own.source].link.cost + scratch.cost
        own.walk = own.last_tried
    return own.last_tried


cdef int write_way(const Search* search, Scratch scratch, int32_t node) except -1 nogil:
    """Append the walks that lead to a node."""
    cdef int32_t at = node
    cdef Py_ssize_t count = 0, jumps = -1, i
    cdef TriedWalk walk
    while at != search.start:
        walk = scratch.tried[search.nodes[at].walk]
        at, count, jumps = walk.source, count + walk.stop - walk.first, jumps + 1
    reserve(&scratch.path.items, &scratch.path.capacity, count, sizeof(Point))
    reserve(&scratch.jumps, &scratch.jump_capacity, jumps, sizeof(int32_t))
    scratch.path.count, scratch.jump_count, scratch.cost, scratch.link_cost = count, jumps, search.nodes[node].cost, 0
    while node != search.start:
        walk = scratch.tried[search.nodes[node].walk]
        node, count, jumps = walk.source, count - (walk.stop - walk.first), jumps - 1
        for i in range(walk.first, walk.stop):
            scratch.path.items[count + i - walk.first] = scratch.tried_points.items[i]
        if node != search.start:
            scratch.jumps[jumps] = <int32_t>count
            scratch.link_cost += search.nodes[node].link.cost
    return 0


cdef int try_walk(Search* search, Layer layer, Scratch scratch, Method method, int32_t node) except -1 nogil:
    """Search the walk to a node from its source, but only as far as it could be of use. Returns a `Progress`."""
    cdef const LinkNode* own = &search.nodes[node]
    cdef const LinkNode* source = &search.nodes[own.source]
    cdef double most = min(own.cost, search.nodes[search.goal].cost - own.link.cost - own.to_goal)
    cdef int progress = GAVE_UP
    most -= source.cost + source.link.cost
    place_endpoint(layer.surface, &scratch.start, source.link.end, source.link.end_polygon)
    place_endpoint(layer.surface, &scratch.goal, own.link.start, own.link.start_polygon)
    if are_connected(layer.surface, &scratch.start, &scratch.goal):
        progress = find_walk(layer, scratch, method, most)
        if progress == PAUSED or (progress == GAVE_UP and scratch.expanded >= scratch.limit):
            return progress
    note_walk(search, scratch, node, progress == ARRIVED and scratch.cost < most)
    choose_source(search, scratch, node)
    return ARRIVED


cdef int find_way(Layer layer, Scratch scratch, Method method, Point target) except -1 nogil:
    cdef int progress = ARRIVED
    scratch.jump_count, scratch.link_cost = 0, 0
    if layer.links is None or takes_links(layer, method):
        progress = find_walk(layer, scratch, method, INFINITY)
        if progress == GAVE_UP:
            walk_towards(layer, scratch, method, target)
        return progress
    cdef int32_t count = <int32_t>layer.links.count, node
    cdef Location start = Location(scratch.start.at, scratch.start.polygons[0])
    reserve(&scratch.link_nodes, &scratch.link_node_capacity, count + 2, sizeof(LinkNode))
    cdef Search search = Search(scratch.link_nodes, count, count + 1, layer.least_cost, 0, NONE)
    for node in range(count):
        search.nodes[node] = new_node(layer.links.items[node])
    search.nodes[search.goal] = new_node(standing_at(layer, &scratch.goal))
    search.nodes[search.start] = new_node(standing_at(layer, &scratch.start))
    search.nodes[search.goal].to_goal = search.nodes[search.start].cost = 0
    scratch.tried_count = scratch.tried_points.count = 0
    settle(&search, search.goal)
    close(&search, search.start)
    while progress == ARRIVED:
        node = next_node(&search)
        if node == NONE:  # the ends are connected, so only a search that rounding has misled gets here
            scratch.path.count = 0
            add_point(&scratch.path, start.at)
            progress = GAVE_UP
        elif search.nodes[node].bound < search.nodes[node].cost:
            progress = try_walk(&search, layer, scratch, method, node)
            if progress == GAVE_UP:
                walk_towards(layer, scratch, method, target)
                note_walk(&search, scratch, node, True)
                write_way(&search, scratch, node)
        elif node == search.goal:
            write_way(&search, scratch, node)
            break
        else:
            close(&search, node)
    if progress != PAUSED:
        place_endpoint(layer.surface, &scratch.start, start.at, start.polygon)
    return progress
