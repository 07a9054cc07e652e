# A mesh as it is for one size of body at one moment, and what compiled code can ask of it.
#
# Get a layer with the GIL, from `NavMesh.layer_for(body)`, and keep a reference to it. It never changes, so
# it needs no lock and may be used from any thread. Ask again in each frame: the answer is another
# layer after an edit or `prepare()`. All points here are in world units.

cimport cython
from libc.stdint cimport int32_t

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh.prepared._indexed_search cimport IndexedSearch
from pathfind.mesh.build._lattice cimport OpenCells, Lattice, exact_point
from pathfind.mesh.storage._costs cimport CostSurface
from pathfind.mesh.storage._links cimport Links, PlacedLinks
from pathfind.mesh.storage._locate cimport Location
from pathfind.mesh.storage._surface cimport SurfaceOwner, Surface
from pathfind.mesh.build._tiles cimport TileGrid


@cython.final
cdef class Layer:
    cdef SurfaceOwner owner
    cdef const Surface* surface  # the owner's; in cells for a grid
    cdef Point origin
    cdef double scale
    cdef Footprint body
    cdef double build_error  # how far building may have moved walls; a point within it counts as on the surface
    cdef IndexedSearch indexed  # None unless prepared
    cdef double usual_cost, least_cost  # per length
    cdef CostSurface costs  # None if all ground has the usual cost
    cdef Links all_links  # None if the mesh has none
    cdef PlacedLinks links  # those that the body can use; None if there are none
    cdef TileGrid tile_grid  # None for polygons as they were given
    cdef dict obstacles  # for polygons
    # For a grid; otherwise None.
    cdef OpenCells cells
    cdef const Lattice* lattice


cdef Layer grid_layer(TileGrid tile_grid, SurfaceOwner owner, Footprint body, IndexedSearch indexed)
cdef Layer polygon_layer(SurfaceOwner owner, Footprint body, double build_error, IndexedSearch indexed)

# A copy to alter before anybody sees it.
cdef Layer copy_of(Layer layer)

# The same layer with no gaps in its arrays, for whatever goes through them all; and a polygon's index there.
cdef Layer without_gaps(Layer layer)
cdef int32_t index_without_gaps(Layer layer, int32_t polygon) noexcept nogil

# A point in the surface's units, and the polygon in which a body stands there, or NONE if it does not fit.
cdef Location find_location(Layer layer, Point point) noexcept nogil

# Whether a body fits at `start` and can go straight to `goal`.
cdef bint can_go_straight(Layer layer, Point start, Point goal) noexcept nogil

# Move a point to the nearest place where the body fits. False, with no move, if it fits nowhere.
cdef bint move_onto(Layer layer, Point* point) noexcept nogil


cdef inline double inset_for(Layer layer, Footprint body) noexcept nogil:
    """Walls grow by this much less than a body, in the surface's units, so that an exact fit leaves a corridor."""
    return layer.lattice.inset if layer.lattice != NULL else 1e-9 * max(body.x, body.y) + 2 * layer.build_error


cdef inline Footprint shrunk(Layer layer, Footprint body, double insets) noexcept nogil:
    """A body in the surface's units, less some insets."""
    cdef double inset = inset_for(layer, body)
    return Footprint(
        max(body.x / layer.scale - insets * inset, inset / insets),
        max(body.y / layer.scale - insets * inset, inset / insets),
        body.is_box or layer.lattice != NULL,
    )


cdef inline Point to_surface(Layer layer, Point point) noexcept nogil:
    return Point((point.x - layer.origin.x) / layer.scale, (point.y - layer.origin.y) / layer.scale)


cdef inline Point made_exact(Layer layer, Point point) noexcept nogil:
    if layer.lattice == NULL or layer.lattice.split == 1:
        return point
    return exact_point(layer.lattice, point)


cdef inline Point to_world(Layer layer, Point point) noexcept nogil:
    return Point(layer.origin.x + layer.scale * point.x, layer.origin.y + layer.scale * point.y)
