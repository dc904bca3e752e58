#include "bridge.h"

#include "batch.h"
#include "clock.h"
#include "fail.h"
#include "json.h"

#include <inttypes.h>
#include <string.h>

static const sl_operation *const allowed[] = {
    &sl_worlds_operation,    &sl_instances_operation,  &sl_describe_operation,
    &sl_triangles_operation, &sl_shapes_operation,     &sl_tfrags_operation,
    &sl_doors_operation,     &sl_movers_operation,     &sl_viewers_operation,
    &sl_visible_operation,   &sl_views_operation,      &sl_trace_operation,
    &sl_explain_operation,   &sl_sight_operation,      &sl_ground_operation,
    &sl_clip_operation,      &sl_billboards_operation, NULL,
};

static const sl_operation *find_operation(const char *name) {
    const sl_operation *const *each = allowed;
    while (*each && strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}

static sl_status fill_batch(viewer_bridge *bridge, json_t *question, const sl_operation **operation,
                            sl_error *error) {
    const char *world = NULL;
    const char *instance = NULL;
    const char *name = NULL;
    json_t *query = NULL;
    json_error_t problem;
    if (json_unpack_ex(question, &problem, JSON_STRICT, "{s?s s?s ss so}", "world", &world,
                       "instance", &instance, "operation", &name, "query", &query) != 0) {
        return SL_FAIL(error, SL_INVALID, "the question is wrong: %s", problem.text);
    }
    *operation = find_operation(name);
    if (!*operation) {
        return SL_FAIL(error, SL_UNSUPPORTED, "the viewer does not pass on '%s'", name);
    }
    ProtobufCMessage *message = NULL;
    bridge->arena.limit_bytes = 64 * (size_t)VIEWER_QUESTION_BYTES;
    sl_arena_reset(&bridge->arena);
    SL_TRY(viewer_message_from_json((*operation)->query->empty->descriptor, query, &bridge->arena,
                                    &message, error));
    if (!bridge->batch) {
        SL_TRY(sl_batch_create(&bridge->batch, error));
    }
    sl_batch_reset(bridge->batch, world);
    sl_batch_use_instance(bridge->batch, instance);
    sl_batch_add_message(bridge->batch, *operation, message);
    return SL_OK;
}

static sl_status call(viewer_bridge *bridge, int64_t *microseconds, sl_error *error) {
    if (!bridge->client) {
        SL_TRY(sl_client_connect(&bridge->daemon, &bridge->client, error));
    }
    uint64_t start_ns = sl_now_ns();
    sl_status status = sl_client_call(bridge->client, bridge->batch, bridge->timeout_ms, error);
    *microseconds = (int64_t)(sl_now_ns() - start_ns) / 1000;
    if (!sl_client_connected(bridge->client)) {
        sl_client_destroy(bridge->client);
        bridge->client = NULL;
    }
    return status;
}

static int append_text(const char *text, size_t size, void *answer) {
    return sl_buffer_append(answer, text, size) ? 0 : -1;
}

sl_status viewer_bridge_ask(viewer_bridge *bridge, const sl_buffer *question, sl_buffer *answer,
                            size_t *json_offset, sl_error *error) {
    json_error_t problem;
    json_t *asked =
        json_loadb((const char *)sl_buffer_front(question), sl_buffer_size(question), 0, &problem);
    if (!asked) {
        return SL_FAIL(error, SL_INVALID, "the question is not JSON: %s", problem.text);
    }
    const sl_operation *operation = NULL;
    sl_status status = fill_batch(bridge, asked, &operation, error);
    json_decref(asked);
    SL_TRY(status);

    int64_t microseconds = 0;
    ProtobufCMessage *result = NULL;
    SL_TRY(call(bridge, &microseconds, error));
    SL_TRY(sl_batch_get_message(bridge->batch, 0, operation, &result, error));
    json_t *reply = json_pack("{so so sI}", "result", viewer_message_to_json(result, answer),
                              "hash", json_sprintf("%" PRIu64, sl_batch_world_hash(bridge->batch)),
                              "microseconds", (json_int_t)microseconds);
    *json_offset = sl_buffer_size(answer);
    bool written = reply && json_dump_callback(reply, append_text, answer, JSON_COMPACT) == 0;
    json_decref(reply);
    return written ? SL_OK : SL_FAIL_MEMORY(error);
}

void viewer_bridge_free(viewer_bridge *bridge) {
    sl_batch_destroy(bridge->batch);
    sl_client_destroy(bridge->client);
    sl_arena_free(&bridge->arena);
}
