"""Terrain: a map's data, and the masks that turn every movement rule into one byte per cell.

An edit writes `marks`, `costs` or `closed`, then calls `update` on the cells that it touched. The passes
of `update` are loops over bytes without branches, so that the compiler vectorises them.
"""

cimport cython
from cython cimport view
from libc.math cimport INFINITY
from libc.stdlib cimport abs
from libc.string cimport memcpy, memmove, memset

from pathfind.core._bits cimport gather_bits, load_word
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.grid.storage._headings cimport headings_of, scan_place, turns_from
from pathfind.grid.storage._steps cimport (
    ALWAYS, CLEAR, DX, DY, EAST, NORTH, NORTH_EAST, NORTH_WEST, ODD_COLUMNS, SOUTH, SOUTH_EAST, SOUTH_WEST, WEST,
    direction_of, hex_shift, same_cell,
)

import numpy as np


@cython.final
cdef class Links:
    """One-way links between cells, listed from both ends."""

    def __dealloc__(self):
        release(self.leaving.items)
        release(self.arriving.items)

    cdef int add(self, Cell start, Cell end, double cost) except -1:
        # Room for two, so that the second half of a two-way link cannot fail.
        reserve(&self.leaving.items, &self.leaving.capacity, (self.leaving.count | 1) + 2, sizeof(Link))
        reserve(&self.arriving.items, &self.arriving.capacity, (self.arriving.count | 1) + 2, sizeof(Link))
        insert_link(&self.leaving, Link(start, end, cost))
        insert_link(&self.arriving, Link(end, start, cost))
        self.version += 1
        return 0

    cdef void remove(self, Cell start, Cell end, double cost) noexcept:
        delete_link(&self.leaving, Link(start, end, cost))
        delete_link(&self.arriving, Link(end, start, cost))
        self.version += 1

    cdef bint touch(self, Cell cell) noexcept:
        return (
            link_is_at(&self.leaving, first_link(&self.leaving, cell), cell)
            or link_is_at(&self.arriving, first_link(&self.arriving, cell), cell)
        )


cdef void insert_link(LinkList* links, Link link) noexcept:
    cdef Py_ssize_t i = first_link(links, link.start)
    # One order whatever the history, so that a restored grid breaks ties as the original does.
    while link_is_at(links, i, link.start) and (
        (links.items[i].end.y, links.items[i].end.x, links.items[i].cost) < (link.end.y, link.end.x, link.cost)
    ):
        i += 1
    memmove(links.items + i + 1, links.items + i, (links.count - i) * sizeof(Link))
    links.items[i] = link
    links.count += 1


cdef void delete_link(LinkList* links, Link link) noexcept:
    cdef Py_ssize_t i = first_link(links, link.start)
    while link_is_at(links, i, link.start):
        if same_cell(links.items[i].end, link.end) and links.items[i].cost == link.cost:
            links.count -= 1
            memmove(links.items + i, links.items + i + 1, (links.count - i) * sizeof(Link))
            return
        i += 1


cdef double link_cost(Terrain terrain, Cell start, Cell end) noexcept nogil:
    """The cost of the cheapest working link between two cells, or inf."""
    cdef LinkCursor cursor = links_at(&terrain.links.leaving, start)
    cdef Link link
    while next_link(terrain, &cursor, &link):
        if same_cell(link.end, end):
            return link.cost
    return INFINITY


cdef double neighbor_cost(Terrain terrain, Cell start, Cell end) noexcept nogil:
    """The cost of one ordinary step between cells of the grid, or inf if it is not allowed."""
    cdef int direction = direction_of(end.x - start.x, end.y - start.y)
    if abs(end.x - start.x) > 1 or abs(end.y - start.y) > 1:
        return INFINITY
    if not terrain.steps[at(terrain, start.x, start.y)] >> direction & 1:
        return INFINITY
    return terrain.lengths[direction] * terrain.costs[at(terrain, end.x, end.y)]


cdef view.array zeros_in_small_pages(tuple shape):
    """For bytes that are filled in play. NumPy would ask for huge pages, whose first touch can stall a tick."""
    cdef view.array array = view.array(shape, 1, "B", allocate_buffer=False)
    array.data, array.callback_free_data = <char*>zeroed(array.len, 1), release
    return array


cdef Terrain new_terrain(int width, int height, Tiling tiling, double diagonal_cost, Terrain sharing):
    """A terrain that is all wall until `update`.

    With `sharing` it uses that one's costs and links, and is left untouched: set `flags` to walls before they are read.
    """
    cdef Terrain terrain = Terrain.__new__(Terrain)
    cdef Py_ssize_t cells = <Py_ssize_t>(width + 2) * (height + 2), end = 8
    cdef int d
    terrain.width, terrain.height, terrain.stride = width, height, width + 2
    terrain.tiling, terrain.diagonal_cost = tiling, diagonal_cost
    terrain.base_cost = terrain.least_cost = 1
    for d in range(8):
        terrain.offsets[d] = DY[d] * terrain.stride + DX[d]
        terrain.lengths[d] = 1 if d < 4 else diagonal_cost
    fill_onward_steps(terrain)
    if sharing is None:
        terrain.costs, terrain.links = np.zeros(cells), Links()
    else:
        terrain.costs, terrain.links = sharing.costs, sharing.links
    # Regions are read 64 cells at a time, which may run past the last row.
    shape = 5, cells + 64
    cdef uint8_t[:, ::1] planes = np.zeros(shape, np.uint8) if sharing is None else zeros_in_small_pages(shape)
    terrain.marks, terrain.flags, terrain.closed = planes[0], planes[1], planes[2]
    terrain.steps, terrain.entries = planes[3], planes[4]
    terrain.line_bytes[:] = [(width + 9) >> 3, (height + 9) >> 3]
    for d in range(4):
        terrain.stop_planes[d] = end
        end += 8 * terrain.line_bytes[0] * terrain.line_bytes[1] + 8  # scans read a word past either end
    if sharing is None:
        terrain.stops = np.empty(end, np.uint8)
        memset(&terrain.stops[0], 0xFF, end)
        memset(&terrain.flags[0], WALL | OPAQUE, cells + 64)
    else:
        terrain.stops = zeros_in_small_pages((end,))
    terrain.band = np.empty(80 * terrain.line_bytes[0], np.uint8)
    terrain.tiles_across = ((width - 1) >> TILE_SHIFT) + 1
    terrain.tile_versions = np.zeros(terrain.tiles_across * (((height - 1) >> TILE_SHIFT) + 1), np.int64)
    return terrain


cdef void fill_onward_steps(Terrain terrain) noexcept:
    """Tabulate jump point search's pruning, by arrival and by the sides at which a wall forces a turn."""
    cdef int arrival, sides, side, steps
    for arrival in range(8):
        for sides in range(16):
            steps = 1 << arrival
            if arrival >= 4:
                steps |= 1 << direction_of(DX[arrival], 0) | 1 << direction_of(0, DY[arrival])
            elif terrain.tiling == NEVER and DY[arrival]:
                steps |= 1 << EAST | 1 << WEST  # vertical steps come first, as diagonals do otherwise
            for side in range(4):
                if not sides >> side & 1:
                    continue
                if arrival < 4 and (side ^ arrival) & 1:
                    steps |= 1 << side | 1 << direction_of(DX[arrival] + DX[side], DY[arrival] + DY[side])
                elif arrival >= 4 and cuts_corners(terrain.tiling):
                    if DX[arrival] * DX[side] + DY[arrival] * DY[side] < 0:
                        steps |= 1 << direction_of(DX[arrival] + 2 * DX[side], DY[arrival] + 2 * DY[side])
            terrain.onward_steps[arrival][sides] = steps


@cython.final
cdef class Terrain:
    """The data of one map, as one size of body sees it. It holds no lock and no search state."""

    cdef void update(self, Box box) noexcept nogil:
        """Derive everything that depends on the cells in a box, and stamp it with a new version."""
        cdef Box ring = grown(self, box, 1), wide = grown(self, box, 2)
        cdef int x, y
        for y in range(box.y0, box.y1 + 1):
            derive_flags(self, at(self, box.x0, y), box.x1 - box.x0 + 1)
        if not self.uneven_count:
            self.least_cost = self.base_cost
        for y in range(ring.y0, ring.y1 + 1):
            derive_straight_steps(self, at(self, ring.x0, y), ring.x1 - ring.x0 + 1)
            derive_irregular(self, at(self, ring.x0, y), ring.x1 - ring.x0 + 1)
        if self.tiling != NEVER:
            for y in range(ring.y0, ring.y1 + 1):
                derive_diagonal_steps(self, ring.x0, y, ring.x1 - ring.x0 + 1)
        for y in range(wide.y0, wide.y1 + 1):
            derive_entries(self, at(self, wide.x0, y), wide.x1 - wide.x0 + 1)
        if is_hex(self.tiling):
            for y in range(ring.y0, ring.y1 + 1):
                derive_hex_stops(self, ring.x0, y, ring.x1 - ring.x0 + 1)
        else:
            x = wide.x1 + (wide.x1 == self.width - 1)  # with the border
            for y in range((wide.y0 + 1) >> 3, ((wide.y1 + (wide.y1 == self.height - 1) + 1) >> 3) + 1):
                derive_stops(self, (wide.x0 + 1) >> 3, (x + 1) >> 3, y)
        self.version += 1
        self.recent_edits[self.version & (RECENT_EDITS - 1)] = wide
        for y in range(wide.y0 >> TILE_SHIFT, (wide.y1 >> TILE_SHIFT) + 1):
            for x in range(wide.x0 >> TILE_SHIFT, (wide.x1 >> TILE_SHIFT) + 1):
                self.tile_versions[y * self.tiles_across + x] = self.version

    cdef void rebase(self) noexcept nogil:
        """Take the cost that most open cells have, if one does, as the base cost, and update everything."""
        cdef double candidate = self.base_cost
        cdef Py_ssize_t lead = 0, index
        cdef int y, spacing = 1 + self.height // 64
        while True:
            y = 0
            while y < self.height:
                for index in range(at(self, 0, y), at(self, self.width, y)):
                    if not self.marks[index] & (BLOCKED | COVERED):
                        candidate = candidate if lead else self.costs[index]
                        lead += 1 if self.costs[index] == candidate else -1
                y += spacing
            if lead or spacing == 1:
                break
            spacing = 1  # the sample of rows settled nothing
        self.set_base_cost(candidate)

    cdef void set_base_cost(self, double cost) noexcept nogil:
        cdef uint8_t* marks = &self.marks[0]
        cdef const double* costs = &self.costs[0]
        cdef Py_ssize_t index
        self.base_cost = self.least_cost = cost
        for index in range(self.costs.shape[0]):
            marks[index] = marks[index] & ~OTHER_COST | (OTHER_COST if costs[index] != cost else 0)
        self.update(whole(self))

    cdef bint changed_since(self, int64_t version, Box box) noexcept nogil:
        """Whether an edit after `version` may have touched a box, which may reach outside the grid."""
        cdef int x, y
        if version >= self.version:
            return False
        box = grown(self, box, 0)
        for y in range(box.y0 >> TILE_SHIFT, (box.y1 >> TILE_SHIFT) + 1):
            for x in range(box.x0 >> TILE_SHIFT, (box.x1 >> TILE_SHIFT) + 1):
                if self.tile_versions[y * self.tiles_across + x] > version:
                    return True
        return False

    cdef bint can_touch(self, Cell cell, int direction) noexcept nogil:
        """Whether a step from an open cell would be allowed, were the cell that it leads to open."""
        cdef Py_ssize_t index = at(self, cell.x, cell.y)
        cdef int first = direction & 3, second = (direction + 1) & 3, routes = 0
        if is_hex(self.tiling):
            return hex_steps(self.tiling, cell.x, cell.y) >> direction & 1
        if direction < 4:
            return sides_allow(self, index, direction)
        if self.steps[index] >> first & 1:
            routes += sides_allow(self, index + self.offsets[first], second)
        if self.steps[index] >> second & 1:
            routes += sides_allow(self, index + self.offsets[second], first)
        return routes >= <int>ALWAYS - <int>self.tiling  # CLEAR needs both routes, ONE_SIDE one


cdef inline uint8_t hex_steps(Tiling tiling, int x, int y) noexcept nogil:
    if tiling >= ODD_COLUMNS:
        if hex_shift(tiling, x):
            return 15 | 1 << SOUTH_EAST | 1 << SOUTH_WEST
        return 15 | 1 << NORTH_EAST | 1 << NORTH_WEST
    if hex_shift(tiling, y):
        return 15 | 1 << NORTH_EAST | 1 << SOUTH_EAST
    return 15 | 1 << NORTH_WEST | 1 << SOUTH_WEST


cdef inline uint8_t all_if(bint condition) noexcept nogil:
    return -<uint8_t>condition


cdef inline uint8_t turned_left(uint8_t sides) noexcept nogil:
    """Four sides, each moved to the direction before it."""
    return (sides >> 1 | sides << 3) & 15


cdef inline uint8_t turned_right(uint8_t sides) noexcept nogil:
    return (sides << 1 | sides >> 3) & 15


cdef inline int count_flag(const uint8_t* flags, int count, uint8_t flag) noexcept nogil:
    cdef int i
    cdef unsigned short total = 0
    for i in range(count):
        total += (flags[i] & flag) != 0
    return total


cdef void tally(Terrain terrain, const uint8_t* flags, int count, int sign) noexcept nogil:
    terrain.open_count += sign * (count - count_flag(flags, count, WALL))
    terrain.uneven_count += sign * count_flag(flags, count, UNEVEN)
    terrain.passage_count += sign * count_flag(flags, count, PASSAGE)


cdef void derive_flags(Terrain terrain, Py_ssize_t first, int count) noexcept nogil:
    cdef uint8_t* flags = &terrain.flags[first]
    cdef const uint8_t* marks = &terrain.marks[first]
    cdef const uint8_t* closed = &terrain.closed[first]
    cdef const double* costs = &terrain.costs[first]
    cdef double least = terrain.least_cost
    cdef uint8_t mark, wall, opaque
    cdef int i
    tally(terrain, flags, count, -1)
    cdef Py_ssize_t uneven_elsewhere = terrain.uneven_count
    for i in range(count):
        mark = marks[i]
        wall = all_if((mark & (BLOCKED | COVERED)) != 0)
        opaque = all_if((mark & (BLOCKED | FORCE_CLEAR)) == BLOCKED)
        opaque |= all_if((mark & (COVERED_OPAQUE | FORCE_OPAQUE)) != 0)
        flags[i] = (
            flags[i] & (JUMP_POINT | IRREGULAR) | wall & WALL | opaque & OPAQUE
            | all_if((mark & LINK_END) != 0) & LINKED
            | ~wall & (all_if((mark & OTHER_COST) != 0) & UNEVEN | all_if(closed[i] != 0) & PASSAGE)
        )
    tally(terrain, flags, count, 1)
    if terrain.uneven_count > uneven_elsewhere:
        for i in range(count):
            if costs[i] < least and flags[i] & UNEVEN:
                least = costs[i]
        terrain.least_cost = least


cdef inline uint8_t shut(const uint8_t* flags, const uint8_t* closed, Py_ssize_t i, int side) noexcept nogil:
    """All ones if a cell may not be entered through a side."""
    return all_if(<uint8_t>(flags[i] & WALL | closed[i] & 16 << side) != 0)


cdef void derive_straight_steps(Terrain terrain, Py_ssize_t first, int count) noexcept nogil:
    cdef uint8_t* steps = &terrain.steps[first]
    cdef const uint8_t* flags = &terrain.flags[first]
    cdef const uint8_t* closed = &terrain.closed[first]
    cdef Py_ssize_t i, stride = terrain.stride
    for i in range(count):
        steps[i] = 15 & ~(
            closed[i] | all_if((flags[i] & WALL) != 0)
            | shut(flags, closed, i + 1, WEST) & 1 << EAST
            | shut(flags, closed, i + stride, NORTH) & 1 << SOUTH
            | shut(flags, closed, i - 1, EAST) & 1 << WEST
            | shut(flags, closed, i - stride, SOUTH) & 1 << NORTH
        )


cdef inline bint borders_other_cost(Terrain terrain, Py_ssize_t index) noexcept nogil:
    cdef Py_ssize_t offset
    for offset in terrain.offsets:
        if terrain.costs[index + offset] != terrain.costs[index] and not terrain.flags[index + offset] & WALL:
            return True
    return False


cdef void derive_irregular(Terrain terrain, Py_ssize_t first, int count) noexcept nogil:
    cdef uint8_t* flags = &terrain.flags[first]
    cdef uint8_t* column = &terrain.band[1]
    cdef Py_ssize_t i, stride = terrain.stride
    cdef uint8_t special
    for i in range(-1, count + 1):
        column[i] = flags[i - stride] | flags[i] | flags[i + stride]
    terrain.irregular_count -= count_flag(flags, count, IRREGULAR)
    for i in range(count):
        special = (column[i - 1] | column[i] | column[i + 1]) & (UNEVEN & ~flags[i] | PASSAGE) | flags[i] & LINKED
        flags[i] = flags[i] & ~IRREGULAR | all_if(special != 0) & all_if((flags[i] & WALL) == 0) & IRREGULAR
    for i in range(count if terrain.uneven_count else 0):
        if flags[i] & UNEVEN and borders_other_cost(terrain, first + i):
            flags[i] |= IRREGULAR
    terrain.irregular_count += count_flag(flags, count, IRREGULAR)


cdef void derive_diagonal_steps(Terrain terrain, int x, int y, int count) noexcept nogil:
    cdef uint8_t* steps = &terrain.steps[at(terrain, x, y)]
    cdef const uint8_t* flags = &terrain.flags[at(terrain, x, y)]
    cdef uint8_t* row = &terrain.band[0]
    cdef Py_ssize_t i, stride = terrain.stride
    cdef uint8_t straight, clockwise, anticlockwise, walls, either = all_if(terrain.tiling != CLEAR)
    if terrain.tiling < ALWAYS:
        for i in range(count):
            straight = steps[i] & 15
            # The two-step routes round each diagonal, as one bit per diagonal.
            clockwise = straight & turned_left(
                steps[i + 1] & 1 << SOUTH | steps[i + stride] & 1 << WEST
                | steps[i - 1] & 1 << NORTH | steps[i - stride] & 1 << EAST
            )
            anticlockwise = turned_left(straight) & (
                steps[i + stride] & 1 << EAST | steps[i - 1] & 1 << SOUTH
                | steps[i - stride] & 1 << WEST | steps[i + 1] & 1 << NORTH
            )
            row[i] = straight | (clockwise & anticlockwise | either & (clockwise | anticlockwise)) << 4
    else:
        for i in range(count):
            walls = (
                (flags[i + stride + 1] & WALL) << SOUTH_EAST | (flags[i + stride - 1] & WALL) << SOUTH_WEST
                | (flags[i - stride - 1] & WALL) << NORTH_WEST | (flags[i - stride + 1] & WALL) << NORTH_EAST
            )
            row[i] = steps[i] & 15 | 0xF0 & ~(walls | all_if((flags[i] & WALL) != 0))
    if is_hex(terrain.tiling):
        for i in range(count):
            row[i] &= hex_steps(terrain.tiling, x + <int>i, y)
    memcpy(steps, row, count)


cdef void derive_entries(Terrain terrain, Py_ssize_t first, int count) noexcept nogil:
    cdef uint8_t* entries = &terrain.entries[first]
    cdef const uint8_t* steps = &terrain.steps[first]
    cdef Py_ssize_t i, stride = terrain.stride
    cdef uint8_t inward
    for i in range(count):
        inward = (
            steps[i - 1] & 1 << EAST | steps[i - stride] & 1 << SOUTH
            | steps[i + 1] & 1 << WEST | steps[i + stride] & 1 << NORTH
            | steps[i - stride - 1] & 1 << SOUTH_EAST | steps[i - stride + 1] & 1 << SOUTH_WEST
            | steps[i + stride + 1] & 1 << NORTH_WEST | steps[i + stride - 1] & 1 << NORTH_EAST
        )
        entries[i] = (inward & 0x33) << 2 | (inward & 0xCC) >> 2  # each direction's opposite


cdef inline uint8_t opens_up(uint8_t steps, uint8_t before, int direction) noexcept nogil:
    """The direction's bit, if a step that way comes to a cell with a side open that was walled before."""
    cdef uint8_t sides = 0b0101 if direction & 1 else 0b1010
    return all_if(<uint8_t>(steps & ~before & sides) != 0) & before & 1 << direction


cdef void derive_row_stops(Terrain terrain, Py_ssize_t first, int count, uint8_t* stops) noexcept nogil:
    """For each cell, the straight directions of travel in which `onward` offers a turn."""
    cdef const uint8_t* steps = &terrain.steps[first]
    cdef uint8_t* flags = &terrain.flags[first]
    cdef Py_ssize_t i, stride = terrain.stride
    cdef uint8_t diagonals, walled
    if cuts_corners(terrain.tiling):
        for i in range(count):
            diagonals, walled = steps[i] >> 4, ~steps[i] & 15
            stops[i] = diagonals & turned_left(walled) | turned_right(diagonals & walled)
    else:
        for i in range(count):
            stops[i] = (
                opens_up(steps[i], steps[i - 1], EAST) | opens_up(steps[i], steps[i - stride], SOUTH)
                | opens_up(steps[i], steps[i + 1], WEST) | opens_up(steps[i], steps[i + stride], NORTH)
            )
    terrain.jump_point_count -= count_flag(flags, count, JUMP_POINT)
    for i in range(count):
        stops[i] |= all_if((flags[i] & (WALL | IRREGULAR | UNEVEN)) != 0)
        flags[i] = flags[i] & ~JUMP_POINT | all_if(stops[i] != 0) & all_if((flags[i] & WALL) == 0) & JUMP_POINT
    terrain.jump_point_count += count_flag(flags, count, JUMP_POINT)


cdef void derive_stops(Terrain terrain, int first_block, int last_block, int band_row) noexcept nogil:
    """Rewrite the stop bits of a row of 8x8 blocks. Blocks and bits count from the border."""
    cdef int columns = 8 * (last_block - first_block + 1), left = 8 * first_block - 1
    cdef int x0 = max(left, 0), x1 = min(left + columns, terrain.width), row, y, i, d
    cdef uint8_t* band = &terrain.band[0]
    cdef uint8_t* turned = band + 8 * columns
    cdef uint8_t* line
    cdef Py_ssize_t spacing = terrain.line_bytes[1]
    memset(band, 0xFF, 8 * columns)
    for row in range(8):
        y = 8 * band_row + row - 1
        if 0 <= y < terrain.height:
            derive_row_stops(terrain, at(terrain, x0, y), x1 - x0, band + row * columns + x0 - left)
        for d in range(EAST, NORTH, 2):
            line = &terrain.stops[terrain.stop_planes[d] + (y + 1) * terrain.line_bytes[0] + first_block]
            for i in range(columns >> 3):
                line[i] = gather_bits(load_word(band + row * columns + 8 * i), d)
    for d in range(SOUTH, NORTH + 1, 2):
        memset(turned, 0, columns)
        for row in range(8):
            gather_row(turned, band + row * columns, columns, 1 << d, 1 << row)
        line = &terrain.stops[terrain.stop_planes[d] + (left + 1) * spacing + band_row]
        for i in range(columns):
            line[i * spacing] = turned[i]


cdef inline void gather_row(
    uint8_t* into, const uint8_t* row, int count, uint8_t read, uint8_t write
) noexcept nogil:
    cdef int i
    for i in range(count):
        into[i] |= all_if((row[i] & read) != 0) & write


cdef void derive_hex_stops(Terrain terrain, int left, int y, int count) noexcept nogil:
    cdef uint8_t* flags = &terrain.flags[at(terrain, left, y)]
    cdef const uint8_t* steps = &terrain.steps[at(terrain, left, y)]
    cdef uint8_t* stops
    cdef int i, heading, allowed, length = hex_line_length(terrain)
    cdef bint stop, turns
    cdef Cell place
    terrain.jump_point_count -= count_flag(flags, count, JUMP_POINT)
    for i in range(count):
        allowed = headings_of(terrain.tiling, Cell(left + i, y), steps[i])
        flags[i] &= ~JUMP_POINT
        for heading in range(0, 6, 2):
            turns = (turns_from(allowed, heading) != 0) & allowed >> (heading + 3) % 6
            stop = turns | ((flags[i] & (WALL | IRREGULAR | UNEVEN)) != 0)
            flags[i] |= all_if(stop & ((flags[i] & WALL) == 0)) & JUMP_POINT
            place = scan_place(terrain.tiling, Cell(left + i, y), heading, length)
            stops = stop_line(terrain, hex_plane(terrain, heading), place.y) + (place.x >> 3)
            stops[0] = stops[0] & ~(1 << (place.x & 7)) | stop << (place.x & 7)
    terrain.jump_point_count += count_flag(flags, count, JUMP_POINT)
