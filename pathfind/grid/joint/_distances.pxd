from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from pathfind.core._path cimport Cell
from pathfind.grid.joint._graph cimport Edges, Graph, edge_weight
from pathfind.grid.joint._occupancy cimport Traffic, toll


cdef enum:
    BLOCK_SHIFT = 4  # labels are stored in blocks of 16 cells
    BLOCK = 1 << BLOCK_SHIFT
    UNSEEN = 0xFFFF  # in `counts`


cdef struct Block:
    int32_t key  # 0 in an empty place
    int32_t first  # in `labels`


cdef struct Open:
    int32_t cell, label  # the second is an index in `labels`
    float distance, total  # as they were when it was listed
    Cell place


cdef struct OpenList:
    Open* items
    Py_ssize_t count, capacity


cdef struct Table:  # a zeroed struct is ready for `begin_table`
    const uint16_t* counts  # every cell's distance, if `count_steps` has filled them in; else NULL
    Block* blocks  # a hash table
    int32_t mask
    float* labels
    Py_ssize_t label_count, label_capacity
    OpenList band, beyond
    float bound, width  # cells whose distance and estimate add up to less than `bound` are settled
    Cell aim
    float major, minor  # the estimate's price for each cell of the longer and of the shorter axis
    int64_t nodes, most_nodes
    Traffic traffic  # `sites` is NULL if there is none


cdef int begin_table(Table* table, const Graph* graph, int32_t aim, int64_t most_nodes) except -1 nogil
cdef int add_source(Table* table, const Graph* graph, int32_t cell, float distance) except -1 nogil
cdef float settle(Table* table, const Graph* graph, int32_t cell) except -1 nogil
cdef void free_table(Table* table) noexcept nogil
cdef void count_steps(const Graph* graph, int32_t goal, uint16_t* counts, int32_t* queue) noexcept nogil


cdef inline Block* find_block(const Table* table, int32_t cell) noexcept nogil:
    """The block that holds a cell's label, or the empty place for it."""
    cdef int32_t key = (cell >> BLOCK_SHIFT) + 1
    cdef unsigned place = (<unsigned>key * 0x9E3779B1U) >> 8 & table.mask
    while table.blocks[place].key != key and table.blocks[place].key:
        place = (place + 1) & table.mask
    return table.blocks + place


cdef inline float label_of(const Table* table, int32_t cell) noexcept nogil:
    """The weight of the best way found so far, with no more searching."""
    cdef const Block* block = find_block(table, cell)
    return table.labels[block.first + (cell & (BLOCK - 1))] if block.key else INFINITY


cdef inline float distance_from(Table* table, const Graph* graph, int32_t cell) except -1 nogil:
    if table.counts == NULL:
        return settle(table, graph, cell)
    return INFINITY if table.counts[cell] == UNSEEN else table.counts[cell]


cdef inline float exit_weight(const Table* table, const Graph* graph, const Edges* edge) noexcept nogil:
    """The weight of an edge from `exits_of`, as the table's search sees it."""
    cdef float weight = edge_weight(graph, edge, edge.cell)
    return weight if table.traffic.sites == NULL else weight + toll(&table.traffic, graph, edge.cell, edge.direction)
