/* A balanced tree of boxes that come, move and go. One filled with zeros is empty. */
#ifndef SL_ACCEL_DYNAMIC_TREE_H
#define SL_ACCEL_DYNAMIC_TREE_H

#include "base/slots.h"
#include "math/box.h"

enum {
    /* Siblings differ in height by at most one, so 2^31 leaves stay below this. */
    SL_MOVING_TREE_MAX_HEIGHT = 64
};

typedef struct sl_moving_node {
    sl_box box;
    int32_t children[2]; /* In a leaf, the first is the item. */
    int32_t parent;
    int32_t height; /* 0 in a leaf. */
} sl_moving_node;

typedef struct sl_dynamic_tree {
    SL_SLOTS(sl_moving_node) nodes;
    int32_t root;
    size_t leaf_count;
} sl_dynamic_tree;

/* Needs two reserved nodes. Returns the leaf. */
int32_t sl_dynamic_tree_insert(sl_dynamic_tree *tree, const sl_box *box, int32_t item);

void sl_dynamic_tree_remove(sl_dynamic_tree *tree, int32_t leaf);

#endif
