/* Finding and comparing arcs, for the kernels. No product is fused, so every path gets the same
 * bits. */
#ifndef SL_QUERIES_VISIBILITY_ARCS_H
#define SL_QUERIES_VISIBILITY_ARCS_H

#include "math/wide_short.h"
#include "queries/visibility/cone.h"

enum {
    /* The vectors that hold two directions' angles around every axis. */
    PAIR_GROUPS = 2 * SL_ARC_AXES / WIDE_LANES,
    /* For the error of 1 that is described below, and for rounding to a whole number. */
    ANGLE_MARGIN = 3,
};

/* In floats, a and b are each wrong by at most 2^-22 of the direction's size. Where |a| + |b| is at
 * least this share of that size, the angle is thus within 1 of the truth. Nearer the axis, it
 * counts as unknown. */
static const float least_offset = 0x1p-8F;

typedef struct arc_builder {
    shorts low, high;
    uint32_t unknown; /* Bits i and i + SL_ARC_AXES are for axis i. */
} arc_builder;

WIDE_INLINE arc_builder arcs_begin(void) {
    return (arc_builder){shorts_splat(INT16_MAX), shorts_splat(INT16_MIN), 0};
}

WIDE_INLINE wide dot_of(const float rows[3][2 * SL_ARC_AXES], int group, wide3 direction) {
    return wide_load(&rows[0][group * WIDE_LANES]) * direction.x +
           wide_load(&rows[1][group * WIDE_LANES]) * direction.y +
           wide_load(&rows[2][group * WIDE_LANES]) * direction.z;
}

WIDE_INLINE void arcs_add(arc_builder *builder, const sl_arc_axes *axes, vec3x4 directions) {
    float4 x = __builtin_convertvector(directions.x, float4);
    float4 y = __builtin_convertvector(directions.y, float4);
    float4 z = __builtin_convertvector(directions.z, float4);
    /* The constant keeps clear of denormal numbers, which have less precision. */
    float4 least = __builtin_convertvector(vec3x4_size(directions), float4) * least_offset + 1e-30F;
    const float quarter_turn = SL_QUARTER_TURN - 0.125F; /* So that half a turn fits in 16 bits. */
#pragma GCC unroll 2
    for (int pair = 0; pair < 2; pair++) {
        wide_int angles[PAIR_GROUPS];
#pragma GCC unroll 4
        for (int i = 0; i < PAIR_GROUPS; i++) {
            wide3 direction = {wide_spread_pair(x, pair, i), wide_spread_pair(y, pair, i),
                               wide_spread_pair(z, pair, i)};
            wide a = dot_of(axes->u, i, direction);
            wide b = dot_of(axes->w, i, direction);
            wide offset = wide_abs(a) + wide_abs(b);
            wide angle = quarter_turn - a * quarter_turn / offset;
            angles[i] = __builtin_convertvector((wide)((wide_int)angle ^ ((wide_int)b & INT32_MIN)),
                                                wide_int);
            builder->unknown |= wide_at_most(offset, wide_spread_pair(least, pair, i))
                                << i * WIDE_LANES;
        }
        shorts both = shorts_narrow(angles);
        shorts turned = both ^ INT16_MIN;
        shorts first = shorts_rows(both, turned, 0);
        shorts second = shorts_rows(both, turned, 1);
        builder->low = shorts_min(builder->low, shorts_min(first, second));
        builder->high = shorts_max(builder->high, shorts_max(first, second));
    }
}

/* The arcs of the directions' convex hull. Angles half a turn apart mean that it holds the axis, or
 * passes the end of the range. */
WIDE_INLINE sl_arcs arcs_end(const arc_builder *builder) {
    shorts low = shorts_sub(builder->low, shorts_splat(ANGLE_MARGIN));
    shorts high = shorts_sub(builder->high, shorts_splat(-ANGLE_MARGIN));
    /* The last two terms have a sign where the margin has wrapped around. */
    shorts unknown =
        (shorts_sub(high, low) | (builder->low & ~low) | (~builder->high & high)) >> 15;
    sl_arcs arcs;
    shorts_store(arcs.low, (low & ~unknown) | (unknown & INT16_MIN));
    shorts_store(arcs.high, (high & ~unknown) | (unknown & INT16_MAX));
    for (uint32_t axes = builder->unknown; axes != 0; axes &= axes - 1) {
        int axis = __builtin_ctz(axes) % SL_ARC_AXES;
        arcs.low[axis] = arcs.low[axis + SL_ARC_AXES] = INT16_MIN;
        arcs.high[axis] = arcs.high[axis + SL_ARC_AXES] = INT16_MAX;
    }
    return arcs;
}

/* A cone with no corners stands for every direction. */
WIDE_INLINE sl_arcs arcs_of_cone(const sl_arc_axes *axes, sl_cone cone) {
    arc_builder builder = arcs_begin();
    builder.unknown = cone.count == 0 ? (1U << SL_ARC_AXES) - 1 : 0;
    for (size_t first = 0; first < cone.count; first += 4) {
        arcs_add(&builder, axes, corners_from(cone, first));
    }
    return arcs_end(&builder);
}

WIDE_INLINE bool any_below(const int16_t *a, const int16_t *b) {
    return short_bits(shorts_below(shorts_load(a), shorts_load(b))) != 0;
}

WIDE_INLINE bool arcs_contain(const sl_arcs *outer, const sl_arcs *inner) {
    return !any_below(inner->low, outer->low) && !any_below(outer->high, inner->high);
}

WIDE_INLINE sl_arcs arcs_intersection(sl_arcs a, sl_arcs b) {
    shorts_store(a.low, shorts_max(shorts_load(a.low), shorts_load(b.low)));
    shorts_store(a.high, shorts_min(shorts_load(a.high), shorts_load(b.high)));
    return a;
}

WIDE_INLINE bool arcs_overlap(const sl_arcs *a, const sl_arcs *b) {
    sl_arcs both = arcs_intersection(*a, *b);
    return !any_below(both.high, both.low);
}

WIDE_INLINE sl_arcs arcs_hull(sl_arcs a, sl_arcs b) {
    shorts_store(a.low, shorts_min(shorts_load(a.low), shorts_load(b.low)));
    shorts_store(a.high, shorts_max(shorts_load(a.high), shorts_load(b.high)));
    return a;
}

#endif
