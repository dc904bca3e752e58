/* The leaf of a triangle tree. */
#ifndef SL_ACCEL_LEAF_H
#define SL_ACCEL_LEAF_H

#include "accel/bvh.h"
#include "accel/split.h"
#include "math/wide_words.h"

typedef struct sl_triangle_leaf {
    _Alignas(64) float anchor[3];
    float radius; /* No vertex is farther from the anchor on any axis. */
    /* For boxes, each triangle's bounds through sl_leaf_quantize. By axis: minimum, maximum. */
    int8_t bounds[3][2][SL_BVH_WIDTH];
    _Alignas(64) uint32_t layers[SL_BVH_WIDTH]; /* 0 where unused. */
    uint32_t triangles[SL_BVH_WIDTH];           /* Unused lanes repeat the first. */
} sl_triangle_leaf;

/* A leaf's triangles, prepared for rays. Each is three affine functions of a point, which is taken
 * from the leaf's anchor. Each function is three slopes and a constant. A triangle that is too
 * small or thin for floats has zeros, which rule nothing out. */
typedef struct sl_leaf_planes {
    _Alignas(
        64) float anchor[3]; /* These two repeat the leaf's, which a ray then need not fetch. */
    float radius;
    float inverse_radius;
    /* Over the plane. With |f| for the sum of a function's absolute slopes,
     * |height| = 1 / (|weights[0]| + |weights[1]|). */
    _Alignas(64) float height[4][SL_BVH_WIDTH];
    float weights[2][4][SL_BVH_WIDTH]; /* Barycentric, of the second and third vertices. */
} sl_leaf_planes;

/* The run has from 1 to SL_BVH_WIDTH triangles, each within its fragment's box. `layers` is as for
 * the tree. Both parts must start as zeros, and `planes` may be NULL. */
void sl_leaf_fill(sl_triangle_leaf *leaf, sl_leaf_planes *planes, sl_run run,
                  const sl_triangle *triangles, const uint32_t *layers);

typedef struct sl_quantized_box {
    int4 min, max; /* The first three lanes, which each fit in a byte. */
} sl_quantized_box;

/* No step decreases as a coordinate grows, so boxes that touch still do once they are quantized. */
static inline sl_quantized_box sl_leaf_quantize(const sl_triangle_leaf *leaf, const sl_box *box) {
    float scale = 126 / leaf->radius;
    float4 anchor;
    memcpy(&anchor, leaf, sizeof anchor);
    float4 min, max;
    memcpy(&min, (const float *)box, sizeof min);
    memcpy(&max, (const float *)box + 2, sizeof max);
    max = __builtin_shufflevector(max, max, 1, 2, 3, 3);
    return (sl_quantized_box){
        __builtin_convertvector(float4_clamp((min - anchor) * scale, 126), int4),
        __builtin_convertvector(float4_clamp((max - anchor) * scale, 126), int4)};
}

/* A bit for each triangle whose bounds may touch the box. */
static inline uint32_t sl_leaf_touched(const sl_triangle_leaf *leaf, const sl_box *box) {
    sl_quantized_box steps = sl_leaf_quantize(leaf, box);
    wide_bytes apart = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        apart |= (wide_load_bytes(leaf->bounds[axis][0]) > wide_repeat_byte(steps.max, axis)) |
                 (wide_load_bytes(leaf->bounds[axis][1]) < wide_repeat_byte(steps.min, axis));
    }
    return wide_byte_bits(~apart);
}

/* Boxes that hold the triangles, measured from the anchor and laid out as a node's. */
static inline void sl_leaf_bounds(const sl_triangle_leaf *leaf, float bounds[3][2][SL_BVH_WIDTH]) {
    /* Quantizing moves a coordinate by less than a step, and rounding by a little more. */
    float step = leaf->radius / 126;
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            wide low = (wide_load_signed_bytes(leaf->bounds[axis][0] + lane) - 1.01F) * step;
            wide high = (wide_load_signed_bytes(leaf->bounds[axis][1] + lane) + 1.01F) * step;
            memcpy(bounds[axis][0] + lane, &low, sizeof low);
            memcpy(bounds[axis][1] + lane, &high, sizeof high);
        }
    }
}

#endif
