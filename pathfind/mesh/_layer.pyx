"""Places and straight moves on a layer, in world units."""

cimport cython

from pathfind.core._plane cimport distance, same
from pathfind.mesh._joining cimport joined
from pathfind.mesh._locate cimport OUTSIDE, Spot, holding, in_sight, nearest_spot, next_holder
from pathfind.mesh._surface cimport NONE


@cython.final
cdef class Layer:
    pass


cdef Layer polygon_layer(Shape shape, Shape ground, double radius, double grace, Guide guide):
    cdef Layer layer = Layer.__new__(Layer)
    layer.shape, layer.surface, layer.ground = shape, &shape.surface, ground
    layer.scale, layer.radius, layer.grace, layer.guide = 1, radius, grace, guide
    return layer


cdef Layer grid_layer(Tiling tiling, Shape shape, double radius, Guide guide):
    cdef Layer layer = polygon_layer(shape, None, radius, 0, guide)
    layer.tiling, layer.cells, layer.lattice = tiling, tiling.cells, &tiling.lattice
    layer.origin, layer.scale = tiling.cells.origin, tiling.cells.cell_size
    return layer


cdef Layer without_gaps(Layer layer):
    if layer.tiling is None:
        return layer
    return grid_layer(layer.tiling, joined(layer.tiling, None), layer.radius, None)


cdef int32_t index_without_gaps(Layer layer, int32_t polygon) noexcept nogil:
    cdef int32_t own = layer.surface.polygons[polygon].tile, tile
    if layer.surface.tiles == NULL:
        return polygon
    for tile in range(own):
        polygon += <int32_t>layer.surface.tiles[tile].part.polygon_count
    return polygon - layer.surface.tiles[own].polygons.first


cdef inline Spot find_spot(Layer layer, Point point, int32_t* hint) noexcept nogil:
    cdef Spot spot = Spot(to_surface(layer, point), hint[0] if hint != NULL else NONE), near
    if not 0 <= spot.polygon < layer.surface.polygon_count or (
        holding(layer.surface, spot.polygon, spot.at) == OUTSIDE
    ):
        spot.polygon = next_holder(layer.surface, spot.at, NONE)
        if spot.polygon == NONE and layer.grace > 0:
            near = nearest_spot(layer.surface, spot.at, NONE)
            if distance(near.at, spot.at) <= layer.grace:
                spot = near
        keep_hint(hint, spot)
    return spot


cdef inline void keep_hint(int32_t* hint, Spot spot) noexcept nogil:
    if hint != NULL:
        hint[0] = spot.polygon


cdef int32_t locate(Layer layer, Point point, int32_t* hint) noexcept nogil:
    return find_spot(layer, point, hint).polygon


cdef bint can_go_straight(Layer layer, Point start, Point goal, int32_t* hint) noexcept nogil:
    cdef Spot spot = find_spot(layer, start, hint)
    if spot.polygon == NONE:
        return False
    if in_sight(layer.surface, spot, to_surface(layer, goal)):
        return True
    cdef Point eased = find_spot(layer, goal, NULL).at if layer.grace > 0 else goal
    return not same(eased, goal) and in_sight(layer.surface, spot, eased)


cdef bint move_onto(Layer layer, Point* point, int32_t* hint) noexcept nogil:
    cdef Spot spot = find_spot(layer, point[0], hint)
    if spot.polygon == NONE:
        spot = nearest_spot(layer.surface, spot.at, NONE)
        if spot.polygon == NONE:
            return False
        point[0] = to_world(layer, made_exact(layer, spot.at))
        keep_hint(hint, spot)
    return True
