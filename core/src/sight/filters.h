/* One ray against a node's boxes or a leaf's triangles, in floats. Each test has a margin for its
 * own rounding, so a "no" is always right. u below is 2^-24. */
#ifndef SL_FILTERS_H
#define SL_FILTERS_H

#include "math/wide.h"
#include "sight/kernel.h"

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

enum {
    ROW_BYTES = SL_TREE_WIDTH * sizeof(float)
};

WIDE_INLINE float4 abs4(float4 value) {
    return (float4)((int4)value & INT32_MAX);
}

/* Returns false if an end is invalid. */
WIDE_INLINE bool ray_prepare(sl_ray *ray, const float *from, const float *to) {
    float4 origin = {from[0], from[1], from[2], 0};
    float4 target = {to[0], to[1], to[2], 0};
    int4 valid = (abs4(origin) <= SL_MAX_COORDINATE) & (abs4(target) <= SL_MAX_COORDINATE);
    if (!(valid[0] & valid[1] & valid[2])) {
        return false;
    }
    float4 direction = target - origin;
    /* A zero becomes a tiny number, which keeps infinities and NaN out of the box test. The slack
     * covers that change, and the rounding of the direction, its inverse and the products. */
    const float4 tiny = {0x1p-60F, 0x1p-60F, 0x1p-60F, 0x1p-60F};
    int4 is_tiny = abs4(direction) < tiny;
    float4 inverse = 1 / (float4)(((int4)direction & ~is_tiny) | ((int4)tiny & is_tiny));
    float4 offset = -origin * inverse;
    float4 slack = 0x1p-21F * (abs4(offset) + 1) + 0x1p-58F * abs4(inverse);
    float4 entry_offset = offset - slack;
    float4 exit_offset = offset + slack;
    int4 entry_rows = (int4){0, 2 * ROW_BYTES, 4 * ROW_BYTES} + ((inverse < 0) & ROW_BYTES);
    memcpy(ray->origin, &origin, sizeof origin);
    memcpy(ray->direction, &direction, sizeof direction);
    memcpy(ray->inverse, &inverse, sizeof inverse);
    memcpy(ray->entry_offset, &entry_offset, sizeof entry_offset);
    memcpy(ray->exit_offset, &exit_offset, sizeof exit_offset);
    memcpy(ray->entry_rows, &entry_rows, sizeof entry_rows);
    float4 lengths = abs4(direction);
    float4 sizes = abs4(origin);
    ray->length = sl_maxf(lengths[0], sl_maxf(lengths[1], lengths[2]));
    ray->reach = 1.5F * ray->length + 0.5F * sl_maxf(sizes[0], sl_maxf(sizes[1], sizes[2]));
    return true;
}

/* A little past a hit, so that triangles which tie with it are still found. */
WIDE_INLINE float limit_after(float fraction) {
    return sl_minf(1, fraction * (1 + 0x1p-20F) + 0x1p-100F);
}

WIDE_INLINE wide slab(const sl_tree_node *node, const sl_ray *ray, int axis, bool exit, int lane) {
    const char *row = (const char *)node + (ray->entry_rows[axis] ^ (exit ? ROW_BYTES : 0U));
    return wide_mul_add(wide_load((const float *)row + lane), wide_splat(ray->inverse[axis]),
                        wide_splat(exit ? ray->exit_offset[axis] : ray->entry_offset[axis]));
}

/* The boxes that the ray may touch before the limit, and where it enters them. An entry is
 * never subnormal, so it keeps its bits in a program that flushes those to zero. */
WIDE_INLINE uint32_t boxes_touched(const sl_tree_node *node, const sl_ray *ray, float limit,
                                   int lane, wide *entry) {
    *entry = wide_max(wide_max(slab(node, ray, 0, false, lane), slab(node, ray, 1, false, lane)),
                      wide_max(slab(node, ray, 2, false, lane), wide_splat(0x1p-120F)));
    wide exit = wide_min(wide_min(slab(node, ray, 0, true, lane), slab(node, ray, 1, true, lane)),
                         wide_min(slab(node, ray, 2, true, lane), wide_splat(limit)));
    return wide_at_most(*entry, exit);
}

WIDE_INLINE wide3 load_rows(const float rows[3][SL_TREE_WIDTH], int lane) {
    return (wide3){wide_load(rows[0] + lane), wide_load(rows[1] + lane), wide_load(rows[2] + lane)};
}

typedef struct verdicts {
    uint32_t possible; /* A bit for each triangle that may block. */
    uint32_t certain;
} verdicts;

/* The crossing lies between these fractions. */
typedef struct fraction_bounds {
    wide low, high;
} fraction_bounds;

/* Möller and Trumbore's test without its division, on the part of the ray up to the limit.
 *
 * Each triple product has six terms, each off by at most 8u of the product of the three vectors'
 * largest coordinates. The margins are 64u of those, and at the ends they also cover the 4 float
 * steps within which a point is on the plane. */
WIDE_INLINE verdicts triangles_crossed(const sl_tree_leaf *leaf, const sl_ray *ray, float limit,
                                       int lane, fraction_bounds *bounds) {
    wide3 first = load_rows(leaf->edges[0], lane);
    wide3 second = load_rows(leaf->edges[1], lane);
    wide3 offset = wide3_sub(wide3_splat(ray->origin), load_rows(leaf->corner, lane));
    wide3 direction = wide3_splat(ray->direction);
    wide3 normal = wide3_cross(first, second);
    wide3 moment = wide3_cross(direction, offset);

    wide rise = wide3_dot(normal, direction);
    wide start_height = wide3_dot(normal, offset);
    wide end_height = wide_mul_add(rise, wide_splat(limit), start_height);
    wide u = wide3_dot(second, moment);
    wide v = -wide3_dot(first, moment);
    wide w = rise - u - v;

    wide size = wide_load(leaf->size + lane);
    wide unit = size * 0x1p-18F;
    wide span = wide_mul_add(wide3_size(offset), wide_splat(2), size);
    wide underflow = wide_splat(0x1p-100F);
    wide edge_margin = wide_mul_add(unit * span, wide_splat(ray->length), underflow);
    wide end_margin = wide_mul_add(unit * (span + ray->reach), size, underflow);

    /* The height at the start and the rise are each off by less than half the margin, so the
     * bounds hold for any crossing on the line. With no rise to speak of, they are vast or NaN. */
    wide per_rise = 1 / (rise + (wide)((wide_int)underflow | ((wide_int)rise & INT32_MIN)));
    wide doubt = end_margin * wide_abs(per_rise);
    *bounds = (fraction_bounds){-start_height * per_rise - doubt, doubt - start_height * per_rise};

    /* Positive when the three weights share a sign, and when the two heights do not. */
    wide inside = wide_max(wide_min(u, wide_min(v, w)), -wide_max(u, wide_max(v, w)));
    wide across = wide_min(wide_max(start_height, end_height), -wide_min(start_height, end_height));
    return (verdicts){wide_at_most(-edge_margin, inside) & wide_at_most(-end_margin, across),
                      wide_at_most(edge_margin, inside) & wide_at_most(end_margin, across)};
}

WIDE_INLINE bool triangle_counts(const sl_lines *lines, size_t line, uint32_t triangle) {
    return !lines->counts || lines->counts(lines->context, line, triangle);
}

#endif
