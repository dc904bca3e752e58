/* The exact rule for the height of a triangle at a point. Every vector path ends in it. */
#ifndef SL_MATH_PLAN_H
#define SL_MATH_PLAN_H

#include "accel/grid.h"
#include "math/exact.h"

/* Rounds doubles to 40 bits. A height halfway between two floats then rounds alike for both
 * triangles of a seam, so that they tie. */
#define SL_SETTLED(height) (8193 * (height) - (8193 * (height) - (height)))

typedef struct sl_floor {
    float height;
    int32_t triangle;
} sl_floor;

/* Twice its area from above; positive when it faces up. */
static inline double sl_triangle_upness(const sl_triangle *triangle, sl_axis up) {
    sl_plan_axes axes = sl_plan_axes_for(up);
    const float(*v)[3] = triangle->vertices;
    return sl_area(v[0][axes.across], v[0][axes.along], v[1][axes.across], v[1][axes.along],
                   v[2][axes.across], v[2][axes.along]);
}

static inline void sl_triangle_face_up(sl_triangle *triangle, sl_axis up) {
    if (sl_triangle_upness(triangle, up) < 0) {
        sl_triangle given = *triangle;
        memcpy(triangle->vertices[1], given.vertices[2], sizeof given.vertices[2]);
        memcpy(triangle->vertices[2], given.vertices[1], sizeof given.vertices[1]);
    }
}

/* The triangle must face up. NaN if the point is outside it; edges and corners are inside. */
static inline float sl_floor_height(const sl_triangle *triangle, sl_plan_axes axes,
                                    const float point[3]) {
    const float *a = triangle->vertices[0];
    const float *b = triangle->vertices[1];
    const float *c = triangle->vertices[2];
    int x = axes.across;
    int y = axes.along;
    double weight_a = sl_area(point[x], point[y], b[x], b[y], c[x], c[y]);
    double weight_b = sl_area(point[x], point[y], c[x], c[y], a[x], a[y]);
    double weight_c = sl_area(point[x], point[y], a[x], a[y], b[x], b[y]);
    if (sl_min(weight_a, sl_min(weight_b, weight_c)) < 0) {
        return NAN;
    }
    /* The weights are not negative, so the mean stays within the corners' heights, and a level
     * floor's rounds to its own. */
    double sum = weight_a * a[axes.up] + weight_b * b[axes.up] + weight_c * c[axes.up];
    double height = sum / (weight_a + weight_b + weight_c);
    return (float)SL_SETTLED(height) + 0.0F;
}

#endif
