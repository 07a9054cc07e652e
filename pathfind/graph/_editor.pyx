"""Editor: checks a graph's edits, and makes them under the lock."""

cimport cython
from libc.math cimport INFINITY, NAN

from pathfind.core._lock cimport lock_write, unlock_write
from pathfind.core._read cimport read_number, read_point
from pathfind.graph.storage._names cimport Names
from pathfind.graph.storage._network cimport Arc, find_arc

from reprlib import repr as brief
from threading import RLock

from pathfind.core.errors import InvalidValueError


cdef Point read_place(object point) except *:
    cdef Point at = Point(NAN, NAN)
    if point is not None:
        read_point(point, "point", &at)
    return at


cdef double read_cost(object value) except -1:
    cdef double cost = read_number(value, "cost")
    if not (0 <= cost <= 1e15 or cost == INFINITY):
        raise InvalidValueError(f"cost must be from 0 to 1e15, or inf to block, not {cost}.")
    return cost


@cython.final
cdef class Editor:
    def __cinit__(self, Contents contents not None):
        self.contents, self.network, self.lock = contents, contents.searches.network, RLock()

    cdef int32_t add_node(self, object node, object point, object cost) except -1:
        cdef Point at = read_place(point)
        cdef double price = read_cost(cost)
        cdef int32_t number = 0
        cdef Names names
        with self.lock:
            if self.contents.names.find(node) >= 0:
                raise InvalidValueError(f"The graph already has the node {brief(node)}. Use move_node or set_cost.")
            names = self.contents.names = self.contents.names.for_editing()
            lock_write(&self.network.lock)
            try:
                if len(names.nodes) == self.network.count:
                    names.nodes.append(None)
                number = self.network.add_node(at, 0 if price == INFINITY else price)
                self.network.set_node(number, self.network.nodes[number].cost, price == INFINITY)
                names.nodes[number] = node
            finally:
                del names.nodes[self.network.count:]
                unlock_write(&self.network.lock)
            names.numbers[node] = number
        return number

    cdef int remove_node(self, object node) except -1:
        cdef int32_t number
        cdef Names names
        with self.lock:
            number = self.contents.names.number(node)
            names = self.contents.names = self.contents.names.for_editing()
            lock_write(&self.network.lock)
            try:
                self.network.remove_node(number)
            finally:
                unlock_write(&self.network.lock)
            del names.numbers[node]
            names.nodes[number] = None
        return 0

    cdef int move_node(self, object node, object point) except -1:
        cdef Point at = read_place(point)
        cdef int32_t number
        with self.lock:
            number = self.contents.names.number(node)
            lock_write(&self.network.lock)
            try:
                return self.network.move_node(number, at)
            finally:
                unlock_write(&self.network.lock)

    cdef int set_node(self, object node, object cost, bint blocked) except -1:
        """A cost of `inf` keeps the old one."""
        cdef double price = read_cost(cost)
        cdef int32_t number
        with self.lock:
            number = self.contents.names.number(node)
            lock_write(&self.network.lock)
            self.network.set_node(number, self.network.nodes[number].cost if price == INFINITY else price, blocked)
            unlock_write(&self.network.lock)
        return 0

    cdef int edit_edge(self, EdgeEdit edit, object start, object end, object cost, bint two_way) except -1:
        cdef double price = 0 if cost is None else read_cost(cost)
        cdef Arc arc = Arc(price, 0, price == INFINITY, cost is None or price == INFINITY)
        cdef int32_t a, b
        cdef bint done = False
        with self.lock:
            if edit == ADD:
                add_missing_ends(self, start, end)
            a, b = self.contents.names.number(start), self.contents.names.number(end)
            if edit == SET_COST and price == INFINITY:
                edit = BLOCK
            lock_write(&self.network.lock)
            try:
                done = edit_arc(self.network, edit, a, b, arc)
                done |= two_way and edit_arc(self.network, edit, b, a, arc)
            finally:
                unlock_write(&self.network.lock)
        if not done:
            raise InvalidValueError(f"The graph has no edge from {brief(start)} to {brief(end)}.")
        return 0


cdef int add_missing_ends(Editor editor, object start, object end) except -1:
    """Where nodes have points, an unknown one is more likely a slip than a new node without a point."""
    cdef Names names = editor.contents.names
    cdef int32_t a = names.find(start), b = names.find(end)
    if start is end or start == end:
        raise InvalidValueError(f"An edge must join two nodes, not {brief(start)} and itself.")
    if editor.network.unplaced == len(names.numbers):
        if a < 0:
            editor.add_node(start, None, 0)
        if b < 0:
            editor.add_node(end, None, 0)
    return 0


cdef bint edit_arc(Network network, EdgeEdit edit, int32_t tail, int32_t head, Arc arc) except -1:
    """Returns whether there was an arc to edit."""
    cdef const Arc* old = find_arc(network, tail, head)
    if edit == REMOVE:
        return network.remove_arc(tail, head)
    if old == NULL and edit != ADD:
        return False
    if edit == BLOCK or edit == UNBLOCK:
        arc = Arc(old.cost, head, edit == BLOCK, old.by_length)
    arc.node = head
    network.put_arc(tail, arc)
    return True
