/* What the rest of the core calls. */
#ifndef SL_QUERIES_CHARACTER_WALKING_H
#define SL_QUERIES_CHARACTER_WALKING_H

#include "world/world.h"

typedef struct sl_walking sl_walking;

/* Accepts NULL. */
void sl_walking_free(sl_walking *walking);

static inline bool sl_ff7_options_are_set(const sl_ff7_options *options) {
    return (options->model && *options->model) || options->getting_off || options->on_bridge ||
           options->skip_degenerate || options->wide_fans || options->stride != 0;
}

/* Whether the query has probes, memories or FF7's rules, and so is for sl_walker_ground. */
static inline bool sl_ground_is_for_walkers(const sl_world *world, const sl_ground_query *query) {
    return query->probe_radius != 0 || query->remember || query->memories ||
           (world->ff7 && !query->ff7.plain) || sl_ff7_options_are_set(&query->ff7);
}

sl_status sl_walker_ground(const sl_world *world, sl_scratch *scratch, const sl_ground_query *query,
                           sl_ground_result *result, sl_error *error);

#endif
