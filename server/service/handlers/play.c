/* The operations that change an instance, which their request has locked for writing. */
#include <sightline.handlers.h>

static sl_instance *instance_of(const sl_call *call) {
    return call->session->lock.instance;
}

/* Admitting the request has made it, since the other operations depend on that. */
sl_status sl_answer_create_instance(sl_call *call, const sl_lifetime *query, sl_error *error) {
    (void)call, (void)query, (void)error;
    return SL_OK;
}

sl_status sl_answer_reset_instance(sl_call *call, sl_error *error) {
    SL_TRY(sl_runner_expect(call->runner, sl_instance_count(instance_of(call)).bytes, true, error));
    sl_instance_reset(instance_of(call));
    return SL_OK;
}

sl_status sl_answer_drop_instance(sl_call *call, sl_error *error) {
    (void)error;
    sl_instances_drop(&call->session->lock);
    call->world = NULL;
    return SL_OK;
}

sl_status sl_answer_set_doors(sl_call *call, const sl_doors_update *query, sl_error *error) {
    return sl_instance_set_doors(instance_of(call), call->context->scratch, query, error);
}

sl_status sl_answer_set_locks(sl_call *call, const sl_locks_update *query, sl_error *error) {
    return sl_instance_set_locks(instance_of(call), query, error);
}

sl_status sl_answer_set_movers(sl_call *call, const sl_movers_update *query,
                               sl_update_result *result, sl_error *error) {
    if (query->action == SL_UPDATE_ADD) {
        SL_TRY(sl_instances_check_room(call->host->instances, error));
    }
    return sl_instance_set_movers(instance_of(call), call->context->scratch, query, result, error);
}

sl_status sl_answer_set_billboards(sl_call *call, const sl_billboards_update *query,
                                   sl_update_result *result, sl_error *error) {
    /* Any action may copy the set. */
    SL_TRY(sl_instances_check_room(call->host->instances, error));
    return sl_instance_set_billboards(instance_of(call), call->context->scratch, query, result,
                                      error);
}

sl_status sl_answer_watch(sl_call *call, const sl_watch_query *query, sl_watch_result *result,
                          sl_error *error) {
    if (query->views.cameras.count > 0) {
        SL_TRY(sl_instances_check_room(call->host->instances, error));
    }
    sl_watch_query asked = *query;
    asked.whole |= call->request->whole_sets;
    return sl_instance_watch(instance_of(call), call->context->scratch, &asked, result, error);
}

sl_status sl_answer_interest(sl_call *call, const sl_interest_query *query,
                             sl_interest_result *result, sl_error *error) {
    if (query->count > 0) {
        SL_TRY(sl_instances_check_room(call->host->instances, error));
    }
    sl_interest_query asked = *query;
    asked.whole |= call->request->whole_sets;
    return sl_instance_interest(instance_of(call), call->context->scratch, &asked, result, error);
}
