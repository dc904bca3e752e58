/* Answering one operation of a request. */
#ifndef SL_OPERATIONS_H
#define SL_OPERATIONS_H

#include "fail.h"
#include "service/host.h"
#include "service/reply.h"

/* What the operations of one request share. */
typedef struct sl_call {
    const sl_host *host;
    const sl_wire_request *request;
    const sl_world *world; /* NULL if no operation needs one, or its instance has been dropped. */
    size_t items_left;
    uint64_t steps; /* The work done so far. */
    sl_reply *reply;

    /* The connection's. */
    sl_access access;
    sl_claim *claim;
    sl_upload **upload;
    sl_waker waker;

    /* The thread's. Other requests use them while this one is suspended. */
    sl_scratch *scratch;
    sl_arena *arena; /* For building a result. Emptied before each operation. */

    /* Set by an operation that has no result yet. It is answered again after the waker's call. */
    bool suspended;
} sl_call;

/* Fails once the request's steps, with those given, have passed the limit on work. */
static inline sl_status sl_call_check_work(const sl_call *call, uint64_t steps, sl_error *error) {
    if (call->steps + steps > call->host->limits->work_steps) {
        return SL_FAIL(error, SL_LIMIT, "the request passes the limit on work, %zu steps",
                       call->host->limits->work_steps);
    }
    return SL_OK;
}

sl_access sl_operation_access(const sl_wire_operation *operation);
bool sl_operation_needs_world(const sl_wire_operation *operation);

/* Adds the result to the reply. On failure it adds nothing. */
sl_status sl_operation_answer(sl_call *call, const sl_wire_operation *operation, sl_error *error);

#endif
