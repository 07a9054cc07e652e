"""Polyanya, the exact search: A* over corners, which finds what each one sees only as far as it has to.

Sight spreads from polygon to polygon in cones, the paper's intervals (Cui, Harabor and Grastien, IJCAI 2017).
Here a cone is two directions through points of the mesh, so errors do not add up along the way. A corner that
a cone grazes is queued once. Expanding it covers its shadow: what it hides from its parent. Dead ends are never
entered, and a cone is dropped once it is dominated: there is a shorter way to all that it covers.

Points on a cone's sides count as seen, but a cone with no width is dropped. A line that threads between
corners is followed from one to the next instead, by turns that do not bend.
"""

from libc.math cimport INFINITY, fabs

from pathfind.core._heap cimport HeapEntry, heap_pop
from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport along, cross, distance, dot, minus, norm, squared_distance
from pathfind.mesh.storage._links cimport leads_to_link
from pathfind.mesh.storage._locate cimport Location, walk_straight
from pathfind.mesh.search._scratch cimport (
    ARRIVED, GAVE_UP, IN_POLYANYA, NOT_PAUSED, PAUSED, Mark, Turn, add_point, add_turn, anywhere, enqueue, is_in,
    leads_to,
)
from pathfind.mesh.storage._surface cimport (
    Edge, bends_left, end_of, fan_left, last_in_fan, mirror_goal, nearest_on_segment, origin_of, region_of,
    side_of_ray,
)

cdef double LENGTH_ERROR = 1e-12  # of a path's length; ways that differ by less do not dominate each other
cdef double DOMINANCE_MARGIN = 64  # epsilons by which a way must be shorter, on top of that
cdef double GREED = 0.25  # how much more than the rest the unknown part of a way is taken to cost


cdef inline bint may_enter(const Search* search, const Edge* edge) noexcept nogil:
    return leads_to(edge, search.goal) or (
        search.links != NULL and edge.twin >= 0 and leads_to_link(search.links, edge)
    )


cdef inline void see_goal(Search* search) noexcept nogil:
    cdef double cost = search.weight * (search.cost + distance(search.eye, search.goal.at))
    if cost < search.best:
        search.best, search.last_turn = cost, search.root


cdef inline int add_cone(
    Search* search, Scratch scratch, Point right, Point left, int32_t edge
) except -1 nogil:
    reserve(&scratch.cones, &scratch.cone_capacity, scratch.cone_count + 1, sizeof(Cone))
    scratch.cones[scratch.cone_count] = Cone(right, left, search.root, edge)
    scratch.cone_count += 1
    return 0


cdef int add_hit(Search* search, Scratch scratch, Point right, Point left, int32_t edge) except -1 nogil:
    reserve(&scratch.hits, &scratch.hit_capacity, scratch.hit_count + 1, sizeof(Cone))
    scratch.hits[scratch.hit_count] = Cone(right, left, search.root, edge)
    scratch.hit_count += 1
    return 0


cdef inline int see_links(Search* search, Scratch scratch, Point right, Point left, int32_t edge) except -1 nogil:
    """Note a view of an edge's polygon, if links may start there. Directions of no length take in all of it."""
    if search.links == NULL or search.links.buckets[search.surface.edges[edge].polygon & search.links.mask] == NONE:
        return 0
    return add_hit(search, scratch, right, left, edge)


cdef inline int32_t find_shadow(
    const Search* search, int32_t edge, Point eye, bint leftwards, bint even_thin
) noexcept nogil:
    """Go round a corner to the polygon where a ray from `eye` runs on. NONE if its shadow is of no use.

    A shadow with no width is of use only when the cone that cast it does not carry on beside it. One that has
    some width, however little, is kept: the cone may count a farther point of the same line as hidden, and stop there.
    """
    cdef const Edge* edges = search.surface.edges
    cdef const Edge* border
    cdef Point at = origin_of(&edges[edge]), tip
    cdef int past
    while True:
        border = &edges[edges[edge].previous] if leftwards else &edges[edge]
        tip = origin_of(border) if leftwards else end_of(search.surface, border)
        past = side_of_ray(search.surface, eye, at, tip) * (1 if leftwards else -1)
        if past > 0:
            return edge
        if not may_enter(search, border):
            even_thin |= cross(minus(at, eye), minus(tip, eye)) * (1 if leftwards else -1) > 0
            return edge if even_thin and past == 0 and dot(minus(at, eye), minus(tip, at)) > 0 else NONE
        edge = border.twin if leftwards else edges[border.twin].next


cdef inline double rest_from(const Search* search, Point at, int32_t edge) noexcept nogil:
    """The least cost to the goal from a point in an edge's polygon."""
    if search.pricing != NULL:
        return estimate_from(search, at)
    if search.links != NULL:
        return by_targets(search.targets, at, region_of(search.surface, search.surface.edges[edge].polygon))
    return distance(at, search.goal.at)


cdef inline int see_corner(
    Search* search, Scratch scratch, int32_t edge, bint on_right, bint on_left
) except -1 nogil:
    """Note the corner at which an edge begins. The flags say on which sides of the cone it lies."""
    cdef const Edge* edges = search.surface.edges
    cdef int32_t corner = edges[edge].corner
    cdef Point at = origin_of(&edges[edge]), ray = minus(at, search.eye)
    cdef double cost = 0, rest, epsilon = search.surface.epsilon
    cdef Mark* mark = &scratch.marks[corner]
    if search.has_goal:
        cost = search.cost + norm(ray)
        if mark.stamp == scratch.stamp:
            if mark.turn == CLOSED or cost > mark.cost + (epsilon if mark.turn == NONE else -epsilon):
                return 0
            if mark.turn != NONE:
                scratch.turns[mark.turn].dominated = True
        mark[0] = Mark(cost, scratch.stamp, NONE)
    elif mark.stamp == scratch.stamp:
        return 0
    if l1_norm(ray) <= epsilon:
        return 0
    cdef bint leftwards = bends_left(search.surface, corner, search.eye)
    edge = find_shadow(search, edge, search.eye, leftwards, on_right if leftwards else on_left)
    if edge == NONE:
        return 0
    if search.has_goal:
        mark.turn = add_turn(scratch, Turn(at, cost, search.root, edge, leftwards, False))
        rest = rest_from(search, at, edge)
        return enqueue(scratch, search.weight * cost + rest, rest, ~mark.turn)
    mark.stamp = scratch.stamp
    add_turn(scratch, Turn(at, norm(ray), search.root, edge, leftwards, False))
    return 0


cdef int spread(
    Search* search, Scratch scratch, Point right, Point left, int32_t edge, int32_t stop, bint has_width
) except -1 nogil:
    """Cast a cone on a polygon's edges from `edge` up to `stop`, which run from right to left.

    `has_width` says whether the cone has any width.
    """
    cdef const Edge* edges = search.surface.edges
    cdef Point eye = search.eye, first_end = right, last_end
    cdef double right_epsilon = search.surface.epsilon * l1_norm(right)
    cdef double left_epsilon = search.surface.epsilon * l1_norm(left)
    cdef double inside_right = 0, inside_left
    cdef int32_t following
    while edge != stop:
        following = edges[edge].next
        last_end = minus(origin_of(&edges[following]), eye)
        if inside_right <= right_epsilon:  # once inside, stay so: the last point may be right behind the eye
            inside_right = cross(right, last_end)
        if inside_right >= -right_epsilon:
            inside_left = cross(last_end, left)
            if inside_right > right_epsilon:
                if has_width and may_enter(search, &edges[edge]):
                    add_cone(
                        search, scratch, first_end, last_end if inside_left > left_epsilon else left, edges[edge].twin
                    )
                elif search.pricing != NULL and has_width:
                    add_hit(search, scratch, first_end, last_end if inside_left > left_epsilon else left, edge)
                if inside_left < -left_epsilon:
                    break
                first_end, has_width = last_end, inside_left > left_epsilon
            if edges[following].corner != NONE and following != stop:
                see_corner(search, scratch, following, inside_right <= right_epsilon, inside_left <= left_epsilon)
        edge = following
    return 0


cdef inline int expand_cone(Search* search, Scratch scratch, Cone cone) except -1 nogil:
    cdef const Edge* entry = &search.surface.edges[cone.edge]
    scratch.expanded += 1
    if search.has_goal and is_in(search.goal, entry.polygon) and covers(search, &cone, search.goal.at):
        see_goal(search)
        if search.pricing == NULL and search.links == NULL:
            return 0
    see_links(search, scratch, cone.right, cone.left, cone.edge)
    return spread(search, scratch, cone.right, cone.left, entry.next, cone.edge, True)


cdef int expand_polygon(Search* search, Scratch scratch, int32_t polygon) except -1 nogil:
    """Look all round from a root that is in a polygon."""
    cdef const Surface* surface = search.surface
    cdef int32_t first = surface.polygons[polygon].first, edge
    cdef Point right, left
    if is_in(search.goal, polygon):
        see_goal(search)
    see_links(search, scratch, Point(0, 0), Point(0, 0), first)
    for edge in range(first, first + surface.polygons[polygon].count):
        right = minus(origin_of(&surface.edges[edge]), search.eye)
        left = minus(end_of(surface, &surface.edges[edge]), search.eye)
        if surface.edges[edge].corner != NONE:
            see_corner(search, scratch, edge, True, True)
        if cross(right, left) > surface.epsilon * l1_norm(minus(left, right)):
            if may_enter(search, &surface.edges[edge]):
                add_cone(search, scratch, right, left, surface.edges[edge].twin)
            elif search.pricing != NULL:
                add_hit(search, scratch, right, left, edge)
    return 0


cdef int expand_corner(
    Search* search, Scratch scratch, int32_t edge, Point ray, bint leftwards
) except -1 nogil:
    """Look from a corner between a ray and the wall, beginning in the polygon of `edge`."""
    cdef const Edge* edges = search.surface.edges
    cdef const Edge* border
    cdef int32_t before
    cdef Point right, left
    cdef bint first = True, wide
    scratch.expanded += 1
    while True:
        before = edges[edge].previous
        if is_in(search.goal, edges[edge].polygon):
            see_goal(search)
        see_links(search, scratch, Point(0, 0), Point(0, 0), edge)
        right = minus(end_of(search.surface, &edges[edge]), search.eye)
        left = minus(origin_of(&edges[before]), search.eye)
        if first and leftwards:
            right = ray
        elif first:
            left = ray
        if edges[edges[edge].next].corner != NONE:
            see_corner(search, scratch, edges[edge].next, True, first and not leftwards)
        if edges[before].corner != NONE:
            see_corner(search, scratch, before, first and leftwards, True)
        wide = cross(right, left) > 0 or dot(right, left) < 0
        spread(search, scratch, right, left, edges[edge].next, before, wide)
        border = &edges[before] if leftwards else &edges[edge]
        if not may_enter(search, border):
            return 0
        edge = border.twin if leftwards else edges[border.twin].next
        first = False


cdef inline double least_cost(const Search* search, const Cone* cone, Point to) noexcept nogil:
    """The length of the shortest way to a point through a cone's part of its edge, if no wall intrudes."""
    cdef const Edge* entry = &search.surface.edges[cone.edge]
    cdef Point end = minus(origin_of(entry), search.eye), goal = minus(to, search.eye), ray
    cdef Point side = minus(end_of(search.surface, entry), origin_of(entry))
    cdef double slant
    goal = mirror_goal(end, Point(-side.x, -side.y), goal)
    if cross(cone.right, goal) < 0:
        ray = cone.right
    elif cross(goal, cone.left) < 0:
        ray = cone.left
    else:
        return search.cost + norm(goal)
    slant = cross(ray, side)
    if slant == 0:
        return search.cost + norm(goal)
    end = along(end, side, min(max(cross(end, ray) / slant, 0.0), 1.0))
    return search.cost + norm(end) + distance(end, goal)


cdef double least_by_targets(const Search* search, const Cone* cone, double least) noexcept nogil:
    """The least length of a way to the goal through a cone, if that is less than `least`."""
    cdef int32_t region = region_of(search.surface, search.surface.edges[cone.edge].polygon)
    cdef const Target* target
    cdef double slack
    cdef Py_ssize_t i
    for i in range(search.targets.count - 1, -1, -1):
        target = &search.targets.items[i]
        slack = least - search.cost - target.rest
        if squared_distance(search.eye, target.at) < slack * fabs(slack) and may_join(region, target.region):
            least = min(least, least_cost(search, cone, target.at) + target.rest)
    return least


cdef double priced(const Search* search, const Cone* cone) noexcept nogil:
    """The least cost of a way through a cone."""
    cdef const Edge* entry = &search.surface.edges[cone.edge]
    cdef Point left = origin_of(entry), right = end_of(search.surface, entry)
    cdef double known = search.cost + distance(nearest_on_segment(left, right, search.eye), search.eye)
    cdef double length = least_cost(search, cone, search.goal.at), outside = 0
    if search.targets != NULL:
        outside = least_by_targets(search, cone, length) - known
        if search.weight < search.pricing.usual:  # the way is on cheap ground right up to the edge
            outside += known - search.cost - max(distance(left, search.eye), distance(right, search.eye))
    return search.weight * known + estimate_past_patches(search.pricing, length - known, outside)


cdef inline bint is_dominated(const Search* search, Scratch scratch, const Cone* cone) noexcept nogil:
    """Whether a known way to either end of a cone's edge is a shorter way to all that the cone covers there."""
    cdef const Edge* left = &search.surface.edges[cone.edge]
    cdef const Edge* right = &search.surface.edges[left.next]
    return dominates(search, scratch, left, right, cone.right) or dominates(search, scratch, right, left, cone.left)


cdef inline bint dominates(
    const Search* search, Scratch scratch, const Edge* first_end, const Edge* last_end, Point ray
) noexcept nogil:
    """Going along the edge from `first_end` gains least at the cone's other side, `ray`, so that alone is tried."""
    if first_end.corner == NONE or scratch.marks[first_end.corner].stamp != scratch.stamp:
        return False
    cdef double margin = DOMINANCE_MARGIN * search.surface.epsilon
    cdef double lead = scratch.marks[first_end.corner].cost * (1 + LENGTH_ERROR) + margin - search.cost
    cdef Point end = minus(origin_of(first_end), search.eye), side = minus(origin_of(last_end), origin_of(first_end))
    if lead > 0 and lead * lead >= dot(end, end):
        return False
    cdef double slant = cross(ray, side)
    if slant == 0:
        return False
    cdef double share = min(max(cross(end, ray) / slant, 0.0), 1.0)
    return lead + share * norm(side) < norm(along(end, side, share))


cdef inline int queue_cones(Search* search, Scratch scratch, Py_ssize_t first) except -1 nogil:
    """Queue the cones from `first` on. One that is alone goes straight on, which spares the queue."""
    cdef Py_ssize_t i
    cdef double cost
    while scratch.cone_count == first + 1 and scratch.expanded < scratch.limit:
        scratch.cone_count = first
        if not is_dominated(search, scratch, &scratch.cones[first]):
            expand_cone(search, scratch, scratch.cones[first])
    for i in range(first, scratch.cone_count):
        if is_dominated(search, scratch, &scratch.cones[i]):
            continue
        if search.pricing != NULL:
            cost = priced(search, &scratch.cones[i])
        elif search.links != NULL:
            cost = least_by_targets(search, &scratch.cones[i], min(search.best, search.cost + search.targets.radius))
        else:
            cost = least_cost(search, &scratch.cones[i], search.goal.at)
        if cost < search.best:
            enqueue(scratch, cost, rest_beyond(search, &scratch.cones[i]) if scratch.slack else 0, <int32_t>i)
    return 0


cdef double rest_beyond(const Search* search, const Cone* cone) noexcept nogil:
    return rest_from(search, best_crossing(search.surface, cone, search.eye, search.goal.at), cone.edge)


cdef inline int expand_item(Search* search, Scratch scratch, int32_t item) except -1 nogil:
    """Expand what was queued: a cone, or the complement of a turn. Its root must be the search's."""
    cdef Turn corner
    if item >= 0:
        return 0 if is_dominated(search, scratch, &scratch.cones[item]) else expand_cone(
            search, scratch, scratch.cones[item]
        )
    corner = scratch.turns[search.root]
    return expand_corner(
        search, scratch, corner.edge, minus(corner.at, scratch.turns[corner.parent].at), corner.leftwards
    )


cdef int expand_queued(Search* search, Scratch scratch, int32_t item) except -1 nogil:
    return expand_item(search, scratch, item)


cdef int queue_new_cones(Search* search, Scratch scratch, Py_ssize_t first) except -1 nogil:
    return queue_cones(search, scratch, first)


cdef inline int begin(
    Search* search, const Surface* surface, Scratch scratch, Point eye, const Endpoint* goal, bint has_goal
) except -1 nogil:
    scratch.reset(surface.edge_count)
    search[0] = Search(surface, goal, has_goal, 0, eye, 0, NONE, INFINITY, 1, NULL, NULL, NULL)
    add_turn(scratch, Turn(eye, 0, NONE, NONE, False, False))
    return 0


cdef int shortest_path(const Surface* surface, Scratch scratch, double most) except -1 nogil:
    """Write the way between the scratch's ends to its `path`, if it is shorter than `most`. Returns a `Progress`."""
    cdef Search search
    cdef HeapEntry least
    cdef Py_ssize_t i, first
    cdef long long stop = min(scratch.limit, scratch.pause_at)
    if scratch.paused == IN_POLYANYA:
        search = Search(
            surface, &scratch.goal, True, 0, scratch.start.at, 0, scratch.last_turn, scratch.best, 1, NULL, NULL, NULL
        )
    else:
        begin(&search, surface, scratch, scratch.start.at, &scratch.goal, True)
        search.best = most
        for i in range(scratch.start.count):
            expand_polygon(&search, scratch, scratch.start.polygons[i])
        queue_cones(&search, scratch, 0)
    scratch.paused = NOT_PAUSED
    while scratch.heap.size and scratch.heap.entries[0].key < search.best - surface.epsilon:
        if scratch.expanded >= stop:
            if scratch.expanded >= scratch.limit:
                return GAVE_UP
            scratch.paused, scratch.last_turn, scratch.best = IN_POLYANYA, search.last_turn, search.best
            return PAUSED
        least = heap_pop(&scratch.heap)
        first = scratch.cone_count
        use_root(&search, scratch, scratch.cones[least.item].root if least.item >= 0 else ~least.item)
        if scratch.turns[search.root].dominated:
            continue
        expand_item(&search, scratch, least.item)
        queue_cones(&search, scratch, first)
    if search.last_turn == NONE:
        return GAVE_UP
    scratch.trace(search.last_turn)
    add_point(&scratch.path, scratch.goal.at)
    return ARRIVED


cdef int32_t nearest_turn(Scratch scratch, Point goal) noexcept nogil:
    cdef int32_t best = 0, turn
    for turn in range(1, scratch.turn_count):
        if distance(scratch.turns[turn].at, goal) < distance(scratch.turns[best].at, goal):
            best = turn
    return best


cdef int path_towards(const Surface* surface, Scratch scratch, Point goal) except -1 nogil:
    """After a search that met its limit: go to the turn nearest to a goal, and straight on up to a wall."""
    cdef int32_t best = nearest_turn(scratch, goal)
    cdef Location location = Location(scratch.turns[best].at, scratch.start.polygons[0])
    if best:
        location.polygon = surface.edges[scratch.turns[best].edge].polygon
    scratch.trace(best)
    walk_straight(surface, &location, goal)
    return add_point(&scratch.path, location.at)


cdef int path_to_frontier(const Surface* surface, Scratch scratch, double usual_cost) except -1 nogil:
    """After a search that met its limit: go to the most promising turn or portal that it had yet to expand."""
    cdef double least = INFINITY, score
    cdef int32_t best = 0, turn
    cdef Point end = scratch.start.at, at
    cdef HeapEntry entry
    for entry in scratch.heap.entries[:scratch.heap.size]:
        turn = scratch.cones[entry.item].root if entry.item >= 0 else ~entry.item
        at = scratch.turns[turn].at
        if entry.item >= 0:
            at = best_crossing(surface, &scratch.cones[entry.item], at, scratch.goal.at)
        score = entry.key + GREED * usual_cost * distance(at, scratch.goal.at)
        if score < least and not scratch.turns[turn].dominated:
            least, best, end = score, turn, at
    scratch.trace(best)
    return add_point(&scratch.path, end)


cdef Point best_crossing(const Surface* surface, const Cone* cone, Point eye, Point goal) noexcept nogil:
    """Where the shortest way from a cone's root to a goal crosses the cone's part of its edge."""
    cdef const Edge* entry = &surface.edges[cone.edge]
    cdef Point end = minus(origin_of(entry), eye), side = minus(end_of(surface, entry), origin_of(entry))
    cdef Point ray = mirror_goal(end, Point(-side.x, -side.y), minus(goal, eye))
    ray = cone.right if cross(cone.right, ray) < 0 else cone.left if cross(ray, cone.left) < 0 else ray
    if cross(ray, side) == 0:
        return eye
    return along(origin_of(entry), side, min(max(cross(end, ray) / cross(ray, side), 0.0), 1.0))


cdef inline int expand_all(Search* search, Scratch scratch) except -1 nogil:
    while scratch.cone_count:
        scratch.cone_count -= 1
        expand_cone(search, scratch, scratch.cones[scratch.cone_count])
    return 0


cdef int look_from_end(
    const Surface* surface, Scratch scratch, const Endpoint* end, const Endpoint* goal
) except -1 nogil:
    """Make the scratch's turns, after the first, all those that could come first on the way to a goal."""
    cdef Search search
    cdef Py_ssize_t i
    begin(&search, surface, scratch, end.at, goal, False)
    for i in range(end.count):
        expand_polygon(&search, scratch, end.polygons[i])
    return expand_all(&search, scratch)


cdef int look_from_corner(const Surface* surface, Scratch scratch, int32_t corner) except -1 nogil:
    """Make the scratch's turns, after the first, all those that could follow a turn at a corner."""
    cdef Search search
    cdef Endpoint goal = anywhere()
    begin(&search, surface, scratch, origin_of(&surface.edges[corner]), &goal, False)
    expand_widest(&search, scratch, corner, True)
    expand_widest(&search, scratch, corner, False)
    return expand_all(&search, scratch)


cdef int cones_from_corner(const Surface* surface, Scratch scratch, int32_t corner, bint leftwards) except -1 nogil:
    """Make the scratch's cones all that could follow a turn one way: into the corner's own polygons, and beyond."""
    cdef const Edge* edges = surface.edges
    cdef Search search
    cdef Endpoint goal = anywhere()
    cdef Py_ssize_t done = 0
    begin(&search, surface, scratch, origin_of(&edges[corner]), &goal, False)
    expand_widest(&search, scratch, corner, leftwards)
    while done < scratch.cone_count:
        expand_cone(&search, scratch, scratch.cones[done])
        done += 1
    cdef Point ahead = minus(end_of(surface, &edges[corner]), search.eye)
    cdef Point back = minus(origin_of(&edges[edges[last_in_fan(edges, corner)].previous]), search.eye)
    while corner >= 0:
        if leftwards:
            add_cone(&search, scratch, Point(-ahead.x, -ahead.y), back, corner)
        else:
            add_cone(&search, scratch, ahead, Point(-back.x, -back.y), corner)
        corner = fan_left(edges, corner)
    return 0


cdef int expand_widest(Search* search, Scratch scratch, int32_t corner, bint leftwards) except -1 nogil:
    """The widest shadows are those of rays that come along either wall."""
    cdef const Edge* edges = search.surface.edges
    cdef int32_t edge = corner if leftwards else last_in_fan(edges, corner)
    cdef Point source = origin_of(&edges[edges[edge].next if leftwards else edges[edge].previous])
    edge = find_shadow(search, edge, source, leftwards, True)
    return 0 if edge == NONE else expand_corner(search, scratch, edge, minus(search.eye, source), leftwards)
