# What a search writes as it runs. One thread uses a scratch at a time; it serves any surface.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from pathfind.core._heap cimport Heap, heap_push
from pathfind.core._memory cimport reserve
from pathfind.core._read cimport Point
from pathfind.mesh.storage._links cimport PlacedLink
from pathfind.mesh.storage._near_walls cimport NearWalls
from pathfind.mesh.storage._surface cimport NONE, Edge, Surface, region_of


cdef enum Progress:  # of a search
    GAVE_UP  # at the scratch's `limit`, or with nothing left to try
    ARRIVED
    PAUSED  # at the scratch's `pause_at`; the same call resumes it


cdef enum Pause:
    NOT_PAUSED, IN_POLYANYA, IN_CORRIDOR, IN_WEIGHTED, IN_LINKED


cdef enum:
    AT_VERTEX = 256  # epsilons within which an end is moved onto a vertex


cdef struct Endpoint:
    # A start or goal. On a portal or a point of the mesh it is in several polygons.
    Point at
    int32_t* polygons
    Py_ssize_t count, capacity
    uint32_t* orders  # two for each: its own, and its cluster's
    Py_ssize_t order_capacity


cdef struct Turn:
    # A place where a path may bend, and the best known way to it.
    Point at
    double cost
    int32_t parent
    int32_t edge
    bint leftwards  # the way in which the path bends
    bint dominated  # a cheaper way to the same place has been found


cdef struct Cone:
    # What a turn sees between two directions, as it enters a polygon by an edge.
    Point right, left
    int32_t root, edge


cdef struct Mark:
    double cost
    uint32_t stamp  # the mark is void unless this is the search's
    int32_t turn


cdef struct AccessNode:
    # A corner that an endpoint sees, by which a prepared search enters its index.
    double cost
    int32_t label


cdef struct Points:
    Point* items
    Py_ssize_t count, capacity


cdef struct Sample:
    # A point on a border between two costs, and the best known way to it from one side.
    double share  # along the edge
    double cost
    int32_t turn


cdef struct Bend:
    # A point of a way over unequal costs.
    Point at
    double cost  # from the point before
    int32_t polygon
    int32_t border  # the edge by which the way enters ground of another cost here, or NONE


cdef struct Target:
    # A place for which a way may head: the goal, or something that makes the rest of the way cheaper.
    Point at
    double rest  # the least length from there to the goal
    int32_t region  # from which it can be walked to; NONE for any


cdef struct Targets:
    Target* items
    Py_ssize_t count, capacity
    double radius  # any that is not listed yet has at least this much `rest`


cdef struct Shortcuts:
    # The links that may yet become targets. Each field is a column in one block, so that loops use vector instructions.
    double* block
    Py_ssize_t count, capacity
    double* x  # of its end
    double* y
    double* region
    double* length  # that would cost as much to walk
    double* rest  # from its start
    int32_t* link
    Py_ssize_t nearest  # the one with the least `rest`


cdef struct LoggedWalk:
    Py_ssize_t stop, jump_stop  # where its points and its jumps end
    double cost, link_cost


cdef struct WalkLog:
    # The walks that a query has finished, end to end. One that gave up has no points.
    Points points
    int32_t* jumps
    Py_ssize_t jump_capacity
    LoggedWalk* walks
    Py_ssize_t count, capacity, next


cdef struct LinkNode:
    # See _link_search.pyx.
    PlacedLink link
    double cost  # to the link's start, by the best walk tried
    double bound  # the least that any other walk could make that
    double to_goal  # from the link's end, at least
    int32_t source  # where the walk that gives `bound` begins
    int32_t walk, last_tried
    bint closed, settled  # by the search from the start, and by that from the goal


cdef struct TriedWalk:
    int32_t source
    int32_t earlier  # the walk to the same node that was tried before
    Py_ssize_t first, stop  # its points


@cython.final
cdef class Scratch:
    cdef Endpoint start, goal
    cdef Endpoint other_start, other_goal  # the same places on the prepared surface, or on that cut by cost
    cdef Endpoint reach, link_end
    cdef Heap heap
    cdef Turn* turns
    cdef Py_ssize_t turn_count, turn_capacity
    cdef Cone* cones
    cdef Py_ssize_t cone_count, cone_capacity
    cdef Mark* marks
    cdef Py_ssize_t mark_count
    cdef uint32_t stamp
    cdef Points path, portals
    cdef AccessNode* access
    cdef Py_ssize_t access_count, access_capacity
    cdef Py_ssize_t goal_access  # where the goal's begin, after the start's
    cdef double* hub_costs  # all infinite between searches
    cdef Py_ssize_t hub_capacity
    cdef double cost, link_cost  # of `path`, and the links' share of that
    cdef int32_t* jumps  # the points of `path` that are reached through a link
    cdef Py_ssize_t jump_count, jump_capacity
    cdef LinkNode* link_nodes
    cdef Py_ssize_t link_node_capacity
    cdef TriedWalk* tried
    cdef Py_ssize_t tried_count, tried_capacity
    cdef Points tried_points
    cdef Targets targets
    cdef Shortcuts shortcuts
    cdef Cone* hits  # cones that have met a wall or a border, or entered a polygon with links, at their `edge`
    cdef Py_ssize_t hit_count, hit_capacity
    cdef Sample* samples
    cdef Py_ssize_t sample_count, sample_capacity
    cdef Bend* bends
    cdef Py_ssize_t bend_count, bend_capacity
    cdef NearWalls walls
    cdef long long expanded, limit, pause_at
    cdef double slack  # the share by which searches overrate the rest of a way, as in weighted A*
    cdef WalkLog log
    cdef Pause paused
    cdef double best  # of a paused exact search: the best way to the goal so far, and its last turn
    cdef int32_t last_turn
    cdef double shortest_cost  # of `shortest`, which is kept while a cheaper way is sought
    cdef Points shortest
    cdef void begin_query(self, long long limit) noexcept nogil
    cdef void resume_query(self, long long pause_at) noexcept nogil
    cdef int reset(self, Py_ssize_t marks) except -1 nogil
    cdef int trace(self, int32_t turn) except -1 nogil


cdef int place_endpoint(const Surface* surface, Endpoint* end, Point at, int32_t known) except -1 nogil
cdef bint are_connected(const Surface* surface, const Endpoint* first, const Endpoint* second) noexcept nogil


cdef inline int add_polygon(const Surface* surface, Endpoint* end, int32_t polygon) except -1 nogil:
    reserve(&end.polygons, &end.capacity, end.count + 1, sizeof(int32_t))
    reserve(&end.orders, &end.order_capacity, 2 * end.count + 2, sizeof(uint32_t))
    end.polygons[end.count] = polygon
    end.orders[2 * end.count] = surface.polygons[polygon].order
    end.orders[2 * end.count + 1] = surface.clusters.nodes[surface.polygons[polygon].cluster].order
    end.count += 1
    return 0


cdef inline bint holds_region(const Surface* surface, const Endpoint* end, int32_t region) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(end.count):
        if region_of(surface, end.polygons[i]) == region:
            return True
    return False


cdef inline int32_t sole_region(const Surface* surface, const Endpoint* end) noexcept nogil:
    """NONE if it is in several."""
    cdef Py_ssize_t i
    for i in range(1, end.count):
        if region_of(surface, end.polygons[i]) != region_of(surface, end.polygons[0]):
            return NONE
    return region_of(surface, end.polygons[0])


cdef inline Endpoint anywhere() noexcept nogil:
    """A goal to which every portal leads."""
    return Endpoint(Point(0, 0), NULL, 0, 0, NULL, 0)


cdef inline int add_point(Points* points, Point point) except -1 nogil:
    reserve(&points.items, &points.capacity, points.count + 1, sizeof(Point))
    points.items[points.count] = point
    points.count += 1
    return 0


cdef inline void reverse_points(Points* points, Py_ssize_t first) noexcept nogil:
    cdef Py_ssize_t last = points.count - 1
    while first < last:
        points.items[first], points.items[last] = points.items[last], points.items[first]
        first, last = first + 1, last - 1


cdef inline int32_t add_turn(Scratch scratch, Turn turn) except -1 nogil:
    reserve(&scratch.turns, &scratch.turn_capacity, scratch.turn_count + 1, sizeof(Turn))
    scratch.turns[scratch.turn_count] = turn
    scratch.turn_count += 1
    return <int32_t>scratch.turn_count - 1


cdef inline int enqueue(Scratch scratch, double total, double rest, int32_t item) except -1 nogil:
    """Queue a node by the least cost of a way through it, of which `rest` is yet to come."""
    return heap_push(&scratch.heap, total + scratch.slack * rest if scratch.slack else total, item)


cdef inline int add_target(Targets* targets, Target target) except -1 nogil:
    reserve(&targets.items, &targets.capacity, targets.count + 1, sizeof(Target))
    targets.items[targets.count] = target
    targets.count += 1
    return 0


cdef inline bint is_in(const Endpoint* end, int32_t polygon) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(end.count):
        if end.polygons[i] == polygon:
            return True
    return False


cdef inline bint leads_to(const Edge* edge, const Endpoint* goal) noexcept nogil:
    """Whether an edge is a portal that a shortest path to the goal could take."""
    cdef Py_ssize_t i
    if edge.twin < 0:
        return False
    for i in range(goal.count):
        if goal.orders[2 * i + (edge.arc >= 0)] - edge.goals.first < edge.goals.span:
            return True
    return goal.count == 0
