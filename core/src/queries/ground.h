/* The ground query, and its parts for games that find floors by rules of their own. */
#ifndef SL_QUERIES_GROUND_H
#define SL_QUERIES_GROUND_H

#include "collide/floor.h"

sl_status sl_query_ground(const sl_context *context, const sl_ground_query *query,
                          sl_ground_result *result, sl_error *error);

/* A checked query, and the columns of its result. One that was not asked for is NULL. */
typedef struct sl_ground_call {
    const sl_context *context;
    const sl_ground_query *query;
    sl_ground_rules rules;
    size_t probe_count; /* For each point: 1, or SL_PROBE_COUNT. */

    sl_floor_columns floors;
    size_t floor_count;
    uint32_t *first_floors;
    uint8_t *probe_statuses;
    float *probe_heights;
    uint32_t *memories;
    uint8_t *stale;
} sl_ground_call;

sl_status sl_ground_begin(sl_ground_call *call, const sl_context *context,
                          const sl_ground_query *query, sl_error *error);

/* Appends all the floors at a valid point, in any order. False when memory ran out. */
typedef bool sl_floor_lister(void *data, const float point[3], sl_floors *floors);

/* Answers SL_PICK_ALL. Floors of equal height count as one, and with `rounded` so do those that
 * differ only as the two sides of a seam may. */
sl_status sl_ground_list(sl_ground_call *call, sl_floor_lister *list, void *data, bool rounded,
                         sl_error *error);

/* Probe 0 is the item's own point. */
void sl_ground_probe_point(const sl_ground_call *call, size_t item, size_t probe, float point[3]);

typedef struct sl_probe {
    sl_ground_status status;
    sl_floor floor;
} sl_probe;

/* Answers one item from its probes, and returns its status. */
sl_ground_status sl_ground_set_item(const sl_ground_call *call, size_t item,
                                    const sl_probe *probes);

/* Adds normals and ids to the floors. */
sl_status sl_ground_end(const sl_ground_call *call, sl_ground_result *result, sl_error *error);

#endif
