"""Builds a mesh's layers from its grid or its polygons, and keeps them by the size of body."""

cimport cython

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport of_radius
from pathfind.mesh.prepared._indexed_search cimport IndexedSearch, indexed_search_for
from pathfind.mesh.prepared._hub_labels cimport CornerIndex
from pathfind.mesh.build._stitching cimport stitch
from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh._layer cimport grid_layer, polygon_layer, without_gaps
from pathfind.mesh.prepared._indexing cimport build_index
from pathfind.mesh.storage._surface cimport SurfaceOwner
from pathfind.mesh.build._tiles cimport build_tiles

import numpy as np

from pathfind.geometry.rings import Rings
from pathfind.mesh._export import boxes_of, edges_of, walls_of
from pathfind.mesh.build._polygons import surface_of
from pathfind.mesh.build.convex import connect_convex
from pathfind.mesh.build.outlines import precision, triangles_for_body


cdef enum:
    MOST_RADII = 16
    USUAL_CELLS = 512 * 512  # a map that gets the usual budgets for preparing
    USUAL_POLYGONS = 10_000
    MOST_BUDGETS = 8


cdef object key_of(Footprint body):
    """A radius, or a box's width and height."""
    if body.is_box and (body.x or body.y):
        return 2 * body.x, 2 * body.y
    return body.x


@cython.final
cdef class CacheEntry:
    pass


cdef class LayerCache:
    def __cinit__(self):
        self.exact_layers, self.rect_layers, self.prepared = {}, {}, {}

    cdef int64_t version(self) except -1:
        return 0 if self.reader is None else self.reader.version()

    cdef Layer layer(self, Footprint body, bint of_rects):
        """The layer as of now. `of_rects` asks for a grid's rectangles, and means nothing for polygons."""
        of_rects = of_rects and self.reader is not None
        cdef dict cache = self.rect_layers if of_rects else self.exact_layers
        key = key_of(body)
        cdef CacheEntry old = cache.get(key)
        cdef int64_t version = self.version()
        if old is not None and old.version == version and old.preparations == len(self.prepared):
            return old.layer
        old = None  # or its surface could not be used again
        old = self.retire(cache, key)
        cdef CacheEntry new = CacheEntry.__new__(CacheEntry)
        new.version, new.preparations = version, len(self.prepared)
        new.layer = self.build(body, of_rects, old)
        new.tile_grid, new.spares = new.layer.tile_grid, old.spares
        cache[key] = new
        return new.layer

    cdef CacheEntry retire(self, dict cache, object key):
        """Replace what is cached for a body by only what the next layer can be built from."""
        cdef CacheEntry old = cache.get(key), rest = CacheEntry.__new__(CacheEntry)
        rest.version, rest.spares = -1, []
        if old is not None:
            rest.tile_grid, rest.spares = old.tile_grid, old.spares
            rest.layer = old.layer if self.reader is None else None
        elif len(cache) >= MOST_RADII:
            others = [each for each in cache.copy() if each not in (0, self.radius)]
            for oldest in others[:1 + len(cache) - MOST_RADII]:
                cache.pop(oldest, None)
        cache[key] = rest
        return rest

    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier):
        raise NotImplementedError

    cdef int prepare(self, Layer layer, object progress) except -1:
        if layer is self.prepared.get(key_of(layer.body)):
            return 0
        layer = without_gaps(layer)
        cdef double size = <double>layer.surface.polygon_count / USUAL_POLYGONS
        if layer.cells is not None:
            size = <double>layer.cells.width * layer.cells.height / USUAL_CELLS
        cdef CornerIndex index = build_index(layer.owner, min(max(size, 1), MOST_BUDGETS), progress)
        if index is None:
            return 0
        cdef IndexedSearch indexed = indexed_search_for(index, None, None, Point(0, 0))
        self.prepared[key_of(layer.body)] = (
            polygon_layer(layer.owner, layer.body, layer.build_error, indexed)
            if layer.cells is None
            else grid_layer(layer.tile_grid, layer.owner, layer.body, indexed)
        )
        self.retire(self.exact_layers, key_of(layer.body))
        return 0

    cdef object public_numbers(self, Layer layer):
        """The public number of each of a layer's polygons, or None if that is its own."""
        return None

    cdef list polygons(self, Layer layer):
        raise NotImplementedError


@cython.final
cdef class GridLayers(LayerCache):
    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier):
        cdef OpenCells cells = self.reader.read()
        cdef Layer prepared = None if of_rects else self.prepared.get(key_of(body))
        cdef IndexedSearch indexed = None
        cdef Point half
        if prepared is not None and cells.equals(prepared.cells):
            return prepared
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
    return layers


@cython.final
cdef class PolygonLayers(LayerCache):
    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier):
        if key_of(body) in self.prepared:
            return self.prepared[key_of(body)]
        if earlier.layer is not None:
            return earlier.layer
        if key_of(body) == 0:
            return self.base
        triangles = triangles_for_body(walls_of(self.base), rings_of(self.base), key_of(body))
        return polygon_layer(merged(triangles), body, self.base.build_error, None)

    cdef object public_numbers(self, Layer layer):
        return self.base_numbers if layer.owner is self.base.owner else None

    cdef list polygons(self, Layer layer):
        rings = rings_of(layer) if self.public_numbers(layer) is None else self.rings
        return [list(map(tuple, ring.tolist())) for ring in rings.split()]


cdef SurfaceOwner merged(triangles):
    return surface_of(*triangles, triangles.twins(), True)[0]


cdef rings_of(Layer layer):
    ends, sides = edges_of(layer)
    return Rings(ends[:, 0], np.searchsorted(sides[:, 0], np.arange(layer.surface.polygon_count + 1)))


cdef LayerCache polygon_layers(object rings, double radius, bint are_triangles, object tolerance):
    cdef PolygonLayers layers = PolygonLayers.__new__(PolygonLayers)
    layers.rings, layers.radius = rings, radius
    layers.are_triangles, layers.tolerance = are_triangles, tolerance
    owner, layers.base_numbers = (merged(rings), None) if are_triangles else connect_convex(rings, tolerance)
    layers.base = polygon_layer(owner, of_radius(0), 2 * precision(rings.points), None)
    layers.layer(of_radius(radius), False)
    return layers
