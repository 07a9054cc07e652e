"""Distance tables: how far each cell is from one unit's goal, worked out only as far as it is asked for.

This is reverse resumable A* (Silver 2005), from the goal towards the unit. Memory goes only to the cells seen.
In place of a heap it settles one band of totals at a time, correcting labels within the band, as in
delta-stepping: on a grid, most of a band ties.
"""

from libc.math cimport INFINITY
from libc.stdlib cimport abs
from libc.string cimport memset

from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.grid.joint._graph cimport cell_of, entries_of, next_edge
from pathfind.grid.joint._occupancy cimport is_walled_off
from pathfind.grid.storage._steps cimport BY_LINK, DX, DY, NEVER, is_hex, steps_apart

cdef enum:
    FIRST_BLOCKS = 64


cdef int begin_table(Table* table, const Graph* graph, int32_t aim, int64_t most_nodes) except -1 nogil:
    """Empty a table. After `most_nodes` it searches no more, and gives the best that it has found."""
    cdef float diagonal = 2 if graph.tiling == NEVER else min(graph.lengths[4], 2)
    table.label_count = table.band.count = table.beyond.count = table.nodes = 0
    if table.mask == FIRST_BLOCKS - 1:
        memset(table.blocks, 0, FIRST_BLOCKS * sizeof(Block))
    else:
        rehash(table, FIRST_BLOCKS)
    table.aim, table.most_nodes, table.bound, table.width = cell_of(graph, aim), most_nodes, 0, 1
    table.major = min(diagonal, 1)
    table.minor = diagonal - table.major
    if graph.leaving != NULL:  # a link may be a short cut to anywhere
        table.major = table.minor = 0
    return 0


cdef int add_source(Table* table, const Graph* graph, int32_t cell, float distance) except -1 nogil:
    """Give a cell a known way to the goal. Sources are expanded first, so their neighbours have one too."""
    return improve(table, graph, cell, cell_of(graph, cell), distance, INFINITY)


cdef float settle(Table* table, const Graph* graph, int32_t cell) except -1 nogil:
    """A cell's distance, or infinity if it has no way to the goal."""
    cdef float rest = estimate(table, graph, cell_of(graph, cell)), distance = label_of(table, cell)
    while distance + rest >= table.bound and table.nodes < table.most_nodes:
        if not (table.band.count or open_band(table)):
            break
        expand_band(table, graph)
        distance = label_of(table, cell)
    return distance


cdef void free_table(Table* table) noexcept nogil:
    release(table.blocks)
    release(table.labels)
    release(table.band.items)
    release(table.beyond.items)


cdef void count_steps(const Graph* graph, int32_t goal, uint16_t* counts, int32_t* queue) noexcept nogil:
    """Breadth-first search of a whole small map whose edges all weigh 1. `queue` has a place for each cell."""
    if graph.tiling == NEVER:
        spread(graph[0], goal, counts, queue, 4)
    else:
        spread(graph[0], goal, counts, queue, 8)


cdef inline void spread(Graph graph, int32_t goal, uint16_t* counts, int32_t* queue, int directions) noexcept nogil:
    """With a copy of the graph and a constant `directions`, the inner loop is unrolled over registers."""
    cdef Py_ssize_t head = 0, tail = 1
    cdef int32_t cell, other
    cdef int d, entries, fresh, further
    memset(counts, 0xFF, graph.size * sizeof(uint16_t))
    queue[0], counts[goal] = goal, 0
    while head < tail:
        cell = queue[head]
        head += 1
        entries, further = graph.entries[cell], counts[cell] + 1
        for d in range(directions):  # with no branch, as none could be predicted
            other = cell + graph.offsets[d]
            fresh = (counts[other] == UNSEEN) & (entries >> d)
            counts[other] -= -fresh & (UNSEEN - further)
            queue[tail] = other
            tail += fresh


cdef inline float estimate(const Table* table, const Graph* graph, Cell cell) noexcept nogil:
    cdef int dx = abs(cell.x - table.aim.x), dy = abs(cell.y - table.aim.y)
    if is_hex(graph.tiling):
        return table.major * steps_apart(graph.tiling, cell, table.aim)
    return table.major * max(dx, dy) + table.minor * min(dx, dy)


cdef int rehash(Table* table, int32_t size) except -1 nogil:
    cdef Block* old = table.blocks
    cdef Block* blocks = <Block*>allocate_zeroed(size, sizeof(Block))
    cdef int32_t i, old_size = table.mask + 1 if table.label_count else 0
    if blocks == NULL:
        return out_of_memory()
    table.blocks, table.mask = blocks, size - 1
    for i in range(old_size):
        if old[i].key:
            find_block(table, (old[i].key - 1) << BLOCK_SHIFT)[0] = old[i]
    release(old)
    return 0


cdef Block* add_block(Table* table, int32_t cell) except NULL nogil:
    cdef int i
    if table.label_count >> (BLOCK_SHIFT - 1) > table.mask:
        rehash(table, 4 * (table.mask + 1))
    reserve(&table.labels, &table.label_capacity, table.label_count + BLOCK, sizeof(float))
    cdef Block* block = find_block(table, cell)
    block.key, block.first = (cell >> BLOCK_SHIFT) + 1, <int32_t>table.label_count
    for i in range(BLOCK):
        table.labels[block.first + i] = INFINITY
    table.label_count += BLOCK
    return block


cdef inline int append(OpenList* entries, Open entry) except -1 nogil:
    reserve(&entries.items, &entries.capacity, entries.count + 1, sizeof(Open))
    entries.items[entries.count] = entry
    entries.count += 1
    return 0


cdef inline int improve(
    Table* table, const Graph* graph, int32_t cell, Cell place, float distance, float bound
) except -1 nogil:
    cdef Block* block = find_block(table, cell)
    if not block.key:
        block = add_block(table, cell)
    cdef int32_t label = block.first + (cell & (BLOCK - 1))
    if distance >= table.labels[label]:
        return 0
    table.labels[label] = distance
    cdef float total = distance + estimate(table, graph, place)
    return append(&table.band if total < bound else &table.beyond, Open(cell, label, distance, total, place))


cdef int open_band(Table* table) except -1 nogil:
    """Move the next band out of `beyond`, and return whether there is one."""
    cdef float least = INFINITY
    cdef Py_ssize_t kept = 0
    cdef Open entry
    if not table.beyond.count:
        return False
    for entry in table.beyond.items[:table.beyond.count]:
        least = min(least, entry.total)
    table.bound = least + max(table.width, least * <float>1e-6)
    for entry in table.beyond.items[:table.beyond.count]:
        if entry.total < table.bound:
            append(&table.band, entry)
        else:
            table.beyond.items[kept] = entry
            kept += 1
    table.beyond.count = kept
    # Thin bands would be paid for by scanning `beyond`, and thick ones by correcting labels.
    table.width = 2 * table.width if kept > 8 * table.band.count else max(table.width / 2, 1)
    return True


cdef int expand_band(Table* table, const Graph* graph) except -1 nogil:
    cdef const Traffic* traffic = &table.traffic if table.traffic.sites != NULL else NULL
    cdef Py_ssize_t head = 0
    cdef Open entry
    cdef Edges edges
    cdef Cell place
    cdef float distance
    while head < table.band.count and table.nodes < table.most_nodes:
        entry = table.band.items[head]
        head += 1
        if entry.distance > table.labels[entry.label]:
            continue
        table.nodes += 1
        edges = entries_of(graph, entry.cell)
        while next_edge(graph, &edges):
            distance = edge_weight(graph, &edges, entry.cell)
            if traffic != NULL:
                if is_walled_off(traffic, edges.cell):
                    continue
                distance += toll(traffic, graph, entry.cell, edges.direction ^ 2)
            if edges.direction == BY_LINK:
                place = cell_of(graph, edges.cell)
            else:
                place = Cell(entry.place.x + DX[edges.direction], entry.place.y + DY[edges.direction])
            improve(table, graph, edges.cell, place, entry.distance + distance, table.bound)
    table.band.count = 0
    return 0
