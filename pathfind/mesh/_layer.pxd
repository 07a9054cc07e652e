# A mesh as it is for one radius at one moment, and what compiled code can ask of it.
#
# Get a layer with the GIL, from `NavMesh.layer_for(radius)`, and keep a reference to it. It never changes, so
# it needs no lock and may be used from any thread. Ask again in each frame: the answer is another
# layer after an edit or `prepare()`. All points here are in world units.
#
# A `hint` is an int32 that the caller keeps for each body: the polygon where it last was, which saves looking
# that up. Any value is safe, even one from another layer; begin with -1. The pointer may be NULL.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.mesh.prepared._indexed_search cimport IndexedSearch
from pathfind.mesh.build._lattice cimport OpenCells, Lattice, exact_place
from pathfind.mesh.storage._surface cimport SurfaceOwner, Surface
from pathfind.mesh.build._tiles cimport TileGrid


@cython.final
cdef class Layer:
    cdef SurfaceOwner owner
    cdef const Surface* surface  # the owner's; in cells for a grid
    cdef Point origin
    cdef double scale
    cdef double radius
    cdef double build_error  # how far building may have moved walls; a point within it counts as on the surface
    cdef IndexedSearch indexed  # None unless prepared
    # For a grid; otherwise None.
    cdef TileGrid tile_grid
    cdef OpenCells cells
    cdef const Lattice* lattice
    # For polygons: the surface for radius 0.
    cdef SurfaceOwner base


cdef Layer grid_layer(TileGrid tile_grid, SurfaceOwner owner, double radius, IndexedSearch indexed)
cdef Layer polygon_layer(
    SurfaceOwner owner, SurfaceOwner base, double radius, double build_error, IndexedSearch indexed
)

# The same layer with no gaps in its arrays, for whatever goes through them all; and a polygon's index there.
cdef Layer without_gaps(Layer layer)
cdef int32_t index_without_gaps(Layer layer, int32_t polygon) noexcept nogil

# The polygon in which a body at this point stands, or -1 if it does not fit there.
cdef int32_t locate(Layer layer, Point point, int32_t* hint) noexcept nogil

# Whether a body fits at `start` and can go straight to `goal`. The hint is for `start`.
cdef bint can_go_straight(Layer layer, Point start, Point goal, int32_t* hint) noexcept nogil

# Move a point to the nearest place where the body fits. False, with no move, if it fits nowhere.
cdef bint move_onto(Layer layer, Point* point, int32_t* hint) noexcept nogil


cdef inline Point to_surface(Layer layer, Point point) noexcept nogil:
    return Point((point.x - layer.origin.x) / layer.scale, (point.y - layer.origin.y) / layer.scale)


cdef inline Point made_exact(Layer layer, Point point) noexcept nogil:
    if layer.lattice == NULL or layer.lattice.split == 1:
        return point
    return Point(exact_place(layer.lattice, point.x), exact_place(layer.lattice, point.y))


cdef inline Point to_world(Layer layer, Point point) noexcept nogil:
    return Point(layer.origin.x + layer.scale * point.x, layer.origin.y + layer.scale * point.y)
