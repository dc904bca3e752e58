#include "admission.h"

#include "fail.h"

#include <string.h>

/* What a request's operations need between them. */
typedef struct needs {
    sl_access access;
    bool world;
    const Sightline__V1__CreateInstance *creation;
} needs;

static sl_status find_needs(const sl_wire_request *request, const sl_limits *limits, needs *found,
                            sl_error *error) {
    SL_TRY(sl_message_check(&request->base, error));
    if (request->n_operations > limits->operations) {
        return SL_FAIL(error, SL_LIMIT, "%zu operations pass the limit on operations, %zu",
                       request->n_operations, limits->operations);
    }
    for (size_t i = 0; i < request->n_operations; i++) {
        const sl_wire_operation *operation = request->operations[i];
        sl_access access = sl_operation_access(operation);
        found->access = access > found->access ? access : found->access;
        found->world |= sl_operation_needs_world(operation);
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
        (request->n_operations > 1 || *request->instance)) {
        return SL_FAIL(error, SL_INVALID,
                       "upload and unload must each be alone in a request that names no instance");
    }
    found->world |= *request->world && found->access != SL_ACCESS_ADMINISTER;
    return SL_OK;
}

static sl_status claim_instance(sl_call *call, bool writes, sl_served_world **served,
                                sl_error *error) {
    const sl_wire_request *request = call->request;
    bool held = false;
    SL_TRY(sl_instances_claim(call->host->instances, request->instance, writes, call->claim, &held,
                              error));
    call->suspended = !held;
    if (!held) {
        return SL_OK;
    }
    const char *world = call->claim->world->name;
    if (*request->world && strcmp(request->world, world) != 0) {
        return SL_FAIL(error, SL_NOT_FOUND, "instance '%s' is of world '%s', not '%.60s'",
                       request->instance, world, request->world);
    }
    *served = sl_served_world_retain(call->claim->world);
    call->world = sl_instance_world(call->claim->instance);
    return SL_OK;
}

sl_status sl_admit(sl_call *call, sl_served_world **served, sl_error *error) {
    const sl_wire_request *request = call->request;
    needs found = {0};
    SL_TRY(find_needs(request, call->host->limits, &found, error));
    if (found.access > call->access) {
        return SL_FAIL(error, SL_DENIED, "the request needs a token of level %s, not %s",
                       sl_access_name(found.access), sl_access_name(call->access));
    }
    if (*request->instance && !found.creation) {
        return claim_instance(call, found.access == SL_ACCESS_PLAY, served, error);
    }
    if (found.world) {
        SL_TRY(sl_registry_find(call->host->registry, request->world, served, error));
        call->world = (*served)->world;
    }
    if (found.creation) {
        sl_lifetime lifetime = {found.creation->lasting, found.creation->idle_ms};
        SL_TRY(sl_instances_add(call->host->instances, request->instance, *served, lifetime,
                                call->claim, error));
        call->world = sl_instance_world(call->claim->instance);
    }
    return SL_OK;
}
