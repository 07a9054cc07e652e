# A readers-writer lock that costs one atomic add when nobody is editing. A thread gives up the GIL only
# when it has to wait. A zeroed struct is an open lock. It is not re-entrant: run no user code under it.

cdef extern from "pf_atomic.h" nogil:
    long atomic_add "pf_atomic_add" (long* at, long by) noexcept
    long atomic_swap "pf_atomic_swap" (long* at, long to) noexcept
    long atomic_load "pf_atomic_load" (long* at) noexcept
    void atomic_store "pf_atomic_store" (long* at, long to) noexcept
    void pause "pf_pause" () noexcept


cdef struct Lock:
    long readers
    long writing


cdef inline void wait_for_zero(long* flag) noexcept:
    with nogil:
        while atomic_load(flag):
            pause()


cdef inline void lock_read(Lock* lock) noexcept:
    atomic_add(&lock.readers, 1)
    while atomic_load(&lock.writing):
        atomic_add(&lock.readers, -1)
        wait_for_zero(&lock.writing)
        atomic_add(&lock.readers, 1)


cdef inline void unlock_read(Lock* lock) noexcept nogil:
    atomic_add(&lock.readers, -1)


cdef inline void lock_write(Lock* lock) noexcept:
    while atomic_swap(&lock.writing, 1):
        wait_for_zero(&lock.writing)
    if atomic_load(&lock.readers):
        wait_for_zero(&lock.readers)


cdef inline void unlock_write(Lock* lock) noexcept nogil:
    atomic_store(&lock.writing, 0)


cdef inline void downgrade(Lock* lock) noexcept nogil:
    """Turn a write lock into a read lock, with no other writer in between."""
    atomic_add(&lock.readers, 1)
    unlock_write(lock)
