/* The vector layer's 16-bit part: sixteen lanes on every path. Its sums are exact. */
#ifndef SL_WIDE_SHORT_H
#define SL_WIDE_SHORT_H

#include "math/wide.h"

/* Each path defines:
 *   shorts_load, shorts_splat, shorts_min
 *   shorts_line(slopes, spot, c)   a * x + b * y + c modulo 2^16, where a slope's bytes are a and
 *                                  b, and a spot's are x and y, from 0 to 127
 *   shorts_below(a, b)             a bit for each lane where a < b */

#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)

typedef __m256i shorts;

WIDE_INLINE shorts shorts_load(const int16_t *words) {
    return _mm256_loadu_si256((const void *)words);
}

WIDE_INLINE shorts shorts_splat(int16_t value) {
    return _mm256_set1_epi16(value);
}

WIDE_INLINE shorts shorts_min(shorts a, shorts b) {
    return _mm256_min_epi16(a, b);
}

WIDE_INLINE shorts shorts_line(shorts slopes, shorts spot, shorts offsets) {
    return _mm256_add_epi16(_mm256_maddubs_epi16(spot, slopes), offsets);
}

WIDE_INLINE uint32_t shorts_below(shorts a, shorts b) {
#ifdef SL_WIDE_AVX512
    return _mm256_cmplt_epi16_mask(a, b);
#else
    __m256i below = _mm256_cmpgt_epi16(b, a);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(below), _mm256_extracti128_si256(below, 1)));
#endif
}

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

WIDE_INLINE shorts shorts_min(shorts a, shorts b) {
    for (int i = 0; i < 2; i++) {
        a.halves[i] ^= (a.halves[i] ^ b.halves[i]) & (b.halves[i] < a.halves[i]);
    }
    return a;
}

WIDE_INLINE shorts shorts_line(shorts slopes, shorts spot, shorts offsets) {
    for (int i = 0; i < 2; i++) {
        short8 across = ((short8)((word8)slopes.halves[i] << 8) >> 8) * (spot.halves[i] & 0xFF);
        short8 along = (slopes.halves[i] >> 8) * (spot.halves[i] >> 8);
        offsets.halves[i] = (short8)((word8)offsets.halves[i] + (word8)(across + along));
    }
    return offsets;
}

WIDE_INLINE uint32_t shorts_below(shorts a, shorts b) {
    const word8 low = {1, 2, 4, 8, 16, 32, 64, 128};
    wide_int bits = (wide_int)(((word8)(a.halves[0] < b.halves[0]) & low) |
                               ((word8)(a.halves[1] < b.halves[1]) & low << 8));
    bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
    uint32_t both = (uint32_t)(bits[0] | bits[1]);
    return (both | both >> 16) & 0xFFFF;
}

#endif

#endif
