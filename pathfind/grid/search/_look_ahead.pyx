"""A bounded look-ahead: a good start on the way to a goal, for a mover whose exact search must wait.

It is A* over straight runs of several cells, which keeps one node in each square of that side, and so sees far
with few nodes. Its estimate of the rest of the way is realistic rather than a bound. It takes only steps that
can be walked back.
"""

from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from pathfind.core._bits cimport highest_bit
from pathfind.core._heap cimport Heap, HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve
from pathfind.core._path cimport FOUND
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._steps cimport DX, DY, NEVER, pack, same_cell, sign
from pathfind.grid.storage._terrain cimport WALL, Link, at, grown, link_works

# The estimate is scaled down while searching, to look to the sides, and up to choose among the open nodes.
cdef double SEARCH_WEIGHT = 0.6, CHOICE_WEIGHT = 1.2
cdef double KEPT_SHARE = 0.3  # of the way to the chosen node
cdef double STRIDE_PER_GRAIN = 0.6  # longer runs would miss the cheap cells and the gaps between them

cdef enum:
    LONGEST_STRIDE = 8
    NODES_PER_EXPANSION = 5  # of the exact search, which take as long; and one more for every two cells of stride
    MOST_NODES = 8000  # so that a node's index fits in the table
    FEWEST_SAMPLES = 16
    MOST_SAMPLES = 64
    LINKS_PER_NODE = 8


cdef struct Survey:
    double rate  # the likely cost of each cell of distance
    double grain  # about how many cells it takes for the ground to change


cdef struct Node:
    Cell cell
    double paid, left  # the cost up to here, and the distance that remains
    int32_t square, parent
    bint expanded


cdef struct Search:
    Cell aim
    int stride
    double per_stride
    int64_t budget, spent  # in nodes of the exact search
    double rate, diagonal
    Node* nodes
    Py_ssize_t count, capacity
    uint16_t* table  # a hash table by square, of one more than each node's index
    Py_ssize_t table_capacity
    int mask
    Heap heap


cdef int look_ahead(Terrain terrain, Cell start, Cell goal, int64_t budget, Route* route) except -1 nogil:
    """Write every cell of the leg, or none if no good one was found, and the nodes that the work was worth."""
    cdef Search search
    cdef int32_t best
    memset(&search, 0, sizeof(Search))
    cdef Survey survey = survey_ground(terrain, start, goal, <int>min(max(budget // 4, FEWEST_SAMPLES), MOST_SAMPLES))
    search.budget = min(max(budget, 0), MOST_NODES)
    search.diagonal = 2 if terrain.tiling == NEVER else min(max(terrain.diagonal_cost, 1.0), 2.0)
    search.rate = survey.rate
    search.aim = first_aim(terrain, &search, start, goal)
    cdef double whole = distance(&search, start, search.aim)
    cdef double needed = 2 * whole / sqrt(search.budget + 1)  # to see most of the way
    search.stride = <int>max(min(needed, STRIDE_PER_GRAIN * survey.grain, <double>LONGEST_STRIDE), 1.0)
    route.count = route.link_count = 0
    route.outcome = FOUND
    try:
        best = run(terrain, &search, start)
        while best < 0 and search.stride > 1 and search.spent < search.budget:  # the runs missed every way out
            search.stride //= 2
            best = run(terrain, &search, start)
        if best >= 0 and search.nodes[best].left < whole:
            trace(&search, best, route)
    finally:
        release(search.nodes)
        release(search.table)
        heap_free(&search.heap)
    route.expanded = search.spent + terrain.links.leaving.count // LINKS_PER_NODE
    return 0


cdef int32_t run(Terrain terrain, Search* search, Cell start) except -2 nogil:
    """Search with the present stride. Returns the node to make for, or -1 if none is left open."""
    cdef int price = NODES_PER_EXPANSION + search.stride // 2
    cdef int expansions = <int>max((search.budget - search.spent) // price, 1)
    cdef int32_t node
    search.mask = (2 << highest_bit(8 * expansions + 1)) - 1
    reserve(&search.nodes, &search.capacity, 8 * expansions + 1, sizeof(Node))
    reserve(&search.table, &search.table_capacity, search.mask + 1, sizeof(uint16_t))
    memset(search.table, 0, (search.mask + 1) * sizeof(uint16_t))
    search.count = search.heap.size = 0
    search.per_stride = 1.0 / search.stride
    offer(search, start, 0, -1)
    while search.heap.size and expansions:
        node = heap_pop(&search.heap).item
        if search.nodes[node].left < search.stride:
            return node
        if not search.nodes[node].expanded:
            expand(terrain, search, node)
            expansions -= 1
            search.spent += price
    return best_open(search)


cdef inline double distance(const Search* search, Cell a, Cell b) noexcept nogil:
    """Halfway between the straight line and the grid's own steps, as a smoothed path is."""
    cdef double dx = abs(a.x - b.x), dy = abs(a.y - b.y)
    return (sqrt(dx * dx + dy * dy) + max(dx, dy) + (search.diagonal - 1) * min(dx, dy)) / 2


cdef inline double ease(Terrain terrain, Py_ssize_t index) noexcept nogil:
    return 0 if terrain.flags[index] & WALL else 1 / terrain.costs[index]


cdef Survey survey_ground(Terrain terrain, Cell start, Cell goal, int samples) noexcept nogil:
    """Sample cells round the way. The rate is their harmonic mean, since a good path favours the cheap ones."""
    cdef Box box = Box(min(start.x, goal.x), min(start.y, goal.y), max(start.x, goal.x), max(start.y, goal.y))
    box = grown(terrain, box, max(box.x1 - box.x0, box.y1 - box.y0) // 4)
    cdef double last = ease(terrain, at(terrain, start.x, start.y)), total = last, here
    cdef double near = 0, far = 0  # how much cells differ from their neighbours, and from the sample before
    cdef Py_ssize_t index
    cdef int i, count = 1
    for i in range(samples):  # evenly across, and down by the golden ratio
        index = at(
            terrain, box.x0 + (box.x1 - box.x0 + 1) * i // samples,
            box.y0 + ((box.y1 - box.y0 + 1) * (i * 633 & 1023) >> 10),
        )
        here = ease(terrain, index)
        near += (fabs(here - ease(terrain, index + 1)) + fabs(here - ease(terrain, index + terrain.stride))) / 2
        far += fabs(here - last)
        total += here
        count += here > 0
        last = here
    return Survey(count / total, far / near if near else INFINITY)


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
    cdef int32_t square = pack(<int>((cell.x + 0.5) * search.per_stride), <int>((cell.y + 0.5) * search.per_stride))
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
    """Run on or aside for a stride, or as far as steps go both ways."""
    cdef Node* node = search.nodes + chosen
    cdef Py_ssize_t index
    cdef int direction, count
    cdef double cost
    cdef Cell before = node.cell if node.parent < 0 else search.nodes[node.parent].cell
    node.expanded = True
    for direction in range(8):
        if DX[direction] * (node.cell.x - before.x) + DY[direction] * (node.cell.y - before.y) < 0:
            continue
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
