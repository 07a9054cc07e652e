"""Makes a draft's pieces into merged Delaunay triangles, without the points that only cutting needed.

Each step is taken only if every triangle keeps some area, so one that cannot be taken merely leaves a point.
"""

from libc.math cimport fabs
from libc.stdint cimport int32_t
from libc.string cimport memset

from pathfind.core._plane cimport dot, minus
from pathfind.core._read cimport Point
from pathfind.mesh.build._half_edges cimport add_edge, close_ring, join, merge_triangles
from pathfind.mesh.build._triangles cimport make_delaunay
from pathfind.mesh.storage._surface cimport (
    NONE, WALL, Edge, Surface, end_of, fan_left, l1_norm, last_in_fan, origin_of, surface_free, turn,
)


cdef enum:
    MOST_PASSES = 6
    LEAST_HEIGHT = 4  # of a triangle, in epsilons


cdef int simplify(Draft draft) except -1:
    """It leaves the draft with edges but no pieces."""
    cdef int32_t piece
    for piece in range(draft.count):
        if draft.pieces[piece].first != NONE:
            clip_ears(draft, draft.pieces[piece].first)
    draft.count = 0
    remove_points(&draft.unpacked, draft.epsilon)
    for _ in range(MOST_PASSES):
        close_gaps(&draft.unpacked)
        make_delaunay(&draft.unpacked)
        if not remove_points(&draft.unpacked, draft.epsilon):
            break
    else:
        close_gaps(&draft.unpacked)
    return merge_triangles(&draft.unpacked)


cdef inline bint has_area(Point a, Point b, Point c, double epsilon) noexcept:
    return turn(a, b, c) > LEAST_HEIGHT * epsilon * (l1_norm(minus(b, a)) + l1_norm(minus(c, a)))


cdef int clip_ears(Draft draft, int32_t edge) except -1:
    cdef const Edge* edges = draft.unpacked.edges
    cdef int32_t first = edge, after
    cdef bint forced = False
    cdef Point a, c
    while edges[edges[edges[edge].next].next].next != edge:
        after = edges[edges[edge].next].next
        a, c = origin_of(&edges[edge]), origin_of(&edges[after])
        if forced or (
            has_area(a, origin_of(&edges[edges[edge].next]), c, draft.epsilon)
            and has_area(a, c, origin_of(&edges[edges[after].next]), draft.epsilon)
        ):
            draft.connect(edge, after)
            edges, first, edge, forced = draft.unpacked.edges, after, after, False
        else:
            edge = edges[edge].next
            forced = edge == first
    return 0


cdef int close_gaps(Surface* unpacked) except -1:
    """Number the triangles that are left so that triangle i has edges 3i to 3i+2."""
    cdef Surface packed
    cdef Edge* edges = unpacked.edges
    cdef int32_t first, edge
    memset(&packed, 0, sizeof(Surface))
    try:
        for first in range(unpacked.edge_count):
            if edges[first].next != NONE and edges[first].corner == NONE:
                edge = first
                for _ in range(3):
                    edges[edge].corner = add_edge(&packed, origin_of(&edges[edge]))  # where it went
                    edge = edges[edge].next
                close_ring(&packed, edges[first].corner)
        for edge in range(unpacked.edge_count):
            if edges[edge].next != NONE:
                first = edges[edge].twin
                packed.edges[edges[edge].corner].twin = edges[first].corner if first >= 0 else first
        unpacked[0], packed = packed, unpacked[0]
    finally:
        surface_free(&packed)
    return 0


cdef Py_ssize_t remove_points(Surface* unpacked, double epsilon) noexcept:
    """Collapse edges, to remove points that are in the open or in a straight border. Returns how many."""
    cdef Edge* edges = unpacked.edges
    cdef Py_ssize_t removed = 0
    cdef int32_t edge, other, twin
    for edge in range(unpacked.edge_count):
        if edges[edge].next == NONE:
            continue
        twin = other = edges[edge].twin
        if twin < 0:
            removed += remove_from_border(unpacked, edge, epsilon)
            continue
        other = fan_left(edges, edge)
        while other >= 0 and other != edge:
            other = fan_left(edges, other)
        if other == edge and move_point(
            unpacked, fan_left(edges, edge), edges[twin].next, end_of(unpacked, &edges[edge]), epsilon
        ):
            collapse(edges, edge)
            collapse(edges, twin)
            removed += 1
    return removed


cdef bint remove_from_border(Surface* unpacked, int32_t leaving, double epsilon) noexcept:
    cdef Edge* edges = unpacked.edges
    cdef int32_t last = last_in_fan(edges, leaving), arriving = edges[last].previous
    cdef Point before = origin_of(&edges[arriving]), at = origin_of(&edges[leaving])
    cdef Point after = end_of(unpacked, &edges[leaving])
    if last == leaving or edges[arriving].twin != edges[leaving].twin or dot(minus(at, before), minus(after, at)) <= 0:
        return False
    if fabs(turn(before, at, after)) > epsilon / 2 * l1_norm(minus(after, before)):
        return False
    if move_point(unpacked, fan_left(edges, leaving), NONE, after, epsilon):
        collapse(edges, leaving)
    elif move_point(unpacked, leaving, last, before, epsilon):
        collapse(edges, arriving)
    else:
        return False
    return True


cdef bint move_point(Surface* unpacked, int32_t first, int32_t stop, Point to, double epsilon) noexcept:
    """Move the beginning of a fan's edges, from `first` up to `stop` or a border, if no triangle would fold."""
    cdef Edge* edges = unpacked.edges
    cdef int32_t edge = first
    while edge >= 0 and edge != stop:
        if not has_area(to, end_of(unpacked, &edges[edge]), origin_of(&edges[edges[edge].previous]), epsilon):
            return False
        edge = fan_left(edges, edge)
    edge = first
    while edge >= 0 and edge != stop:
        edges[edge].x, edges[edge].y = to.x, to.y
        edge = fan_left(edges, edge)
    return True


cdef inline void collapse(Edge* edges, int32_t edge) noexcept:
    """Remove the triangle of an edge whose ends have met."""
    cdef int32_t after = edges[edge].next, before = edges[edge].previous
    join(edges, edges[after].twin, edges[before].twin)
    edges[edge].next = edges[after].next = edges[before].next = NONE
    edges[edge].twin = edges[after].twin = edges[before].twin = WALL
