/* The binary tree that a wide one is cut from, with the cheapest ways to cut it. */
#ifndef SL_ACCEL_BINARY_TREE_H
#define SL_ACCEL_BINARY_TREE_H

#include "accel/bvh.h"
#include "accel/split.h"
#include "base/parallel.h"
#include "pool.h"

typedef struct sl_binary_node {
    sl_run run;
    struct sl_binary_node
        *halves; /* Two, or NULL. A node that is small enough for a leaf may have them too. */
    /* When it may fill i + 1 of a node's lanes, how many go to its first half. With 0, it takes
     * one lane, as a node or a leaf. */
    uint8_t first_shares[SL_BVH_WIDTH];
    uint8_t own_share; /* Of the lanes in its own node. */
} sl_binary_node;

/* Divides the root's run, which must not be empty, and reorders it. The other nodes go in the pool.
 * Returns false when memory ran out. */
bool sl_binary_tree_build(sl_binary_node *root, sl_pool *pool, sl_team *team,
                          sl_split_manner manner, sl_line_sample sample);

/* Lists the children of the node that the subtree becomes, and returns how many there are. */
size_t sl_binary_tree_children(const sl_binary_node *node,
                               const sl_binary_node *children[SL_BVH_WIDTH]);

#endif
