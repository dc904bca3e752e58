/* The move query: its options, the order of a tick, and its result columns. */
#include "queries/character/move/move.h"

#include "fail.h"
#include "queries/character/move/character.h"
#include "queries/character/skin.h"
#include "queries/character/sweep.h"
#include "queries/options.h"
#include "queries/results.h"
#include "queries/volumes.h"

#include <stdlib.h>

static void free_workspace(void *memory) {
    sl_move_workspace *workspace = memory;
    free(workspace->packets.items);
    free(workspace->touches.items);
    free(workspace->path.items);
    free(workspace->contacts.items);
    free(workspace->riders.items);
    free(workspace->stand_ins.items);
}

/* It has no workspace if memory ran out. */
static sl_character character_in(const sl_context *context) {
    static const sl_workspace_type type = {sizeof(sl_move_workspace), free_workspace};
    return (sl_character){.context = context,
                          sl_scratch_workspace(context->scratch, &type),
                          sl_plan_axes_for(context->world->description.up)};
}

static sl_status begin(sl_character *character, const sl_context *context,
                       const sl_move_query *query, sl_error *error) {
    *character = character_in(context);
    character->filter = (sl_filter){.flags = SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT,
                                    .layers = sl_layers_or_all(query->layers)};
    character->step = query->step;
    if (!character->workspace) {
        return SL_FAIL_MEMORY(error);
    }
    character->workspace->contacts.count = 0;
    character->workspace->riders.count = 0;
    SL_TRY(sl_check_points(query->feet, query->count, error));
    SL_TRY(sl_check_points(query->displacements, query->count, error));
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

static void put_at(sl_character *character, const float feet[3], sl_vec3 by) {
    const sl_convex *capsule = &character->capsule;
    sl_vec3 center = sl_add(sl_to_plan(character->axes, feet),
                            (sl_vec3){0, 0, capsule->half.z + capsule->radius});
    character->skin = sl_skin_at(capsule, center);
    character->shape = sl_thick_enough(*capsule, character->skin);
    character->climb = character->step + sl_step_tolerance(&character->context->world->description,
                                                           sl_rounding_slack(sl_point_size(feet)));
    character->has_one_way_ground = false;
    character->workspace->path.count = 0;
    center.z = feet[character->axes.up] + sl_character_half_height(character);
    sl_character_go(character, center);
    sl_character_choose_one_way_ground(character);
    /* Most ticks need only these faces. */
    double length = sl_largest_coordinate(by);
    sl_character_expect(character, sl_scale(by, sl_min(1, character->shape.radius / length)));
    sl_character_look(character);
}

bool sl_character_stands(const sl_context *context, const sl_character_body *body,
                         const float feet[3], bool *stands) {
    sl_character character = character_in(context);
    if (!character.workspace) {
        return false;
    }
    character.filter = *body->filter;
    character.rules.min_up = body->min_up;
    character.capsule =
        (sl_convex){{0, 0, sl_max(body->height / 2 - body->radius, 0)}, body->radius};
    character.step = body->step;
    put_at(&character, feet, (sl_vec3){0, 0, 0});
    if (!sl_is_supported(&character.support)) {
        sl_character_settle(&character);
    }
    *stands = sl_is_supported(&character.support);
    return character.failure != SL_NO_MEMORY;
}

/* The flattest face that it leans on. */
static sl_support steep_ground(const sl_character *character) {
    sl_support ground = SL_NO_SUPPORT;
    for (size_t i = 0; i < character->touches.count; i++) {
        const sl_touch *touch = &character->touches.items[i];
        if (touch->footing == SL_FOOTING_STEEP && touch->apart.normal.z > ground.normal.z) {
            ground = (sl_support){touch->face, touch->apart.point, touch->apart.normal, false};
        }
    }
    return ground;
}

/* On a level floor, they are at its very height. */
static sl_vec3 final_feet(const sl_character *character) {
    sl_vec3 feet = sl_character_feet(character);
    bool is_level = character->support.normal.z == 1;
    for (size_t i = 0; i < character->touches.count; i++) {
        const sl_touch *touch = &character->touches.items[i];
        is_level &= fabs(touch->apart.normal.z) < 0x1p-10 || touch->apart.normal.z == 1;
    }
    if (is_level && sl_is_supported(&character->support)) {
        sl_triangle floor = sl_face_triangle(character->support.face);
        double height = floor.vertices[0][character->axes.up];
        feet.z = fabs(height - feet.z) <= character->skin ? height : feet.z;
    }
    return feet;
}

typedef struct move_end {
    sl_move_status status;
    float feet[3];
    sl_support ground;
} move_end;

static move_end move_one(sl_character *character, const float feet[3],
                         const float displacement[3]) {
    if (!sl_point_is_valid(feet) || !sl_point_is_valid(displacement) ||
        sl_point_size(displacement) > SL_MAX_MOVE_RADII * character->capsule.radius) {
        character->workspace->path.count = 0;
        return (move_end){SL_MOVE_INVALID, {NAN, NAN, NAN}, SL_NO_SUPPORT};
    }
    sl_vec3 by = sl_to_plan(character->axes, displacement);
    put_at(character, feet, by);
    bool has_movers = character->context->state->movers.riders != NULL;
    bool is_free =
        has_movers ? sl_character_yield(character, feet) : sl_character_escape(character);
    if (is_free && !sl_is_supported(&character->support) && by.z <= 0) {
        sl_character_settle(character);
    }
    if (is_free) {
        sl_character_move(character, by);
    }
    for (size_t i = 0; i < character->touches.count; i++) {
        sl_character_note(character, &character->touches.items[i]);
    }
    move_end end = {SL_MOVE_CRUSHED, .ground = SL_NO_SUPPORT};
    if (is_free && sl_is_supported(&character->support)) {
        end = (move_end){SL_MOVE_GROUNDED, .ground = character->support};
    } else if (is_free) {
        end.ground = steep_ground(character);
        end.status = sl_is_supported(&end.ground) ? SL_MOVE_STEEP : SL_MOVE_AIRBORNE;
    }
    sl_from_plan(end.feet, character->axes,
                 is_free ? final_feet(character) : sl_character_feet(character));
    if (has_movers) {
        sl_character_remember(character, end.feet);
    }
    return end;
}

/* The body is widened by its skin, so that it touches a flat trigger that lies in its floor. */
static void find_volumes(const sl_character *character, sl_sparse_set *found) {
    const sl_move_workspace *workspace = character->workspace;
    double half_height = sl_character_half_height(character) + character->skin;
    float ends[2][3];
    for (size_t i = 0; i < workspace->path.count; i++) {
        sl_from_plan(ends[i % 2], character->axes,
                     sl_sub(workspace->path.items[i], (sl_vec3){0, 0, half_height}));
        if (i > 0 || workspace->path.count == 1) {
            sl_swept_body body = {ends[i > 0 ? (i - 1) % 2 : 0], ends[i % 2],
                                  (float)(character->shape.radius + character->skin),
                                  (float)(2 * half_height)};
            sl_find_volumes(character->context, &body, found);
        }
    }
}

static bool add_contacts(const sl_character *character, sl_move_result *result) {
    sl_columns *columns = &character->context->scratch->columns;
    const sl_move_workspace *workspace = character->workspace;
    size_t count = workspace->contacts.count;
    float *normals = sl_columns_take(columns, 3 * count, sizeof *normals);
    sl_face_column faces = sl_face_column_take(columns, count);
    SL_FOR_COUNTED(i, 0, columns->out_of_memory ? 0 : count, &character->context->scratch->work) {
        sl_from_plan(&normals[3 * i], character->axes, workspace->contacts.items[i].normal);
        sl_face_column_set(faces, i, workspace->contacts.items[i].face);
    }
    sl_identity_columns ids;
    if (columns->out_of_memory ||
        !sl_identify_faces(character->context, faces, count, true, &ids)) {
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

static sl_status check_failure(const sl_character *character, size_t item, sl_error *error) {
    if (character->failure == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT,
                       "item %zu has more than %d triangles around it, which is the limit", item,
                       SL_MAX_MOVE_TRIANGLES);
    }
    return character->failure == SL_OK ? SL_OK : SL_FAIL_MEMORY(error);
}

sl_status sl_query_move(const sl_context *context, const sl_move_query *query,
                        sl_move_result *result, sl_error *error) {
    sl_character character;
    SL_TRY(begin(&character, context, query, error));
    sl_move_workspace *workspace = character.workspace;
    sl_columns *columns = &context->scratch->columns;
    sl_work *work = &context->scratch->work;
    size_t count = query->count;
    uint8_t *statuses = sl_columns_take(columns, count, 1);
    float *feet = sl_columns_take(columns, 3 * count, sizeof *feet);
    float *normals = sl_columns_take(columns, 3 * count, sizeof *normals);
    uint32_t *first_contacts = sl_columns_take(columns, count + 1, sizeof *first_contacts);
    sl_face_column faces = sl_face_column_take(columns, count);
    sl_volume_lists *volumes = sl_volume_lists_begin(context, count);
    if (columns->out_of_memory || !volumes) {
        return SL_FAIL_MEMORY(error);
    }
    uint64_t first_step = work->steps;
    first_contacts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        character.first_contact = workspace->contacts.count;
        move_end end = move_one(&character, &query->feet[3 * i], &query->displacements[3 * i]);
        statuses[i] = (uint8_t)end.status;
        memcpy(&feet[3 * i], end.feet, sizeof end.feet);
        sl_from_plan(&normals[3 * i], character.axes, end.ground.normal);
        sl_face_column_set(faces, i, end.ground.face);
        first_contacts[i + 1] = (uint32_t)workspace->contacts.count;
        if (sl_has_volumes(context->world, SL_ALL_VOLUMES)) {
            find_volumes(&character, &volumes->touched);
        }
        SL_TRY(sl_volume_lists_end_item(volumes, context, i, error));
        character.filter.bodies[0] = sl_bodies_from(character.filter.bodies[0], 1);
        sl_work_add(work, 1);
        SL_TRY(check_failure(&character, i, error));
        SL_TRY(sl_check_work(context, work->steps - first_step, error));
    }
    sl_identity_columns ids;
    if (!sl_identify_faces(context, faces, count, false, &ids)) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_move_result){.count = count,
                               .statuses = statuses,
                               .feet = feet,
                               .normals = normals,
                               .objects = ids.objects,
                               .triangles = ids.triangles,
                               .object_triangles = ids.object_triangles,
                               .surfaces = ids.surfaces,
                               .movers = ids.movers,
                               .first_contacts = first_contacts,
                               .first_volumes = volumes->firsts,
                               .volumes = volumes->volumes.items};
    if (!add_contacts(&character, result)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_work_commit(work));
    return workspace->riders.count == 0 ||
                   sl_riders_put(context->state->movers.riders, workspace->riders.items,
                                 workspace->riders.count)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}
