"""Places and straight moves on a layer, in world units."""

cimport cython

from pathfind.core._plane cimport distance, same
from pathfind.mesh.build._stitching cimport stitch
from pathfind.mesh.storage._locate cimport OUTSIDE, Location, containment, in_sight, nearest_location, next_containing
from pathfind.mesh.storage._surface cimport NONE


@cython.final
cdef class Layer:
    pass


cdef Layer polygon_layer(
    SurfaceOwner owner, SurfaceOwner base, double radius, double build_error, IndexedSearch indexed
):
    cdef Layer layer = Layer.__new__(Layer)
    layer.owner, layer.surface, layer.base = owner, &owner.surface, base
    layer.scale, layer.radius, layer.build_error, layer.indexed = 1, radius, build_error, indexed
    return layer


cdef Layer grid_layer(TileGrid tile_grid, SurfaceOwner owner, double radius, IndexedSearch indexed):
    cdef Layer layer = polygon_layer(owner, None, radius, 0, indexed)
    layer.tile_grid, layer.cells, layer.lattice = tile_grid, tile_grid.cells, &tile_grid.lattice
    layer.origin, layer.scale = tile_grid.cells.origin, tile_grid.cells.cell_size
    return layer


cdef Layer without_gaps(Layer layer):
    if layer.tile_grid is None:
        return layer
    return grid_layer(layer.tile_grid, stitch(layer.tile_grid, None), layer.radius, None)


cdef int32_t index_without_gaps(Layer layer, int32_t polygon) noexcept nogil:
    cdef int32_t own = layer.surface.polygons[polygon].tile, tile
    if layer.surface.tiles == NULL:
        return polygon
    for tile in range(own):
        polygon += <int32_t>layer.surface.tiles[tile].mesh.polygon_count
    return polygon - layer.surface.tiles[own].polygons.first


cdef inline Location find_location(Layer layer, Point point, int32_t* hint) noexcept nogil:
    cdef Location location = Location(to_surface(layer, point), hint[0] if hint != NULL else NONE), nearest
    if not 0 <= location.polygon < layer.surface.polygon_count or (
        containment(layer.surface, location.polygon, location.at) == OUTSIDE
    ):
        location.polygon = next_containing(layer.surface, location.at, NONE)
        if location.polygon == NONE and layer.build_error > 0:
            nearest = nearest_location(layer.surface, location.at, NONE)
            if distance(nearest.at, location.at) <= layer.build_error:
                location = nearest
        keep_hint(hint, location)
    return location


cdef inline void keep_hint(int32_t* hint, Location location) noexcept nogil:
    if hint != NULL:
        hint[0] = location.polygon


cdef int32_t locate(Layer layer, Point point, int32_t* hint) noexcept nogil:
    return find_location(layer, point, hint).polygon


cdef bint can_go_straight(Layer layer, Point start, Point goal, int32_t* hint) noexcept nogil:
    cdef Location location = find_location(layer, start, hint)
    if location.polygon == NONE:
        return False
    if in_sight(layer.surface, location, to_surface(layer, goal)):
        return True
    cdef Point snapped = find_location(layer, goal, NULL).at if layer.build_error > 0 else goal
    return not same(snapped, goal) and in_sight(layer.surface, location, snapped)


cdef bint move_onto(Layer layer, Point* point, int32_t* hint) noexcept nogil:
    cdef Location location = find_location(layer, point[0], hint)
    if location.polygon == NONE:
        location = nearest_location(layer.surface, location.at, NONE)
        if location.polygon == NONE:
            return False
        point[0] = to_world(layer, made_exact(layer, location.at))
        keep_hint(hint, location)
    return True
