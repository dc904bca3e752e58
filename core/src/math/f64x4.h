/* A vector of four doubles, whose results have the same bits on every vector path. */
#ifndef SL_MATH_F64X4_H
#define SL_MATH_F64X4_H

#include "math/wide.h"

/* Supports + - * and / as a double does. */
typedef double f64x4 __attribute__((vector_size(32)));
typedef int64_t f64x4_bits __attribute__((vector_size(32)));

WIDE_INLINE f64x4 f64x4_load(const double *values) {
    f64x4 loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE_INLINE void f64x4_store(double *values, f64x4 value) {
    memcpy(values, &value, sizeof value);
}

WIDE_INLINE f64x4 f64x4_splat(double value) {
    return (f64x4){value, value, value, value};
}

WIDE_INLINE f64x4 f64x4_abs(f64x4 value) {
    return (f64x4)((f64x4_bits)value & INT64_MAX);
}

WIDE_INLINE double f64x4_sum(f64x4 value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

/* Each path defines f64x4_max, and f64x4_below(a, b): a bit for each lane where a < b. */

#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)

WIDE_INLINE f64x4 f64x4_max(f64x4 a, f64x4 b) {
    return _mm256_max_pd(a, b);
}

WIDE_INLINE uint64_t f64x4_below(f64x4 a, f64x4 b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

#else

/* Compilers split arithmetic into the halves that SSE2 and NEON have, but not comparisons. */
typedef union f64x4_halves {
    f64x4 whole;
    f64x4_bits bits;
    double __attribute__((vector_size(16))) values[2];
    int64_t __attribute__((vector_size(16))) masks[2];
} f64x4_halves;

WIDE_INLINE f64x4_halves f64x4_mask_below(f64x4 a, f64x4 b) {
    f64x4_halves left = {a};
    f64x4_halves right = {b};
    return (f64x4_halves){
        .masks = {left.values[0] < right.values[0], left.values[1] < right.values[1]}};
}

WIDE_INLINE f64x4 f64x4_max(f64x4 a, f64x4 b) {
    f64x4_bits first = f64x4_mask_below(b, a).bits;
    return (f64x4)(((f64x4_bits)a & first) | ((f64x4_bits)b & ~first));
}

WIDE_INLINE uint64_t f64x4_below(f64x4 a, f64x4 b) {
    f64x4_halves below = f64x4_mask_below(a, b);
    return wide_bits(
        __builtin_shufflevector((wide_int)below.masks[0], (wide_int)below.masks[1], 0, 2, 4, 6));
}

#endif

WIDE_INLINE double f64x4_greatest(f64x4 value) {
    value = f64x4_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return f64x4_max(value, __builtin_shufflevector(value, value, 1, 0, 3, 2))[0];
}

#endif
