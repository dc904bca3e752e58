/* What entered and left each viewer's set. */
#include "fail.h"
#include "queries/visibility/queries.h"
#include "update/instance.h"

#include <stdlib.h>

static size_t capacity_of(const sl_viewer *viewer) {
    return viewer->objects.capacity + viewer->movers.capacity;
}

static void forget(sl_viewers *viewers, uint64_t id) {
    int32_t slot = sl_hash_table_get(&viewers->by_id, id);
    if (slot != SL_NONE) {
        sl_viewer *viewer = &viewers->slots.all.items[slot];
        viewers->capacity -= capacity_of(viewer);
        free(viewer->objects.items);
        free(viewer->movers.items);
        *viewer = (sl_viewer){0};
        sl_hash_table_set(&viewers->by_id, id, SL_NONE);
        SL_SLOTS_GIVE_BACK(viewers->slots, slot);
    }
}

static sl_viewer *find_or_add(sl_viewers *viewers, uint64_t id) {
    int32_t slot = sl_hash_table_get(&viewers->by_id, id);
    if (slot == SL_NONE) {
        if (!SL_SLOTS_RESERVE(viewers->slots, 1) || !sl_hash_table_reserve(&viewers->by_id, 1)) {
            return NULL;
        }
        slot = SL_SLOTS_TAKE(viewers->slots);
        viewers->slots.all.items[slot] = (sl_viewer){0};
        sl_hash_table_set(&viewers->by_id, id, slot);
    }
    return &viewers->slots.all.items[slot];
}

/* Appends the items of one ascending list that another lacks. The output must have room. */
#define APPEND_MISSING(output, items, count, others, other_count)                                  \
    for (size_t mine = 0, theirs = 0; mine < (count); mine++) {                                    \
        while (theirs < (other_count) && (others)[theirs] < (items)[mine]) {                       \
            theirs++;                                                                              \
        }                                                                                          \
        if (theirs == (other_count) || (others)[theirs] != (items)[mine]) {                        \
            (output)[0] = (items)[mine];                                                           \
            (output)++;                                                                            \
        }                                                                                          \
    }

/* A growing sl_object_lists. */
typedef struct list_writer {
    uint32_t *first_objects, *first_movers;
    int32_t *objects, *next_object;
    uint64_t *movers, *next_mover;
} list_writer;

static list_writer begin_lists(sl_columns *columns, size_t views, size_t objects, size_t movers) {
    list_writer lists;
    lists.first_objects = sl_columns_take(columns, views + 1, sizeof(uint32_t));
    lists.first_movers = sl_columns_take(columns, views + 1, sizeof(uint32_t));
    lists.objects = lists.next_object = sl_columns_take(columns, objects, sizeof(int32_t));
    lists.movers = lists.next_mover = sl_columns_take(columns, movers, sizeof(uint64_t));
    return lists;
}

static void mark_start(list_writer *lists, size_t view) {
    lists->first_objects[view] = (uint32_t)(lists->next_object - lists->objects);
    lists->first_movers[view] = (uint32_t)(lists->next_mover - lists->movers);
}

static void append_missing(list_writer *lists, const sl_objects *set, const sl_objects *other) {
    APPEND_MISSING(lists->next_object, set->objects, set->object_count, other->objects,
                   other->object_count)
    APPEND_MISSING(lists->next_mover, set->movers, set->mover_count, other->movers,
                   other->mover_count)
}

static sl_object_lists end_lists(list_writer *lists, size_t views) {
    mark_start(lists, views);
    return (sl_object_lists){lists->first_objects, lists->objects, lists->first_movers,
                             lists->movers};
}

static sl_objects set_of_view(const sl_object_lists *seen, size_t view) {
    return (sl_objects){seen->objects + seen->first_objects[view],
                        seen->first_objects[view + 1] - seen->first_objects[view],
                        seen->movers + seen->first_movers[view],
                        seen->first_movers[view + 1] - seen->first_movers[view]};
}

/* Reserves memory in every viewer before any set changes, so that a failure loses no change. */
static bool make_room(sl_viewers *viewers, const sl_watch_query *query, const sl_views_result *now,
                      size_t *old_objects, size_t *old_movers) {
    for (size_t i = 0; i < now->count; i++) {
        sl_viewer *viewer = find_or_add(viewers, query->viewers[i]);
        if (!viewer) {
            return false;
        }
        sl_objects seen = set_of_view(&now->seen, i);
        viewers->capacity -= capacity_of(viewer);
        bool fits = SL_RESERVE(viewer->objects, seen.object_count + 1) &&
                    SL_RESERVE(viewer->movers, seen.mover_count + 1);
        viewers->capacity += capacity_of(viewer);
        if (!fits) {
            return false;
        }
        *old_objects += viewer->objects.count;
        *old_movers += viewer->movers.count;
    }
    return true;
}

sl_status sl_update_watch(sl_instance_data *instance, sl_scratch *scratch,
                          const sl_watch_query *query, sl_watch_result *result, sl_error *error) {
    sl_context context = sl_instance_context(instance, scratch);
    sl_viewers *viewers = &instance->viewers;
    sl_columns *columns = &scratch->columns;
    sl_views_result now;
    sl_viewer_ids ids = {query->viewers, query->views.cameras.count, query->forgotten,
                         query->forgotten_count};
    SL_TRY(sl_check_viewers(instance, scratch, &viewers->by_id, &ids, "cameras", error));
    SL_TRY(sl_query_views(&context, &query->views, &now, error));
    size_t new_objects = now.seen.first_objects[now.count];
    size_t new_movers = now.seen.first_movers[now.count];
    if (viewers->capacity + new_objects + new_movers > 4 * (size_t)SL_MAX_LISTED && now.count > 0) {
        return SL_FAIL(error, SL_LIMIT, "the viewers' sets pass the limit of %zu entries in all",
                       4 * (size_t)SL_MAX_LISTED);
    }
    SL_TRY(sl_work_commit(&scratch->work));
    SL_FOR_COUNTED(i, 0, query->forgotten_count, &scratch->work) {
        forget(viewers, query->forgotten[i]);
    }
    size_t old_objects = 0;
    size_t old_movers = 0;
    bool fits = make_room(viewers, query, &now, &old_objects, &old_movers);
    list_writer entered = begin_lists(columns, now.count, new_objects, new_movers);
    list_writer left = begin_lists(columns, now.count, old_objects, old_movers);
    if (!fits || columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < now.count; i++) {
        mark_start(&entered, i);
        mark_start(&left, i);
        if (now.statuses[i] == SL_VIEW_INVALID) {
            continue;
        }
        sl_viewer *viewer =
            &viewers->slots.all.items[sl_hash_table_get(&viewers->by_id, query->viewers[i])];
        sl_objects seen = set_of_view(&now.seen, i);
        sl_objects before = {viewer->objects.items, viewer->objects.count, viewer->movers.items,
                             viewer->movers.count};
        sl_work_add(&scratch->work, 1 + seen.object_count + seen.mover_count + before.object_count +
                                        before.mover_count);
        before = query->whole ? (sl_objects){0} : before;
        append_missing(&entered, &seen, &before);
        append_missing(&left, &before, &seen);
        viewer->objects.count = seen.object_count;
        viewer->movers.count = seen.mover_count;
        memcpy(viewer->objects.items, seen.objects, seen.object_count * sizeof *seen.objects);
        memcpy(viewer->movers.items, seen.movers, seen.mover_count * sizeof *seen.movers);
    }
    result->entered = now;
    result->entered.seen = end_lists(&entered, now.count);
    result->left = end_lists(&left, now.count);
    return SL_OK;
}
