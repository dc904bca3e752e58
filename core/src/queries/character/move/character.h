/* One character on its way through a tick. Points are in plan, and its place is its centre. */
#ifndef SL_QUERIES_CHARACTER_MOVE_CHARACTER_H
#define SL_QUERIES_CHARACTER_MOVE_CHARACTER_H

#include "collide/face_list.h"
#include "collide/shape_cast.h"
#include "queries/character/footing.h"

enum {
    SL_MAX_TOUCHES = 12 /* At one place. The nearest are kept. */
};

/* An edge or a corner is something to stand on up to 45 degrees. Past that, a character would hang
 * on the side of a ledge, or on the trim of a wall that it falls beside. */
#define SL_EDGE_NORMAL_UP 0.70710678118654752

/* A face that is within a skin of the character. */
typedef struct sl_touch {
    sl_separation apart;
    sl_face face;
    sl_footing footing; /* Of the face, whichever way it is wound. */
    bool is_on_face;    /* And not on an edge or a corner. */
    bool is_walkable;   /* The character can stand on this alone. */
} sl_touch;

typedef struct sl_touches {
    sl_touch items[SL_MAX_TOUCHES];
    size_t count;
} sl_touches;

/* What holds a character up. */
typedef struct sl_support {
    sl_face face; /* No face if nothing does. */
    sl_vec3 point, normal;
    bool is_ramp; /* The normal is the ground's own, so that a walk can follow it. */
} sl_support;

#define SL_NO_SUPPORT ((sl_support){SL_NO_FACE, {0, 0, 0}, {0, 0, 0}, false})

typedef struct sl_region {
    sl_vec3 min, max;
} sl_region;

typedef struct sl_move_contact {
    sl_face face;
    sl_vec3 normal;
} sl_move_contact;

/* A copy of a mover, somewhere on its way to where it now is. */
typedef struct sl_stand_in {
    sl_placed_mesh placed;
    const sl_mover *mover;
    sl_pose start, pose;
} sl_stand_in;

typedef struct sl_move_workspace {
    SL_ARRAY(sl_face_packet) packets;
    SL_ARRAY(sl_touch) touches;
    SL_ARRAY(sl_vec3) path; /* Of the centre, from its start. It went straight between them. */
    SL_ARRAY(sl_move_contact) contacts; /* Of the group's characters so far. */
    SL_ARRAY(sl_rider) riders;          /* For the instance, once all have moved. */
    SL_ARRAY(sl_stand_in) stand_ins; /* During a replay, in the order of their movers' addresses. */
} sl_move_workspace;

typedef struct sl_character {
    /* Every face that touches the covered region. It is first, so that its function can find the
     * rest. */
    sl_face_list nearby;
    const sl_context *context;
    sl_move_workspace *workspace;
    sl_plan_axes axes;
    sl_ground_rules rules;
    sl_filter filter; /* Its first bodies are the item's. */
    sl_convex capsule;
    double step;
    sl_status failure; /* SL_NO_MEMORY or SL_LIMIT, once either is met. */

    /* These belong to one item. */
    sl_convex shape; /* The capsule, made thick enough. */
    double skin;
    double climb; /* The step, with its tolerance. */
    sl_vec3 center;
    sl_touches touches; /* These two are as of the last sl_character_look. */
    sl_support support;
    bool has_one_way_ground;      /* Among the faces that have been near. */
    sl_vec3 one_way_point;        /* One-way ground counts if this is over it. */
    const sl_placed_mesh *passed; /* A mover that it goes through for now, or NULL. */
    size_t stand_in_count;        /* So many of the workspace's now replace their movers. */
    const sl_mover *crusher;      /* NULL unless a mover crushes it. */
    sl_vec3 crush_normal;
    sl_region covered;
    size_t first_contact;
} sl_character;

static inline bool sl_character_must_stop(const sl_character *character) {
    return character->failure != SL_OK || sl_work_is_stopped(&character->context->scratch->work);
}

static inline double sl_character_half_height(const sl_character *character) {
    return character->shape.half.z + character->shape.radius;
}

static inline sl_vec3 sl_character_feet(const sl_character *character) {
    return sl_sub(character->center, (sl_vec3){0, 0, sl_character_half_height(character)});
}

/* From here until the next call, one-way ground counts if its feet are over it or nearly so. */
static inline void sl_character_choose_one_way_ground(sl_character *character) {
    character->one_way_point = sl_character_feet(character);
    character->one_way_point.z += sl_max(character->climb, character->shape.radius);
}

static inline bool sl_character_can_be_carried(const sl_character *character, sl_vec3 by) {
    double distance = sl_largest_coordinate(by);
    return distance > 0 && distance <= SL_MAX_MOVE_RADII * character->shape.radius;
}

static inline bool sl_character_is_deep_in_mover(const sl_character *character) {
    const sl_touch *deepest = character->touches.items;
    return character->touches.count > 0 && sl_face_has_moved(deepest->face) &&
           deepest->apart.gap < -character->shape.radius / 2;
}

static inline bool sl_is_supported(const sl_support *support) {
    return support->face.triangle != SL_NONE;
}

/* A moment that the character can be taken back to. */
typedef struct sl_character_mark {
    sl_vec3 center;
    size_t path_count, contact_count;
} sl_character_mark;

typedef struct sl_move_end {
    sl_move_status status;
    float feet[3];
    sl_support ground;
} sl_move_end;

/* tick.c */

/* It has no workspace if memory ran out. */
sl_character sl_character_in(const sl_context *context);

/* Adds to the workspace's contacts and riders. */
sl_move_end sl_character_tick(sl_character *character, const float feet[3],
                              const float displacement[3]);

/* After a tick: adds the volumes that it passed through. */
void sl_character_find_volumes(const sl_character *character, sl_sparse_set *found);

/* character.c: its path, and what it has met. */

/* Every piece of its path goes through here. */
void sl_character_go(sl_character *character, sl_vec3 center);
void sl_character_note(sl_character *character, const sl_touch *touch);
sl_character_mark sl_character_mark_now(const sl_character *character);
void sl_character_go_back(sl_character *character, sl_character_mark mark);

/* nearby.c: the faces around it. They are gathered as needed, and their order changes nothing. */

/* In the world's axes: a box around the character as it moves, with that much to spare. */
sl_box sl_character_bounds(const sl_character *character, sl_vec3 by, double spare);

/* Gathers the faces afresh, for that motion. */
void sl_character_expect(sl_character *character, sl_vec3 by);

/* The faces that it touches, deepest first. One that a nearer face hides is left out, such as the
 * next triangle of a floor. */
void sl_character_find_touches(sl_character *character);

/* Moves it until it touches something, and returns the fraction. The touch has no face if it went
 * all the way. With `is_leaving`, the faces that it already overlaps do not stop it. */
double sl_character_advance(sl_character *character, sl_vec3 by, bool is_leaving, sl_touch *touch);

typedef struct sl_surface {
    double height; /* Minus infinity if there is none. */
    bool is_walkable;
    bool faces_down; /* As the bottom of a solid does. */
} sl_surface;

/* The highest surface under a point, down to that height. */
sl_surface sl_character_probe(sl_character *character, sl_vec3 point, double lowest);

/* support.c */

/* Finds its touches and its support. */
void sl_character_look(sl_character *character);

/* Whether the touch is on something that it can step onto from the ground just before it. */
bool sl_is_on_step(sl_character *character, const sl_touch *touch);

/* push_out.c */

/* After a look: frees it if it is deeper than that in anything, and looks again. If it cannot, it
 * stays where it was and the answer is false. */
bool sl_character_push_out(sl_character *character, double depth);

/* The same, but one that stands keeps to the ground, and a mover can push it up a step. */
bool sl_character_give_way(sl_character *character);

/* The same at the start of a tick, where it may also be inside a solid or under a floor. */
bool sl_character_escape(sl_character *character);

/* slide.c. Each begins and ends with a look. */

/* Its own displacement. */
void sl_character_move(sl_character *character, sl_vec3 by);

/* As a mover carries it. */
void sl_character_drag(sl_character *character, sl_vec3 by);

/* Puts it on the ground if there is some within that distance below. */
bool sl_character_drop(sl_character *character, double distance);

/* If it has left that ground by going that far across, puts it on any that follows on from it. */
void sl_character_keep_to_ground(sl_character *character, const sl_support *before, double length);

/* A drop within the world's tolerance, for feet that the caller has rounded. */
void sl_character_settle(sl_character *character);

/* riding.c */

/* After a look: whether the instance has a colliding mover, or it stands on a movable object. The
 * rest are only for such a character. */
bool sl_character_may_meet_movers(const sl_character *character);

/* After a look: what the instance knows or guesses of the character with those feet. */
void sl_character_recall(sl_character *character, const float feet[3], sl_rider *rider);

/* Lists it for the instance, with those feet. */
void sl_character_remember(sl_character *character, const float feet[3]);

/* NULL if the mover is gone, has been added again or fails the filter. */
const sl_mover *sl_character_find_mover(const sl_character *character, sl_mover_name name);

/* replay.c */

/* The stand-in that now replaces that mesh, or NULL. */
sl_stand_in *sl_character_find_stand_in(const sl_character *character,
                                        const sl_placed_mesh *placed);

/* After a look: it is carried and pushed by what the movers have done since it was given those
 * feet, and then escapes. False if it is crushed. */
bool sl_character_yield(sl_character *character, const float feet[3]);

#endif
