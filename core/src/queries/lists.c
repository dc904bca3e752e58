#include "queries/lists.h"

#include "fail.h"

#include <stdlib.h>

void sl_result_lists_free(void *memory) {
    sl_result_lists *lists = memory;
    free(lists->objects.items);
    free(lists->clusters.items);
    free(lists->movers.items);
}

bool sl_result_lists_reset(sl_result_lists *lists) {
    lists->objects.count = lists->clusters.count = lists->movers.count = 0;
    return SL_RESERVE(lists->objects, 1) && SL_RESERVE(lists->clusters, 1) &&
           SL_RESERVE(lists->movers, 1);
}

sl_result_lists *sl_result_lists_begin(sl_scratch *scratch) {
    static const sl_workspace_type type = {sizeof(sl_result_lists), sl_result_lists_free};
    sl_result_lists *lists = sl_scratch_workspace(scratch, &type);
    return lists && sl_result_lists_reset(lists) ? lists : NULL;
}

/* Sorting reads every word of bits from the lowest member to the highest. */
static bool sort_counted(sl_sparse_set *set, sl_work *work) {
    sl_sparse_set_sort(set);
    size_t count = set->members.count;
    int32_t span = count > 0 ? set->members.items[count - 1] - set->members.items[0] : 0;
    return sl_work_add(work, count + (size_t)span / 64);
}

bool sl_append_objects(const sl_context *context, sl_sparse_set *objects, sl_result_lists *lists) {
    size_t count = objects->members.count;
    if (!SL_RESERVE(lists->objects, lists->objects.count + count) ||
        !sort_counted(objects, &context->scratch->work)) {
        return false;
    }
    memcpy(lists->objects.items + lists->objects.count, objects->members.items,
           count * sizeof(int32_t));
    lists->objects.count += count;
    return true;
}

bool sl_append_clusters(const sl_context *context, sl_sparse_set *nodes, sl_result_lists *lists) {
    uint32_t outdoors = context->world->graph.outdoors;
    if (!SL_RESERVE(lists->clusters, lists->clusters.count + nodes->members.count) ||
        !sort_counted(nodes, &context->scratch->work)) {
        return false;
    }
    if (sl_sparse_set_has(nodes, outdoors)) {
        lists->clusters.items[lists->clusters.count++] = SL_OUTDOORS;
    }
    for (size_t i = 0; i < nodes->members.count && nodes->members.items[i] < (int32_t)outdoors;
         i++) {
        lists->clusters.items[lists->clusters.count++] = nodes->members.items[i];
    }
    return true;
}

sl_status sl_result_lists_check(const sl_result_lists *lists, sl_error *error) {
    if (lists->objects.count + lists->movers.count + lists->clusters.count > SL_MAX_LISTED) {
        return SL_FAIL(error, SL_LIMIT, "the result lists more than %d things, which is the limit",
                       SL_MAX_LISTED);
    }
    return SL_OK;
}
