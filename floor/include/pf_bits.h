/* Bit scans on 64-bit words. The word must not be zero for the two scans. */
#ifndef PF_BITS_H
#define PF_BITS_H
#include <stdint.h>
#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
static __inline int pf_lowest_bit(uint64_t word) { unsigned long i; _BitScanForward64(&i, word); return (int)i; }
static __inline int pf_highest_bit(uint64_t word) { unsigned long i; _BitScanReverse64(&i, word); return (int)i; }
#else
static inline int pf_lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
static inline int pf_highest_bit(uint64_t word) { return 63 ^ __builtin_clzll(word); }
#endif

/* Written out because baseline x86-64 has no such instruction, and the builtin becomes a call. */
static inline int pf_count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
}

/* Eight bytes from any address, the first one lowest. */
static inline uint64_t pf_load_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, 8);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Bit `bit` of each of a word's eight bytes, as one byte. The product lines them up in its top byte. */
static inline uint8_t pf_gather_bits(uint64_t word, int bit) {
    return (uint8_t)((((word >> bit) & 0x0101010101010101u) * 0x0102040810204080u) >> 56);
}
#endif
