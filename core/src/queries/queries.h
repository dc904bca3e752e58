/* The queries that need no header of their own. Each is the public function of that name, less
 * what the api layer does for all: resetting the scratch, and emptying the result on failure. */
#ifndef SL_QUERIES_QUERIES_H
#define SL_QUERIES_QUERIES_H

#include "world/context.h"

sl_status sl_query_sight(const sl_context *context, const sl_sight_query *query,
                         sl_sight_result *result, sl_error *error);
sl_status sl_query_doors(const sl_context *context, const sl_doors_query *query,
                         sl_doors_result *result, sl_error *error);
sl_status sl_query_movers(const sl_context *context, sl_movers_result *result, sl_error *error);
sl_status sl_query_triangles(const sl_context *context, const sl_triangles_query *query,
                             sl_triangles_result *result, sl_error *error);
sl_status sl_query_placements(const sl_context *context, const sl_placements_query *query,
                              sl_placements_result *result, sl_error *error);
sl_status sl_query_samples(const sl_context *context, const sl_samples_query *query,
                           sl_samples_result *result, sl_error *error);
sl_status sl_query_shapes(const sl_context *context, sl_shapes_result *result, sl_error *error);

#endif
