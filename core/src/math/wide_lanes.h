/* The vector layer's part for a square of 4 by 4 lanes, where a lane is 4 * column + row. */
#ifndef SL_MATH_WIDE_LANES_H
#define SL_MATH_WIDE_LANES_H

#include "math/wide.h"

WIDE_INLINE wide wide_from_ints(wide_int values) {
    return __builtin_convertvector(values, wide);
}

/* Lane i gets the value whose index is (first + i) ^ flip, of sixteen. */
WIDE_INLINE wide wide_load_flipped(const float values[16], int first, int32_t flip) {
    const float *part = values + ((first ^ flip) & -WIDE_LANES);
    wide_int sources = wide_lane_numbers() ^ (flip & (WIDE_LANES - 1));
#if defined(SL_WIDE_AVX512)
    return _mm512_permutexvar_ps((__m512i)sources, wide_load(part));
#elif defined(SL_WIDE_AVX2)
    return _mm256_permutevar8x32_ps(wide_load(part), (__m256i)sources);
#else
    return (wide){part[sources[0]], part[sources[1]], part[sources[2]], part[sources[3]]};
#endif
}

/* Each column of four lanes is loaded from `stride` values after the one before. */
WIDE_INLINE wide wide_load_columns(const float *values, size_t stride) {
    const float *columns[WIDE_LANES];
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
        columns[lane] = values + lane / 4 * stride;
    }
    return wide_load_groups(columns, 0);
}

WIDE_INLINE wide wide_load_short_columns(const uint16_t *values, size_t stride) {
    typedef int64_t columns __attribute__((vector_size(2 * WIDE_LANES)));
    columns loaded = {0};
    for (size_t i = 0; i < WIDE_LANES / 4; i++) {
        int64_t column;
        memcpy(&column, values + i * stride, sizeof column);
        loaded[i] = column;
    }
#if defined(SL_WIDE_AVX512)
    return wide_from_ints((wide_int)_mm512_cvtepu16_epi32((__m256i)loaded));
#elif defined(SL_WIDE_AVX2)
    return wide_from_ints((wide_int)_mm256_cvtepu16_epi32((__m128i)loaded));
#else
    typedef uint16_t words __attribute__((vector_size(2 * WIDE_LANES)));
    return wide_from_ints(__builtin_convertvector((words)loaded, wide_int));
#endif
}

#endif
