"""A heuristic for uneven ground that was not prepared: A* back from the goal, over blocks of cells (Holte and others).

A block's corners are every fourth cell of every fourth row. It is taken to be open ground that costs what its cheapest
cell does, so no route is dearer there than on the map. Each part of a route over such ground can slide, at a cost
that changes linearly, until it lies along a side or a diagonal of a block. So distances between corners are exact
for that ground, and `block_bound` can interpolate them.
"""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._bits cimport lowest_bit
from pathfind.core._heap cimport HeapEntry
from pathfind.core._memory cimport release, zeroed
from pathfind.core._queue cimport queue_pop, queue_push, queue_reset
from pathfind.geometry._sweep cimport Box
from pathfind.grid.search._astar cimport mostly_irregular
from pathfind.grid.search._heuristic cimport BLOCK, BLOCK_SHIFT, Blocks, axis_bound
from pathfind.grid.search._state cimport BETTER, must_pause, note_reopening
from pathfind.grid.storage._steps cimport DX, DY, NEVER, pack, same_cell, steps_apart, unpack
from pathfind.grid.storage._terrain cimport TILE_SHIFT, WALL, at, grown, is_open, tile_box

# The search goes on past the start, by this share of what it has added to the plain bound there. The true cost is
# about so much higher still, and A* will look at whatever is below that.
cdef double OVERSHOOT = 0.2
cdef double LEAST_SHARE = 0.4  # of what cells cost above the plain bound, that their blocks must show
cdef double LEAST_GAIN = 0.15  # over the plain bound
cdef double LEAST_GAIN_IN_PATCHES = 1  # A* runs through patches of one cost, so there is less to save

cdef enum:
    SAMPLES = 16  # blocks by which a query is judged
    NEAR = 16  # steps; A* is as quick alone for a shorter query
    NEAR_IN_PATCHES = 64


cdef bint blocks_pay(Terrain terrain, const SearchState* state) noexcept nogil:
    """Judges by the line to the goal. Where costs are noisy, a block's cheapest cell says little."""
    cdef Cell start = state.start, goal = state.goals.items[0], cell
    cdef double plain = 0, by_blocks = 0, by_cells = 0
    cdef int i
    if not terrain.uneven_count or not (terrain.tiling == NEVER or 1 <= terrain.diagonal_cost <= 2):
        return False
    if steps_apart(NEVER, start, goal) < (NEAR if mostly_irregular(terrain) else NEAR_IN_PATCHES):
        return False
    for i in range(SAMPLES):
        cell.x = start.x + (goal.x - start.x) * i // (SAMPLES - 1)
        cell.y = start.y + (goal.y - start.y) * i // (SAMPLES - 1)
        if is_open(terrain, cell.x, cell.y):
            plain += (1 + state.slack) * state.heuristic.major  # slack raises it for nothing
            by_blocks += block_cost(terrain, block_of(cell))
            by_cells += terrain.costs[at(terrain, cell.x, cell.y)]
    cdef double least_gain = LEAST_GAIN if mostly_irregular(terrain) else LEAST_GAIN_IN_PATCHES
    return by_blocks - plain > max(least_gain * plain, LEAST_SHARE * (by_cells - plain))


@cython.final
cdef class AbstractSearch:
    """The scratch of one thread's searches: 20 bytes a block, taken at first use."""

    def __dealloc__(self):
        release(self.corners)
        release(self.tile_versions)

    cdef int begin(self, SearchState* state) except -1 nogil:
        """The heuristic must be simple, and the map have no links."""
        cdef Cell goal = block_of(state.goals.items[0])
        cdef int i
        new_generation(self)
        self.horizon = INFINITY
        queue_reset(&state.queue, 0, state.heuristic.major, False)
        for i in range(4):
            offer(self, state, Cell(goal.x + BLOCK * (i & 1), goal.y + BLOCK * (i >> 1)), 0)
        return 0

    cdef int advance(self, SearchState* state, int64_t stop) except -1 nogil:
        """Search until `state.expanded` reaches `stop`. Returns whether it has handed the heuristic its blocks."""
        cdef HeapEntry entry
        while not must_pause(state, 1, stop):
            if queue_pop(&state.queue, INFINITY, &entry):
                settle(self, state, unpack(entry.item), entry.key)
                continue
            if self.horizon < INFINITY:  # else an edit has cut the start off
                state.heuristic.blocks = Blocks(
                    corner_at(self, Cell(0, 0)), self.stride, self.generation, self.horizon, state.start
                )
            return True
        return False


cdef int new_generation(AbstractSearch search) except -1 nogil:
    search.stride = ((search.terrain.width - 1) >> BLOCK_SHIFT) + 4
    cdef Py_ssize_t count = search.stride * (((search.terrain.height - 1) >> BLOCK_SHIFT) + 4), i
    if search.tile_versions == NULL:
        search.tile_versions = <int64_t*>zeroed(search.terrain.tile_versions.shape[0], sizeof(int64_t))
    if search.corners == NULL:
        search.corners = <Corner*>zeroed(count, sizeof(Corner))
    search.generation += 1
    if not search.generation:
        for i in range(count):
            search.corners[i].stamp = 0
        search.generation = 1
    return 0


cdef inline Cell block_of(Cell cell) noexcept nogil:
    return Cell(cell.x - cell.x % BLOCK, cell.y - cell.y % BLOCK)


cdef inline Corner* corner_at(AbstractSearch search, Cell cell) noexcept nogil:
    return search.corners + ((cell.y >> BLOCK_SHIFT) + 1) * search.stride + (cell.x >> BLOCK_SHIFT) + 1


cdef inline double block_cost(Terrain terrain, Cell corner) noexcept nogil:
    cdef Box box = grown(terrain, Box(corner.x, corner.y, corner.x + BLOCK, corner.y + BLOCK), 0)
    cdef double least = INFINITY
    cdef Py_ssize_t index
    cdef int y
    for y in range(box.y0, box.y1 + 1):
        for index in range(at(terrain, box.x0, y), at(terrain, box.x1 + 1, y)):
            least = min(least, INFINITY if terrain.flags[index] & WALL else terrain.costs[index])
    return least


cdef void price_tile(AbstractSearch search, Py_ssize_t tile) noexcept nogil:
    """A block shares its last row and column with the next tile. Edits stamp a margin, which covers that."""
    cdef Box box = tile_box(search.terrain, tile)
    cdef int row, column
    cdef Cell cell
    for row in range(box.y0 >> BLOCK_SHIFT, (box.y1 >> BLOCK_SHIFT) + 1):
        for column in range(box.x0 >> BLOCK_SHIFT, (box.x1 >> BLOCK_SHIFT) + 1):
            cell = Cell(column * BLOCK, row * BLOCK)
            corner_at(search, cell).cost = block_cost(search.terrain, cell)
    search.tile_versions[tile] = search.terrain.tile_versions[tile]


cdef inline void price_blocks(AbstractSearch search, Cell cell) noexcept nogil:
    """Bring the four blocks round a corner up to date."""
    cdef Box box = grown(search.terrain, Box(cell.x - BLOCK, cell.y - BLOCK, cell.x, cell.y), 0)
    cdef Py_ssize_t tile
    cdef int i
    for i in range(4):
        tile = ((box.y1 if i & 2 else box.y0) >> TILE_SHIFT) * search.terrain.tiles_across
        tile += (box.x1 if i & 1 else box.x0) >> TILE_SHIFT
        if search.tile_versions[tile] != search.terrain.tile_versions[tile]:
            price_tile(search, tile)


cdef inline int offer(AbstractSearch search, SearchState* state, Cell cell, double distance) except -1 nogil:
    cdef Corner* corner = corner_at(search, cell)
    cdef double ahead = axis_bound(&state.heuristic, cell, state.start)
    if (corner.stamp == search.generation) & (corner.distance + ahead < state.queue.floor + state.queue.width):
        note_reopening(state)
    corner.distance, corner.stamp = distance, search.generation
    return queue_push(&state.queue, distance + ahead, pack(cell.x, cell.y))


cdef inline int settle(AbstractSearch search, SearchState* state, Cell cell, double total) except -1 nogil:
    """Expand a corner. One beyond the horizon may have a shorter way than it knows, so it keeps only what is sure."""
    cdef Corner* corner = corner_at(search, cell)
    cdef double ahead = axis_bound(&state.heuristic, cell, state.start), added
    if total * BETTER > corner.distance + ahead:  # it has improved since
        return 0
    if search.horizon == INFINITY and same_cell(cell, block_of(state.start)):
        added = max(total - axis_bound(&state.heuristic, state.start, state.goals.items[0]), 0.0)
        search.horizon = total + OVERSHOOT * added + 2 * BLOCK * state.heuristic.major
    if total >= search.horizon:
        corner.distance = min(corner.distance, search.horizon - ahead)
        return 0
    state.expanded += 1
    price_blocks(search, cell)
    return expand(search, state, corner, cell)


cdef inline int expand(AbstractSearch search, SearchState* state, const Corner* corner, Cell cell) except -1 nogil:
    cdef const Corner* other
    cdef double prices[4]
    cdef double distances[8]
    cdef double diagonal = BLOCK * (2 if search.terrain.tiling == NEVER else search.terrain.diagonal_cost)
    cdef int direction, moves = 0
    for direction in range(4):  # a large body may not fit on the cheapest cells
        other = corner + min(DY[4 + direction], 0) * search.stride + min(DX[4 + direction], 0)
        prices[direction] = max(other.cost, state.heuristic.major) if other.cost > 0 else INFINITY
    for direction in range(4):  # a side costs what the cheaper of its blocks does
        distances[direction] = corner.distance + BLOCK * min(prices[direction], prices[(direction + 3) & 3])
        distances[4 + direction] = corner.distance + diagonal * prices[direction]
    for direction in range(8):  # with no branches, as they could not be predicted
        other = corner + DY[direction] * search.stride + DX[direction]
        moves |= (
            (other.stamp != search.generation) & (distances[direction] < INFINITY)
            | (distances[direction] < other.distance * BETTER)
        ) << direction
    while moves:
        direction = lowest_bit(moves)
        moves &= moves - 1
        offer(search, state, Cell(cell.x + BLOCK * DX[direction], cell.y + BLOCK * DY[direction]), distances[direction])
    return 0
