"""Joins a grid's tiles into one surface, and after an edit swaps in only the tiles that differ.

A surface must not change while anybody can read it. So a quilt's arrays are lent to a Shape, and come back
as a spare when the last reader lets go of that. Only a spare is ever changed.
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from pathfind.core._memory cimport release
from pathfind.mesh._dead_ends cimport gate_bridge, is_past_bridge, walk_from
from pathfind.mesh._draft cimport join
from pathfind.mesh._surface cimport (
    NONE,
    Edge,
    Link,
    Node,
    Polygon,
    Room,
    Surface,
    Tile,
    empty_box,
    graph_reserve,
    mark_corner,
    surface_reserve,
    zeroed,
)
from pathfind.mesh._tiles cimport OPEN_CORNER, TILES_WITH_GIL, Part, tile_beside


cdef enum:
    MOST_SPARES = 2  # one to change while a reader still has the other


@cython.final
cdef class Quilt(Shape):
    cdef Tiling tiling  # what the surface shows


@cython.final
@cython.no_gc
cdef class Loan(Shape):
    cdef Quilt quilt
    cdef list spares

    def __dealloc__(self):
        memset(&self.surface, 0, sizeof(Surface))
        if self.spares is not None and len(self.spares) < MOST_SPARES:
            self.spares.append(self.quilt)


cdef Shape joined(Tiling tiling, list spares):
    cdef Loan loan = Loan.__new__(Loan)
    cdef Quilt quilt
    if spares is None:
        spares = []
    try:
        quilt = spares.pop()
    except IndexError:
        quilt = blank_quilt(tiling)
    cdef Py_ssize_t count = 0, tile
    cdef int32_t* changed = <int32_t*>zeroed(tiling.columns * tiling.rows, sizeof(int32_t))
    cdef Part** before = NULL if quilt.tiling is None else quilt.tiling.parts
    try:
        for tile in range(tiling.columns * tiling.rows):
            if before == NULL or before[tile] != tiling.parts[tile]:
                changed[count] = <int32_t>tile
                count += 1
        if count <= 16 * TILES_WITH_GIL:  # joining is far quicker than cutting
            swap_tiles(&quilt.surface, before, tiling, changed, count)
        else:
            with nogil:
                swap_tiles(&quilt.surface, before, tiling, changed, count)
    finally:
        release(changed)
    quilt.tiling = tiling
    loan.surface, loan.quilt, loan.spares = quilt.surface, quilt, spares
    return loan


cdef Quilt blank_quilt(Tiling tiling):
    cdef Quilt quilt = Quilt.__new__(Quilt)
    quilt.surface.tiles = <Tile*>zeroed(tiling.columns * tiling.rows, sizeof(Tile))
    quilt.surface.columns, quilt.surface.rows = <int32_t>tiling.columns, <int32_t>tiling.rows
    quilt.surface.slack = tiling.lattice.slack
    return quilt


cdef int swap_tiles(
    Surface* whole, Part** before, Tiling tiling, const int32_t* changed, Py_ssize_t count
) except -1 nogil:
    """`before` has the parts that are in the surface now, or is NULL."""
    cdef int32_t tile
    cdef int side
    cdef bint alike = before != NULL
    for tile in changed[:count]:
        alike = alike and have_same_clumps(before[tile], tiling.parts[tile])
    if before != NULL and not alike:
        gate_clumps(whole, False)
    for tile in changed[:count]:
        make_room(whole, &whole.tiles[tile], &tiling.parts[tile].surface)
    cdef Py_ssize_t margin = whole.edge_count // 8 if before == NULL else 0  # for the first tiles that move
    surface_reserve(whole, whole.edge_count + margin, whole.polygon_count + margin // 3)
    graph_reserve(&whole.clumps, whole.clumps.node_count, whole.clumps.link_count)
    for tile in changed[:count]:
        copy_polygons(whole, tile)
        copy_clumps(whole, &whole.tiles[tile], alike)
    for tile in changed[:count]:
        for side in range(4 if before != NULL else 2):
            sew(whole, tiling, tile, side)
    for tile in changed[:count]:
        mark_open_corners(whole, tiling, tile, before != NULL)
        if alike:
            gate_links(whole, &whole.tiles[tile])
    if not alike:
        walk_clumps(whole)
        gate_clumps(whole, True)
    return 0


cdef bint have_same_clumps(const Part* old, const Part* new) noexcept nogil:
    """Whether one part can take the place of another with no change to the graph of clumps."""
    cdef const Surface* a = &old.surface
    cdef const Surface* b = &new.surface
    cdef Py_ssize_t i
    if a.clumps.node_count != b.clumps.node_count:
        return False
    for i in range(OPEN_CORNER + 1):
        if old.starts[i] != new.starts[i]:
            return False
    for i in range(a.clumps.node_count):
        if a.clumps.nodes[i].count != b.clumps.nodes[i].count:
            return False
    for i in range(a.clumps.link_count):
        if a.clumps.links[i].twin != b.clumps.links[i].twin:
            return False
    for i in range(old.starts[OPEN_CORNER]):
        if a.edges[old.loose[i]].link != b.edges[new.loose[i]].link:
            return False
    return True


cdef inline void fit(Room* room, Py_ssize_t needed, Py_ssize_t* end) noexcept nogil:
    """A tile that outgrows its room moves to the end. It takes half as much again, which bounds the gaps."""
    if needed > room.size:
        room[0] = Room(<int32_t>end[0], <int32_t>max(needed, room.size + room.size // 2))
        end[0] += room.size


cdef void make_room(Surface* whole, Tile* tile, const Surface* part) noexcept nogil:
    cdef int32_t i
    for i in range(tile.polygons.first, tile.polygons.first + tile.polygons.size):
        whole.boxes[i] = empty_box()
    tile.part = part
    fit(&tile.edges, part.edge_count, &whole.edge_count)
    fit(&tile.polygons, part.polygon_count, &whole.polygon_count)
    fit(&tile.clumps, part.clumps.node_count, &whole.clumps.node_count)
    fit(&tile.links, part.clumps.link_count, &whole.clumps.link_count)


cdef void copy_polygons(Surface* whole, int32_t number) noexcept nogil:
    cdef Tile tile = whole.tiles[number]
    cdef int32_t edges = tile.edges.first, polygons = tile.polygons.first, i
    cdef Edge* edge
    cdef Polygon own
    for i in range(tile.part.edge_count):
        edge = &whole.edges[edges + i]
        edge[0] = tile.part.edges[i]
        edge.twin += edges * (edge.twin >= 0)
        edge.corner += edges * (edge.corner >= 0)
        edge.next += edges
        edge.previous += edges
        edge.polygon += polygons
        edge.goals.first += polygons
    for i in range(tile.part.polygon_count):
        own = tile.part.polygons[i]
        whole.polygons[polygons + i] = Polygon(
            own.first + edges, own.count, number, own.clump + tile.clumps.first, own.order + polygons
        )
        whole.boxes[polygons + i] = tile.part.boxes[i]
    for i in range(tile.part.polygon_count, tile.polygons.size):
        whole.boxes[polygons + i] = empty_box()


cdef void copy_clumps(Surface* whole, const Tile* tile, bint only_links) noexcept nogil:
    cdef Link link
    cdef int32_t i
    for i in range(tile.part.clumps.link_count):
        link = tile.part.clumps.links[i]
        whole.clumps.links[tile.links.first + i] = Link(
            link.edge + tile.edges.first, link.twin + tile.links.first, link.beyond + tile.clumps.first
        )
    for i in range(0 if only_links else tile.part.clumps.node_count):
        whole.clumps.nodes[tile.clumps.first + i] = tile.part.clumps.nodes[i]
        whole.clumps.nodes[tile.clumps.first + i].first += tile.links.first


cdef inline void lead(Surface* whole, const Tile* tile, int32_t edge, const Tile* onto, int32_t twin) noexcept nogil:
    cdef Link* link = &whole.clumps.links[tile.links.first + whole.edges[edge].link]
    link.twin = onto.links.first + whole.edges[twin].link
    link.beyond = whole.polygons[whole.edges[twin].polygon].clump


cdef void sew(Surface* whole, Tiling tiling, Py_ssize_t tile, int side) noexcept nogil:
    cdef Py_ssize_t other = tile_beside(tiling, tile, side), i
    if other == NONE:
        return
    cdef const Part* mine = tiling.parts[tile]
    cdef const Part* theirs = tiling.parts[other]
    cdef int32_t edge, twin
    for i in range(mine.starts[side + 1] - mine.starts[side]):
        edge = whole.tiles[tile].edges.first + mine.loose[mine.starts[side] + i]
        twin = whole.tiles[other].edges.first + theirs.loose[theirs.starts[side ^ 2] + i]
        join(whole.edges, edge, twin)
        lead(whole, &whole.tiles[tile], edge, &whole.tiles[other], twin)
        lead(whole, &whole.tiles[other], twin, &whole.tiles[tile], edge)


cdef void mark_open_corners(Surface* whole, Tiling tiling, Py_ssize_t tile, int reach) noexcept nogil:
    """Mark the corners on the borders of the tiles within reach of one."""
    cdef Py_ssize_t x = tile % tiling.columns, y = tile // tiling.columns, row, column, i
    cdef const Part* part
    for row in range(max(y - reach, 0), min(y + reach + 1, tiling.rows)):
        for column in range(max(x - reach, 0), min(x + reach + 1, tiling.columns)):
            tile = row * tiling.columns + column
            part = tiling.parts[tile]
            for i in range(part.starts[OPEN_CORNER], part.starts[OPEN_CORNER + 1]):
                mark_corner(whole, whole.tiles[tile].edges.first + part.loose[i])


cdef inline void gate_clump(Surface* whole, int32_t clump, bint shut) noexcept nogil:
    cdef const Node* node = &whole.clumps.nodes[clump]
    if is_past_bridge(node):
        gate_bridge(&whole.clumps, node, whole.edges, shut)


cdef void gate_links(Surface* whole, const Tile* tile) noexcept nogil:
    cdef int32_t i
    for i in range(tile.part.clumps.node_count):
        gate_clump(whole, tile.clumps.first + i, True)
    for i in range(tile.part.clumps.link_count):
        gate_clump(whole, whole.clumps.links[tile.links.first + i].beyond, True)


cdef void gate_clumps(Surface* whole, bint shut) noexcept nogil:
    cdef int32_t tile, i
    for tile in range(whole.columns * whole.rows):
        for i in range(whole.tiles[tile].part.clumps.node_count):
            gate_clump(whole, whole.tiles[tile].clumps.first + i, shut)


cdef void walk_clumps(Surface* whole) noexcept nogil:
    cdef int32_t tile, i
    cdef uint32_t order = 0
    for i in range(whole.clumps.node_count):
        whole.clumps.nodes[i].region = NONE
    for tile in range(whole.columns * whole.rows):
        for i in range(whole.tiles[tile].part.clumps.node_count):
            order = walk_from(&whole.clumps, whole.tiles[tile].clumps.first + i, order)
