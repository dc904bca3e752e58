/* Where an eye or a mover may be. */
#ifndef SL_QUERIES_INTEREST_REGION_H
#define SL_QUERIES_INTEREST_REGION_H

#include "world/occluder_mesh.h"

typedef float sl_float4 __attribute__((vector_size(16)));

/* A box whose centre is anywhere from center - sweep to center + sweep. The fourth lanes are 0. */
typedef struct sl_region {
    sl_float4 center, half_size, sweep;
} sl_region;

static inline sl_float4 sl_axis_weights(sl_axis up) {
    return up == SL_AXIS_Y ? (sl_float4){1, SL_CLIMB_WEIGHT, 1, 1}
                           : (sl_float4){1, 1, SL_CLIMB_WEIGHT, 1};
}

static inline sl_float4 sl_float4_load(const float xyz[3]) {
    return (sl_float4){xyz[0], xyz[1], xyz[2], 0};
}

static inline sl_float4 sl_float4_abs(sl_float4 v) {
    typedef int32_t bits __attribute__((vector_size(16)));
    return (sl_float4)((bits)v & INT32_MAX);
}

static inline float sl_float4_dot(sl_float4 a, sl_float4 b) {
    sl_float4 products = a * b;
    return products[0] + products[1] + products[2];
}

static inline float sl_float4_largest(sl_float4 v) {
    return sl_maxf(v[0], sl_maxf(v[1], v[2]));
}

/* Half of the size of the region's bounds. */
static inline sl_float4 sl_region_extent(const sl_region *region) {
    return region->half_size + sl_float4_abs(region->sweep);
}

/* Along each axis. Negative where their bounds overlap. */
static inline sl_float4 sl_region_gaps(const sl_region *a, const sl_region *b) {
    return sl_float4_abs(a->center - b->center) - sl_region_extent(a) - sl_region_extent(b);
}

/* Far enough apart for a shaft's numbers to stay within the range of floats. */
static inline bool sl_regions_are_apart(const sl_region *a, const sl_region *b) {
    return sl_float4_largest(sl_region_gaps(a, b)) > 0x1p-40F;
}

/* Between their bounds. */
static inline float sl_region_distance_squared(const sl_region *a, const sl_region *b) {
    sl_float4 gaps = sl_region_gaps(a, b);
    gaps = (gaps + sl_float4_abs(gaps)) / 2;
    return sl_float4_dot(gaps, gaps);
}

/* The region that a box sweeps over the look-ahead. */
static inline sl_region sl_region_of(const sl_box *box, const float velocity[3], float lookahead) {
    sl_float4 min = sl_float4_load(box->min);
    sl_float4 max = sl_float4_load(box->max);
    sl_float4 sweep = sl_float4_load(velocity) * (lookahead / 2);
    sl_float4 rounding =
        0x1p-22F * (sl_float4_abs(min) + sl_float4_abs(max) + sl_float4_abs(sweep));
    return (sl_region){(min + max) / 2 + sweep, (max - min) / 2 + rounding, sweep};
}

static inline sl_region sl_eye_region(sl_vec3 eye, float margin, const float velocity[3],
                                      float lookahead) {
    sl_box box = sl_box_padded(sl_box_around(eye), margin);
    return sl_region_of(&box, velocity, lookahead);
}

#endif
