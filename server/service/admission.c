#include "admission.h"

#include "fail.h"

#include <string.h>

/* What a request's operations need between them. */
typedef struct needs {
    sl_access access;
    bool world;
    const Sightline__V1__CreateInstance *creation;
} needs;

static sl_status read_names(sl_call *call, sl_codec codec) {
    const sl_wire_request *request = call->request;
    const char *token = NULL;
    SL_TRY(sl_text_from_wire(&request->base, "world", request->world, &call->world_name, codec));
    SL_TRY(sl_text_from_wire(&request->base, "instance", request->instance, &call->instance_name,
                             codec));
    return sl_text_from_wire(&request->base, "token", request->token, &token, codec);
}

static sl_status find_needs(const sl_call *call, needs *found, sl_error *error) {
    const sl_wire_request *request = call->request;
    const sl_limits *limits = call->host->limits;
    if (request->n_operations > limits->operations) {
        return SL_FAIL(error, SL_LIMIT, "%zu operations pass the limit on operations, %zu",
                       request->n_operations, limits->operations);
    }
    for (size_t i = 0; i < request->n_operations; i++) {
        const sl_wire_operation *operation = request->operations[i];
        const sl_operation *known = sl_operation_find(operation->kind_case);
        if (known) {
            found->access = known->access > found->access ? known->access : found->access;
            found->world |= known->needs_world;
        }
        if (operation->kind_case == SIGHTLINE__V1__OPERATION__KIND_CREATE_INSTANCE) {
            if (i > 0) {
                return SL_FAIL(error, SL_INVALID, "create_instance must be the first operation");
            }
            SL_TRY(sl_message_check(&operation->base, error));
            found->creation = operation->create_instance;
        }
    }
    /* A reply comes from one version of a world, and no instance is held through a build. */
    if (found->access == SL_ACCESS_ADMINISTER &&
        (request->n_operations > 1 || *call->instance_name)) {
        return SL_FAIL(error, SL_INVALID,
                       "upload and unload must each be alone in a request that names no instance");
    }
    found->world |= *call->world_name && found->access != SL_ACCESS_ADMINISTER;
    return SL_OK;
}

static sl_status lock_instance(sl_call *call, bool writes, sl_served_world **served,
                               sl_error *error) {
    sl_lock_request *lock = &call->session->lock;
    bool held = false;
    SL_TRY(
        sl_instances_lock(call->host->instances, call->instance_name, writes, lock, &held, error));
    call->suspended = !held;
    if (!held) {
        return SL_OK;
    }
    const char *world = lock->world->name;
    if (*call->world_name && strcmp(call->world_name, world) != 0) {
        return SL_FAIL(error, SL_NOT_FOUND, "instance '%s' is of world '%s', not '%.60s'",
                       call->instance_name, world, call->world_name);
    }
    if (writes) {
        SL_TRY(sl_instances_check_order(lock, call->request->client_id,
                                        call->request->connection_number, error));
    }
    *served = sl_served_world_retain(lock->world);
    call->world = sl_instance_world(lock->instance);
    return SL_OK;
}

sl_status sl_admit(sl_call *call, sl_arena *request_arena, sl_served_world **served,
                   sl_error *error) {
    sl_lock_request *lock = &call->session->lock;
    lock->credential = &call->session->credential;
    sl_access allowed = lock->credential->access;
    SL_TRY(sl_message_check(&call->request->base, error));
    SL_TRY(read_names(call, (sl_codec){.arena = request_arena, .error = error}));
    needs found = {0};
    SL_TRY(find_needs(call, &found, error));
    if (found.access > allowed) {
        return SL_FAIL(error, SL_DENIED, "the request needs a token of level %s, not %s",
                       sl_access_name(found.access), sl_access_name(allowed));
    }
    if (*call->instance_name && !found.creation) {
        return lock_instance(call, found.access == SL_ACCESS_PLAY, served, error);
    }
    if (found.world) {
        SL_TRY(sl_registry_find(call->host->registry, call->world_name, served, error));
        call->world = (*served)->world;
    }
    if (found.creation) {
        sl_lifetime lifetime = {found.creation->lasting, found.creation->idle_ms};
        SL_TRY(sl_instances_add(call->host->instances, call->instance_name, *served, lifetime, lock,
                                error));
        call->world = sl_instance_world(lock->instance);
    }
    return SL_OK;
}
