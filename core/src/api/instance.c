#include "api/handles.h"
#include "fail.h"
#include "update/interest/interest.h"

#include <stdlib.h>

enum {
    DEFAULT_MOVERS = 1 << 16,
    DEFAULT_VIEWERS = 1 << 12,
    DEFAULT_BILLBOARDS = 1 << 20,
    /* Keeps every slot's index within 31 bits. */
    MOST_MOVERS = 1 << 22,
};

sl_status sl_instance_create(sl_world *world, const sl_instance_limits *limits,
                             sl_instance **instance, sl_error *error) {
    *instance = NULL;
    sl_instance_limits given = limits ? *limits : (sl_instance_limits){0};
    if (given.movers > MOST_MOVERS || given.viewers > MOST_MOVERS) {
        return SL_FAIL(error, SL_LIMIT,
                       "an instance can allow at most %d movers, and as many viewers", MOST_MOVERS);
    }
    sl_instance *made = calloc(1, sizeof *made);
    if (!made) {
        return SL_FAIL_MEMORY(error);
    }
    made->world = sl_world_retain(world);
    made->changed.data = world->data;
    made->changed.state = &made->data.state;
    made->data.world = world->data;
    made->data.limits =
        (sl_instance_limits){given.movers ? given.movers : DEFAULT_MOVERS,
                             given.viewers ? given.viewers : DEFAULT_VIEWERS,
                             given.billboards ? given.billboards : DEFAULT_BILLBOARDS};
    sl_instance_begin(&made->data);
    *instance = made;
    return SL_OK;
}

void sl_instance_reset(sl_instance *instance) {
    sl_instance_clear(&instance->data);
    sl_instance_begin(&instance->data);
}

void sl_instance_destroy(sl_instance *instance) {
    if (instance) {
        sl_instance_clear(&instance->data);
        sl_world_release(instance->world);
        free(instance);
    }
}

const sl_world *sl_instance_world(const sl_instance *instance) {
    return &instance->changed;
}

sl_instance_census sl_instance_count(const sl_instance *instance) {
    const sl_instance_data *data = &instance->data;
    return (sl_instance_census){.shut_doors = data->state.shut_doors.count,
                                .movers = data->state.movers.by_id.count,
                                .viewers =
                                    data->viewers.by_id.count +
                                    (data->interest ? data->interest->viewers_by_id.count : 0),
                                .bytes = sizeof *instance + sl_instance_bytes(data)};
}

sl_status sl_instance_set_doors(sl_instance *instance, sl_scratch *scratch,
                                const sl_doors_update *update, sl_error *error) {
    sl_call_begin(&instance->changed, scratch);
    return sl_call_end(scratch, sl_update_doors(&instance->data, scratch, update, error), NULL, 0,
                       error);
}

sl_status sl_instance_set_locks(sl_instance *instance, const sl_locks_update *update,
                                sl_error *error) {
    return sl_update_locks(&instance->data, update, error);
}

sl_status sl_instance_set_movers(sl_instance *instance, sl_scratch *scratch,
                                 const sl_movers_update *update, sl_update_result *result,
                                 sl_error *error) {
    sl_call_begin(&instance->changed, scratch);
    sl_status status = sl_update_movers(&instance->data, scratch, update, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_instance_set_billboards(sl_instance *instance, sl_scratch *scratch,
                                     const sl_billboards_update *update, sl_update_result *result,
                                     sl_error *error) {
    sl_call_begin(&instance->changed, scratch);
    sl_status status = sl_update_billboards(&instance->data, scratch, update, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_instance_watch(sl_instance *instance, sl_scratch *scratch, const sl_watch_query *query,
                            sl_watch_result *result, sl_error *error) {
    sl_call_begin(&instance->changed, scratch);
    sl_status status = sl_update_watch(&instance->data, scratch, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_instance_interest(sl_instance *instance, sl_scratch *scratch,
                               const sl_interest_query *query, sl_interest_result *result,
                               sl_error *error) {
    sl_call_begin(&instance->changed, scratch);
    sl_status status = sl_update_interest(&instance->data, scratch, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_instance_viewers(const sl_instance *instance, sl_scratch *scratch,
                              const sl_viewers_query *query, sl_viewers_result *result,
                              sl_error *error) {
    sl_call_begin(&instance->changed, scratch);
    sl_status status = sl_list_viewers(&instance->data, scratch, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}
