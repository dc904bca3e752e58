/* Finds the boxes that touch a box, with no stack and no allocation. */
#ifndef SL_ACCEL_BOX_TREE_H
#define SL_ACCEL_BOX_TREE_H

#include "math/box.h"
#include "pool.h"

/* Nodes lie in depth-first order, so a subtree is skipped by jumping past it. */
typedef struct sl_box_node {
    sl_box box;
    uint32_t end;
    int32_t item; /* SL_NONE in an inner node. */
} sl_box_node;

typedef struct sl_box_tree {
    sl_box_node *nodes;
    uint32_t node_count;
} sl_box_tree;

/* Empty boxes are left out. Returns false when memory ran out. */
bool sl_box_tree_build(sl_box_tree *tree, sl_pool *pool, const sl_box *boxes, size_t count);

/* The same, for an empty tree that has room for twice as many nodes as boxes. */
bool sl_box_tree_fill(sl_box_tree *tree, const sl_box *boxes, size_t count);

/* Start with a cursor of 0. Returns the next item whose box touches, or SL_NONE. */
static inline int32_t sl_box_tree_next(const sl_box_tree *tree, const sl_box *box,
                                       uint32_t *cursor) {
    while (*cursor < tree->node_count) {
        const sl_box_node *node = &tree->nodes[*cursor];
        bool touches = sl_boxes_touch(&node->box, box);
        *cursor = touches ? *cursor + 1 : node->end;
        if (touches && node->item != SL_NONE) {
            return node->item;
        }
    }
    return SL_NONE;
}

#endif
