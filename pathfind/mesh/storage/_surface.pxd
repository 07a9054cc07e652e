# Convex polygons joined by portals, stored as half-edges. Each polygon's edges are consecutive and keep its
# inside on their left (with y up). A surface never changes while its SurfaceOwner lives, so any thread may read it.

from libc.math cimport INFINITY, fabs
from libc.stdint cimport INT32_MAX, UINT32_MAX, int32_t, uint32_t

from pathfind.core._plane cimport along, cross, dot, minus
from pathfind.core._read cimport Point


cdef enum:
    NONE = -1
    WALL = -1  # a twin: nothing is behind this edge
    SEAM = -2  # a twin: the edge is on a tile's border, and is yet to be joined to the next tile
    FAN_OUT = 4  # of the box tree
    MAX_LEVELS = 18
    TILE = 64  # cells along a tile's side


cdef struct GoalBounds:
    # A shortest path takes a portal only if its goal is in this range, which may wrap round.
    uint32_t first, span


cdef struct Edge:
    double x, y  # where it begins
    int32_t twin, next, previous, polygon
    # If a path can bend round the beginning: the wall edge that leaves it, which names that corner.
    int32_t corner
    int32_t arc  # if it leads to another cluster: which of its tile's arcs it is
    GoalBounds goals  # of the polygons' `order`, or for a arc, of the clusters'


cdef struct Polygon:
    int32_t first, count  # its edges
    int32_t tile, cluster
    uint32_t order  # in a depth-first walk, so that all behind a bottleneck is one range
    double cost  # per length, on a surface that has been cut by cost


cdef struct Box:
    double x0, y0, x1, y1


cdef struct Arc:
    int32_t edge  # the portal that it stands for
    int32_t twin
    int32_t target  # the node that it leads to, or NONE


cdef struct Node:
    int32_t first, count  # its arcs
    # The rest comes from a depth-first walk.
    int32_t region  # equal for nodes that are connected
    int32_t entry  # its own arc by which the walk came in, or NONE
    uint32_t order, stop  # the range of itself and all that the walk reached through it
    uint32_t lowest  # the least order that those have another arc to
    int32_t seams  # how many those have


cdef struct Graph:
    Node* nodes
    Py_ssize_t node_count, node_capacity
    Arc* arcs
    Py_ssize_t arc_count, arc_capacity


cdef struct Range:
    # A tile's share of an array, of which it may use less.
    int32_t first, size


cdef struct Tile:
    const Surface* mesh  # the tile on its own, with its box tree
    Range edges, polygons, clusters, arcs


cdef enum QuadState:
    LEAF, SPLIT, UNUSED  # only a leaf has polygons; the quarters of a leaf are unused


cdef struct Quad:
    # A tile's place in a quadtree.
    Box box
    int32_t parent, quarters  # the first of four, row by row; either may be NONE
    QuadState state


cdef struct TileFrame:
    # See _tiling.pxd.
    Point origin
    double side  # of a root
    double overhang  # how far a tile's polygons may reach past its square
    int32_t columns, rows  # of roots
    int32_t count  # of all tiles
    const Quad* quads  # for each tile; NULL for a grid's, which are never split


cdef struct Surface:
    # A zeroed struct is an empty surface.
    Edge* edges
    Py_ssize_t edge_count, edge_capacity
    Polygon* polygons
    Py_ssize_t polygon_count, polygon_capacity
    # A tree of bounding boxes: level 0 has one for each polygon, the next one for each FAN_OUT of those.
    Box* boxes
    Py_ssize_t box_capacity
    Py_ssize_t level_starts[MAX_LEVELS]
    int top_level
    Graph clusters  # see build/_dead_ends.pyx
    # A surface that can change is stitched from tiles. It has only level 0 of the tree, and after edits its
    # arrays have gaps, where the boxes are empty. Nothing that a query gives may depend on where a tile lies.
    Tile* tiles
    TileFrame frame
    double epsilon  # points this near to a line are on it


cdef class SurfaceOwner:
    # Owns a surface.
    cdef Surface surface


cdef void surface_free(Surface* surface) noexcept nogil
cdef int surface_reserve(Surface* surface, Py_ssize_t edges, Py_ssize_t polygons) except -1 nogil
cdef bint mark_corner(Surface* surface, int32_t wall) noexcept nogil
cdef int graph_reserve(Graph* graph, Py_ssize_t nodes, Py_ssize_t arcs) except -1 nogil
cdef Box bounds_of(const Surface* surface) noexcept nogil
cdef void build_tree(Surface* surface) noexcept nogil


cdef inline double epsilon_for(double extent) noexcept nogil:
    """A little more than rounding can move a point whose coordinates are at most `extent`."""
    return extent * 2.0 ** -48


cdef inline GoalBounds any_goal() noexcept nogil:
    """It leaves out one number, which is no order, even when a tile's first polygon is added to it."""
    return GoalBounds(<uint32_t>INT32_MAX + 1, UINT32_MAX)


cdef inline int32_t region_of(const Surface* surface, int32_t polygon) noexcept nogil:
    return surface.clusters.nodes[surface.polygons[polygon].cluster].region


cdef inline Point origin_of(const Edge* edge) noexcept nogil:
    return Point(edge.x, edge.y)


cdef inline Point end_of(const Surface* surface, const Edge* edge) noexcept nogil:
    return origin_of(&surface.edges[edge.next])


cdef inline double turn(Point a, Point b, Point c) noexcept nogil:
    """Positive if `c` is to the left of the line from `a` through `b`."""
    return cross(minus(b, a), minus(c, a))


cdef inline double l1_norm(Point a) noexcept nogil:
    """A cheap stand-in for a vector's length, at most 42% more."""
    return fabs(a.x) + fabs(a.y)


cdef inline Point nearest_on_segment(Point a, Point b, Point point) noexcept nogil:
    cdef Point direction = minus(b, a)
    cdef double ahead = dot(minus(point, a), direction), whole = dot(direction, direction)
    if ahead <= 0:
        return a
    if ahead >= whole:
        return b
    if direction.x == 0:  # no rounding on upright and level walls
        return Point(a.x, point.y)
    if direction.y == 0:
        return Point(point.x, a.y)
    return along(a, direction, ahead / whole)


cdef inline Point mirror_goal(Point right, Point side, Point goal) noexcept nogil:
    """A goal, mirrored if it is on the near side of a portal that runs from `right` along `side`.

    Crossing the portal and coming back is as far as going on to the mirror image.
    """
    cdef double depth = cross(side, minus(goal, right))
    return along(goal, Point(side.y, -side.x), 2 * depth / dot(side, side)) if depth > 0 else goal


cdef inline int32_t fan_left(const Edge* edges, int32_t edge) noexcept nogil:
    """The next edge that leaves the same point, turning left; negative if a wall is in the way."""
    return edges[edges[edge].previous].twin


cdef inline int32_t fan_right(const Edge* edges, int32_t edge) noexcept nogil:
    return edges[edges[edge].twin].next if edges[edge].twin >= 0 else NONE


cdef inline int side_of_ray(const Surface* surface, Point eye, Point at, Point tip) noexcept nogil:
    """1 if an edge from `at` to `tip` points left of the ray from `eye` through `at`, -1 if right, or 0.

    An edge that points back is in line if the eye is on it, however near to `at` the eye is.
    """
    cdef Point ray = minus(at, eye), edge = minus(tip, at)
    cdef double side = cross(ray, minus(tip, eye))
    cdef double epsilon = surface.epsilon * (l1_norm(ray) + l1_norm(edge) * (dot(ray, edge) < 0))
    return (side > epsilon) - (side < -epsilon)


cdef inline bint bends_left(const Surface* surface, int32_t corner, Point eye) noexcept nogil:
    """The way in which a path from `eye` would bend round a corner."""
    cdef Point at = origin_of(&surface.edges[corner]), wall = end_of(surface, &surface.edges[corner])
    cdef int side = side_of_ray(surface, eye, at, wall)
    return side > 0 or (side == 0 and dot(minus(at, eye), minus(wall, at)) < 0)


cdef inline int32_t last_in_fan(const Edge* edges, int32_t wall) noexcept nogil:
    while fan_left(edges, wall) >= 0:
        wall = fan_left(edges, wall)
    return wall


cdef inline Box empty_box() noexcept nogil:
    return Box(INFINITY, INFINITY, -INFINITY, -INFINITY)


cdef inline Box box_union(Box a, Box b) noexcept nogil:
    return Box(min(a.x0, b.x0), min(a.y0, b.y0), max(a.x1, b.x1), max(a.y1, b.y1))


cdef inline bint overlap(Box a, Box b) noexcept nogil:
    return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1)


cdef inline Box box_around(Point a, Point b) noexcept nogil:
    return Box(min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y))


cdef inline Box grown_by(Box box, Point reach) noexcept nogil:
    return Box(box.x0 - reach.x, box.y0 - reach.y, box.x1 + reach.x, box.y1 + reach.y)


cdef inline double box_gap_squared(const Box* box, Point point) noexcept nogil:
    cdef double dx = max(box.x0 - point.x, point.x - box.x1, 0.0)
    cdef double dy = max(box.y0 - point.y, point.y - box.y1, 0.0)
    return dx * dx + dy * dy
