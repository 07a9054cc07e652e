"""Searches: a network's planners, landmarks, labels and index of edges."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from pathfind.core._hub_labels cimport BUILDING, BUILT
from pathfind.core._lock cimport downgrade, lock_read, lock_write, unlock_read, unlock_write
from pathfind.graph.prepared._labelling cimport labels_for
from pathfind.graph.prepared._landmarks cimport LANDMARKS, new_landmarks
from pathfind.graph.storage._edge_index cimport index_edges

from pathfind.core.errors import StateError

cdef int64_t ENTRIES_PER_SLICE = 1 << 16
cdef double USUAL_LABEL = 100  # entries; only for telling the progress


@cython.final
cdef class Searches:
    def __cinit__(self, Network network not None):
        self.network, self.version, self.idle = network, -1, []

    cdef int begin_read(self, bint with_index=False) except -1:
        lock_read(&self.network.lock)
        if self.version == self.network.version and (self.index is not None or not with_index):
            return 0
        unlock_read(&self.network.lock)
        begin_write(self, with_index)
        downgrade(&self.network.lock)
        return 0

    cdef void end_read(self) noexcept:
        unlock_read(&self.network.lock)

    cdef Planner borrow(self, bint with_index=False):
        cdef Planner planner
        try:
            planner = self.idle.pop()
        except IndexError:
            planner = Planner(self.network)
        planner.clear()
        self.resume(planner, with_index)
        return planner

    cdef int hand_back(self, Planner planner) except -1:
        self.pause(planner)
        self.idle.append(planner)
        return 0

    cdef void pause(self, Planner planner) noexcept:
        planner.labels = planner.astar.landmarks = None
        self.end_read()

    cdef int resume(self, Planner planner, bint with_index=False) except -1:
        """If `version` has changed since the pause, the search should begin again."""
        self.begin_read(with_index)
        planner.labels, planner.astar.landmarks = self.labels, self.landmarks
        return 0

    cdef int prepare(self, object progress) except -1:
        """It works in slices, between which the network may be searched and edited."""
        cdef Landmarks landmarks = None
        cdef int i
        for i in range(LANDMARKS):
            begin_write(self, False)
            try:
                if not i:
                    landmarks = self.landmarks = new_landmarks(self.network, None)
                if landmarks is self.landmarks:
                    with nogil:
                        landmarks.choose_next()
            finally:
                unlock_write(&self.network.lock)
            report(progress, 0.2 * (i + 1) / LANDMARKS)
        build_labels(self, progress)
        return report(progress, 1)

    cdef int restore(self, object table, bint with_labels) except -1:
        """Prepare a network that nobody else has yet, with saved landmarks."""
        begin_write(self, False)
        unlock_write(&self.network.lock)
        self.landmarks = new_landmarks(self.network, table)
        return build_labels(self, None) if with_labels else 0


cdef int report(object progress, double fraction) except -1:
    PyErr_CheckSignals()
    if progress is not None:
        progress(fraction)
    return 0


cdef int begin_write(Searches searches, bint with_index) except -1:
    """Take the write lock, and bring what is derived up to date."""
    cdef Network network = searches.network
    lock_write(&network.lock)
    try:
        if searches.version != network.version:
            searches.labels = None
            if searches.landmarks is not None:
                searches.landmarks.follow_changes()
            if searches.index is not None and not searches.index.follow_changes():
                searches.index = None
            network.settle()
            searches.version = network.version
        if with_index and searches.index is None:
            if network.unplaced:
                raise StateError(
                    f"This needs every node to have a point, and {network.unplaced} have none. Use move_node."
                )
            searches.index = index_edges(network)
    except BaseException:
        unlock_write(&network.lock)
        raise
    return 0


cdef int build_labels(Searches searches, object progress) except -1:
    cdef HubLabels labels
    searches.begin_read()
    try:
        labels, version = labels_for(searches.network), searches.network.version
    finally:
        searches.end_read()
    while labels is not None and labels.progress == BUILDING and version == searches.network.version:
        with nogil:
            labels.build(ENTRIES_PER_SLICE)
        report(progress, 1 - 0.8 / (1 + labels.step_count / (USUAL_LABEL * labels.sides * labels.count)))
    begin_write(searches, False)
    if labels is not None and labels.progress == BUILT and version == searches.version:
        searches.labels = labels
    unlock_write(&searches.network.lock)
    return 0
