"""Cuts convex shapes out of convex pieces."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, dot, minus
from pathfind.mesh.build._half_edges cimport add_edge, close_ring, join
from pathfind.mesh.storage._surface cimport (
    NONE, SEAM, WALL, Edge, box_union, empty_box, origin_of, overlap, surface_free,
)


cdef inline double height_of(const Edge* edge, Line line) noexcept:
    return dot(line.normal, minus(origin_of(edge), line.at))


cdef inline Point crossing(const Edge* a, const Edge* b, Line line) noexcept:
    cdef double height = height_of(a, line)
    cdef Point at = along(origin_of(a), minus(origin_of(b), origin_of(a)), height / (height - height_of(b, line)))
    return Point(line.at.x if line.normal.y == 0 else at.x, line.at.y if line.normal.x == 0 else at.y)


cdef void claim(Draft draft, int32_t piece, int32_t first) noexcept:
    """Make a ring of edges a piece's own."""
    cdef Edge* edge = &draft.unpacked.edges[first]
    cdef Box box = empty_box()
    while True:
        edge.polygon, box = piece, box_union(box, Box(edge.x, edge.y, edge.x, edge.y))
        if edge.next == first:
            break
        edge = &draft.unpacked.edges[edge.next]
    draft.pieces[piece].first, draft.pieces[piece].box = first, box


cdef int32_t add_piece(Draft draft, int32_t first, double cost) except -1:
    reserve(&draft.pieces, &draft.capacity, draft.count + 1, sizeof(Piece))
    draft.pieces[draft.count].cost = cost
    claim(draft, <int32_t>draft.count, first)
    draft.count += 1
    return <int32_t>draft.count - 1


cdef inline void chain(Edge* edges, int32_t first, int32_t second) noexcept:
    edges[first].next, edges[second].previous = second, first


cdef int32_t insert_after(Surface* unpacked, int32_t edge, Point at) except -1:
    cdef int32_t new = add_edge(unpacked, at)
    cdef Edge* edges = unpacked.edges
    edges[new].twin, edges[new].polygon = edges[edge].twin, edges[edge].polygon
    chain(edges, new, edges[edge].next)
    chain(edges, edge, new)
    return new


cdef Py_ssize_t position_in(const int32_t* ascending, Py_ssize_t count, int32_t value) noexcept:
    cdef Py_ssize_t low = 0, high = count, middle
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low if low < count and ascending[low] == value else NONE


@cython.final
cdef class Draft:
    def __dealloc__(self):
        surface_free(&self.unpacked)
        release(self.pieces)

    cdef int copy(self, const Surface* source, const int32_t* polygons, Py_ssize_t count) except -1:
        """Fill an empty draft with some of a surface's polygons, in ascending order, or with all if NULL."""
        cdef Py_ssize_t i, beside
        cdef int32_t polygon, first, index, twin, other
        cdef Edge* edge
        for i in range(count):
            polygon, first = polygons[i] if polygons != NULL else <int32_t>i, <int32_t>self.unpacked.edge_count
            for index in range(source.polygons[polygon].count):
                edge = &source.edges[source.polygons[polygon].first + index]
                add_edge(&self.unpacked, origin_of(edge))
                self.unpacked.edges[first + index].twin = edge.twin
            close_ring(&self.unpacked, first)
            add_piece(self, first, 1)
        for index in range(self.unpacked.edge_count if polygons != NULL else 0):
            twin = self.unpacked.edges[index].twin
            if twin >= 0:
                other = source.edges[twin].polygon
                beside = position_in(polygons, count, other)
                twin = WALL if beside == NONE else self.pieces[beside].first + twin - source.polygons[other].first
                self.unpacked.edges[index].twin = twin
        return 0

    cdef int32_t split_edge(self, int32_t edge, Point at) except -1:
        """Returns the edge's second part."""
        cdef int32_t twin = self.unpacked.edges[edge].twin, new = insert_after(&self.unpacked, edge, at), back
        if twin >= 0:
            back = insert_after(&self.unpacked, twin, at)
            join(self.unpacked.edges, edge, back)
            join(self.unpacked.edges, new, twin)
        return new

    cdef int32_t connect(self, int32_t first, int32_t second) except -1:
        """Split a piece between the beginnings of two edges. Returns the new piece, which has `first`."""
        cdef int32_t back = add_edge(&self.unpacked, origin_of(&self.unpacked.edges[second]))
        cdef int32_t across = add_edge(&self.unpacked, origin_of(&self.unpacked.edges[first]))
        cdef Edge* edges = self.unpacked.edges
        cdef int32_t piece = edges[first].polygon
        chain(edges, edges[second].previous, back)
        chain(edges, edges[first].previous, across)
        chain(edges, back, first)
        chain(edges, across, second)
        join(edges, back, across)
        claim(self, piece, second)
        return add_piece(self, first, self.pieces[piece].cost)

    cdef Side side_of(self, int32_t piece, Line line) noexcept:
        """A piece that is all on the line is inside, so that no crack stays between shapes that abut."""
        cdef int32_t first = self.pieces[piece].first
        cdef const Edge* edge = &self.unpacked.edges[first]
        cdef double low = INFINITY, high = -INFINITY
        while True:
            low, high = min(low, height_of(edge, line)), max(high, height_of(edge, line))
            if edge.next == first:
                return INSIDE if high <= self.tolerance else OUTSIDE if low >= -self.tolerance else BOTH
            edge = &self.unpacked.edges[edge.next]

    cdef int32_t cut(self, int32_t piece, Line line) except -1:
        """Cut a piece that is on both sides of a line. It keeps the inside, and the outside is returned."""
        cdef Edge* edges = self.unpacked.edges
        cdef int32_t top = self.pieces[piece].first, begin, end
        while height_of(&edges[top], line) <= self.tolerance:
            top = edges[top].next
        begin = end = top
        while height_of(&edges[begin], line) > self.tolerance:
            begin = edges[begin].previous
        while height_of(&edges[end], line) > self.tolerance:
            end = edges[end].next
        if height_of(&edges[end], line) < -self.tolerance:
            end = self.split_edge(edges[end].previous, crossing(&edges[edges[end].previous], &edges[end], line))
            edges = self.unpacked.edges
        if height_of(&edges[begin], line) < -self.tolerance:
            begin = self.split_edge(begin, crossing(&edges[edges[begin].next], &edges[begin], line))
        return self.connect(begin, end)

    cdef void remove(self, int32_t piece, int32_t border) noexcept:
        """Its neighbours get a WALL or a SEAM in its place."""
        cdef Edge* edges = self.unpacked.edges
        cdef int32_t edge = self.pieces[piece].first, following
        self.pieces[piece].first, self.pieces[piece].box = NONE, empty_box()
        while edges[edge].next != NONE:
            following = edges[edge].next
            join(edges, edges[edge].twin, border)
            edges[edge].next, edges[edge].twin = NONE, WALL
            edge = following

    cdef int clip(self, Line line) except -1:
        """Remove all that is outside a line, and leave a seam along it."""
        cdef int32_t piece
        cdef Side side
        for piece in range(self.count):
            side = self.side_of(piece, line) if self.pieces[piece].first != NONE else INSIDE
            if side != INSIDE:
                self.remove(piece if side == OUTSIDE else self.cut(piece, line), SEAM)
        return 0

    cdef int cover(self, const Line* lines, Py_ssize_t count, Box box, double cost) except -1:
        """Give a cost to all that is inside every line, which is within a box. An infinite cost removes it."""
        cdef int32_t piece
        for piece in range(self.count):
            if overlap(self.pieces[piece].box, box) and self.pieces[piece].cost != cost:
                if isolate(self, piece, lines, count):
                    self.pieces[piece].cost = cost
                    if cost == INFINITY:
                        self.remove(piece, WALL)
        return 0


cdef bint isolate(Draft draft, int32_t piece, const Line* lines, Py_ssize_t count) except -1:
    """Cut a piece down to what is inside every line. False if nothing is."""
    cdef Py_ssize_t i
    cdef Side side
    for i in range(count):
        if draft.side_of(piece, lines[i]) == OUTSIDE:
            return False
    for i in range(count):
        side = draft.side_of(piece, lines[i])
        if side == OUTSIDE:
            return False
        if side == BOTH:
            draft.cut(piece, lines[i])
    return True
