cimport cython
from libc.stdint cimport int64_t

from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh._layer cimport Layer
from pathfind.mesh.build._grid_reader cimport GridReader
from pathfind.mesh.build._tiles cimport TileGrid
from pathfind.mesh.edits._edits cimport Edits


@cython.final
cdef class CacheEntry:
    cdef Layer layer  # None while the next is being built
    cdef int64_t version
    cdef bint lacks_costs  # the mesh has some, but only its walls have been asked for
    cdef Py_ssize_t edges  # a measure of its memory
    # What the next layer starts from.
    cdef TileGrid tile_grid, cost_grid
    cdef list spares, cost_spares
    cdef dict drafts  # of tiles that edits have changed; see `TileCutter.ahead`
    cdef CacheEntry without_layer(self)


cdef class LayerCache:
    # What a mesh is made from, and the layers made from that so far. All that changes is kept in dicts,
    # whose items any thread may replace at any time.
    cdef GridReader reader  # None for polygons
    cdef Edits edits
    cdef double radius  # the mesh's own
    cdef double unit  # a cell or what stands for one, in the surface's units
    cdef dict exact_layers, rect_layers  # by `key_of` their body
    cdef dict prepared  # the layer as it was when prepared, by the same key
    cdef object pins  # by the same key, for as long as anybody holds them
    cdef Layer layer(self, Footprint body, bint of_rects)
    cdef Layer walls(self, Footprint body)
    cdef Layer current(self, Footprint body, bint of_rects, bint needs_costs)
    cdef bint has_costs(self) except -1
    cdef Layer build(self, Footprint body, bint of_rects, CacheEntry earlier)
    cdef TileGrid add_costs(self, Layer layer, CacheEntry earlier)
    cdef TileGrid tiles_of(self, Layer layer)
    cdef int make_room(self, dict cache) except -1
    cdef int prepare(self, Layer layer, object progress) except -1
    cdef object public_numbers(self, Layer layer)
    cdef list polygons(self, Layer layer)


@cython.final
cdef class PolygonLayers(LayerCache):
    cdef object rings, tolerance
    cdef bint are_triangles  # from an outline, and not the user's own polygons
    cdef Layer ground  # as it was given
    cdef object ground_numbers
    cdef double step  # to which its points are rounded
    cdef dict latest_tiles  # one item, which any thread may replace: the layer of the ground in tiles
    cdef list spares  # for that
    cdef Layer tiled_ground(self, dict obstacles)
    cdef Layer cut(self, Footprint body, dict obstacles, CacheEntry earlier)


cdef object key_of(Footprint body)
cdef LayerCache grid_layers(object grid, double radius, bint walls_only)
cdef LayerCache polygon_layers(object rings, double radius, bint are_triangles, object tolerance)
