/* Turning triangles into the rows that the kernels test. */
#ifndef SL_LEAF_H
#define SL_LEAF_H

#include "sight/split.h"
#include "sight/tree.h"

/* The run has at most SL_TREE_WIDTH triangles, each with some area. */
void sl_leaf_fill(sl_tree_leaf *leaf, sl_run run, const sl_triangle *triangles,
                  const uint32_t *layers);

#endif
