"""Finds the walls near a move, the first that a body meets, and the nearest place where a body fits."""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport UINT32_MAX

from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport along, cross, distance, dot, minus, norm, turned, unit
from pathfind.mesh.storage._grown_wall cimport Face, grow_wall, height_over, reach_of, wall_at
from pathfind.mesh.storage._locate cimport in_sight
from pathfind.mesh.storage._surface cimport NONE, Edge, end_of, nearest_on_segment, origin_of


cdef enum:
    MOST_CORNERS = 40


cdef struct Band:
    # All that a box covers on its way along a segment.
    Point middle, half_way, reach


cdef struct Region:
    # A convex polygon, anticlockwise, measured from the goal.
    int count
    Point corners[MOST_CORNERS]


cdef struct Fitting:
    const Surface* surface
    const int32_t* edges  # the walls
    const GrownWall* grown  # the same, measured from the goal
    Py_ssize_t count
    Location goal
    Point towards, best
    double gap  # to the best place, or the most that is allowed
    bint found


cdef inline bint touches(const Band* band, Point a, Point b) noexcept nogil:
    """Whether a segment meets a band: no side of either parts them."""
    cdef Point half = Point((b.x - a.x) / 2, (b.y - a.y) / 2), way = band.half_way, reach = band.reach
    cdef Point apart = Point(a.x - band.middle.x + half.x, a.y - band.middle.y + half.y)
    cdef double slant = fabs(cross(way, half))
    return (
        (fabs(cross(way, apart)) <= slant + reach.x * fabs(way.y) + reach.y * fabs(way.x))
        & (fabs(cross(half, apart)) <= slant + reach.x * fabs(half.y) + reach.y * fabs(half.x))
        & (fabs(apart.x) <= fabs(half.x) + fabs(way.x) + reach.x)
        & (fabs(apart.y) <= fabs(half.y) + fabs(way.y) + reach.y)
    )


cdef inline void meet(const GrownWall* grown, Point start, Point way, Contact* first) noexcept nogil:
    """Note where a move enters a grown wall, if that is sooner than `first`."""
    cdef Contact entry = Contact(-INFINITY, Point(0, 0), 0)
    cdef double leaves = min(first.share, 1.0), height, climb
    cdef int i
    for i in range(grown.count):
        height, climb = height_over(grown, i, start), dot(grown.faces[i].normal, way)
        if height >= 0:
            if height + climb >= 0:
                return
            if height / -climb > entry.share:
                entry = Contact(height / -climb, grown.faces[i].normal, height)
        elif height + climb > 0:
            leaves = min(leaves, -height / climb)
    if entry.share < leaves:
        first[0] = entry


@cython.final
cdef class NearWalls:
    def __dealloc__(self):
        release(self.edges)
        release(self.pending)
        release(self.stamps)
        release(self.grown)

    cdef int find(self, const Surface* surface, Location start, Point end, Point reach) except -1 nogil:
        """Flood the polygons that a box of half-size `reach` meets on its way, and list their walls that it meets."""
        cdef Point half_way = Point((end.x - start.at.x) / 2, (end.y - start.at.y) / 2)
        cdef Band band = Band(
            along(start.at, half_way, 1), half_way, Point(reach.x + surface.epsilon, reach.y + surface.epsilon)
        )
        cdef Py_ssize_t waiting = 1
        cdef int32_t first, index, polygon
        cdef const Edge* edge
        if surface.polygon_count > self.stamp_count or self.stamp == UINT32_MAX:
            release(self.stamps)
            self.stamps, self.stamp_count, self.stamp = NULL, 0, 0
            self.stamps = <uint32_t*>zeroed(2 * surface.polygon_count, sizeof(uint32_t))
            self.stamp_count = 2 * surface.polygon_count
        reserve(&self.pending, &self.pending_capacity, 1, sizeof(int32_t))
        self.stamp += 1
        self.count, self.pending[0], self.stamps[start.polygon] = 0, start.polygon, self.stamp
        while waiting:
            waiting -= 1
            first = surface.polygons[self.pending[waiting]].first
            for index in range(first, first + surface.polygons[self.pending[waiting]].count):
                edge = &surface.edges[index]
                if not touches(&band, origin_of(edge), end_of(surface, edge)):
                    continue
                polygon = surface.edges[edge.twin].polygon if edge.twin >= 0 else NONE
                if polygon == NONE:
                    reserve(&self.edges, &self.capacity, self.count + 1, sizeof(int32_t))
                    self.edges[self.count] = index
                    self.count += 1
                elif self.stamps[polygon] != self.stamp:
                    reserve(&self.pending, &self.pending_capacity, waiting + 1, sizeof(int32_t))
                    self.pending[waiting], self.stamps[polygon] = polygon, self.stamp
                    waiting += 1
        return 0

    cdef int sweep(
        self, const Surface* surface, Location start, Point end, Footprint body, Contact* first
    ) except -1 nogil:
        """The first contact of a body that has a size, on its way from a place on the surface."""
        cdef GrownWall grown
        cdef int32_t edge
        first.share = INFINITY
        self.find(surface, start, end, reach_of(body))
        for edge in self.edges[:self.count]:
            grow_wall(wall_at(surface, edge), body, &grown)
            meet(&grown, start.at, minus(end, start.at), first)
        return 0

    cdef bint nearest_fit(
        self, const Surface* surface, Location goal, Footprint body, double most, Point towards, Point* found
    ) except -1 nogil:
        """The nearest place within `most` where a body fits and sees the goal. Of equals, that nearest `towards`."""
        cdef Point reach = reach_of(body)
        cdef Region square
        cdef Py_ssize_t i
        self.find(surface, goal, goal.at, Point(reach.x + most, reach.y + most))
        reserve(&self.grown, &self.grown_capacity, self.count, sizeof(GrownWall))
        for i in range(self.count):
            grow_wall(wall_at(surface, self.edges[i]), body, &self.grown[i])
            self.grown[i].origin = minus(self.grown[i].origin, goal.at)
        cdef Fitting fitting = Fitting(
            surface, self.edges, self.grown, self.count, goal, minus(towards, goal.at), Point(0, 0), most, False
        )
        square.count, most = 4, 2 * most
        square.corners[0], square.corners[1] = Point(-most, -most), Point(most, -most)
        square.corners[2], square.corners[3] = Point(most, most), Point(-most, most)
        search_region(&fitting, &square, Point(0, 0), 2 * self.count)
        found[0] = along(goal.at, fitting.best, 1)
        return fitting.found


cdef void split(Region* region, const GrownWall* grown, int face, Region* outside) noexcept nogil:
    """Move the part of a region that is outside a face to `outside`."""
    cdef Region inside
    cdef Region* part
    cdef Point last = region.corners[region.count - 1], corner
    cdef double last_height = height_over(grown, face, last), height
    inside.count = outside.count = 0
    for corner in region.corners[:region.count]:
        height = height_over(grown, face, corner)
        if (height >= 0) != (last_height >= 0):
            last = along(last, minus(corner, last), last_height / (last_height - height))
            add_corner(&inside, last)
            add_corner(outside, last)
        part = outside if height >= 0 else &inside
        add_corner(part, corner)
        last, last_height = corner, height
    region[0] = inside


cdef inline void add_corner(Region* region, Point corner) noexcept nogil:
    if region.count < MOST_CORNERS:
        region.corners[region.count] = corner
        region.count += 1


cdef Point nearest_on_border(Region* region) noexcept nogil:
    cdef Point last = region.corners[region.count - 1], best = last, corner, near
    for corner in region.corners[:region.count]:
        near, last = nearest_on_segment(last, corner, Point(0, 0)), corner
        if dot(near, near) < dot(best, best):
            best = near
    return best


cdef inline int nearest_face(const GrownWall* grown, Point point) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, grown.count):
        if height_over(grown, i, point) > height_over(grown, best, point):
            best = i
    return best


cdef bint find_shadow(const Fitting* fitting, Point point, GrownWall* shadow) noexcept nogil:
    """Find a wall that hides a point from the goal, and all that it hides."""
    cdef double epsilon = fitting.surface.epsilon
    cdef Point begin, end
    cdef int32_t edge
    shadow.origin, shadow.count = Point(0, 0), 3
    for edge in fitting.edges[:fitting.count]:
        begin = minus(origin_of(&fitting.surface.edges[edge]), fitting.goal.at)
        end = minus(end_of(fitting.surface, &fitting.surface.edges[edge]), fitting.goal.at)
        if min(norm(begin), norm(end)) > epsilon and cross(begin, end) >= -epsilon * distance(begin, end):
            shadow.faces[0].normal = turned(unit(minus(end, begin)))
            shadow.faces[0].offset = dot(shadow.faces[0].normal, begin)
            shadow.faces[1], shadow.faces[2] = Face(unit(Point(begin.y, -begin.x)), 0), Face(turned(unit(end)), 0)
            if height_over(shadow, nearest_face(shadow, point), point) < -epsilon:
                return True
    return False


cdef void search_region(Fitting* fitting, Region* region, Point nearest, Py_ssize_t depth) noexcept nogil:
    """Branch and bound: if a wall or its shadow covers a region's nearest point, search outside each face of that."""
    cdef double epsilon = fitting.surface.epsilon, deepest = -epsilon, height
    cdef const GrownWall* cover = NULL
    cdef GrownWall shadow
    cdef Region outside
    cdef Py_ssize_t i
    cdef int first = 0, face
    if norm(nearest) > fitting.gap + 4 * epsilon or depth < 0:
        return
    for i in range(fitting.count):
        face = nearest_face(&fitting.grown[i], nearest)
        height = height_over(&fitting.grown[i], face, nearest)
        if height < deepest:
            cover, first, deepest = &fitting.grown[i], face, height
    if cover == NULL and in_sight(fitting.surface, fitting.goal, along(fitting.goal.at, nearest, 1)):
        if not fitting.found or norm(nearest) < fitting.gap - 4 * epsilon or (
            distance(nearest, fitting.towards) < distance(fitting.best, fitting.towards)
        ):
            fitting.best, fitting.gap, fitting.found = nearest, norm(nearest), True
        return
    if cover == NULL:
        if not find_shadow(fitting, nearest, &shadow):
            return
        cover = &shadow
    for i in range(cover.count):
        if region.count:
            split(region, cover, (first + i) % cover.count, &outside)
            if outside.count:
                search_region(fitting, &outside, nearest_on_border(&outside), depth - 1)
