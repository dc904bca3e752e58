/* An instance's life, and its doors. */
#include "update/instance.h"

#include "base/scratch.h"
#include "fail.h"
#include "queries/doors.h"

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
    if (limits && (limits->movers > MOST_MOVERS || limits->viewers > MOST_MOVERS)) {
        return SL_FAIL(error, SL_LIMIT,
                       "an instance can allow at most %d movers, and as many viewers", MOST_MOVERS);
    }
    sl_instance *made = calloc(1, sizeof *made);
    if (!made) {
        return SL_FAIL_MEMORY(error);
    }
    made->world = sl_world_retain(world);
    made->view = *world;
    made->view.changes = &made->changes;
    made->limits.movers = limits && limits->movers ? limits->movers : DEFAULT_MOVERS;
    made->limits.viewers = limits && limits->viewers ? limits->viewers : DEFAULT_VIEWERS;
    made->limits.billboards =
        limits && limits->billboards ? limits->billboards : DEFAULT_BILLBOARDS;
    *instance = made;
    return SL_OK;
}

void sl_instance_reset(sl_instance *instance) {
    sl_state *changes = &instance->changes;
    free(changes->shut_doors.items);
    free(changes->locks.items);
    sl_mover_set_free(&changes->crowd);
    for (size_t i = 0; i < changes->meshes.count; i++) {
        free(changes->meshes.items[i].nodes);
    }
    free(changes->meshes.items);
    free(changes->meshes_by_object.entries);
    for (size_t i = 0; i < changes->viewers.all.count; i++) {
        free(changes->viewers.all.items[i].objects.items);
        free(changes->viewers.all.items[i].movers.items);
    }
    SL_SLOTS_FREE(changes->viewers);
    free(changes->viewers_by_id.entries);
    sl_changed_sets_free(&changes->billboards);
    *changes = (sl_state){0};
}

void sl_instance_destroy(sl_instance *instance) {
    if (instance) {
        sl_instance_reset(instance);
        sl_world_release(instance->world);
        free(instance);
    }
}

const sl_world *sl_instance_world(const sl_instance *instance) {
    return &instance->view;
}

sl_instance_census sl_instance_count(const sl_instance *instance) {
    const sl_state *changes = &instance->changes;
    size_t entries = changes->meshes_by_object.capacity + changes->viewers_by_id.capacity;
    return (sl_instance_census){
        .shut_doors = changes->shut_doors.count,
        .movers = changes->crowd.by_id.count,
        .viewers = changes->viewers_by_id.count,
        .bytes = sizeof *instance + changes->shut_doors.capacity * sizeof(int32_t) +
                 changes->locks.capacity + sl_mover_set_bytes(&changes->crowd) +
                 sl_changed_sets_bytes(&changes->billboards) +
                 entries * sizeof(sl_hash_table_entry) +
                 changes->meshes.capacity * sizeof(sl_box_tree) +
                 2 * changes->mesh_triangles * sizeof(sl_box_node) +
                 SL_SLOTS_BYTES(changes->viewers) + changes->remembered * sizeof(uint64_t),
    };
}

sl_status sl_instance_set_doors(sl_instance *instance, sl_scratch *scratch,
                                const sl_doors_update *update, sl_error *error) {
    sl_state *changes = &instance->changes;
    sl_sparse_set *opened = &scratch->named_doors;
    sl_sparse_set *shut = &scratch->shut;
    SL_TRY(sl_doors_find(instance->world, &update->open, opened, error));
    SL_TRY(sl_doors_find(instance->world, &update->shut, shut, error));
    for (size_t i = 0; i < changes->shut_doors.count; i++) {
        if (!sl_sparse_set_has(opened, (uint32_t)changes->shut_doors.items[i])) {
            sl_sparse_set_add(shut, (uint32_t)changes->shut_doors.items[i]);
        }
    }
    if (!SL_RESERVE(changes->shut_doors, shut->members.count + 1)) {
        return SL_FAIL_MEMORY(error);
    }
    changes->shut_doors.count = shut->members.count;
    memcpy(changes->shut_doors.items, shut->members.items, shut->members.count * sizeof(int32_t));
    return SL_OK;
}
