/* Turning triangles into the rows that the kernels test. */
#ifndef SL_ACCEL_LEAF_H
#define SL_ACCEL_LEAF_H

#include "accel/split.h"
#include "accel/triangle_tree.h"

/* The run has at most SL_BVH_WIDTH triangles, each with some area. */
void sl_leaf_fill(sl_triangle_leaf *leaf, sl_run run, const sl_triangle *triangles,
                  const uint32_t *layers);

#endif
