/* The checks of viewers' ids, which watch and interest share. */
#include "base/sorted_ids.h"
#include "fail.h"
#include "update/instance.h"

sl_status sl_check_viewers(const sl_instance_data *instance, sl_scratch *scratch,
                           const sl_hash_table *known, sl_viewer_ids *ids, const char *items,
                           sl_error *error) {
    size_t count = ids->count;
    if ((count > 0 && !ids->asking) || (ids->forgotten_count > 0 && !ids->forgotten)) {
        return SL_FAIL(error, SL_INVALID, "the query has no ids for its viewers");
    }
    if (count > SL_MAX_CAMERAS || ids->forgotten_count > SL_MAX_CAMERAS) {
        return SL_FAIL(error, SL_LIMIT, "the query names more than %d viewers, which is the limit",
                       SL_MAX_CAMERAS);
    }
    uint64_t *asking =
        sl_columns_take(&scratch->columns, count + ids->forgotten_count, sizeof *asking);
    if (!asking) {
        return SL_FAIL_MEMORY(error);
    }
    uint64_t *leaving = asking + count;
    for (size_t i = 0; i < count + ids->forgotten_count; i++) {
        asking[i] = i < count ? ids->asking[i] : ids->forgotten[i - count];
    }
    sl_work_add(&scratch->work, count + ids->forgotten_count);
    sl_sort_ids(asking, count);
    sl_sort_ids(leaving, ids->forgotten_count);
    size_t total = known->count;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && asking[i] == asking[i - 1]) {
            return SL_FAIL(error, SL_INVALID, "viewer %llu has two %s",
                           (unsigned long long)asking[i], items);
        }
        total += sl_hash_table_get(known, asking[i]) == SL_NONE;
    }
    for (size_t i = 0; i < ids->forgotten_count; i++) {
        total -= (i == 0 || leaving[i] != leaving[i - 1]) &&
                 !sl_ids_hold(asking, count, leaving[i]) &&
                 sl_hash_table_get(known, leaving[i]) != SL_NONE;
    }
    if (total > instance->limits.viewers) {
        return SL_FAIL(error, SL_LIMIT, "%zu viewers pass the limit on viewers in an instance, %zu",
                       total, instance->limits.viewers);
    }
    ids->asking = asking;
    ids->forgotten = leaving;
    return SL_OK;
}
