/* The billboards query: gather the sources, find depths, cull, sort, and make the mesh. */
#include "fail.h"
#include "games/billboards/draw_list.h"
#include "games/billboards/sort.h"
#include "queries/visibility/visibility.h"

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

/* Sets scratch->lens, and for portals, where the walk starts. */
static sl_status take_camera(sl_draw_list *lineup, const sl_world *world, sl_scratch *scratch,
                             const sl_billboards_query *query, sl_error *error) {
    sl_projection *lens = &scratch->lens;
    sl_visible_query view = {.camera = query->camera, .system = query->system, .shut = query->shut};
    SL_TRY(query->cull_by_portals
               ? sl_visibility_prepare(world, scratch, &view, error)
               : sl_projection_from_camera(lens, &query->camera, world->description.up, error));
    /* An off-centre or sheared projection mixes other axes into its own. */
    lineup->right = sl_normalize(
        sl_sub(lens->across, sl_scale(lens->depth, sl_dot(lens->across, lens->depth))));
    sl_vec3 up = sl_cross(lineup->right, lens->depth);
    lineup->up = sl_scale(up, sl_dot(up, lens->upward) < 0 ? -1 : 1);
    lineup->rules = (sl_billboard_rules){
        .frustum = sl_frustum_of(lens),
        .cull_by_view = query->cull_by_view || query->cull_by_portals,
        .x_by_width = (float)(sl_dot(lens->across, lineup->right) / 2),
        .y_by_width = (float)fabs(sl_dot(lens->upward, lineup->right) / 2),
        .y_by_height = (float)(sl_dot(lens->upward, lineup->up) / 2),
    };
    return SL_OK;
}

static sl_status find_sources(sl_draw_list *lineup, const sl_world *world, sl_columns *columns,
                              const sl_billboards_query *query, size_t *total, sl_error *error) {
    lineup->source_count = query->set_count + (query->billboards.count > 0);
    lineup->sources = sl_columns_take(columns, lineup->source_count, sizeof *lineup->sources);
    if (!lineup->sources) {
        return SL_FAIL_MEMORY(error);
    }
    *total = 0;
    for (size_t i = 0; i < lineup->source_count; i++) {
        sl_source *source = &lineup->sources[i];
        *source = (sl_source){query->billboards, (uint32_t)*total, SL_NONE};
        if (i < query->set_count) {
            SL_TRY(sl_billboard_set_find(world, query->sets[i], &source->set, error));
            source->billboards = sl_members_columns(sl_billboard_set_members(world, source->set));
        }
        if (source->billboards.count > SL_MAX_BILLBOARDS - *total) {
            return SL_FAIL(error, SL_LIMIT, "the query passes the limit of %d billboards",
                           SL_MAX_BILLBOARDS);
        }
        *total += source->billboards.count;
    }
    return SL_OK;
}

/* False when memory ran out. */
static bool find_depths(sl_draw_list *lineup, sl_scratch *scratch, size_t total, size_t own_count) {
    sl_columns *columns = &scratch->columns;
    sl_depth_columns *drawn = &lineup->drawn;
    drawn->depths = sl_columns_take(columns, total + SL_BILLBOARD_PADDING, sizeof(uint32_t));
    drawn->numbers = sl_columns_take(columns, total + SL_BILLBOARD_PADDING, sizeof(uint32_t));
    drawn->statuses = sl_columns_take(columns, own_count + SL_BILLBOARD_PADDING, 1);
    if (lineup->source_count > 1) {
        lineup->sources_by_number = sl_columns_take(columns, total, sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < lineup->source_count && !columns->out_of_memory; i++) {
        const sl_source *source = &lineup->sources[i];
        size_t first = lineup->count;
        sl_depth_columns rest = {drawn->depths + first, drawn->numbers + first,
                                 source->set == SL_NONE ? drawn->statuses : NULL};
        lineup->count += SL_KERNEL(scratch, sl_depths)(&source->billboards, source->first_number,
                                                       &lineup->rules, rest);
        for (size_t j = first; lineup->sources_by_number && j < lineup->count; j++) {
            lineup->sources_by_number[drawn->numbers[j]] = i;
        }
    }
    return !columns->out_of_memory;
}

/* Turns numbers into indices, in place, and gives their sets. NULL when memory ran out. */
static const int32_t *split_numbers(const sl_draw_list *lineup, sl_columns *columns) {
    int32_t *sets = sl_columns_take(columns, lineup->count, sizeof *sets);
    for (size_t i = 0; sets && i < lineup->count; i++) {
        const sl_source *source = sl_draw_list_source(lineup, lineup->drawn.numbers[i]);
        lineup->drawn.numbers[i] -= source->first_number;
        sets[i] = source->set;
    }
    return sets;
}

sl_status sl_world_billboards(const sl_world *world, sl_scratch *scratch,
                              const sl_billboards_query *query, sl_billboards_result *result,
                              sl_error *error) {
    *result = (sl_billboards_result){0};
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    sl_draw_list lineup = {0};
    size_t total;
    SL_TRY(check_query(query, error));
    SL_TRY(take_camera(&lineup, world, scratch, query, error));
    SL_TRY(find_sources(&lineup, world, columns, query, &total, error));
    bool walks = query->cull_by_portals && world->description.cluster_count > 0;
    if (!find_depths(&lineup, scratch, total, query->billboards.count) ||
        (walks && !sl_draw_list_drop_hidden(&lineup, world, scratch))) {
        return SL_FAIL_MEMORY(error);
    }
    if (query->mesh && lineup.count > SL_MAX_MESH_BILLBOARDS) {
        return SL_FAIL(error, SL_LIMIT, "%zu billboards are drawn; the limit in a mesh is %d",
                       lineup.count, SL_MAX_MESH_BILLBOARDS);
    }
    sl_billboards_result sorted = {
        .count = lineup.count,
        .indices = (const int32_t *)lineup.drawn.numbers,
        .depths = (const float *)lineup.drawn.depths,
        .status_count = query->billboards.count,
        .statuses = lineup.drawn.statuses,
        .widened = walks && scratch->walk.widened,
    };
    if ((query->mesh && !sl_draw_list_pack(&lineup, columns)) ||
        !sl_sort_by_depth(lineup.drawn.depths, lineup.drawn.numbers, lineup.count,
                          query->order == SL_FARTHEST_FIRST, columns) ||
        (query->mesh && !sl_draw_list_mesh(&lineup, query->z_ahead, columns, &sorted)) ||
        (lineup.source_count > 1 && !(sorted.sets = split_numbers(&lineup, columns)))) {
        return SL_FAIL_MEMORY(error);
    }
    *result = sorted;
    return SL_OK;
}
