/* What the movers have done to a character since its last move.
 *
 * A mover that has gone only a little way overlaps the character, and the shortest way out is the
 * way that it pushes. One that has gone farther may be past the character's axis, or past it
 * altogether. So its way is replayed in short steps, by a copy that stands in for it. */
#include "collide/overlap.h"
#include "queries/character/move/character.h"

#include <stdlib.h>

static double longest_step(const sl_character *character) {
    return character->shape.radius / 2;
}

/* A mover that goes farther than this has been teleported. */
static double longest_way(const sl_character *character) {
    return sl_min(SL_MAX_PUSH_HEIGHTS * 2 * sl_character_half_height(character),
                  SL_MAX_MOVE_RADII * character->shape.radius);
}

static void list_stand_in(sl_character *character, const sl_mover *mover, const sl_pose *then) {
    sl_stand_in copy = {mover->placed, mover, *then, *then};
    if (!SL_PUSH(character->workspace->stand_ins, copy)) {
        character->failure = SL_NO_MEMORY;
    }
}

static int compare_with_stand_in(const void *placed, const void *stand_in) {
    uintptr_t wanted = (uintptr_t)placed;
    uintptr_t replaced = (uintptr_t)((const sl_stand_in *)stand_in)->mover;
    return (wanted > replaced) - (wanted < replaced);
}

static int by_mover(const void *left, const void *right) {
    return compare_with_stand_in(((const sl_stand_in *)left)->mover, right);
}

sl_stand_in *sl_character_find_stand_in(const sl_character *character,
                                        const sl_placed_mesh *placed) {
    return bsearch(placed, character->workspace->stand_ins.items, character->stand_in_count,
                   sizeof(sl_stand_in), compare_with_stand_in);
}

typedef struct pusher_search {
    sl_character *character;
    sl_moment moment;
    const sl_mover *carrier;
    sl_box bounds; /* Of the character, wherever its carrier takes it. */
    double travel; /* The farthest that any stand-in has to go. */
} pusher_search;

/* A character's own mover has come by that character's moves, which go through no one, or by a
 * respawn, which must not sweep others along. */
static bool is_a_body(const sl_character *character, const sl_mover *mover) {
    const sl_mover_set *movers = &character->context->state->movers;
    return sl_riders_own(movers->riders, (int32_t)(mover - movers->slots.all.items), mover->added);
}

static bool try_pusher(void *data, const sl_placed_mesh *placed) {
    pusher_search *search = data;
    sl_character *character = search->character;
    const sl_mover *mover = sl_mover_of(placed);
    const sl_pose *then = sl_mover_pose_at(mover, search->moment);
    if (!then || mover == search->carrier || !(placed->flags & SL_OBJECT_BLOCKS_MOVEMENT)) {
        return true;
    }
    sl_pose now = sl_mover_pose(mover);
    double travel = sl_pose_travel(then, &now, placed);
    sl_box reached = sl_box_padded(placed->bounds, travel);
    if (travel <= longest_step(character) || travel > longest_way(character) ||
        !sl_boxes_touch(&reached, &search->bounds)) {
        return true;
    }
    reached = sl_pose_swept_bounds(then, &now, placed);
    if (sl_boxes_touch(&reached, &search->bounds) && !is_a_body(character, mover)) {
        list_stand_in(character, mover, then);
        search->travel = sl_max(search->travel, travel);
    }
    return character->failure == SL_OK;
}

/* Lists a stand-in for each mover, but its carrier, that may have gone a long way through it.
 * Returns the farthest that any went. */
static double find_pushers(sl_character *character, sl_moment moment, const sl_mover *carrier,
                           sl_vec3 carriage) {
    const sl_context *context = character->context;
    double reach =
        sl_min(context->state->movers.now.travel - moment.travel, longest_way(character));
    if (reach <= longest_step(character)) {
        return 0;
    }
    pusher_search search = {character, moment, carrier, sl_character_bounds(character, carriage, 0),
                            0};
    sl_overlap_movers(context, &character->filter, sl_box_padded(search.bounds, reach), try_pusher,
                      &search);
    return search.travel;
}

/* The carrier is where it will be afterwards, and is not in the way. */
static void carry(sl_character *character, const sl_placed_mesh *carrier, sl_vec3 by) {
    character->passed = carrier;
    sl_character_look(character);
    sl_character_drag(character, by);
    character->passed = NULL;
    sl_character_look(character);
}

static sl_vec3 carriage(const sl_character *character, const sl_pose *from, const sl_pose *to,
                        sl_vec3 feet) {
    return sl_vec3_to_plan(character->axes, sl_pose_carry(from, to, feet));
}

/* Takes the stand-ins to that fraction of their ways. False if that crushes it. */
static bool replay_step(sl_character *character, sl_stand_in *carrier, double fraction) {
    sl_move_workspace *workspace = character->workspace;
    sl_pose last = carrier ? carrier->pose : SL_POSE_AS_LOADED;
    for (size_t i = 0; i < workspace->stand_ins.count; i++) {
        sl_stand_in *each = &workspace->stand_ins.items[i];
        sl_pose end = sl_mover_pose(each->mover);
        each->pose = fraction < 1 ? sl_pose_between(&each->start, &end, fraction) : end;
        sl_pose_apply(&each->pose, &each->placed);
    }
    sl_work_add(&character->context->scratch->work, 16 * workspace->stand_ins.count);
    sl_character_expect(character, (sl_vec3){0, 0, 0});
    if (carrier) {
        sl_vec3 feet = sl_vec3_from_plan(character->axes, sl_character_feet(character));
        carry(character, &carrier->placed, carriage(character, &last, &carrier->pose, feet));
    } else {
        sl_character_look(character);
    }
    return sl_character_give_way(character);
}

/* Takes a mover's own mesh, or a stand-in's. */
static const sl_mover *mover_behind(const sl_character *character, const sl_placed_mesh *placed) {
    const sl_move_workspace *workspace = character->workspace;
    for (size_t i = 0; i < workspace->stand_ins.count; i++) {
        if (placed == &workspace->stand_ins.items[i].placed) {
            return workspace->stand_ins.items[i].mover;
        }
    }
    return sl_mover_of(placed);
}

/* Of the movers that it touches, the deepest crushes it. */
static void find_crusher(sl_character *character) {
    for (size_t i = 0; i < character->touches.count; i++) {
        const sl_touch *touch = &character->touches.items[i];
        sl_character_note(character, touch);
        if (!character->crusher && sl_face_has_moved(touch->face)) {
            character->crusher = mover_behind(character, touch->face.placed);
            character->crush_normal = touch->apart.normal;
        }
    }
}

/* The carrier may be NULL. False if it is crushed on the way. */
static bool replay(sl_character *character, const sl_mover *carrier, double travel) {
    sl_move_workspace *workspace = character->workspace;
    qsort(workspace->stand_ins.items, workspace->stand_ins.count, sizeof(sl_stand_in), by_mover);
    double steps = ceil(travel / longest_step(character));
    bool is_free = true;
    character->stand_in_count = workspace->stand_ins.count;
    sl_stand_in *deck = carrier ? sl_character_find_stand_in(character, &carrier->placed) : NULL;
    for (int i = 1; i <= (int)steps && is_free && !sl_character_must_stop(character); i++) {
        is_free = replay_step(character, deck, i / steps);
    }
    if (!is_free) {
        find_crusher(character);
        /* It goes the rest of the way to what it is crushed against. */
        sl_character_advance(character, sl_scale(character->crush_normal, longest_step(character)),
                             true, &(sl_touch){0});
    }
    for (size_t i = character->first_contact; i < workspace->contacts.count; i++) {
        sl_face *face = &workspace->contacts.items[i].face;
        if (sl_face_has_moved(*face)) {
            face->placed = &mover_behind(character, face->placed)->placed;
        }
    }
    character->stand_in_count = 0;
    sl_character_expect(character, (sl_vec3){0, 0, 0});
    sl_character_look(character);
    return is_free;
}

/* False if they crush it on their way. */
static bool follow_movers(sl_character *character, const sl_rider *rider) {
    const sl_mover *carrier = sl_character_find_mover(character, rider->carrier);
    sl_pose now = carrier ? sl_mover_pose(carrier) : SL_POSE_AS_LOADED;
    sl_vec3 by = carrier
                     ? carriage(character, &rider->carrier_pose, &now, sl_vec3_load(rider->feet))
                     : (sl_vec3){0, 0, 0};
    if (!sl_character_can_be_carried(character, by)) {
        carrier = NULL;
        by = (sl_vec3){0, 0, 0};
    }
    double carrier_travel =
        carrier ? sl_pose_travel(&rider->carrier_pose, &now, &carrier->placed) : 0;
    bool may_replay = !character->crusher && carrier_travel <= longest_way(character);
    character->workspace->stand_ins.count = 0;
    double travel = may_replay ? find_pushers(character, rider->moment, carrier, by) : 0;
    if (travel == 0) {
        if (!carrier) {
            return true;
        }
        sl_character_mark start = sl_character_mark_now(character);
        carry(character, &carrier->placed, by);
        /* If something has held it back, the carrier itself may have gone through it. */
        double lag = sl_length(sl_sub(sl_add(start.center, by), character->center));
        if (!may_replay || lag <= longest_step(character)) {
            return true;
        }
        sl_character_go_back(character, start);
    }
    if (carrier) {
        list_stand_in(character, carrier, &rider->carrier_pose);
    }
    return character->failure == SL_OK &&
           replay(character, carrier, sl_max(travel, carrier_travel));
}

static bool is_behind_crusher(const sl_character *character) {
    for (size_t i = 0; i < character->touches.count; i++) {
        const sl_touch *touch = &character->touches.items[i];
        if (touch->face.placed == &character->crusher->placed &&
            sl_dot(touch->apart.normal, character->crush_normal) < -0.5) {
            return true;
        }
    }
    return false;
}

/* A crusher that goes on past its axis does not let it out at the back. */
static bool escape_crusher(sl_character *character) {
    sl_character_mark start = sl_character_mark_now(character);
    if (!sl_character_escape(character)) {
        find_crusher(character);
        return false;
    }
    bool was_pushed = character->workspace->path.count > start.path_count;
    if (character->crusher && was_pushed && is_behind_crusher(character)) {
        sl_character_go_back(character, start);
        sl_character_look(character);
        return false;
    }
    character->crusher = NULL;
    return true;
}

bool sl_character_yield(sl_character *character, const float feet[3]) {
    sl_rider rider;
    sl_character_recall(character, feet, &rider);
    character->crusher = sl_character_find_mover(character, rider.crusher);
    character->crush_normal = sl_vec3_load(rider.crush_normal);
    sl_character_mark start = sl_character_mark_now(character);
    bool may_be_spawned = rider.is_new && !sl_character_is_deep_in_mover(character);
    if (!follow_movers(character, &rider)) {
        if (!may_be_spawned) {
            return false;
        }
        /* It is not crushed on a guess that it was there before the movers. */
        character->crusher = NULL;
        sl_character_go_back(character, start);
        sl_character_look(character);
    }
    bool was_moved = character->workspace->path.count > start.path_count;
    if (!escape_crusher(character)) {
        return false;
    }
    if (was_moved && !sl_is_supported(&character->support)) {
        sl_character_drop(character, character->shape.radius / 4);
    }
    return true;
}
