/* The billboard queries, under the conventions of queries/queries.h. */
#ifndef SL_GAMES_BILLBOARDS_BILLBOARDS_H
#define SL_GAMES_BILLBOARDS_BILLBOARDS_H

#include "world/context.h"

sl_status sl_query_billboards(const sl_context *context, const sl_billboards_query *query,
                              sl_billboards_result *result, sl_error *error);
sl_status sl_query_billboard_set(const sl_context *context, const sl_billboard_set_query *query,
                                 sl_billboard_set_result *result, sl_error *error);

#endif
