/* Rays against the leaves of a tree that has no planes. Each triangle's box is tried first, which
 * leaves few, and those of all the rays are then tested together from their corners. */
#include "collide/ray_tests.h"

/* A triangle whose box its ray touches. */
typedef struct candidate_list {
    uint32_t triangles[SL_WAVE_LINES * SL_BVH_WIDTH + WIDE_LANES];
    uint32_t places[SL_WAVE_LINES * SL_BVH_WIDTH + WIDE_LANES]; /* SL_BVH_WIDTH * visit + lane. */
    size_t count;
} candidate_list;

/* As boxes_touched. The padding covers the quantizing, ends that rest, and the anchor's rounding.
 */
WIDE_INLINE uint32_t bounds_touched(const sl_triangle_leaf *leaf, const sl_ray *ray, int lane) {
    float step = leaf->radius * (1.0F / 126);
    float4 inverse = load4(ray->inverse);
    float4 scale = step * inverse;
    float4 anchor = load4((const float *)leaf) * inverse;
    float4 padding = (1.02F * step + 0x1p-18F * (ray->extent.length + sl_point_size(ray->origin))) *
                     abs4(inverse);
    float4 entry_offset = anchor + load4(ray->entry_offset) - padding;
    float4 exit_offset = anchor + load4(ray->exit_offset) + padding;
    const int8_t *rows = (const int8_t *)leaf->bounds + lane;
    wide entry = wide_splat(0);
    wide exit = wide_splat(ray->limit);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size_t row = ray->entry_rows[axis] / sizeof(float);
        wide factor = wide_splat(scale[axis]);
        entry = wide_max(entry, wide_mul_add(wide_load_signed_bytes(rows + row), factor,
                                             wide_splat(entry_offset[axis])));
        exit = wide_min(exit, wide_mul_add(wide_load_signed_bytes(rows + (row ^ SL_BVH_WIDTH)),
                                           factor, wide_splat(exit_offset[axis])));
    }
    return wide_at_most(entry, exit);
}

WIDE_INLINE void list_candidates(candidate_list *restrict list, const sl_leaf_visit *visits,
                                 size_t count, uint32_t layers) {
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const sl_triangle_leaf *leaf = visits[i].leaf;
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            uint32_t touched = bounds_touched(leaf, visits[i].ray, lane) &
                               wide_shares(leaf->layers + lane, layers);
            wide_keep(list->triangles + listed, (wide_int)wide_load(leaf->triangles + lane),
                      touched);
            listed += wide_keep(list->places + listed,
                                wide_lane_numbers() + (SL_BVH_WIDTH * (int32_t)i + lane), touched);
        }
    }
    /* The last group is padded with the first triangle, and the first ray. */
    memset(list->triangles + listed, 0, sizeof(wide));
    memset(list->places + listed, 0, sizeof(wide));
    list->count = listed;
}

WIDE_INLINE wide3 cross_of(wide3 a, wide3 b) {
    return (wide3){wide_mul_add(a.y, b.z, -a.z * b.y), wide_mul_add(a.z, b.x, -a.x * b.z),
                   wide_mul_add(a.x, b.y, -a.y * b.x)};
}

WIDE_INLINE wide dot_of(wide3 a, wide3 b) {
    return wide_mul_add(a.x, b.x, wide_mul_add(a.y, b.y, a.z * b.z));
}

WIDE_INLINE wide sum_of_sizes(wide3 v) {
    return wide_abs(v.x) + wide_abs(v.y) + wide_abs(v.z);
}

WIDE_INLINE wide times_sign(wide value, wide sign) {
    return (wide)((wide_int)value ^ ((wide_int)sign & INT32_MIN));
}

typedef struct wide_rays {
    wide3 origin, direction;
    wide length, reach, rounding_share, limit;
} wide_rays;

WIDE_INLINE wide_rays gather_rays(const float *const records[WIDE_LANES]) {
    wide origin[4], direction[4], sizes[4];
    wide_gather(origin, records, offsetof(sl_ray, origin) / sizeof(float));
    wide_gather(direction, records, offsetof(sl_ray, direction) / sizeof(float));
    wide_gather(sizes, records, offsetof(sl_ray, extent) / sizeof(float));
    return (wide_rays){{origin[0], origin[1], origin[2]},
                       {direction[0], direction[1], direction[2]},
                       sizes[0],
                       sizes[1],
                       sizes[2],
                       sizes[3]};
}

/* Cramer's rule, with the fraction and the weights multiplied by the rise, as for planes.
 *
 * Let E be the sum of the sizes of both sides' coordinates, A the first corner's distance from the
 * origin, L the ray's length and S the origin's size. Rounding moves the weights by at most
 * uEL(20A + 3E), and with a resting end by uEL(36A + 19E + 16L + 16S). Both together move the
 * fraction by at most uEE(4A + 2E + 4.5L + 2S). */
WIDE_INLINE sl_verdicts corners_crossed(const wide rows[9], wide_rays ray) {
    wide3 corner = {rows[0], rows[1], rows[2]};
    wide3 sides[2] = {wide3_sub((wide3){rows[3], rows[4], rows[5]}, corner),
                      wide3_sub((wide3){rows[6], rows[7], rows[8]}, corner)};
    wide3 offset = wide3_sub(corner, ray.origin);
    wide3 normal = cross_of(sides[0], sides[1]);
    wide3 turn = cross_of(offset, ray.direction);
    wide climb = dot_of(normal, ray.direction);
    wide rise = wide_abs(climb);
    wide fraction = times_sign(dot_of(normal, offset), climb);
    wide u = times_sign(dot_of(sides[1], turn), climb);
    wide v = times_sign(-dot_of(sides[0], turn), climb);

    wide size = sum_of_sizes(sides[0]) + sum_of_sizes(sides[1]) + 0x1p-40F; /* Against underflow. */
    wide span = wide3_size(offset) + size + ray.reach;
    wide ratio = 4 * ray.length * ray.rounding_share / size;
    wide between_ends = wide_min(fraction, ray.limit * rise - fraction) * ratio;
    return judge(wide_min(wide_min(u, v), rise - u - v), between_ends,
                 33 * 0x1p-24F * size * ray.length * span, ray.rounding_share);
}

void WIDE_NAME(sl_cross_corners)(const sl_triangle *triangles, const sl_leaf_visit *visits,
                                 size_t count, uint32_t layers, sl_verdicts *found) {
    candidate_list list;
    list_candidates(&list, visits, count, layers);
    for (size_t i = 0; i < list.count; i++) {
        __builtin_prefetch(triangles[list.triangles[i]].vertices[0]);
        __builtin_prefetch(&triangles[list.triangles[i]].vertices[2][2]);
    }
    memset(found, 0, count * sizeof *found);
    for (size_t first = 0; first < list.count; first += WIDE_LANES) {
        const float *corners[WIDE_LANES];
        const float *rays[WIDE_LANES];
#pragma GCC unroll 16
        for (size_t lane = 0; lane < WIDE_LANES; lane++) {
            corners[lane] = (const float *)&triangles[list.triangles[first + lane]];
            rays[lane] = (const float *)visits[list.places[first + lane] / SL_BVH_WIDTH].ray;
        }
        wide rows[9];
        wide_gather_nine(rows, corners);
        sl_verdicts some = corners_crossed(rows, gather_rays(rays));
        for (uint32_t left = some.possible & wide_first_lanes(list.count - first); left != 0;
             left &= left - 1) {
            int lane = __builtin_ctz(left);
            uint32_t place = list.places[first + (size_t)lane];
            found[place / SL_BVH_WIDTH].possible |= 1U << place % SL_BVH_WIDTH;
            found[place / SL_BVH_WIDTH].certain |= (some.certain >> lane & 1)
                                                   << place % SL_BVH_WIDTH;
        }
    }
}
