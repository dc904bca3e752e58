/* Ground, walk and snap by FF7's rules. */
#ifndef SL_GAMES_FF7_QUERIES_H
#define SL_GAMES_FF7_QUERIES_H

#include "world/context.h"

/* Whether a query is for the functions here. They refuse FF7 options in any other world. */
bool sl_ff7_decides(const sl_world_data *world, const sl_ff7_options *options);

sl_status sl_ff7_ground(const sl_context *context, const sl_ground_query *query,
                        sl_ground_result *result, sl_error *error);
sl_status sl_ff7_walk(const sl_context *context, const sl_walk_query *query, sl_walk_result *result,
                      sl_error *error);
sl_status sl_ff7_snap(const sl_context *context, const sl_snap_query *query, sl_snap_result *result,
                      sl_error *error);
sl_status sl_query_locks(const sl_context *context, sl_locks_result *result, sl_error *error);

#endif
