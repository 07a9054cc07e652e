"""The two things that a mesh can be made from, a grid and polygons, and the cache of their layers."""

cimport cython

from pathfind.mesh._guide cimport Guide, guide_for
from pathfind.mesh._hubs cimport Hubs
from pathfind.mesh._joining cimport joined
from pathfind.mesh._lattice cimport Cells
from pathfind.mesh._layer cimport grid_layer, polygon_layer, without_gaps
from pathfind.mesh._prepare cimport build_hubs
from pathfind.mesh._surface cimport TILE, Shape
from pathfind.mesh._tiles cimport tiling_of

import numpy as np

from pathfind.mesh._plain import boxes_of, edges_of, walls_of
from pathfind.mesh._rings import shape_of
from pathfind.mesh.convex import Rings, link_convex
from pathfind.mesh.outlines import precision, triangles_for_disc


cdef enum:
    MOST_RADII = 16
    USUAL_CELLS = 512 * 512  # a map that gets the usual budgets for preparing
    USUAL_POLYGONS = 10_000
    MOST_BUDGETS = 8


@cython.final
cdef class Cached:
    pass


cdef class Source:
    def __cinit__(self):
        self.exact_layers, self.rect_layers, self.prepared = {}, {}, {}

    cdef int64_t version(self) except -1:
        return 0 if self.reader is None else self.reader.version()

    cdef Layer layer(self, double radius, bint of_rects):
        """The layer as of now. `of_rects` asks for a grid's rectangles, and means nothing for polygons."""
        of_rects = of_rects and self.reader is not None
        cdef dict cache = self.rect_layers if of_rects else self.exact_layers
        cdef Cached old = cache.get(radius)
        cdef int64_t version = self.version()
        if old is not None and old.version == version and old.preparations == len(self.prepared):
            return old.layer
        old = None  # or its surface could not be used again
        old = self.retire(cache, radius)
        cdef Cached new = Cached.__new__(Cached)
        new.version, new.preparations = version, len(self.prepared)
        new.layer = self.build(radius, of_rects, old)
        new.tiling, new.spares = new.layer.tiling, old.spares
        cache[radius] = new
        return new.layer

    cdef Cached retire(self, dict cache, double radius):
        """Replace what is cached for a radius by only what the next layer can be built from."""
        cdef Cached old = cache.get(radius), rest = Cached.__new__(Cached)
        rest.version, rest.spares = -1, []
        if old is not None:
            rest.tiling, rest.spares = old.tiling, old.spares
            rest.layer = old.layer if self.reader is None else None
        elif len(cache) >= MOST_RADII:
            others = [each for each in cache.copy() if each != self.radius]
            for oldest in others[:1 + len(cache) - MOST_RADII]:
                cache.pop(oldest, None)
        cache[radius] = rest
        return rest

    cdef Layer build(self, double radius, bint of_rects, Cached earlier):
        raise NotImplementedError

    cdef int prepare(self, Layer layer, object progress) except -1:
        if layer is self.prepared.get(layer.radius):
            return 0
        layer = without_gaps(layer)
        cdef double size = <double>layer.surface.polygon_count / USUAL_POLYGONS
        if layer.cells is not None:
            size = <double>layer.cells.width * layer.cells.height / USUAL_CELLS
        cdef Hubs hubs = build_hubs(layer.shape, min(max(size, 1), MOST_BUDGETS), progress)
        if hubs is None:
            return 0
        cdef Guide guide = guide_for(hubs, None, None, 0)
        self.prepared[layer.radius] = (
            polygon_layer(layer.shape, layer.ground, layer.radius, layer.grace, guide)
            if layer.cells is None
            else grid_layer(layer.tiling, layer.shape, layer.radius, guide)
        )
        self.retire(self.exact_layers, layer.radius)
        return 0

    cdef object labels(self, Layer layer):
        """The public number of each of a layer's polygons, or None if that is its own."""
        return None

    cdef list polygons(self, Layer layer):
        raise NotImplementedError

    cdef dict saved(self):
        raise NotImplementedError


@cython.final
cdef class GridSource(Source):
    cdef Layer build(self, double radius, bint of_rects, Cached earlier):
        cdef Cells cells = self.reader.read()
        cdef Layer prepared = None if of_rects else self.prepared.get(radius)
        cdef Guide guide = None
        if prepared is not None and cells.equals(prepared.cells):
            return prepared
        cdef Tiling tiling = earlier.tiling
        if tiling is None and prepared is not None:
            tiling = prepared.tiling
        if tiling is None or not cells.equals(tiling.cells):
            tiling = tiling_of(cells, radius / cells.cell_size, of_rects, tiling)
        if prepared is not None:
            guide = guide_for(prepared.guide.hubs, prepared.cells, cells, tiling.lattice.radius)
        return grid_layer(tiling, joined(tiling, earlier.spares), radius, guide)

    cdef list polygons(self, Layer layer):
        return [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for (x0, y0), (x1, y1) in boxes_of(layer).tolist()]

    cdef dict saved(self):
        return {
            "grid": self.reader.grid,
            "walls_only": self.reader.walls_only,
            "radius": self.radius,
            "prepared": [
                (radius, saved_cells((<Layer>layer).cells)) for radius, layer in self.prepared.copy().items()
            ],
        }


cdef bytes saved_cells(Cells cells):
    return np.frombuffer(b"".join(cells.bands), np.uint64).astype("<u8").tobytes()


cdef Cells restored_cells(GridReader reader, bytes saved):
    cdef Cells cells = reader.blank(None)
    cdef Py_ssize_t band
    rows = np.frombuffer(saved, "<u8").reshape(cells.height, cells.stride)
    for band in range(len(cells.bands)):
        cells.own_band(band)
        np.frombuffer(cells.bands[band], np.uint64)[:] = rows[band * TILE:(band + 1) * TILE].ravel()
    return cells


cdef Source grid_source(object grid, double radius, bint walls_only):
    cdef Source source = GridSource.__new__(GridSource)
    source.reader, source.radius = GridReader(grid, walls_only), radius
    return source


@cython.final
cdef class PolygonSource(Source):
    cdef object rings, tolerance
    cdef bint are_triangles  # from an outline, and not the user's own polygons
    cdef Layer ground
    cdef object ground_labels

    cdef Layer build(self, double radius, bint of_rects, Cached earlier):
        if radius in self.prepared:
            return self.prepared[radius]
        if earlier.layer is not None:
            return earlier.layer
        if radius == 0:
            return self.ground
        triangles = triangles_for_disc(walls_of(self.ground), rings_of(self.ground), radius)
        return polygon_layer(merged(triangles), self.ground.shape, radius, self.ground.grace, None)

    cdef object labels(self, Layer layer):
        return self.ground_labels if layer.shape is self.ground.shape else None

    cdef list polygons(self, Layer layer):
        rings = rings_of(layer) if self.labels(layer) is None else self.rings
        return [list(map(tuple, ring.tolist())) for ring in rings.split()]

    cdef dict saved(self):
        return {
            "polygons": [ring.tolist() for ring in self.rings.split()],
            "are_triangles": self.are_triangles,
            "tolerance": self.tolerance,
            "radius": self.radius,
            "prepared": [(radius, None) for radius in self.prepared.copy()],
        }


cdef Shape merged(triangles):
    return shape_of(*triangles, triangles.twins(), True)[0]


cdef rings_of(Layer layer):
    ends, sides = edges_of(layer)
    return Rings(ends[:, 0], np.searchsorted(sides[:, 0], np.arange(layer.surface.polygon_count + 1)))


cdef Source polygon_source(object rings, double radius, bint are_triangles, object tolerance):
    cdef PolygonSource source = PolygonSource.__new__(PolygonSource)
    source.rings, source.radius = rings, radius
    source.are_triangles, source.tolerance = are_triangles, tolerance
    shape, source.ground_labels = (merged(rings), None) if are_triangles else link_convex(rings, tolerance)
    source.ground = polygon_layer(shape, shape, 0, 2 * precision(rings.points), None)
    source.layer(radius, False)
    return source


cdef Source restore_source(dict state):
    """Preparing again, for the walls of that time, settles ties between paths just as they were."""
    cdef Source source
    cdef Cells cells
    cdef Tiling tiling
    if "grid" in state:
        source = grid_source(state["grid"], state["radius"], state["walls_only"])
    else:
        rings = Rings.of([np.array(ring, float) for ring in state["polygons"]])
        source = polygon_source(rings, state["radius"], state["are_triangles"], state["tolerance"])
    for radius, words in state["prepared"]:
        if words is None:
            source.prepare(source.layer(radius, False), None)
            continue
        cells = restored_cells(source.reader, words)
        tiling = tiling_of(cells, radius / cells.cell_size, False, None)
        source.prepare(grid_layer(tiling, joined(tiling, None), radius, None), None)
    return source
