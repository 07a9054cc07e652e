"""NodeField: the cost from every node of a graph to the nearest goal, and the way there."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._priced cimport add_priced
from pathfind.graph._node_path cimport NodePath
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.storage._network cimport BACKWARD, NONE, OPEN

import numpy as np

from pathfind.core.errors import InvalidTypeError

cdef int32_t CLOSED = -2  # follows a blocked node


cdef NodeField field_from_goals(Searches searches, Names names, list goals, double ceiling):
    """`goals` holds pairs of a number and a cost."""
    cdef NodeField field = NodeField.__new__(NodeField, names)
    cdef Network network = searches.network
    cdef Py_ssize_t count = len(names.nodes), i
    field.costs, field.following, field.points = np.empty(count), np.empty(count, np.int32), np.empty((count, 2))
    cdef Planner planner = searches.borrow()
    try:
        field.network, field.version = network, network.version
        planner.query.direction, planner.query.ceiling = BACKWARD, ceiling
        for node, cost in goals:
            add_priced(&planner.query.sources, node, cost)
        with nogil:
            planner.spread()
            for i in range(count):
                field.costs[i] = planner.astar.visits[i].cost
                field.following[i] = planner.astar.visits[i].parent if network.nodes[i].state == OPEN else CLOSED
                field.points[i, 0], field.points[i, 1] = network.nodes[i].at.x, network.nodes[i].at.y
    finally:
        searches.hand_back(planner)
    return field


@cython.final
cdef class NodeField:
    """NodeField()\n--\n
    The cost from every node to the nearest goal, as the graph was when `graph.distance_field` made it.
    """

    def __cinit__(self, names=None):
        if not isinstance(names, Names):
            raise InvalidTypeError("Use graph.distance_field(goals) to make a NodeField.")
        self.names = names
        self.names.shared = True

    @property
    def nodes(self):
        """The graph's nodes, in the order of `distances`."""
        return list(self.names.numbers)

    @property
    def distances(self):
        """A new array of the cost from each node; `inf` where no goal can be reached."""
        return np.asarray(self.costs)[self.names.order()]

    @property
    def stale(self):
        """Whether the graph has been edited since. A field does not follow edits: make a new one."""
        return self.network.version != self.version

    def distance(self, node):
        """The cost from a node to the nearest goal, or `inf`."""
        return self.costs[self.names.number(node)]

    def next_node(self, node):
        """The next node from one. None at a goal, and where no goal can be reached."""
        cdef int32_t following = self.following[self.names.number(node)]
        return None if following < 0 else self.names.nodes[following]

    def path(self, node):
        """Every node from one to its goal, as a NodePath."""
        cdef int32_t first = self.names.number(node), last = first
        if self.costs[first] == INFINITY:
            return NodePath(status="start_blocked" if self.following[first] == CLOSED else "unreachable")
        numbers = [first]
        while self.following[last] != NONE:
            last = self.following[last]
            numbers.append(last)
        points = np.asarray(self.points)[numbers]
        return NodePath(
            [self.names.nodes[number] for number in numbers], cost=self.costs[first] - self.costs[last],
            points=() if np.isnan(points).any() else points.tolist(),
        )

    @property
    def _arrows(self):
        """For drawing: each node's point, that of the next node or its own, and its cost."""
        order, points = self.names.order(), np.asarray(self.points)
        following = np.asarray(self.following)[order]
        return points[order], points[np.where(following < 0, order, following)], np.asarray(self.costs)[order]

    def __repr__(self):
        return f"<NodeField of {len(self.names.numbers)} nodes>"
