from pathfind.agents._crowd cimport Crowd
from pathfind.agents._legs cimport Legs


cdef int move_steered(Legs legs, Crowd crowd, list steered, double dt) except -1
