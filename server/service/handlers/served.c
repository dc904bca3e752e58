/* The operations that list or change what the daemon serves. */
#include "ops/log.h"
#include "ops/stats.h"

#include <sightline.handlers.h>

#include <string.h>

static sl_world_summary summarize(const sl_served_world *served, sl_arena *arena) {
    const sl_description *world = sl_world_describe(served->world);
    return (sl_world_summary){
        .name = sl_arena_copy_text(arena, served->name, strlen(served->name)),
        .hash = world->hash,
        .up = world->up,
        .triangle_count = world->triangle_count,
        .object_count = world->object_count,
        .cluster_count = world->cluster_count,
        .portal_count = world->portal_count,
        .tfrag_count = world->tfrag_count,
    };
}

sl_status sl_answer_worlds(sl_call *call, sl_worlds_result *result, sl_error *error) {
    sl_arena *arena = &call->context->arena;
    size_t count = 0;
    sl_served_world **served = sl_registry_list(call->host->registry, arena, &count);
    sl_world_summary *rows = sl_arena_allocate(arena, count, sizeof *rows);
    for (size_t i = 0; served && i < count; i++) {
        if (rows) {
            rows[i] = summarize(served[i], arena);
        }
        sl_served_world_release(served[i]);
    }
    *result = (sl_worlds_result){rows, count};
    if (arena->over_limit || arena->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    return sl_call_charge_items(call, count, error);
}

sl_status sl_answer_instances(sl_call *call, sl_instances_result *result, sl_error *error) {
    SL_TRY(sl_instances_list(call->host->instances, &call->context->arena, result, error));
    sl_call_count_rows(call, result->count);
    return SL_OK;
}

sl_status sl_answer_stats(sl_call *call, sl_stats_result *result, sl_error *error) {
    return sl_stats_list(call->host, &call->context->arena, result, error);
}

sl_status sl_answer_upload(sl_call *call, const sl_upload_slice *query, sl_upload_result *result,
                           sl_error *error) {
    sl_upload_progress progress;
    SL_TRY(sl_uploads_receive(call->host->uploads, &call->session->upload, call->world_name, query,
                              call->session->waker, &progress, error));
    call->suspended = progress.building;
    result->hash = progress.hash;
    return SL_OK;
}

sl_status sl_answer_unload(sl_call *call, sl_error *error) {
    SL_TRY(sl_registry_remove(call->host->registry, call->world_name, error));
    sl_log(SL_LOG_INFO, "unloaded world '%s'", call->world_name);
    return SL_OK;
}
