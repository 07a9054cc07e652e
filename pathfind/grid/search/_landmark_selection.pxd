from pathfind.grid.search._landmarks cimport Landmarks
from pathfind.grid.storage._regions cimport Regions
from pathfind.grid.storage._terrain cimport Terrain


cdef Landmarks measure_landmarks(Terrain snapshot, Regions regions, object progress)
