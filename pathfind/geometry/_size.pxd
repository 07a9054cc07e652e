from pathfind.geometry._footprint cimport Footprint


cdef Footprint read_size(object size, bint has_radius) except *
