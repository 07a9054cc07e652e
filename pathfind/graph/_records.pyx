"""Moves a whole graph to and from arrays, for building, saving and drawing."""

from libc.math cimport NAN
from libc.stdint cimport int32_t, uint8_t

from pathfind.graph.search._searches cimport Searches
from pathfind.graph.storage._names cimport names_of
from pathfind.graph.storage._network cimport BLOCKED, FORWARD, MOST_NODES, Arc, Network, first_arc, network_of

import numpy as np

from pathfind.core.errors import InvalidValueError
from pathfind.graph.storage._edge_index import z_order


cdef Contents assemble(list nodes, object numbers, Py_ssize_t count, object arrays):
    """`numbers` gives each node, and each row of the arrays' points, its number in the network."""
    cdef Contents contents = Contents()
    points = np.full((count, 2), NAN)
    points[numbers] = arrays[0]
    contents.searches = Searches(network_of(points, numbers[arrays[1]], numbers[arrays[2]], arrays[3], arrays[4]))
    contents.names = names_of(nodes, numbers, count)
    return contents


cdef Contents contents_of(list nodes, object arrays):
    """Near nodes get near numbers, so that a search reads few cache lines."""
    numbers = np.arange(len(nodes), dtype=np.int32)
    if not np.isnan(arrays.points).any():
        numbers[z_order(arrays.points)] = numbers.copy()
    return assemble(nodes, numbers, len(nodes), arrays)


cdef object arrays_of(Contents contents):
    """The fields of a save that hold nodes and edges. Edges name nodes by their places in "nodes"."""
    cdef Network network = contents.searches.network
    cdef double[:, ::1] points
    cdef double[::1] node_costs, costs
    cdef int32_t[:, ::1] ends
    cdef uint8_t[::1] closed_nodes, closed, by_length
    cdef const Arc* arc
    cdef Py_ssize_t row = 0, i, count, arcs
    cdef int32_t node
    while True:  # the arrays are made outside the lock, so an edit may come between
        version, count, arcs = network.version, network.count, network.arc_count
        nodes, numbers = list(contents.names.numbers), contents.names.order()
        points, node_costs, closed_nodes = np.empty((count, 2)), np.empty(count), np.empty(count, np.uint8)
        ends, costs = np.empty((arcs, 2), np.int32), np.empty(arcs)
        closed, by_length = np.empty(arcs, np.uint8), np.empty(arcs, np.uint8)
        contents.searches.begin_read()
        if version == network.version:
            break
        contents.searches.end_read()
    for node in range(count):
        points[node, 0], points[node, 1] = network.nodes[node].at.x, network.nodes[node].at.y
        node_costs[node], closed_nodes[node] = network.nodes[node].cost, network.nodes[node].state == BLOCKED
        for i in range(network.sides[FORWARD].spans[node].count):
            arc = first_arc(&network.sides[FORWARD], node) + i
            ends[row, 0], ends[row, 1], costs[row] = node, arc.node, arc.cost
            closed[row], by_length[row] = arc.blocked, arc.by_length
            row += 1
    contents.searches.end_read()
    places = np.zeros(count, np.int32)
    places[numbers] = np.arange(len(numbers))
    return {
        "nodes": nodes, "numbers": numbers, "number_count": count, "points": points.base[numbers],
        "node_costs": node_costs.base[numbers], "blocked_nodes": closed_nodes.base[numbers] != 0,
        "edges": places[ends.base], "costs": costs.base, "blocked_edges": closed.base != 0,
        "by_length": by_length.base != 0,
    }


cdef dict record_of(Contents contents):
    cdef Searches searches = contents.searches
    record = arrays_of(contents)
    searches.begin_read()
    try:
        table = None if searches.landmarks is None else searches.landmarks.table()
        labelled = searches.labels is not None
    finally:
        searches.end_read()
    working = None if table is None else {"landmarks": table, "labelled": labelled}
    return record | {"prepared": table is not None, "working": working, "version": searches.network.version}


cdef Contents contents_from_record(dict record):
    nodes, numbers, count, ends = record["nodes"], record["numbers"], record["number_count"], record["edges"]
    points, costs = record["points"], record["costs"]
    if not (
        count <= MOST_NODES and len(set(nodes)) == len(nodes) == len(np.unique(numbers)) == len(numbers)
        and ((0 <= numbers) & (numbers < count)).all() and points.shape == (len(nodes), 2)
        and ((abs(points) <= 1e15).all(axis=1) | np.isnan(points).all(axis=1)).all()
        and ends.shape == (len(costs), 2) and (ends >= 0).all()
        and len(record["blocked_edges"]) == len(record["by_length"]) == len(costs)
        and all([((0 <= each) & (each <= 1e16)).all() for each in (costs, record["node_costs"])])
    ):
        raise InvalidValueError("Its nodes and edges do not fit together.")
    costs = np.where(record["by_length"], NAN, costs)
    cdef Contents contents = assemble(nodes, numbers, count, (points, *ends.T, costs, record["blocked_edges"]))
    cdef Network network = contents.searches.network
    for number in np.setdiff1d(np.arange(count), numbers).tolist():
        network.remove_node(number)
    for number, cost, blocked in zip(
        numbers.tolist(), record["node_costs"].tolist(), record["blocked_nodes"].tolist(), strict=True
    ):
        network.set_node(number, cost, blocked)
    network.version = record["version"]
    if record["working"] is not None:
        contents.searches.restore(record["working"]["landmarks"], record["working"]["labelled"])
    elif record["prepared"]:
        contents.searches.prepare(None)
    return contents
