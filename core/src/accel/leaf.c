#include "accel/leaf.h"

#include "math/exact.h"

/* Within these, nothing in the kernels overflows, and their margins cover what underflows. */
static const double least_radius = 0x1p-20;
static const double greatest_slope = 0x1p60;
static const float unused_height = 0x1p80F;

static double sum_of_sizes(sl_vec3 v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static void store_function(float rows[4][SL_BVH_WIDTH], size_t lane, sl_vec3 slopes,
                           sl_vec3 zero_at) {
    rows[0][lane] = (float)slopes.x;
    rows[1][lane] = (float)slopes.y;
    rows[2][lane] = (float)slopes.z;
    rows[3][lane] = (float)-sl_dot(slopes, zero_at);
}

static void store_triangle(sl_leaf_planes *planes, size_t lane, const sl_triangle *triangle) {
    sl_vec3 corner = sl_vec3_load(triangle->vertices[0]);
    sl_vec3 normal = sl_triangle_normal(triangle);
    sl_vec3 dual = sl_scale(normal, 1 / sl_dot(normal, normal));
    sl_vec3 second = sl_cross(sl_sub(sl_vec3_load(triangle->vertices[2]), corner), dual);
    sl_vec3 third = sl_cross(dual, sl_sub(sl_vec3_load(triangle->vertices[1]), corner));
    double slope = sum_of_sizes(second) + sum_of_sizes(third);
    if (slope <= greatest_slope) {
        corner = sl_sub(corner, sl_vec3_load(planes->anchor));
        store_function(planes->height, lane, sl_scale(normal, 1 / (slope * sum_of_sizes(normal))),
                       corner);
        store_function(planes->weights[0], lane, second, corner);
        store_function(planes->weights[1], lane, third, corner);
    }
}

static void store_bounds(sl_triangle_leaf *leaf, size_t lane, sl_box box) {
    sl_quantized_box steps = sl_leaf_quantize(leaf, &box);
    for (int axis = 0; axis < 3; axis++) {
        leaf->bounds[axis][0][lane] = (int8_t)steps.min[axis];
        leaf->bounds[axis][1][lane] = (int8_t)steps.max[axis];
    }
}

static void fill_planes(sl_leaf_planes *planes, const sl_triangle_leaf *leaf, size_t count,
                        const sl_triangle *triangles) {
    memcpy(planes->anchor, leaf->anchor, sizeof leaf->anchor);
    planes->radius = leaf->radius;
    planes->inverse_radius = 1 / leaf->radius;
    for (size_t lane = 0; lane < count; lane++) {
        store_triangle(planes, lane, &triangles[leaf->triangles[lane]]);
    }
    for (size_t lane = count; lane < SL_BVH_WIDTH; lane++) {
        planes->height[3][lane] = unused_height;
    }
}

void sl_leaf_fill(sl_triangle_leaf *leaf, sl_leaf_planes *planes, sl_run run,
                  const sl_triangle *triangles, const uint32_t *layers) {
    double radius = least_radius;
    for (int axis = 0; axis < 3; axis++) {
        leaf->anchor[axis] = (run.bounds.min[axis] + run.bounds.max[axis]) / 2;
        radius = sl_max(radius, sl_max((double)run.bounds.max[axis] - leaf->anchor[axis],
                                       (double)leaf->anchor[axis] - run.bounds.min[axis]));
    }
    leaf->radius = (float)(radius * (1 + 0x1p-22));
    for (size_t lane = 0; lane < run.count; lane++) {
        uint32_t index = run.fragments[lane].item;
        store_bounds(leaf, lane, sl_fragment_box(&run.fragments[lane]));
        leaf->layers[lane] = layers ? layers[index] : UINT32_MAX;
        leaf->triangles[lane] = index;
    }
    for (size_t lane = run.count; lane < SL_BVH_WIDTH; lane++) {
        leaf->bounds[0][0][lane] = INT8_MAX;
        leaf->triangles[lane] = leaf->triangles[0];
    }
    if (planes) {
        fill_planes(planes, leaf, run.count, triangles);
    }
}
