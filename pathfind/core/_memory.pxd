# Growable C arrays for code that runs without the GIL. They use Python's raw allocator, so that
# tracemalloc sees them.

cdef extern from "Python.h" nogil:
    void* reallocate "PyMem_RawRealloc" (void* block, size_t size) noexcept
    void* allocate_zeroed "PyMem_RawCalloc" (size_t count, size_t size) noexcept
    void release "PyMem_RawFree" (void* block) noexcept


cdef inline int out_of_memory() except -1 nogil:
    with gil:
        raise MemoryError("pathfind ran out of memory.")


cdef inline void* zeroed(Py_ssize_t count, size_t size) except NULL nogil:
    cdef void* block = allocate_zeroed(count + 1, size)
    if block == NULL:
        out_of_memory()
    return block


cdef inline int grow(void* array, Py_ssize_t* capacity, Py_ssize_t needed, size_t item) except -1 nogil:
    cdef Py_ssize_t larger = max(needed, capacity[0] + capacity[0] // 2, 16)
    cdef void* block = reallocate((<void**>array)[0], larger * item)
    if block == NULL:
        return out_of_memory()
    (<void**>array)[0] = block
    capacity[0] = larger
    return 0


cdef inline int reserve(void* array, Py_ssize_t* capacity, Py_ssize_t needed, size_t item) except -1 nogil:
    """Make room for `needed` items. `array` is the address of the pointer, which survives a failure."""
    return 0 if needed <= capacity[0] else grow(array, capacity, needed, item)
