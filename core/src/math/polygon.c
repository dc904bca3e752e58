#include "math/polygon.h"

#include <stdbool.h>

sl_side sl_polygon_side(const sl_vec3 *vertices, size_t count, sl_plane plane, double epsilon) {
    bool front = false;
    bool back = false;
    for (size_t i = 0; i < count; i++) {
        double distance = sl_plane_distance(plane, vertices[i]);
        front |= distance > epsilon;
        back |= distance < -epsilon;
    }
    return (sl_side)((front ? SL_SIDE_FRONT : 0) | (back ? SL_SIDE_BACK : 0));
}

size_t sl_polygon_clip(sl_vec3 *clipped, const sl_vec3 *vertices, size_t count, sl_plane plane,
                       double epsilon) {
    if (count == 0) {
        return 0;
    }
    size_t kept = 0;
    sl_vec3 previous = vertices[count - 1];
    double previous_distance = sl_plane_distance(plane, previous);
    for (size_t i = 0; i < count; i++) {
        double distance = sl_plane_distance(plane, vertices[i]);
        bool crosses = sl_min(distance, previous_distance) < -epsilon &&
                       sl_max(distance, previous_distance) > epsilon;
        if (crosses && kept <= count) {
            double fraction = previous_distance / (previous_distance - distance);
            clipped[kept++] = sl_lerp(previous, vertices[i], fraction);
        }
        if (distance <= epsilon && kept <= count) {
            clipped[kept++] = vertices[i];
        }
        previous = vertices[i];
        previous_distance = distance;
    }
    return kept;
}

void sl_polygon_square(sl_vec3 square[4], sl_plane plane, sl_vec3 center, double half_side) {
    sl_vec3 middle = sl_sub(center, sl_scale(plane.normal, sl_plane_distance(plane, center)));
    sl_vec3 across = sl_scale(sl_perpendicular(plane.normal), half_side);
    sl_vec3 along = sl_cross(plane.normal, across);
    square[0] = sl_sub(sl_sub(middle, across), along);
    square[1] = sl_sub(sl_add(middle, across), along);
    square[2] = sl_add(sl_add(middle, across), along);
    square[3] = sl_add(sl_sub(middle, across), along);
}

sl_vec3 sl_polygon_area_vector(const sl_vec3 *vertices, size_t count) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++) {
        sum = sl_add(
            sum, sl_cross(sl_sub(vertices[i - 1], vertices[0]), sl_sub(vertices[i], vertices[0])));
    }
    return sl_scale(sum, 0.5);
}
