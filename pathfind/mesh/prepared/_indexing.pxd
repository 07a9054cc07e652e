from pathfind.mesh.prepared._hub_labels cimport CornerIndex
from pathfind.mesh.storage._surface cimport SurfaceOwner


cdef CornerIndex build_index(SurfaceOwner owner, double scale, object progress)
