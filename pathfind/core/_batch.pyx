"""BatchRunner: many searches on one map of any kind, in slices that need no GIL."""

from pathfind.core._path cimport Path, batch_of_paths

import numpy as np

from pathfind.core.batch import run_batch


cdef class BatchRunner:
    cdef object borrow_searcher(self):
        raise NotImplementedError

    cdef int return_searcher(self, object searcher) except -1:
        raise NotImplementedError

    cdef int search(self, object searcher, Point start, Point goal, Route* route) except -1 nogil:
        """Solve one query into an empty route."""
        with gil:
            raise NotImplementedError

    cdef int search_slice(self, object searcher, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(first, stop):
            self.search(
                searcher, Point(self.starts[i, 0], self.starts[i, 1]), Point(self.goals[i, 0], self.goals[i, 1]),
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
            searcher = self.borrow_searcher()
            try:
                if release_gil:
                    with nogil:
                        self.search_slice(searcher, first, stop)
                else:
                    self.search_slice(searcher, first, stop)
            finally:
                self.return_searcher(searcher)

        run_batch(work, len(paths), workers)
        return paths
