/* Results whose length is known only once they are found. */
#ifndef SL_QUERIES_LISTS_H
#define SL_QUERIES_LISTS_H

#include "base/sparse_set.h"
#include "world/context.h"

typedef struct sl_result_lists {
    SL_ARRAY(int32_t) objects;
    SL_ARRAY(int32_t) clusters;
    SL_ARRAY(uint64_t) movers;
} sl_result_lists;

/* Empties them, and makes sure that their items are not NULL. False when memory ran out. */
bool sl_result_lists_reset(sl_result_lists *lists);

/* Frees the items of an sl_result_lists. */
void sl_result_lists_free(void *memory);

/* The scratch's lists, reset. NULL when memory ran out. */
sl_result_lists *sl_result_lists_begin(sl_scratch *scratch);

/* These sort the set and append it. False when memory ran out or the call was stopped. */

bool sl_append_objects(const sl_context *context, sl_sparse_set *objects, sl_result_lists *lists);

/* Takes nodes of the portal graph. The outdoors is -1, and so comes first. */
bool sl_append_clusters(const sl_context *context, sl_sparse_set *nodes, sl_result_lists *lists);

/* Refuses lists that pass SL_MAX_LISTED in all. */
sl_status sl_result_lists_check(const sl_result_lists *lists, sl_error *error);

#endif
