"""Places and straight moves on a layer, in world units."""

cimport cython

from pathfind.core._plane cimport distance, same
from pathfind.mesh.build._stitching cimport stitch
from pathfind.mesh.storage._locate cimport in_sight, nearest_location, next_containing
from pathfind.mesh.storage._surface cimport NONE
from pathfind.mesh.storage._tiling cimport Window, all_tiles, next_tile


@cython.final
cdef class Layer:
    pass


cdef Layer polygon_layer(SurfaceOwner owner, Footprint body, double build_error, IndexedSearch indexed):
    cdef Layer layer = Layer.__new__(Layer)
    layer.owner, layer.surface = owner, &owner.surface
    layer.scale, layer.body, layer.build_error, layer.indexed = 1, body, build_error, indexed
    layer.usual_cost = layer.least_cost = 1
    return layer


cdef Layer grid_layer(TileGrid tile_grid, SurfaceOwner owner, Footprint body, IndexedSearch indexed):
    cdef Layer layer = polygon_layer(owner, body, 0, indexed)
    layer.tile_grid, layer.cells, layer.lattice = tile_grid, tile_grid.cells, &tile_grid.lattice
    layer.origin, layer.scale = tile_grid.cells.origin, tile_grid.cells.cell_size
    return layer


cdef Layer copy_of(Layer layer):
    cdef Layer copy = polygon_layer(layer.owner, layer.body, layer.build_error, layer.indexed)
    copy.origin, copy.scale, copy.tile_grid = layer.origin, layer.scale, layer.tile_grid
    copy.obstacles = layer.obstacles
    copy.cells, copy.lattice = layer.cells, layer.lattice
    return copy


cdef Layer without_gaps(Layer layer):
    if layer.tile_grid is None:
        return layer
    cdef Layer copy = copy_of(layer)
    copy.owner, copy.indexed = stitch(layer.tile_grid, None), None
    copy.surface = &copy.owner.surface
    return copy


cdef int32_t index_without_gaps(Layer layer, int32_t polygon) noexcept nogil:
    if layer.surface.tiles == NULL:
        return polygon
    cdef Window window = all_tiles(&layer.surface.frame)
    cdef int32_t own = layer.surface.polygons[polygon].tile, tile = next_tile(&layer.surface.frame, &window, NONE)
    while tile != own:
        polygon += <int32_t>layer.surface.tiles[tile].mesh.polygon_count
        tile = next_tile(&layer.surface.frame, &window, tile)
    return polygon - layer.surface.tiles[own].polygons.first


cdef Location find_location(Layer layer, Point point) noexcept nogil:
    cdef Location location = Location(to_surface(layer, point), NONE), nearest
    location.polygon = next_containing(layer.surface, location.at, NONE)
    if location.polygon == NONE and layer.build_error > 0:
        nearest = nearest_location(layer.surface, location.at, NONE)
        if distance(nearest.at, location.at) <= layer.build_error:
            return nearest
    return location


cdef bint can_go_straight(Layer layer, Point start, Point goal) noexcept nogil:
    cdef Location location = find_location(layer, start)
    if location.polygon == NONE:
        return False
    if in_sight(layer.surface, location, to_surface(layer, goal)):
        return True
    cdef Point snapped = find_location(layer, goal).at if layer.build_error > 0 else goal
    return not same(snapped, goal) and in_sight(layer.surface, location, snapped)


cdef bint move_onto(Layer layer, Point* point) noexcept nogil:
    cdef Location location = find_location(layer, point[0])
    if location.polygon == NONE:
        location = nearest_location(layer.surface, location.at, NONE)
        if location.polygon == NONE:
            return False
        point[0] = to_world(layer, made_exact(layer, location.at))
    return True
