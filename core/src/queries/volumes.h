/* What queries report of volumes. */
#ifndef SL_QUERIES_VOLUMES_H
#define SL_QUERIES_VOLUMES_H

#include "collide/volumes.h"

/* A list of volumes for each item of a query, in the making. */
typedef struct sl_volume_lists {
    sl_sparse_set touched; /* By the current item. Add to it with sl_find_volumes. */
    uint32_t *firsts;
    SL_ARRAY(int32_t) volumes;
} sl_volume_lists;

/* The scratch's lists, emptied, for so many items. NULL when memory ran out. */
sl_volume_lists *sl_volume_lists_begin(const sl_context *context, size_t item_count);

/* Makes what was touched the item's list. Call it for every item, in order. */
sl_status sl_volume_lists_end_item(sl_volume_lists *lists, const sl_context *context, size_t item,
                                   sl_error *error);

sl_status sl_check_listed_volumes(size_t count, sl_error *error);

/* These fill the columns about volumes, in a result that has the others. */

sl_status sl_locate_volumes(const sl_context *context, const sl_locate_query *query,
                            sl_locate_result *result, sl_error *error);

sl_status sl_ground_liquids(const sl_context *context, const sl_ground_query *query,
                            sl_ground_result *result, sl_error *error);

sl_status sl_query_volume_triangles(const sl_context *context,
                                    const sl_volume_triangles_query *query,
                                    sl_volume_triangles_result *result, sl_error *error);

#endif
