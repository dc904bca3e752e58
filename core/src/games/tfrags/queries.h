/* The tfrag queries, under the conventions of queries/queries.h. */
#ifndef SL_GAMES_TFRAGS_QUERIES_H
#define SL_GAMES_TFRAGS_QUERIES_H

#include "world/context.h"

sl_status sl_query_clip(const sl_context *context, const sl_clip_query *query,
                        sl_clip_result *result, sl_error *error);
sl_status sl_query_clip_views(const sl_context *context, const sl_clip_views_query *query,
                              sl_clip_views_result *result, sl_error *error);
sl_status sl_query_tfrags(const sl_context *context, const sl_tfrags_query *query,
                          sl_tfrags_result *result, sl_error *error);

#endif
