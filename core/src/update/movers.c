/* Adding, moving and removing moving objects. */
#include "fail.h"
#include "queries/visibility/locate.h"
#include "update/instance.h"

#include <stdlib.h>

enum {
    /* In all the objects that one instance uses as meshes. */
    MAX_MESH_TRIANGLES = 1 << 20
};

sl_mover sl_mover_default(const sl_world *world, int32_t object, uint64_t id) {
    sl_mover mover = {
        .object = object,
        .id = id,
        .present = true,
        .state = {.rotation = {0, 0, 0, 1},
                  .scale = {1, 1, 1},
                  .mesh = SL_NONE,
                  .layers = 1,
                  .surface = SL_NONE,
                  .system = SL_AUTOMATIC},
    };
    if (object != SL_MOVER) {
        const sl_object_info *info = &world->description.objects[object];
        mover.state.box = info->bounds;
        mover.state.mesh = info->triangle_count > 0 ? object : SL_NONE;
        /* One with no triangles blocks nothing as loaded, and must not start to. */
        mover.state.flags = info->flags & ~(info->triangle_count > 0 ? 0U : SL_OBJECT_PHYSICAL);
        mover.state.layers = info->layers;
    }
    return mover;
}

static sl_status check_index(const char *kind, int32_t index, int32_t least, size_t count,
                             size_t item, sl_error *error) {
    if (index < least || index >= (int32_t)count) {
        return SL_FAIL(error, SL_NOT_FOUND, "item %zu: there is no %s %d; the world has %zu", item,
                       kind, index, count);
    }
    return SL_OK;
}

static sl_status check_item(const sl_description *world, const sl_movers_update *update, size_t i,
                            sl_error *error) {
    if (update->objects) {
        SL_TRY(check_index("object", update->objects[i], 0, world->object_count, i, error));
        const sl_object_info *object = &world->objects[update->objects[i]];
        if (!(object->flags & SL_OBJECT_MOVABLE)) {
            return SL_FAIL(error, SL_INVALID, "item %zu: object %d, \"%.200s\", is not movable", i,
                           update->objects[i], object->name);
        }
    }
    if (update->action == SL_UPDATE_REMOVE) {
        return SL_OK;
    }
    if (update->flags && (update->flags[i] & ~SL_KNOWN_OBJECT_FLAGS)) {
        return SL_FAIL(error, SL_UNSUPPORTED, "item %zu has unknown flags, 0x%x", i,
                       update->flags[i] & ~SL_KNOWN_OBJECT_FLAGS);
    }
    if (update->surfaces) {
        SL_TRY(
            check_index("surface", update->surfaces[i], SL_NONE, world->surface_count, i, error));
    }
    if (update->systems) {
        SL_TRY(
            check_index("system", update->systems[i], SL_AUTOMATIC, world->system_count, i, error));
    }
    if (update->meshes && update->meshes[i] != SL_NONE) {
        SL_TRY(check_index("object", update->meshes[i], 0, world->object_count, i, error));
        if (world->objects[update->meshes[i]].triangle_count == 0) {
            return SL_FAIL(error, SL_INVALID,
                           "item %zu: object %d has no triangles to serve as a mesh", i,
                           update->meshes[i]);
        }
    }
    return SL_OK;
}

static sl_status check_update(const sl_instance *instance, const sl_movers_update *update,
                              sl_error *error) {
    if ((unsigned)update->action > SL_UPDATE_REMOVE) {
        return SL_FAIL(error, SL_UNSUPPORTED, "action %d is unknown", (int)update->action);
    }
    if (update->count > SL_MAX_ITEMS) {
        return SL_FAIL(error, SL_LIMIT, "the update has %zu items; the limit is %d", update->count,
                       SL_MAX_ITEMS);
    }
    if (update->count > 0 && !update->ids == !update->objects) {
        return SL_FAIL(error, SL_INVALID, "the update needs ids or objects, and not both");
    }
    if (update->objects && update->action != SL_UPDATE_REMOVE &&
        (update->boxes || update->meshes)) {
        return SL_FAIL(error, SL_INVALID,
                       "a movable object keeps its own shape; give no boxes or meshes");
    }
    const sl_mover_set *crowd = &instance->changes.crowd;
    size_t total = crowd->by_id.count;
    for (size_t i = 0; i < update->count; i++) {
        SL_TRY(check_item(&instance->world->description, update, i, error));
        total += update->action == SL_UPDATE_ADD && update->ids &&
                 sl_mover_set_find(crowd, SL_MOVER, update->ids[i]) == SL_NONE;
    }
    if (total > instance->limits.movers) {
        return SL_FAIL(error, SL_LIMIT, "%zu movers pass the limit on movers in an instance, %zu",
                       total, instance->limits.movers);
    }
    return SL_OK;
}

static sl_status index_mesh(sl_instance *instance, int32_t object, sl_error *error) {
    sl_state *changes = &instance->changes;
    const sl_object_info *info = &instance->world->description.objects[object];
    size_t count = info->triangle_count;
    if (count == 0 || sl_hash_table_get(&changes->meshes_by_object, (uint32_t)object) != SL_NONE) {
        return SL_OK;
    }
    if (count > SL_MAX_MOVER_TRIANGLES || changes->mesh_triangles + count > MAX_MESH_TRIANGLES) {
        return SL_FAIL(
            error, SL_LIMIT,
            "object %d has %zu triangles; the limit is %d in a moving mesh, and %d in all "
            "the different meshes of an instance",
            object, count, SL_MAX_MOVER_TRIANGLES, MAX_MESH_TRIANGLES);
    }
    sl_box *boxes = malloc(count * sizeof *boxes);
    sl_box_tree tree = {.nodes = malloc(2 * count * sizeof *tree.nodes)};
    for (size_t i = 0; boxes && i < count; i++) {
        boxes[i] = sl_triangle_box(&instance->world->triangles[info->first_triangle + i]);
    }
    bool built = boxes && tree.nodes && sl_box_tree_fill(&tree, boxes, count) &&
                 sl_hash_table_reserve(&changes->meshes_by_object, 1) &&
                 SL_PUSH(changes->meshes, tree);
    free(boxes);
    if (!built) {
        free(tree.nodes);
        return SL_FAIL_MEMORY(error);
    }
    sl_hash_table_set(&changes->meshes_by_object, (uint32_t)object,
                      (int32_t)changes->meshes.count - 1);
    changes->mesh_triangles += count;
    return SL_OK;
}

static void take(void *entry, const void *column, size_t item, size_t entry_bytes) {
    if (column) {
        memcpy(entry, (const char *)column + item * entry_bytes, entry_bytes);
    }
}

static void take_columns(const sl_instance *instance, const sl_movers_update *update, size_t i,
                         sl_mover *mover) {
    sl_mover_state *state = &mover->state;
    take(state->position, update->positions, i, sizeof state->position);
    take(state->rotation, update->rotations, i, sizeof state->rotation);
    take(state->scale, update->scales, i, sizeof state->scale);
    take(&state->box, update->boxes, i, sizeof state->box);
    take(&state->mesh, update->meshes, i, sizeof state->mesh);
    take(&state->flags, update->flags, i, sizeof state->flags);
    take(&state->layers, update->layers, i, sizeof state->layers);
    take(&state->surface, update->surfaces, i, sizeof state->surface);
    take(&state->system, update->systems, i, sizeof state->system);
    state->layers += state->layers == 0;
    if (state->mesh != SL_NONE) {
        const sl_state *changes = &instance->changes;
        int32_t tree = sl_hash_table_get(&changes->meshes_by_object, (uint32_t)state->mesh);
        mover->mesh_tree = changes->meshes.items[tree];
    }
}

/* False when memory ran out. */
static bool apply_item(sl_instance *instance, sl_scratch *scratch, const sl_movers_update *update,
                       size_t i, uint8_t *status) {
    const sl_world *world = &instance->view;
    sl_mover_set *crowd = &instance->changes.crowd;
    int32_t object = update->objects ? update->objects[i] : SL_MOVER;
    uint64_t id = update->ids ? update->ids[i] : 0;
    int32_t slot = sl_mover_set_find(crowd, object, id);
    bool exists = slot != SL_NONE ? crowd->movers.all.items[slot].present : object != SL_MOVER;
    *status = exists || update->action == SL_UPDATE_ADD ? SL_UPDATE_DONE : SL_UPDATE_UNKNOWN;
    if (*status != SL_UPDATE_DONE) {
        return true;
    }
    sl_mover mover = slot != SL_NONE && update->action != SL_UPDATE_ADD
                         ? crowd->movers.all.items[slot]
                         : sl_mover_default(world, object, id);
    if (update->action == SL_UPDATE_REMOVE) {
        mover.present = false;
        return sl_mover_set_put(crowd, slot, &mover, NULL, 0);
    }
    take_columns(instance, update, i, &mover);
    if (!sl_mover_pose(&mover)) {
        *status = SL_UPDATE_INVALID;
        return true;
    }
    mover.system = mover.state.system;
    if (!sl_place_box(world, scratch, &mover.bounds, &mover.system)) {
        return false;
    }
    const int32_t unclustered = (int32_t)world->graph.outdoors + 1;
    if (mover.state.flags & (SL_OBJECT_HIDDEN | SL_OBJECT_UNCLUSTERED)) {
        return sl_mover_set_put(crowd, slot, &mover, &unclustered,
                                !(mover.state.flags & SL_OBJECT_HIDDEN));
    }
    return sl_mover_set_put(crowd, slot, &mover, scratch->clusters.members.items,
                            scratch->clusters.members.count);
}

sl_status sl_instance_set_movers(sl_instance *instance, sl_scratch *scratch,
                                 const sl_movers_update *update, sl_update_result *result,
                                 sl_error *error) {
    *result = (sl_update_result){0};
    SL_TRY(check_update(instance, update, error));
    const int32_t *meshes = update->objects ? update->objects : update->meshes;
    for (size_t i = 0; meshes && update->action != SL_UPDATE_REMOVE && i < update->count; i++) {
        SL_TRY(meshes[i] == SL_NONE ? SL_OK : index_mesh(instance, meshes[i], error));
    }
    sl_columns_reset(&scratch->columns);
    uint8_t *statuses = sl_columns_take(&scratch->columns, update->count, 1);
    for (size_t i = 0; statuses && i < update->count; i++) {
        if (!apply_item(instance, scratch, update, i, &statuses[i])) {
            return SL_FAIL_MEMORY(error);
        }
    }
    if (!statuses) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_update_result){update->count, statuses};
    return SL_OK;
}
