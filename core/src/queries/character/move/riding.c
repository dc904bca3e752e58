/* Which mover a character stands on, and how the instance knows that at its next move. */
#include "collide/enclosure.h"
#include "collide/overlap.h"
#include "queries/character/move/character.h"

#include <float.h>

enum {
    /* How far a mover is sought for feet that the instance does not know, in heights. */
    SEARCH_HEIGHTS = 4
};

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
    const sl_rider *rider;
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

/* It stood on a mover before the mover's change if it would stand there once carried. */
static bool try_mover(void *data, const sl_placed_mesh *placed) {
    carrier_search *search = data;
    const sl_character *character = search->character;
    const sl_mover *mover = sl_mover_of(placed);
    const sl_pose *then = sl_mover_pose_at(mover, search->rider->moment);
    if (!then || (stands_on_another(character, placed) && !overlaps_mover(character, placed)) ||
        (search->found &&
         sl_face_precedes((sl_face){&search->found->placed, 0}, (sl_face){placed, 0}))) {
        return true;
    }
    sl_pose now = sl_mover_pose(mover);
    sl_vec3 by = sl_vec3_to_plan(character->axes,
                                 sl_pose_carry(then, &now, sl_vec3_load(search->rider->feet)));
    double tolerance = character->climb - character->step;
    sl_box foot = sl_character_bounds(character, by, tolerance);
    foot.max[character->axes.up] =
        (float)(sl_character_feet(character).z + by.z + character->shape.radius + tolerance);
    if (!sl_character_can_be_carried(character, by) || !sl_boxes_touch(&foot, &placed->bounds)) {
        return true;
    }
    search->center = sl_add(character->center, by);
    search->stands = false;
    sl_overlap_mesh(character->context, &character->filter, placed, foot, try_face, search);
    search->found = search->stands ? mover : search->found;
    return true;
}

static void guess_carrier(const sl_character *character, sl_rider *rider) {
    carrier_search search = {character, rider, .found = NULL};
    double reach = SEARCH_HEIGHTS * 2 * sl_character_half_height(character);
    sl_overlap_movers(character->context, &character->filter,
                      sl_character_bounds(character, (sl_vec3){0, 0, 0}, reach), try_mover,
                      &search);
    if (search.found) {
        rider->carrier = sl_mover_name_of(search.found);
        rider->carrier_pose = *sl_mover_pose_at(search.found, rider->moment);
    }
}

static void list_rider(sl_character *character, const sl_rider *rider) {
    if (!SL_PUSH(character->workspace->riders, *rider)) {
        character->failure = SL_NO_MEMORY;
    }
}

static void use_rider(sl_character *character, sl_rider *rider) {
    rider->is_used = true;
    rider->used_at = character->context->state->movers.now.updates;
    list_rider(character, rider);
}

static sl_rider rider_at(const sl_character *character, const float feet[3]) {
    return (sl_rider){{feet[0], feet[1], feet[2]},
                      rounding_margin(character),
                      character->context->state->movers.now,
                      SL_NO_MOVER,
                      .crusher = SL_NO_MOVER,
                      .own_slot = SL_NONE};
}

/* New feet may have been chosen before the last update or after it. They are taken to be from
 * before it until a known character has been moved, and later only if they make no sense now. */
static void meet(sl_character *character, const float feet[3], sl_rider *rider) {
    const sl_mover_set *movers = &character->context->state->movers;
    *rider = rider_at(character, feet);
    rider->is_new = true;
    if (sl_riders_last_moves(movers->riders).of_known < movers->now.updates ||
        sl_character_is_deep_in_mover(character)) {
        rider->moment = movers->before;
        if (may_be_riding(character)) {
            guess_carrier(character, rider);
        }
        use_rider(character, rider);
    }
}

void sl_character_recall(sl_character *character, const float feet[3], sl_rider *rider) {
    const sl_mover_set *movers = &character->context->state->movers;
    if (sl_riders_find(movers->riders, feet, rider) &&
        (!rider->is_used || rider->used_at == movers->now.updates)) {
        use_rider(character, rider);
    } else if (sl_riders_find_near(movers->riders, feet, rounding_margin(character), rider)) {
        use_rider(character, rider);
        /* The rounded feet are listed too, so that the request can be repeated. */
        memcpy(rider->feet, feet, sizeof rider->feet);
        list_rider(character, rider);
    } else {
        meet(character, feet, rider);
    }
}

const sl_mover *sl_character_find_mover(const sl_character *character, sl_mover_name name) {
    const sl_mover *mover =
        name.object == SL_NONE ? NULL : find_mover(character, name.object, name.id);
    return mover && mover->present && mover->added == name.added &&
                   sl_filter_accepts_mesh(character->context, &character->filter, 0, &mover->placed)
               ? mover
               : NULL;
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

bool sl_character_may_meet_movers(const sl_character *character) {
    const sl_state *state = character->context->state;
    return state->movers.riders &&
           (sl_has_colliding_movers(state) || deck_under(character).triangle != SL_NONE);
}

void sl_character_remember(sl_character *character, const float feet[3]) {
    const sl_state *state = character->context->state;
    sl_rider rider = rider_at(character, feet);
    sl_face deck = deck_under(character);
    if (deck.triangle != SL_NONE) {
        int32_t object = sl_face_object(deck);
        const sl_mover *mover = find_mover(character, object, deck.placed->id);
        rider.carrier = mover ? sl_mover_name_of(mover) : (sl_mover_name){.object = object};
        rider.carrier_pose = mover ? sl_mover_pose(mover) : SL_POSE_AS_LOADED;
    }
    if (character->crusher) {
        rider.crusher = sl_mover_name_of(character->crusher);
        sl_vec3_store(rider.crush_normal, character->crush_normal);
    }
    const sl_bodies *own = &character->filter.bodies[0];
    if (own->movers) {
        rider.own_slot = sl_mover_set_find(&state->movers, SL_MOVER, *own->movers);
    }
    if (rider.own_slot == SL_NONE && own->objects && *own->objects >= 0) {
        rider.own_slot = sl_mover_set_find(&state->movers, *own->objects, 0);
    }
    rider.own_added = rider.own_slot == SL_NONE ? 0 : sl_state_mover(state, rider.own_slot)->added;
    list_rider(character, &rider);
}
