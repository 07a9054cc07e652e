# Scans along a line of bits, a word at a time. A line has a stop bit at each end, and a word to spare beyond.

from libc.stdint cimport uint8_t, uint64_t

from pathfind.core._bits cimport highest_bit, load_word, lowest_bit


cdef inline int distance_to_stop(const uint8_t* line, int here, bint forward, int most) noexcept nogil:
    """How many cells ahead the next stop bit is, or some number above `most`."""
    cdef int place
    cdef uint64_t bits
    if forward:
        place = here + 1
        bits = load_word(line + (place >> 3)) >> (place & 7)
        while not bits:
            place = (place & ~7) + 64
            if place - here > most:
                return place - here
            bits = load_word(line + (place >> 3))
        return place + lowest_bit(bits) - here
    place = here - 1
    bits = load_word(line + (place >> 3) - 7) << (7 - (place & 7))
    while not bits:
        place = (place | 7) - 64
        if here - place > most:
            return here - place
        bits = load_word(line + (place >> 3) - 7)
    return here - place + 63 - highest_bit(bits)
