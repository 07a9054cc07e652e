"""The constrained Delaunay triangulation of a tile's open cells.

Its only points are the walls' corners and the ends of seams, so a search crosses far fewer polygons than it
would rectangles. A sweep over the rows makes some triangulation, and flips then make it Delaunay.
"""

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport cross, dot, minus
from pathfind.core._read cimport Point
from pathfind.mesh._draft cimport add_edge, close_ring, join
from pathfind.mesh._lattice cimport MAX_SIDE, patch_row
from pathfind.mesh._surface cimport NONE, SEAM, WALL, Edge, origin_of, turn


cdef struct Peak:
    # A point of the sweep's front, which has at most one in each lattice column.
    Point at
    int left, right  # its neighbours' columns
    int32_t under  # the twin for the edge to its right neighbour
    bint pinned  # a wall leads on from it, so no triangle may cover it


cdef int triangulate(Patch* patch, Surface* draft) except -1 nogil:
    cdef Peak front[MAX_SIDE + 1]
    cdef int x, y, before, width = patch.width
    cdef uint8_t* old
    cdef uint8_t* new
    cdef Point at
    cdef bint rim, level_wall, upright_wall
    for y in range(patch.height + 1):
        old, new = patch_row(patch, y - 1), patch_row(patch, y)
        rim = y == 0 or y == patch.height
        if not rim and memcmp(old - 1, new - 1, width + 2) == 0:
            continue
        before = NONE
        for x in range(width + 1):
            level_wall = rim | (old[x - 1] ^ new[x - 1]) | (old[x] ^ new[x])
            upright_wall = (x == 0) | (x == width) | (old[x - 1] ^ old[x]) | (new[x - 1] ^ new[x])
            if not (level_wall & upright_wall):
                continue
            at = Point(patch.xs[x], patch.ys[y])
            if y == 0:
                front[x] = Peak(at, before, NONE, SEAM if old[x] else WALL, False)
                if x:
                    front[before].right = x
            else:
                raise_peak(draft, front, max(before, 0), x, at, old, width)
                if y == patch.height and x:
                    join(draft.edges, front[before].under, SEAM if new[before] else WALL)
            front[x].pinned = x == 0 or x == width or new[x - 1] != new[x]
            before = x
    return make_delaunay(draft)


cdef inline int32_t cover(Surface* draft, Peak* left, Point right, Point apex, bint is_open) except -2 nogil:
    """Lay a triangle on the front's edge from `left`. Returns its first edge, or WALL inside a wall."""
    if not is_open:
        return WALL
    cdef int32_t first = add_edge(draft, left.at)
    add_edge(draft, right)
    add_edge(draft, apex)
    close_ring(draft, first)
    join(draft.edges, first, left.under)
    return first


cdef inline int32_t falling_side(int32_t triangle) noexcept nogil:
    """The edge from a triangle's right end to its apex."""
    return triangle + 1 if triangle >= 0 else WALL


cdef inline int32_t rising_side(int32_t triangle) noexcept nogil:
    return triangle + 2 if triangle >= 0 else WALL


cdef int raise_peak(
    Surface* draft, Peak* front, int left, int x, Point at, const uint8_t* row, int width
) except -1 nogil:
    """Add a point to the front, at or after column `left`, and fill the valleys on both sides of it."""
    cdef Peak* peak = &front[x]
    cdef Peak* near
    cdef Peak* far
    cdef int32_t first, second
    while left != x and front[left].right <= x:
        left = front[left].right
    if left == x:
        first = cover(draft, &front[peak.left], peak.at, at, row[x - 1]) if x > 0 else WALL
        second = cover(draft, peak, front[peak.right].at, at, row[x]) if x < width else WALL
        join(
            draft.edges,
            SEAM if x == 0 and row[x - 1] else falling_side(first),
            SEAM if x == width and row[x] else rising_side(second),
        )
    else:
        peak.left, peak.right = left, front[left].right
        first = second = cover(draft, &front[left], front[peak.right].at, at, row[x])
        front[peak.left].right = front[peak.right].left = x
    peak.at, peak.under = at, falling_side(second)
    if x > 0:
        front[peak.left].under = rising_side(first)
    while x > 0 and not front[peak.left].pinned:
        near = &front[peak.left]
        far = &front[near.left]
        if turn(far.at, near.at, at) <= 0:
            break
        first = cover(draft, far, near.at, at, row[x - 1])
        join(draft.edges, falling_side(first), near.under)
        far.under, far.right, peak.left = rising_side(first), x, near.left
    while x < width and not front[peak.right].pinned:
        near = &front[peak.right]
        far = &front[near.right]
        if turn(near.at, far.at, at) <= 0:
            break
        first = cover(draft, near, far.at, at, row[x])
        join(draft.edges, rising_side(first), peak.under)
        peak.under, far.left, peak.right = falling_side(first), x, near.right
    return 0


cdef inline bint should_flip(Point a, Point b, Point c, Point d) noexcept nogil:
    """Whether `d` is clearly inside the circle through a, b and c, and c-d can replace a-b."""
    cdef Point p = minus(a, d), q = minus(b, d), r = minus(c, d)
    cdef double first = dot(p, p) * cross(q, r), second = dot(q, q) * cross(r, p)
    cdef double third = dot(r, r) * cross(p, q)
    return (
        first + second + third > 1e-12 * (dot(p, p) + dot(q, q) + dot(r, r)) * (dot(p, p) + dot(q, q))
        + 1e-12 * fabs(third)
        and turn(c, a, d) > 0
        and turn(d, b, c) > 0
    )


cdef int make_delaunay(Surface* draft) except -1 nogil:
    cdef Edge* edges = draft.edges
    cdef int32_t* doubtful = NULL
    cdef Py_ssize_t count, capacity = 0
    cdef int32_t first, edge, twin, before, across, outer, outer_across
    try:
        reserve(&doubtful, &capacity, 1, sizeof(int32_t))
        for first in range(draft.edge_count):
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
