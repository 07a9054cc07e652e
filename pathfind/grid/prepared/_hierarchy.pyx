"""Hierarchy: the cheapest ways between all subgoals of a map. It never changes, so any thread may read it."""

cimport cython

from pathfind.core._hub_labels cimport BUILDING, BUILT, new_hub_labels
from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.grid.prepared._contraction cimport Contraction, new_contraction
from pathfind.grid.prepared._moves cimport LONGEST_SIDE
from pathfind.grid.prepared._subgoals cimport find_subgoals
from pathfind.grid.storage._steps cimport CLEAR
from pathfind.grid.storage._terrain cimport can_prune

cdef enum:
    # With fewer subgoals, or on ground so open that each sees more of the others, jump points are faster.
    FEWEST_SUBGOALS = 256
    MOST_MEAN_DEGREE = 9
    BYTES_PER_CELL = 24
    SPARE_BYTES = 1 << 20
    MOST_BYTES = 1 << 27  # a larger one would take too long to build
    ENTRY_BYTES = 24  # with its step
    USUAL_LABEL = 96  # entries; contraction goes on until there is room for so many, since each round slows queries
    SHORTEST_LABEL = 32  # with less room than this, labels are not worth trying
    LEAST_DEGREE = 3  # nodes with so few arcs are always worth taking out
    MOST_DEGREE = 7
    SLICE = 1 << 14  # subgoals or entries between checks for Ctrl-C


@cython.final
cdef class Hierarchy:
    def __dealloc__(self):
        release(self.ranks)
        release(self.starts)
        release(self.arcs)
        release(self.store.items)


cdef Hierarchy build_hierarchy(Terrain terrain, object is_open, double cost, object report):
    """For open cells of one cost, under a terrain's rule for steps. None where it would not pay.

    `report(share)` is called as it goes.
    """
    if terrain.tiling > CLEAR or not can_prune(terrain) or max(terrain.width, terrain.height) > LONGEST_SIDE:
        return None
    cdef Py_ssize_t budget = min(SPARE_BYTES + BYTES_PER_CELL * terrain.costs.shape[0], MOST_BYTES)
    cdef Hierarchy hierarchy = Hierarchy.__new__(Hierarchy)
    hierarchy.subgoals, hierarchy.cost = find_subgoals(is_open, terrain.tiling, terrain.diagonal_cost), cost
    if not FEWEST_SUBGOALS <= hierarchy.subgoals.count <= budget // <Py_ssize_t>(2 * sizeof(TaggedArc)):
        return None
    cdef Contraction graph = connect(hierarchy.subgoals, report)
    cdef Py_ssize_t entries = 0 if graph is None else contract(graph, budget, report)
    if not entries:
        return None
    keep_shortcuts(hierarchy, graph)
    cdef HubLabels labels = core_labels(hierarchy, graph, entries)
    while labels.progress == BUILDING:
        with nogil:
            labels.build(SLICE)
        report(min(labels.step_count / <double>entries, 1))
    hierarchy.labels, hierarchy.subgoals.cells = labels, None
    return hierarchy if labels.progress == BUILT else None


cdef Contraction connect(Subgoals subgoals, object report):
    """The graph of all subgoals, or None if it is too dense."""
    cdef Contraction graph = new_contraction(subgoals)
    cdef Py_ssize_t first
    for first in range(0, subgoals.count, SLICE):
        with nogil:
            graph.connect(first, min(first + SLICE, subgoals.count))
        if graph.arc_count > MOST_MEAN_DEGREE * subgoals.count:
            return None
        report(0)
    return graph


cdef inline Py_ssize_t bytes_below_core(Contraction graph) noexcept:
    cdef Py_ssize_t numbers = graph.subgoals.count + graph.taken
    return graph.store.count + numbers * sizeof(int32_t) + graph.kept_arcs * sizeof(TaggedArc)


cdef Py_ssize_t contract(Contraction graph, Py_ssize_t budget, object report) except -1:
    """Returns how many entries the core's labels may have, or 0 if those would be too few."""
    cdef Py_ssize_t taken, left, room = 1
    cdef int degree = LEAST_DEGREE
    while room > 0:
        with nogil:
            taken = graph.contract_some(degree)
        left, room = graph.subgoals.count - graph.taken, (budget - bytes_below_core(graph)) // ENTRY_BYTES
        if 32 * taken <= left:
            if room >= USUAL_LABEL * left or degree == MOST_DEGREE:
                return room if room >= SHORTEST_LABEL * left else 0
            degree += 1
        report(0)
    return 0


cdef int keep_shortcuts(Hierarchy hierarchy, Contraction graph) except -1:
    """Rank the core too, and lay the contracted nodes' arcs out by rank."""
    cdef Py_ssize_t count = hierarchy.subgoals.count, node, i
    cdef int32_t rank = graph.taken
    cdef TaggedArc arc
    hierarchy.contracted, hierarchy.starts = graph.taken, <int32_t*>zeroed(graph.taken + 1, sizeof(int32_t))
    hierarchy.ranks, graph.ranks = graph.ranks, NULL
    for node in range(count):
        if hierarchy.ranks[node] < 0:
            hierarchy.ranks[node] = rank
            rank += 1
        else:
            hierarchy.starts[hierarchy.ranks[node] + 1] = <int32_t>graph.arcs[node].count
    for rank in range(graph.taken):
        hierarchy.starts[rank + 1] += hierarchy.starts[rank]
    hierarchy.arcs = <TaggedArc*>zeroed(hierarchy.starts[graph.taken], sizeof(TaggedArc))
    for node in range(count):
        rank = hierarchy.ranks[node]
        for i in range(graph.arcs[node].count if rank < graph.taken else 0):
            arc = graph.arcs[node].items[i]
            hierarchy.arcs[hierarchy.starts[rank] + i] = TaggedArc(arc.cost, hierarchy.ranks[arc.node], arc.tag)
    hierarchy.store.items, hierarchy.store.count, graph.store.items = graph.store.items, graph.store.count, NULL
    reserve(&hierarchy.store.items, &hierarchy.store.capacity, hierarchy.store.count, 1)  # shrinks it to fit
    return 0


cdef HubLabels core_labels(Hierarchy hierarchy, Contraction graph, Py_ssize_t most_entries):
    cdef HubLabels labels = new_hub_labels(hierarchy.subgoals.count - hierarchy.contracted, 1, most_entries)
    cdef Py_ssize_t node
    cdef TaggedArc arc
    for node in range(hierarchy.subgoals.count):
        if hierarchy.ranks[node] >= hierarchy.contracted:
            for arc in graph.arcs[node].items[:graph.arcs[node].count]:
                labels.add_arc(TaggedArc(arc.cost, hierarchy.ranks[arc.node] - hierarchy.contracted, arc.tag))
            labels.end_row()
    return labels
