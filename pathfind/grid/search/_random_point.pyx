"""Random places on square cells. A piece is the square of centres for which a body is on one block."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._path cimport FOUND, Cell
from pathfind.core._read cimport Point
from pathfind.geometry._sampling cimport ACCEPTED, ANY_PIECE, LIST_PIECES, REJECTED, Sampler
from pathfind.grid.search._cell_planner cimport UNLIMITED, CellPlanner, CellQuery
from pathfind.grid.search._heuristic cimport TIGHTEST
from pathfind.grid.search._path_planner cimport SNAP_CELLS, PathPlanner, block_under
from pathfind.grid.search._searches cimport borrow, hand_back
from pathfind.grid.sight._line_of_sight cimport body_passes
from pathfind.grid.storage._frame cimport Frame, block_at, block_middle, body_size, half_in_cells, to_world
from pathfind.grid.storage._nearest cimport cell_destination
from pathfind.grid.storage._regions cimport add_cell, region_of
from pathfind.grid.storage._storage cimport terrain_of
from pathfind.grid.storage._terrain cimport is_open


@cython.final
cdef class GridSampler(Sampler):
    cdef CellPlanner cells
    cdef Point half
    cdef Cell home  # the block of `near`
    cdef bint must_search  # with one-way rules, not all of a region can be reached

    cdef bint in_region(self, Cell cell) noexcept:
        return is_open(self.cells.terrain, cell.x, cell.y) and (
            not self.has_near or region_of(self.cells.regions, cell) == region_of(self.cells.regions, self.home)
        )

    cdef int judge(self, Point point, int32_t piece) except -1:
        if not body_passes(self.cells.source, point, point, self.half):
            return REJECTED
        cdef Cell cell = block_under(self.cells.terrain, self.cells.size, point)
        if not self.in_region(cell):
            return REJECTED
        if piece != ANY_PIECE or not self.must_search:
            return ACCEPTED
        cdef CellQuery query = CellQuery(
            start=self.home, destination=cell_destination(cell.x, cell.y), max_nodes=UNLIMITED, slack=0,
            metric=TIGHTEST, partial=False, adjacent=False,
        )
        self.cells.targets.count = 0
        add_cell(&self.cells.targets, cell.x, cell.y)
        self.cells.begin(&query)
        self.cells.advance(UNLIMITED)
        return ACCEPTED if self.cells.route.outcome == FOUND else LIST_PIECES

    cdef int add_block(self, Cell cell) except -1:
        cdef Point middle = block_middle(self.cells.size, cell)
        return self.add_piece(Point(middle.x - 0.5, middle.y - 0.5), Point(middle.x + 0.5, middle.y + 0.5), 0)

    cdef int list_pieces(self) except -1:
        cdef int width = self.cells.size.width, height = self.cells.size.height, x, y
        cdef Cell cell
        if self.must_search:
            self.cells.spread(self.home, INFINITY)
            for cell in self.cells.astar.listed.items[:self.cells.astar.listed.count]:
                self.add_block(cell)
            return 0
        for y in range(block_at(height, self.low.y), block_at(height, self.high.y) + 1):
            for x in range(block_at(width, self.low.x), block_at(width, self.high.x) + 1):
                if self.in_region(Cell(x, y)):
                    self.add_block(Cell(x, y))
        return 0


cdef object random_point(Searches searches, object rng, object near, object distance, Footprint body):
    cdef GridSampler sampler = GridSampler.__new__(GridSampler)
    terrain = terrain_of(searches.storage)
    cdef Frame frame = searches.storage.frame
    sampler.read(rng, near, distance, frame.origin, frame.cell_size)
    cdef Point point = sampler.center, half = half_in_cells(&frame, body)
    cdef PathPlanner planner = borrow(searches, body_size(half), half.x > 0)
    try:
        sampler.cells, sampler.half = planner.cells, half
        if sampler.has_near:
            if not planner.place(&point, half, SNAP_CELLS):
                return None
            sampler.home = block_under(planner.cells.terrain, planner.cells.size, point)
            if not is_open(planner.cells.terrain, sampler.home.x, sampler.home.y):
                return None
            sampler.must_search = terrain.passage_count or terrain.links.leaving.count
        if not sampler.draw(half, Point(terrain.width - half.x, terrain.height - half.y), &point):
            return None
    finally:
        hand_back(searches, planner)
    point = to_world(&frame, point)
    return point.x, point.y
