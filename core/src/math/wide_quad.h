/* Four doubles on every path, for the corners of polygons. Every path gives the same bits. */
#ifndef SL_MATH_WIDE_QUAD_H
#define SL_MATH_WIDE_QUAD_H

#include "math/wide.h"

/* Supports + - * and / as a double does. */
typedef double quad __attribute__((vector_size(32)));
typedef int64_t quad_bits __attribute__((vector_size(32)));

WIDE_INLINE quad quad_load(const double *values) {
    quad loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE_INLINE void quad_store(double *values, quad value) {
    memcpy(values, &value, sizeof value);
}

WIDE_INLINE quad quad_splat(double value) {
    return (quad){value, value, value, value};
}

WIDE_INLINE quad quad_abs(quad value) {
    return (quad)((quad_bits)value & INT64_MAX);
}

WIDE_INLINE double quad_sum(quad value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

/* Each path defines quad_max, and quad_below(a, b): a bit for each lane where a < b. */

#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)

WIDE_INLINE quad quad_max(quad a, quad b) {
    return _mm256_max_pd(a, b);
}

WIDE_INLINE uint64_t quad_below(quad a, quad b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

#else

WIDE_INLINE quad quad_max(quad a, quad b) {
    return (quad){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1], a[2] > b[2] ? a[2] : b[2],
                  a[3] > b[3] ? a[3] : b[3]};
}

WIDE_INLINE uint64_t quad_below(quad a, quad b) {
    return (uint64_t)((a[0] < b[0]) | (a[1] < b[1]) << 1 | (a[2] < b[2]) << 2 | (a[3] < b[3]) << 3);
}

#endif

WIDE_INLINE double quad_greatest(quad value) {
    value = quad_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return quad_max(value, __builtin_shufflevector(value, value, 1, 0, 3, 2))[0];
}

#endif
