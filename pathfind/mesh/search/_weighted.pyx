"""The search over unequal costs: Polyanya inside each region of one cost, and Steiner points on their borders.

To Polyanya a border is a wall. Where a cone meets one, each sample point that it covers becomes a turn on the
far side, which looks all round. `_refraction` then slides those points to their best places.

A turn's `cost` is kept as a length in its own region, so that Polyanya compares it as usual. A turn on a border
has the complement of the edge by which it enters.
"""

from libc.math cimport INFINITY, ceil, fabs, sqrt
from libc.stdint cimport int32_t

from pathfind.core._heap cimport heap_pop
from pathfind.core._memory cimport reserve
from pathfind.core._plane cimport along, cross, distance, dot, minus
from pathfind.core._read cimport Point
from pathfind.mesh.search._polyanya cimport (
    CLOSED, Pricing, Search, estimate, estimate_from, expand_polygon, expand_queued, queue_new_cones, use_root,
)
from pathfind.mesh.search._scratch cimport (
    ARRIVED, GAVE_UP, IN_WEIGHTED, NOT_PAUSED, PAUSED, Bend, Cone, Endpoint, Mark, Sample, Target, Turn,
    add_target, add_turn, enqueue, place_endpoint,
)
from pathfind.mesh.storage._costs cimport Patch, cost_beside, is_border, width_of
from pathfind.mesh.storage._locate cimport Location, location_near
from pathfind.mesh.storage._surface cimport (
    NONE, Edge, Surface, box_gap_squared, end_of, fan_right, last_in_fan, origin_of,
)


cdef enum:
    # Evenly spaced samples on an edge. Others lie at the border's corners, nearest the start, nearest the goal, and
    # between those two.
    FEWEST_SAMPLES = 2
    MOST_SAMPLES = 8

cdef enum:
    MOST_TARGETS = 32  # with more patches in reach, trying each costs more than it saves

cdef double SAMPLES_PER_QUERY = 24  # along a border as long as the straight line from the start to the goal
cdef double STRAIGHT = 0.3  # the tangent of the sharpest bend in a border that is no corner
cdef double OFF_ENDS = 1e-6  # of an edge: a sample at its very end would be in other polygons too


cdef inline bint in_reach(
    const Patch* patch, const Pricing* known, Point start, Point goal, double most
) noexcept nogil:
    cdef Pricing twice = Pricing(known.usual, known.least, 2 * known.saving)  # on the way there, and on the way on
    return estimate(&twice, sqrt(box_gap_squared(&patch.box, start)) + sqrt(box_gap_squared(&patch.box, goal))) < most


cdef Pricing pricing_for(CostSurface costs, Point start, Point goal, double most) noexcept nogil:
    """Only the patches that a way costing less than `most` could reach count. Each pass leaves out more.

    However a way winds in a patch, it gets no nearer to its goal there than the patch is wide.
    """
    cdef Pricing known = Pricing(costs.usual_cost, costs.least_cost, INFINITY), better
    cdef Patch patch
    for _ in range(3):
        better = Pricing(costs.usual_cost, costs.usual_cost, 0)
        for patch in costs.patches[:costs.patch_count]:
            if in_reach(&patch, &known, start, goal, most):
                better.least = min(better.least, patch.cost)
                better.saving += (costs.usual_cost - patch.cost) * width_of(&patch)
        known = better
    return known


cdef bint list_patches(CostSurface costs, const Pricing* pricing, Scratch scratch, double most) except -1 nogil:
    """Make targets of the patches in reach, which bound the length that a way has outside them. False if none helps.

    This is Dijkstra's search from the goal, in which the disc round each patch is crossed for nothing.
    """
    cdef Target[MOST_TARGETS] discs
    cdef double[MOST_TARGETS] radii
    cdef Target last = Target(scratch.goal.at, 0, NONE)
    cdef double radius = 0
    cdef int count = 0, i, nearest
    cdef Patch patch
    for patch in costs.patches[:costs.patch_count]:
        if in_reach(&patch, pricing, scratch.start.at, scratch.goal.at, most):
            if count == MOST_TARGETS:
                return False
            discs[count].at = Point((patch.box.x0 + patch.box.x1) / 2, (patch.box.y0 + patch.box.y1) / 2)
            discs[count].rest, radii[count] = INFINITY, width_of(&patch) / 2
            count += 1
    scratch.targets.count, scratch.targets.radius = 0, INFINITY
    add_target(&scratch.targets, last)
    while count:
        nearest = 0
        for i in range(count):
            discs[i].rest = min(discs[i].rest, last.rest + max(distance(discs[i].at, last.at) - radii[i] - radius, 0.0))
            if discs[i].rest < discs[nearest].rest:
                nearest = i
        last, radius, count = discs[nearest], radii[nearest], count - 1
        discs[nearest], radii[nearest] = discs[count], radii[count]
        add_target(&scratch.targets, Target(last.at, last.rest - radius, NONE))
    return scratch.targets.count > 1


cdef bint may_be_cheaper(CostSurface costs, Scratch scratch, double length) noexcept nogil:
    cdef Pricing pricing = pricing_for(costs, scratch.start.at, scratch.goal.at, scratch.cost)
    return scratch.cost > (1 + 1e-9) * length * pricing.least


cdef bint goes_on(CostSurface costs, int32_t edge, int32_t other) noexcept nogil:
    """Whether a border runs straight on in the edge before or after it, with the same ground beyond."""
    cdef const Edge* edges = costs.open.edges
    cdef Point side = minus(end_of(costs.open, &edges[edge]), origin_of(&edges[edge]))
    cdef Point onward = minus(end_of(costs.open, &edges[other]), origin_of(&edges[other]))
    return (
        is_border(costs, other)
        and cost_beside(costs.open, edges[edge].twin) == cost_beside(costs.open, edges[other].twin)
        and fabs(cross(side, onward)) < STRAIGHT * dot(side, onward)
    )


cdef int place_samples(CostSurface costs, Scratch scratch, int32_t edge) except -1 nogil:
    """Choose a border edge's samples for this query, unless that is done. Its mark's `turn` is the first of them."""
    cdef const Surface* surface = &costs.walled
    cdef Mark* mark = &scratch.marks[surface.edge_count + edge]
    if mark.stamp == scratch.stamp:
        return 0
    cdef Point begin = origin_of(&surface.edges[edge]), side = minus(end_of(surface, &surface.edges[edge]), begin)
    cdef Point start = minus(scratch.start.at, begin), goal = minus(scratch.goal.at, begin), way = minus(goal, start)
    cdef double squared = dot(side, side), share
    cdef double wanted = SAMPLES_PER_QUERY * sqrt(squared / dot(way, way)) if dot(way, way) else INFINITY
    cdef int count = <int>min(max(ceil(wanted), <double>FEWEST_SAMPLES), <double>MOST_SAMPLES), i
    cdef double[5] extra
    cdef int32_t after = surface.edges[edge].next
    while fan_right(surface.edges, after) != NONE:
        after = fan_right(surface.edges, after)
    extra[3] = -1 if goes_on(costs, edge, surface.edges[last_in_fan(surface.edges, edge)].previous) else 0
    extra[4] = -1 if goes_on(costs, edge, after) else 1
    extra[0] = dot(start, side) / squared if cross(start, side) ** 2 < squared * squared else -1
    extra[1] = dot(goal, side) / squared if cross(goal, side) ** 2 < squared * squared else -1
    extra[2] = cross(start, way) / cross(side, way) if cross(start, side) * cross(goal, side) < 0 else -1
    reserve(&scratch.samples, &scratch.sample_capacity, scratch.sample_count + count + 6, sizeof(Sample))
    mark[0] = Mark(0, scratch.stamp, <int32_t>scratch.sample_count)
    for i in range(count + 5):
        share = (i + 0.5) / count if i < count else extra[i - count]
        if 0 <= share <= 1:
            scratch.samples[scratch.sample_count] = Sample(min(max(share, OFF_ENDS), 1 - OFF_ENDS), INFINITY, NONE)
            scratch.sample_count += 1
    scratch.samples[scratch.sample_count].share = -1  # ends the list
    scratch.sample_count += 1
    return 0


cdef int cross_border(
    Search* search, CostSurface costs, Scratch scratch, int32_t edge, const Cone* cone
) except -1 nogil:
    """Offer the search's root a way across a border: at the samples in a cone, or at all if it is on the edge."""
    if not is_border(costs, edge):
        return 0
    place_samples(costs, scratch, edge)
    cdef const Edge* own = &costs.open.edges[edge]
    cdef Sample* sample = &scratch.samples[scratch.marks[costs.open.edge_count + edge].turn]
    cdef Point side = minus(end_of(costs.open, own), origin_of(own)), at, ray
    cdef double cost, key
    while sample.share >= 0:
        at = along(origin_of(own), side, sample.share)
        ray = minus(at, search.eye)
        if sample.turn != CLOSED and (cone == NULL or (cross(cone.right, ray) >= 0 and cross(ray, cone.left) >= 0)):
            cost = search.weight * (search.cost + sqrt(dot(ray, ray)))
            key = cost + estimate_from(search, at) if cost < sample.cost * (1 - 1e-12) else INFINITY
            if key < search.best:
                if sample.turn != NONE:
                    scratch.turns[sample.turn].dominated = True
                sample.cost = cost
                sample.turn = add_turn(
                    scratch, Turn(at, cost / cost_beside(costs.open, own.twin), search.root, ~own.twin, False, False)
                )
                enqueue(scratch, key, key - cost, ~sample.turn)
        sample += 1
    return 0


cdef bint is_outrun(const Search* search, CostSurface costs, Scratch scratch, int32_t edge) noexcept nogil:
    """Whether there is a cheaper way to a root on a border edge, along that edge from another of its samples.

    Then all that the root would see has a cheaper way too, which does not bend there.
    """
    cdef const Edge* side
    cdef const Sample* sample
    cdef Point begin, way
    cdef double cost = search.weight * search.cost * (1 - 1e-9), length, share
    for _ in range(2):
        edge = costs.open.edges[edge].twin
        if scratch.marks[costs.open.edge_count + edge].stamp != scratch.stamp:
            continue
        side, sample = &costs.open.edges[edge], &scratch.samples[scratch.marks[costs.open.edge_count + edge].turn]
        begin = origin_of(side)
        way = minus(end_of(costs.open, side), begin)
        length, share = sqrt(dot(way, way)), dot(minus(search.eye, begin), way) / dot(way, way)
        while sample.share >= 0:
            if sample.cost + search.weight * length * fabs(sample.share - share) < cost:
                return True
            sample += 1
    return False


cdef inline int32_t edge_of(const Turn* turn) noexcept nogil:
    return turn.edge if turn.edge >= 0 else ~turn.edge


cdef inline void take_root(Search* search, Scratch scratch, int32_t root) noexcept nogil:
    use_root(search, scratch, root)
    search.weight = cost_beside(search.surface, edge_of(&scratch.turns[root]))


cdef int finish_expansion(Search* search, CostSurface costs, Scratch scratch, Py_ssize_t first_cone) except -1 nogil:
    cdef Py_ssize_t i
    queue_new_cones(search, scratch, first_cone)
    for i in range(scratch.hit_count):
        cross_border(search, costs, scratch, scratch.hits[i].edge, &scratch.hits[i])
    scratch.hit_count = 0
    return 0


cdef int begin(Search* search, CostSurface costs, Scratch scratch) except -1 nogil:
    """The start is a turn in each of its polygons, since they may differ in cost."""
    cdef const Surface* surface = search.surface
    cdef Endpoint* start = &scratch.other_start
    cdef Location location = location_near(surface, scratch.start.at)
    cdef Py_ssize_t i, first
    cdef int32_t edge, index
    place_endpoint(surface, start, location.at, location.polygon)
    location = location_near(surface, scratch.goal.at)
    place_endpoint(surface, &scratch.other_goal, location.at, location.polygon)
    scratch.reset(2 * surface.edge_count)
    scratch.sample_count = scratch.hit_count = 0
    add_turn(scratch, Turn(start.at, 0, NONE, NONE, False, False))
    for i in range(start.count):
        edge, first = surface.polygons[start.polygons[i]].first, scratch.cone_count
        take_root(search, scratch, add_turn(scratch, Turn(start.at, 0, NONE, edge, False, False)))
        expand_polygon(search, scratch, start.polygons[i])
        for index in range(edge, edge + surface.polygons[start.polygons[i]].count):
            cross_border(search, costs, scratch, index, NULL)
        finish_expansion(search, costs, scratch, first)
    return 0


cdef void close(CostSurface costs, Scratch scratch, int32_t turn) noexcept nogil:
    """Take no cheaper way to a turn's place. With slack there are many, and each would be followed up anew.

    Should that lose the goal, the shortest way stands.
    """
    cdef int32_t edge = scratch.turns[turn].edge
    if edge >= 0:
        scratch.marks[costs.walled.edges[edge].corner].turn = CLOSED
        return
    cdef Sample* sample = &scratch.samples[scratch.marks[costs.open.edge_count + costs.open.edges[~edge].twin].turn]
    while sample.share >= 0:
        if sample.turn == turn:
            sample.turn = CLOSED
        sample += 1


cdef int expand(Search* search, CostSurface costs, Scratch scratch, int32_t item) except -1 nogil:
    cdef const Edge* edges = search.surface.edges
    cdef Py_ssize_t first = scratch.cone_count
    take_root(search, scratch, scratch.cones[item].root if item >= 0 else ~item)
    cdef Turn turn = scratch.turns[search.root]
    if turn.dominated:
        return 0
    if scratch.slack and item < 0:
        close(costs, scratch, ~item)
    # A way may follow a border on its cheap side, and cross it further on. No cone covers that.
    if item >= 0:
        expand_queued(search, scratch, item)
    elif turn.edge < 0:
        if is_outrun(search, costs, scratch, ~turn.edge):
            return 0
        scratch.expanded += 2
        expand_polygon(search, scratch, edges[~turn.edge].polygon)
        if search.weight < cost_beside(costs.open, costs.open.edges[~turn.edge].twin):
            cross_border(search, costs, scratch, ~turn.edge, NULL)
    else:
        expand_queued(search, scratch, item)
        cross_border(search, costs, scratch, edges[turn.edge].corner, NULL)
        cross_border(search, costs, scratch, edges[last_in_fan(edges, turn.edge)].previous, NULL)
    return finish_expansion(search, costs, scratch, first)


cdef int write_bends(CostSurface costs, Scratch scratch, int32_t last) except -1 nogil:
    cdef const Turn* turn
    cdef Py_ssize_t count = 1
    cdef int32_t index = last
    while index != NONE:
        index, count = scratch.turns[index].parent, count + 1
    reserve(&scratch.bends, &scratch.bend_capacity, count, sizeof(Bend))
    scratch.bend_count = count
    scratch.bends[count - 1] = Bend(scratch.other_goal.at, 0, scratch.other_goal.polygons[0], NONE)
    for count in range(count - 2, -1, -1):
        turn = &scratch.turns[last]
        scratch.bends[count] = Bend(turn.at, 0, costs.open.edges[edge_of(turn)].polygon, max(~turn.edge, NONE))
        scratch.bends[count + 1].cost = cost_beside(costs.open, edge_of(turn)) * distance(
            turn.at, scratch.bends[count + 1].at
        )
        last = turn.parent
    return 0


cdef int cheapest_path(CostSurface costs, Scratch scratch, double most) except -1 nogil:
    cdef Pricing pricing = pricing_for(costs, scratch.start.at, scratch.goal.at, most)
    cdef Search search = Search(
        &costs.walled, &scratch.other_goal, True, 0, scratch.start.at, 0, NONE, most, 1, &pricing, NULL, NULL
    )
    if list_patches(costs, &pricing, scratch, most):
        search.targets = &scratch.targets
    if scratch.paused == IN_WEIGHTED:
        search.last_turn, search.best = scratch.last_turn, scratch.best
    else:
        begin(&search, costs, scratch)
    scratch.paused = NOT_PAUSED
    while scratch.heap.size and scratch.heap.entries[0].key < search.best:
        if scratch.expanded >= scratch.limit:
            return GAVE_UP
        if scratch.expanded >= scratch.pause_at:
            scratch.paused, scratch.last_turn, scratch.best = IN_WEIGHTED, search.last_turn, search.best
            return PAUSED
        expand(&search, costs, scratch, heap_pop(&scratch.heap).item)
    if search.last_turn == NONE:
        return GAVE_UP
    write_bends(costs, scratch, search.last_turn)
    return ARRIVED
