/* One thread's working memory, and the kernels of its vector path. */
#ifndef SL_BASE_SCRATCH_H
#define SL_BASE_SCRATCH_H

#include "base/columns.h"
#include "collide/grid_cast.h"
#include "collide/overlap.h"
#include "collide/tree_cast.h"
#include "queries/lists.h"
#include "queries/visibility/cluster_overlap.h"
#include "queries/visibility/traversal.h"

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
    sl_sparse_set shut;
    sl_sparse_set named_doors;
    SL_ARRAY(sl_facet) facets; /* Of moving objects, that the query has met. */

    sl_wave wave;

    sl_sparse_set surfaces;
    sl_floors floors;
    struct sl_walking *walking; /* Made by the first query that needs it. */

    sl_projection lens;
    sl_traversal walk;
    sl_pyramid pyramid;
    const sl_view *pyramid_view; /* Whose it is, in the last walk. */
    sl_sparse_set starts;
    sl_sparse_set clusters;
    sl_sparse_set objects;
    sl_sparse_set movers; /* Slots in the crowd. */
    sl_pieces pieces;

    sl_sparse_set shown; /* Tfrags that portals show. */
    SL_ARRAY(int32_t) tfrags;
    SL_ARRAY(uint8_t) modes;
    SL_ARRAY(uint8_t) lods;
};

#endif
