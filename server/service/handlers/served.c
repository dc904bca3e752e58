/* The operations that list or change what the daemon serves. */
#include "handlers.h"
#include "ops/log.h"
#include "ops/stats.h"

static sl_status add_worlds(sl_call *call, sl_served_world *const *served, size_t count,
                            sl_error *error) {
    SL_TRY(claim_items(call, count, error));
    sl_world_summary *rows = sl_arena_allocate(call->arena, count, sizeof *rows);
    if (!rows) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        const sl_description *world = sl_world_describe(served[i]->world);
        rows[i] = (sl_world_summary){
            .name = served[i]->name,
            .hash = world->hash,
            .up = world->up,
            .triangle_count = world->triangle_count,
            .object_count = world->object_count,
            .cluster_count = world->cluster_count,
            .portal_count = world->portal_count,
            .tfrag_count = world->tfrag_count,
        };
    }
    Sightline__V1__WorldsResult wire;
    SL_TRY(sl_worlds_result_to_wire(&(sl_worlds_result){rows, count}, call->arena, &wire, error));
    return sl_reply_add_result(call->reply, KIND(WORLDS), &wire.base, error);
}

sl_status sl_answer_worlds(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    size_t count = 0;
    sl_served_world **served = sl_registry_list(call->host->registry, call->arena, &count);
    if (!served) {
        return SL_FAIL_MEMORY(error);
    }
    sl_status status = add_worlds(call, served, count, error);
    for (size_t i = 0; i < count; i++) {
        sl_served_world_release(served[i]);
    }
    return status;
}

sl_status sl_answer_instances(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    sl_instances_result result;
    SL_TRY(sl_instances_list(call->host->instances, call->arena, &result, error));
    count_rows(call, result.count);
    Sightline__V1__InstancesResult wire;
    SL_TRY(sl_instances_result_to_wire(&result, call->arena, &wire, error));
    return sl_reply_add_result(call->reply, KIND(INSTANCES), &wire.base, error);
}

sl_status sl_answer_stats(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    sl_stats_result result;
    SL_TRY(sl_stats_list(call->host, call->arena, &result, error));
    count_rows(call, result.count);
    Sightline__V1__StatsResult wire = sl_stats_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(STATS), &wire.base, error);
}

sl_status sl_answer_upload(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_upload_progress progress;
    SL_TRY(sl_uploads_receive(call->host->uploads, call->upload, call->request->world,
                              operation->upload, call->waker, &progress, error));
    call->suspended = progress.building;
    if (call->suspended) {
        return SL_OK;
    }
    Sightline__V1__UploadResult wire = SIGHTLINE__V1__UPLOAD_RESULT__INIT;
    wire.hash = progress.hash;
    return sl_reply_add_result(call->reply, KIND(UPLOAD), &wire.base, error);
}

sl_status sl_answer_unload(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    SL_TRY(sl_registry_remove(call->host->registry, call->request->world, error));
    sl_log(SL_LOG_INFO, "unloaded world '%s'", call->request->world);
    return answer_done(call, operation, error);
}
