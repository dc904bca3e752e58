/* The vector layer's 16-bit part: sixteen lanes on every path. Its sums are exact. */
#ifndef SL_MATH_WIDE_SHORT_H
#define SL_MATH_WIDE_SHORT_H

#include "math/wide.h"

/* Each path defines:
 *   shorts_load, shorts_splat, shorts_min
 *   shorts_line(slopes, xy, c)   a * x + b * y + c modulo 2^16, where a slope's bytes are a and
 *                                  b, and those of xy are x and y, from 0 to 127
 *   shorts_below, shorts_at_most   flags for the lanes where a < b, or a <= b, to combine with &
 *   short_bits(flags)              a bit for each lane
 *   shorts_least(words)            the least of 8 in the low 16 bits, and its first place above
 *   wide_keep_shorts               as wide_keep, for words that fit in 16 bits */

#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)

typedef __m256i shorts;

WIDE_INLINE shorts shorts_load(const int16_t *words) {
    return _mm256_loadu_si256((const void *)words);
}

WIDE_INLINE shorts shorts_splat(int16_t value) {
    return _mm256_set1_epi16(value);
}

WIDE_INLINE shorts shorts_splat_pair(uint32_t pair) {
    return _mm256_set1_epi32((int32_t)pair);
}

WIDE_INLINE shorts shorts_min(shorts a, shorts b) {
    return _mm256_min_epi16(a, b);
}

WIDE_INLINE shorts shorts_line(shorts slopes, shorts xy, shorts offsets) {
    return _mm256_add_epi16(_mm256_maddubs_epi16(xy, slopes), offsets);
}

WIDE_INLINE uint32_t shorts_least(const uint16_t words[8]) {
    return (uint32_t)_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_loadu_si128((const void *)words)));
}

WIDE_INLINE void wide_keep_shorts(uint16_t *kept, wide_int words, uint32_t bits) {
    __m256i halves[WIDE_LANES / 8];
    wide_keep(halves, words, bits);
#ifdef SL_WIDE_AVX512
    _mm256_storeu_si256((void *)kept, _mm512_cvtepi32_epi16((__m512i)wide_load(halves)));
#else
    _mm_storeu_si128((void *)kept, _mm_packus_epi32(_mm256_castsi256_si128(halves[0]),
                                                    _mm256_extracti128_si256(halves[0], 1)));
#endif
}

#ifdef SL_WIDE_AVX512
typedef __mmask16 short_flags;

WIDE_INLINE short_flags shorts_below(shorts a, shorts b) {
    return _mm256_cmplt_epi16_mask(a, b);
}

WIDE_INLINE short_flags shorts_at_most(shorts a, shorts b) {
    return _mm256_cmple_epi16_mask(a, b);
}

WIDE_INLINE uint16_t short_bits(short_flags flags) {
    return flags;
}
#else
typedef __m256i short_flags;

WIDE_INLINE short_flags shorts_below(shorts a, shorts b) {
    return _mm256_cmpgt_epi16(b, a);
}

WIDE_INLINE short_flags shorts_at_most(shorts a, shorts b) {
    return ~_mm256_cmpgt_epi16(a, b);
}

WIDE_INLINE uint16_t short_bits(short_flags flags) {
    return (uint16_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(flags), _mm256_extracti128_si256(flags, 1)));
}
#endif

#else

typedef int16_t short8 __attribute__((vector_size(16)));
typedef uint16_t word8 __attribute__((vector_size(16)));

typedef struct shorts {
    short8 halves[2];
} shorts;

WIDE_INLINE shorts shorts_load(const int16_t *words) {
    shorts loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

WIDE_INLINE shorts shorts_splat(int16_t value) {
    return (shorts){{value + (short8){0}, value + (short8){0}}};
}

WIDE_INLINE shorts shorts_splat_pair(uint32_t pair) {
    return shorts_splat((int16_t)pair);
}

WIDE_INLINE shorts shorts_min(shorts a, shorts b) {
    for (int i = 0; i < 2; i++) {
        a.halves[i] ^= (a.halves[i] ^ b.halves[i]) & (b.halves[i] < a.halves[i]);
    }
    return a;
}

WIDE_INLINE shorts shorts_line(shorts slopes, shorts xy, shorts offsets) {
    for (int i = 0; i < 2; i++) {
        short8 across = ((short8)((word8)slopes.halves[i] << 8) >> 8) * (xy.halves[i] & 0xFF);
        short8 along = (slopes.halves[i] >> 8) * (xy.halves[i] >> 8);
        offsets.halves[i] = (short8)((word8)offsets.halves[i] + (word8)(across + along));
    }
    return offsets;
}

WIDE_INLINE uint32_t shorts_least(const uint16_t words[8]) {
    uint32_t least = UINT32_MAX;
    for (uint32_t lane = 0; lane < 8; lane++) {
        uint32_t placed = (uint32_t)words[lane] << 3 | lane;
        least = placed < least ? placed : least;
    }
    return least >> 3 | (least & 7) << 16;
}

WIDE_INLINE void wide_keep_shorts(uint16_t *kept, wide_int words, uint32_t bits) {
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        *kept = (uint16_t)words[lane];
        kept += bits >> lane & 1;
    }
}

/* Each lane keeps its own bit, and that of the lane eight on. */
typedef word8 short_flags;

WIDE_INLINE short_flags shorts_below(shorts a, shorts b) {
    const word8 low = {1, 2, 4, 8, 16, 32, 64, 128};
    return ((word8)(a.halves[0] < b.halves[0]) & low) |
           ((word8)(a.halves[1] < b.halves[1]) & low << 8);
}

WIDE_INLINE short_flags shorts_at_most(shorts a, shorts b) {
    return shorts_below(b, a) ^ (word8) { 1, 2, 4, 8, 16, 32, 64, 128 } * 0x101;
}

WIDE_INLINE uint16_t short_bits(short_flags flags) {
    wide_int bits = (wide_int)flags;
    bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
    uint32_t both = (uint32_t)(bits[0] | bits[1]);
    return (uint16_t)(both | both >> 16);
}

#endif

#endif
