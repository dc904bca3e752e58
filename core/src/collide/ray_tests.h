/* One ray against a node's boxes or a leaf's triangles, in floats. Each test has a margin for its
 * own rounding, so a "no" is always right. u below is 2^-24. */
#ifndef SL_COLLIDE_RAY_TESTS_H
#define SL_COLLIDE_RAY_TESTS_H

#include "collide/tree_cast.h"
#include "math/crossing.h"
#include "math/wide_words.h"

enum {
    ROW_BYTES = SL_BVH_WIDTH * sizeof(float)
};

WIDE_INLINE float4 abs4(float4 value) {
    return (float4)((int4)value & INT32_MAX);
}

/* A ray's extent, as floats or as vectors. The additions cover the box test's slack, and underflow.
 */
#define RAY_LENGTH(origin_size, direction_size)                                                    \
    ((direction_size) + 0x1p-19F * (origin_size) + 0x1p-20F)
#define RAY_ROUNDING_SHARE(origin_size, reach) (0.625F * (reach) / ((reach) + 0.5F * (origin_size)))

WIDE_INLINE float4 load_point(const float point[3]) {
    return (float4){point[0], point[1], point[2], 0};
}

WIDE_INLINE float4 load4(const float *values) {
    float4 loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE_INLINE float largest_of(float4 values) {
    return sl_maxf(values[0], sl_maxf(values[1], values[2]));
}

/* Prepares a ray from each of the first groups of four lanes. The ends must be within 2^33. */
WIDE_INLINE void rays_prepare(sl_ray *const rays[], int count, wide origin, wide target) {
    wide direction = target - origin;
    /* A zero becomes a tiny number, which keeps infinities and NaN out of the box test. The slack
     * covers that change, and the rounding of the direction, its inverse and the products. */
    wide inverse_size = 1 / wide_rough_max(wide_abs(direction), wide_splat(0x1p-60F));
    wide inverse = (wide)((wide_int)inverse_size | ((wide_int)direction & INT32_MIN));
    wide offset = -origin * inverse;
    wide slack =
        wide_mul_add(wide_abs(offset), wide_splat(0x1p-21F),
                     wide_mul_add(inverse_size, wide_splat(0x1p-58F), wide_splat(0x1p-21F)));
    wide_int first_rows = (wide_int)wide_repeat((float4)(int4){0, 2 * ROW_BYTES, 4 * ROW_BYTES});
    wide_int entry_rows = first_rows | ((wide_int)direction >> 31 & ROW_BYTES);
    wide origin_size = wide_group_greatest(wide_abs(origin));
    wide length = RAY_LENGTH(origin_size, wide_group_greatest(wide_abs(direction)));
    wide extent_and_limit = WIDE_SHUFFLE(
        length, WIDE_SHUFFLE(RAY_ROUNDING_SHARE(origin_size, length), wide_splat(1), 0, 4, 1, 5), 0,
        1, 4, 5);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        wide_store_group(rays[i]->origin, origin, i);
        wide_store_group((char *)rays[i] + offsetof(sl_ray, target), target, i);
        wide_store_group(rays[i]->direction, direction, i);
        wide_store_group(rays[i]->inverse, inverse, i);
        wide_store_group(rays[i]->entry_offset, offset - slack, i);
        wide_store_group(rays[i]->exit_offset, offset + slack, i);
        wide_store_group(rays[i]->entry_rows, (wide)entry_rows, i);
        wide_store_group((char *)rays[i] + offsetof(sl_ray, extent), extent_and_limit, i);
    }
}

WIDE_INLINE void ray_prepare(sl_ray *ray, float4 origin, float4 target) {
    rays_prepare(&ray, 1, wide_repeat(origin), wide_repeat(target));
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
    ray->extent.rounding_share = RAY_ROUNDING_SHARE(sl_point_size(ray->origin), ray->extent.reach);
}

/* A little past a hit, so that triangles which tie with it are still found. */
WIDE_INLINE float limit_after(float fraction) {
    return sl_minf(1, fraction * (1 + 0x1p-20F) + 0x1p-100F);
}

WIDE_INLINE wide splat_axis(const float values[4], int axis) {
    wide3 all = wide3_of_groups(wide_load_repeated(values));
    return axis == 0 ? all.x : axis == 1 ? all.y : all.z;
}

WIDE_INLINE wide slab(const sl_bvh_node *node, const sl_ray *ray, int axis, bool exit, int lane) {
    const char *row = (const char *)node + (ray->entry_rows[axis] ^ (exit ? ROW_BYTES : 0U));
    return wide_mul_add(wide_load((const float *)row + lane), splat_axis(ray->inverse, axis),
                        splat_axis(exit ? ray->exit_offset : ray->entry_offset, axis));
}

/* The boxes that the ray may touch before the limit, and where it enters them. An entry is
 * never subnormal, so it keeps its bits in a program that flushes those to zero. */
WIDE_INLINE uint32_t boxes_touched(const sl_bvh_node *node, const sl_ray *ray, float limit,
                                   int lane, wide *entry) {
    *entry = wide_splat(0x1p-120F);
    wide exit = wide_splat(limit);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        *entry = wide_rough_max(*entry, slab(node, ray, axis, false, lane));
        exit = wide_rough_min(exit, slab(node, ray, axis, true, lane));
    }
    return wide_at_most(*entry, exit);
}

/* The most that rounding can move a leaf's test.
 *
 * With L the ray's length and R the leaf's radius, a ray that touches the leaf starts within L + R
 * of the anchor. Summing every rounding then gives uL(31L + 64R) for the weights, and uR(14L + 12R)
 * for the heights. An end rests on a triangle from as far as d = 8u(S + L + 2R) beneath it, where S
 * is the origin's size. That adds dR for the heights, and near that end 2dL for the weights. */
typedef struct leaf_margins {
    float weight;         /* For rounding alone: 33uL(L + 2R). */
    float ratio;          /* Of that to the heights' 32uR(R + L + S / 2), or less. */
    float rounding_share; /* Of that to the weights' 52uL(L + 2R + S / 2) near an end, or less. */
} leaf_margins;

WIDE_INLINE leaf_margins margins_of(sl_ray_extent ray, const sl_leaf_planes *planes) {
    return (leaf_margins){33 * 0x1p-24F * ray.length * (ray.reach + 2 * planes->radius),
                          ray.length * ray.rounding_share * planes->inverse_radius,
                          ray.rounding_share};
}

/* Both values are scaled so that the margin for rounding serves them. */
WIDE_INLINE sl_verdicts judge(wide least_weight, wide between_ends, wide margin,
                              wide rounding_share) {
    wide_int near_end = between_ends < margin;
    wide scaled = (wide)((near_end & (wide_int)(least_weight * rounding_share)) |
                         (~near_end & (wide_int)least_weight));
    wide inside = wide_min(scaled, between_ends);
    return (sl_verdicts){wide_at_most(-margin, inside), wide_at_most(margin, inside)};
}

/* A ray as a leaf's planes see it. */
typedef struct leaf_ray {
    wide3 origin; /* From the anchor. */
    wide3 direction;
    leaf_margins margins;
    float limit;
    const sl_leaf_planes *planes;
} leaf_ray;

WIDE_INLINE leaf_ray leaf_ray_of(const sl_leaf_planes *planes, const sl_ray *ray) {
    wide origin = wide_load_repeated(ray->origin) - wide_load_repeated((const float *)planes);
    return (leaf_ray){wide3_of_groups(origin), wide3_of_groups(wide_load_repeated(ray->direction)),
                      margins_of(ray->extent, planes), ray->limit, planes};
}

/* An affine function's slopes times a vector, plus a base. */
WIDE_INLINE wide along_slopes(const float rows[4][SL_BVH_WIDTH], int lane, wide3 vector,
                              wide base) {
    base = wide_mul_add(wide_load(rows[0] + lane), vector.x, base);
    base = wide_mul_add(wide_load(rows[1] + lane), vector.y, base);
    return wide_mul_add(wide_load(rows[2] + lane), vector.z, base);
}

/* Finds where the ray meets each plane, up to the limit, and the weights of that point. To avoid a
 * division, the fraction, the point and the weights are all multiplied by the rise, which is the
 * change in height from one end to the other. */
WIDE_INLINE sl_verdicts triangles_crossed(const leaf_ray *ray, float limit, int lane) {
    const sl_leaf_planes *planes = ray->planes;
    wide3 origin = ray->origin;
    wide3 direction = ray->direction;
    wide height = along_slopes(planes->height, lane, origin, wide_load(planes->height[3] + lane));
    wide climb = along_slopes(planes->height, lane, direction, wide_splat(-0.0F));
    wide rise = wide_abs(climb);
    wide fraction = (wide)((wide_int)height ^ (~(wide_int)climb & INT32_MIN));
    wide3 point = {wide_mul_add(direction.x, fraction, origin.x * rise),
                   wide_mul_add(direction.y, fraction, origin.y * rise),
                   wide_mul_add(direction.z, fraction, origin.z * rise)};
    wide u = along_slopes(planes->weights[0], lane, point,
                          wide_load(planes->weights[0][3] + lane) * rise);
    wide v = along_slopes(planes->weights[1], lane, point,
                          wide_load(planes->weights[1][3] + lane) * rise);
    wide between_ends = wide_rough_min(fraction, limit * rise - fraction) * ray->margins.ratio;
    return judge(wide_min(wide_min(u, v), rise - u - v), between_ends,
                 wide_splat(ray->margins.weight), wide_splat(ray->margins.rounding_share));
}

WIDE_INLINE sl_verdicts planes_crossed(const leaf_ray *ray, float limit) {
    sl_verdicts all = {0, 0};
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        sl_verdicts some = triangles_crossed(ray, limit, lane);
        all.possible |= some.possible << lane;
        all.certain |= some.certain << lane;
    }
    return all;
}

WIDE_INLINE sl_verdicts on_layers(sl_verdicts found, const sl_triangle_leaf *leaf,
                                  uint32_t layers) {
    uint32_t wanted = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wanted |= wide_shares(leaf->layers + lane, layers) << lane;
    }
    return (sl_verdicts){found.possible & wanted, found.certain & wanted};
}

/* One ray, up to its limit, against a leaf of any tree. */
WIDE_INLINE sl_verdicts leaf_crossed(const sl_triangle_tree *tree, const sl_triangle_leaf *leaf,
                                     const sl_ray *ray, uint32_t layers) {
    if (!tree->planes) {
        sl_verdicts found;
        WIDE_NAME(sl_cross_corners)
        (tree->triangles, &(sl_leaf_visit){ray, leaf}, 1, layers, &found);
        return found;
    }
    leaf_ray entered = leaf_ray_of(&tree->planes[leaf - tree->leaves], ray);
    sl_verdicts found = planes_crossed(&entered, ray->limit);
    return layers == UINT32_MAX ? found : on_layers(found, leaf, layers);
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
