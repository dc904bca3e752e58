/* Results whose length is known only once they are found, and the checks that queries share. */
#ifndef SL_QUERIES_LISTS_H
#define SL_QUERIES_LISTS_H

#include "base/sparse_set.h"
#include "world/world.h"

typedef SL_ARRAY(int32_t) sl_indices;
typedef SL_ARRAY(uint64_t) sl_ids;

typedef struct sl_result_lists {
    sl_indices objects;
    sl_indices clusters;
    sl_ids movers;
} sl_result_lists;

/* Sorts nodes of the portal graph, and appends them as clusters, where the outdoors is -1 and so
 * comes first. False when memory ran out. */
bool sl_append_clusters(const sl_world *world, sl_sparse_set *nodes, sl_indices *clusters);

/* Gives SL_LIMIT and SL_NO_MEMORY their messages. */
sl_status sl_explain_list_failure(sl_status status, sl_error *error);

sl_status sl_check_points(const float *points, size_t count, sl_error *error);

/* In place, since qsort may allocate. */
void sl_sort_ids(uint64_t *ids, size_t count);

/* The ids must be sorted. */
bool sl_ids_hold(const uint64_t *ids, size_t count, uint64_t id);

#endif
