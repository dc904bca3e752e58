/* The operations that change an instance, which their request holds for writing. */
#include "handlers.h"

/* Admitting the request has made it, since the other operations depend on that. */
sl_status sl_answer_create_instance(sl_call *call, const sl_wire_operation *operation,
                                    sl_error *error) {
    return answer_done(call, operation, error);
}

sl_status sl_answer_reset_instance(sl_call *call, const sl_wire_operation *operation,
                                   sl_error *error) {
    sl_instance_reset(call->claim->instance);
    return answer_done(call, operation, error);
}

sl_status sl_answer_drop_instance(sl_call *call, const sl_wire_operation *operation,
                                  sl_error *error) {
    sl_instances_drop(call->host->instances, call->claim);
    call->world = NULL;
    return answer_done(call, operation, error);
}

sl_status sl_answer_set_doors(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_doors_update update = sl_doors_update_from_wire(operation->set_doors);
    SL_TRY(claim_items(call,
                       update.open.portal_count + update.open.name_count +
                           update.shut.portal_count + update.shut.name_count,
                       error));
    SL_TRY(sl_instance_set_doors(call->claim->instance, call->scratch, &update, error));
    return answer_done(call, operation, error);
}

sl_status sl_answer_set_locks(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_locks_update update = sl_locks_update_from_wire(operation->set_locks);
    SL_TRY(claim_items(call, update.unlock_count + update.lock_count, error));
    SL_TRY(sl_instance_set_locks(call->claim->instance, &update, error));
    return answer_done(call, operation, error);
}

sl_status sl_answer_set_movers(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_movers_update update;
    SL_TRY(sl_movers_update_from_wire(operation->set_movers, &update, error));
    SL_TRY(claim_items(call, update.count, error));
    if (update.action == SL_UPDATE_ADD) {
        SL_TRY(sl_instances_check_room(call->host->instances, error));
    }
    sl_update_result result;
    SL_TRY(sl_instance_set_movers(call->claim->instance, call->scratch, &update, &result, error));
    Sightline__V1__UpdateResult wire = sl_update_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(SET_MOVERS), &wire.base, error);
}

sl_status sl_answer_set_billboards(sl_call *call, const sl_wire_operation *operation,
                                   sl_error *error) {
    sl_billboards_update update;
    SL_TRY(sl_billboards_update_from_wire(operation->set_billboards, &update, error));
    SL_TRY(claim_items(call, 1 + update.members.count, error));
    /* Any action may copy the set. */
    SL_TRY(sl_instances_check_room(call->host->instances, error));
    sl_update_result result;
    SL_TRY(
        sl_instance_set_billboards(call->claim->instance, call->scratch, &update, &result, error));
    Sightline__V1__UpdateResult wire = sl_update_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(SET_BILLBOARDS), &wire.base, error);
}

sl_status sl_answer_watch(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_watch_query query;
    SL_TRY(sl_watch_query_from_wire(operation->watch, &query, error));
    size_t count = query.views.cameras.count;
    SL_TRY(claim_items(call, count + query.forgotten_count, error));
    if (count > 0) {
        SL_TRY(sl_instances_check_room(call->host->instances, error));
    }
    sl_watch_result result;
    SL_TRY(sl_instance_watch(call->claim->instance, call->scratch, &query, &result, error));
    count_rows(call, views_row_count(&result.entered) + listed_count(&result.left, count));
    sl_wire_watch_result wire;
    sl_watch_result_to_wire(&result, &wire);
    return sl_reply_add_result(call->reply, KIND(WATCH), &wire.message.base, error);
}
