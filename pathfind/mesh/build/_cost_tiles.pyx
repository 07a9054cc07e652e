"""Cuts tiles along the borders between costs."""

cimport cython
from libc.math cimport floor
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.build._convex_parts cimport ConvexParts
from pathfind.mesh.build._cut_tiles cimport (
    TileCutter, changed_shapes, changed_tiles, framed_like, if_older, shapes_by_tile, tiles_under,
)
from pathfind.mesh.build._draft cimport BOTH, Draft, Line
from pathfind.mesh.build._tiles cimport owner_of
from pathfind.mesh.storage._surface cimport TILE, Box, Surface

from pathfind.mesh.build._cut_tiles import cut_in_steps


cdef struct Block:
    # The costs of a tile's cells, and of the three tiles into which a body's polygons may overhang.
    int left, top
    const double* tiles[4]  # NULL where every cell has the usual cost
    double usual


cdef inline double cost_at(const Block* block, int x, int y) noexcept:
    x, y = max(x - block.left, 0), max(y - block.top, 0)
    cdef const double* tile = block.tiles[2 * (y >= TILE) + (x >= TILE)]
    return block.usual if tile == NULL else tile[y % TILE * TILE + x % TILE]


cdef bint find_border(const Block* block, Box box, double margin, Line* line, double* cost) noexcept:
    """The line between two costs that is nearest to the middle of a box. If there is none, the box's one cost."""
    cdef int x0 = <int>floor(box.x0 + margin), y0 = <int>floor(box.y0 + margin), x, y, best = 0
    cdef int x1 = max(<int>floor(box.x1 - margin), x0), y1 = max(<int>floor(box.y1 - margin), y0)
    for y in range(y0, y1 + 1):
        for x in range(x0, x1 + 1):
            cost[0] = cost_at(block, x, y)
            if min(x - x0, x1 + 1 - x) > best and cost[0] != cost_at(block, x - 1, y):
                best, line[0] = min(x - x0, x1 + 1 - x), Line(Point(x, y), Point(1, 0))
            if min(y - y0, y1 + 1 - y) > best and cost[0] != cost_at(block, x, y - 1):
                best, line[0] = min(y - y0, y1 + 1 - y), Line(Point(x, y), Point(0, 1))
    return best > 0


cdef int cut_by_cells(Draft draft, const Block* block) except -1:
    cdef int32_t piece = 0
    cdef double cost = block.usual
    cdef Line line
    while piece < draft.count:
        while find_border(block, draft.pieces[piece].box, 2 * draft.tolerance, &line, &cost):
            if draft.side_of(piece, line) != BOTH:
                break
            draft.cut(piece, line)
        draft.pieces[piece].cost = cost
        piece += 1
    return 0


@cython.final
cdef class CostCutter(TileCutter):
    """A recipe is the source's tile, its areas, the usual cost, and the costs of a `Block`."""

    cdef int fill(self, Draft draft, Py_ssize_t tile, object recipe) except -1:
        cdef TileGrid source = self.made.source
        cdef const Surface* surface = &source.meshes[tile].surface
        cdef Block block
        cdef ConvexParts area
        cdef Py_ssize_t i
        _, areas, block.usual, cell_costs = recipe
        draft.copy(surface, NULL, surface.polygon_count)
        for i in range(draft.count):
            draft.pieces[i].cost = block.usual
        if source.cells is not None:  # a body's walls are an inset away from the lines between cells
            draft.tolerance = 4 * source.lattice.inset
        if any(cell_costs):
            block.left = <int>(tile % source.frame.columns * TILE)
            block.top = <int>(tile // source.frame.columns * TILE)
            for i in range(4):
                block.tiles[i] = <const double*><char*>cell_costs[i] if cell_costs[i] else NULL
            cut_by_cells(draft, &block)
        for area in areas:
            area.lay_on(draft)
        draft.tolerance = self.tolerance
        return 0

    cdef bint only_copies(self, object recipe) except -1:
        _, areas, usual, cell_costs = recipe
        return usual == 1 and not (areas or any(cell_costs))


cdef CostCutter cost_cutter(TileGrid source, dict areas, OpenCells cells, double tolerance):
    cdef CostCutter cutter = CostCutter.__new__(CostCutter)
    cutter.made, cutter.tolerance = framed_like(source), tolerance
    cutter.made.source, cutter.made.shapes, cutter.made.cells = source, areas, cells
    return cutter


cdef dict recipes_for(TileGrid made, object tiles):
    cdef dict recipes = shapes_by_tile(&made.frame, made.shapes.values(), tiles)
    cdef dict costs = {} if made.cells is None else made.cells.costs
    cdef Py_ssize_t tile, column, row, i
    usual = 1 if made.cells is None else made.cells.usual_cost
    for tile in tiles:
        column, row = tile % made.frame.columns, tile // made.frame.columns
        block = [costs.get((column + i % 2, row + i // 2)) if costs else None for i in range(4)]
        recipes[tile] = owner_of(made.source, tile), recipes[tile], usual, block
    return recipes


cdef object stale_tiles(TileGrid made, TileGrid earlier):
    """Those whose recipes may have changed."""
    cdef Py_ssize_t column, row, i
    if earlier is None or (made.cells is not None and made.cells.usual_cost != earlier.cells.usual_cost):
        return range(made.frame.count)
    cdef set tiles = set(changed_tiles(made.source, earlier.source))
    for shapes in changed_shapes(earlier.shapes, made.shapes):
        for shape in shapes.values():
            tiles.update(tiles_under(&made.frame, (<ConvexParts>shape).box))
    if made.cells is not earlier.cells:
        for (column, row), _ in made.cells.costs.items() ^ earlier.cells.costs.items():
            for i in range(4):
                tiles.add(max(row - i // 2, 0) * made.frame.columns + max(column - i % 2, 0))
    return tiles


cdef TileGrid cost_tiles(TileGrid source, dict areas, OpenCells cells, double tolerance, TileGrid earlier):
    cdef CostCutter cutter = cost_cutter(source, areas, cells, tolerance)
    earlier = if_older(earlier, source)
    return cutter.cut(recipes_for(cutter.made, stale_tiles(cutter.made, earlier)), earlier)


def costs_in_steps(TileGrid source, dict areas, OpenCells cells, double tolerance):
    """A first `cost_tiles`, by `cut_in_steps`."""
    cdef CostCutter cutter = cost_cutter(source, areas, cells, tolerance)
    return cut_in_steps(cutter, recipes_for(cutter.made, stale_tiles(cutter.made, None)).get)
