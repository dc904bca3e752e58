/* The queries of clusters and portals, under the conventions of queries/queries.h. */
#ifndef SL_QUERIES_VISIBILITY_QUERIES_H
#define SL_QUERIES_VISIBILITY_QUERIES_H

#include "world/context.h"

sl_status sl_query_visible(const sl_context *context, const sl_visible_query *query,
                           sl_visible_result *result, sl_error *error);
sl_status sl_query_views(const sl_context *context, const sl_views_query *query,
                         sl_views_result *result, sl_error *error);
sl_status sl_query_explain(const sl_context *context, const sl_explain_query *query,
                           sl_explain_result *result, sl_error *error);
sl_status sl_query_trace(const sl_context *context, const sl_visible_query *query,
                         sl_trace_result *result, sl_error *error);
sl_status sl_query_locate(const sl_context *context, const sl_locate_query *query,
                          sl_locate_result *result, sl_error *error);

#endif
