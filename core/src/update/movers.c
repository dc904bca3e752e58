/* Adding, moving and removing moving objects. */
#include "fail.h"
#include "queries/visibility/locate.h"
#include "update/instance.h"
#include "update/mover_set.h"
#include "world/numbers.h"

#include <stdlib.h>

enum {
    /* In all the objects that one instance uses as meshes. */
    MAX_MESH_TRIANGLES = 1 << 20,
    STEPS_FOR_A_MOVE = 16,
    STEPS_TO_INDEX_A_TRIANGLE = 32,
};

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
    if (update->teams && update->teams[i] < SL_NONE) {
        return SL_FAIL(error, SL_INVALID,
                       "item %zu has the team %d; it must be at least 0, or -1 for none", i,
                       update->teams[i]);
    }
    if (update->meshes && update->meshes[i] != SL_NONE && update->meshes[i] != SL_SPHERE) {
        SL_TRY(check_index("object", update->meshes[i], 0, world->object_count, i, error));
        if (world->objects[update->meshes[i]].triangle_count == 0) {
            return SL_FAIL(error, SL_INVALID,
                           "item %zu: object %d has no triangles to serve as a mesh", i,
                           update->meshes[i]);
        }
    }
    return SL_OK;
}

static sl_status check_update(const sl_instance_data *instance, sl_work *work,
                              const sl_movers_update *update, sl_error *error) {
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
    const sl_mover_set *movers = &instance->state.movers;
    size_t total = movers->by_id.count;
    SL_FOR_COUNTED(i, 0, update->count, work) {
        SL_TRY(check_item(&instance->world->description, update, i, error));
        total += update->action == SL_UPDATE_ADD && update->ids &&
                 sl_mover_set_find(movers, SL_MOVER, update->ids[i]) == SL_NONE;
    }
    if (total > instance->limits.movers) {
        return SL_FAIL(error, SL_LIMIT, "%zu movers pass the limit on movers in an instance, %zu",
                       total, instance->limits.movers);
    }
    return work->stop.status;
}

/* A mover's mesh starts from where its object stands. False when memory ran out. */
static bool take_triangles(sl_collision_mesh *mesh, sl_pool *pool, const sl_world_data *world,
                           int32_t object) {
    size_t count = mesh->triangle_count;
    sl_face face = sl_object_face(world, object, 0);
    if (face.placed->kind == SL_PLACED_STATIC) {
        mesh->triangles = world->mesh.triangles + face.triangle;
        mesh->surfaces = world->mesh.surfaces + face.triangle;
        mesh->translucent =
            world->mesh.translucent ? world->mesh.translucent + face.triangle : NULL;
        return true;
    }
    mesh->triangles = sl_pool_allocate(pool, count, sizeof *mesh->triangles);
    mesh->surfaces = sl_pool_allocate(pool, count, sizeof *mesh->surfaces);
    mesh->translucent = face.placed->mesh->translucent;
    if (!mesh->triangles || !mesh->surfaces) {
        return false;
    }
    for (; (size_t)face.triangle < count; face.triangle++) {
        mesh->triangles[face.triangle] = sl_face_triangle(face);
        mesh->surfaces[face.triangle] = (uint16_t)sl_face_surface(face);
    }
    return true;
}

/* Gives the object a mesh of its own, unless it has one. */
static sl_status make_mesh(sl_instance_data *instance, sl_work *work, int32_t object,
                           sl_error *error) {
    sl_mover_meshes *meshes = &instance->meshes;
    const sl_world_data *world = instance->world;
    const sl_object_info *info = &world->description.objects[object];
    size_t count = info->triangle_count;
    if (count == 0 || sl_hash_table_get(&meshes->by_object, (uint32_t)object) != SL_NONE) {
        return SL_OK;
    }
    if (count > SL_MAX_MOVER_TRIANGLES || meshes->triangle_count + count > MAX_MESH_TRIANGLES) {
        return SL_FAIL(
            error, SL_LIMIT,
            "object %d has %zu triangles; the limit is %d in a moving mesh, and %d in all "
            "the different meshes of an instance",
            object, count, SL_MAX_MOVER_TRIANGLES, MAX_MESH_TRIANGLES);
    }
    if (!sl_work_add(work, STEPS_TO_INDEX_A_TRIANGLE * count)) {
        return work->stop.status;
    }
    sl_collision_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh || !(mesh = sl_pool_adopt(&meshes->pool, mesh, sizeof *mesh))) {
        return SL_FAIL_MEMORY(error);
    }
    mesh->triangle_count = count;
    mesh->bounds = info->bounds;
    if (!take_triangles(mesh, &meshes->pool, world, object) ||
        !sl_triangle_tree_build(mesh->trees, &meshes->pool, NULL, world->description.up,
                                mesh->triangles, NULL, count) ||
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
        !sl_hash_table_reserve(&meshes->by_object, 1) || !SL_PUSH(meshes->meshes, mesh)) {
        return SL_FAIL_MEMORY(error);
    }
    sl_hash_table_set(&meshes->by_object, (uint32_t)object, (int32_t)meshes->meshes.count - 1);
    meshes->triangle_count += count;
    return SL_OK;
}

static void take_columns(const sl_instance_data *instance, const sl_movers_update *update, size_t i,
                         sl_mover *mover) {
    sl_placed_mesh *placed = &mover->placed;
    sl_column_read(mover->position, update->positions, i, sizeof mover->position);
    sl_column_read(mover->rotation, update->rotations, i, sizeof mover->rotation);
    sl_column_read(mover->scale, update->scales, i, sizeof mover->scale);
    sl_column_read(&mover->mesh_object, update->meshes, i, sizeof mover->mesh_object);
    sl_column_read(&mover->stated_system, update->systems, i, sizeof mover->stated_system);
    sl_column_read(mover->velocity, update->velocities, i, sizeof mover->velocity);
    sl_column_read(&mover->team, update->teams, i, sizeof mover->team);
    sl_column_read(&placed->box, update->boxes, i, sizeof placed->box);
    sl_column_read(&placed->flags, update->flags, i, sizeof placed->flags);
    sl_column_read(&placed->layers, update->layers, i, sizeof placed->layers);
    sl_column_read(&placed->box_surface, update->surfaces, i, sizeof placed->box_surface);
    placed->layers += placed->layers == 0;
    placed->mesh = mover->mesh_object == SL_SPHERE ? &instance->world->unit_sphere
                                                   : &instance->world->unit_cube;
    placed->opaque = placed->flags & SL_OBJECT_OPAQUE;
    placed->first_triangle = SL_NONE;
    if (mover->mesh_object >= 0) {
        const sl_object_info *object = &instance->world->description.objects[mover->mesh_object];
        /* A movable object's flags are its own. A mover takes its object's with the mesh. */
        uint32_t flags = placed->kind == SL_PLACED_OBJECT
                             ? placed->flags
                             : object->flags | (placed->flags & SL_OBJECT_TRANSLUCENT);
        placed->opaque |= sl_flags_are_opaque(flags) && sl_flags_are_opaque(object->flags);
        const sl_mover_meshes *meshes = &instance->meshes;
        placed->mesh =
            meshes->meshes
                .items[sl_hash_table_get(&meshes->by_object, (uint32_t)mover->mesh_object)];
        placed->first_triangle = instance->world->storage[mover->mesh_object].first_triangle;
    }
}

/* False if its numbers are invalid. */
static bool pose(sl_mover *mover) {
    const float *given = mover->rotation;
    const sl_box *box = &mover->placed.box;
    double length =
        sqrt(sl_dot(sl_vec3_load(given), sl_vec3_load(given)) + (double)given[3] * given[3]);
    bool valid = length > 0 && isfinite(length) && sl_point_is_valid(mover->position) &&
                 sl_point_is_valid(mover->scale) && sl_point_is_valid(box->min) &&
                 sl_point_is_valid(box->max) && sl_boxes_touch(box, box) &&
                 sl_velocity_is_valid(mover->velocity);
    if (!valid) {
        return false;
    }
    sl_pose now = sl_mover_pose(mover);
    sl_pose_apply(&now, &mover->placed);
    return sl_box_size(&mover->placed.bounds) <= SL_MAX_COORDINATE;
}

/* The ground is asked at once, since it changes when a movable floor is moved. */
static int32_t system_of(const sl_context *context, const sl_mover *mover) {
    return mover->stated_system == SL_AUTOMATIC
               ? sl_system_by_ground(context, &mover->placed.bounds)
               : mover->stated_system;
}

static bool entry_is(const float *column, size_t i, const float *entry, size_t bytes) {
    return !column || memcmp((const char *)column + i * bytes, entry, bytes) == 0;
}

/* Whether the item changes at most the mover's position, velocity and team, as most items do. */
static bool only_translates(const sl_movers_update *update, size_t i, const sl_mover *mover) {
    return update->action == SL_UPDATE_MOVE && !update->boxes && !update->meshes &&
           !update->flags && !update->layers && !update->surfaces && !update->systems &&
           entry_is(update->rotations, i, mover->rotation, sizeof mover->rotation) &&
           entry_is(update->scales, i, mover->scale, sizeof mover->scale);
}

/* For a mover that has just left that pose. Poses in which no character has met it are not kept. */
static void keep_pose(sl_mover_set *movers, sl_mover *mover, const sl_pose *left) {
    sl_pose now = sl_mover_pose(mover);
    double travel = sl_pose_travel(left, &now, &mover->placed);
    if (travel > 0 && mover->past->left_at <= movers->last_move) {
        memmove(mover->past + 1, mover->past, (SL_PAST_POSES - 1) * sizeof *mover->past);
        mover->past[0] = (sl_past_pose){*left, movers->now.updates};
    }
    movers->now.travel = sl_max(movers->now.travel, movers->before.travel + travel);
}

/* Applies such an item in the mover's slot. False when memory ran out. */
static bool translate(sl_state *state, const sl_context *context, const sl_movers_update *update,
                      size_t i, int32_t slot, uint8_t *status) {
    sl_mover *mover = &state->movers.slots.all.items[slot];
    const float *position = update->positions ? &update->positions[3 * i] : mover->position;
    if (!sl_point_is_valid(position) ||
        (update->velocities && !sl_velocity_is_valid(&update->velocities[3 * i]))) {
        *status = SL_UPDATE_INVALID;
        return true;
    }
    sl_box before = mover->placed.bounds;
    sl_placed_mesh_move(&mover->placed, sl_vec3_load(position));
    bool valid = sl_box_size(&mover->placed.bounds) <= SL_MAX_COORDINATE;
    if (!valid || !sl_state_follow_mover(state, slot, &before, system_of(context, mover))) {
        sl_placed_mesh_move(&mover->placed, sl_vec3_load(mover->position));
        *status = SL_UPDATE_INVALID;
        return !valid;
    }
    sl_pose left = sl_mover_pose(mover);
    sl_column_read(mover->position, update->positions, i, sizeof mover->position);
    if (sl_mover_collides(mover)) {
        keep_pose(&state->movers, mover, &left);
    }
    sl_column_read(mover->velocity, update->velocities, i, sizeof mover->velocity);
    sl_column_read(&mover->team, update->teams, i, sizeof mover->team);
    return true;
}

/* False when memory ran out. */
static bool apply_item(sl_instance_data *instance, const sl_context *context,
                       const sl_movers_update *update, size_t i, uint8_t *status) {
    sl_state *state = &instance->state;
    int32_t object = update->objects ? update->objects[i] : SL_MOVER;
    uint64_t id = update->ids ? update->ids[i] : 0;
    int32_t slot = sl_mover_set_find(&state->movers, object, id);
    bool exists = slot != SL_NONE ? sl_state_mover(state, slot)->present : object != SL_MOVER;
    *status = exists || update->action == SL_UPDATE_ADD ? SL_UPDATE_DONE : SL_UPDATE_UNKNOWN;
    if (*status != SL_UPDATE_DONE) {
        return true;
    }
    if (slot != SL_NONE && only_translates(update, i, sl_state_mover(state, slot))) {
        return translate(state, context, update, i, slot, status);
    }
    sl_mover mover = slot != SL_NONE && update->action != SL_UPDATE_ADD
                         ? *sl_state_mover(state, slot)
                         : sl_mover_default(&instance->world->description, object, id);
    if (update->action == SL_UPDATE_REMOVE) {
        mover.present = false;
        return sl_state_put_mover(state, slot, &mover, SL_OUTDOORS);
    }
    sl_pose left = sl_mover_pose(&mover);
    bool collided = update->action == SL_UPDATE_MOVE && sl_mover_collides(&mover);
    take_columns(instance, update, i, &mover);
    if (update->action == SL_UPDATE_ADD) {
        mover.added = ++state->movers.additions;
    }
    if (!pose(&mover)) {
        *status = SL_UPDATE_INVALID;
        return true;
    }
    if (collided) {
        keep_pose(&state->movers, &mover, &left);
    } else {
        memset(mover.past, 0, sizeof mover.past);
    }
    return sl_state_put_mover(state, slot, &mover, system_of(context, &mover));
}

sl_status sl_update_movers(sl_instance_data *instance, sl_scratch *scratch,
                           const sl_movers_update *update, sl_update_result *result,
                           sl_error *error) {
    SL_TRY(check_update(instance, &scratch->work, update, error));
    const int32_t *meshes = update->objects ? update->objects : update->meshes;
    bool needs_meshes = meshes && update->action != SL_UPDATE_REMOVE;
    SL_FOR_COUNTED(i, 0, needs_meshes ? update->count : 0, &scratch->work) {
        SL_TRY(meshes[i] < 0 ? SL_OK : make_mesh(instance, &scratch->work, meshes[i], error));
    }
    uint8_t *statuses = sl_columns_take(&scratch->columns, update->count, 1);
    if (!statuses) {
        return SL_FAIL_MEMORY(error);
    }
    sl_context context = sl_instance_context(instance, scratch);
    SL_TRY(sl_work_commit(&scratch->work));
    sl_mover_set *movers = &instance->state.movers;
    movers->last_move = sl_riders_last_moves(movers->riders).of_any;
    movers->before = movers->now;
    movers->now.updates++;
    for (size_t i = 0; i < update->count; i++) {
        sl_work_add(&scratch->work, STEPS_FOR_A_MOVE);
        if (!apply_item(instance, &context, update, i, &statuses[i])) {
            return SL_FAIL_MEMORY(error);
        }
    }
    *result = (sl_update_result){update->count, statuses};
    return SL_OK;
}
