/* Slicing sight between all pairs, the one query whose items are not the entries of its columns.
 * They are the pairs (1, 0), (2, 0), (2, 1), (3, 0) and so on, and a slice asks them as plain
 * pairs. Sight is symmetric, so their statuses give the whole matrix. */
#ifndef SL_ALL_PAIRS_H
#define SL_ALL_PAIRS_H

#include "codec.h"

static inline bool sl_is_all_pairs(const sl_operation *operation, const sl_any_query *query) {
    return operation == &sl_sight_operation && query->sight.form == SL_SIGHT_ALL_PAIRS;
}

/* The items of any query, as they are limited and sliced. */
static inline uint64_t sl_query_items(const sl_operation *operation, const sl_any_query *query) {
    uint64_t count = sl_layout_items(operation->query, query, 0);
    return sl_is_all_pairs(operation, query) ? count * (count - 1) / 2 : count;
}

/* False if the core would refuse it for something that its slices would not show. */
bool sl_all_pairs_is_valid(const sl_sight_query *query);

/* These return false when the arena fails. */

bool sl_all_pairs_slice(const sl_sight_query *whole, size_t first, size_t count, sl_arena *arena,
                        sl_sight_query *slice);

/* Turns the joined results of the slices into the whole query's. */
bool sl_all_pairs_finish(const sl_sight_query *whole, sl_arena *arena, sl_sight_result *result);

#endif
