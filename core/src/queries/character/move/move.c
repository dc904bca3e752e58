/* The move query: its options, its threads and its result columns.
 *
 * The instance learns the new feet only once every character has moved, so that no answer depends
 * on their order. That is why the query spreads itself, and the daemon does not slice it. */
#include "queries/character/move/move.h"

#include "base/spread.h"
#include "fail.h"
#include "queries/character/move/character.h"
#include "queries/character/sweep.h"
#include "queries/options.h"
#include "queries/results.h"
#include "queries/volumes.h"

#include <stdlib.h>

enum {
    GROUP_SIZE = 64 /* The characters that a thread takes at once. */
};

/* The lists of one group of characters. */
typedef struct group {
    SL_ARRAY(sl_move_contact) contacts;
    SL_ARRAY(int32_t) volumes;
    SL_ARRAY(sl_rider) riders;
} group;

typedef SL_ARRAY(group) group_array;

typedef struct shared_move {
    const sl_context *context;
    const sl_move_query *query;
    group *groups;
    atomic_size_t volume_count;

    uint8_t *statuses;
    float *feet, *normals;
    sl_face_column faces;
    uint32_t *first_contacts, *first_volumes; /* Within each group, until those are joined. */
} shared_move;

static void free_groups(void *memory) {
    group_array *groups = memory;
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].contacts.items);
        free(groups->items[i].volumes.items);
        free(groups->items[i].riders.items);
    }
    free(groups->items);
}

/* NULL when memory ran out. */
static group *take_groups(sl_scratch *scratch, size_t count) {
    static const sl_workspace_type type = {sizeof(group_array), free_groups};
    group_array *groups = sl_scratch_workspace(scratch, &type);
    while (groups && groups->count < count) {
        if (!SL_PUSH(*groups, (group){0})) {
            return NULL;
        }
    }
    return groups ? groups->items : NULL;
}

static sl_status begin(sl_character *character, const sl_context *context,
                       const sl_move_query *query, sl_error *error) {
    *character = sl_character_in(context);
    character->filter = (sl_filter){.flags = SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT,
                                    .layers = sl_layers_or_all(query->layers)};
    character->step = query->step;
    if (!character->workspace) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_capsule_from(query->radius, query->height, &character->capsule, error));
    if (!(query->step >= 0 && query->step <= query->height)) {
        return SL_FAIL(error, SL_INVALID, "the step is %g; it must be from 0 to the height, %g",
                       query->step, query->height);
    }
    sl_optional_float slope = query->max_slope_degrees;
    sl_ground_query ground = {
        .max_slope_degrees = {true, slope.set ? slope.value : SL_STANDING_SLOPE_DEGREES}};
    SL_TRY(sl_ground_rules_from(context, &character->rules, &ground, error));
    SL_TRY(sl_bodies_take(character->filter.bodies, &query->bodies, query->count, "characters",
                          "as their bodies", error));
    return sl_filter_prepare(context, &character->filter, &query->shut, &query->ignored, error);
}

static sl_status check_failure(const sl_character *character, size_t item, sl_error *error) {
    if (character->failure == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT,
                       "item %zu has more than %d triangles around it, which is the limit", item,
                       SL_MAX_MOVE_TRIANGLES);
    }
    return character->failure == SL_OK ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_status move_one(shared_move *self, sl_character *character, sl_volume_lists *volumes,
                          size_t i, sl_error *error) {
    const sl_context *context = character->context;
    character->first_contact = character->workspace->contacts.count;
    sl_move_end end =
        sl_character_tick(character, &self->query->feet[3 * i], &self->query->displacements[3 * i]);
    self->statuses[i] = (uint8_t)end.status;
    memcpy(&self->feet[3 * i], end.feet, sizeof end.feet);
    sl_from_plan(&self->normals[3 * i], character->axes, end.ground.normal);
    sl_face_column_set(self->faces, i, end.ground.face);
    self->first_contacts[i + 1] = (uint32_t)character->workspace->contacts.count;
    if (sl_has_volumes(context->world, SL_ALL_VOLUMES)) {
        sl_character_find_volumes(character, &volumes->touched);
    }
    SL_TRY(sl_volume_lists_end_item(volumes, context, i, error));
    sl_work_add(&context->scratch->work, 1);
    return check_failure(character, i, error);
}

static size_t end_of_group(size_t number, size_t count) {
    return (number + 1) * GROUP_SIZE < count ? (number + 1) * GROUP_SIZE : count;
}

static sl_status move_groups(void *shared, sl_scratch *scratch, sl_items *items, sl_error *error) {
    shared_move *self = shared;
    sl_context context = {self->context->world, self->context->state, scratch};
    sl_character character;
    SL_TRY(begin(&character, &context, self->query, error));
    sl_move_workspace *workspace = character.workspace;
    sl_volume_lists *volumes = sl_volume_lists_begin(&context, 0);
    if (!volumes) {
        return SL_FAIL_MEMORY(error);
    }
    volumes->firsts = self->first_volumes;
    sl_bodies bodies = character.filter.bodies[0];
    uint64_t first_step = scratch->work.steps;
    for (size_t number; sl_items_take(items, &number);) {
        workspace->contacts.count = workspace->riders.count = volumes->volumes.count = 0;
        for (size_t i = number * GROUP_SIZE; i < end_of_group(number, self->query->count); i++) {
            character.filter.bodies[0] = sl_bodies_from(bodies, i);
            SL_TRY(move_one(self, &character, volumes, i, error));
            SL_TRY(sl_check_work(&context, scratch->work.steps - first_step, error));
        }
        self->volume_count += volumes->volumes.count;
        SL_TRY(sl_check_listed_volumes(self->volume_count, error));
        group *own = &self->groups[number];
        own->contacts.count = own->volumes.count = own->riders.count = 0;
        if (!SL_EXTEND(own->contacts, workspace->contacts) ||
            !SL_EXTEND(own->volumes, volumes->volumes) ||
            !SL_EXTEND(own->riders, workspace->riders)) {
            return SL_FAIL_MEMORY(error);
        }
    }
    return SL_OK;
}

/* Into the first. False when memory ran out or the call was stopped. */
static bool join_groups(shared_move *self, size_t group_count) {
    group *whole = self->groups;
    self->first_contacts[0] = self->first_volumes[0] = 0;
    for (size_t number = 1; number < group_count; number++) {
        for (size_t i = number * GROUP_SIZE; i < end_of_group(number, self->query->count); i++) {
            self->first_contacts[i + 1] += (uint32_t)whole->contacts.count;
            self->first_volumes[i + 1] += (uint32_t)whole->volumes.count;
        }
        const group *next = &self->groups[number];
        if (!SL_EXTEND(whole->contacts, next->contacts) ||
            !SL_EXTEND(whole->volumes, next->volumes) || !SL_EXTEND(whole->riders, next->riders) ||
            !sl_work_add(&self->context->scratch->work, GROUP_SIZE)) {
            return false;
        }
    }
    return SL_RESERVE(whole->volumes, 1); /* A result's list is never NULL. */
}

static bool add_contacts(const sl_context *context, const group *whole, sl_move_result *result) {
    sl_columns *columns = &context->scratch->columns;
    sl_plan_axes axes = sl_plan_axes_for(context->world->description.up);
    size_t count = whole->contacts.count;
    float *normals = sl_columns_take(columns, 3 * count, sizeof *normals);
    sl_face_column faces = sl_face_column_take(columns, count);
    SL_FOR_COUNTED(i, 0, columns->out_of_memory ? 0 : count, &context->scratch->work) {
        sl_from_plan(&normals[3 * i], axes, whole->contacts.items[i].normal);
        sl_face_column_set(faces, i, whole->contacts.items[i].face);
    }
    sl_identity_columns ids;
    if (columns->out_of_memory || !sl_identify_faces(context, faces, count, true, &ids)) {
        return false;
    }
    result->contact_count = count;
    result->contact_normals = normals;
    result->contact_objects = ids.objects;
    result->contact_surfaces = ids.surfaces;
    result->contact_doors = ids.doors;
    result->contact_movers = ids.movers;
    return true;
}

sl_status sl_query_move(const sl_context *context, const sl_move_query *query,
                        sl_move_result *result, sl_error *error) {
    size_t count = query->count;
    SL_TRY(sl_check_points(query->feet, count, error));
    SL_TRY(sl_check_points(query->displacements, count, error));
    size_t group_count = count > 0 ? (count + GROUP_SIZE - 1) / GROUP_SIZE : 1;
    sl_columns *columns = &context->scratch->columns;
    shared_move shared = {context, query, .groups = take_groups(context->scratch, group_count)};
    shared.statuses = sl_columns_take(columns, count, 1);
    shared.feet = sl_columns_take(columns, 3 * count, sizeof(float));
    shared.normals = sl_columns_take(columns, 3 * count, sizeof(float));
    shared.faces = sl_face_column_take(columns, count);
    shared.first_contacts = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    shared.first_volumes = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    if (columns->out_of_memory || !shared.groups) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_spread(context->scratch, group_count, move_groups, &shared, error));
    sl_identity_columns ids;
    if (!join_groups(&shared, group_count) ||
        !sl_identify_faces(context, shared.faces, count, false, &ids)) {
        return SL_FAIL_MEMORY(error);
    }
    const group *whole = shared.groups;
    *result = (sl_move_result){.count = count,
                               .statuses = shared.statuses,
                               .feet = shared.feet,
                               .normals = shared.normals,
                               .objects = ids.objects,
                               .triangles = ids.triangles,
                               .object_triangles = ids.object_triangles,
                               .surfaces = ids.surfaces,
                               .movers = ids.movers,
                               .first_contacts = shared.first_contacts,
                               .first_volumes = shared.first_volumes,
                               .volumes = whole->volumes.items};
    if (!add_contacts(context, whole, result)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_work_commit(&context->scratch->work));
    return whole->riders.count == 0 || sl_riders_put(context->state->movers.riders,
                                                     whole->riders.items, whole->riders.count)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}
