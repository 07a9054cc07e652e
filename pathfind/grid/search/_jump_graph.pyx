"""The graph of jump points (Harabor and Grastien), found by scanning rows of bits as searches need it.

A jump point has a list of successors for the direction in which it was reached. Diagonal runs make no
nodes of their own: what their side scans find goes straight into the list. A list does not depend on any
goal, so it is kept until an edit touches the cells that it looked at. Cells near uneven cost, passages
or links are all jump points, which keeps the graph exact under every rule. On hexagons, arrivals are headings.
"""

cimport cython
from libc.string cimport memcpy, memset

from pathfind.core._bits cimport lowest_bit
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.core._pages cimport add_items, pages_free
from pathfind.grid.storage._headings cimport headings_of, hex_ahead, scan_place, turns_from
from pathfind.grid.storage._scans cimport distance_to_stop
from pathfind.grid.storage._steps cimport DX, DY, EAST, NEVER, NORTH, NO_STEP, SOUTH, WEST, cuts_corners, is_hex
from pathfind.grid.storage._terrain cimport (
    IRREGULAR, LINKED, UNEVEN, WALL, at, cost_at, edit_box, hex_line_length, hex_plane, is_recent, onward, stop_line,
)

cdef enum:
    UNUSUAL = IRREGULAR | UNEVEN  # cells at which every scan stops, and from which every step is scanned
    SQUARE_EDGES = 4  # how many Edges the 16 nodes of a square are as large as


@cython.final
cdef class JumpGraph:
    """Belongs to one search scratch, so threads never share one. What it has kept never changes an answer."""

    def __dealloc__(self):
        self.discard()
        release(self.edges)

    cdef void discard(self) noexcept nogil:
        pages_free(&self.nodes)
        pages_free(&self.lists)
        release(self.squares)
        self.squares = NULL

    cdef int reset(self) except -1 nogil:
        self.discard()
        self.squares = <int32_t*>allocate_zeroed(square_of(self, 0, self.terrain.height + 3), sizeof(int32_t))
        if self.squares == NULL:
            return out_of_memory()
        add_items(&self.lists, HEADER, sizeof(Edge))  # so that no list is at 0
        return add_node(self, 0, 0)

    cdef Py_ssize_t size_in_bytes(self) noexcept nogil:
        return self.nodes.size_in_bytes + self.lists.size_in_bytes

    cdef int32_t node_at(self, int x, int y) except -1 nogil:
        """A cell's node, made if need be."""
        cdef int32_t* node = self.squares + square_of(self, x, y)
        if not node[0]:
            node[0] = add_items(&self.lists, SQUARE_EDGES, sizeof(Edge))
            memset(item_at(&self.lists, node[0], sizeof(Edge)), 0, SQUARE_EDGES * sizeof(Edge))
        node = <int32_t*>item_at(&self.lists, node[0], sizeof(Edge)) + 4 * (y & 3) + (x & 3)
        if not node[0]:
            node[0] = add_node(self, x, y)
        return node[0]

    cdef const Successors* successors_of(self, Node* node, int reach) except NULL nogil:
        """A node's successors for its arrival, true for the map as it is and complete within `reach` cells.

        Those of the start last only until the next call.
        """
        cdef int x = node.x, y = node.y, arrival = node.arrival
        cdef Py_ssize_t index = at(self.terrain, x, y)
        cdef int32_t old = node.successors[arrival & 7]
        cdef Successors* found
        if old:
            found = successors_at(self, old)
            if not (found.cut_short and found.extent < reach) and not is_outdated(self, found):
                found.version = self.terrain.version
                return found
        reserve(&self.edges, &self.edge_capacity, HEADER, sizeof(Edge))
        self.edge_count, self.branches = HEADER, 0
        self.scanned, self.steps_scanned, self.reach, self.cut_short = Box(x, y, x, y), 0, reach, False
        if self.terrain.flags[index] & UNUSUAL:
            arrival = NO_STEP
        if is_hex(self.terrain.tiling):
            scan_headings(self, Cell(x, y), arrival)
        else:
            scan_steps(self, x, y, onward(self.terrain, index, arrival))
        found = <Successors*>self.edges
        found.version, found.branches = self.terrain.version, self.branches
        found.count = found.room = <int32_t>self.edge_count - HEADER
        found.x0, found.y0, found.x1, found.y1 = self.scanned.x0, self.scanned.y0, self.scanned.x1, self.scanned.y1
        found.extent = max(x - found.x0, found.x1 - x, y - found.y0, found.y1 - y, self.steps_scanned)
        found.cut_short, found.linked = self.cut_short, self.terrain.flags[index] & LINKED
        return found if node == numbered(self, START) else keep_list(self, node, arrival, old)


cdef Successors* keep_list(JumpGraph graph, Node* node, int arrival, int32_t old) except NULL nogil:
    """Keep the list that was just scanned, in the place of the old one if it fits."""
    cdef Successors* found = <Successors*>graph.edges
    cdef int32_t place = old
    cdef int other
    if old and found.count <= successors_at(graph, old).room:
        found.room = successors_at(graph, old).room
    else:
        place = add_items(&graph.lists, graph.edge_count, sizeof(Edge))
    memcpy(successors_at(graph, place), found, graph.edge_count * sizeof(Edge))
    for other in range(8):
        if arrival == NO_STEP or other == arrival:
            node.successors[other] = place
        elif node.successors[other] == old:  # shared while the cell was irregular
            node.successors[other] = 0
    return successors_at(graph, place)


cdef bint is_outdated(JumpGraph graph, const Successors* found) noexcept nogil:
    """Whether an edit may have touched a cell that the scans looked at."""
    cdef int64_t version
    cdef Box box
    if not is_recent(graph.terrain, found.version):
        return graph.terrain.changed_since(found.version, Box(found.x0, found.y0, found.x1, found.y1))
    for version in range(found.version + 1, graph.terrain.version + 1):
        box = edit_box(graph.terrain, version)
        if ((found.x1 - box.x0) | (box.x1 - found.x0) | (found.y1 - box.y0) | (box.y1 - found.y0)) >= 0:
            return True
    return False


cdef inline Py_ssize_t square_of(JumpGraph graph, int x, int y) noexcept nogil:
    return <Py_ssize_t>(y >> 2) * ((graph.terrain.width + 3) >> 2) + (x >> 2)


cdef inline int32_t add_node(JumpGraph graph, int x, int y) except -1 nogil:
    cdef int32_t number = add_items(&graph.nodes, 1, sizeof(Node))
    cdef Node* node = numbered(graph, number)
    memset(node, 0, sizeof(Node))
    node.x, node.y = x, y
    return number


cdef inline int add_edge(JumpGraph graph, int x, int y, int arrival, double cost) except -1 nogil:
    cdef int32_t node = graph.node_at(x, y)
    reserve(&graph.edges, &graph.edge_capacity, graph.edge_count + 1, sizeof(Edge))
    graph.edges[graph.edge_count] = Edge(cost, node, <uint32_t>(8 * at(graph.terrain, x, y) + arrival))
    graph.edge_count += 1
    return 0


cdef inline int scan_straight(
    JumpGraph graph, int x, int y, int direction, int most, double paid
) except -1 nogil:
    """Add an edge to the next jump point in a straight direction. Returns how far the scan looked."""
    cdef const uint8_t* line = stop_line(graph.terrain, direction, (x if direction & 1 else y) + 1)
    cdef int distance = distance_to_stop(line, (y if direction & 1 else x) + 1, direction < WEST, most)
    if distance > most:
        graph.cut_short = True
        return most
    x += distance * DX[direction]
    y += distance * DY[direction]
    cdef Py_ssize_t index = at(graph.terrain, x, y)
    if not graph.terrain.flags[index] & WALL:
        # Only a single step can end on an uneven cell, so the last cell's cost is that of them all.
        add_edge(graph, x, y, direction, paid + distance * cost_at(graph.terrain, index))
    return distance


cdef inline void note_scanned(JumpGraph graph, int x, int y) noexcept nogil:
    cdef Box* box = &graph.scanned
    box.x0, box.y0, box.x1, box.y1 = min(box.x0, x), min(box.y0, y), max(box.x1, x), max(box.y1, y)


cdef inline int scan_branching(JumpGraph graph, int x, int y, int heading, int first, int second) except -1 nogil:
    """Walk a direction from whose every cell two straight scans branch off."""
    cdef const uint8_t* steps = &graph.terrain.steps[0]
    cdef const uint8_t* flags = &graph.terrain.flags[0]
    cdef Py_ssize_t index = at(graph.terrain, x, y), offset = graph.terrain.offsets[heading]
    cdef double length = graph.diagonal if heading >= 4 else 1, paid, base = graph.terrain.base_cost
    cdef int natural = 1 << heading | 1 << first | 1 << second
    cdef int walked = 0, gained = 0, far_first = 0, far_second = 0, left = x, top = y
    cdef bint may_turn = cuts_corners(graph.terrain.tiling)
    while steps[index] >> heading & 1:
        if walked == graph.reach:
            graph.cut_short = True
            break
        walked += 1
        index += offset
        x += DX[heading]
        y += DY[heading]
        if flags[index] & UNUSUAL or (may_turn and onward(graph.terrain, index, heading) & ~natural):
            add_edge(graph, x, y, heading, walked * length * cost_at(graph.terrain, index))
            break
        paid = walked * length * base
        gained = walked if heading >= 4 else 0
        far_first = max(far_first, gained + scan_straight(graph, x, y, first, graph.reach - gained, paid))
        far_second = max(far_second, gained + scan_straight(graph, x, y, second, graph.reach - gained, paid))
    graph.branches += walked
    note_scanned(graph, x, y)
    note_scanned(graph, left + far_first * DX[first], top + far_first * DY[first])
    note_scanned(graph, left + far_second * DX[second], top + far_second * DY[second])
    return 0


cdef int scan_steps(JumpGraph graph, int x, int y, int steps) except -1 nogil:
    cdef int direction, distance
    while steps:
        direction = lowest_bit(steps)
        steps &= steps - 1
        # Constant directions let each loop be compiled for its own two scans.
        if direction == 4:
            scan_branching(graph, x, y, 4, EAST, SOUTH)
        elif direction == 5:
            scan_branching(graph, x, y, 5, WEST, SOUTH)
        elif direction == 6:
            scan_branching(graph, x, y, 6, WEST, NORTH)
        elif direction == 7:
            scan_branching(graph, x, y, 7, EAST, NORTH)
        elif direction & 1 and graph.terrain.tiling == NEVER:
            scan_branching(graph, x, y, direction, EAST, WEST)
        else:
            distance = scan_straight(graph, x, y, direction, graph.reach, 0)
            note_scanned(graph, x + distance * DX[direction], y + distance * DY[direction])
    return 0


cdef inline int scan_even(JumpGraph graph, Cell cell, int heading, int walked) except -1 nogil:
    """`scan_straight` for hexagons, from a cell that is `walked` steps from the node."""
    cdef Cell place = scan_place(graph.terrain.tiling, cell, heading, hex_line_length(graph.terrain))
    cdef const uint8_t* line = stop_line(graph.terrain, hex_plane(graph.terrain, heading), place.y)
    cdef int most = graph.reach - walked, distance = distance_to_stop(line, place.x, heading < 4, most)
    cell = hex_ahead(graph.terrain.tiling, cell, heading, min(distance, most))
    note_scanned(graph, cell.x, cell.y)
    graph.steps_scanned = max(graph.steps_scanned, walked + min(distance, most))
    if distance > most:
        graph.cut_short = True
        return 0
    cdef Py_ssize_t index = at(graph.terrain, cell.x, cell.y)
    if graph.terrain.flags[index] & WALL:
        return 0
    return add_edge(graph, cell.x, cell.y, heading, (walked + distance) * cost_at(graph.terrain, index))


cdef inline int scan_odd(JumpGraph graph, Cell cell, int heading) except -1 nogil:
    """`scan_branching` for hexagons."""
    cdef Py_ssize_t index
    cdef int walked
    for walked in range(1, graph.reach + 1):
        cell = hex_ahead(graph.terrain.tiling, cell, heading, 1)
        index = at(graph.terrain, cell.x, cell.y)
        note_scanned(graph, cell.x, cell.y)
        graph.steps_scanned = max(graph.steps_scanned, walked)
        if graph.terrain.flags[index] & WALL:
            return 0
        if graph.terrain.flags[index] & UNUSUAL:
            return add_edge(graph, cell.x, cell.y, heading, walked * cost_at(graph.terrain, index))
        graph.branches += 1
        scan_even(graph, cell, heading - 1, walked)
        scan_even(graph, cell, (heading + 1) % 6, walked)
    graph.cut_short = True
    return 0


cdef int scan_headings(JumpGraph graph, Cell cell, int arrival) except -1 nogil:
    cdef int headings = headings_of(graph.terrain.tiling, cell, graph.terrain.steps[at(graph.terrain, cell.x, cell.y)])
    cdef int heading
    if arrival < NO_STEP:
        headings = headings & 1 << arrival | turns_from(headings, arrival)
    for heading in range(1, 6, 2):
        if headings >> (heading - 1) & 1:
            scan_even(graph, cell, heading - 1, 0)
        if headings >> heading & 1:
            scan_odd(graph, cell, heading)
    return 0
