from pathfind.grid.storage._storage cimport Storage


cdef list solve_together(Storage storage, object starts, object goals, object effort, object seed)
