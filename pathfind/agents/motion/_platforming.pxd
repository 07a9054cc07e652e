from pathfind.agents.motion._following cimport Following


cdef int move_under_gravity(Following following, list bodies, double dt) except -1
