"""The graph of jump points (Harabor and Grastien), found by scanning rows of bits as searches need it.

A jump point has a list of successors for the direction in which it was reached. Diagonal runs make no
nodes of their own: what their side scans find goes straight into the list. A list does not depend on any
goal, so it is kept until an edit touches the cells that it looked at. Cells near uneven cost, passages
or links are all jump points, which keeps the graph exact under every rule. On hexagons, arrivals are headings.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from pathfind.core._bits cimport highest_bit, load_word, lowest_bit
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.grid.storage._headings cimport headings_of, hex_ahead, scan_place, turns_from
from pathfind.grid.storage._steps cimport DX, DY, EAST, NEVER, NORTH, NO_STEP, SOUTH, WEST, cuts_corners, is_hex, pack
from pathfind.grid.storage._terrain cimport (
    IRREGULAR, LINKED, UNEVEN, WALL, at, cost_at, edit_box, hex_line_length, hex_plane, is_recent, onward, stop_line,
)

cdef enum:
    UNUSUAL = IRREGULAR | UNEVEN  # cells at which every scan stops, and from which every step is scanned


@cython.final
cdef class JumpGraph:
    """Belongs to one search scratch, so threads never share one. What it has kept never changes an answer."""

    def __dealloc__(self):
        self.discard()

    cdef void discard(self) noexcept nogil:
        release(self.nodes)
        release(self.edges)
        release(self.table)
        self.nodes, self.edges, self.table = NULL, NULL, NULL
        self.node_count = self.node_capacity = self.edge_count = self.edge_capacity = 0

    cdef int reset(self) except -1 nogil:
        self.discard()
        reserve(&self.nodes, &self.node_capacity, 64, sizeof(Node))
        clear_node(self.nodes + START, 0, 0)
        resize_table(self, 8)
        self.node_count = self.edge_count = 1
        return 0

    cdef Py_ssize_t size_in_bytes(self) noexcept nogil:
        return (
            self.node_capacity * sizeof(Node) + self.edge_capacity * sizeof(Edge)
            + (sizeof(int32_t) << self.table_bits)
        )

    cdef int32_t node_at(self, int x, int y) except -1 nogil:
        """A cell's node, made if need be. This may move `nodes`."""
        cdef int32_t* slot = find_slot(self, x, y)
        if slot[0]:
            return slot[0]
        reserve(&self.nodes, &self.node_capacity, self.node_count + 1, sizeof(Node))
        if 2 * self.node_count >> self.table_bits:
            resize_table(self, self.table_bits + 1)
            slot = find_slot(self, x, y)
        clear_node(self.nodes + self.node_count, x, y)
        slot[0] = <int32_t>self.node_count
        self.node_count += 1
        return slot[0]

    cdef int32_t successors_of(self, int32_t node, int reach) except -1 nogil:
        """A node's successors for its arrival, true for the map as it is and complete within `reach` cells.

        This may move `nodes` and `edges`.
        """
        cdef int x = self.nodes[node].x, y = self.nodes[node].y, arrival = self.nodes[node].arrival
        cdef Py_ssize_t index = at(self.terrain, x, y)
        cdef int32_t old = self.nodes[node].successors[arrival & 7], fresh = <int32_t>self.edge_count
        cdef Successors* found
        if old and node != START:
            found = successors_at(self, old)
            if not (found.cut_short and found.extent < reach) and not is_outdated(self, found):
                found.version = self.terrain.version
                return old
        reserve(&self.edges, &self.edge_capacity, fresh + HEADER, sizeof(Edge))
        self.edge_count += HEADER
        self.scanned, self.steps_scanned, self.reach, self.cut_short = Box(x, y, x, y), 0, reach, False
        if self.terrain.flags[index] & UNUSUAL:
            arrival = NO_STEP
        if is_hex(self.terrain.tiling):
            scan_headings(self, Cell(x, y), arrival)
        else:
            scan_steps(self, x, y, onward(self.terrain, index, arrival))
        found = successors_at(self, fresh)
        found.version = self.terrain.version
        found.count = found.room = <int32_t>self.edge_count - fresh - HEADER
        found.x0, found.y0, found.x1, found.y1 = self.scanned.x0, self.scanned.y0, self.scanned.x1, self.scanned.y1
        found.extent = max(x - found.x0, found.x1 - x, y - found.y0, found.y1 - y, self.steps_scanned)
        found.cut_short, found.linked = self.cut_short, self.terrain.flags[index] & LINKED
        if node == START:
            self.edge_count = fresh  # read once, before anything else is scanned
            return fresh
        if old and found.count <= successors_at(self, old).room:
            found.room = successors_at(self, old).room
            memcpy(self.edges + old, found, (HEADER + found.count) * sizeof(Edge))
            self.edge_count = fresh
            fresh = old
        if arrival == NO_STEP:
            for arrival in range(8):
                self.nodes[node].successors[arrival] = fresh
        else:
            for x in range(8):
                if self.nodes[node].successors[x] == old:  # shared while the cell was irregular
                    self.nodes[node].successors[x] = 0
            self.nodes[node].successors[arrival] = fresh
        return fresh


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


cdef inline void clear_node(Node* node, int x, int y) noexcept nogil:
    cdef int i
    node.x, node.y, node.stamp = x, y, 0
    for i in range(8):
        node.successors[i] = 0


cdef inline int32_t* find_slot(JumpGraph graph, int x, int y) noexcept nogil:
    cdef uint32_t slot = (<uint32_t>pack(x, y) * <uint32_t>2654435761U) >> (32 - graph.table_bits)
    cdef int32_t node = graph.table[slot]
    while node and (graph.nodes[node].x != x or graph.nodes[node].y != y):
        slot = (slot + 1) & ((1 << graph.table_bits) - 1)
        node = graph.table[slot]
    return graph.table + slot


cdef int resize_table(JumpGraph graph, int bits) except -1 nogil:
    cdef int32_t* table = <int32_t*>allocate_zeroed(<size_t>1 << bits, sizeof(int32_t))
    cdef int32_t node
    if table == NULL:
        return out_of_memory()
    release(graph.table)
    graph.table, graph.table_bits = table, bits
    for node in range(1, graph.node_count):
        find_slot(graph, graph.nodes[node].x, graph.nodes[node].y)[0] = node
    return 0


cdef inline int add_edge(JumpGraph graph, int x, int y, int arrival, double cost) except -1 nogil:
    cdef int32_t node = graph.node_at(x, y)
    reserve(&graph.edges, &graph.edge_capacity, graph.edge_count + 1, sizeof(Edge))
    graph.edges[graph.edge_count] = Edge(cost, node, <uint32_t>(8 * at(graph.terrain, x, y) + arrival))
    graph.edge_count += 1
    return 0


cdef inline int distance_to_stop(const uint8_t* line, int here, bint forward, int most) noexcept nogil:
    """How many cells ahead the next stop bit is, or some number above `most`."""
    cdef int place
    cdef uint64_t bits
    if forward:
        place = here + 1
        bits = load_word(line + (place >> 3)) >> (place & 7)
        while not bits:
            place = (place & ~7) + 64
            if place - here > most:
                return place - here
            bits = load_word(line + (place >> 3))
        return place + lowest_bit(bits) - here
    place = here - 1
    bits = load_word(line + (place >> 3) - 7) << (7 - (place & 7))
    while not bits:
        place = (place | 7) - 64
        if here - place > most:
            return here - place
        bits = load_word(line + (place >> 3) - 7)
    return here - place + 63 - highest_bit(bits)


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
