/* The move query. */
#ifndef SL_QUERIES_CHARACTER_MOVE_MOVE_H
#define SL_QUERIES_CHARACTER_MOVE_MOVE_H

#include "collide/filter.h"

sl_status sl_query_move(const sl_context *context, const sl_move_query *query,
                        sl_move_result *result, sl_error *error);

/* A character's sizes, and what it meets. The filter's bodies are those of its first item. */
typedef struct sl_character_body {
    double radius, height, step;
    double min_up; /* As in sl_ground_rules. */
    const sl_filter *filter;
} sl_character_body;

/* Sets whether a move would find it grounded with those feet. False when memory ran out. */
bool sl_character_stands(const sl_context *context, const sl_character_body *body,
                         const float feet[3], bool *stands);

#endif
