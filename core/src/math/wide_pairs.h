/* Four points of a plane with 16-bit coordinates, in the baseline's instructions on every path. */
#ifndef SL_MATH_WIDE_PAIRS_H
#define SL_MATH_WIDE_PAIRS_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A subtraction wraps at 16 bits. */
typedef uint16_t pairs __attribute__((vector_size(16)));
typedef uint32_t pair_words __attribute__((vector_size(16)));

static inline pairs pairs_load(const void *coordinates) {
    pairs loaded;
    memcpy(&loaded, coordinates, sizeof loaded);
    return loaded;
}

/* Of coordinates from 0 to 32767. */
static inline pairs pairs_splat(int32_t first, int32_t second) {
    return (pairs)((pair_words){0} + ((uint32_t)first | (uint32_t)second << 16));
}

/* Each of the first three takes the place of the one before it. */
static inline pairs pairs_rotate_three(pairs points) {
    return (pairs)__builtin_shufflevector((pair_words)points, (pair_words)points, 1, 2, 0, 3);
}

/* A bit for each lane where a[1] * b[0] - a[0] * b[1] is positive. They count as signed. */
static inline unsigned pairs_turn_bits(pairs a, pairs b) {
#ifdef __SSE2__
    __m128i turns = _mm_sub_epi32(_mm_madd_epi16(_mm_srli_epi32((__m128i)a, 16), (__m128i)b),
                                  _mm_madd_epi16(_mm_slli_epi32((__m128i)a, 16), (__m128i)b));
    return (unsigned)_mm_movemask_ps((__m128)_mm_cmpgt_epi32(turns, _mm_setzero_si128()));
#else
    unsigned bits = 0;
    for (int i = 0; i < 8; i += 2) {
        bits |= (unsigned)((int16_t)a[i + 1] * (int16_t)b[i] > (int16_t)a[i] * (int16_t)b[i + 1])
                << i / 2;
    }
    return bits;
#endif
}

#endif
