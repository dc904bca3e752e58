/* What entered and left each viewer's set. */
#include "base/scratch.h"
#include "fail.h"
#include "update/instance.h"

#include <stdlib.h>

static size_t room_of(const sl_viewer *viewer) {
    return viewer->objects.capacity + viewer->movers.capacity;
}

static void forget(sl_state *changes, uint64_t id) {
    int32_t slot = sl_hash_table_get(&changes->viewers_by_id, id);
    if (slot != SL_NONE) {
        sl_viewer *viewer = &changes->viewers.all.items[slot];
        changes->remembered -= room_of(viewer);
        free(viewer->objects.items);
        free(viewer->movers.items);
        *viewer = (sl_viewer){0};
        sl_hash_table_set(&changes->viewers_by_id, id, SL_NONE);
        SL_SLOTS_GIVE_BACK(changes->viewers, slot);
    }
}

static sl_viewer *find_or_add(sl_state *changes, uint64_t id) {
    int32_t slot = sl_hash_table_get(&changes->viewers_by_id, id);
    if (slot == SL_NONE) {
        if (!SL_SLOTS_RESERVE(changes->viewers, 1) ||
            !sl_hash_table_reserve(&changes->viewers_by_id, 1)) {
            return NULL;
        }
        slot = SL_SLOTS_TAKE(changes->viewers);
        changes->viewers.all.items[slot] = (sl_viewer){0};
        sl_hash_table_set(&changes->viewers_by_id, id, slot);
    }
    return &changes->viewers.all.items[slot];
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

/* Counts the viewers that the instance would end with. */
static sl_status check_viewers(const sl_instance *instance, sl_columns *columns,
                               const sl_watch_query *query, sl_error *error) {
    const sl_hash_table *known = &instance->changes.viewers_by_id;
    size_t count = query->views.cameras.count;
    if ((count > 0 && !query->viewers) || (query->forgotten_count > 0 && !query->forgotten)) {
        return SL_FAIL(error, SL_INVALID, "the query has no ids for its viewers");
    }
    if (count > SL_MAX_CAMERAS || query->forgotten_count > SL_MAX_CAMERAS) {
        return SL_FAIL(error, SL_LIMIT, "the query names more than %d viewers, which is the limit",
                       SL_MAX_CAMERAS);
    }
    sl_columns_reset(columns);
    uint64_t *asking = sl_columns_take(columns, count + query->forgotten_count, sizeof *asking);
    if (!asking) {
        return SL_FAIL_MEMORY(error);
    }
    uint64_t *leaving = asking + count;
    for (size_t i = 0; i < count + query->forgotten_count; i++) {
        asking[i] = i < count ? query->viewers[i] : query->forgotten[i - count];
    }
    sl_sort_ids(asking, count);
    sl_sort_ids(leaving, query->forgotten_count);
    size_t total = known->count;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && asking[i] == asking[i - 1]) {
            return SL_FAIL(error, SL_INVALID, "viewer %llu has two cameras",
                           (unsigned long long)asking[i]);
        }
        total += sl_hash_table_get(known, asking[i]) == SL_NONE;
    }
    for (size_t i = 0; i < query->forgotten_count; i++) {
        total -= (i == 0 || leaving[i] != leaving[i - 1]) &&
                 !sl_ids_hold(asking, count, leaving[i]) &&
                 sl_hash_table_get(known, leaving[i]) != SL_NONE;
    }
    if (total > instance->limits.viewers) {
        return SL_FAIL(error, SL_LIMIT, "%zu viewers pass the limit on viewers in an instance, %zu",
                       total, instance->limits.viewers);
    }
    return SL_OK;
}

/* Makes room in every viewer first, so that none is told of a change that is then lost. */
static bool make_room(sl_state *changes, const sl_watch_query *query, const sl_views_result *now,
                      size_t *old_objects, size_t *old_movers) {
    for (size_t i = 0; i < now->count; i++) {
        sl_viewer *viewer = find_or_add(changes, query->viewers[i]);
        if (!viewer) {
            return false;
        }
        sl_objects seen = set_of_view(&now->seen, i);
        changes->remembered -= room_of(viewer);
        bool fits = SL_RESERVE(viewer->objects, seen.object_count + 1) &&
                    SL_RESERVE(viewer->movers, seen.mover_count + 1);
        changes->remembered += room_of(viewer);
        if (!fits) {
            return false;
        }
        *old_objects += viewer->objects.count;
        *old_movers += viewer->movers.count;
    }
    return true;
}

sl_status sl_instance_watch(sl_instance *instance, sl_scratch *scratch, const sl_watch_query *query,
                            sl_watch_result *result, sl_error *error) {
    *result = (sl_watch_result){0};
    sl_state *changes = &instance->changes;
    sl_columns *columns = &scratch->columns;
    sl_views_result now;
    SL_TRY(check_viewers(instance, columns, query, error));
    SL_TRY(sl_world_views(&instance->view, scratch, &query->views, &now, error));
    size_t new_objects = now.seen.first_objects[now.count];
    size_t new_movers = now.seen.first_movers[now.count];
    if (changes->remembered + new_objects + new_movers > 4 * (size_t)SL_MAX_LISTED &&
        now.count > 0) {
        return SL_FAIL(error, SL_LIMIT, "the viewers' sets pass the limit of %zu entries in all",
                       4 * (size_t)SL_MAX_LISTED);
    }
    for (size_t i = 0; i < query->forgotten_count; i++) {
        forget(changes, query->forgotten[i]);
    }
    size_t old_objects = 0;
    size_t old_movers = 0;
    bool fits = make_room(changes, query, &now, &old_objects, &old_movers);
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
            &changes->viewers.all
                 .items[sl_hash_table_get(&changes->viewers_by_id, query->viewers[i])];
        sl_objects seen = set_of_view(&now.seen, i);
        sl_objects before = {viewer->objects.items, viewer->objects.count, viewer->movers.items,
                             viewer->movers.count};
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
