cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from pathfind.core._path cimport Cell
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._steps cimport NEVER, NO_STEP, ODD_COLUMNS, Tiling, cuts_corners, is_hex, pack


cdef enum:  # `marks`: what edits have said of a cell
    BLOCKED = 1
    COVERED = 2  # by an obstacle
    COVERED_OPAQUE = 4  # by an opaque obstacle
    FORCE_CLEAR = 8  # even when blocked
    FORCE_OPAQUE = 16  # blocks sight even when open
    OTHER_COST = 32  # its cost is not the base cost
    LINK_END = 64

cdef enum:  # `flags`: what follows from the marks of a cell and its neighbours
    WALL = 1
    OPAQUE = 2
    UNEVEN = 4  # open, and its cost is not the base cost
    PASSAGE = 8  # open, and has a closed side
    IRREGULAR = 16  # open, and a link's end, beside another cost, or on or beside a passage: no step from it is pruned
    JUMP_POINT = 32  # open, and some straight scan stops at it
    LINKED = 64

cdef enum:
    TILE_SHIFT = 5  # edits are stamped on tiles of 32x32 cells
    TILE_SIDE = 1 << TILE_SHIFT
    RECENT_EDITS = 128  # whose exact boxes are kept too


cdef struct Link:
    Cell start, end
    double cost


cdef struct LinkList:  # sorted by start
    Link* items
    Py_ssize_t count, capacity


cdef struct LinkCursor:  # how searches follow the links of one cell
    const LinkList* links
    Py_ssize_t index
    Cell cell


@cython.final
cdef class Links:
    cdef LinkList leaving
    cdef LinkList arriving  # the same links, reversed
    cdef int64_t version
    cdef int add(self, Cell start, Cell end, double cost) except -1
    cdef void remove(self, Cell start, Cell end, double cost) noexcept
    cdef bint touch(self, Cell cell) noexcept


@cython.final
cdef class Terrain:
    cdef int width, height, stride
    cdef Tiling tiling
    cdef double diagonal_cost
    cdef Py_ssize_t offsets[8]  # from a cell's index to its neighbour's
    cdef double lengths[8]  # what each step costs on ground of cost 1
    cdef uint8_t onward_steps[9][16]

    # One item per cell, indexed by `at`, with a border of walls in place of range checks.
    cdef double[::1] costs  # kept under walls
    cdef uint8_t[::1] marks, flags
    cdef uint8_t[::1] closed  # sides: the low four bits may not be left by, the high four not entered by
    cdef uint8_t[::1] steps  # the allowed steps out of the cell
    cdef uint8_t[::1] entries  # the directions of the neighbours that may step into it
    cdef Links links
    cdef int wrap  # this and the next two belong to `_seams`
    cdef Py_ssize_t seam_link_count
    cdef double[::1] seam_costs

    # Per straight direction, a bit per cell at which a scan stops, in lines that run that way.
    # Hexagons use three planes: see `hex_plane`.
    cdef uint8_t[::1] stops
    cdef Py_ssize_t stop_planes[4]
    cdef Py_ssize_t line_bytes[2]
    cdef uint8_t[::1] band  # eight rows of working space

    cdef double base_cost  # the usual cost, which jump point scans may cross
    cdef double least_cost  # no open cell is cheaper
    cdef Py_ssize_t open_count, uneven_count, passage_count, irregular_count, jump_point_count
    cdef Py_ssize_t spare_count  # walls that are only a mosaic's room to grow

    cdef int64_t version
    cdef int64_t[::1] tile_versions
    cdef int tiles_across
    cdef Box recent_edits[RECENT_EDITS]  # a ring; read it with `edit_box`

    cdef void update(self, Box box) noexcept nogil
    cdef void rebase(self) noexcept nogil
    cdef void set_base_cost(self, double cost) noexcept nogil
    cdef bint changed_since(self, int64_t version, Box box) noexcept nogil
    cdef bint can_touch(self, Cell cell, int direction) noexcept nogil


cdef Terrain new_terrain(int width, int height, Tiling tiling, double diagonal_cost, Terrain sharing)


cdef inline Py_ssize_t at(Terrain terrain, int x, int y) noexcept nogil:
    """A cell's index. x and y may each be one outside the grid."""
    return <Py_ssize_t>(y + 1) * terrain.stride + x + 1


cdef inline bint inside(Terrain terrain, int x, int y) noexcept nogil:
    return <unsigned>x < <unsigned>terrain.width and <unsigned>y < <unsigned>terrain.height


cdef inline bint is_open(Terrain terrain, int x, int y) noexcept nogil:
    return inside(terrain, x, y) and not terrain.flags[at(terrain, x, y)] & WALL


cdef inline Box whole(Terrain terrain) noexcept nogil:
    return Box(0, 0, terrain.width - 1, terrain.height - 1)


cdef inline Box grown(Terrain terrain, Box box, int by) noexcept nogil:
    """A box with a margin, cut to the grid."""
    return Box(
        max(box.x0 - by, 0), max(box.y0 - by, 0),
        min(box.x1 + by, terrain.width - 1), min(box.y1 + by, terrain.height - 1),
    )


cdef inline Box tile_box(Terrain terrain, Py_ssize_t tile) noexcept nogil:
    cdef int x = <int>(tile % terrain.tiles_across) << TILE_SHIFT
    cdef int y = <int>(tile // terrain.tiles_across) << TILE_SHIFT
    return grown(terrain, Box(x, y, x + TILE_SIDE - 1, y + TILE_SIDE - 1), 0)


cdef inline bint is_recent(Terrain terrain, int64_t version) noexcept nogil:
    """Whether `edit_box` knows every edit after a version that this terrain has had."""
    return 0 < version and terrain.version - version <= RECENT_EDITS


cdef inline Box edit_box(Terrain terrain, int64_t version) noexcept nogil:
    """The cells whose masks the edit that made a version may have changed."""
    return terrain.recent_edits[version & (RECENT_EDITS - 1)]


cdef inline double cost_at(Terrain terrain, Py_ssize_t index) noexcept nogil:
    """An open cell's cost. It spares a cache miss where that is the base cost."""
    return terrain.costs[index] if terrain.flags[index] & UNEVEN else terrain.base_cost


cdef inline Py_ssize_t used_cells(Terrain terrain) noexcept nogil:
    """With the border. Searches choose their methods by it, so that spare room changes no path."""
    return terrain.costs.shape[0] - terrain.spare_count


cdef inline bint is_plain(Terrain terrain) noexcept nogil:
    """Whether walls are the only rule: equal costs, no passages and no links."""
    return not (terrain.uneven_count or terrain.passage_count or terrain.links.leaving.count)


cdef inline double cheapest_step(Terrain terrain) noexcept nogil:
    return terrain.least_cost * min(terrain.diagonal_cost, 1.0)


cdef inline bint can_prune(Terrain terrain) noexcept nogil:
    """Whether `onward` may be used: on squares, where no diagonal ties with straight steps."""
    return terrain.tiling == NEVER or (not is_hex(terrain.tiling) and 1 < terrain.diagonal_cost < 2)


cdef inline int onward(Terrain terrain, Py_ssize_t index, int arrival) noexcept nogil:
    """The steps worth taking from a regular cell: those that the cell before it could not do as well."""
    cdef int steps = terrain.steps[index]
    if arrival >= NO_STEP:
        return steps
    cdef int sides = ~steps
    if not cuts_corners(terrain.tiling):
        sides = steps & ~terrain.steps[index - terrain.offsets[arrival]]
    return steps & terrain.onward_steps[arrival][sides & 15]


cdef inline int hex_plane(Terrain terrain, int heading) noexcept nogil:
    """The plane of stops for an even heading: that of a straight direction whose lines have the same shape."""
    return (0 if heading == 0 else heading - 1) ^ (terrain.tiling >= ODD_COLUMNS)


cdef inline int hex_line_length(Terrain terrain) noexcept nogil:
    return terrain.height + 2 if terrain.tiling >= ODD_COLUMNS else terrain.stride


cdef inline uint8_t* stop_line(Terrain terrain, int plane, int line) noexcept nogil:
    return &terrain.stops[terrain.stop_planes[plane] + line * terrain.line_bytes[plane & 1]]


cdef inline bint sides_allow(Terrain terrain, Py_ssize_t index, int direction) noexcept nogil:
    """Whether passages let a straight step leave a cell and enter the next, walls apart."""
    cdef int entered = terrain.closed[index + terrain.offsets[direction]] >> 4
    return not (terrain.closed[index] >> direction | entered >> (direction ^ 2)) & 1


cdef inline bint has_thin_wall(Terrain terrain, Py_ssize_t index, int direction) noexcept nogil:
    """Whether the edge on one side of a cell is shut both ways."""
    return not (
        sides_allow(terrain, index, direction)
        or sides_allow(terrain, index + terrain.offsets[direction], direction ^ 2)
    )


cdef inline Py_ssize_t first_link(const LinkList* links, Cell start) noexcept nogil:
    """Where the links of one start cell begin. They run for as long as `link_is_at` holds."""
    cdef Py_ssize_t low = 0, high = links.count, middle
    cdef int32_t key = pack(start.x, start.y)
    while low < high:
        middle = (low + high) >> 1
        if pack(links.items[middle].start.x, links.items[middle].start.y) < key:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline bint link_is_at(const LinkList* links, Py_ssize_t i, Cell start) noexcept nogil:
    return i < links.count and links.items[i].start.x == start.x and links.items[i].start.y == start.y


cdef inline bint link_works(Terrain terrain, const Link* link) noexcept nogil:
    return is_open(terrain, link.start.x, link.start.y) and is_open(terrain, link.end.x, link.end.y)


cdef inline LinkCursor links_at(const LinkList* links, Cell cell) noexcept nogil:
    return LinkCursor(links, first_link(links, cell), cell)


cdef inline bint next_link(Terrain terrain, LinkCursor* cursor, Link* link) noexcept nogil:
    """Copy out a cell's next link that works. Returns False after the last."""
    while link_is_at(cursor.links, cursor.index, cursor.cell):
        link[0] = cursor.links.items[cursor.index]
        cursor.index += 1
        if link_works(terrain, link):
            return True
    return False


cdef double link_cost(Terrain terrain, Cell start, Cell end) noexcept nogil
cdef double neighbor_cost(Terrain terrain, Cell start, Cell end) noexcept nogil
