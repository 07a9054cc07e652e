"""Searches: the part of a grid that owns what searches derive from its storage: planners and landmarks."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from pathfind.core._lock cimport downgrade, lock_write, unlock_write
from pathfind.grid.search._cell_planner cimport suits_jps
from pathfind.grid.search._landmark_selection cimport measure_landmarks
from pathfind.grid.search._pool cimport new_pool
from pathfind.grid.storage._records cimport snapshot_of
from pathfind.grid.storage._regions cimport Regions, new_regions
from pathfind.grid.storage._steps cimport cuts_corners
from pathfind.grid.storage._storage cimport begin_read
from pathfind.grid.storage._terrain cimport Terrain

cdef enum:
    MOST_POOLS = 16
    ROWS_PER_SLICE = 32  # scanned for jump points between checks for Ctrl-C


@cython.final
cdef class Searches:
    def __cinit__(self, Storage storage not None):
        self.storage, self.pools = storage, {}

    cdef PlannerPool begin(self, int size, bint solid):
        """Take the read lock, and return the up-to-date pool for a body of size x size cells.

        Follow it with `end_read` on the storage.
        """
        cdef Terrain terrain = begin_read(self.storage)
        cdef PlannerPool pool = self.usual
        cdef bint is_usual = size == 1 and not (solid and cuts_corners(terrain.tiling))
        if not is_usual:
            size = min(size, min(terrain.width, terrain.height) + 1)
            pool = self.pools.get(2 * size + solid)
        if pool is not None and pool.clearance.version == terrain.version:
            return pool
        end_read(self.storage)
        lock_write(&self.storage.lock)
        try:
            if is_usual:
                if self.usual is None:
                    self.usual = new_pool(terrain, self.storage.frame, 1, False)
                pool = self.usual
            elif pool is None:
                pool = new_pool(terrain, self.storage.frame, size, solid)
                if len(self.pools) >= MOST_POOLS:
                    del self.pools[next(iter(self.pools))]
                pool = self.pools.setdefault(2 * size + solid, pool)
            pool.landmarks = self.landmarks
            pool.clearance.refresh()
            if self.landmarks is not None:
                self.landmarks.refresh(terrain)
        except BaseException:
            unlock_write(&self.storage.lock)
            raise
        downgrade(&self.storage.lock)
        return pool

    cdef int install(self, Landmarks landmarks) except -1:
        """End a preparation, with its landmarks or None."""
        cdef PlannerPool pool
        self.storage.begin_edit()
        if landmarks is not None:
            landmarks.refresh(self.storage.terrain)
        self.landmarks, self.prepared = landmarks, True
        if self.usual is not None:
            self.usual.landmarks = landmarks
        for pool in self.pools.values():
            pool.landmarks = landmarks
        unlock_write(&self.storage.lock)
        return 0

    cdef int prepare(self, object progress) except -1:
        def report(fraction):
            PyErr_CheckSignals()
            if progress is not None:
                progress(fraction)

        cdef Terrain snapshot = snapshot_of(self.storage).terrain
        cdef Regions regions = new_regions(snapshot)
        regions.refresh()
        landmarks = measure_landmarks(snapshot, regions, report)
        for y in range(0, snapshot.height, ROWS_PER_SLICE):
            scan_rows(self, y, min(y + ROWS_PER_SLICE, snapshot.height))
            PyErr_CheckSignals()
        report(1.0)
        return self.install(landmarks)


cdef int scan_rows(Searches searches, int first, int stop) except -1:
    cdef PathPlanner planner = borrow(searches, 1, False)
    cdef int y
    try:
        with nogil:
            for y in range(first, stop if suits_jps(searches.storage.terrain) else first):
                planner.cells.jps.scan_row(y)
    finally:
        hand_back(searches, planner)
    return 0
