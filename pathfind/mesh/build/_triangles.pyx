"""The constrained Delaunay triangulation of a tile's open cells.

Its only points are the walls' corners and the ends of seams, so a search crosses outer fewer polygons than it
would rectangles. A sweep over the rows makes some triangulation, and flips then make it Delaunay.
"""

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memchr, memcmp

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport cross, dot, minus
from pathfind.core._read cimport Point
from pathfind.mesh.build._half_edges cimport add_edge, close_ring, join
from pathfind.mesh.build._lattice cimport MAX_SIDE, raster_row
from pathfind.mesh.storage._surface cimport NONE, SEAM, WALL, Edge, origin_of, turn

cdef double IN_CIRCLE_ERROR = 1e-12  # as a share of the test's terms


cdef struct FrontNode:
    # A point of the sweep's front, which has at most one in each lattice column.
    Point at
    int left, right  # its neighbours' columns
    int32_t under  # the twin for the edge to its right neighbour
    bint pinned  # a wall leads on from it, so no triangle may cover it


cdef int triangulate(TileRaster* raster, Surface* unpacked) except -1 nogil:
    cdef FrontNode front[MAX_SIDE + 1]
    cdef int x, y, before, width = raster.width
    cdef uint8_t* old
    cdef uint8_t* new
    cdef Point at
    cdef uint8_t is_corner[MAX_SIDE + 2]
    cdef bint rim
    for y in range(raster.height + 1):
        old, new = raster_row(raster, y - 1), raster_row(raster, y)
        rim = y == 0 or y == raster.height
        if not rim and memcmp(old - 1, new - 1, width + 2) == 0:
            continue
        find_corners(old, new, width, rim, is_corner)
        before = x = NONE
        while True:
            x = <int>(<uint8_t*>memchr(is_corner + x + 1, 1, width + 1 - x) - is_corner)
            if x > width:
                break
            at = Point(raster.xs[x], raster.ys[y])
            if y == 0:
                front[x] = FrontNode(at, before, NONE, SEAM if old[x] else WALL, False)
                if x:
                    front[before].right = x
            else:
                advance_front(unpacked, front, max(before, 0), x, at, old, width)
                if y == raster.height and x:
                    join(unpacked.edges, front[before].under, SEAM if new[before] else WALL)
            front[x].pinned = x == 0 or x == width or new[x - 1] != new[x]
            before = x
    return make_delaunay(unpacked)


cdef inline uint8_t is_level_wall(const uint8_t* old, const uint8_t* new, Py_ssize_t x) noexcept nogil:
    return (old[x - 1] ^ new[x - 1]) | (old[x] ^ new[x])


cdef inline void find_corners(
    const uint8_t* old, const uint8_t* new, int width, uint8_t rim, uint8_t* is_corner
) noexcept nogil:
    """Flag the points between two rows where a level wall or seam meets an upright one, and one past the end."""
    cdef Py_ssize_t x
    for x in range(1, width):
        is_corner[x] = (rim | is_level_wall(old, new, x)) & ((old[x - 1] ^ old[x]) | (new[x - 1] ^ new[x]))
    is_corner[0], is_corner[width] = rim | is_level_wall(old, new, 0), rim | is_level_wall(old, new, width)
    is_corner[width + 1] = True


cdef inline int32_t cover(Surface* unpacked, FrontNode* left, Point right, Point apex, bint is_open) except -2 nogil:
    """Lay a triangle on the front's edge from `left`. Returns its first edge, or WALL inside a wall."""
    if not is_open:
        return WALL
    cdef int32_t first = add_edge(unpacked, left.at)
    add_edge(unpacked, right)
    add_edge(unpacked, apex)
    close_ring(unpacked, first)
    join(unpacked.edges, first, left.under)
    return first


cdef inline int32_t falling_side(int32_t triangle) noexcept nogil:
    """The edge from a triangle's right end to its apex."""
    return triangle + 1 if triangle >= 0 else WALL


cdef inline int32_t rising_side(int32_t triangle) noexcept nogil:
    return triangle + 2 if triangle >= 0 else WALL


cdef int advance_front(
    Surface* unpacked, FrontNode* front, int left, int x, Point at, const uint8_t* row, int width
) except -1 nogil:
    """Add a point to the front, at or after column `left`, and fill the valleys on both sides of it."""
    cdef FrontNode* node = &front[x]
    cdef FrontNode* inner
    cdef FrontNode* outer
    cdef int32_t first, second
    while left != x and front[left].right <= x:
        left = front[left].right
    if left == x:
        first = cover(unpacked, &front[node.left], node.at, at, row[x - 1]) if x > 0 else WALL
        second = cover(unpacked, node, front[node.right].at, at, row[x]) if x < width else WALL
        join(
            unpacked.edges,
            SEAM if x == 0 and row[x - 1] else falling_side(first),
            SEAM if x == width and row[x] else rising_side(second),
        )
    else:
        node.left, node.right = left, front[left].right
        first = second = cover(unpacked, &front[left], front[node.right].at, at, row[x])
        front[node.left].right = front[node.right].left = x
    node.at, node.under = at, falling_side(second)
    if x > 0:
        front[node.left].under = rising_side(first)
    while x > 0 and not front[node.left].pinned:
        inner = &front[node.left]
        outer = &front[inner.left]
        if turn(outer.at, inner.at, at) <= 0:
            break
        first = cover(unpacked, outer, inner.at, at, row[x - 1])
        join(unpacked.edges, falling_side(first), inner.under)
        outer.under, outer.right, node.left = rising_side(first), x, inner.left
    while x < width and not front[node.right].pinned:
        inner = &front[node.right]
        outer = &front[inner.right]
        if turn(inner.at, outer.at, at) <= 0:
            break
        first = cover(unpacked, inner, outer.at, at, row[x])
        join(unpacked.edges, rising_side(first), node.under)
        node.under, outer.left, node.right = falling_side(first), x, inner.right
    return 0


cdef inline bint should_flip(Point a, Point b, Point c, Point d) noexcept nogil:
    """Whether `d` is clearly inside the circle through a, b and c, and c-d can replace a-b."""
    cdef Point p = minus(a, d), q = minus(b, d), r = minus(c, d)
    cdef double first = dot(p, p) * cross(q, r), second = dot(q, q) * cross(r, p)
    cdef double third = dot(r, r) * cross(p, q)
    return (
        first + second + third > IN_CIRCLE_ERROR * (dot(p, p) + dot(q, q) + dot(r, r)) * (dot(p, p) + dot(q, q))
        + IN_CIRCLE_ERROR * fabs(third)
        and turn(c, a, d) > 0
        and turn(d, b, c) > 0
    )


cdef int make_delaunay(Surface* unpacked) except -1 nogil:
    cdef Edge* edges = unpacked.edges
    cdef int32_t* doubtful = NULL
    cdef Py_ssize_t count, capacity = 0
    cdef int32_t first, edge, twin, before, across, outer, outer_across
    try:
        reserve(&doubtful, &capacity, 1, sizeof(int32_t))
        for first in range(unpacked.edge_count):
            doubtful[0], count = first, edges[first].twin >= 0
            while count:
                count -= 1
                edge = doubtful[count]
                twin = edges[edge].twin
                if twin < 0:
                    continue
                before, across = edges[edge].previous, edges[twin].previous
                if not should_flip(
                    origin_of(&edges[edge]), origin_of(&edges[twin]),
                    origin_of(&edges[before]), origin_of(&edges[across]),
                ):
                    continue
                edges[edge].x, edges[edge].y = edges[across].x, edges[across].y
                edges[twin].x, edges[twin].y = edges[before].x, edges[before].y
                outer, outer_across = edges[before].twin, edges[across].twin
                join(edges, edge, outer_across)
                join(edges, twin, outer)
                join(edges, before, across)
                reserve(&doubtful, &capacity, count + 4, sizeof(int32_t))
                doubtful[count], doubtful[count + 1] = edge, edges[edge].next
                doubtful[count + 2], doubtful[count + 3] = twin, edges[twin].next
                count += 4
    finally:
        release(doubtful)
    return 0
