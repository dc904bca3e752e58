#ifndef SL_QUERIES_CHARACTER_PLACES_RANDOM_POINTS_H
#define SL_QUERIES_CHARACTER_PLACES_RANDOM_POINTS_H

#include "world/context.h"

sl_status sl_query_random_points(const sl_context *context, const sl_random_points_query *query,
                                 sl_random_points_result *result, sl_error *error);

#endif
