"""NodePath: the result of a search between nodes."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport reserve
from pathfind.core._path cimport FOUND, Route
from pathfind.core._plane cimport distance
from pathfind.core._read cimport Point, read_limit
from pathfind.graph.storage._network cimport is_placed

from collections.abc import Sequence
from reprlib import repr as brief
from types import GenericAlias

from pathfind.core.errors import InvalidTypeError, OutOfBoundsError
from pathfind.core.saves import reduce_value
from pathfind.core.status import Status


@cython.final
@cython.collection_type("sequence")
cdef class NodePath:
    """NodePath(nodes=(), status="found", cost=0.0, expanded=0, points=())\n--\n
    An immutable sequence of a graph's nodes, with both ends included; falsy when empty.

    It reads like a `Path`. `graph.node_path` returns one.
    """

    def __cinit__(self):
        self.steps, self.line = [], Path.__new__(Path)

    def __init__(self, nodes=(), status="found", cost=0.0, expanded=0, points=()):
        if self.steps:
            raise InvalidTypeError("A NodePath is immutable.")
        try:
            nodes = list(nodes)
        except TypeError:
            raise InvalidTypeError(f"nodes must be a sequence, not {brief(nodes)}.") from None
        self.line, self.steps = Path(points, status, read_limit(cost, "cost"), expanded=expanded), nodes
        if nodes and status == Status.FOUND:
            self.line.route.outcome = FOUND

    @property
    def nodes(self):
        """The nodes, as a new list."""
        return self.steps.copy()

    @property
    def points(self):
        """The same way as a `Path` of the nodes' points, to draw or follow; None if a node has no point."""
        return self.line if self.line.route.count == len(self.steps) else None

    @property
    def status(self):
        """How the search ended: "found", "unreachable", "start_blocked", "goal_blocked" or "limit"."""
        return self.line.status

    @property
    def found(self):
        """Whether the nodes reach the goal."""
        return len(self.steps) > 0 and self.line.route.outcome == FOUND

    @property
    def partial(self):
        """Whether the nodes stop short of the goal."""
        return len(self.steps) > 0 and self.line.route.outcome != FOUND

    @property
    def cost(self):
        """The sum of the costs of its edges, and of its nodes but the first; `inf` when empty."""
        return self.line.route.cost if self.steps else INFINITY

    @property
    def length(self):
        """The distance along its points; `inf` when it is empty or a node has no point."""
        return self.line.length

    @property
    def expanded(self):
        """How many search nodes were used."""
        return self.line.route.expanded

    def __len__(self):
        return len(self.steps)

    def __getitem__(self, index):
        try:
            return self.steps.__getitem__(index)
        except IndexError:
            raise OutOfBoundsError(f"Index {index} is outside a path of {len(self.steps)} nodes.") from None
        except TypeError:
            raise InvalidTypeError(f"A path's index must be an integer, not {index!r}.") from None

    def __iter__(self):
        return iter(self.steps)

    def __reversed__(self):
        return reversed(self.steps)

    def index(self, node, /, *bounds):
        """The position of a node."""
        return self.steps.index(node, *bounds)

    def count(self, node, /):
        """How many times it passes a node."""
        return self.steps.count(node)

    def __eq__(self, other):
        if isinstance(other, NodePath):
            return self.status == other.status and self.steps == (<NodePath>other).steps
        return self.steps == list(other) if isinstance(other, (list, tuple)) else NotImplemented

    def __hash__(self):
        return hash(tuple(self.steps))

    def __repr__(self):
        if not self.steps:
            return f"<NodePath {self.status}>"
        return f"<NodePath {self.status}, cost {self.cost:g}, {len(self.steps)} nodes: {brief(self.steps)}>"

    @classmethod
    def __class_getitem__(cls, node_type):
        return GenericAlias(cls, node_type)

    def __reduce__(self):
        return reduce_value(self, {
            "nodes": self.steps, "status": self.status, "cost": self.cost, "expanded": self.expanded,
            "points": self.line,
        })


Sequence.register(NodePath)


cdef NodePath blank_path():
    """Make it before taking the lock: filling it cannot set off a collection, whose finalisers might edit."""
    return NodePath.__new__(NodePath)


cdef int trace_points(Path line, Network network, const Answer* answer) except -1 nogil:
    cdef Route* route = &line.route
    cdef Py_ssize_t i
    cdef double length = 0
    route.outcome, route.cost, route.expanded = answer.outcome, answer.cost, answer.expanded
    reserve(&route.items, &route.capacity, answer.nodes.count, sizeof(Point))
    cdef Point* points = <Point*>route.items
    for i in range(answer.nodes.count):
        points[i] = network.nodes[answer.nodes.items[i]].at
        if not is_placed(points[i]):
            return 0
        if i:
            length += distance(points[i - 1], points[i])
    route.count, route.length = answer.nodes.count, length
    return 0


cdef int name_nodes(NodePath path, Names names, const Answer* answer) except -1:
    cdef Py_ssize_t i
    if answer.nodes.count:
        path.steps.append(None)
        path.steps *= answer.nodes.count  # it grows once, and no new object can set off a collection
    for i in range(answer.nodes.count):
        path.steps[i] = names.nodes[answer.nodes.items[i]]
    return 0
