/* One thread's working memory, and the kernels of its vector path. */
#ifndef SL_SCRATCH_H
#define SL_SCRATCH_H

#include "ground/kernel.h"
#include "portals/walk.h"
#include "query/columns.h"
#include "sight/kernel.h"

typedef struct sl_kernels {
    sl_vector_path path;
    sl_block_kernel *block;
    sl_hit_kernel *hit;
    sl_ground_kernel *ground;
} sl_kernels;

struct sl_scratch {
    const sl_kernels *kernels;
    sl_columns columns;
    sl_marks shut;

    sl_wave wave;

    sl_marks surfaces;
    sl_floors floors;

    sl_lens lens;
    sl_walk walk;
    sl_pyramid pyramid;
    sl_marks starts;
    sl_marks clusters;
    sl_marks objects;
    SL_ARRAY(int32_t) indices;
};

#endif
