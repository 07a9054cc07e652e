"""Finds regions and dead ends. The portal into a dead end gets goal bounds, so that searches skip it.

A tile bounds the dead ends that lie wholly in it. For the others it is summed up as a few clusters of polygons:
its junctions, and the corridors between those and its seams. The graph of all tiles' clusters is far smaller than
that of the polygons, and most edits leave it as it is. A surface with no seams has a cluster for each region.
Bridges are found as by Tarjan, from the lowest order that a depth-first subtree has an arc to.
"""

from libc.string cimport memset

from pathfind.core._memory cimport release, zeroed
from pathfind.mesh.storage._surface cimport SEAM, GoalBounds, Arc, Polygon, any_goal, graph_reserve


cdef struct Component:
    # Polygons that no bridge between seams parts. It is kept at the order of the first.
    int32_t polygon  # of this order
    int32_t component  # that it belongs to
    int32_t degree  # the bridges and seams that leave it


cdef inline Node unwalked(int32_t first, int32_t count) noexcept nogil:
    return Node(first, count, NONE, NONE, 0, 0, 0, 0)


cdef inline int32_t parent_of(const Graph* graph, const Node* node) noexcept nogil:
    return graph.arcs[node.entry].target


cdef uint32_t walk_from(Graph* graph, int32_t root, uint32_t order) noexcept nogil:
    """Number the nodes of a region depth first, unless it has a `region` already. Returns the next order."""
    cdef Node* node = &graph.nodes[root]
    cdef Node* other
    cdef int32_t arc = node.first
    if node.region != NONE:
        return order
    node.region, node.entry, node.order, node.lowest = root, NONE, order, order
    order += 1
    while True:
        if arc == node.first + node.count:
            node.stop = order
            if node.entry == NONE:
                return order
            other = &graph.nodes[parent_of(graph, node)]
            other.lowest = min(other.lowest, node.lowest)
            other.seams += node.seams
            node, arc = other, graph.arcs[node.entry].twin
        elif graph.arcs[arc].target != NONE and arc != node.entry:
            other = &graph.nodes[graph.arcs[arc].target]
            if other.region == NONE:
                other.region, other.entry, other.order, other.lowest = root, graph.arcs[arc].twin, order, order
                order += 1
                node, arc = other, other.first
                continue
            node.lowest = min(node.lowest, other.order)
        arc += 1


cdef void bound_bridge(const Graph* graph, const Node* node, Edge* edges, bint bounded) noexcept nogil:
    """Let a node's entry be crossed only towards the goal, or freely again."""
    cdef const Arc* arc = &graph.arcs[node.entry]
    edges[arc.edge].goals = GoalBounds(node.stop, node.order - node.stop) if bounded else any_goal()
    edges[graph.arcs[arc.twin].edge].goals = GoalBounds(node.order, node.stop - node.order) if bounded else any_goal()


cdef inline void bound_dead_end(const Graph* graph, const Node* node, Edge* edges) noexcept nogil:
    """A shortest path never comes back to a convex polygon, so it skips what only that polygon leads to."""
    cdef const Node* parent = &graph.nodes[parent_of(graph, node)]
    cdef int32_t edge, target
    if is_past_bridge(node):
        bound_bridge(graph, node, edges, True)
    elif node.lowest == parent.order:
        for edge in range(parent.first, parent.first + parent.count):
            target = graph.arcs[edge].target
            if target != NONE and node.order <= graph.nodes[target].order < node.stop:
                edges[edge].goals = GoalBounds(node.order, node.stop - node.order)


cdef int find_dead_ends(Surface* surface, const int32_t* seams, Py_ssize_t seam_count) except -1 nogil:
    """Bound a surface's own dead ends, and make its clusters. `seams` lists the edges that are such."""
    cdef Graph graph
    cdef Component* components = <Component*>zeroed(surface.polygon_count, sizeof(Component))
    memset(&graph, 0, sizeof(Graph))
    try:
        graph_reserve(&graph, surface.polygon_count, surface.edge_count)
        walk_polygons(surface, &graph, seams, seam_count)
        find_components(surface, &graph, components, seams, seam_count)
        make_clusters(surface, &graph, components)
        connect_clusters(surface, &graph, components, seams, seam_count)
    finally:
        release(components)
        release(graph.nodes)
        release(graph.arcs)
    return 0


cdef void walk_polygons(
    const Surface* surface, Graph* graph, const int32_t* seams, Py_ssize_t seam_count
) noexcept nogil:
    cdef const Edge* edges = surface.edges
    cdef int32_t i
    cdef uint32_t order = 0
    for i in range(surface.edge_count):
        graph.arcs[i] = Arc(i, edges[i].twin, edges[edges[i].twin].polygon if edges[i].twin >= 0 else NONE)
    for i in range(surface.polygon_count):
        graph.nodes[i] = unwalked(surface.polygons[i].first, surface.polygons[i].count)
    for i in range(seam_count):
        graph.nodes[edges[seams[i]].polygon].seams += 1
    for i in range(seam_count):  # so that no walk begins in a dead end
        order = walk_from(graph, edges[seams[i]].polygon, order)
    for i in range(surface.polygon_count):
        order = walk_from(graph, i, order)


cdef void find_components(
    Surface* surface, const Graph* graph, Component* components, const int32_t* seams, Py_ssize_t seam_count
) noexcept nogil:
    cdef const Node* node
    cdef int32_t i, before
    for i in range(surface.polygon_count):
        surface.polygons[i].order = graph.nodes[i].order
        components[graph.nodes[i].order] = Component(i, graph.nodes[i].order, 0)
    for i in range(surface.polygon_count):
        node = &graph.nodes[components[i].polygon]
        if node.entry == NONE:
            continue
        before = components[graph.nodes[parent_of(graph, node)].order].component
        if not node.seams:
            bound_dead_end(graph, node, surface.edges)
        if node.seams and is_past_bridge(node):
            components[i].degree += 1
            components[before].degree += 1
        else:
            components[i].component = before
    for i in range(seam_count):
        components[components[graph.nodes[surface.edges[seams[i]].polygon].order].component].degree += 1


cdef int make_clusters(Surface* surface, const Graph* graph, const Component* components) except -1 nogil:
    """A cluster is a component, or a row of components of degree two. Gives each room for its arcs."""
    cdef Graph* clusters = &surface.clusters
    cdef const Node* node
    cdef const Polygon* parent
    cdef int32_t i, cluster
    for i in range(surface.polygon_count):
        node = &graph.nodes[components[i].polygon]
        parent = &surface.polygons[parent_of(graph, node)] if node.entry != NONE else NULL
        if components[i].component != i or (
            parent != NULL and components[i].degree == components[components[parent.order].component].degree == 2
        ):
            cluster = parent.cluster
        else:
            cluster = <int32_t>clusters.node_count
            graph_reserve(clusters, cluster + 1, clusters.arc_count + components[i].degree)
            clusters.nodes[cluster] = unwalked(<int32_t>clusters.arc_count, 0)
            clusters.nodes[cluster].region = cluster
            clusters.node_count += 1
            clusters.arc_count += components[i].degree
        surface.polygons[components[i].polygon].cluster = cluster
    return 0


cdef inline int32_t add_arc(Surface* surface, int32_t edge) noexcept nogil:
    cdef Node* cluster = &surface.clusters.nodes[surface.polygons[surface.edges[edge].polygon].cluster]
    surface.edges[edge].arc = cluster.first + cluster.count
    surface.clusters.arcs[cluster.first + cluster.count] = Arc(edge, SEAM, NONE)
    cluster.count += 1
    return surface.edges[edge].arc


cdef void connect_clusters(
    Surface* surface, const Graph* graph, const Component* components, const int32_t* seams, Py_ssize_t seam_count
) noexcept nogil:
    cdef Arc* arcs = surface.clusters.arcs
    cdef const Node* node
    cdef int32_t i, own, other, up, down
    for i in range(seam_count):
        add_arc(surface, seams[i])
    for i in range(surface.polygon_count):
        node = &graph.nodes[components[i].polygon]
        if components[i].component != i or node.entry == NONE:
            continue
        own, other = surface.polygons[components[i].polygon].cluster, surface.polygons[parent_of(graph, node)].cluster
        if own != other:
            up, down = add_arc(surface, node.entry), add_arc(surface, surface.edges[node.entry].twin)
            arcs[up].twin, arcs[up].target = down, other
            arcs[down].twin, arcs[down].target = up, own
