#include "queries/volumes.h"

#include "fail.h"
#include "math/plan.h"

#include <stdlib.h>

static void free_lists(void *memory) {
    sl_volume_lists *lists = memory;
    sl_sparse_set_free(&lists->touched);
    free(lists->volumes.items);
}

sl_volume_lists *sl_volume_lists_begin(const sl_context *context, size_t item_count) {
    static const sl_workspace_type type = {sizeof(sl_volume_lists), free_lists};
    sl_volume_lists *lists = sl_scratch_workspace(context->scratch, &type);
    uint32_t *firsts = sl_columns_take(&context->scratch->columns, item_count + 1, sizeof *firsts);
    if (!lists || !firsts || !SL_RESERVE(lists->volumes, 1) ||
        !sl_sparse_set_reset(&lists->touched, context->world->description.volume_count + 1)) {
        return NULL;
    }
    lists->firsts = firsts;
    lists->volumes.count = firsts[0] = 0;
    return lists;
}

sl_status sl_check_listed_volumes(size_t count, sl_error *error) {
    if (count > SL_MAX_LISTED) {
        return SL_FAIL(error, SL_LIMIT, "the result lists more than %d volumes, which is the limit",
                       SL_MAX_LISTED);
    }
    return SL_OK;
}

sl_status sl_volume_lists_end_item(sl_volume_lists *lists, const sl_context *context, size_t item,
                                   sl_error *error) {
    size_t count = lists->touched.members.count;
    SL_TRY(sl_check_listed_volumes(lists->volumes.count + count, error));
    if (count > 0) {
        if (!SL_RESERVE(lists->volumes, lists->volumes.count + count)) {
            return SL_FAIL_MEMORY(error);
        }
        sl_sparse_set_sort(&lists->touched);
        const int32_t *sorted = lists->touched.members.items;
        /* Sorting reads every word of bits from the lowest member to the highest. */
        sl_work_add(&context->scratch->work, (size_t)(sorted[count - 1] - sorted[0]) / 64);
        memcpy(lists->volumes.items + lists->volumes.count, sorted, count * sizeof *sorted);
        lists->volumes.count += count;
        if (!sl_sparse_set_reset(&lists->touched, context->world->description.volume_count + 1)) {
            return SL_FAIL_MEMORY(error);
        }
    }
    lists->firsts[item + 1] = (uint32_t)lists->volumes.count;
    return SL_OK;
}

static sl_status check_length(const char *name, float value, sl_error *error) {
    if (!(value >= 0 && value <= SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID, "the %s is %g; it must be from 0 to 2^30", name, value);
    }
    return SL_OK;
}

sl_status sl_locate_volumes(const sl_context *context, const sl_locate_query *query,
                            sl_locate_result *result, sl_error *error) {
    SL_TRY(check_length("radius", query->radius, error));
    SL_TRY(check_length("height", query->height, error));
    sl_volume_lists *lists = sl_volume_lists_begin(context, query->count);
    if (!lists) {
        return SL_FAIL_MEMORY(error);
    }
    SL_FOR_COUNTED(i, 0, query->count, &context->scratch->work) {
        const float *point = &query->points[3 * i];
        if (sl_has_volumes(context->world, SL_ALL_VOLUMES) && sl_point_is_valid(point)) {
            sl_find_volumes(context, &(sl_swept_body){point, point, query->radius, query->height},
                            &lists->touched);
        }
        SL_TRY(sl_volume_lists_end_item(lists, context, i, error));
    }
    result->first_volumes = lists->firsts;
    result->volumes = lists->volumes.items;
    return SL_OK;
}

sl_status sl_ground_liquids(const sl_context *context, const sl_ground_query *query,
                            sl_ground_result *result, sl_error *error) {
    sl_columns *columns = &context->scratch->columns;
    uint8_t *kinds = sl_columns_take(columns, result->floor_count, 1);
    int32_t *volumes = sl_columns_take(columns, result->floor_count, sizeof *volumes);
    float *heights = sl_columns_take(columns, result->floor_count, sizeof *heights);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(context->scratch->work.stop.status);
    int up = sl_plan_axes_for(context->world->description.up).up;
    size_t item = 0;
    SL_FOR_COUNTED(i, 0, result->floor_count, &context->scratch->work) {
        while (result->first_floors ? result->first_floors[item + 1] <= i : item < i) {
            item++;
        }
        float floor[3];
        memcpy(floor, &query->points[3 * item], sizeof floor);
        floor[up] = result->heights[i];
        sl_liquid liquid = sl_has_volumes(context->world, SL_LIQUIDS) && sl_point_is_valid(floor)
                               ? sl_liquid_over(context, floor)
                               : (sl_liquid){SL_NONE, SL_VOLUME_NONE, NAN};
        kinds[i] = (uint8_t)liquid.kind;
        volumes[i] = liquid.volume;
        heights[i] = liquid.surface;
    }
    result->liquids = kinds;
    result->liquid_volumes = volumes;
    result->liquid_heights = heights;
    return SL_OK;
}

sl_status sl_query_volume_triangles(const sl_context *context,
                                    const sl_volume_triangles_query *query,
                                    sl_volume_triangles_result *result, sl_error *error) {
    const sl_volumes *volumes = &context->world->volumes;
    if (query->first > volumes->triangle_count) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no triangle %zu; the volumes have %zu",
                       query->first, volumes->triangle_count);
    }
    size_t remaining = volumes->triangle_count - query->first;
    result->count = query->count == 0 || query->count > remaining ? remaining : query->count;
    result->vertices = (const float *)(volumes->triangles + query->first);
    return SL_OK;
}
