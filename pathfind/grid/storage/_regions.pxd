cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from pathfind.core._bits cimport count_bits
from pathfind.core._path cimport Cell
from pathfind.grid.storage._nearest cimport Destination
from pathfind.grid.storage._terrain cimport Terrain


cdef enum:
    PITCH = 63  # a patch is 64 cells wide, and shares its last row and column with its neighbours


cdef struct Seam:  # the two labels of each gate: a run of joined cells on the line shared with the west or north patch
    int count
    uint16_t ours[64]
    uint16_t theirs[64]


cdef struct Patch:
    uint64_t opens[64]
    uint64_t starts[64]  # a bit where a run of joined cells begins
    uint16_t first_runs[64]
    uint16_t* labels  # per run
    Py_ssize_t run_count, capacity
    Seam seams[2]


cdef struct Summary:  # the part of a patch that joining reads, kept apart so that it stays in cache
    int32_t label_count, first_node
    bint by_walls  # its labels and seams are complete, and were made on a map without passages
    uint64_t stale  # a bit for each row that must be read again


cdef struct Gate:
    int32_t nodes[2]
    bint closes_loop  # the gates before it already join the two


cdef struct CellList:
    Cell* items
    Py_ssize_t count, capacity


@cython.final
cdef class Regions:
    cdef Terrain terrain
    cdef Patch* patches
    cdef Summary* summaries
    cdef int across, down
    cdef int32_t* roots  # per label of each patch
    cdef Py_ssize_t root_count, root_capacity
    cdef Gate* gates
    cdef Py_ssize_t gate_count, gate_capacity
    cdef int64_t version, links_version
    cdef int64_t gates_version
    cdef bint joined
    cdef int refresh(self) except -1 nogil
    cdef int nearest(self, int32_t region, const Destination* destination, CellList* ties) except -1 nogil


cdef Regions new_regions(Terrain terrain)
cdef int add_cell(CellList* cells, int x, int y) except -1 nogil
cdef int keep_nearest(CellList* ties, double* least, double gap, int x, int y) except -1 nogil


cdef inline int32_t find(int32_t* parents, int32_t node) noexcept nogil:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


cdef inline int run_at(const Patch* patch, int x, int y) noexcept nogil:
    return patch.first_runs[y] + count_bits(patch.starts[y] << (63 - x)) - 1


cdef inline int32_t node_of(Regions regions, Cell cell) noexcept nogil:
    cdef unsigned x = cell.x, y = cell.y
    cdef Py_ssize_t index = y // PITCH * regions.across + x // PITCH
    cdef const Patch* patch = regions.patches + index
    return regions.summaries[index].first_node + patch.labels[run_at(patch, x % PITCH, y % PITCH)]


cdef inline int32_t region_of(Regions regions, Cell cell) noexcept nogil:
    """The region of an open cell. There is no route between different regions."""
    return regions.roots[node_of(regions, cell)]
