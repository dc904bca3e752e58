/* The doors and movers queries, which read an instance's state back. */
#include "base/scratch.h"
#include "fail.h"
#include "queries/doors.h"
#include "update/instance.h"

sl_status sl_world_doors(const sl_world *world, sl_scratch *scratch, const sl_doors_query *query,
                         sl_doors_result *result, sl_error *error) {
    *result = (sl_doors_result){0};
    sl_sparse_set *named = &scratch->named_doors;
    SL_TRY(sl_doors_find(world, &query->doors, named, error));
    SL_TRY(sl_doors_find_shut(world, &(sl_doors){0}, &scratch->shut, error));
    bool all = named->members.count == 0;
    for (size_t i = 0; all && i < world->doors.count; i++) {
        sl_sparse_set_add(named, (uint32_t)world->doors.names[i].portal);
    }
    sl_sparse_set_sort(named);
    sl_columns_reset(&scratch->columns);
    uint8_t *shut = sl_columns_take(&scratch->columns, named->members.count, 1);
    if (!shut) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < named->members.count; i++) {
        shut[i] = sl_sparse_set_has(&scratch->shut, (uint32_t)named->members.items[i]);
    }
    *result = (sl_doors_result){named->members.count, named->members.items, shut};
    return SL_OK;
}

static sl_mover current(const sl_world *world, int32_t object, uint64_t id) {
    int32_t slot = world->changes ? sl_mover_set_find(&world->changes->crowd, object, id) : SL_NONE;
    if (slot != SL_NONE) {
        return world->changes->crowd.movers.all.items[slot];
    }
    sl_mover mover = sl_mover_default(world, object, id);
    mover.bounds = mover.state.box;
    mover.system = world->description.objects[object].system;
    return mover;
}

/* Writes each one's object and id, and returns their number. */
static size_t list_movers(const sl_world *world, int32_t *objects, uint64_t *ids) {
    size_t count = 0;
    for (int32_t i = 0; i < (int32_t)world->description.object_count; i++) {
        if ((world->description.objects[i].flags & SL_OBJECT_MOVABLE) &&
            current(world, i, 0).present) {
            objects[count] = i;
            ids[count++] = 0;
        }
    }
    size_t first = count;
    for (size_t i = 0; world->changes && i < world->changes->crowd.movers.all.count; i++) {
        const sl_mover *mover = &world->changes->crowd.movers.all.items[i];
        if (mover->present && mover->object == SL_MOVER) {
            objects[count] = SL_MOVER;
            ids[count++] = mover->id;
        }
    }
    sl_sort_ids(ids + first, count - first);
    return count;
}

sl_status sl_world_movers(const sl_world *world, sl_scratch *scratch, sl_movers_result *result,
                          sl_error *error) {
    *result = (sl_movers_result){0};
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    size_t most =
        world->description.object_count + (world->changes ? world->changes->crowd.by_id.count : 0);
    int32_t *objects = sl_columns_take(columns, most, sizeof *objects);
    uint64_t *ids = sl_columns_take(columns, most, sizeof *ids);
    size_t count = objects && ids ? list_movers(world, objects, ids) : 0;
    float *positions = sl_columns_take(columns, 3 * count, sizeof *positions);
    float *rotations = sl_columns_take(columns, 4 * count, sizeof *rotations);
    float *scales = sl_columns_take(columns, 3 * count, sizeof *scales);
    sl_box *boxes = sl_columns_take(columns, count, sizeof *boxes);
    int32_t *meshes = sl_columns_take(columns, count, sizeof *meshes);
    uint32_t *flags = sl_columns_take(columns, count, sizeof *flags);
    uint32_t *layers = sl_columns_take(columns, count, sizeof *layers);
    int32_t *systems = sl_columns_take(columns, count, sizeof *systems);
    sl_box *bounds = sl_columns_take(columns, count, sizeof *bounds);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        sl_mover mover = current(world, objects[i], ids[i]);
        memcpy(&positions[3 * i], mover.state.position, sizeof mover.state.position);
        memcpy(&rotations[4 * i], mover.state.rotation, sizeof mover.state.rotation);
        memcpy(&scales[3 * i], mover.state.scale, sizeof mover.state.scale);
        boxes[i] = mover.state.mesh == SL_NONE
                       ? mover.state.box
                       : world->description.objects[mover.state.mesh].bounds;
        meshes[i] = mover.state.mesh;
        flags[i] = mover.state.flags;
        layers[i] = mover.state.layers;
        systems[i] = mover.system;
        bounds[i] = mover.bounds;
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
                                 (const float *)bounds};
    return SL_OK;
}
