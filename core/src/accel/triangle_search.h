/* The leaves of a tree whose boxes a triangle touches. A long diagonal one touches far fewer than
 * its own box does. */
#ifndef SL_ACCEL_TRIANGLE_SEARCH_H
#define SL_ACCEL_TRIANGLE_SEARCH_H

#include "accel/bvh.h"

typedef struct sl_triangle_shape {
    sl_box box;
    sl_vec3 vertices[3];
} sl_triangle_shape;

/* An sl_bvh_test for an sl_triangle_shape. It may pass a child that the triangle misses. */
uint32_t sl_bvh_test_triangle(const sl_bvh_node *node, const void *shape);

#endif
