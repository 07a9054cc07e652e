# Bit scans, prefetching and unaligned loads, which every compiler spells differently.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from "pf_bits.h" nogil:
    int lowest_bit "pf_lowest_bit" (uint64_t word) noexcept
    int highest_bit "pf_highest_bit" (uint64_t word) noexcept
    int count_bits "pf_count_bits" (uint64_t word) noexcept
    void prefetch "pf_prefetch" (const void* base, Py_ssize_t bytes) noexcept
    uint64_t load_word "pf_load_word" (const uint8_t* bytes) noexcept
    uint8_t gather_bits "pf_gather_bits" (uint64_t word, int bit) noexcept
