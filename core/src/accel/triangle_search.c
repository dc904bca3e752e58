#include "accel/triangle_search.h"

enum {
    /* Up to this many children are cheaper to open than to test again. */
    FEW_CHILDREN = 3
};

/* Drops the children that the axis separates from the triangle. */
static uint32_t keep_overlapping(const sl_bvh_node *node, const sl_vec3 vertices[3], sl_vec3 axis,
                                 uint32_t children) {
    double low = INFINITY;
    double high = -INFINITY;
    double size = 0;
    for (int i = 0; i < 3; i++) {
        low = sl_min(low, sl_dot(axis, vertices[i]));
        high = sl_max(high, sl_dot(axis, vertices[i]));
        size = sl_max(size, sl_dot(sl_abs(axis), sl_abs(vertices[i])));
    }
    for (uint32_t rest = children; rest; rest &= rest - 1) {
        size_t lane = (size_t)__builtin_ctz(rest);
        sl_box box = sl_bvh_child_box(node, lane);
        double middle = sl_dot(axis, sl_box_center(&box));
        double radius = sl_dot(sl_abs(axis), sl_box_half_size(&box));
        double reach = radius + 0x1p-40 * (radius + size); /* Far more than the rounding. */
        children &= middle - reach > high || middle + reach < low ? ~(1U << lane) : ~0U;
    }
    return children;
}

/* Separating axes: the box's, the triangle's normal, and the cross products of their edges. */
uint32_t sl_bvh_test_triangle(const sl_bvh_node *node, const void *shape) {
    static const sl_vec3 box_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const sl_triangle_shape *triangle = shape;
    const sl_vec3 *vertices = triangle->vertices;
    uint32_t children = sl_bvh_test_box(node, &triangle->box);
    for (int i = 0; i < 10 && __builtin_popcount(children) > FEW_CHILDREN; i++) {
        sl_vec3 edge = sl_sub(vertices[(i + 1) % 3], vertices[i % 3]);
        sl_vec3 other = i < 9 ? box_axes[i / 3] : sl_sub(vertices[2], vertices[0]);
        children = keep_overlapping(node, vertices, sl_cross(edge, other), children);
    }
    return children;
}
