"""Builds a mesh's layers from its grid or its polygons, and keeps them by the size of body."""

cimport cython

from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport of_radius
from pathfind.mesh.prepared._indexed_search cimport IndexedSearch, indexed_search_for, indexed_search_past
from pathfind.mesh.prepared._hub_labels cimport CornerIndex
from pathfind.mesh.build._stitching cimport stitch
from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh._bodies cimport is_point, place_links
from pathfind.mesh._layer cimport copy_of, grid_layer, polygon_layer, shrunk, without_gaps
from pathfind.mesh.prepared._indexing cimport build_index
from pathfind.mesh.build._cost_tiles cimport cost_tiles
from pathfind.mesh.build._cost_borders cimport cost_surface
from pathfind.mesh.build._cut_tiles cimport changed_shapes, tiles_under
from pathfind.mesh.build._polygon_tiles cimport body_tiles, draft_body_tiles, ground_tiles
from pathfind.mesh.storage._grown_wall cimport reach_of
from pathfind.mesh.storage._surface cimport TILE, Box, SurfaceOwner, bounds_of, empty_box, grown_by
from pathfind.mesh.build._tiles cimport build_tiles

from weakref import WeakValueDictionary

import numpy as np

from pathfind.geometry.rings import Rings
from pathfind.mesh._export import boxes_of, edges_of
from pathfind.mesh.build._cost_borders import catch_up
from pathfind.mesh.build._cost_tiles import costs_in_steps
from pathfind.mesh.build._polygon_tiles import body_in_steps
from pathfind.mesh.build._polygons import surface_of
from pathfind.mesh.build._stitching import stitch_in_steps
from pathfind.mesh.build._tiles import tiles_in_steps
from pathfind.mesh.build.convex import connect_convex
from pathfind.mesh.build.outlines import precision


cdef enum:
    MOST_EDGES = 1 << 20  # in the layers that are kept, at about 130 bytes each
    EDGES_PER_LAYER = 2048  # what one takes apart from its edges
    FEWEST_KEPT = 8
    USUAL_CELLS = 512 * 512  # a map that gets the usual budgets for preparing
    USUAL_POLYGONS = 10_000
    MOST_BUDGETS = 8
    UNITS_ACROSS = 100  # polygons have no cells, so "nearby" is a share of the whole map
    CELLS_PER_CORNER = 512  # what a corner of polygons counts as, in the work of building a layer

WALLS_SHARE = 0.7  # of that work; the rest is for costs
WORK_PER_COST_TILE = 3 * TILE * TILE  # on top of that, for each tile with cells of an unusual cost


cdef object key_of(Footprint body):
    """A radius, or a box's width and height."""
    if body.is_box and (body.x or body.y):
        return 2 * body.x, 2 * body.y
    return body.x


cdef double cost_tolerance(LayerCache layers, TileGrid source) noexcept:
    return layers.edits.step if layers.reader is None else 4 * source.epsilon


def cost_surface_in_steps(LayerCache layers, TileGrid source):
    """A generator that yields the share done, and returns an entry's `cost_grid` and `cost_spares`."""
    cdef list spares = []
    cdef OpenCells cells = None if layers.reader is None else layers.reader.read()
    steps = costs_in_steps(source, layers.edits.areas.copy(), cells, cost_tolerance(layers, source))
    tile_grid = yield from scaled(steps, 0, 0.6)
    yield from scaled(stitch_in_steps(tile_grid, spares), 0.6, 0.8)
    yield from scaled(catch_up(spares[0], 1 if cells is None else cells.usual_cost), 0.8, 1)
    return tile_grid, spares


@cython.final
cdef class CacheEntry:
    def __cinit__(self):
        self.version, self.spares, self.cost_spares, self.drafts = -1, [], [], {}

    cdef CacheEntry without_layer(self):
        """A copy with only what the next layer can be built from."""
        cdef CacheEntry rest = CacheEntry.__new__(CacheEntry)
        rest.tile_grid, rest.spares, rest.edges = self.tile_grid, self.spares, self.edges
        rest.cost_grid, rest.cost_spares, rest.drafts = self.cost_grid, self.cost_spares, self.drafts
        return rest


class Pin:
    """While anybody holds it, the cache keeps a body's layers."""


cdef class LayerCache:
    def __cinit__(self):
        self.exact_layers, self.rect_layers, self.prepared, self.pins = {}, {}, {}, WeakValueDictionary()
        self.edits, self.unit = Edits(), 1

    cdef Layer layer(self, Footprint body, bint of_rects):
        """The layer as of now. `of_rects` asks for a grid's rectangles, and means nothing for polygons."""
        return self.current(body, of_rects and self.reader is not None, True)

    cdef Layer walls(self, Footprint body):
        """The same, for whoever reads no costs. It has none if they would have to be built from nothing."""
        return self.current(body, False, False)

    cdef bint has_costs(self) except -1:
        return bool(self.edits.areas or (self.reader is not None and self.reader.read().costs))

    cdef Layer current(self, Footprint body, bint of_rects, bint needs_costs):
        cdef dict cache = self.rect_layers if of_rects else self.exact_layers
        key = key_of(body)
        cdef CacheEntry old = cache.get(key)
        cdef int64_t version = self.edits.version()
        if old is not None and old.version == version and not (needs_costs and old.lacks_costs):
            return old.layer
        # The old layer must go first, or its surface could not be used again.
        old = cache[key] = CacheEntry.__new__(CacheEntry) if old is None else old.without_layer()
        cdef CacheEntry new = CacheEntry.__new__(CacheEntry)
        cdef Layer layer = self.build(body, of_rects, old)
        layer.usual_cost = layer.least_cost = 1 if self.reader is None else self.reader.read().usual_cost
        if self.has_costs():
            if needs_costs or old.cost_grid is not None:
                new.cost_grid, new.cost_spares = self.add_costs(layer, old), old.cost_spares
            new.lacks_costs = new.cost_grid is None
        layer.all_links = self.edits.all_links()
        if layer.all_links is not None:
            layer.links = place_links(layer, self.walls(of_radius(0)) if key else layer, layer.all_links)
        new.version, new.layer, new.edges = version, layer, layer.surface.edge_count + EDGES_PER_LAYER
        new.edges += 0 if new.cost_grid is None else 2 * layer.surface.edge_count
        new.tile_grid, new.spares = layer.tile_grid, old.spares
        cache[key] = new
        if not old.edges:
            self.make_room(cache)
        return layer

    def pin(self, Footprint body):
        return self.pins.setdefault(key_of(body), Pin())

    def build_in_steps(self, Footprint body, bint of_rects):
        """A generator that makes what a body's layer lacks, and yields the share done. Edits may come in between."""
        cdef dict cache = self.rect_layers if of_rects else self.exact_layers
        cdef CacheEntry entry
        key = key_of(body)
        if key not in cache:
            entry = CacheEntry.__new__(CacheEntry)
            entry.tile_grid = yield from scaled(self.cut_in_steps(body, of_rects), 0, 0.85 * WALLS_SHARE)
            yield from scaled(stitch_in_steps(entry.tile_grid, entry.spares), 0.85 * WALLS_SHARE, WALLS_SHARE)
            cache.setdefault(key, entry)
        source = self.tiles_of(self.current(body, of_rects, False)) if self.has_costs() else None
        if source is not None and (<CacheEntry>cache.get(key, CacheEntry())).lacks_costs:
            costs = yield from scaled(cost_surface_in_steps(self, source), WALLS_SHARE, 1)
            entry = (<CacheEntry>cache.get(key, CacheEntry())).without_layer()
            entry.cost_grid, entry.cost_spares = costs
            cache[key] = entry
        self.layer(body, of_rects)

    cdef TileGrid add_costs(self, Layer layer, CacheEntry earlier):
        """Give a new layer its costs. Returns the tiles that they were made from."""
        cdef OpenCells cells = None if self.reader is None else self.reader.read()
        cdef dict areas = self.edits.areas.copy()
        cdef TileGrid source = self.tiles_of(layer)
        cdef TileGrid tile_grid = cost_tiles(source, areas, cells, cost_tolerance(self, source), earlier.cost_grid)
        layer.costs = cost_surface(tile_grid, layer.usual_cost, earlier.cost_spares)
        if layer.costs is not None:
            layer.least_cost = layer.costs.least_cost
        return tile_grid

    cdef TileGrid tiles_of(self, Layer layer):
        return layer.tile_grid

    cdef int make_room(self, dict cache) except -1:
        """Forget the layers that were built longest ago, while they take too much memory."""
        cdef Py_ssize_t edges = 0
        others = [item for item in cache.copy().items() if item[0] not in self.pins]
        for age, (key, entry) in enumerate(reversed(others)):
            edges += (<CacheEntry>entry).edges
            if edges > MOST_EDGES and age >= FEWEST_KEPT and key not in (0, self.radius):
                cache.pop(key, None)
        return 0

    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier):
        """A new layer, with no links or costs."""
        raise NotImplementedError

    cdef int prepare(self, Layer layer, object progress) except -1:
        cdef Layer known = self.prepared.get(key_of(layer.body))
        if known is not None and known.owner is layer.owner:
            return 0
        layer = copy_of(without_gaps(layer))
        cdef double size = <double>layer.surface.polygon_count / USUAL_POLYGONS
        if layer.cells is not None:
            size = <double>layer.cells.width * layer.cells.height / USUAL_CELLS
        cdef CornerIndex index = build_index(layer.owner, min(max(size, 1), MOST_BUDGETS), progress)
        if index is None:
            return 0
        layer.indexed = indexed_search_for(index, None, None, Point(0, 0))
        self.prepared[key_of(layer.body)] = layer
        self.edits.note(empty_box())  # ties between paths may now go another way
        return 0

    cdef object public_numbers(self, Layer layer):
        """The public number of each of a layer's polygons, or None if that is its own."""
        return None

    cdef list polygons(self, Layer layer):
        raise NotImplementedError


@cython.final
cdef class GridLayers(LayerCache):
    @property
    def work(self):
        """What it takes to build a layer, in cells."""
        cdef OpenCells cells = self.reader.read()
        return cells.width * cells.height

    def cut_in_steps(self, body, of_rects):
        return tiles_in_steps(self.reader.read(), body, of_rects)

    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier):
        cdef OpenCells cells = self.reader.read()
        cdef Layer prepared = None if of_rects else self.prepared.get(key_of(body))
        cdef IndexedSearch indexed = None
        cdef Point half
        if prepared is not None and cells.equals(prepared.cells):
            return copy_of(prepared)
        cdef TileGrid tile_grid = earlier.tile_grid
        if tile_grid is None and prepared is not None:
            tile_grid = prepared.tile_grid
        if tile_grid is None or not cells.equals(tile_grid.cells):
            tile_grid = build_tiles(cells, body, of_rects, tile_grid)
        if prepared is not None:
            half = Point(tile_grid.lattice.x.half, tile_grid.lattice.y.half)
            indexed = indexed_search_for(prepared.indexed.index, prepared.cells, cells, half)
        return grid_layer(tile_grid, stitch(tile_grid, earlier.spares), body, indexed)

    cdef list polygons(self, Layer layer):
        return [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for (x0, y0), (x1, y1) in boxes_of(layer).tolist()]


cdef LayerCache grid_layers(object grid, double radius, bint walls_only):
    cdef LayerCache layers = GridLayers.__new__(GridLayers)
    layers.reader, layers.radius = GridReader(grid, walls_only), radius
    layers.edits.reader = layers.reader
    return layers


@cython.final
cdef class PolygonLayers(LayerCache):
    @property
    def work(self):
        """Rounded up to a power of two, so that it seldom changes while a world is counting slices of it."""
        corners = max(self.ground.surface.edge_count // 3, 4 * self.edits.most_obstacles)
        return CELLS_PER_CORNER * (1 << int(corners).bit_length())

    def cut_in_steps(self, Footprint body, _of_rects):
        cdef Layer base = self.tiled_ground(self.edits.obstacles.copy())
        return body_in_steps(base.tile_grid, base.owner, shrunk(self.ground, body, 1), self.step)

    def tiles_edited(self, Footprint body, int64_t version):
        """Those within reach of the obstacles that have come or gone since a version, as far as the log goes back."""
        cdef TileGrid tile_grid = self.tiles_of(self.walls(of_radius(0)))
        cdef set tiles = set()
        for after, x0, y0, x1, y1 in reversed(self.edits.obstacle_log):
            if after <= version:
                break
            tiles.update(tiles_under(&tile_grid.frame, grown_by(Box(x0, y0, x1, y1), reach_of(body))))
        return len(tiles)

    def cut_ahead(self, Footprint body, Py_ssize_t tiles):
        """Do most of the work on so many of the tiles that a body's layer must cut again."""
        cdef CacheEntry entry = self.exact_layers.get(key_of(body))
        if not tiles or entry is None or entry.tile_grid is None or entry.tile_grid.source is None:
            return
        cdef Layer base = self.tiled_ground(self.edits.obstacles.copy())
        draft_body_tiles(
            base.tile_grid, base.owner, shrunk(self.ground, body, 1), self.step, entry.tile_grid, entry.drafts, tiles
        )

    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier):
        cdef Layer prepared = self.prepared.get(key_of(body)), layer
        cdef dict obstacles = self.edits.obstacles.copy()
        if prepared is None:
            return self.cut(body, obstacles, earlier)
        before, now = set(prepared.obstacles.values()), set(obstacles.values())
        if before == now:
            return copy_of(prepared)
        layer = self.cut(body, obstacles, earlier)
        removed = [each for each in prepared.obstacles.values() if each not in now]
        layer.indexed = indexed_search_past(prepared.indexed.index, removed, reach_of(body))
        return layer

    cdef Layer tiled_ground(self, dict obstacles):
        cdef Layer tiled = self.latest_tiles.pop(None, None)
        cdef TileGrid earlier
        if tiled is None or any(changed_shapes(tiled.obstacles, obstacles)):
            earlier = None if tiled is None else tiled.tile_grid
            tiled = copy_of(self.ground)
            tiled.obstacles = obstacles
            tiled.tile_grid = ground_tiles(self.ground.owner, obstacles, self.step, earlier)
            tiled.owner = stitch(tiled.tile_grid, self.spares)
            tiled.surface = &tiled.owner.surface
        self.latest_tiles[None] = tiled
        return tiled

    cdef TileGrid tiles_of(self, Layer layer):
        return layer.tile_grid or self.tiled_ground({}).tile_grid

    cdef Layer cut(self, Footprint body, dict obstacles, CacheEntry earlier):
        cdef Layer ground = self.ground, layer = copy_of(ground), base
        layer.body, layer.obstacles = body, obstacles
        if is_point(ground, body) and not obstacles:
            return layer
        base = self.tiled_ground(obstacles)
        layer.tile_grid, layer.owner = base.tile_grid, base.owner
        if not is_point(ground, body):
            layer.tile_grid = body_tiles(
                base.tile_grid, base.owner, shrunk(ground, body, 1), self.step, earlier.tile_grid, earlier.drafts
            )
            layer.owner = stitch(layer.tile_grid, earlier.spares)
        layer.surface = &layer.owner.surface
        return layer

    cdef object public_numbers(self, Layer layer):
        return self.ground_numbers if layer.owner is self.ground.owner else None

    cdef list polygons(self, Layer layer):
        rings = rings_of(layer) if self.public_numbers(layer) is None else self.rings
        return [list(map(tuple, ring.tolist())) for ring in rings.split()]


def scaled(steps, double low, double high):
    """A generator's shares, as a part of a larger task."""
    try:
        while True:
            yield low + (high - low) * next(steps)
    except StopIteration as end:
        return end.value


cdef SurfaceOwner merged(triangles):
    return surface_of(*triangles, triangles.twins(), True)[0]


cdef rings_of(Layer layer):
    ends, sides = edges_of(layer)
    return Rings(ends[:, 0], np.searchsorted(sides[:, 0], np.arange(layer.surface.polygon_count + 1)))


cdef LayerCache polygon_layers(object rings, double radius, bint are_triangles, object tolerance):
    cdef PolygonLayers layers = PolygonLayers.__new__(PolygonLayers)
    layers.rings, layers.radius = rings, radius
    layers.are_triangles, layers.tolerance = are_triangles, tolerance
    layers.step, layers.latest_tiles, layers.spares = precision(rings.points), {}, []
    owner, layers.ground_numbers = (merged(rings), None) if are_triangles else connect_convex(rings, tolerance)
    layers.ground = polygon_layer(owner, of_radius(0), 2 * layers.step, None)
    cdef Box box = bounds_of(layers.ground.surface) if layers.ground.surface.polygon_count else Box(0, 0, 0, 0)
    cdef double margin = max(box.x1 - box.x0, box.y1 - box.y0)
    layers.edits.window = box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin
    layers.edits.step = layers.step
    layers.unit = distance(Point(box.x0, box.y0), Point(box.x1, box.y1)) / UNITS_ACROSS or 1
    return layers
