#include "service.h"

#include "clock.h"
#include "compute/offload.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The longest frame from a connection that has yet to show a token. */
    GREETING_BYTES = 512
};

struct sl_service {
    const sl_host *host;
    sl_worker_context context;
    sl_turn turn;
    sl_arena spare_arena; /* The last task's, so that the next finds its memory mapped. */
};

struct sl_session {
    sl_task task; /* First, so that a pointer to it is one to the session. */
    sl_session_state state;
    sl_offload offload;
    const sl_host *host;
    sl_service *service;
    bool has_begun; /* A whole frame has come. */

    /* For a task that outlasts its first turn. */
    sl_buffer kept_reply;
    bool has_room;
    bool is_offloaded;
    sl_buffer kept_input; /* The connection's, while a compute thread may be decoding from it. */
};

sl_status sl_service_create(const sl_host *host, sl_service **service, sl_error *error) {
    *service = malloc(sizeof **service);
    if (!*service) {
        return SL_FAIL_MEMORY(error);
    }
    **service = (sl_service){.host = host};
    sl_status status = sl_worker_context_open(&(*service)->context, host, NULL, error);
    if (status != SL_OK) {
        sl_service_destroy(*service);
        *service = NULL;
    }
    return status;
}

void sl_service_destroy(sl_service *service) {
    if (service) {
        sl_worker_context_close(&service->context);
        sl_arena_free(&service->spare_arena);
        free(service);
    }
}

void sl_service_set_turn(sl_service *service, sl_turn turn) {
    service->turn = turn;
}

sl_counters *sl_service_counters(const sl_service *service) {
    return service->context.counters;
}

sl_session *sl_session_create(sl_service *service, sl_waker waker) {
    sl_session *session = calloc(1, sizeof *session);
    if (session) {
        session->host = service->host;
        session->service = service;
        session->state.waker = sl_offload_init(&session->offload, &session->task, waker);
        session->state.lock.waker = session->state.waker;
        session->state.credential.access = SL_ACCESS_ADMINISTER; /* Until a token says otherwise. */
    }
    return session;
}

/* It may run on a compute thread, after the service has gone. */
static void free_session(sl_task *task) {
    sl_session *session = (sl_session *)task;
    sl_task_release(task);
    sl_instances_leave(session->host->instances, &session->state.lock);
    sl_uploads_end(session->host->uploads, &session->state.upload);
    sl_offload_free(&session->offload);
    sl_arena_free(&task->arena);
    sl_buffer_free(&session->kept_reply);
    sl_buffer_free(&session->kept_input);
    free(session);
}

void sl_session_destroy(sl_session *session) {
    if (session) {
        sl_offload_abandon(&session->offload, free_session);
    }
}

bool sl_session_lacks_token(const sl_session *session) {
    return session->host->tokens && !session->is_offloaded &&
           session->state.credential.version == 0;
}

bool sl_session_is_anonymous(const sl_session *session) {
    return !session->is_offloaded && !session->state.credential.token[0];
}

bool sl_session_is_uploading(const sl_session *session) {
    return !session->is_offloaded && session->state.upload;
}

bool sl_session_is_computing(const sl_session *session) {
    return session->is_offloaded;
}

size_t sl_session_wanted_bytes(const sl_session *session) {
    return session->task.wanted_bytes;
}

void sl_session_grant_room(sl_session *session) {
    session->has_room = true;
}

static bool has_task(const sl_session *session) {
    return session->is_offloaded || session->task.call.host;
}

size_t sl_session_bytes(sl_session *session) {
    if (session->is_offloaded) {
        return sl_offload_get_progress(&session->offload).task_bytes + session->kept_input.capacity;
    }
    return has_task(session) ? sl_task_bytes(&session->task) : 0;
}

/* Tasks. */

/* Begins a task, unless the frame is not yet whole. */
static sl_status begin_task(sl_session *session, const sl_buffer *input, sl_buffer *output,
                            sl_error *error) {
    sl_task *task = &session->task;
    bool greeting = sl_session_lacks_token(session);
    size_t limit_bytes = greeting ? GREETING_BYTES : session->host->limits->frame_bytes;
    switch (sl_frame_peek(input, limit_bytes, &task->frame)) {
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
                       task->frame.message_bytes, limit_bytes);
    case SL_FRAME_BAD_PREFIX:
        return SL_FAIL(error, SL_PROTOCOL,
                       "a frame must begin with its length, as a varint of at most %d bytes",
                       SL_FRAME_PREFIX_BYTES);
    case SL_FRAME_WHOLE:
        break;
    }
    if (!sl_reply_begin(&task->reply, output, session->host->limits->reply_bytes)) {
        return SL_FAIL_MEMORY(error);
    }
    session->has_begun = true;
    task->call = (sl_call){.host = session->host, .session = &session->state};
    task->start_ns = sl_now_ns();
    task->arena = session->service->spare_arena;
    session->service->spare_arena = (sl_arena){0};
    return SL_OK;
}

static void end_task(sl_session *session) {
    sl_task_release(&session->task);
    sl_arena_free(&session->service->spare_arena);
    session->service->spare_arena = session->task.arena;
    session->task = (sl_task){0};
    sl_buffer_free(&session->kept_reply);
    session->has_room = false;
}

/* A reply is written straight into the output, unless it takes more than one turn. */
static bool keep_reply(sl_session *session) {
    sl_reply *reply = &session->task.reply;
    return reply->output == &session->kept_reply || sl_reply_move(reply, &session->kept_reply);
}

/* A task that has not been decoded takes the whole input with it. */
static sl_task_state offload(sl_session *session, sl_buffer *input) {
    if (!session->task.call.request) {
        sl_buffer_take(&session->kept_input, input);
    }
    session->is_offloaded = true;
    sl_offload_start(&session->offload);
    return SL_TASK_SUSPENDED;
}

/* The input comes back as soon as it is decoded, so that its memory can be given up. */
static sl_task_state poll_offloaded(sl_session *session, sl_buffer *input, sl_error *error) {
    sl_task_state state = sl_offload_poll(&session->offload, error);
    session->is_offloaded = state == SL_TASK_SUSPENDED;
    if (!session->kept_input.block) {
        return state;
    }
    bool is_decoded = sl_offload_get_progress(&session->offload).is_decoded;
    if (is_decoded || !session->is_offloaded) {
        assert(sl_buffer_size(input) == 0);
        sl_buffer_free(input);
        *input = session->kept_input;
        session->kept_input = (sl_buffer){0};
        sl_buffer_consume(input, is_decoded ? session->task.frame.frame_bytes : 0);
    }
    return state;
}

static bool hand_over(sl_runner *runner, bool ignores_limit) {
    sl_session *session = (sl_session *)((char *)runner->work - offsetof(sl_task, work));
    sl_job *successor = session->service->turn.successor;
    sl_worker_context *thread = successor && keep_reply(session)
                                    ? sl_thread_pool_reserve(session->host->threads, ignores_limit)
                                    : NULL;
    if (thread) {
        session->is_offloaded = true;
        sl_offload_keep(&session->offload);
        sl_thread_start_loop(thread, successor);
    }
    return thread != NULL;
}

/* Returns false if the thread has handed its loop over. */
static bool take_turn(sl_session *session, sl_buffer *input, sl_task_state *state,
                      sl_error *error) {
    sl_task *task = &session->task;
    sl_turn turn = session->service->turn;
    sl_runner runner = {
        session->host,
        turn.thread ? turn.thread : &session->service->context,
        &task->work,
        session->host->threads && turn.duration_ns > 0 ? SL_RUNNER_ON_LOOP : SL_RUNNER_ALONE,
        turn.duration_ns,
        (task->call.request ? sl_now_ns() : task->start_ns) + turn.duration_ns,
        .hand_over = hand_over,
    };
    task->has_room = session->has_room;
    *state = SL_TASK_READY;
    if (!task->call.request) {
        *state = sl_task_step(task, &runner, error);
        sl_buffer_consume(input, *state == SL_TASK_POSTPONED ? 0 : task->frame.frame_bytes);
    }
    while (*state == SL_TASK_READY && runner.place != SL_RUNNER_ON_CORE) {
        *state = sl_task_step(task, &runner, error);
    }
    if (runner.place == SL_RUNNER_ON_CORE) {
        sl_offload_continue(&session->offload, &runner, *state, error);
        return false;
    }
    if (*state != SL_TASK_DONE && *state != SL_TASK_FAILED && !keep_reply(session)) {
        *state = sl_task_fail_for_memory(error);
    } else if (*state == SL_TASK_POSTPONED) {
        *state = offload(session, input);
    }
    return true;
}

/* None of these can begin a request: after the first letter, which is taken for a length, comes no
 * field of the schema. */
static bool speaks_http(const sl_buffer *input) {
    static const char *const beginnings[] = {"GET ",   "HEAD ",   "POST ",    "PUT /",
                                             "PATCH ", "DELETE ", "OPTIONS ", "PRI * "};
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++) {
        size_t length = strlen(beginnings[i]);
        if (sl_buffer_size(input) >= length &&
            memcmp(sl_buffer_front(input), beginnings[i], length) == 0) {
            return true;
        }
    }
    return false;
}

static sl_service_step refuse_http(sl_buffer *output, sl_error *error) {
    static const char response[] =
        "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
        "This is the port of sightlined, which does not speak HTTP. For HTTP and JSON, run\n"
        "'sightline gateway --port N', and POST to /v1/request there.\n";
    sl_buffer_append(output, response, sizeof response - 1);
    sl_error_set(error, SL_PROTOCOL, "it speaks HTTP, which is for 'sightline gateway'");
    return SL_STEP_CLOSE;
}

sl_service_step sl_session_answer(sl_session *session, sl_buffer *input, sl_buffer *output,
                                  sl_error *error) {
    if (!session->has_begun && speaks_http(input)) {
        return refuse_http(output, error);
    }
    if (!has_task(session) && begin_task(session, input, output, error) != SL_OK) {
        sl_service_write_closing(error, output);
        return SL_STEP_CLOSE;
    }
    if (!has_task(session)) {
        return SL_STEP_NEEDS_INPUT;
    }
    sl_task_state state = SL_TASK_READY;
    if (session->is_offloaded) {
        state = poll_offloaded(session, input, error);
    } else if (!take_turn(session, input, &state, error)) {
        return SL_STEP_HANDED_OVER;
    }
    if (state == SL_TASK_SUSPENDED || state == SL_TASK_NEEDS_ROOM) {
        return state == SL_TASK_SUSPENDED ? SL_STEP_SUSPENDED : SL_STEP_NEEDS_ROOM;
    }
    if (state == SL_TASK_DONE && session->task.reply.output != output &&
        !sl_buffer_take(output, &session->kept_reply)) {
        state = sl_task_fail_for_memory(error);
    }
    if (state == SL_TASK_FAILED) {
        sl_reply_abandon(&session->task.reply);
        sl_service_write_closing(error, output);
    }
    end_task(session);
    return state == SL_TASK_DONE ? SL_STEP_ANSWERED : SL_STEP_CLOSE;
}

void sl_service_write_closing(const sl_error *cause, sl_buffer *output) {
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.closing = true;
    sl_arena arena = {.limit_bytes = SL_ERROR_ARENA_BYTES};
    sl_reply reply;
    if (!sl_reply_begin(&reply, output, 0) || !sl_reply_end(&reply, fields, cause, &arena)) {
        sl_reply_abandon(&reply);
    }
    sl_arena_free(&arena);
}
