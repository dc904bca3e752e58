/* Checks the options that several queries share, and turns them into filters. What is made here
 * lasts until the same function is next called on that scratch. */
#ifndef SL_QUERIES_OPTIONS_H
#define SL_QUERIES_OPTIONS_H

#include "collide/filter.h"
#include "collide/floor.h"

sl_status sl_check_points(const float *points, size_t count, sl_error *error);

enum {
    SL_MAX_QUERY_WORK = 1 << 28 /* Steps, in a walk or snap query, or one with memories. */
};

/* A caller that sets a checkpoint keeps its own limit. */
static inline bool sl_is_too_much_work(const sl_work *work, uint64_t steps) {
    return steps > SL_MAX_QUERY_WORK && !work->checkpoint;
}

/* Fails if the call was stopped, or if the steps that it has taken are past that limit. */
sl_status sl_check_work(const sl_context *context, uint64_t steps, sl_error *error);

static inline uint32_t sl_layers_or_all(sl_optional_mask layers) {
    return layers.set ? layers.value : UINT32_MAX;
}

/* Makes `portals` the set of those doors. */
sl_status sl_doors_find(const sl_context *context, const sl_doors *doors, sl_sparse_set *portals,
                        sl_error *error);

/* Gives those doors and the ones that the instance has shut, as a set of portals. */
sl_status sl_doors_find_shut(const sl_context *context, const sl_doors *doors,
                             const sl_sparse_set **portals, sl_error *error);

/* Gives a filter the shut doors, and what all items ignore. */
sl_status sl_filter_prepare(const sl_context *context, sl_filter *filter, const sl_doors *shut,
                            const sl_objects *ignored, sl_error *error);

/* Each list must be empty or have `count` entries. `items` and `purpose` word the refusal, as in
 * "the query has 3 walkers, but 2 movers as their bodies". */
sl_status sl_bodies_take(sl_bodies *bodies, const sl_objects *given, size_t count,
                         const char *items, const char *purpose, sl_error *error);

sl_status sl_ground_rules_from(const sl_context *context, sl_ground_rules *rules,
                               const sl_ground_query *query, sl_error *error);

#endif
