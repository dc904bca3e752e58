#include "service.h"

#include "fail.h"
#include "frame.h"
#include "service/operations.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* An arena that one request took past this gives its memory back. */
    KEPT_ARENA_BYTES = 8 << 20,
    /* Enough to mend the longest error message. */
    MESSAGE_ARENA_BYTES = 8 * SL_ERROR_BYTES,
};

struct sl_service {
    const sl_registry *registry;
    const sl_limits *limits;
    sl_scratch *scratch;
    sl_arena request_arena;
    sl_arena result_arena;
};

sl_status sl_service_create(const sl_registry *registry, const sl_limits *limits,
                            sl_service **service, sl_error *error) {
    *service = NULL;
    sl_scratch *scratch = NULL;
    SL_TRY(sl_scratch_create(SL_VECTOR_AUTO, &scratch, error));
    *service = malloc(sizeof **service);
    if (!*service) {
        sl_scratch_destroy(scratch);
        return SL_FAIL_MEMORY(error);
    }
    **service = (sl_service){
        .registry = registry,
        .limits = limits,
        .scratch = scratch,
        .request_arena = {.limit_bytes = limits->decoded_bytes},
        .result_arena = {.limit_bytes = 2 * limits->reply_bytes + MESSAGE_ARENA_BYTES},
    };
    return SL_OK;
}

void sl_service_destroy(sl_service *service) {
    if (service) {
        sl_scratch_destroy(service->scratch);
        sl_arena_free(&service->request_arena);
        sl_arena_free(&service->result_arena);
        free(service);
    }
}

static void empty_arena(sl_arena *arena) {
    if (arena->used_bytes > KEPT_ARENA_BYTES) {
        sl_arena_free(arena);
    } else {
        sl_arena_reset(arena);
    }
}

/* Checks the request as a whole, and finds its world if it names or needs one. */
static sl_status admit(const sl_service *service, const sl_wire_request *request,
                       const sl_world **world, sl_error *error) {
    SL_TRY(sl_message_check(&request->base, error));
    if (request->n_operations > service->limits->operations) {
        return SL_FAIL(error, SL_LIMIT, "%zu operations pass the limit on operations, %zu",
                       request->n_operations, service->limits->operations);
    }
    bool needs_world = *request->world != '\0';
    for (size_t i = 0; i < request->n_operations && !needs_world; i++) {
        needs_world = sl_operation_needs_world(request->operations[i]);
    }
    if (needs_world) {
        SL_TRY(sl_registry_find(service->registry, request->world, world, error));
    }
    if (*request->instance) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no instance '%.200s'", request->instance);
    }
    return SL_OK;
}

/* Returns false when memory ran out even for an error. */
static bool answer_request(sl_service *service, const sl_wire_request *request, sl_reply *reply) {
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.id = request->id;
    sl_call call = {
        .limits = service->limits,
        .registry = service->registry,
        .scratch = service->scratch,
        .arena = &service->result_arena,
        .reply = reply,
        .items_left = service->limits->items,
    };
    sl_error error;
    if (admit(service, request, &call.world, &error) != SL_OK) {
        return sl_reply_end(reply, fields, &error);
    }
    for (size_t i = 0; i < request->n_operations; i++) {
        sl_status status = sl_operation_answer(&call, request->operations[i], &error);
        empty_arena(call.arena);
        if (status != SL_OK && !sl_reply_add_failure(reply, &error)) {
            return false;
        }
        empty_arena(call.arena);
    }
    fields.world_hash = call.world ? sl_world_describe(call.world)->hash : 0;
    return sl_reply_end(reply, fields, NULL);
}

static sl_status answer_frame(sl_service *service, const sl_frame *frame, sl_buffer *output,
                              sl_error *error) {
    ProtobufCMessage *request = NULL;
    SL_TRY(sl_message_decode(&sightline__v1__request__descriptor, frame->message,
                             (size_t)frame->message_bytes, &service->request_arena, &request,
                             error));
    sl_reply reply;
    if (!sl_reply_begin(&reply, output, service->limits->reply_bytes, &service->result_arena) ||
        !answer_request(service, (const sl_wire_request *)request, &reply)) {
        sl_reply_abandon(&reply);
        return SL_FAIL_MEMORY(error);
    }
    return SL_OK;
}

sl_service_step sl_service_answer(sl_service *service, sl_buffer *input, sl_buffer *output,
                                  sl_error *error) {
    sl_frame frame;
    sl_status status = SL_OK;
    switch (sl_frame_peek(input, service->limits->frame_bytes, &frame)) {
    case SL_FRAME_PARTIAL:
        return SL_STEP_NEEDS_INPUT;
    case SL_FRAME_WHOLE:
        status = answer_frame(service, &frame, output, error);
        empty_arena(&service->request_arena);
        empty_arena(&service->result_arena);
        sl_buffer_consume(input, frame.frame_bytes);
        break;
    case SL_FRAME_TOO_LONG:
        status = SL_FAIL(error, SL_LIMIT,
                         "a frame of %" PRIu64 " bytes passes the limit on frame size, %zu bytes",
                         frame.message_bytes, service->limits->frame_bytes);
        break;
    case SL_FRAME_BAD_PREFIX:
        status = SL_FAIL(error, SL_PROTOCOL,
                         "a frame must begin with its length, as a varint of at most %d bytes",
                         SL_FRAME_PREFIX_BYTES);
        break;
    }
    if (status == SL_OK) {
        return SL_STEP_ANSWERED;
    }
    sl_service_write_closing(error, output);
    return SL_STEP_CLOSE;
}

void sl_service_write_closing(const sl_error *cause, sl_buffer *output) {
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.closing = true;
    sl_arena arena = {.limit_bytes = MESSAGE_ARENA_BYTES};
    sl_reply reply;
    if (!sl_reply_begin(&reply, output, 0, &arena) || !sl_reply_end(&reply, fields, cause)) {
        sl_reply_abandon(&reply);
    }
    sl_arena_free(&arena);
}
