/* What a handler is given, and the steps that every operation takes around its handler.
 *
 * sightline.handlers.h, which is generated, declares a handler for each operation. It is given a
 * query whose columns have been checked and whose items have been counted. It fills the result,
 * fails, or sets `suspended`. The handler of a @sliced operation may be called for several slices
 * at once, and so uses only `world` and `context`. */
#ifndef SL_CALL_H
#define SL_CALL_H

#include "codec.h"
#include "compute/runner.h"
#include "fail.h"
#include "service/reply.h"

/* What a connection keeps from one request to the next. */
typedef struct sl_session_state {
    sl_credential credential;
    sl_lock_request lock;
    sl_upload *upload;
    sl_waker waker; /* Resumes its suspended request. */
} sl_session_state;

/* What the operations of one request share. */
typedef struct sl_call {
    const sl_host *host;
    sl_session_state *session;
    sl_runner *runner; /* These two are of the thread that is running it just now. */
    sl_worker_context *context;

    const sl_wire_request *request;
    const char *world_name; /* These two are empty where the request names none. */
    const char *instance_name;
    const sl_world *world; /* NULL if no operation needs one, or its instance has been dropped. */
    size_t items_left;

    /* Set by an operation that has no result yet. It is answered again after the waker's call. */
    bool suspended;
} sl_call;

/* For items that are known beforehand, so that the refusal costs no work. */
sl_status sl_call_charge_items(sl_call *call, uint64_t count, sl_error *error);

/* For rows that are known only once the work is done. It is later operations that are refused. */
void sl_call_count_rows(sl_call *call, size_t count);

/* Checks the operation, reads its query and charges its items. Texts go in the request's arena. */
sl_status sl_call_prepare(sl_call *call, const sl_wire_operation *wire, sl_arena *request_arena,
                          sl_any_query *query, sl_error *error);

/* Calls the handler, and counts its work. The result is good until the context's next use. */
sl_status sl_call_run(sl_call *call, const sl_operation *operation, const sl_any_query *query,
                      sl_any_result *result, sl_error *error);

/* Adds the result to the reply. On failure it adds nothing. */
sl_status sl_call_encode(sl_call *call, const sl_operation *operation, const sl_any_result *result,
                         sl_reply *reply, sl_error *error);

#endif
