#include "service.h"

#include "fail.h"
#include "frame.h"
#include "service/admission.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* An arena that one request took past this gives its memory back. */
    KEPT_ARENA_BYTES = 8 << 20,
    /* Enough to mend the longest error message. */
    MESSAGE_ARENA_BYTES = 8 * SL_ERROR_BYTES,
};

struct sl_service {
    const sl_host *host;
    sl_scratch *scratch;
    sl_arena request_arena;
    sl_arena result_arena;
};

/* A request from its decoding to the end of its reply. */
typedef struct task {
    sl_call call; /* Its request is NULL when there is no task. */
    sl_reply reply;
    sl_served_world *served;
    bool admitted;
    size_t answered_count;
} task;

struct sl_session {
    sl_service *service;
    sl_waker waker;
    sl_claim claim;
    sl_upload *upload;
    task task;
    /* A suspended task's request, and the beginning of its reply. */
    sl_arena suspended_request;
    sl_buffer suspended_reply;
};

sl_status sl_service_create(const sl_host *host, sl_service **service, sl_error *error) {
    *service = NULL;
    sl_scratch *scratch = NULL;
    SL_TRY(sl_scratch_create(SL_VECTOR_AUTO, &scratch, error));
    *service = malloc(sizeof **service);
    if (!*service) {
        sl_scratch_destroy(scratch);
        return SL_FAIL_MEMORY(error);
    }
    **service = (sl_service){
        .host = host,
        .scratch = scratch,
        .request_arena = {.limit_bytes = host->limits->decoded_bytes},
        .result_arena = {.limit_bytes = 2 * host->limits->reply_bytes + MESSAGE_ARENA_BYTES},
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

sl_session *sl_session_create(sl_service *service, sl_waker waker) {
    sl_session *session = malloc(sizeof *session);
    if (session) {
        *session = (sl_session){.service = service, .waker = waker, .claim.waker = waker};
    }
    return session;
}

static void end_task(sl_session *session) {
    task *ending = &session->task;
    if (ending->call.request && *ending->call.request->instance) {
        sl_instances_release(session->service->host->instances, &session->claim);
    }
    sl_served_world_release(ending->served);
    *ending = (task){0};
    sl_arena_free(&session->suspended_request);
    sl_buffer_free(&session->suspended_reply);
}

void sl_session_destroy(sl_session *session) {
    if (session) {
        const sl_host *host = session->service->host;
        end_task(session);
        sl_instances_leave(host->instances, &session->claim);
        sl_uploads_end(host->uploads, &session->upload);
        free(session);
    }
}

static sl_status begin_task(sl_session *session, const sl_frame *frame, sl_buffer *output,
                            sl_error *error) {
    sl_service *service = session->service;
    const sl_limits *limits = service->host->limits;
    ProtobufCMessage *request = NULL;
    SL_TRY(sl_message_decode(&sightline__v1__request__descriptor, frame->message,
                             (size_t)frame->message_bytes, &service->request_arena, &request,
                             error));
    session->task.call = (sl_call){
        .host = service->host,
        .request = (const sl_wire_request *)request,
        .items_left = limits->items,
        .reply = &session->task.reply,
        .claim = &session->claim,
        .upload = &session->upload,
        .waker = session->waker,
        .scratch = service->scratch,
        .arena = &service->result_arena,
    };
    return sl_reply_begin(&session->task.reply, output, limits->reply_bytes, &service->result_arena)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

/* Goes on until the reply is whole or the call is suspended. Returns false when memory ran out even
 * for an error. */
static bool advance(task *self) {
    sl_call *call = &self->call;
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.id = call->request->id;
    sl_error error;
    call->suspended = false;
    if (!self->admitted) {
        if (sl_admit(call, &self->served, &error) != SL_OK) {
            return sl_reply_end(call->reply, fields, &error);
        }
        self->admitted = !call->suspended;
    }
    while (!call->suspended && self->answered_count < call->request->n_operations) {
        sl_status status =
            sl_operation_answer(call, call->request->operations[self->answered_count], &error);
        empty_arena(call->arena);
        if (status != SL_OK && !sl_reply_add_failure(call->reply, &error)) {
            return false;
        }
        empty_arena(call->arena);
        self->answered_count += !call->suspended;
    }
    fields.world_hash = self->served ? sl_world_describe(self->served->world)->hash : 0;
    return call->suspended || sl_reply_end(call->reply, fields, NULL);
}

static sl_status run_task(sl_session *session, sl_error *error) {
    task *running = &session->task;
    if (!advance(running) || (running->call.suspended &&
                              !sl_reply_suspend(&running->reply, &session->suspended_reply))) {
        sl_reply_abandon(&running->reply);
        return SL_FAIL_MEMORY(error);
    }
    return SL_OK;
}

static sl_status resume_task(sl_session *session, sl_buffer *output, sl_error *error) {
    if (!sl_reply_resume(&session->task.reply, &session->suspended_reply, output)) {
        return SL_FAIL_MEMORY(error);
    }
    return run_task(session, error);
}

/* Sets `*taken` unless the frame is not yet whole. */
static sl_status take_frame(sl_session *session, sl_buffer *input, sl_buffer *output, bool *taken,
                            sl_error *error) {
    size_t limit_bytes = session->service->host->limits->frame_bytes;
    sl_frame frame;
    sl_frame_state state = sl_frame_peek(input, limit_bytes, &frame);
    *taken = state != SL_FRAME_PARTIAL;
    switch (state) {
    case SL_FRAME_PARTIAL:
        return SL_OK;
    case SL_FRAME_TOO_LONG:
        return SL_FAIL(error, SL_LIMIT,
                       "a frame of %" PRIu64 " bytes passes the limit on frame size, %zu bytes",
                       frame.message_bytes, limit_bytes);
    case SL_FRAME_BAD_PREFIX:
        return SL_FAIL(error, SL_PROTOCOL,
                       "a frame must begin with its length, as a varint of at most %d bytes",
                       SL_FRAME_PREFIX_BYTES);
    case SL_FRAME_WHOLE:
        break;
    }
    sl_status status = begin_task(session, &frame, output, error);
    sl_buffer_consume(input, frame.frame_bytes);
    return status == SL_OK ? run_task(session, error) : status;
}

sl_service_step sl_session_answer(sl_session *session, sl_buffer *input, sl_buffer *output,
                                  sl_error *error) {
    sl_service *service = session->service;
    bool resuming = session->task.call.request != NULL;
    bool taken = true;
    sl_status status = resuming ? resume_task(session, output, error)
                                : take_frame(session, input, output, &taken, error);
    if (!taken) {
        return SL_STEP_NEEDS_INPUT;
    }
    bool suspended = status == SL_OK && session->task.call.suspended;
    if (!suspended) {
        end_task(session);
    } else if (!resuming) {
        /* The request keeps the memory that it was decoded into. */
        session->suspended_request = service->request_arena;
        service->request_arena = (sl_arena){.limit_bytes = service->request_arena.limit_bytes};
    }
    empty_arena(&service->request_arena);
    empty_arena(&service->result_arena);
    if (status != SL_OK) {
        sl_service_write_closing(error, output);
        return SL_STEP_CLOSE;
    }
    return suspended ? SL_STEP_SUSPENDED : SL_STEP_ANSWERED;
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
