/* One character's tick, from its start to its result. */
#include "queries/character/move/character.h"
#include "queries/character/move/move.h"
#include "queries/character/skin.h"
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

sl_character sl_character_in(const sl_context *context) {
    static const sl_workspace_type type = {sizeof(sl_move_workspace), free_workspace};
    return (sl_character){.context = context,
                          sl_scratch_workspace(context->scratch, &type),
                          sl_plan_axes_for(context->world->description.up)};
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
    sl_character character = sl_character_in(context);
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

sl_move_end sl_character_tick(sl_character *character, const float feet[3],
                              const float displacement[3]) {
    if (!sl_point_is_valid(feet) || !sl_point_is_valid(displacement) ||
        sl_point_size(displacement) > SL_MAX_MOVE_RADII * character->capsule.radius) {
        character->workspace->path.count = 0;
        return (sl_move_end){SL_MOVE_INVALID, {NAN, NAN, NAN}, SL_NO_SUPPORT};
    }
    sl_vec3 by = sl_to_plan(character->axes, displacement);
    put_at(character, feet, by);
    bool is_free = sl_character_may_meet_movers(character) ? sl_character_yield(character, feet)
                                                           : sl_character_escape(character);
    if (is_free && !sl_is_supported(&character->support) && by.z <= 0) {
        sl_character_settle(character);
    }
    if (is_free) {
        sl_character_move(character, by);
    }
    for (size_t i = 0; i < character->touches.count; i++) {
        sl_character_note(character, &character->touches.items[i]);
    }
    sl_move_end end = {SL_MOVE_CRUSHED, .ground = SL_NO_SUPPORT};
    if (is_free && sl_is_supported(&character->support)) {
        end = (sl_move_end){SL_MOVE_GROUNDED, .ground = character->support};
    } else if (is_free) {
        end.ground = steep_ground(character);
        end.status = sl_is_supported(&end.ground) ? SL_MOVE_STEEP : SL_MOVE_AIRBORNE;
    }
    sl_from_plan(end.feet, character->axes,
                 is_free ? final_feet(character) : sl_character_feet(character));
    if (sl_character_may_meet_movers(character)) {
        sl_character_remember(character, end.feet);
    }
    return end;
}

/* The body is widened by its skin, so that it touches a flat trigger that lies in its floor. */
void sl_character_find_volumes(const sl_character *character, sl_sparse_set *found) {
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
