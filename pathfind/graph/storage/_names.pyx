"""Names: the game's nodes, and their numbers in the network. A lookup runs the game's code, so it takes no lock."""

cimport cython

from reprlib import repr as brief

import numpy as np

from pathfind.core.errors import InvalidTypeError, InvalidValueError, unknown_name

cdef Py_ssize_t MOST_LISTED = 30


@cython.final
cdef class Names:
    cdef int32_t find(self, object node) except -2:
        """Its number, or -1."""
        try:
            return self.numbers.get(node, -1)
        except TypeError:
            raise InvalidTypeError(f"A node must be hashable, which {brief(node)} is not.") from None

    cdef int32_t number(self, object node) except -1:
        cdef int32_t number = self.find(node)
        if number >= 0:
            return number
        if isinstance(node, str) and len(self.numbers) <= MOST_LISTED:
            raise InvalidValueError(unknown_name("node", node, list(self.numbers)))
        raise InvalidValueError(f"The graph has no node {brief(node)}.")

    cdef list several(self, object nodes):
        """The numbers of a collection of nodes. Whatever is itself a node stands for that node alone."""
        if is_one(self, nodes):
            return [self.number(nodes)]
        return [self.number(node) for node in nodes]

    cdef Names for_editing(self):
        if not self.shared:
            return self
        cdef Names copy = Names.__new__(Names)
        copy.numbers, copy.nodes = self.numbers.copy(), self.nodes.copy()
        return copy

    cdef object order(self):
        """The numbers as an array."""
        return np.array(list(self.numbers.values()), np.intp)


cdef bint is_one(Names names, object nodes) except -1:
    try:
        if nodes in names.numbers:
            return True
    except TypeError:
        pass
    return isinstance(nodes, (str, bytes)) or not np.iterable(nodes)


cdef Names names_of(list nodes, object numbers, Py_ssize_t count):
    """`numbers` is an array with an item for each node, below `count`."""
    cdef Names names = Names.__new__(Names)
    names.numbers, names.nodes = dict(zip(nodes, numbers.tolist(), strict=True)), [None] * count
    for node, number in names.numbers.items():
        names.nodes[number] = node
    return names
