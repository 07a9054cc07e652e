from pathfind.agents.motion._following cimport Following


cdef int move_steered(Following following, list steered, double dt) except -1
