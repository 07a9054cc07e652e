"""A mesh's own links, obstacles and areas, and where it has lately changed."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._read cimport Point
from pathfind.grid.storage._frame cimport Frame
from pathfind.mesh.storage._links cimport links_of
from pathfind.mesh.storage._surface cimport box_around, box_union, empty_box, overlap

from threading import RLock

from pathfind.geometry.shapes import box_of, corners_of


cdef enum:
    LOGGED = 256  # edits; whoever has missed more takes everything to have changed

cdef double GRID_STEP = 1e-9  # cells


@cython.final
cdef class Edits:
    def __cinit__(self):
        self.lock, self.log, self.obstacle_log, self.latest_links = RLock(), [], [], {}
        self.links, self.obstacles, self.areas = {}, {}, {}

    cdef int64_t version(self) except -1:
        return self.count + (0 if self.reader is None else self.reader.version())

    cdef bint changed_since(self, int64_t version, Box box) noexcept:
        cdef int64_t count = self.count  # as it was at that version
        cdef list log = self.log
        for after, x0, y0, x1, y1 in reversed(log):
            if after <= version:
                break
            if overlap(Box(x0, y0, x1, y1), box):
                return True
            count -= 1
        else:
            if count:
                return True
        return self.reader is not None and self.reader.changed_since(version - count, box)

    cdef ConvexParts parts_of(self, object shape, double cost):
        corners = corners_of(shape)
        if self.reader is None:
            return ConvexParts(shape, cost, corners, self.window, self.step)
        cdef Frame frame = self.reader.storage.frame
        cdef double side = max(self.reader.storage.columns, self.reader.storage.rows)
        corners = [((x - frame.origin.x) / frame.cell_size, (y - frame.origin.y) / frame.cell_size) for x, y in corners]
        return ConvexParts(shape, cost, corners, (-side, -side, 2 * side, 2 * side), GRID_STEP)

    cdef int note(self, Box box) except -1:
        with self.lock:
            self.log.append((self.version() + 1, box.x0, box.y0, box.x1, box.y1))
            if len(self.log) > 2 * LOGGED:
                self.log = self.log[LOGGED:]
            self.count += 1
        return 0

    cdef Links all_links(self):
        """The mesh's own and its grid's, or None if there are none."""
        sources = list(self.links), None if self.reader is None else self.reader.links_version()
        known, links = self.latest_links.get(None, (None, None))
        if known != sources:
            rows = [] if self.reader is None else self.reader.links()
            for start, end, crossing, two_way in self.links.copy().values():
                rows += [(start, end, crossing), (end, start, crossing)][:1 + two_way]
            links = links_of(rows) if rows else None
            self.latest_links[None] = sources, links
        return links

    def new_serial(self):
        with self.lock:
            self.next_serial += 1
            return self.next_serial

    def set_link(self, serial, link):
        """A link is its start, end, crossing and whether it is two-way. None removes it."""
        with self.lock:
            if link is not None:
                self.links[serial] = link
            elif (link := self.links.pop(serial, None)) is None:
                return
            self.note(box_around(Point(link[0][0], link[0][1]), Point(link[1][0], link[1][1])))

    def set_shape(self, serial, shape, double cost):
        """An infinite cost makes it an obstacle. A shape of None removes it."""
        cdef dict table = self.obstacles if cost == INFINITY else self.areas
        cdef ConvexParts new = None if shape is None else self.parts_of(shape, cost), old, parts
        with self.lock:
            old = table.get(serial)
            if new == old:
                return
            if new is None:
                del table[serial]
            else:
                table[serial] = new
            self.most_obstacles = max(self.most_obstacles, len(self.obstacles))
            self.note(box_union(box_in_world(old), box_in_world(new)))
            for parts in (old, new) if cost == INFINITY else ():
                if parts is not None:
                    self.obstacle_log.append((self.count, parts.box.x0, parts.box.y0, parts.box.x1, parts.box.y1))
            if len(self.obstacle_log) > 2 * LOGGED:
                self.obstacle_log = self.obstacle_log[LOGGED:]


cdef Box box_in_world(ConvexParts parts) except *:
    if parts is None:
        return empty_box()
    x0, y0, x1, y1 = box_of(parts.shape)
    return Box(x0, y0, x1, y1)
