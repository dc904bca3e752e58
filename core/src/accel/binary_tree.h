/* The binary tree that a wide one is cut from, with the cheapest ways to cut it. */
#ifndef SL_ACCEL_BINARY_TREE_H
#define SL_ACCEL_BINARY_TREE_H

#include "accel/split.h"
#include "accel/triangle_tree.h"
#include "array.h"

typedef struct sl_branch {
    sl_run run;
    uint32_t halves[2]; /* Both 0 in a leaf. */
    /* When it may fill i + 1 of a node's places, how many go to its first half. With 0, it takes
     * one place, as a node or a leaf. */
    uint8_t first_shares[SL_BVH_WIDTH];
    uint8_t own_share; /* Of the places in its own node. */
} sl_branch;

/* The root comes first. */
typedef SL_ARRAY(sl_branch) sl_branches;

/* Reorders the run, which must not be empty. Returns false when memory ran out. */
bool sl_branches_build(sl_branches *branches, sl_run run, sl_split_manner manner);

/* Lists the children of the node that the branch becomes, and returns how many there are. */
size_t sl_branches_children(const sl_branches *branches, const sl_branch *branch,
                            const sl_branch *children[SL_BVH_WIDTH]);

#endif
