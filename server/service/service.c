#include "service.h"

#include "clock.h"
#include "fail.h"
#include "frame.h"
#include "service/task.h"
#include "split/decoding.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* Enough to mend the longest error message. */
    MESSAGE_ARENA_BYTES = 8 * SL_ERROR_BYTES,
    /* The longest frame from a connection that has yet to show a token. */
    GREETING_BYTES = 512,
    COPIED_BYTES_PER_NS = 5,
};

struct sl_service {
    sl_hand hand;
    sl_helper helper; /* Its hand is NULL until it offers help. */
    uint64_t turn_ns;
    sl_arena request_arena;
};

struct sl_session {
    sl_service *service;
    sl_waker waker;
    sl_claim claim;
    sl_upload *upload;
    sl_pass pass;
    sl_task task;
    sl_frame frame; /* The task's. It stays in the input until it is decoded. */
    sl_decoding decoding;
    /* For a task that outlasts its first turn: its request, and the beginning of its reply. */
    sl_arena kept_request;
    sl_buffer kept_reply;
};

sl_status sl_service_create(const sl_host *host, sl_service **service, sl_error *error) {
    *service = NULL;
    sl_hand hand = {
        .host = host,
        .result_arena.limit_bytes = 2 * host->limits->reply_bytes + MESSAGE_ARENA_BYTES,
        .counters = sl_metrics_add_thread(host->metrics),
    };
    SL_TRY(sl_scratch_create(SL_VECTOR_AUTO, &hand.scratch, error));
    *service = hand.counters ? malloc(sizeof **service) : NULL;
    if (!*service) {
        sl_scratch_destroy(hand.scratch);
        return SL_FAIL_MEMORY(error);
    }
    **service = (sl_service){hand, .request_arena.limit_bytes = host->limits->decoded_bytes};
    return SL_OK;
}

void sl_service_destroy(sl_service *service) {
    if (!service) {
        return;
    }
    if (service->helper.hand) {
        sl_board_remove_helper(&service->helper);
    }
    sl_scratch_destroy(service->hand.scratch);
    sl_arena_free(&service->hand.result_arena);
    sl_arena_free(&service->request_arena);
    free(service);
}

void sl_service_set_turn(sl_service *service, uint64_t turn_ns) {
    service->turn_ns = turn_ns;
}

void sl_service_offer_help(sl_service *service, sl_waker waker) {
    service->helper = (sl_helper){.waker = waker, .hand = &service->hand};
    sl_board_add_helper(&service->helper);
}

bool sl_service_help(sl_service *service) {
    return sl_board_help(&service->hand, service->turn_ns);
}

sl_counters *sl_service_counters(const sl_service *service) {
    return service->hand.counters;
}

sl_session *sl_session_create(sl_service *service, sl_waker waker) {
    sl_session *session = malloc(sizeof *session);
    if (session) {
        *session = (sl_session){
            .service = service,
            .waker = waker,
            .claim.waker = waker,
            .pass.access = SL_ACCESS_ADMINISTER, /* Until a token says otherwise. */
            .kept_request.limit_bytes = service->request_arena.limit_bytes,
        };
    }
    return session;
}

static void swap_arenas(sl_session *session) {
    sl_arena kept = session->kept_request;
    session->kept_request = session->service->request_arena;
    session->service->request_arena = kept;
}

static void end_task(sl_session *session) {
    sl_task_end(&session->task);
    session->decoding.count = 0;
    if (session->kept_request.chunks) {
        /* The thread takes its memory back, so that the next large request finds it mapped. */
        swap_arenas(session);
        sl_arena_free(&session->kept_request);
        sl_buffer_free(&session->kept_reply);
    }
    sl_arena_recycle(&session->service->request_arena);
}

void sl_session_destroy(sl_session *session) {
    if (session) {
        const sl_host *host = session->service->hand.host;
        end_task(session);
        sl_instances_leave(host->instances, &session->claim);
        sl_uploads_end(host->uploads, &session->upload);
        free(session);
    }
}

bool sl_session_lacks_token(const sl_session *session) {
    return session->service->hand.host->tokens && session->pass.version == 0;
}

bool sl_session_is_anonymous(const sl_session *session) {
    return !session->pass.token[0];
}

bool sl_session_is_uploading(const sl_session *session) {
    return session->upload != NULL;
}

size_t sl_session_bytes(const sl_session *session) {
    return session->kept_request.used_bytes + session->kept_reply.capacity +
           (session->task.split ? sl_split_bytes(session->task.split) : 0);
}

static size_t bytes_per_turn(const sl_service *service) {
    return COPIED_BYTES_PER_NS * service->turn_ns;
}

static sl_status decode(sl_session *session, ProtobufCMessage **request, sl_error *error) {
    sl_service *service = session->service;
    const uint8_t *bytes = session->frame.message;
    size_t size = (size_t)session->frame.message_bytes;
    if (service->turn_ns > 0 && size > 2 * bytes_per_turn(service)) {
        return sl_decoding_begin(bytes, size, &service->request_arena, request, &session->decoding,
                                 error);
    }
    return sl_message_decode(&sightline__v1__request__descriptor, bytes, size,
                             &service->request_arena, request, error);
}

/* Returns whether the request was already whole. */
static bool continue_decoding(sl_session *session, sl_buffer *input) {
    if (session->decoding.count == 0) {
        return true;
    }
    const sl_frame *frame = &session->frame;
    const uint8_t *bytes = sl_buffer_front(input) + frame->frame_bytes - frame->message_bytes;
    sl_decoding_continue(&session->decoding, bytes, bytes_per_turn(session->service));
    sl_buffer_consume(input, session->decoding.count == 0 ? frame->frame_bytes : 0);
    return false;
}

static sl_status begin_task(sl_session *session, sl_buffer *output, sl_error *error) {
    sl_hand *hand = &session->service->hand;
    const sl_host *host = hand->host;
    sl_task *task = &session->task;
    task->start_ns = sl_now_ns();
    ProtobufCMessage *message = NULL;
    SL_TRY(decode(session, &message, error));
    const sl_wire_request *request = (const sl_wire_request *)message;
    if (host->tokens) {
        SL_TRY(sl_tokens_check(host->tokens, request->token, &session->pass, error));
    }
    task->call = (sl_call){
        .host = host,
        .request = request,
        .items_left = host->limits->items,
        .reply = &task->reply,
        .access = session->pass.access,
        .claim = &session->claim,
        .upload = &session->upload,
        .waker = session->waker,
        .scratch = hand->scratch,
        .arena = &hand->result_arena,
    };
    return sl_reply_begin(&task->reply, output, host->limits->reply_bytes, &hand->result_arena)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

/* Begins a task, unless the frame is not yet whole. */
static sl_status take_frame(sl_session *session, sl_buffer *input, sl_buffer *output,
                            sl_error *error) {
    bool greeting = sl_session_lacks_token(session);
    size_t limit_bytes =
        greeting ? GREETING_BYTES : session->service->hand.host->limits->frame_bytes;
    sl_frame frame;
    switch (sl_frame_peek(input, limit_bytes, &frame)) {
    case SL_FRAME_PARTIAL:
        return SL_OK;
    case SL_FRAME_TOO_LONG:
        if (greeting) {
            return SL_FAIL(error, SL_DENIED,
                           "the daemon needs a token first, in a frame of at most %zu bytes",
                           limit_bytes);
        }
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
    session->frame = frame;
    sl_status status = begin_task(session, output, error);
    sl_buffer_consume(input,
                      status != SL_OK || session->decoding.count == 0 ? frame.frame_bytes : 0);
    return status;
}

/* A reply is written straight into the output, unless it takes more than one turn. */
static sl_task_state run_task(sl_session *session, sl_buffer *input, sl_buffer *output) {
    sl_task *task = &session->task;
    bool is_kept = task->reply.output == &session->kept_reply;
    sl_service *service = session->service;
    sl_task_state state = continue_decoding(session, input)
                              ? sl_task_advance(task, &service->hand, service->turn_ns)
                              : SL_TASK_YIELDED;
    bool goes_on = state == SL_TASK_YIELDED || state == SL_TASK_SUSPENDED;
    if (goes_on && !is_kept) {
        swap_arenas(session);
        state = sl_reply_move(&task->reply, &session->kept_reply) ? state : SL_TASK_FAILED;
    } else if (state == SL_TASK_DONE && is_kept) {
        state = sl_buffer_take(output, &session->kept_reply) ? state : SL_TASK_FAILED;
    }
    if (state == SL_TASK_FAILED) {
        sl_reply_abandon(&task->reply);
    }
    return state;
}

sl_service_step sl_session_answer(sl_session *session, sl_buffer *input, sl_buffer *output,
                                  sl_error *error) {
    sl_status status =
        session->task.call.request ? SL_OK : take_frame(session, input, output, error);
    if (status == SL_OK && !session->task.call.request) {
        return SL_STEP_NEEDS_INPUT;
    }
    if (status == SL_OK) {
        switch (run_task(session, input, output)) {
        case SL_TASK_DONE:
            end_task(session);
            return SL_STEP_ANSWERED;
        case SL_TASK_YIELDED:
            return SL_STEP_YIELDED;
        case SL_TASK_SUSPENDED:
            return SL_STEP_SUSPENDED;
        case SL_TASK_FAILED:
            (void)SL_FAIL_MEMORY(error);
            break;
        }
    }
    end_task(session);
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
