"""Batch: many searches on one grid, in slices that each hold the lock once and need no GIL."""

from pathfind.core._path cimport Path, batch_of_paths
from pathfind.grid.storage._storage cimport borrow, hand_back

import numpy as np

from pathfind.core.batch import run_batch


cdef class Batch:
    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil:
        """Solve one query into an empty route. Each kind of batch has its own."""
        with gil:
            raise NotImplementedError

    cdef int answer_all(self, PathPlanner planner, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(first, stop):
            self.answer(
                planner, Point(self.starts[i, 0], self.starts[i, 1]), Point(self.goals[i, 0], self.goals[i, 1]),
                <Route*>self.routes[i],
            )
        return 0

    cdef list run(self, object workers):
        cdef list paths = batch_of_paths(self.starts.shape[0])
        cdef Py_ssize_t i
        self.routes = np.empty(len(paths), np.uintp)
        for i in range(len(paths)):
            self.routes[i] = <size_t>&(<Path>paths[i]).route

        def work(Py_ssize_t first, Py_ssize_t stop, bint release_gil, keep_alive=paths):
            cdef PathPlanner planner = borrow(self.grid, self.size, self.solid)
            try:
                if release_gil:
                    with nogil:
                        self.answer_all(planner, first, stop)
                else:
                    self.answer_all(planner, first, stop)
            finally:
                hand_back(self.grid, planner)

        run_batch(work, len(paths), workers)
        return paths
