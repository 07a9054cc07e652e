"""Batch: many searches on one grid, in slices that each hold the lock once and need no GIL."""

from pathfind.grid.search._searches cimport borrow, hand_back


cdef class Batch(BatchRunner):
    cdef int answer(self, PathPlanner planner, Point start, Point goal, Route* route) except -1 nogil:
        """Solve one query into an empty route. Each kind of batch has its own."""
        with gil:
            raise NotImplementedError

    cdef object borrow_searcher(self):
        return borrow(self.searches, self.size, self.solid)

    cdef int return_searcher(self, object searcher) except -1:
        hand_back(self.searches, searcher)
        return 0

    cdef int search(self, object searcher, Point start, Point goal, Route* route) except -1 nogil:
        return self.answer(<PathPlanner>searcher, start, goal, route)
