"""Overlay: a graph whose nodes are an atlas's links, and whose edges are the walks between them.

An edge starts at a lower bound, and is searched on its map only once a cheapest way uses it. That is repeated
until a cheapest way has only searched edges, so most walks are never searched at all.
"""

cimport cython
from cpython.object cimport PyObject_GenericSetAttr
from libc.math cimport INFINITY

from pathfind.core._path cimport FOUND, Path
from pathfind.core._priced cimport add_priced
from pathfind.core._read cimport Point, read_point
from pathfind.graph._graph cimport ready
from pathfind.graph.atlas._cutting cimport Cutter, sum_of_versions
from pathfind.graph.search._planner cimport Planner
from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._query cimport UNLIMITED

from random import Random
from reprlib import repr as brief

import numpy as np

from pathfind.core import InvalidTypeError, InvalidValueError, Status
from pathfind.core.errors import unknown_name
from pathfind.graph._graph import Graph
from pathfind.graph.atlas.clusters import SNAP_CELLS
from pathfind.graph.atlas.mosaic import Mosaic
from pathfind.graph.atlas.route import Route
from pathfind.grid import Grid

cdef double MOST_COST = 1e15
cdef int FEW = 4  # so many walks from a query's end are searched sooner than their bounds are worked out
# Each link costs up to this much more, so that what has been searched never settles a tie.
cdef double TIE_BREAK = 1e-7
# A small grid with more pairs of link ends than this is measured at once, by distance fields.
cdef Py_ssize_t DENSE_PAIRS = 2048, DENSE_WORK = 1 << 22


cdef object IS_FOUND = Status.FOUND, new_object = object.__new__


def read_place(dict entries not None, place, str name):
    """Check a `(name, point)` pair, and return it as plain tuples."""
    cdef Point point
    if not isinstance(place, (tuple, list)) or len(place) != 2 or not (
        type(place[1]) is tuple or hasattr(place[1], "__getitem__")
    ):
        raise InvalidTypeError(f"{name} must be a map's name and a point, as (name, (x, y)), not {brief(place)}.")
    entry_of(entries, place[0])
    read_point(place[1], name, &point)
    return place[0], (point.x, point.y)


cpdef entry_of(dict entries, name):
    try:
        return entries[name]
    except (KeyError, TypeError):
        raise InvalidValueError(unknown_name("map", name, entries)) from None


cdef object found_route(double cost, tuple legs, tuple links):
    """The `__init__` of a frozen dataclass takes as long as a search on open ground."""
    route = new_object(Route)
    PyObject_GenericSetAttr(route, "status", IS_FOUND)
    PyObject_GenericSetAttr(route, "cost", cost)
    PyObject_GenericSetAttr(route, "legs", legs)
    PyObject_GenericSetAttr(route, "links", links)
    return route


cdef object as_array(dict points):
    return np.array(list(points.values()), float).reshape(-1, 2)


cdef inline double limited(double cost) noexcept:
    return cost if cost == INFINITY else min(cost, MOST_COST)


@cython.final
cdef class Walks:
    """The walks within one cluster, from where passages arrive to where they leave."""

    cdef object cluster, version
    cdef dict arrivals, departures  # points, by node
    cdef object costs  # as the graph has them, but for those in `paths`
    cdef dict paths  # by pair of nodes
    cdef bint dense
    cdef Cutter cutter

    def __cinit__(self, cluster):
        self.cluster, self.arrivals, self.departures, self.paths = cluster, {}, {}, {}
        self.cutter = cluster.cutter() if type(cluster) is Mosaic else None

    cdef list legs(self, Path path, tuple start, tuple goal):
        return [(start[0], path)] if self.cutter is None else self.cutter.cut(path, start, goal)

    cdef object route(self, tuple start, tuple goal, body):
        """For a cluster with no way out."""
        cluster = self.cluster
        cluster.refresh()
        cdef Path path = cluster.walk(cluster.point_of(start), cluster.point_of(goal), body, True)
        if path.route.outcome != FOUND:
            return Route(path.status)
        cdef list legs = self.legs(path, start, goal)
        return found_route(path.route.cost, tuple(legs), (None,) * (len(legs) - 1))

    cdef object measure(self, body):
        nav, starts, ends = self.cluster.nav, as_array(self.arrivals), as_array(self.departures)
        self.dense = (
            isinstance(nav, Grid)
            and len(starts) * len(ends) > DENSE_PAIRS
            and len(ends) * nav.width * nav.height <= DENSE_WORK
            and 2 * body.half <= nav.cell_size
        )
        if self.dense:
            last = nav.width - 1, nav.height - 1
            sources, targets = [np.clip([nav.cell_at(at) for at in each], 0, last) for each in (starts, ends)]
            fields = [nav.distance_field(cell).distances[sources[:, 1], sources[:, 0]] for cell in targets.tolist()]
            costs = np.asarray(np.transpose(fields) * nav.cell_size, np.float64)
        else:
            costs = self.cluster.lower_bounds(starts, ends, body)
        return np.where(np.isinf(costs), costs, np.minimum(costs, MOST_COST))


@cython.final
cdef class Passage:
    """One direction of a link."""

    cdef object link
    cdef tuple start, end
    cdef Walks beyond  # where it arrives
    cdef double cost
    cdef double ranked_cost  # with the tie-break


@cython.final
cdef class End:
    """The walks between one end of a query and the passages of its cluster."""

    cdef object cluster, body, point
    cdef bint is_start
    cdef dict points, costs, paths  # by node; a cost is a lower bound until there is a path

    cdef bint search(self, node) except -1:
        """Returns whether that is news."""
        if node in self.paths:
            return False
        a, b = (self.point, self.points[node]) if self.is_start else (self.points[node], self.point)
        cdef Path path = self.cluster.walk(a, b, self.body, self.is_start)
        self.paths[node], self.costs[node] = path, limited(cost_of(path))
        return True


cdef inline double cost_of(Path path) noexcept:
    return path.route.cost if path.route.outcome == FOUND else INFINITY


cdef End new_end(Walks walks, place, body, bint is_start):
    cdef End end = End.__new__(End)
    end.cluster, end.body, end.point, end.is_start = walks.cluster, body, walks.cluster.point_of(place), is_start
    end.points, end.costs, end.paths = walks.departures if is_start else walks.arrivals, {}, {}
    if len(end.points) <= FEW or walks.dense:
        for node in end.points:
            end.search(node)
        return end
    if is_start:
        snapped = SNAP_CELLS * getattr(end.cluster.nav, "cell_size", 0)
        bounds = end.cluster.lower_bounds(np.array([end.point]), as_array(end.points), body, snapped)
    else:
        bounds = end.cluster.lower_bounds(as_array(end.points), np.array([end.point]), body)
    end.costs.update(zip(end.points, np.minimum(bounds, MOST_COST).ravel().tolist()))
    return end


@cython.final
cdef class Overlay:
    """For one kind of body, and one set of maps and links. Hold the atlas's lock."""

    cdef object body, graph, version
    cdef list passages  # by node
    cdef list all  # the walks of each cluster
    cdef dict walks  # by the name of a map
    cdef list grids, other_maps

    def __init__(self, clusters, links, body):
        cdef Walks walks
        cdef Passage passage
        by_cluster = {cluster: Walks(cluster) for cluster in dict.fromkeys(clusters.values())}
        self.body, self.passages, self.all = body, [], list(by_cluster.values())
        self.walks = {name: by_cluster[cluster] for name, cluster in clusters.items()}
        maps = [cluster.entries[name].nav for name, cluster in clusters.items()]
        self.grids = [nav for nav in maps if isinstance(nav, Grid)]
        self.other_maps = [nav for nav in maps if not isinstance(nav, Grid)]
        rng = Random(0)
        for link in links:
            start, end = link.start, link.end
            on_grids = isinstance(clusters[start[0]].nav, Grid) and isinstance(clusters[end[0]].nav, Grid)
            if on_grids or not body.grids_only:
                self.add_passage(link, start, end, rng.random())
                if link.two_way:
                    self.add_passage(link, end, start, rng.random())
        edges, costs = [], []
        for walks in self.all:
            walks.version = walks.cluster.refresh()
            walks.costs = walks.measure(body)
            ends = np.meshgrid(np.array(list(walks.departures), np.int32), np.array(list(walks.arrivals), np.int32))
            edges.append(np.stack(ends[::-1], axis=2).reshape(-1, 2))
            costs.append(walks.costs.ravel())
        self.graph = Graph(len(self.passages), np.concatenate(edges), np.concatenate(costs), two_way=False)
        for node, passage in enumerate(self.passages):
            self.graph.set_cost(node, passage.ranked_cost)

    cdef int add_passage(self, link, tuple start, tuple end, double rank) except -1:
        cdef Passage passage = Passage.__new__(Passage)
        cdef Walks before = self.walks[start[0]]
        passage.link, passage.start, passage.end, passage.beyond = link, start, end, self.walks[end[0]]
        passage.cost = link.cost
        passage.ranked_cost = min(passage.cost + TIE_BREAK * (1 + rank), MOST_COST)
        before.departures[len(self.passages)] = before.cluster.point_of(start)
        passage.beyond.arrivals[len(self.passages)] = passage.beyond.cluster.point_of(end)
        self.passages.append(passage)
        return 0

    cdef int refresh(self) except -1:
        cdef Walks walks
        total = sum_of_versions(self.grids) + sum([nav.version for nav in self.other_maps])
        if total == self.version:
            return 0
        for walks in self.all:
            version = walks.cluster.refresh()
            if version != walks.version:
                self.forget(walks)
                walks.version = version
        self.version = total
        return 0

    cdef int forget(self, Walks walks) except -1:
        costs, tails, heads = walks.measure(self.body), list(walks.arrivals), list(walks.departures)
        stale = np.argwhere(costs != walks.costs).tolist()
        stale += [[tails.index(tail), heads.index(head)] for tail, head in walks.paths]
        for row, column in stale:
            if tails[row] != heads[column]:
                self.graph.set_edge_cost(tails[row], heads[column], costs[row, column], two_way=False)
        walks.costs, walks.paths = costs, {}
        return 0

    def route(self, tuple start not None, tuple goal not None):
        """The cheapest route. None if a search over links fails, which does not tell why."""
        cdef Walks walks = self.walks[start[0]]
        if not walks.departures and walks is self.walks[goal[0]]:
            return walks.route(start, goal, self.body)
        self.refresh()
        cdef End first = new_end(walks, start, self.body, True)
        cdef End last = new_end(self.walks[goal[0]], goal, self.body, False)
        cdef Path direct = None
        cdef Py_ssize_t i
        cdef bint news
        if first.cluster is last.cluster:
            direct = first.cluster.walk(first.point, last.point, self.body, True)
        cdef double ceiling = INFINITY if direct is None else limited(cost_of(direct))
        while True:
            nodes = self.cheapest_way(first, last, ceiling)
            if not nodes:
                return self.assemble(start, goal, [], [direct]) if ceiling < INFINITY else None
            news, paths = first.search(nodes[0]), [first.paths[nodes[0]]]
            for i in range(1, len(nodes)):
                news |= self.search_between(nodes[i - 1], nodes[i], paths)
            news |= last.search(nodes[len(nodes) - 1])
            if not news:
                return self.assemble(start, goal, nodes, [*paths, last.paths[nodes[len(nodes) - 1]]])

    cdef list cheapest_way(self, End first, End last, double ceiling):
        """Its nodes, by the costs known so far; none unless it is cheaper than `ceiling`."""
        cdef Searches searches = ready(self.graph).searches
        cdef Planner planner = searches.borrow()
        cdef double cost
        try:
            for node, cost in first.costs.items():
                if cost < INFINITY:
                    add_priced(&planner.query.sources, node, cost + (<Passage>self.passages[node]).ranked_cost)
            for node, cost in last.costs.items():
                if cost < INFINITY:
                    add_priced(&planner.query.goals, node, cost)
            if not planner.query.goals.count:
                return []
            planner.query.ceiling = ceiling
            planner.begin()
            planner.advance(UNLIMITED)
            if planner.answer.outcome != FOUND or planner.answer.cost >= ceiling:
                return []
            return [planner.answer.nodes.items[i] for i in range(planner.answer.nodes.count)]
        finally:
            searches.hand_back(planner)

    cdef bint search_between(self, tail, head, list paths) except -1:
        """Append the walk from one passage to another. Returns whether that has changed the graph."""
        cdef Walks walks = (<Passage>self.passages[tail]).beyond
        cdef Path path = walks.paths.get((tail, head))
        cdef bint news = False
        if path is None:
            path = walks.cluster.walk(walks.arrivals[tail], walks.departures[head], self.body, False)
            news = not walks.dense or cost_of(path) == INFINITY
            if news:
                self.graph.add_edge(tail, head, limited(cost_of(path)), two_way=False)
            walks.paths[tail, head] = path
        paths.append(path)
        return news

    cdef object assemble(self, tuple start, tuple goal, list nodes, list paths):
        cdef list legs = [], links = []
        cdef double cost = 0
        cdef Passage passage
        cdef Walks walks = self.walks[start[0]]
        cdef Path path
        cdef Py_ssize_t i
        for i, path in enumerate(paths):
            passage = self.passages[nodes[i]] if i < len(nodes) else None
            cost += path.route.cost
            legs += walks.legs(path, start, goal if passage is None else passage.start)
            links += [None] * (len(legs) - len(links) - 1)
            if passage is not None:
                links.append(passage.link)
                cost += passage.cost
                start, walks = passage.end, passage.beyond
        return found_route(cost, tuple(legs), tuple(links))
