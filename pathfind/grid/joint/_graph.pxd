# A terrain as a directed graph. A vertex is a cell's index, and an edge is a step or a link.
#
# Weights are costs in units of the cheapest ground, so that one step of waiting is worth about 1.

from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs

from pathfind.core._bits cimport lowest_bit
from pathfind.core._path cimport Cell
from pathfind.grid.storage._seams cimport WRAP_X, WRAP_Y, nearest_image
from pathfind.grid.storage._steps cimport BY_LINK, NO_STEP, Tiling, is_hex, steps_apart
from pathfind.grid.storage._terrain cimport LINKED, WALL, Link, LinkList, Terrain, first_link, link_is_at


cdef enum:
    NOWHERE = 0  # the index of a cell in the border
    HEAVIEST = 65536  # greater weights would swallow small ones in a float


cdef struct Graph:  # good until the terrain is edited
    const uint8_t* steps
    const uint8_t* entries
    const uint8_t* flags
    const double* costs  # NULL if all are equal
    const LinkList* leaving  # NULL if there are no links
    const LinkList* arriving
    int32_t offsets[8]
    float lengths[8]
    double per_cost
    int32_t stride, size
    Tiling tiling
    int wrap


cdef struct Edges:  # an iterator: `while next_edge(graph, &edges)`
    int32_t cell  # the other end
    int direction  # from the origin to it, or BY_LINK
    float link_weight
    int32_t origin
    int steps
    const LinkList* links
    Py_ssize_t link


cdef inline Graph graph_of(Terrain terrain) noexcept nogil:
    cdef Graph graph
    cdef int d
    graph.steps, graph.entries, graph.flags = &terrain.steps[0], &terrain.entries[0], &terrain.flags[0]
    graph.costs = &terrain.costs[0] if terrain.uneven_count else NULL
    graph.per_cost = 1 / (terrain.least_cost if terrain.uneven_count else terrain.base_cost)
    graph.leaving = &terrain.links.leaving if terrain.links.leaving.count else NULL
    graph.arriving = &terrain.links.arriving if terrain.links.leaving.count else NULL
    graph.stride, graph.size, graph.tiling = terrain.stride, <int32_t>terrain.costs.shape[0], terrain.tiling
    graph.wrap = terrain.wrap
    for d in range(8):
        graph.offsets[d], graph.lengths[d] = <int32_t>terrain.offsets[d], rounded(terrain.lengths[d])
    return graph


cdef inline float rounded(double weight) noexcept nogil:
    """A positive multiple of 1/256. Sums of these are exact, so equal ways tie."""
    return <float>(max(floor(min(weight, <double>HEAVIEST) * 256 + 0.5), 1.0) / 256)


cdef inline Cell cell_of(const Graph* graph, int32_t index) noexcept nogil:
    cdef int32_t row = <unsigned>index // <unsigned>graph.stride
    return Cell(index - row * graph.stride - 1, row - 1)


cdef inline int32_t index_of(const Graph* graph, Cell cell) noexcept nogil:
    return (cell.y + 1) * graph.stride + cell.x + 1


cdef inline bint is_on_map(const Graph* graph, int32_t index) noexcept nogil:
    cdef Cell cell = cell_of(graph, index)
    return 0 <= cell.x < graph.stride - 2 and 0 <= cell.y < graph.size // graph.stride - 2


cdef inline float ground_weight(const Graph* graph, int32_t cell) noexcept nogil:
    """The weight of a straight step into a cell, or of waiting in it."""
    return 1 if graph.costs == NULL else <float>min(graph.costs[cell] * graph.per_cost, <double>HEAVIEST)


cdef inline Edges edges_at(const Graph* graph, int32_t cell, int steps, const LinkList* links) noexcept nogil:
    cdef Edges edges = Edges(NOWHERE, NO_STEP, 0, cell, steps, NULL, 0)
    if links != NULL and graph.flags[cell] & (LINKED | WALL) == LINKED:
        edges.links, edges.link = links, first_link(links, cell_of(graph, cell))
    return edges


cdef inline Edges exits_of(const Graph* graph, int32_t cell) noexcept nogil:
    return edges_at(graph, cell, graph.steps[cell], graph.leaving)


cdef inline Edges entries_of(const Graph* graph, int32_t cell) noexcept nogil:
    return edges_at(graph, cell, graph.entries[cell], graph.arriving)


cdef inline bint next_edge(const Graph* graph, Edges* edges) noexcept nogil:
    cdef const Link* link
    if edges.steps:
        edges.direction = lowest_bit(edges.steps)
        edges.steps &= edges.steps - 1
        edges.cell = edges.origin + graph.offsets[edges.direction]
        return True
    while edges.links != NULL and link_is_at(edges.links, edges.link, cell_of(graph, edges.origin)):
        link = edges.links.items + edges.link
        edges.link += 1
        edges.cell, edges.direction = index_of(graph, link.end), BY_LINK
        if edges.cell != edges.origin and not graph.flags[edges.cell] & WALL:
            edges.link_weight = rounded(link.cost * graph.per_cost)
            return True
    return False


cdef inline float edge_weight(const Graph* graph, const Edges* edges, int32_t entered) noexcept nogil:
    if edges.direction == BY_LINK:
        return edges.link_weight
    return graph.lengths[edges.direction] * ground_weight(graph, entered)


cdef inline Edges edge_between(const Graph* graph, int32_t start, int32_t end) noexcept nogil:
    """The lightest edge from one cell to another. Its direction is NO_STEP if there is none."""
    cdef Edges edges = exits_of(graph, start), best = edges
    cdef float least = INFINITY
    while next_edge(graph, &edges):
        if edges.cell == end and edge_weight(graph, &edges, end) < least:
            best, least = edges, edge_weight(graph, &edges, end)
    return best


cdef inline bint is_diagonal(const Graph* graph, int direction) noexcept nogil:
    """Whether another step could cross this one."""
    return 4 <= direction < NO_STEP and not is_hex(graph.tiling)


cdef inline Cell image_near(const Graph* graph, Cell cell, Cell around) noexcept nogil:
    """The copy of a cell that is nearest to another, on a map that wraps."""
    return Cell(
        nearest_image(cell.x, around.x, graph.stride - 2) if graph.wrap & WRAP_X else cell.x,
        nearest_image(cell.y, around.y, graph.size // graph.stride - 2) if graph.wrap & WRAP_Y else cell.y,
    )


cdef inline bint is_gentle_bend(const Graph* graph, Cell first, Cell second, Cell third) noexcept nogil:
    """Whether two who glide through three cells, one behind the other, stay 0.7 cells apart."""
    cdef Tiling tiling = graph.tiling
    first, third = image_near(graph, first, second), image_near(graph, third, second)
    if steps_apart(tiling, first, second) > 1 or steps_apart(tiling, second, third) > 1:
        return False
    if is_hex(tiling):
        return steps_apart(tiling, first, third) > 1
    return (second.x - first.x) * (third.x - second.x) + (second.y - first.y) * (third.y - second.y) >= 0


cdef inline bint find_flanks(
    const Graph* graph, int32_t start, int32_t end, int direction, int32_t* flanks
) noexcept nogil:
    """If a step is diagonal, get the two cells that it passes between. Over a seam it is a link, so its ends tell."""
    if is_diagonal(graph, direction):
        flanks[0], flanks[1] = start + graph.offsets[direction & 3], start + graph.offsets[(direction + 1) & 3]
        return True
    if direction < NO_STEP or not graph.wrap or is_hex(graph.tiling):
        return False
    cdef Cell a = cell_of(graph, start), b = cell_of(graph, end)
    flanks[0], flanks[1] = start + b.x - a.x, end - b.x + a.x
    b = image_near(graph, b, a)
    return abs(b.x - a.x) == 1 and abs(b.y - a.y) == 1
