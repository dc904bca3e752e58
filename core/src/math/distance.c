#include "math/distance.h"

#include <stdbool.h>

static double squared(sl_vec3 v) {
    return sl_dot(v, v);
}

static double point_to_segment(sl_vec3 point, sl_vec3 from, sl_vec3 to) {
    sl_vec3 edge = sl_sub(to, from);
    sl_vec3 offset = sl_sub(point, from);
    double along = sl_min(sl_max(sl_dot(offset, edge), 0), squared(edge));
    return squared(along > 0 ? sl_sub(offset, sl_scale(edge, along / squared(edge))) : offset);
}

/* From the point of ab that is nearest to the line cd. Infinite if that is not between a and b. */
static double middle_to_segment(sl_vec3 a, sl_vec3 b, sl_vec3 c, sl_vec3 d) {
    sl_vec3 across = sl_cross(sl_sub(b, a), sl_sub(d, c));
    double along = sl_dot(sl_cross(sl_sub(c, a), sl_sub(d, c)), across);
    return along > 0 && along < squared(across)
               ? point_to_segment(sl_lerp(a, b, along / squared(across)), c, d)
               : INFINITY;
}

/* Twice as long as the area. */
static sl_vec3 normal_of(const sl_vec3 triangle[3]) {
    return sl_cross(sl_sub(triangle[1], triangle[0]), sl_sub(triangle[2], triangle[0]));
}

/* Whether the point's foot on the plane is in the triangle. */
static bool is_over(sl_vec3 point, const sl_vec3 triangle[3], sl_vec3 normal) {
    bool over = squared(normal) > 0;
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_vec3 edge = sl_sub(triangle[i], triangle[last]);
        over &= sl_dot(sl_cross(edge, sl_sub(point, triangle[last])), normal) >= 0;
    }
    return over;
}

double sl_point_triangle_distance_squared(sl_vec3 point, const sl_vec3 triangle[3]) {
    sl_vec3 normal = normal_of(triangle);
    if (is_over(point, triangle, normal)) {
        double height = sl_dot(normal, sl_sub(point, triangle[0]));
        return height * height / squared(normal);
    }
    double least = INFINITY;
    for (int i = 0, last = 2; i < 3; last = i++) {
        least = sl_min(least, point_to_segment(point, triangle[last], triangle[i]));
    }
    return least;
}

/* The segment's nearest point is an end, or where it crosses the plane, or where it is nearest to a
 * corner or an edge. */
double sl_segment_triangle_distance_squared(sl_vec3 from, sl_vec3 to, const sl_vec3 triangle[3]) {
    double least = sl_point_triangle_distance_squared(from, triangle);
    if (squared(sl_sub(to, from)) == 0) {
        return least;
    }
    sl_vec3 normal = normal_of(triangle);
    double start = sl_dot(normal, sl_sub(from, triangle[0]));
    double end = sl_dot(normal, sl_sub(to, triangle[0]));
    if ((start < 0) != (end < 0) &&
        is_over(sl_lerp(from, to, start / (start - end)), triangle, normal)) {
        return 0;
    }
    least = sl_min(least, sl_point_triangle_distance_squared(to, triangle));
    for (int i = 0, last = 2; i < 3; last = i++) {
        least = sl_min(least, point_to_segment(triangle[i], from, to));
        least = sl_min(least, middle_to_segment(from, to, triangle[last], triangle[i]));
    }
    return least;
}
