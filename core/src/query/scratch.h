/* One thread's working memory, and the kernels of its vector path. */
#ifndef SL_SCRATCH_H
#define SL_SCRATCH_H

#include "ground/kernel.h"
#include "live/probe.h"
#include "portals/overlap.h"
#include "portals/walk.h"
#include "query/columns.h"
#include "query/lists.h"
#include "sight/kernel.h"

typedef struct sl_kernels {
    sl_vector_path path;
    sl_block_kernel *block;
    sl_hit_kernel *hit;
    sl_ground_kernel *ground;
    sl_floors_kernel *floors;
} sl_kernels;

/* A kernel's name, less its path, gives the one for the scratch's path. */
#ifdef __x86_64__
#define SL_KERNEL(scratch, name)                                                                   \
    ((scratch)->kernels->path == SL_VECTOR_AVX512 ? name##_avx512                                  \
     : (scratch)->kernels->path == SL_VECTOR_AVX2 ? name##_avx2                                    \
                                                  : name##_portable)
#else
#define SL_KERNEL(scratch, name) name##_portable
#endif

struct sl_scratch {
    const sl_kernels *kernels;
    sl_columns columns;
    sl_result_lists lists;
    sl_marks shut;
    sl_marks named_doors;
    SL_ARRAY(sl_facet) facets; /* Of moving objects, that the query has met. */

    sl_wave wave;

    sl_marks surfaces;
    sl_floors floors;
    struct sl_walking *walking; /* Made by the first query that needs it. */

    sl_lens lens;
    sl_walk walk;
    sl_pyramid pyramid;
    const sl_view *pyramid_view; /* Whose it is, in the last walk. */
    sl_marks starts;
    sl_marks clusters;
    sl_marks objects;
    sl_marks movers; /* Slots in the crowd. */
    sl_pieces pieces;

    sl_marks shown; /* Tfrags that portals show. */
    SL_ARRAY(int32_t) tfrags;
    SL_ARRAY(uint8_t) modes;
    SL_ARRAY(uint8_t) lods;
};

#endif
