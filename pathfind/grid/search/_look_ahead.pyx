"""A bounded look-ahead: a good start on the way to a goal, for a mover whose exact search must wait.

It is A* over straight runs of several cells, which keeps one node in each square of that side, and so sees far
with few nodes. Its estimate of the rest of the way is realistic rather than a bound. It takes only steps that
can be walked back.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.stdlib cimport abs

from pathfind.core._heap cimport Heap, HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._path cimport FOUND
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._steps cimport DX, DY, NEVER, pack, same_cell, sign
from pathfind.grid.storage._terrain cimport WALL, Link, at, grown, link_works

cdef double SEARCH_WEIGHT = 1, CHOICE_WEIGHT = 1.2  # on the estimate, while searching and among the open nodes
cdef double KEPT_SHARE = 0.5  # of the way to the chosen node
cdef double STRIDES_PER_ROOT = 2  # to the goal, for each square root of the expansions
cdef double LONGEST_STRIDE = 8
cdef double STRAIGHTNESS = 0.5  # of the estimate; the rest counts the grid's own steps
cdef double LEAST_HEADWAY = 0  # towards the goal, as a share of what the cost could have bought
cdef double NODES_PER_EXPANSION = 3

cdef enum:
    MOST_EXPANSIONS = 4096
    SAMPLES = 64
    LINKS_PER_NODE = 8


cdef struct Node:
    Cell cell
    double paid, left  # the cost up to here, and the distance that remains
    int32_t square, parent
    bint expanded


cdef struct Search:
    Cell aim
    int stride
    double rate  # the likely cost of each cell of distance
    double diagonal
    Node* nodes
    Py_ssize_t count, capacity
    uint16_t* table  # a hash table by square, of one more than each node's index
    int mask
    Heap heap


cdef int look_ahead(Terrain terrain, Cell start, Cell goal, int64_t budget, Route* route) except -1 nogil:
    """Write every cell of the leg, or none if no good one was found, and the nodes that the work was worth."""
    cdef Search search
    cdef int samples = <int>min(max(budget // 4, 8), SAMPLES), expansions, done = 0
    search.diagonal = 2 if terrain.tiling == NEVER else min(max(terrain.diagonal_cost, 1.0), 2.0)
    search.rate = likely_rate(terrain, start, goal, samples)
    search.aim = first_aim(terrain, &search, start, goal)
    expansions = <int>min(max(budget / NODES_PER_EXPANSION, 1), MOST_EXPANSIONS)
    cdef double whole = distance(&search, start, search.aim)
    search.stride = <int>min(max(whole / (STRIDES_PER_ROOT * sqrt(expansions)), 1.0), LONGEST_STRIDE)
    search.heap, search.mask = Heap(NULL, 0, 0), 15
    while search.mask < 8 * expansions + 16:
        search.mask = 2 * search.mask + 1
    route.count = route.link_count = 0
    route.outcome = FOUND
    search.nodes, search.count, search.capacity = NULL, 0, 0
    search.table = <uint16_t*>allocate_zeroed(search.mask + 1, sizeof(uint16_t))
    if search.table == NULL:
        return out_of_memory()
    cdef int32_t best = -1, node
    try:
        reserve(&search.nodes, &search.capacity, 8 * expansions + 1, sizeof(Node))
        offer(&search, start, 0, -1)
        while search.heap.size and done < expansions and best < 0:
            node = heap_pop(&search.heap).item
            if search.nodes[node].left < search.stride:
                best = node
            elif not search.nodes[node].expanded:
                expand(terrain, &search, node)
                done += 1
        if best < 0:
            best = best_open(&search)
        if best >= 0 and whole - search.nodes[best].left > LEAST_HEADWAY * search.nodes[best].paid / search.rate:
            trace(&search, best, route)
    finally:
        release(search.nodes)
        release(search.table)
        heap_free(&search.heap)
    route.expanded = <int64_t>(done * NODES_PER_EXPANSION) + terrain.links.leaving.count // LINKS_PER_NODE
    return 0


cdef inline double distance(const Search* search, Cell a, Cell b) noexcept nogil:
    cdef double dx = abs(a.x - b.x), dy = abs(a.y - b.y)
    return STRAIGHTNESS * sqrt(dx * dx + dy * dy) + (1 - STRAIGHTNESS) * (max(dx, dy) + (search.diagonal - 1) * min(dx, dy))


cdef double likely_rate(Terrain terrain, Cell start, Cell goal, int samples) noexcept nogil:
    """The harmonic mean of costs sampled round the way, since a good path favours the cheap cells."""
    if not terrain.uneven_count:
        return terrain.base_cost
    cdef Box box = Box(min(start.x, goal.x), min(start.y, goal.y), max(start.x, goal.x), max(start.y, goal.y))
    box = grown(terrain, box, max(box.x1 - box.x0, box.y1 - box.y0) // 4)
    cdef double total = 1 / terrain.costs[at(terrain, start.x, start.y)]
    cdef Py_ssize_t index
    cdef int i, count = 1
    for i in range(samples):  # evenly across, and down by the golden ratio
        index = at(
            terrain, box.x0 + (box.x1 - box.x0 + 1) * i // samples,
            box.y0 + ((box.y1 - box.y0 + 1) * (i * 633 & 1023) >> 10),
        )
        if not terrain.flags[index] & WALL:
            total += 1 / terrain.costs[index]
            count += 1
    return count / total


cdef Cell first_aim(Terrain terrain, const Search* search, Cell start, Cell goal) noexcept nogil:
    """The goal, or the start of a link that promises a cheaper way."""
    cdef double least = search.rate * distance(search, start, goal), cost
    cdef Cell aim = goal
    cdef Link link
    for link in terrain.links.leaving.items[:terrain.links.leaving.count]:
        cost = link.cost + search.rate * (distance(search, start, link.start) + distance(search, link.end, goal))
        if cost < least and link_works(terrain, &link):
            aim, least = link.start, cost
    return aim


cdef inline int offer(Search* search, Cell cell, double paid, int32_t parent) except -1 nogil:
    """Make a cell the node of its square, unless that has been expanded or has a better one."""
    cdef int32_t square = pack(cell.x // search.stride, cell.y // search.stride)
    cdef uint32_t slot = (<uint32_t>square * 2654435761U >> 16) & search.mask
    while search.table[slot] and search.nodes[search.table[slot] - 1].square != square:
        slot = (slot + 1) & search.mask
    if not search.table[slot]:
        search.nodes[search.count] = Node(cell, INFINITY, 0, square, parent, False)
        search.count += 1
        search.table[slot] = <uint16_t>search.count
    cdef Node* node = search.nodes + search.table[slot] - 1
    if node.expanded:
        return 0
    cdef double left = distance(search, cell, search.aim), rate = SEARCH_WEIGHT * search.rate
    if node.paid + rate * node.left <= paid + rate * left:
        return 0
    node[0] = Node(cell, paid, left, square, parent, False)
    return heap_push(&search.heap, paid + rate * left, search.table[slot] - 1)


cdef int expand(Terrain terrain, Search* search, int32_t chosen) except -1 nogil:
    """Run in each direction for a stride, or as far as steps go both ways."""
    cdef Node* node = search.nodes + chosen
    cdef Py_ssize_t index
    cdef int direction, count
    cdef double cost
    node.expanded = True
    for direction in range(8):
        index, count, cost = at(terrain, node.cell.x, node.cell.y), 0, 0
        while count < search.stride and (terrain.steps[index] & terrain.entries[index]) >> direction & 1:
            index += terrain.offsets[direction]
            cost += terrain.costs[index]
            count += 1
        if count:
            offer(
                search, Cell(node.cell.x + count * DX[direction], node.cell.y + count * DY[direction]),
                node.paid + cost * terrain.lengths[direction], chosen,
            )
    return 0


cdef int32_t best_open(const Search* search) noexcept nogil:
    """A* leaves its open nodes with much the same total, so this favours those that have got farther."""
    cdef double least = INFINITY, total
    cdef int32_t best = -1
    cdef const Node* node
    cdef HeapEntry entry
    for entry in search.heap.entries[:search.heap.size]:
        node = search.nodes + entry.item
        total = node.paid + CHOICE_WEIGHT * search.rate * node.left
        if total < least and not node.expanded:
            best, least = entry.item, total
    return best


cdef int trace(const Search* search, int32_t chosen, Route* route) except -1 nogil:
    """Write the cells of the first part of the way to a node. The rest was chosen with the least foresight."""
    cdef const Node* node = search.nodes + chosen
    cdef Py_ssize_t count = 1, i
    cdef Cell cell = node.cell, before
    while node.parent >= 0:
        before = search.nodes[node.parent].cell
        count += max(abs(node.cell.x - before.x), abs(node.cell.y - before.y))
        node = search.nodes + node.parent
    reserve(&route.items, &route.capacity, count, sizeof(Cell))
    node = search.nodes + chosen
    for i in range(count - 1, -1, -1):
        (<Cell*>route.items)[i] = cell
        if i and same_cell(cell, node.cell):
            node = search.nodes + node.parent
        cell = Cell(cell.x + sign(node.cell.x - cell.x), cell.y + sign(node.cell.y - cell.y))
    route.count = min(2 + <Py_ssize_t>(KEPT_SHARE * count), count)
    return 0
