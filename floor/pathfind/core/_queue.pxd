# The open list of the grid searches: a ring of unsorted buckets, with a heap for keys beyond the ring.
#
# Entries leave in the order of their buckets, and last in, first out within one. A search stays exact
# by expanding a node again when it improves, and by draining every bucket below its best answer.
# In `exact` mode everything goes through the heap. A zeroed struct is ready for `queue_reset`.

from libc.stdint cimport int32_t, uint64_t

from pathfind.core._bits cimport lowest_bit
from pathfind.core._heap cimport Heap, HeapEntry, heap_free, heap_pop, heap_push
from pathfind.core._memory cimport release, reserve


cdef enum:
    RING = 2048
    RING_WORDS = RING // 64


cdef struct Entry:
    double key
    int32_t item
    int32_t next  # 0 ends a list, so entry 0 is never used


cdef struct Queue:
    Entry* entries
    Py_ssize_t size, capacity
    double floor  # the least key of the bucket at the cursor
    double width, per_width
    int32_t spare
    int cursor
    bint exact
    Heap far
    uint64_t filled[RING_WORDS]
    int32_t heads[RING]


cdef inline void queue_free(Queue* queue) noexcept nogil:
    release(queue.entries)
    queue.entries = NULL
    queue.capacity = 0
    heap_free(&queue.far)


cdef inline void queue_reset(Queue* queue, double least_key, double width, bint exact) noexcept nogil:
    cdef int word
    for word in range(RING_WORDS):
        while queue.filled[word]:
            queue.heads[64 * word + lowest_bit(queue.filled[word])] = 0
            queue.filled[word] &= queue.filled[word] - 1
    queue.size = 1
    queue.spare = queue.cursor = queue.far.size = 0
    queue.floor = least_key
    queue.width = width
    queue.per_width = 1 / width
    queue.exact = exact


cdef inline int queue_push(Queue* queue, double key, int32_t item) except -1 nogil:
    cdef double ahead = (key - queue.floor) * queue.per_width
    if ahead >= RING or queue.exact:
        return heap_push(&queue.far, key, item)
    cdef int32_t entry = queue.spare
    if entry:
        queue.spare = queue.entries[entry].next
    else:
        reserve(&queue.entries, &queue.capacity, queue.size + 1, sizeof(Entry))
        entry = <int32_t>queue.size
        queue.size += 1
    cdef unsigned slot = (queue.cursor + <int>(ahead if ahead > 0 else 0)) & (RING - 1)
    queue.entries[entry].key = key
    queue.entries[entry].item = item
    queue.entries[entry].next = queue.heads[slot]
    queue.heads[slot] = entry
    queue.filled[slot >> 6] |= <uint64_t>1 << (slot & 63)
    return 0


cdef inline int queue_advance(Queue* queue) except -1 nogil:
    """Move the cursor from its empty bucket to the next filled one. Returns whether there is one."""
    cdef int word = queue.cursor >> 6, tries = 0, slot
    cdef HeapEntry near
    queue.filled[word] &= ~(<uint64_t>1 << (queue.cursor & 63))
    cdef uint64_t bits = queue.filled[word] & (~<uint64_t>0 << (queue.cursor & 63))
    while not bits and tries < RING_WORDS:
        tries += 1
        word = (word + 1) & (RING_WORDS - 1)
        bits = queue.filled[word]
    if bits:
        slot = 64 * word + lowest_bit(bits)
        queue.floor += ((slot - queue.cursor) & (RING - 1)) * queue.width
        queue.cursor = slot
    elif queue.far.size:
        queue.floor = queue.far.entries[0].key
    else:
        return False
    while queue.far.size and (queue.far.entries[0].key - queue.floor) * queue.per_width < RING:
        near = heap_pop(&queue.far)
        queue_push(queue, near.key, near.item)
    return True


cdef inline int queue_pop(Queue* queue, double limit, HeapEntry* popped) except -1 nogil:
    """Take the next entry whose key is below `limit`, and drop others on the way. False if there is none."""
    cdef int32_t entry
    while True:
        entry = queue.heads[queue.cursor]
        if not entry:
            if queue.exact:
                if not queue.far.size or queue.far.entries[0].key >= limit:
                    return False
                popped[0] = heap_pop(&queue.far)
                return True
            if not queue_advance(queue) or queue.floor >= limit:
                return False
            entry = queue.heads[queue.cursor]
        queue.heads[queue.cursor] = queue.entries[entry].next
        queue.entries[entry].next = queue.spare
        queue.spare = entry
        if queue.entries[entry].key < limit:
            popped.key = queue.entries[entry].key
            popped.item = queue.entries[entry].item
            return True


cdef inline int queue_make_exact(Queue* queue) except -1 nogil:
    cdef int slot
    cdef int32_t entry
    for slot in range(RING):
        while queue.heads[slot]:
            entry = queue.heads[slot]
            heap_push(&queue.far, queue.entries[entry].key, queue.entries[entry].item)
            queue.heads[slot] = queue.entries[entry].next
    queue.exact = True
    return 0
