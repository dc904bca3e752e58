/* The billboards query: gather the sources, find depths, cull, sort, and make the mesh. */
#include "games/billboards/billboards.h"

#include "fail.h"
#include "games/billboards/draw_list.h"
#include "games/billboards/sets.h"

static sl_status check_query(const sl_billboards_query *query, sl_error *error) {
    if (query->camera.kind == SL_CAMERA_ALL_ROUND) {
        return SL_FAIL(error, SL_UNSUPPORTED, "billboards need a perspective or matrix camera");
    }
    if ((unsigned)query->order > SL_NEAREST_FIRST) {
        return SL_FAIL(error, SL_UNSUPPORTED, "order %d is unknown", (int)query->order);
    }
    if (query->set_count > SL_MAX_BILLBOARD_SETS) {
        return SL_FAIL(error, SL_LIMIT, "the query names %zu sets; the limit is %d",
                       query->set_count, SL_MAX_BILLBOARD_SETS);
    }
    if (query->set_count > 0 && !query->sets) {
        return SL_FAIL(error, SL_INVALID, "the query counts %zu sets but names none",
                       query->set_count);
    }
    if (query->billboards.count > 0 && !query->billboards.pivots) {
        return SL_FAIL(error, SL_INVALID, "the query counts %zu billboards but has no pivots",
                       query->billboards.count);
    }
    return SL_OK;
}

static void set_rules(sl_draw_list *list, const sl_projection *projection,
                      const sl_billboards_query *query) {
    /* An off-centre or sheared projection mixes other axes into its own. */
    list->right = sl_normalize(
        sl_sub(projection->across,
               sl_scale(projection->depth, sl_dot(projection->across, projection->depth))));
    sl_vec3 up = sl_cross(list->right, projection->depth);
    list->up = sl_scale(up, sl_dot(up, projection->upward) < 0 ? -1 : 1);
    list->rules = (sl_billboard_rules){
        .frustum = sl_frustum_of(projection),
        .cull_by_view = query->cull_by_view || query->cull_by_portals,
        .x_by_width = (float)(sl_dot(projection->across, list->right) / 2),
        .y_by_width = (float)fabs(sl_dot(projection->upward, list->right) / 2),
        .y_by_height = (float)(sl_dot(projection->upward, list->up) / 2),
    };
}

static sl_status find_sources(sl_draw_list *list, const sl_context *context,
                              const sl_billboards_query *query, size_t *total, sl_error *error) {
    list->source_count = query->set_count + (query->billboards.count > 0);
    list->sources =
        sl_columns_take(&context->scratch->columns, list->source_count, sizeof *list->sources);
    if (!list->sources) {
        return SL_FAIL_MEMORY(error);
    }
    *total = 0;
    SL_FOR_COUNTED(i, 0, list->source_count, &context->scratch->work) {
        sl_billboard_source *source = &list->sources[i];
        *source = (sl_billboard_source){query->billboards, (uint32_t)*total, SL_NONE};
        if (i < query->set_count) {
            SL_TRY(sl_billboard_set_find(context->world, query->sets[i], &source->set, error));
            source->billboards =
                sl_billboard_array_columns(sl_billboard_set_members(context, source->set));
        }
        if (source->billboards.count > SL_MAX_BILLBOARDS - *total) {
            return SL_FAIL(error, SL_LIMIT, "the query passes the limit of %d billboards",
                           SL_MAX_BILLBOARDS);
        }
        *total += source->billboards.count;
    }
    return SL_OK;
}

/* False when memory ran out or the call was stopped. */
static bool find_depths(sl_draw_list *list, sl_scratch *scratch, size_t total, size_t own_count) {
    sl_columns *columns = &scratch->columns;
    sl_depth_columns *drawn = &list->drawn;
    drawn->depths = sl_columns_take(columns, total + SL_BILLBOARD_PADDING, sizeof(uint32_t));
    drawn->numbers = sl_columns_take(columns, total + SL_BILLBOARD_PADDING, sizeof(uint32_t));
    drawn->statuses = sl_columns_take(columns, own_count + SL_BILLBOARD_PADDING, 1);
    if (list->source_count > 1) {
        list->sources_by_number = sl_columns_take(columns, total, sizeof(uint32_t));
    }
    for (uint32_t i = 0;
         i < list->source_count && !columns->out_of_memory && sl_work_add(&scratch->work, 1); i++) {
        const sl_billboard_source *source = &list->sources[i];
        size_t first = list->count;
        sl_depth_columns rest = {drawn->depths + first, drawn->numbers + first,
                                 source->set == SL_NONE ? drawn->statuses : NULL};
        list->count += SL_KERNEL(scratch->path, sl_depths)(
            &source->billboards, source->first_number, &list->rules, rest, &scratch->work);
        SL_FOR_COUNTED(j, first, list->sources_by_number ? list->count : first, &scratch->work) {
            list->sources_by_number[drawn->numbers[j]] = i;
        }
    }
    return !columns->out_of_memory && !sl_work_is_stopped(&scratch->work);
}

/* Turns numbers into indices, in place, and gives their sets. NULL when memory ran out. */
static const int32_t *split_numbers(const sl_draw_list *list, sl_scratch *scratch) {
    int32_t *sets = sl_columns_take(&scratch->columns, list->count, sizeof *sets);
    SL_FOR_COUNTED(i, 0, sets ? list->count : 0, &scratch->work) {
        const sl_billboard_source *source = sl_draw_list_source(list, list->drawn.numbers[i]);
        list->drawn.numbers[i] -= source->first_number;
        sets[i] = source->set;
    }
    return sets;
}

sl_status sl_query_billboards(const sl_context *context, const sl_billboards_query *query,
                              sl_billboards_result *result, sl_error *error) {
    const sl_description *world = &context->world->description;
    sl_scratch *scratch = context->scratch;
    sl_projection projection;
    sl_visibility *visibility = NULL;
    SL_TRY(check_query(query, error));
    if (query->cull_by_portals) {
        sl_visible_query view = {
            .camera = query->camera, .system = query->system, .shut = query->shut};
        SL_TRY(sl_visibility_prepare(context, &view, &visibility, error));
        projection = visibility->traversal.projection;
    } else {
        SL_TRY(sl_projection_from_camera(&projection, &query->camera, world->up, error));
    }
    sl_draw_list list = {0};
    size_t total;
    set_rules(&list, &projection, query);
    SL_TRY(find_sources(&list, context, query, &total, error));
    bool traverses = visibility && world->cluster_count > 0;
    if (!find_depths(&list, scratch, total, query->billboards.count) ||
        (traverses && !sl_draw_list_cull_by_portals(&list, visibility))) {
        return SL_FAIL_MEMORY(error);
    }
    if (query->mesh && list.count > SL_MAX_MESH_BILLBOARDS) {
        return SL_FAIL(error, SL_LIMIT, "%zu billboards are drawn; the limit in a mesh is %d",
                       list.count, SL_MAX_MESH_BILLBOARDS);
    }
    *result = (sl_billboards_result){
        .count = list.count,
        .indices = (const int32_t *)list.drawn.numbers,
        .depths = (const float *)list.drawn.depths,
        .status_count = query->billboards.count,
        .statuses = list.drawn.statuses,
        .widened = traverses && visibility->traversal.widened,
    };
    if ((query->mesh && !sl_draw_list_pack(&list, scratch)) ||
        !sl_draw_list_sort(&list, query->order == SL_FARTHEST_FIRST, scratch) ||
        (query->mesh && !sl_draw_list_mesh(&list, query->z_ahead, scratch, result)) ||
        (list.source_count > 1 && !(result->sets = split_numbers(&list, scratch)))) {
        return SL_FAIL_MEMORY(error);
    }
    return SL_OK;
}
