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

WIDE_INLINE doubles doubles_read(const double *values) {
    doubles loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE_INLINE doubles doubles_splat(double value) {
    return value - (doubles){0};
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
    return (doubles)(bits ^ ((bits ^ (double_bits)doubles_splat(number)) & chosen));
}

/* Each path defines:
 *   doubles_min, doubles_max   as sl_min and sl_max, which give b if either is NaN
 *   doubles_below(a, b)        a bit for each lane where a < b */

#if defined(SL_WIDE_AVX512)

WIDE_INLINE doubles doubles_min(doubles a, doubles b) {
    return _mm512_min_pd(a, b);
}

WIDE_INLINE doubles doubles_max(doubles a, doubles b) {
    return _mm512_max_pd(a, b);
}

WIDE_INLINE uint32_t doubles_below(doubles a, doubles b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}

#elif defined(SL_WIDE_AVX2)

WIDE_INLINE doubles doubles_min(doubles a, doubles b) {
    return _mm256_min_pd(a, b);
}

WIDE_INLINE doubles doubles_max(doubles a, doubles b) {
    return _mm256_max_pd(a, b);
}

WIDE_INLINE uint32_t doubles_below(doubles a, doubles b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

#elif defined(__SSE2__)

WIDE_INLINE doubles doubles_min(doubles a, doubles b) {
    return _mm_min_pd(a, b);
}

WIDE_INLINE doubles doubles_max(doubles a, doubles b) {
    return _mm_max_pd(a, b);
}

WIDE_INLINE uint32_t doubles_below(doubles a, doubles b) {
    return (uint32_t)_mm_movemask_pd(_mm_cmplt_pd(a, b));
}

#else

WIDE_INLINE doubles doubles_min(doubles a, doubles b) {
    return (doubles)wide_select((wide_int)(a < b), (wide)a, (wide)b);
}

WIDE_INLINE doubles doubles_max(doubles a, doubles b) {
    return (doubles)wide_select((wide_int)(a > b), (wide)a, (wide)b);
}

WIDE_INLINE uint32_t doubles_below(doubles a, doubles b) {
    double_bits bits = (a < b) & (double_bits){1, 2};
    return (uint32_t)(bits[0] | bits[1]);
}

#endif

WIDE_INLINE doubles doubles_least(const doubles three[3]) {
    return doubles_min(three[0], doubles_min(three[1], three[2]));
}

WIDE_INLINE doubles doubles_greatest(const doubles three[3]) {
    return doubles_max(three[0], doubles_max(three[1], three[2]));
}

/* NaN becomes `least`. */
WIDE_INLINE doubles doubles_clamp(doubles value, double least, double most) {
    return doubles_min(doubles_max(value, doubles_splat(least)), doubles_splat(most));
}

#endif
