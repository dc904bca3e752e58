/* Axis-aligned boxes and triangles in single precision. */
#ifndef SL_MATH_BOX_H
#define SL_MATH_BOX_H

#include "math/wide.h"
#include "vec3.h"

#include <sightline/base.h>

#include <string.h>

typedef struct sl_triangle {
    float vertices[3][3]; /* Anticlockwise from the front. */
} sl_triangle;

static inline float sl_minf(float a, float b) {
    return a < b ? a : b;
}

static inline float sl_maxf(float a, float b) {
    return a > b ? a : b;
}

static inline float sl_point_size(const float point[3]) {
    return sl_maxf(fabsf(point[0]), sl_maxf(fabsf(point[1]), fabsf(point[2])));
}

/* False for NaN too. */
static inline bool sl_point_is_valid(const float point[3]) {
    return (fabsf(point[0]) <= SL_MAX_COORDINATE) & (fabsf(point[1]) <= SL_MAX_COORDINATE) &
           (fabsf(point[2]) <= SL_MAX_COORDINATE);
}

/* The allowance for rounding in every query: 4 float steps at a size that is not negative. */
static inline double sl_rounding_slack(float size) {
    uint32_t bits;
    size = sl_maxf(size, 0x1p-126F);
    memcpy(&bits, &size, sizeof bits);
    bits &= 0x7F800000U;
    memcpy(&size, &bits, sizeof bits);
    return size * 0x1p-21;
}

static inline sl_box sl_box_empty(void) {
    return (sl_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool sl_box_is_empty(const sl_box *box) {
    return box->min[0] > box->max[0];
}

static inline void sl_box_add_point(sl_box *box, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = sl_minf(box->min[axis], point[axis]);
        box->max[axis] = sl_maxf(box->max[axis], point[axis]);
    }
}

static inline void sl_box_add_vec3(sl_box *box, sl_vec3 point) {
    float rounded[3];
    sl_vec3_store(rounded, point);
    sl_box_add_point(box, rounded);
}

static inline void sl_box_add_box(sl_box *box, const sl_box *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = sl_minf(box->min[axis], other->min[axis]);
        box->max[axis] = sl_maxf(box->max[axis], other->max[axis]);
    }
}

static inline sl_box sl_box_around(sl_vec3 point) {
    sl_box box = sl_box_empty();
    sl_box_add_vec3(&box, point);
    return box;
}

static inline sl_box sl_box_padded(sl_box box, double padding) {
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = (float)(box.min[axis] - padding);
        box.max[axis] = (float)(box.max[axis] + padding);
    }
    return box;
}

static inline bool sl_boxes_touch(const sl_box *a, const sl_box *b) {
    return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
           b->min[1] <= a->max[1] && a->min[2] <= b->max[2] && b->min[2] <= a->max[2];
}

/* The boxes must touch. */
static inline sl_box sl_box_intersection(sl_box box, const sl_box *other) {
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = sl_maxf(box.min[axis], other->min[axis]);
        box.max[axis] = sl_minf(box.max[axis], other->max[axis]);
    }
    return box;
}

static inline bool sl_box_contains(const sl_box *outer, const sl_box *inner) {
    return outer->min[0] <= inner->min[0] && outer->min[1] <= inner->min[1] &&
           outer->min[2] <= inner->min[2] && outer->max[0] >= inner->max[0] &&
           outer->max[1] >= inner->max[1] && outer->max[2] >= inner->max[2];
}

static inline sl_vec3 sl_box_center(const sl_box *box) {
    return sl_scale(sl_add(sl_vec3_load(box->min), sl_vec3_load(box->max)), 0.5);
}

static inline sl_vec3 sl_box_half_size(const sl_box *box) {
    return sl_scale(sl_sub(sl_vec3_load(box->max), sl_vec3_load(box->min)), 0.5);
}

/* Bits 0, 1 and 2 choose the maximum in x, y and z. */
static inline sl_vec3 sl_box_corner(const sl_box *box, int corner) {
    return (sl_vec3){(corner & 1 ? box->max : box->min)[0], (corner & 2 ? box->max : box->min)[1],
                     (corner & 4 ? box->max : box->min)[2]};
}

/* The four corners of each of six faces run anticlockwise from outside. */
static inline int sl_box_face_corner(int face, int place) {
    static const int corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    return corners[face][place];
}

static inline float sl_box_size(const sl_box *box) {
    return sl_maxf(sl_point_size(box->min), sl_point_size(box->max));
}

static inline double sl_box_distance_squared(const sl_box *box, sl_vec3 point) {
    sl_vec3 gap = {sl_max(0, sl_max(box->min[0] - point.x, point.x - box->max[0])),
                   sl_max(0, sl_max(box->min[1] - point.y, point.y - box->max[1])),
                   sl_max(0, sl_max(box->min[2] - point.z, point.z - box->max[2]))};
    return sl_dot(gap, gap);
}

static inline sl_box sl_triangle_box(const sl_triangle *triangle) {
    sl_box box = sl_box_empty();
    for (int i = 0; i < 3; i++) {
        sl_box_add_point(&box, triangle->vertices[i]);
    }
    return box;
}

/* Whether the triangle's own box does. */
static inline bool sl_triangle_touches_box(const sl_triangle *triangle, const sl_box *box) {
    /* The fourth lanes hold a neighbouring number, and are ignored. */
    float4 a, b, c, min, max;
    memcpy(&a, (const float *)triangle, sizeof a);
    memcpy(&b, (const float *)triangle + 3, sizeof b);
    memcpy(&c, (const float *)triangle + 5, sizeof c);
    memcpy(&min, (const float *)box, sizeof min);
    memcpy(&max, (const float *)box + 2, sizeof max);
    c = __builtin_shufflevector(c, c, 1, 2, 3, 3);
    max = __builtin_shufflevector(max, max, 1, 2, 3, 3);
    int4 apart = ((a < min) & (b < min) & (c < min)) | ((a > max) & (b > max) & (c > max));
    return (apart[0] | apart[1] | apart[2]) == 0;
}

static inline void sl_triangle_load(sl_vec3 vertices[3], const sl_triangle *triangle) {
    for (int i = 0; i < 3; i++) {
        vertices[i] = sl_vec3_load(triangle->vertices[i]);
    }
}

#endif
