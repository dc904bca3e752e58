#include "call.h"

#include "compute/all_pairs.h"

#include <sightline.handlers.h>

sl_status sl_call_charge_items(sl_call *call, uint64_t count, sl_error *error) {
    if (count > call->items_left) {
        return SL_FAIL(error, SL_LIMIT, "the request passes the limit on items, %zu",
                       call->host->limits->items);
    }
    call->items_left -= (size_t)count;
    return SL_OK;
}

void sl_call_count_rows(sl_call *call, size_t count) {
    call->items_left -= count < call->items_left ? count : call->items_left;
}

sl_status sl_call_prepare(sl_call *call, const sl_wire_operation *wire, sl_arena *request_arena,
                          sl_any_query *query, sl_error *error) {
    SL_TRY(sl_message_check(&wire->base, error));
    const sl_operation *operation = sl_operation_find(wire->kind_case);
    if (!operation) {
        return SL_FAIL(error, SL_INVALID, "the operation is empty: none of its kinds is set");
    }
    if (operation->needs_world && !call->world) {
        return SL_FAIL(error, SL_NOT_FOUND, "instance '%s' has been dropped", call->instance_name);
    }
    if (operation->access == SL_ACCESS_PLAY && !*call->instance_name) {
        return SL_FAIL(error, SL_INVALID,
                       "the operation changes an instance, but the request names none");
    }
    SL_TRY(sl_query_from_wire(operation, sl_message_member(&wire->base, operation->number),
                              request_arena, query, error));
    return sl_call_charge_items(call,
                                operation->own_items + sl_query_items(operation, query) +
                                    sl_counted_entries(operation->query, query),
                                error);
}

sl_status sl_call_run(sl_call *call, const sl_operation *operation, const sl_any_query *query,
                      sl_any_result *result, sl_error *error) {
    SL_TRY(sl_runner_begin(call->runner, error));
    sl_status status = sl_call_handler(call, operation, query, result, error);
    sl_runner_end(call->runner);
    if (operation->access == SL_ACCESS_PLAY && call->session->lock.instance) {
        sl_instances_recount(&call->session->lock);
    }
    return status;
}

sl_status sl_call_encode(sl_call *call, const sl_operation *operation, const sl_any_result *result,
                         sl_reply *reply, sl_error *error) {
    ProtobufCMessage *wire = NULL;
    SL_TRY(sl_result_to_wire(operation, result, &call->context->arena, &wire, error));
    return sl_reply_add_result(reply, operation->number, wire, &call->context->arena, error);
}
