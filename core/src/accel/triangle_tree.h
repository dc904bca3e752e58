/* The bounding-volume tree for sight: 16 children a node and 16 triangles a leaf, stored as rows so
 * that one pass of the vector layer tests them all. */
#ifndef SL_ACCEL_TRIANGLE_TREE_H
#define SL_ACCEL_TRIANGLE_TREE_H

#include "math/box.h"
#include "pool.h"

enum {
    SL_BVH_WIDTH = 16,
    SL_BVH_MAX_DEPTH = 62,
};

/* A child is a node's index, or a leaf's with this bit. The root is node 0, and so no one's child.
 */
#define SL_BVH_LEAF 0x80000000U

/* The children most likely to block come first. */
typedef struct sl_bvh_node {
    float bounds[3][2][SL_BVH_WIDTH]; /* By axis: minimum, maximum. Inverted where unused. */
    uint32_t children[SL_BVH_WIDTH];
    uint32_t layers[SL_BVH_WIDTH];
} sl_bvh_node;

/* Each triangle is three affine functions of a point, taken from the anchor: three slopes and a
 * constant each. One too small or thin for floats has zeros, which rule nothing out. */
typedef struct sl_triangle_leaf {
    _Alignas(64) float anchor[3];
    float radius; /* No vertex is farther from the anchor on any axis. */
    /* Over the plane. The sizes of its slopes add up to 1 over those of the weights. */
    _Alignas(64) float height[4][SL_BVH_WIDTH];
    float weights[2][4][SL_BVH_WIDTH]; /* Barycentric, of the second and third vertices. */
    uint32_t layers[SL_BVH_WIDTH];
    uint32_t triangles[SL_BVH_WIDTH];
} sl_triangle_leaf;

typedef struct sl_triangle_tree {
    const sl_bvh_node *nodes; /* NULL if it holds nothing. */
    const sl_triangle_leaf *leaves;
    const sl_triangle *triangles;
    uint32_t layers; /* Of all its triangles together. */
    sl_axis up;
} sl_triangle_tree;

/* Keeps the pointer to the triangles. Those with no layers or no area are left out. Returns false
 * when memory ran out. */
bool sl_triangle_tree_build(sl_triangle_tree *tree, sl_pool *pool, sl_axis up,
                            const sl_triangle *triangles, const uint32_t *layers, size_t count);

#endif
