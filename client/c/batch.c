#include "batch.h"

#include "fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Far above a daemon's default limit on frames, and within protobuf's own. */
    REQUEST_BYTES = 1 << 30
};

typedef struct asked {
    sl_operation_kind kind;
    sl_shape shape;
} asked;

static size_t operation_count(const sl_batch *batch) {
    return sl_buffer_size(&batch->operations) / sizeof(asked);
}

static const char *kind_name(sl_operation_kind kind) {
    return protobuf_c_message_descriptor_get_field(&sightline__v1__operation__descriptor, kind)
        ->name;
}

sl_status sl_batch_create(sl_batch **batch, sl_error *error) {
    *batch = calloc(1, sizeof **batch);
    return *batch ? SL_OK : SL_FAIL_MEMORY(error);
}

void sl_batch_destroy(sl_batch *batch) {
    if (batch) {
        sl_batch_dequeue(batch);
        sl_buffer_free(&batch->request);
        sl_buffer_free(&batch->operations);
        sl_buffer_free(&batch->world);
        sl_buffer_free(&batch->instance);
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

static bool changes_state(sl_operation_kind kind) {
    switch (kind) {
    case KIND(CREATE_INSTANCE):
    case KIND(RESET_INSTANCE):
    case KIND(DROP_INSTANCE):
    case KIND(SET_DOORS):
    case KIND(SET_MOVERS):
    case KIND(SET_LOCKS):
    case KIND(SET_BILLBOARDS):
    case KIND(WATCH):
    case KIND(UPLOAD):
    case KIND(UNLOAD):
        return true;
    default:
        return false;
    }
}

static void forget_reply(sl_batch *batch) {
    batch->reply = NULL;
    batch->failure.status = SL_OK;
}

void sl_batch_reset(sl_batch *batch, const char *world) {
    sl_batch_dequeue(batch);
    forget_reply(batch);
    sl_buffer_truncate(&batch->request, 0);
    sl_buffer_truncate(&batch->operations, 0);
    batch->build_error.status = SL_OK;
    batch->changes_state = batch->creates_instance = false;
    keep_name(batch, &batch->world, world);
    keep_name(batch, &batch->instance, NULL);
    if (world) {
        sl_wire_request fields = SIGHTLINE__V1__REQUEST__INIT;
        fields.world = (char *)world;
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
        fields.instance = (char *)instance;
        keep_name(batch, &batch->instance, instance);
        append_fields(batch, &fields);
    }
}

size_t sl_batch_add(sl_batch *batch, sl_operation_kind kind, ProtobufCMessage *query,
                    sl_shape shape) {
    size_t index = operation_count(batch);
    if (batch->queue) {
        sl_error_set(&batch->build_error, SL_INVALID, "%s was added to a pending batch",
                     kind_name(kind));
    }
    if (batch->build_error.status != SL_OK) {
        return index;
    }
    if (!sl_buffer_append(&batch->operations, &(asked){kind, shape}, sizeof(asked))) {
        (void)SL_FAIL_MEMORY(&batch->build_error);
        return index;
    }
    batch->changes_state |= changes_state(kind);
    batch->creates_instance |= kind == KIND(CREATE_INSTANCE);
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    sl_message_set_member(&operation.base, kind, query);
    sl_wire_request fields = SIGHTLINE__V1__REQUEST__INIT;
    fields.operations = (sl_wire_operation *[]){&operation};
    fields.n_operations = 1;
    append_fields(batch, &fields);
    return index;
}

void sl_batch_enqueue(sl_batch *batch, sl_batch_queue *queue, uint64_t id) {
    forget_reply(batch);
    batch->id = id;
    batch->queue = queue;
    TAILQ_INSERT_TAIL(queue, batch, link);
}

void sl_batch_dequeue(sl_batch *batch) {
    if (batch->queue) {
        TAILQ_REMOVE(batch->queue, batch, link);
        batch->queue = NULL;
    }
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

sl_status sl_batch_find(const sl_batch *batch, size_t index, sl_operation_kind kind, void **result,
                        sl_shape *shape, sl_error *error) {
    SL_TRY(sl_batch_outcome(batch, error));
    if (index >= batch->reply->n_results) {
        return SL_FAIL(error, SL_INVALID, "there is no operation %zu in a batch of %zu", index,
                       batch->reply->n_results);
    }
    const asked *operation = (const asked *)batch->operations.block + index;
    if (operation->kind != kind) {
        return SL_FAIL(error, SL_INVALID, "operation %zu is %s, not %s", index,
                       kind_name(operation->kind), kind_name(kind));
    }
    const sl_wire_result *wire = batch->reply->results[index];
    if (wire->kind_case == SIGHTLINE__V1__RESULT__KIND_ERROR) {
        return sl_error_from_wire(wire->error, error);
    }
    *result = sl_message_member(&wire->base, kind);
    if (!*result) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply's result %zu is not one of %s", index,
                       kind_name(kind));
    }
    if (shape) {
        *shape = operation->shape;
    }
    return SL_OK;
}

sl_status sl_batch_get_status(sl_batch *batch, size_t index, sl_error *error) {
    const asked *operations = (const asked *)batch->operations.block;
    sl_operation_kind kind = index < operation_count(batch)
                                 ? operations[index].kind
                                 : SIGHTLINE__V1__OPERATION__KIND__NOT_SET;
    void *result = NULL;
    return sl_batch_find(batch, index, kind, &result, NULL, error);
}
