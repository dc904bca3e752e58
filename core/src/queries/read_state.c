/* The doors and movers queries, which read an instance's state back. */
#include "fail.h"
#include "queries/options.h"
#include "queries/queries.h"
#include "queries/visibility/cluster_links.h"

static void free_set(void *set) {
    sl_sparse_set_free(set);
}

sl_status sl_query_doors(const sl_context *context, const sl_doors_query *query,
                         sl_doors_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    static const sl_workspace_type type = {sizeof(sl_sparse_set), free_set};
    sl_sparse_set *named = sl_scratch_workspace(context->scratch, &type);
    if (!named) {
        return SL_FAIL_MEMORY(error);
    }
    const sl_sparse_set *shut_doors;
    SL_TRY(sl_doors_find(context, &query->doors, named, error));
    SL_TRY(sl_doors_find_shut(context, &(sl_doors){0}, &shut_doors, error));
    bool all = named->members.count == 0;
    SL_FOR_COUNTED(i, 0, all ? world->door_count : 0, &context->scratch->work) {
        sl_sparse_set_add(named, (uint32_t)world->door_names[i].portal);
    }
    sl_sparse_set_sort(named);
    uint8_t *shut = sl_columns_take(&context->scratch->columns, named->members.count, 1);
    if (!shut) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < named->members.count; i++) {
        shut[i] = sl_sparse_set_has(shut_doors, (uint32_t)named->members.items[i]);
    }
    *result = (sl_doors_result){named->members.count, named->members.items, shut};
    return SL_OK;
}

static sl_mover current(const sl_context *context, int32_t object, uint64_t id) {
    int32_t slot = sl_mover_set_find(&context->state->movers, object, id);
    return slot != SL_NONE ? *sl_state_mover(context->state, slot)
                           : sl_mover_default(&context->world->description, object, id);
}

/* The movers must be linked. */
static int32_t system_of(const sl_context *context, int32_t object, uint64_t id) {
    int32_t slot = sl_mover_set_find(&context->state->movers, object, id);
    return slot != SL_NONE ? context->state->cluster_links->movers.items[slot].system
                           : context->world->description.objects[object].system;
}

/* Writes each one's object and id, and returns their number. */
static size_t list_movers(const sl_context *context, int32_t *objects, uint64_t *ids) {
    const sl_world_data *world = context->world;
    size_t count = 0;
    sl_work *work = &context->scratch->work;
    SL_FOR_COUNTED(i, 0, world->description.object_count, work) {
        if ((world->description.objects[i].flags & SL_OBJECT_MOVABLE) &&
            current(context, (int32_t)i, 0).present) {
            objects[count] = (int32_t)i;
            ids[count++] = 0;
        }
    }
    size_t first = count;
    SL_FOR_COUNTED(i, 0, context->state->movers.slots.all.count, work) {
        const sl_mover *mover = sl_state_mover(context->state, (int32_t)i);
        if (mover->present && mover->placed.object == SL_MOVER) {
            objects[count] = SL_MOVER;
            ids[count++] = mover->placed.id;
        }
    }
    sl_sort_ids(ids + first, count - first);
    return count;
}

sl_status sl_query_movers(const sl_context *context, sl_movers_result *result, sl_error *error) {
    const sl_world_data *world = context->world;
    sl_columns *columns = &context->scratch->columns;
    size_t most = world->description.object_count + context->state->movers.by_id.count;
    int32_t *objects = sl_columns_take(columns, most, sizeof *objects);
    uint64_t *ids = sl_columns_take(columns, most, sizeof *ids);
    size_t count = objects && ids ? list_movers(context, objects, ids) : 0;
    float *positions = sl_columns_take(columns, 3 * count, sizeof *positions);
    float *rotations = sl_columns_take(columns, 4 * count, sizeof *rotations);
    float *scales = sl_columns_take(columns, 3 * count, sizeof *scales);
    sl_box *boxes = sl_columns_take(columns, count, sizeof *boxes);
    int32_t *meshes = sl_columns_take(columns, count, sizeof *meshes);
    uint32_t *flags = sl_columns_take(columns, count, sizeof *flags);
    uint32_t *layers = sl_columns_take(columns, count, sizeof *layers);
    int32_t *systems = sl_columns_take(columns, count, sizeof *systems);
    sl_box *bounds = sl_columns_take(columns, count, sizeof *bounds);
    float *velocities = sl_columns_take(columns, 3 * count, sizeof *velocities);
    int32_t *teams = sl_columns_take(columns, count, sizeof *teams);
    if (columns->out_of_memory || !sl_link_movers(context)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count && sl_work_add(&context->scratch->work, 8); i++) {
        sl_mover mover = current(context, objects[i], ids[i]);
        memcpy(&positions[3 * i], mover.position, sizeof mover.position);
        memcpy(&rotations[4 * i], mover.rotation, sizeof mover.rotation);
        memcpy(&scales[3 * i], mover.scale, sizeof mover.scale);
        boxes[i] = mover.mesh_object < 0 ? mover.placed.box
                                         : world->description.objects[mover.mesh_object].bounds;
        meshes[i] = mover.mesh_object;
        flags[i] = mover.placed.flags;
        layers[i] = mover.placed.layers;
        memcpy(&velocities[3 * i], mover.velocity, sizeof mover.velocity);
        teams[i] = mover.team;
        systems[i] = system_of(context, objects[i], ids[i]);
        bounds[i] = mover.placed.bounds;
    }
    *result = (sl_movers_result){count,
                                 objects,
                                 ids,
                                 positions,
                                 rotations,
                                 scales,
                                 (const float *)boxes,
                                 meshes,
                                 flags,
                                 layers,
                                 systems,
                                 (const float *)bounds,
                                 velocities,
                                 teams};
    return SL_OK;
}
