"""Finds regions, and gates the portals into dead ends so that searches skip them.

A tile gates the dead ends that lie wholly in it. For the others it is summed up as a few clumps of polygons:
its junctions, and the ways between those and its seams. The graph of all tiles' clumps is far smaller than
that of the polygons, and most edits leave it as it is. A surface with no seams has a clump for each region.
"""

from libc.string cimport memset

from pathfind.core._memory cimport release
from pathfind.mesh._surface cimport SEAM, Goals, Link, Polygon, any_goal, graph_reserve, zeroed


cdef struct Knot:
    # Polygons that no bridge between seams parts. It is kept at the order of the first.
    int32_t polygon  # of this order
    int32_t knot  # that it belongs to
    int32_t ways  # out of the knot


cdef inline Node unwalked(int32_t first, int32_t count) noexcept nogil:
    return Node(first, count, NONE, NONE, 0, 0, 0, 0)


cdef inline int32_t parent_of(const Graph* graph, const Node* node) noexcept nogil:
    return graph.links[node.entry].beyond


cdef uint32_t walk_from(Graph* graph, int32_t root, uint32_t order) noexcept nogil:
    """Number the nodes of a region depth first, unless it has a `region` already. Returns the next order."""
    cdef Node* node = &graph.nodes[root]
    cdef Node* other
    cdef int32_t link = node.first
    if node.region != NONE:
        return order
    node.region, node.entry, node.order, node.lowest = root, NONE, order, order
    order += 1
    while True:
        if link == node.first + node.count:
            node.stop = order
            if node.entry == NONE:
                return order
            other = &graph.nodes[parent_of(graph, node)]
            other.lowest = min(other.lowest, node.lowest)
            other.seams += node.seams
            node, link = other, graph.links[node.entry].twin
        elif graph.links[link].beyond != NONE and link != node.entry:
            other = &graph.nodes[graph.links[link].beyond]
            if other.region == NONE:
                other.region, other.entry, other.order, other.lowest = root, graph.links[link].twin, order, order
                order += 1
                node, link = other, other.first
                continue
            node.lowest = min(node.lowest, other.order)
        link += 1


cdef void gate_bridge(const Graph* graph, const Node* node, Edge* edges, bint shut) noexcept nogil:
    """Let a node's entry be crossed only towards the goal, or freely again."""
    cdef const Link* link = &graph.links[node.entry]
    edges[link.edge].goals = Goals(node.stop, node.order - node.stop) if shut else any_goal()
    edges[graph.links[link.twin].edge].goals = Goals(node.order, node.stop - node.order) if shut else any_goal()


cdef inline void gate_dead_end(const Graph* graph, const Node* node, Edge* edges) noexcept nogil:
    """A shortest path never comes back to a convex polygon, so it shuns what hangs from that alone."""
    cdef const Node* parent = &graph.nodes[parent_of(graph, node)]
    cdef int32_t edge, beyond
    if is_past_bridge(node):
        gate_bridge(graph, node, edges, True)
    elif node.lowest == parent.order:
        for edge in range(parent.first, parent.first + parent.count):
            beyond = graph.links[edge].beyond
            if beyond != NONE and node.order <= graph.nodes[beyond].order < node.stop:
                edges[edge].goals = Goals(node.order, node.stop - node.order)


cdef int find_dead_ends(Surface* surface, const int32_t* seams, Py_ssize_t seam_count) except -1 nogil:
    """Gate a surface's own dead ends, and make its clumps. `seams` lists the edges that are such."""
    cdef Graph graph
    cdef Knot* knots = <Knot*>zeroed(surface.polygon_count, sizeof(Knot))
    memset(&graph, 0, sizeof(Graph))
    try:
        graph_reserve(&graph, surface.polygon_count, surface.edge_count)
        walk_polygons(surface, &graph, seams, seam_count)
        tie_knots(surface, &graph, knots, seams, seam_count)
        make_clumps(surface, &graph, knots)
        link_clumps(surface, &graph, knots, seams, seam_count)
    finally:
        release(knots)
        release(graph.nodes)
        release(graph.links)
    return 0


cdef void walk_polygons(
    const Surface* surface, Graph* graph, const int32_t* seams, Py_ssize_t seam_count
) noexcept nogil:
    cdef const Edge* edges = surface.edges
    cdef int32_t i
    cdef uint32_t order = 0
    for i in range(surface.edge_count):
        graph.links[i] = Link(i, edges[i].twin, edges[edges[i].twin].polygon if edges[i].twin >= 0 else NONE)
    for i in range(surface.polygon_count):
        graph.nodes[i] = unwalked(surface.polygons[i].first, surface.polygons[i].count)
    for i in range(seam_count):
        graph.nodes[edges[seams[i]].polygon].seams += 1
    for i in range(seam_count):  # so that no walk begins in a dead end
        order = walk_from(graph, edges[seams[i]].polygon, order)
    for i in range(surface.polygon_count):
        order = walk_from(graph, i, order)


cdef void tie_knots(
    Surface* surface, const Graph* graph, Knot* knots, const int32_t* seams, Py_ssize_t seam_count
) noexcept nogil:
    cdef const Node* node
    cdef int32_t i, before
    for i in range(surface.polygon_count):
        surface.polygons[i].order = graph.nodes[i].order
        knots[graph.nodes[i].order] = Knot(i, graph.nodes[i].order, 0)
    for i in range(surface.polygon_count):
        node = &graph.nodes[knots[i].polygon]
        if node.entry == NONE:
            continue
        before = knots[graph.nodes[parent_of(graph, node)].order].knot
        if not node.seams:
            gate_dead_end(graph, node, surface.edges)
        if node.seams and is_past_bridge(node):
            knots[i].ways += 1
            knots[before].ways += 1
        else:
            knots[i].knot = before
    for i in range(seam_count):
        knots[knots[graph.nodes[surface.edges[seams[i]].polygon].order].knot].ways += 1


cdef int make_clumps(Surface* surface, const Graph* graph, const Knot* knots) except -1 nogil:
    """A clump is a knot, or a row of knots with two ways each. Gives each room for its links."""
    cdef Graph* clumps = &surface.clumps
    cdef const Node* node
    cdef const Polygon* parent
    cdef int32_t i, clump
    for i in range(surface.polygon_count):
        node = &graph.nodes[knots[i].polygon]
        parent = &surface.polygons[parent_of(graph, node)] if node.entry != NONE else NULL
        if knots[i].knot != i or (parent != NULL and knots[i].ways == knots[knots[parent.order].knot].ways == 2):
            clump = parent.clump
        else:
            clump = <int32_t>clumps.node_count
            graph_reserve(clumps, clump + 1, clumps.link_count + knots[i].ways)
            clumps.nodes[clump] = unwalked(<int32_t>clumps.link_count, 0)
            clumps.nodes[clump].region = clump
            clumps.node_count += 1
            clumps.link_count += knots[i].ways
        surface.polygons[knots[i].polygon].clump = clump
    return 0


cdef inline int32_t add_link(Surface* surface, int32_t edge) noexcept nogil:
    cdef Node* clump = &surface.clumps.nodes[surface.polygons[surface.edges[edge].polygon].clump]
    surface.edges[edge].link = clump.first + clump.count
    surface.clumps.links[clump.first + clump.count] = Link(edge, SEAM, NONE)
    clump.count += 1
    return surface.edges[edge].link


cdef void link_clumps(
    Surface* surface, const Graph* graph, const Knot* knots, const int32_t* seams, Py_ssize_t seam_count
) noexcept nogil:
    cdef Link* links = surface.clumps.links
    cdef const Node* node
    cdef int32_t i, own, other, up, down
    for i in range(seam_count):
        add_link(surface, seams[i])
    for i in range(surface.polygon_count):
        node = &graph.nodes[knots[i].polygon]
        if knots[i].knot != i or node.entry == NONE:
            continue
        own, other = surface.polygons[knots[i].polygon].clump, surface.polygons[parent_of(graph, node)].clump
        if own != other:
            up, down = add_link(surface, node.entry), add_link(surface, surface.edges[node.entry].twin)
            links[up].twin, links[up].beyond = down, other
            links[down].twin, links[down].beyond = up, own
