# A binary min-heap of (key, item). A zeroed struct is an empty heap.

from libc.stdint cimport int32_t

from pathfind.core._memory cimport release, reserve


cdef struct HeapEntry:
    double key
    int32_t item


cdef struct Heap:
    HeapEntry* entries
    Py_ssize_t size, capacity


cdef inline void heap_free(Heap* heap) noexcept nogil:
    release(heap.entries)
    heap.entries = NULL
    heap.size = heap.capacity = 0


cdef inline void heap_sift_up(HeapEntry* entries, Py_ssize_t hole, double key, int32_t item) noexcept nogil:
    while hole > 0 and key < entries[(hole - 1) >> 1].key:
        entries[hole] = entries[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    entries[hole].key = key
    entries[hole].item = item


cdef inline int heap_push(Heap* heap, double key, int32_t item) except -1 nogil:
    reserve(&heap.entries, &heap.capacity, heap.size + 1, sizeof(HeapEntry))
    heap_sift_up(heap.entries, heap.size, key, item)
    heap.size += 1
    return 0


cdef inline HeapEntry heap_pop(Heap* heap) noexcept nogil:
    """Remove the least entry of a heap that is not empty."""
    cdef HeapEntry* entries = heap.entries
    cdef HeapEntry least = entries[0]
    cdef Py_ssize_t size = heap.size - 1, hole = 0, child = 1
    heap.size = size
    # Sinking the hole to the bottom first leaves no branch that depends on the keys.
    while child < size:
        child += entries[child + 1].key < entries[child].key
        entries[hole] = entries[child]
        hole = child
        child = 2 * hole + 1
    heap_sift_up(entries, hole, entries[size].key, entries[size].item)
    return least
