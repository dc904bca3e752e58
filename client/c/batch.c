#include "batch.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Far above a daemon's default limit on frames, and within protobuf's own. */
    REQUEST_BYTES = 1 << 30
};

typedef struct asked {
    const sl_operation *operation;
    sl_any_query query; /* For its options and counts. What it points to may be gone. */
} asked;

static size_t operation_count(const sl_batch *batch) {
    return sl_buffer_size(&batch->operations) / sizeof(asked);
}

static asked *asked_at(const sl_batch *batch, size_t index) {
    return (asked *)batch->operations.block + index;
}

sl_status sl_batch_create(sl_batch **batch, sl_error *error) {
    *batch = calloc(1, sizeof **batch);
    if (!*batch) {
        return SL_FAIL_MEMORY(error);
    }
    (*batch)->query_arena.limit_bytes = SIZE_MAX;
    return SL_OK;
}

void sl_batch_destroy(sl_batch *batch) {
    if (batch) {
        sl_batch_abandon(batch);
        sl_buffer_free(&batch->request);
        sl_buffer_free(&batch->operations);
        sl_set_steps_free(&batch->set_steps);
        sl_buffer_free(&batch->world);
        sl_buffer_free(&batch->instance);
        sl_arena_free(&batch->query_arena);
        sl_arena_free(&batch->arena);
        free(batch);
    }
}

static void append_fields(sl_batch *batch, const sl_wire_request *fields) {
    sl_status status = sl_message_append(&batch->request, &fields->base, REQUEST_BYTES);
    if (status == SL_LIMIT) {
        sl_error_set(&batch->build_error, status, "the batch passes the limit of %d bytes",
                     REQUEST_BYTES);
    } else if (status != SL_OK) {
        (void)SL_FAIL_MEMORY(&batch->build_error);
    }
}

static void keep_name(sl_batch *batch, sl_buffer *kept, const char *name) {
    sl_buffer_truncate(kept, 0);
    if (name && *name && !sl_buffer_append(kept, name, strlen(name) + 1)) {
        (void)SL_FAIL_MEMORY(&batch->build_error);
    }
}

static void forget_reply(sl_batch *batch) {
    batch->reply = NULL;
    batch->failure.status = SL_OK;
}

void sl_batch_reset(sl_batch *batch, const char *world) {
    sl_batch_abandon(batch);
    forget_reply(batch);
    sl_buffer_truncate(&batch->request, 0);
    sl_buffer_truncate(&batch->operations, 0);
    sl_set_steps_reset(&batch->set_steps);
    batch->build_error.status = SL_OK;
    batch->changes_state = batch->creates_instance = false;
    keep_name(batch, &batch->world, world);
    keep_name(batch, &batch->instance, NULL);
    if (world) {
        sl_wire_request fields = SIGHTLINE__V1__REQUEST__INIT;
        fields.world = sl_text_to_wire(world);
        append_fields(batch, &fields);
    }
}

void sl_batch_use_instance(sl_batch *batch, const char *instance) {
    if (batch->build_error.status != SL_OK) {
        return;
    }
    if (operation_count(batch) > 0 || batch->queue) {
        sl_error_set(&batch->build_error, SL_INVALID,
                     "a batch's instance must be named before its operations are added");
    } else if (instance && !*instance) {
        sl_error_set(&batch->build_error, SL_INVALID, "the instance's name is empty");
    } else if (instance) {
        sl_wire_request fields = SIGHTLINE__V1__REQUEST__INIT;
        fields.instance = sl_text_to_wire(instance);
        keep_name(batch, &batch->instance, instance);
        append_fields(batch, &fields);
    }
}

void sl_batch_take_request(sl_batch *batch, const sl_wire_request *request) {
    sl_batch_reset(batch, NULL);
    for (size_t i = 0; i < request->n_operations; i++) {
        asked each = {.operation = sl_operation_find(request->operations[i]->kind_case)};
        batch->changes_state |= each.operation && each.operation->access != SL_ACCESS_READ;
        if (!sl_buffer_append(&batch->operations, &each, sizeof each)) {
            (void)SL_FAIL_MEMORY(&batch->build_error);
        }
    }
    sl_wire_request fields = *request;
    fields.id = 0;
    fields.token = sl_text_to_wire(NULL);
    append_fields(batch, &fields);
}

static size_t add_message(sl_batch *batch, const sl_operation *operation, ProtobufCMessage *query) {
    size_t index = operation_count(batch);
    if (batch->queue) {
        sl_error_set(&batch->build_error, SL_INVALID, "%s was added to a pending batch",
                     operation->name);
    }
    if (batch->build_error.status != SL_OK) {
        return index;
    }
    if (!sl_buffer_append(&batch->operations, &(asked){.operation = operation}, sizeof(asked))) {
        (void)SL_FAIL_MEMORY(&batch->build_error);
        return index;
    }
    batch->changes_state |= operation->access != SL_ACCESS_READ;
    batch->creates_instance |= operation == &sl_create_instance_operation;
    sl_wire_operation wire = SIGHTLINE__V1__OPERATION__INIT;
    sl_message_set_member(&wire.base, operation->number, query);
    sl_wire_request fields = SIGHTLINE__V1__REQUEST__INIT;
    fields.operations = (sl_wire_operation *[]){&wire};
    fields.n_operations = 1;
    append_fields(batch, &fields);
    return index;
}

size_t sl_batch_add(sl_batch *batch, const sl_operation *operation, const void *query) {
    static const sl_any_query defaults;
    query = query ? query : &defaults;
    ProtobufCMessage *wire = NULL;
    /* The first failure is the one to report. */
    if (batch->build_error.status == SL_OK) {
        sl_query_to_wire(operation, query, &batch->query_arena, &wire, &batch->build_error);
    }
    size_t index = add_message(batch, operation, wire);
    sl_arena_reset(&batch->query_arena);
    if (index < operation_count(batch)) {
        memcpy(&asked_at(batch, index)->query, query, operation->query->bytes);
        if (!sl_set_steps_add(&batch->set_steps, index, operation, query)) {
            (void)SL_FAIL_MEMORY(&batch->build_error);
        }
    }
    return index;
}

void sl_batch_enqueue(sl_batch *batch, sl_batch_queue *queue) {
    forget_reply(batch);
    batch->id = 0;
    batch->transmitted = false;
    batch->queue = queue;
    TAILQ_INSERT_TAIL(&queue->batches, batch, link);
    queue->next_to_write = queue->next_to_write ? queue->next_to_write : batch;
}

static size_t copy_bytes(const sl_batch *copy) {
    return sizeof *copy + copy->request.capacity;
}

void sl_batch_dequeue(sl_batch *batch) {
    sl_batch_queue *queue = batch->queue;
    if (!queue) {
        return;
    }
    if (queue->next_to_write == batch) {
        queue->next_to_write = TAILQ_NEXT(batch, link);
    }
    TAILQ_REMOVE(&queue->batches, batch, link);
    batch->queue = NULL;
}

void sl_batch_drop_copy(sl_batch *copy) {
    copy->queue->copy_bytes -= copy_bytes(copy);
    sl_batch_dequeue(copy);
    sl_buffer_free(&copy->request);
    free(copy);
}

static void leave_copy(sl_batch *batch) {
    sl_batch_queue *queue = batch->queue;
    size_t size = sl_buffer_size(&batch->request);
    sl_batch *copy = malloc(sizeof *copy);
    uint8_t *bytes = copy ? malloc(size) : NULL;
    if (!bytes) {
        free(copy);
        queue->out_of_memory = true;
        return;
    }
    memcpy(bytes, sl_buffer_front(&batch->request), size);
    *copy = (sl_batch){.request = {.block = bytes, .end = size, .capacity = size},
                       .changes_state = true,
                       .set_steps.has_viewers = batch->set_steps.has_viewers,
                       .queue = queue,
                       .is_copy = true};
    queue->copy_bytes += copy_bytes(copy);
    TAILQ_INSERT_AFTER(&queue->batches, batch, copy, link);
}

void sl_batch_abandon(sl_batch *batch) {
    if (batch->queue && batch->changes_state && !batch->transmitted) {
        leave_copy(batch);
    }
    sl_batch_dequeue(batch);
}

sl_status sl_error_from_wire(const sl_wire_error *wire, sl_error *error) {
    sl_status status = SL_UNSUPPORTED; /* For the codes of a later daemon. */
    if (wire->code != SIGHTLINE__V1__ERROR_CODE__ERROR_CODE_UNSPECIFIED &&
        protobuf_c_enum_descriptor_get_value(&sightline__v1__error_code__descriptor,
                                             (int)wire->code)) {
        status = (sl_status)wire->code;
    }
    return SL_FAIL(error, status, "%s", wire->message);
}

void sl_batch_finish(sl_batch *batch, const sl_wire_reply *reply) {
    sl_batch_dequeue(batch);
    if (reply->error) {
        sl_error_from_wire(reply->error, &batch->failure);
    } else if (reply->n_results != operation_count(batch)) {
        sl_error_set(&batch->failure, SL_PROTOCOL, "the reply has %zu results for %zu operations",
                     reply->n_results, operation_count(batch));
    } else {
        batch->reply = reply;
    }
}

sl_status sl_batch_outcome(const sl_batch *batch, sl_error *error) {
    if (batch->reply) {
        return SL_OK;
    }
    if (batch->failure.status != SL_OK) {
        return SL_FAIL(error, batch->failure.status, "%s", batch->failure.message);
    }
    return SL_FAIL(error, SL_INVALID, "the batch %s",
                   batch->queue ? "is still pending" : "has not been sent");
}

bool sl_batch_pending(const sl_batch *batch) {
    return batch->queue != NULL;
}

uint64_t sl_batch_world_hash(const sl_batch *batch) {
    return batch->reply ? batch->reply->world_hash : 0;
}

static sl_status check_index(const sl_batch *batch, size_t index, sl_error *error) {
    SL_TRY(sl_batch_outcome(batch, error));
    if (index >= batch->reply->n_results) {
        return SL_FAIL(error, SL_INVALID, "there is no operation %zu in a batch of %zu", index,
                       batch->reply->n_results);
    }
    return SL_OK;
}

static sl_status get_message(const sl_batch *batch, size_t index, const sl_operation *operation,
                             ProtobufCMessage **result, sl_error *error) {
    SL_TRY(check_index(batch, index, error));
    if (asked_at(batch, index)->operation != operation) {
        return SL_FAIL(error, SL_INVALID, "operation %zu is %s, not %s", index,
                       asked_at(batch, index)->operation->name, operation->name);
    }
    const sl_wire_result *wire = batch->reply->results[index];
    if (wire->kind_case == SIGHTLINE__V1__RESULT__KIND_ERROR) {
        return sl_error_from_wire(wire->error, error);
    }
    *result = sl_message_member(&wire->base, operation->number);
    if (!*result) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply's result %zu is not one of %s", index,
                       operation->name);
    }
    return SL_OK;
}

sl_status sl_batch_get(sl_batch *batch, size_t index, const sl_operation *operation, void *result,
                       sl_error *error) {
    ProtobufCMessage *wire = NULL;
    SL_TRY(get_message(batch, index, operation, &wire, error));
    sl_codec codec = {&batch->arena, error, .is_reply = true,
                      .query = &asked_at(batch, index)->query,
                      .world_hash = batch->reply->world_hash};
    SL_TRY(sl_result_from_wire(operation, wire, result, codec));
    return sl_set_steps_read(&batch->set_steps, index, batch->reply->instance_id, &batch->arena,
                             result)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

sl_status sl_batch_get_status(sl_batch *batch, size_t index, sl_error *error) {
    ProtobufCMessage *result = NULL;
    SL_TRY(check_index(batch, index, error));
    return get_message(batch, index, asked_at(batch, index)->operation, &result, error);
}
