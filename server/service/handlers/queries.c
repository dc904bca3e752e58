/* The operations that read a world, as loaded or as an instance has changed it. */
#include <sightline.handlers.h>

#include <stdlib.h>

sl_status sl_answer_sight(sl_call *call, const sl_sight_query *query, sl_sight_result *result,
                          sl_error *error) {
    return sl_world_sight(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_ground(sl_call *call, const sl_ground_query *query, sl_ground_result *result,
                           sl_error *error) {
    return sl_world_ground(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_walk(sl_call *call, const sl_walk_query *query, sl_walk_result *result,
                         sl_error *error) {
    return sl_world_walk(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_sweep(sl_call *call, const sl_sweep_query *query, sl_sweep_result *result,
                          sl_error *error) {
    return sl_world_sweep(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_move(sl_call *call, const sl_move_query *query, sl_move_result *result,
                         sl_error *error) {
    return sl_world_move(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_snap(sl_call *call, const sl_snap_query *query, sl_snap_result *result,
                         sl_error *error) {
    return sl_world_snap(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_random_points(sl_call *call, const sl_random_points_query *query,
                                  sl_random_points_result *result, sl_error *error) {
    return sl_world_random_points(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_locate(sl_call *call, const sl_locate_query *query, sl_locate_result *result,
                           sl_error *error) {
    return sl_world_locate(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_visible(sl_call *call, const sl_visible_query *query, sl_visible_result *result,
                            sl_error *error) {
    return sl_world_visible(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_views(sl_call *call, const sl_views_query *query, sl_views_result *result,
                          sl_error *error) {
    return sl_world_views(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_explain(sl_call *call, const sl_explain_query *query, sl_explain_result *result,
                            sl_error *error) {
    return sl_world_explain(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_trace(sl_call *call, const sl_visible_query *query, sl_trace_result *result,
                          sl_error *error) {
    return sl_world_trace(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_clip(sl_call *call, const sl_clip_query *query, sl_clip_result *result,
                         sl_error *error) {
    return sl_world_clip(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_clip_views(sl_call *call, const sl_clip_views_query *query,
                               sl_clip_views_result *result, sl_error *error) {
    return sl_world_clip_views(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_tfrags(sl_call *call, const sl_tfrags_query *query, sl_tfrags_result *result,
                           sl_error *error) {
    return sl_world_tfrags(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_billboards(sl_call *call, const sl_billboards_query *query,
                               sl_billboards_result *result, sl_error *error) {
    return sl_world_billboards(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_billboard_set(sl_call *call, const sl_billboard_set_query *query,
                                  sl_billboard_set_result *result, sl_error *error) {
    return sl_world_billboard_set(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_doors(sl_call *call, const sl_doors_query *query, sl_doors_result *result,
                          sl_error *error) {
    return sl_world_doors(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_movers(sl_call *call, sl_movers_result *result, sl_error *error) {
    return sl_world_movers(call->world, call->context->scratch, result, error);
}

sl_status sl_answer_locks(sl_call *call, sl_locks_result *result, sl_error *error) {
    return sl_world_locks(call->world, call->context->scratch, result, error);
}

/* These count items that are neither columns of the query nor entries of the result. */

static void count_description(sl_call *call, const sl_description *result) {
    sl_call_count_rows(call, result->system_count + result->cluster_count + result->portal_count +
                                 result->object_count + result->surface_count);
}

sl_status sl_answer_describe(sl_call *call, sl_description *result, sl_error *error) {
    (void)error;
    *result = *sl_world_describe(call->world);
    count_description(call, result);
    return SL_OK;
}

/* Leaves in the table only what the owners from `first` up to `end` have. */
static sl_status select_keys(sl_key_table *table, size_t first, size_t end, sl_arena *arena,
                             sl_error *error) {
    size_t first_run = sl_key_runs_before(*table, (int32_t)first);
    size_t run_count = sl_key_runs_before(*table, (int32_t)end) - first_run;
    size_t most = 0;
    for (size_t i = 0; i < run_count; i++) {
        most += table->runs[first_run + i].count;
    }
    sl_key_run *runs = sl_arena_allocate(arena, run_count, sizeof *runs);
    sl_key *keys =
        sl_arena_allocate(arena, most < table->count ? most : table->count, sizeof *keys);
    /* By where a run began: where it now ends, or 0. */
    uint32_t *ends = runs && keys ? calloc(table->count + 1, sizeof *ends) : NULL;
    if (!ends) {
        return arena->over_limit ? SL_FAIL(error, SL_LIMIT, "the keys pass the limit on a reply")
                                 : SL_FAIL_MEMORY(error);
    }
    uint32_t count = 0;
    for (size_t i = 0; i < run_count; i++) {
        sl_key_run run = table->runs[first_run + i];
        if (ends[run.first] == 0) {
            memcpy(keys + count, table->keys + run.first, run.count * sizeof *keys);
            count += run.count;
            ends[run.first] = count;
        }
        runs[i] = (sl_key_run){run.owner, ends[run.first] - run.count, run.count};
    }
    free(ends);
    *table = (sl_key_table){runs, run_count, keys, count};
    return SL_OK;
}

sl_status sl_answer_describe_part(sl_call *call, const sl_describe_part_query *query,
                                  sl_description *result, sl_error *error) {
    const sl_description *world = sl_world_describe(call->world);
    size_t first = query->first_object;
    if (first > world->object_count) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no object %zu; the world has %zu", first,
                       world->object_count);
    }
    size_t left = world->object_count - first;
    *result = *world;
    result->objects += first;
    result->object_count =
        query->object_count && query->object_count < left ? query->object_count : left;
    count_description(call, result);
    return select_keys(&result->object_keys, first, first + result->object_count,
                       &call->context->arena, error);
}

sl_status sl_answer_placements(sl_call *call, const sl_placements_query *query,
                               sl_placements_result *result, sl_error *error) {
    return sl_world_placements(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_samples(sl_call *call, const sl_samples_query *query, sl_samples_result *result,
                            sl_error *error) {
    /* The first sample tells the field's size, before any memory is spent on the rest. */
    sl_scratch *scratch = call->context->scratch;
    SL_TRY(sl_world_samples(call->world, scratch,
                            &(sl_samples_query){query->object, query->first, 1}, result, error));
    size_t remaining = (size_t)result->columns * result->rows - query->first;
    SL_TRY(sl_call_charge_items(
        call, query->count && query->count < remaining ? query->count : remaining, error));
    return sl_world_samples(call->world, scratch, query, result, error);
}

sl_status sl_answer_triangles(sl_call *call, const sl_triangles_query *query,
                              sl_triangles_result *result, sl_error *error) {
    const sl_description *world = sl_world_describe(call->world);
    size_t object = (size_t)query->mesh_of.value;
    size_t total = !query->mesh_of.set            ? world->triangle_count
                   : object < world->object_count ? world->objects[object].triangle_count
                                                  : 0;
    size_t remaining = query->first < total ? total - query->first : 0;
    SL_TRY(sl_call_charge_items(
        call, query->count && query->count < remaining ? query->count : remaining, error));
    return sl_world_triangles(call->world, call->context->scratch, query, result, error);
}

sl_status sl_answer_volume_triangles(sl_call *call, const sl_volume_triangles_query *query,
                                     sl_volume_triangles_result *result, sl_error *error) {
    SL_TRY(sl_world_volume_triangles(call->world, call->context->scratch, query, result, error));
    return sl_call_charge_items(call, result->count, error);
}

sl_status sl_answer_shapes(sl_call *call, sl_shapes_result *result, sl_error *error) {
    SL_TRY(sl_world_shapes(call->world, call->context->scratch, result, error));
    sl_call_count_rows(call, result->cluster_count + result->portal_count + result->object_count);
    return SL_OK;
}

sl_status sl_answer_viewers(sl_call *call, const sl_viewers_query *query, sl_viewers_result *result,
                            sl_error *error) {
    if (!*call->instance_name) {
        return SL_FAIL(error, SL_INVALID, "viewers needs an instance");
    }
    return sl_instance_viewers(call->session->lock.instance, call->context->scratch, query, result,
                               error);
}
