"""Searches: the part of a grid that owns what searches derive from its storage: planners and landmarks."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from pathfind.core._lock cimport downgrade, lock_write, unlock_write
from pathfind.grid.search._cell_planner cimport suits_jps
from pathfind.grid.search._landmark_selection cimport measure_landmarks
from pathfind.grid.search._pool cimport new_pool
from pathfind.grid.storage._clearance cimport covers
from pathfind.grid.storage._frame cimport size_class_of
from pathfind.grid.storage._records cimport snapshot_of
from pathfind.grid.storage._regions cimport Regions, new_regions
from pathfind.grid.storage._storage cimport begin_read

from weakref import WeakValueDictionary

cdef enum:
    POOL_CELLS = 1 << 25  # in all pools together, at 7 bytes each
    POOL_OVERHEAD = 1 << 13  # what a pool takes whatever the map, counted in cells
    FEWEST_POOLS = 16  # that there is room for, however large the map
    SWEEP_SEARCHES = 1024  # between sweeps, and one more for every
    SWEEP_CELLS = 32  # so many cells, so that making a pool again costs little beside those searches
    ROWS_PER_SLICE = 32  # scanned for jump points between checks for Ctrl-C


@cython.final
cdef class Searches:
    def __cinit__(self, Storage storage not None):
        self.storage, self.pools, self.dropped = storage, {}, WeakValueDictionary()

    cdef PlannerPool begin(self, Size size, bint solid):
        """Take the read lock, and return the up-to-date pool for a body that covers so many cells.

        Follow it with `end_read` on the storage.
        """
        return self.begin_in(size, solid, Box(0, 0, EVERYWHERE, EVERYWHERE))

    cdef PlannerPool begin_in(self, Size size, bint solid, Box area):
        """`begin`, with a clearance map that is sure to hold only an area."""
        cdef Terrain terrain = begin_read(self.storage)
        cdef PlannerPool pool = self.usual
        cdef bint is_usual = not needs_clearance(terrain, size, solid)
        if not is_usual:
            size = capped(terrain, size)
            pool = self.pools.get(size_class_of(size, solid))
        if self.pools:
            self.until_sweep -= 1
        if (
            pool is not None and pool.clearance.version == terrain.version and self.until_sweep >= 0
            and covers(pool.clearance, area)
        ):
            pool.used = True
            return pool
        end_read(self.storage)
        lock_write(&self.storage.lock)
        try:
            if self.until_sweep < 0:
                drop_unused_pools(self)
            if is_usual and self.usual is None:
                self.usual = new_pool(terrain, self.storage.frame, size, False)
            pool = self.usual if is_usual else pool_for(self, size, solid)
            pool.used = True
            pool.landmarks = self.landmarks
            pool.clearance.refresh(area)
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
        cdef Landmarks landmarks = measure_landmarks(snapshot, regions, lambda share: report(0.7 * share))
        if landmarks is not None:
            landmarks.add_hierarchy(snapshot, lambda share: report(0.7 + 0.3 * share))
        for y in range(0, snapshot.height if landmarks is None or landmarks.hierarchy is None else 0, ROWS_PER_SLICE):
            scan_rows(self, y, min(y + ROWS_PER_SLICE, snapshot.height))
            PyErr_CheckSignals()
        report(1.0)
        return self.install(landmarks)


cdef inline Size capped(Terrain terrain, Size size) noexcept:
    """All sizes that fit nowhere are alike."""
    if size.width > terrain.width or size.height > terrain.height:
        return Size(terrain.width + 1, terrain.height + 1)
    return size


cdef PlannerPool pool_for(Searches searches, Size size, bint solid):
    """Find or make the pool of a size class. Hold the write lock."""
    cdef Terrain terrain = searches.storage.terrain
    size_class = size_class_of(size, solid)
    if size_class not in searches.pools:
        pool = searches.dropped.pop(size_class, None) or new_pool(terrain, searches.storage.frame, size, solid)
        if len(searches.pools) >= max(POOL_CELLS // (terrain.costs.shape[0] + POOL_OVERHEAD), FEWEST_POOLS):
            # The newest goes. Were it the oldest, sizes that take turns would each drop the next one needed.
            searches.dropped.update([searches.pools.popitem()])
        searches.pools[size_class] = pool
    return searches.pools[size_class]


cdef int drop_unused_pools(Searches searches) except -1:
    """Hold the write lock."""
    cdef PlannerPool pool
    for size_class, pool in list(searches.pools.items()):
        if not pool.used:
            searches.dropped[size_class] = searches.pools.pop(size_class)
        pool.used = False
    searches.until_sweep = SWEEP_SEARCHES + searches.storage.terrain.costs.shape[0] // SWEEP_CELLS
    return 0


cdef int scan_rows(Searches searches, int first, int stop) except -1:
    cdef PathPlanner planner = borrow(searches, Size(1, 1), False)
    cdef int y
    try:
        with nogil:
            for y in range(first, stop if suits_jps(searches.storage.terrain) else first):
                planner.cells.jps.scan_row(y)
    finally:
        hand_back(searches, planner)
    return 0
