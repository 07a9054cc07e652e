from pathfind.grid.storage._storage cimport Storage


cdef object visibility_polygon(Storage storage, object point, object distance, object facing, object fov)
