# Lists of nodes with a cost each, such as the sources and goals of a search. A zeroed list is empty.

from libc.stdint cimport int32_t

from pathfind.core._memory cimport reserve


cdef struct Priced:
    double cost
    int32_t node


cdef struct PricedList:
    Priced* items
    Py_ssize_t count, capacity


cdef inline int add_priced(PricedList* into, int32_t node, double cost) except -1 nogil:
    reserve(&into.items, &into.capacity, into.count + 1, sizeof(Priced))
    into.items[into.count] = Priced(cost, node)
    into.count += 1
    return 0
