/* A static bounding-volume tree of triangles. A leaf holds 16, as rows for the vector layer. */
#ifndef SL_ACCEL_TRIANGLE_TREE_H
#define SL_ACCEL_TRIANGLE_TREE_H

#include "accel/leaf.h"
#include "base/parallel.h"
#include "pool.h"

/* In each node, the children that are most likely to stop a ray come first. */
typedef struct sl_triangle_tree {
    const sl_bvh_node *nodes; /* NULL if it holds nothing. */
    const sl_triangle_leaf *leaves;
    uint32_t layers; /* Of all its triangles together. */
} sl_triangle_tree;

/* Triangles with no layers are left out. With NULL for `layers`, each has them all. Returns false
 * when memory ran out. */
bool sl_triangle_tree_build(sl_triangle_tree *tree, sl_pool *pool, sl_team *team, sl_axis up,
                            const sl_triangle *triangles, const uint32_t *layers, size_t count);

#endif
