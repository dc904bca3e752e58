/* The shaft between two regions holds every line from one to the other.
 *
 * Take a set of occluder polygons that touches neither region, and whose border lies outside the
 * shaft. A line can move anywhere in the shaft without crossing that border, so all lines cross the
 * set an odd number of times, or all an even number. If the central line's count is odd, every line
 * is blocked. The set is found by a flood from one polygon, across each edge in the shaft. */
#ifndef SL_QUERIES_INTEREST_SHAFT_H
#define SL_QUERIES_INTEREST_SHAFT_H

#include "base/sparse_set.h"
#include "math/kernel.h"
#include "world/context.h"

typedef float sl_float4 __attribute__((vector_size(16)));

/* Where an eye or a mover may be: a box whose centre is anywhere from center - sweep to center +
 * sweep. The fourth lanes are 0. */
typedef struct sl_region {
    sl_float4 center, half_size, sweep;
} sl_region;

/* Which occluders count. */
typedef struct sl_occluder_filter {
    const sl_context *context;
    uint32_t layers;
    const sl_sparse_set *shut_doors;
    float lookahead;
} sl_occluder_filter;

/* A polygon of the static mesh or of a mover's. */
typedef struct sl_occluder {
    int32_t slot; /* The mover's, or SL_NONE. */
    int32_t polygon;
} sl_occluder;

typedef struct sl_proof {
    /* Positive if every line is blocked. Each region can then move this far and stay hidden. */
    float slack;
    bool lasts;           /* It uses nothing that an instance can change. */
    sl_occluder occluder; /* One that the central line crosses. */
} sl_proof;

/* Floods from the occluder, which need not be on the central line. It takes one from the budget for
 * each polygon. The regions must be apart. Every vector path gives the same bits. */
typedef sl_proof sl_flood_kernel(const sl_occluder_filter *filter, const sl_region *eye,
                                 const sl_region *body, sl_occluder start, int64_t *budget);

SL_DECLARE_KERNEL(sl_flood_kernel, sl_flood);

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

/* Unit vectors at right angles to a unit direction and to each other. The first is level, unless
 * the direction is nearly upright. */
static inline void sl_frame_around(sl_float4 direction, sl_axis up, sl_float4 frame[2]) {
    sl_float4 d = direction;
    sl_float4 side =
        up == SL_AXIS_Y ? (sl_float4){-d[2], 0, d[0], 0} : (sl_float4){d[1], -d[0], 0, 0};
    if (sl_float4_dot(side, side) < 0.01F) {
        side = (sl_float4){0, d[2], -d[1], 0};
    }
    side /= sqrtf(sl_float4_dot(side, side));
    frame[0] = side;
    frame[1] = (sl_float4){side[1] * d[2] - side[2] * d[1], side[2] * d[0] - side[0] * d[2],
                           side[0] * d[1] - side[1] * d[0], 0};
}

#endif
