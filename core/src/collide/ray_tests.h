/* One ray against a node's boxes or a leaf's triangles, in floats. Each test has a margin for its
 * own rounding, so a "no" is always right. u below is 2^-24. */
#ifndef SL_COLLIDE_RAY_TESTS_H
#define SL_COLLIDE_RAY_TESTS_H

#include "collide/tree_cast.h"
#include "math/crossing.h"
#include "math/wide.h"

enum {
    ROW_BYTES = SL_BVH_WIDTH * sizeof(float)
};

WIDE_INLINE float4 abs4(float4 value) {
    return (float4)((int4)value & INT32_MAX);
}

WIDE_INLINE sl_ray_extent extent_of(float origin_size, float direction_size) {
    /* The additions cover the box test's slack, and underflow. */
    float length = direction_size + 0x1p-19F * origin_size + 0x1p-20F;
    return (sl_ray_extent){length, length + 0.5F * origin_size};
}

WIDE_INLINE float4 load_point(const float point[3]) {
    return (float4){point[0], point[1], point[2], 0};
}

WIDE_INLINE float largest_of(float4 values) {
    return sl_maxf(values[0], sl_maxf(values[1], values[2]));
}

/* The ends must be within 2^33. */
WIDE_INLINE void ray_prepare(sl_ray *ray, float4 origin, float4 target) {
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
    memcpy(ray->target, &target, sizeof target);
    memcpy(ray->direction, &direction, sizeof direction);
    memcpy(ray->inverse, &inverse, sizeof inverse);
    memcpy(ray->entry_offset, &entry_offset, sizeof entry_offset);
    memcpy(ray->exit_offset, &exit_offset, sizeof exit_offset);
    memcpy(ray->entry_rows, &entry_rows, sizeof entry_rows);
    ray->extent = extent_of(largest_of(abs4(origin)), largest_of(abs4(direction)));
}

/* Thickens the ray: no test then rules out what comes within the padding, along each axis. For a
 * leaf, a distance d adds 2dL to the weights' margin and dR to the heights'. Its "certain" verdicts
 * then mean nothing. */
WIDE_INLINE void ray_pad(sl_ray *ray, float4 padding) {
    for (int axis = 0; axis < 3; axis++) {
        ray->entry_offset[axis] -= padding[axis] * fabsf(ray->inverse[axis]);
        ray->exit_offset[axis] += padding[axis] * fabsf(ray->inverse[axis]);
    }
    ray->extent.length += 2 * largest_of(padding);
    ray->extent.reach += 0x1p20F * largest_of(padding);
}

/* A little past a hit, so that triangles which tie with it are still found. */
WIDE_INLINE float limit_after(float fraction) {
    return sl_minf(1, fraction * (1 + 0x1p-20F) + 0x1p-100F);
}

WIDE_INLINE wide slab(const sl_bvh_node *node, const sl_ray *ray, int axis, bool exit, int lane) {
    const char *row = (const char *)node + (ray->entry_rows[axis] ^ (exit ? ROW_BYTES : 0U));
    return wide_mul_add(wide_load((const float *)row + lane), wide_splat(ray->inverse[axis]),
                        wide_splat(exit ? ray->exit_offset[axis] : ray->entry_offset[axis]));
}

/* The boxes that the ray may touch before the limit, and where it enters them. An entry is
 * never subnormal, so it keeps its bits in a program that flushes those to zero. */
WIDE_INLINE uint32_t boxes_touched(const sl_bvh_node *node, const sl_ray *ray, float limit,
                                   int lane, wide *entry) {
    *entry = wide_splat(0x1p-120F);
    wide exit = wide_splat(limit);
    for (int axis = 0; axis < 3; axis++) {
        *entry = wide_max(*entry, slab(node, ray, axis, false, lane));
        exit = wide_min(exit, slab(node, ray, axis, true, lane));
    }
    return wide_at_most(*entry, exit);
}

/* The most that rounding can move a leaf's test.
 *
 * With L the ray's length and R the leaf's radius, a ray that touches the leaf starts within L + R
 * of the anchor. Summing every rounding then gives uL(31L + 64R) for the weights, and uR(14L + 12R)
 * for the heights. An end rests on a triangle from as far as d = 8u(S + L + 2R) beneath it, where S
 * is the origin's size. That adds 2dL for the weights, and dR for the heights. */
typedef struct leaf_margins {
    float weight;
    float ratio; /* Of that to the heights' margin. */
} leaf_margins;

WIDE_INLINE leaf_margins margins_of(sl_ray_extent ray, float radius) {
    float weight = 52 * 0x1p-24F * ray.length * (ray.reach + 2 * radius);
    float height = 32 * 0x1p-24F * radius * (radius + ray.reach);
    return (leaf_margins){weight, weight / height};
}

/* A ray as a leaf sees it. */
typedef struct leaf_ray {
    float4 origin;
    leaf_margins margins;
    float limit;
    const sl_triangle_leaf *leaf;
    const float *direction;
} leaf_ray;

WIDE_INLINE leaf_ray leaf_ray_of(const sl_triangle_leaf *leaf, const sl_ray *ray) {
    float4 origin, anchor;
    memcpy(&origin, ray->origin, sizeof origin);
    memcpy(&anchor, leaf, sizeof anchor);
    return (leaf_ray){origin - anchor, margins_of(ray->extent, leaf->radius), ray->limit, leaf,
                      ray->direction};
}

/* An affine function's slopes times a vector, plus a base. */
WIDE_INLINE wide along_slopes(const float rows[4][SL_BVH_WIDTH], int lane, wide3 vector,
                              wide base) {
    base = wide_mul_add(wide_load(rows[0] + lane), vector.x, base);
    base = wide_mul_add(wide_load(rows[1] + lane), vector.y, base);
    return wide_mul_add(wide_load(rows[2] + lane), vector.z, base);
}

typedef struct verdicts {
    uint32_t possible; /* A bit for each triangle that may block. */
    uint32_t certain;
} verdicts;

/* Finds where the ray meets each plane, up to the limit, and the weights of that point. To avoid a
 * division, the fraction, the point and the weights are all multiplied by the rise, which is the
 * change in height from one end to the other. */
WIDE_INLINE verdicts triangles_crossed(const leaf_ray *ray, float limit, int lane) {
    const sl_triangle_leaf *leaf = ray->leaf;
    wide3 origin = wide3_splat((const float *)&ray->origin);
    wide3 direction = wide3_splat(ray->direction);
    wide height = along_slopes(leaf->height, lane, origin, wide_load(leaf->height[3] + lane));
    wide climb = along_slopes(leaf->height, lane, direction, wide_splat(-0.0F));
    wide rise = wide_abs(climb);
    wide fraction = (wide)((wide_int)height ^ (~(wide_int)climb & INT32_MIN));
    wide3 point = {wide_mul_add(direction.x, fraction, origin.x * rise),
                   wide_mul_add(direction.y, fraction, origin.y * rise),
                   wide_mul_add(direction.z, fraction, origin.z * rise)};
    wide u =
        along_slopes(leaf->weights[0], lane, point, wide_load(leaf->weights[0][3] + lane) * rise);
    wide v =
        along_slopes(leaf->weights[1], lane, point, wide_load(leaf->weights[1][3] + lane) * rise);
    wide between_ends = wide_min(fraction, limit * rise - fraction) * ray->margins.ratio;
    wide inside = wide_min(wide_min(u, v), wide_min(rise - u - v, between_ends));
    wide margin = wide_splat(ray->margins.weight);
    return (verdicts){wide_at_most(-margin, inside), wide_at_most(margin, inside)};
}

WIDE_INLINE verdicts leaf_crossed(const leaf_ray *ray, float limit, uint32_t layers,
                                  bool by_layer) {
    verdicts all = {0, 0};
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        verdicts some = triangles_crossed(ray, limit, lane);
        uint32_t wanted = by_layer ? wide_shares(ray->leaf->layers + lane, layers) : ~0U;
        all.possible |= (some.possible & wanted) << lane;
        all.certain |= (some.certain & wanted) << lane;
    }
    return all;
}

WIDE_INLINE bool cast_accepts(const sl_tree_cast *cast, size_t item, uint32_t triangle) {
    return !cast->accepts || cast->accepts(cast->data, item, triangle);
}

static inline sl_crossing cross_exactly(const sl_tree_cast *cast, const sl_ray *ray,
                                        uint32_t triangle) {
    sl_crossing crossing = sl_line_crosses(&cast->placed->mesh->triangles[triangle],
                                           cast->placed->up, ray->origin, ray->target);
    if (crossing.resting_end && !isnan(crossing.fraction) &&
        !(cast->is_on_ground && cast->is_on_ground(cast->data, triangle, crossing.resting_end))) {
        crossing.fraction = NAN;
    }
    return crossing;
}

#endif
