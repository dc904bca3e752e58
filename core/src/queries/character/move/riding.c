/* Carrying a character on the mover that it stands on. */
#include "collide/enclosure.h"
#include "collide/overlap.h"
#include "queries/character/move/character.h"

#include <float.h>

enum {
    /* How far a mover is sought for feet that the instance does not know, in heights. */
    SEARCH_HEIGHTS = 4
};

static sl_placement placement_of(const sl_pose *pose) {
    const float *given = pose->rotation;
    double length =
        sqrt(sl_dot(sl_vec3_load(given), sl_vec3_load(given)) + (double)given[3] * given[3]);
    const double rotation[4] = {given[0] / length, given[1] / length, given[2] / length,
                                given[3] / length};
    return sl_placement_from_parts(sl_vec3_load(pose->position), rotation,
                                   sl_vec3_load(pose->scale));
}

static bool are_equal(const float *a, const float *b, size_t count) {
    return memcmp(a, b, count * sizeof *a) == 0;
}

/* In plan: how far the mover has taken a point since it had that pose. */
static sl_vec3 carriage(const sl_character *character, const sl_mover *mover, const sl_pose *then,
                        const float point[3]) {
    sl_vec3 by = sl_sub(sl_vec3_load(mover->position), sl_vec3_load(then->position));
    if (!are_equal(mover->rotation, then->rotation, 4) ||
        !are_equal(mover->scale, then->scale, 3)) {
        sl_placement old = placement_of(then);
        sl_vec3 offset = sl_sub(sl_vec3_load(point), sl_vec3_load(then->position));
        double local[3];
        /* A placement's columns are at right angles. */
        for (int axis = 0; axis < 3; axis++) {
            sl_vec3 column = {old.rows[axis], old.rows[4 + axis], old.rows[8 + axis]};
            double squared = sl_dot(column, column);
            local[axis] = squared > 0 ? sl_dot(column, offset) / squared : 0;
        }
        by = sl_sub(
            sl_placement_point(&mover->placed.placement, (sl_vec3){local[0], local[1], local[2]}),
            sl_vec3_load(point));
    }
    const double parts[3] = {by.x, by.y, by.z};
    sl_plan_axes axes = character->axes;
    return (sl_vec3){parts[axes.across], parts[axes.along], parts[axes.up]};
}

/* NULL for an object that the instance has not changed. */
static const sl_mover *find_mover(const sl_character *character, int32_t object, uint64_t id) {
    const sl_state *state = character->context->state;
    int32_t slot = sl_mover_set_find(&state->movers, object, id);
    return slot == SL_NONE ? NULL : sl_state_mover(state, slot);
}

/* Feet are still known if they come back this far off, as when they were rounded for printing. */
static float rounding_margin(const sl_character *character) {
    return (float)sl_max(character->capsule.radius / 16, FLT_MIN);
}

/* Whether that is a mover, and it is in it by more than rounding explains. */
static bool overlaps_mover(const sl_character *character, const sl_placed_mesh *placed) {
    const sl_touches *touches = &character->touches;
    for (size_t i = 0; i < touches->count; i++) {
        const sl_touch *touch = &touches->items[i];
        if (touch->apart.gap < -rounding_margin(character) && sl_face_has_moved(touch->face) &&
            touch->face.placed == placed) {
            return true;
        }
    }
    return false;
}

/* Otherwise it stands on a floor that has not moved, and no mover has come up through that. */
static bool may_be_riding(const sl_character *character) {
    const sl_support *support = &character->support;
    return !sl_is_supported(support) || sl_face_has_moved(support->face) ||
           overlaps_mover(character, character->touches.items[0].face.placed);
}

static bool stands_on_another(const sl_character *character, const sl_placed_mesh *placed) {
    return sl_is_supported(&character->support) && character->support.face.placed != placed;
}

/* The bottom of a crate that slides over a floor is level with that too, and carries nothing. */
static bool faces_up(sl_face face) {
    sl_triangle triangle = sl_face_triangle_as_wound(face);
    return sl_triangle_upness(&triangle, face.placed->up) > 0;
}

typedef struct carrier_search {
    const sl_character *character;
    const float *feet;
    sl_vec3 center; /* Where the mover that is being tried would take it. */
    bool stands;
    const sl_mover *found;
} carrier_search;

static bool try_face(void *data, const sl_candidate *candidate) {
    carrier_search *search = data;
    const sl_character *character = search->character;
    sl_facet facet;
    sl_facet_load(&facet, character->axes, candidate->triangle);
    sl_separation apart = sl_capsule_separation(&character->shape, search->center, &facet);
    double tolerance = character->climb - character->step;
    /* Feet that were put on a slope leave the capsule a little sunk into it. */
    double sunk = character->shape.radius * (1 - apart.normal.z);
    search->stands |=
        apart.normal.z >= SL_EDGE_NORMAL_UP && apart.gap <= tolerance &&
        apart.gap >= -tolerance - sunk &&
        (!stands_on_another(character, candidate->face.placed) || faces_up(candidate->face));
    return !search->stands;
}

/* It stood on a mover before the mover's last change if it would stand there once carried. */
static bool try_mover(void *data, const sl_placed_mesh *placed) {
    carrier_search *search = data;
    const sl_character *character = search->character;
    if ((stands_on_another(character, placed) && !overlaps_mover(character, placed)) ||
        (search->found &&
         sl_face_precedes((sl_face){&search->found->placed, 0}, (sl_face){placed, 0}))) {
        return true;
    }
    const sl_state *state = character->context->state;
    const sl_mover *mover =
        sl_state_mover(state, sl_mover_set_find(&state->movers, placed->object, placed->id));
    sl_vec3 by = carriage(character, mover, &mover->before, search->feet);
    double distance = sl_largest_coordinate(by);
    double tolerance = character->climb - character->step;
    sl_box foot = sl_character_bounds(character, by, tolerance);
    foot.max[character->axes.up] =
        (float)(sl_character_feet(character).z + by.z + character->shape.radius + tolerance);
    if (!(distance > 0 && distance <= SL_MAX_MOVE_RADII * character->shape.radius) ||
        !sl_boxes_touch(&foot, &placed->bounds)) {
        return true;
    }
    search->center = sl_add(character->center, by);
    search->stands = false;
    sl_overlap_mesh(character->context, &character->filter, placed, foot, try_face, search);
    search->found = search->stands ? mover : search->found;
    return true;
}

/* NULL if no mover carries it. */
static const sl_mover *guess_carrier(const sl_character *character, const float feet[3]) {
    carrier_search search = {character, feet, .found = NULL};
    double reach = SEARCH_HEIGHTS * 2 * sl_character_half_height(character);
    sl_overlap_movers(character->context, &character->filter,
                      sl_character_bounds(character, (sl_vec3){0, 0, 0}, reach), try_mover,
                      &search);
    return search.found;
}

static void list_rider(sl_character *character, const sl_rider *rider) {
    if (!SL_PUSH(character->workspace->riders, *rider)) {
        character->failure = SL_NO_MEMORY;
    }
}

/* Marks the rider as used, and gives its mover. NULL if that no longer carries it. */
static const sl_mover *use_rider(sl_character *character, sl_rider *rider) {
    const sl_mover *mover = find_mover(character, rider->object, rider->id);
    if (!mover || !mover->present || mover->added != rider->added ||
        (rider->is_used && rider->used_at != mover->changes) ||
        !sl_filter_accepts_mesh(character->context, &character->filter, 0, &mover->placed)) {
        return NULL;
    }
    rider->is_used = true;
    rider->used_at = mover->changes;
    list_rider(character, rider);
    return mover;
}

/* NULL if no mover carries it. Otherwise it also gives the pose that the feet belong to. */
static const sl_mover *find_carrier(sl_character *character, const float feet[3], sl_pose *then) {
    sl_riders *riders = character->context->state->movers.riders;
    sl_rider rider;
    const sl_mover *mover =
        sl_riders_find(riders, feet, &rider) ? use_rider(character, &rider) : NULL;
    if (mover) {
        *then = rider.pose;
        return mover;
    }
    if (!may_be_riding(character)) {
        return NULL;
    }
    float margin = rounding_margin(character);
    mover = sl_riders_find_near(riders, feet, margin, &rider) ? use_rider(character, &rider) : NULL;
    if (mover) {
        /* The rounded feet are listed too, so that the request can be repeated. */
        memcpy(rider.feet, feet, sizeof rider.feet);
        list_rider(character, &rider);
        *then = rider.pose;
        return mover;
    }
    mover = guess_carrier(character, feet);
    if (mover) {
        *then = mover->before;
    }
    return mover;
}

bool sl_character_ride(sl_character *character, const float feet[3]) {
    sl_pose then;
    const sl_mover *mover = sl_has_colliding_movers(character->context->state)
                                ? find_carrier(character, feet, &then)
                                : NULL;
    sl_vec3 by = mover ? carriage(character, mover, &then, feet) : (sl_vec3){0, 0, 0};
    double distance = sl_largest_coordinate(by);
    if (!(distance > 0 && distance <= SL_MAX_MOVE_RADII * character->shape.radius)) {
        return false;
    }
    character->passed = &mover->placed;
    sl_character_look(character);
    sl_character_drag(character, by);
    character->passed = NULL;
    sl_character_look(character);
    return true;
}

static bool can_move(const sl_character *character, sl_face face) {
    if (face.placed->kind == SL_PLACED_DOORS) {
        return false;
    }
    const sl_description *world = &character->context->world->description;
    int32_t object = sl_face_object(face);
    return object == SL_MOVER || (world->objects[object].flags & SL_OBJECT_MOVABLE);
}

/* The face of a mover or a movable object that it stands on, or no face. A lift that is level with
 * a floor counts, although the floor is its support. */
static sl_face deck_under(const sl_character *character) {
    const sl_support *support = &character->support;
    if (!sl_is_supported(support) || can_move(character, support->face)) {
        return support->face;
    }
    const sl_move_workspace *workspace = character->workspace;
    for (size_t i = 0; i < workspace->touches.count; i++) {
        const sl_touch *touch = &workspace->touches.items[i];
        if (touch->is_walkable && touch->is_on_face && can_move(character, touch->face) &&
            faces_up(touch->face)) {
            return touch->face;
        }
    }
    return SL_NO_FACE;
}

static sl_rider rider_on(const sl_character *character, int32_t object, uint64_t id,
                         const float feet[3]) {
    const sl_mover *mover = find_mover(character, object, id);
    return (sl_rider){{feet[0], feet[1], feet[2]},
                      object,
                      id,
                      mover ? mover->added : 0,
                      .pose = mover ? sl_mover_pose(mover) : SL_POSE_AS_LOADED,
                      .margin = rounding_margin(character)};
}

void sl_character_board(sl_character *character, const float feet[3]) {
    if (!character->context->state->movers.riders) {
        return;
    }
    sl_face deck = deck_under(character);
    if (deck.triangle != SL_NONE) {
        sl_rider rider = rider_on(character, sl_face_object(deck), deck.placed->id, feet);
        list_rider(character, &rider);
        return;
    }
    /* It may have flown to just where a mover used to be, and must not be taken for its rider. */
    const sl_mover *mover =
        sl_is_supported(&character->support) ? NULL : guess_carrier(character, feet);
    if (mover) {
        sl_rider rider = rider_on(character, mover->placed.object, mover->placed.id, feet);
        use_rider(character, &rider);
    }
}
