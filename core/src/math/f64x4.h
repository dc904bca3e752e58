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

WIDE_INLINE f64x4 f64x4_max(f64x4 a, f64x4 b) {
    return (f64x4){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1], a[2] > b[2] ? a[2] : b[2],
                   a[3] > b[3] ? a[3] : b[3]};
}

WIDE_INLINE uint64_t f64x4_below(f64x4 a, f64x4 b) {
    return (uint64_t)((a[0] < b[0]) | (a[1] < b[1]) << 1 | (a[2] < b[2]) << 2 | (a[3] < b[3]) << 3);
}

#endif

WIDE_INLINE double f64x4_greatest(f64x4 value) {
    value = f64x4_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return f64x4_max(value, __builtin_shufflevector(value, value, 1, 0, 3, 2))[0];
}

#endif
