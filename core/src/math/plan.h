/* The view from above, and the exact rule for a triangle's height at a point. Every vector path
 * ends in that rule. */
#ifndef SL_MATH_PLAN_H
#define SL_MATH_PLAN_H

#include "math/exact.h"

/* Rounds doubles to 40 bits. A height halfway between two floats then rounds alike for both
 * triangles of a seam, so that they tie. */
#define SL_SETTLED(height) (8193 * (height) - (8193 * (height) - (height)))

/* Which coordinates are the plan's two, right-handed with the third, which is up. */
typedef struct sl_plan_axes {
    int across, along, up;
} sl_plan_axes;

static inline sl_plan_axes sl_plan_axes_for(sl_axis up) {
    return up == SL_AXIS_Y ? (sl_plan_axes){2, 0, 1} : (sl_plan_axes){0, 1, 2};
}

/* In a point in plan, z is up whatever the world's axes, and x and y are right-handed with it. */
static inline sl_vec3 sl_to_plan(sl_plan_axes axes, const float point[3]) {
    return (sl_vec3){point[axes.across], point[axes.along], point[axes.up]};
}

static inline void sl_triangle_to_plan(sl_vec3 corners[3], sl_plan_axes axes,
                                       const sl_triangle *triangle) {
    for (int i = 0; i < 3; i++) {
        corners[i] = sl_to_plan(axes, triangle->vertices[i]);
    }
}

static inline void sl_from_plan(float point[3], sl_plan_axes axes, sl_vec3 plan) {
    float rounded[3];
    sl_vec3_store(rounded, plan);
    point[axes.across] = rounded[0];
    point[axes.along] = rounded[1];
    point[axes.up] = rounded[2];
}

static inline sl_vec3 sl_vec3_to_plan(sl_plan_axes axes, sl_vec3 v) {
    return axes.up == 1 ? (sl_vec3){v.z, v.x, v.y} : v;
}

static inline sl_vec3 sl_vec3_from_plan(sl_plan_axes axes, sl_vec3 v) {
    return axes.up == 1 ? (sl_vec3){v.y, v.z, v.x} : v;
}

static inline double sl_plan_dot(sl_vec3 a, sl_vec3 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double sl_plan_length(sl_vec3 v) {
    return sqrt(sl_plan_dot(v, v));
}

/* A level unit vector, or zero. */
static inline sl_vec3 sl_plan_direction(sl_vec3 v) {
    return sl_normalize((sl_vec3){v.x, v.y, 0});
}

/* The point of a polygon's edges that is nearest as seen from above. */
static inline sl_vec3 sl_nearest_on_outline(const sl_vec3 *corners, int count, sl_vec3 point) {
    sl_vec3 best = corners[0];
    double least = INFINITY;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        sl_vec3 edge = sl_sub(corners[i], corners[last]);
        double squared = sl_plan_dot(edge, edge);
        double along = sl_min(sl_max(sl_plan_dot(sl_sub(point, corners[last]), edge), 0), squared);
        sl_vec3 near = sl_add(corners[last], sl_scale(edge, squared > 0 ? along / squared : 0));
        sl_vec3 gap = sl_sub(near, point);
        if (sl_plan_dot(gap, gap) < least) {
            least = sl_plan_dot(gap, gap);
            best = near;
        }
    }
    return best;
}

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
