from pathfind.grid._landmarks cimport Landmarks
from pathfind.grid._regions cimport Regions
from pathfind.grid._terrain cimport Terrain


cdef Landmarks measure_landmarks(Terrain snapshot, Regions regions, object progress)
