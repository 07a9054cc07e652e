# An array that grows a page at a time. Its items never move, so growing takes no longer when it is large.
# A zeroed struct is empty.

from libc.stdint cimport int32_t

from pathfind.core._memory cimport out_of_memory, reallocate, release, reserve


cdef enum:
    PAGE_BYTES = 1 << 14
    LINE = 64  # bytes; a page begins a cache line, and the byte before it says how far it is into its block


cdef struct Pages:
    char** starts
    Py_ssize_t page_count, capacity
    Py_ssize_t count  # of items, with those that were skipped at the ends of pages
    Py_ssize_t size_in_bytes


cdef inline void* item_at(const Pages* pages, unsigned index, size_t size) noexcept nogil:
    return pages.starts[index // (PAGE_BYTES // size)] + index % (PAGE_BYTES // size) * size


cdef inline int32_t add_items(Pages* pages, Py_ssize_t count, size_t size) except -1 nogil:
    """Make room for some items in a row, and return the index of the first. A page is made larger if it must be."""
    cdef Py_ssize_t per_page = PAGE_BYTES // size, length = max(count, per_page) * size + LINE
    cdef char* block
    cdef char offset
    if pages.count + count > pages.page_count * per_page:
        reserve(&pages.starts, &pages.capacity, pages.page_count + 1, sizeof(char*))
        block = <char*>reallocate(NULL, length) if (pages.page_count + 1) * per_page < 1LL << 31 else NULL
        if block == NULL:
            return out_of_memory()
        offset = LINE - <size_t>block % LINE
        block[offset - 1], pages.starts[pages.page_count] = offset, block + offset
        pages.count = pages.page_count * per_page
        pages.page_count += 1
        pages.size_in_bytes += length
    pages.count += count
    return <int32_t>(pages.count - count)


cdef inline void pages_free(Pages* pages) noexcept nogil:
    cdef char* start
    for start in pages.starts[:pages.page_count]:
        release(start - (start - 1)[0])
    release(pages.starts)
    pages[0] = Pages(NULL, 0, 0, 0, 0)
