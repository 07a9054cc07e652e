"""Queries between nodes: their options, batches of them, and NodeSearch, which runs one in slices."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._path cimport FOUND
from pathfind.core._priced cimport add_priced
from pathfind.core._read cimport read_limit, read_whole
from pathfind.graph._node_path cimport blank_path, name_nodes, trace_points
from pathfind.graph.storage._names cimport is_one
from pathfind.graph.storage._network cimport NodeList
from pathfind.graph.storage._query cimport UNLIMITED

from collections.abc import Mapping
from reprlib import repr as brief
from threading import RLock

import numpy as np

from pathfind.core.batch import run_batch
from pathfind.core.errors import InvalidTypeError, InvalidValueError

cdef int FRESH_STARTS = 2  # after so many edits, a sliced search goes on regardless, so that it ends


@cython.final
cdef class Contents:
    pass


cdef Options read_options(bint partial, object max_nodes) except *:
    return Options(partial, UNLIMITED if max_nodes is None else read_whole(max_nodes, "max_nodes", 0, 2**53))


cdef list read_extras(Names names, object extra):
    """`extra` as pairs of a number and a cost."""
    if isinstance(extra, Mapping):
        return [(names.number(node), read_limit(cost, "A cost in extra")) for node, cost in extra.items()]
    if isinstance(extra, str) or not np.iterable(extra):
        raise InvalidTypeError(f"extra must map nodes to added costs, or list blocked nodes, not {brief(extra)}.")
    return [(names.number(node), INFINITY) for node in extra]


cdef int load_extras(Planner planner, list extras) except -1:
    if extras is not None:
        for node, cost in extras:
            add_priced(&planner.query.extras, node, cost)
    return 0


cdef int begin_nodes(Planner planner, int32_t start, int32_t goal, Options options) except -1 nogil:
    planner.query.sources.count = planner.query.goals.count = 0
    add_priced(&planner.query.sources, start, 0)
    add_priced(&planner.query.goals, goal, 0)
    planner.query.partial, planner.query.max_nodes = options.partial, options.max_nodes
    planner.query.destination = planner.network.nodes[goal].at
    return planner.begin()


cdef int write_path(NodePath path, Contents contents, Planner planner) except -1:
    trace_points(path.line, planner.network, &planner.answer)
    return name_nodes(path, contents.names, &planner.answer)


cdef list node_batch(Contents contents, object starts, object goals, Options options, object workers):
    cdef Names names = contents.names
    cdef list firsts = names.several(starts), lasts = names.several(goals)
    if is_one(names, starts):
        firsts *= len(lasts)
    elif is_one(names, goals):
        lasts *= len(firsts)
    if len(firsts) != len(lasts):
        raise InvalidValueError(f"There are {len(firsts)} starts but {len(lasts)} goals; give one of each.")
    cdef list paths = [blank_path() for _ in firsts]

    def work(Py_ssize_t first, Py_ssize_t stop, bint release_gil):
        cdef Planner planner = contents.searches.borrow()
        cdef Py_ssize_t i
        try:
            for i in range(first, stop):
                begin_nodes(planner, firsts[i], lasts[i], options)
                if release_gil and not planner.over:
                    with nogil:
                        planner.advance(UNLIMITED)
                planner.advance(UNLIMITED)
                write_path(paths[i], contents, planner)
        finally:
            contents.searches.hand_back(planner)

    run_batch(work, len(paths), workers)
    return paths


@cython.final
cdef class NodeSearch:
    """NodeSearch()\n--\n
    A `node_path` query that runs a few nodes at a time. `graph.start_search` makes one.

    An edit between steps starts it afresh. After two such restarts it carries on through edits, so that it
    ends even if the graph changes every frame; its path is then open, but may not be the cheapest.
    """

    cdef Contents contents
    cdef object start, goal, extra, lock
    cdef Options options
    cdef Planner planner
    cdef NodePath result
    cdef int64_t version, began_at, used
    cdef int restarts

    def __cinit__(self, contents=None, start=None, goal=None, partial=False, max_nodes=None, extra=None):
        if not isinstance(contents, Contents):
            raise InvalidTypeError("Use graph.start_search(start, goal) to make a NodeSearch.")
        self.contents, self.start, self.goal, self.lock = contents, start, goal, RLock()
        cdef Names names = self.contents.names
        self.options, self.version, self.restarts = read_options(partial, max_nodes), -1, -1
        self.extra = {} if extra is None else {names.nodes[node]: cost for node, cost in read_extras(names, extra)}
        self.planner = Planner(self.contents.searches.network)
        names.several([start, goal])

    def step(self, nodes=1000):
        """Expand about `nodes` nodes. Returns the NodePath once it is known, and None until then."""
        cdef int64_t budget = read_whole(nodes, "nodes", 1, 2**53)
        with self.lock:
            if self.path is None:
                self.run(budget)
            return self.result

    cdef int run(self, int64_t budget) except -1:
        cdef Names names = self.contents.names
        cdef Planner planner = self.planner
        cdef int32_t start = names.find(self.start), goal = names.find(self.goal)
        cdef list extras = [(names.find(node), cost) for node, cost in self.extra.items() if names.find(node) >= 0]
        cdef NodePath path = blank_path()
        self.result = None
        if start < 0 or goal < 0:
            self.result = NodePath(status="start_blocked" if start < 0 else "goal_blocked")
            self.version, self.restarts = planner.network.version, -1
            return 0
        self.contents.searches.resume(planner)
        try:
            if self.version != planner.network.version and (planner.over or self.restarts < FRESH_STARTS):
                self.begin(start, goal, extras)
            self.version = planner.network.version
            if not planner.advance(budget):
                return 0
            if self.began_at != self.version and not self.still_holds(start, goal):
                self.begin(start, goal, extras)
                planner.advance(UNLIMITED)
            write_path(path, self.contents, planner)
            self.result = path
        finally:
            self.contents.searches.pause(planner)
        return 0

    cdef int begin(self, int32_t start, int32_t goal, list extras) except -1:
        self.used += self.planner.answer.expanded
        self.restarts += 1
        self.began_at = self.planner.network.version
        self.planner.clear()
        load_extras(self.planner, extras)
        return begin_nodes(self.planner, start, goal, self.options)

    cdef bint still_holds(self, int32_t start, int32_t goal) noexcept:
        """Whether an answer that was found across edits is a way from the start to the goal."""
        cdef const NodeList* nodes = &self.planner.answer.nodes
        if self.planner.answer.outcome != FOUND or nodes.items[0] != start or nodes.items[nodes.count - 1] != goal:
            return False
        self.planner.answer.cost = self.planner.measure()
        return self.planner.answer.cost < INFINITY

    @property
    def path(self):
        """The result, or None while the search is under way or the graph has changed since it ended."""
        return self.result if self.version == self.planner.network.version else None

    @property
    def done(self):
        """Whether `path` is there."""
        return self.path is not None

    @property
    def expanded(self):
        """How many nodes have been used so far."""
        return self.used + self.planner.answer.expanded
