/* A static bounding-volume tree of triangles. A leaf holds 16, as rows for the vector layer. */
#ifndef SL_ACCEL_TRIANGLE_TREE_H
#define SL_ACCEL_TRIANGLE_TREE_H

#include "accel/leaf.h"
#include "base/parallel.h"
#include "pool.h"

enum {
    /* Past this, a tree that is a few percent slower is worth a load that is much quicker, and half
     * the memory. */
    SL_MANY_TRIANGLES = 1 << 18
};

/* In each node, the children that are likely to stop a ray soonest come first. */
typedef struct sl_triangle_tree {
    const sl_bvh_node *nodes; /* NULL if it holds nothing. */
    const sl_triangle_leaf *leaves;
    /* For each leaf. NULL in a large tree, where fetching planes from memory would take longer than
     * working from the triangles themselves. */
    const sl_leaf_planes *planes;
    const sl_triangle *triangles;
    uint32_t layers; /* Of all its triangles together. */
} sl_triangle_tree;

/* Triangles with no layers are left out. With NULL for `layers`, each has them all. The triangles
 * must outlast the tree. Returns false when memory ran out. */
bool sl_triangle_tree_build(sl_triangle_tree *tree, sl_pool *pool, sl_team *team, sl_axis up,
                            const sl_triangle *triangles, const uint32_t *layers, size_t count);

typedef struct sl_tree_source {
    sl_axis up;
    const sl_triangle *triangles;
    const uint32_t *layers;
    size_t count;
    sl_line_sample sample; /* May have no lines. */
    bool is_draft;         /* It is for a few lines, so is built quickly. */
} sl_tree_source;

/* The same, with more to go by. */
bool sl_triangle_tree_fit(sl_triangle_tree *tree, sl_pool *pool, sl_team *team,
                          const sl_tree_source *source);

#endif
