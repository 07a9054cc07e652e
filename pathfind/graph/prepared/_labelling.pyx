"""Hub labels for a network. They are true only for the version that they were made from."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from pathfind.core._hub_labels cimport AT_HUB, Meeting, TaggedArc, new_hub_labels
from pathfind.core._path cimport FOUND, UNREACHABLE
from pathfind.graph.storage._network cimport FORWARD, Arc, append_node, arc_cost, first_arc, step_cost
from pathfind.graph.storage._query cimport reverse_nodes

# Labels grow faster than the graph does, so past these sizes landmarks serve alone.
cdef Py_ssize_t MOST_LABELLED = 1 << 16, MOST_ENTRIES = 256  # nodes, and entries in the mean label
cdef double COST_RANGE = 1e9  # with a wider one, a loop could cost nothing and get into a path


cdef HubLabels labels_for(Network network):
    """Labels that are ready to `build`, or None if this network does not suit them."""
    cdef double least = INFINITY, most = 0, cost
    cdef int32_t node, i
    cdef int sides = 1, direction
    cdef const Arc* arc
    if not 0 < network.count <= MOST_LABELLED:
        return None
    for node in range(network.count):
        for i in range(network.sides[FORWARD].spans[node].count):
            arc = first_arc(&network.sides[FORWARD], node) + i
            cost = arc_cost(network, node, arc, FORWARD)
            if cost < INFINITY:
                least, most = min(least, cost), max(most, cost)
                if cost != step_cost(network, arc.node, node):
                    sides = 2
    if least * COST_RANGE <= most:
        return None
    cdef HubLabels labels = new_hub_labels(network.count, sides, MOST_ENTRIES * sides * network.count)
    for direction in range(sides):
        for node in range(network.count):
            for i in range(network.sides[direction].spans[node].count):
                arc = first_arc(&network.sides[direction], node) + i
                cost = arc_cost(network, node, arc, direction)
                if cost < INFINITY:
                    labels.add_arc(TaggedArc(cost, arc.node, arc.node))
            labels.end_row()
    return labels


cdef int answer_by_labels(HubLabels labels, const Query* query, double* via, Answer* answer) except -1 nogil:
    """For a forward query without extras."""
    cdef Meeting meeting = labels.meet(&query.sources, &query.goals, via)
    if meeting.cost == INFINITY or meeting.cost > query.ceiling:
        answer.outcome = UNREACHABLE
        return 0
    answer.outcome, answer.cost = FOUND, meeting.cost
    add_steps(labels, meeting.source_step, answer)
    answer.nodes.count -= 1  # the hub comes again
    cdef Py_ssize_t first = answer.nodes.count
    add_steps(labels, meeting.goal_step, answer)
    reverse_nodes(answer.nodes.items + first, answer.nodes.count - first)
    return 0


cdef inline int add_steps(HubLabels labels, int32_t step, Answer* answer) except -1 nogil:
    while step != AT_HUB:
        append_node(&answer.nodes, labels.steps[step].tag)
        step = labels.steps[step].next
    return 0
