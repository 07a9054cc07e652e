"""Editor: every way to change a grid's cells. Each edit checks its arguments before it takes the lock."""

cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from pathfind.core._lock cimport unlock_write
from pathfind.core._path cimport Cell
from pathfind.core._read cimport read_number
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._seams cimport on_seam, stitch, unstitch
from pathfind.grid.storage._steps cimport same_cell
from pathfind.grid.storage._storage cimport read_cell, terrain_of
from pathfind.grid.storage._terrain cimport (
    BLOCKED, COVERED, COVERED_OPAQUE, FORCE_CLEAR, FORCE_OPAQUE, LINK_END, OTHER_COST, WALL, LinkList, Terrain, at,
    first_link, link_is_at, whole,
)

import numpy as np

from pathfind.core._read import as_bounds
from pathfind.core.errors import InvalidValueError, OutOfBoundsError
from pathfind.grid.storage.costs import GREATEST_COST, LEAST_COST, bad_cost, read_costs

cdef double LEAST = LEAST_COST, GREATEST = GREATEST_COST
cdef double ANY_COST = -1
cdef int MOST_COVERS = 0xFFFF


cdef double read_cost(object value) except -1:
    """A cell's cost, with 0 for a wall."""
    cdef double cost = read_number(value, "cost")
    if cost == 0 or cost == INFINITY:
        return 0
    if not LEAST <= cost <= GREATEST:
        raise bad_cost("cost", cost)
    return cost


cdef inline bint put_marks(Terrain terrain, Py_ssize_t index, uint8_t which, uint8_t marks) noexcept:
    """Set some of a cell's marks. Like the other `put` functions, it returns whether that changed anything."""
    cdef uint8_t old = terrain.marks[index]
    terrain.marks[index] = old & ~which | marks
    return terrain.marks[index] != old


cdef inline bint put_cost(Terrain terrain, Py_ssize_t index, double cost) noexcept:
    if cost == 0:
        return put_marks(terrain, index, BLOCKED, BLOCKED)
    cdef bint changed = terrain.costs[index] != cost
    terrain.costs[index] = cost
    return put_marks(terrain, index, BLOCKED | OTHER_COST, OTHER_COST if cost != terrain.base_cost else 0) | changed


cdef inline bint put_closed(Terrain terrain, Py_ssize_t index, uint8_t closed) noexcept:
    cdef bint changed = terrain.closed[index] != closed
    terrain.closed[index] = closed
    return changed


cdef bint shares_cost(Terrain terrain, Py_ssize_t index) noexcept:
    """Whether an open neighbour costs what a cell does. Among costs that all differ, no base cost is better."""
    cdef Py_ssize_t offset
    for offset in terrain.offsets:
        if not terrain.flags[index + offset] & WALL and terrain.costs[index + offset] == terrain.costs[index]:
            return True
    return False


cdef void end_edit(Storage storage, Box box, bint changed) noexcept:
    cdef Terrain terrain = storage.terrain
    cdef Py_ssize_t area = <Py_ssize_t>(box.x1 - box.x0 + 1) * (box.y1 - box.y0 + 1)
    if changed:
        terrain.update(box)
        if terrain.wrap:
            stitch(terrain, box)
        # Jump point search needs the base cost to be the usual one.
        if terrain.uneven_count and (
            (terrain.uneven_count == terrain.open_count and shares_cost(terrain, at(terrain, box.x0, box.y0)))
            or 4 * area >= <Py_ssize_t>terrain.width * terrain.height
        ):
            terrain.rebase()
    unlock_write(&storage.lock)


cdef inline Box box_of(Cell cell) noexcept:
    return Box(cell.x, cell.y, cell.x, cell.y)


cdef Box window(Storage storage, Py_ssize_t x, Py_ssize_t y, Py_ssize_t width, Py_ssize_t height) except *:
    if min(x, y) < 0 or x + width > storage.columns or y + height > storage.rows:
        raise OutOfBoundsError(
            f"The cells ({x}, {y}, {width}, {height}) reach outside the {storage.columns}x{storage.rows} grid."
        )
    return Box(x, y, x + width - 1, y + height - 1)


cdef bint remove_links(Terrain terrain, Cell start, Cell end, double cost) noexcept:
    """Remove a one-way link, or with ANY_COST all between two cells. Returns whether there was one."""
    cdef const LinkList* links = &terrain.links.leaving
    cdef Py_ssize_t i = first_link(links, start), count = links.count
    while link_is_at(links, i, start):
        if same_cell(links.items[i].end, end) and (cost == ANY_COST or cost == links.items[i].cost):
            terrain.links.remove(start, end, links.items[i].cost)
            if cost != ANY_COST:
                break
        else:
            i += 1
    return links.count < count


cdef bint has_link(Terrain terrain, Cell start, Cell end) noexcept:
    cdef const LinkList* links = &terrain.links.leaving
    cdef Py_ssize_t i = first_link(links, start)
    while link_is_at(links, i, start) and not same_cell(links.items[i].end, end):
        i += 1
    return link_is_at(links, i, start)


cdef void mark_link_ends(Terrain terrain, Cell start, Cell end) noexcept:
    cdef bint is_end
    cdef Cell cell
    for i in range(2):
        cell = end if i else start
        is_end = terrain.links.touch(cell) or on_seam(terrain, cell)
        put_marks(terrain, at(terrain, cell.x, cell.y), LINK_END, LINK_END * is_end)
        terrain.update(box_of(cell))


@cython.final
cdef class Editor:
    """The part of a grid that writes to its storage."""

    def __cinit__(self, Storage storage not None):
        self.storage = storage

    cdef int set_cost(self, object cell, object cost) except -1:
        cdef Cell place
        read_cell(self.storage, cell, "cell", &place)
        cdef double value = read_cost(cost)
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        end_edit(self.storage, box_of(place), put_cost(terrain, at(terrain, place.x, place.y), value))
        return 0

    cdef int set_marks(self, object cell, uint8_t which, uint8_t marks) except -1:
        cdef Cell place
        read_cell(self.storage, cell, "cell", &place)
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        end_edit(self.storage, box_of(place), put_marks(terrain, at(terrain, place.x, place.y), which, marks))
        return 0

    cdef int fill(self, object cell_rect, object cost) except -1:
        x0, y0, x1, y1 = as_bounds(cell_rect, "cell_rect")
        if any([edge != int(edge) for edge in (x0, y0, x1, y1)]):
            raise InvalidValueError(f"cell_rect is in cells, which are whole numbers, not {cell_rect!r}.")
        cdef Box box = window(self.storage, int(x0), int(y0), int(x1 - x0), int(y1 - y0))
        cdef double value = read_cost(cost)
        cdef bint changed = False
        cdef Py_ssize_t index
        cdef int y
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        for y in range(box.y0, box.y1 + 1):
            for index in range(at(terrain, box.x0, y), at(terrain, box.x1 + 1, y)):
                changed |= put_cost(terrain, index, value)
        end_edit(self.storage, box, changed)
        return 0

    def paste(self, costs, place, axes):
        cdef Cell corner
        read_cell(self.storage, place, "at", &corner)
        cdef const double[:, ::1] values = read_costs(costs, axes)
        cdef Box box = window(self.storage, corner.x, corner.y, values.shape[1], values.shape[0])
        cdef bint changed = False
        cdef Py_ssize_t x, y, first
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        for y in range(values.shape[0]):
            first = at(terrain, box.x0, box.y0 + y)
            for x in range(values.shape[1]):
                changed |= put_cost(terrain, first + x, values[y, x])
        end_edit(self.storage, box, changed)

    cdef int clear(self) except -1:
        cdef bint changed = False
        cdef Py_ssize_t index
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        for index in range(terrain.costs.shape[0]):
            changed |= put_marks(terrain, index, BLOCKED | COVERED | COVERED_OPAQUE, 0)
        if self.has_covers:
            memset(&self.covers[0, 0], 0, 2 * self.covers.shape[1] * sizeof(uint16_t))
        end_edit(self.storage, whole(terrain), changed)
        return 0

    cdef int set_closed_sides(self, object cell, uint8_t closed) except -1:
        cdef Cell place
        read_cell(self.storage, cell, "cell", &place)
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        end_edit(self.storage, box_of(place), put_closed(terrain, at(terrain, place.x, place.y), closed))
        return 0

    @property
    def frame(self):
        """The grid's `(width, height)`, cell size and origin, which `rasterize` needs."""
        cdef Storage storage = self.storage
        cdef Terrain terrain = terrain_of(storage)
        origin = storage.frame.origin.x, storage.frame.origin.y
        return (terrain.width, terrain.height), storage.frame.cell_size, origin

    def paint(
        self, int x, int y, const double[:, :] costs, const uint8_t[:, :] closed, const uint8_t[:, :] opaque,
        const uint8_t[:, :] chosen,
    ):
        """Give the chosen cells of a window checked costs (0 for a wall), closed sides and opacity."""
        cdef Box box = window(self.storage, x, y, costs.shape[1], costs.shape[0])
        cdef bint changed = False
        cdef Py_ssize_t index
        cdef uint8_t sight
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        for y in range(costs.shape[0]):
            for x in range(costs.shape[1]):
                if chosen[y, x]:
                    index = at(terrain, box.x0 + x, box.y0 + y)
                    sight = 0 if opaque[y, x] == (costs[y, x] == 0) else FORCE_OPAQUE if opaque[y, x] else FORCE_CLEAR
                    changed |= put_cost(terrain, index, costs[y, x]) | put_closed(terrain, index, closed[y, x])
                    changed |= put_marks(terrain, index, FORCE_OPAQUE | FORCE_CLEAR, sight)
        end_edit(self.storage, box, changed)

    def add_link(self, start, end, double cost, bint two_way):
        """Returns its ends as cells."""
        cdef Cell a, b
        read_cell(self.storage, start, "start", &a)
        read_cell(self.storage, end, "end", &b)
        self.storage.begin_edit()
        try:
            self.storage.terrain.links.add(a, b, cost)
            if two_way:
                self.storage.terrain.links.add(b, a, cost)
            mark_link_ends(self.storage.terrain, a, b)
        finally:
            unlock_write(&self.storage.lock)
        return (a.x, a.y), (b.x, b.y)

    def remove_link(self, start, end, double cost=ANY_COST, bint two_way=True):
        """Remove one link of a cost, or by default all. Returns the ends as cells, and whether a link is left."""
        cdef Cell a, b
        read_cell(self.storage, start, "start", &a)
        read_cell(self.storage, end, "end", &b)
        self.storage.begin_edit()
        cdef Terrain terrain = self.storage.terrain
        unstitch(terrain, a), unstitch(terrain, b)
        if remove_links(terrain, a, b, cost) | (two_way and remove_links(terrain, b, a, cost)):
            mark_link_ends(terrain, a, b)
        cdef bint left = has_link(terrain, a, b) or has_link(terrain, b, a)
        stitch(terrain, box_of(a)), stitch(terrain, box_of(b))
        unlock_write(&self.storage.lock)
        return (a.x, a.y), (b.x, b.y), left

    def cover(self, list added, list removed, bint opaque):
        """Add and remove obstacles in one edit. Each is `(x, y, mask)`, and lies in the grid."""
        cdef list changes = [Cover(self.storage, *each, opaque, 1) for each in added]
        changes += [Cover(self.storage, *each, opaque, -1) for each in removed]
        cdef Cover change, earlier
        cdef Py_ssize_t done = 0
        self.storage.begin_edit()
        try:
            if not self.has_covers:
                self.covers = np.zeros((2, self.storage.terrain.costs.shape[0]), np.uint16)
                self.has_covers = True
            for change in changes:
                if not change.fits(self):
                    for earlier in changes[:done]:
                        earlier.count(self, -earlier.step)
                    raise InvalidValueError(f"At most {MOST_COVERS} obstacles may cover one cell.")
                change.count(self, change.step)
                done += 1
            for change in changes:
                change.mark(self)
        finally:
            unlock_write(&self.storage.lock)


cdef class Cover:
    """One obstacle's cells, on their way onto or off a grid."""

    cdef Box box
    cdef const uint8_t[:, :] mask
    cdef int layers, step

    def __cinit__(self, Storage storage, x, y, mask, bint opaque, int step):
        self.mask = mask.view(np.uint8)
        self.box = window(storage, x, y, self.mask.shape[1], self.mask.shape[0])
        self.layers, self.step = 1 + opaque, step

    cdef bint fits(self, Editor editor) noexcept:
        cdef int x, y
        cdef const uint16_t* row
        for y in range(self.mask.shape[0] if self.step > 0 else 0):
            row = &editor.covers[0, at(editor.storage.terrain, self.box.x0, self.box.y0 + y)]
            for x in range(self.mask.shape[1]):
                if self.mask[y, x] and row[x] == MOST_COVERS:
                    return False
        return True

    cdef void count(self, Editor editor, int step) noexcept:
        cdef int x, y, layer
        cdef uint16_t* row
        for layer in range(self.layers):
            for y in range(self.mask.shape[0]):
                row = &editor.covers[layer, at(editor.storage.terrain, self.box.x0, self.box.y0 + y)]
                for x in range(self.mask.shape[1]):
                    row[x] = max(row[x] + step * self.mask[y, x], 0)

    cdef void mark(self, Editor editor) noexcept:
        cdef Terrain terrain = editor.storage.terrain
        cdef bint changed = False
        cdef Py_ssize_t index
        cdef int y
        for y in range(self.box.y0, self.box.y1 + 1):
            for index in range(at(terrain, self.box.x0, y), at(terrain, self.box.x1 + 1, y)):
                changed |= put_marks(
                    terrain, index, COVERED | COVERED_OPAQUE,
                    COVERED * (editor.covers[0, index] > 0) | COVERED_OPAQUE * (editor.covers[1, index] > 0),
                )
        if changed:
            terrain.update(self.box)
            stitch(terrain, self.box)
