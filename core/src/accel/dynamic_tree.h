/* A bounding-volume tree of boxes that come, move and go. Each leaf is one item, a small number of
 * the caller's choice. One filled with zeros is empty.
 *
 * A box is inserted where it adds the least surface area. That alone lets a tree decay, so each
 * subtree is rebuilt once it has had half as many changes as it had items. The tree is then good in
 * any order of insertion, at an amortized O(log^2 n) for a change. */
#ifndef SL_DYNAMIC_TREE_H
#define SL_DYNAMIC_TREE_H

#include "accel/bvh.h"
#include "accel/split.h"
#include "base/slots.h"

/* A place is a node's index times SL_BVH_WIDTH, plus a lane. */
typedef struct sl_dynamic_node {
    int32_t place;        /* In its parent. SL_NONE for the root. */
    int32_t changes_left; /* Until it is rebuilt. */
} sl_dynamic_node;

/* A node of a subtree that is being rebuilt. With no children, it holds its items itself. */
typedef struct sl_planned_node {
    uint32_t first_item;
    uint32_t item_count;
    uint32_t child_count;
} sl_planned_node;

typedef struct sl_dynamic_tree {
    SL_SLOTS(sl_bvh_node) nodes;
    SL_ARRAY(sl_dynamic_node) infos; /* By node. */
    SL_ARRAY(int32_t) places;        /* By item. SL_NONE where it is absent. */
    size_t count;
    sl_optional_index overdue;       /* The node to rebuild next. */
    SL_ARRAY(sl_fragment) fragments; /* These two are working memory for rebuilds. */
    SL_ARRAY(sl_planned_node) plan;
} sl_dynamic_tree;

/* For a traversal. */
static inline const sl_bvh_node *sl_dynamic_tree_root(const sl_dynamic_tree *tree) {
    return tree->count > 0 ? tree->nodes.all.items : NULL;
}

/* Fills an empty tree with items from 0, on every layer. Empty boxes are left out. These two return
 * false when memory ran out, and the items are then as they were. */
bool sl_dynamic_tree_build(sl_dynamic_tree *tree, const sl_box *boxes, size_t count);

/* Must come before each sl_dynamic_tree_put, which then cannot fail. */
bool sl_dynamic_tree_prepare(sl_dynamic_tree *tree, int32_t item);

/* Inserts the item, or moves it. */
void sl_dynamic_tree_put(sl_dynamic_tree *tree, int32_t item, sl_box box, uint32_t layers);

/* Accepts an item that is absent. */
void sl_dynamic_tree_remove(sl_dynamic_tree *tree, int32_t item);

/* Empty if the item is absent. */
sl_box sl_dynamic_tree_box(const sl_dynamic_tree *tree, int32_t item);

size_t sl_dynamic_tree_bytes(const sl_dynamic_tree *tree);
void sl_dynamic_tree_free(sl_dynamic_tree *tree);

#endif
