from pathfind.geometry._footprint cimport Footprint
from pathfind.grid.search._searches cimport Searches


cdef object random_point(Searches searches, object rng, object near, object distance, Footprint body)
