from pathfind.mesh._hubs cimport Hubs
from pathfind.mesh._surface cimport Shape


cdef Hubs build_hubs(Shape shape, double scale, object progress)
