"""Graph: a map of nodes and edges. It reads arguments, and hands the work to its parts."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._batch cimport BatchRunner
from pathfind.core._path cimport Path, Route
from pathfind.core._priced cimport add_priced
from pathfind.core._read cimport Point, read_amount, read_limit, read_number, read_point
from pathfind.graph._editor cimport ADD, BLOCK, REMOVE, SET_COST, UNBLOCK
from pathfind.graph._node_field cimport field_from_goals
from pathfind.graph._node_path cimport NodePath, blank_path
from pathfind.graph._node_search cimport (
    Options, begin_nodes, load_extras, node_batch, read_extras, read_options, write_path,
)
from pathfind.graph._records cimport arrays_of, contents_from_record, contents_of, record_of
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.search._point_planner cimport begin_between, write_route
from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._network cimport (
    FORWARD, OPEN, Arc, Network, Node, arc_cost, find_arc, first_arc, is_placed, step_cost,
)
from pathfind.graph.storage._query cimport UNLIMITED

from collections.abc import Mapping

import numpy as np

from pathfind.core import notebook, saves
from pathfind.core.batch import read_ends
from pathfind.core.errors import InvalidTypeError, StateError
from pathfind.graph._node_search import NodeSearch
from pathfind.graph.arrays import read_arrays, read_networkx


cdef class Graph:
    """Graph(points=None, edges=(), costs=None, two_way=True)\n--\n
    A map of nodes and edges: waypoints, roads, rooms or star lanes. A node is any hashable.

    From arrays, the nodes are `0` to `n - 1`. `points` is `(n, 2)`; for nodes without points it is `n`, or None
    for as many as the edges name. `edges` is `(m, 2)`. `costs` and `two_way` are one value, or one for each edge.
    An edge costs its length by default, or 1 if an end has no point. Unlike a cell it may cost 0; `inf` blocks.
    """

    def __init__(self, points=None, edges=(), costs=None, two_way=True):
        arrays = read_arrays(points, edges, costs, two_way)
        adopt(self, contents_of(list(range(len(arrays.points))), arrays))

    @classmethod
    def from_networkx(cls, graph, *, weight="weight", point="pos"):
        """A copy of any kind of networkx graph. `weight` and `point` name the attributes of edges and nodes.

        Of parallel edges, the cheapest is kept.
        """
        nodes, arrays = read_networkx(graph, weight, point)
        cdef Graph made = cls.__new__(cls)
        adopt(made, contents_of(nodes, arrays))
        return made

    # Reading

    @property
    def version(self):
        """A number that grows with each edit that changes the graph."""
        return ready(self).searches.network.version

    @property
    def nodes(self):
        """A list of the nodes, in the order in which they were added."""
        return list(ready(self).names.numbers)

    @property
    def points(self):
        """A new `(n, 2)` array of the points of `nodes`, with NaN where a node has none."""
        return arrays_of(ready(self))["points"]

    @property
    def edges(self):
        """Every edge as `(start, end, cost)`, with `inf` if it is blocked. A two-way edge is listed twice."""
        arrays = arrays_of(ready(self))
        nodes, costs = arrays["nodes"], np.where(arrays["blocked_edges"], INFINITY, arrays["costs"])
        return [(nodes[a], nodes[b], cost) for (a, b), cost in zip(arrays["edges"].tolist(), costs.tolist())]

    def __contains__(self, node):
        return ready(self).names.find(node) >= 0

    def point(self, node):
        """Where a node is, or None."""
        cdef Point at = node_of(self, node).at
        return (at.x, at.y) if is_placed(at) else None

    def is_blocked(self, node):
        """Whether a node is blocked."""
        return node_of(self, node).state != OPEN

    def neighbors(self, node):
        """A dict of the nodes that one open edge leads to from a node, each with its `step_cost`."""
        cdef Contents contents = ready(self)
        cdef Network network = contents.searches.network
        cdef int32_t number = contents.names.number(node), i
        cdef const Arc* arc
        cdef list nodes = [], costs = []
        contents.searches.begin_read()
        try:
            for i in range(network.sides[FORWARD].spans[number].count):
                arc = first_arc(&network.sides[FORWARD], number) + i
                if arc_cost(network, number, arc, FORWARD) < INFINITY:
                    nodes.append(contents.names.nodes[arc.node])
                    costs.append(arc_cost(network, number, arc, FORWARD))
        finally:
            contents.searches.end_read()
        return dict(zip(nodes, costs))

    def has_edge(self, start, end):
        """Whether an edge, open or blocked, leads from a node to another."""
        cdef Contents contents = ready(self)
        cdef int32_t a = contents.names.number(start), b = contents.names.number(end)
        contents.searches.begin_read()
        cdef bint found = find_arc(contents.searches.network, a, b) != NULL
        contents.searches.end_read()
        return found

    def step_cost(self, start, end):
        """The cost of the edge from a node to another, plus that of `end`; `inf` if none is open."""
        cdef Contents contents = ready(self)
        cdef int32_t a = contents.names.number(start), b = contents.names.number(end)
        contents.searches.begin_read()
        cdef double cost = step_cost(contents.searches.network, a, b)
        contents.searches.end_read()
        return cost

    def nearest_point(self, point):
        """The place on an edge or node that is nearest to a point: where `path` joins. None if there is none."""
        cdef Point spot
        read_point(point, "point", &spot)
        cdef Searches searches = ready(self).searches
        cdef Planner planner = searches.borrow(True)
        try:
            searches.index.find(spot, &planner.starts)
            if not planner.starts.count:
                return None
            spot = planner.starts.items[0].at
        finally:
            searches.hand_back(planner)
        return spot.x, spot.y

    # Editing

    def add_node(self, node, point=None, *, cost=0.0):
        """Add a node. `cost` is paid on entering it."""
        editor_of(self).add_node(node, point, cost)

    def remove_node(self, node):
        """Remove a node and its edges."""
        editor_of(self).remove_node(node)

    def move_node(self, node, point):
        """Give a node another point, or None. Edges that cost their length follow."""
        editor_of(self).move_node(node, point)

    def set_cost(self, node, cost):
        """Give a node a cost of entering it, and open it. A cost of `inf` blocks it instead."""
        editor_of(self).set_node(node, cost, read_number(cost, "cost") == INFINITY)

    def set_blocked(self, node, bint blocked=True):
        """Block or open a node. It keeps its cost and edges meanwhile."""
        editor_of(self).set_node(node, INFINITY, blocked)

    def add_edge(self, start, end, cost=None, *, bint two_way=True):
        """Join two nodes, in place of any edge between them in the same direction.

        By default it costs its length. In a graph without points, it adds the nodes that are missing.
        """
        editor_of(self).edit_edge(ADD, start, end, cost, two_way)

    def remove_edge(self, start, end, *, bint two_way=True):
        """Remove the edge from a node to another, and any that leads back unless `two_way` is false."""
        editor_of(self).edit_edge(REMOVE, start, end, None, two_way)

    def set_edge_cost(self, start, end, cost, *, bint two_way=True):
        """Give an edge a cost, or None for its length, and open it. A cost of `inf` blocks it instead."""
        editor_of(self).edit_edge(SET_COST, start, end, cost, two_way)

    def set_edge_blocked(self, start, end, bint blocked=True, *, bint two_way=True):
        """Block or open an edge. It keeps its cost meanwhile."""
        editor_of(self).edit_edge(BLOCK if blocked else UNBLOCK, start, end, None, two_way)

    # Searching

    def node_path(self, start, goal, *, bint partial=False, max_nodes=None, extra=None):
        """The cheapest way from one node to another, as a NodePath.

        - `partial`: if the goal cannot be reached, go to the reachable node nearest to it. Without points, stay.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `extra`: `{node: added cost}` for this query alone, with `inf` to block; or just the blocked nodes.
        """
        cdef Contents contents = ready(self)
        cdef Options options = read_options(partial, max_nodes)
        cdef list extras = None if extra is None else read_extras(contents.names, extra)
        cdef NodePath path = blank_path()
        cdef int32_t first = contents.names.number(start), last = contents.names.number(goal)
        cdef Planner planner = contents.searches.borrow()
        try:
            load_extras(planner, extras)
            begin_nodes(planner, first, last, options)
            planner.advance(UNLIMITED)
            write_path(path, contents, planner)
        finally:
            contents.searches.hand_back(planner)
        return path

    def start_search(self, start, goal, *, bint partial=False, max_nodes=None, extra=None):
        """A `node_path` query to spread over frames: call the result's `step(nodes)` until it gives a path."""
        return NodeSearch(ready(self), start, goal, partial, max_nodes, extra)

    def node_path_to_nearest(self, start, goals, *, max_nodes=None, extra=None):
        """The cheapest way to whichever of several nodes is cheapest to reach. Options are `node_path`'s."""
        cdef Contents contents = ready(self)
        cdef Options options = read_options(False, max_nodes)
        cdef list extras = None if extra is None else read_extras(contents.names, extra)
        cdef list lasts = contents.names.several(goals)
        cdef NodePath path = blank_path()
        cdef int32_t first = contents.names.number(start), last
        cdef Planner planner = contents.searches.borrow()
        try:
            load_extras(planner, extras)
            add_priced(&planner.query.sources, first, 0)
            for last in lasts:
                add_priced(&planner.query.goals, last, 0)
            planner.query.max_nodes = options.max_nodes
            planner.begin()
            planner.advance(UNLIMITED)
            write_path(path, contents, planner)
        finally:
            contents.searches.hand_back(planner)
        return path

    def node_paths(self, starts, goals, *, workers=None, bint partial=False, max_nodes=None):
        """A list of `node_path` results, worked out on `workers` threads (by default, one per core).

        A single node on either side serves every query.
        """
        return node_batch(ready(self), starts, goals, read_options(partial, max_nodes), workers)

    def connected(self, start, goal):
        """Whether `node_path(start, goal)` would be found."""
        return self.node_path(start, goal).found

    def reachable_nodes(self, start, max_cost, *, extra=None):
        """A dict of every node that can be reached for at most `max_cost`, with its cost: a movement range."""
        cdef Contents contents = ready(self)
        cdef double most = read_limit(max_cost, "max_cost")
        cdef list extras = None if extra is None else read_extras(contents.names, extra), nodes = [], costs = []
        cdef int32_t node = contents.names.number(start)
        cdef Planner planner = contents.searches.borrow()
        try:
            load_extras(planner, extras)
            add_priced(&planner.query.sources, node, 0)
            planner.query.ceiling = most
            planner.spread()
            for node in planner.astar.listed.items[:planner.astar.listed.count]:
                if planner.astar.visits[node].cost < INFINITY:
                    nodes.append(contents.names.nodes[node])
                    costs.append(planner.astar.visits[node].cost)
        finally:
            contents.searches.hand_back(planner)
        return dict(zip(nodes, costs))

    def distance_field(self, goals, *, max_cost=None):
        """The cost from every node to the nearest goal, as a NodeField.

        `goals` is one node, a collection of nodes, or `{node: cost}` to make some goals less attractive.
        Nodes that would cost more than `max_cost` count as unreachable.
        """
        cdef Contents contents = ready(self)
        with self.editor.lock:  # the field's names must be those of the graph that it measures
            numbers = contents.names.several(goals)
            costs = [0] * len(numbers)
            if isinstance(goals, Mapping):
                costs = [read_amount(cost, "A goal's own cost") for cost in goals.values()]
            return field_from_goals(
                contents.searches, contents.names, list(zip(numbers, costs)), read_limit(max_cost, "max_cost")
            )

    def path(self, start, goal, *, bint partial=False, max_nodes=None, snap=None):
        """A path between two points, from exactly `start` to exactly `goal`. Every node needs a point.

        Each end joins the graph in a straight line, which costs its length, at the nearest point of an edge.
        A goal by a blocked edge is blocked; a start by one leaves it by the nearer end.

        - `partial`: if the goal cannot be reached, go to the reachable place on the graph nearest to it.
        - `max_nodes`: give up with the status "limit" after this many search nodes.
        - `snap`: an end that is farther than this from the graph is blocked.
        """
        cdef PathBatch one = new_batch(self, partial, max_nodes, snap)
        cdef Path path = Path.__new__(Path)
        cdef Point a, b
        read_point(start, "start", &a)
        read_point(goal, "goal", &b)
        planner = one.borrow_searcher()
        try:
            one.search(planner, a, b, &path.route)
        finally:
            one.return_searcher(planner)
        return path

    def paths(self, starts, goals, *, workers=None, bint partial=False, max_nodes=None, snap=None):
        """A list of `path` results, worked out on `workers` threads (by default, one per core).

        `starts` and `goals` are `(n, 2)`; a single point on either side serves every query.
        """
        cdef PathBatch batch = new_batch(self, partial, max_nodes, snap)
        batch.starts, batch.goals = read_ends(starts, goals)
        return batch.run(workers)

    def prepare(self, *, progress=None):
        """Do work now, at level load, that makes later searches faster. Their costs stay the same.

        It releases the GIL, and calls `progress(fraction)` as it goes. The graph may be edited during and after,
        which keeps a part of the gain until the next call.
        """
        if progress is not None and not callable(progress):
            raise InvalidTypeError(f"progress must be a function of a fraction, not {progress!r}.")
        ready(self).searches.prepare(progress)

    # Saving and showing

    def __reduce__(self):
        with editor_of(self).lock:
            return saves.reduce(self, record_of(self.contents) | {"attributes": vars(self)})

    def __setstate__(self, state):
        def restore(record):
            adopt(self, contents_from_record(record))
            vars(self).update(record["attributes"])

        saves.load(self, state, restore)

    @property
    def _graph_arrays(self):
        with editor_of(self).lock:
            return arrays_of(self.contents)

    def _repr_png_(self):
        return None if ready(self).searches.network.unplaced else notebook.png(self)

    def __repr__(self):
        if self.contents is None:
            return f"<{type(self).__name__}, blank>"
        arcs = self.contents.searches.network.arc_count
        return f"<{type(self).__name__} of {len(self.contents.names.numbers)} nodes and {arcs} one-way edges>"


cdef int adopt(Graph graph, Contents contents) except -1:
    if graph.contents is not None:
        raise StateError("This graph is already made. Edit it, or make another.")
    graph.editor, graph.contents = Editor(contents), contents
    return 0


cdef Contents ready(Graph graph):
    if graph.contents is None:
        raise StateError("This graph is not made yet: its __init__ has not run, or it is still being restored.")
    return graph.contents


cdef Editor editor_of(Graph graph):
    ready(graph)
    return graph.editor


cdef Node node_of(Graph graph, object node) except *:
    cdef Contents contents = ready(graph)
    cdef int32_t number = contents.names.number(node)
    contents.searches.begin_read()
    cdef Node copy = contents.searches.network.nodes[number]
    contents.searches.end_read()
    return copy


cdef class PathBatch(BatchRunner):
    cdef Searches searches
    cdef Options options
    cdef double snap

    cdef object borrow_searcher(self):
        return self.searches.borrow(True)

    cdef int return_searcher(self, object searcher) except -1:
        return self.searches.hand_back(searcher)

    cdef int search(self, object searcher, Point start, Point goal, Route* route) except -1 nogil:
        (<Planner>searcher).query.partial = self.options.partial
        (<Planner>searcher).query.max_nodes = self.options.max_nodes
        begin_between(<Planner>searcher, self.searches.index, start, goal, self.snap)
        (<Planner>searcher).advance(UNLIMITED)
        return write_route(<Planner>searcher, start, route)


cdef PathBatch new_batch(Graph graph, bint partial, object max_nodes, object snap):
    cdef PathBatch batch = PathBatch.__new__(PathBatch)
    batch.searches, batch.options = ready(graph).searches, read_options(partial, max_nodes)
    batch.snap = read_limit(snap, "snap")
    return batch
