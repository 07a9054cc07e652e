# Sight on a mesh. The layer is that of a point.

from pathfind.core._read cimport Point
from pathfind.mesh._layer cimport Layer


cdef object visibility_polygon(Layer layer, object point, object distance, object facing, object fov)
cdef object raycast(Layer layer, object grid, Point start, Point end)
