/* The move query. */
#ifndef SL_QUERIES_CHARACTER_MOVE_MOVE_H
#define SL_QUERIES_CHARACTER_MOVE_MOVE_H

#include "world/context.h"

sl_status sl_query_move(const sl_context *context, const sl_move_query *query,
                        sl_move_result *result, sl_error *error);

#endif
