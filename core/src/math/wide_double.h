/* The vector layer's part for doubles, of which a vector holds half as many. Every path rounds them
 * as scalar code does. */
#ifndef SL_MATH_WIDE_DOUBLE_H
#define SL_MATH_WIDE_DOUBLE_H

#include "math/wide.h"

#define DOUBLE_LANES (WIDE_LANES / 2)

typedef double doubles __attribute__((vector_size(8 * DOUBLE_LANES)));
typedef int64_t double_bits __attribute__((vector_size(8 * DOUBLE_LANES)));
typedef float half_wide __attribute__((vector_size(4 * DOUBLE_LANES)));
typedef int32_t half_wide_int __attribute__((vector_size(4 * DOUBLE_LANES)));

WIDE_INLINE doubles doubles_load(const float *floats) {
    half_wide loaded;
    memcpy(&loaded, floats, sizeof loaded);
#if defined(SL_WIDE_AVX512)
    return _mm512_cvtps_pd(loaded);
#elif defined(SL_WIDE_AVX2)
    return _mm256_cvtps_pd(loaded);
#elif defined(__aarch64__)
    return vcvt_f64_f32(loaded);
#else
    return __builtin_convertvector(loaded, doubles);
#endif
}

WIDE_INLINE void doubles_store(float *floats, doubles value) {
    half_wide rounded = __builtin_convertvector(value, half_wide);
    memcpy(floats, &rounded, sizeof rounded);
}

WIDE_INLINE doubles doubles_abs(doubles value) {
    return (doubles)((double_bits)value & INT64_MAX);
}

WIDE_INLINE doubles doubles_sqrt(doubles value) {
    for (int lane = 0; lane < DOUBLE_LANES; lane++) {
        value[lane] = __builtin_sqrt(value[lane]);
    }
    return value;
}

/* The lanes that are chosen, by a comparison, become the number. */
WIDE_INLINE doubles doubles_replace(doubles value, double_bits chosen, double number) {
    double_bits bits = (double_bits)value;
    return (doubles)(bits ^ ((bits ^ (double_bits)(number - (doubles){0})) & chosen));
}

/* NaN becomes `least`. */
WIDE_INLINE doubles doubles_clamp(doubles value, double least, double most) {
#if defined(SL_WIDE_AVX512)
    return _mm512_min_pd(_mm512_max_pd(value, _mm512_set1_pd(least)), _mm512_set1_pd(most));
#elif defined(SL_WIDE_AVX2)
    return _mm256_min_pd(_mm256_max_pd(value, _mm256_set1_pd(least)), _mm256_set1_pd(most));
#else
    return doubles_replace(doubles_replace(value, ~(value > least), least), value > most, most);
#endif
}

#endif
