/* The visible and views queries. */
#include "fail.h"
#include "queries/doors.h"
#include "queries/visibility/visibility.h"

static void empty_lists(sl_result_lists *lists) {
    lists->objects.count = lists->movers.count = lists->clusters.count = 0;
}

sl_status sl_world_visible(const sl_world *world, sl_scratch *scratch,
                           const sl_visible_query *query, sl_visible_result *result,
                           sl_error *error) {
    *result = (sl_visible_result){0};
    SL_TRY(sl_visibility_prepare(world, scratch, query, error));
    sl_result_lists *lists = &scratch->lists;
    empty_lists(lists);
    bool widened;
    if (!sl_visibility_around(world, scratch, query->layers.set ? query->layers.value : UINT32_MAX,
                              &widened) ||
        !sl_append_clusters(world, &scratch->clusters, &lists->clusters) ||
        !sl_append_clusters(world, &scratch->starts, &lists->clusters)) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_visible_result){
        .objects = lists->objects.items,
        .object_count = lists->objects.count,
        .clusters = lists->clusters.items,
        .cluster_count = scratch->clusters.members.count,
        .start_clusters = lists->clusters.items + scratch->clusters.members.count,
        .start_cluster_count = scratch->starts.members.count,
        .widened = widened,
        .movers = lists->movers.items,
        .mover_count = lists->movers.count,
    };
    return SL_OK;
}

static sl_status answer_view(const sl_world *world, sl_scratch *scratch,
                             const sl_views_query *query, size_t index, uint8_t *status) {
    sl_camera camera = sl_cameras_get(&query->cameras, index);
    *status = SL_VIEW_INVALID;
    if (sl_projection_from_camera(&scratch->lens, &camera, world->description.up, NULL) != SL_OK) {
        return SL_OK;
    }
    uint32_t layers = (query->layers.set ? query->layers.value : UINT32_MAX) &
                      (query->camera_layers ? query->camera_layers[index] : UINT32_MAX);
    sl_result_lists *lists = &scratch->lists;
    bool widened;
    if (!sl_visibility_start(world, scratch,
                             query->systems ? query->systems[index] : SL_AUTOMATIC) ||
        !sl_visibility_around(world, scratch, layers, &widened) ||
        (query->clusters && !sl_append_clusters(world, &scratch->clusters, &lists->clusters))) {
        return SL_NO_MEMORY;
    }
    *status = widened ? SL_VIEW_WIDENED : SL_VIEW_EXACT;
    size_t listed = lists->objects.count + lists->movers.count + lists->clusters.count;
    return listed > SL_MAX_LISTED ? SL_LIMIT : SL_OK;
}

sl_status sl_world_views(const sl_world *world, sl_scratch *scratch, const sl_views_query *query,
                         sl_views_result *result, sl_error *error) {
    *result = (sl_views_result){0};
    size_t count = query->cameras.count;
    SL_TRY(sl_cameras_check(&query->cameras, world->description.up, error));
    for (size_t i = 0; query->systems && i < count; i++) {
        SL_TRY(sl_visibility_check_system(world, query->systems[i], error));
    }
    SL_TRY(sl_doors_find_shut(world, &query->shut, &scratch->shut, error));
    sl_columns *columns = &scratch->columns;
    sl_result_lists *lists = &scratch->lists;
    sl_columns_reset(columns);
    empty_lists(lists);
    uint8_t *statuses = sl_columns_take(columns, count, 1);
    uint32_t *first_objects = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    uint32_t *first_movers = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    uint32_t *first_clusters = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    if (columns->out_of_memory || !SL_RESERVE(lists->objects, 1) || !SL_RESERVE(lists->movers, 1) ||
        !SL_RESERVE(lists->clusters, 1)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i <= count; i++) {
        first_objects[i] = (uint32_t)lists->objects.count;
        first_movers[i] = (uint32_t)lists->movers.count;
        first_clusters[i] = (uint32_t)lists->clusters.count;
        if (i < count) {
            SL_TRY(sl_explain_list_failure(answer_view(world, scratch, query, i, &statuses[i]),
                                           error));
        }
    }
    *result = (sl_views_result){
        .count = count,
        .statuses = statuses,
        .seen = {first_objects, lists->objects.items, first_movers, lists->movers.items},
        .first_clusters = query->clusters ? first_clusters : NULL,
        .clusters = query->clusters ? lists->clusters.items : NULL,
    };
    return SL_OK;
}
