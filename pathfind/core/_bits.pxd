from libc.stdint cimport uint64_t


cdef extern from "pf_bits.h" nogil:
    int lowest_bit "pf_lowest_bit" (uint64_t word) noexcept
    int highest_bit "pf_highest_bit" (uint64_t word) noexcept
    int count_bits "pf_count_bits" (uint64_t word) noexcept
