from pathfind.core._path cimport Cell
from pathfind.grid.sight._field_of_view cimport View
from pathfind.grid.storage._storage cimport Storage


cdef View look_over_seams(Storage storage, Cell eye, double radius)
