/* The walk query, and its parts for games that move walkers by rules of their own. */
#ifndef SL_QUERIES_CHARACTER_WALK_H
#define SL_QUERIES_CHARACTER_WALK_H

#include "queries/character/walker.h"

sl_status sl_query_walk(const sl_context *context, const sl_walk_query *query,
                        sl_walk_result *result, sl_error *error);

/* Checks the query, and sets up a walker for it. */
sl_status sl_walk_begin(sl_walker *walker, const sl_context *context, const sl_walk_query *query,
                        sl_error *error);

/* Goes on to the next item's body. Fails if memory or the query's work has run out. */
sl_status sl_walk_end_item(sl_walker *walker, sl_error *error);

/* Walks one item, whose start and target are valid. */
typedef sl_walk_end sl_walk_function(sl_walker *walker, size_t item, const void *data);

sl_status sl_walk_all(sl_walker *walker, sl_walk_function *walk, const void *data,
                      sl_walk_result *result, sl_error *error);

#endif
