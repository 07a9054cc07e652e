# The open list of the grid searches: a ring of unsorted buckets. Keys beyond the ring wait in tiers, by
# the highest bit in which they differ from a base key (a radix heap), so costs may span any range.
#
# Entries leave in the order of their buckets, and last in, first out within one. A search stays exact
# by expanding a node again when it improves, and by draining every bucket below its best answer.
# In `exact` mode everything goes through a binary heap. A zeroed struct is ready for `queue_reset`.

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from pathfind.core._bits cimport highest_bit, lowest_bit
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
    int32_t spare  # the head of the list of free entries
    int cursor
    bint exact
    Heap heap
    uint64_t base  # the bits of a key that is no greater than any in the tiers
    uint64_t filled_tiers
    double tier_least[64]
    int32_t tier_heads[64]
    uint64_t filled[RING_WORDS]
    int32_t heads[RING]


cdef inline void queue_free(Queue* queue) noexcept nogil:
    release(queue.entries)
    queue.entries = NULL
    queue.capacity = 0
    heap_free(&queue.heap)


cdef inline void queue_reset(Queue* queue, double least_key, double width, bint exact) noexcept nogil:
    cdef int word
    for word in range(RING_WORDS):
        while queue.filled[word]:
            queue.heads[64 * word + lowest_bit(queue.filled[word])] = 0
            queue.filled[word] &= queue.filled[word] - 1
    queue.size = 1
    queue.spare = queue.cursor = queue.heap.size = queue.base = queue.filled_tiers = 0
    queue.floor = least_key
    queue.width = width
    queue.per_width = 1 / width
    queue.exact = exact


cdef inline uint64_t bits_of(double key) noexcept nogil:
    """Keys are not negative, so their bits are in the same order as they are."""
    cdef uint64_t bits
    memcpy(&bits, &key, 8)
    return bits


cdef inline void queue_file(Queue* queue, int32_t entry, double key) noexcept nogil:
    """Link an entry into its bucket or tier."""
    cdef double ahead = (key - queue.floor) * queue.per_width
    cdef unsigned slot
    if ahead < RING:
        slot = (queue.cursor + <int>(ahead if ahead > 0 else 0)) & (RING - 1)
        queue.entries[entry].next = queue.heads[slot]
        queue.heads[slot] = entry
        queue.filled[slot >> 6] |= <uint64_t>1 << (slot & 63)
        return
    slot = highest_bit(bits_of(key) ^ queue.base | 1)
    if not queue.filled_tiers >> slot & 1:
        queue.filled_tiers |= <uint64_t>1 << slot
        queue.tier_heads[slot], queue.tier_least[slot] = 0, key
    queue.entries[entry].next = queue.tier_heads[slot]
    queue.tier_heads[slot], queue.tier_least[slot] = entry, min(queue.tier_least[slot], key)


cdef inline int queue_push(Queue* queue, double key, int32_t item) except -1 nogil:
    if queue.exact:
        return heap_push(&queue.heap, key, item)
    cdef int32_t entry = queue.spare
    if entry:
        queue.spare = queue.entries[entry].next
    else:
        reserve(&queue.entries, &queue.capacity, queue.size + 1, sizeof(Entry))
        entry = <int32_t>queue.size
        queue.size += 1
    queue.entries[entry].key = key
    queue.entries[entry].item = item
    queue_file(queue, entry, key)
    return 0


cdef inline bint queue_advance(Queue* queue) noexcept nogil:
    """Move the cursor from its empty bucket to the next filled one. Returns whether there is one."""
    cdef int slot = queue.cursor, word = slot >> 6, tier
    cdef int32_t entry, following
    cdef uint64_t anywhere = 0
    queue.filled[word] &= ~(<uint64_t>1 << (slot & 63))
    cdef uint64_t bits = queue.filled[word] & (~<uint64_t>0 << (slot & 63))
    if not bits:
        for tier in range(RING_WORDS):
            anywhere |= queue.filled[tier]
        while anywhere and not bits:
            word = (word + 1) & (RING_WORDS - 1)
            bits = queue.filled[word]
    if bits:
        queue.cursor = 64 * word + lowest_bit(bits)
        queue.floor += ((queue.cursor - slot) & (RING - 1)) * queue.width
    elif queue.filled_tiers:
        queue.floor = queue.tier_least[lowest_bit(queue.filled_tiers)]
    else:
        return False
    while queue.filled_tiers:
        tier = lowest_bit(queue.filled_tiers)
        if (queue.tier_least[tier] - queue.floor) * queue.per_width >= RING:
            break
        queue.filled_tiers &= queue.filled_tiers - 1
        queue.base, entry = bits_of(queue.tier_least[tier]), queue.tier_heads[tier]
        while entry:
            following = queue.entries[entry].next
            queue_file(queue, entry, queue.entries[entry].key)
            entry = following
    return True


cdef inline int queue_pop(Queue* queue, double limit, HeapEntry* popped) except -1 nogil:
    """Take the next entry whose key is below `limit`, and drop others on the way. False if there is none."""
    cdef int32_t entry
    while True:
        entry = queue.heads[queue.cursor]
        if not entry:
            if queue.exact:
                if not queue.heap.size or queue.heap.entries[0].key >= limit:
                    return False
                popped[0] = heap_pop(&queue.heap)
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


cdef inline int queue_take(Queue* queue, double limit, HeapEntry* taken, int most) except -1 nogil:
    """Like `queue_pop`, for up to `most` entries of one bucket. Returns how many it took.

    Working on several entries in passes lets their cache misses overlap, and spares most branches.
    """
    if not queue_pop(queue, limit, taken):
        return 0
    cdef Entry* entries = queue.entries
    cdef int32_t entry = queue.heads[queue.cursor], spare = queue.spare, following
    cdef int count = 1
    while entry and count < most:
        taken[count].key, taken[count].item = entries[entry].key, entries[entry].item
        count += entries[entry].key < limit
        following = entries[entry].next
        entries[entry].next = spare
        spare, entry = entry, following
    queue.heads[queue.cursor], queue.spare = entry, spare
    return count


cdef inline int queue_make_exact(Queue* queue) except -1 nogil:
    cdef int slot
    for slot in range(RING):
        move_to_heap(queue, &queue.heads[slot])
    while queue.filled_tiers:
        move_to_heap(queue, &queue.tier_heads[lowest_bit(queue.filled_tiers)])
        queue.filled_tiers &= queue.filled_tiers - 1
    queue.exact = True
    return 0


cdef inline int move_to_heap(Queue* queue, int32_t* head) except -1 nogil:
    while head[0]:
        heap_push(&queue.heap, queue.entries[head[0]].key, queue.entries[head[0]].item)
        head[0] = queue.entries[head[0]].next
    return 0


cdef inline list queue_list(const Queue* queue):
    """For saving: `(buckets ahead, key, item)` of each entry, in the order that `queue_put_back` needs."""
    cdef list waiting = []
    cdef int place
    cdef int32_t entry
    for place in range(RING + 64):
        if place < RING:
            entry = queue.heads[(queue.cursor + place) & (RING - 1)]
        else:
            entry = queue.tier_heads[place - RING] if queue.filled_tiers >> (place - RING) & 1 else 0
        while entry:
            waiting.append((min(place, RING), queue.entries[entry].key, queue.entries[entry].item))
            entry = queue.entries[entry].next
    waiting.reverse()
    return waiting


cdef inline int queue_put_back(Queue* queue, int bucket, double key, int32_t item) except -1:
    """Refill a queue that was just reset. Rounding could file a key a bucket away from where it was."""
    queue_push(queue, queue.floor + (bucket + 0.5) * queue.width if bucket < RING else key, item)
    queue.entries[queue.size - 1].key = key
    return 0
