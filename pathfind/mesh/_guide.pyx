"""Uses hubs on a surface that may have been edited since they were built.

The old shortest path is still the shortest if no new wall is in its way, and if going to a place that was
opened and on from such a place cannot be shorter. Otherwise the caller searches as if unprepared.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from pathfind.core._bits cimport highest_bit, lowest_bit
from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport distance
from pathfind.mesh._hubs cimport Entry, add_gates, hub_path, lower_costs, meet
from pathfind.mesh._landmarks cimport landmark_path
from pathfind.mesh._lattice cimport row_of
from pathfind.mesh._locate cimport Spot, in_sight, nearest_in_polygon, next_near, walk_straight
from pathfind.mesh._scratch cimport End, anywhere, are_connected, place_end
from pathfind.mesh._surface cimport NONE, TILE, Box, box_union, zeroed


cdef enum:
    BLOCK = 4  # opened cells are taken together in squares of this side
    MOST_OPENINGS = 96  # with more, the bound costs more than it saves


@cython.final
cdef class Guide:
    def __dealloc__(self):
        release(self.openings)
        release(self.to_opening)


cdef Guide guide_for(Hubs hubs, Cells prepared, Cells cells, double radius):
    """None if too much has been opened. The cells are None for a surface that cannot change."""
    cdef Guide guide = Guide.__new__(Guide)
    guide.hubs = hubs
    if cells is not prepared and not find_openings(guide, prepared, cells, radius):
        return None
    if guide.opening_count and hubs.labels != NULL:
        measure_openings(guide)
    return guide


cdef bint find_openings(Guide guide, Cells prepared, Cells cells, double radius) except -1:
    cdef Py_ssize_t band, top, column, rows, y, left, x
    cdef uint64_t opened[BLOCK]
    cdef uint64_t any_row, block
    cdef Box box
    for band in range((cells.height + BLOCK - 1) // BLOCK):
        top = band * BLOCK
        if cells.words[top // TILE] == prepared.words[top // TILE]:
            continue
        rows = min(<Py_ssize_t>BLOCK, cells.height - top)
        for column in range(cells.stride):
            any_row, x = 0, column * TILE
            for y in range(rows):
                opened[y] = row_of(cells, top + y)[column] & ~row_of(prepared, top + y)[column]
                any_row |= opened[y]
            while any_row:
                left = lowest_bit(any_row)
                block = ((<uint64_t>1 << BLOCK) - 1) << left
                box = Box(x + left, INFINITY, x + highest_bit(any_row & block) + 1, -INFINITY)
                for y in range(rows):
                    if opened[y] & any_row & block:
                        box = box_union(box, Box(box.x0, top + y, box.x1, top + y + 1))
                any_row &= ~block
                add_openings(guide, Box(box.x0 - radius, box.y0 - radius, box.x1 + radius, box.y1 + radius))
                if guide.opening_count > MOST_OPENINGS:
                    return False
    return True


cdef int add_openings(Guide guide, Box box) except -1:
    """A polygon's nearest point to the box's middle is within half a diagonal of all that they share."""
    cdef const Surface* surface = &guide.hubs.shape.surface
    cdef Point middle = Point((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2), at
    cdef double reach = distance(middle, Point(box.x0, box.y0)) + surface.slack
    cdef int32_t polygon = next_near(surface, middle, reach, NONE)
    while polygon != NONE:
        at = nearest_in_polygon(surface, polygon, middle)
        if distance(at, middle) <= reach:
            reserve(&guide.openings, &guide.opening_capacity, guide.opening_count + 1, sizeof(Opening))
            guide.openings[guide.opening_count] = Opening(at, reach, polygon)
            guide.opening_count += 1
        polygon = next_near(surface, middle, reach, polygon)
    return 0


cdef int measure_openings(Guide guide) except -1:
    cdef Scratch scratch = Scratch.__new__(Scratch)
    cdef Py_ssize_t i
    guide.to_opening = <double*>zeroed(guide.hubs.count, sizeof(double))
    for i in range(guide.hubs.count):
        guide.to_opening[i] = INFINITY
    for i in range(guide.opening_count):
        place_end(&guide.hubs.shape.surface, &scratch.start, guide.openings[i].at, guide.openings[i].polygon)
        scratch.gate_count = 0
        add_gates(guide.hubs, scratch, &scratch.start, &scratch.goal)
        lower_costs(guide.hubs, scratch, scratch.gate_count, -guide.openings[i].reach, guide.to_opening)
    return 0


cdef double straight_to_opening(Guide guide, Point point) noexcept nogil:
    cdef double least = INFINITY
    cdef Py_ssize_t i
    for i in range(guide.opening_count):
        least = min(least, distance(point, guide.openings[i].at) - guide.openings[i].reach)
    return least


cdef double way_to_opening(Guide guide, Scratch scratch, const End* end) except? -1 nogil:
    """No path on the prepared surface gets from an end to an opening in less than this."""
    cdef End goal = anywhere()
    cdef Entry best
    cdef Py_ssize_t i
    cdef double straight
    scratch.gate_count = 0
    add_gates(guide.hubs, scratch, end, &goal)
    cdef double least = meet(guide.hubs, scratch, 0, scratch.gate_count, guide.to_opening, &best)
    for i in range(guide.opening_count):
        straight = distance(end.at, guide.openings[i].at) - guide.openings[i].reach
        if straight < least and in_sight(
            &guide.hubs.shape.surface, Spot(end.at, end.polygons[0]), guide.openings[i].at
        ):
            least = straight
    return least


cdef bint is_still_clear(const Surface* surface, Scratch scratch) noexcept nogil:
    cdef Spot spot = Spot(scratch.start.at, scratch.start.polygons[0])
    cdef Py_ssize_t i
    for i in range(1, scratch.path.count):
        if not walk_straight(surface, &spot, scratch.path.items[i]):
            return False
    return True


cdef inline double prepared_path(
    Hubs hubs, Scratch scratch, const End* start, const End* goal, double most
) except -1 nogil:
    if hubs.labels == NULL:
        return landmark_path(hubs, scratch, start, goal, most)
    return hub_path(hubs, scratch, start, goal)


cdef bint beats_openings(Guide guide, Scratch scratch, double length) except -1 nogil:
    """After a search over labels: whether no way by an opening can be shorter than its path."""
    # The gates in hand are only some of all, so they are a quick way to a no.
    cdef Entry best
    cdef double from_start = meet(guide.hubs, scratch, 0, scratch.start_gates, guide.to_opening, &best)
    cdef double from_goal = meet(
        guide.hubs, scratch, scratch.start_gates, scratch.gate_count, guide.to_opening, &best
    )
    if from_start + from_goal < length:
        return False
    from_start = way_to_opening(guide, scratch, &scratch.old_start)
    if from_start + from_goal < length:
        return False
    return from_start + way_to_opening(guide, scratch, &scratch.old_goal) >= length


cdef bint guided_path(Guide guide, const Surface* surface, Scratch scratch) except -1 nogil:
    """Write the shortest way between the scratch's ends, which do not see each other. False if unsure."""
    cdef const Surface* old = &guide.hubs.shape.surface
    if old == surface:
        return prepared_path(guide.hubs, scratch, &scratch.start, &scratch.goal, INFINITY) < INFINITY
    cdef End* start = &scratch.old_start
    cdef End* goal = &scratch.old_goal
    place_end(old, start, scratch.start.at, NONE)
    place_end(old, goal, scratch.goal.at, NONE)
    if not are_connected(old, start, goal) or in_sight(old, Spot(start.at, start.polygons[0]), goal.at):
        return False
    cdef double by_opening = straight_to_opening(guide, start.at) + straight_to_opening(guide, goal.at)
    cdef double length = prepared_path(guide.hubs, scratch, start, goal, max(by_opening, 0.0))
    if length == INFINITY or (by_opening < length and not beats_openings(guide, scratch, length)):
        return False
    return is_still_clear(surface, scratch)
