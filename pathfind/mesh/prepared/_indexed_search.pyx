"""Searches with a corner index, on a surface that may have been edited since the index was built.

The old shortest path is still the shortest if no new wall is in its way, and if going to a place that was
opened and on from such a place cannot be shorter. Otherwise the caller searches as if unprepared.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from pathfind.core._bits cimport highest_bit, lowest_bit
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport distance
from pathfind.mesh.prepared._hub_labels cimport Entry, add_access_nodes, hub_path, lower_costs, meet
from pathfind.mesh.prepared._landmarks cimport landmark_path
from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._lattice cimport row_of
from pathfind.mesh.storage._locate cimport Location, in_sight, nearest_in_polygon, next_near, walk_straight
from pathfind.mesh.search._scratch cimport Endpoint, anywhere, are_connected, place_endpoint
from pathfind.mesh.storage._surface cimport NONE, TILE, box_union, grown_by


cdef enum:
    BLOCK = 4  # opened cells are taken together in squares of this side
    MOST_OPENINGS = 96  # with more, the bound costs more than it saves


@cython.final
cdef class IndexedSearch:
    def __dealloc__(self):
        release(self.openings)
        release(self.to_opening)


cdef IndexedSearch indexed_search_for(CornerIndex index, OpenCells old_cells, OpenCells cells, Point half):
    """None if too much has been opened."""
    cdef IndexedSearch indexed = IndexedSearch.__new__(IndexedSearch)
    indexed.index = index
    if cells is not old_cells and not find_openings(indexed, old_cells, cells, half):
        return None
    return measured(indexed)


cdef IndexedSearch indexed_search_past(CornerIndex index, list removed, Point reach):
    """The same for polygons from which some obstacles were removed, and a body that reaches so far."""
    cdef IndexedSearch indexed = IndexedSearch.__new__(IndexedSearch)
    cdef ConvexParts obstacle
    indexed.index = index
    for obstacle in removed:
        add_openings(indexed, grown_by(obstacle.box, reach))
        if indexed.opening_count > MOST_OPENINGS:
            return None
    return measured(indexed)


cdef IndexedSearch measured(IndexedSearch indexed):
    if indexed.opening_count and indexed.index.entries != NULL:
        measure_openings(indexed)
    return indexed


cdef bint find_openings(IndexedSearch indexed, OpenCells old_cells, OpenCells cells, Point half) except -1:
    cdef Py_ssize_t band, top, column, rows, y, left, x
    cdef uint64_t opened[BLOCK]
    cdef uint64_t any_row, block
    cdef Box box
    for band in range((cells.height + BLOCK - 1) // BLOCK):
        top = band * BLOCK
        if cells.words[top // TILE] == old_cells.words[top // TILE]:
            continue
        rows = min(<Py_ssize_t>BLOCK, cells.height - top)
        for column in range(cells.stride):
            any_row, x = 0, column * TILE
            for y in range(rows):
                opened[y] = row_of(cells, top + y)[column] & ~row_of(old_cells, top + y)[column]
                any_row |= opened[y]
            while any_row:
                left = lowest_bit(any_row)
                block = ((<uint64_t>1 << BLOCK) - 1) << left
                box = Box(x + left, INFINITY, x + highest_bit(any_row & block) + 1, -INFINITY)
                for y in range(rows):
                    if opened[y] & any_row & block:
                        box = box_union(box, Box(box.x0, top + y, box.x1, top + y + 1))
                any_row &= ~block
                add_openings(indexed, grown_by(box, half))
                if indexed.opening_count > MOST_OPENINGS:
                    return False
    return True


cdef int add_openings(IndexedSearch indexed, Box box) except -1:
    """A polygon's nearest point to the box's middle is within half a diagonal of all that they share."""
    cdef const Surface* surface = &indexed.index.owner.surface
    cdef Point middle = Point((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2), at
    cdef double reach = distance(middle, Point(box.x0, box.y0)) + surface.epsilon
    cdef int32_t polygon = next_near(surface, middle, reach, NONE)
    while polygon != NONE:
        at = nearest_in_polygon(surface, polygon, middle)
        if distance(at, middle) <= reach:
            reserve(&indexed.openings, &indexed.opening_capacity, indexed.opening_count + 1, sizeof(Opening))
            indexed.openings[indexed.opening_count] = Opening(at, reach, polygon)
            indexed.opening_count += 1
        polygon = next_near(surface, middle, reach, polygon)
    return 0


cdef int measure_openings(IndexedSearch indexed) except -1:
    cdef const Surface* surface = &indexed.index.owner.surface
    cdef Scratch scratch = Scratch.__new__(Scratch)
    cdef Py_ssize_t i
    indexed.to_opening = <double*>zeroed(indexed.index.count, sizeof(double))
    for i in range(indexed.index.count):
        indexed.to_opening[i] = INFINITY
    for i in range(indexed.opening_count):
        place_endpoint(surface, &scratch.start, indexed.openings[i].at, indexed.openings[i].polygon)
        scratch.access_count = 0
        add_access_nodes(indexed.index, scratch, &scratch.start, &scratch.goal, NULL)
        lower_costs(indexed.index, scratch, scratch.access_count, -indexed.openings[i].reach, indexed.to_opening)
    return 0


cdef double straight_to_opening(IndexedSearch indexed, Point point) noexcept nogil:
    cdef double least = INFINITY
    cdef Py_ssize_t i
    for i in range(indexed.opening_count):
        least = min(least, distance(point, indexed.openings[i].at) - indexed.openings[i].reach)
    return least


cdef double way_to_opening(IndexedSearch indexed, Scratch scratch, const Endpoint* end) except? -1 nogil:
    """No path on the prepared surface gets from an end to an opening in less than this."""
    cdef Endpoint goal = anywhere()
    cdef Entry best
    cdef Py_ssize_t i
    cdef double straight
    scratch.access_count = 0
    add_access_nodes(indexed.index, scratch, end, &goal, NULL)
    cdef double least = meet(indexed.index, scratch, 0, scratch.access_count, indexed.to_opening, &best)
    for i in range(indexed.opening_count):
        straight = distance(end.at, indexed.openings[i].at) - indexed.openings[i].reach
        if straight < least and in_sight(
            &indexed.index.owner.surface, Location(end.at, end.polygons[0]), indexed.openings[i].at
        ):
            least = straight
    return least


cdef bint is_still_clear(const Surface* surface, Scratch scratch) noexcept nogil:
    cdef Location location = Location(scratch.start.at, scratch.start.polygons[0])
    cdef Py_ssize_t i
    for i in range(1, scratch.path.count):
        if not walk_straight(surface, &location, scratch.path.items[i]):
            return False
    return True


cdef inline double query_index(
    CornerIndex index, Scratch scratch, const Endpoint* start, const Endpoint* goal, double most
) except -1 nogil:
    if index.entries == NULL:
        return landmark_path(index, scratch, start, goal, most)
    return hub_path(index, scratch, start, goal)


cdef bint beats_openings(IndexedSearch indexed, Scratch scratch, double length) except -1 nogil:
    """After a search over labels: whether no way by an opening can be shorter than its path."""
    # The search's own access nodes are only some of all, so they can refute this quickly but not prove it.
    cdef Entry best
    cdef double from_first = meet(indexed.index, scratch, 0, scratch.goal_access, indexed.to_opening, &best)
    cdef double from_second = meet(
        indexed.index, scratch, scratch.goal_access, scratch.access_count, indexed.to_opening, &best
    )
    if from_first + from_second < length:
        return False
    cdef double from_start = way_to_opening(indexed, scratch, &scratch.other_start)
    if from_start + max(from_first, from_second) < length:
        return False
    return from_start + way_to_opening(indexed, scratch, &scratch.other_goal) >= length


cdef bint indexed_path(IndexedSearch indexed, const Surface* surface, Scratch scratch) except -1 nogil:
    """Write the shortest way between the scratch's ends, which do not see each other. False if unsure."""
    cdef const Surface* old = &indexed.index.owner.surface
    if old == surface:
        return query_index(indexed.index, scratch, &scratch.start, &scratch.goal, INFINITY) < INFINITY
    cdef Endpoint* start = &scratch.other_start
    cdef Endpoint* goal = &scratch.other_goal
    place_endpoint(old, start, scratch.start.at, NONE)
    place_endpoint(old, goal, scratch.goal.at, NONE)
    if not are_connected(old, start, goal) or in_sight(old, Location(start.at, start.polygons[0]), goal.at):
        return False
    cdef double by_opening = straight_to_opening(indexed, start.at) + straight_to_opening(indexed, goal.at)
    cdef double length = query_index(indexed.index, scratch, start, goal, max(by_opening, 0.0))
    if length == INFINITY or (by_opening < length and not beats_openings(indexed, scratch, length)):
        return False
    return is_still_clear(surface, scratch)
