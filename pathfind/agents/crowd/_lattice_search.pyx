"""A search among bodies, on a lattice about as fine as the searcher's radius.

It asks the map only whether a step is free, and so works on every kind. Those who cannot be moved are walls to
it, and other bodies cost the time that they would hold it up. It is A* to a point, for a detour, or Dijkstra's
algorithm to the nearest place off another's way, for a refuge.
"""

cimport cython
from libc.math cimport INFINITY, ceil, floor
from libc.stdint cimport uint32_t
from libc.string cimport memset

from pathfind.agents.body._avoidance cimport ALONE
from pathfind.agents.body._corridor cimport point_of
from pathfind.agents.crowd._leaders cimport spares
from pathfind.agents.crowd._neighbours cimport FIRM, MOVER, is_after, near
from pathfind.agents.crowd._ways cimport Segment, nearest_on, squared_distance_to
from pathfind.core._heap cimport HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve
from pathfind.core._path cimport route_add_point
from pathfind.core._plane cimport along, cross, distance, dot, minus, norm, point, times

from pathfind.core.saves.structs import from_values, to_values

cdef double COARSEST = 1.3  # the pitch, in radii
cdef double GREED = 1.15  # on the heuristic
cdef double STANDING_DELAY = 12, SLOWEST_PACE = 0.1, JAMMED_PACE = 0.6
# For any body on the way to a refuge, since it would have to give way in turn.
cdef double MOVING_REFUGE_DELAY = 2.5, STANDING_REFUGE_DELAY = 3
cdef double FREE_PLACE = 30  # radii more that a refuge may cost, if nobody stands there
cdef int32_t MOST_REFUGE_NODES = 3000
cdef double GRAZE = 0.995  # of touching: it may be this near to a body without being held up


cdef double pitch_for(Body body) noexcept:
    """On cells, a lattice that has their middles and corners has every place where a body only just fits."""
    cdef double coarsest = COARSEST * body.traits.radius, pitch = body.map.unit / 2
    if not body.map.has_cells:
        return body.traits.radius
    if pitch <= coarsest:
        return pitch * floor(coarsest / pitch)
    for _ in range(3):  # finer than this, the search would not get out of a cell
        if pitch > coarsest:
            pitch /= 2
    return pitch


cdef int32_t* slot_of(LatticeSearch search, int32_t x, int32_t y) noexcept:
    cdef Py_ssize_t slot = ((<uint32_t>x * 0x9E3779B1U + <uint32_t>y) * 0x85EBCA6BU >> 12) & search.mask
    cdef const Node* nodes = search.nodes
    while search.slots[slot] >= 0 and (nodes[search.slots[slot]].x != x or nodes[search.slots[slot]].y != y):
        slot = (slot + 1) & search.mask
    return &search.slots[slot]


cdef int rehash(LatticeSearch search, Py_ssize_t size) except -1:
    cdef int32_t i
    reserve(&search.slots, &search.slot_capacity, size, sizeof(int32_t))
    memset(search.slots, -1, size * sizeof(int32_t))
    search.mask = size - 1
    for i in range(1, search.count):  # the first node is the start, which is off the lattice
        slot_of(search, search.nodes[i].x, search.nodes[i].y)[0] = i
    return 0


cdef int32_t node_at(LatticeSearch search, Body body, int32_t x, int32_t y) except -1:
    cdef int32_t* slot = slot_of(search, x, y)
    if slot[0] >= 0:
        return slot[0]
    cdef Point exact = along(search.task.origin, point(x, y), search.task.pitch), place = exact
    cdef double delay = INFINITY
    if body.map.place(&place, body.traits.footprint) and distance(place, exact) < search.task.pitch:
        if distance(place, search.task.door) >= search.task.door_width:
            delay = search.delay_at(body, &place, True)
    reserve(&search.nodes, &search.node_capacity, search.count + 1, sizeof(Node))
    search.nodes[search.count] = Node(place, INFINITY, delay, x, y, -1, delay == INFINITY)
    slot[0] = search.count
    search.count += 1
    if 2 * search.count > search.mask:
        rehash(search, 4 * (search.mask + 1))
    return search.count - 1


cdef inline double left_from(LatticeSearch search, Point place) noexcept:
    return 0 if search.way != NULL else max(distance(place, search.task.goal) - search.task.reach, 0)


cdef bint is_refuge(LatticeSearch search, Body body, const Node* node) noexcept:
    """Where another stands, that one may have no room to move. So it looks a little further for a free place."""
    if squared_distance_to(search.way, node.place) < search.clearance * search.clearance:
        return False
    if search.nearest_refuge < 0:
        search.nearest_refuge = node - search.nodes
        search.task.bound = node.cost + FREE_PLACE * body.traits.radius
    return node.delay < STANDING_REFUGE_DELAY


cdef bint is_end(LatticeSearch search, Body body, const Node* node) except -1:
    if search.way != NULL:
        return is_refuge(search, body, node)
    return left_from(search, node.place) <= 0 and body.map.no_wall_between(node.place, search.task.goal)


cdef inline bint hits_obstacle(LatticeSearch search, Body body, Point start, Point end) noexcept:
    cdef Segment step = Segment(start, end)
    cdef Obstacle each
    for each in search.obstacles[:search.obstacle_count]:
        if distance(nearest_on(&step, each.centre), each.centre) < (
            min(body.traits.radius + each.radius, distance(start, each.centre)) * (1 - 1e-6)
        ):
            return True
    return False


cdef int expand(LatticeSearch search, Body body, int32_t index) except -1:
    cdef Node node = search.nodes[index]
    cdef Node* other
    cdef double length, cost, left
    cdef Point middle
    cdef int32_t x, y, at
    for y in range(node.y - 1, node.y + 2):
        for x in range(node.x - 1, node.x + 2):
            at = node_at(search, body, x, y)
            other = &search.nodes[at]
            if other.closed:
                continue
            length = distance(node.place, other.place)
            cost, left = node.cost + length * (1 + other.delay), left_from(search, other.place)
            if cost >= other.cost or cost + left > search.task.bound:
                continue
            if hits_obstacle(search, body, node.place, other.place):
                continue
            if not body.map.can_move(node.place, other.place, body.traits.footprint):
                continue
            if search.way != NULL and not body.map.can_move(other.place, node.place, body.traits.footprint):
                continue  # there must be a way back from a refuge
            if not search.task.shoves and index:  # two free nodes may have too narrow a gap between them
                middle = times(along(node.place, other.place, 1), 0.5)
                if search.delay_at(body, &middle, False) == INFINITY:
                    continue
            if not body.map.uniform:
                cost += body.map.cost(node.place, other.place) / body.map.least_cost - length
            if cost < other.cost:
                other.cost, other.parent = cost, index
                heap_push(&search.heap, cost + GREED * left, at)
    return 0


cdef bint is_short_cut(LatticeSearch search, Body body, const Node* start, const Node* end) except -1:
    if hits_obstacle(search, body, start.place, end.place) or (
        not body.map.can_move(start.place, end.place, body.traits.footprint)
    ):
        return False
    cdef double cost = body.map.cost(start.place, end.place) / body.map.least_cost
    return cost + search.delay_along(body, start.place, end.place) <= (end.cost - start.cost) * (1 + 1e-9)


cdef double length_from(Point at, Path path) noexcept:
    cdef double length = 0
    cdef Py_ssize_t i
    for i in range(path.route.count):
        length, at = length + distance(at, point_of(path, i)), point_of(path, i)
    return length


@cython.final
cdef class LatticeSearch:
    """The searcher's map must be locked for each call. Bodies are read as they are when a node is first seen."""

    def __cinit__(self, Neighbours neighbours not None):
        self.neighbours = neighbours

    def __dealloc__(self):
        release(self.nodes)
        release(self.slots)
        heap_free(&self.heap)

    cdef int begin(self, Body body, Point goal, double reach, double bound, int32_t most_nodes) except -1:
        cdef double pitch = pitch_for(body)
        cdef Point at = body.motion.position, origin = at
        if body.map.has_cells:
            origin = times(minus(at, body.map.origin), 1 / pitch)
            origin = along(body.map.origin, point(floor(origin.x + 0.5), floor(origin.y + 0.5)), pitch)
        self.task = Task(origin, goal, pitch, max(reach, 1.5 * pitch), bound, at, 0, True, most_nodes, -1)
        self.heap.size = self.count = 0
        reserve(&self.nodes, &self.node_capacity, 1, sizeof(Node))
        self.nodes[0], self.count = Node(at, 0, 0, 0, 0, -1, False), 1
        rehash(self, 256)
        return heap_push(&self.heap, 0, 0)

    cdef Py_ssize_t advance(self, Body body, Py_ssize_t nodes) except -1:
        """Returns the nodes used."""
        cdef Py_ssize_t used = 0
        cdef int32_t index
        while used < nodes and not is_over(self):
            index = heap_pop(&self.heap).item
            if self.nodes[index].closed:
                continue
            self.nodes[index].closed = True
            used += 1
            if is_end(self, body, &self.nodes[index]):
                self.task.found = index
            elif self.count > self.task.most_nodes:
                self.heap.size = 0
            else:
                expand(self, body, index)
        return used

    cdef Path refuge(self, Body body, const Way* way, double clearance):
        """To the nearest place that is `clearance` off a way, without passing `obstacles`, or None."""
        self.way, self.clearance, self.nearest_refuge = way, clearance * (1 - 1e-9), -1
        self.begin(body, point(0, 0), 0, INFINITY, MOST_REFUGE_NODES)
        self.advance(body, MOST_REFUGE_NODES)
        if self.task.found < 0:
            self.task.found = self.nearest_refuge
        return self.path(body) if self.task.found >= 0 else None

    cdef double delay_at(self, Body body, Point* place, bint may_move) noexcept:
        """With `may_move`, a place that only grazes one who stands is moved off it, so that no gap is missed."""
        cdef Neighbours neighbours = self.neighbours
        cdef const Disc* other
        cdef double radius = body.traits.radius, delay = 0, touch, apart
        cdef Point offset
        cdef bint firm, keeps_off
        cdef int32_t j
        for j in neighbours.found[:near(neighbours, place[0], radius, 1)]:
            other, offset = &neighbours.discs[j], minus(place[0], neighbours.places[j])
            touch = radius + other.radius
            if dot(offset, offset) >= GRAZE * GRAZE * touch * touch or other.body == <void*>body:
                continue
            if not other.group & body.traits.avoids or other.floor != body.motion.floor:
                continue
            if self.way == NULL and self.task.shoves and (
                is_after(body, other.body)
                or (other.own.gathering != ALONE and distance(other.own.centre, body.avoidance.centre) < radius)
            ):
                continue
            apart = norm(offset)
            firm = other.role == FIRM or (
                self.way != NULL and other.role != MOVER and spares(<Body>self.root, <Body>other.body)
            ) or (not self.task.shoves and (other.role != MOVER or other.own.gathering != ALONE))
            # A retreat pushes through those who stand. In a door, a place off one of them would be in the wall.
            keeps_off = firm or (self.way == NULL and other.role != MOVER)
            if may_move and keeps_off and touch - apart < min(0.6 * self.task.pitch, apart):
                place[0] = along(neighbours.places[j], offset, touch / apart)
                return self.delay_at(body, place, False)
            if firm:
                return INFINITY
            if self.way != NULL:
                delay = max(delay, MOVING_REFUGE_DELAY if other.role == MOVER else STANDING_REFUGE_DELAY)
            elif other.role != MOVER:
                delay = max(delay, STANDING_DELAY * min((<Body>other.body).traits.mass / body.traits.mass, 2) ** 2)
            elif other.own.pace < JAMMED_PACE:
                delay = max(delay, 1 / max(other.own.pace, SLOWEST_PACE) - 1 / JAMMED_PACE)
        return delay

    cdef double delay_along(self, Body body, Point a, Point b) noexcept:
        cdef double length = distance(a, b), total = 0
        cdef int count = <int>min(ceil(1.5 * length / pitch_for(body)), 4096), i
        cdef Point place
        for i in range(count):
            place = along(a, minus(b, a), (i + 1.0) / count)
            total += self.delay_at(body, &place, False) * length / count
        return total

    cdef Path path(self, Body body):
        """The way that was found, with the nodes left out that a straight line skips at no cost."""
        cdef Path path = Path.__new__(Path)
        cdef int32_t index = self.task.found, child = -1, parent, last = 0, kept = 0
        while index >= 0:  # turn the parents round, and drop the nodes along straight runs
            parent = self.nodes[index].parent
            if child < 0 or parent < 0 or abs(cross(
                minus(self.nodes[child].place, self.nodes[index].place),
                minus(self.nodes[index].place, self.nodes[parent].place),
            )) > 1e-9 * self.task.pitch * self.task.pitch:
                self.nodes[index].parent, child = child, index
            index = parent
        index = self.nodes[0].parent
        while index >= 0:
            if last != kept and not is_short_cut(self, body, &self.nodes[kept], &self.nodes[index]):
                route_add_point(&path.route, self.nodes[last].place.x, self.nodes[last].place.y)
                kept = last
            last, index = index, self.nodes[index].parent
        route_add_point(&path.route, self.nodes[last].place.x, self.nodes[last].place.y)
        path.route.length = length_from(body.motion.position, path)
        return path

    cdef object save(self):
        cdef Py_ssize_t i
        nodes = [self.nodes[i] for i in range(self.count)]
        return self.count, to_values([self.task, *nodes, *[self.heap.entries[i] for i in range(self.heap.size)]])

    cdef int load(self, saved) except -1:
        cdef Node node = Node(point(0, 0), 0, 0, 0, 0, 0, False)
        cdef HeapEntry entry = HeapEntry(0, 0)
        cdef Py_ssize_t size = 256, i
        count, values = saved
        waiting = (len(values) - len(to_values([self.task])) - count * len(to_values([node]))) // 2
        parts = from_values([self.task, *[node] * min(count, len(values)), *[entry] * waiting], values)
        self.task = parts[0]
        reserve(&self.nodes, &self.node_capacity, count, sizeof(Node))
        for i in range(count):
            self.nodes[i] = parts[1 + i]
            if not -1 <= self.nodes[i].parent < count or self.task.found != -1:
                raise ValueError("its search for a detour is damaged")
        for entry in parts[1 + count:]:  # in the order of a heap, so each stays where it was
            if not 0 <= entry.item < count:
                raise ValueError("its search for a detour is damaged")
            heap_push(&self.heap, entry.key, entry.item)
        self.count = count
        while size < 4 * count:
            size *= 4
        return rehash(self, size)
