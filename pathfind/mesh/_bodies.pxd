# Places and straight moves for a body of any size, in world units. `base` is the layer for bodies of no size.

from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh._layer cimport Layer
from pathfind.mesh.storage._links cimport Links, PlacedLinks
from pathfind.mesh.storage._near_walls cimport Contact, NearWalls


# Whether a body is so small that it counts as a point.
cdef bint is_point(Layer base, Footprint body) noexcept nogil

# Whether a body fits at `start` and can go straight to `goal`.
cdef bint body_passes(Layer base, NearWalls walls, Footprint body, Point start, Point goal) except -1 nogil

# The first wall that a body meets on its way.
cdef int first_contact(
    Layer base, NearWalls walls, Footprint body, Point start, Point goal, Contact* contact
) except -1 nogil

# Move a point on free ground to the nearest place within `most` where a body fits, and not across a wall. Of
# equals it takes that nearest `towards`. False, with no move, if there is none.
cdef bint move_to_fit(
    Layer base, NearWalls walls, Footprint body, double most, Point towards, Point* point
) except -1 nogil

# The links that a layer's body can use, with their ends moved as goals are. None if there are none.
cdef PlacedLinks place_links(Layer layer, Layer base, Links links)

# The goal rule: `move_to_fit`, as far as a goal may move.
cdef bint place_goal(Layer base, NearWalls walls, Footprint body, Point start, Point* goal) except -1 nogil
