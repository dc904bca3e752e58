/* Answering one operation of a request. */
#ifndef SL_OPERATIONS_H
#define SL_OPERATIONS_H

#include "service/limits.h"
#include "service/registry.h"
#include "service/reply.h"

/* What the operations of one request share. */
typedef struct sl_call {
    const sl_limits *limits;
    const sl_registry *registry;
    const sl_world *world; /* NULL if no operation needs one. */
    sl_scratch *scratch;
    sl_arena *arena; /* For building a result. Emptied before each operation. */
    sl_reply *reply;
    size_t items_left;
} sl_call;

bool sl_operation_needs_world(const sl_wire_operation *operation);

/* Adds the result to the reply. On failure it adds nothing. */
sl_status sl_operation_answer(sl_call *call, const sl_wire_operation *operation, sl_error *error);

#endif
