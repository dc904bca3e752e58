/* An instance's memory, and its doors. */
#include "update/instance.h"

#include "build/occluders/polygons.h"
#include "fail.h"
#include "games/billboards/sets.h"
#include "queries/options.h"
#include "update/interest/interest.h"
#include "update/mover_set.h"

#include <stdlib.h>

/* A character may stand on a movable object before that first moves. If memory has run out, the
 * first move tries again. */
void sl_instance_begin(sl_instance_data *instance) {
    if (instance->world->has_movable_objects) {
        instance->state.movers.riders = sl_riders_create();
    }
}

void sl_instance_clear(sl_instance_data *instance) {
    sl_state *state = &instance->state;
    free(state->shut_doors.items);
    free(state->locks.items);
    sl_state_free_movers(state);
    sl_changed_sets_free(state->billboards);

    sl_interest_destroy(instance->interest);

    for (size_t i = 0; i < instance->meshes.meshes.count; i++) {
        sl_free_occluders(instance->meshes.meshes.items[i]);
    }
    free(instance->meshes.by_object.entries);
    free(instance->meshes.meshes.items);
    sl_pool_free(&instance->meshes.pool);

    sl_viewers *viewers = &instance->viewers;
    for (size_t i = 0; i < viewers->slots.all.count; i++) {
        free(viewers->slots.all.items[i].objects.items);
        free(viewers->slots.all.items[i].movers.items);
    }
    SL_SLOTS_FREE(viewers->slots);
    free(viewers->by_id.entries);
    *instance = (sl_instance_data){instance->world, .limits = instance->limits};
}

size_t sl_instance_bytes(const sl_instance_data *instance) {
    const sl_state *state = &instance->state;
    const sl_mover_meshes *meshes = &instance->meshes;
    const sl_viewers *viewers = &instance->viewers;
    return sl_interest_bytes(instance->interest) + SL_ARRAY_BYTES(state->shut_doors) +
           SL_ARRAY_BYTES(state->locks) + sl_state_mover_bytes(state) +
           sl_changed_sets_bytes(state->billboards) + sl_hash_table_bytes(&meshes->by_object) +
           meshes->meshes.capacity * sizeof(void *) + meshes->pool.total_bytes +
           sl_hash_table_bytes(&viewers->by_id) + SL_SLOTS_BYTES(viewers->slots) +
           viewers->capacity * sizeof(uint64_t);
}

typedef struct door_workspace {
    sl_sparse_set opened, shut;
} door_workspace;

static void free_door_workspace(void *memory) {
    door_workspace *sets = memory;
    sl_sparse_set_free(&sets->opened);
    sl_sparse_set_free(&sets->shut);
}

sl_status sl_update_doors(sl_instance_data *instance, sl_scratch *scratch,
                          const sl_doors_update *update, sl_error *error) {
    static const sl_workspace_type type = {sizeof(door_workspace), free_door_workspace};
    door_workspace *sets = sl_scratch_workspace(scratch, &type);
    if (!sets) {
        return SL_FAIL_MEMORY(error);
    }
    sl_context context = sl_instance_context(instance, scratch);
    SL_TRY(sl_doors_find(&context, &update->open, &sets->opened, error));
    SL_TRY(sl_doors_find(&context, &update->shut, &sets->shut, error));
    sl_state *state = &instance->state;
    SL_FOR_COUNTED(i, 0, state->shut_doors.count, &scratch->work) {
        if (!sl_sparse_set_has(&sets->opened, (uint32_t)state->shut_doors.items[i])) {
            sl_sparse_set_add(&sets->shut, (uint32_t)state->shut_doors.items[i]);
        }
    }
    SL_TRY(sl_work_commit(&scratch->work));
    size_t count = sets->shut.members.count;
    if (!SL_RESERVE(state->shut_doors, count + 1)) {
        return SL_FAIL_MEMORY(error);
    }
    state->shut_doors.count = count;
    memcpy(state->shut_doors.items, sets->shut.members.items, count * sizeof(int32_t));
    return SL_OK;
}
