"""Finds points on a surface, and walks in straight lines across it."""

from libc.math cimport INFINITY, sqrt

from pathfind.core._plane cimport along, cross, distance, dot, minus
from pathfind.mesh.storage._surface cimport (
    FAN_OUT, NONE, Edge, Tile, TileFrame, box_gap_squared, end_of, fan_left, fan_right, nearest_on_segment,
    origin_of, region_of, l1_norm,
)
from pathfind.mesh.storage._tiling cimport Window, is_root, next_tile, tiles_in

cdef double ALONG_BORDER = 1024  # epsilons, which is more than cutting moves a border


cdef struct Nearest:
    Point point
    int32_t region
    Location best
    double gap_squared


cdef struct Line:
    Point start, direction
    double epsilon


cdef struct Exit:
    # Where a line leaves a polygon: across an edge, or at the point where the edge begins.
    int32_t edge
    bint across
    double progress


cdef inline bint is_near(const Box* box, Point point, double reach) noexcept nogil:
    return max(max(box.x0 - point.x, point.x - box.x1), max(box.y0 - point.y, point.y - box.y1)) <= reach


cdef Containment containment(const Surface* surface, int32_t polygon, Point point) noexcept nogil:
    # Without the box, the epsilon would reach far past the tip of a thin polygon.
    if not is_near(&surface.boxes[polygon], point, surface.epsilon):
        return OUTSIDE
    cdef const Edge* edge = &surface.edges[surface.polygons[polygon].first]
    cdef const Edge* stop = edge + surface.polygons[polygon].count
    cdef Containment result = INSIDE
    cdef Point last = origin_of(stop - 1), side
    cdef double depth, epsilon
    while edge != stop:
        side = minus(origin_of(edge), last)
        depth, epsilon = cross(side, minus(point, last)), surface.epsilon * l1_norm(side)
        if depth <= epsilon:
            if depth < -epsilon:
                return OUTSIDE
            result = ON_BORDER
        last = origin_of(edge)
        edge += 1
    return result


cdef int32_t next_near(const Surface* surface, Point point, double reach, int32_t after) noexcept nogil:
    """The first polygon past `after` (NONE at first) whose box is within reach on both axes, or NONE."""
    if surface.tiles == NULL:
        return next_in_tree(surface, point, reach, after)
    cdef Window window = tiles_near(surface, point, reach)
    cdef int32_t number = next_tile(&surface.frame, &window, NONE) if after == NONE else surface.polygons[after].tile
    cdef const Tile* tile
    if after != NONE:
        after -= surface.tiles[number].polygons.first
    while number != NONE:
        tile = &surface.tiles[number]
        if tile.mesh.polygon_count:
            after = next_in_tree(tile.mesh, point, reach, after)
            if after != NONE:
                return tile.polygons.first + after
        number = next_tile(&surface.frame, &window, number)
    return NONE


cdef inline Window tiles_near(const Surface* surface, Point point, double reach) noexcept nogil:
    return tiles_in(&surface.frame, Box(point.x - reach, point.y - reach, point.x + reach, point.y + reach))


cdef inline int32_t next_in_tree(const Surface* surface, Point point, double reach, int32_t after) noexcept nogil:
    cdef int level = surface.top_level if after == NONE else 0
    cdef size_t index = max(after, 0)
    cdef bint skip = after != NONE
    while True:
        if not skip and is_near(&surface.boxes[surface.level_starts[level] + index], point, reach):
            if level == 0:
                return <int32_t>index
            level, index = level - 1, index * FAN_OUT
            continue
        skip = False
        index += 1
        while index % FAN_OUT == 0:
            if level == surface.top_level:
                return NONE
            level, index = level + 1, index // FAN_OUT


cdef int32_t next_containing(const Surface* surface, Point point, int32_t after) noexcept nogil:
    """The first polygon past `after` that holds a point, or NONE."""
    while True:
        after = next_near(surface, point, surface.epsilon, after)
        if after == NONE or containment(surface, after, point) != OUTSIDE:
            return after


cdef Point nearest_in_polygon(const Surface* surface, int32_t polygon, Point point) noexcept nogil:
    cdef const Edge* edge = &surface.edges[surface.polygons[polygon].first]
    cdef Point best = point, candidate, offset
    cdef double least = INFINITY
    cdef int32_t i
    if containment(surface, polygon, point) != OUTSIDE:
        return point
    for i in range(surface.polygons[polygon].count):
        candidate = nearest_on_segment(origin_of(&edge[i]), end_of(surface, &edge[i]), point)
        offset = minus(candidate, point)
        if dot(offset, offset) < least:
            best, least = candidate, dot(offset, offset)
    return best


cdef Location nearest_location(const Surface* surface, Point point, int32_t region) noexcept nogil:
    """The nearest place in a region, or in any if that is NONE. Its polygon is NONE if there is none."""
    cdef Nearest nearest = Nearest(point, region, Location(point, NONE), INFINITY)
    cdef const Tile* tile
    cdef Window window
    cdef const TileFrame* frame = &surface.frame
    cdef int32_t number
    cdef double reach = 0, step = frame.side
    if surface.tiles == NULL:
        search_boxes(surface, surface, 0, &nearest, surface.top_level, 0)
        return nearest.best
    while True:
        window = tiles_near(surface, point, reach)
        number = next_tile(frame, &window, NONE)
        while number != NONE:
            tile = &surface.tiles[number]
            if tile.mesh.polygon_count:
                search_boxes(surface, tile.mesh, tile.polygons.first, &nearest, tile.mesh.top_level, 0)
            if not is_root(frame, number):
                step = min(step, frame.quads[number].box.x1 - frame.quads[number].box.x0)
            number = next_tile(frame, &window, number)
        if sqrt(nearest.gap_squared) <= reach:
            return nearest.best
        reach = 2 * reach + step if reach < frame.side * max(frame.columns, frame.rows) else INFINITY
        reach = min(reach, sqrt(nearest.gap_squared))


cdef void search_boxes(
    const Surface* surface, const Surface* mesh, int32_t shift, Nearest* nearest, int level, Py_ssize_t first
) noexcept nogil:
    """Search the tree of a part of a surface, whose polygons begin at `shift`."""
    cdef double gaps[FAN_OUT]
    cdef int i, least
    cdef int32_t polygon
    cdef Point at, offset
    for i in range(FAN_OUT):
        gaps[i] = box_gap_squared(&mesh.boxes[mesh.level_starts[level] + first + i], nearest.point)
        if level == 0 and nearest.region != NONE and gaps[i] < INFINITY:
            if region_of(surface, <int32_t>(shift + first + i)) != nearest.region:
                gaps[i] = INFINITY
    while True:
        least = 0
        for i in range(1, FAN_OUT):
            if gaps[i] < gaps[least]:
                least = i
        if gaps[least] >= nearest.gap_squared:
            return
        gaps[least] = INFINITY
        polygon = <int32_t>(shift + first + least)
        if level > 0:
            search_boxes(surface, mesh, shift, nearest, level - 1, (first + least) * FAN_OUT)
        else:
            at = nearest_in_polygon(surface, polygon, nearest.point)
            offset = minus(at, nearest.point)
            if dot(offset, offset) < nearest.gap_squared:
                nearest.best, nearest.gap_squared = Location(at, polygon), dot(offset, offset)


cdef Exit find_exit(const Surface* surface, int32_t polygon, const Line* line) noexcept nogil:
    cdef int32_t first = surface.polygons[polygon].first, stop = first + surface.polygons[polygon].count, edge
    cdef Point offset = minus(origin_of(&surface.edges[stop - 1]), line.start)
    cdef double side = cross(line.direction, offset), last_side
    cdef Exit way_out = Exit(NONE, False, -INFINITY)
    for edge in range(first, stop):
        offset = minus(origin_of(&surface.edges[edge]), line.start)
        last_side, side = side, cross(line.direction, offset)
        if side > line.epsilon:
            if last_side < -line.epsilon:
                return Exit(surface.edges[edge].previous, True, INFINITY)
        elif side >= -line.epsilon and dot(line.direction, offset) > way_out.progress:
            way_out = Exit(edge, False, dot(line.direction, offset))
    return way_out


cdef int32_t round_point(const Surface* surface, Exit* way_out, const Line* line, Point goal) noexcept nogil:
    """The polygon in which a line goes on from a point of the mesh, or NONE."""
    cdef const Edge* edges = surface.edges
    cdef int32_t edge, polygon
    cdef int leftwards
    for leftwards in range(2):
        edge = way_out.edge
        while True:
            edge = fan_left(edges, edge) if leftwards else fan_right(edges, edge)
            if edge < 0 or edge == way_out.edge:
                break
            polygon = edges[edge].polygon
            if containment(surface, polygon, goal) != OUTSIDE:
                return polygon
            if find_exit(surface, polygon, line).progress > way_out.progress:
                return polygon
    return NONE


cdef bint walk_straight(const Surface* surface, Location* location, Point goal) noexcept nogil:
    """Move a location towards a goal until a wall stops it. True if it gets there."""
    cdef Point direction = minus(goal, location.at), side
    cdef Line line = Line(location.at, direction, surface.epsilon * l1_norm(direction))
    cdef const Edge* edge
    cdef Exit way_out
    cdef int32_t onward
    cdef double share
    for _ in range(surface.polygon_count):
        if containment(surface, location.polygon, goal) != OUTSIDE:
            location.at = goal
            return True
        way_out = find_exit(surface, location.polygon, &line)
        if way_out.edge == NONE:
            return False
        edge = &surface.edges[way_out.edge]
        if way_out.across and edge.twin >= 0:
            location.polygon = surface.edges[edge.twin].polygon
            continue
        if way_out.across:
            side = minus(end_of(surface, edge), origin_of(edge))
            share = cross(direction, minus(line.start, origin_of(edge))) / cross(direction, side)
            location.at = along(origin_of(edge), side, min(max(share, 0.0), 1.0))
            return False
        onward = round_point(surface, &way_out, &line, goal)
        if onward == NONE:
            location.at = origin_of(edge)
            return False
        location.polygon = onward
    location.at = nearest_in_polygon(surface, location.polygon, goal)
    return False


cdef Location location_near(const Surface* surface, Point point) noexcept nogil:
    """A point that should be on a surface, but that rounding may have put just off it."""
    cdef int32_t polygon = next_containing(surface, point, NONE)
    return Location(point, polygon) if polygon != NONE else nearest_location(surface, point, NONE)


cdef double cost_in(const Surface* surface, int32_t polygon, Point a, Point b) noexcept nogil:
    """The cost of a segment in a polygon. Along a portal, the cheaper of its two sides counts."""
    cdef const Edge* edge = &surface.edges[surface.polygons[polygon].first]
    cdef double own = surface.polygons[polygon].cost, cost = own * distance(a, b), other, low, high
    cdef Point side, first, last
    for _ in range(surface.polygons[polygon].count):
        other = surface.polygons[surface.edges[edge.twin].polygon].cost if edge.twin >= 0 else own
        if other < own:
            side = minus(end_of(surface, edge), origin_of(edge))
            first, last = minus(a, origin_of(edge)), minus(b, origin_of(edge))
            if max(cross(side, first), cross(side, last)) <= ALONG_BORDER * surface.epsilon * l1_norm(side):
                low = max(min(dot(side, first), dot(side, last)), 0.0)
                high = min(max(dot(side, first), dot(side, last)), dot(side, side))
                cost -= (own - other) * max(high - low, 0.0) / sqrt(dot(side, side))
        edge += 1
    return cost


cdef double cost_of_walk(const Surface* surface, Location* location, Point goal) noexcept nogil:
    """As `walk_straight`, but it gives the cost, which is infinite if a wall stops it."""
    cdef Point direction = minus(goal, location.at), side, last = location.at, at
    cdef Line line = Line(location.at, direction, surface.epsilon * l1_norm(direction))
    cdef const Edge* edge
    cdef Exit way_out
    cdef int32_t onward
    cdef double cost = 0, done = 0, share
    for _ in range(surface.polygon_count):
        if containment(surface, location.polygon, goal) != OUTSIDE:
            location.at = goal
            return cost + cost_in(surface, location.polygon, last, goal)
        way_out = find_exit(surface, location.polygon, &line)
        if way_out.edge == NONE:
            break
        edge = &surface.edges[way_out.edge]
        if way_out.across:
            side = minus(end_of(surface, edge), origin_of(edge))
            share = cross(minus(origin_of(edge), line.start), side) / cross(direction, side)
            onward = surface.edges[edge.twin].polygon if edge.twin >= 0 else NONE
        else:
            share, onward = way_out.progress / dot(direction, direction), round_point(surface, &way_out, &line, goal)
        if onward == NONE:
            break
        share = min(max(share, done), 1.0)
        at = along(line.start, direction, share)
        cost += cost_in(surface, location.polygon, last, at)
        location.polygon, last, done = onward, at, share
    return INFINITY


cdef bint in_sight(const Surface* surface, Location start, Point goal) noexcept nogil:
    """Whether the straight way is clear. From where two walls meet, it may leave on either side."""
    cdef Location location = start
    if walk_straight(surface, &location, goal):
        return True
    if containment(surface, start.polygon, start.at) == INSIDE:
        return False
    cdef int32_t polygon = next_containing(surface, start.at, NONE)
    while polygon != NONE:
        location = Location(start.at, polygon)
        if polygon != start.polygon and walk_straight(surface, &location, goal):
            return True
        polygon = next_containing(surface, start.at, polygon)
    return False
