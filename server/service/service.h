/* The protocol without sockets: frames of requests in, frames of replies out. */
#ifndef SL_SERVICE_H
#define SL_SERVICE_H

#include "buffer.h"
#include "compute/runner.h"
#include "compute/thread_pool.h"

/* One loop's working memory. It keeps nothing between requests, so connections can share it. */
typedef struct sl_service sl_service;

/* The host must outlive the service. */
sl_status sl_service_create(const sl_host *host, sl_service **service, sl_error *error);

/* Accepts NULL. Its sessions must have been destroyed. */
void sl_service_destroy(sl_service *service);

typedef struct sl_turn {
    /* How long a call may work on one request. With 0, requests never give way. */
    uint64_t duration_ns;
    /* The pool's thread that is calling, and the job with which another would take its place. With
     * NULL, an operation that outlasts its turn is stopped, and run again on a compute thread. */
    sl_worker_context *thread;
    sl_job *successor;
} sl_turn;

/* For the calls that follow. At first it is zeros. */
void sl_service_set_turn(sl_service *service, sl_turn turn);

sl_counters *sl_service_counters(const sl_service *service);

/* What one connection has between calls: its token, instances, upload and unfinished request. */
typedef struct sl_session sl_session;

/* NULL when memory ran out. It is for the service's loop alone. */
sl_session *sl_session_create(sl_service *service, sl_waker waker);

/* Accepts NULL. Its waker is not called after this. All that it has ends at once, or if a compute
 * thread has its request, after the next checkpoint. */
void sl_session_destroy(sl_session *session);

typedef enum sl_service_step {
    SL_STEP_ANSWERED,    /* One request's reply joined the output. */
    SL_STEP_NEEDS_INPUT, /* The input holds no whole frame. */
    /* A request waits for another thread. Call again promptly after the
     * waker's call, since it may by then hold an instance. Calling earlier does no harm. The
     * session may have borrowed the input, so add nothing to it until the request is answered. */
    SL_STEP_SUSPENDED,
    /* A request waits for sl_session_wanted_bytes of the budget. Call sl_session_grant_room once it
     * has them. Until then, too, add nothing to the input. */
    SL_STEP_NEEDS_ROOM,
    /* The turn's successor was started, and to it the step was SL_STEP_SUSPENDED. The caller must
     * touch nothing of the service, the session or the buffers. */
    SL_STEP_HANDED_OVER,
    SL_STEP_CLOSE, /* Send the output, then close. The error says why. */
} sl_service_step;

/* Never blocks, unless it hands over. */
sl_service_step sl_session_answer(sl_session *session, sl_buffer *input, sl_buffer *output,
                                  sl_error *error);

size_t sl_session_wanted_bytes(const sl_session *session);

/* Lets its present or next request take what memory it needs. */
void sl_session_grant_room(sl_session *session);

/* Whether its request is with the compute threads. */
bool sl_session_is_computing(const sl_session *session);

/* Whether it has yet to show a token that the daemon knows. */
bool sl_session_lacks_token(const sl_session *session);

/* Whether it has shown no token at all. */
bool sl_session_is_anonymous(const sl_session *session);

bool sl_session_is_uploading(const sl_session *session);

/* The memory that its unfinished request holds. */
size_t sl_session_bytes(sl_session *session);

/* Appends the reply that tells a client why its connection is ending, if memory allows. */
void sl_service_write_closing(const sl_error *cause, sl_buffer *output);

#endif
